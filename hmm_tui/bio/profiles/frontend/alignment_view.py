"""An alignment in blocks that fit the width, with each residue coloured by its confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.bio.profiles.aligning import AlignedSequence, AlignmentColumns
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.printable import printable

_WIDEST_NAMES = 24
_CONSENSUS = "consensus"
# From the least confidence. The underline serves a terminal with no colour.
_LEVELS = ((DOUBTFUL_BELOW, "green"), (0.5, "yellow underline"), (0.0, "red underline"))


def style_confidence(confidence: float) -> str:
    return next(style for least, style in _LEVELS if confidence >= least)


def draw_legend() -> Text:
    captions = (f"{DOUBTFUL_BELOW:.0%} sure or more", "50% or more", "less")
    parts = [Text(text, style) for text, (_, style) in zip(captions, _LEVELS, strict=True)]
    return Text(" · ").join([*parts, Text("small letters: in no match state", "dim")])


@dataclass(frozen=True)
class AlignmentBlocks:
    profile: Profile
    sequences: Sequence[AlignedSequence]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        columns = AlignmentColumns(len(self.profile), self.sequences)
        names = [_CONSENSUS, *(printable(each.name) for each in self.sequences)]
        rows = [Text(columns.spell_consensus(self.profile.consensus), "bold")]
        rows += [colour_row(columns, each) for each in self.sequences]
        margin = min(max(map(cell_len, names)), _WIDEST_NAMES)
        room = max(options.max_width - margin - 1, 10)
        pieces = [row.divide(range(room, columns.width, room)) for row in rows]
        for block in zip(*pieces, strict=True):
            for name, piece in zip(names, block, strict=True):
                yield Text.assemble(fit_to_width(Text(name, "dim"), margin), " ", piece)
            yield Text()
        yield draw_legend()


def colour_row(columns: AlignmentColumns, sequence: AlignedSequence) -> Text:
    styles = np.full(columns.width, "dim", object)
    styles[columns.place(sequence)] = list(map(style_confidence, sequence.confidence.tolist()))
    row = Text(columns.spell(sequence))
    starts = [0, *(np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist(), columns.width]
    for start, stop in pairwise(starts):
        row.stylize(styles[start], start, stop)
    return row
