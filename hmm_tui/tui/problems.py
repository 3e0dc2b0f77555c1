"""An error, worded for the app."""

from pathlib import Path

from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted


def problem_text(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        name = f": {quoted(Path(str(error.filename)).name)}" if error.filename else ""
        return f"{error.strerror}{name}."
    return str(error)
