"""Decoding any number of sequences, in shards on all cores."""

from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.baum_welch import lattice_of
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.sequences import Sequences
from hmm_tui.lattice import inference
from hmm_tui.lattice.base import BaseLattice
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import require_memory


class DecodedSequences(NamedTuple):
    states: Ints  # (frames,)
    confidence: Floats  # (frames,): the posterior of that state
    log_probabilities: Floats  # (sequences,): of each path
    log_likelihoods: Floats  # (sequences,)
    posteriors: Floats | None = None  # (frames, states), if they were asked for


def decode_sequences(
    chain: Chain, emission: Emission, data: Sequences, method: str, with_posteriors: bool
) -> DecodedSequences:
    _check_method(method)
    if with_posteriors:
        steps, states = len(data.frames), chain.states
        require_memory(steps * states * 16, "{:,} steps × {:,} states", steps, states)

    def decode(shard: Sequences) -> DecodedSequences:
        lattice = lattice_of(chain, emission, shard)
        # Viterbi goes first, so that its table is freed before the posteriors take their room.
        paths = inference.viterbi(lattice) if method == "viterbi" else None
        posteriors, log_likelihoods = inference.posteriors(lattice)[:2]
        paths = paths or _likeliest(lattice, posteriors)
        del lattice
        confidence = np.take_along_axis(posteriors, paths.states[:, None], axis=1)[:, 0]
        np.minimum(confidence, 1, out=confidence)
        kept = posteriors if with_posteriors else None
        return DecodedSequences(
            paths.states, confidence, paths.log_probabilities, log_likelihoods, kept
        )

    shards = list(data.in_shards(chain.states, decode))
    if len(shards) == 1:
        return shards[0]
    columns = (parts for parts in zip(*shards, strict=True) if parts[0] is not None)
    return DecodedSequences(*map(np.concatenate, columns))


def find_paths(chain: Chain, emission: Emission, data: Sequences, method: str) -> inference.Paths:
    """The paths alone, for which Viterbi needs no forward-backward pass."""
    _check_method(method)

    def find(shard: Sequences) -> inference.Paths:
        lattice = lattice_of(chain, emission, shard)
        if method == "viterbi":
            return inference.viterbi(lattice)
        return _likeliest(lattice, inference.posteriors(lattice).states)

    shards = list(data.in_shards(chain.states, find))
    if len(shards) == 1:
        return shards[0]
    return inference.Paths(*map(np.concatenate, zip(*shards, strict=True)))


def _check_method(method: str) -> None:
    if method not in ("viterbi", "posterior"):
        raise InputError(f"'method' must be 'viterbi' or 'posterior', not {method!r}.")


def _likeliest(lattice: BaseLattice, posteriors: Floats) -> inference.Paths:
    states = posteriors.argmax(axis=1)
    return inference.Paths(states, inference.score_paths(lattice, states))
