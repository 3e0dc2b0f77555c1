"""A user's folder, as the first release left it."""

import shutil
from pathlib import Path

import pytest

import hmm_tui
from hmm_tui.formats import settings
from hmm_tui.formats.journal import unsaved_work
from hmm_tui.support.progress import silently
from hmm_tui.tui.correct import opening
from hmm_tui.tui.correct.source_corpus import source_name, typed_source


@pytest.fixture(autouse=True)
def released_home(home):
    released = Path(__file__).parents[2] / "released" / "format-1" / "home"
    shutil.copytree(released, home, dirs_exist_ok=True)


def corrections_in(source, model):
    corrections = opening.open_journal(source, model, None, silently).corrections
    return {corrections.token(at).word: each.tag for at, each in corrections.by_place.items()}


def test_the_settings_open_whole():
    found = settings.read_settings()
    assert (found.model, found.theme) == ("vi-textbook", "hmm-light")
    assert [(typed.text, typed.model, typed.is_series) for typed in found.history] == [
        ("Học sinh học bài.", "vi", False),
        ("slow slow fast", "activity", True),
    ]


def test_corrections_of_typed_text_come_back_with_the_bundled_model():
    model = hmm_tui.load("vi")
    assert corrections_in(typed_source(model), model) == {"bàn": "NOUN"}


def test_corrections_of_a_file_come_back_without_the_file():
    sources = {source_name(source): source for source, _ in unsaved_work()}
    assert corrections_in(sources["bài đọc.txt"], hmm_tui.load("vi-textbook")) == {"hay": "E"}
