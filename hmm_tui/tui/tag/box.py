"""The box that the input is typed in. It and the session follow each other."""

from textual import events
from textual.content import Content
from textual.widgets.text_area import Document as Lines
from textual.widgets.text_area import Selection

from hmm_tui.tui.page import Page
from hmm_tui.tui.widgets.inputs import TextBox, typable
from hmm_tui.tui.widgets.lines import set_titles
from hmm_tui.views.printable import printable

_KEYS_OF_THE_PAGE = ("up", "down", "pageup", "pagedown", "shift+up", "shift+down", "f6", "f7")


class InputBox(TextBox):
    DEFAULT_CSS = """
    InputBox.pane { height: 3; scrollbar-gutter: stable; padding: 0 0 0 1; }
    InputBox.pane > .text-area--placeholder { color: $text-disabled; }
    """

    def __init__(self, page: Page) -> None:
        super().__init__(classes="pane")
        self.leave_keys(page, *_KEYS_OF_THE_PAGE, "ctrl+d", "ctrl+k", "ctrl+x", "ctrl+y", "ctrl+z")
        self._session = page.session
        # The session's text and cursor when the two last agreed, and the box's own at that time.
        # Comparing with these shows which side has changed since.
        self._synced: tuple[str | None, int] = (None, 0)
        self._own_text, self._own_cursor = "", 0

    def tell_session(self) -> None:
        """Passes on what the user has typed, or where they have put the cursor."""
        text, cursor = self.text, self._lines.get_index_from_location(self.cursor_location)
        session = self._session
        if self._synced[0] != session.typed.text:  # The box has yet to show a newer input.
            return
        if text != self._own_text:
            session.type(text, cursor)
        elif cursor != self._own_cursor:
            session.point_at(cursor)
        else:
            return
        self._synced = session.typed.text, cursor
        self._own_text, self._own_cursor = text, cursor

    def follow_session(self) -> None:
        """Takes over a text or cursor that something else has changed, such as undo."""
        session = self._session
        text, cursor = session.typed.text, min(session.cursor, len(session.typed.text))
        if text != self._synced[0]:
            self.load_text(typable(text))
            self._own_text = self.text
        if (text, cursor) != self._synced:
            # A cursor at a word's start moves to its end, so that typing continues the word.
            word = session.selection and session.selection.word
            self._synced = text, cursor
            self._own_cursor = min(word.end, len(text)) if word and word.start == cursor else cursor
            self.selection = Selection.cursor(self._lines.get_location_from_index(self._own_cursor))
        self.on_resize()
        self._name_input()

    def offer_to_replace(self) -> None:
        """Selects the text, so that typing replaces it, but leaves the same word explained."""
        self.selection = Selection((0, 0), self.document.end)
        self._own_cursor = len(self.text)

    def on_resize(self) -> None:
        most = max((self.app.size.height - 14) // 6, 2)
        self.styles.height = 2 + min(self.wrapped_document.height, most)

    async def on_event(self, event: events.Event) -> None:
        # The session is told here, and not by a queued message, so that a command always sees
        # the keys that were typed before it.
        if isinstance(event, events.Key):
            self.follow_session()
        await super().on_event(event)
        if isinstance(event, events.Key | events.Paste | events.MouseUp):
            self.tell_session()

    @property
    def _lines(self) -> Lines:
        assert isinstance(self.document, Lines)
        return self.document

    def _name_input(self) -> None:
        typed, lines = self._session.typed, self.document.line_count
        self.placeholder = Content(printable(typed.reader.prompt))
        place = f" · line {self.cursor_location[0] + 1:,} of {lines:,}" if lines > 1 else ""
        if typed.reader.has_words:
            title = "Text" if lines > 1 else "Sentence"
            taken = "raw: the model finds the words" if typed.is_raw else "segmented"
            switch = "^G Segmented" if typed.is_raw else "^G Raw"
            hints = f"{switch} · ^R History · F12 Activity example"
            set_titles(self, f"{title} · {taken}{place}", hints)
        else:
            set_titles(self, f"{typed.reader.title}{place}", "^R History")
