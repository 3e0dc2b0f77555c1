"""Decoding any number of sequences. Groups of whole sequences, or shards, run on all cores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.long_sequences import LONG_CELLS, smooth_in_blocks
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.lattice import inference
from hmm_tui.lattice.base import Lattice
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory

LatticeOf = Callable[[Sequences], Lattice]


class DecodedSequences(NamedTuple):
    states: Ints  # (frames,)
    confidence: Floats  # (frames,): the posterior of that state, calibrated if the model is
    log_probabilities: Floats  # (sequences,): of each path
    log_likelihoods: Floats  # (sequences,)
    posteriors: Floats | None = None  # (frames, states), if they were asked for


def decode_sequences(
    lattice_of: LatticeOf, states: int, data: Sequences, method: str, with_posteriors: bool
) -> DecodedSequences:
    """Viterbi for the path, and forward-backward for the confidence in each of its states."""
    _check_method(method)
    if with_posteriors:
        steps = len(data.frames)
        require_memory(steps * states * 16, "{:,} steps × {:,} states", steps, states)

    def decode(shard: Sequences) -> DecodedSequences:
        lattice = lattice_of(shard)
        # Viterbi goes first, so that its table is freed before the posteriors take their room.
        paths = best_labels(lattice) if method == "viterbi" else None
        is_long = lattice.sequences == 1 and lattice.steps * lattice.states > LONG_CELLS
        if paths and is_long and not with_posteriors:
            confidence, log_likelihoods = smooth_in_blocks(lattice, paths.states)
            return DecodedSequences(
                paths.states, confidence, paths.log_probabilities, log_likelihoods
            )
        posteriors, log_likelihoods = inference.posteriors(lattice)[:2]
        posteriors = lattice.sum_by_label(posteriors)
        paths = paths or _decode_posteriors(lattice, posteriors)
        del lattice
        confidence = np.take_along_axis(posteriors, paths.states[:, None], axis=1)[:, 0]
        np.minimum(confidence, 1, out=confidence)
        kept = posteriors if with_posteriors else None
        return DecodedSequences(
            paths.states, confidence, paths.log_probabilities, log_likelihoods, kept
        )

    shards = list(data.in_shards(states, decode))
    if len(shards) == 1:
        return shards[0]
    columns = (parts for parts in zip(*shards, strict=True) if parts[0] is not None)
    return DecodedSequences(*map(np.concatenate, columns))


def find_paths(lattice_of: LatticeOf, states: int, data: Sequences, method: str) -> inference.Paths:
    """The paths alone, for which Viterbi needs no forward-backward pass."""
    _check_method(method)

    def find(shard: Sequences) -> inference.Paths:
        lattice = lattice_of(shard)
        if method == "viterbi":
            return best_labels(lattice)
        return _decode_posteriors(
            lattice, lattice.sum_by_label(inference.posteriors(lattice).states)
        )

    shards = list(data.in_shards(states, find))
    if len(shards) == 1:
        return shards[0]
    return inference.Paths(*map(np.concatenate, zip(*shards, strict=True)))


def best_labels(lattice: Lattice) -> inference.Paths:
    """Viterbi's paths in the chain's states, which are the lattice's labels."""
    paths = inference.viterbi(lattice)
    if lattice.states == lattice.labels:
        return paths
    return paths._replace(states=lattice.label_of[paths.states])


def _check_method(method: str) -> None:
    if method not in ("viterbi", "posterior"):
        raise InputError(f"'method' must be 'viterbi' or 'posterior', not {method!r}.")


def _decode_posteriors(lattice: Lattice, posteriors: Floats) -> inference.Paths:
    """The most probable state of each frame, and the score of that path, which may be -inf."""
    states = posteriors.argmax(axis=1)
    path, stay = states, lattice.states // lattice.labels
    if stay > 1:  # A minimum stay has copies of each state, and the path goes through them in turn.
        steps, is_entry = np.arange(len(states)), np.diff(states, prepend=-1) != 0
        is_entry[lattice.first_steps] = True
        lasted = steps - np.maximum.accumulate(steps * is_entry)
        path = states * stay + np.minimum(lasted, stay - 1)
    return inference.Paths(states, inference.score_paths(lattice, path))
