"""What a tagger and its segmenter learn from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

import numpy as np

from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError

TaggedSentences = Sequence[Sequence[tuple[str, str]]]

_WIDEST_RATIO = 1_000  # of the heaviest weight to the lightest


@dataclass(frozen=True)
class TrainingData:
    sentences: TaggedSentences
    weights: Sequence[float] | None = None  # one for each sentence
    word_list: Mapping[str, Sequence[str]] = field(default_factory=dict)  # with tags, or none
    short_forms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # {"ko": ["không"]}
    smoothing: Mapping[str, float] | None = None  # by default, chosen on sentences held out
    min_count: int = 1  # rarer names, numbers, phrases and pairs of syllables are left out

    @cached_property
    def sentence_weights(self) -> Floats:
        """How many times each sentence counts. The lightest counts once."""
        if self.weights is None:
            return np.ones(len(self.sentences))
        if len(self.weights) != len(self.sentences):
            raise InputError(
                f"There are {len(self.weights):,} weights for {len(self.sentences):,} sentences. "
                "Give one for each."
            )
        require_weights(set(self.weights))
        weights = np.array(self.weights, np.float64)
        weights /= weights.min(initial=np.inf)
        return weights

    @cached_property
    def token_weights(self) -> Floats:
        return np.repeat(self.sentence_weights, list(map(len, self.sentences)))


def require_weights(weights: Iterable[object]) -> None:
    numbers = [float(weight) if isinstance(weight, Real) else np.nan for weight in weights]
    if not all(0 < number < np.inf for number in numbers):
        raise InputError("Each weight must be a number above 0.")
    if numbers and max(numbers) > _WIDEST_RATIO * min(numbers):
        raise InputError(f"One weight may be at most {_WIDEST_RATIO:,} times another.")
