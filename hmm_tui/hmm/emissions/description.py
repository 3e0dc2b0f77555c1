"""What a family tells about itself, as data. Views draw these without knowing the family."""

from typing import Literal, NamedTuple

from hmm_tui.support.arrays import Floats, Ints


class ParameterTable(NamedTuple):
    """A row for each state, or for each part of a state, such as a mixture's component."""

    title: str
    holds: Literal["probabilities", "numbers", "correlations"]
    columns: tuple[str, ...]
    values: Floats  # (rows, columns)
    states: Ints  # (rows,): the state of each row
    parts: tuple[str, ...] = ()  # what follows the state's name in each row, if anything
    legend: str = ""  # what a cell is, such as "mean ± sd"
    spreads: Floats | None = None  # (rows, columns): a standard deviation for each value
    weights: Floats | None = None  # (rows,): a probability for each row


class Curve(NamedTuple):
    """One state's distribution in one channel, on an axis that spans every state's."""

    name: str
    mean: float
    spread: float
    heights: Floats  # from 0 to 1


class StatePlot(NamedTuple):
    """What a state emits: a bar for each symbol, or a curve for each channel."""

    symbols: tuple[str, ...] = ()
    probabilities: Floats | None = None  # (symbols,)
    curves: tuple[Curve, ...] = ()


class FrameEvidence(NamedTuple):
    """Why a state gives a frame of numbers its score. The first four are (channels,)."""

    expected: Floats
    spreads: Floats
    deviations: Floats  # standard deviations above what is expected; NaN for a gap
    log_scores: Floats  # each given the channels before it; they add up to the frame's score
    basis: Literal["mean", "nearest mean", "prediction"] = "mean"  # what `expected` is
    are_independent: bool = True  # the channels, given the state
    component_shares: Floats | None = None
