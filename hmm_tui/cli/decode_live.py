"""`hmm-tui decode --live`"""

from collections.abc import Iterator
from itertools import count, repeat

import msgspec
import numpy as np

from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver
from hmm_tui.formats.tables.table import Codes
from hmm_tui.formats.tables.writing import csv_text
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.frontend.live import Answers, follow
from hmm_tui.series.frontend.results import names_of, posterior_columns
from hmm_tui.series.model import SeriesModel


class _Answer(msgspec.Struct, omit_defaults=True):
    sequence: str
    frame: int
    state: str
    confidence: float
    mode: str
    posteriors: dict[str, float] | None = None


def decode_live(
    source: TextSource, model: SeriesModel, lag: int, with_posteriors: bool, as_json: bool
) -> None:
    mode = "smoothed" if lag else "filtered"
    for index, answers in enumerate(follow(source, model, lag)):
        if as_json:
            output.write_json(_objects(answers, model.states, mode, with_posteriors))
        else:
            header, *rows = _rows(answers, model.states, mode, with_posteriors)
            deliver(["".join(rows if index else [header, *rows]).encode()])


def _objects(
    answers: Answers, names: tuple[str, ...], mode: str, with_posteriors: bool
) -> Iterator[_Answer]:
    sequence, first, chances = answers
    rows = chances.tolist() if with_posteriors else []
    return map(
        _Answer,
        repeat(sequence),
        count(first + 1),
        names_of(chances.argmax(axis=1), names),
        chances.max(axis=1).clip(max=1).tolist(),
        repeat(mode),
        (dict(zip(names, row, strict=True)) for row in rows) if rows else repeat(None),
    )


def _rows(
    answers: Answers, names: tuple[str, ...], mode: str, with_posteriors: bool
) -> Iterator[str]:
    sequence, first, chances = answers
    same = np.zeros(len(chances), dtype=np.int64)
    return csv_text(
        {
            "sequence": Codes(same, (sequence,)),
            "frame": np.arange(len(chances)) + first + 1,
            "state": Codes(chances.argmax(axis=1), names),
            "confidence": chances.max(axis=1).round(4),
            "mode": Codes(same, (mode,)),
            **posterior_columns(names, chances if with_posteriors else None),
        }
    )
