"""How long work reports, and how it is stopped."""

from collections.abc import Callable
from typing import NamedTuple


class Step(NamedTuple):
    stage: str
    done: int
    total: int
    log_likelihood: float | None = None


class CancelledError(Exception):
    """Raised by a progress callback to stop the work that called it."""


Progress = Callable[[Step], None]


def silently(step: Step) -> None:
    """The progress callback of a caller who isn't watching."""
