"""Curves in braille dots, two across and four down in a cell, and the numbers on their axes."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from hmm_tui.support.arrays import Floats

DOTS_ACROSS, _DOTS_DOWN = 2, 4
_BLANK_BRAILLE = 0x2800
_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def line_chart(values: Sequence[float], width: int, height: int, style: str = "") -> list[Text]:
    """`height` lines: the values at steps 1, 2, 3 and so on, in `style`, with both axes."""
    points = np.array(values, dtype=np.float64)
    points[~np.isfinite(points)] = np.nan
    rows = height - 1
    if rows < 1 or np.isnan(points).all():
        return []
    bottom, top = float(np.nanmin(points)), float(np.nanmax(points))
    labels = dict(zip((rows - 1, 0), range_labels(bottom, top), strict=True))
    gutter = max(map(len, labels.values())) + 1
    cells = max(width - gutter - 1, 1)
    dots, last = cells * DOTS_ACROSS, len(points) - 1
    if len(points) > dots:
        starts = np.arange(dots) * len(points) // dots
        low, high = np.fmin.reduceat(points, starts), np.fmax.reduceat(points, starts)
    else:
        low = high = np.interp(np.linspace(0, last, dots), range(len(points)), points)
        low[1 if last == 0 else dots :] = np.nan
    lines = []
    for row, drawn in enumerate(curve(low, high, bottom, top, rows)):
        scale = f"{labels[row]} ┤" if row in labels else "│"
        lines.append(Text.assemble((scale.rjust(gutter + 1), "dim"), (drawn, style)))
    steps = round_numbers(1, len(points), max(cells // 7, 1))
    ticks = [((step - 1) * (cells - 1) // max(last, 1), f"{step:,}") for step in steps]
    return [*lines, Text(" " * gutter + "└" + axis(ticks, cells), "dim")]


def curve(low: Floats, high: Floats, bottom: float, top: float, rows: int) -> list[str]:
    """Each column of dots is filled from its low to its high, so no spike is lost. NaN is a gap."""
    levels = rows * _DOTS_DOWN
    if top > bottom:
        # Halves, so that a range near the largest float doesn't overflow.
        upper, lower = (
            np.round((top / 2 - side / 2) / (top / 2 - bottom / 2) * (levels - 1))
            for side in (high, low)
        )
    else:
        upper = lower = np.where(np.isnan(low), np.nan, levels // 2)
    # Neighbours meet halfway, which joins a steep line up.
    reach_up, reach_down = upper.copy(), lower.copy()
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        above, below = upper[here] - lower[there], upper[there] - lower[here]
        reach_up[here] = np.fmin(reach_up[here], upper[here] - above // 2)
        reach_down[here] = np.fmax(reach_down[here], lower[here] + below // 2)
    level = np.arange(levels)[:, None]
    is_lit = (level >= reach_up) & (level <= reach_down)
    bits = is_lit.reshape(rows, _DOTS_DOWN, -1, DOTS_ACROSS) * _DOT_BITS[:, None, :]
    codes = bits.sum(axis=(1, 3))
    codes = np.where(codes > 0, codes + _BLANK_BRAILLE, ord(" "))
    return ["".join(map(chr, row)) for row in codes.tolist()]


def axis(ticks: Iterable[tuple[int, str]], cells: int) -> str:
    """A rule with a label after each tick's cell. A label with no room is left out."""
    line, used = "", 0
    for cell, label in ticks:
        text = f"┴{label}"
        if cell >= used + bool(used) and cell + cell_len(text) <= cells:
            line, used = line + "─" * (cell - used) + text, cell + cell_len(text)
    return line + "─" * (cells - used)


def round_numbers(first: int, last: int, most: int) -> list[int]:
    """About `most` whole numbers in the range, 1, 2 or 5 times a power of ten apart."""
    least_step = max((last - first + 1) / most, 1)
    power = 10 ** math.floor(math.log10(least_step))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= least_step)
    numbers = list(range(-(-first // step) * step, last + 1, step))
    return [1, *numbers] if first == 1 and step > 1 else numbers


def range_labels(bottom: float, top: float) -> tuple[str, str]:
    """As few digits as tell the two apart."""
    return _short_number(bottom, top - bottom), _short_number(top, top - bottom)


def _short_number(value: float, spread: float) -> str:
    """To about a hundredth of `spread`, the range that the value is seen against."""
    spread = spread or abs(value) or 100
    if not 1e-4 < spread < 1e9 or abs(value) >= 1e12:
        digits = math.log10(abs(value) / spread + 1) if math.isfinite(spread) else 0
        return f"{value:.{min(3 + int(digits), 15)}g}"
    decimals = 0 if value == round(value) else max(0, 2 - math.floor(math.log10(spread * 2)))
    return f"{value:z,.{decimals}f}"
