from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import softmax

from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record
from hmm_tui.text.taggers.baum_welch import reestimate
from hmm_tui.text.taggers.kinds import from_record, train
from tests.text.taggers.corpora import ENGLISH, SIX
from tests.text.taggers.paths import path_score

TEXT = [line.split() for line in ("tôi nấu cơm", "", "cô_giáo nấu cơm ở trường", "tôi đọc báo")]


def test_an_iteration_adds_the_expected_counts():
    start = train(ENGLISH, "textbook")
    sentences = [["walks", "park"], ["they", "park", "walks"]]
    words, pairs = start.word_counts.copy(), start.pair_counts.copy()
    for sentence in sentences:
        paths = list(product(range(len(start.tags)), repeat=len(sentence)))
        lattice = start.lattice([sentence])
        for path, chance in zip(
            paths, softmax([path_score(lattice, p) for p in paths]), strict=True
        ):
            np.add.at(words, (start.vocabulary.find_all(sentence), path), chance)
            np.add.at(pairs, ((-1, *path[:-1]), path), chance)
    tagger, _ = reestimate(start, sentences, iterations=1)
    assert tagger.pair_counts == pytest.approx(pairs, abs=1e-9)
    assert tagger.word_counts == pytest.approx(words * (start.word_counts > 0))


def test_the_likelihood_climbs_and_the_reason_for_stopping_is_true():
    start, steps = train(SIX, "textbook"), []
    _, report = reestimate(start, TEXT, 200, steps.append)
    assert report.converged
    assert all(later >= earlier for earlier, later in pairwise(report.log_likelihoods))
    assert tuple(step.log_likelihood for step in steps) == report.log_likelihoods
    assert not reestimate(start, TEXT, 2).report.converged


def test_new_words_are_learnt_and_the_old_ones_kept():
    tagger, _ = reestimate(train(ENGLISH, "textbook"), [["She", "feeds", "the", "cat", "."]])
    assert tagger.knows("cat")
    assert [tagger.look_up(word).uses[0].tag for word in ("feeds", "cat", "Rome")] == list("VNM")


def test_fractional_counts_are_saved_and_shown_as_such():
    tagger, _ = reestimate(train(SIX, "textbook"), TEXT)
    loaded = from_record(Record(tagger.to_record()))
    assert loaded.decode_many(TEXT) == tagger.decode_many(TEXT)
    verb = loaded.tags.index("V")
    count, total = loaded.word_counts[loaded.vocabulary.find("nấu"), verb], loaded.tag_counts[verb]
    assert loaded.reading(["nấu"]).emission_evidence(0, verb, None).summary == (
        f"nấu was about {count:.3g} of about {total:.3g} V tokens"
    )


@pytest.mark.parametrize(
    ("kind", "text", "iterations", "message"),
    [
        ("word-aware", TEXT, 1, "starts from a textbook tagger"),
        ("textbook", [[]], 1, "no words"),
        ("textbook", TEXT, 0, "at least 1"),
    ],
)
def test_refusals(kind, text, iterations, message):
    with pytest.raises(InputError, match=message):
        reestimate(train(SIX, kind), text, iterations)
