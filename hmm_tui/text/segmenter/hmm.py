"""The segmenter's HMM: each syllable either starts a word or joins the one before it.

Transitions are counted. An emission is how much likelier the syllable and its surroundings are in
a state than in general, which by Bayes' rule is P(state | surroundings, previous state) over
P(state | previous state). The first of these is a logistic regression on the features and the
n-grams.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.compute.lookup import ABSENT, Index, place_in, prefetch_place
from hmm_tui.compute.simd import prefetch_one
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record, as_rises
from hmm_tui.text.segmenter.features import (
    FIRST_LISTED_WEIGHT,
    WEIGHTS,
    find_gap_features,
    name_of,
    score_joins,
)
from hmm_tui.text.segmenter.lexicon import RARE_TAG, ROLES, SyllableLexicon
from hmm_tui.text.segmenter.ngrams import (
    HASHES,
    NGRAMS,
    NO_LISTED_WORDS,
    NO_NGRAMS,
    OWN_PAIR,
    SETTLED_ODDS,
    NgramWeights,
)
from hmm_tui.text.segmenter.respelling import Respeller
from hmm_tui.text.segmenter.surroundings import IS_OPEN, hash_ngram, surroundings
from hmm_tui.text.segmenter.syllables import Inventory, Syllables, key_of

STATES = ("start", "join")
START, JOIN = 0, 1
_LARGEST_WEIGHT = 1_000
_WORK_PER_STEP = 60
_LEAD = 3  # gaps between prefetching a weight and using it
_OPENING = np.array([0, -np.inf])
_FREE_OR_FORCED = np.array([[0, 0], [0, -np.inf], [-np.inf, 0]])


@dataclass(frozen=True)
class Segmenter:
    inventory: Inventory
    lexicon: SyllableLexicon
    role_tags: tuple[str, ...]  # the tags of the roles after RARE_TAG
    transition_counts: Ints  # (previous state, state)
    weights: Floats
    listed: Index = NO_LISTED_WORDS
    ngrams: NgramWeights = NO_NGRAMS
    respeller: Respeller | None = None

    @classmethod
    def from_record(cls, record: Record) -> Self:
        inventory = Inventory.from_record(record)
        role_tags = tuple(record.value("role_tags", list[str]))
        roles = min(RARE_TAG + 1 + len(role_tags), ROLES)
        lexicon = SyllableLexicon.from_record(record, len(inventory.known), roles)
        weights, listed = np.zeros(WEIGHTS), NO_LISTED_WORDS
        weights[:FIRST_LISTED_WEIGHT] = _read_weights(record, FIRST_LISTED_WEIGHT)
        if "word_list" in record:
            part = record.part("word_list")
            weights[FIRST_LISTED_WEIGHT:] = _read_weights(part, WEIGHTS - FIRST_LISTED_WEIGHT)
            listed = Index.of(part.rising("hashes", below=HASHES), HASHES)
        ngrams, respeller = NO_NGRAMS, None
        if "ngrams" in record:
            ngrams = NgramWeights.from_record(record.part("ngrams"))
        if "respelling" in record:
            respeller = Respeller.from_record(record.part("respelling"), inventory, lexicon)
        transitions = record.ints("transition_counts", (2, 2))
        return cls(inventory, lexicon, role_tags, transitions, weights, listed, ngrams, respeller)

    def to_record(self) -> dict[str, Any]:
        return {
            "syllables": list(self.inventory.known),
            "role_tags": list(self.role_tags),
            "transition_counts": self.transition_counts,
            "weights": self.weights[:FIRST_LISTED_WEIGHT],
            **self.lexicon.to_record(),
            **self._format_2_fields(),
        }

    @property
    def needs_format_2(self) -> bool:
        return bool(len(self.listed.numbers) or len(self.ngrams.weights) or self.respeller)

    def _format_2_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if len(self.listed.numbers):
            hashes, weights = as_rises(self.listed.numbers), self.weights[FIRST_LISTED_WEIGHT:]
            fields["word_list"] = {"hashes": hashes, "weights": weights}
        if len(self.ngrams.weights):
            fields["ngrams"] = self.ngrams.to_record()
        if self.respeller:
            fields["respelling"] = self.respeller.to_record()
            fields["sounds"] = self.inventory.list_sounds()
        return fields

    def knows(self, syllable: str) -> bool:
        return key_of(syllable) in self.inventory.ids

    def count_known_words(self, tokens: Sequence[str]) -> int:
        """How many neighbouring tokens the corpus more often joined than left apart."""
        ids = self.read([tokens]).ids
        return self.lexicon.count_usually_joined(ids[:-1], ids[1:])

    def read(self, sentences: Sequence[Sequence[str]]) -> Syllables:
        """The syllables that the tokens are taken for."""
        text = self.inventory.read(sentences)
        return self.respeller.respell_syllables(text) if self.respeller else text

    def describe(self, text: Syllables) -> Ints:
        """The table of the syllables' surroundings."""
        return surroundings(text, self.lexicon, self.listed)

    def contributions(self, table: Ints, gap: int, previous: int) -> dict[str, float]:
        """By the features' names. They add up to the log odds of a join at an open gap."""
        found = find_gap_features(np.array([gap]), np.array([previous]), table, self.lexicon)
        contributions: dict[str, float] = {}
        for weight, strength in zip(found.weights[0], found.strengths[0], strict=True):
            if strength:
                name, value = name_of(weight), float(self.weights[weight] * strength)
                contributions[name] = contributions.get(name, 0.0) + value
        # Where a join would make two known words overlap, the pair's counts are left out.
        contributions["pair" if "pair" in contributions else "triple"] += float(found.by_counts[0])
        odds = sum(contributions.values())
        if by_ngrams := _score_ngrams(table.data, gap, odds, odds, *self.ngrams)[0]:  # type: ignore[arg-type]
            contributions["ngrams"] = float(by_ngrams)
        return contributions

    def lattice(self, text: Syllables, forced: Mapping[int, bool]) -> DenseLattice:
        """`forced` says of some tokens whether they join the one before."""
        table = self.describe(text)
        # Each step is a context of its own, with a row for each state before it.
        steps = len(text.traits)
        cases, rows = np.arange(2 * steps), np.empty((2 * steps, 2))
        odds = score_joins(cases, table, self.lexicon, self.weights)
        _fill_ratios.sized(_WORK_PER_STEP * steps)(odds, table, *self.ngrams, self._costs, rows)
        emission_row = np.zeros(steps, np.int64)
        for step, joins in forced.items():
            emission_row[step] = 1 + joins
            if joins and not table[step, IS_OPEN]:
                rows[2 * step : 2 * step + 2] = self._costs
        ratios = Edges(EdgeTable(rows, cases.reshape(steps, 2)), cases[:steps])
        return DenseLattice(
            text.offsets, _OPENING, self._transitions, _FREE_OR_FORCED, emission_row, ratios
        )

    @cached_property
    def _costs(self) -> Floats:
        """(previous state, state): -log P(state | previous state)."""
        smoothed = self.transition_counts + 1.0
        costs: Floats = np.log(smoothed.sum(axis=1, keepdims=True) / smoothed)
        return costs

    @cached_property
    def _transitions(self) -> Edges:
        return Edges(EdgeTable(-self._costs))


def _read_weights(record: Record, size: int) -> Floats:
    weights = record.floats("weights", (size,))
    if np.abs(weights).max() > _LARGEST_WEIGHT:
        raise record.refuse("weights", f"holds a number beyond ±{_LARGEST_WEIGHT}")
    return weights


@helper
def _score_ngrams(
    table: Ints, gap: int, after_start: float, after_join: float, ngrams: Index, weights: Floats
) -> tuple[float, float]:
    """What they add to the log odds that the features give, after each state."""
    if not (table[gap, IS_OPEN] and len(weights)):
        return 0.0, 0.0
    own = total = _weigh_ngram(table, gap, OWN_PAIR, ngrams, weights)
    settled = abs(after_start + own) > SETTLED_ODDS, abs(after_join + own) > SETTLED_ODDS
    if not (settled[START] and settled[JOIN]):
        for ngram in range(OWN_PAIR + 1, NGRAMS):
            _prefetch_ngram(table, gap, ngram, ngrams, weights)
        for ngram in range(OWN_PAIR + 1, NGRAMS):
            total += _weigh_ngram(table, gap, ngram, ngrams, weights)
    return own if settled[START] else total, own if settled[JOIN] else total


@helper
def _weigh_ngram(table: Ints, gap: int, ngram: int, ngrams: Index, weights: Floats) -> float:
    found = place_in(ngrams, hash_ngram(table, gap, ngram))
    return 0.0 if found == ABSENT else weights[found]


@helper
def _prefetch_ngram(table: Ints, gap: int, ngram: int, ngrams: Index, weights: Floats) -> None:
    prefetch_one(weights, prefetch_place(ngrams, hash_ngram(table, gap, ngram)))


@Kernel
def _fill_ratios(
    by_features: Floats, table: Ints, ngrams: Index, weights: Floats, costs: Floats, rows: Floats
) -> None:
    """From the log odds of a join to log P(state | features, previous) / P(state | previous)."""
    gaps = len(by_features) // 2
    for gap in range(gaps):
        if gap + _LEAD < gaps and table[gap + _LEAD, IS_OPEN] and len(weights):
            _prefetch_ngram(table, gap + _LEAD, OWN_PAIR, ngrams, weights)
        after_start, after_join = by_features[2 * gap + START], by_features[2 * gap + JOIN]
        by_ngrams = _score_ngrams(table, gap, after_start, after_join, ngrams, weights)
        for previous in range(2):
            case = 2 * gap + previous
            odds = by_features[case] + by_ngrams[previous]
            shared = math.log1p(math.exp(-abs(odds)))
            rows[case, START] = costs[previous, START] - max(odds, 0.0) - shared
            rows[case, JOIN] = costs[previous, JOIN] - max(-odds, 0.0) - shared
