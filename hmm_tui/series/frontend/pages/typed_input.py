"""Typed observations as a series model reads them, with each frame's place in the text."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.formats.symbols import locate_cells
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.jobs.typed_input import Joins, Reader, TextSpan, TypedSentence
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.series.frontend.pages.examples import ACTIVITY
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.recording import Recording
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_TYPED_CHARACTERS, MAX_TYPED_FRAMES
from hmm_tui.support.phrasing import percent
from hmm_tui.support.quoting import listed, quoted

_SAMPLED_FRAMES = 12
_AS_A_FILE = "Save it as a file, and open that with ^F: the Series page will plot it."


class SeriesReader(Reader):
    """The whole text is one block, since a header line decides how the rest is read."""

    shows_classifier = True

    def __init__(self, model: SeriesModel | ClassModel) -> None:
        super().__init__(sum(len(each.states) ** 2 for each in model.members))
        self._model, self._schema = model, model.schema
        self._recording = lru_cache(maxsize=4)(self._read)
        if self._schema.symbols:
            self.prompt = f"Type observations: {listed(self._schema.symbols)}"
        elif self._schema.channels == 1:
            self.prompt = "Type numbers, with spaces between them"
        else:
            self.prompt = f"Type a frame on each line: {listed(self._schema.channel_names)}"

    def suggest_input(self) -> tuple[str, int]:
        symbols = self._schema.symbols
        if symbols == ("slow", "medium", "fast"):
            return ACTIVITY.read(), ACTIVITY.cursor
        try:
            frames = self._model.members[0].hmm.sample(_SAMPLED_FRAMES).frames.tolist()
        except InputError:  # No input follows from some features.
            return "", 0
        if symbols:
            between = ", " if any(" " in symbol for symbol in symbols) else " "
            return between.join(symbols[frame] for frame in frames), 0
        rows = [", ".join(f"{value:.6g}" for value in frame) for frame in frames]
        return ("\n" if self._schema.channels > 1 else " ").join(rows), 0

    def split(self, block: str, raw: bool, joins: Joins) -> list[TypedSentence]:
        try:
            return self._sequences(block, "")
        except InputError:
            if not (unfinished := self._unfinished_end(block)):
                raise
        rest = block.removesuffix(unfinished)
        return self._sequences(rest, f"{quoted(unfinished)} is unfinished") if rest.strip() else []

    def score(self, source: tuple[str, ...]) -> ScoredInput:
        text, index = source
        return self._model.reading(self._recording(text).sequence(int(index)))

    def _read(self, text: str) -> Recording:
        if len(text) <= MAX_TYPED_CHARACTERS:
            recording = read_recording(TextSource.of_text(text), self._model)
            if recording.rows is not None:
                raise InputError(f"These rows are not in the order of time. {_AS_A_FILE}")
            if len(recording) <= MAX_TYPED_FRAMES:
                return recording
        raise InputError(f"This is too long to edit here. {_AS_A_FILE}")

    def _unfinished_end(self, text: str) -> str:
        """The start of an observation that is still being typed, if the text ends in one."""
        if self._schema.channels > 1:
            line = text.rpartition("\n")[2]
            is_short = len(re.findall(r"[^\s,;]+", line)) < self._schema.channels
            return line if is_short or line.endswith(("-", "e")) else ""
        word = re.split(r"[\s,;]", text[-100:])[-1]
        starts = self._schema.symbols or ("-.", ".", "NA")
        return word if any(each.lower().startswith(word.lower()) for each in starts) else ""

    def _sequences(self, text: str, note: str) -> list[TypedSentence]:
        recording = self._recording(text)
        frames = _locate_frames(recording, text, self._schema.symbols)
        return [
            TypedSentence(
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
        classified = self._model.classify_sequences(Sequences.single(recording.sequence(index)))
        winner = classified.classes[classified.winners[0]]
        return f"class {winner}, {percent(classified.confidence[0])}"


def _locate_frames(recording: Recording, text: str, symbols: Sequence[str]) -> list[TextSpan]:
    origin = recording.table.origin
    lines = [line.span() for line in re.finditer("^.*$", text, re.MULTILINE)]
    spans = [lines[number - 1] for number in origin.lines.tolist()]
    if origin.first_rows is None:
        return [TextSpan("", *span) for span in spans]
    frames = []
    counts = np.diff(origin.first_rows, append=len(recording)).tolist()
    for (start, stop), count in zip(spans, counts, strict=True):
        cells = locate_cells(text[start:stop], symbols)
        if len(cells) != count:
            cells = [(at, at + 1) for at in range(count)]
        frames += [TextSpan("", start + first, start + end) for first, end in cells]
    return frames
