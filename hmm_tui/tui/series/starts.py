"""Ways to begin: a sample where no file is open, and a model where none suits the file."""

from functools import partial

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.formats.folders import sample_path
from hmm_tui.tui.dialogs.chooser import MenuItem
from hmm_tui.tui.page import Page
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.kind import list_samples
from hmm_tui.views.pages.lists import ListColumn, SeriesList
from hmm_tui.views.pages.series import FittingModel, OpenFile
from hmm_tui.views.printable import printable

WELCOME = """
    Open a CSV or FASTA file to see its signal above the states that a model finds in it, with the
    reason for each frame's state. The samples are synthetic, and each has a model to match.
"""


def first_choices(page: Page) -> list[MenuItem]:
    samples = [
        MenuItem(sample.title, partial(page.open_file, sample_path(sample.name)), sample.remark)
        for sample in list_samples("series")
    ]
    return [MenuItem("Open a file", partial(page.shell.run_action, "pick_file"), "^F"), *samples]


def list_models(page: Page, file: OpenFile) -> SeriesList:
    shell = page.shell

    def use(fit: FittingModel) -> None:
        if fit.is_saved:
            shell.use_model(fit.name)
        else:
            page.session.use_model(fit.model, fit.name)

    def uses(*, is_certain: bool) -> list[MenuItem]:
        return [
            MenuItem(f"Use {fit.name}", partial(use, fit), fit.model.summary)
            for fit in file.fits
            if fit.is_certain == is_certain
        ]

    choices = [
        *uses(is_certain=True),
        MenuItem("Train a model on this file", partial(shell.open_file, file.path, "train")),
        *uses(is_certain=False),
        MenuItem("Pick another model", partial(shell.run_action, "models")),
    ]
    if cell_len(file.problem) > page.size.width - 4:
        tell = partial(shell.tell, file.problem, is_error=True)
        choices.append(MenuItem("Show the whole reason", tell))

    def go(index: int, place: FramePlace, is_chosen: bool) -> None:
        if is_chosen:
            choices[index].run()

    width = max(cell_len(choice.title) for choice in choices)
    columns = [
        ListColumn("", width, lambda at: printable(choices[at].title), is_name=True),
        ListColumn("", 40, lambda at: Text(choices[at].detail, "dim"), is_name=True),
    ]
    title = f"{page.session.model_name} doesn't suit this file"
    return SeriesList(
        title, "↑↓ Move · Enter Choose", len(choices), columns, go=go, lead=file.problem
    )
