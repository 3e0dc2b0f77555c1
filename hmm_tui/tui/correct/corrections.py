"""A source corpus with the user's corrections, and a model's tags for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.journal import Correction, Gap
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.text.model import TextModel
from hmm_tui.text.taggers.base import Tagging
from hmm_tui.tui.correct.boundaries import CutText
from hmm_tui.tui.correct.marks import Edits, Marks
from hmm_tui.tui.correct.source_corpus import (
    LetterSpan,
    SourceCorpus,
    SourceSentence,
    WordPlace,
    Words,
    segment_again,
)

_SENTENCES_PER_STEP = 200
_SENTENCES_RETAGGED_AT_ONCE = 20
_UNTAGGED = Tagging([], [], 0.0)

_Pins = tuple[tuple[int, int], ...]  # position and label


class TagStatus(Enum):
    SURE = auto()
    DOUBTFUL = auto()
    DISPUTED = auto()  # The model disagrees with the file.
    CORRECTED = auto()  # The user's tag, which isn't the model's.
    AGREED = auto()  # The user's tag, which the model gives too.

    @property
    def is_to_check(self) -> bool:
        return self in (TagStatus.DOUBTFUL, TagStatus.DISPUTED)


class CorrectedWord(NamedTuple):
    word: str
    tag: str
    status: TagStatus


class Corrections:
    """A word's tag is the user's, or else the file's, or else the model's.

    In an untagged text the model tags the other words again around each correction.
    """

    def __init__(
        self,
        corpus: SourceCorpus,
        model: TextModel,
        progress: Progress = silently,
        marks: Marks | None = None,
    ) -> None:
        self.model = model
        self.marks = Marks(corpus) if marks is None else marks
        self.text = CutText(corpus, self.marks)
        self.marks.make_orphans(
            [span for span in self.marks.entries if not (span.is_gap or self.text.is_word(span))]
        )
        self.changed: list[LetterSpan] = []  # by the last step
        self.answers = self._tag_alone(self.sentences, progress)  # without the user's tags
        self._decoding = lru_cache(maxsize=32)(self._decode)
        self._around_pins: dict[tuple[Words, _Pins], Tagging] = {}
        self._checks = list(map(_count_first_checks, self.sentences, self.answers))
        self._stale = {self.text.find_sentence(span.start) for span in self.marks.entries}
        self.catch_up(progress)

    @property
    def corpus(self) -> SourceCorpus:
        return self.text.corpus

    @property
    def sentences(self) -> list[SourceSentence]:
        return self.text.sentences

    @property
    def orphans(self) -> list[Correction]:
        return self.marks.orphans

    @property
    def by_place(self) -> dict[WordPlace, Correction]:
        """The corrections of tags."""
        entries = self.marks.entries.items()
        return {self.place_of(span): each for span, each in entries if not span.is_gap}

    @property
    def left_to_check(self) -> int:
        return sum(self._checks)

    @property
    def is_behind(self) -> bool:
        """Whether a large step has left work for `catch_up`."""
        return bool(self._stale)

    @property
    def has_foreign_tags(self) -> bool:
        known = {"", *self.model.labels}
        given = list(chain.from_iterable(each.given for each in self.sentences[:500]))
        return 2 * sum(tag not in known for tag in given) > len(given)

    def with_model(self, model: TextModel, progress: Progress) -> "Corrections":
        """The same corrections and undo history, in the words and tags of another model."""
        return Corrections(segment_again(self.corpus, model, progress), model, progress, self.marks)

    def catch_up(self, progress: Progress = silently) -> None:
        """Tags again around the latest corrections, and recounts the words to check there."""
        for done, index in enumerate(stale := sorted(self._stale)):
            progress(Step("tagging around the corrections", done, len(stale)))
            self._find_checks(index)
            self._stale.discard(index)

    def place_of(self, span: LetterSpan) -> WordPlace:
        """For a gap, the word before it."""
        return self.text.find_word(span.start - span.is_gap)[0]

    def span_of(self, at: WordPlace) -> LetterSpan:
        return self.text.list_words(at.sentence)[at.position]

    def marks_in(self, index: int) -> list[LetterSpan]:
        return self.marks.between(*self.text.starts[index : index + 2])

    def find_gap_marks(self, word: LetterSpan) -> list[LetterSpan]:
        """The user's joins inside a word, and their splits at its ends."""
        return [span for span in self.marks.between(word.start, word.end + 1) if span.is_gap]

    def find_recut_words(self, index: int) -> set[int]:
        start, end = self.text.starts[index : index + 2]
        words = self.text.list_words(index) if self.marks.between(start, end + 1) else ()
        return {position for position, word in enumerate(words) if self.find_gap_marks(word)}

    def token(self, at: WordPlace) -> CorrectedWord:
        return self.tokens(at.sentence)[at.position]

    def tags(self, index: int) -> Sequence[str]:
        """Quicker than `tokens`."""
        given = self.sentences[index].given
        if self.marks_in(index) or "" in given:
            return [token.tag for token in self.tokens(index)]
        return given or self.answers[index].tags

    def tokens(self, index: int) -> list[CorrectedWord]:
        sentence, alone = self.sentences[index], self.answers[index].tags
        user_tags = self._find_user_tags(index)
        tags, confidence, _ = self._tag_around(index, self._pin(user_tags))
        found = []
        for position, word in enumerate(sentence.words):
            tag = (sentence.given and sentence.given[position]) or tags[position]
            if position in user_tags:
                tag = user_tags[position]
                status = TagStatus.AGREED if tag == alone[position] else TagStatus.CORRECTED
            elif tag != tags[position]:
                status = TagStatus.DISPUTED
            elif confidence[position] < DOUBTFUL_BELOW:
                status = TagStatus.DOUBTFUL
            else:
                status = TagStatus.SURE
            found.append(CorrectedWord(word, tag, status))
        return found

    def decoding(self, at: WordPlace) -> Decoding:
        """What the model itself says of the word, whether or not the user has corrected it."""
        user_tags = self._find_user_tags(at.sentence)
        pins = () if at.position in user_tags else self._pin(user_tags)
        return self._decoding(self.sentences[at.sentence].words, pins)

    def move(self, at: WordPlace, words: int) -> WordPlace:
        index, position, sentences = at.sentence, at.position + words, self.sentences
        while position < 0 < index:
            index -= 1
            position += len(sentences[index].words)
        while position >= len(sentences[index].words) and index + 1 < len(sentences):
            position -= len(sentences[index].words)
            index += 1
        return WordPlace(index, min(max(position, 0), len(sentences[index].words) - 1))

    def next_to_check(self, at: WordPlace, step: int) -> WordPlace | None:
        """The nearest doubtful or disputed word onwards (1) or back (-1), going round."""
        for distance in range(len(self.sentences) + 1):
            index = (at.sentence + step * distance) % len(self.sentences)
            for position in self._find_checks(index)[::step] if self._checks[index] else ():
                if distance or (position - at.position) * step > 0:
                    return WordPlace(index, position)
        return None

    def next_correction(self, at: WordPlace) -> WordPlace | None:
        end = self.text.starts[-1]
        ahead = map(self.place_of, self.marks.between(self.span_of(at).end, end))
        from_the_top = map(self.place_of, self.marks.between(0, end))
        return next(chain(filter(at.__lt__, ahead), from_the_top), None)

    def correct(self, tags: Mapping[WordPlace, str | None]) -> None:
        self.edit({self.span_of(at): tag for at, tag in tags.items()})

    def edit(self, edits: Edits) -> None:
        """One step to undo. A word that is cut anew loses its tag, and a tagged span is a word."""
        text = self.text
        gaps = {span.start: value for span, value in edits.items() if span.is_gap}
        tags = {span: value for span, value in edits.items() if not span.is_gap}
        for span in filter(tags.get, tags):
            gaps |= text.gaps_for_word(span)
        step: dict[LetterSpan, str | None] = {}
        for letter, gap in gaps.items():
            old, default = text.gap_at(letter), text.default_gap(letter)
            if gap != old:
                if gap and (obstacle := self.corpus.find_obstacle(letter, Gap(gap))):
                    raise InputError(obstacle)
                step[LetterSpan(letter, letter)] = None if gap == default else gap
            if (old is Gap.JOINED) != ((gap or default) == Gap.JOINED):
                step |= {text.find_word(at)[1]: None for at in (letter - 1, letter)}
        self._follow(self.marks.edit(step | tags, self.corpus))

    def undo(self) -> None:
        self._follow(self.marks.undo(self.corpus))

    def redo(self) -> None:
        self._follow(self.marks.redo(self.corpus))

    def become_source(self, tags: Iterable[Words], format: CorpusFormat, content: bytes) -> None:
        """Call it when the text, with these tags, has been saved over its own file."""
        old = self.corpus
        saved = [each._replace(given=own) for each, own in zip(self.sentences, tags, strict=True)]
        new = replace(old, sentences=saved, format=format, content=content, is_raw=False)
        self.marks.move_to_saved_source(old, new)
        self.text = CutText(new, self.marks)
        self._checks = [
            len(self._find_checks(index)) if self.marks_in(index) else _count_first_checks(*each)
            for index, each in enumerate(zip(saved, self.answers, strict=True))
        ]

    def _follow(self, changed: list[LetterSpan]) -> None:
        self.changed = changed
        stale = [self.text.starts[index] for index in self._stale]
        if splices := self.text.follow(changed):
            for old, count in splices:
                self.answers[old], self._checks[old] = [_UNTAGGED] * count, [0] * count
            new = [index for index, answer in enumerate(self.answers) if answer is _UNTAGGED]
            answers = self._tag_alone([self.sentences[index] for index in new], silently)
            for index, answer in zip(new, answers, strict=True):
                self.answers[index] = answer
                stale.append(self.text.starts[index])
        stale += (span.start for span in changed)
        self._stale = set(map(self.text.find_sentence, stale))
        if len(self._stale) <= _SENTENCES_RETAGGED_AT_ONCE:
            self.catch_up()
        try:
            self.marks.write()
        except (InputError, OSError) as error:
            raise InputError(f"{error} So save before you quit, or this will be lost.") from None

    def _find_checks(self, index: int) -> list[int]:
        found = [at for at, token in enumerate(self.tokens(index)) if token.status.is_to_check]
        self._checks[index] = len(found)
        return found

    def _find_user_tags(self, index: int) -> dict[int, str]:
        spans = self.text.list_words(index) if self.marks_in(index) else ()
        return {at: tag for at, span in enumerate(spans) if (tag := self.marks.value(span))}

    def _pin(self, user_tags: Mapping[int, str]) -> _Pins:
        if self.corpus.is_tagged:
            return ()
        labels = self.model.labels
        return tuple((at, labels.index(tag)) for at, tag in user_tags.items() if tag in labels)

    def _tag_alone(self, sentences: Sequence[SourceSentence], progress: Progress) -> list[Tagging]:
        answers = []
        for first in range(0, len(sentences), _SENTENCES_PER_STEP):
            progress(Step("tagging", first, len(sentences)))
            batch = sentences[first : first + _SENTENCES_PER_STEP]
            answers += self.model.tagger.decode_many([sentence.words for sentence in batch])
        return answers

    def _tag_around(self, index: int, pins: _Pins) -> Tagging:
        if not pins:
            return self.answers[index]
        if (key := (self.sentences[index].words, pins)) not in self._around_pins:
            decoding = self._decoding(*key)
            tags = list(map(decoding.name, range(len(decoding))))
            self._around_pins[key] = Tagging(tags, decoding.confidence.tolist(), 0.0)
        return self._around_pins[key]

    def _decode(self, words: Words, pins: _Pins) -> Decoding:
        if not pins:
            return Decoding(self.model.reading(words))
        alone = self._decoding(words, ())
        try:
            return Decoding(alone.scored, dict(pins))
        except ImpossibleInputError:  # The model's word list rules the correction out.
            return alone


def _count_first_checks(sentence: SourceSentence, answer: Tagging) -> int:
    """In a sentence without corrections."""
    words = zip_longest(answer.confidence, answer.tags, sentence.given)
    return sum(sure < DOUBTFUL_BELOW or (own or tag) != tag for sure, tag, own in words)
