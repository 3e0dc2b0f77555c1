"""One input as one model scores it: the lattice, and the evidence behind each of its scores.

Explanations know a model only through this, so words, syllables and frames share every view.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from hmm_tui.analysis.terminology import WORDS, Terminology
from hmm_tui.lattice.base import SILENT, Lattice

DOUBTFUL_BELOW = 0.8  # a posterior


class Fact(NamedTuple):
    """One line of evidence, such as a back-off level and its share, or a feature and its weight."""

    name: str
    value: str


class Evidence(NamedTuple):
    """Where one score came from. The summary is a whole clause, with no full stop."""

    summary: str
    facts: tuple[Fact, ...] = ()


class Side(NamedTuple):
    """One path's part in a term. `previous` is None at the first position; the score is a log."""

    previous: int | None
    state: int
    score: float


class Contribution(NamedTuple):
    """A part of the difference between the winner's and the loser's scores in one term.

    The clause is cited only if the log ratio is above 0. It must then show `figures`, the winner's
    and the loser's, of which the winner's must be the greater (so negate a distance).
    """

    log_ratio: float
    clause: str
    figures: tuple[float, float]
    about: tuple[int, ...]  # the positions of the tokens that it speaks of; none, for label order


class ScoredInput(ABC):
    """Positions count from 0. States are the lattice's, and several may share a label."""

    lattice: Lattice  # of one sequence
    labels: Sequence[str]
    terminology: Terminology = WORDS
    is_text = True  # Tokens are shown by their spelling. If not, by number, and paths as runs.
    emits_densities = False  # Densities may pass 1, and aren't called probabilities.

    def __len__(self) -> int:
        return self.lattice.steps

    @abstractmethod
    def token(self, position: int) -> str:
        """The word as the user spelt it, or a frame's observation in short."""

    @abstractmethod
    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        """Such as "học was 2 of the 5 V tokens". `previous` is None at the first position."""

    @abstractmethod
    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        """For the edge into `position`, which is from the start if `previous` is None."""

    def end_evidence(self, state: int, score: float) -> Evidence:
        """For stopping in `state`, where the lattice has end scores."""
        summary = "{label} ends the input with probability {probability:.3g}"
        return Evidence(summary.format(label=self.label_of(state), probability=math.exp(score)))

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> Sequence[Contribution]:
        """They add up to the difference of the scores. With none, the term is cited whole."""
        return ()

    def transition_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> Sequence[Contribution]:
        """As `emission_contributions`, for the edge into `position`."""
        return ()

    def label_of(self, state: int) -> str:
        label = int(self.lattice.label_of[state])
        return f"silent state {state + 1}" if label == SILENT else self.labels[label]

    def order_states(self) -> Sequence[int]:
        """For a trellis with a row for each state, silent ones too: all of them, from the top.

        A silent state comes after those that lead to it. By default there is a row for each label.
        """
        return ()

    def label_meaning(self, label: int) -> str | None:
        """Such as "noun" for N, where the labels are of a well-known set."""
        return None

    def is_unknown(self, position: int) -> bool:
        """Whether the model never saw this word, or the frame has a gap."""
        return False

    def readings(self, position: int) -> Sequence[str]:
        """Whole sentences for the reason, where a token was taken for another spelling."""
        return ()

    def notes(self, position: int) -> Sequence[str]:
        """Whole sentences for under an explanation, such as where its counts come from."""
        return ()
