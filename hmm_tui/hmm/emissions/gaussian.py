"""States that emit from one normal distribution each."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Priors, Scores, Statistics
from hmm_tui.hmm.emissions.normals import Normals, read_normals
from hmm_tui.hmm.emissions.numeric import NumericEmission
from hmm_tui.hmm.sequences import Frames
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record


class NormalEmission(NumericEmission):
    """A Gaussian or a mixture. A mixture's tables have the components as their second axis."""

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


class Gaussian(NormalEmission):
    """`means` and `variances` are (states, channels), or (states,) for one channel.

    For channels that vary together give `covariances` instead, (states, channels, channels).
    """

    kind = "gaussian"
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

    def scores(self, frames: Frames) -> Scores:
        table = self._score_table(len(frames))
        for block in self._normals.blocks(frames):
            table[block.steps] = self._normals.log_densities(block)[:, : block.size].T
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        return self._normals.sample(states, random)

    def statistics(self, frames: Frames, weights: Floats) -> Statistics:
        moments = self._normals.no_moments()
        for block in self._normals.blocks(frames):
            self._normals.add_moments(moments, block, weights[block.steps].T)
        return moments

    def updated(self, statistics: Statistics, priors: Priors) -> Self:
        return type(self)(**self._normals.updated(statistics, priors))
