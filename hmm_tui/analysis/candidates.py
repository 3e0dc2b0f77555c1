"""Every label's scores at one position, with the neighbours left as they were decoded."""

from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import Evidence
from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.trellis import best_of_each_label
from hmm_tui.support.arrays import Floats, Ints

_IMPOSSIBLE = -1e300  # for -inf, so that one impossible score ranks above two


class Candidate(NamedTuple):
    """Scores are logs. At the last position, `leaving` is the end score, if the model has them."""

    label: int
    state: int
    emission: float
    entering: float
    leaving: float | None
    posterior: float


def candidates(decoding: Decoding, position: int) -> list[Candidate]:
    """The decoded label, then the others by their posterior.

    A label with several states is shown by the one that fits best between the neighbours.
    """
    lattice, path = decoding.scored.lattice, decoding.trellis.path
    states = lattice.alternatives(int(path[position]))
    scores = _score_between_neighbours(lattice, path, position, states)
    fit = np.full(lattice.states, -np.inf)
    fit[states] = np.maximum(scores, _IMPOSSIBLE).sum(axis=0)
    fit[path[position]] = np.inf
    states_shown = best_of_each_label(lattice, fit)
    emissions, entering, leaving = scores[:, states.searchsorted(states_shown)].tolist()
    if position + 1 == len(path) and lattice.end is None:
        leaving = [None] * lattice.labels
    posteriors = decoding.unpinned_at(position).posteriors[position].tolist()
    rows = zip(states_shown.tolist(), emissions, entering, leaving, posteriors, strict=True)
    found = [Candidate(label, *row) for label, row in enumerate(rows)]
    # Rounded, so that ties keep one order whichever kernels computed them.
    rounded = [float(f"{posterior:.9e}") for posterior in posteriors]
    decoded = decoding.labels[position]
    return sorted(found, key=lambda each: (each.label != decoded, -rounded[each.label]))


def _score_between_neighbours(lattice: Lattice, path: Ints, position: int, states: Ints) -> Floats:
    """(3, len(states)): each one's emission, its transition in, and its transition out."""
    steps = np.full_like(states, position)
    if position == 0:
        entering = lattice.start_scores()[states]
        emissions = lattice.emissions_at(0)[lattice.emission_of[states]]
    else:
        entering, emissions = lattice.score_moves(steps, path[steps - 1], states)
    if position + 1 == len(path):
        leaving = lattice.end_scores()[states]
    else:
        following = int(path[position + 1])
        targets = np.array([lattice.successor(state, following) for state in states.tolist()])
        leaving, _ = lattice.score_moves(steps + 1, states, targets)
    return np.array([emissions, entering, leaving])


def evidence_for(decoding: Decoding, position: int, candidate: Candidate) -> list[Evidence]:
    """For the candidate's emission, its way in and, if it has one, its way out."""
    scored, path, lattice = decoding.scored, decoding.trellis.path, decoding.scored.lattice
    previous = int(path[position - 1]) if position else None
    found = [
        scored.emission_evidence(position, candidate.state, previous),
        scored.transition_evidence(position, previous, candidate.state),
    ]
    if position + 1 < len(path):
        following = lattice.successor(candidate.state, int(path[position + 1]))
        found.append(scored.transition_evidence(position + 1, candidate.state, following))
    elif candidate.leaving is not None:
        found.append(scored.end_evidence(candidate.state, candidate.leaving))
    return found
