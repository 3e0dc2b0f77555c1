"""Why syllables were joined, or weren't: the counts and features behind each score."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from hmm_tui.analysis.scored_input import Evidence, Fact, ScoredInput
from hmm_tui.lattice.dense import Lattice
from hmm_tui.support.phrasing import counted, percent
from hmm_tui.text.segmenter.hmm import JOIN, STATES, Segmenter
from hmm_tui.text.segmenter.surroundings import (
    ENDS_TRIPLE,
    ID,
    IS_OPEN,
    IS_SINO,
    ONSET,
    PAIR,
    RHYME,
    SHAPE,
    TONE,
)
from hmm_tui.text.segmenter.syllables import LOWER

_NEGLIGIBLE, _WORTH_NAMING = 0.005, 0.3  # in log odds
_ORIGINS = [f"{which} Sino-Vietnamese" for which in ("neither sounds", "one sounds", "both sound")]
IN_GENERAL = "joins in general"
_WORDINGS = {
    "bias": IN_GENERAL,
    "pair": "{left} {right} was {history}",
    "opens_triple": "{left} {right} {after} was seen in one word",
    "triple": "{before} {left} {right} was {triple} in one word",
    "roles": "alone, {left} is {left_role} and {right} is {right_role}",
    "role_before": "{left} ({left_role}) comes after {before} ({before_role})",
    "role_after": "{right} ({right_role}) comes before {after} ({after_role})",
    "listed": "the dictionary has {left} {right} in a word",
    "listed_before": "the dictionary has {before} {left} in a word",
    "listed_after": "the dictionary has {right} {after} in a word",
    "ngrams": "training had these syllables in such places",
    "left_rhyme": "the rhyme of {left}",
    "right_rhyme": "the rhyme of {right}",
    **{side: f"{{{side}}} {{{side}_habit}}" for side in ("before", "left", "right", "after")},
    **{name: f"{{{name}}}" for name in ("pair_before", "pair_after", "capitals", "echo", "origin")},
}
_OPENS = "a sentence's first syllable starts a word"


class ScoredSyllables(ScoredInput):
    token_noun = "syllable"
    label_noun = "state"
    lattice: Lattice
    labels = STATES
    emits_densities = True  # an emission is a ratio, and may pass 1

    def __init__(
        self, segmenter: Segmenter, syllables: Sequence[str], forced: Mapping[int, bool]
    ) -> None:
        self._segmenter = segmenter
        self._syllables = syllables
        self._forced = forced
        text = segmenter.read([syllables])
        self._table = segmenter.describe(text)
        self.lattice = segmenter.lattice(text, forced)

    def token(self, position: int) -> str:
        return self._syllables[position]

    def is_unknown(self, position: int) -> bool:
        is_letters = self._table[position, SHAPE] >= LOWER
        return bool(is_letters) and not self._segmenter.knows(self._syllables[position])

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        if previous is None:
            return Evidence(_OPENS)
        counts = self._segmenter.transition_counts[previous].tolist()
        share = f"{counts[state]:,} of {counted(sum(counts), 'time')}"
        return Evidence(
            f"{STATES[state]} followed {STATES[previous]} {share}",
            (Fact("smoothing", "1 added to each count"),),
        )

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        if previous is None:
            return Evidence(_OPENS)
        left, right = self._syllables[position - 1 : position + 1]
        if position in self._forced:
            verb = "join" if self._forced[position] else "part"
            return Evidence(f"you or your word list {verb} {left} and {right}")
        if not self._table[position, IS_OPEN]:
            sealed = left if self._table[position - 1, SHAPE] < LOWER else right
            ratio = self._ratio(position, previous, state, float(state != JOIN))
            return Evidence(f"only letters are joined, and {sealed} isn't all letters", (ratio,))

        weights = self.weights_for_join(position, previous)
        name, sign = STATES[state], 1 if state == JOIN else -1
        chance = math.exp(-np.logaddexp(0, -sign * sum(weights.values())))
        facts = [self._ratio(position, previous, state, chance)]
        for feature, weight in sorted(weights.items(), key=lambda item: -abs(item[1])):
            if abs(weight) >= _NEGLIGIBLE:
                facts.append(Fact(feature, f"{abs(weight):.2f} for {STATES[weight > 0]}"))
        strongest = max(
            weights.keys() - {IN_GENERAL}, key=lambda feature: (sign * weights[feature], feature)
        )
        if sign * weights[strongest] < _WORTH_NAMING:
            return Evidence(f"little speaks for {name}", tuple(facts))
        return Evidence(f"for {name}, {strongest}", tuple(facts))

    def weights_for_join(self, position: int, previous: int) -> dict[str, float]:
        """The features in words. They add up to the log odds of a join."""
        fields = self._fields(position)
        weights: dict[str, float] = {}
        for name, value in self._segmenter.contributions(self._table, position, previous).items():
            wording = _WORDINGS[name].format_map(fields)
            weights[wording] = weights.get(wording, 0) + value
        return weights

    def _ratio(self, position: int, previous: int, state: int, chance: float) -> Fact:
        usual = math.exp(self.lattice.transitions.at(position)[previous, state])
        return Fact(
            f"the score is a ratio of chances of {STATES[state]}",
            f"{percent(chance)} by the features ÷ {percent(usual)} after any {STATES[previous]}",
        )

    def _fields(self, position: int) -> dict[str, str]:
        table, lexicon = self._table, self._segmenter.lexicon
        fields = {
            "pair_before": self._competitor(position - 1, position - 1),
            "history": self._history(position),
            "pair_after": self._competitor(position + 1, position),
            "triple": "seen" if table[position, ENDS_TRIPLE] else "never",
            "origin": _ORIGINS[table[position - 1 : position + 1, IS_SINO].sum()],
            "echo": self._echo(position),
            "capitals": self._capitals(position),
        }
        roles = ("never a word", "of a rare tag", *self._segmenter.role_tags)
        # The table's last row, which is also row -1, is the sentence's edge.
        for at, side in enumerate(("before", "left", "right", "after"), position - 2):
            syllable = table[at, ID]
            alone = counted(int(lexicon.alone[syllable]), "time")
            if at < position:
                bound = f"joined the next {counted(int(lexicon.leads[syllable]), 'time')}"
            else:
                bound = f"joined the one before {counted(int(lexicon.follows[syllable]), 'time')}"
            is_known = syllable < len(self._segmenter.inventory.known)
            is_inside = 0 <= at < len(self._syllables)
            fields[side] = self._syllables[at] if is_inside else "the edge"
            role = roles[lexicon.roles[syllable]] if is_known else "new"
            fields[f"{side}_role"] = role if is_inside else "of the sentence"
            fields[f"{side}_habit"] = f"stood alone {alone}, {bound}" if is_known else "is new"
        return fields

    def _competitor(self, position: int, wanted: int) -> str:
        """The pair that would take one of the two syllables for itself."""
        if not self._table[position, IS_OPEN]:
            return f"{self._syllables[wanted]} has no other syllable to join"
        left, right = self._syllables[position - 1 : position + 1]
        return f"the competing {left} {right} was {self._history(position)}"

    def _history(self, position: int) -> str:
        apart, joined = self._segmenter.lexicon.pair_counts[self._table[position, PAIR]].tolist()
        if not apart + joined:
            return "never seen"
        if not joined:
            return f"seen apart {counted(apart, 'time')}, never joined"
        return f"joined {joined:,} of {counted(apart + joined, 'time')}"

    def _echo(self, position: int) -> str:
        is_same = self._table[position - 1] == self._table[position]
        parts = {"onset": ONSET, "rhyme": RHYME, "tone": TONE}
        shared = [name for name, column in parts.items() if is_same[column]]
        return f"the two share their {' and '.join(shared)}" if shared else "the two sound unlike"

    def _capitals(self, position: int) -> str:
        left, right = self._syllables[position - 1 : position + 1]
        has_left, has_right = self._table[position - 1 : position + 1, SHAPE] > LOWER
        if has_left and has_right:
            return f"{left} and {right} both have capitals"
        if has_left or has_right:
            return f"of the two, only {left if has_left else right} has a capital"
        return IN_GENERAL
