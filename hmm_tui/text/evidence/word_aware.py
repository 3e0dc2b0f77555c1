"""The evidence behind the word-aware tagger's scores."""

from typing import TYPE_CHECKING

import numpy as np

from hmm_tui.analysis.scored_input import Evidence, Fact
from hmm_tui.text.evidence.counts import add_one_evidence, figure, times
from hmm_tui.text.evidence.smoothed import SmoothedSentence, backed_off_evidence, factor_fact
from hmm_tui.text.taggers.backoff import estimate

if TYPE_CHECKING:
    from hmm_tui.text.taggers.word_aware import WordAwareTagger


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
