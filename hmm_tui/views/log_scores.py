"""A log probability as the commands print it."""

_LARGEST_IN_FULL = 1e15  # Past it, a float has no digits left for decimals.


def format_log_score(score: float) -> str:
    return f"{score:.6f}" if abs(score) < _LARGEST_IN_FULL else f"{score:.6g}"
