"""Learns a segmenter from the words of a tagged corpus."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np

from hmm_tui.support.arrays import Bools, Floats
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.segmenter.features import WEIGHTS, find_gap_features
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.segmenter.lexicon import RARE_TAG, ROLES, SyllableLexicon
from hmm_tui.text.segmenter.surroundings import IS_OPEN, surroundings
from hmm_tui.text.segmenter.syllables import Inventory, Syllables, key_of
from hmm_tui.text.spelling import tidy
from hmm_tui.text.taggers.vocabulary import TaggedSentences

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STAGE = "Learning to join syllables"
_FOLDS = 10
_MOST_GAPS = 200_000  # far more than the few thousand weights need
_PENALTY = 7.0  # on the squared weights
_LEAST_JOINED_SHARE = 0.01  # below this, the underscores in a corpus are those of file names


def train_segmenter(sentences: TaggedSentences, progress: Progress) -> Segmenter | None:
    """None if the corpus doesn't write words as several syllables."""
    words = Counter(word for sentence in sentences for word, _ in sentence)
    syllables_of = {word: _syllables(word) for word in words}
    joined = sum(
        count
        for word, count in words.items()
        if len(parts := syllables_of[word]) > 1 and all(map(str.isalpha, parts))
    )
    if joined < _LEAST_JOINED_SHARE * words.total():
        return None

    inventory = Inventory(sorted(set(map(key_of, set(chain(*syllables_of.values()))))))
    text = inventory.read(
        [[part for word, _ in sentence for part in syllables_of[word]] for sentence in sentences]
    )
    tokens = list(chain.from_iterable(sentences))
    tags = Counter(tag for _, tag in tokens)
    role_tags = tuple(tag for tag, _ in tags.most_common(ROLES - RARE_TAG - 1))
    role_of = {tag: role for role, tag in enumerate(role_tags, RARE_TAG + 1)}
    lengths = np.array([len(syllables_of[word]) for word, _ in tokens])
    joins = np.ones(len(text.traits), dtype=np.bool_)
    joins[lengths.cumsum() - lengths] = False
    roles = np.zeros(len(joins), dtype=np.int64)
    roles[~joins] = [role_of.get(tag, RARE_TAG) for _, tag in tokens]
    is_first = np.zeros(len(joins) + 1, dtype=np.bool_)
    is_first[text.offsets] = True

    def lexicon_without(first: int, stop: int) -> SyllableLexicon:
        ids = text.ids
        ids[first:stop] = len(inventory.known)
        return SyllableLexicon.count(ids, is_first[:-1], joins, roles, len(inventory.known))

    steps = np.flatnonzero(~is_first)
    return Segmenter(
        inventory,
        lexicon_without(0, 0),
        role_tags,
        np.bincount(2 * joins[steps - 1] + joins[steps], minlength=4).reshape(2, 2),
        _fit(*_examples(text, joins, lexicon_without, progress), progress),
    )


def _syllables(word: str) -> list[str]:
    parts = tidy(word).split("_")
    return parts if all(parts) else [word]


def _examples(
    text: Syllables,
    joins: Bools,
    lexicon_without: Callable[[int, int], SyllableLexicon],
    progress: Progress,
) -> tuple["csr_array", Floats, Bools]:
    """Each tenth of the corpus, seen with the lexicon of the rest.

    It then holds as many new words as a new text would, so the weights learn how far to trust the
    lexicon, and what to do without it.
    """
    from scipy.sparse import csr_array, vstack

    stride = len(joins) // _MOST_GAPS + 1
    bounds = np.unique(np.linspace(0, len(text.offsets) - 1, _FOLDS + 1).astype(np.int64))
    blocks, by_counts, answers = [], [], []
    for fold, (low, high) in enumerate(pairwise(bounds.tolist())):
        progress(Step(_STAGE, fold, 2 * _FOLDS))
        first, stop = text.offsets[[low, high]]
        lexicon = lexicon_without(first, stop)
        part = Syllables(text.traits[first:stop], text.offsets[low : high + 1] - first)
        table = surroundings(part, lexicon)
        gaps = np.flatnonzero(table[:, IS_OPEN])[::stride].copy()
        features = find_gap_features(gaps, joins[first + gaps - 1].astype(np.int64), table, lexicon)
        rows = np.arange(len(gaps) + 1) * features.weights.shape[1]
        entries = features.strengths.ravel(), features.weights.ravel(), rows
        blocks.append(csr_array(entries, shape=(len(gaps), WEIGHTS)))
        blocks[-1].eliminate_zeros()
        by_counts.append(features.by_counts)
        answers.append(joins[first + gaps])
    return csr_array(vstack(blocks)), np.concatenate(by_counts), np.concatenate(answers)


def _fit(examples: "csr_array", by_counts: Floats, joins: Bools, progress: Progress) -> Floats:
    """Logistic regression, on the weights that some example uses."""
    from scipy.optimize import minimize
    from scipy.special import expit

    used = np.unique(examples.indices)
    weights = np.zeros(examples.shape[1])
    if not len(used):
        return weights
    examples = examples[:, used]
    # Evens out the curvature, which saves most of the iterations.
    scale = 1 / np.sqrt(0.1 * examples.power(2).sum(axis=0) + _PENALTY)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        progress(Step(_STAGE, _FOLDS, 2 * _FOLDS))
        guess = scaled * scale
        odds = by_counts + examples @ guess
        misfit = np.logaddexp(0, odds).sum() - odds @ joins + _PENALTY / 2 * guess @ guess
        return misfit, scale * (examples.T @ (expit(odds) - joins) + _PENALTY * guess)

    fitted = minimize(loss, weights[used], jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    weights[used] = (fitted.x * scale).round(4)
    return weights
