"""Options that several of a tagger's jobs share."""

from hmm_tui.support.errors import InputError


def choose_rawness(raw: bool, segmented: bool) -> bool | None:
    """Whether to join syllables into words. None leaves it to the text."""
    if raw and segmented:
        raise InputError("Give --raw or --segmented, not both.")
    return raw if raw or segmented else None
