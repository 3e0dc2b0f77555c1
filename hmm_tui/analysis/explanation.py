"""Why this label and not that: two whole paths, and the terms that add up to their difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import Evidence, ScoredInput
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.lattice.base import Hop, Lattice
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError

Kind = Literal["start", "transition", "emission", "end"]
_KINDS: tuple[Kind, ...] = get_args(Kind)
_START, _TRANSITION, _EMISSION, _END = range(4)


class Term(NamedTuple):
    """One score on each path, as logs. A transition's position is the one that it leads into.

    A start, a transition or an end includes the silent states on its way: see `Explanation.hops`.
    """

    position: int
    kind: Kind
    path: float
    rival: float

    @property
    def difference(self) -> float:
        return self.path - self.rival


class Terms:
    """A list of terms, kept as arrays: on a long series, two paths may differ at every frame."""

    def __init__(self, positions: Ints, kinds: Ints, scores: Floats) -> None:
        self.positions, self._kinds, self._scores = positions, kinds, scores
        self.differences: Floats = scores[0] - scores[1]
        self.are_emissions: Bools = kinds == _EMISSION

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: int) -> Term:
        kind = _KINDS[self._kinds[index]]
        return Term(int(self.positions[index]), kind, *self._scores[:, index].tolist())

    def __iter__(self) -> Iterator[Term]:
        kinds = map(_KINDS.__getitem__, self._kinds.tolist())
        return map(Term, self.positions.tolist(), kinds, *self._scores.tolist())


_NO_TERMS = Terms(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((2, 0)))


@dataclass(frozen=True)
class Explanation:
    """Paths hold lattice states. `rival` is None if no path has the other label.

    The margin is below 0 only at a pinned position.
    """

    scored: ScoredInput
    position: int
    path: Ints
    rival: Ints | None
    rival_label: int | None
    margin: float
    terms: Terms
    posteriors: Floats  # each label's posterior at the position
    is_pinned: bool

    @property
    def label(self) -> int:
        return int(self.scored.lattice.label_of[self.path[self.position]])

    def name(self, path: Ints, position: int) -> str:
        return self.scored.labels[int(self.scored.lattice.label_of[path[position]])]

    @cached_property
    def changed(self) -> Ints:
        """The positions at which the rival has another label."""
        rival = self.path if self.rival is None else self.rival
        label_of = self.scored.lattice.label_of
        differing = np.flatnonzero(self.path != rival)
        changed: Ints = differing[label_of[self.path[differing]] != label_of[rival[differing]]]
        return changed

    def evidence(self, term: Term, path: Ints) -> Evidence:
        """What is behind a term's score on `path`, which is this explanation's path or rival."""
        state = int(path[term.position])
        previous = int(path[term.position - 1]) if term.position else None
        if term.kind == "emission":
            return self.scored.emission_evidence(term.position, state, previous)
        if term.kind == "end":
            return self.scored.end_evidence(state, float(self.scored.lattice.end_scores()[state]))
        return self.scored.transition_evidence(term.position, previous, state)

    def hops(self, term: Term, path: Ints) -> list[Hop]:
        """The edges that add up to a term's score on `path`, if it goes through silent states."""
        lattice, state = self.scored.lattice, int(path[term.position])
        if term.kind == "emission":
            return []
        if term.kind == "end":
            return lattice.silent_route(state, None)
        return lattice.silent_route(int(path[term.position - 1]) if term.position else None, state)


def explain(decoding: Decoding, position: int, instead: int | None = None) -> Explanation:
    """Against the best path with the label `instead` there; by default, with any other label."""
    scored, terminology = decoding.scored, decoding.scored.terminology
    if not 0 <= position < len(decoding):
        size = terminology.count_tokens(len(decoding))
        raise InputError(terminology.no_such_token.format(number=position + 1, size=size))
    if instead is not None:
        require_whole("instead", instead, 0, len(scored.labels) - 1)
    label = int(decoding.labels[position])
    if instead == label:
        raise InputError(
            terminology.already_labelled.format(number=position + 1, label=scored.labels[label])
        )
    free = decoding.unpinned_at(position)
    states, losses = free.trellis.losses_by_label(position)
    losses[label] = np.inf
    if instead is None and losses.min() < np.inf:
        instead = int(losses.argmin())

    path, rival, terms, margin = decoding.trellis.path, None, _NO_TERMS, np.inf
    if instead is not None and losses[instead] < np.inf:
        rival = free.trellis.path_through(position, int(states[instead]))
        terms = _differing_terms(scored.lattice, path, rival)
        # On a long input, the difference of two whole scores has lost digits that the terms keep.
        margin = float(terms.differences.sum())
    posteriors = free.posteriors[position]
    return Explanation(
        scored, position, path, rival, instead, margin, terms, posteriors, free is not decoding
    )


def _differing_terms(lattice: Lattice, path: Ints, rival: Ints) -> Terms:
    """Leaves out the scores that the two paths have in common."""
    differing = np.flatnonzero(path != rival)
    steps = np.arange(differing[0], min(differing[-1] + 2, len(path)))
    other_source = (path[steps - 1] != rival[steps - 1]) & (steps > 0)
    other_transition = other_source | (path[steps] != rival[steps])
    other_emission = lattice.emission_of[path[steps]] != lattice.emission_of[rival[steps]]
    if lattice.emissions_use_previous_state:
        other_emission |= other_source
    # Each step has two terms: the transition into it, then its emission.
    wanted = np.column_stack([other_transition, other_emission]).ravel()
    positions = np.repeat(steps, 2)[wanted]
    kinds = np.tile([_TRANSITION, _EMISSION], len(steps))[wanted]
    kinds[(positions == 0) & (kinds == _TRANSITION)] = _START
    scores = np.array(
        [np.column_stack(lattice.score_steps(way, steps)).ravel()[wanted] for way in (path, rival)]
    )
    if lattice.end is not None and path[-1] != rival[-1]:
        positions, kinds = np.append(positions, len(path) - 1), np.append(kinds, _END)
        scores = np.column_stack([scores, lattice.end_scores()[[path[-1], rival[-1]]]])
    return Terms(positions, kinds, scores)
