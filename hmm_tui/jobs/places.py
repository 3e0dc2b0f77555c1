"""Finds the sentence or sequence that a position falls in, as a model reads it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.formats.corpora.corpus import spaced
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.model_file import Model
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.text.frontend.tagging import TextInput
from hmm_tui.text.model import TextModel


class Place(NamedTuple):
    """Counting from 0."""

    reading: ScoredInput
    sequence: int
    position: int


def find_place(
    model: Model,
    source: TextSource,
    position: int,
    sequence: int | None = None,
    *,
    raw: bool | None = None,
    in_syllables: bool = False,
) -> Place:
    """With no `sequence`, the position counts through the whole input."""
    if isinstance(model, TextModel):
        token, whole = "syllable" if in_syllables else "word", "sentence"
        found = _syllables(model, source) if in_syllables else _sentences(model, source, raw)
    elif in_syllables or raw is not None:
        raise InputError("Only text has words to join, and this is a model of series.")
    else:
        token, whole = "frame", "sequence"
        recording = read_recording(source, model)
        found = (
            (length, partial(model.reading, recording.sequence(index)))
            for index, length in enumerate(recording.lengths.tolist())
        )
    before = seen = 0
    for seen, (length, read) in enumerate(found, 1):
        if sequence == seen - 1 and position >= length:
            size = counted(length, token)
            raise InputError(f"There is no {token} {position + 1}: {whole} {seen} has {size}.")
        if sequence == seen - 1 or (sequence is None and position < before + length):
            return Place(read(), seen - 1, position - before)
        before += length if sequence is None else 0
    if seen == 0:
        raise InputError(f"There is nothing to explain: {source.name} is empty.")
    if sequence is None:
        raise InputError(f"There is no {token} {position + 1}: there are {counted(before, token)}.")
    raise InputError(f"There is no {whole} {sequence + 1}: there are {counted(seen, whole)}.")


Unread = tuple[int, Callable[[], ScoredInput]]  # a length, and how to read it if it is the one


def _sentences(model: TextModel, source: TextSource, raw: bool | None) -> Iterator[Unread]:
    for batch in TextInput(source, model, raw).batches():
        for passage in batch:
            for words in passage.sentences:
                yield len(words), partial(model.tagger.reading, list(map(str, words)))


def _syllables(model: TextModel, source: TextSource) -> Iterator[Unread]:
    if model.segmenter is None:
        raise InputError("This model has no segmenter: its corpus has no words of two syllables.")
    for batch in TextInput(source, model, raw=True).batches():
        for passage in batch:
            text = passage.text or spaced(" ".join(chain.from_iterable(passage.sentences)))
            for syllables, reading in model.segmentation(text):
                yield len(syllables), partial(lambda read: read, reading)
