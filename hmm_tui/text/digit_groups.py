"""Numbers with spaces between their thousands, such as 10 000."""

import re

_SPACES = " \u00a0\u2007\u2009\u202f"
GROUPED = re.compile(rf"[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}})++")
_SPACE = re.compile(f"[{_SPACES}]")
_HINT = re.compile(rf"[0-9][{_SPACES}][0-9]{{3}}")
# Not a stretch of a telephone number, a date or a decimal.
_APART = re.compile(
    rf"(?<![\w+/])(?<!\d[.,:{_SPACES}]){GROUPED.pattern}(?![{_SPACES}]?\d|[/:]\d|\.\d{{3}})"
)


def join_digit_groups(line: str, corpus_groups_digits: bool) -> str:
    """With `_` for those spaces. 5 200 may be two numbers, unless the corpus has such groups."""
    if not _HINT.search(line):
        return line

    def join(number: re.Match[str]) -> str:
        is_one = corpus_groups_digits or " " not in number[0] or number[0].endswith("000")
        return _SPACE.sub("_", number[0]) if is_one else number[0]

    return _APART.sub(join, line)
