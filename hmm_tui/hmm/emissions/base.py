"""What the HMM and learning ask of an emission family."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import reduce
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.parameters import Parameters
from hmm_tui.hmm.sequences import Frames
from hmm_tui.support.arrays import Bools, Floats, Ints

# A missing symbol. Not -1, which is what a failed look-up or an off-by-one gives.
GAP = -(2**63)

UNUSED = 1e-200  # a total weight too small to divide by

# Weighted sums over frames. Those of two sets of frames add up, array by array.
Statistics = tuple[Floats, ...]


class Scores(NamedTuple):
    """Log emission scores, as a lattice takes them."""

    table: Floats  # (rows, states)
    row: Ints | None = None  # (steps,); by default a row a step

    def by_step(self) -> Floats:
        return self.table if self.row is None else self.table[self.row]


class Priors(NamedTuple):
    """What keeps a re-estimate from following the data all the way."""

    frozen: Collection[str] = ()
    pseudo_count: float = 0.0  # added to the count of every outcome that isn't ruled out
    variance_floor: Floats | float = 0.0  # (channels,)
    typical_variance: Floats | None = None  # (channels,): counts as one more frame of each state
    pooling: float = 0.0  # the share of each covariance that is replaced by the average of them all
    unlabelled_weight: float = 1.0  # of a frame with no label, beside one that has a label


class Emission(Parameters, ABC):
    """Immutable. Methods that take `frames` trust them to have come from `checked`."""

    kind: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()  # what can be frozen by itself

    @property
    @abstractmethod
    def states(self) -> int: ...

    @property
    @abstractmethod
    def channels(self) -> int: ...

    @property
    @abstractmethod
    def parameter_count(self) -> int:
        """The free parameters, as BIC counts them."""

    @abstractmethod
    def checked(self, x: ArrayLike) -> Frames:
        """A user's frames in the family's own form, or an error naming the first bad one."""

    @abstractmethod
    def scores(self, frames: Frames) -> Scores: ...

    @abstractmethod
    def sample(self, states: Ints, random: np.random.Generator) -> Frames: ...

    @abstractmethod
    def statistics(self, frames: Frames, weights: Floats) -> Statistics:
        """`weights`, (steps, states), is how much of each frame each state takes."""

    @abstractmethod
    def updated(self, statistics: Statistics, priors: Priors) -> Self:
        """The M-step, from this very emission's statistics. A state with no frames stays put."""

    def reordered(self, order: Ints) -> Self:
        tables = {name: table[order] for name, table in self.tables().items()}
        return type(self)(**tables)

    def to_record(self) -> dict[str, object]:
        return {"kind": self.kind, **self.tables()}

    @abstractmethod
    def tables(self) -> dict[str, Floats]:
        """The constructor's arguments, each with the states on its first axis."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.states} states>"


def added(parts: Iterable[Statistics]) -> Statistics:
    return reduce(lambda first, second: tuple(map(np.add, first, second)), parts)


def gaps_in(frames: Frames) -> Bools:
    missing: Bools = frames == GAP if frames.ndim == 1 else np.isnan(frames)
    return missing
