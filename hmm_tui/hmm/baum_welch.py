"""Expectation-maximisation from given parameters."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from hmm_tui.compute.jit import compiling
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors, Statistics, add_statistics
from hmm_tui.hmm.freezing import FrozenCells
from hmm_tui.hmm.lattices import lattice_of
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice import inference
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.wording.training import describe_stop

ITERATIONS = 500
TOLERANCE = 1e-7  # the least gain in log-likelihood, per frame, for which training goes on

# Interpreted kernels round differently, and the same training must give the same bytes.
reproducibly = compiling(True)


class Report(NamedTuple):
    log_likelihoods: tuple[float, ...]  # of the parameters that each iteration began with
    converged: bool

    @property
    def iterations(self) -> int:
        return len(self.log_likelihoods)

    @property
    def reason(self) -> str:
        """Why it stopped, as a sentence."""
        return describe_stop(self.log_likelihoods, converged=self.converged)


class Fit(NamedTuple):
    chain: Chain
    emission: Emission
    report: Report


@reproducibly
def baum_welch(
    chain: Chain,
    emission: Emission,
    data: Sequences,
    priors: Priors,
    iterations: int,
    tolerance: float,
    progress: Progress = silently,
    cells: FrozenCells | None = None,
) -> Fit:
    history: list[float] = []
    converged = False
    while len(history) < iterations and not converged:
        shards = data.in_shards(chain.states, partial(_expectations, chain, emission, priors))
        score, starts, edges, ends, *statistics = add_statistics(shards)
        converged = bool(history and abs(score - history[-1]) < tolerance * len(data.frames))
        history.append(float(score))
        progress(Step("Baum-Welch", len(history), iterations, history[-1]))
        counts = inference.Counts(starts, edges, ends)
        chain = chain.reestimate(counts, pseudo_count=priors.pseudo_count, frozen=priors.frozen)
        if "emission" not in priors.frozen:
            emission = emission.reestimate(tuple(statistics), priors)
        if cells:
            chain, emission = cells.restore(chain, emission)
    return Fit(chain, emission, Report(tuple(history), converged))


def checked_frozen(frozen: Collection[str], emission: Emission) -> frozenset[str]:
    # A table's own name will do too: "covariances", or a family's only table.
    tables = "variances" if emission.parts else "emission"
    meanings = dict.fromkeys(emission.tables(), tables)
    meanings |= {name: name for name in ("start", "transitions", "emission", *emission.parts)}
    names = [frozen] if isinstance(frozen, str) else frozen
    for name in names:
        if name not in meanings:
            raise InputError(f"{name!r} can't be frozen. This model has: {', '.join(meanings)}.")
    return frozenset(meanings[name] for name in names)


def _expectations(chain: Chain, emission: Emission, priors: Priors, data: Sequences) -> Statistics:
    """The E-step: the log-likelihood, the chain's expected counts, the emission's statistics."""
    lattice = lattice_of(chain, emission, data, priors.emission_weight)
    posteriors, scores, counts = inference.expectations(lattice)
    posteriors = lattice.sum_by_label(posteriors)
    if data.labels is not None:
        posteriors[data.labels == UNLABELLED] *= priors.unlabelled_weight
    return scores.sum(), *counts, *emission.statistics(data, posteriors)
