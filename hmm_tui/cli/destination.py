"""Where a command's file goes: to the path after `-o`, or else to standard output."""

import sys
from collections.abc import Iterable
from pathlib import Path

from hmm_tui.cli import output
from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.folders import expand_home
from hmm_tui.support.errors import InputError
from hmm_tui.views.printable import printable


def file_in(target: Path | None) -> Path | None:
    """`-o -` stands for standard output."""
    return None if target is None or target == Path("-") else expand_home(target)


def require_apart(target: Path | None, *inputs: Path | None) -> None:
    if target and target.is_file() and any(path and target.samefile(path) for path in inputs):
        raise InputError(f"{target} is also an input, which would be lost. Choose another name.")


def deliver(pieces: Iterable[bytes], target: Path | None = None, force: bool = False) -> None:
    if target:
        with atomic_write(target, overwrite=force) as file:
            file.writelines(pieces)
        return
    for piece in pieces:
        if output.on_terminal():
            lines = piece.decode(errors="replace").splitlines()
            piece = "".join(f"{printable(line.expandtabs())}\n" for line in lines).encode()
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
