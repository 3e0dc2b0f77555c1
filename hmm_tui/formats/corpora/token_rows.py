"""The cells of a line in a corpus with a token on each line."""

import csv
import re

SEPARATORS = "\t;,"

_QUOTED = re.compile(r'"(?! *"$)((?:[^"]|"")+)"')
_HASH_TAGS = ("#", "SYM", "CH", "PUNCT")


def cells_of(line: str, separator: str) -> list[str]:
    line = line.replace("\u200b", "").replace("\ufeff", "")
    if separator == " ":
        return line.split()
    if separator != "\t":
        return _spreadsheet_cells(line.strip(), separator)
    if "\t" not in line:
        return line.split() if len(line.split(maxsplit=2)) < 3 else [line.strip()]
    cells = [cell.strip() for cell in line.split("\t")]
    if '"' not in line:
        return cells
    # A spreadsheet quotes every cell, or only those with a comma or a quote in them.
    inner = [_QUOTED.fullmatch(cell) for cell in cells]
    are_all = all(found or not cell for cell, found in zip(cells, inner, strict=True))
    return [
        found[1].replace('""', '"') if found and (are_all or {*found[1]} & {*',"'}) else cell
        for cell, found in zip(cells, inner, strict=True)
    ]


def _spreadsheet_cells(line: str, separator: str) -> list[str]:
    # Scripts write the words , and " without quotes.
    mark, tag = line[:1], line[2:]
    if mark in (separator, '"') and line[1:2] == separator and tag.isalpha():
        return [mark, tag]
    try:
        return [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
    except csv.Error:  # A cell too long to be a word.
        return [line]


def fields_of(line: str, separator: str) -> list[str]:
    """The cells that aren't empty."""
    return list(filter(None, cells_of(line, separator)))


def is_comment(line: str, separator: str) -> bool:
    """`#` with its tag after it is a word."""
    if line.startswith("-DOCSTART-"):
        return True
    if not line.startswith(("#", "sep=")) or "\t" in line:
        return False
    fields = fields_of(line, separator)
    return len(fields) != 2 and not (
        len(fields) > 2 and fields[0] == "#" and fields[1] in _HASH_TAGS
    )
