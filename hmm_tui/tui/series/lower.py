"""Under the plot: the explanation and the lists, side by side where there is room."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.message import Message

from hmm_tui.tui.widgets.explanation import ExplanationPanes
from hmm_tui.tui.widgets.lines import RowList, TextPane, set_titles
from hmm_tui.tui.widgets.painting import Across
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.lists import SeriesList
from hmm_tui.views.pages.series import OpenSequence

WHY = "Why"
_WIDTH_FOR_BOTH = 140


class LowerPanes(Across):
    """A tab is a list or an explanation. The active one gets the up and down keys."""

    DEFAULT_CSS = """
    LowerPanes { height: 34%; min-height: 7; max-height: 18; }
    LowerPanes.tall { height: 1fr; max-height: 100%; }
    LowerPanes > RowList.pane { display: none; width: 1fr; height: 100%; padding: 0; }
    LowerPanes > TextPane.pane { display: none; width: 2fr; height: 100%; }
    LowerPanes > ExplanationPanes { width: 2fr; height: 100%; }
    LowerPanes.both > RowList.pane { min-width: 60; }
    LowerPanes.both > .pane.active, LowerPanes.both > .active > RowList.pane {
        border: round $primary;
    }
    """

    class Picked(Message):
        """`is_chosen` is for Enter, as against moving to a row."""

        def __init__(self, listing: SeriesList, index: int, *, is_chosen: bool) -> None:
            super().__init__()
            self.listing, self.index, self.is_chosen = listing, index, is_chosen

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.explanation = RowList(classes="pane"), ExplanationPanes()
        self._panel = TextPane(classes="pane")
        self.rows.can_focus = self._panel.can_focus = False
        self.tabs: list[str] = []
        self.active = ""
        self._sequence: OpenSequence | None = None
        self._lists: Mapping[str, SeriesList] = {}
        self._list_tab = self._explanation_tab = ""  # the last of each sort that was active
        self._place = FramePlace(0, 0)
        self._explained: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.explanation, self._panel)

    def on_resize(self) -> None:
        self.activate(self.active)

    def show(
        self, sequence: OpenSequence, lists: Mapping[str, SeriesList], place: FramePlace
    ) -> None:
        self._sequence, self._lists, self._place = sequence, lists, place
        explanations = [WHY, *sequence.panels] if sequence.decoding else list(sequence.panels)
        tabs = [*explanations, *lists]
        if tabs != self.tabs:
            self.tabs, self.active = tabs, sequence.first_tab or next(iter(tabs), "")
            self._list_tab = next(iter(lists), "")
            self._explanation_tab = next(iter(explanations), "")
        self.activate(self.active)

    def activate(self, tab: str) -> None:
        if self._sequence is None or tab not in self.tabs:
            return
        self.active, is_list = tab, tab in self._lists
        if is_list:
            self._list_tab = tab
        else:
            self._explanation_tab = tab
        has_both = bool(self._list_tab and self._explanation_tab)
        shows_both = has_both and self.app.size.width >= _WIDTH_FOR_BOTH
        is_panel = self._explanation_tab in self._sequence.panels
        self.rows.display = shows_both or is_list
        self.explanation.display = (shows_both or not is_list) and not is_panel
        self._panel.display = (shows_both or not is_list) and is_panel
        self.set_class(shows_both, "both")
        self.rows.set_class(is_list, "active")
        for pane in (self.explanation, self._panel):
            pane.set_class(not is_list, "active")
        if shown := self._lists.get(self._list_tab):
            self.rows.show(shown.rows, shown.row, heading=shown.heading)
            set_titles(self.rows, shown.title, shown.note)
        self.follow(self._place)

    def follow(self, place: FramePlace) -> None:
        self._place = place
        if not (self.display and self.tabs and self._sequence):
            return
        if self.rows.display:
            index = self._lists[self._list_tab].index_at(place, self.rows.index)
            if index != self.rows.index or index:
                self.rows.go_to(index)
        if self.explanation.display:
            self.explain()
        elif self._panel.display:
            panel = self._sequence.panels[self._explanation_tab](place)
            set_titles(self._panel, panel.title)
            self._panel.draw(panel.draw)

    def explain(self) -> None:
        """Brings the Why tab up to date, even while it is hidden."""
        sequence, place = self._sequence, self._place
        if sequence and sequence.decoding and self._explained != (sequence, place):
            self._explained = sequence, place
            labels, rival = sequence.decoding.scored.labels, sequence.suggest_rival(place.frame)
            if place.instead in labels:
                rival = labels.index(place.instead)
            self.explanation.show(sequence.decoding, place.frame, rival)

    def move(self, rows: int) -> None:
        if self.active in self._lists:
            self.rows.action_move(rows)
        elif self._panel.display:
            self._panel.action_move(rows)
        else:
            self.explanation.move(rows)

    def scroll_reasons(self, lines: int) -> None:
        self.explanation.scroll_reasons(lines)
        self._panel.action_move(lines)

    def choose(self) -> None:
        if self.active in self._lists:
            self.rows.action_choose()
        elif self.explanation.display:
            self.explanation.open_details()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        self.post_message(self.Picked(self._lists[self._list_tab], event.index, is_chosen=False))

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.post_message(self.Picked(self._lists[self._list_tab], event.index, is_chosen=True))
