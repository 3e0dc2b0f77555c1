"""What kind of model to train, and the checked data to train it on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.baum_welch import ITERATIONS
from hmm_tui.hmm.emissions.base import gaps_in
from hmm_tui.hmm.emissions.categorical import checked_symbols
from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.hmm.emissions.numeric import checked_numbers
from hmm_tui.hmm.emissions.poisson import checked_counts
from hmm_tui.hmm.sequences import ManySequences, Sequences, joined, require_whole
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_COMPONENTS, MAX_STATES, MAX_SYMBOLS, require_memory
from hmm_tui.support.phrasing import counted

COVARIANCES = ("diagonal", "full")
TOPOLOGIES = ("ergodic", "left-to-right")


@dataclass(frozen=True)
class Recipe:
    """What is left as None is chosen from the training data."""

    family: str | None = None
    symbols: int | None = None  # how many a categorical model knows
    covariance: str | None = None
    components: int | None = None  # of a mixture
    pooling: float | None = None  # the share of each covariance that is the average of them all
    topology: str | None = None
    unlabelled_weight: float | None = None  # in the emissions, where some frames have labels
    restarts: int = 12
    iterations: int = ITERATIONS
    seed: int = 0

    def __post_init__(self) -> None:
        choices = {"family": tuple(FAMILIES), "covariance": COVARIANCES, "topology": TOPOLOGIES}
        for name, known in choices.items():
            if (value := getattr(self, name)) not in (None, *known):
                raise InputError(f"'{name}' must be one of {', '.join(known)}, not {value!r}.")
        for name, most in (("symbols", MAX_SYMBOLS), ("components", MAX_COMPONENTS)):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), 1, most)
        for name in "pooling", "unlabelled_weight":
            if (share := getattr(self, name)) is not None and not 0 <= share <= 1:
                raise InputError(f"'{name}' must be from 0 to 1, not {share}.")
        require_whole("restarts", self.restarts, 1)
        require_whole("iterations", self.iterations, 1)
        require_whole("seed", self.seed, 0)
        # An option that only one family has asks for that family.
        if self.family is None and (self.symbols or self.components):
            object.__setattr__(self, "family", "categorical" if self.symbols else "mixture")
        if self.components and self.family != "mixture":
            raise InputError(f"Only a mixture has components; a {self.family} model has none.")
        if (self.covariance or self.pooling) and self.family in ("categorical", "poisson"):
            raise InputError(f"A {self.family} model has no covariance.")

    @property
    def is_left_to_right(self) -> bool:
        return self.topology == "left-to-right"

    @property
    def is_normal(self) -> bool:
        return self.family in ("gaussian", "mixture")


DEFAULT_RECIPE = Recipe()


def training_batch(
    sequences: ManySequences, lengths: ArrayLike | None, recipe: Recipe, states: int
) -> Sequences:
    require_whole("states", states, 1, MAX_STATES)
    frames, offsets = joined(sequences, lengths)
    if recipe.family == "categorical":
        frames = checked_symbols(frames, recipe.symbols or MAX_SYMBOLS)
    else:
        frames = checked_counts(frames) if recipe.family == "poisson" else checked_numbers(frames)
    if len(frames) == 0:
        raise InputError("There are no frames to learn from.")
    if len(frames) < states:
        raise InputError(f"{states} states are too many for {counted(len(frames), 'frame')}.")
    empty = np.flatnonzero(gaps_in(frames).all(axis=0))
    if len(empty):
        where = f"Channel {empty[0] + 1}" if frames.ndim > 1 else "The data"
        raise InputError(f"{where} has only gaps, so there is nothing to learn from it.")
    if recipe.family == "categorical":
        symbols = recipe.symbols or int(frames.max()) + 1
        require_memory(states * symbols * 80, "{:,} states × {:,} symbols", states, symbols)
    if recipe.covariance == "full":
        matrices, channels = states * (recipe.components or 1), frames.shape[1]
        require_memory(matrices * channels**2 * 80, "full covariances of {:,} channels", channels)
    return Sequences(frames, offsets)
