"""How the Evaluate page shows a kind's cases. A case is the items from `first` up to `stop`."""

from abc import ABC, abstractmethod
from pathlib import Path

from rich.text import Text

from hmm_tui.views.pages.host import Host


class CaseView(ABC):
    @abstractmethod
    def describe(self, first: int, stop: int, width: int, *, aligns: bool) -> Text:
        """One line that says where the case is. With `aligns`, it is one of a list of such."""

    @abstractmethod
    def visit(self, host: Host, path: Path, item: int) -> None:
        """Opens the item on the page that explains it. `path` is what was evaluated."""

    def compare_classes(self, item: int) -> list[Text]:
        """Each class's score, where a whole sequence is classified. Else the path is explained."""
        return []
