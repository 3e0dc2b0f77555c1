"""Commands that copy or save what a page shows."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation
from hmm_tui.analysis.walk import Walk
from hmm_tui.formats.atomic import atomic_write
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.session.labelled_text import labelled_text
from hmm_tui.views import export

if TYPE_CHECKING:
    from hmm_tui.tui.app import HmmApp


def label_commands(page: Page) -> Iterator[Command]:
    shell, document = page.shell, page.session.document
    noun = "tags" if document.is_text else "states"

    def then(done: Callable[[str], object]) -> Callable[[], None]:
        return partial(page.run_job, "Reading", partial(labelled_text, document), done)

    yield Command(f"Copy the {noun}", then(partial(_copy, shell, f"the {noun}")))
    yield Command(
        f"Save the {noun} to a file", then(lambda text: _save(shell, f"{noun}.txt", lambda: text))
    )


def explanation_commands(
    shell: "HmmApp", decoding: Decoding, explanation: Explanation
) -> Iterator[Command]:
    name = shell.session.model_name
    markdown = partial(export.explanation_markdown, decoding, explanation, name)
    return _commands(
        shell, "explanation", markdown, partial(export.explanation_svg, explanation, name)
    )


def trellis_commands(shell: "HmmApp", walk: Walk, *, in_logs: bool) -> Iterator[Command]:
    markdown = partial(export.trellis_markdown, walk.table, in_logs=in_logs)
    svg = partial(export.trellis_svg, walk, shell.session.model_name, in_logs=in_logs)
    return _commands(shell, "trellis", markdown, svg)


def _commands(
    shell: "HmmApp", noun: str, markdown: Callable[[], str], svg: Callable[[], str]
) -> Iterator[Command]:
    yield Command(f"Export the {noun} as Markdown", partial(_save, shell, f"{noun}.md", markdown))
    yield Command(f"Export the {noun} as SVG", partial(_save, shell, f"{noun}.svg", svg))
    yield Command(f"Copy the {noun} as Markdown", lambda: _copy(shell, f"the {noun}", markdown()))


def _copy(shell: "HmmApp", what: str, text: str) -> None:
    shell.copy_to_clipboard(text.rstrip("\n"))
    shell.tell(f"Copied {what}. If your terminal doesn't pass it on, save to a file instead.")


def _save(shell: "HmmApp", name: str, content: Callable[[], str]) -> None:
    data = content().encode(errors="replace")

    def write(path: Path, overwrite: bool) -> None:
        with atomic_write(path, overwrite=overwrite) as file:
            file.write(data)
        shell.tell(f"Saved {path}.")

    shell.push_screen(SaveFile("Save", write, value=name))
