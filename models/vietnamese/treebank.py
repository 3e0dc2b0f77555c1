"""VTB as the teacher reads it, and the part of `train` that it never sees. Needs no torch."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# `train` is in the order of its articles. Holding out runs of sentences keeps an article's names
# and terms on one side, as they are for new text.
_RUN = 35
_ONE_IN = 7

# The XPOS column of `train` renames VLSP's tags, and gives each punctuation mark a tag of its own.
_VLSP = {name: name for name in ("N", "Nc", "Nu", "Ny", "Nb", "V", "I", "X", "Z")} | {
    "NNP": "Np",
    "AUX": "V",
    "Aux": "V",
    "Adj": "A",
    "Pro": "P",
    "Adv": "R",
    "Det": "L",
    "Num": "M",
    "Pre": "E",
    "SC": "C",
    "CC": "Cc",
    "Prt": "T",
    "SYM": "X",
}


class Word(NamedTuple):
    form: str  # with spaces between its syllables
    upos: str
    vlsp: str  # empty in `dev`, whose XPOS column has other names and lacks Nc


Sentence = list[Word]


def data_folder() -> Path:
    if not os.environ.get("HMM_TUI_DATA"):
        sys.exit("Set HMM_TUI_DATA to the folder with vi-vtb/ and vi-text/.")
    return Path(os.environ["HMM_TUI_DATA"])


def read(part: str) -> list[Sentence]:
    """The sentences of `train`, `dev` or `test`."""
    text = (data_folder() / "vi-vtb" / f"vi_vtb-ud-{part}.conllu").read_text(encoding="utf-8")
    sentences = []
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
        sentences.append([Word(r[1], r[3], "" if part == "dev" else vlsp_tag(r[4])) for r in rows])
    return sentences


def vlsp_tag(xpos: str) -> str:
    """VLSP's name for an XPOS of `train` or `test`."""
    return _VLSP.get(xpos, "X" if xpos.isalpha() else "CH")


def split_train(sentences: Sequence[T]) -> tuple[list[T], list[T]]:
    """All of `train`, in the file's order, as the teacher's part and the 15% held out from it."""
    seen: list[T] = []
    held_out: list[T] = []
    for index, sentence in enumerate(sentences):
        (held_out if index // _RUN % _ONE_IN == _ONE_IN // 2 else seen).append(sentence)
    return seen, held_out


def syllables_of(sentence: Sentence) -> list[str]:
    return [syllable for word in sentence for syllable in word.form.split()]


def dev_without(others: Sequence[Sentence]) -> list[Sentence]:
    """`dev`, less any sentence that is also among `others`."""
    taken = {" ".join(syllables_of(sentence)).lower() for sentence in others}
    return [s for s in read("dev") if " ".join(syllables_of(s)).lower() not in taken]
