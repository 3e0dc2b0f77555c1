from pathlib import Path

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.text.frontend.training import train_from_corpora
from tests.tui.driving import in_event_loop, running

# The textbook tagger says N V N, P V N and P V N: 3 of the 9 are wrong.
CORPUS = "học_sinh/N học/A bài/N\ntôi/P đọc/A sách/N\ntôi/N đọc/V sách/N\n"
READINGS = "slow slow fast slow slow medium fast fast medium fast"


async def evaluated(user, text, name="test.txt"):
    Path(name).write_text(text, "utf-8")
    await user.press("f9")
    await user.choose("ctrl+f", name)


@in_event_loop
async def test_a_cell_opens_its_errors_and_an_error_its_explanation(looks_right):
    async with running() as user:
        await evaluated(user, CORPUS)
        assert "accuracy 66.67%" in user.screen
        assert "A taken for V, 2 words" in user.screen
        looks_right(user)
        await user.press("enter", "enter", "right")
        assert "Scores for đọc" in user.screen
        assert "not A" in user.screen
        looks_right(user)
        await user.press("escape", "escape", "n")
        assert "#2 · N → P · 1 of 5" in user.screen
        await user.press("enter", "enter", "enter")
        assert user.app.page_name == "tag"
        assert "▸tôi◂" in user.screen


@in_event_loop
async def test_neighbouring_frames_are_one_case_and_are_explained(looks_right):
    states = ["walk"] * 2 + ["run"] * 8
    rows = "".join(map("{},{}\n".format, READINGS.split(), states))
    async with running("activity") as user:
        await evaluated(user, "speed,state\n" + rows, "gait.csv")
        assert "frames 3–5" in user.screen
        looks_right(user)
        await user.press("enter", "enter")
        assert "margin 1.406914" in user.screen
        await user.press("enter")
        assert user.app.page_name == "series"


@in_event_loop
async def test_a_sequence_is_explained_by_each_classs_score():
    async with running("gestures") as user:
        await user.press("f9")
        await user.choose("ctrl+f", sample_path("synthetic-gestures.csv"))
        await user.press("enter", "enter")
        assert "← the file's" in user.screen


@in_event_loop
async def test_a_second_model_raw_text_and_cross_validation():
    Path("own.txt").write_text(CORPUS, "utf-8")
    store.save(train_from_corpora([TextSource.of_path("own.txt")], "textbook"), "own")
    async with running() as user:
        await evaluated(user, CORPUS)
        await user.choose("v", "own")
        assert "vi-textbook less own: -" in user.screen
        await user.press("m")
        assert "own: true" in user.screen
        await user.press("v", "r")
        assert "word F1" in user.screen
        await user.press("r", "k")
        await user.type("3\n")
        assert "3 folds of textbook on test.txt" in user.screen
        await user.choose("ctrl+o", "own")
        await user.choose("ctrl+f", "own.txt")
        assert "flatter" in user.screen


@in_event_loop
async def test_the_empty_page_and_a_file_of_another_tag_set(looks_right):
    async with running() as user:
        await user.press("f9")
        looks_right(user)
        await evaluated(user, "a/X b/Y\nc/X d/Y\n")
        assert "another tag set" in user.screen


@in_event_loop
async def test_from_training_on_hapt_to_its_commonest_confusion(data):
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", data / "hapt" / "train.csv")
        await user.press("enter", "f9", "enter")
        assert "hapt on test.csv · 4,743 frames" in user.screen
        assert "Commonest confusion" in user.screen
