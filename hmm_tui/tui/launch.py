"""Starts the app in a terminal."""

import asyncio
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from hmm_tui.compute.jit import compiling
from hmm_tui.formats import settings
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.tui.app import HmmApp
from hmm_tui.tui.session.session import Session

# Steps × edges that the interpreted kernels get through in about a second.
_LARGEST_INTERPRETED_WORK = 1_500_000
_SECONDS_BEFORE_WARMING = 0.5
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Painting a screen makes thousands that die at once.


def launch(model: str, path: Path | None) -> int:
    """With no `model`, it takes the one that was used last. Returns the exit status."""
    with compiling(False):
        session, note = _first_session(model)
        app = HmmApp(session, path)
        app.call_later(_after_start, app, note)
        app.run()
    if threading.active_count() > 1:
        # Python's own shutdown would wait for a cancelled job, or unload code that it is running.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(app.return_code or 0)
    return app.return_code or 0


def _first_session(model: str) -> tuple[Session, str]:
    def session(name: str) -> Session:
        title = store.locate(name).stem
        return Session(store.load(name), title, largest_work=_LARGEST_INTERPRETED_WORK)

    if model:
        return session(model), ""
    try:
        return session(settings.read_settings().model or store.DEFAULT_MODEL), ""
    except InputError as error:
        settings.remember(model="")
        return session(store.DEFAULT_MODEL), f"The last model can't be opened. {error}"


def _after_start(app: HmmApp, note: str) -> None:
    for name in ("SIGTERM", "SIGHUP"):  # Leaves as ^Q does, with the terminal restored.
        with suppress(AttributeError, NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(getattr(signal, name), app.exit)
    if note:
        app.tell(note, is_error=True)
    app.set_timer(_SECONDS_BEFORE_WARMING, partial(_warm_up, app))


def _warm_up(app: HmmApp) -> None:
    from hmm_tui.tui.warm_up import warm_up

    def ready() -> None:
        gc.freeze()
        app.call_later(app.session.allow_large_inputs)

    # Otherwise a collection walks every imported object, in the middle of a key.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    warm_up(ready)
