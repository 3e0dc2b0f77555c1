"""A source corpus with the user's corrections, and a model's tags for it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.formats.journal import Correction, Journal
from hmm_tui.support.arrays import Bools, offsets_of
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.text.model import TextModel
from hmm_tui.text.spelling import canonical
from hmm_tui.text.taggers.base import Tagging
from hmm_tui.tui.correct.placing import WordPlace, place_corrections
from hmm_tui.tui.correct.source_corpus import SourceCorpus

_SENTENCES_PER_STEP = 200

_Tags = Mapping[WordPlace, str | None]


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


def _decode_all(corpus: SourceCorpus, model: TextModel, progress: Progress) -> list[Tagging]:
    sentences = [sentence.words for sentence in corpus.sentences]
    decoded = []
    for first in range(0, len(sentences), _SENTENCES_PER_STEP):
        progress(Step("tagging", first, len(sentences)))
        decoded += model.tagger.decode_many(sentences[first : first + _SENTENCES_PER_STEP])
    return decoded


class Corrections:
    """A word's tag is the user's, or else the file's, or else the model's.

    In an untagged text the model tags the other words again around each correction.
    """

    def __init__(
        self, corpus: SourceCorpus, model: TextModel, progress: Progress = silently
    ) -> None:
        self.corpus, self.model = corpus, model
        self.sentences = corpus.sentences
        self.journal = Journal(corpus.source)
        self.offsets = offsets_of(len(sentence.words) for sentence in self.sentences)
        self.answers = _decode_all(corpus, model, progress)  # without the corrections
        self.by_place, orphans = place_corrections(self.journal.read(), corpus)
        self.orphans = [orphan for orphan in orphans if not orphan.is_saved]
        for at, correction in list(self.by_place.items()):
            if correction.is_saved and self.given_tag(at) not in (correction.over, correction.tag):
                del self.by_place[at]  # The file's tag was changed since it was saved.
        self._decoding = lru_cache(maxsize=32)(self._decode)
        # The words whose change the journal lacks, each with the correction that it still holds.
        self._unwritten: dict[WordPlace, Correction | None] = {}
        self._past: list[_Tags] = []
        self._future: list[_Tags] = []
        self._around_corrections: dict[int, Tagging] = {}
        self.refresh()

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @property
    def unsaved(self) -> int:
        return sum(not correction.is_saved for correction in self.by_place.values())

    @property
    def left_to_check(self) -> int:
        return int(np.count_nonzero(self._to_check))

    @property
    def has_foreign_tags(self) -> bool:
        known = {"", *self.model.labels}
        given = list(chain.from_iterable(each.given for each in self.sentences[:500]))
        return 2 * sum(tag not in known for tag in given) > len(given)

    def with_model(self, model: TextModel, progress: Progress) -> "Corrections":
        """The same corrections and undo history, tagged by another model."""
        other = Corrections(self.corpus, model, progress)
        other._past, other._future = self._past, self._future
        other.by_place, other._unwritten = self.by_place, self._unwritten
        other.refresh()
        return other

    def refresh(self) -> None:
        """Tags again around each correction, and recounts the words to check."""
        self._to_check = self._first_checks.copy()
        self._around_corrections.clear()
        for index in {at.sentence for at in list(self.by_place)}:
            self._update(index)

    def token(self, at: WordPlace) -> CorrectedWord:
        return self.tokens(at.sentence)[at.position]

    def given_tag(self, at: WordPlace) -> str:
        tags = self.sentences[at.sentence].given
        return tags[at.position] if tags else ""

    def tokens(self, index: int) -> list[CorrectedWord]:
        sentence, alone = self.sentences[index], self.answers[index].tags
        tags, confidence, _ = self._around_corrections.get(index, self.answers[index])
        found = []
        for position, word in enumerate(sentence.words):
            tag = (sentence.given and sentence.given[position]) or tags[position]
            if correction := self.by_place.get(WordPlace(index, position)):
                tag = correction.tag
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
        is_corrected = at in self.by_place
        return self._decoding(at.sentence, () if is_corrected else self._pins(at.sentence))

    def move(self, at: WordPlace, words: int) -> WordPlace:
        return self._place_of(min(max(self._number_of(at) + words, 0), len(self) - 1))

    def next_to_check(self, at: WordPlace, step: int) -> WordPlace | None:
        """The nearest doubtful or disputed word onwards (1) or back (-1), going round."""
        return self._nearest(np.flatnonzero(self._to_check).tolist(), at, step)

    def next_correction(self, at: WordPlace) -> WordPlace | None:
        return self._nearest(sorted(map(self._number_of, self.by_place)), at, 1)

    def find(self, word: str, at: WordPlace) -> WordPlace | None:
        """Its next use, in any letter case."""
        key = canonical(word).casefold()
        words = list(chain.from_iterable(sentence.words for sentence in self.sentences))
        spellings = {each for each in set(words) if canonical(each).casefold() == key}
        return self._nearest([n for n, each in enumerate(words) if each in spellings], at, 1)

    def correct(self, tags: _Tags) -> None:
        """One step to undo. None takes a correction back."""
        if changes := {at: tag for at, tag in tags.items() if tag != self.user_tag(at)}:
            self._future.clear()
            self._apply(changes, self._past)

    def undo(self) -> WordPlace:
        return self._step_history(self._past, self._future, "There is nothing to undo.")

    def redo(self) -> WordPlace:
        return self._step_history(self._future, self._past, "There is nothing to redo.")

    def _step_history(self, source: list[_Tags], target: list[_Tags], refusal: str) -> WordPlace:
        if not source:
            raise InputError(refusal)
        tags = source.pop()
        self._apply(tags, target)
        return min(tags)

    def user_tag(self, at: WordPlace) -> str | None:
        return self.by_place[at].tag if at in self.by_place else None

    def _apply(self, tags: _Tags, history: list[_Tags]) -> None:
        history.append({at: self.user_tag(at) for at in tags})
        replaced = {at: self.by_place.pop(at, None) for at in tags}
        for at, tag in tags.items():
            if tag:
                words = self.sentences[at.sentence].words
                occurrence = self.corpus.occurrences[at.sentence]
                self.by_place[at] = Correction(
                    words, occurrence, at.position, tag, self.given_tag(at)
                )
        for index in {at.sentence for at in tags}:
            self._update(index)
        for at, old in replaced.items():
            self._unwritten.setdefault(at, old)
        try:
            self._write_journal()
        except (InputError, OSError) as error:
            raise InputError(f"{error} So save before you quit, or this will be lost.") from None

    def retry_journal(self) -> bool:
        """Whether every correction is now on the disk, in the journal or in a saved corpus."""
        with suppress(InputError, OSError):
            self._write_journal()
        return all(self.by_place[at].is_saved for at in self._unwritten if at in self.by_place)

    def _write_journal(self) -> None:
        for at, old in list(self._unwritten.items()):
            if at in self.by_place:
                self.journal.add(self.by_place[at])
            if old and old.tag != self.user_tag(at):
                self.journal.remove(old)
            del self._unwritten[at]

    @cached_property
    def _first_checks(self) -> Bools:
        confidence = np.fromiter(chain.from_iterable(a.confidence for a in self.answers), float)
        checks = confidence < DOUBTFUL_BELOW
        if self.corpus.is_tagged:
            given = chain.from_iterable(sentence.given for sentence in self.sentences)
            tags = chain.from_iterable(answer.tags for answer in self.answers)
            checks |= np.array([own not in ("", tag) for own, tag in zip(given, tags, strict=True)])
        return checks

    def _update(self, index: int) -> None:
        self._around_corrections.pop(index, None)
        if pins := self._pins(index):
            decoding = self._decoding(index, pins)
            tags = list(map(decoding.name, range(len(decoding))))
            self._around_corrections[index] = Tagging(tags, decoding.confidence.tolist(), 0.0)
        self._to_check[self.offsets[index] : self.offsets[index + 1]] = [
            token.status.is_to_check for token in self.tokens(index)
        ]

    def _pins(self, index: int) -> tuple[tuple[int, int], ...]:
        labels = self.model.labels
        positions = () if self.corpus.is_tagged else range(len(self.sentences[index].words))
        corrections = ((at, self.by_place.get(WordPlace(index, at))) for at in positions)
        return tuple((at, labels.index(c.tag)) for at, c in corrections if c and c.tag in labels)

    def _decode(self, index: int, pins: tuple[tuple[int, int], ...]) -> Decoding:
        if not pins:
            return Decoding(self.model.reading(self.sentences[index].words))
        alone = self._decoding(index, ())
        try:
            return Decoding(alone.scored, dict(pins))
        except ImpossibleInputError:  # The model's word list rules the correction out.
            return alone

    def _nearest(self, numbers: list[int], at: WordPlace, step: int) -> WordPlace | None:
        here = self._number_of(at)
        ordered = numbers[::step]
        ahead: Iterator[int] = (number for number in ordered if (number - here) * step > 0)
        return self._place_of(next(ahead, ordered[0])) if ordered else None

    def _number_of(self, at: WordPlace) -> int:
        return int(self.offsets[at.sentence]) + at.position

    def _place_of(self, number: int) -> WordPlace:
        index = int(np.searchsorted(self.offsets, number, side="right")) - 1
        return WordPlace(index, number - int(self.offsets[index]))
