"""The features in a spelling, against lists worked out by hand, and the guess that sums them."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hmm_tui.compute.jit import compiling, interpreting
from hmm_tui.text.taggers.spelling_features import UsualTags, find_features

TAGS = ("N", "V")
KNOWN = UsualTags.of(["học", "sinh", "walk"], np.array([1, 0, 1]))
KEYS = st.lists(st.text("ab_-9.{}é中\U0001f600\ud800", max_size=14), min_size=1, max_size=4)


def said(keys):
    """For each key, its features as (wording, number)."""
    features = find_features(keys, KNOWN)
    return [
        [
            (features.in_words(feature, TAGS), features.numbers[feature])
            for feature in range(first, stop)
        ]
        for first, stop in zip(features.offsets[:-1], features.offsets[1:], strict=True)
    ]


def affixes(key):
    beginnings = {f"begins with “{key[:size]}”" for size in range(1, 5)}
    return beginnings | {f"ends in “{key[-size:]}”" for size in range(1, 6)}


@pytest.mark.parametrize(
    ("key", "others"),
    [
        (
            "walked",
            "is written with letters; has a length of 6; has “walked” as a part; "
            "“walked” is known from compounds; its number of parts is 1; "
            "is a known V plus an ending; is a known V plus “ed”",
        ),
        (
            "học_hành_sinh",
            "is written with letters; has a length of 12 or more; its number of parts is 3; "
            "its first part is “học”; its last part is “sinh”; has “học” as a part; "
            "has “hành” as a part; has “sinh” as a part; has a part that alone is mostly V; "
            "has a part that alone is unknown; has a part that alone is mostly N; "
            "its first part alone is mostly V; its last part alone is mostly N; "
            "its outer parts alone are mostly V and mostly N",
        ),
        (
            "-xinh-xinh",
            "is written with letters; has a length of 10; begins with a punctuation mark; "
            "has the shape -a-a; its number of parts is 2; its first part is “xinh”; "
            "its last part is “xinh”; has “xinh” as a part; has a part that alone is unknown; "
            "its first part alone is unknown; its last part alone is unknown; "
            "its outer parts alone are unknown and unknown; its parts begin alike; "
            "its parts end alike",
        ),
        (
            "30/4/1975...",
            "is written with digits; has no letters; begins with a digit; has the shape 9/9/9.",
        ),
        ("$", "is written with marks; has no letters; begins with a symbol; has the shape $"),
    ],
)
def test_the_find_features_a_word(key, others):
    _, features, _ = said(["9a", key, "?"])
    assert {wording for wording, _ in features} == affixes(key) | set(others.split("; "))


@given(KEYS)
@example(["ab9-ab9-ab9-ab9-ab9"])  # as many features as a word can have
def test_features_have_one_number_if_they_have_one_wording_compiled_or_not(keys):
    with interpreting():
        found = said(keys)
    pairs = {pair for features in found for pair in features}
    assert len(pairs) == len(dict(pairs)) == len({number for _, number in pairs})
    with compiling(True):
        assert said(keys) == found == [said([key])[0] for key in keys]


@pytest.mark.parametrize("mode", [interpreting, lambda: compiling(True)])
def test_the_guess_is_the_softmax_of_its_features_contributions(smoothed, mode):
    guess, tags, keys = (
        smoothed.lexicon.unknown_words,
        smoothed.tags,
        ["jumped", "", "3.5", "dog_cat"],
    )
    with mode():
        logs = guess.log_probabilities(keys)
    for key, row in zip(keys, logs, strict=True):
        odds = np.exp(
            [sum(guess.contributions(key, tag, tags).values()) for tag in range(len(tags))]
        )
        assert np.exp(row) == pytest.approx(odds / odds.sum())
