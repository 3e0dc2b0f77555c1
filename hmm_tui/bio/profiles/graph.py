"""The profile as a sparse lattice, for alignments and explanations.

N → B → M1 → M2 → … → E → C        B enters any match state, and any match or delete
    ↑     ↘ I1, D2 ↗  │            state leaves for E. B, E and the delete states are silent.
    └────── J ────────┘
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.bio.profiles.alphabets import Residues
from hmm_tui.bio.profiles.kernels import ANOTHER_DOMAIN, FLANKS
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.lattice.base import SILENT
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.support.arrays import Floats, Ints, log_of


class ProfileStates:
    """Their numbers. The emitting states come first, in the order of the profile's labels."""

    def __init__(self, positions: int) -> None:
        self.positions = positions
        self.matches = np.arange(positions)
        self.inserts = np.arange(positions, 2 * positions - 1)
        self.before, self.between, self.after = range(2 * positions - 1, 2 * positions + 2)
        self.emitting = self.after + 1
        self.begin, self.end = self.emitting, self.emitting + 1
        self.deletes = np.arange(self.end + 1, self.end + positions)  # from D2
        self.count = self.end + positions

    def position_of(self, state: int) -> int:
        """From 1; 0 for a state outside the domain."""
        if state < self.before:
            return state % self.positions + 1
        return state - self.end + 1 if state > self.end else 0

    def name(self, state: int) -> str:
        if self.before <= state <= self.end:
            return "NJCBE"[state - self.before]
        letter = "M" if state < self.positions else "I" if state < self.before else "D"
        return f"{letter}{self.position_of(state)}"


def build_lattice(
    profile: Profile, residues: Residues, offsets: Ints, length: int, *, one_domain: bool = False
) -> SparseLattice:
    """The flanks expect a sequence of `length` residues. Emissions are log probabilities."""
    states = ProfileStates(len(profile))
    another = 0.0 if one_domain else ANOTHER_DOMAIN
    flanks = FLANKS - 1 if one_domain else FLANKS
    move = flanks / (length + flanks)
    loop = 1 - move
    sources, targets, weights = _list_edges(profile, states, move, another)
    emission_of = np.full(states.count, SILENT)
    emission_of[: states.emitting] = 0
    emission_of[states.matches] = states.matches + 1
    graph = StateGraph(sources, targets, log_of(weights), emission_of, np.arange(states.count))
    start, end = np.zeros((2, states.count))
    start[[states.before, states.begin]] = loop, move
    end[[states.end, states.after]] = (1 - another) * move, move
    emissions = np.pad(profile.match_scores, ((0, 0), (1, 0))) + score_background(profile)[:, None]
    rows = residues.astype(np.int64)
    return SparseLattice(
        offsets, log_of(start), graph, np.ascontiguousarray(emissions), rows, end=log_of(end)
    )


def score_background(profile: Profile) -> Floats:
    """(letters,): the log probability of each, outside the match states. A stop costs nothing."""
    alphabet = profile.alphabet
    totals = (alphabet.shares > 0) @ alphabet.background
    return np.array([math.log(min(total, 1.0) or 1.0) for total in totals])


def _list_edges(
    profile: Profile, states: ProfileStates, move: float, another: float
) -> tuple[Ints, Ints, Floats]:
    matches, inserts, deletes, loop = states.matches, states.inserts, states.deletes, 1 - move
    mm, mi, md, im, ii, dm, dd = profile.transitions[1:-1].T
    groups: list[tuple[ArrayLike, ArrayLike, ArrayLike]] = [
        (states.before, states.before, loop),
        (states.before, states.begin, move),
        (states.begin, matches, profile.entries),
        (matches[:-1], matches[1:], mm),
        (matches[:-1], inserts, mi),
        (matches[:-1], deletes, md),
        (inserts, matches[1:], im),
        (inserts, inserts, ii),
        (deletes[:-1], matches[2:], dm[1:]),
        (deletes[:-1], deletes[1:], dd[1:]),
        (matches, states.end, 1.0),
        (deletes, states.end, 1.0),
        (states.end, states.between, another * loop),
        (states.end, states.begin, another * move),
        (states.between, states.between, loop),
        (states.between, states.begin, move),
        (states.end, states.after, (1 - another) * loop),
        (states.after, states.after, loop),
    ]
    edges = np.hstack([np.reshape(np.broadcast_arrays(*group), (3, -1)) for group in groups])
    sources, targets, weights = edges[:, edges[2] > 0]
    return sources.astype(np.int64), targets.astype(np.int64), weights
