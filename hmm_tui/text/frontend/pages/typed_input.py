"""Typed text as a tagger reads it."""

import re
from collections.abc import Iterator, Sequence

from hmm_tui.analysis.scored_input import ScoredInput
from hmm_tui.jobs.typed_input import (
    Joins,
    LabelWording,
    Reader,
    SyllableScores,
    TextSpan,
    TypedSentence,
)
from hmm_tui.text.frontend.pages.examples import ENGLISH, TEXTBOOK, VIETNAMESE
from hmm_tui.text.model import TextModel
from hmm_tui.text.wrapping import blank_out_wraps

# A line or a wrapped paragraph; or, of one too long to read at every key, as much as fits.
_BLOCK = re.compile(r"\S.{0,3000}$|\S.{0,3000}[.?!…](?=\s)|\S.{0,3000}(?=\s)|\S{1,3000}", re.M)
_JUDGED_CHARACTERS = 20_000  # at every key, so fewer than for a file
_TYPICAL_WORDS = 6


class TextReader(Reader):
    prompt = "Type or paste a sentence"
    wording = LabelWording(
        "Tags",
        "The tags will show here, as you type.",
        "Copy the tags",
        "Copied the tags.",
        "Save the tags to a file",
        "tags.txt",
    )
    has_words = True

    def __init__(self, model: TextModel) -> None:
        super().__init__(model.tagger.states * len(model.labels))
        self._model = model

    def suggest_input(self) -> tuple[str, int]:
        tagger, tags = self._model.tagger, self._model.labels
        for example, words in (
            (VIETNAMESE, ("chúng_tôi", "bàn", "để")),
            (TEXTBOOK, ("học_sinh", "học", "bài")),
            (ENGLISH, ("can", "book", "table")),
        ):
            if all(map(tagger.knows, words)):
                return example.text, example.cursor
        commonest = (-tagger.word_counts.sum(axis=0)).argsort(kind="stable")[:_TYPICAL_WORDS]
        typical = (tagger.typical_words(tags[tag], 1) for tag in commonest.tolist())
        return " ".join(each.word for words in typical for each in words), 0

    def is_raw(self, text: str) -> bool:
        return not self._model.is_segmented(text[:_JUDGED_CHARACTERS])

    def find_blocks(self, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in _BLOCK.finditer(blank_out_wraps(text)))

    def split(self, block: str, raw: bool, joins: Joins) -> list[TypedSentence]:
        sentences = []
        block = block.replace("\n", " ")  # It has line ends only if it is wrapped prose.
        for words, segmentation in self._model.splitter.split_explained(block, raw, dict(joins)):
            syllables = None
            if segmentation:
                located, scored = segmentation
                syllables = SyllableScores(
                    [each.start - words[0].start for each in located], scored
                )
            spans = tuple(TextSpan(*word) for word in words)
            sentences.append(TypedSentence(spans, tuple(s.text for s in spans), "", syllables))
        return sentences

    def score(self, source: tuple[str, ...]) -> ScoredInput:
        return self._model.reading(source)

    def format_labels(self, sentence: TypedSentence, labels: Sequence[str]) -> str:
        from hmm_tui.formats.corpora.corpus import CorpusFormat
        from hmm_tui.formats.corpora.writing import format_sentence

        return format_sentence(sentence.source, labels, CorpusFormat.SLASHED)
