"""The user's tags and gaps in one text, with undo, kept in step with the journal."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from contextlib import suppress

import msgspec

from hmm_tui.formats.journal import Correction, Journal
from hmm_tui.support.errors import InputError
from hmm_tui.tui.correct.placing import make_correction, place_corrections
from hmm_tui.tui.correct.source_corpus import LetterSpan, SourceCorpus

Edits = Mapping[LetterSpan, str | None]  # a tag or a gap for each place; None takes one back


class Marks:
    """Places are counted in letters, so they hold however the words are cut."""

    def __init__(self, corpus: SourceCorpus) -> None:
        self._journal = Journal(corpus.source)
        self._in_journal, orphans = place_corrections(self._journal.read(), corpus)
        self.orphans = [orphan for orphan in orphans if not orphan.is_saved]
        self.entries = {
            span: found[-1]
            for span, found in self._in_journal.items()
            if not _is_overruled(found[-1], span, corpus)
        }
        self._in_order = sorted(self.entries)
        self._unwritten: set[LetterSpan] = set()
        self._past: list[Edits] = []
        self._future: list[Edits] = []

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def unsaved(self) -> int:
        return sum(not correction.is_saved for correction in self.entries.values())

    def value(self, span: LetterSpan) -> str | None:
        return self.entries[span].value if span in self.entries else None

    def between(self, start: int, end: int) -> list[LetterSpan]:
        """Those that start from one letter up to another, in order."""
        spans = self._in_order
        return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]

    def make_orphans(self, spans: Iterable[LetterSpan]) -> None:
        """They stay in the journal."""
        for span in spans:
            self._in_journal.pop(span, None)
            if not (correction := self.entries.pop(span)).is_saved:
                self.orphans.append(correction)
        self._in_order = sorted(self.entries)

    def edit(self, edits: Edits, corpus: SourceCorpus) -> list[LetterSpan]:
        """One step to undo. Like `undo` and `redo`, it gives the places that changed."""
        if not (edits := {at: value for at, value in edits.items() if value != self.value(at)}):
            return []
        self._future.clear()
        return self._apply(edits, self._past, corpus)

    def undo(self, corpus: SourceCorpus) -> list[LetterSpan]:
        if not self._past:
            raise InputError("There is nothing to undo.")
        return self._apply(self._past.pop(), self._future, corpus)

    def redo(self, corpus: SourceCorpus) -> list[LetterSpan]:
        if not self._future:
            raise InputError("There is nothing to redo.")
        return self._apply(self._future.pop(), self._past, corpus)

    def write(self) -> None:
        """Brings the journal up to date."""
        added = [self.entries[span] for span in sorted(self._unwritten) if span in self.entries]
        held = {each for span in self._unwritten for each in self._in_journal.get(span, ())}
        self._journal.update([each for each in added if each not in held], held.difference(added))
        for span in self._unwritten:
            self._in_journal[span] = [self.entries[span]] if span in self.entries else []
        self._unwritten.clear()

    def retry_writing(self) -> bool:
        """Whether every correction is now on the disk, in the journal or in a saved corpus."""
        with suppress(InputError, OSError):
            self.write()
        return all(self.entries[span].is_saved for span in self._unwritten if span in self.entries)

    def note_saved(self) -> None:
        """They stay in the journal, as saved, so that the source opens with them."""
        self._mark_saved(dict(self.entries))

    def move_to_saved_source(self, old: SourceCorpus, new: SourceCorpus) -> None:
        """The source itself now has the corrections, so undoing one must name what it had."""
        for history in (self._past, self._future):
            history[:] = [
                {at: value or old.value_at(at) or None for at, value in edits.items()}
                for edits in history
            ]
        self._mark_saved(
            {span: make_correction(new, span, each.value) for span, each in self.entries.items()}
        )

    def _mark_saved(self, corrections: Mapping[LetterSpan, Correction]) -> None:
        for span, correction in corrections.items():
            old = self.entries[span]
            self.entries[span] = msgspec.structs.replace(correction, is_saved=True)
            if self.entries[span] != old and self._journal.holds(old):
                self._unwritten.add(span)
        self.retry_writing()

    def _apply(self, edits: Edits, history: list[Edits], corpus: SourceCorpus) -> list[LetterSpan]:
        history.append({span: self.value(span) for span in edits})
        for span, value in edits.items():
            self.entries.pop(span, None)
            if value:
                self.entries[span] = make_correction(corpus, span, value)
        self._in_order = sorted(self.entries)
        self._unwritten.update(edits)
        return sorted(edits)


def _is_overruled(correction: Correction, span: LetterSpan, corpus: SourceCorpus) -> bool:
    """Whether the file was changed at this place after the correction was saved."""
    if not correction.is_saved or (span.is_gap and not corpus.format):
        return False
    return corpus.value_at(span) not in (correction.over, correction.value)
