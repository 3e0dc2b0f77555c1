from pathlib import Path

from hmm_tui.jobs import store
from tests.tui.driving import in_event_loop, running

CORPUS = "học_sinh/N học/V bài/N\ntôi/P đọc/A sách/N\nbài/N này/P khó/A\n"


def written(text, name="corpus.txt"):
    Path(name).write_text(text, "utf-8")
    return Path(name)


@in_event_loop
async def test_a_typed_word_is_corrected_and_the_retrained_model_gets_it_right(looks_right):
    async with running(text="học_sinh học bài") as user:
        await user.press("f5", "right")
        await user.type("a\n")
        looks_right(user)
        await user.press("ctrl+r", "enter")
        assert "learnt 1 of 1 correction" in user.messages
        assert "A✓" in user.screen
        assert user.app.session.model_name == "vi-textbook-corrected"
    assert store.load("vi-textbook-corrected").tag(["học_sinh", "học", "bài"]) == ["N", "A", "N"]
    assert store.load("vi-textbook").tag(["học_sinh", "học", "bài"]) == ["N", "V", "N"]


@in_event_loop
async def test_pins_come_along_and_go_again_when_unpinned():
    async with running(text="học_sinh học bài") as user:
        await user.press("tab", "down", "ctrl+t", "f5")
        assert "▸học◂" in user.screen
        assert "E●" in user.screen
        await user.press("f2", "ctrl+z", "f5")
        assert "correction" not in user.screen


@in_event_loop
async def test_a_corpus_opens_at_a_disagreement_and_is_saved_with_its_fix(looks_right):
    path = written(CORPUS)
    async with running(path=path) as user:
        assert "the file says A, the model V" in user.screen
        looks_right(user)
        await user.press("home", "tab", "up", *["up"] * 4, "enter", "ctrl+s")
        assert "haven't corrected are the file's" in user.screen
        await user.press("enter", "enter")
        assert "1 correction, saved" in user.screen
    assert Path("corpus-corrected.txt").read_text("utf-8") == CORPUS.replace("đọc/A", "đọc/V")
    assert path.read_text("utf-8") == CORPUS


@in_event_loop
async def test_the_source_is_replaced_only_after_a_yes():
    path = written(CORPUS)
    async with running(path=path) as user:
        await user.type("v\n")
        await user.press("ctrl+s", "enter")
        await user.type("corpus.txt\n")
        assert path.read_text("utf-8") == CORPUS
        await user.press("y")
    assert "đọc/V" in path.read_text("utf-8")


@in_event_loop
async def test_the_mouse_alone_fixes_a_tag_and_undo_takes_it_back():
    async with running(path=written(CORPUS)) as user:
        await user.click("khó")
        await user.click(" E  ")
        await user.click("▸E")
        assert "E●" in user.screen
        await user.press("home", "ctrl+z")
        assert "E●" not in user.screen
        assert "▸khó◂" in user.screen


@in_event_loop
async def test_unsaved_work_is_offered_at_the_next_start_even_if_its_file_has_gone():
    path = written(CORPUS)
    async with running(path=path) as user:
        await user.type("e\n")
    async with running(path=path) as user:
        assert "Brought back 1 unsaved correction" in user.messages
    path.unlink()
    async with running() as user:
        await user.press("f5")
        assert "corpus.txt" in user.messages
        await user.press("ctrl+u", "enter")
        assert "▸đọc◂" in user.screen
        assert "E●" in user.screen


@in_event_loop
async def test_a_long_text_scrolls_and_finds_words_and_shows_markup_as_text():
    path = written("tôi đọc sách\n" * 3000 + "cô_giáo [b] \x1b[31m\n", "long.txt")
    async with running(path=path) as user:
        await user.press("home", "pagedown")
        assert "sentence 5 of 3,001" in user.screen
        await user.press("ctrl+w")
        await user.type("Cô giáo\n")
        assert "▸cô_giáo◂" in user.screen
        assert "\x1b" not in user.screen


@in_event_loop
async def test_the_empty_page_offers_a_sample_and_shows_a_files_fault(looks_right):
    async with running(text="") as user:
        await user.press("f5")
        looks_right(user)
        await user.choose("ctrl+f", written(CORPUS + "bài\n" + CORPUS * 4))
        assert "line 4" in user.screen
        await user.press("down", "enter")
        assert "ambiguous.txt · sentence" in user.screen
