"""Under the plot: the explanation and the lists, side by side where there is room."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.message import Message

from hmm_tui.tui.series.landmarks import Place
from hmm_tui.tui.series.listings import Listing
from hmm_tui.tui.series.open_sequence import Track
from hmm_tui.tui.widgets.explanation import ExplanationPanes
from hmm_tui.tui.widgets.lines import RowList, set_titles
from hmm_tui.tui.widgets.painting import Across

WHY = "Why"
_WIDTH_FOR_BOTH = 140


class LowerPanes(Across):
    """One tab is active, and gets the up and down keys."""

    DEFAULT_CSS = """
    LowerPanes { height: 34%; min-height: 7; max-height: 18; }
    LowerPanes.tall { height: 1fr; max-height: 100%; }
    LowerPanes > RowList.pane { display: none; width: 1fr; height: 100%; padding: 0; }
    LowerPanes > ExplanationPanes { width: 2fr; height: 100%; }
    LowerPanes.both > RowList.pane { min-width: 60; }
    LowerPanes.both > RowList.pane.active, LowerPanes.both > .active > RowList.pane {
        border: round $primary;
    }
    """

    class Picked(Message):
        """`is_chosen` is for Enter, as against moving to a row."""

        def __init__(self, listing: Listing, index: int, *, is_chosen: bool) -> None:
            super().__init__()
            self.listing, self.index, self.is_chosen = listing, index, is_chosen

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.explanation = RowList(classes="pane"), ExplanationPanes()
        self.rows.can_focus = False
        self.tabs: list[str] = []
        self.active = WHY
        self._listings: Mapping[str, Listing] = {}
        self._listed = ""
        self._track: Track | None = None
        self._place = Place(0, 0)
        self._instead: int | None = None
        self._explained: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.explanation)

    def on_resize(self) -> None:
        self.activate(self.active)

    def show(
        self, track: Track, listings: Mapping[str, Listing], place: Place, instead: int | None
    ) -> None:
        self._track, self._listings, self._place, self._instead = track, listings, place, instead
        tabs = [WHY] * bool(track.decoded) + list(listings)
        if tabs != self.tabs:
            self.tabs, self._listed = tabs, next(iter(listings))
            self.active = "Classes" if "Classes" in tabs else tabs[0]
        self.activate(self.active)

    def activate(self, tab: str) -> None:
        if tab not in self.tabs:
            return
        self.active, self._listed = tab, self._listed if tab == WHY else tab
        shows_both = WHY in self.tabs and self.app.size.width >= _WIDTH_FOR_BOTH
        self.rows.display = shows_both or tab != WHY
        self.explanation.display = shows_both or tab == WHY
        self.set_class(shows_both, "both")
        self.rows.set_class(tab != WHY, "active")
        self.explanation.set_class(tab == WHY, "active")
        listing = self._listings[self._listed]
        self.rows.show(listing.rows, listing.row, heading=listing.heading)
        set_titles(self.rows, listing.title, listing.note)
        self.follow(self._place, self._instead)

    def follow(self, place: Place, instead: int | None = None) -> None:
        self._place, self._instead = place, instead
        if not self.display or not self.tabs:
            return
        if self.rows.display:
            index = self._listings[self._listed].index_at(place, self.rows.index)
            if index != self.rows.index or index:
                self.rows.go_to(index)
        if self.explanation.display:
            self.explain()

    def explain(self) -> None:
        decoded, frame = self._track and self._track.decoded, self._place.frame
        if decoded and self._explained != (decoded, frame, self._instead):
            self._explained = decoded, frame, self._instead
            instead = decoded.rival_at(frame) if self._instead is None else self._instead
            self.explanation.show(decoded.decoding, frame, instead)

    def move(self, rows: int) -> None:
        if self.active == WHY:
            self.explanation.move(rows)
        else:
            self.rows.action_move(rows)

    def choose(self) -> None:
        if self.active == WHY:
            self.explanation.open_details()
        else:
            self.rows.action_choose()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        self.post_message(self.Picked(self._listings[self._listed], event.index, is_chosen=False))

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.post_message(self.Picked(self._listings[self._listed], event.index, is_chosen=True))
