"""The errors that both front ends show as one message, with no traceback."""


class InputError(ValueError):
    """Something that the user gave is wrong. The message says what, where, and the way out."""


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
