"""A hidden Markov model over arrays: a chain of states, and what each of them emits."""

from collections.abc import Collection, Sequence
from copy import copy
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
)
from hmm_tui.hmm.calibration import Calibration
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.decoding import DecodedSequences, decode_sequences, find_paths
from hmm_tui.hmm.emissions.base import Emission, Priors
from hmm_tui.hmm.emissions.families import FAMILIES, emission_from
from hmm_tui.hmm.emissions.numeric import checked_numbers
from hmm_tui.hmm.features import Features
from hmm_tui.hmm.freezing import find_cells
from hmm_tui.hmm.lattices import lattice_of
from hmm_tui.hmm.movement import Movement
from hmm_tui.hmm.sequences import (
    Frames,
    ManySequences,
    Sequences,
    as_many,
    as_sequences,
    require_whole,
)
from hmm_tui.lattice import inference
from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.k_best import ScoredPath, k_best
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_STATES, require_memory
from hmm_tui.support.progress import Progress, silently
from hmm_tui.support.record import Record


class Sample(NamedTuple):
    frames: Frames
    states: Ints


class HMM:
    """`start` is (states,), and `transitions[i, j]` is P(state j next | state i now).

    `transitions` may be a scipy.sparse matrix. `end` is each state's probability of stopping.

    `x` is one sequence, or several end to end if their `lengths` are given. `sequences` may also
    be a list of sequences. Scores are natural logs. Only `fit` changes the parameters.

    With `features`, `x` is still the raw input: the states emit what is computed from it.
    """

    features: Features | Movement | None = None
    emission_weight = 1.0  # multiplies each log emission; scores are then no likelihoods
    calibration: Calibration | None = None  # of the confidence; posteriors stay as they are

    def __init__(
        self,
        start: ArrayLike,
        transitions: ArrayLike,
        emission: Emission,
        end: ArrayLike | None = None,
    ) -> None:
        self._assemble(Chain(start, transitions, end), emission, None)

    def _assemble(self, chain: Chain, emission: Emission, report: Report | None) -> None:
        if not isinstance(emission, Emission):
            names = ", ".join(family.__name__ for family in FAMILIES.values())
            raise InputError(f"'emission' must be one of {names}.")
        if emission.states != chain.states:
            raise InputError(
                f"The field 'emission' has {emission.states} states, "
                f"and 'start' has {chain.states}."
            )
        self._chain, self._emission = chain, emission
        self.report = report  # of the last fit

    @classmethod
    def from_chain(cls, chain: Chain, emission: Emission, report: Report | None = None) -> Self:
        hmm = cls.__new__(cls)
        hmm._assemble(chain, emission, report)
        return hmm

    @classmethod
    def from_record(cls, record: Record) -> Self:
        record.partial = record.optional("partial", bool, False)
        hmm = cls.from_chain(Chain.from_record(record), emission_from(record.part("emission")))
        weight = record.optional("emission_weight", float, 1.0)
        features = Features.from_record(record) or Movement.from_record(record)
        return hmm.with_features(features).with_tuning(weight, Calibration.from_record(record))

    def with_features(self, features: Features | Movement | None) -> Self:
        if features and (self._emission.symbols or features.outputs != self._emission.channels):
            raise InputError(
                f"The features give {features.outputs} numbers a frame, which isn't what the "
                "emission takes."
            )
        hmm = copy(self)
        hmm.features = features
        return hmm

    def with_tuning(self, emission_weight: float, calibration: Calibration | None) -> Self:
        if not 0 < emission_weight <= 1:
            raise InputError(
                f"'emission_weight' must be above 0 and at most 1, not {emission_weight}."
            )
        hmm = copy(self)
        hmm.emission_weight, hmm.calibration = emission_weight, calibration
        return hmm

    def to_record(self) -> dict[str, Any]:
        record = self._chain.to_record() | (self.features.to_record() if self.features else {})
        if self.emission_weight != 1:
            record["emission_weight"] = self.emission_weight
        if self.calibration:
            record["calibration"] = self.calibration._asdict()
        record["emission"] = self._emission.to_record()
        return {"partial": True, **record} if self.is_partial else record

    @property
    def file_format(self) -> int:
        """The first that can hold this model."""
        is_plain = self.end is None and self.states <= MAX_STATES
        if self.features or self.calibration or self.emission_weight != 1 or self.min_stay > 1:
            is_plain = False
        return max(self._emission.file_format, 1 if is_plain and not self.is_partial else 2)

    @property
    def is_partial(self) -> bool:
        """Whether its tables show only some of the states or symbols."""
        return self._chain.is_partial or self._emission.is_partial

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
    def end(self) -> Floats | None:
        return self._chain.end

    @property
    def states(self) -> int:
        return self._chain.states

    @property
    def min_stay(self) -> int:
        return self._chain.min_stay

    @property
    def channels(self) -> int:
        """Of the input. With features, the emission's may differ."""
        return (self.features or self._emission).channels

    def checked(self, x: ArrayLike) -> Frames:
        """Input in the model's own form, or an error naming the first bad frame."""
        return checked_numbers(x, self.channels) if self.features else self._emission.checked(x)

    def emitted(self, x: ArrayLike | Sequences, lengths: ArrayLike | None = None) -> Sequences:
        """What the states emit: the features of the input, or else the input itself."""
        return self._check(as_sequences(x, lengths))

    def calibrate(self, posteriors: Floats) -> Floats:
        """The confidence in decoded states that have these posteriors."""
        return self.calibration.apply(posteriors) if self.calibration else posteriors

    def lattice(self, x: ArrayLike | Sequences, lengths: ArrayLike | None = None) -> Lattice:
        return self._lattice(self._check(as_sequences(x, lengths)))

    def score(self, x: ArrayLike | Sequences, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood, by the forward algorithm."""
        return float(self._scores(self._check(as_sequences(x, lengths)), False).sum())

    def score_many(
        self,
        sequences: ManySequences,
        lengths: ArrayLike | None = None,
        *,
        allow_impossible: bool = False,
    ) -> Floats:
        """(sequences,). A sequence of probability 0 is an error, or else scores -inf."""
        return self._scores(self._check(as_many(sequences, lengths)), allow_impossible)

    def decode(
        self, x: ArrayLike | Sequences, lengths: ArrayLike | None = None, *, method: str = "viterbi"
    ) -> ScoredPath:
        """The best path; or, with method="posterior", the likeliest state of each frame.

        Those states need not make a possible path, and then their log probability is -inf.
        """
        states, scores = self._paths(self._check(as_sequences(x, lengths)), method)
        return ScoredPath(states, float(scores.sum()))

    def decode_many(
        self, sequences: ManySequences, lengths: ArrayLike | None = None, *, method: str = "viterbi"
    ) -> list[ScoredPath]:
        data = self._check(as_many(sequences, lengths))
        states, scores = self._paths(data, method)
        return list(map(ScoredPath, data.split(states), scores.tolist()))

    def decode_sequences(
        self, data: Sequences, method: str = "viterbi", *, with_posteriors: bool = False
    ) -> DecodedSequences:
        """Paths, confidence and likelihoods, from one scoring of the emissions."""
        data = self._check(data)
        result = decode_sequences(self._lattice, self.states, data, method, with_posteriors)
        return result._replace(confidence=self.calibrate(result.confidence))

    def posterior(self, x: ArrayLike | Sequences, lengths: ArrayLike | None = None) -> Floats:
        """(steps, states): P(the state at a step | its whole sequence)."""
        return self._posteriors(self._check(as_sequences(x, lengths)))

    def posterior_many(
        self, sequences: ManySequences, lengths: ArrayLike | None = None
    ) -> list[Floats]:
        data = self._check(as_many(sequences, lengths))
        return data.split(self._posteriors(data))

    def best_paths(self, x: ArrayLike | Sequences, k: int) -> list[ScoredPath]:
        """The k best paths of one sequence, best first; fewer if fewer are possible."""
        require_whole("k", k, 1)
        lattice = self.lattice(x)
        paths = k_best(Trellis(lattice), k)
        return [ScoredPath(lattice.label_of[states], score) for states, score in paths]

    def sample(self, steps: int, seed: int = 0) -> Sample:
        """A draw of input. Features that don't settle the input, such as means, are refused."""
        drawn = self.sample_emitted(steps, seed)
        frames = self.features.restore(drawn.frames) if self.features else drawn.frames
        if frames is None:
            raise InputError("This model's states emit features, from which no input follows.")
        return Sample(frames, drawn.states)

    def sample_emitted(self, steps: int, seed: int = 0) -> Sample:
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
        names: tuple[Sequence[str], Sequence[str]] = ((), ()),
    ) -> Self:
        """Baum-Welch from the present parameters, in place. `report` then says how it went.

        It stops early once an iteration gains less than `tolerance` a frame. Probabilities of 0
        stay 0. `frozen` names what to keep: "start", "transitions", "emission", or the emission's
        "means", "variances" or "weights"; or a part, as in "means:0:1" for state 0 and column 1.
        `names` may name the states and the columns for that.
        `labels` gives frames their states, with -1 for none.
        `pseudo_count` is added to every count, so that what the data lacks stays possible.
        After an error or a cancellation the model is as it was.
        """
        require_whole("iterations", iterations, 1)
        if self.is_partial:
            raise InputError("A partial model can't be trained, since its tables aren't whole.")
        given = as_many(sequences, lengths)
        data = self._check(given)._replace(labels=given.labels)
        if len(data.frames) == 0:
            raise InputError("There are no frames to learn from.")
        if not 0 <= pseudo_count < np.inf:
            raise InputError(f"'pseudo_count' must be a number from 0 up, not {pseudo_count}.")
        frozen, cells = [frozen] if isinstance(frozen, str) else frozen, None
        if any(":" in name for name in frozen):
            frozen, cells = (), find_cells(frozen, self._chain, self._emission, *names)
        priors = Priors(checked_frozen(frozen, self._emission), pseudo_count=pseudo_count)
        priors = self._emission.add_floors(priors, data)
        data = data.with_labels(labels, self.states)
        self._chain, self._emission, self.report = baum_welch(
            self._chain, self._emission, data, priors, iterations, tolerance, progress, cells
        )
        self.calibration = None  # It was measured for the old parameters.
        return self

    def _check(self, data: Sequences) -> Sequences:
        data = Sequences(self.checked(data.frames), data.offsets)
        if self.features:
            return data._replace(frames=self._emission.checked(self.features.apply(data).frames))
        return data

    def _lattice(self, data: Sequences) -> Lattice:
        return lattice_of(self._chain, self._emission, data, self.emission_weight)

    def _scores(self, data: Sequences, allow_impossible: bool) -> Floats:
        score = partial(inference.log_likelihoods, allow_impossible=allow_impossible)
        shards = data.in_shards(self.states, lambda shard: score(self._lattice(shard)))
        return np.concatenate(list(shards))

    def _paths(self, data: Sequences, method: str) -> inference.Paths:
        return find_paths(self._lattice, self.states, data, method)

    def _posteriors(self, data: Sequences) -> Floats:
        steps, filled = len(data.frames), 0
        require_memory(steps * self.states * 8, "{:,} steps × {:,} states", steps, self.states)
        table = np.empty((steps, self.states))

        def smooth(shard: Sequences) -> Floats:
            lattice = self._lattice(shard)
            return lattice.sum_by_label(inference.posteriors(lattice).states)

        for part in data.in_shards(self.states, smooth):
            if len(part) == steps:
                return part
            table[filled : filled + len(part)] = part
            filled += len(part)
        return table
