"""States that emit from a weighted mixture of normal distributions."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Priors, Scores, Statistics
from hmm_tui.hmm.emissions.gaussian import NormalEmission
from hmm_tui.hmm.emissions.normal_kernels import mix, work_of
from hmm_tui.hmm.emissions.normals import Block, read_normals
from hmm_tui.hmm.parameters import drawn, read_probabilities, reestimated
from hmm_tui.hmm.sequences import Frames
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.record import Record


class GaussianMixture(NormalEmission):
    """`weights` is (states, components). The rest are a Gaussian's, for each component."""

    kind = "mixture"
    parts = ("weights", "means", "variances")

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        variances: ArrayLike | None = None,
        covariances: ArrayLike | None = None,
    ) -> None:
        scatter = {"variances": variances, "covariances": covariances}
        self._read(Record({"weights": weights, "means": means, **scatter}))

    def _read(self, record: Record) -> None:
        self._weights = read_probabilities(record, "weights", (None, None))
        self._log_weights = log_of(self._weights).reshape(-1, 1)
        self._normals = read_normals(record, self._weights.shape)

    def tables(self) -> dict[str, Floats]:
        return {"weights": self._weights, **self._normals.tables()}

    @property
    def weights(self) -> Floats:
        return self._weights

    @property
    def states(self) -> int:
        return len(self._weights)

    @property
    def components(self) -> int:
        return int(self._weights.shape[1])

    @property
    def centres(self) -> Floats:
        return self._averaged(self.means)

    @property
    def spreads(self) -> Floats:
        return np.sqrt(self._averaged(self.variances + (self.means - self.centres[:, None]) ** 2))

    @property
    def parameter_count(self) -> int:
        return self._normals.parameter_count + self._weights.size - self.states

    def component_shares(self, frame: ArrayLike, state: int) -> Floats:
        """(components,): the share of the state's density at this frame that each gives."""
        [block] = self._normals.blocks(self._one_frame(frame))
        densities: Floats = self._densities(block)[0][state, :, 0]
        return densities / float(densities.sum())

    def yardstick(self, frame: ArrayLike, state: int) -> tuple[Floats, Floats]:
        component = self.component_shares(frame, state).argmax()
        return self.means[state, component], np.sqrt(self.variances[state, component])

    def scores(self, frames: Frames) -> Scores:
        table = self._score_table(len(frames))
        for block in self._normals.blocks(frames):
            _, totals, log_units = self._densities(block)
            table[block.steps] = (np.log(totals) + log_units).T
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        components = drawn(self._weights, states, random)
        return self._normals.sample(states * self.components + components, random)

    def statistics(self, frames: Frames, weights: Floats) -> Statistics:
        uses, moments = np.zeros(self._weights.shape), self._normals.no_moments()
        for block in self._normals.blocks(frames):
            densities, totals, _ = self._densities(block)
            shares = densities * (weights[block.steps].T / totals)[:, None]
            uses += shares.sum(axis=2)
            self._normals.add_moments(moments, block, shares.reshape(uses.size, -1))
        return uses, *moments

    def updated(self, statistics: Statistics, priors: Priors) -> Self:
        weights = self._weights
        if "weights" not in priors.frozen:
            weights = reestimated(weights, statistics[0], priors.pseudo_count)
        return type(self)(weights, **self._normals.updated(statistics[1:], priors))

    def _densities(self, block: Block) -> tuple[Floats, Floats, Floats]:
        """Weighted, (states, components, frames); each state's total; and the log of their unit."""
        table = self._normals.log_densities(block)
        table += self._log_weights
        log_units, totals = np.empty((2, self.states, table.shape[1]))
        mix.sized(work_of(2 * len(table), block.size))(table, log_units, totals)
        densities = table.reshape(*self._weights.shape, -1)[:, :, : block.size]
        return densities, totals[:, : block.size], log_units[:, : block.size]

    def _averaged(self, by_component: Floats) -> Floats:
        average: Floats = (self._weights[:, :, None] * by_component).sum(axis=1)
        return average
