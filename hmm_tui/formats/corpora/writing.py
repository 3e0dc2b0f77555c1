"""Writes tagged sentences so that they read back the same."""

import json
from collections.abc import Sequence

from hmm_tui.formats.corpora.conllu import FIELDS, UNSPECIFIED, tag_field
from hmm_tui.formats.corpora.corpus import CorpusFormat, spaced
from hmm_tui.formats.tables.cells import as_spreadsheet_text
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted
from hmm_tui.text.contractions import Part


def format_sentence(
    words: Sequence[str],
    tags: Sequence[str],
    format: CorpusFormat,
    tag_column: str = "upos",
    text: str | None = None,
) -> str:
    """With its line ends. CoNLL-U and JSON Lines keep `text`, the sentence as it was written."""
    if format is CorpusFormat.JSON_LINES:
        found = {"words": list(words), "tags": list(tags)} | ({"text": text} if text else {})
        return json.dumps(found, ensure_ascii=False) + "\n"
    pairs = zip(words, tags, strict=True)
    if format is CorpusFormat.SLASHED:
        return " ".join(_slashed(word, tag) for word, tag in pairs) + "\n"
    if not words:
        return ""
    if format is CorpusFormat.COLUMNS:
        return "".join(f"{_cell(word)}\t{_cell(tag)}\n" for word, tag in pairs) + "\n"
    return _conllu(words, tags, tag_field(tag_column), text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _cell(text: str) -> str:
    """Two columns are what people open in a spreadsheet."""
    return as_spreadsheet_text(_one_line(text))


def _slashed(word: str, tag: str) -> str:
    if ("/" in tag and (word, tag) != ("/", "/")) or " " in tag:
        raise InputError(
            f"The tag {quoted(tag)} has a slash or a space, so it can't be written as word/TAG. "
            "Use CoNLL-U, two columns or JSON Lines."
        )
    return f"{'_'.join(word.split())}/{tag}"


def _conllu(words: Sequence[str], tags: Sequence[str], at: int, text: str | None) -> str:
    text = _one_line(text or spaced(" ".join(words)))
    lines = [f"# text = {text}\n"]
    end = 0
    for number, (word, tag) in enumerate(zip(words, tags, strict=True), 1):
        # The format wants each word as the text has it, which may be with spaces for underscores.
        form = _one_line(word)
        if not text.startswith(form, end) and text.startswith(spaced(form), end):
            form = spaced(form)
        fields = [str(number), form, *[UNSPECIFIED] * (FIELDS - 2)]
        fields[at] = _one_line(tag)
        rows = [fields]
        if isinstance(word, Part):  # The range has the text's form, and its words have none.
            form = "" if word.place else word.written
            if form:
                span = f"{number}-{number + word.parts - 1}"
                rows.insert(0, [span, form, *[UNSPECIFIED] * (FIELDS - 2)])
        if form and text.startswith(form, end):
            end += len(form)
            if text.startswith(" ", end):
                end += 1
            elif end < len(text):
                rows[0][-1] = "SpaceAfter=No"
        lines += ("\t".join(row) + "\n" for row in rows)
    return "".join(lines) + "\n"
