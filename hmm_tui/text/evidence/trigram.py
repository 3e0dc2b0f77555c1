"""The evidence behind the trigram tagger's scores."""

from typing import TYPE_CHECKING

from hmm_tui.analysis.scored_input import Evidence
from hmm_tui.support.arrays import Floats
from hmm_tui.text.evidence.counts import add_one_evidence
from hmm_tui.text.evidence.sentence import Context
from hmm_tui.text.evidence.smoothed import SmoothedSentence, backed_off_evidence

if TYPE_CHECKING:
    from hmm_tui.text.taggers.trigram import TrigramTagger


class TrigramSentence(SmoothedSentence):
    _tagger: "TrigramTagger"

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        size = len(self.labels)
        after = state % size
        outcome = self.labels[after]
        if previous is None:
            return add_one_evidence(None, outcome, self._tagger.start_counts, after)
        before, tag = divmod(previous, size)
        name = self.labels[tag]
        pair = f"an opening {name}" if before == size else f"{self.labels[before]} {name}"
        levels = self._tagger.triples.levels(before, tag, after)
        return backed_off_evidence(pair, name, outcome, levels, "earlier tag")

    def _start_counts(self) -> Floats:
        return self._tagger.start_counts

    def _contexts(self, position: int, previous: int, tag: int) -> list[Context]:
        before, last = divmod(previous, len(self.labels))
        name = self._name_tag(last)
        pair = (
            f"{name} that opens a sentence"
            if before == len(self.labels)
            else f"{self._name_tag(before)} and then {name}"
        )
        names = (pair, f"{name} (counting each tag before it once)", None)
        return list(map(Context, names, self._tagger.triples.levels(before, last, tag)))
