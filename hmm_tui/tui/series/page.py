"""A file of sequences, plotted above its states, with a cursor that explains each frame."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from hmm_tui.support.errors import InputError
from hmm_tui.tui import menus
from hmm_tui.tui.dialogs.checklist import Checklist
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.exports import explanation_commands
from hmm_tui.tui.host import tool_command
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.series import guide, starts
from hmm_tui.tui.series.frame import write_on_frame
from hmm_tui.tui.series.loader import LoadedSequence, Loader
from hmm_tui.tui.series.lower import LowerPanes
from hmm_tui.tui.series.plot_widget import Plot
from hmm_tui.tui.series.saving import ask_to_save
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.plot.picture import PlotOptions

_ROWS_FOR_LOWER_PANES = 16
_PLOT_SHARE = 0.66


class SeriesPage(Page):
    HELP = guide.HELP
    BINDINGS: ClassVar[list[BindingType]] = guide.BINDINGS
    DEFAULT_CSS = """
    SeriesPage { layers: default offers; }
    SeriesPage > Offers.pane { layer: offers; height: 100%; }
    SeriesPage > Plot.pane { height: 1fr; padding: 0; border-subtitle-align: left; }
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.plot, self.lower = Plot(classes="pane"), LowerPanes()
        self.offers = Offers(self, "Series")
        self.plot.can_focus = False
        self._loader = Loader(self, self._show, self._stopped)
        self._loaded: LoadedSequence | None = None
        self._asked = FramePlace(0, 0)  # the cursor's place, with any "why not that?" asked there
        self._is_full = self._was_away = False

    def compose(self) -> ComposeResult:
        # The offers cover the rest, which so has its size before there is anything to draw.
        yield from (self.plot, self.lower, self.offers)

    def on_mount(self) -> None:
        self.offers.show(starts.WELCOME, starts.first_choices(self))

    @property
    def place(self) -> FramePlace:
        return FramePlace(self._loaded.position if self._loaded else 0, self.plot.frame)

    def refresh_page(self) -> None:
        was_away, self._was_away = self._was_away, False
        self._loader.follow_session(self.place, was_away=was_away)

    def open_file(self, path: Path, place: FramePlace | None = None) -> None:
        self._loader.read(path, place, may_switch=True)
        self.offers.show(f"Opening {path.name}…", ())

    def commands(self) -> Iterator[Command]:
        if loaded := self._loaded:
            path = loaded.file.path
            yield from self._exports(loaded)
            yield from (tool_command(self, tool) for tool in loaded.sequence.tools)
            yield Command(
                "Train a model on this file", partial(self.shell.open_file, path, "train")
            )
            again = partial(self._loader.read, path, self.place, may_switch=False)
            yield Command("Read the file again", again)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._loaded:
            return False
        file, sequence = self._loaded.file, self._loaded.sequence
        available = {
            "jump": parameters and parameters[0] in file.landmarks,
            "sequence": len(file.names) > 1,
            "channels": len(sequence.tracks.signals) > 1,
            "tab": len(self.lower.tabs) > 1,
            "method": file.decode_again,
            "posteriors": sequence.tracks.posteriors,
            "save": file.save,
            "export": file.exports or sequence.decoding,
            "details": sequence.decoding,
            "scroll_why": sequence.decoding or sequence.panels,
        }
        return bool(available.get(action, True))

    def go(self, place: FramePlace) -> None:
        if place.sequence != self.place.sequence:
            self._loader.open_sequence(place)
            return
        view = self.plot.view.zoom_to(place.frame, place.stop) if place.stop else None
        self.plot.go_to(place.frame, view)
        self._asked = self.place._replace(instead=place.instead)

    def action_jump(self, landmark: str, direction: int) -> None:
        if self._loaded:
            if place := self._loaded.file.find_landmark(landmark, self.place, direction):
                self.go(place)
            else:
                self.shell.tell(guide.NONE_FOUND[landmark])

    def action_sequence(self, direction: int) -> None:
        self._loader.step_sequence(direction)

    def action_frame(self) -> None:
        frames = self.plot.view.frames

        def go(typed: str) -> None:
            digits = typed.translate(str.maketrans("", "", ", _"))
            if not (digits.isdecimal() and len(digits) < 20 and 1 <= int(digits) <= frames):
                raise InputError(f"Type a frame's number, from 1 to {frames:,}.")
            self.plot.go_to(int(digits) - 1)

        self.app.push_screen(Prompt("Go to", go, note=f"A frame's number, from 1 to {frames:,}:"))

    def action_method(self) -> None:
        self._loader.switch_method(self.place)

    def action_channels(self) -> None:
        plot = self.plot
        signals = plot.tracks.signals if plot.tracks else ()
        shown = frozenset(at for at, track in enumerate(signals) if track in plot.rows)

        def use(chosen: list[int]) -> None:
            plot.use(plot.options._replace(signals=frozenset(chosen)))

        names = [(track.name, "") for track in signals]
        checklist = Checklist("Channels to plot", names, plot.options.signals or shown, use)
        self.app.push_screen(checklist.add_class("aside"))

    def action_posteriors(self) -> None:
        are_shown = bool(self.plot.tracks and self.plot.tracks.posteriors in self.plot.rows)
        self.plot.use(self.plot.options._replace(posteriors=not are_shown))

    def action_full(self) -> None:
        self._is_full = not self._is_full
        self._arrange()

    def action_tab(self, direction: int) -> None:
        tabs = self.lower.tabs
        self._open_tab(
            tabs[(tabs.index(self.lower.active) + direction * self.lower.display) % len(tabs)]
        )

    def action_row(self, rows: int) -> None:
        if self.lower.display:
            self.lower.move(rows)

    def action_scroll_why(self, lines: int) -> None:
        self.lower.scroll_reasons(lines)

    def action_choose(self) -> None:
        if self.lower.display:
            self.lower.choose()

    def action_details(self) -> None:
        self.lower.explain()
        self.lower.explanation.open_details()

    def action_save(self) -> None:
        if self._loaded and (export := self._loaded.file.save):
            ask_to_save(self, self._loaded.file.path, export)

    def action_export(self) -> None:
        if self._loaded:
            self.app.push_screen(menus.exports_menu(self._exports(self._loaded)))

    def on_hide(self) -> None:
        self._was_away = True

    def on_resize(self) -> None:
        self._arrange()

    def on_click(self, event: events.Click) -> None:
        if tab := event.style.meta.get("tab"):
            self._open_tab(tab)

    def on_plot_changed(self) -> None:
        if self._asked._replace(instead="") != self.place:
            self._asked = self.place
        self.lower.follow(self._asked)
        self._write_on_frame()

    def on_lower_panes_picked(self, event: LowerPanes.Picked) -> None:
        with self.shell.reporting():
            if place := event.listing.go(event.index, self.place, event.is_chosen):
                self.go(place)

    def _exports(self, loaded: LoadedSequence) -> Iterator[Command]:
        for export in loaded.file.exports:
            yield Command(export.command, partial(ask_to_save, self, loaded.file.path, export))
        self.lower.explain()
        decoding, explanation = loaded.sequence.decoding, self.lower.explanation.explanation
        if decoding and explanation:
            yield from explanation_commands(self.shell, decoding, explanation)

    def _open_tab(self, tab: str) -> None:
        self._is_full = False
        self._arrange()
        self.lower.activate(tab)
        self._write_on_frame()

    def _arrange(self) -> None:
        has_room = self.size.height >= _ROWS_FOR_LOWER_PANES
        self.lower.display = (
            has_room and not self._is_full and not (self._loaded and not self.lower.tabs)
        )
        rows = (
            self.plot.tracks.most_rows + 2 + (not self.plot.tracks.doubt) if self.plot.tracks else 0
        )
        is_short = self.lower.display and rows < self.size.height * _PLOT_SHARE
        self.plot.styles.height = rows if is_short else "1fr"
        self.lower.set_class(is_short, "tall")

    def _write_on_frame(self) -> None:
        if self._loaded:
            active = self.lower.active if self.lower.display else ""
            write_on_frame(self.plot, self._loaded, self.lower.tabs, active)

    def _stopped(self, message: str) -> None:
        if self._loaded:
            self.shell.tell(message or "Cancelled.", is_error=bool(message))
        else:
            self.offers.show(starts.WELCOME, starts.first_choices(self), message)

    def _show(self, loaded: LoadedSequence) -> None:
        before, self._loaded = self._loaded, loaded
        file, index, sequence, place = loaded
        lists = sequence.lists
        if not file.model:
            lists = {"Models": starts.list_models(self, file), **lists}
        if not before or before.file.layout != file.layout:
            self.plot.options = PlotOptions()
        is_same = before and (before.file.path, before.position) == (file.path, index)
        self.offers.display, self.plot.can_focus = False, True
        self.plot.show(sequence.tracks, loaded.frames, keeps_view=bool(is_same and place))
        if not (place and (place.frame or place.stop)):
            place = sequence.first_place or place
        self.go(place._replace(sequence=index) if place else FramePlace(index, 0))
        self.lower.show(sequence, lists, self._asked)
        self._arrange()
        self._write_on_frame()
        if self.shell.page_name == self.id:
            self.plot.focus()
            self.refresh_bindings()
            self.refresh_page()
