"""The files of model-labelled text that label.py writes. Needs no torch.

A word a line, with the fields of `Label` between tabs, and an empty line after each sentence.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple


class Label(NamedTuple):
    form: str  # with spaces between its syllables
    upos: str
    vlsp: str
    # The teacher's probabilities: that the word starts and ends just there, and of each tag.
    p_word: float
    p_upos: float
    p_vlsp: float


def path_of(work: Path, source: str) -> Path:
    return work / f"{source}.labels.tsv"


def as_text(sentence: Sequence[Label]) -> str:
    return "".join("{}\t{}\t{}\t{:.3f}\t{:.3f}\t{:.3f}\n".format(*w) for w in sentence) + "\n"


def read(path: Path) -> Iterator[list[Label]]:
    """Whole sentences only, so a file may be read while it is being written."""
    rows: list[list[bytes]] = []
    with path.open("rb") as lines:
        for line in lines:
            if line != b"\n":
                rows.append(line.split(b"\t"))
                continue
            yield [Label(*map(bytes.decode, row[:3]), *map(float, row[3:])) for row in rows]
            rows = []
