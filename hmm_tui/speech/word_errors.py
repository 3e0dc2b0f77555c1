"""The fewest edits that turn what was said into what was recognised."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_tui.support.limits import require_memory

_PAIRED, _DELETED, _INSERTED = range(3)


class WordErrors(NamedTuple):
    words: int  # that were said
    substitutions: int
    insertions: int
    deletions: int

    @property
    def errors(self) -> int:
        return self.substitutions + self.insertions + self.deletions

    @property
    def word_error_rate(self) -> float:
        """Insertions can take it above 1."""
        return self.errors / max(self.words, 1)


WordPair = tuple[str | None, str | None]  # said and recognised; None where one has no word


def pair_words(said: Sequence[str], recognised: Sequence[str]) -> list[WordPair]:
    """Levenshtein's alignment, a row at a time."""
    rows, columns = len(said) + 1, len(recognised) + 1
    require_memory(rows * columns, "comparing {:,} words with {:,}", rows - 1, columns - 1)
    moves = np.full((rows, columns), _INSERTED, dtype=np.int8)
    answers, ramp = np.array(recognised, dtype=str), np.arange(columns)
    costs = ramp
    for row, word in enumerate(said, 1):
        paired, deleted = np.append(rows + columns, costs[:-1] + (answers != word)), costs + 1
        costs = np.minimum.accumulate(np.minimum(paired, deleted) - ramp) + ramp
        moves[row, costs == deleted] = _DELETED
        moves[row, costs == paired] = _PAIRED
    pairs: list[WordPair] = []
    row, column = rows - 1, columns - 1
    while row or column:
        has_said, has_answer = moves[row, column] != _INSERTED, moves[row, column] != _DELETED
        row, column = row - int(has_said), column - int(has_answer)
        pairs.append((said[row] if has_said else None, recognised[column] if has_answer else None))
    return pairs[::-1]


def count_errors(pairs: Sequence[WordPair]) -> WordErrors:
    insertions = sum(said is None for said, _ in pairs)
    deletions = sum(answer is None for _, answer in pairs)
    wrong = sum(said != answer for said, answer in pairs)
    return WordErrors(
        len(pairs) - insertions, wrong - insertions - deletions, insertions, deletions
    )
