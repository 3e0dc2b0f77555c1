"""Saving the decoded table, the segments and the explanation."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hmm_tui.formats.atomic import require_writable
from hmm_tui.support.errors import InputError
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.exports import explanation_commands
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.series.lower import LowerPanes
from hmm_tui.tui.series.open_file import Opened, save_decoded
from hmm_tui.tui.series.open_sequence import Track

SAVING = "Saving"


def ask_to_save(page: Page, opened: Opened, *, as_segments: bool = False) -> None:
    def save(path: Path, overwrite: bool) -> None:
        if path.exists() and opened.path.exists() and path.samefile(opened.path):
            raise InputError(f"{path} is the file that is open. Give another name.")
        require_writable(path, overwrite=overwrite)
        work = partial(save_decoded, opened, path, overwrite=overwrite, as_segments=as_segments)
        page.run_job(SAVING, work, partial(saved, path))

    def saved(path: Path, nothing: None) -> None:
        page.shell.tell(f"Saved {path}.")
        page.refresh_page()

    keeps_tabs = opened.path.suffix.lower() == ".tsv" and not as_segments
    what = "segments" if as_segments else "decoded"
    name = f"{opened.path.stem}-{what}{'.tsv' if keeps_tabs else '.csv'}"
    title = "Save the segments" if as_segments else "Save the table with its states"
    page.app.push_screen(SaveFile(title, save, value=name))


def export_commands(page: Page, track: Track, lower: LowerPanes) -> Iterator[Command]:
    if track.decoded:
        yield Command(
            "Save the segments as CSV", partial(ask_to_save, page, track.opened, as_segments=True)
        )
        lower.explain()
        if explanation := lower.explanation.explanation:
            yield from explanation_commands(page.shell, track.decoded.decoding, explanation)
