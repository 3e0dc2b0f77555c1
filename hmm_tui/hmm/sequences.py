"""Sequences of frames, end to end, from the forms in which users pass them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hmm_tui.compute.threads import in_parallel
from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.errors import ImpossibleInputError, InputError

Frames = NDArray[Any]  # (steps,) symbols, or (steps, channels) numbers
ManySequences = ArrayLike | Sequence[ArrayLike]
Result = TypeVar("Result")

UNLABELLED = -1

# A shard's tables, of steps × states cells, stay in a core's cache.
_SHARD_CELLS = 2**17


class Sequences(NamedTuple):
    frames: Frames
    offsets: Ints
    labels: Ints | None = None  # (steps,): a state, or UNLABELLED

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def sequences(self) -> int:
        return len(self.offsets) - 1

    def with_labels(self, labels: ManySequences | None, states: int) -> Self:
        if labels is None:
            return self
        flat, offsets = joined(labels, None, "labels")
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

    def chosen(self, sequences: NDArray[Any]) -> Self:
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


def as_array(values: Any, name: str = "x") -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        raise InputError(f"'{name}' is a masked array. Fill it in, with NaN (or GAP) for the gaps.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"'{name}' has rows of different lengths.") from None
    if array.ndim == 0:
        raise InputError(f"'{name}' must be an array or a list, not {type(values).__name__}.")
    return array


def flat(x: Any, lengths: ArrayLike | None, name: str = "x") -> tuple[Frames, Ints]:
    """One sequence, or several end to end with their lengths, as frames and offsets."""
    frames = as_array(x, name)
    if lengths is None:
        return frames, np.array([0, len(frames)], dtype=np.int64)
    sizes = as_array(lengths, "lengths")
    if sizes.ndim > 1 or (sizes.size and (sizes.dtype.kind not in "iu" or sizes.min() < 0)):
        raise InputError("'lengths' must be a list of whole numbers, none below 0.")
    offsets = offsets_of(sizes)
    if offsets[-1] != len(frames) or sizes.max(initial=0) > len(frames):
        raise InputError(
            f"'lengths' adds up to {sum(sizes.tolist()):,}, but there are {len(frames):,} frames."
        )
    return frames, offsets


def joined(sequences: Any, lengths: ArrayLike | None, name: str = "x") -> tuple[Frames, Ints]:
    """A list of sequences too. An array, or a list of plain numbers, is read as by `flat`."""
    is_list = isinstance(sequences, list | tuple)
    if lengths is not None or not is_list or (sequences and np.isscalar(sequences[0])):
        return flat(sequences, lengths, name)
    try:
        sizes = np.fromiter(map(len, sequences), np.int64, len(sequences))
        # An empty list has no shape or type to agree with the rest.
        filled = sequences if sizes.all() else list(filter(len, sequences))
        return as_array(np.concatenate(filled) if filled else [], name), offsets_of(sizes)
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
