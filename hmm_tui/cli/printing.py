"""Prints a job's results, each in the form that suits where it goes."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver
from hmm_tui.jobs.results import Note, Piece, Result


def print_results(results: Iterable[Result | Note], as_json: bool) -> None:
    """Each is printed as soon as it comes, so a stream is answered as it arrives."""
    for result in results:
        if isinstance(result, Note):
            output.note(result.text)
        elif as_json:
            output.write_json(result.as_json())
        else:
            _print_pieces(result.as_rich() if output.on_terminal() else result.as_plain())


def save_results(
    results: Iterable[Result | Note], file: Path | None, *, force: bool, as_json: bool
) -> None:
    """Writes them to the file, and then prints them. With no file, it goes to standard output."""
    saved = []
    for result in results:
        if isinstance(result, Note):
            output.note(result.text)
        else:
            saved.append(result)
    deliver(chain.from_iterable(result.as_file() for result in saved), file, force)
    if file:
        output.note(f"Wrote {file}")
        print_results(saved, as_json)


def _print_pieces(pieces: Iterable[Piece]) -> None:
    for piece in pieces:
        if isinstance(piece, Note):
            output.note(piece.text)
        elif isinstance(piece, bytes):
            deliver([piece])
        else:
            output.show(piece)
