"""Every label's scores at one position, with the neighbours left as they were decoded."""

from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import Evidence


class Candidate(NamedTuple):
    """Scores are logs. `leaving` is None at the end of an input."""

    label: int
    state: int
    emission: float
    entering: float
    leaving: float | None
    chance: float


def candidates(decoding: Decoding, position: int) -> list[Candidate]:
    """The decoded label, then the others by their chance."""
    lattice, path = decoding.scored.lattice, decoding.trellis.path
    labels = np.arange(lattice.labels)
    states = path[position] - decoding.labels[position] + labels
    emissions = lattice.emissions_at(position)
    if position == 0:
        entering = lattice.start[states]
    else:
        entering = lattice.transitions.at(position)[path[position - 1]]
        if lattice.pair_emissions:
            emissions = emissions + lattice.pair_emissions.at(position)[path[position - 1]]
    if position + 1 < len(decoding):
        leaving = lattice.transitions.at(position + 1)[states, decoding.labels[position + 1]]
    else:
        leaving = np.full(len(labels), None)
    posteriors = decoding.unpinned_at(position).posteriors[position]
    columns = (labels, states, emissions, entering, leaving, posteriors)
    found = [Candidate(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    return sorted(found, key=lambda each: (each.label != decoding.labels[position], -each.chance))


def evidence_for(decoding: Decoding, position: int, candidate: Candidate) -> list[Evidence]:
    """For the candidate's emission, its way in and, if it has one, its way out."""
    scored, path, lattice = decoding.scored, decoding.trellis.path, decoding.scored.lattice
    previous = int(path[position - 1]) if position else None
    found = [
        scored.emission_evidence(position, candidate.state, previous),
        scored.transition_evidence(position, previous, candidate.state),
    ]
    if candidate.leaving is not None:
        following = lattice.successor(candidate.state, int(decoding.labels[position + 1]))
        found.append(scored.transition_evidence(position + 1, candidate.state, following))
    return found
