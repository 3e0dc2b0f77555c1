"""From a model and its sequences to the lattice, for decoding and training alike."""

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.base import Emission, Scores
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.lattice.base import Lattice


def lattice_of(
    chain: Chain, emission: Emission, data: Sequences, emission_weight: float = 1.0
) -> Lattice:
    """Scores each frame in each state. At a labelled frame, every other state is ruled out."""
    scores = emission.scores(data)
    if emission_weight != 1:
        scores = Scores(scores.table * emission_weight, scores.row)
    if data.labels is not None:
        labels = data.labels[:, None]
        is_open = (labels == UNLABELLED) | (labels == np.arange(chain.states))
        scores = Scores(np.where(is_open, scores.by_step(), -np.inf))
    return chain.lattice(scores, data.offsets)
