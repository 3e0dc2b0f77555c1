"""The pages, in the order of their tabs. Each is imported when it is first shown."""

from importlib import import_module
from typing import NamedTuple

from hmm_tui.tui.page import Page

# The page "Title" is the class `TitlePage` in `hmm_tui/tui/title/page.py`.
_PURPOSES = {
    "Tag": "Type a sentence or observations, and see why each gets its label",
    "Trellis": "Step through Viterbi, forward and backward; list the best paths",
    "Compare": "Two models on one input, and why they disagree",
    "Correct": "Fix the tags of a text or corpus, and retrain",
    "Series": "Plot and decode a CSV or FASTA file",
    "Model": "Look inside the model; import, rename and delete models",
    "Train": "Train a model on a corpus or a table",
    "Evaluate": "Score the model on a labelled file, and open its errors",
}
_KEYS = [f"F{number}" for number in range(2, 12)]  # F1 is the help, and F12 an example.


class Tab(NamedTuple):
    title: str
    purpose: str
    key: str  # "" once the function keys have run out

    @property
    def name(self) -> str:
        return self.title.lower()

    def new_page(self) -> Page:
        module = import_module(f"hmm_tui.tui.{self.name}.page")
        page: Page = getattr(module, f"{self.title}Page")(id=self.name)
        return page


TABS = {
    title.lower(): Tab(title, purpose, _KEYS[index] if index < len(_KEYS) else "")
    for index, (title, purpose) in enumerate(_PURPOSES.items())
}
PAGE_KEYS = f"{_KEYS[0]}-{_KEYS[: len(TABS)][-1]}"
