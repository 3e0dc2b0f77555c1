"""An explanation, drawn: the two paths, the terms, and the evidence behind them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from hmm_tui.analysis.explanation import Explanation, Term
from hmm_tui.analysis.scored_input import Evidence, Fact, ScoredInput
from hmm_tui.support.arrays import Ints
from hmm_tui.support.phrasing import format_count, percent, probability, times
from hmm_tui.views.colours import chip
from hmm_tui.views.printable import printable
from hmm_tui.views.reason import reason

_EIGHTHS = " ▏▎▍▌▋▊▉█"
_PATH_PASSES = "the path goes through silent states: {route}"
_RIVAL_PASSES = "the rival goes through silent states: {route}"
_MOST_STATES_IN_A_ROUTE = 8
_MOST_TERMS = 12
_MOST_POSITIONS = 9
_LONGEST_OBSERVATION = (
    8  # A longer one would crowd the figures out, so its frame's number stands in.
)
_MOST_RUNS = 40  # more than a line holds


def question(explanation: Explanation) -> str:
    names = explanation.scored.labels
    rival = "" if explanation.rival_label is None else f", not {names[explanation.rival_label]}"
    return printable(f"Why {names[explanation.label]}{rival}?")


def describe_margin(explanation: Explanation) -> str:
    margin = explanation.margin
    return f"{times(abs(margin))} {'as likely' if margin > -1e-9 else 'less likely'}"


def term_title(explanation: Explanation, term: Term, *, is_brief: bool = False) -> str:
    """What a term scores, such as "emits học" or "from N"."""
    scored, position = explanation.scored, term.position
    if term.kind in ("start", "end") or explanation.rival is None:
        return term.kind
    token = scored.token(position)
    if not scored.is_text and (len(explanation.changed) > 1 or len(token) > _LONGEST_OBSERVATION):
        is_readable = term.kind == "emission" and len(token) <= _LONGEST_OBSERVATION
        number = f"{position + 1:,}"
        place = f"#{number}" if is_brief else scored.terminology.place.format(number=number)
        token = f"{number}: {token}" if is_readable else place
    if term.kind == "emission":
        return printable(f"emits {token}")
    before, after = (
        {explanation.name(way, at) for way in (explanation.path, explanation.rival)}
        for at in (position - 1, position)
    )
    if len(before) == 1 and position == explanation.position:
        return printable(f"from {before.pop()}")
    if len(after) == 1 and position == explanation.position + 1:
        return printable(f"on to {after.pop()}")
    return printable(f"into {token}")


def leading_terms(
    explanation: Explanation, most: int = _MOST_TERMS
) -> tuple[list[Term], str, float]:
    """The largest terms in their order; then a title for the others, and their sum."""
    terms = explanation.terms
    if len(terms) <= most:
        return list(terms), "", 0.0
    ranked = np.argpartition(-np.abs(terms.differences), most - 1)
    rest = float(terms.differences[ranked[most - 1 :]].sum())
    title = format_count(len(terms) - most + 1, "smaller term")
    return [terms[index] for index in sorted(ranked[: most - 1])], title, rest


def blocks(share: float, width: int) -> str:
    whole, eighths = divmod(round(8 * width * share), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def bar(difference: float, largest: float, width: int) -> Text:
    """Green and solid for the path, red and shaded for the rival."""
    if not difference:
        return Text()
    share = abs(difference) / largest
    if difference < 0:
        return Text("▒" * max(1, round(share * width)), "#f0655a")
    return Text(blocks(share, width) or _EIGHTHS[1], "#45b058")


def runs(scored: ScoredInput, way: Ints) -> Text:
    """Such as "walk × 5, run × 5"."""
    labels, way = scored.labels, scored.lattice.label_of[way]
    edges = [0, *(np.flatnonzero(np.diff(way))[:_MOST_RUNS] + 1).tolist()]
    if len(edges) <= _MOST_RUNS:
        edges.append(len(way))
    return Text(", ").join(
        Text.assemble(chip(labels[way[start]], labels), f" × {stop - start:,}")
        for start, stop in pairwise(edges)
    )


def paths_table(explanation: Explanation) -> Table:
    """The stretch in which the paths differ, and a position on either side."""
    scored, changed, at = explanation.scored, explanation.changed, explanation.position
    low, high = (int(changed[0]), int(changed[-1])) if len(changed) else (at, at)
    first = max(0, low - 1, min(at - _MOST_POSITIONS // 2, high + 2 - _MOST_POSITIONS))
    positions = range(first, min(len(scored), high + 2, first + _MOST_POSITIONS))
    is_text = scored.is_text
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="none")
    table.add_column("" if is_text else scored.terminology.token_title, style="dim")
    for position in positions:
        title = printable(scored.token(position)) if is_text else str(position + 1)
        table.add_column(Text(title, "bold underline" if position == at else ""))
    for title, way in (("path", explanation.path), ("rival", explanation.rival)):
        if way is not None:
            table.add_row(title, *(_label(explanation, way, position) for position in positions))
    return table


def terms_table(explanation: Explanation, *, bar_width: int = 10) -> Table:
    terms, rest_title, rest = leading_terms(explanation)
    largest = max(abs(rest), *(abs(term.difference) for term in terms))
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    table.add_column("")
    for title in ("path", "rival", "log ratio"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("", no_wrap=True)
    for term in terms:
        table.add_row(
            Text(term_title(explanation, term)),
            probability(term.path),
            probability(term.rival),
            f"{term.difference:+.2f}",
            bar(term.difference, largest, bar_width),
        )
    if rest_title:
        table.add_row(rest_title, "", "", f"{rest:+.2f}", bar(rest, largest, bar_width))
    table.add_row(
        "margin", "", "", f"{explanation.margin:+.2f}", describe_margin(explanation), style="bold"
    )
    return table


def silent_routes(explanation: Explanation, term: Term) -> Iterator[Evidence]:
    """For each path whose term passes silent states: those states, and each edge's probability."""
    name_of = explanation.scored.label_of
    for wording, way in ((_PATH_PASSES, explanation.path), (_RIVAL_PASSES, explanation.rival)):
        if way is None or not (hops := explanation.hops(term, way)):
            continue
        names = ["start" if hop.source is None else name_of(hop.source) for hop in hops]
        names.append("end" if hops[-1].target is None else name_of(hops[-1].target))
        edges = map(" → ".join, pairwise(names))
        facts = tuple(map(Fact, edges, (probability(hop.score) for hop in hops)))
        if len(names) > _MOST_STATES_IN_A_ROUTE:
            names[2:-2] = ["…"]
        yield Evidence(wording.format(route=" → ".join(names)), facts)


def evidence_lines(evidence: Iterable[Evidence], *, with_facts: bool = True) -> Text:
    lines = []
    for summary, facts in evidence:
        lines.append(Text(f"• {printable(summary)}"))
        if with_facts:
            lines += [Text(printable(f"    {name}: {value}"), "dim") for name, value in facts]
    return Text("\n").join(lines)


def whole_explanation(explanation: Explanation, *, with_facts: bool = False) -> RenderableType:
    scored, position = explanation.scored, explanation.position
    heading = Text.assemble(
        printable(scored.terminology.heading.format(number=position + 1) + ", "),
        (printable(scored.token(position)), "bold"),
        ": ",
        _label(explanation, explanation.path, position),
        f", with confidence {percent(explanation.posteriors[explanation.label])}",
    )
    if scored.is_unknown(position) and scored.terminology.unknown_note:
        heading.append(f" {scored.terminology.unknown_note}")
    words = Text.assemble((question(explanation), "bold"), " ", printable(reason(explanation)))
    if explanation.rival is None:
        return Group(heading, "", words)
    parts: list[RenderableType] = [heading, "", words, "", paths_table(explanation), ""]
    parts += [terms_table(explanation), ""]
    for term in leading_terms(explanation)[0]:
        both = (explanation.evidence(term, way) for way in (explanation.path, explanation.rival))
        parts.append(Text(term_title(explanation, term), "bold"))
        parts.append(
            evidence_lines(
                [*dict.fromkeys(both), *silent_routes(explanation, term)], with_facts=with_facts
            )
        )
    parts += [Text(printable(note), "dim") for note in scored.notes(position)]
    return Group(*parts)


def _label(explanation: Explanation, way: Ints, position: int) -> Text:
    return chip(explanation.name(way, position), explanation.scored.labels)
