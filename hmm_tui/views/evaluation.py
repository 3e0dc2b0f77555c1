"""An evaluation's figures, drawn."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from hmm_tui.analysis.difference import Difference
from hmm_tui.analysis.evaluation import Evaluation, HitRate
from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.analysis.spans import SpanScores
from hmm_tui.support.phrasing import format_count
from hmm_tui.views.colours import chip
from hmm_tui.views.printable import printable


def share(value: float | None) -> str:
    return "–" if value is None else f"{value:.2%}"


def figures(evaluation: Evaluation, spans: SpanScores | None = None) -> dict[str, tuple[str, str]]:
    """Name → the figure, and what it is of."""

    def among(tally: HitRate) -> tuple[str, str]:
        return share(tally.share), f"of {format_count(tally.total, evaluation.item_noun)}"

    found = {}
    if spans:
        for name, scores in (("word F1", spans.words), ("word and tag F1", spans.tags)):
            detail = f"precision {share(scores.precision)}, recall {share(scores.recall)}"
            found[name] = share(scores.f1), detail
    title = "accuracy, given the words" if spans else "accuracy"
    found[title] = among(evaluation.accuracy_among(evaluation.labelled))
    if evaluation.unknown is not None:
        found["known words"] = among(evaluation.accuracy_among(~evaluation.unknown))
        found["unknown words"] = among(evaluation.accuracy_among(evaluation.unknown))
    doubts = evaluation.doubts
    found["doubtful"] = (
        share(doubts.found / evaluation.count),
        f"confidence under {DOUBTFUL_BELOW:.0%}: {doubts.right:,} of "
        f"{format_count(doubts.wanted, 'error')}",
    )
    found["calibration error"] = f"{evaluation.calibration_error:.3f}", "0 is perfect"
    return found


def figures_table(columns: Sequence[tuple[str, dict[str, tuple[str, str]]]]) -> Table:
    """One model's figures, or several named models' side by side."""
    table = _plain_table("")
    table.show_header = len(columns) > 1
    for name, _ in columns:
        table.add_column(Text(printable(name)), justify="right", style="bold")
    for title, (_, detail) in columns[0][1].items():
        values = [column[title][0] for _, column in columns]
        table.add_row(title, *values, *([Text(detail, "dim")] if len(columns) == 1 else []))
    return table


def labels_table(evaluation: Evaluation) -> Table:
    table = _plain_table("", "precision", "recall", "F1", f"{evaluation.item_noun}s")
    for label, scores in evaluation.by_label().items():
        shares = map(share, (scores.precision, scores.recall, scores.f1))
        table.add_row(chip(label, evaluation.labels), *shares, f"{scores.wanted:,}")
    return table


def confusions_table(evaluation: Evaluation, most: int) -> Table:
    table = _plain_table("true → answer", "times")
    labels = evaluation.labels
    for truth, answer, times in evaluation.confusions()[:most]:
        pair = Text.assemble(chip(labels[truth], labels), " → ", chip(labels[answer], labels))
        table.add_row(pair, f"{times:,}")
    return table


def difference_text(first: str, second: str, difference: Difference) -> Text:
    low, high = difference.interval or (0.0, 0.0)
    if difference.interval is None:
        gap = "{first} less {second}: {points:+.2f} points."
    elif low <= 0 <= high:
        gap = (
            "{first} less {second}: {points:+.2f} points (95% interval {low:+.2f} to {high:+.2f}, "
            "so the difference may be chance)."
        )
    else:
        gap = (
            "{first} less {second}: {points:+.2f} points (95% interval {low:+.2f} to {high:+.2f}, "
            "so the difference is likely real)."
        )
    points = {"points": 100 * difference.accuracy, "low": 100 * low, "high": 100 * high}
    wins = (
        f"Only {first} is right on {difference.only_first_right:,}, "
        f"only {second} on {difference.only_second_right:,}."
    )
    return Text(printable(f"{gap.format(first=first, second=second, **points)} {wins}"))


def _plain_table(first: str, *numeric: str) -> Table:
    table = Table(first, box=None, pad_edge=False, header_style="dim")
    for title in numeric:
        table.add_column(title, justify="right")
    return table
