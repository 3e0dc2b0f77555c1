"""Ways to begin: a sample where no file is open, and a model where none suits the file."""

from functools import partial

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.formats.folders import sample_path
from hmm_tui.tui.dialogs.chooser import Choice
from hmm_tui.tui.page import Page
from hmm_tui.tui.series.landmarks import Place
from hmm_tui.tui.series.listings import Field, Listing
from hmm_tui.tui.series.open_file import Opened
from hmm_tui.views.printable import printable

WELCOME = """
    Open a CSV or FASTA file to see its signal above the states that a model finds in it, with the
    reason for each frame's state. The samples are synthetic, and each has a model to match.
"""

_SAMPLES = (
    ("A wearable's readings", "synthetic-wearable.csv", "three channels, with true activities"),
    ("A knee during squats", "synthetic-knee.csv", "count the repetitions"),
    ("A stretch of DNA", "synthetic-dna.fa", "find the GC-rich regions"),
    ("Hand gestures", "synthetic-gestures.csv", "many sequences, one HMM for each class"),
)


def first_choices(page: Page) -> list[Choice]:
    samples = [
        Choice(title, partial(page.open_file, sample_path(name)), detail)
        for title, name, detail in _SAMPLES
    ]
    return [Choice("Open a file", page.shell.action_pick_file, "^F"), *samples]


def model_listing(page: Page, opened: Opened) -> Listing:
    shell = page.shell

    def uses(*, is_certain: bool) -> list[Choice]:
        return [
            Choice(f"Use {fit.name}", partial(shell.use_model, fit.name), fit.model.summary)
            for fit in opened.fits
            if fit.is_certain == is_certain
        ]

    choices = [
        *uses(is_certain=True),
        Choice("Train a model on this file", partial(shell.open_file, opened.path, "train")),
        *uses(is_certain=False),
        Choice("Pick another model", shell.action_models),
    ]
    if cell_len(opened.problem) > page.size.width - 4:
        tell = partial(shell.tell, opened.problem, is_error=True)
        choices.append(Choice("Show the whole reason", tell))

    def go(index: int, place: Place, is_chosen: bool) -> None:
        if is_chosen:
            choices[index].run()

    width = max(cell_len(choice.title) for choice in choices)
    fields = [
        Field("", width, lambda at: printable(choices[at].title), is_name=True),
        Field("", 40, lambda at: Text(choices[at].detail, "dim"), is_name=True),
    ]
    title = f"{page.session.model_name} doesn't suit this file"
    return Listing(
        title, "↑↓ Move · Enter Choose", len(choices), fields, go=go, lead=opened.problem
    )
