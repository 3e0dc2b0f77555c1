"""P(tag | spelling): a multinomial logistic regression over the features of a word."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hmm_tui.compute.jit import Kernel
from hmm_tui.compute.lookup import ABSENT, Index, place_in
from hmm_tui.compute.simd import chunks, exp, keep_first, load_within, spread, total
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.record import Record, as_rises
from hmm_tui.text.taggers.compound_parts import CompoundParts
from hmm_tui.text.taggers.feature_kinds import ALONE, ENDING, FIRST, KINDS, PART
from hmm_tui.text.taggers.spelling_features import HASHES, UsualTags, find_features

ITERATIONS = 20
# Precisions of the weights' normal priors. Beginnings and endings overlap, so each gets less room.
_PRECISION, _AFFIX_PRECISION = 2.0, 4.0
_MIX_SCALE = 0.1  # as `scale` in `fit`
_WEIGHT_STEP = 1 / 16  # Weights are saved as whole numbers of these, in a byte.


class UnknownWordModel:
    def __init__(self, usual_tags: UsualTags, features: Ints, steps: NDArray[Any]) -> None:
        """`features` rise, and `steps` has a row for each."""
        self._usual_tags = usual_tags
        self._features = Index.of(features, HASHES * KINDS)
        self._steps = steps.astype(np.int8, order="C")
        # Each usual tag's place among the tagger's tags, which differs once tags are merged.
        self.usual_tag_places = np.arange(steps.shape[1])

    @classmethod
    def fit(cls, keys: Sequence[str], shares: Floats, tick: Callable[[], None]) -> Self:
        """`shares` is (words, tags). Each word counts once, so the rare ones prevail."""
        from scipy.optimize import minimize
        from scipy.sparse import csr_array

        usual_tags = UsualTags.of(keys, shares.argmax(axis=1))
        offsets, numbers = find_features(keys, usual_tags)[:2]
        numbers = numbers[: offsets[-1]]
        words = np.repeat(np.arange(len(keys)), np.diff(offsets))
        names, columns, uses = np.unique(numbers, return_inverse=True, return_counts=True)
        # A part that one compound had will turn up in others; any other feature has to recur.
        kinds = numbers % KINDS
        is_compound = np.bincount(words, kinds == ALONE) == 0
        is_kept = uses > 1
        is_kept[columns[is_compound[words] & (kinds >= FIRST) & (kinds <= PART)]] = True
        design = csr_array((np.ones(len(columns)), columns, offsets))[:, is_kept]
        names = names[is_kept]
        precision = np.where(names % KINDS <= ENDING, _AFFIX_PRECISION, _PRECISION)[:, None]
        tick()
        # Scaling each weight by the curvature of the loss saves most of the iterations.
        scale: Floats = (0.1 * design.sum(axis=0)[:, None] + precision) ** -0.5
        shape = (len(names), shares.shape[1])
        parts, cut = CompoundParts(words, numbers, shares), math.prod(shape)

        def unscaled(scaled: Floats) -> tuple[Floats, Floats]:
            return scaled[:cut].reshape(shape) * scale, scaled[cut:].reshape(
                parts.shape
            ) * _MIX_SCALE

        def loss(scaled: Floats) -> tuple[float, Floats]:
            tick()
            weights, mix = unscaled(scaled)
            scores = np.asarray(design @ weights)
            parts.add_scores(mix, scores)
            logs = log_softmax(scores)
            errors = np.exp(logs) - shares
            gradient = (design.T @ errors + precision * weights) * scale
            penalty = (np.vdot(precision * weights, weights) + _PRECISION * np.vdot(mix, mix)) / 2
            mix_gradient = (parts.gradient(errors) + _PRECISION * mix) * _MIX_SCALE
            return float(penalty - np.vdot(shares, logs)), np.append(gradient, mix_gradient)

        options: Any = {"maxfun": ITERATIONS, "maxcor": 4}
        start = np.zeros(cut + math.prod(parts.shape))
        weights, mix = unscaled(
            minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        )
        part_names, part_weights = parts.as_weights(mix)
        features = np.union1d(names, part_names)
        summed = np.zeros((len(features), shares.shape[1]))
        summed[features.searchsorted(names)] = weights
        summed[features.searchsorted(part_names)] += part_weights
        return cls(usual_tags, features, (summed / _WEIGHT_STEP).round().clip(-127, 127))

    @classmethod
    def from_record(cls, record: Record, tags: int) -> Self:
        words = record.rising("words", below=HASHES)
        places = np.arange(tags)
        if "usual_tag_places" in record:
            places = record.ints("usual_tag_places", (None,), below=tags)
        usual_tags = record.ints("usual_tags", words.shape, below=len(places))
        features = record.rising("clues", below=HASHES * KINDS)
        steps = (record.small_ints("weights", (len(features), tags)) - 128).view(np.int8)
        model = cls(UsualTags(Index.of(words, HASHES), usual_tags), features, steps)
        model.usual_tag_places = places
        return model

    @property
    def has_merged_tags(self) -> bool:
        return not np.array_equal(self.usual_tag_places, np.arange(self._steps.shape[1]))

    def to_record(self) -> dict[str, Any]:
        return {
            "words": as_rises(self._usual_tags.words.numbers),
            "usual_tags": self._usual_tags.tags,
            **({"usual_tag_places": self.usual_tag_places} if self.has_merged_tags else {}),
            "clues": as_rises(self._features.numbers),
            "weights": (self._steps.astype(np.int16) + 128).astype(np.uint8),
        }

    def select_tags(self, columns: Ints, places: Ints) -> Self:
        """With only these tags' weights. `places` gives the new place of every old tag.

        Features that name a tag are hashed with its old place, so the usual tags keep theirs.
        """
        merged = type(self)(self._usual_tags, self._features.numbers, self._steps[:, columns])
        merged.usual_tag_places = places[self.usual_tag_places]
        return merged

    def log_probabilities(self, keys: Sequence[str]) -> Floats:
        """(words, tags)"""
        logs = np.zeros((len(keys), self._steps.shape[1]))
        if keys:
            offsets, numbers = find_features(keys, self._usual_tags)[:2]
            _weigh.sized(10 * logs.size)(offsets, numbers, self._features, self._steps, logs)
        return logs

    def contributions(self, key: str, tag: int, tags: Sequence[str]) -> dict[str, float]:
        """What each feature of a word adds to the tag's log odds against the average tag."""
        features = find_features([key], self._usual_tags)
        tags = [tags[place] for place in self.usual_tag_places.tolist()]
        contributions: dict[str, float] = {}
        for feature, number in enumerate(features.numbers[: features.offsets[-1]].tolist()):
            if (row := place_in(self._features, number)) != ABSENT:
                weights, wording = self._steps[row] * _WEIGHT_STEP, features.in_words(feature, tags)
                contributions[wording] = contributions.get(wording, 0.0) + float(
                    weights[tag] - weights.mean()
                )
        return contributions


@Kernel
def _weigh(
    offsets: Ints, numbers: Ints, features: Index, steps: NDArray[np.int8], logs: Floats
) -> None:
    """It first replaces each number by its row, so that the cache misses overlap."""
    words, tags = logs.shape
    for feature in range(offsets[words]):
        numbers[feature] = place_in(features, numbers[feature])
    for word in range(words):
        for feature in range(offsets[word], offsets[word + 1]):
            row = numbers[feature]
            if row >= 0:
                for tag in range(tags):
                    logs[word, tag] += steps[row, tag] * _WEIGHT_STEP
        top, mass = logs[word, 0], 0.0
        for tag in range(tags):
            top = max(top, logs[word, tag])
        for column in chunks(tags):
            shares = exp(load_within(logs, word, column, tags - column) - spread(top))
            mass += total(keep_first(shares, tags - column, 0.0))
        top += math.log(mass)
        for tag in range(tags):
            logs[word, tag] -= top


def log_softmax(scores: Floats) -> Floats:
    """Works in place."""
    scores -= scores.max(axis=1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return scores
