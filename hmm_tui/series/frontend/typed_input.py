"""Typed readings as a series model reads them, with each frame's place in the text."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.typed_input import Joins, Reader, Sentence
from hmm_tui.series.classes import ClassModel, class_chances
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import percent
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.text.sentences import Word

_MOST_FRAMES = 10_000
_MOST_CHARACTERS = 2_000_000
# How a line may hold its frames: as words, as numbers with decimal commas, as phrases, as letters.
_CELLS = [re.compile(way) for way in (r"[^\s,;]+", r"[^\s;]+", r"[^\s,;][^,;]*", r"\S")]
_AS_A_FILE = "Save it as a file, and open that with ^F: the Series page will plot it."


class SeriesReader(Reader):
    """The whole text is one block, for a header or a ruler of columns settles all of it."""

    def __init__(self, model: SeriesModel | ClassModel) -> None:
        models = model.models if isinstance(model, ClassModel) else (model,)
        super().__init__(sum(len(each.states) ** 2 for each in models))
        self._model, self._schema = model, model.schema
        self._recording = lru_cache(maxsize=4)(self._read)
        if self._schema.symbols:
            self.prompt = f"Type readings: {listed(self._schema.symbols)}"
        elif self._schema.channels == 1:
            self.prompt = "Type numbers, with spaces between them"
        else:
            self.prompt = f"Type a frame on each line: {listed(self._schema.channel_names)}"

    def blocks(self, text: str) -> Iterator[tuple[int, int]]:
        if text.strip():
            yield 0, len(text)

    def _sentences(self, block: str, raw: bool, joins: Joins) -> list[Sentence]:
        try:
            return self._sequences(block, "")
        except InputError:
            if not (unfinished := self._unfinished_end(block)):
                raise
        rest = block.removesuffix(unfinished)
        return self._sequences(rest, f"{quoted(unfinished)} is unfinished") if rest.strip() else []

    def _reading(self, source: tuple[str, ...]) -> ScoredInput:
        text, index = source
        return self._model.reading(self._recording(text).sequence(int(index)))

    def _read(self, text: str) -> Recording:
        if len(text) <= _MOST_CHARACTERS:
            recording = read_recording(TextSource.of_text(text), self._model)
            if recording.rows is not None:
                raise InputError(f"These rows are not in the order of time. {_AS_A_FILE}")
            if len(recording) <= _MOST_FRAMES:
                return recording
        raise InputError(f"This is too long to edit here. {_AS_A_FILE}")

    def _unfinished_end(self, text: str) -> str:
        """The start of a reading that is still being typed, if the text ends in one."""
        if self._schema.channels > 1:
            line = text.rpartition("\n")[2]
            is_short = len(re.findall(r"[^\s,;]+", line)) < self._schema.channels
            return line if is_short or line.endswith(("-", "e")) else ""
        word = re.split(r"[\s,;]", text[-100:])[-1]
        starts = self._schema.symbols or ("-.", ".", "NA")
        return word if any(each.lower().startswith(word.lower()) for each in starts) else ""

    def _sequences(self, text: str, note: str) -> list[Sentence]:
        recording = self._recording(text)
        frames = _located(recording, text)
        return [
            Sentence(
                tuple(frames[recording.span(index)]),
                (text, str(index)),
                " · ".join(filter(None, (self._class_of(recording, index), note))),
            )
            for index in range(recording.sequences)
            if recording.lengths[index]
        ]

    def _class_of(self, recording: Recording, index: int) -> str:
        if not isinstance(self._model, ClassModel):
            return ""
        scores = self._model.log_likelihoods(recording.sequence(index), recording.lengths[[index]])
        chances = class_chances(scores)[0]
        return f"class {self._model.classes[chances.argmax()]}, {percent(chances.max())}"


def _located(recording: Recording, text: str) -> list[Word]:
    origin = recording.table.origin
    lines = [line.span() for line in re.finditer("^.*$", text, re.MULTILINE)]
    spans = [lines[number - 1] for number in origin.lines.tolist()]
    if origin.first_rows is None:
        return [Word("", *span) for span in spans]
    frames = []
    counts = np.diff(origin.first_rows, append=len(recording)).tolist()
    for (start, stop), count in zip(spans, counts, strict=True):
        cuts = ([cell.span() for cell in way.finditer(text, start, stop)] for way in _CELLS)
        one_each = [(at, at + 1) for at in range(start, start + count)]
        frames += [Word("", *span) for span in next((c for c in cuts if len(c) == count), one_each)]
    return frames
