"""Numbers as people read them, in evidence, reasons and views alike."""

import math


def probability(log_value: float) -> str:
    """0.364, 0.0042, 1e-6, 3.1e-900: from a log, so that nothing underflows."""
    if log_value == -math.inf:
        return "0"
    exponent = math.floor(log_value / math.log(10) + 1e-9)
    if -3 <= exponent < 3:
        return f"{math.exp(log_value):.{4 if exponent == -3 else 3 - max(exponent, 0)}f}"
    mantissa = round(10 ** (log_value / math.log(10) - exponent), 1)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{mantissa:g}e{exponent}"


def percent(share: float) -> str:
    """Never rounds up to 100%, or down to 0%."""
    if share > 0.999:
        return ">99.9%"
    if share < 0.001:
        return "<0.1%" if share > 0 else "0%"
    return f"{share:.1%}"


def times(log_ratio: float) -> str:
    """A ratio of 1 or more: "4.1 times", "1.4 million times"."""
    if log_ratio > math.log(1e15):
        return f"{probability(log_ratio)} times"
    ratio = math.exp(log_ratio)
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if ratio >= size:
            return f"{_format_factor(ratio / size)} {name} times"
    return f"{ratio:.2f} times" if ratio < 1.1 else f"{_format_factor(ratio)} times"


def format_count(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _format_factor(number: float) -> str:
    return f"{number:.1f}" if number < 9.95 else f"{number:,.0f}"


GAP_MARK = "NA"


def figure(value: float) -> str:
    """An observation or a parameter in short: 4 digits, or a large one's whole part."""
    if math.isnan(value):
        return GAP_MARK
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
