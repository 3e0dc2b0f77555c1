"""The Model page: what the model has learnt, and where it came from."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import msgspec
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hmm_tui.jobs.model_file import Model
from hmm_tui.series.classes import ClassModel
from hmm_tui.series.model import SeriesModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import percent
from hmm_tui.text.model import TextModel
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.model import managing, series_tools, state_card
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.widgets.heat_map import HeatMap
from hmm_tui.tui.widgets.inputs import LineInput
from hmm_tui.tui.widgets.lines import Sheet, set_titles
from hmm_tui.tui.widgets.painting import Across, Down
from hmm_tui.views.columns import hanging
from hmm_tui.views.heat_map import transition_grid
from hmm_tui.views.model_tables import model_tables
from hmm_tui.views.printable import printable

_NARROWEST_CARD, _WIDEST_CARD = 29, 76
_LINES_FOR_ORIGIN = 4


class ModelPage(Page):
    HELP = """The heat map has the chance, in %, of going from the row's tag or state to the
    column's. A dot is a chance too small to print, and an empty cell is impossible. Beside it is
    the row's own card: a tag's typical words, or a state's distribution and how long a visit lasts.

    A word-aware or trigram tagger also looks at the word or the tag before, so its map is the
    average over those. Look a word up to see which tags it had in training.

    Saved models can be imported, exported, renamed and deleted here; ^O switches between them."""
    DEFAULT_CSS = """
    ModelPage #left { width: 50%; }
    ModelPage #right { width: 1fr; }
    ModelPage Sheet.pane { height: 1fr; padding: 0 0 0 1; }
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
            Sheet(classes="pane"),
            Sheet(classes="pane"),
        )
        self._word = LineInput(placeholder="Press w, and type", classes="pane")
        self._word._bindings.key_to_bindings.pop("ctrl+d", None)
        self._left = Down(self._map, self._origin, id="left")
        self._model: Model | None = None
        self._class = 0
        self._chain_facts: Floats | None = None
        self._carded: object = None
        set_titles(self._word, "Look up a word")
        yield Across(self._left, Down(self._word, self._card, id="right"))

    def refresh_page(self) -> None:
        model = self.session.model
        if model is not self._model:
            self._model, self._class = model, 0
            self._word.display, self._word.value = isinstance(model, TextModel), ""
            self._show_hmm()
            self.focus_page()
            self.refresh_bindings()
        set_titles(self._origin, f"About {self.session.model_name}")
        self._origin.draw(partial(_origin_lines, model))

    def focus_page(self) -> None:
        self.screen.set_focus(self._map)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave_word":
            return not self._map.has_focus
        if action in ("sample", "forecast"):
            return not isinstance(self._model, TextModel)
        kinds = {"look_up": TextModel, "next_class": ClassModel}
        return isinstance(self._model, kinds.get(action, object))

    def commands(self) -> Iterator[Command]:
        model = self.session.model
        if isinstance(model, TextModel):
            yield Command("Add a word list", partial(managing.add_word_list, self.shell, model))
        elif isinstance(model, SeriesModel):
            rename = partial(series_tools.rename_state, self, model, self._map.row)
            yield Command("Rename this state", rename)

    def on_resize(self) -> None:
        if grid := self._map.grid:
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
        self._class = (self._class + 1) % len(self.session.model.labels)
        self._show_hmm()

    def action_sample(self) -> None:
        series_tools.ask_for_sample(self, self._series_model())

    def action_forecast(self) -> None:
        series_tools.ask_for_forecast(self, self._series_model(), self._map.row)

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

    def _series_model(self) -> SeriesModel:
        model = self._model
        member = model.models[self._class] if isinstance(model, ClassModel) else model
        assert isinstance(member, SeriesModel)
        return member

    def _show_hmm(self) -> None:
        if isinstance(self._model, TextModel):
            grid = transition_grid(self._model.labels, self._model.tagger.transition_matrix())
            row = int(self._model.tagger.word_counts.sum(axis=0).argmax())
        else:
            model = self._series_model()
            grid, row = transition_grid(model.states, model.hmm.transitions), 0
            self._chain_facts = state_card.facts_of(model.hmm.chain)
        self._carded = None
        self._map.show(grid, row, int(grid.values[row].argmax()))
        self.on_resize()
        self._show_cell()

    def _show_cell(self) -> None:
        model, grid, row = self._model, self._map.grid, self._map.row
        if grid is None:
            return
        title = "Transitions, %: row → column"
        if isinstance(model, ClassModel):
            title = f"Class {model.classes[self._class]} · transitions, %"
        chance = float(grid.values[row, self._map.column])
        spelt = "100%" if chance == 1 else percent(chance)
        set_titles(
            self._map, title, f"{grid.labels[row]} → {grid.labels[self._map.column]} {spelt}"
        )
        word = self._word.value.strip()
        if self._carded == (row, word):
            return
        self._carded = row, word
        set_titles(self._card, word or grid.labels[row])
        if not isinstance(model, TextModel):
            assert self._chain_facts is not None
            card = partial(state_card.state_card, self._series_model(), row, self._chain_facts)
            self._card.draw(card)
        elif word:
            self._card.draw(partial(state_card.word_card, model, word))
        else:
            self._card.draw(partial(state_card.tag_card, model, row))


def _origin_lines(model: Model, width: int) -> Iterator[Text]:
    yield from hanging("", printable(model.summary), width, "bold")
    facts = {name: text for name, text in msgspec.structs.asdict(model.provenance).items() if text}
    if description := facts.pop("description", ""):
        yield from hanging("", printable(description), width)
    if not (facts or description):
        yield Text("Its file doesn't say where it came from.", "dim")
    for name, text in facts.items():
        for line in hanging(name.replace("_", " ").ljust(11), printable(text), width):
            line.stylize("dim", 0, 11)
            yield line
