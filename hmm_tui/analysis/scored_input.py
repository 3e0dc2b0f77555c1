"""One input as one model reads it: the lattice, and the evidence behind each of its scores.

Explanations know a model only through this, so words, syllables and frames share every view.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from hmm_tui.lattice.dense import Lattice

DOUBTFUL_BELOW = 0.8  # a posterior


class Fact(NamedTuple):
    """One line of evidence, such as a back-off level and its share, or a feature and its weight."""

    name: str
    value: str


class Evidence(NamedTuple):
    """Where a score came from. The summary is a short clause with no full stop."""

    summary: str
    facts: tuple[Fact, ...] = ()


class ScoredInput(ABC):
    """Positions count from 0. States are the lattice's, so a state's label is state % labels."""

    lattice: Lattice  # of one sequence
    labels: Sequence[str]
    token_noun = "word"
    label_noun = "tag"
    emits_densities = False  # densities may pass 1, and aren't called probabilities

    def __len__(self) -> int:
        return self.lattice.steps

    @abstractmethod
    def token(self, position: int) -> str:
        """The word as the user spelt it, or a frame's readings in short."""

    @abstractmethod
    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        """Such as "học was 2 of the 5 V tokens". `previous` is None at the first position."""

    @abstractmethod
    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        """For the edge into `position`, which is from the start if `previous` is None."""

    def is_unknown(self, position: int) -> bool:
        """Whether the model never saw this word, or the frame has a gap."""
        return False
