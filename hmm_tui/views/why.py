"""An explanation that fits a pane: the reason, the two paths and the terms; then the evidence.

The lines are laid out here, not by Rich's tables, which are too slow to follow every key.
"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.analysis.candidates import Candidate, evidence_for
from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation
from hmm_tui.analysis.scored_input import Evidence
from hmm_tui.support.arrays import Ints
from hmm_tui.support.phrasing import probability
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width, wrap_hanging
from hmm_tui.views.explanation import (
    bar,
    describe_margin,
    leading_terms,
    question,
    runs,
    silent_routes,
    term_title,
)
from hmm_tui.views.printable import printable
from hmm_tui.views.reason import reason

_ROOMY = 50
_LONGEST_BAR = 24
_MOST_FRAMES_SHOWN_WHOLE = 1_000


def why_title(explanation: Explanation, width: int) -> str:
    """With the tags' meanings, if they are known and fit."""
    scored, rival = explanation.scored, explanation.rival_label

    def spell_out(label: int) -> str:
        name, meaning = scored.labels[label], scored.label_meaning(label)
        return name if meaning in (None, name.lower()) else f"{name} ({meaning})"

    if rival is not None:
        title = printable(f"Why {spell_out(explanation.label)}, not {spell_out(rival)}?")
        if cell_len(title) <= width:
            return title
    return question(explanation)


def why_lines(explanation: Explanation, width: int, height: int) -> list[Text]:
    """Where the height is short, leaves out the blank lines, then the words above the paths."""
    words = wrap_hanging("", printable(reason(explanation)), width)
    if explanation.rival is None:
        return words
    paths, terms = (
        list(_paths(explanation, explanation.rival, width)),
        list(_terms(explanation, width)),
    )
    spare = height - len(words) - len(paths) - len(terms)
    if spare < 0 and len(explanation.changed) == 1 and explanation.scored.is_text:
        paths = paths[-2:]
    if spare > 0:
        paths.insert(0, Text())
    if spare > 1:
        paths.append(Text())
    return [*words, *paths, *terms]


def evidence_behind(
    decoding: Decoding,
    explanation: Explanation,
    candidates: Iterable[Candidate],
    width: int,
    *,
    with_facts: bool,
) -> Iterator[Text]:
    """The counts behind the scores of the label and of its rival."""
    labels, position = decoding.scored.labels, explanation.position
    for candidate in candidates:
        if candidate.label not in (explanation.label, explanation.rival_label):
            continue
        yield Text.assemble(
            ("Behind the scores of ", "bold"), chip(labels[candidate.label], labels)
        )
        for evidence in dict.fromkeys(evidence_for(decoding, position, candidate)):
            yield from bullet_lines(evidence, width, with_facts=with_facts)
        yield Text()
    for term in leading_terms(explanation)[0]:
        for route in silent_routes(explanation, term):
            yield from bullet_lines(route, width, with_facts=with_facts)
    for note in decoding.scored.notes(position):
        yield from wrap_hanging("", printable(note), width, "dim")


def bullet_lines(evidence: Evidence, width: int, *, with_facts: bool) -> Iterator[Text]:
    yield from wrap_hanging("• ", printable(evidence.summary), width)
    for name, value in evidence.facts if with_facts else ():
        yield from wrap_hanging("    ", printable(f"{name}: {value}"), width, "dim")


def _paths(explanation: Explanation, rival: Ints, width: int) -> Iterator[Text]:
    scored, ways = explanation.scored, {"path  ": explanation.path, "rival ": rival}
    if not scored.is_text:
        yield from _runs(explanation, ways, width)
        return
    lines = [Text(" " * 6), *(Text.assemble((title, "dim")) for title in ways)]
    for position in _stretch(explanation, width - 6):
        style = "bold underline" if position == explanation.position else ""
        cells = [Text.assemble((printable(scored.token(position)), style))]
        cells += [chip(explanation.name(way, position), scored.labels) for way in ways.values()]
        for line, cell in zip(lines, cells, strict=True):
            line.append_text(fit_to_width(cell, _column(explanation, position) - 1)).append(" ")
    for line in lines:
        line.rstrip()
        yield line


def _runs(explanation: Explanation, ways: dict[str, Ints], width: int) -> list[Text]:
    """The whole paths if they fit, or else the frames in which they differ and one on each side."""
    scored, changed = explanation.scored, explanation.changed

    def lines(first: int, stop: int) -> list[Text]:
        return [
            Text.assemble((title, "dim"), runs(scored, way[first:stop]))
            for title, way in ways.items()
        ]

    if len(scored) <= _MOST_FRAMES_SHOWN_WHOLE:
        whole = lines(0, len(scored))
        if max(line.cell_len for line in whole) <= width:
            return whole
    first, stop = max(int(changed[0]) - 1, 0), min(int(changed[-1]) + 2, len(scored))
    heading = Text(
        " " * 6 + scored.terminology.stretch.format(first=f"{first + 1:,}", last=f"{stop:,}"), "dim"
    )
    return [heading, *(fit_to_width(line, width) for line in lines(first, stop))]


def _column(explanation: Explanation, position: int) -> int:
    assert explanation.rival is not None
    names = (explanation.name(way, position) for way in (explanation.path, explanation.rival))
    return 1 + min(max(map(cell_len, (explanation.scored.token(position), *names))), 16)


def _stretch(explanation: Explanation, width: int) -> range:
    """As much as fits of where the paths differ, and then a word on either side."""
    changed = explanation.changed
    first = last = explanation.position
    used = _column(explanation, first)
    for margin in (0, 1):
        low = max(int(changed[0]) - margin, 0)
        high = min(int(changed[-1]) + margin, len(explanation.scored) - 1)
        while first > low and used + _column(explanation, first - 1) <= width + 1:
            first, used = first - 1, used + _column(explanation, first - 1)
        while last < high and used + _column(explanation, last + 1) <= width + 1:
            last, used = last + 1, used + _column(explanation, last + 1)
    return range(first, last + 1)


def _terms(explanation: Explanation, width: int) -> Iterator[Text]:
    terms, rest_title, rest = leading_terms(explanation)
    rows = [
        (term_title(explanation, t), probability(t.path), probability(t.rival), t.difference)
        for t in terms
    ]
    rows += [(rest_title, "", "", rest)] if rest_title else []
    ratios = [f"{difference:+.2f}" for *_, difference in rows]
    total = f"{explanation.margin:+.2f}"
    gap = 2 if width >= _ROOMY else 1
    path, rival = (gap + max(5, *(len(str(row[column])) for row in rows)) for column in (1, 2))
    ratio = gap + max(map(len, (*ratios, total, "log ratio" if width >= _ROOMY else "log")))
    numbers = path + rival + ratio
    titles = max(min(max(cell_len(row[0]) for row in rows) + 1, width - numbers - 2), 6)
    bars = max(min(width - titles - numbers - 1, _LONGEST_BAR), 1)
    largest = max(abs(difference) for *_, difference in rows)

    heading = "log ratio" if width >= _ROOMY else "log"
    yield Text(f"{'':{titles}}{'path':>{path}}{'rival':>{rival}}{heading:>{ratio}}", "dim")
    for (title, on_path, on_rival, difference), shown, term in zip_longest(rows, ratios, terms):
        figures = f"{on_path:>{path}}{on_rival:>{rival}}{shown:>{ratio}} "
        if cell_len(title) > titles and term:
            title = term_title(explanation, term, is_brief=True)
        yield Text.assemble(
            fit_to_width(Text(title), titles), figures, bar(difference, largest, bars)
        )
    ending = describe_margin(explanation).ljust(titles + numbers - len(total) - 1)
    yield Text(f"{ending} {total}", "bold")
