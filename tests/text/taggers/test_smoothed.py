"""The word-aware and trigram taggers are probability models, and their evidence is true."""

import math
import re
import unicodedata
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import offsets_of
from hmm_tui.text.taggers.kinds import train
from hmm_tui.text.taggers.letter_case import NO_CASE
from tests.text.taggers.corpora import ENGLISH, words_of
from tests.text.taggers.paths import terms_of

WORDS = sorted({word for sentence in words_of(ENGLISH) for word in sentence})
SENTENCES = st.lists(
    st.sampled_from([*WORDS, "Oslo", "jumped", "3.5", "DOG"]), min_size=1, max_size=5
)


def chance_of_last(tagger, words, tags):
    *_, (_, _, _, emission) = terms_of(tagger.reading(words).lattice, tags)
    return math.exp(emission)


@pytest.mark.parametrize("before", [[], ["the"], ["she"], ["zebra"]])
def test_emissions_sum_to_one_with_the_share_of_new_words(smoothed, before):
    size = len(smoothed.tags)
    guess = {use.tag: use.chance for use in smoothed.look_up("jumped").uses}
    seen_once = smoothed.lexicon.by_spelling[smoothed.word_counts.sum(axis=1) == 1]
    for tags in product(range(0, size, 1 + len(before)), repeat=len(before) + 1):
        known = sum(
            chance_of_last(smoothed, [*before, key], tags) for key in smoothed.vocabulary.keys
        )
        per_guess = (
            chance_of_last(smoothed, [*before, "jumped"], tags) / guess[smoothed.tags[tags[-1]]]
        )
        assert known + per_guess * seen_once[:, tags[-1]].sum() == pytest.approx(1)


def test_the_stated_share_of_new_words_is_what_the_known_ones_leave(smoothed):
    emissions = smoothed.emissions
    assert emissions.probabilities[:-1].sum(axis=0) + emissions.unseen_share == pytest.approx(1)
    share = dict(zip(smoothed.tags, emissions.unseen_share, strict=True))
    assert share["M"] > share["N"] > share["D"]


def test_letter_cases_sum_to_one(smoothed):
    encoded = smoothed.lexicon.encode(["The", "dog", "Paris", "Oslo"], offsets_of([4]))
    each = [encoded._replace(cases=np.full(4, case)) for case in range(NO_CASE)]
    for at, tag in product(range(4), range(len(smoothed.tags))):
        chances = [math.exp(smoothed.emissions.case_score(one, at, tag)) for one in each]
        assert sum(chances) == pytest.approx(1)


@pytest.mark.parametrize("word", ["the", "walks", ".", "zebra"])
def test_transitions_sum_to_one(smoothed, word):
    onward = smoothed.reading([word, "dog"]).lattice
    assert np.exp(onward.start).sum() == pytest.approx(1)
    assert np.exp(onward.transitions.at(1)).sum(axis=1) == pytest.approx(1)


def witten_bell(counts, outcome, wider, strength=1):
    pseudo_count = strength * max(len(counts), 1)
    return (counts[outcome] + pseudo_count * wider) / (counts.total() + pseudo_count)


def backed_off(events, context, tag, outcome, strength, outcomes):
    """The documented formula, on a list of (context, tag, outcome)."""
    kinds = set(events)
    overall = (sum(kind[2] == outcome for kind in kinds) + 1) / (len(kinds) + outcomes)
    by_tag = witten_bell(Counter(o for _, t, o in kinds if t == tag), outcome, overall)
    own = Counter(o for c, t, o in events if (c, t) == (context, tag))
    return witten_bell(own, outcome, by_tag, strength)


def test_trigram_transitions_follow_the_formula():
    tagger = train(ENGLISH, "trigram")
    padded = [[None, *(tag for _, tag in sentence)] for sentence in ENGLISH]
    events = [tuple(tags[at : at + 3]) for tags in padded for at in range(len(tags) - 2)]
    tags = [None, "D", "N", "V", "D", "P", "P"]
    lattice = tagger.reading(["word"] * 6).lattice
    _, *terms = terms_of(lattice, [tagger.tags.index(tag) for tag in tags[1:]])
    for at, (_, _, transition, _) in enumerate(terms):
        wanted = backed_off(events, *tags[at : at + 3], tagger.weights["triples"], len(tagger.tags))
        assert math.exp(transition) == pytest.approx(wanted)


def test_word_aware_transitions_follow_the_formula():
    tagger = train(ENGLISH)
    events = [
        (word.lower(), tag, after)
        for sentence in ENGLISH
        for (word, tag), (_, after) in pairwise(sentence)
    ]
    overall = Counter(tag for sentence in ENGLISH for _, tag in sentence)
    outcomes, weights = tagger.tags, tagger.weights
    for word, tag in [("walks", "V"), ("walks", "D"), ("zebra", "N")]:
        row = np.array(
            [
                backed_off(events, word, tag, o, weights["following"], len(outcomes))
                for o in outcomes
            ]
        )
        row *= np.array([overall[outcome] + 1 for outcome in outcomes]) ** weights["softening"]
        row **= 1 / (1 + weights["softening"])
        used = tagger.reading([word, "dog"]).lattice.transitions.at(1)[tagger.tags.index(tag)]
        assert np.exp(used) == pytest.approx(row / row.sum())


@given(words=SENTENCES, random=st.randoms(use_true_random=False))
def test_the_facts_give_the_numbers_that_the_decoder_used(smoothed, words, random):
    reading = smoothed.reading(words)
    likeliest = [smoothed.tags.index(tag) for tag in smoothed.tag(words)]
    tags = [random.choice([tag, random.randrange(len(smoothed.tags))]) for tag in likeliest]
    for at, (state, previous, transition, emission) in enumerate(terms_of(reading.lattice, tags)):
        first, *rest = reading.emission_evidence(at, state, previous).facts
        factors = [float(fact.value.split()[1]) for fact in rest if fact.value.startswith("×")]
        assert float(first.value) * math.prod(factors) == pytest.approx(
            math.exp(emission), rel=0.02
        )
        if previous is None:
            continue
        facts = reading.transition_evidence(at, previous, state).facts
        levels = re.findall(r"(\d+) of (\d+), weight [<>]?([\d.]+)%", str(facts))
        mixed = sum(int(count) / int(total) * float(share) / 100 for count, total, share in levels)
        if smoothed.kind == "word-aware":
            stated, softened = map(float, facts[-1].value.split(" to "))
            assert mixed == pytest.approx(stated, abs=0.002)
            mixed = softened
        assert mixed == pytest.approx(math.exp(transition), abs=0.002)


def test_word_aware_evidence_gives_the_counts():
    reading = train(ENGLISH).reading(["The", "dog", "jumped", "."])
    d, n, v = map(reading.labels.index, "DNV")
    assert reading.emission_evidence(1, n, d).summary == (
        "dog was 4 of the 12 N tokens, 4 times after The as D"
    )
    assert reading.transition_evidence(1, d, n).summary == (
        "The as D was followed by N 11 times out of 11"
    )
    guessed = reading.emission_evidence(2, v, n)
    assert guessed.summary.startswith("jumped is new, and its spelling gives V ")
    assert dict(guessed.facts)["ends in “ed”"].startswith("for V")


def test_new_words_are_guessed_from_spelling_and_case(smoothed):
    assert smoothed.look_up("jumped").uses[0].tag == "V"
    assert smoothed.look_up("?!").uses[0].tag == "X"
    assert smoothed.tag(["They", "jumped", "in", "Oslo", "."]) == ["P", "V", "E", "M", "X"]


@pytest.mark.parametrize("mark", ['"', "“", ":"])
def test_a_capital_after_a_quote_or_colon_makes_no_name(smoothed, mark):
    def chance_of_a_name(before):
        reading = smoothed.reading(["They", "said", before, "Cats", "tire"])
        return Trellis(reading.lattice).posterior[3].reshape(-1, len(smoothed.tags))[:, name].sum()

    name = smoothed.tags.index("M")
    assert chance_of_a_name(mark) < chance_of_a_name(",") / 2


@pytest.mark.parametrize("name", ["Việt_Nam", "Ông", "ĐÀ_NẴNG", "Ở", "iPhône"])
def test_a_decomposed_name_has_the_same_case(smoothed, name):
    sentences = [["They", "saw", unicodedata.normalize(form, name)] for form in ("NFC", "NFD")]
    composed, decomposed = smoothed.decode_many(sentences)
    assert composed == decomposed


def test_a_sentence_in_one_case_scores_alike_in_any(smoothed):
    words = ["they", "jumped", "in", "paris", "."]
    styles = (str.lower, str.upper, str.title)
    lower, upper, title = smoothed.decode_many([list(map(style, words)) for style in styles])
    assert lower == upper == title
    assert lower.tags == ["P", "V", "E", "M", "X"]
