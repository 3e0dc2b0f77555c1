"""Starts the app, after the settings that must precede its import."""

import gc
import os
import sys
from pathlib import Path

from hmm_tui.support.errors import InputError


def start_app(model: str, path: Path | None) -> int:
    """Returns the exit status."""
    if not (all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))):
        raise InputError(
            "The app needs a terminal. In a pipe or a script, use a command such as "
            "'hmm-tui tag'; 'hmm-tui --help' lists them."
        )
    # Kitty's keyboard protocol loses an input method's text in some terminals.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    os.environ.setdefault("TEXTUAL_FPS", "400")  # So that a key press is drawn at once.
    gc.disable()  # until the app has started: collecting while it imports only costs time
    from hmm_tui.tui.launch import launch

    return launch(model, path)
