"""The segmenter's HMM: each syllable either starts a word or joins the one before it.

Transitions are counted. An emission is how much likelier the syllable and its surroundings are in
a state than in general, which by Bayes' rule is P(state | surroundings, previous state) over
P(state | previous state). The first of these is a logistic regression on the features.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from hmm_tui.compute.jit import Kernel
from hmm_tui.lattice.dense import Edges, EdgeTable, Lattice
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record
from hmm_tui.text.segmenter.features import WEIGHTS, find_gap_features, name_of, odds_of_joins
from hmm_tui.text.segmenter.lexicon import RARE_TAG, ROLES, SyllableLexicon
from hmm_tui.text.segmenter.surroundings import IS_OPEN, surroundings
from hmm_tui.text.segmenter.syllables import Inventory, Syllables, key_of

STATES = ("start", "join")
START, JOIN = 0, 1
_LARGEST_WEIGHT = 1_000
_WORK_PER_STEP = 10
_OPENING = np.array([0, -np.inf])
_FREE_OR_FORCED = np.array([[0, 0], [0, -np.inf], [-np.inf, 0]])


@dataclass(frozen=True)
class Segmenter:
    inventory: Inventory
    lexicon: SyllableLexicon
    role_tags: tuple[str, ...]  # the tags of the roles after RARE_TAG
    transition_counts: Ints  # (previous state, state)
    weights: Floats

    @classmethod
    def from_record(cls, record: Record) -> Self:
        inventory = Inventory(record.names("syllables"))
        role_tags = record.names("role_tags")
        roles = min(RARE_TAG + 1 + len(role_tags), ROLES)
        lexicon = SyllableLexicon.from_record(record, len(inventory.known), roles)
        weights = record.floats("weights", (WEIGHTS,))
        if np.abs(weights).max() > _LARGEST_WEIGHT:
            raise record.refuse("weights", f"holds a number beyond ±{_LARGEST_WEIGHT}")
        return cls(inventory, lexicon, role_tags, record.ints("transition_counts", (2, 2)), weights)

    def to_record(self) -> dict[str, Any]:
        return {
            "syllables": list(self.inventory.known),
            "role_tags": list(self.role_tags),
            "transition_counts": self.transition_counts,
            "weights": self.weights,
            **self.lexicon.to_record(),
        }

    def knows(self, syllable: str) -> bool:
        return key_of(syllable) in self.inventory.ids

    def count_known_words(self, tokens: Sequence[str]) -> int:
        """How many neighbouring tokens the corpus more often joined than left apart."""
        ids = self.inventory.read([tokens]).ids
        return self.lexicon.count_usually_joined(ids[:-1], ids[1:])

    def read(self, sentences: Sequence[Sequence[str]]) -> Syllables:
        return self.inventory.read(sentences)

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
        return contributions

    def lattice(self, text: Syllables, forced: Mapping[int, bool]) -> Lattice:
        """`forced` says of some tokens whether they join the one before."""
        table = surroundings(text, self.lexicon)
        # Each step is a context of its own, with a row for each state before it.
        steps = len(text.traits)
        cases, rows = np.arange(2 * steps), np.empty((2 * steps, 2))
        odds = odds_of_joins(cases, table, self.lexicon, self.weights)
        _ratios.sized(_WORK_PER_STEP * steps)(odds, self._surprise_in_general, rows)
        emission_row = np.zeros(steps, np.int64)
        for step, joins in forced.items():
            emission_row[step] = 1 + joins
            if joins and not table[step, IS_OPEN]:
                rows[2 * step : 2 * step + 2] = self._surprise_in_general
        ratios = Edges(EdgeTable(rows, cases.reshape(steps, 2)), cases[:steps])
        return Lattice(
            text.offsets, _OPENING, self._transitions, _FREE_OR_FORCED, emission_row, ratios
        )

    @cached_property
    def _surprise_in_general(self) -> Floats:
        """(previous state, state): -log P(state | previous state)."""
        smoothed = self.transition_counts + 1.0
        surprise: Floats = np.log(smoothed.sum(axis=1, keepdims=True) / smoothed)
        return surprise

    @cached_property
    def _transitions(self) -> Edges:
        return Edges(EdgeTable(-self._surprise_in_general))


@Kernel
def _ratios(odds: Floats, surprise_in_general: Floats, rows: Floats) -> None:
    """From the log odds of a join to log P(state | features, previous) / P(state | previous)."""
    for case in range(len(odds)):
        shared = math.log1p(math.exp(-abs(odds[case])))
        rows[case, START] = surprise_in_general[case & 1, START] - max(odds[case], 0.0) - shared
        rows[case, JOIN] = surprise_in_general[case & 1, JOIN] - max(-odds[case], 0.0) - shared
