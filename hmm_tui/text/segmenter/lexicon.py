"""What a corpus says of syllables: which stood side by side, joined or apart, and which alone."""

from typing import Any, Self

import numpy as np

from hmm_tui.compute.lookup import Index
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.record import Record

# A syllable's role is its usual tag as a word of its own, if that is one of the commonest.
NEVER_ALONE, RARE_TAG = 0, 1
ROLES = 18
APART, JOINED = 0, 1


class SyllableLexicon:
    """Tables by syllable have a last row, of zeros, for the unknown ones."""

    def __init__(
        self, alone: Ints, roles: Ints, pairs: Ints, pair_counts: Ints, triples: Ints
    ) -> None:
        self.alone = alone  # (syllables + 1,): how often each was a whole word
        self.roles = roles  # (syllables + 1,)
        self._size = len(alone)
        self.pairs = Index.of(pairs, self._size**2)
        self.pair_counts = np.vstack([pair_counts, [0, 0]])  # (pairs + 1, APART and JOINED)
        self.triples = Index.of(triples, len(pairs) * self._size)  # syllables in one word
        lefts, rights = np.divmod(pairs, self._size)
        self.leads = self._total(lefts, pair_counts[:, JOINED])
        self.follows = self._total(rights, pair_counts[:, JOINED])
        # (syllables + 1, 5): three log counts, then the readiness to lead and to follow
        self.statistics = np.column_stack(
            [
                *np.log1p([alone, self.leads, self.follows]),
                self._readiness(lefts, pair_counts),
                self._readiness(rights, pair_counts),
            ]
        )

    @classmethod
    def count(cls, ids: Ints, is_first: Bools, joins: Bools, roles: Ints, syllables: int) -> Self:
        """For each token: its syllable, whether it opens a sentence, whether it joins the one
        before, and its word's role."""
        size = syllables + 1
        known = ids < syllables
        is_alone = known & ~joins & ~np.append(joins[1:], False)
        by_role = np.bincount(ids[is_alone] * ROLES + roles[is_alone], minlength=size * ROLES)
        by_role = by_role.reshape(size, ROLES)
        is_pair = known[:-1] & known[1:] & ~is_first[1:]
        pairs, which = np.unique((ids[:-1] * size + ids[1:])[is_pair], return_inverse=True)
        counts = np.bincount(2 * which + joins[1:][is_pair], minlength=2 * len(pairs))
        ends_triple = (joins[1:] & joins[:-1] & known[1:])[is_pair]
        triples = np.unique(np.roll(which, 1)[ends_triple] * size + ids[1:][is_pair][ends_triple])
        return cls(by_role.sum(1), by_role.argmax(1), pairs, counts.reshape(-1, 2), triples)

    @classmethod
    def from_record(cls, record: Record, syllables: int, roles: int) -> Self:
        size = syllables + 1
        keys = {name: record.ints(name, (None,)) for name in ("pairs", "triples")}
        for name, array in keys.items():
            if (np.diff(array) <= 0).any():
                raise record.refuse(name, "must be in rising order")
        return cls(
            record.ints("alone", (size,)),
            record.ints("roles", (size,), below=roles),
            record.ints("pairs", (None,), below=size * size),
            record.ints("pair_counts", (len(keys["pairs"]), 2)),
            record.ints("triples", (None,), below=len(keys["pairs"]) * size),
        )

    def to_record(self) -> dict[str, Any]:
        return {
            "alone": self.alone,
            "roles": self.roles,
            "pairs": self.pairs.numbers,
            "pair_counts": self.pair_counts[:-1],
            "triples": self.triples.numbers,
        }

    def count_usually_joined(self, lefts: Ints, rights: Ints) -> int:
        apart, joined = self.pair_counts[:-1].T
        return int(np.isin(lefts * self._size + rights, self.pairs.numbers[joined > apart]).sum())

    def _total(self, syllables: Ints, counts: Ints | Bools) -> Floats:
        return np.bincount(syllables, counts, self._size).astype(np.float64)

    def _readiness(self, syllables: Ints, pair_counts: Ints) -> Floats:
        """Log odds of joining a new neighbour, by how many different ones it joined and left."""
        apart, joined = (self._total(syllables, counts > 0) for counts in pair_counts.T)
        return np.log((joined + 0.3) / (apart + 1))
