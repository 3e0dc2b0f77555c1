import unicodedata

from tests.tui.driving import in_event_loop, running


def text_of(user):
    return user.app.session.typed.text


@in_event_loop
async def test_it_starts_with_a_sentence_tagged_and_explained(looks_right):
    async with running() as user:
        for value in ("-6.040585", "-6.040577", "14.180154", "1.4 million times as likely"):
            assert value in user.screen
        looks_right(user)


@in_event_loop
async def test_the_worked_examples_show_their_scores():
    async with running() as user:
        await user.press("down", "down", "down", "down")
        assert "not N" in user.screen
        assert "margin 16.172584" in user.screen
        await user.press("ctrl+a")
        await user.type("tôi đọc sách")
        assert "log P -5.722132 · log-likelihood -5.722124" in user.screen
        await user.press("ctrl+a")
        await user.type("tôi nấu cơm")
        assert "log P -30.827424 · log-likelihood -29.335765" in user.screen
        assert "V?*" in user.screen
        assert "* unknown" in user.screen


@in_event_loop
async def test_telex_bursts_keep_their_order():
    async with running() as user:
        await user.type("vie\bêt\b\bệt nam")
        assert text_of(user) == "việt nam"
        await user.press("ctrl+p")
        await user.type("vie\bêt\b\bệt")
        assert user.app.screen.box.value == "việt"


@in_event_loop
async def test_marks_are_composed_with_their_letters():
    async with running() as user:
        await user.type("ho\u0323c ")
        await user.paste(unicodedata.normalize("NFD", "tiếng Việt"))
        await user.press("backspace", "backspace")
        assert text_of(user) == "học tiếng Vi"


@in_event_loop
async def test_a_paste_keeps_every_line_and_keys_move_through_them():
    async with running() as user:
        await user.paste("tôi đọc sách\r\n\r\nbài này khó\r\ncô_giáo giảng bài")
        assert text_of(user) == "tôi đọc sách\n\nbài này khó\ncô_giáo giảng bài"
        assert "line 4 of 4" in user.screen
        await user.press("pageup")
        assert "Scores for bài" in user.screen
        await user.press("shift+tab")
        assert "Scores for sách" in user.screen
        assert "log P -5.722132" in user.screen


@in_event_loop
async def test_a_long_text_is_read_only_where_it_shows():
    async with running() as user:
        await user.paste("".join(f"tôi đọc {number} sách\n" for number in range(3000)) + "bài khó")
        assert "Scores for khó" in user.screen
        assert user.app.session.typed.reader.decode.cache_info().misses < 30


@in_event_loop
async def test_the_cursor_and_clicks_choose_the_word_and_the_rival():
    async with running(text="tôi đọc sách hay") as user:
        await user.press("end", "ctrl+left", "ctrl+left")
        assert "Scores for sách" in user.screen
        await user.click("đọc ▸")
        assert "Scores for đọc" in user.screen
        await user.click("0.200   <0.1%")
        assert "not A" in user.screen


@in_event_loop
async def test_markup_and_escape_sequences_stay_text():
    async with running() as user:
        await user.paste("a_b [/] [@click=app.quit]x \x1b[31m [b")
        assert "[/] [@click=app.quit]x ␛[31m [b" in user.screen
        for key in ("ctrl+d", "escape", "f3", "f4", "f2", "escape", "ctrl+r"):
            await user.press(key)
            assert "\x1b" not in user.screen
        assert "[/] [@click=app.quit]x" in user.screen


@in_event_loop
async def test_an_empty_input_says_what_to_do():
    async with running() as user:
        await user.press("escape", "ctrl+t")
        assert "Type or paste a sentence" in user.screen
        assert "Type something" in user.messages
        await user.press("ctrl+z")
        assert text_of(user) == "học_sinh học bài"


@in_event_loop
async def test_raw_text_is_joined_and_the_joins_are_explained():
    async with running("vi", "học sinh học bài") as user:
        assert "· raw" in user.screen
        assert "▸học_sinh◂" in user.screen
        await user.choose("ctrl+p", "syllables")
        assert "học_sinh: joined" in user.screen
        assert "sinh | học: apart" in user.screen
        await user.press("escape", "ctrl+g")
        assert "· segmented" in user.screen
        assert "▸học◂" in user.screen


@in_event_loop
async def test_a_wide_screen_has_a_pane_for_the_evidence(looks_right):
    async with running(size=(200, 50)) as user:
        assert "(3 + 1) / (6 + 5 tags)" in user.screen
        looks_right(user)


@in_event_loop
async def test_the_keys_that_scroll_the_explanation_scroll_the_evidence_too():
    async with running("vi", size=(160, 24)) as user:
        await user.press("shift+down")
        assert "Behind the scores of VERB" not in user.screen
        await user.press("shift+up")
        assert "Behind the scores of VERB" in user.screen
