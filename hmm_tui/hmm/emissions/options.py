"""The options that shape a family's model, and the values that model selection tries."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hmm_tui.support.errors import InputError

Options = Mapping[str, Any]  # a value for each of a family's options, by name


class Option(NamedTuple):
    """A field of `Recipe`. Where the user leaves it open, model selection chooses a candidate."""

    name: str
    check: Callable[[str, Any], None]  # given the name and a user's value, raises if it is wrong
    candidates: tuple[Any, ...] = ()  # simplest first
    needs_labels: bool = False  # only held-out accuracy can judge it
    needs_channels: bool = False  # it means nothing for one channel
    # Where fits are cheap, the candidates are tried with each of these settings of other options.
    tried_with: tuple[Options, ...] = ()


def require_one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"'{name}' must be one of {', '.join(choices)}, not {value!r}.")


def require_share(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"'{name}' must be from 0 to 1, not {value}.")
