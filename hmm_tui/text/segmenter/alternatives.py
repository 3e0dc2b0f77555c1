"""The syllables that a spelling may stand for: `toi` for tôi, tới or tối, and `ko` for không."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.support.arrays import Ints, offsets_of
from hmm_tui.support.record import Record
from hmm_tui.text.segmenter.syllables import Inventory
from hmm_tui.text.spelling import strip_diacritics

MOST_ALTERNATIVES = 11
_LEAST_SHARE = 0.002  # of a spelling's uses

ShortForms = Mapping[str, Iterable[str]]  # by key: {"ko": ["không"], "mn": ["mọi_người"]}


class Alternatives(NamedTuple):
    """Syllable i may stand for `ids[offsets[i] : offsets[i + 1]]`, besides itself."""

    offsets: Ints  # (syllables + 2,), for the unknown syllable too
    ids: Ints
    is_short_form: Ints  # or else the spelling only lacks the diacritics

    @classmethod
    def find(cls, inventory: Inventory, counts: Ints, short_forms: ShortForms) -> Self:
        """The inventory holds the spellings too. `counts` says how often each syllable came."""
        found: list[list[tuple[int, bool]]] = [[] for _ in counts]
        for spelling, keys in short_forms.items():
            found[inventory.ids[spelling]] += [(inventory.ids[key], True) for key in keys]
        uses = counts.copy()
        for syllable in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            plain = inventory.ids.get(strip_diacritics(inventory.known[syllable]), syllable)
            if plain != syllable and counts[syllable] >= _LEAST_SHARE * uses[plain]:
                found[plain].append((syllable, False))
                uses[plain] += counts[syllable]
        found = [each[:MOST_ALTERNATIVES] for each in found]
        pairs = np.array([pair for each in found for pair in each], np.int64).reshape(-1, 2)
        return cls(offsets_of(map(len, found)), pairs[:, 0].copy(), pairs[:, 1].copy())

    @classmethod
    def from_record(cls, record: Record, syllables: int) -> Self:
        sizes = record.ints("sizes", (syllables,), below=MOST_ALTERNATIVES + 1)
        ids = record.ints("ids", (int(sizes.sum()),), below=syllables)
        is_short_form = record.ints("is_short_form", ids.shape, below=2)
        return cls(offsets_of(np.append(sizes, 0)), ids, is_short_form)

    def to_record(self) -> dict[str, Any]:
        sizes = np.diff(self.offsets)[:-1]
        return {"sizes": sizes, "ids": self.ids, "is_short_form": self.is_short_form}

    @property
    def spellings(self) -> Ints:
        """The syllable that each of `ids` is an alternative to."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def grow(self, syllables: int) -> Self:
        """For an inventory that has grown to this many syllables."""
        added = syllables + 2 - len(self.offsets)
        return self._replace(offsets=np.pad(self.offsets, (0, added), mode="edge"))
