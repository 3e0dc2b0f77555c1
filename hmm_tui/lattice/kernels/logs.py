"""Arithmetic on log probabilities."""

import math

from hmm_tui.compute.jit import helper

LOG_ZERO = -math.inf


@helper
def log_add(first: float, second: float) -> float:
    """log(e^first + e^second)"""
    if first < second:
        first, second = second, first
    if second == LOG_ZERO or first - second > 40.0:  # exp(-40) is below float64's precision
        return first
    return first + math.log1p(math.exp(second - first))
