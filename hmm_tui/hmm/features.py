"""Features: what a model computes from its input's channels, before the states emit anything.

A feature is written `STEP[:WINDOW][/STEP...][@CHANNEL+CHANNEL]`, as in `magnitude/mean:50@1+2+3`.
Each step works on the result of the one before. There is a row for each frame of the input, no
step looks past its own sequence, and what can't be computed is a gap.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.hmm.feature_steps import STEPS
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_WINDOW, require_memory
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Record

_STEP = re.compile(r"\s*([a-z-]+)\s*(?::\s*(\d{1,9})\s*)?")
_CHANNELS = re.compile(r"\d{1,9}(\+\d{1,9})*")


class FeatureStep(NamedTuple):
    name: str
    window: int = 0  # frames; 0 if the step has none, or training is yet to choose it

    def __str__(self) -> str:
        return f"{self.name}:{self.window}" if self.window else self.name

    @property
    def lacks_window(self) -> bool:
        return STEPS[self.name].has_window and not self.window

    @classmethod
    def parse(cls, text: str) -> Self:
        """The beginning of a name will do."""
        found = _STEP.fullmatch(text.lower().replace("_", "-").replace("dize", "dise"))
        names = [name for name in STEPS if found and name.startswith(found[1])]
        if not found or not (len(names) == 1 or found[1] in names):
            known = (f"{name}:FRAMES" if step.has_window else name for name, step in STEPS.items())
            raise InputError(f"{quoted(text)} is not a feature. These are: {', '.join(known)}.")
        name = min(names, key=len)
        if found[2] and not STEPS[name].has_window:
            raise InputError(f"The feature {quoted(name)} takes no window.")
        if found[2] and not 2 <= int(found[2]) <= MAX_WINDOW:
            raise InputError(f"A window has from 2 to {MAX_WINDOW:,} frames, not {found[2]}.")
        return cls(name, int(found[2] or 0))


class Feature(NamedTuple):
    steps: tuple[FeatureStep, ...]
    sources: tuple[int, ...] = ()  # the input's channels that it reads; by default, all

    def __str__(self) -> str:
        steps, sources = "/".join(map(str, self.steps)), (str(at + 1) for at in self.sources)
        return f"{steps}@{'+'.join(sources)}" if self.sources else steps

    @classmethod
    def parse(cls, text: str) -> Self:
        steps, at, sources = text.partition("@")
        if at and not _CHANNELS.fullmatch(sources):
            raise InputError(f"In {quoted(text)}, '@' must be followed by columns, as in @1+2.")
        numbers = tuple(int(number) - 1 for number in sources.split("+")) if at else ()
        return cls(tuple(map(FeatureStep.parse, steps.split("/"))), numbers)

    def with_window(self, window: int) -> Self:
        """In each step that lacks one."""
        steps = (s._replace(window=window) if s.lacks_window else s for s in self.steps)
        return self._replace(steps=tuple(steps))

    def name_outputs(self, channels: Sequence[str]) -> list[str]:
        names = [channels[at] for at in self.sources] or list(channels)
        for name, window in self.steps:
            inputs = [", ".join(names)] if STEPS[name].joins_channels else names
            names = [STEPS[name].title.format(channel=each, window=window) for each in inputs]
        return names

    def compute(self, data: Sequences) -> Floats:
        values: Floats = data.frames[:, self.sources] if self.sources else data.frames
        for name, window in self.steps:
            values = STEPS[name].compute(Sequences(values, data.offsets), window)
        return values


@dataclass(frozen=True)
class Features:
    """Several features side by side, of an input that has this many `channels`."""

    each: tuple[Feature, ...]
    channels: int

    def __post_init__(self) -> None:
        for feature in self.each:
            text = quoted(str(feature))
            if any(step.lacks_window for step in feature.steps):
                raise InputError(f"The feature {text} needs a window, as in mean:50.")
            if not all(0 <= source < self.channels for source in feature.sources):
                raise InputError(f"The feature {text} may read columns 1 to {self.channels} only.")
            if self.each.count(feature) > 1:
                raise InputError(f"The feature {text} is given twice.")

    @classmethod
    def parse(cls, texts: Iterable[str], channels: int) -> Self | None:
        """None where the input is left as it is."""
        each = tuple(map(Feature.parse, texts))
        return None if list(map(str, each)) in ([], ["raw"]) else cls(each, channels)

    @classmethod
    def from_record(cls, record: Record) -> Self | None:
        if "features" not in record:
            return None
        channels = record.optional("channels", int, len(record.optional("columns", list, [""])))
        if not 1 <= channels <= MAX_WINDOW:
            raise record.refuse("channels", f"must be from 1 to {MAX_WINDOW:,}")
        return cls.parse(record.names("features"), channels)

    def to_record(self) -> dict[str, Any]:
        return {"features": list(self.texts), "channels": self.channels}

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(str, self.each))

    @property
    def outputs(self) -> int:
        return len(self.name_outputs([""] * self.channels))

    @property
    def needs_whole_sequence(self) -> bool:
        return any(STEPS[step.name].reads_ahead for each in self.each for step in each.steps)

    @property
    def reach(self) -> int:
        """How many earlier frames a row depends on, unless it needs the whole sequence."""
        return max(
            sum(max(step.window - 1, STEPS[step.name].reach) for step in feature.steps)
            for feature in self.each
        )

    def name_outputs(self, channels: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for feature in self.each for name in feature.name_outputs(channels))

    def apply(self, data: Sequences) -> Sequences:
        """The frames are checked numbers, (steps, channels)."""
        steps, outputs = len(data.frames), self.outputs
        require_memory(steps * outputs * 24, "{:,} features of {:,} frames", outputs, steps)
        return data._replace(frames=np.hstack([feature.compute(data) for feature in self.each]))

    def restore(self, values: Floats) -> Floats | None:
        """One sequence of input that has these features, if they settle one."""
        frames = np.full((len(values), self.channels), np.nan)
        first = 0
        for feature in self.each:
            stop = first + len(feature.name_outputs([""] * self.channels))
            part, first = values[:, first:stop], stop
            inverses = [STEPS[step.name].invert for step in reversed(feature.steps)]
            if all(inverses):
                for invert in filter(None, inverses):
                    part = invert(part)
                sources = list(feature.sources or range(self.channels))
                known = frames[:, sources]
                frames[:, sources] = np.where(np.isnan(known), part, known)
        return frames if np.isfinite(frames).all() else None
