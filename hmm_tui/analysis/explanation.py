"""Why this label and not that: two whole paths, and the terms that add up to their difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.scored_input import Evidence, ScoredInput
from hmm_tui.hmm.sequences import require_whole
from hmm_tui.lattice.dense import Lattice
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted

Kind = Literal["start", "transition", "emission"]
_KINDS: tuple[Kind, ...] = get_args(Kind)
_START, _TRANSITION, _EMISSION = range(3)


class Term(NamedTuple):
    """One score on each path, as logs. A transition's position is the one that it leads into."""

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
    """Paths hold lattice states. `rival` is None where every path that is asked for is impossible.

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
        return int(self.path[self.position]) % self.scored.lattice.labels

    def name(self, path: Ints, position: int) -> str:
        return self.scored.labels[int(path[position]) % self.scored.lattice.labels]

    @cached_property
    def changed(self) -> Ints:
        """The positions at which the rival has another label."""
        rival, labels = self.path if self.rival is None else self.rival, self.scored.lattice.labels
        differing = np.flatnonzero(self.path != rival)
        changed: Ints = differing[self.path[differing] % labels != rival[differing] % labels]
        return changed

    def evidence(self, term: Term, path: Ints) -> Evidence:
        """What is behind a term's score on `path`, which is this explanation's path or rival."""
        state = int(path[term.position])
        previous = int(path[term.position - 1]) if term.position else None
        if term.kind == "emission":
            return self.scored.emission_evidence(term.position, state, previous)
        return self.scored.transition_evidence(term.position, previous, state)


def explain(decoding: Decoding, position: int, instead: int | None = None) -> Explanation:
    """Against the best path with the label `instead` there; by default, with any other label."""
    scored = decoding.scored
    if not 0 <= position < len(decoding):
        size = counted(len(decoding), scored.token_noun)
        raise InputError(f"There is no {scored.token_noun} {position + 1}: the input has {size}.")
    if instead is not None:
        require_whole("instead", instead, 0, len(scored.labels) - 1)
    label = int(decoding.labels[position])
    if instead == label:
        raise InputError(
            f"{scored.token_noun.capitalize()} {position + 1} already has the "
            f"{scored.label_noun} {scored.labels[label]}. Ask about another."
        )
    free = decoding.unpinned_at(position)
    states, scores = free.trellis.best_by_label(position)
    scores[label] = -np.inf
    if instead is None and scores.max() > -np.inf:
        instead = int(scores.argmax())

    path, rival, terms, margin = decoding.trellis.path, None, _NO_TERMS, np.inf
    if instead is not None and scores[instead] > -np.inf:
        rival = free.trellis.path_through(position, int(states[instead]))
        terms = _terms(scored.lattice, path, rival)
        # On a long input, the difference of two whole scores has lost digits that the terms keep.
        margin = float(terms.differences.sum())
    posteriors = free.posteriors[position]
    return Explanation(
        scored, position, path, rival, instead, margin, terms, posteriors, free is not decoding
    )


def _terms(lattice: Lattice, path: Ints, rival: Ints) -> Terms:
    differing = np.flatnonzero(path != rival)
    steps = np.arange(differing[0], min(differing[-1] + 2, len(path)))
    other_label = path[steps] % lattice.labels != rival[steps] % lattice.labels
    other_source = (path[steps - 1] != rival[steps - 1]) & (steps > 0)
    other_edge = other_label | other_source
    other_emission = other_edge if lattice.pair_emissions else other_label
    # Two slots a step: the way in, then the emission.
    wanted = np.column_stack([other_edge | (steps == 0), other_emission]).ravel()
    positions = np.repeat(steps, 2)[wanted]
    kinds = np.tile([_TRANSITION, _EMISSION], len(steps))[wanted]
    kinds[(positions == 0) & (kinds == _TRANSITION)] = _START
    scores = np.array(
        [np.column_stack(lattice.scores_along(way, steps)).ravel()[wanted] for way in (path, rival)]
    )
    return Terms(positions, kinds, scores)
