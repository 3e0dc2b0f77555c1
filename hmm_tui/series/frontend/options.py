"""What a user may ask of training a series model, and which of it goes together."""

import re
from dataclasses import dataclass, field, replace

from hmm_tui.formats.tables.table import ANY_DIALECT, Dialect, split_names
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.roles import Roles
from hmm_tui.series.schema import read_names
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Provenance, Record
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe

_SIZES = re.compile(r"\s*(\d{1,9})(?:\s*(?:\.\.|-)\s*(\d{1,9}))?\s*")


@dataclass(frozen=True)
class SeriesOptions:
    roles: Roles = field(default_factory=Roles)
    states: int | range | None = None  # with a range, each size is tried
    recipe: Recipe = DEFAULT_RECIPE
    start: SeriesModel | None = None  # Baum-Welch goes on from its parameters
    frozen: tuple[str, ...] = ()
    state_names: tuple[str, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    dialect: Dialect = ANY_DIALECT
    repetitions: bool = False  # two states, for counting a repeated movement


def names_in(text: str | None) -> tuple[str, ...]:
    return split_names(text or "")


def sizes_in(text: str | None) -> int | range | None:
    if text is None:
        return None
    if not (found := _SIZES.fullmatch(text)):
        raise InputError(f"States must be a number, or a range like 2..8, not {quoted(text)}.")
    return range(int(found[1]), int(found[2]) + 1) if found[2] else int(found[1])


def check_options(options: SeriesOptions) -> None:
    roles, states = options.roles, options.states
    if roles.label and roles.class_column:
        raise InputError("Give a label column or a class column, not both.")
    if options.repetitions:
        if roles.label or roles.class_column or options.start or states not in (None, 2):
            raise InputError(
                "A model of repetitions has two states, and is trained afresh with no labels."
            )
        if replace(options.recipe, seed=0) != DEFAULT_RECIPE:
            raise InputError(
                "A model of repetitions has its own features and emissions, and needs no "
                "Baum-Welch. Leave those options out."
            )
        states = 2
    if options.frozen and not options.start:
        raise InputError("Parameters can be frozen only in a starting model.", option="--from")
    if roles.class_column and (options.start or not isinstance(states, int)):
        raise InputError(
            "One HMM a class is trained afresh, with one number of states.", option="--states"
        )
    if isinstance(states, range) and (roles.label or options.start or options.state_names):
        raise InputError("Sizes are compared only with no labels, names or starting model.")
    if states is None and not (roles.label or options.start):
        raise InputError(
            "Say what to learn from: a number of states to find, a range such as 2..8 to compare "
            "sizes, or else a column of labels.",
            option="--states or --label",
        )
    if roles.label and options.state_names:
        raise InputError("The labels name the states: give a label column or names, not both.")
    if options.state_names:
        count = options.start.hmm.states if options.start else states
        if len(options.state_names) != count:
            raise InputError(f"There are {len(options.state_names)} names for {count} states.")
        read_names(Record({"names": list(options.state_names)}), "names", len(options.state_names))
    if options.start:
        _check_start(options.start, states, options.recipe)


def _check_start(start: SeriesModel, states: int | range | None, recipe: Recipe) -> None:
    covariance = start.hmm.emission.option_values().get("covariance")
    if (
        states not in (None, start.hmm.states)
        or recipe.family not in (None, start.kind)
        or recipe.covariance not in (None, covariance)
        or recipe.components
        or recipe.lags is not None
        or recipe.topology
        or recipe.features is not None
        or recipe.emission_weight
        or recipe.min_stay not in (1, start.hmm.min_stay)
    ):
        raise InputError(
            f"The starting model ({start.summary}) settles the states, the features, the emission "
            "and the topology. Leave those options out."
        )
