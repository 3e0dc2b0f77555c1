"""Learns a segmenter from the words of a tagged corpus, or adds sentences to a trained one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_tui.compute.lookup import Index
from hmm_tui.support.arrays import Floats, Ints, offsets_of
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.segmenter.features import GapFeatures, find_gap_features, score_joins
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.segmenter.lexicon import RARE_TAG, ROLES, SyllableLexicon, SyllableTokens
from hmm_tui.text.segmenter.ngrams import (
    NGRAMS,
    NO_NGRAMS,
    OWN_PAIR,
    SETTLED_ODDS,
    NgramWeights,
    hash_listed_words,
)
from hmm_tui.text.segmenter.regression import Gaps, fit_feature_weights, fit_ngram_weights
from hmm_tui.text.segmenter.respelling import Respeller, count_by_place
from hmm_tui.text.segmenter.surroundings import IS_OPEN, hash_ngrams, surroundings
from hmm_tui.text.segmenter.syllables import Inventory, Syllables, key_of, split_syllables
from hmm_tui.text.spelling import strip_diacritics
from hmm_tui.text.training_data import TaggedSentences, TrainingData

_STAGE = "Learning to join syllables"
_FOLDS = 10
_MOST_GAPS = 300_000  # far more than the few thousand weights of the features need
_LEAST_JOINED_SHARE = 0.01  # below this, the underscores in a corpus are those of file names
_FEWEST_SYLLABLES = 10_000  # with fewer, neither n-grams nor respelling can be trusted

_NGRAM_PENALTIES = np.array([2, 12, 6, 6, 12, 1.5, 1.5, 1, 1])  # Single syllables get less room.
_LEAST_NGRAM_WEIGHT = 0.2
# A correction is trusted, and is mostly put down to its own pair, so that it holds elsewhere too.
_CORRECTION_PENALTIES = np.where(np.arange(NGRAMS) == OWN_PAIR, 0.001, 0.2)


class _Fold(NamedTuple):
    """A part of the corpus, described with the lexicon of the rest."""

    lexicon: SyllableLexicon
    table: Ints
    gaps: Ints  # the open ones, in the table
    tokens: Ints  # the same, in the corpus


def train_segmenter(data: TrainingData, progress: Progress) -> Segmenter | None:
    """None if the corpus doesn't write words as several syllables."""
    words = Counter(word for sentence in data.sentences for word, _ in sentence)
    syllables_of = {word: split_syllables(word) for word in words}
    joined = sum(
        count
        for word, count in words.items()
        if len(parts := syllables_of[word]) > 1 and all(map(str.isalpha, parts))
    )
    if joined < _LEAST_JOINED_SHARE * words.total():
        return None

    is_large = sum(len(syllables_of[word]) * n for word, n in words.items()) >= _FEWEST_SYLLABLES
    listed_keys = [list(map(key_of, split_syllables(word))) for word in data.word_list]
    short_forms = {key_of(form): [*map(key_of, full)] for form, full in data.short_forms.items()}
    keys = _find_common_syllables(words, data.min_count).union(*listed_keys)
    if respells := is_large or bool(short_forms):
        keys.update(list(map(strip_diacritics, keys)), short_forms, *short_forms.values())
    inventory = Inventory(sorted(keys))
    listed = hash_listed_words([inventory.ids[key] for key in word] for word in listed_keys)

    tags = Counter(tag for sentence in data.sentences for _, tag in sentence)
    role_tags = tuple(tag for tag, _ in tags.most_common(ROLES - RARE_TAG - 1))
    text = inventory.read(_split_sentences(data.sentences))
    tokens = _label_tokens(text, data, role_tags)
    lexicon = SyllableLexicon.count(tokens, len(keys), data.min_count)

    folds = list(_describe_folds(text, tokens, data, len(keys), listed, progress))

    def tick() -> None:
        progress(Step(_STAGE, _FOLDS, 2 * _FOLDS))

    weights = _learn_features(folds, tokens, tick)
    ngrams = _learn_ngrams(folds, tokens, weights, tick) if is_large else NO_NGRAMS
    respeller = None
    if respells:
        counts = count_by_place(tokens, text.shapes, len(keys))
        respeller = Respeller.train(inventory, lexicon, counts, short_forms)
    transitions = _count_transitions(tokens)
    return Segmenter(inventory, lexicon, role_tags, transitions, weights, listed, ngrams, respeller)


def add_to_segmenter(segmenter: Segmenter, data: TrainingData) -> Segmenter:
    """Adds the sentences to the counts, and then n-gram weights where those are outvoted."""
    syllables = _split_sentences(data.sentences)
    inventory = segmenter.inventory.extend(map(key_of, dict.fromkeys(chain(*syllables))))
    size = len(inventory.known)
    typed, meant = segmenter.inventory.read(syllables).ids, segmenter.read(syllables).ids
    respelt = (typed != meant).nonzero()[0]
    text = inventory.replace(inventory.read(syllables), respelt, meant[respelt])
    tokens = _label_tokens(text, data, segmenter.role_tags)

    lexicon = segmenter.lexicon.add(SyllableLexicon.count(tokens, size))
    respeller = segmenter.respeller and segmenter.respeller.add(
        inventory, lexicon, count_by_place(tokens, text.shapes, size)
    )
    transitions = segmenter.transition_counts + _count_transitions(tokens)
    added = replace(
        segmenter,
        inventory=inventory,
        lexicon=lexicon,
        transition_counts=transitions,
        respeller=respeller,
    )
    return replace(added, ngrams=added.ngrams.add(_correct_ngrams(added, syllables, tokens)))


def _find_common_syllables(words: Counter[str], min_count: int) -> set[str]:
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for syllable in split_syllables(word):
            counts[key_of(syllable)] += count
    return {key for key, count in counts.items() if count >= min_count}


def _split_sentences(sentences: TaggedSentences) -> list[list[str]]:
    words = {word for sentence in sentences for word, _ in sentence}
    parts = {word: split_syllables(word) for word in words}
    return [[part for word, _ in sentence for part in parts[word]] for sentence in sentences]


def _label_tokens(text: Syllables, data: TrainingData, role_tags: Sequence[str]) -> SyllableTokens:
    words = list(chain.from_iterable(data.sentences))
    length_of = {word: len(split_syllables(word)) for word in {word for word, _ in words}}
    lengths = np.array([length_of[word] for word, _ in words], np.int64)
    joins = np.ones(len(text.traits), dtype=np.bool_)
    joins[lengths.cumsum() - lengths] = False
    role_of = {tag: role for role, tag in enumerate(role_tags, RARE_TAG + 1)}
    roles = np.zeros(len(joins), dtype=np.int64)
    roles[~joins] = [role_of.get(tag, RARE_TAG) for _, tag in words]
    is_first = np.zeros(len(joins) + 1, dtype=np.bool_)
    is_first[text.offsets] = True
    return SyllableTokens(text.ids, is_first[:-1], joins, roles, data.token_weights.repeat(lengths))


def _count_transitions(tokens: SyllableTokens) -> Ints:
    steps = np.flatnonzero(~tokens.is_first)
    cells = 2 * tokens.joins[steps - 1] + tokens.joins[steps]
    return np.bincount(cells, tokens.weights[steps], 4).round().astype(np.int64).reshape(2, 2)


def _describe_folds(
    text: Syllables,
    tokens: SyllableTokens,
    data: TrainingData,
    syllables: int,
    listed: Index,
    progress: Progress,
) -> Iterator[_Fold]:
    """Each tenth of the corpus, seen with the lexicon of the rest.

    It then holds as many new words as a new text would, so the weights learn how far to trust the
    lexicon, and what to do without it. A fold takes a stretch of the sentences of each weight.
    """
    lengths = np.diff(text.offsets)
    by_weight = data.sentence_weights.argsort(kind="stable")
    _, firsts, sizes = np.unique(data.sentence_weights[by_weight], True, return_counts=True)
    fold_of = np.empty_like(by_weight)
    ranks = np.arange(len(lengths)) - firsts.repeat(sizes)
    fold_of[by_weight] = (ranks * _FOLDS // sizes.repeat(sizes) + firsts.repeat(sizes)) % _FOLDS
    for fold in np.unique(fold_of).tolist():
        progress(Step(_STAGE, fold, 2 * _FOLDS))
        is_held_out = (fold_of == fold).repeat(lengths)
        rest = tokens._replace(ids=np.where(is_held_out, syllables, tokens.ids))
        lexicon = SyllableLexicon.count(rest, syllables, data.min_count)
        part = Syllables(text.traits[is_held_out], offsets_of(lengths[fold_of == fold]))
        table = surroundings(part, lexicon, listed)
        gaps = np.flatnonzero(table[:, IS_OPEN])
        yield _Fold(lexicon, table, gaps, is_held_out.nonzero()[0][gaps])


def _learn_features(
    folds: Sequence[_Fold], tokens: SyllableTokens, tick: Callable[[], None]
) -> Floats:
    """On a sample of the gaps, drawn in proportion to their weights."""
    stride = max(tokens.weights.sum() / _MOST_GAPS, tokens.weights.mean())
    features, joins = [], []
    for fold in folds:
        ends = tokens.weights[fold.tokens].cumsum()
        chosen = ends.searchsorted(np.arange(stride / 2, ends.max(initial=0), stride))
        previous = tokens.joins[fold.tokens[chosen] - 1].astype(np.int64)
        features.append(find_gap_features(fold.gaps[chosen], previous, fold.table, fold.lexicon))
        joins.append(tokens.joins[fold.tokens[chosen]])
    stacked = GapFeatures(*map(np.concatenate, zip(*features, strict=True)))
    return fit_feature_weights(stacked, np.concatenate(joins), tick)


def _learn_ngrams(
    folds: Sequence[_Fold], tokens: SyllableTokens, weights: Floats, tick: Callable[[], None]
) -> NgramWeights:
    """They are fitted to what the features leave in doubt, or get wrong."""
    hashes, examples = [], []
    for fold in folds:
        cases = 2 * fold.gaps + tokens.joins[fold.tokens - 1]
        odds = score_joins(cases, fold.table, fold.lexicon, weights)
        gaps = Gaps(odds, tokens.joins[fold.tokens], tokens.weights[fold.tokens])
        unsettled = np.where(gaps.joins, odds, -odds) < SETTLED_ODDS
        hashes.append(hash_ngrams(fold.gaps[unsettled], fold.table))
        examples.append([column[unsettled] for column in gaps])
    gaps = Gaps(*map(np.concatenate, zip(*examples, strict=True)))
    return fit_ngram_weights(
        np.concatenate(hashes), gaps, _NGRAM_PENALTIES, _LEAST_NGRAM_WEIGHT, tick
    )


def _correct_ngrams(
    segmenter: Segmenter, syllables: list[list[str]], tokens: SyllableTokens
) -> NgramWeights:
    """Only n-grams around a gap that still comes out wrong get a weight."""
    text = segmenter.read(syllables)
    table = segmenter.describe(text)
    places = np.flatnonzero(table[:, IS_OPEN])
    lattice = segmenter.lattice(text, {})
    assert lattice.pair_emissions
    previous, joins = tokens.joins[places - 1].astype(np.int64), tokens.joins[places]
    start, join = (
        lattice.transitions.along(places, previous, state)
        + lattice.pair_emissions.along(places, previous, state)
        for state in (np.zeros_like(places), np.ones_like(places))
    )
    hashes = hash_ngrams(places, table)
    is_wrong = np.where(joins, join - start, start - join) < 1
    # Other gaps with the same pair hold its weight back, if the corpus has it both ways.
    used = np.isin(hashes[:, OWN_PAIR], hashes[is_wrong, OWN_PAIR])
    gaps = Gaps((join - start)[used], joins[used], tokens.weights[places[used]])
    return fit_ngram_weights(
        hashes[used], gaps, _CORRECTION_PENALTIES, _LEAST_NGRAM_WEIGHT, lambda: None
    )
