"""The errors that both front ends show as one message, with no traceback."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class InputError(ValueError):
    """Something that the user gave is wrong. The message says what, where, and the way out.

    The message suits the app and Python too, so it names no option. Where an option is the way
    out, `option` holds it, such as "--columns", and the commands add it to the last sentence.
    """

    def __init__(self, message: str, *, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class Meaning(NamedTuple):
    """One way to take an input, and the options that choose it."""

    description: str  # a whole sentence
    options: Mapping[str, str | None]  # such as {"--time": "date"}; None for a bare flag


class AmbiguousInputError(InputError):
    """The input can be taken in several ways. A command prints itself once for each of them."""

    def __init__(self, question: str, meanings: Sequence[Meaning]) -> None:
        super().__init__(question)
        self.meanings = tuple(meanings)


class ImpossibleInputError(InputError):
    """No path gives the input a probability above 0. Both attributes count from 0."""

    def __init__(self, position: int, sequence: int = 0, *, among_several: bool = False) -> None:
        where = f" of sequence {sequence + 1}" if among_several else ""
        super().__init__(
            f"The model gives this input probability 0: no path gets through "
            f"position {position + 1}{where}."
        )
        self.position = position
        self.sequence = sequence
