"""The entry point, where every error becomes a message."""

import atexit
import gc
import os
import sys

from hmm_tui.cli.output import note, on_terminal
from hmm_tui.cli.start import start_app
from hmm_tui.support.errors import InputError


def main(arguments: list[str] | None = None) -> None:
    # Commands make millions of small objects, and few cycles.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments is None:
        arguments = sys.argv[1:]
        atexit.register(gc.freeze)  # Collecting at exit would take longer than tagging a sentence.
    try:
        try:
            _run(arguments)
        finally:
            sys.stdout.flush()
    except InputError as error:
        from hmm_tui.cli.problems import describe_error

        _fail(describe_error(error, arguments))
    except MemoryError:
        _fail("There isn't enough memory for this. Split the input, or use a smaller model.")
    except OSError as error:
        # Otherwise Python flushes standard output again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            _fail(f"{error.filename or 'The output'}: {error.strerror}.")
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    # Loading the parser would be a tenth of the app's start. Shell completion has no terminal.
    if on_terminal() and (not arguments or (len(arguments) == 2 and arguments[0] == "-m")):
        sys.exit(start_app("".join(arguments[1:]), None))
    from hmm_tui.cli.program import run

    run(arguments)


def _fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(1)
