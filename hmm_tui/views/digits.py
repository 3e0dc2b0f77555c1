"""Numbers fit for an answer key: a chosen number of digits, and arithmetic that checks out."""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from functools import reduce

from hmm_tui.support.errors import InputError

DEFAULT_DIGITS = 4
# A probability that has been through logs is exact to about this many digits.
_EXACT_DIGITS = 12


def require_digits(digits: int) -> int:
    if not 1 <= digits <= _EXACT_DIGITS:
        raise InputError(f"The number of digits must be from 1 to {_EXACT_DIGITS}, not {digits}.")
    return digits


def format_score(score: float, digits: int, *, in_logs: bool = False) -> str:
    """A probability to `digits` significant digits, such as 3.004e-8; a log to as many decimals."""
    if in_logs:
        return "-∞" if score == -math.inf else f"{round(score, digits) + 0:.{digits}f}"
    return _spell(_context(_EXACT_DIGITS).exp(Decimal(score)), digits)


def format_product(factors: Sequence[float], digits: int, *, in_logs: bool = False) -> list[str]:
    """The factors, then their product. They get the extra digits that it takes to check by hand."""
    result = format_score(math.fsum(factors), digits, in_logs=in_logs)
    for factor_digits in range(digits, _EXACT_DIGITS + 1):
        shown = [format_score(factor, factor_digits, in_logs=in_logs) for factor in factors]
        if -math.inf in factors or _work_out(shown, digits, in_logs) == result:
            break
    return [*shown, result]


def _work_out(shown: Sequence[str], digits: int, in_logs: bool) -> str:
    if in_logs:
        return format_score(math.fsum(map(float, shown)), digits, in_logs=True)
    return _spell(reduce(_context(_EXACT_DIGITS).multiply, map(Decimal, shown)), digits)


def _spell(number: Decimal, digits: int) -> str:
    rounded = _context(digits).normalize(number)
    return f"{rounded:f}" if -4 <= rounded.adjusted() < 6 else f"{rounded:e}".replace("+", "")


def _context(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
