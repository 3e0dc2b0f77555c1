"""Writes tagged sentences so that they read back the same."""

import json
import unicodedata
from collections.abc import Sequence

from hmm_tui.formats.corpora.conllu import FIELDS, UNSPECIFIED, tag_field
from hmm_tui.formats.corpora.contractions import multiword_tokens
from hmm_tui.formats.corpora.corpus import CorpusFormat, replace_underscores
from hmm_tui.formats.tables.cells import as_spreadsheet_text
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted


def format_sentence(
    words: Sequence[str],
    tags: Sequence[str],
    format: CorpusFormat,
    tag_column: str = "upos",
    text: str | None = None,
    number: int | None = None,
) -> str:
    """With its line ends. CoNLL-U and JSON Lines keep `text`, the sentence as it was written.

    `number`, from 1, is CoNLL-U's `sent_id`.
    """
    if format is CorpusFormat.JSON_LINES:
        found = {"words": list(words), "tags": list(tags)} | (
            {"text": _one_line(text)} if text else {}
        )
        return json.dumps(found, ensure_ascii=False) + "\n"
    pairs = zip(words, tags, strict=True)
    if format is CorpusFormat.SLASHED:
        return " ".join(_join_word_and_tag(word, tag) for word, tag in pairs) + "\n"
    if not words:
        return ""
    if format is CorpusFormat.COLUMNS:
        return "".join(f"{_cell(word)}\t{_cell(tag)}\n" for word, tag in pairs) + "\n"
    return _conllu(words, tags, tag_field(tag_column), text, number)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _cell(text: str) -> str:
    """Two columns are what people open in a spreadsheet."""
    return as_spreadsheet_text(_one_line(text))


def _join_word_and_tag(word: str, tag: str) -> str:
    if ("/" in tag and (word, tag) != ("/", "/")) or " " in tag:
        raise InputError(
            f"The tag {quoted(tag)} has a slash or a space, so it can't be written as word/TAG. "
            "Use CoNLL-U, two columns or JSON Lines."
        )
    return f"{'_'.join(word.split())}/{tag}"


def _conllu(
    words: Sequence[str], tags: Sequence[str], at: int, text: str | None, number: int | None
) -> str:
    """The text must be the tokens with their spaces, so it loses any invisible characters that
    lay between them."""
    text = _one_line(text or replace_underscores(" ".join(words)))
    ranges = {token.first: token for token in multiword_tokens(words)}
    rows, pieces = [], []
    end = last_in_range = 0
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        row = token_row = [str(index + 1), _one_line(word), *[UNSPECIFIED] * (FIELDS - 2)]
        row[at] = _one_line(tag)
        if token := ranges.get(index):
            last_in_range = index + len(token.words)
            span = f"{index + 1}-{last_in_range}"
            token_row = [span, token.written, *[UNSPECIFIED] * (FIELDS - 2)]
            rows.append(token_row)
        rows.append(row)
        if token or index >= last_in_range:
            token_row[1], end, is_spaced = _find_form(token_row[1], text, end)
            pieces.append(token_row[1] + " " if is_spaced else token_row[1])
            if not is_spaced:
                token_row[-1] = "SpaceAfter=No"
    comments = [] if number is None else [f"# sent_id = {number}"]
    lines = [*comments, f"# text = {''.join(pieces).strip()}", *map("\t".join, rows)]
    return unicodedata.normalize("NFC", "\n".join(lines)) + "\n\n"


def _find_form(word: str, text: str, start: int) -> tuple[str, int, bool]:
    """The word as the text has it, which may be with spaces for its underscores; where it ends;
    and whether a space follows."""
    while start < len(text) and _is_blank(text[start]) and text[start] != word[0]:
        start += 1
    form = text[start : start + len(word)]
    if form != word and form.replace(" ", "_") != word.replace(" ", "_"):
        # The text spells it otherwise. Its last syllable shows where the next word is.
        last = word.rpartition("_")[2]
        found = text.find(last, start, start + 2 * len(word) + 2)
        return word, start if found < 0 else found + len(last), True
    end = after = start + len(form)
    while after < len(text) and text[after] != " " and _is_blank(text[after]):
        after += 1
    return form, end, after == len(text) or text[after] == " "


def _is_blank(character: str) -> bool:
    return character == " " or unicodedata.category(character) == "Cf"
