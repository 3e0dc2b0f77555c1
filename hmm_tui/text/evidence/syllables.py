"""Why syllables were joined, or weren't: the counts and features behind each score."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from hmm_tui.analysis.scored_input import Contribution, Evidence, Fact, ScoredInput, Side
from hmm_tui.analysis.terminology import SYLLABLES
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.text.evidence.comparisons import with_remainder
from hmm_tui.text.segmenter.hmm import JOIN, STATES, Segmenter
from hmm_tui.text.segmenter.surroundings import (
    ENDS_TRIPLE,
    ID,
    IS_OPEN,
    IS_SINO,
    LISTED,
    ONSET,
    PAIR,
    RHYME,
    SHAPE,
    TONE,
)
from hmm_tui.text.segmenter.syllables import LOWER, key_of

_NEGLIGIBLE, _WORTH_NAMING = 0.005, 0.3  # in log odds
_ORIGINS = (
    "neither sounds Sino-Vietnamese",
    "one sounds Sino-Vietnamese",
    "both sound Sino-Vietnamese",
)
IN_GENERAL = "joins in general"
_WORDINGS = {
    "bias": IN_GENERAL,
    "pair": "{history}",
    "opens_triple": "{left} {right} {after} was seen in one word",
    "triple": "{triple}",
    "roles": "alone, {left} is {left_role} and {right} is {right_role}",
    "role_before": "{left} ({left_role}) comes after {before} ({before_role})",
    "role_after": "{right} ({right_role}) comes before {after} ({after_role})",
    "listed": "{listing}",
    "listed_before": "{listing_before}",
    "listed_after": "{listing_after}",
    "ngrams": "the model has learnt weights for these very syllables",
    "left_rhyme": "the rhyme of {left}",
    "right_rhyme": "the rhyme of {right}",
    **{side: f"{{{side}}} {{{side}_habit}}" for side in ("before", "left", "right", "after")},
    **{name: f"{{{name}}}" for name in ("pair_before", "pair_after", "capitals", "echo", "origin")},
}
# The syllables that each feature speaks of, counted from the one after the gap.
_ABOUT = {
    "bias": (),
    "before": (-2,),
    **dict.fromkeys(("left", "left_rhyme"), (-1,)),
    **dict.fromkeys(("right", "right_rhyme"), (0,)),
    "after": (1,),
    **dict.fromkeys(("pair_before", "role_before", "listed_before"), (-2, -1)),
    **dict.fromkeys(("pair_after", "role_after", "listed_after"), (0, 1)),
    "triple": (-2, -1, 0),
    "opens_triple": (-1, 0, 1),
}
_BOTH = (-1, 0)
_PAIR_GAPS = {"pair_before": -1, "pair": 0, "pair_after": 1}
_LISTED_GAPS = {"listed_before": -1, "listed": 0, "listed_after": 1}
_SPEAKS_FOR = (
    "{feature}, which speaks for keeping {left} and {right} apart",
    "{feature}, which speaks for joining {left} and {right}",
)
_COMPETES = (
    "{feature}, so it may take its neighbour, and {left} and {right} stay apart",
    "{feature}, so it leaves {left} and {right} free to join",
)
_FORCED = (
    "you or your word list part {left} and {right}",
    "you or your word list join {left} and {right}",
)
_TRIPLES = ("{syllables} was never in one word", "{syllables} was seen in one word")
_ECHOES = {  # by whether the onset, the rhyme and the tone are the same
    (False, False, False): "the two sound unlike",
    (True, False, False): "the two share their onset",
    (False, True, False): "the two share their rhyme",
    (False, False, True): "the two share their tone",
    (True, True, False): "the two share their onset and rhyme",
    (True, False, True): "the two share their onset and tone",
    (False, True, True): "the two share their rhyme and tone",
    (True, True, True): "the two sound the same",
}
_OPENS = "a sentence's first syllable starts a word"


class ScoredSyllables(ScoredInput):
    terminology = SYLLABLES
    lattice: DenseLattice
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
        share = f"{counts[state]:,} of {format_count(sum(counts), 'time')}"
        return Evidence(
            f"{STATES[state]} followed {STATES[previous]} {share}",
            (Fact("smoothing", "1 added to each count"),),
        )

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        if previous is None:
            return Evidence(_OPENS)
        left, right = self._syllables[position - 1 : position + 1]
        if position in self._forced:
            return Evidence(_FORCED[self._forced[position]].format(left=left, right=right))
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

    def readings(self, position: int) -> list[str]:
        known, syllable = self._segmenter.inventory.known, self._syllables[position]
        index = self._table[position, ID]
        if index >= len(known) or not syllable.isalpha() or known[index] == key_of(syllable):
            return []
        return [f"{syllable} was taken for {known[index]}."]

    def transition_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        """The emission divides the transition out again, so it is never a reason."""
        return with_remainder([], winner, loser)

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        """Each feature's share of the difference in log P(state | features, previous state)."""
        if winner.previous is None or loser.previous is None or not self._table[position, IS_OPEN]:
            return with_remainder([], winner, loser)
        ours = self._weights_for_state(position, winner.previous, winner.state)
        theirs = self._weights_for_state(position, loser.previous, loser.state)
        odds, other_odds = sum(ours.values()), sum(theirs.values())
        gain = float(np.logaddexp(0, -other_odds) - np.logaddexp(0, -odds))
        slope = gain / (odds - other_odds) if odds != other_odds else 0.0
        fields, parts = self._fields(position), []
        for name in dict.fromkeys([*ours, *theirs]):
            figures = (ours.get(name, 0.0), theirs.get(name, 0.0))
            feature = _WORDINGS[name].format_map(fields)
            is_citable = (
                feature != IN_GENERAL
                and figures[0] > 0
                and self._counts_agree(position, name, winner.state)
            )
            clause = (
                (_COMPETES if name in ("before", "after") else _SPEAKS_FOR)[winner.state].format(
                    feature=feature, **fields
                )
                if is_citable
                else ""
            )
            offsets = () if feature == IN_GENERAL else _ABOUT.get(name, _BOTH)
            about = tuple(position + offset for offset in offsets)
            parts.append(Contribution(slope * (figures[0] - figures[1]), clause, figures, about))
        return with_remainder(parts, winner, loser)

    def _weights_for_state(self, position: int, previous: int, state: int) -> dict[str, float]:
        weights = self._segmenter.contributions(self._table, position, previous)
        return {name: weight if state == JOIN else -weight for name, weight in weights.items()}

    def _counts_agree(self, position: int, feature: str, state: int) -> bool:
        """Whether the counts that a feature's clause shows lean the same way as its weight."""
        table, lexicon = self._table, self._segmenter.lexicon
        # A pair or a syllable beside the gap competes: its joins speak against this one.
        is_competitor = feature.endswith(("before", "after"))
        if feature in _PAIR_GAPS:
            apart, joined = lexicon.pair_counts[table[position + _PAIR_GAPS[feature], PAIR]]
        elif feature in _LISTED_GAPS:
            joined = table[position + _LISTED_GAPS[feature], LISTED] > 0
            apart = not joined
        elif feature in ("before", "left", "right", "after"):
            (offset,) = _ABOUT[feature]
            syllable = table[position + offset, ID]
            bound = lexicon.leads if offset < 0 else lexicon.follows
            apart, joined = lexicon.alone[syllable], bound[syllable]
        elif feature == "triple":
            joined = table[position, ENDS_TRIPLE]
            apart = not joined
        else:
            return True
        return bool(joined > apart) == ((state == JOIN) != is_competitor)

    def _listing(self, gap: int) -> str:
        if not 0 < gap < len(self._syllables):
            return "the sentence has no other syllable there"
        left, right = self._syllables[gap - 1 : gap + 1]
        if self._table[gap, LISTED]:
            return f"the dictionary has a word with {left} {right}"
        return f"the dictionary has no word with {left} {right}"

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
            "listing": self._listing(position),
            "listing_before": self._listing(position - 1),
            "listing_after": self._listing(position + 1),
            "history": self._history(position),
            "pair_after": self._competitor(position + 1, position),
            "triple": _TRIPLES[bool(table[position, ENDS_TRIPLE])].format(
                syllables=" ".join(self._syllables[max(position - 2, 0) : position + 1])
            ),
            "origin": _ORIGINS[table[position - 1 : position + 1, IS_SINO].sum()],
            "echo": self._echo(position),
            "capitals": self._capitals(position),
        }
        roles = ("never a word", "of a rare tag", *self._segmenter.role_tags)
        # The table's last row, which is also row -1, is the sentence's edge.
        for at, side in enumerate(("before", "left", "right", "after"), position - 2):
            syllable = table[at, ID]
            alone = format_count(int(lexicon.alone[syllable]), "time")
            if at < position:
                bound = f"joined the next {format_count(int(lexicon.leads[syllable]), 'time')}"
            else:
                bound = (
                    f"joined the one before {format_count(int(lexicon.follows[syllable]), 'time')}"
                )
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
        return f"the competing {self._history(position)}"

    def _history(self, position: int) -> str:
        apart, joined = self._segmenter.lexicon.pair_counts[self._table[position, PAIR]].tolist()
        pair = " ".join(self._syllables[position - 1 : position + 1])
        if not apart + joined:
            return f"{pair} was never seen"
        if not joined:
            return f"{pair} was seen apart {format_count(apart, 'time')}, never joined"
        return f"{pair} was joined {joined:,} of {format_count(apart + joined, 'time')}"

    def _echo(self, position: int) -> str:
        onset, rhyme, tone = (self._table[position - 1] == self._table[position])[
            [ONSET, RHYME, TONE]
        ].tolist()
        return _ECHOES[onset, rhyme, tone]

    def _capitals(self, position: int) -> str:
        left, right = self._syllables[position - 1 : position + 1]
        has_left, has_right = self._table[position - 1 : position + 1, SHAPE] > LOWER
        if has_left and has_right:
            return f"{left} and {right} both have capitals"
        if has_left or has_right:
            return f"of the two, only {left if has_left else right} has a capital"
        return IN_GENERAL
