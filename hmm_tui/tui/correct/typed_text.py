"""The Tag page's pins and joins are the Correct page's corrections, and the other way round."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

from hmm_tui.formats.corpora.letters import (
    find_word_starts,
    join_letters,
    letters_of,
    locate_letters,
)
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
        return taken_back | {
            span: value
            for span, value in new.items()
            # The Tag page shows the end of a sentence as the end of a word.
            if value != old.get(span) and corrections.marks.value(span) is not Gap.SENTENCE
        }

    def find_outdated(self, before: "TypedText", corrections: Corrections) -> list[LetterSpan]:
        """The corrections of a sentence's old wording, if the new wording has taken them along."""
        if before.typed.origin is not self.typed.origin:
            return []
        old, new = before._group_marks(), self._group_marks()
        moved = {look for letters in new.keys() - old.keys() for look in new[letters].values()}
        corpus, found = corrections.corpus, []
        for index in range(len(self.sentences), len(corpus.sentences)):
            letters, first = corpus.letters[index], corpus.starts[index]
            if letters not in new and moved.intersection(old[letters].values()):
                found += [LetterSpan(first + start, first + end) for start, end in old[letters]]
        return found

    def show_disagreements(self, corrections: Corrections) -> None:
        """Gives the typed input the corrections that the model doesn't make by itself."""

        def is_agreed(span: LetterSpan) -> bool:
            if span.is_gap:
                return corrections.marks.value(span) == corrections.corpus.gap_at(span.start)
            status = corrections.token(corrections.place_of(span)).status
            return status is TagStatus.AGREED and self._is_plain_word(span)

        shown = self._read_marks(self.typed)
        spans = corrections.marks.between(0, self._starts[-1])
        self.show(corrections, [at for at in spans if at not in shown and not is_agreed(at)])

    def show(self, corrections: Corrections, spans: Iterable[LetterSpan]) -> None:
        """Makes the typed input say what the corrections say at these places."""
        text, pins, joins = corrections.text, dict(self.typed.pins), dict(self.typed.joins)
        tags = {}
        for span in filter(lambda span: span.start < self._starts[-1], spans):
            if not span.is_gap:
                pins.pop(self._find_character(span.start), None)
                if (tag := corrections.marks.value(span)) not in self.typed.model.labels:
                    continue
                tags[span] = str(tag)
            if span.is_gap or not self._is_plain_word(span):
                # The words' outer gaps are set too, or the segmenter might move them in answer.
                first = text.find_word(span.start - span.is_gap)[1].start
                last = min(text.find_word(span.start)[1].end, self._starts[-1] - 1)
                for letter in filter(self._may_start_word, range(first, last + 1)):
                    joins[self._find_character(letter)] = text.gap_at(letter) is Gap.JOINED
        joined = replace(self.typed, joins=joins)
        for span, tag in tags.items():
            # The Tag page can't show a word that is cut within a syllable, or spans sentences.
            character = self._find_character(span.start)
            sentence = joined.sentence_at(character)
            sizes = {w.start: len(letters_of(w.text)) for w in (sentence.words if sentence else ())}
            if sizes.get(character) == span.end - span.start:
                pins[character] = tag
        if (pins, joins) != (self.typed.pins, self.typed.joins):
            self.typed = replace(self.typed, pins=pins, joins=joins)

    def _group_marks(self) -> dict[str, dict[LetterSpan, tuple[str, str]]]:
        """By their sentence's letters, and their place in it: each one's letters and value."""
        letters = [join_letters(sentence.words) for sentence in self.sentences]
        starts = list(accumulate(map(len, letters), initial=0))
        groups: dict[str, dict[LetterSpan, tuple[str, str]]] = defaultdict(dict)
        for span, value in self._read_marks(self.typed).items():
            index = bisect_right(starts, span.start) - 1
            start, end = span.start - starts[index], span.end - starts[index]
            around = letters[index][start - span.is_gap : end + span.is_gap]
            groups[letters[index]][LetterSpan(start, end)] = around, value
        return groups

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

    def _is_plain_word(self, span: LetterSpan) -> bool:
        index = bisect_right(self._starts, span.start) - 1
        return tuple(self._starts[index : index + 2]) == span

    def _may_start_word(self, letter: int) -> bool:
        """The Tag page joins and splits only between words and syllables."""
        if self._starts[bisect_right(self._starts, letter) - 1] == letter:
            return letter > 0
        return self._find_character(letter) > self._find_character(letter - 1) + 1
