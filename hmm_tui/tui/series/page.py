"""A file of readings, plotted above its states, with a cursor that explains each frame."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from hmm_tui.series.forecast import forecast
from hmm_tui.series.frontend.reports import forecast_table
from hmm_tui.tui import menus
from hmm_tui.tui.dialogs.checklist import Checklist
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.dialogs.viewer import Viewer
from hmm_tui.tui.page import Command, Page
from hmm_tui.tui.series import guide, starts
from hmm_tui.tui.series.frame import write_on_frame
from hmm_tui.tui.series.landmarks import Place
from hmm_tui.tui.series.loader import Loaded, Loader
from hmm_tui.tui.series.lower import LowerPanes
from hmm_tui.tui.series.open_sequence import Labelling, Track
from hmm_tui.tui.series.plot_widget import Plot
from hmm_tui.tui.series.saving import ask_to_save, export_commands
from hmm_tui.tui.widgets.offers import Offers
from hmm_tui.views.plot.picture import Options

_ROWS_FOR_LOWER_PANES = 16
_PLOT_SHARE = 0.66
_FORECAST_STEPS = 20
_NEED_STATES = ("jump", "method", "chances", "save", "export", "details", "scroll_why")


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
        self._loaded: Loaded | None = None
        self._instead: tuple[Place, int] | None = None
        self._is_full = self._was_away = False

    def compose(self) -> ComposeResult:
        # The offers cover the rest, which so has its size before there is anything to draw.
        yield from (self.plot, self.lower, self.offers)

    def on_mount(self) -> None:
        self.offers.show(starts.WELCOME, starts.first_choices(self))

    @property
    def track(self) -> Track | None:
        return self._loader.track

    @property
    def place(self) -> Place:
        return Place(self.track.sequence if self.track else 0, self.plot.frame)

    def refresh_page(self) -> None:
        was_away, self._was_away = self._was_away, False
        self._loader.follow_session(self.place, was_away=was_away)

    def open_file(
        self, path: Path, sequence: int | None = None, frame: int = 0, instead: str | None = None
    ) -> None:
        """Both count from 0. `instead` names the state to ask "why not that?" of."""
        place = None if sequence is None else Place(sequence, frame, frame + 1 if frame else 0)
        self._loader.read(path, place, may_switch=True, instead=instead)
        self.offers.show(f"Opening {path.name}…", ())

    def commands(self) -> Iterator[Command]:
        if self.track:
            yield from export_commands(self, self.track, self.lower)
            if found := self.track.decoded:
                yield Command("Forecast what follows this sequence", partial(self._forecast, found))
            train = partial(self.shell.open_file, self.track.opened.path, "train")
            yield Command("Train a model on this file", train)
            yield Command(
                "Read the file again",
                partial(self._loader.read, self.track.opened.path, self.place, may_switch=False),
            )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self.track or not self.plot.lanes:
            return False
        opened = self.track.opened
        if parameters[:1] == ("error",):
            return bool(opened.result and opened.result.landmarks.truth)
        return {
            "sequence": opened.recording.sequences > 1,
            "channels": len(self.plot.lanes.signals) > 1,
            "tab": len(self.lower.tabs) > 1,
        }.get(action, bool(opened.result) or action not in _NEED_STATES)

    def go(self, place: Place) -> None:
        if place.sequence == self.place.sequence:
            self.plot.go_to(place.frame, self.plot.view.around(*place[1:]) if place.stop else None)
        else:
            self._loader.open_sequence(place)

    def action_jump(self, kind: str, direction: int) -> None:
        if self.track and (result := self.track.opened.result):
            if place := result.landmarks.next(kind, self.place, direction):
                self.go(place)
            else:
                self.shell.tell(guide.NONE_FOUND[kind])

    def action_sequence(self, direction: int) -> None:
        self._loader.turn(direction)

    def action_frame(self) -> None:
        if track := self.track:
            note = f"A frame's number, from 1 to {len(track):,}:"
            prompt = Prompt(
                "Go to", lambda text: self.plot.go_to(track.frame_named(text)), note=note
            )
            self.app.push_screen(prompt)

    def action_method(self) -> None:
        self._loader.switch_method(self.place)

    def action_channels(self) -> None:
        plot = self.plot
        signals = plot.lanes.signals if plot.lanes else ()
        shown = frozenset(at for at, lane in enumerate(signals) if lane in plot.rows)

        def use(chosen: list[int]) -> None:
            plot.use(plot.options._replace(signals=frozenset(chosen)))

        names = [(lane.name, "") for lane in signals]
        checklist = Checklist("Channels to plot", names, plot.options.signals or shown, use)
        self.app.push_screen(checklist.add_class("aside"))

    def action_chances(self) -> None:
        are_shown = bool(self.plot.lanes and self.plot.lanes.chances in self.plot.rows)
        self.plot.use(self.plot.options._replace(chances=not are_shown))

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
        self.lower.explanation.scroll_reasons(lines)

    def action_choose(self) -> None:
        if self.lower.display:
            self.lower.choose()

    def action_details(self) -> None:
        self.lower.explain()
        self.lower.explanation.open_details()

    def action_save(self) -> None:
        if self.track:
            ask_to_save(self, self.track.opened)

    def action_export(self) -> None:
        if self.track:
            commands = export_commands(self, self.track, self.lower)
            self.app.push_screen(menus.exports(commands))

    def on_hide(self) -> None:
        self._was_away = True

    def on_resize(self) -> None:
        self._arrange()

    def on_click(self, event: events.Click) -> None:
        if tab := event.style.meta.get("tab"):
            self._open_tab(tab)

    def on_plot_changed(self) -> None:
        if self._instead and self._instead[0] != self.place:
            self._instead = None
        self.lower.follow(self.place, self._instead and self._instead[1])
        self._write_on_frame()

    def on_lower_panes_picked(self, event: LowerPanes.Picked) -> None:
        with self.shell.reporting():
            if place := event.listing.go(event.index, self.place, event.is_chosen):
                self.go(place)

    def _forecast(self, found: Labelling) -> None:
        ahead = forecast(found.model, found.decoding.posteriors[-1], _FORECAST_STEPS)
        title = f"After frame {len(found.states):,}"
        self.app.push_screen(Viewer(title, forecast_table(found.model, ahead)))

    def _open_tab(self, tab: str) -> None:
        self._is_full = False
        self._arrange()
        self.lower.activate(tab)
        self._write_on_frame()

    def _arrange(self) -> None:
        has_room = self.size.height >= _ROWS_FOR_LOWER_PANES
        self.lower.display = has_room and not self._is_full
        rows = self.plot.lanes.most_rows + 2 + (not self.plot.lanes.doubt) if self.plot.lanes else 0
        is_short = self.lower.display and rows < self.size.height * _PLOT_SHARE
        self.plot.styles.height = rows if is_short else "1fr"
        self.lower.set_class(is_short, "tall")

    def _write_on_frame(self) -> None:
        if self._loaded:
            active = self.lower.active if self.lower.display else ""
            write_on_frame(self.plot, self._loaded, self.lower.tabs, active)

    def _stopped(self, message: str) -> None:
        if self.track:
            self.shell.tell(message or "Cancelled.", is_error=bool(message))
        else:
            self.offers.show(starts.WELCOME, starts.first_choices(self), message)

    def _show(self, loaded: Loaded) -> None:
        before, self._loaded = self._loaded and self._loaded.track, loaded
        track, lanes, listings, _, place, instead = loaded
        opened = track.opened
        if not opened.result:
            listings = {"Models": starts.model_listing(self, opened), **listings}
        if not before or before.opened.schema != opened.schema:
            self.plot.options = Options()
        is_same = before and (before.opened.path, before.sequence) == (opened.path, track.sequence)
        self.offers.display, self.plot.can_focus = False, True
        self.plot.show(lanes, len(track), keeps_view=bool(is_same and place))
        self.go(place._replace(sequence=track.sequence) if place else Place(track.sequence, 0))
        self._arrange()
        names = track.decoded.names if track.decoded else ()
        self._instead = (self.place, names.index(instead)) if instead in names else None
        self.lower.show(track, listings, self.place, self._instead[1] if self._instead else None)
        self._write_on_frame()
        if self.shell.page is self:
            self.plot.focus()
            self.refresh_bindings()
            self.refresh_page()
