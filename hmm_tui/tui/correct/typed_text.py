"""The Tag page's pins and joins are the Correct page's corrections, and the other way round."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from hmm_tui.formats.corpora.letters import find_word_starts, join_letters, locate_letters
from hmm_tui.formats.journal import Gap
from hmm_tui.tui.correct.corrections import Corrections, TagStatus
from hmm_tui.tui.correct.marks import Edits
from hmm_tui.tui.correct.source_corpus import LetterSpan, SourceSentence
from hmm_tui.tui.session.typed_input import TypedInput


class TypedText:
    """A typed input as the first sentences of a corpus, in the words that the model finds."""

    def __init__(self, typed: TypedInput) -> None:
        self.typed = typed  # as it was when the two pages were last in step
        found = list(replace(typed, joins={}).onwards(0))
        self.sentences = [
            SourceSentence(
                tuple(word.text for word in each.words),
                text=" ".join(typed.text[each.start : each.end].split()) if typed.is_raw else None,
            )
            for each in found
        ]
        self._words = [word for sentence in found for word in sentence.words]
        self._starts = find_word_starts(word.text for word in self._words)

    def find_letter(self, character: int) -> int:
        """The first letter of the word at a character of the text."""
        after = bisect_right(self._words, character, key=lambda word: word.start)
        return self._starts[max(after - 1, 0)]

    def take_edits(self, before: TypedInput | None, corrections: Corrections) -> Edits:
        """What the user has pinned, joined, split or taken back since `before`."""
        new = self._read_marks(self.typed)
        old = self._read_marks(before) if before and before.edition is self.typed.edition else {}
        held = (span for span, value in old.items() if corrections.marks.value(span) == value)
        taken_back = dict.fromkeys(span for span in held if span not in new)
        return taken_back | {span: value for span, value in new.items() if old.get(span) != value}

    def show_disagreements(self, corrections: Corrections) -> None:
        """Gives the typed input the corrections that the model doesn't make by itself."""

        def is_agreed(span: LetterSpan) -> bool:
            if span.is_gap:
                return corrections.marks.value(span) == corrections.corpus.gap_at(span.start)
            status = corrections.token(corrections.place_of(span)).status
            return (
                status is TagStatus.AGREED and corrections.corpus.find_word(span.start)[1] == span
            )

        shown = self._read_marks(self.typed)
        spans = corrections.marks.between(0, self._starts[-1])
        self.show(corrections, [at for at in spans if at not in shown and not is_agreed(at)])

    def show(self, corrections: Corrections, spans: Iterable[LetterSpan]) -> None:
        """Makes the typed input say what the corrections say at these places."""
        text, pins, joins = corrections.text, dict(self.typed.pins), dict(self.typed.joins)
        # Tags come last, since one word's pin may replace another's at the same character.
        for span in sorted(spans, key=lambda span: corrections.marks.value(span) is not None):
            if span.start >= self._starts[-1]:
                continue
            if not span.is_gap:
                pins.pop(self._find_character(span.start), None)
                if (tag := corrections.marks.value(span)) not in self.typed.model.labels:
                    continue
                pins[self._find_character(span.start)] = str(tag)
            if span.is_gap or corrections.corpus.find_word(span.start)[1] != span:
                # The words' outer gaps are set too, or the segmenter might move them in answer.
                first = text.find_word(span.start - span.is_gap)[1].start
                last = min(text.find_word(span.start)[1].end, self._starts[-1] - 1)
                for letter in filter(self._may_start_word, range(first, last + 1)):
                    joins[self._find_character(letter)] = text.gap_at(letter) is Gap.JOINED
        if (pins, joins) != (self.typed.pins, self.typed.joins):
            self.typed = replace(self.typed, pins=pins, joins=joins)

    def _read_marks(self, typed: TypedInput) -> dict[LetterSpan, str]:
        marks: dict[LetterSpan, str] = {}
        if not (typed.pins or typed.joins):
            return marks
        end = 0
        for plain, shown in zip(self.sentences, typed.onwards(0), strict=False):
            usual = find_word_starts(plain.words, end)
            words, end = [word.text for word in shown.words], usual[-1]
            if join_letters(words) != join_letters(plain.words):  # A contraction was joined.
                continue
            edges = find_word_starts(words, usual[0])
            for at in set(usual).symmetric_difference(edges):
                marks[LetterSpan(at, at)] = Gap.WORD if at in edges else Gap.JOINED
            for word, span in zip(shown.words, pairwise(edges), strict=True):
                if word.start in typed.pins:
                    marks[LetterSpan(*span)] = typed.pins[word.start]
        return marks

    def _find_character(self, letter: int) -> int:
        index = bisect_right(self._starts, letter) - 1
        word = self._words[index]
        places = locate_letters(self.typed.text[word.start : word.end])
        skip = min(letter - self._starts[index], len(places) - 1)
        return word.start + (places[skip] if skip > 0 else 0)

    def _may_start_word(self, letter: int) -> bool:
        """The Tag page joins and splits only between words and syllables."""
        if self._starts[bisect_right(self._starts, letter) - 1] == letter:
            return letter > 0
        return self._find_character(letter) > self._find_character(letter - 1) + 1
