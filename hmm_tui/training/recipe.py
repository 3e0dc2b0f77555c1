"""What kind of model to train, and the checked data to train it on."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from hmm_tui.hmm.baum_welch import ITERATIONS
from hmm_tui.hmm.emissions.base import Emission, gaps_in
from hmm_tui.hmm.emissions.families import DEFAULT_FAMILY, FAMILIES
from hmm_tui.hmm.emissions.options import Options, require_one_of, require_share
from hmm_tui.hmm.features import Feature
from hmm_tui.hmm.sequences import ManySequences, Sequences, as_many, require_whole
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_SPARSE_STATES, MAX_STATES
from hmm_tui.support.phrasing import format_count
from hmm_tui.wording.training import ModelName

TOPOLOGIES = ("ergodic", "left-to-right")
_FAMILY_OPTIONS = {option.name: option for family in FAMILIES.values() for option in family.options}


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
    lags: int | None = None  # the earlier frames that an autoregressive state reads
    features: tuple[str, ...] | None = None  # as `hmm/features.py` writes them; () for none
    min_stay: int = 1  # frames
    emission_weight: float | None = None  # against the transitions, in decoding

    def __post_init__(self) -> None:
        if self.features is not None:
            texts = self.features.split(",") if isinstance(self.features, str) else self.features
            parsed = tuple(_spell_feature(text) for text in texts if text.strip() != "none")
            object.__setattr__(self, "features", () if parsed == ("raw",) else parsed)
        require_whole("min_stay", self.min_stay, 1, MAX_SPARSE_STATES)
        if self.emission_weight is not None and not 0 < self.emission_weight <= 1:
            raise InputError("'emission_weight' must be above 0 and at most 1.")
        if self.family is not None:
            require_one_of("family", self.family, tuple(FAMILIES))
        if self.topology is not None:
            require_one_of("topology", self.topology, TOPOLOGIES)
        if self.unlabelled_weight is not None:
            require_share("unlabelled_weight", self.unlabelled_weight)
        require_whole("restarts", self.restarts, 1)
        require_whole("iterations", self.iterations, 1)
        require_whole("seed", self.seed, 0)
        given = {name: getattr(self, name) for name in _FAMILY_OPTIONS}
        for name, value in given.items():
            if value is not None:
                _FAMILY_OPTIONS[name].check(name, value)
        for name in filter(given.get, given):
            if self.family is None and name not in self.emission_options:
                # An option that the default family lacks asks for the family that has it.
                object.__setattr__(self, "family", _first_family_with(name))
        for name in filter(given.get, given):
            if name not in self.emission_options:
                raise InputError(f"The {self.emission_family.kind} family has no {name}.")

    @property
    def emission_family(self) -> type[Emission]:
        """The default one, while the family is open."""
        return FAMILIES[self.family or DEFAULT_FAMILY]

    @property
    def emission_options(self) -> Options:
        return {option.name: getattr(self, option.name) for option in self.emission_family.options}

    @property
    def is_left_to_right(self) -> bool:
        return self.topology == "left-to-right"

    def model_name(self, channels: int, *, with_topology: bool = False) -> ModelName:
        """Without the settings that change nothing."""
        family = self.emission_family
        untold = {
            option.name for option in family.options if option.needs_channels and channels < 2
        }
        if not (with_topology or self.is_left_to_right):
            untold.add("topology")
        if self.unlabelled_weight == 1:
            untold.add("unlabelled_weight")
        if self.min_stay == 1:
            untold.add("min_stay")
        if not self.pooling:
            untold.add("pooling")
        settings = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in untold}
        told = {name: value for name, value in settings.items() if value is not None}
        if features := told.pop("features", None):
            told["features"] = ",".join(features)
        return ModelName(family.full_name, told)


def _spell_feature(text: str) -> str:
    """Its columns are left as they are, since a table may yet turn their names into numbers."""
    steps, at, columns = text.partition("@")
    return f"{Feature.parse(steps)}{at}{columns.strip()}"


def _first_family_with(name: str) -> str:
    return next(
        kind for kind, family in FAMILIES.items() if _FAMILY_OPTIONS[name] in family.options
    )


DEFAULT_RECIPE = Recipe()


def check_training_data(
    sequences: ManySequences, lengths: ArrayLike | None, recipe: Recipe, states: int
) -> Sequences:
    require_whole("states", states, 1, MAX_STATES)
    data = as_many(sequences, lengths)
    family = recipe.emission_family
    if recipe.features and family.reads == "symbols":
        raise InputError("Features are computed from numbers, and these observations are symbols.")
    family = FAMILIES[DEFAULT_FAMILY] if recipe.features else family  # The input is any numbers.
    frames = family.check_training_frames(data.frames, recipe.emission_options)
    if len(frames) == 0:
        raise InputError("There are no frames to learn from.")
    if len(frames) < states:
        raise InputError(f"{states} states are too many for {format_count(len(frames), 'frame')}.")
    empty = np.flatnonzero(gaps_in(frames).all(axis=0))
    if len(empty) and frames.ndim > 1:
        raise InputError(
            f"Channel {empty[0] + 1} has only gaps, so there is nothing to learn from it."
        )
    if len(empty):
        raise InputError("The data has only gaps, so there is nothing to learn from it.")
    return data._replace(frames=frames)
