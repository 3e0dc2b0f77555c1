"""A hidden Markov model over arrays: a chain of states, and what each of them emits."""

from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.baum_welch import (
    ITERATIONS,
    TOLERANCE,
    Report,
    baum_welch,
    checked_frozen,
    lattice_of,
)
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.emissions.families import emission_from
from hmm_tui.hmm.emissions.floors import variance_floor
from hmm_tui.hmm.emissions.gaussian import NormalEmission
from hmm_tui.hmm.sequences import Frames, ManySequences, Sequences, flat, joined, require_whole
from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import Lattice
from hmm_tui.lattice.k_best import ScoredPath, k_best
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.record import Record


class Sample(NamedTuple):
    frames: Frames
    states: Ints


class HMM:
    """`start` is (states,), and `transitions[i, j]` is P(state j next | state i now).

    `x` is one sequence, or several end to end if their `lengths` are given. `sequences` may also
    be a list of sequences. Scores are natural logs. Only `fit` changes the parameters.
    """

    def __init__(self, start: ArrayLike, transitions: ArrayLike, emission: Emission) -> None:
        self._chain = Chain(start, transitions)
        if not isinstance(emission, Emission):
            raise InputError(
                "'emission' must be a Categorical, Gaussian, GaussianMixture or Poisson."
            )
        if emission.states != self._chain.states:
            raise InputError(
                f"The field 'emission' has {emission.states} states, "
                f"and 'start' has {self._chain.states}."
            )
        self._emission = emission
        self.report: Report | None = None  # of the last fit

    @classmethod
    def from_record(cls, record: Record) -> Self:
        chain = Chain.from_record(record)
        return cls(chain.start, chain.transitions, emission_from(record.part("emission")))

    def to_record(self) -> dict[str, Any]:
        return {**self._chain.to_record(), "emission": self._emission.to_record()}

    def __repr__(self) -> str:
        return f"<HMM of {self.states} states, {self._emission.kind}>"

    @property
    def chain(self) -> Chain:
        return self._chain

    @property
    def emission(self) -> Emission:
        return self._emission

    @property
    def start(self) -> Floats:
        return self._chain.start

    @property
    def transitions(self) -> Floats:
        return self._chain.transitions

    @property
    def states(self) -> int:
        return self._chain.states

    def lattice(self, x: ArrayLike, lengths: ArrayLike | None = None) -> Lattice:
        return self._lattice(self._batch(*flat(x, lengths)))

    def score(self, x: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood, by the forward algorithm."""
        return float(self._scores(self._batch(*flat(x, lengths)), False).sum())

    def score_many(
        self,
        sequences: ManySequences,
        lengths: ArrayLike | None = None,
        *,
        allow_impossible: bool = False,
    ) -> Floats:
        """(sequences,). A sequence of probability 0 is an error, or else scores -inf."""
        return self._scores(self._batch(*joined(sequences, lengths)), allow_impossible)

    def decode(
        self, x: ArrayLike, lengths: ArrayLike | None = None, *, method: str = "viterbi"
    ) -> ScoredPath:
        """The best path; or, with method="posterior", the likeliest state of each frame.

        Those states need not make a possible path, and then their log probability is -inf.
        """
        states, scores = self._paths(self._batch(*flat(x, lengths)), method)
        return ScoredPath(states, float(scores.sum()))

    def decode_many(
        self, sequences: ManySequences, lengths: ArrayLike | None = None, *, method: str = "viterbi"
    ) -> list[ScoredPath]:
        batch = self._batch(*joined(sequences, lengths))
        states, scores = self._paths(batch, method)
        return list(map(ScoredPath, batch.split(states), scores.tolist()))

    def posterior(self, x: ArrayLike, lengths: ArrayLike | None = None) -> Floats:
        """(steps, states): P(the state at a step | its whole sequence)."""
        return self._posteriors(self._batch(*flat(x, lengths)))

    def posterior_many(
        self, sequences: ManySequences, lengths: ArrayLike | None = None
    ) -> list[Floats]:
        batch = self._batch(*joined(sequences, lengths))
        return batch.split(self._posteriors(batch))

    def best_paths(self, x: ArrayLike, k: int) -> list[ScoredPath]:
        """The k best paths of one sequence, best first; fewer if fewer are possible."""
        require_whole("k", k, 1)
        return k_best(Trellis(self.lattice(x)), k)

    def sample(self, steps: int, seed: int = 0) -> Sample:
        require_whole("steps", steps, 0)
        require_whole("seed", seed, 0)
        require_memory(steps * (self._emission.channels + 1) * 24, "{:,} frames", steps)
        random = np.random.default_rng(seed)
        states = self._chain.walk(steps, random)
        return Sample(self._emission.sample(states, random), states)

    def fit(
        self,
        sequences: ManySequences,
        lengths: ArrayLike | None = None,
        *,
        iterations: int = ITERATIONS,
        tolerance: float = TOLERANCE,
        frozen: Collection[str] = (),
        labels: ManySequences | None = None,
        pseudo_count: float = 0.0,
        progress: Progress = silently,
    ) -> Self:
        """Baum-Welch from the present parameters, in place. `report` then says how it went.

        It stops early once an iteration gains less than `tolerance` a frame. Probabilities of 0
        stay 0. `frozen` names what to keep: "start", "transitions", "emission", or the emission's
        "means", "variances" or "weights". `labels` gives frames their states, with -1 for none.
        `pseudo_count` is added to every count, so that what the data lacks stays possible.
        After an error or a cancellation the model is as it was.
        """
        require_whole("iterations", iterations, 1)
        batch = self._batch(*joined(sequences, lengths))
        if len(batch.frames) == 0:
            raise InputError("There are no frames to learn from.")
        if not 0 <= pseudo_count < np.inf:
            raise InputError(f"'pseudo_count' must be a number from 0 up, not {pseudo_count}.")
        priors = Priors(checked_frozen(frozen, self._emission), pseudo_count=pseudo_count)
        if isinstance(self._emission, NormalEmission):
            priors = priors._replace(variance_floor=variance_floor(batch.frames))
        batch = batch.with_labels(labels, self.states)
        self._chain, self._emission, self.report = baum_welch(
            self._chain, self._emission, batch, priors, iterations, tolerance, progress
        )
        return self

    def _batch(self, frames: Frames, offsets: Ints) -> Sequences:
        return Sequences(self._emission.checked(frames), offsets)

    def _lattice(self, batch: Sequences) -> Lattice:
        return lattice_of(self._chain, self._emission, batch)

    def _scores(self, batch: Sequences, allow_impossible: bool) -> Floats:
        score = partial(inference.log_likelihoods, allow_impossible=allow_impossible)
        shards = batch.in_shards(self.states, lambda shard: score(self._lattice(shard)))
        return np.concatenate(list(shards))

    def _paths(self, batch: Sequences, method: str) -> inference.Paths:
        methods = {"viterbi": inference.viterbi, "posterior": _likeliest_states}
        if method not in methods:
            raise InputError(f"'method' must be 'viterbi' or 'posterior', not {method!r}.")
        shards = list(
            batch.in_shards(self.states, lambda shard: methods[method](self._lattice(shard)))
        )
        if len(shards) == 1:
            return shards[0]
        return inference.Paths(*map(np.concatenate, zip(*shards, strict=True)))

    def _posteriors(self, batch: Sequences) -> Floats:
        steps, filled = len(batch.frames), 0
        require_memory(steps * self.states * 8, "{:,} steps × {:,} states", steps, self.states)
        table = np.empty((steps, self.states))
        for part in batch.in_shards(
            self.states, lambda shard: inference.posteriors(self._lattice(shard)).states
        ):
            if len(part) == steps:
                return part
            table[filled : filled + len(part)] = part
            filled += len(part)
        return table


def _likeliest_states(lattice: Lattice) -> inference.Paths:
    states = inference.posteriors(lattice).states.argmax(axis=1)
    lengths = np.diff(lattice.offsets)
    firsts = lattice.offsets[:-1][lengths > 0]
    terms = lattice.transitions.table.rows[np.roll(states, 1), states]
    terms[firsts] = lattice.start[states[firsts]]
    rows = np.arange(lattice.steps) if lattice.emission_row is None else lattice.emission_row
    terms += lattice.emissions[rows, states]
    scores = np.zeros(lattice.sequences)
    scores[lengths > 0] = np.add.reduceat(terms, firsts)
    return inference.Paths(states, scores)
