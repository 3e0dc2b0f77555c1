"""The user's own text inside a message: short, on one line, and with no control characters."""

from collections.abc import Sequence

_LONGEST = 40
_MOST = 20


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…")


def listed(texts: Sequence[str]) -> str:
    shown = ", ".join(map(quoted, texts[:_MOST]))
    return shown if len(texts) <= _MOST else f"{shown} and {len(texts) - _MOST:,} more"
