"""An error, worded for the command line: with the option, or the command, that is the way out."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence

from hmm_tui.formats.atomic import AlreadyExistsError
from hmm_tui.support.errors import AmbiguousInputError, InputError

_join_arguments = subprocess.list2cmdline if os.name == "nt" else shlex.join


def describe_error(error: InputError, arguments: Sequence[str]) -> str:
    if isinstance(error, AlreadyExistsError):
        return f"{error} Choose another name, or add --force to replace it."
    if isinstance(error, AmbiguousInputError):
        choices = (
            f"{meaning.description}\n  hmm-tui "
            + quote_arguments(_set_options(arguments, meaning.options))
            for meaning in error.meanings
        )
        return "\n\n".join([str(error), *choices])
    if error.option:
        return f"{str(error).removesuffix('.')} ({error.option})."
    return str(error)


def quote_arguments(arguments: Sequence[str]) -> str:
    """As they would be typed in a shell."""
    return _join_arguments(arguments)


def _set_options(arguments: Sequence[str], options: Mapping[str, str | None]) -> list[str]:
    """The same arguments, with these options in place of any values that they had."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    kept = []
    remaining = iter(arguments[:end])
    for argument in remaining:
        flag, equals, _ = argument.partition("=")
        if flag not in options:
            kept.append(argument)
        elif not equals and options[flag] is not None:
            next(remaining, None)
    for flag, value in options.items():
        kept += [flag] if value is None else [flag, value]
    return [*kept, *arguments[end:]]
