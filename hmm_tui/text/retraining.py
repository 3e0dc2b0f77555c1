"""Adds sentences to a trained model, and checks what it then makes of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.segmenter.training import add_to_segmenter
from hmm_tui.text.training_data import TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.model import TextModel

Place = tuple[int, int]  # of a sentence, and of a word in it


class Retraining(NamedTuple):
    """The new model, and the words that it still gets wrong, as where sentences disagree."""

    model: "TextModel"
    words: int
    mistagged: list[Place]  # given the words
    missegmented: list[Place]  # from raw text; none if the model has no segmenter


def retrain(model: "TextModel", data: TrainingData, progress: Progress) -> Retraining:
    tagger = model.tagger.corrected(data.sentences, progress, data.token_weights)
    segmenter = model.segmenter
    if segmenter:
        progress(Step("Adding to the segmenter", 0, 1))
        segmenter = add_to_segmenter(segmenter, data)
    model = replace(model, tagger=tagger, segmenter=segmenter)

    words = [[word for word, _ in sentence] for sentence in data.sentences]
    mistagged = [
        (index, position)
        for index, tags in enumerate(model.tag_many(words))
        for position, (_, wanted) in enumerate(data.sentences[index])
        if tags[position] != wanted
    ]
    missegmented = list(_find_missegmented(model, words)) if segmenter else []
    return Retraining(model, sum(map(len, words)), mistagged, missegmented)


def _find_missegmented(model: "TextModel", sentences: Sequence[list[str]]) -> Iterator[Place]:
    lines = [" ".join(words).replace("_", " ") for words in sentences]
    for index, found in enumerate(model.split_lines(lines, raw=True)):
        spans = set(_measure_spans(chain.from_iterable(found)))
        for position, span in enumerate(_measure_spans(sentences[index])):
            if span not in spans and span[0] < span[1]:
                yield index, position


def _measure_spans(words: Iterable[str]) -> Iterator[tuple[int, int]]:
    """In characters, leaving out whatever parts syllables."""
    lengths = (len("".join(word.replace("_", " ").split())) for word in words)
    return pairwise(accumulate(lengths, initial=0))
