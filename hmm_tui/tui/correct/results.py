"""What becomes of corrections: a saved corpus, or a better model."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from hmm_tui.formats.atomic import atomic_write
from hmm_tui.formats.corpora.conllu import retag
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.model import TextModel
from hmm_tui.tui.correct.corrections import Corrections, Standing
from hmm_tui.tui.correct.source_corpus import SourceCorpus

_SUFFIXES = {
    CorpusFormat.CONLLU: ".conllu",
    CorpusFormat.SLASHED: ".txt",
    CorpusFormat.COLUMNS: ".tsv",
    CorpusFormat.JSON_LINES: ".jsonl",
}


def corrected_name(stem: str) -> str:
    return re.sub(r"-corrected(-\d+)?$", "", stem) + "-corrected"


def suggested_file(manuscript: SourceCorpus, format: CorpusFormat) -> str:
    stem = corrected_name(manuscript.path.stem) if manuscript.path else "corrections"
    return stem + _SUFFIXES[format]


def require_source_unchanged(manuscript: SourceCorpus, target: Path) -> None:
    """Saving over it would otherwise undo what somebody else has saved meanwhile."""
    if _is_source(manuscript, target) and target.read_bytes() != manuscript.content:
        raise InputError(
            f"{target} has changed since it was opened. Open it again, which keeps your "
            "corrections, or save under another name."
        )


def save_corpus(
    draft: Corrections, path: Path, format: CorpusFormat, overwrite: bool, progress: Progress
) -> None:
    """The corrections stay in the journal, as saved, so that the source opens with them."""
    manuscript, saved = draft.manuscript, dict(draft.corrections)
    is_source = _is_source(manuscript, path)
    with atomic_write(path, overwrite=overwrite) as file:
        file.writelines(_pieces(draft, format, progress))
        require_source_unchanged(manuscript, path)
    if is_source:
        manuscript.content, manuscript.format = path.read_bytes(), format
    for at, correction in saved.items():
        if draft.corrections.get(at) is correction:
            over = correction.tag if is_source else correction.over
            marked = msgspec.structs.replace(correction, is_saved=True, over=over)
            draft.corrections[at] = marked
            if marked != correction and draft.journal.holds(correction):
                draft.journal.add(marked)


def whose_tags(draft: Corrections) -> str:
    """A sentence to go with a saved corpus."""
    owner = "the model's, and may be wrong"
    if draft.manuscript.is_tagged:
        has_gaps = any("" in sentence.given for sentence in draft.sentences)
        owner = "the file's, or the model's where it had none" if has_gaps else "the file's"
    return f"The tags that you haven't corrected are {owner}."


def retrained(draft: Corrections, progress: Progress) -> TextModel:
    """The model, having learnt each sentence that holds a correction."""
    model, corrections = draft.model, list(draft.corrections)
    sentences = [
        [(token.word, token.tag) for token in draft.tokens(index)]
        for index in sorted({at.sentence for at in corrections})
    ]
    lesson = f"{counted(len(corrections), 'correction')} in {counted(len(sentences), 'sentence')}"
    method = "; then ".join(filter(None, [model.provenance.method, lesson]))
    provenance = msgspec.structs.replace(model.provenance, method=method)
    return replace(model, tagger=model.tagger.corrected(sentences, progress), provenance=provenance)


class Effect(NamedTuple):
    corrections: int
    learnt: int
    others_changed: int


def effect(before: Corrections, after: Corrections) -> Effect:
    """Of retraining, on one manuscript."""
    learnt = sum(after.token(at).standing is Standing.AGREED for at in list(after.corrections))
    changed = sum(
        old != new and (index, position) not in after.corrections
        for index, (first, second) in enumerate(zip(before.answers, after.answers, strict=True))
        if first.tags != second.tags
        for position, (old, new) in enumerate(zip(first.tags, second.tags, strict=True))
    )
    return Effect(len(after.corrections), learnt, changed)


def _is_source(manuscript: SourceCorpus, target: Path) -> bool:
    source = manuscript.path
    return source is not None and source.exists() and target.exists() and target.samefile(source)


def _pieces(draft: Corrections, format: CorpusFormat, progress: Progress) -> Iterator[bytes]:
    def all_tags() -> Iterator[list[str]]:
        for index in range(len(draft.sentences)):
            progress(Step("writing", index, len(draft.sentences)))
            yield [token.tag for token in draft.tokens(index)]

    manuscript, column, tags = draft.manuscript, draft.model.tag_column, all_tags()
    if format is manuscript.format is CorpusFormat.CONLLU:
        source = TextSource([manuscript.content], manuscript.name)
        pieces = retag(source, lambda batch: [next(tags) for _ in batch], column)
        yield from (source.encode(piece, first=not index) for index, piece in enumerate(pieces))
    else:
        for sentence, own in zip(draft.sentences, tags, strict=True):
            yield format_sentence(sentence.words, own, format, column, sentence.text).encode()
