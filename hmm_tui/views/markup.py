"""Users' text as plain text in Markdown and LaTeX, and Markdown's tables."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from hmm_tui.views.printable import printable

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#!$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # After a row's end, [ and * would be read as its options; and two dashes would become one.
    | {"[": "{[}", "*": "{*}", "-": "{-}"}
)


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def escape_latex(text: str) -> str:
    # pdfLaTeX knows accented letters only in their composed form.
    return unicodedata.normalize("NFC", printable(text)).translate(_LATEX)


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
