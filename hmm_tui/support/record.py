"""A model as plain data: what is saved, and what is checked before a kernel sees it."""

from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError

T = TypeVar("T")
Shape = tuple[int | None, ...]


class Provenance(msgspec.Struct, frozen=True):
    """Where a model came from. It has no date, so that the same training gives the same file."""

    description: str = ""
    trained_on: str = ""
    method: str = ""
    credit: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Record:
    """A tree whose leaves are JSON values and numeric arrays. Every getter names a bad field."""

    entries: dict[str, Any] = field(default_factory=dict)
    prefix: str = ""

    def __contains__(self, name: str) -> bool:
        return self.entries.get(name) is not None

    def refuse(self, name: str, problem: str) -> InputError:
        return InputError(f"The field '{self.prefix}{name}' {problem}.")

    def part(self, name: str) -> Self:
        entries = self._entry(name)
        if not isinstance(entries, dict):
            raise self.refuse(name, "must be a table of fields")
        return type(self)(entries, f"{self.prefix}{name}.")

    def value(self, name: str, kind: type[T]) -> T:
        try:
            return msgspec.convert(self._entry(name), kind)
        except msgspec.ValidationError as error:
            raise self.refuse(name, f"is wrong: {error}") from None

    def names(self, name: str) -> tuple[str, ...]:
        """A list of texts that are all different, such as states or words."""
        names = tuple(self.value(name, list[str]))
        if len(set(names)) < len(names):
            raise self.refuse(name, "has the same name twice")
        return names

    def floats(self, name: str, shape: Shape, *, least: float = -np.inf) -> Floats:
        """Finite numbers, none below `least`. `None` in the shape stands for any size."""
        array = self._array(name, shape, "fiu").astype(np.float64, order="C")
        if not np.isfinite(array).all():
            raise self.refuse(name, "holds NaN or infinity")
        if (array < least).any():
            raise self.refuse(name, f"holds a number below {least:g}")
        return array

    def ints(self, name: str, shape: Shape, *, below: int = 2**53) -> Ints:
        """Counts or indices, from 0 up to but not including `below`."""
        array = self._array(name, shape, "iu").astype(np.int64, order="C")
        if array.size and not 0 <= array.min() <= array.max() < below:
            raise self.refuse(name, f"holds a number outside 0 to {below - 1}")
        return array

    def rising(self, name: str, *, below: int) -> Ints:
        """Different indices in order, from what `as_rises` made of them."""
        numbers = self.ints(name, (None,), below=below).cumsum()
        # Each rise is below the bound, so an overflow would show as a fall.
        if (numbers[1:] <= numbers[:-1]).any() or numbers.max(initial=0) >= below:
            raise self.refuse(name, f"must lead to different numbers from 0 to {below - 1}")
        return numbers

    def _entry(self, name: str) -> Any:
        if name not in self:
            raise self.refuse(name, "is missing")
        return self.entries[name]

    def _array(self, name: str, shape: Shape, kinds: str) -> NDArray[Any]:
        entry = self._entry(name)
        try:
            array = np.asarray(entry)
        except ValueError:
            raise self.refuse(name, "has rows of different lengths") from None
        if array.size and array.dtype.kind not in kinds:
            raise self.refuse(name, f"must hold {'' if 'f' in kinds else 'whole '}numbers")
        if array.ndim != len(shape) or any(
            wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        ):
            raise self.refuse(name, f"has shape {_spelt(array.shape)}, not {_spelt(shape)}")
        return array


def as_rises(numbers: Ints) -> Ints:
    """The steps from one number to the next are small, and so pack well."""
    return np.diff(numbers, prepend=0)


def _spelt(shape: Shape) -> str:
    return " × ".join("any" if size is None else str(size) for size in shape) or "one number"
