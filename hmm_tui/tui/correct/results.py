"""What becomes of corrections: a saved corpus, or a better model."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.corpora.conllu import column_to_write, retag
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections, TagStatus
from hmm_tui.tui.correct.source_corpus import SourceCorpus, tag_column_in

_SUFFIXES = {
    CorpusFormat.CONLLU: ".conllu",
    CorpusFormat.SLASHED: ".txt",
    CorpusFormat.COLUMNS: ".tsv",
    CorpusFormat.JSON_LINES: ".jsonl",
}


def corrected_name(stem: str) -> str:
    return re.sub(r"-corrected(-\d+)?$", "", stem) + "-corrected"


def suggested_file(corpus: SourceCorpus, format: CorpusFormat) -> str:
    stem = corrected_name(corpus.path.stem) if corpus.path else "corrections"
    return stem + _SUFFIXES[format]


def require_source_unchanged(corpus: SourceCorpus, target: Path) -> None:
    """Saving over it would otherwise undo what somebody else has saved meanwhile."""
    if _is_source(corpus, target) and target.read_bytes() != corpus.content:
        raise InputError(
            f"{target} has changed since it was opened. Open it again, which keeps your "
            "corrections, or save under another name."
        )


def save_corpus(
    corrections: Corrections, path: Path, format: CorpusFormat, overwrite: bool, progress: Progress
) -> None:
    """The corrections stay in the journal, as saved, so that the source opens with them."""
    corpus, saved = corrections.corpus, dict(corrections.by_place)
    is_source = _is_source(corpus, path)
    with atomic_write(path, overwrite=overwrite) as file:
        file.writelines(_pieces(corrections, format, progress))
        require_source_unchanged(corpus, path)
    if is_source:
        corpus.content, corpus.format = path.read_bytes(), format
    for at, correction in saved.items():
        if corrections.by_place.get(at) is correction:
            over = correction.tag if is_source else correction.over
            marked = msgspec.structs.replace(correction, is_saved=True, over=over)
            corrections.by_place[at] = marked
            if marked != correction and corrections.journal.holds(correction):
                corrections.journal.add(marked)


def whose_tags(corrections: Corrections) -> str:
    """A sentence to go with a saved corpus."""
    owner = "the model's, and may be wrong"
    if corrections.corpus.is_tagged:
        has_gaps = any("" in sentence.given for sentence in corrections.sentences)
        owner = "the file's, or the model's where it had none" if has_gaps else "the file's"
    return f"The tags that you haven't corrected are {owner}."


def retrain(corrections: Corrections, progress: Progress) -> TextModel:
    """The model, having learnt each sentence that holds a correction."""
    model, places = corrections.model, list(corrections.by_place)
    sentences = [
        [(token.word, token.tag) for token in corrections.tokens(index)]
        for index in sorted({at.sentence for at in places})
    ]
    lesson = f"{counted(len(places), 'correction')} in {counted(len(sentences), 'sentence')}"
    method = "; then ".join(filter(None, [model.provenance.method, lesson]))
    provenance = msgspec.structs.replace(model.provenance, method=method)
    return replace(model, tagger=model.tagger.corrected(sentences, progress), provenance=provenance)


class Effect(NamedTuple):
    corrections: int
    learnt: int
    others_changed: int


def measure_effect(before: Corrections, after: Corrections) -> Effect:
    """What retraining changed in one corpus."""
    learnt = sum(after.token(at).status is TagStatus.AGREED for at in list(after.by_place))
    changed = sum(
        old != new and (index, position) not in after.by_place
        for index, (first, second) in enumerate(zip(before.answers, after.answers, strict=True))
        if first.tags != second.tags
        for position, (old, new) in enumerate(zip(first.tags, second.tags, strict=True))
    )
    return Effect(len(after.by_place), learnt, changed)


def _is_source(corpus: SourceCorpus, target: Path) -> bool:
    source = corpus.path
    return source is not None and source.exists() and target.exists() and target.samefile(source)


def _pieces(corrections: Corrections, format: CorpusFormat, progress: Progress) -> Iterator[bytes]:
    def all_tags() -> Iterator[list[str]]:
        for index in range(len(corrections.sentences)):
            progress(Step("writing", index, len(corrections.sentences)))
            yield [token.tag for token in corrections.tokens(index)]

    corpus, model, tags = corrections.corpus, corrections.model, all_tags()
    column = column_to_write(model.labels, model.tag_column)
    if format is corpus.format is CorpusFormat.CONLLU:
        if corpus.is_tagged:
            column = tag_column_in(corpus.content, model)
        source = TextSource([corpus.content], corpus.name)
        pieces = retag(source, lambda batch: [next(tags) for _ in batch], column)
        yield from (source.encode(piece, first=not index) for index, piece in enumerate(pieces))
    else:
        for number, (sentence, own) in enumerate(zip(corrections.sentences, tags, strict=True), 1):
            yield format_sentence(
                sentence.words, own, format, column, sentence.text, number
            ).encode()
