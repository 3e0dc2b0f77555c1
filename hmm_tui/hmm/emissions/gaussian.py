"""States that emit from one normal distribution each."""

import math
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions import floors
from hmm_tui.hmm.emissions.base import Estimation, Priors, Scores, Statistics, stack_tables
from hmm_tui.hmm.emissions.description import FrameEvidence, ParameterTable
from hmm_tui.hmm.emissions.normals import Normals, read_normals
from hmm_tui.hmm.emissions.numeric import NumericEmission, frames_by_state
from hmm_tui.hmm.emissions.options import Option, Options, require_one_of, require_share
from hmm_tui.hmm.sequences import Frames, Sequences
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.limits import require_memory
from hmm_tui.support.record import Record

_COVARIANCES = ("diagonal", "full")
COVARIANCE = Option(
    "covariance", partial(require_one_of, choices=_COVARIANCES), _COVARIANCES, needs_channels=True
)
# The share of each covariance that is replaced by the average over the states.
POOLING = Option(
    "pooling",
    require_share,
    (0.0, 0.25, 0.5),
    needs_labels=True,
    tried_with=({}, {"covariance": "full"}),
)
# With fewer frames than this for each parameter of a mean, a normal can collapse onto them.
FRAMES_A_CHANNEL = 3
_DIGITS_OF_SPREAD = 3


class NormalEmission(NumericEmission):
    """A family built of normal distributions. A mixture's tables have a second axis for them."""

    _normals: Normals

    @property
    def covariance(self) -> str:
        """Either "diagonal" or "full"."""
        return self._normals.covariance

    @property
    def means(self) -> Floats:
        return self._normals.means

    @property
    def variances(self) -> Floats:
        return self._normals.variances

    @property
    def covariances(self) -> Floats:
        """Whole matrices, of the diagonal kind too."""
        return self._normals.covariances

    @classmethod
    def complete_options(cls, data: Sequences, states: int, options: Options) -> Options:
        if options["covariance"] == "full":
            size = states * (options.get("components") or 1) * data.channels**2 * 80
            require_memory(size, "full covariances of {:,} channels", data.channels)
        return options

    @classmethod
    def frames_needed(cls, channels: int, options: Options) -> int:
        return FRAMES_A_CHANNEL * (channels + 1 if options["covariance"] == "full" else 2)

    @classmethod
    def add_floors(cls, priors: Priors, data: Sequences) -> Priors:
        return priors._replace(variance_floor=floors.variance_floor(data.frames))

    @classmethod
    def add_training_priors(cls, priors: Priors, data: Sequences, states: int) -> Priors:
        priors = cls.add_floors(priors, data)
        if data.labels is not None:
            return priors._replace(
                typical_variance=floors.typical_variance(data.frames, data.labels)
            )
        if not floors.has_more_values_than(data.frames, states):
            return priors  # The values are the states' levels, with no noise to round.
        floor = np.maximum(priors.variance_floor, floors.rounding_floor(data.frames))
        return priors._replace(variance_floor=floor)

    def decimals(self) -> list[int]:
        """As many as the narrowest state needs, whatever the unit."""
        narrowest = np.sqrt(self.variances.reshape(-1, self.channels).min(axis=0))
        return [_DIGITS_OF_SPREAD - math.floor(math.log10(spread)) for spread in narrowest]

    def _describe_correlations(self, names: tuple[str, ...]) -> list[ParameterTable]:
        """For a family with one normal in each state."""
        if self.covariance != "full" or self.channels == 1:
            return []
        firsts, seconds = np.triu_indices(self.channels, 1)
        spreads = np.sqrt(self.variances)
        values = self.covariances[:, firsts, seconds] / spreads[:, firsts] / spreads[:, seconds]
        pairs = tuple(f"{names[a]} ~ {names[b]}" for a, b in zip(firsts, seconds, strict=True))
        states = np.arange(self.states)
        return [ParameterTable("Strongest correlations", "correlations", pairs, values, states)]


class Gaussian(NormalEmission):
    """`means` and `variances` are (states, channels), or (states,) for one channel.

    For channels that vary together give `covariances` instead, (states, channels, channels).
    """

    kind = "gaussian"
    title = "Gaussian"
    full_name = "Gaussian emissions"
    suits = "numbers"
    options = (COVARIANCE, POOLING)
    parts = ("means", "variances")

    def __init__(
        self,
        means: ArrayLike,
        variances: ArrayLike | None = None,
        covariances: ArrayLike | None = None,
    ) -> None:
        self._read(Record({"means": means, "variances": variances, "covariances": covariances}))

    def _read(self, record: Record) -> None:
        self._normals = read_normals(record, (None,))

    def tables(self) -> dict[str, Floats]:
        return self._normals.tables()

    @property
    def centres(self) -> Floats:
        return self.means

    @property
    def spreads(self) -> Floats:
        return np.sqrt(self.variances)

    @property
    def parameter_count(self) -> int:
        return self._normals.parameter_count

    def scores(self, data: Sequences) -> Scores:
        table = self._score_table(len(data.frames))
        for block in self._normals.blocks(data.frames):
            table[block.steps] = self._normals.log_densities(block)[:, : block.size].T
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        return self._normals.sample(states, random)

    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        moments = self._normals.no_moments()
        for block in self._normals.blocks(data.frames):
            self._normals.add_moments(moments, block, posteriors[block.steps].T)
        return moments

    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        emission = type(self).__new__(type(self))
        emission._normals = self._normals.reestimate(statistics, priors)
        return emission

    @classmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        overall = fit_overall_normal(data.frames, how.priors)
        parts = (fit_normal(own, overall, how) for own in frames_by_state(data, states))
        emission = cls(**stack_tables(parts))
        # Pooling takes all of the states at once.
        return emission.reestimate_from_labels(data, how.priors) if how.priors.pooling else emission

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        return super().describe(names) + self._describe_correlations(names)

    def explain_frame(self, frames: Frames, state: int) -> FrameEvidence:
        evidence = super().explain_frame(frames, state)
        return evidence._replace(are_independent=self.covariance == "diagonal")


def fit_overall_normal(frames: Floats, priors: Priors) -> Gaussian:
    """One diagonal state for all of the frames."""
    lowest = np.nan_to_num(np.fmin.reduce(frames))[None]
    unpooled = priors._replace(pooling=0.0)
    return Gaussian(lowest, np.ones_like(lowest)).fit_one_state(frames, unpooled)


def fit_normal(frames: Floats, fallback: Gaussian, how: Estimation) -> Gaussian:
    """One state for these frames. `fallback` supplies the channels that they lack."""
    gaps, priors = np.isnan(frames), how.priors._replace(pooling=0.0)
    # Measured from one of the frames themselves, the squares lose no precision.
    means = fallback.means if len(frames) == 0 else np.where(gaps[0], fallback.means, frames[0])
    normal = Gaussian(means, fallback.variances).fit_one_state(frames, priors)
    if how.options["covariance"] == "diagonal":
        return normal
    full = Gaussian(normal.means, covariances=normal.covariances)
    return full.fit_one_state(frames, priors, max(how.iterations, 1) if gaps.any() else 1)
