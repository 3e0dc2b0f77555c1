"""What a corpus says of syllables: which stood side by side, joined or apart, and which alone."""

from typing import Any, NamedTuple, Self

import numpy as np

from hmm_tui.compute.lookup import Index
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.record import Record

# A syllable's role is its usual tag as a word of its own, if that is one of the commonest.
NEVER_ALONE, RARE_TAG = 0, 1
ROLES = 18
APART, JOINED = 0, 1


class SyllableTokens(NamedTuple):
    """A segmented corpus, with an entry in each array for each token."""

    ids: Ints
    is_first: Bools  # in its sentence
    joins: Bools  # the token before
    roles: Ints  # of its word
    weights: Floats


class SyllableLexicon:
    """Tables by syllable have a last row, of zeros, for the unknown ones.

    A pair is left × size + right, and a triple is its first pair's place × size + its last.
    """

    def __init__(
        self, alone: Ints, roles: Ints, pairs: Ints, pair_counts: Ints, triples: Ints
    ) -> None:
        self.alone = alone  # (syllables + 1,): how often each was a whole word
        self.roles = roles  # (syllables + 1,)
        self.size = len(alone)
        self.pairs = Index.of(pairs, self.size**2)
        self.pair_counts = np.vstack([pair_counts, [0, 0]])  # (pairs + 1, APART and JOINED)
        self.triples = Index.of(triples, len(pairs) * self.size)  # syllables in one word

        joined = pair_counts[:, JOINED].nonzero()[0]
        lefts, rights = self.split_pairs(pairs[joined])
        self.leads = self._total(lefts, pair_counts[joined, JOINED])
        self.follows = self._total(rights, pair_counts[joined, JOINED])
        apart_lefts, apart_rights = self.split_pairs(pairs[pair_counts[:, APART] > 0])
        # (syllables + 1, 5): three log counts, then the log odds of joining a new syllable after
        # it and before it, by how many different ones it was joined to and apart from.
        self.statistics = np.column_stack(
            [
                *np.log1p([alone, self.leads, self.follows]),
                np.log((self._total(lefts) + 0.3) / (self._total(apart_lefts) + 1)),
                np.log((self._total(rights) + 0.3) / (self._total(apart_rights) + 1)),
            ]
        )

    @classmethod
    def count(cls, tokens: SyllableTokens, syllables: int, min_count: int = 1) -> Self:
        """A pair that was never joined is kept only if it came `min_count` times."""
        ids, is_first, joins, roles, weights = tokens
        size = syllables + 1
        known = ids < syllables
        is_alone = known & ~joins & ~np.append(joins[1:], False)
        cells = ids[is_alone] * ROLES + roles[is_alone]
        by_role = _count_whole(cells, weights[is_alone], size * ROLES).reshape(size, ROLES)

        is_pair = known[:-1] & known[1:] & ~is_first[1:]
        numbers = ids[:-1] * size + ids[1:]
        pairs, which = np.unique(numbers[is_pair], return_inverse=True)
        cells = 2 * which + joins[1:][is_pair]
        counts = _count_whole(cells, weights[1:][is_pair], 2 * len(pairs)).reshape(-1, 2)
        is_kept = (counts[:, JOINED] > 0) | (counts[:, APART] >= min_count)
        pairs, counts = pairs[is_kept], counts[is_kept]

        opens_triple = (is_pair[:-1] & joins[1:-1] & joins[2:] & known[2:]).nonzero()[0]
        triples = pairs.searchsorted(numbers[opens_triple]) * size + ids[opens_triple + 2]
        return cls(by_role.sum(1), by_role.argmax(1), pairs, counts, np.unique(triples))

    @classmethod
    def from_record(cls, record: Record, syllables: int, roles: int) -> Self:
        size = syllables + 1
        pairs = _read_sorted(record, "pairs", size * size)
        return cls(
            record.ints("alone", (size,)),
            record.ints("roles", (size,), below=roles),
            pairs,
            record.ints("pair_counts", (len(pairs), 2)),
            _read_sorted(record, "triples", len(pairs) * size),
        )

    def to_record(self) -> dict[str, Any]:
        return {
            "alone": self.alone,
            "roles": self.roles,
            "pairs": self.pairs.numbers,
            "pair_counts": self.pair_counts[:-1],
            "triples": self.triples.numbers,
        }

    def add(self, other: Self) -> Self:
        """The sum of the two. The other may have more syllables, numbered on from these."""
        size, grown = other.size, (0, other.size - self.size)
        lefts, rights = self.split_pairs(self.pairs.numbers)
        pairs = np.union1d(lefts * size + rights, other.pairs.numbers)
        counts, triples = np.zeros((len(pairs), 2), np.int64), []
        for lexicon, numbers in ((self, lefts * size + rights), (other, other.pairs.numbers)):
            places = pairs.searchsorted(numbers)
            counts[places] += lexicon.pair_counts[:-1]
            first_pairs, lasts = lexicon.split_pairs(lexicon.triples.numbers)
            triples.append(places[first_pairs] * size + lasts)
        alone = np.pad(self.alone, grown)
        roles = np.where(other.alone > alone, other.roles, np.pad(self.roles, grown))
        return type(self)(alone + other.alone, roles, pairs, counts, np.union1d(*triples))

    def split_pairs(self, pairs: Ints) -> tuple[Ints, Ints]:
        lefts = pairs // self.size  # twice as quick as divmod
        return lefts, pairs - lefts * self.size

    def count_usually_joined(self, lefts: Ints, rights: Ints) -> int:
        pairs = lefts * self.size + rights
        places = self.pairs.numbers.searchsorted(pairs)
        apart, joined = self.pair_counts[places].T
        is_usual = joined > apart  # never in the last row, which is past the pairs
        return int((self.pairs.numbers[places[is_usual]] == pairs[is_usual]).sum())

    def _total(self, syllables: Ints, counts: Ints | None = None) -> Floats:
        return np.bincount(syllables, counts, self.size).astype(np.float64)


def _count_whole(cells: Ints, weights: Floats, size: int) -> Ints:
    return np.bincount(cells, weights, size).round().astype(np.int64)


def _read_sorted(record: Record, name: str, below: int) -> Ints:
    numbers = record.ints(name, (None,), below=below)
    if (numbers[1:] <= numbers[:-1]).any():
        raise record.refuse(name, "must be in rising order")
    return numbers
