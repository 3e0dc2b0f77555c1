import unicodedata

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import hmm_tui
from hmm_tui.analysis.candidates import candidates, evidence_for
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import explain
from hmm_tui.analysis.scored_input import Evidence, ScoredInput
from hmm_tui.lattice.inference import viterbi
from hmm_tui.views.reason import reason
from tests.lattice.lattices import every_path, lattices


class BareReading(ScoredInput):
    def __init__(self, lattice):
        self.lattice, self.labels = lattice, "ABC"[: lattice.labels]

    def token(self, position):
        return f"w{position}"

    def emission_evidence(self, position, state, previous):
        return Evidence(f"emits {state}")

    def transition_evidence(self, position, previous, state):
        return Evidence(f"{previous} to {state}")


@given(lattices(), st.data())
def test_the_rival_is_the_best_other_path_and_the_terms_are_the_gap(lattice, data):
    paths = every_path(lattice)
    assume(paths)
    # Pinning part of any possible path keeps the input possible.
    some_path = data.draw(st.sampled_from(sorted(paths)))
    pinned = data.draw(st.sets(st.integers(0, lattice.steps - 1), max_size=2))
    decoding = Decoding(
        BareReading(lattice), {at: lattice.label_of[some_path[at]] for at in pinned}
    )
    for position, label in enumerate(decoding.labels):
        others = {
            path: score
            for path, score in paths.items()
            if lattice.label_of[path[position]] != label
            and all(lattice.label_of[path[at]] == decoding.pins[at] for at in pinned - {position})
        }
        for instead in [None, *set(range(lattice.labels)) - {label}]:
            rivals = [
                score
                for path, score in others.items()
                if instead in (None, lattice.label_of[path[position]])
            ]
            found = explain(decoding, position, instead)
            assert reason(found).endswith(".")
            assert (found.rival is None) == (not rivals)
            if rivals:
                gap = decoding.log_probability - max(rivals)
                assert others[tuple(found.rival)] == pytest.approx(max(rivals))
                assert found.margin == pytest.approx(gap, abs=1e-8)
                assert sum(t.path - t.rival for t in found.terms) == pytest.approx(gap, abs=1e-8)
                for term in found.terms:
                    for way, score in ((found.path, term.path), (found.rival, term.rival)):
                        if hops := found.hops(term, way):
                            assert sum(hop.score for hop in hops) == pytest.approx(score)


@given(lattices())
def test_a_candidates_scores_are_those_of_the_path_with_that_one_state_changed(lattice):
    paths = every_path(lattice)
    assume(paths and not lattice.states_are_pairs and not lattice.emissions_use_previous_state)
    decoding = Decoding(BareReading(lattice))
    best = decoding.trellis.path.tolist()
    for position in range(lattice.steps):
        rows = candidates(decoding, position)
        assert sorted(row.label for row in rows) == list(range(lattice.labels))
        totals = [row.emission + row.entering + (row.leaving or 0) for row in rows]
        for row, total in zip(rows, totals, strict=True):
            changed = [
                paths.get((*best[:position], state, *best[position + 1 :]), -np.inf)
                for state in np.flatnonzero(lattice.label_of == row.label)
            ]
            assert decoding.log_probability + total - totals[0] == pytest.approx(max(changed))


@pytest.fixture(scope="module")
def taggers():
    corpus = [
        [("học_sinh", "N"), ("học", "V"), ("bài", "N")],
        [("tôi", "P"), ("học", "V"), ("sách", "N"), ("hay", "A")],
        [("việc", "N"), ("học", "N"), ("khó", "A")],
    ]
    small = [hmm_tui.train_tagger(corpus, kind) for kind in ("textbook", "trigram", "word-aware")]
    return [model.tagger for model in (*small, hmm_tui.load("vi"), hmm_tui.load("en"))]


WORDS = st.sampled_from(["học", "Học_sinh", "bài", "tôi", "hay", ".", "đá", "that", "3,5%"])


@given(
    words=st.lists(WORDS | st.text(min_size=1, max_size=5), min_size=1, max_size=9), at=st.data()
)
def test_for_any_sentence_the_terms_sum_to_the_margin(taggers, words, at):
    position = at.draw(st.integers(0, len(words) - 1))
    for tagger in taggers:
        reading = tagger.reading(words)
        decoding = Decoding(reading)
        found = explain(decoding, position)
        other_tags = [tag for tag in range(len(tagger.tags)) if tag != found.label]
        best_other = viterbi(reading.lattice.pinned({position: other_tags}))
        margin = decoding.log_probability - best_other.log_probabilities[0]
        assert sum(term.path - term.rival for term in found.terms) == pytest.approx(
            margin, abs=1e-9
        )
        assert found.margin == pytest.approx(margin, abs=1e-9)
        assert reason(found)
        for candidate in candidates(decoding, position)[:3]:
            assert all(each.summary for each in evidence_for(decoding, position, candidate))


def test_the_scores_of_each_tag_are_the_textbook_fractions():
    tagger = hmm_tui.load("vi-textbook").tagger
    rows = candidates(Decoding(tagger.reading(["học_sinh", "học", "bài"])), 1)
    assert [tagger.tags[row.label] for row in rows] == list("VEAPN")
    scores = np.exp([(row.emission, row.entering, row.leaving) for row in rows[:2]])
    np.testing.assert_allclose(scores, [(2 / 5, 4 / 11, 6 / 10), (1e-6, 2 / 11, 2 / 6)])


def test_a_rival_is_named_in_any_case_and_composition_and_must_exist():
    model = hmm_tui.load("activity").renamed({"run": "chạy"})
    decoding = Decoding(model.reading("slow slow"))
    assert decoding.label_named(unicodedata.normalize("NFD", "Chạy")) == 1
    with pytest.raises(hmm_tui.InputError, match="no state 'sit'"):
        decoding.label_named("sit")
    for instead in (-1, 2, "chạy"):
        with pytest.raises(hmm_tui.InputError, match="'instead' must be"):
            explain(decoding, 0, instead)


@pytest.mark.parametrize("pins", [{2: 0}, {-1: 0}, {0: 2}, {0: -1}, {0: "walk"}])
def test_a_pin_must_be_a_position_and_a_label(pins):
    with pytest.raises(hmm_tui.InputError, match="'pinned"):
        Decoding(hmm_tui.load("activity").reading("slow slow"), pins)
