"""The Tag page and the Correct page, on one text; and what retraining learns from them."""

from pathlib import Path

from hmm_tui.jobs import store
from tests.tui.driving import in_event_loop, running


async def save_slashed(user, name):
    await user.choose("ctrl+s", "word/TAG")
    await user.type(f"{name}\n")
    return Path(name).read_text("utf-8")


def words_on_tag_page(user):
    return [word.text for word in user.app.session.selection.sentence.words]


@in_event_loop
async def test_a_tag_from_one_page_and_a_join_from_the_other_are_saved_in_one_sentence():
    async with running(text="Ba bài toán kinh điển.") as user:
        await user.press("f5", "home")
        await user.type("e\n")
        await user.press("f2", "tab", "ctrl+n")
        assert words_on_tag_page(user)[:2] == ["Ba", "bài_toán"]
        await user.press("f5")
        (line,) = (await save_slashed(user, "out.txt")).splitlines()
    assert line.startswith("Ba/E bài_toán/")


@in_event_loop
async def test_the_tag_page_shows_and_can_take_back_what_was_corrected():
    async with running(text="tôi đọc sách hay") as user:
        await user.burst("f5")
        await user.burst("right", "ctrl+n", "e", "enter")
        await user.press("f2")
        assert words_on_tag_page(user) == ["tôi", "đọc_sách", "hay"]
        assert "E●" in user.screen
        await user.press("ctrl+z", "f5")
        assert "1 correction" in user.screen
        assert "đọc_sách" in user.screen


@in_event_loop
async def test_typing_a_sentence_again_brings_its_corrections_back_on_both_pages():
    async with running(text="tôi đọc sách hay") as user:
        await user.press("f5")
        await user.burst("ctrl+n", "e", "enter")
        await user.press("f2", "escape")
        await user.paste("tôi đọc sách hay")
        await user.press("f5")
        assert "sentence 1 of 1" in user.screen
        assert "2 corrections" in user.screen
        await user.press("f2")
        assert words_on_tag_page(user) == ["tôi_đọc", "sách", "hay"]


@in_event_loop
async def test_retraining_learns_a_join_and_the_rest_of_the_file_follows():
    Path("a.txt").write_text("tôi đọc dữ liệu\n\nhọc sinh đọc dữ liệu\n", "utf-8")
    assert "dữ_liệu" not in store.load("vi-textbook").tag_text("tôi đọc dữ liệu")[0].words
    async with running() as user:
        await user.press("f5")
        await user.choose("ctrl+f", "a.txt")
        await user.burst("home", "right", "right", "ctrl+n", "n", "enter")
        await user.press("ctrl+r", "enter")
        assert "learnt 2 of 2 corrections" in user.messages
        assert user.screen.count("dữ_liệu ") + user.screen.count("dữ_liệu◂") >= 2
        assert user.app.page._corrections.sentences[1].words[-1] == "dữ_liệu"
    (found,) = store.load("vi-textbook-corrected").tag_text("tôi đọc dữ liệu")
    assert (found.words[-1], found.tags[-1]) == ("dữ_liệu", "N")


@in_event_loop
async def test_retraining_names_what_it_could_not_learn():
    async with running(text="tôi đọc 3 % sách hay") as user:
        await user.press("f5")
        await user.burst("right", "right", "ctrl+n", "enter", "ctrl+e")
        await user.press("ctrl+r", "enter")
        assert "learnt 0 of 2 corrections" in user.messages
        assert "still gets these wrong: 3_%" in user.messages
        assert "can't learn 1 sentence end" in user.messages


@in_event_loop
async def test_a_reworded_sentence_takes_its_corrections_along_and_another_leaves_them():
    async with running(text="tôi đọc sách") as user:
        await user.press("f5")
        await user.type("e\n")
        await user.press("f2", "end")
        await user.type(" hay ở trường")
        await user.press("f5")
        assert (await save_slashed(user, "a.txt")).count("tôi/E") == 1
        await user.press("f2", "ctrl+a")
        await user.type("tôi học bài")
        await user.press("f5", "home")
        await user.type("e\n")
        assert (await save_slashed(user, "b.txt")).count("tôi/E") == 2


@in_event_loop
async def test_what_the_tag_page_cannot_show_outlasts_more_typing_there():
    async with running(text="học_sinh đọc\nsách hay") as user:
        await user.press("f5")
        await user.burst("ctrl+k", "ctrl+e", "right", "right", "ctrl+n", "ctrl+n", "e", "enter")
        before = await save_slashed(user, "a.txt")
        assert "đọc_sách/E" in before
        await user.press("f2", "pagedown", "end")
        await user.type("\nbài khó")
        await user.press("f5")
        assert (await save_slashed(user, "b.txt")).startswith(before)
