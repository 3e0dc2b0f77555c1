"""What the app remembers between runs."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.folders import user_folder
from hmm_tui.support.errors import InputError

_HISTORY_ENTRIES = 200
_LONGEST_ENTRY = 20_000


class HistoryEntry(msgspec.Struct, frozen=True):
    """An input, and the name of the model that read it."""

    text: str
    model: str
    is_series: bool = False


class Settings(msgspec.Struct, frozen=True):
    model: str = ""
    theme: str = ""
    history: tuple[HistoryEntry, ...] = ()  # the latest first


def read_settings() -> Settings:
    """A missing or damaged file gives the defaults, so that the app always starts."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Settings)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return Settings()


def remember(**changes: Any) -> None:
    """Reads the file again first, for another app may have written it."""
    before = read_settings()
    after = msgspec.structs.replace(before, **changes)
    if after != before:
        with suppress(OSError, InputError, UnicodeError):  # The app works in a read-only home.
            _path().parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(_path(), overwrite=True) as file:
                file.write(msgspec.json.encode(after))


def add_to_history(entry: HistoryEntry) -> None:
    """It takes the place of the same text, and of its own first lines."""
    if entry.text.strip() and len(entry.text) <= _LONGEST_ENTRY:
        lines = f"{entry.text}\n"
        others = (old for old in read_settings().history if not lines.startswith(f"{old.text}\n"))
        remember(history=(entry, *others)[:_HISTORY_ENTRIES])


def _path() -> Path:
    return user_folder() / "settings.json"
