import pytest

from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.tui.session import what_if
from hmm_tui.tui.session.session import Session


def session_of(model, text=None, **options):
    return Session(store.load(model), model, text, **options)


@pytest.mark.parametrize(
    "entry",
    # A recogniser takes audio, which can't be typed.
    [each for each in store.entries() if each.bundled and each.name != "digits"],
    ids=lambda entry: entry.name,
)
def test_every_model_reads_its_first_input(entry):
    assert len(Session(store.load(entry.path), entry.name).selection.decoding) >= 3


@pytest.mark.parametrize(
    ("model", "text", "frames"),
    [
        ("activity", " slow,  Fast, NA\n\nmedium fast", ["slow", "Fast", "NA", "medium", "fast"]),
        ("dna", "ACg tN", ["A", "C", "g", "t", "N"]),
        ("dna", ">a cat\nACG\nTT", ["A", "C", "G", "T", "T"]),
        ("knee", "1,5 20,25 3", ["1,5", "20,25", "3"]),
        ("gestures", "speed_y,speed_x\n0.1,1\n0.2,1\n0.3", ["0.1,1", "0.2,1"]),
    ],
)
def test_frames_know_their_places_in_the_text(model, text, frames):
    sentences = session_of(model, text).typed.onwards(0)
    assert [text[word.start : word.end] for each in sentences for word in each.words] == frames


def test_a_long_line_is_read_in_whole_sentences():
    session = session_of("vi-textbook", "Tôi đọc sách hay. " * 500)
    assert {each.source for each in session.typed.onwards(0)} == {
        ("Tôi", "đọc", "sách", "hay", ".")
    }


def test_undo_takes_back_a_run_of_typing_at_once():
    session = session_of("vi-textbook", "tôi")
    for end in range(4, 8):
        session.type("tôi đọc"[:end], end)
    session.undo()
    assert session.typed.text == "tôi"
    with pytest.raises(InputError, match="nothing to undo"):
        session.undo()


def test_a_large_input_waits_until_it_is_allowed():
    session = session_of("vi-textbook", "tôi đọc sách", largest_work=50)
    assert (session.is_waiting, session.selection) == (True, None)
    session.allow_large_inputs()
    assert session.selection.decoding.name(1) == "V"


def test_an_impossible_pin_is_refused_and_an_impossible_edit_can_be_undone():
    session = session_of("activity")

    def turn(title, value):
        dial = next(dial for dial in session.pages.list_dials(session.model) if dial.title == title)
        session.use_model(dial.turn(value), session.model_name, is_edited=True)

    turn("walk gives fast", 0)
    assert session.model.hmm.emission.probabilities[0] == pytest.approx([14 / 19, 5 / 19, 0])
    with pytest.raises(InputError, match="probability 0"):
        what_if.toggle_pin(session, 0)
    turn("run gives fast", 0)
    assert "position 3" in session.problem
    session.undo()
    assert session.selection.decoding.name(2) == "run"
