"""A stack of normal distributions: the states of a Gaussian, or every component of a mixture.

Frames go through in blocks that stay in the cache, with a row for each channel. They are always
measured from each normal's own mean, so an offset of 1e9 costs no precision.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from hmm_tui.compute.simd import padded
from hmm_tui.hmm.emissions import normal_kernels as kernels
from hmm_tui.hmm.emissions.base import UNUSED, Priors, Statistics
from hmm_tui.hmm.parameters import copy_read_only, read_by_channel, read_table
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.limits import MAX_PARAMETER
from hmm_tui.support.record import Record, Shape

SMALLEST_VARIANCE = 1 / MAX_PARAMETER
_LOG_TAU = math.log(math.tau)
_BLOCK_CELLS = 40_000


class Block(NamedTuple):
    """Some frames, as the kernels take them. A gap holds its expected value given the rest."""

    steps: slice | Ints
    size: int
    values: Floats
    origins: Floats
    log_peaks: Floats  # (normals, frames or 1): the log density at the mean, of what is present
    present: Floats | None = None  # diagonal, with gaps: (channels, frames) of 0 and 1
    missing: Ints | None = None  # full, with gaps: (frames, gaps), the channels
    # (normals, frames, gaps, gaps): the covariance of those channels, given the rest
    gap_covariance: Floats | None = None


class Normals:
    """With diagonal covariance. `scatter` is the variances, or the subclass's matrices."""

    covariance = "diagonal"
    field = "variances"

    def __init__(self, means: Floats, scatter: Floats) -> None:
        self.means, self.scatter = means, scatter
        self.channels = int(means.shape[-1])
        self._means = means.reshape(-1, self.channels).copy()
        self._scatter = scatter.reshape(len(self._means), *scatter.shape[means.ndim - 1 :])
        self._factorise()

    def _factorise(self) -> None:
        self._log_peaks = -0.5 * (_LOG_TAU + np.log(self._scatter))
        self._log_peak: Floats = self._log_peaks.sum(axis=1, keepdims=True)
        self._whiteners = 1 / np.sqrt(self._scatter)[:, :, None]

    @property
    def variances(self) -> Floats:
        return self.scatter

    @property
    def covariances(self) -> Floats:
        return self.scatter[..., None] * np.eye(self.channels)

    @property
    def parameter_count(self) -> int:
        return 2 * self.means.size

    def tables(self) -> dict[str, Floats]:
        return {"means": self.means, self.field: self.scatter}

    def blocks(self, frames: Floats) -> Iterator[Block]:
        size = max(_BLOCK_CELLS // sum(self._means.shape), 500)
        for first in range(0, len(frames), size):
            steps = slice(first, first + size)
            readings = frames[steps].T
            if math.isnan(readings.max()):
                gaps = np.isnan(readings)
                deviations = np.where(gaps, 0.0, readings.copy() - self._means[:, :, None])
                yield from self._with_gaps(steps, deviations, gaps)
            else:
                yield Block(steps, readings.shape[1], _pad(readings), self._means, self._log_peak)

    def _with_gaps(self, steps: slice, deviations: Floats, gaps: Bools) -> Iterator[Block]:
        present = (~gaps).astype(np.float64)
        yield _block_of(steps, deviations, self._log_peaks @ present)._replace(present=present)

    def log_densities(self, block: Block) -> Floats:
        """(normals, frames), and then the block's padding."""
        logs = np.empty((len(self._means), block.values.shape[1]))
        kernels.exponents.sized(kernels.work_of(self._whiteners.size, block.size))(
            block.values, block.origins, self._whiteners, logs
        )
        logs[:, : block.size] += block.log_peaks
        return logs

    def sample(self, normals: Ints, random: np.random.Generator) -> Floats:
        noise = random.standard_normal((len(normals), self.channels))
        roots = np.linalg.cholesky(self.covariances.reshape(-1, self.channels, self.channels))
        for normal, root in enumerate(roots):
            steps = np.flatnonzero(normals == normal)
            noise[steps] = self._means[normal] + noise[steps] @ root.T
        return noise

    def no_moments(self) -> Statistics:
        """For each channel: the weight, and the weighted deviations and their products."""
        occupancy, first = np.zeros((2, *self._means.shape))
        return occupancy, first, np.zeros_like(self._whiteners)

    def add_moments(self, moments: Statistics, block: Block, weights: Floats) -> None:
        """`weights` is (normals, frames)."""
        occupancy, first, second = moments
        padded_weights = _pad(weights)
        occupancy += (
            padded_weights.sum(axis=1)[:, None]
            if block.present is None
            else weights @ block.present.T
        )
        kernels.add_moments.sized(kernels.work_of(second.size, block.size))(
            block.values, block.origins, padded_weights, first, second
        )

    def reestimate(self, moments: Statistics, priors: Priors) -> Self:
        """The M-step. The floors keep the result valid, so it needs none of a file's checks."""
        occupancy, first, second = moments
        used = occupancy > UNUSED
        shift = np.divide(first, occupancy, out=np.zeros_like(first), where=used)
        if "means" in priors.frozen:
            shift[:] = 0
        scatter = self._scatter
        if "variances" not in priors.frozen:
            scatter = self._new_scatter(occupancy, shift, second, priors)
            if priors.pooling and used.any():
                average = np.average(scatter, axis=0, weights=occupancy.sum(axis=1))
                scatter += priors.pooling * (average - scatter)
        means = (self._means + shift).reshape(self.means.shape)
        return type(self)(
            copy_read_only(means), copy_read_only(scatter.reshape(self.scatter.shape))
        )

    def _new_scatter(
        self, occupancy: Floats, shift: Floats, second: Floats, priors: Priors
    ) -> Floats:
        squares = second[:, :, 0] - occupancy * shift * shift
        if priors.typical_variance is not None:
            squares, occupancy = squares + priors.typical_variance, occupancy + 1
        variances = np.divide(
            squares, occupancy, out=self._scatter.copy(), where=occupancy > UNUSED
        )
        return np.maximum(variances, priors.variance_floor)


class FullNormals(Normals):
    covariance = "full"
    field = "covariances"

    def _factorise(self) -> None:
        roots = np.linalg.cholesky(self._scatter)
        diagonals = np.diagonal(roots, axis1=1, axis2=2)
        self._log_peak = -(np.log(diagonals) + 0.5 * _LOG_TAU).sum(axis=1, keepdims=True)
        # Inverted with rows of one size, since channels may differ by many orders of magnitude.
        self._whiteners = np.linalg.inv(roots / diagonals[:, :, None]) / diagonals[:, None]

    @property
    def variances(self) -> Floats:
        return np.diagonal(self.scatter, axis1=-2, axis2=-1)

    @property
    def covariances(self) -> Floats:
        return self.scatter

    @property
    def parameter_count(self) -> int:
        return self.means.size * (self.channels + 3) // 2

    def _with_gaps(self, steps: slice, deviations: Floats, gaps: Bools) -> Iterator[Block]:
        """Frames with equally many gaps go together, whichever channels those are in.

        With precision P and gaps m, the gaps have covariance inv(P[m, m]) given the rest, and the
        whole frame's distance at their expected values is the distance of what is present.
        """
        precisions = self._whiteners.mT @ self._whiteners
        gap_counts = gaps.sum(axis=0)
        for count in np.flatnonzero(np.bincount(gap_counts)):
            frames = np.flatnonzero(gap_counts == count)
            known = deviations.take(frames, axis=2)
            if count == 0:
                yield _block_of(steps.start + frames, known, self._log_peak)
                continue
            missing = np.nonzero(gaps.T[frames])[1].reshape(-1, count).copy()
            keys = missing.view(f"V{missing[0].nbytes}").ravel()
            _, examples, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
            patterns = missing[examples]
            corners = precisions[:, patterns[:, :, None], patterns[:, None, :]]
            gap_covariance = np.asarray(np.linalg.inv(corners)[:, pattern_of], dtype=np.float64)
            cells = (slice(None), missing, np.arange(len(frames))[:, None])
            known[cells] = -np.einsum("nfij,nfj->nfi", gap_covariance, (precisions @ known)[cells])
            log_peaks = self._log_peak + 0.5 * (count * _LOG_TAU - np.linalg.slogdet(corners)[1])
            if count == self.channels:
                log_peaks[:] = 0.0  # exactly, so that rounding favours no state
            block = _block_of(steps.start + frames, known, log_peaks[:, pattern_of])
            yield block._replace(missing=missing, gap_covariance=gap_covariance)

    def add_moments(self, moments: Statistics, block: Block, weights: Floats) -> None:
        super().add_moments(moments, block, weights)
        second = moments[2]
        if block.missing is not None and block.gap_covariance is not None:
            cells = block.missing[:, :, None] * self.channels + block.missing[:, None, :]
            cells = np.add.outer(np.arange(len(second)) * self.channels**2, cells)
            weighted = block.gap_covariance * weights[:, :, None, None]
            second += np.bincount(cells.ravel(), weighted.ravel(), second.size).reshape(
                second.shape
            )

    def _new_scatter(
        self, occupancy: Floats, shift: Floats, second: Floats, priors: Priors
    ) -> Floats:
        occupancy = occupancy[:, :1, None]
        products = second - occupancy * shift[:, :, None] * shift[:, None, :]
        if priors.typical_variance is not None:
            products, occupancy = products + np.diag(priors.typical_variance), occupancy + 1
        matrices = np.divide(
            products, occupancy, out=self._scatter.copy(), where=occupancy > UNUSED
        )
        # After a mean has moved a long way, any smaller variance is the subtraction's rounding.
        noise = 1e-14 * np.diagonal(second / np.maximum(occupancy, UNUSED), axis1=1, axis2=2)
        return floor_covariances(matrices, np.maximum(priors.variance_floor, noise))


def _pad(rows: Floats) -> Floats:
    table = padded(*rows.shape)
    table[:, : rows.shape[1]] = rows
    return table


def _block_of(steps: slice | Ints, deviations: Floats, log_peaks: Floats) -> Block:
    """With gaps, each normal has its own `deviations`: (normals, channels, frames)."""
    normals, channels, size = deviations.shape
    values = _pad(deviations.reshape(-1, size))
    return Block(steps, size, values, np.zeros((normals, channels)), log_peaks)


def floor_covariances(matrices: Floats, floor: Floats) -> Floats:
    """The likeliest covariances that reach the floor in every direction, not just on the axes."""
    # The second bound keeps a matrix within what a Cholesky factorisation can do in float64.
    roots = np.sqrt(np.maximum(floor, 1e-10 * np.diagonal(matrices, axis1=1, axis2=2)))
    units = roots[:, :, None] * roots[:, None, :]
    scaled = matrices / units
    try:
        np.linalg.cholesky(scaled - np.eye(scaled.shape[1]))  # far cheaper than what follows
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(scaled)
        least = np.maximum(1e-12 * np.abs(values).max(axis=1, keepdims=True), 1)
        matrices = units * ((vectors * np.maximum(values, least)[:, None]) @ vectors.mT)
    symmetric: Floats = (matrices + matrices.mT) / 2
    return symmetric


def read_normals(record: Record, leading: Shape, means_name: str = "means") -> Normals:
    """`leading` is the shape before the channels: the states, and a mixture's components."""
    means = read_by_channel(record, means_name, (*leading, None))
    if ("variances" in record) == ("covariances" in record):
        raise record.refuse("variances", "or else 'covariances' must be given, but not both")
    if "variances" in record:
        variances = read_by_channel(record, "variances", means.shape)
        if variances.min() < SMALLEST_VARIANCE:
            raise record.refuse("variances", f"holds {variances.min():g}, and must be above 0")
        return Normals(means, variances)
    matrices = read_table(record, "covariances", (*means.shape, means.shape[-1]))
    try:
        return _full_normals(means, matrices)
    except np.linalg.LinAlgError:
        for place in np.ndindex(means.shape[:-1]):
            try:
                _full_normals(means[place][None], matrices[place][None])
            except np.linalg.LinAlgError:
                break
        where = f"state {place[0] + 1}" + "".join(f", component {n + 1}" for n in place[1:])
        raise record.refuse(
            "covariances", f"is not symmetric and positive definite for {where}"
        ) from None


def _full_normals(means: Floats, matrices: Floats) -> FullNormals:
    variances = np.diagonal(matrices, axis1=-2, axis2=-1)
    if variances.min() < SMALLEST_VARIANCE:
        raise np.linalg.LinAlgError
    roots = np.sqrt(variances)
    correlations = matrices / (roots[..., :, None] * roots[..., None, :])
    if np.abs(correlations - correlations.mT).max() > 1e-6:
        raise np.linalg.LinAlgError
    # With a margin, since rounding can let a singular matrix through.
    np.linalg.cholesky(correlations - 1e-13 * np.eye(means.shape[-1]))
    return FullNormals(means, matrices)
