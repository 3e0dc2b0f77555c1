"""A model as plain data: what is saved, and what is checked before a kernel sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

T = TypeVar("T")
Shape = tuple[int | None, ...]

_FRACTION = re.compile(r"\s*(-?\d{1,18})\s*(?:/\s*(\d{1,18})\s*)?")


class Provenance(msgspec.Struct, frozen=True):
    """Where a model came from. It has no date, so that the same training gives the same file."""

    description: str = ""
    trained_on: str = ""
    method: str = ""
    credit: str = ""
    licence: str = ""


@dataclass(eq=False)
class Record:
    """A tree whose leaves are JSON values and numeric arrays. Every getter names a bad field.

    It remembers which names were asked for, so that `refuse_unknown` can find the others.
    """

    entries: dict[str, Any] = field(default_factory=dict)
    prefix: str = ""
    partial: bool = False  # Distributions may sum to less than 1, here and in the parts.
    _asked: set[str] = field(default_factory=set, init=False)
    _parts: dict[str, Self] = field(default_factory=dict, init=False)

    def __contains__(self, name: str) -> bool:
        self._asked.add(name)
        return self.entries.get(name) is not None

    def refuse(self, name: str, problem: str, *advice: str) -> InputError:
        """`advice` is whole sentences."""
        if near := self.misspelling_of(name):
            advice = (*advice, f"Is {quoted(near)} a misspelling of it?")
        return InputError(" ".join([f"The field '{self.prefix}{name}' {problem}.", *advice]))

    def misspelling_of(self, name: str) -> str | None:
        """If the field is absent, one that has not been asked for and is spelt much like it."""
        return None if name in self.entries else _nearest(name, self.entries.keys() - self._asked)

    def refuse_unknown(self) -> None:
        """Call it once all has been read. A misspelt optional field would else be ignored."""
        unknown = [name for name in self.entries if name not in self._asked]
        if unknown:
            near = _nearest(unknown[0], self._asked)
            known = ", ".join(sorted(self._asked))
            advice = f"Did you mean '{near}'?" if near else f"The fields here are {known}."
            raise InputError(f"The field {quoted(self.prefix + unknown[0])} is unknown. {advice}")
        for part in self._parts.values():
            part.refuse_unknown()

    def part(self, name: str) -> Self:
        return self._part(name, self._entry(name))

    def parts(self, name: str) -> list[Self]:
        """A list of tables."""
        tables = self.value(name, list[dict[str, Any]])
        return [self._part(f"{name}[{at + 1}]", table) for at, table in enumerate(tables)]

    def value(self, name: str, kind: type[T]) -> T:
        entry = self._entry(name)
        if isinstance(entry, dict) and (fields := getattr(kind, "__struct_encode_fields__", ())):
            self.part(name)._asked.update(fields)
        try:
            return msgspec.convert(entry, kind)
        except msgspec.ValidationError as error:
            raise self.refuse(name, f"is wrong: {error}") from None

    def optional(self, name: str, kind: type[T], default: T) -> T:
        return self.value(name, kind) if name in self else default

    def names(self, name: str) -> tuple[str, ...]:
        """A list of texts that are all different, such as states or words."""
        names = tuple(self.value(name, list[str]))
        if len(set(names)) < len(names):
            raise self.refuse(name, "has the same name twice")
        return names

    def depth(self, name: str) -> int:
        """How many axes the field has, going by its first entries."""
        entry, depth = self.entries.get(name), 0
        while isinstance(entry, list | tuple) and entry:
            entry, depth = entry[0], depth + 1
        return depth + np.ndim(np.asarray(entry))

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
        return self._whole_numbers(name, shape, below).astype(np.int64, order="C")

    def small_ints(self, name: str, shape: Shape, *, below: int = 256) -> NDArray[np.uint8]:
        """As `ints`, for a large table of numbers that fit in a byte."""
        return np.ascontiguousarray(self._whole_numbers(name, shape, below), np.uint8)

    def rising(self, name: str, *, below: int) -> Ints:
        """Different indices in order, from what `as_rises` made of them."""
        numbers = self.ints(name, (None,), below=below)
        numbers.cumsum(out=numbers)
        # Each rise is below the bound, so an overflow would show as a fall.
        if (numbers[1:] <= numbers[:-1]).any() or numbers.max(initial=0) >= below:
            raise self.refuse(name, f"must lead to different numbers from 0 to {below - 1}")
        return numbers

    def _whole_numbers(self, name: str, shape: Shape, below: int) -> NDArray[Any]:
        array = self._array(name, shape, "iu")
        if array.size and not 0 <= int(array.min()) <= int(array.max()) < below:
            raise self.refuse(name, f"holds a number outside 0 to {below - 1}")
        return array

    def _part(self, name: str, entries: Any) -> Self:
        if not isinstance(entries, dict):
            raise self.refuse(name, "must be a table of fields")
        part = type(self)(entries, f"{self.prefix}{name}.", self.partial)
        return self._parts.setdefault(name, part)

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
        if array.size and array.dtype.kind == "U" and "f" in kinds:
            array = np.vectorize(_read_fraction, otypes=[object])(np.asarray(entry, dtype=object))
            array = np.asarray(array.tolist())
        if array.size and array.dtype.kind not in kinds:
            numbers = 'must hold numbers, or fractions in quotes such as "8/9"'
            raise self.refuse(name, numbers if "f" in kinds else "must hold whole numbers")
        if array.ndim != len(shape) or any(
            wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        ):
            raise self.refuse(name, f"has shape {_spelt(array.shape)}, not {_spelt(shape)}")
        return array


def as_rises(numbers: Ints) -> Ints:
    """The steps from one number to the next are small, and so pack well."""
    return np.diff(numbers, prepend=0)


def _read_fraction(cell: object) -> object:
    """Anything else comes back as it is."""
    found = _FRACTION.fullmatch(cell) if isinstance(cell, str) else None
    if found is None or (denominator := int(found[2] or 1)) == 0:
        return cell
    return int(found[1]) / denominator


def _nearest(name: str, names: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name.lower(), sorted(names), 1, cutoff=0.75)), None)


def _spelt(shape: Shape) -> str:
    return " × ".join("any" if size is None else str(size) for size in shape) or "one number"
