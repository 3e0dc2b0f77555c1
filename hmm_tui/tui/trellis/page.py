"""The Trellis page."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.analysis.trellis_steps import TrellisTable, Values
from hmm_tui.analysis.walk import Walk
from hmm_tui.jobs.plan import whole_number
from hmm_tui.lattice.k_best import ScoredPath, k_best
from hmm_tui.support.arrays import Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.session import what_if
from hmm_tui.tui.trellis.grid import GridPane
from hmm_tui.tui.widgets.lines import RowList, TextPane, set_titles
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.tui.widgets.painting import Across
from hmm_tui.views.digits import DEFAULT_DIGITS, require_digits
from hmm_tui.views.trellis import MEANING, path_row, step_lines, step_title

_WIDTH_FOR_BOTH_PANES = 130
_SECONDS_A_STEP = 0.5
_WELCOME = "Watch Viterbi, forward and backward fill their tables, a cell at a time."


class TrellisPage(Page, can_focus=True):
    HELP = """The trellis of the Tag page's sentence: a row for each tag or state, and a column for
    each word or frame. The deeper a cell's shade, the nearer it is to the best in its column.
    The line is the best path, and the arrow in each cell is its back-pointer. With many tags, the
    best path's come first.

    Space starts with an empty table and fills it a cell at a time, showing every candidate, its
    arithmetic and the winner; then it traces the best path back. The arrow keys or a click go to
    any cell.

    Viterbi keeps the largest candidate. Forward adds them all up, and backward does so from the
    other end. The posterior is forward × backward, over the likelihood of the whole input."""
    DEFAULT_CSS = """
    TrellisPage > Across { height: 1fr; }
    TrellisPage TextPane.pane, TrellisPage RowList.pane { width: 1fr; height: 100%; }
    TrellisPage TextPane.pane { padding: 0 0 0 1; }
    TrellisPage RowList.pane { padding: 0; }
    """
    TAKES_TEXT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "advance(1)", "Step", tooltip="Take a step; at the end, start again"),
        Binding("n", "column", "Column", tooltip="Fill the next column"),
        Binding("p", "play", "Play", tooltip="Play the steps, or pause"),
        Binding(
            "v", "next_values", "Values", tooltip="Switch: Viterbi, forward, backward, posterior"
        ),
        Binding("l", "logs", "Logs", tooltip="Switch between probabilities and logs"),
        Binding("k", "paths", "Best paths", tooltip="Move among the k best paths, or leave them"),
        Binding("ctrl+x", "export", "Export", tooltip="Export the trellis"),
        Binding("backspace", "advance(-1)", "Back", tooltip="Take a step back"),
        Binding("enter,escape", "finish", "Finish", tooltip="Show the whole table"),
        Binding("ctrl+t", "pin", "Pin", tooltip="Pin the path to this cell, or unpin it"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo"),
        Binding("ctrl+y", "redo", show=False, tooltip="Redo"),
        Binding("right", "move(1, 0)", "Cell", key_display="←↑↓→", tooltip="Go to another cell"),
        Binding("left", "move(-1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("home", "move(-1000000000, 0)", show=False),
        Binding("end", "move(1000000000, 0)", show=False),
        Binding(
            "pagedown", "scroll_arithmetic(4)", show=False, tooltip="Scroll the candidates down"
        ),
        Binding("pageup", "scroll_arithmetic(-4)", show=False, tooltip="Scroll the candidates up"),
    ]

    def compose(self) -> ComposeResult:
        self._grid, self._arithmetic = GridPane(), TextPane(classes="pane")
        self._list = RowList(classes="pane")
        self._arithmetic.can_focus = self._list.can_focus = False
        self._walk: Walk | None = None
        self._values, self._in_logs, self._is_listing = Values.VITERBI, False, False
        self._k, self._digits = 10, DEFAULT_DIGITS
        self._paths: list[ScoredPath] = []
        self._is_playing = False
        self._offers = Offers(self, "Trellis")
        self._offers.display = False
        yield from (self._grid, Across(self._arithmetic, self._list), self._offers)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_A_STEP, self._play_on)

    def on_resize(self) -> None:
        self._draw()

    def on_hide(self) -> None:
        self._is_playing = False

    def refresh_page(self) -> None:
        selection, walk = self.session.selection, self._walk
        if selection is None:
            self._walk = None
        elif walk is None or walk.table.decoding is not selection.decoding:
            _, decoding, position = selection
            table = TrellisTable(decoding, self._values)
            self._walk, self._paths = Walk(table, position, int(decoding.labels[position])), []
        elif walk.phase == "done" and walk.position != selection.position:
            label = int(selection.decoding.labels[selection.position])
            walk.point_at(selection.position, walk.table.rows.index(label))
        self._draw()

    def open_file(self, path: Path) -> None:
        self.shell.open_text(path)

    def focus_page(self) -> None:
        self.screen.set_focus(self._offers.rows if self._offers.display else self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._offers.display or action in ("undo", "redo")

    def commands(self) -> Iterable[Command]:
        for values in Values:
            yield Command(f"Show the {values} values", partial(self._show_values, values))
        prompt = Prompt("How many best paths?", self._set_k, value=str(self._k))
        yield Command("List more or fewer best paths", partial(self.app.push_screen, prompt))
        prompt = Prompt("How many digits?", self._set_digits, value=str(self._digits))
        yield Command("Show more or fewer digits", partial(self.app.push_screen, prompt))
        yield from self._exports()

    def on_grid_pane_picked(self, event: GridPane.Picked) -> None:
        self._is_listing = False
        self._point_at(event.position, event.row)

    def on_row_list_highlighted(self) -> None:
        self._is_listing = True
        self._show_path()

    def action_move(self, columns: int, rows: int) -> None:
        if self._is_listing and rows:
            self._list.go_to(self._list.index + rows)
            self._show_path()
        elif walk := self._walk:
            path, row = self._path(walk), walk.row + rows
            position = max(0, min(walk.position + columns, len(path) - 1))
            if columns and walk.phase == "done" and path[walk.position] == walk.label:
                row = walk.table.rows.index(path[position])  # The cursor keeps to the path.
            self._point_at(position, row)

    def action_advance(self, steps: int) -> None:
        if self._walk:
            self._is_listing = False
            self._walk.advance(steps)
            self._after_step()

    def action_column(self) -> None:
        if self._walk:
            self._is_listing = False
            self._walk.advance_column()
            self._after_step()

    def action_finish(self) -> None:
        if self._walk:
            self._is_listing = False
            self._walk.finish()
            self._after_step()

    def action_play(self) -> None:
        self._is_playing = not self._is_playing
        self._play_on()

    def action_next_values(self) -> None:
        order = list(Values)
        self._show_values(order[(order.index(self._values) + 1) % len(order)])

    def action_logs(self) -> None:
        self._in_logs = not self._in_logs
        self._draw()

    def action_paths(self) -> None:
        self._is_listing = not self._is_listing
        if self._walk:
            self._walk.finish()
        self._after_step()

    def action_pin(self) -> None:
        if self._walk:
            if self._walk.table.is_silent(self._walk.label):
                raise InputError("A silent state emits nothing, so nothing can be pinned to it.")
            self.session.select(self._walk.position)
            what_if.toggle_pin(self.session, self._walk.label)

    def action_undo(self) -> None:
        self.session.undo()

    def action_redo(self) -> None:
        self.session.redo()

    def action_scroll_arithmetic(self, lines: int) -> None:
        self._arithmetic.action_move(lines)

    def action_export(self) -> None:
        from hmm_tui.tui import menus

        self.app.push_screen(menus.exports_menu(self._exports()))

    def _exports(self) -> Iterable[Command]:
        from hmm_tui.tui.exports import trellis_commands

        if self._walk is None:
            return ()
        return trellis_commands(self.shell, self._walk, self._digits, in_logs=self._in_logs)

    def _play_on(self) -> None:
        if self._is_playing and self.is_on_screen:
            self.action_advance(1)

    def _show_values(self, values: Values) -> None:
        self._values = values
        if old := self._walk:
            self._walk = Walk(TrellisTable(old.table.decoding, values), old.position, old.label)
        self._after_step()

    def _set_k(self, text: str) -> None:
        if not (text.isdecimal() and len(text) < 10):
            raise InputError("Type a whole number, such as 20.")
        self._paths = k_best(what_if.require_selection(self.session).decoding.trellis, int(text))
        self._k, self._is_listing = int(text), True
        self._draw()

    def _set_digits(self, text: str) -> None:
        self._digits = require_digits(whole_number(text))
        self._draw()

    def _point_at(self, position: int, row: int) -> None:
        if self._walk:
            self._walk.point_at(position, row)
            self._after_step()

    def _show_path(self) -> None:
        """The cursor goes to where the listed path first leaves the best one."""
        if (walk := self._walk) and self._paths:
            walk.finish()
            path = self._path(walk)
            position = int(
                next(iter((path != walk.table.decoding.labels).nonzero()[0]), walk.position)
            )
            self._point_at(position, walk.table.rows.index(path[position]))

    def _after_step(self) -> None:
        if self._walk and self._walk.phase == "done":
            self._is_playing = False
            self.session.select(self._walk.position)  # which draws the page
        else:
            self._draw()

    def _path(self, walk: Walk) -> Ints:
        if self._is_listing and self._paths:
            return walk.table.decoding.scored.lattice.label_of[self._paths[self._list.index].states]
        return walk.table.decoding.labels

    def _draw(self) -> None:
        walk, is_wide = self._walk, self.app.size.width >= _WIDTH_FOR_BOTH_PANES
        self._list.display = bool(walk) and (is_wide or self._is_listing)
        self._arithmetic.display = is_wide or not self._list.display
        if walk is None:
            self._offers.ask_for_input(_WELCOME)
            return
        if self._offers.display:
            self._offers.cover(False)
        if self._list.display:
            self._list_paths(walk)
        self._grid.show(walk, self._path(walk), in_logs=self._in_logs)
        decoding = walk.table.decoding
        place = decoding.scored.terminology.place_of_total.format(
            number=f"{walk.position + 1:,}", total=f"{len(decoding):,}"
        )
        if walk.phase != "done":
            place = f"step {walk.step + 1:,} of {walk.length:,} · Bksp Back · Enter Finish"
        title = f"{self._values[0].upper()}{self._values[1:]}"
        if self._in_logs:
            title += " (logs)"
        set_titles(self._grid, f"{title}: {MEANING[self._values]}", place)
        set_titles(self._arithmetic, step_title(walk))
        self._arithmetic.draw(partial(step_lines, walk, digits=self._digits, in_logs=self._in_logs))

    def _list_paths(self, walk: Walk) -> None:
        decoding, index = walk.table.decoding, self._list.index if self._is_listing else 0
        if not self._paths:
            self._paths, index = k_best(decoding.trellis, self._k), 0
        paths = self._paths
        self._list.show(
            len(paths),
            lambda index, width: path_row(decoding, paths[index], index + 1, width),
            heading=lambda width: Text("          log P  share  path"),
            index=index,
        )
        hint = "↑↓ Draw a path · k Leave" if self._is_listing else "k Move here"
        set_titles(self._list, f"The {format_count(len(paths), 'best path')}", hint)
