"""Which corpus format a file's first lines are in, if any."""

import re

from hmm_tui.formats.corpora import slashed, token_rows
from hmm_tui.formats.corpora.column_layout import find_layout
from hmm_tui.formats.corpora.conllu import FIELDS
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.tables.cells import is_value

_CONLLU_COMMENT = re.compile(r"#\s*(sent_id|text|global\.columns)\s*=")
_CONLLU_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]+){2}\t[^\t\d-][^\t]*(\t[^\t]+){2}\t(\d+|_)\t")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
# Not a date, a web address, or a row of a table that starts with a file's path.
_SLASHED_TOKEN = re.compile(r"(?!\w+://[^/]*$).+/([^\w/]+|[^\d/,;][^/,;]*)")


def corpus_format(head: list[str], suffix: str) -> CorpusFormat | None:
    lines = [line for line in head if not line.isspace() and not slashed.is_comment(line)]
    if _JSON.match("".join(lines[:3])) or suffix in (".jsonl", ".ndjson"):
        return CorpusFormat.JSON_LINES
    if any(map(_CONLLU_LINE.match, lines)) and any(line.startswith("1\t") for line in lines):
        # CoNLL-X and CoNLL-2009 begin their lines in the same way, with fewer columns or more.
        is_other = find_layout(head).width not in (2, FIELDS) and suffix != ".conllu"
        return CorpusFormat.COLUMNS if is_other else CorpusFormat.CONLLU
    if _is_slashed(lines) and suffix != ".csv":
        return CorpusFormat.SLASHED
    if _is_token_columns(head):
        return CorpusFormat.COLUMNS
    if suffix == ".conllu" or any(map(_CONLLU_COMMENT.match, head)):
        return CorpusFormat.CONLLU
    return None


def is_wholly_slashed(head: list[str]) -> bool:
    """So many tokens with a tag, and so few tags, that it is no prose, whatever the tags are."""
    lines = [line for line in head if not line.isspace() and not slashed.is_comment(line)]
    tokens = " ".join(lines).split()
    del tokens[-1:]  # It may have been cut short.
    tags = {token.rpartition("/")[2] for token in tokens}
    # With one on each line, they are as likely addresses, paths or units.
    return len(tokens) > max(len(tags) + 2, len(lines)) and all("/" in each[1:] for each in tokens)


def _is_slashed(lines: list[str]) -> bool:
    tokens = " ".join(lines[:50]).split()
    tagged = [token for token in tokens if _SLASHED_TOKEN.fullmatch(token) and token != "N/A"]
    is_tabbed = all("\t" in line for line in lines) and len(tagged) < len(tokens)
    return len(tagged) >= max(2, len(tokens) / 2) and not is_tabbed


def _is_token_columns(head: list[str]) -> bool:
    layout = find_layout(head)
    if layout.tags:
        return True
    separator = layout.separator
    lines = [line for line in head if not token_rows.is_comment(line, separator)]
    cells = [token_rows.fields_of(line, separator) for line in lines]
    pairs = [row for row in cells if len(row) == 2]
    if len(pairs) < max(2, 0.7 * sum(map(bool, cells))):
        return False
    words, tags = zip(*pairs, strict=True)
    if max(sum(map(is_value, words)), sum(map(is_value, tags))) >= len(pairs) / 3:
        return False
    breaks = cells[2:].count([])
    look_like_tags = sum(not tag.islower() for tag in tags) > 0.8 * len(tags)
    # A table of symbols and their labels has a header, few symbols and no sentences.
    is_varied = len(set(words)) > min(20, 0.7 * len(words))
    if separator != "\t":  # Prose has commas too, but not one short word after each.
        are_single = not any(" " in tag for tag in tags) and len(set(tags)) < len(set(words))
        return are_single and is_varied and (look_like_tags or breaks > 2)
    if not any("\t" in line for line in lines):
        return look_like_tags and (breaks > 0 or len(set(tags)) < len(set(words)))
    return breaks > 2 or (is_varied and (look_like_tags or breaks > 0))
