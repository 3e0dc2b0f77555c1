"""A name to suggest for a new model."""

import re
from itertools import count

from hmm_tui.jobs import store

_LONGEST_STEM = 50


def free_model_name(wish: str) -> str:
    """As near to the wish as a name can be that is allowed, and that no model has yet."""
    stem = "-".join(re.findall(r"\w+", wish))[:_LONGEST_STEM].rstrip("-") or "model"
    taken = {entry.name.casefold() for entry in store.entries()}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
