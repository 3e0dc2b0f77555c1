"""Commands that copy or save what a page shows."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation
from hmm_tui.analysis.walk import Walk
from hmm_tui.formats.atomic import atomic_write
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.session.typed_input import TypedInput
from hmm_tui.tui.shell import Shell
from hmm_tui.views import export
from hmm_tui.views.trellis_export import TrellisExport


def label_commands(page: Page) -> Iterator[Command]:
    shell, typed = page.shell, page.session.typed
    wording = typed.reader.wording

    def then(done: Callable[[str], object]) -> Callable[[], None]:
        return partial(page.run_job, "Reading", partial(_format_labels, typed), done)

    yield Command(wording.copy, then(partial(_copy, shell, wording.copied)))
    yield Command(wording.save, then(lambda text: _save(shell, wording.file_name, lambda: text)))


def explanation_commands(
    shell: Shell, decoding: Decoding, explanation: Explanation
) -> Iterator[Command]:
    name = shell.session.model_name
    markdown = partial(export.explanation_markdown, decoding, explanation, name)
    svg = partial(export.explanation_svg, explanation, name)
    yield Command(
        "Export the explanation as Markdown", partial(_save, shell, "explanation.md", markdown)
    )
    yield Command("Export the explanation as SVG", partial(_save, shell, "explanation.svg", svg))
    yield Command(
        "Copy the explanation as Markdown",
        lambda: _copy(shell, "Copied the explanation.", markdown()),
    )


def trellis_commands(shell: Shell, walk: Walk, digits: int, *, in_logs: bool) -> Iterator[Command]:
    def text(format: str) -> str:
        return TrellisExport(walk.table, format, digits, in_logs).text()

    markdown, csv, latex = (partial(text, format) for format in ("markdown", "csv", "latex"))
    svg = partial(export.trellis_svg, walk, shell.session.model_name, in_logs=in_logs)
    yield Command("Export the trellis as Markdown", partial(_save, shell, "trellis.md", markdown))
    yield Command("Export the trellis as CSV", partial(_save, shell, "trellis.csv", csv))
    yield Command("Export the trellis as LaTeX", partial(_save, shell, "trellis.tex", latex))
    yield Command("Export the trellis as SVG", partial(_save, shell, "trellis.svg", svg))
    yield Command(
        "Copy the trellis as Markdown", lambda: _copy(shell, "Copied the trellis.", markdown())
    )


def _copy(shell: Shell, message: str, text: str) -> None:
    shell.copy_to_clipboard(text.rstrip("\n"))
    shell.tell(f"{message} If your terminal doesn't pass it on, save to a file instead.")


def _save(shell: Shell, name: str, content: Callable[[], str]) -> None:
    data = content().encode(errors="replace")

    def write(path: Path, overwrite: bool) -> None:
        with atomic_write(path, overwrite=overwrite) as file:
            file.write(data)
        shell.tell(f"Saved {path}.")

    shell.push_screen(SaveFile("Save", write, value=name))


def _format_labels(typed: TypedInput, progress: Progress) -> str:
    """A line a sentence, as word/TAG; or a line of states for each sequence."""
    lines = []
    for sentence in typed.onwards(0):
        progress(Step("", sentence.start, len(typed.text)))
        decoding = typed.decode(sentence)
        labels = [decoding.name(position) for position in range(len(decoding))]
        lines.append(typed.reader.format_labels(sentence, labels))
    return "".join(lines)
