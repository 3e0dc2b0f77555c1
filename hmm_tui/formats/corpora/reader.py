"""Reads a tagged corpus in any of the formats."""

import re
from collections.abc import Collection, Iterator, Sequence

from hmm_tui.formats.corpora.column_layout import ChosenColumns, choose_columns, find_layout
from hmm_tui.formats.corpora.conllu import column_to_read, read_conllu
from hmm_tui.formats.corpora.corpus import BadLine, Corpus, CorpusFormat, CorpusSentence
from hmm_tui.formats.corpora.detection import corpus_format
from hmm_tui.formats.corpora.json_lines import read_json_lines
from hmm_tui.formats.corpora.slashed import find_glued_marks, is_comment, read_slashed
from hmm_tui.formats.corpora.token_columns import read_token_columns
from hmm_tui.formats.glance import first_lines, suffix_of
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError

_FIRST_CONLLU_WORD = re.compile(r"1(\t.*\t| (\S+ +){8})")
_MOST_LINES_LISTED = 200


def read_corpus(
    source: TextSource,
    tag_column: str = "upos",
    *,
    columns: ChosenColumns = (),
    skip_bad_lines: bool = False,
) -> Corpus:
    """`tag_column` is one of CoNLL-U's two; `columns` are for any other file in columns."""
    format = CorpusFormat.COLUMNS if any(columns) else _format_of(source)
    found = list(_read(source, format, tag_column, columns, may_be_untagged=False))
    sentences = [each for each in found if isinstance(each, CorpusSentence)]
    bad_lines = [each for each in found if isinstance(each, BadLine)]
    if format is CorpusFormat.SLASHED and (glued := find_glued_marks(sentences)):
        bad_lines, numbers = sorted(bad_lines + glued), dict(glued)
        sentences = [each for each in sentences if each.line not in numbers]
    if bad_lines and not (skip_bad_lines and sentences):
        raise _bad_lines_error(source.name, bad_lines, may_skip=bool(sentences))
    if not sentences:
        raise InputError(f"{source.name} has no sentences.")
    pairs, lines, texts, contractions = map(list, zip(*sentences, strict=True))
    return Corpus(source.name, format, pairs, lines, texts, contractions, bad_lines)


def read_entries(
    source: TextSource, tag_column: str = "upos", *, may_be_untagged: bool = False
) -> Iterator[CorpusSentence]:
    """A sentence at a time. Only CoNLL-U can be untagged, and there the tag is `_`."""
    found = _read(source, _format_of(source), tag_column, (), may_be_untagged)
    for each in found:
        if isinstance(each, BadLine):
            others = (other for other in found if isinstance(other, BadLine))
            raise _bad_lines_error(source.name, [each, *others], may_skip=False)
        yield each


def find_tag_column(source: TextSource, preferred: str, tags: Collection[str] = ()) -> str:
    """The CoNLL-U column that holds a model's `tags`; or with none, one that isn't empty."""
    return column_to_read(first_lines(source), preferred, tags)


def describe_skipped(corpus: Corpus) -> list[str]:
    """A note on the lines that `skip_bad_lines` left out, if there are any."""
    if not corpus.skipped:
        return []
    return [
        f"Left out the bad lines of {corpus.name}, with their sentences. {_count(corpus.skipped)}"
    ]


def _read(
    source: TextSource,
    format: CorpusFormat,
    tag_column: str,
    columns: ChosenColumns,
    may_be_untagged: bool,
) -> Iterator[CorpusSentence | BadLine]:
    match format:
        case CorpusFormat.CONLLU:
            return read_conllu(source, tag_column, may_be_untagged=may_be_untagged)
        case CorpusFormat.SLASHED:
            return read_slashed(source)
        case CorpusFormat.COLUMNS:
            head = first_lines(source)
            layout = find_layout(head, tag_column)
            if not may_be_untagged:
                layout = choose_columns(layout, head, columns, source.name)
            return read_token_columns(source, layout)
        case CorpusFormat.JSON_LINES:
            return read_json_lines(source)


def _bad_lines_error(file: str, bad_lines: Sequence[BadLine], may_skip: bool) -> InputError:
    message = f"{file}, line {bad_lines[0].line}: {bad_lines[0].fault}"
    if not may_skip:
        return InputError(message)
    return InputError(
        f"{message} {_count(bad_lines)} Mend them, or skip them.", option="--skip-bad-lines"
    )


def _count(bad_lines: Sequence[BadLine]) -> str:
    numbers = ", ".join(str(each.line) for each in bad_lines[:_MOST_LINES_LISTED])
    if len(bad_lines) == 1:
        return f"There is 1 bad line: {numbers}."
    if len(bad_lines) > _MOST_LINES_LISTED:
        return f"There are {len(bad_lines):,} bad lines, of which these are the first: {numbers}."
    return f"There are {len(bad_lines):,} bad lines: {numbers}."


def _format_of(source: TextSource) -> CorpusFormat:
    head = first_lines(source)
    if found := corpus_format(head, suffix_of(source)):
        return found
    # The file is tiny or faulty. The likeliest format's reader will take it, or name the fault.
    first = next((line for line in head if line.strip() and not is_comment(line)), "")
    if _FIRST_CONLLU_WORD.match(first):
        return CorpusFormat.CONLLU
    return CorpusFormat.COLUMNS if "\t" in first.strip() else CorpusFormat.SLASHED
