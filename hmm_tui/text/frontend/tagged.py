"""A tagged sentence for a terminal: each tag under its word, wrapped to the width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rich.console import Console, ConsoleOptions
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.support.phrasing import percent
from hmm_tui.text.model import TaggedSentence, TextModel
from hmm_tui.text.spelling import tidy
from hmm_tui.views.colours import chip
from hmm_tui.views.printable import printable

_DOUBTFUL, _UNKNOWN = "?", "*"
_GAP = 2
_CONTEXT_WORDS = 4

LEGEND = f"{_DOUBTFUL} less than {DOUBTFUL_BELOW:.0%} sure   {_UNKNOWN} a word new to the model"


@dataclass(frozen=True)
class Interlinear:
    sentence: TaggedSentence
    model: TextModel

    @property
    def has_marks(self) -> bool:
        return any(map(self._marks, range(len(self.sentence.words))))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        words, tags = Text(), Text()
        used = 0
        for position, tag in enumerate(self.sentence.tags):
            word = Text(printable(tidy(self.sentence.words[position])))
            label = chip(tag, self.model.labels).append(self._marks(position), "bold")
            width = max(word.cell_len, label.cell_len)
            if used and used + _GAP + width > options.max_width:
                yield from (words, tags)
                words, tags, used = Text(), Text(), 0
            column = used + _GAP if used else 0
            for line, cell in ((words, word), (tags, label)):
                line.append(" " * (column - line.cell_len)).append(cell)
            used = column + width
        yield from (words, tags)

    def _marks(self, position: int) -> str:
        is_doubtful = self.sentence.confidence[position] < DOUBTFUL_BELOW
        is_unknown = not self.model.tagger.knows(self.sentence.words[position])
        return _DOUBTFUL * is_doubtful + _UNKNOWN * is_unknown


class Doubt(NamedTuple):
    """One line for a doubtful word: where it is, how sure its tag is, and the words around it."""

    place: str
    before: str
    word: str
    tag: str
    after: str

    @classmethod
    def at(cls, line: int, sentence: TaggedSentence, position: int) -> Self:
        words = sentence.words
        return cls(
            f"line {line:<4} {percent(sentence.confidence[position]):>5}  ",
            " ".join([*words[max(position - _CONTEXT_WORDS, 0) : position], ""]),
            f"{words[position]}/",
            sentence.tags[position],
            " ".join(["", *words[position + 1 : position + 1 + _CONTEXT_WORDS]]),
        )

    def plain(self) -> str:
        return printable("".join(self))

    def styled(self, labels: Sequence[str]) -> Text:
        place, before, word, tag, after = map(printable, self)
        return Text.assemble(
            place, (before, "dim"), (word, "bold"), chip(tag, labels), (after, "dim")
        )
