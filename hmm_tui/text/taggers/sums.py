"""Sums over a whole vocabulary, such as each tag's number of tokens.

Given these, a word's scores depend on its own counts alone. So the file of a large tagger holds
them, and it can score a few words without a pass over all the others.
"""

from collections.abc import Callable

from hmm_tui.support.arrays import Floats
from hmm_tui.support.record import Record

_LEAST_POSITIVE, _MOST = 1e-100, 1e30  # so that no score is infinite


class Sums:
    def __init__(self, saved: Record | None = None) -> None:
        self._saved = saved
        self.arrays: dict[str, Floats] = {}

    @classmethod
    def from_record(cls, record: Record) -> "Sums":
        return cls(record.part("sums") if "sums" in record else None)

    @property
    def are_saved(self) -> bool:
        return self._saved is not None

    def find(
        self,
        name: str,
        shape: tuple[int, ...],
        compute: Callable[[], Floats],
        *,
        positive: bool = False,
    ) -> Floats:
        """The sum that is known by this name, or else the one that `compute` gives."""
        if name in self.arrays:
            return self.arrays[name]
        if self._saved is None:
            array = compute()
        else:
            array = self._saved.floats(name, shape, least=_LEAST_POSITIVE if positive else 0)
            if array.max() > _MOST:
                raise self._saved.refuse(name, f"holds a number above {_MOST:g}")
        return self.arrays.setdefault(name, array)
