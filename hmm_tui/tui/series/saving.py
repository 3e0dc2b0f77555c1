"""Saving a result of the Series page in a file."""

from functools import partial
from pathlib import Path

from hmm_tui.formats.atomic import atomic_write, require_writable
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.dialogs.files import SaveFile
from hmm_tui.tui.page import Page
from hmm_tui.views.pages.series import FileExport

SAVING = "Saving"


def ask_to_save(page: Page, source: Path, export: FileExport) -> None:
    def save(path: Path, overwrite: bool) -> None:
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is the file that is open. Give another name.")
        require_writable(path, overwrite=overwrite)
        page.run_job(SAVING, partial(write, path, overwrite), report)

    def write(path: Path, overwrite: bool, progress: Progress) -> Path:
        with atomic_write(path, overwrite=overwrite) as file:
            for piece in export.encode(path):
                progress(Step("writing", 0, 0))
                file.write(piece)
        return path

    def report(path: Path) -> None:
        page.shell.tell(f"Saved {path}.")
        page.refresh_page()

    page.app.push_screen(SaveFile(export.title, save, value=export.name))
