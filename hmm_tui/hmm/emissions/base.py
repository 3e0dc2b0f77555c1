"""What the HMM and learning ask of an emission family."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from functools import reduce
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.description import FrameEvidence, ParameterTable, StatePlot
from hmm_tui.hmm.emissions.options import Option, Options
from hmm_tui.hmm.parameters import Parameters
from hmm_tui.hmm.sequences import Frames, Sequences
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
    """Priors and constraints on re-estimation."""

    frozen: Collection[str] = ()
    pseudo_count: float = 0.0  # added to the count of every outcome that isn't ruled out
    variance_floor: Floats | float = 0.0  # (channels,)
    typical_variance: Floats | None = None  # (channels,): counts as one more frame of each state
    pooling: float = 0.0  # the share of each covariance that is replaced by the average of them all
    unlabelled_weight: float = 1.0  # of a frame with no label, beside one that has a label
    emission_weight: float = 1.0  # multiplies each log emission


class Estimation(NamedTuple):
    """How to estimate an emission from labelled frames."""

    options: Options
    priors: Priors
    seed: int = 0
    iterations: int = 20  # of EM within a state, where there is no closed form


class Outlook(NamedTuple):
    """What a forecast starts from."""

    frames: Frames  # the sequence so far, or its end
    now: Floats  # (states,): the posteriors at its last frame
    ahead: Floats  # (steps, states): the probability of each state at each later step
    advance: Callable[[Floats], Floats]  # multiplies rows of (any, states) by the transitions


class Emission(Parameters, ABC):
    """An emission family. To add one, subclass this in a file and list it in `families.py`.

    An emission is immutable. Frames that reach it have been through `checked`. `names`, where a
    method takes them, are those of the symbols, or else of the channels.
    """

    kind: ClassVar[str]  # in model files, and for --emission
    title: ClassVar[str]  # as in "Gaussian HMM"
    full_name: ClassVar[str]  # as training reports it; it may quote options, as in {components}
    suits: ClassVar[str]  # the data that it is for, as a form offers it
    reads: ClassVar[Literal["symbols", "counts", "numbers"]]
    options: ClassVar[tuple[Option, ...]] = ()
    extends: ClassVar[str] = ""  # a simpler family, in whose place model selection tries this one
    parts: ClassVar[tuple[str, ...]] = ()  # what can be frozen by itself
    file_format: ClassVar[int] = 1  # the first that has this family

    @property
    @abstractmethod
    def states(self) -> int: ...

    @property
    @abstractmethod
    def channels(self) -> int: ...

    @property
    def symbols(self) -> int:
        """How many it knows; 0 if it reads numbers."""
        return 0

    @property
    def lags(self) -> int:
        """How many earlier frames a frame's score depends on."""
        return 0

    @property
    @abstractmethod
    def parameter_count(self) -> int:
        """The free parameters, as BIC counts them."""

    # Scoring and sampling

    @abstractmethod
    def checked(self, x: ArrayLike) -> Frames:
        """A user's frames in the family's own form, or an error naming the first bad one."""

    @abstractmethod
    def scores(self, data: Sequences) -> Scores: ...

    @abstractmethod
    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        """One sequence, along this path."""

    @abstractmethod
    def forecast(self, outlook: Outlook) -> Floats:
        """(steps, names): each symbol's probability, or each channel's expected value."""

    def forecast_spreads(self, outlook: Outlook) -> Floats | None:
        """(steps, channels): the standard deviations about `forecast`. Symbols have none."""
        return None

    # Training

    @classmethod
    @abstractmethod
    def check_training_frames(cls, x: ArrayLike, options: Options) -> Frames:
        """As `checked`, before there is a model. An option that is still open is None."""

    @classmethod
    def complete_options(cls, data: Sequences, states: int, options: Options) -> Options:
        """Fills in what the data dictates, and refuses a model that is too large for memory."""
        return options

    @classmethod
    def frames_needed(cls, channels: int, options: Options) -> int:
        """Model selection tries these options only where each state has this many frames."""
        return 0

    @classmethod
    def add_floors(cls, priors: Priors, data: Sequences) -> Priors:
        """Adds what keeps Baum-Welch's estimates valid on this data."""
        return priors

    @classmethod
    def add_training_priors(cls, priors: Priors, data: Sequences, states: int) -> Priors:
        """Adds the floors, and whatever else steadies a model that is trained from nothing."""
        return cls.add_floors(priors, data)

    @classmethod
    @abstractmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        """From the frames that `data.labels` gives each state. A state with none is average."""

    @abstractmethod
    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        """The E-step's sums. `posteriors` is (steps, states)."""

    @abstractmethod
    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        """The M-step, from this emission's own statistics. A state with no frames is unchanged."""

    def reestimate_from_labels(self, data: Sequences, priors: Priors) -> Self:
        """One EM step in which each labelled frame belongs wholly to its state."""
        certain = np.eye(self.states + 1, self.states)  # UNLABELLED picks the last row, of zeros.
        shards = data.in_shards(
            self.states, lambda shard: self.statistics(shard, certain[shard.labels])
        )
        return self.reestimate(add_statistics(shards), priors)

    @abstractmethod
    def sort_keys(self) -> Floats:
        """(states, any): states found without labels are sorted by these, first column first."""

    # Parameters

    @abstractmethod
    def tables(self) -> dict[str, Floats]:
        """The constructor's arguments, each with the states on its first axis."""

    def to_record(self) -> dict[str, object]:
        return {"kind": self.kind, **self.tables()}

    def reordered(self, order: Ints) -> Self:
        return type(self)(**{name: table[order] for name, table in self.tables().items()})

    def option_values(self) -> Options:
        """Those of its options that can be read from its parameters."""
        return {o.name: getattr(self, o.name) for o in self.options if hasattr(self, o.name)}

    # Description

    @abstractmethod
    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        """The first table has a row for each state, and serves as the summary."""

    @abstractmethod
    def plot(self, state: int, names: tuple[str, ...], points: int) -> StatePlot:
        """Each curve has `points` heights."""

    def explain_frame(self, frames: Frames, state: int) -> FrameEvidence | None:
        """For the last of these frames of one sequence; None if its probability says it all."""
        return None

    def editable_tables(self) -> dict[str, Floats]:
        """Those of `tables` in which each row is a distribution over the symbols."""
        return {}

    def decimals(self) -> list[int] | None:
        """For each channel, the decimals worth writing of a sample; None for whole numbers."""
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.states} states>"


def stack_tables(parts: Iterable[Emission]) -> dict[str, Floats]:
    """The tables of one emission that has the states of all the parts."""
    tables = [part.tables() for part in parts]
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def add_statistics(parts: Iterable[Statistics]) -> Statistics:
    return reduce(lambda first, second: tuple(map(np.add, first, second)), parts)


def gaps_in(frames: Frames) -> Bools:
    missing: Bools = frames == GAP if frames.ndim == 1 else np.isnan(frames)
    return missing
