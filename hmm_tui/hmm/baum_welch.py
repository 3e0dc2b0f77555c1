"""Expectation-maximisation from given parameters."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.jit import compiling
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors, Scores, Statistics, add_statistics
from hmm_tui.hmm.parameters import reestimated
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice import inference
from hmm_tui.lattice.base import BaseLattice
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.wording.training import describe_stop

ITERATIONS = 500
TOLERANCE = 1e-7  # of log-likelihood a frame, whose gains don't depend on the data's units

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
) -> Fit:
    history: list[float] = []
    converged = False
    while len(history) < iterations and not converged:
        shards = data.in_shards(chain.states, partial(_expectations, chain, emission, priors))
        score, starts, moves, *statistics = add_statistics(shards)
        converged = bool(history and abs(score - history[-1]) < tolerance * len(data.frames))
        history.append(float(score))
        progress(Step("Baum-Welch", len(history), iterations, history[-1]))
        start, transitions = chain.start, chain.transitions
        if "start" not in priors.frozen:
            start = reestimated(start, starts, priors.pseudo_count)
        if "transitions" not in priors.frozen:
            transitions = reestimated(transitions, moves, priors.pseudo_count)
        chain = Chain(start, transitions)
        if "emission" not in priors.frozen:
            emission = emission.reestimate(tuple(statistics), priors)
    return Fit(chain, emission, Report(tuple(history), converged))


def lattice_of(chain: Chain, emission: Emission, data: Sequences) -> BaseLattice:
    """A labelled frame is open to its own state alone."""
    scores = emission.scores(data)
    if data.labels is not None:
        labels = data.labels[:, None]
        is_open = (labels == UNLABELLED) | (labels == np.arange(chain.states))
        scores = Scores(np.where(is_open, scores.by_step(), -np.inf))
    return chain.lattice(scores, data.offsets)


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
    """The log-likelihood, the expected starts and transitions, then the emission's statistics."""
    weights, scores, moves = inference.posteriors(
        lattice_of(chain, emission, data), count_edges=True
    )
    starts = weights[data.offsets[:-1][data.lengths > 0]].sum(axis=0)
    if data.labels is not None:
        weights[data.labels == UNLABELLED] *= priors.unlabelled_weight
    return scores.sum(), starts, moves, *emission.statistics(data, weights)
