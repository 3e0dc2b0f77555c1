"""The Model page: what the model has learnt, and where it came from."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import msgspec
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.jobs.kinds import Model
from hmm_tui.support.phrasing import percent
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.host import PageHost, tool_command
from hmm_tui.tui.model import managing
from hmm_tui.tui.model.picture import PicturePane
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.textual_internals import release_keys
from hmm_tui.tui.widgets.heat_map import HeatMap
from hmm_tui.tui.widgets.inputs import LineInput
from hmm_tui.tui.widgets.lines import TextPane, set_titles
from hmm_tui.tui.widgets.painting import Across, Down
from hmm_tui.views.columns import wrap_hanging
from hmm_tui.views.heat_map import transition_grid
from hmm_tui.views.model_tables import model_tables
from hmm_tui.views.pages.model import ModelView
from hmm_tui.views.printable import printable

_NARROWEST_CARD, _WIDEST_CARD = 29, 76
_LINES_FOR_ORIGIN = 4


class ModelPage(Page):
    HELP = """The heat map has the probability, in %, of going from the row's tag or state to the
    column's. A dot is one too small to print, and an empty cell is impossible. Beside it is
    the row's own card: a tag's typical words, or a state's distribution and how long a visit lasts.

    A word-aware or trigram tagger also looks at the word or the tag before, so its map is the
    average over those. Look a word up to see which tags it had in training.

    Saved models can be imported, exported, renamed and deleted here; ^O switches between them."""
    DEFAULT_CSS = """
    ModelPage #left { width: 50%; }
    ModelPage #right { width: 1fr; }
    ModelPage TextPane.pane { height: 1fr; padding: 0 0 0 1; }
    ModelPage PicturePane.pane { height: 3fr; }
    ModelPage LineInput.pane, ModelPage LineInput.pane:focus {
        height: 3; padding: 0 1; background: $background; background-tint: transparent;
        border: round $foreground 30%;
    }
    ModelPage LineInput.pane:focus { border: round $primary; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "look_up", "Word", tooltip="Look a word up"),
        Binding("c", "next_class", "Class", tooltip="Show the next class's HMM"),
        Binding("s", "sample", "Sample", tooltip="Draw a sample from the model"),
        Binding("f", "forecast", "Forecast", tooltip="Forecast the next states"),
        Binding("ctrl+d", "details", "Tables", tooltip="Show all of the model's tables"),
        Binding("i", "import", "Import", tooltip="Import a model file"),
        Binding("r", "rename", "Rename", tooltip="Rename a saved model"),
        Binding("d", "delete", "Delete", tooltip="Delete a saved model"),
        Binding("ctrl+x", "export", "Export", tooltip="Export the model to a file"),
        Binding("escape", "leave_word", "Back"),
        Binding("tab", "app.focus_next", show=False, tooltip="Go to the next pane, to scroll it"),
    ]

    def compose(self) -> ComposeResult:
        self._map, self._card, self._origin = (
            HeatMap(),
            TextPane(classes="pane"),
            TextPane(classes="pane"),
        )
        self._word = LineInput(placeholder="Press w, and type", classes="pane")
        release_keys(self._word, "ctrl+d")
        self._picture = PicturePane()
        self._picture.display = False
        self._left = Down(self._map, self._picture, self._origin, id="left")
        self._model: Model | None = None
        self._view: ModelView | None = None
        self._hmm = 0  # which of the model's HMMs is on show
        self._card_for: tuple[int, str] | None = None  # the row and the word looked up
        set_titles(self._word, "Look up a word")
        yield Across(self._left, Down(self._word, self._card, id="right"))

    def refresh_page(self) -> None:
        model = self.session.model
        if model is not self._model:
            self._model, self._hmm, self._view, self._word.value = model, 0, None, ""
            self._show_hmm()
            self.focus_page()
            self.refresh_bindings()
        set_titles(self._origin, f"About {self.session.model_name}")
        self._origin.draw(partial(_origin_lines, model))

    def focus_page(self) -> None:
        self.screen.set_focus(self._overview)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave_word":
            return not self._overview.has_focus
        view = self._view
        available = {
            "look_up": view and view.draw_word,
            "next_class": view and view.hmms > 1,
            "sample": view and view.sample,
            "forecast": view and view.forecast,
        }
        return bool(available.get(action, True))

    def commands(self) -> Iterator[Command]:
        for tool in self._view.list_tools(self._overview.row) if self._view else ():
            yield tool_command(self, tool)

    def on_resize(self) -> None:
        if self._picture.display:
            self._left.styles.width = "65%"
        elif grid := self._map.grid:
            width, height = self.app.size.width, self.app.size.height - 3
            card = min(max(width * 3 // 10, _NARROWEST_CARD), width // 2)
            left = min(max(grid.ideal_width + 3, width // 2, width - _WIDEST_CARD), width - card)
            if self._map.lines_for(left) > height and width > 120:
                left = width - 2 * card // 3
            self._left.styles.width = left
            lines = self._map.lines_for(left) + 2
            self._map.styles.height = max(min(lines, height - _LINES_FOR_ORIGIN), 4)

    def on_heat_map_moved(self) -> None:
        self._word.value = ""
        self._show_cell()

    def on_picture_pane_moved(self) -> None:
        self._show_cell()

    def on_input_changed(self) -> None:
        self._show_cell()

    def on_input_submitted(self) -> None:
        self._word.select_all()

    def action_look_up(self) -> None:
        self.screen.set_focus(self._word)

    def action_leave_word(self) -> None:
        self._word.value = ""
        self.focus_page()

    def action_next_class(self) -> None:
        if self._view:
            self._hmm = (self._hmm + 1) % self._view.hmms
            self._show_hmm()

    def action_sample(self) -> None:
        if self._view and self._view.sample:
            self._view.sample(PageHost(self))

    def action_forecast(self) -> None:
        if self._view and self._view.forecast:
            self._view.forecast(PageHost(self), self._overview.row)

    def action_details(self) -> None:
        title = f"The tables of {self.session.model_name}"
        self.app.push_screen(Viewer(title, *model_tables(self.session.model)))

    def action_import(self) -> None:
        managing.import_model(self.shell)

    def action_export(self) -> None:
        managing.export_model(self.shell)

    def action_rename(self) -> None:
        managing.rename_model(self.shell)

    def action_delete(self) -> None:
        managing.delete_model(self.shell)

    @property
    def _overview(self) -> HeatMap | PicturePane:
        return self._picture if self._picture.display else self._map

    def _show_hmm(self) -> None:
        view = self._view = self.session.pages.view_model(self.session.model, self._hmm)
        self._card_for, self._word.display = None, bool(view.draw_word)
        self._map.display = view.transitions is not None
        self._picture.display = view.transitions is None
        if view.transitions is None:
            self._picture.show_view(view)
        else:
            grid = transition_grid(view.rows, view.transitions)
            self._map.show(grid, view.first_row, int(grid.values[view.first_row].argmax()))
        self.on_resize()
        self._show_cell()

    def _show_cell(self) -> None:
        view, row = self._view, self._overview.row
        if view is None:
            return
        if view.transitions is not None:
            column = self._map.column
            value = float(view.transitions[row, column])
            share = "100%" if value == 1 else percent(value)
            set_titles(self._map, view.title, f"{view.rows[row]} → {view.rows[column]} {share}")
        word = self._word.value.strip()
        if self._card_for == (row, word):
            return
        self._card_for = row, word
        set_titles(self._card, word or view.rows[row])
        if word and view.draw_word:
            self._card.draw(partial(view.draw_word, word))
        else:
            self._card.draw(partial(view.draw_card, row))


def _origin_lines(model: Model, width: int) -> Iterator[Text]:
    yield from wrap_hanging("", printable(model.summary), width, "bold")
    facts = {name: text for name, text in msgspec.structs.asdict(model.provenance).items() if text}
    if description := facts.pop("description", ""):
        yield from wrap_hanging("", printable(description), width)
    if not (facts or description):
        yield Text("Its file doesn't say where it came from.", "dim")
    for name, text in facts.items():
        for line in wrap_hanging(name.replace("_", " ").ljust(11), printable(text), width):
            line.stylize("dim", 0, 11)
            yield line
