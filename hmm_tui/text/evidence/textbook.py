"""The evidence behind the textbook tagger's scores."""

from typing import TYPE_CHECKING

from hmm_tui.analysis.scored_input import Evidence, Fact
from hmm_tui.text.evidence.counts import add_one_evidence, amount, share_of_tag
from hmm_tui.text.evidence.sentence import ScoredSentence
from hmm_tui.text.taggers.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from hmm_tui.text.taggers.textbook import TextbookTagger


class TextbookSentence(ScoredSentence):
    _tagger: "TextbookTagger"

    def _emission_evidence(self, position: int, tag: int, previous: int | None) -> Evidence:
        word, tagger = self.token(position), self._tagger
        found = tagger.vocabulary.find(word)
        if found == UNKNOWN:
            floor = Fact("unknown word", "every tag gets 1e-6, so the transitions decide")
            return Evidence(f"{word} was never seen in training", (floor,))
        count, total = tagger.word_counts[found, tag], tagger.tag_counts[tag]
        fact = Fact("relative frequency", f"{amount(count)} / {amount(total)}")
        if not count:
            fact = Fact("unseen pair", "gets 1e-6 in place of 0")
        return Evidence(
            share_of_tag(self._counted_as(position), count, total, self.labels[tag]), (fact,)
        )

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        counts = self._tagger.pair_counts[-1 if previous is None else previous]
        context = None if previous is None else self.labels[previous]
        return add_one_evidence(context, self.labels[state], counts, state)
