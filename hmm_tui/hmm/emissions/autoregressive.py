"""States that predict each frame from the frames before it, with normal noise.

In state s,  x[t] = intercepts[s] + Σ coefficients[s, k] @ x[t - 1 - k] + noise[s].

That needs the frame and its `lags` predecessors, whole and in one sequence. Any other frame (one of
the first, or at or just after a gap) is scored by the state's marginal: a diagonal Gaussian that is
fitted to all of the state's frames.
"""

from collections.abc import Iterator
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.compute.jit import Kernel
from hmm_tui.hmm.emissions import floors
from hmm_tui.hmm.emissions.base import UNUSED, Estimation, Outlook, Priors, Scores, Statistics
from hmm_tui.hmm.emissions.description import FrameEvidence, ParameterTable
from hmm_tui.hmm.emissions.gaussian import (
    COVARIANCE,
    FRAMES_A_CHANNEL,
    POOLING,
    Gaussian,
    NormalEmission,
)
from hmm_tui.hmm.emissions.normals import SMALLEST_VARIANCE, floor_covariances, read_normals
from hmm_tui.hmm.emissions.numeric import normal_quantiles
from hmm_tui.hmm.emissions.options import Option, Options
from hmm_tui.hmm.parameters import read_by_channel, read_table
from hmm_tui.hmm.sequences import Frames, Sequences, require_whole
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_LAGS, MAX_OBSERVATION, require_memory
from hmm_tui.support.record import Record

_LAGS = Option("lags", partial(require_whole, least=0, most=MAX_LAGS), (1, 2, 4))
_BLOCK_CELLS = 60_000
_RIDGE = 1e-12  # of each regressor's own scatter, so that copied channels can be solved for


class Autoregressive(NormalEmission):
    """`coefficients` is (states, lags, channels, channels), or (states, lags) for one channel.

    `intercepts` and the marginal's tables are (states, channels). The noise has `variances` or
    `covariances`, as a Gaussian does.
    """

    kind = title = "autoregressive"
    full_name = "autoregressive Gaussian emissions of order {lags}"
    suits = "numbers that follow from the frames before"
    options = (_LAGS, COVARIANCE, POOLING)
    extends = "gaussian"
    file_format = 2

    def __init__(
        self,
        coefficients: ArrayLike,
        intercepts: ArrayLike,
        variances: ArrayLike | None = None,
        covariances: ArrayLike | None = None,
        *,
        marginal_means: ArrayLike,
        marginal_variances: ArrayLike,
    ) -> None:
        noise = {"intercepts": intercepts, "variances": variances, "covariances": covariances}
        marginal = {"marginal_means": marginal_means, "marginal_variances": marginal_variances}
        self._read(Record({"coefficients": coefficients, **noise, **marginal}))

    def _read(self, record: Record) -> None:
        self._normals = read_normals(record, (None,), "intercepts")
        states, channels = shape = self.intercepts.shape
        if channels == 1 and record.depth("coefficients") == 2:
            self._coefficients = read_table(record, "coefficients", (states, None))[..., None, None]
        else:
            self._coefficients = read_table(
                record, "coefficients", (states, None, channels, channels)
            )
        self._marginal = Gaussian(
            read_by_channel(record, "marginal_means", shape),
            read_by_channel(record, "marginal_variances", shape, least=SMALLEST_VARIANCE),
        )
        # (states, channels, lags × channels): multiplies the past, flattened with the newest first.
        self._regression = (
            self._coefficients.transpose(0, 2, 1, 3).reshape(states, channels, -1).copy()
        )
        self._noise_roots = np.linalg.cholesky(self.covariances)

    def tables(self) -> dict[str, Floats]:
        return {
            "coefficients": self._coefficients,
            "intercepts": self.intercepts,
            self._normals.field: self._normals.scatter,
            "marginal_means": self._marginal.means,
            "marginal_variances": self._marginal.variances,
        }

    @property
    def coefficients(self) -> Floats:
        return self._coefficients

    @property
    def intercepts(self) -> Floats:
        return self._normals.means

    @property
    def lags(self) -> int:
        return int(self._coefficients.shape[1])

    @property
    def centres(self) -> Floats:
        return self._marginal.means

    @property
    def spreads(self) -> Floats:
        return self._marginal.spreads

    @property
    def parameter_count(self) -> int:
        """Without the marginal's, which aren't free to raise the likelihood."""
        return self._coefficients.size + self._normals.parameter_count

    def scores(self, data: Sequences) -> Scores:
        table, has_past = self._score_table(len(data.frames)), _has_whole_past(data, self.lags)
        table[~has_past] = self._marginal.scores(Sequences.single(data.frames[~has_past])).table
        # One product turns a window into every state's residual, whitened. Frames are measured
        # from an origin among them, so that a large offset costs no precision.
        origin, identity = self.centres.mean(axis=0), np.eye(self.channels)
        diagonals = np.diagonal(self._noise_roots, axis1=1, axis2=2)
        whiteners = np.linalg.inv(self._noise_roots / diagonals[:, :, None]) / diagonals[:, None]
        residuals = np.concatenate(
            [np.tile(identity, (self.states, 1, 1)), -self._regression], axis=2
        )
        at_origin = residuals @ np.tile(origin, self.lags + 1) - self.intercepts
        factors = (whiteners @ residuals).reshape(self.states * self.channels, -1).T
        biases = (whiteners @ at_origin[:, :, None]).ravel()
        log_peaks = -(np.log(diagonals) + 0.5 * np.log(2 * np.pi)).sum(axis=1)
        for steps, windows in self._windows(data.frames, has_past):
            white = (windows - origin).reshape(len(steps), -1) @ factors + biases
            white = white.reshape(len(steps), self.states, -1)
            table[steps] = log_peaks - 0.5 * np.einsum("tsc,tsc->ts", white, white)
        return Scores(table)

    def sample(self, states: Ints, random: np.random.Generator) -> Frames:
        frames = self._normals.sample(states, random)
        frames[: self.lags] = self._marginal.sample(states[: self.lags], random)
        with np.errstate(over="ignore", invalid="ignore"):
            _add_past.sized(frames.size * self._regression.shape[2])(
                self._regression, states, frames
            )
        _require_bounded(frames)
        return frames

    def forecast(self, outlook: Outlook) -> Floats:
        """Exact where the last frames are whole. The marginal's mean stands in for any gap."""
        past = self._recall_past(outlook)[0]
        # Column s holds E[the past, where the state is s], and then P(the state is s).
        moments = np.outer(np.append(past, 1.0), outlook.now)
        expected = np.empty((len(outlook.ahead), self.channels))
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(len(expected)):
                moments = outlook.advance(moments)
                moments /= moments[-1].sum()
                newest = np.einsum("scp,ps->cs", self._regression, moments[:-1])
                newest += self.intercepts.T * moments[-1]
                expected[step] = newest.sum(axis=1)
                moments = np.vstack([newest, moments[: -1 - self.channels], moments[-1]])
        _require_bounded(expected)
        return expected

    def forecast_spreads(self, outlook: Outlook) -> Floats:
        """Exact, as `forecast` is. Values are measured from an origin among them, for precision."""
        channels, width = self.channels, self.lags * self.channels
        past, is_gap = self._recall_past(outlook)
        origin = past[0]
        intercepts = self.intercepts + self._regression @ np.tile(origin, self.lags) - origin
        # In each state, a step multiplies z = (the past, 1) by a matrix, and adds the noise.
        steps = np.tile(np.eye(width + 1, k=-channels), (self.states, 1, 1))
        steps[:, :channels] = np.concatenate([self._regression, intercepts[:, :, None]], axis=2)
        steps[:, -1] = np.eye(width + 1)[-1]
        known, doubt = np.append(past - origin, 1.0), is_gap * (outlook.now @ self.spreads**2)
        products = np.outer(known, known) + np.diag(np.append(doubt, 0.0))
        # [s] holds E[z z', where the state is s].
        moments = outlook.now[:, None, None] * products
        variances = np.empty((len(outlook.ahead), channels))
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(len(variances)):
                moments = outlook.advance(moments.reshape(self.states, -1).T).T.reshape(steps.shape)
                moments = steps @ moments @ steps.mT / moments[:, -1, -1].sum()
                moments[:, :channels, :channels] += moments[:, -1:, -1:] * self.covariances
                total = moments.sum(axis=0)
                variances[step] = (np.diag(total) - total[-1] ** 2)[:channels]
        spreads: Floats = np.sqrt(variances.clip(0))
        _require_bounded(spreads)
        return spreads

    def _recall_past(self, outlook: Outlook) -> tuple[Floats, Bools]:
        """(lags, channels), the newest first; and where the marginal's mean fills a gap."""
        past = np.full((self.lags, self.channels), np.nan)
        past[: len(outlook.frames)] = outlook.frames[::-1][: self.lags]
        return np.where(np.isnan(past), outlook.now @ self.centres, past), np.isnan(past)

    def quantiles(self, data: Sequences) -> Floats:
        scores = (data.frames[:, None] - self.centres) / self.spreads
        for steps, windows in self._windows(data.frames, _has_whole_past(data, self.lags)):
            past = windows[:, 1:].reshape(len(steps), -1)
            means = self.intercepts + np.einsum("scp,tp->tsc", self._regression, past)
            scores[steps] = (windows[:, :1] - means) / np.sqrt(self.variances)
        return normal_quantiles(scores)

    @classmethod
    def complete_options(cls, data: Sequences, states: int, options: Options) -> Options:
        if options["lags"] == 0:
            raise InputError("An autoregressive model needs 1 lag or more.")
        lags = options["lags"] or 1
        width = (lags + 1) * data.channels
        require_memory(states * width**2 * 80, "{:,} lags of {:,} channels", lags, data.channels)
        usable = np.count_nonzero(_has_whole_past(data, lags))
        if usable <= width:
            raise InputError(
                f"Too few frames ({usable:,}) have {lags} before them, in one sequence and with "
                "no gap. Use fewer lags."
            )
        return options

    @classmethod
    def frames_needed(cls, channels: int, options: Options) -> int:
        regressors = int(options["lags"]) * channels
        return super().frames_needed(channels, options) + FRAMES_A_CHANNEL * regressors

    @classmethod
    def add_training_priors(cls, priors: Priors, data: Sequences, states: int) -> Priors:
        priors = super().add_training_priors(priors, data, states)
        if data.labels is None:
            return priors
        # In a smooth signal the noise is on the scale of a step, far below that of the values.
        steps = floors.typical_variance(np.diff(data.frames, axis=0), data.labels[1:])
        assert priors.typical_variance is not None
        return priors._replace(typical_variance=np.minimum(priors.typical_variance, steps))

    @classmethod
    def estimate(cls, data: Sequences, states: int, how: Estimation) -> Self:
        diagonal = how._replace(
            options={"covariance": "diagonal"}, priors=how.priors._replace(pooling=0.0)
        )
        marginal = Gaussian.estimate(data, states, diagonal)
        is_full = how.options["covariance"] == "full"
        memoryless = cls(
            np.zeros((states, how.options["lags"], data.channels, data.channels)),
            marginal.means,
            None if is_full else marginal.variances,
            marginal.covariances if is_full else None,
            marginal_means=marginal.means,
            marginal_variances=marginal.variances,
        )
        return memoryless.reestimate_from_labels(data, how.priors)

    def statistics(self, data: Sequences, posteriors: Floats) -> Statistics:
        """Each state's weight, sum and products of windows, from its mean; then the marginal's."""
        width = (self.lags + 1) * self.channels
        occupancy, sums = np.zeros(self.states), np.zeros((self.states, width))
        products = np.zeros((self.states, width, width))
        for steps, windows in self._windows(data.frames, _has_whole_past(data, self.lags)):
            for state, weights in enumerate(posteriors[steps].T):
                deviations = (windows - self.centres[state]).reshape(len(steps), width)
                occupancy[state] += weights.sum()
                sums[state] += weights @ deviations
                products[state] += (deviations.T * weights) @ deviations
        return occupancy, sums, products, *self._marginal.statistics(data, posteriors)

    def reestimate(self, statistics: Statistics, priors: Priors) -> Self:
        occupancy, sums, products = statistics[:3]
        regression, intercepts = self._regression.copy(), self.intercepts.copy()
        noise = self.covariances.copy()
        for state in np.flatnonzero(occupancy > UNUSED):
            mean = sums[state] / occupancy[state]
            scatter = products[state] - np.outer(sums[state], mean)
            regression[state], noise[state] = _regress(
                scatter, occupancy[state], self.channels, priors
            )
            mean += np.tile(self.centres[state], self.lags + 1)
            intercepts[state] = mean[: self.channels] - regression[state] @ mean[self.channels :]
        if priors.pooling and occupancy.any():
            noise += priors.pooling * (np.average(noise, axis=0, weights=occupancy) - noise)
        floor = np.maximum(priors.variance_floor, 2 * SMALLEST_VARIANCE)
        is_full = self.covariance == "full"
        marginal = self._marginal.reestimate(statistics[3:], priors._replace(pooling=0.0))
        return type(self)(
            regression.reshape(self.states, self.channels, self.lags, -1).transpose(0, 2, 1, 3),
            intercepts,
            None if is_full else np.maximum(np.diagonal(noise, axis1=1, axis2=2), floor),
            floor_covariances(noise, floor) if is_full else None,
            marginal_means=marginal.means,
            marginal_variances=marginal.variances,
        )

    def describe(self, names: tuple[str, ...]) -> list[ParameterTable]:
        states = np.arange(self.states)
        noise = ParameterTable("Noise", "numbers", names, self.intercepts, states)
        coefficients = ParameterTable(
            "Coefficients",
            "numbers",
            names,
            self._regression.mT.reshape(-1, self.channels),
            np.repeat(states, self.lags * self.channels),
            parts=tuple(f"{n}[t-{lag + 1}]" for lag in range(self.lags) for n in names)
            * self.states,
            legend="from the row to the column",
        )
        return [
            *super().describe(names),
            coefficients,
            noise._replace(legend="intercept ± sd", spreads=np.sqrt(self.variances)),
            *self._describe_correlations(names),
        ]

    def explain_frame(self, frames: Frames, state: int) -> FrameEvidence:
        window = frames[-1 - self.lags :]
        if not _has_whole_past(Sequences.single(window), self.lags)[-1]:
            return self._marginal.explain_frame(window, state)
        prediction = self.intercepts[state] + self._regression[state] @ window[-2::-1].ravel()
        scatter = {self._normals.field: self._normals.scatter[state][None]}
        evidence = Gaussian(prediction[None], **scatter).explain_frame(window, 0)
        return evidence._replace(basis="prediction")

    def _windows(self, frames: Floats, has_past: Bools) -> Iterator[tuple[Ints, Floats]]:
        """In blocks: steps, and (steps, 1 + lags, channels) of each frame and its past."""
        usable = np.flatnonzero(has_past)
        size = max(_BLOCK_CELLS // (self.channels * (self.lags + 1 + self.states)), 200)
        for first in range(0, len(usable), size):
            steps = usable[first : first + size]
            yield steps, frames.take(steps[:, None] - np.arange(self.lags + 1), axis=0)


def _has_whole_past(data: Sequences, lags: int) -> Bools:
    """(steps,): whether the frame and the `lags` before it are in one sequence, with no gap."""
    steps = np.arange(len(data.frames))
    last_gap = np.maximum.accumulate(np.where(np.isnan(data.frames).any(axis=1), steps, -1))
    return (data.positions >= lags) & (steps - last_gap > lags)


def _regress(
    scatter: Floats, weight: float, channels: int, priors: Priors
) -> tuple[Floats, Floats]:
    """Least squares of a window's first frame on its others: the coefficients, and the noise."""
    frames = len(scatter) // channels
    if priors.typical_variance is not None:
        scatter, weight = scatter + np.diag(np.tile(priors.typical_variance, frames)), weight + 1
    past, cross = scatter[channels:, channels:], scatter[channels:, :channels]
    # The ridge is too slight to move a fit. It settles what a constant channel leaves open.
    floor = np.resize(np.maximum(priors.variance_floor, SMALLEST_VARIANCE), len(past))
    past = past + np.diag(floor + _RIDGE * np.abs(np.diag(past)))
    scales = np.sqrt(np.abs(np.diag(past)))[:, None]
    coefficients = np.linalg.lstsq(past / scales / scales.T, cross / scales)[0] / scales
    noise = (scatter[:channels, :channels] - cross.T @ coefficients) / weight
    return coefficients.T, (noise + noise.T) / 2


def _require_bounded(values: Floats) -> None:
    if not (np.abs(values) <= MAX_OBSERVATION).all():
        raise InputError("This model's values grow without bound. Ask for fewer steps.")


@Kernel
def _add_past(regression: Floats, states: Ints, frames: Floats) -> None:
    """Turns intercepts and noise into frames, in place, from the first that has a whole past."""
    channels, regressors = regression.shape[1:]
    for step in range(regressors // channels, frames.shape[0]):
        for channel in range(channels):
            for at in range(regressors):
                earlier = frames[step - 1 - at // channels, at % channels]
                frames[step, channel] += regression[states[step], channel, at] * earlier
