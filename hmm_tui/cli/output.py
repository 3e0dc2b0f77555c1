"""Results to standard output, notes and progress to standard error.

Rich is imported only where something is drawn, which a pipe's reader shouldn't wait for.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.views.printable import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_PIPE_WIDTH = 200
_json = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())


def on_terminal() -> bool:
    return sys.stdout.isatty()


def show(*renderables: "RenderableType") -> None:
    """In colour on a terminal; plain, and with no padding after a line, in a pipe."""
    from rich.console import Console

    width = None if on_terminal() else _PIPE_WIDTH
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as drawn:
        for renderable in renderables:
            console.print(renderable)
    write("".join(line.rstrip(" ") + "\n" for line in drawn.get().split("\n")[:-1]))


def write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def encode_json(objects: Iterable[Any]) -> bytes:
    """A line for each object. Arrays become lists, and -inf becomes null."""
    return _json.encode_lines(objects)


def write_json(objects: Iterable[Any]) -> None:
    sys.stdout.buffer.write(encode_json(objects))
    sys.stdout.buffer.flush()


def note(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


@contextmanager
def announce_compilation() -> Iterator[None]:
    """Explains to a person, once, the pause while numba compiles kernels that aren't cached."""
    if not sys.stderr.isatty():
        yield
        return
    from hmm_tui.compute.jit import on_compilation

    @cache
    def announce() -> None:
        note("Compiling for this machine. It takes some seconds, and is kept for next time.")

    with on_compilation(announce):
        yield


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silently
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[score]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Reading", total=None, score="")

        def advance(step: Step) -> None:
            score = step.log_likelihood
            bar.update(
                task,
                description=printable(step.stage),
                completed=step.done,
                total=step.total or None,
                score="" if score is None else f"log-likelihood {score:,.3f}",
            )

        yield advance
