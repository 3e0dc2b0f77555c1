import threading
from pathlib import Path

import numpy as np

from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs import store
from hmm_tui.support.progress import Step
from hmm_tui.text.frontend import plan as text_plans
from tests.tui.driving import in_event_loop, running


def two_levels():
    noise = np.random.default_rng(0).normal(size=(120, 2)).round(2)
    rows = [
        f"{step},{9 * (step // 20 % 2) + a:.2f},{b},{('low', 'high')[step // 20 % 2]}\n"
        for step, (a, b) in enumerate(noise)
    ]
    Path("levels.csv").write_text("step,level,noise,mode\n" + "".join(rows))
    return "levels.csv"


async def change(user, title, *keys):
    await user.press("home")
    await user.click(f" {title:<12} ")
    await user.press(*keys)


@in_event_loop
async def test_a_corpus_is_previewed_and_trained_on_and_the_model_is_in_use(looks_right):
    async with running("activity") as user:
        await user.press("f8")
        looks_right(user)
        await user.choose("ctrl+f", sample_path("tiny-corpus.txt"))
        await change(user, "Kind", "left")
        looks_right(user)
        await user.press("ctrl+r")
        assert "in use: tiny-corpus" in user.screen
        assert user.app.session.model_name == "tiny-corpus"
    trained, bundled = store.load("tiny-corpus").tagger, store.load("vi-textbook").tagger
    assert np.array_equal(trained.transition_matrix(), bundled.transition_matrix())


@in_event_loop
async def test_a_tables_columns_are_suggested_and_can_be_changed(looks_right):
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", two_levels())
        looks_right(user)
        await change(user, "Observations", "enter", "down", "down", "space", "enter", "ctrl+r")
    model = store.load("levels")
    assert (model.columns, model.states) == (("level",), ("high", "low"))


@in_event_loop
async def test_baum_welch_draws_its_climb_and_can_go_on_from_a_model():
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", two_levels())
        await change(user, "Learn", "right")
        await change(user, "States", "enter")
        await user.type("two\n")
        assert "must be a number" in user.screen
        await user.press("escape", "ctrl+r")
        assert "by iteration" in user.screen
        first = store.load("levels")
        assert np.allclose(sorted(first.hmm.emission.centres[:, 0]), [0, 9], atol=0.5)
        await change(user, "Start from", "right")
        await change(user, "Freeze", "enter", "a", "enter", "ctrl+r", "y")
    assert "frozen" in store.load("levels").provenance.method


@in_event_loop
async def test_a_model_is_replaced_only_after_a_yes():
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", sample_path("tiny-corpus.txt"))
        await user.press("enter")
        await change(user, "Kind", "left", "ctrl+r", "enter")
        assert store.load("tiny-corpus").kind == "word-aware"
        await user.press("ctrl+r", "y")
    assert store.load("tiny-corpus").kind == "textbook"


@in_event_loop
async def test_the_likelihood_shows_while_it_climbs_and_cancelling_saves_nothing(monkeypatch):
    go_on = threading.Event()

    def slowly(*arguments):
        for done in (1, 2, 3):
            arguments[-1](Step("Baum-Welch", done, 9, -100 / done))
        go_on.wait(60)
        return store.load("vi-textbook")

    monkeypatch.setattr(text_plans, "train_from_corpora", slowly)
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", sample_path("tiny-corpus.txt"))
        await user.pilot.press("enter")
        while "-33.3333" not in user.screen:
            assert user.app.page.job
            await user.pilot.pause(0.05)
        await user.press("escape")
        go_on.set()
        await user.settle()
        assert "Nothing was saved" in user.screen
    assert not [entry for entry in store.entries() if not entry.bundled]


@in_event_loop
async def test_a_faulty_file_is_named_with_its_line():
    Path("bad.txt").write_text("a/N b/V\n" * 9 + "c/N d\n")
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", "bad.txt")
        assert "bad.txt, line 10" in user.screen


@in_event_loop
async def test_untagged_text_adapts_a_textbook_tagger():
    Path("plain.txt").write_text("tôi nấu cơm\nhọc_sinh đọc báo\ncô_giáo viết thư\n", "utf-8")
    async with running() as user:
        await user.press("f8")
        await user.choose("ctrl+f", "plain.txt")
        await user.press("enter")
        assert "by iteration" in user.screen
    assert store.load("plain").tagger.knows("cơm")
