"""Runs a kind's job, and refuses the options that the job doesn't take.

A job is a function among a kind's `parts`. Its keyword-only parameters are its options, named as
their flags are: `left_to_right` for --left-to-right, and `class_` for --class. Options that
several jobs share can be a TypedDict, taken as `**options: Unpack[ThatDict]`.

    decode, score, forecast   (model, given: Input, **options) -> Results
    explain                   (model, given: Input, *, at: int, **options) -> Results
    show, sample              (model, **options) -> Results
    eval                      (model, name: str, given: Input, progress, **options) -> Results
    train                     (inputs, provenance, progress, **options) -> TrainingResult
    suits                     (inputs) -> Suitability: whether `train` could use them
    evaluate                  (model, given: Input, progress, **options) -> Trial
    cross_validate            (given: Input, progress, *, folds: int, **options) -> Trial
"""

import inspect
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, get_args

from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.kinds import Kind, Model, all_kinds, kind_of
from hmm_tui.support.errors import InputError


class Suitability(IntEnum):
    NO = 0
    POSSIBLE = 1  # if an option asks for this kind
    LIKELY = 2
    CERTAIN = 3  # by a mark that only this kind's inputs have


def run_job(model: Model, job: str, /, *arguments: Any, **options: Any) -> Any:
    return run_kind_job(kind_of(model), job, model, *arguments, **options)


def run_kind_job(kind: Kind, job: str, /, *arguments: Any, **options: Any) -> Any:
    """An option that is None or False wasn't given, so the job's own default holds."""
    options = _drop_unset(options)
    function = kind.part(job)
    for option in options:
        if not _takes_option(kind, job, option):
            raise _option_error(kind, job, option)
    return function(*arguments, **options)


def choose_kind(job: str, inputs: Sequence[Input], options: Mapping[str, object]) -> Kind:
    """For a job that starts with no model: the best suited kind that takes all the options.

    If none takes them all, it is the best suited, whose job will then name the option at fault.
    """
    suited: list[tuple[Suitability, Kind]] = []
    errors = []
    for kind in all_kinds():
        if job in kind.parts:
            try:
                suited.append((kind.part("suits")(inputs), kind))
            except InputError as error:  # It reads text, say, and was given a folder.
                errors.append(error)
    ranked = [kind for fit, kind in sorted(suited, key=lambda pair: -pair[0]) if fit]
    if not ranked:
        raise errors[0] if errors else InputError(f"No model can be trained on {inputs[0].name}.")
    for kind in ranked:
        if all(_takes_option(kind, job, option) for option in _drop_unset(options)):
            return kind
    return ranked[0]


def refuse_beside(option: str, /, **others: object) -> None:
    """For a job's own options that exclude each other. `option` was given."""
    if given := list(_drop_unset(others)):
        raise InputError(f"{_flag(given[0])} doesn't go with {_flag(option)}. Leave it out.")


def _drop_unset(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in options.items() if value is not None and value is not False
    }


def _takes_option(kind: Kind, job: str, option: str) -> bool:
    for parameter in inspect.signature(kind.part(job)).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.name == option:
            return True
        if parameter.kind is parameter.VAR_KEYWORD:
            groups = get_args(parameter.annotation)
            return not groups or option in groups[0].__annotations__
    return False


def _option_error(kind: Kind, job: str, option: str) -> InputError:
    takers = [
        other.plural
        for other in all_kinds()
        if job in other.parts and _takes_option(other, job, option)
    ]
    way_out = f"It is for {' and '.join(takers)}." if takers else "Leave it out."
    return InputError(f"{_flag(option)} doesn't go with {kind.noun}. {way_out}")


def _flag(option: str) -> str:
    return "--" + option.removesuffix("_").replace("_", "-")
