"""Baum-Welch for the textbook tagger, on text that has no tags."""

from typing import NamedTuple

import numpy as np

from hmm_tui.hmm.baum_welch import Report, reproducibly
from hmm_tui.lattice import inference
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.text.taggers.base import Tagger
from hmm_tui.text.taggers.textbook import TextbookTagger
from hmm_tui.text.taggers.vocabulary import Sentences, require_room, require_text

ITERATIONS = 2  # Further ones raise the likelihood, but tend to lower the accuracy.
_TOLERANCE = 1e-4  # of log-likelihood a word
_ANY_WORDS = 50  # pseudo-counts in the shares of all words, since a corpus may have few rare ones
_LEAST_COUNT = 1e-12  # A count that underflowed to 0 would jump to the unseen pair's 1e-6.


class Reestimated(NamedTuple):
    tagger: TextbookTagger
    report: Report


@reproducibly
def reestimate(
    start: Tagger, sentences: Sentences, iterations: int = ITERATIONS, progress: Progress = silently
) -> Reestimated:
    """Each iteration adds the text's expected counts to the start's own counts.

    Without those, the tagger would forget every word that the text lacks, and its tags would
    drift from their meaning. The log-likelihoods are the untagged text's.
    """
    if not isinstance(start, TextbookTagger):
        raise InputError(
            f"Baum-Welch on text starts from a textbook tagger, and this one is {start.kind}. "
            "Train one of the kind 'textbook' first."
        )
    if iterations < 1:
        raise InputError(f"The number of iterations must be at least 1, not {iterations}.")
    words = [word for sentence in sentences for word in sentence]
    if not words:
        raise InputError("The text has no words to learn from.")
    require_text(words)
    vocabulary = start.vocabulary.extend(words)
    require_room(len(vocabulary), len(start.tags))
    word_ids = vocabulary.find_all(words)
    own_counts = np.pad(start.word_counts, ((0, len(vocabulary) - len(start.vocabulary)), (0, 0)))

    def tagger_with(word_counts: Floats, pair_counts: Floats) -> TextbookTagger:
        tagger = TextbookTagger(start.tags, vocabulary, word_counts, pair_counts)
        tagger.listed = start.listed
        return tagger

    first_counts = own_counts.copy()
    first_counts[len(start.vocabulary) :] = _tags_of_rarest_words(start.word_counts)
    # A word keeps to the tags that it starts with, as zeros do in any Baum-Welch.
    is_open = (first_counts > 0) & (np.bincount(word_ids, minlength=len(vocabulary)) > 0)[:, None]
    tagger, converged = tagger_with(first_counts, start.pair_counts), False
    history: list[float] = []
    while len(history) < iterations and not converged:
        score, word_counts, pair_counts = _expect_counts(tagger, sentences, word_ids)
        converged = bool(history) and abs(score - history[-1]) < _TOLERANCE * len(words)
        history.append(score)
        progress(Step("Baum-Welch", len(history), iterations, score))
        tagger = tagger_with(
            own_counts + is_open * np.maximum(word_counts, _LEAST_COUNT),
            start.pair_counts + pair_counts * (pair_counts > _LEAST_COUNT),
        )
    return Reestimated(tagger, Report(tuple(history), converged))


def _tags_of_rarest_words(word_counts: Floats) -> Floats:
    """What a new word starts with. Left open to all tags, it would drift to the rarest."""
    totals = word_counts.sum(axis=1)
    tokens: Floats = word_counts[totals < totals[totals > 0].min() + 0.5].sum(axis=0)
    tokens += _ANY_WORDS * word_counts.sum(axis=0) / totals.sum()
    tokens /= tokens.sum()
    return tokens


def _expect_counts(
    tagger: TextbookTagger, sentences: Sentences, word_ids: Ints
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, then the expected counts in the shapes of the tagger's own."""
    score, done, words = 0.0, 0, len(tagger.vocabulary)
    word_counts, pair_counts = (
        np.zeros((words, len(tagger.tags))),
        np.zeros_like(tagger.pair_counts),
    )
    for lattice in tagger.lattices(filter(None, sentences)):
        posteriors, scores, counts = inference.expectations(lattice)
        score += float(scores.sum())
        batch = word_ids[done : done + lattice.steps]
        for tag, column in enumerate(posteriors.T):
            word_counts[:, tag] += np.bincount(batch, column, words)
        pair_counts[:-1] += counts.edges
        pair_counts[-1] += counts.start
        done += lattice.steps
    return score, word_counts, pair_counts
