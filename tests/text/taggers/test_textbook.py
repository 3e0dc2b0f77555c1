import pytest

from hmm_tui.lattice.inference import log_likelihoods
from hmm_tui.text.taggers.kinds import train
from tests.text.taggers.corpora import SIX


@pytest.mark.parametrize(
    ("text", "tags", "best", "total"),
    [
        ("học_sinh học bài", "N V N", -6.040585, -6.040577),
        ("tôi đọc sách", "P V N", -5.722132, -5.722124),
        ("tôi nấu cơm", "P V N", -30.827424, -29.335765),
    ],
)
def test_worked_examples(text, tags, best, total):
    tagger = train(SIX, "textbook")
    [decoded] = tagger.decode_many([text.split()])
    assert decoded.tags == tags.split()
    assert decoded.log_probability == pytest.approx(best, abs=1e-6)
    assert log_likelihoods(tagger.lattice([text.split()]))[0] == pytest.approx(total, abs=1e-6)


def test_evidence_gives_the_counts():
    reading = train(SIX, "textbook").reading(["học_sinh", "học", "bài"])
    noun, verb = reading.labels.index("N"), reading.labels.index("V")
    assert reading.emission_evidence(1, verb, noun).summary == "học was 2 of the 5 V tokens"
    assert reading.transition_evidence(1, noun, verb).summary == (
        "N was followed by V 3 times out of 6"
    )
    assert reading.transition_evidence(0, None, noun).summary == "N began 4 of 6 sentences"


def test_evidence_for_what_never_happened():
    reading = train(SIX, "textbook").reading(["tôi", "học", "cơm"])
    preposition = reading.labels.index("E")
    assert reading.emission_evidence(1, preposition, 0).summary == "học was never E (0 of 1)"
    assert reading.emission_evidence(2, preposition, 0).summary == "cơm was never seen in training"
    assert [reading.is_unknown(at) for at in range(3)] == [False, False, True]
