"""The evidence behind the word-aware tagger's scores."""

import math
from typing import TYPE_CHECKING

import numpy as np

from hmm_tui.analysis.scored_input import Contribution, Evidence, Fact, Side
from hmm_tui.support import phrasing
from hmm_tui.support.arrays import Floats
from hmm_tui.text.evidence.comparisons import with_remainder
from hmm_tui.text.evidence.counts import add_one_evidence, figure, times
from hmm_tui.text.evidence.sentence import Context
from hmm_tui.text.evidence.smoothed import SmoothedSentence, backed_off_evidence, factor_fact
from hmm_tui.text.taggers.backoff import estimate

if TYPE_CHECKING:
    from hmm_tui.text.taggers.word_aware import WordAwareTagger

_OPENED = "{word} opened a sentence {count} as {tag}, and {loser_count} as {loser}"
_PHRASE = "“{words}” was {tags} {count}, and {loser} {loser_count}"
_PHRASE_ALONE = "“{words}” was {tags} {count}, and {loser} once at most"
# Each by its counts, and by its factors where the counts alone don't favour the winner.
_AFTER_ONE_TAG = (
    "after {before}, {word} was {tag} {count}, and {loser} {loser_count}",
    "coming after {before} suits {word} {ratio} as well if it is {tag} as if it is {loser}",
)
_AS_ONE_TAG = (
    "{word} came after {before} {count}, and after {loser_before} {loser_count}",
    "{word} fits {ratio} as well after {before} as after {loser_before}",
)
_AFTER_TWO_TAGS = (
    "{word} was {tag} after {before} {count}, and {loser} after {loser_before} {loser_count}",
    "{word} fits {tag} after {before} {ratio} as well as {loser} after {loser_before}",
)


class WordAwareSentence(SmoothedSentence):
    _tagger: "WordAwareTagger"

    def _emission_evidence(self, position: int, tag: int, previous: int | None) -> Evidence:
        summary, facts = super()._emission_evidence(position, tag, previous)
        tagger, word = self._tagger, self._known(position)
        before = len(self.labels) if previous is None else previous
        levels = tagger.preceding.levels(word, tag, before)
        factor = estimate(levels) / tagger.previous_given_tag[tag, before]
        where = "first in the sentence" if previous is None else f"after {self.labels[previous]}"
        uses = levels[0].tokens
        facts += (factor_fact(f"{where} as {self.labels[tag]}", factor, uses, levels[0].total),)

        if previous is not None and (previous_word := self._known(position - 1)) is not None:
            phrase = tagger.phrases.look_up(previous_word, previous, tag, word)
            after = f"after {self._counted_as(position - 1)} as {self.labels[previous]}"
            if word is not None and phrase.tokens:
                boost = phrase.own / (tagger.emissions.probabilities[word, tag] * factor)
                facts += (
                    factor_fact(after, phrase.left_over + boost, phrase.tokens, phrase.total),
                )
                where, uses = after, phrase.tokens
            elif phrase.left_over < 1:
                facts += (factor_fact(f"{after}, not a usual word", phrase.left_over),)
        if levels[0].total:
            summary += f", {times(uses) if uses else 'never'} {where}"
        return Evidence(summary, facts)

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        outcome = self.labels[state]
        if previous is None:
            return add_one_evidence(None, outcome, self._tagger.start_counts, state)
        word, tag = self._counted_as(position - 1), self.labels[previous]
        levels = self._tagger.following.levels(self._known(position - 1), previous, state)
        summary, facts = backed_off_evidence(f"{word} as {tag}", tag, outcome, levels, "word")
        used = self.lattice.transitions.at(position)[previous, state]
        change = f"{figure(estimate(levels))} to {figure(np.exp(used))}"
        return Evidence(summary, (*facts, Fact("softened towards the overall share", change)))

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        parts = self._word_contributions(position, winner, loser)
        if winner.previous is None or loser.previous is None:
            return with_remainder(
                [*parts, self._compare_openings(winner, loser)], winner, loser, (position,)
            )
        parts.append(self._compare_tags_before(position, winner, loser))
        *parts, rest = with_remainder(parts, winner, loser, (position - 1, position))
        return [*parts, self._compare_phrases(position, winner, loser, rest)]

    def _start_counts(self) -> Floats:
        return self._tagger.start_counts

    def _contexts(self, position: int, previous: int, tag: int) -> list[Context]:
        own, by_tag, overall = self._tagger.following.levels(
            self._known(position - 1), previous, tag
        )
        name = self._name_tag(previous)
        return [
            Context(f"{self._counted_as(position - 1)} as {name}", own, (position - 1, position)),
            Context(f"{name} (counting each word once)", by_tag),
            Context(None, overall),
        ]

    def _preceding(self, position: int, side: Side) -> tuple[float, float]:
        """How often the word had this tag after that one, and the log of the factor for it."""
        before = len(self.labels) if side.previous is None else side.previous
        levels = self._tagger.preceding.levels(self._known(position), side.state, before)
        return levels[0].tokens, math.log(
            estimate(levels) / self._tagger.previous_given_tag[side.state, before]
        )

    def _compare_openings(self, winner: Side, loser: Side) -> Contribution:
        (count, score), (other_count, other_score) = (
            self._preceding(0, side) for side in (winner, loser)
        )
        name, other = self._name_tags(winner.state, loser.state)
        clause = _OPENED.format(
            word=self._counted_as(0),
            tag=name,
            count=times(count),
            loser=other,
            loser_count=times(other_count),
        )
        return Contribution(score - other_score, clause, (count, other_count), (0,))

    def _compare_tags_before(self, position: int, winner: Side, loser: Side) -> Contribution:
        assert winner.previous is not None and loser.previous is not None
        (count, score), (other_count, other_score) = (
            self._preceding(position, side) for side in (winner, loser)
        )
        tag, loser_tag = self._name_tags(winner.state, loser.state)
        before, loser_before = self._name_tags(winner.previous, loser.previous)
        templates = (
            _AFTER_ONE_TAG
            if before == loser_before
            else _AS_ONE_TAG
            if tag == loser_tag
            else _AFTER_TWO_TAGS
        )
        by_counts = count > other_count
        clause = templates[not by_counts].format(
            word=self._counted_as(position),
            tag=tag,
            before=before,
            loser=loser_tag,
            loser_before=loser_before,
            count=times(count),
            loser_count=times(other_count),
            ratio=phrasing.times(abs(score - other_score)),
        )
        figures = (count, other_count) if by_counts else (score, other_score)
        return Contribution(score - other_score, clause, figures, (position - 1, position))

    def _compare_phrases(
        self, position: int, winner: Side, loser: Side, rest: Contribution
    ) -> Contribution:
        """The rest of the term is the phrases' part. It is cited if the pair recurred."""
        first, second = self._known(position - 1), self._known(position)
        if first is None or winner.previous is None or loser.previous is None:
            return rest
        count = self._tagger.phrases.look_up(first, winner.previous, winner.state, second).tokens
        other = self._tagger.phrases.look_up(first, loser.previous, loser.state, second).tokens
        clause = (_PHRASE if other else _PHRASE_ALONE).format(
            words=f"{self._counted_as(position - 1)} {self._counted_as(position)}",
            tags=f"{self.labels[winner.previous]} {self.labels[winner.state]}",
            loser=f"{self.labels[loser.previous]} {self.labels[loser.state]}",
            count=times(count),
            loser_count=times(other),
        )
        return rest._replace(clause=clause, figures=(count, other))
