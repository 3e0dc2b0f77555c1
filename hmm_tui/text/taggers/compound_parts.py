"""What a part says of a word, judged by the tags of the compounds that it begins or ends.

Most parts occur too seldom to fit their own weights. So those weights start from these shares, and
a few weights shared by all parts say how much the shares count.
"""

import numpy as np

from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.text.taggers.feature_kinds import ALONE, FIRST, KINDS

_ROLES = np.arange(FIRST, ALONE + 1)  # the kinds of feature that say where a part stands
_SIDES = 2  # the first two roles, which are those in a compound
_PSEUDO_COUNT = 2.0


class CompoundParts:
    """`mix` is (roles, sides): how much a part's compounds on each side count, in each role."""

    shape = (len(_ROLES), _SIDES)

    def __init__(self, words: Ints, features: Ints, shares: Floats) -> None:
        """`words` holds the word that each feature belongs to."""
        hashes, roles = features // KINDS, features % KINDS - FIRST
        self._parts = np.unique(hashes[(roles >= 0) & (roles < _SIDES)])
        used = ((roles >= 0) & (roles < len(_ROLES))).nonzero()[0]
        used = used[np.isin(hashes[used], self._parts)]
        self._words, self._roles = words[used], roles[used]
        parts = self._parts.searchsorted(hashes[used])
        self._overall = (shares.sum(axis=0) + 0.5) / (shares.sum(axis=0) + 0.5).sum()

        own = (self._roles[:, None] == np.arange(_SIDES))[..., None] * shares[self._words, None]
        self._counts = np.zeros((len(self._parts), _SIDES, shares.shape[1]))
        np.add.at(self._counts, parts, own)
        # A word is left out of its own parts' counts, as a new word will be.
        self._left_out = self._log_ratios(np.maximum(self._counts[parts] - own, 0))

    def add_scores(self, mix: Floats, scores: Floats) -> None:
        """Adds the parts' contributions to the training words' (words, tags) scores."""
        np.add.at(scores, self._words, np.einsum("us,ust->ut", mix[self._roles], self._left_out))

    def gradient(self, errors: Floats) -> Floats:
        """The loss's gradient by `mix`, given its gradient by each score."""
        by_use = np.einsum("ut,ust->us", errors[self._words], self._left_out)
        gradient: Floats = np.eye(len(_ROLES))[:, self._roles] @ by_use
        return gradient

    def as_weights(self, mix: Floats) -> tuple[Ints, Floats]:
        """Features, and what is to be added to their weights."""
        weights = np.einsum("rs,pst->rpt", mix, self._log_ratios(self._counts))
        features = (self._parts * KINDS + _ROLES[:, None]).ravel()
        return features, weights.reshape(len(features), len(self._overall))

    def _log_ratios(self, tables: Floats) -> Floats:
        total = tables.sum(axis=-1, keepdims=True) + _PSEUDO_COUNT
        ratios: Floats = np.log((tables / self._overall + _PSEUDO_COUNT) / total)
        return ratios
