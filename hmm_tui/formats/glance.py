"""What a reader may know of a file before it starts: the first lines and the extension."""

from pathlib import PurePath

from hmm_tui.formats.containers import WORKBOOK_SUFFIXES
from hmm_tui.formats.text_source import TextSource

_READ_AS_CSV = (*WORKBOOK_SUFFIXES, ".parquet")
_LINES = 400
_MOST_LINES = 100_000
_LONGEST_LINE = 100_000


def first_lines(source: TextSource) -> list[str]:
    """Enough to get past a long comment. Each is cut short, as a genome may be on one line."""
    count = _LINES
    while True:
        lines = source.head(count)
        remarks = sum(line[0] == "#" or line.isspace() for line in lines)
        if len(lines) < count or count - remarks >= _LINES // 4 or count >= _MOST_LINES:
            return [line[:_LONGEST_LINE] for line in lines]
        count *= 2


def suffix_of(source: TextSource) -> str:
    """That of the text inside: `.conllu` for `a.conllu.gz`, and `.csv` for a workbook."""
    name = source.path.name.lower().removesuffix(".gz") if source.path else ""
    suffix = PurePath(name).suffix
    return ".csv" if suffix in _READ_AS_CSV else suffix
