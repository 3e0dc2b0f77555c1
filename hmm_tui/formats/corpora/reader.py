"""Reads a tagged corpus in any of the formats."""

import re
from collections.abc import Iterator

from hmm_tui.formats.corpora.conllu import read_conllu
from hmm_tui.formats.corpora.corpus import Corpus, CorpusFormat, Entry
from hmm_tui.formats.corpora.detection import corpus_format
from hmm_tui.formats.corpora.json_lines import read_json_lines
from hmm_tui.formats.corpora.slashed import is_comment, read_slashed, require_marks_apart
from hmm_tui.formats.corpora.token_columns import layout_of, read_token_columns
from hmm_tui.formats.glance import first_lines, suffix_of
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError

_FIRST_CONLLU_WORD = re.compile(r"1(\t.*\t| (\S+ +){8})")


def read_corpus(source: TextSource, tag_column: str = "upos") -> Corpus:
    """`tag_column` chooses between CoNLL-U's two; the other formats have only one."""
    found = _format_of(source)
    entries = list(read_entries(source, tag_column))
    if not entries:
        raise InputError(f"{source.name} has no sentences.")
    if found is CorpusFormat.SLASHED:
        require_marks_apart(entries, source.name)
    sentences, lines, texts, contractions = map(list, zip(*entries, strict=True))
    return Corpus(source.name, found, sentences, lines, texts, contractions)


def read_entries(
    source: TextSource, tag_column: str = "upos", *, may_be_untagged: bool = False
) -> Iterator[Entry]:
    """A sentence at a time. Only CoNLL-U can be untagged, and there the tag is `_`."""
    match _format_of(source):
        case CorpusFormat.CONLLU:
            return read_conllu(source, tag_column, may_be_untagged=may_be_untagged)
        case CorpusFormat.SLASHED:
            return read_slashed(source)
        case CorpusFormat.COLUMNS:
            return read_token_columns(source, layout_of(first_lines(source)))
        case CorpusFormat.JSON_LINES:
            return read_json_lines(source)


def _format_of(source: TextSource) -> CorpusFormat:
    head = first_lines(source)
    if found := corpus_format(head, suffix_of(source)):
        return found
    # The file is tiny or faulty. The likeliest format's reader will take it, or name the fault.
    first = next((line for line in head if line.strip() and not is_comment(line)), "")
    if _FIRST_CONLLU_WORD.match(first):
        return CorpusFormat.CONLLU
    return CorpusFormat.COLUMNS if "\t" in first.strip() else CorpusFormat.SLASHED
