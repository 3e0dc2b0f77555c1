"""States that emit from a weighted mixture of normal distributions."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.emissions.base import Estimation, Priors, Scores, Statistics, stack_tables
from hmm_tui.hmm.emissions.description import FrameEvidence, ParameterTable
from hmm_tui.hmm.emissions.gaussian import (
    COVARIANCE,
    POOLING,
    Gaussian,
    NormalEmission,
    fit_normal,
    fit_overall_normal,
)
from hmm_tui.hmm.emissions.normal_kernels import mix, work_of
from hmm_tui.hmm.emissions.normals import Block, read_normals
from hmm_tui.hmm.emissions.numeric import frames_by_state, normal_curves, normal_quantiles
from hmm_tui.hmm.emissions.options import Option, Options
from hmm_tui.hmm.kmeans import as_points, k_means
from hmm_tui.hmm.parameters import (
    copy_read_only,
    draw_outcomes,
    read_probabilities,
    reestimate_rows,
)
from hmm_tui.hmm.sequences import Frames, Sequences, require_whole, steps_by_state
from hmm_tui.support.arrays import Floats, Ints, log_of
from hmm_tui.support.limits import MAX_COMPONENTS
from hmm_tui.support.record import Record

_COMPONENTS = Option(
    "components",
    partial(require_whole, least=1, most=MAX_COMPONENTS),
    (2, 4, 8),
    # Diagonal components suit narrow states. Full ones have many parameters to steady.
    tried_with=(
        {"covariance": "diagonal", "pooling": 0.0},
        {"covariance": "full", "pooling": 0.25},
    ),
)
_CLUSTERED_FRAMES = 100_000
_EMPTY_CLUSTER = 0.1  # frames, added to each cluster so that no component starts with weight 0


class GaussianMixture(NormalEmission):
    """`weights` is (states, components). The rest are a Gaussian's, for each component."""

    kind = "mixture"
    title = "Gaussian mixture"
    full_name = "mixtures of {components} Gaussians"
    suits = "numbers, with several peaks in a state"
    options = (COVARIANCE, POOLING, _COMPONENTS)
    extends = "gaussian"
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
        self._set_weights(read_probabilities(record, "weights", (None, None)))
        self._normals = read_normals(record, self._weights.shape)

    def _set_weights(self, weights: Floats) -> None:
        self._weights, self._log_weights = weights, log_of(weights).reshape(-1, 1)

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

    def scores(self, data: Sequences) -> Scores:
        table = self._score_table(len(data.frames))
        for block in self._normals.blocks(data.frames):
            _, totals, log_units = self._densities(block)
            table[block.steps] = (np.log(totals) + log_units).T
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        components = draw_outcomes(self._weights, states, random)
        return self._normals.sample(states * self.components + components, random)

    def quantiles(self, data: Sequences) -> Floats:
        scores = (data.frames[:, None, None] - self.means) / np.sqrt(self.variances)
        mixed: Floats = np.einsum("sk,tskc->tsc", self._weights, normal_quantiles(scores))
        return mixed

    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        uses, moments = np.zeros(self._weights.shape), self._normals.no_moments()
        for block in self._normals.blocks(data.frames):
            densities, totals, _ = self._densities(block)
            shares = densities * (posteriors[block.steps].T / totals)[:, None]
            uses += shares.sum(axis=2)
            self._normals.add_moments(moments, block, shares.reshape(uses.size, -1))
        return uses, *moments

    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        weights = self._weights
        if "weights" not in priors.frozen:
            weights = reestimate_rows(weights, statistics[0], priors.pseudo_count)
        emission = type(self).__new__(type(self))
        emission._set_weights(copy_read_only(weights))
        emission._normals = self._normals.reestimate(statistics[1:], priors)
        return emission

    @classmethod
    def frames_needed(cls, channels: int, options: Options) -> int:
        return int(options["components"]) * super().frames_needed(channels, options)

    @classmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        overall = fit_overall_normal(data.frames, how.priors)
        random, unpooled = np.random.default_rng(how.seed), how.priors._replace(pooling=0.0)
        parts = []
        for frames in frames_by_state(data, states):
            start = cls._from_clusters(frames, fit_normal(frames, overall, how), how, random)
            parts.append(start.fit_one_state(frames, unpooled, how.iterations))
        emission = cls(**stack_tables(parts))
        # Pooling takes all of the states at once.
        return emission.reestimate_from_labels(data, how.priors) if how.priors.pooling else emission

    @classmethod
    def _from_clusters(
        cls, frames: Floats, whole: Gaussian, how: Estimation, random: np.random.Generator
    ) -> Self:
        """One state, with a component for each k-means cluster of its frames."""
        count = how.options["components"]
        frames = frames[:: len(frames) // _CLUSTERED_FRAMES + 1]
        clusters = np.zeros(0, dtype=np.int64)
        if len(frames):
            clusters = k_means(as_points(frames, random), count, random)
        members, once = steps_by_state(clusters, count), how._replace(iterations=1)
        tables = stack_tables(fit_normal(frames[steps], whole, once) for steps in members)
        sizes = np.array([[len(steps) + _EMPTY_CLUSTER for steps in members]])
        return cls(sizes / sizes.sum(), **{name: table[None] for name, table in tables.items()})

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        components = ParameterTable(
            "Components",
            "numbers",
            names,
            self.means.reshape(-1, self.channels),
            np.repeat(np.arange(self.states), self.components),
            parts=tuple(str(number + 1) for number in range(self.components)) * self.states,
            legend="mean ± sd",
            spreads=np.sqrt(self.variances).reshape(-1, self.channels),
            weights=self._weights.ravel(),
        )
        return [*super().describe(names), components]

    def _curve(self, state: int, channel: int, axis: Floats) -> Floats:
        means, variances = self.means[state, :, channel], self.variances[state, :, channel]
        curve: Floats = normal_curves(axis, means, np.sqrt(variances)) @ self._weights[state]
        return curve

    def explain_frame(self, frames: Frames, state: int) -> FrameEvidence:
        """The frame is measured from the component that gives most of its density."""
        [block] = self._normals.blocks(frames[-1:])
        densities = self._densities(block)[0][state, :, 0]
        nearest = state, densities.argmax()
        spreads = np.sqrt(self.variances[nearest])
        return self._compare(frames[-1], state, self.means[nearest], spreads)._replace(
            basis="nearest mean",
            are_independent=False,
            component_shares=densities / densities.sum(),
        )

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
