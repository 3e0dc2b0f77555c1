"""Sequences of frames, end to end, from the forms in which users pass them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hmm_tui.compute.threads import in_parallel
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.errors import ImpossibleInputError, InputError

Frames = NDArray[Any]  # (steps,) symbols, or (steps, channels) numbers
Result = TypeVar("Result")

UNLABELLED = -1

# A shard's tables, of steps × states cells, stay in a core's cache.
_SHARD_CELLS = 2**17


class Sequences(NamedTuple):
    """Frames end to end, and where each sequence begins. Empty sequences are allowed."""

    frames: Frames
    offsets: Ints  # (sequences + 1,)
    labels: Ints | None = None  # (steps,): a state, or UNLABELLED

    @classmethod
    def single(cls, frames: Frames) -> Self:
        return cls(frames, np.array([0, len(frames)], dtype=np.int64))

    @classmethod
    def concatenate(cls, parts: Sequence["Sequences"]) -> Self:
        """No sequence runs on from one part into the next. Labels are left out."""
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.frames for part in parts]), offsets_of(lengths))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    @property
    def channels(self) -> int:
        return 1 if self.frames.ndim == 1 else int(self.frames.shape[1])

    @property
    def positions(self) -> Ints:
        """(steps,): each frame's place in its own sequence, from 0."""
        return np.arange(len(self.frames)) - np.repeat(self.offsets[:-1], self.lengths)

    @property
    def is_fully_labelled(self) -> bool:
        return self.labels is not None and bool((self.labels != UNLABELLED).all())

    def with_labels(self, labels: "ManySequences | None", states: int) -> Self:
        """With a user's labels, or else its own, checked."""
        if labels is None and self.labels is None:
            return self
        flat, offsets, _ = as_many(self.labels if labels is None else labels, None, "labels")
        if flat.shape != (len(self.frames),) or not (
            len(offsets) == 2 or np.array_equal(offsets, self.offsets)
        ):
            raise InputError("'labels' must have one label for each frame of each sequence.")
        if flat.dtype.kind not in "iu" or flat.min() < UNLABELLED or flat.max() >= states:
            raise InputError(
                f"'labels' must be whole numbers from 0 to {states - 1}, or {UNLABELLED} for none."
            )
        return self._replace(labels=flat.astype(np.int64))

    def stretches(self, firsts: Ints, stops: Ints) -> Self:
        """These runs of frames, each as a sequence."""
        offsets = offsets_of(stops - firsts)
        steps = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], stops - firsts)
        return self._at(steps, offsets)

    def select(self, sequences: NDArray[Any]) -> Self:
        """By indices or by a mask."""
        return self.stretches(self.offsets[:-1][sequences], self.offsets[1:][sequences])

    def split(self, by_step: NDArray[Any]) -> list[NDArray[Any]]:
        return [by_step[first:stop] for first, stop in pairwise(self.offsets.tolist())]

    def in_shards(self, states: int, work: Callable[[Self], Result]) -> Iterator[Result]:
        """Does the work on groups of whole sequences, on all cores. The groups are fixed."""
        size = max(_SHARD_CELLS // states, 2048)
        if self.sequences < 2 or len(self.frames) <= size:
            return iter([work(self)])
        cuts = np.searchsorted(self.offsets, np.arange(size, len(self.frames), size))

        def on_shard(bounds: tuple[int, int]) -> Result:
            first, stop = bounds
            offsets = self.offsets[first : stop + 1]
            try:
                return work(self._at(slice(offsets[0], offsets[-1]), offsets - offsets[0]))
            except ImpossibleInputError as error:
                raise ImpossibleInputError(
                    error.position, first + error.sequence, among_several=True
                ) from None

        return in_parallel(on_shard, list(pairwise(sorted({0, *cuts.tolist(), self.sequences}))))

    def _at(self, steps: slice | Ints, offsets: Ints) -> Self:
        labels = None if self.labels is None else self.labels[steps]
        return self._replace(frames=self.frames[steps], offsets=offsets, labels=labels)


ManySequences = ArrayLike | Sequence[ArrayLike] | Sequences


def steps_by_state(labels: Ints, states: int) -> list[Ints]:
    """The steps that have each label. Unlabelled steps are left out."""
    # numpy sorts 16-bit keys by radix, in linear time.
    order = np.argsort(labels.astype(np.int16) if states < 2**15 else labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(states)))[1:]


def as_array(values: Any, name: str = "x") -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        raise InputError(f"'{name}' is a masked array. Fill it in, with NaN (or GAP) for the gaps.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"'{name}' has rows of different lengths.") from None
    if array.dtype == object and hasattr(values, "isna"):  # pandas, with its nullable numbers
        with suppress(TypeError, ValueError):
            array = values.to_numpy(dtype=np.float64, na_value=np.nan)
    if array.ndim == 0:
        raise InputError(f"'{name}' must be an array or a list, not {type(values).__name__}.")
    return array


def as_sequences(x: Any, lengths: ArrayLike | None, name: str = "x") -> Sequences:
    """From one sequence, or several end to end with their lengths."""
    if isinstance(x, Sequences):
        return x
    frames = as_array(x, name)
    if lengths is None:
        return Sequences.single(frames)
    sizes = as_array(lengths, "lengths")
    if sizes.ndim > 1 or (sizes.size and (sizes.dtype.kind not in "iu" or sizes.min() < 0)):
        raise InputError("'lengths' must be a list of whole numbers, none below 0.")
    offsets = offsets_of(sizes)
    if offsets[-1] != len(frames) or sizes.max(initial=0) > len(frames):
        raise InputError(
            f"'lengths' adds up to {sum(sizes.tolist()):,}, but there are {len(frames):,} frames."
        )
    return Sequences(frames, offsets)


def as_many(sequences: Any, lengths: ArrayLike | None, name: str = "x") -> Sequences:
    """From a list of sequences, or from anything that `as_sequences` takes."""
    is_list = isinstance(sequences, list | tuple) and not isinstance(sequences, Sequences)
    if lengths is not None or not is_list or (sequences and np.isscalar(sequences[0])):
        return as_sequences(sequences, lengths, name)
    try:
        sizes = np.fromiter(map(len, sequences), np.int64, len(sequences))
        # An empty list has no shape or type to agree with the rest.
        filled = sequences if sizes.all() else list(filter(len, sequences))
        return Sequences(
            as_array(np.concatenate(filled) if filled else [], name), offsets_of(sizes)
        )
    except (TypeError, ValueError):
        raise InputError(
            f"'{name}' must be a list of sequences whose frames all have the same shape."
        ) from None


def require_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    if (
        not isinstance(value, int | np.integer)
        or value < least
        or (most is not None and value > most)
    ):
        allowed = f"from {least} up" if most is None else f"from {least} to {most:,}"
        raise InputError(f"'{name}' must be a whole number {allowed}, not {value!r}.")
