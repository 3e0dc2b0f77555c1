"""The evidence behind the textbook tagger's scores."""

from typing import TYPE_CHECKING

from hmm_tui.analysis.scored_input import Contribution, Evidence, Fact, Side
from hmm_tui.support.arrays import Floats
from hmm_tui.text.evidence.comparisons import compare_word_counts, with_remainder
from hmm_tui.text.evidence.counts import add_one_evidence, amount, share_of_tag
from hmm_tui.text.evidence.sentence import Context, ScoredSentence
from hmm_tui.text.taggers.backoff import Level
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

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        tagger, (tag, other) = self._tagger, self._tags_of(winner, loser)
        found, parts = tagger.vocabulary.find(self._read_as[position]), []
        if found != UNKNOWN:
            counts = tagger.word_counts[found]
            if compared := compare_word_counts(
                self._counted_as(position),
                (counts[tag], counts[other]),
                counts.sum(),
                (tagger.tag_counts[tag], tagger.tag_counts[other]),
                self._name_tags(tag, other),
                (self.labels[tag], self.labels[other]),
            ):
                parts.append(Contribution(winner.score - loser.score, *compared, (position,)))
        return with_remainder(parts, winner, loser, (position,))

    def _start_counts(self) -> Floats:
        counts: Floats = self._tagger.pair_counts[-1]
        return counts

    def _contexts(self, position: int, previous: int, tag: int) -> list[Context]:
        """Add-one smoothing is a mixture of the counts and an even share for each tag."""
        counts = self._tagger.pair_counts[previous]
        share = counts.sum() / (counts.sum() + len(counts))
        return [
            Context(self._name_tag(previous), Level(counts[tag], counts.sum(), share)),
            Context("", Level(1, len(counts), 1 - share)),
        ]
