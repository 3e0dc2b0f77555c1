"""Saves the corrected text as a corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.corpora.conllu import column_to_write
from hmm_tui.formats.corpora.conllu_recutting import recut
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.correct.corrections import Corrections
from hmm_tui.tui.correct.source_corpus import SourceCorpus, Words, tag_column_in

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
    corpus, tags = corrections.corpus, []
    for index in range(len(corrections.sentences)):
        progress(Step("writing", index, len(corrections.sentences)))
        tags.append(tuple(corrections.tags(index)))
    is_source = _is_source(corpus, path)
    with atomic_write(path, overwrite=overwrite) as file:
        file.writelines(_format_corpus(corrections, tags, format, progress))
        require_source_unchanged(corpus, path)
    if is_source:
        corrections.become_source(tags, format, path.read_bytes())
    else:
        corrections.marks.note_saved()


def whose_tags(corrections: Corrections) -> str:
    """A sentence to go with a saved corpus."""
    owner = "the model's, and may be wrong"
    if corrections.corpus.is_tagged:
        has_gaps = any("" in sentence.given for sentence in corrections.sentences)
        owner = "the file's, or the model's where it had none" if has_gaps else "the file's"
    return f"The tags that you haven't corrected are {owner}."


def _is_source(corpus: SourceCorpus, target: Path) -> bool:
    source = corpus.path
    return source is not None and source.exists() and target.exists() and target.samefile(source)


def _format_corpus(
    corrections: Corrections, tags: list[Words], format: CorpusFormat, progress: Progress
) -> Iterator[bytes]:
    corpus, model, sentences = corrections.corpus, corrections.model, corrections.sentences
    column = column_to_write(model.labels, model.tag_column)
    if format is corpus.format is CorpusFormat.CONLLU:
        if corpus.is_tagged:
            column = tag_column_in(corpus.content, model)
        source = TextSource([corpus.content], corpus.name)
        words = (sentence.words for sentence in sentences)
        for index, piece in enumerate(recut(source, zip(words, tags, strict=True), column)):
            progress(Step("writing", index, len(sentences)))
            yield source.encode(piece, first=not index)
    else:
        for number, (sentence, own) in enumerate(zip(sentences, tags, strict=True), 1):
            progress(Step("writing", number, len(sentences)))
            yield format_sentence(
                sentence.words, own, format, column, sentence.text, number
            ).encode()
