"""The text under correction. Only sentences in view are laid out, so its length costs nothing."""

from functools import lru_cache
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from hmm_tui.tui.correct.corrections import Corrections, TagStatus
from hmm_tui.tui.correct.source_corpus import WordPlace
from hmm_tui.tui.widgets.painting import Painted
from hmm_tui.views import bands
from hmm_tui.views.bands import DIM, Cell, PlacedCell, band_line, label_row, wrap_cells
from hmm_tui.views.printable import printable

MARKS = {
    TagStatus.SURE: "",
    TagStatus.DOUBTFUL: bands.DOUBTFUL,
    TagStatus.DISPUTED: bands.DIFFERS,
    TagStatus.CORRECTED: bands.PINNED,
    TagStatus.AGREED: "✓",
}
RECUT = "±"
_SCREEN_HEIGHT_FOR_GAPS = 34
_LINES_BELOW = 14  # the least that the explanation and the bars need


class _Band(NamedTuple):
    sentence: int
    number: int  # within the sentence


class CorrectedText(Painted, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"text--selected", "text--to-check", "text--corrected"}
    DEFAULT_CSS = """
    CorrectedText.pane { height: 4; padding: 0; }
    CorrectedText > .text--selected { background: $primary 30%; text-style: bold; }
    CorrectedText > .text--to-check { color: $text-warning; text-style: bold; }
    CorrectedText > .text--corrected { color: $text-success; text-style: bold; }
    """

    class Picked(Message):
        def __init__(self, place: WordPlace) -> None:
            super().__init__()
            self.place = place

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._corrections: Corrections | None = None
        self._cursor, self._top = WordPlace(0, 0), _Band(0, 0)
        self._bands = lru_cache(maxsize=128)(self._wrap)
        self._in_view: list[_Band] = []
        self._gutter = 0

    @property
    def room(self) -> int:
        """In bands."""
        height = self.app.size.height
        lines = min(height - _LINES_BELOW, height * 5 // 9) - 2
        return max((lines + self._pitch - 2) // self._pitch, 1)

    def show(self, corrections: Corrections, cursor: WordPlace) -> None:
        """Call it whenever the corrections have changed."""
        if self._corrections is None or corrections.sentences is not self._corrections.sentences:
            self._top = _Band(0, 0)
        self._top = min(self._top, _Band(len(corrections.sentences) - 1, self._top.number))
        self._corrections = corrections
        self._gutter = 1 + len(str(corrections.sentences[-1].line or len(corrections.sentences)))
        self._bands.cache_clear()
        self._in_view = []
        self.point_at(cursor)

    def point_at(self, cursor: WordPlace) -> None:
        old, self._cursor = self._cursor, cursor
        band, room = self._band_of(cursor), self.room
        if band in self._in_view:
            for index, each in enumerate(self._in_view):
                if each.sentence in (old.sentence, cursor.sentence):
                    self.refresh(Region(0, index * self._pitch, self.size.width, 1))
            return
        self._scroll(0)
        if band not in self._in_view:
            is_next = self._shift_band(self._in_view[-1], 1) == band
            is_previous = self._shift_band(self._top, -1) == band
            above = room - 1 if is_next else 0 if is_previous else room // 2
            self._top = self._shift_band(band, -above)
            self._scroll(0)

    def place_below(self, lines: int) -> WordPlace:
        """The word so many bands under the cursor; above it, if negative."""
        here = self._band_of(self._cursor)
        left = next(p.left for p in self._cells_of(here) if p.cell.key == self._cursor.position)
        return self._place_at(self._shift_band(here, lines), left + 1)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._bands.cache_clear()

    def on_mouse_scroll_down(self) -> None:
        self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-1)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y // self._pitch < len(self._in_view):
            band = self._in_view[offset.y // self._pitch]
            self.post_message(self.Picked(self._place_at(band, offset.x - self._gutter)))

    def render_line(self, y: int) -> Strip:
        index, row = divmod(y, self._pitch)
        if self._corrections is None or index >= len(self._in_view) or row > 1:
            return Strip.blank(self.size.width, self.rich_style)
        band = self._in_view[index]
        line = self._corrections.sentences[band.sentence].line or band.sentence + 1
        gutter = str(line) if (band.number, row) == (0, 0) else ""
        selected = self._cursor.position if band.sentence == self._cursor.sentence else -1
        style = self.get_component_rich_style("text--selected")
        cells = band_line(self._cells_of(band), row, selected, style)
        strip = Strip([Segment(gutter.rjust(self._gutter), DIM), *cells]).simplify()
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    @property
    def _pitch(self) -> int:
        return 3 if self.app.size.height >= _SCREEN_HEIGHT_FOR_GAPS else 2

    def _scroll(self, lines: int) -> None:
        if self._corrections is None:
            return
        self._in_view = [self._shift_band(self._top, lines)]
        while len(self._in_view) < self.room:
            if (below := self._shift_band(self._in_view[-1], 1)) > self._in_view[-1]:
                self._in_view.append(below)
            elif (above := self._shift_band(self._in_view[0], -1)) < self._in_view[0]:
                self._in_view.insert(0, above)
            else:
                break
        self._top = self._in_view[0]
        self.styles.height = (len(self._in_view) - 1) * self._pitch + 4
        self.refresh()

    def _shift_band(self, band: _Band, lines: int) -> _Band:
        assert self._corrections
        sentence = band.sentence
        number = min(band.number, len(self._bands(sentence)) - 1) + lines
        while number < 0 and sentence > 0:
            sentence -= 1
            number += len(self._bands(sentence))
        while number >= len(self._bands(sentence)) and sentence + 1 < len(
            self._corrections.sentences
        ):
            number -= len(self._bands(sentence))
            sentence += 1
        return _Band(sentence, max(min(number, len(self._bands(sentence)) - 1), 0))

    def _cells_of(self, band: _Band) -> list[PlacedCell]:
        found = self._bands(band.sentence)
        return found[min(band.number, len(found) - 1)]

    def _band_of(self, at: WordPlace) -> _Band:
        starts = sum(band[0].cell.key <= at.position for band in self._bands(at.sentence))
        return _Band(at.sentence, starts - 1)

    def _place_at(self, band: _Band, x: int) -> WordPlace:
        cells = self._cells_of(band)
        last = next((each for each in reversed(cells) if each.left <= x), cells[0])
        return WordPlace(band.sentence, last.cell.key)

    def _wrap(self, sentence: int) -> list[list[PlacedCell]]:
        assert self._corrections
        model = self._corrections.model
        to_check, corrected = (
            Style(color=self.get_component_rich_style(name).color, bold=True)
            for name in ("text--to-check", "text--corrected")
        )
        cells, recut = [], self._corrections.find_recut_words(sentence)
        for position, (word, tag, status) in enumerate(self._corrections.tokens(sentence)):
            is_unknown = not model.tagger.knows(word)
            style = Style(underline=is_unknown or None)
            if status is not TagStatus.SURE:
                style += to_check if status.is_to_check else corrected
            elif position in recut:
                style += corrected
            top = [Segment(printable(word), style)]
            marks = MARKS[status] + (bands.UNKNOWN if is_unknown else "")
            marks += RECUT if position in recut else ""
            cells.append(Cell(position, [top, label_row(tag, model.labels, marks)]))
        return list(wrap_cells([cells], max(self.app.size.width - 2 - self._gutter, 20)))
