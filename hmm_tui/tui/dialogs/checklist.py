"""A dialog in which several options can be ticked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget

from hmm_tui.tui.dialogs.dialog import Dialog
from hmm_tui.tui.textual_internals import release_keys
from hmm_tui.tui.widgets.lines import RowList
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.printable import printable


class Checklist(Dialog):
    """Each tick takes effect at once, so there is nothing to cancel."""

    HINT = "Space Tick · o Only · a All · Enter Done"
    DEFAULT_CSS = """
    Checklist RowList { height: auto; max-height: 75vh; }
    Checklist.aside { align: right top; background: $background 0%; }
    Checklist.aside > #frame { width: 46; margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick"),
        Binding("o", "only"),
        Binding("a", "all"),
        Binding("enter", "close"),
    ]

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[str, str]],
        ticked: Iterable[int],
        accept: Callable[[list[int]], object],
    ) -> None:
        """An option is a name and a remark. With the class `aside`, the page stays in view."""
        super().__init__(title)
        self._options, self._ticked, self._accept = options, set(ticked), accept
        self._rows = RowList()
        release_keys(self._rows, "enter")

    def body(self) -> Iterable[Widget]:
        yield self._rows

    def on_mount(self) -> None:
        widest = max((cell_len(name) for name, _ in self._options), default=0)
        self._rows.show(len(self._options), partial(self._row, widest))

    def on_row_list_chosen(self) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        self._keep(self._ticked ^ {self._rows.index})

    def action_only(self) -> None:
        self._keep({self._rows.index})

    def action_all(self) -> None:
        self._keep(set(range(len(self._options))))

    def _keep(self, ticked: set[int]) -> None:
        self._ticked = ticked
        self._accept([at for at in range(len(self._options)) if at in ticked])
        self._rows.refresh()

    def _row(self, widest: int, index: int, width: int) -> Text:
        name, remark = self._options[index]
        room = min(widest, width * 2 // 3 if remark else width - 6) + 2
        box = "[x] " if index in self._ticked else "[ ] "
        return Text.assemble(box, fit_to_width(Text(printable(name)), room), (remark, "dim"))
