"""The concordance's dialogs: uses in their contexts, and one fix for those that are ticked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, cast

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from hmm_tui.formats.corpora.letters import find_syllable_starts, find_word_starts
from hmm_tui.formats.journal import Gap
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.tui.correct.concordance import Concordance, Use, Variation
from hmm_tui.tui.correct.editor import TagEditor
from hmm_tui.tui.correct.marks import Edits
from hmm_tui.tui.correct.source_corpus import LetterSpan
from hmm_tui.tui.dialogs.chooser import Chooser, ListDialog, MenuItem
from hmm_tui.tui.shell import Shell
from hmm_tui.tui.textual_internals import release_keys
from hmm_tui.views.bands import label_row
from hmm_tui.views.printable import printable

_WORDS_OF_CONTEXT = 30
_TAGS_COUNTED = 5
_MOST_VARIATIONS = 2_000  # A chooser searches all its rows at each key.


class ConcordanceDialog(ListDialog):
    HINT = "Enter Go there · Tab Tick · ^A All · ^T Fix the ticked · Esc Close"
    DEFAULT_CSS = """
    ConcordanceDialog > #frame { width: 150; }
    ConcordanceDialog LineInput, ConcordanceDialog LineInput:focus { margin: 0; }
    ConcordanceDialog #summary { height: 1; padding: 0 1; text-wrap: nowrap; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "tick"),
        Binding("ctrl+a", "tick_all"),
        Binding("ctrl+t", "fix"),
    ]

    def __init__(
        self, concordance: Concordance, editor: TagEditor, variation: Variation | None = None
    ) -> None:
        """It starts with the cursor's word, unless it is given uses to show."""
        self._cursor = concordance.number_of(editor.cursor)
        word = concordance.words[variation.uses[0].first if variation else self._cursor]
        title = f"Concordance · {variation.context}" if variation else "Concordance"
        super().__init__(title, "A word or several, word/TAG, or /TAG", printable(word))
        self._concordance, self._editor, self._variation = concordance, editor, variation
        self._uses: Sequence[Use] = ()
        self._ticked: set[int] = set()
        self._summary, self._tag_counts = Static(id="summary"), ""
        release_keys(self.box, "ctrl+a")

    def body(self) -> Iterable[Widget]:
        return self.box, self._summary, self.rows

    def on_mount(self) -> None:
        if self._variation:
            self._list(self._variation.uses, 0)
        else:
            self.narrow(self.box.value)

    def narrow(self, typed: str) -> None:
        uses = self._concordance.find(typed)
        onwards = (index for index, use in enumerate(uses) if use.first > self._cursor)
        self._list(uses, next(onwards, 0))

    def choose(self) -> None:
        if self._ticked:  # Going away would drop the ticks.
            self.action_fix()
        elif self._uses:
            place = self._concordance.place_of(self._uses[self.rows.index].first)
            self.close_and(partial(self._editor.show, self._concordance.corrections, place))

    def action_tick(self) -> None:
        self.follow_box()
        if self._uses:
            self._tick(self._ticked ^ {self.rows.index})
            self.rows.action_move(1)

    def action_tick_all(self) -> None:
        self.follow_box()
        self._tick(set(range(len(self._uses))) - self._ticked)

    def action_fix(self) -> None:
        self.follow_box()
        if not self._uses:
            return
        uses = [self._uses[index] for index in sorted(self._ticked) or [self.rows.index]]
        fixes = [
            MenuItem(title, partial(self._fix, uses, make_edits), detail)
            for title, detail, make_edits in _list_fixes(self._concordance)
        ]
        self.app.push_screen(Chooser(f"Fix {format_count(len(uses), 'use')}", fixes))

    def _fix(self, uses: Sequence[Use], make_edits: Callable[[Use], Edits]) -> None:
        edits: dict[LetterSpan, str | None] = {}
        reached = 0
        for use in sorted(uses):
            if use.first >= reached:  # Of overlapping uses, only the first can be one word.
                edits.update(make_edits(use))
                reached = use.stop
        corrections = self._concordance.corrections
        self._editor.show(corrections, self._concordance.place_of(uses[0].first))
        self.close_and(partial(_apply_fix, self._editor, edits, len(uses)))

    def _list(self, uses: Sequence[Use], index: int) -> None:
        self._uses = uses
        self._tag_counts = _format_counts(self._concordance.count_tags(uses))
        self.rows.show(len(uses), self._row, index=index)
        self._tick(set())

    def _tick(self, ticked: set[int]) -> None:
        self._ticked = ticked
        parts = [format_count(len(self._uses), "use"), self._tag_counts]
        if ticked:
            parts.insert(1, f"{len(ticked):,} ticked")
        self._summary.update(Content(printable(" · ".join(filter(None, parts)))), layout=False)
        self.rows.refresh()

    def _row(self, index: int, width: int) -> Text:
        concordance, (first, stop) = self._concordance, self._uses[index]
        words, sentence = concordance.words, concordance.place_of(first).sentence
        start, end = concordance.offsets[sentence : sentence + 2].tolist()
        room = max(width * 2 // 5 - 4, 1)
        before = printable(" ".join(words[max(start, first - _WORDS_OF_CONTEXT) : first]))
        if cell_len(before) > room:
            before = before[-room:]
            while cell_len(before) >= room:
                before = before[1:]
            before = f"…{before}"
        row = Text("[x] " if index in self._ticked else "[ ] ")
        row.append(f"{before:>{room - cell_len(before) + len(before)}} ")
        for at in range(first, stop):
            row.append(f" {printable(words[at])}/", "bold")
            for segment in label_row(
                concordance.tags[at], concordance.corrections.model.labels, ""
            ):
                row.append(segment.text, segment.style or "")
        after = words[stop : min(end, stop + _WORDS_OF_CONTEXT)]
        return row.append(f"  {printable(' '.join(after))}")


def variants_menu(concordance: Concordance, editor: TagEditor) -> Chooser:
    def show(variation: Variation) -> None:
        editor.app.push_screen(ConcordanceDialog(concordance, editor, variation))

    if not (variations := concordance.find_variations()):
        raise InputError("No word has different tags in like contexts.")
    choices = [
        MenuItem(each.context, partial(show, each), _format_counts(each.tags))
        for each in variations[:_MOST_VARIATIONS]
    ]
    count = f"{len(choices):,}"
    if len(choices) < len(variations):
        count = f"the first {len(choices):,} of {len(variations):,}"
    return Chooser(f"Tagged differently between the same words or tags · {count}", choices)


def _list_fixes(concordance: Concordance) -> list[tuple[str, str, Callable[[Use], Edits]]]:
    corrections = concordance.corrections

    def set_tag(tag: str, use: Use) -> Edits:
        return {concordance.span_of(use): tag}

    def join(use: Use) -> Edits:
        gaps = corrections.text.gaps_for_word(concordance.span_of(use))
        return {LetterSpan(letter, letter): gap for letter, gap in gaps.items()}

    def split(use: Use) -> Edits:
        words = concordance.words[use.first : use.stop]
        starts = find_word_starts(words, concordance.span_of(use).start)
        cuts = (
            start + cut
            for word, start in zip(words, starts[:-1], strict=True)
            for cut in find_syllable_starts(word)
        )
        return {LetterSpan(letter, letter): Gap.WORD for letter in cuts}

    tags = corrections.model.labels
    return [
        ("Join", "make each one word", join),
        ("Split", "make each syllable a word", split),
        *((tag, "set this tag, as one word", partial(set_tag, tag)) for tag in tags),
    ]


def _apply_fix(editor: TagEditor, edits: Edits, uses: int) -> None:
    editor.edit(edits)
    message = f"Fixed {format_count(uses, 'use')}. ^Z undoes it all."
    cast(Shell, editor.app).tell(message if editor.corrections.changed else "That changed nothing.")


def _format_counts(counts: Sequence[tuple[str, int]]) -> str:
    shown = [f"{tag} {count:,}" for tag, count in counts[:_TAGS_COUNTED]]
    return ", ".join([*shown, "…"] if len(counts) > _TAGS_COUNTED else shown)
