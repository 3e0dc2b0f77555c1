"""The kinds of feature in a word's spelling. Model files hold their numbers."""

import unicodedata
from collections.abc import Sequence

KINDS = 32
BEGINNING, ENDING, FIRST, LAST, ALONE, PART = range(6)
LENGTH, MADE_OF, NO_LETTERS, SHAPE, OPENING, PARTS = range(6, 12)
FIRST_TAG, LAST_TAG, PART_TAG, BOTH_TAGS = range(12, 16)
BEGIN_ALIKE, END_ALIKE, STEM, STEM_AND_ENDING = range(16, 20)

# A feature's detail is a count, a class of character, or a tag counted from 1, with 0 for none.
LONGEST, MOST_PARTS = 12, 4
LETTER, DIGIT, PUNCTUATION, SYMBOL, OTHER = range(1, 6)
TAG_PLACES = 1024  # more than a model may have tags, so that one detail can hold two

_CLASSES = {"L": LETTER, "M": LETTER, "N": DIGIT, "P": PUNCTUATION, "S": SYMBOL}
_CHARACTERS = ("a letter", "a digit", "a punctuation mark", "a symbol", "another character")
_SCRIPTS = ("letters", "digits", "marks")
_WORDING = {
    BEGINNING: "begins with “{text}”",
    ENDING: "ends in “{text}”",
    FIRST: "its first part is “{text}”",
    LAST: "its last part is “{text}”",
    ALONE: "“{text}” is known from compounds",
    PART: "has “{text}” as a part",
    LENGTH: "has a length of {}",
    MADE_OF: "is written with {}",
    NO_LETTERS: "has no letters",
    SHAPE: "has the shape {text}",
    OPENING: "begins with {}",
    PARTS: "its number of parts is {}",
    FIRST_TAG: "its first part alone is {}",
    LAST_TAG: "its last part alone is {}",
    PART_TAG: "has a part that alone is {}",
    BOTH_TAGS: "its outer parts alone are {}",
    BEGIN_ALIKE: "its parts begin alike",
    END_ALIKE: "its parts end alike",
    STEM: "is a known {} plus an ending",
    STEM_AND_ENDING: "is a known {} plus “{text}”",
}


def class_of(character: str) -> int:
    return _CLASSES.get(unicodedata.category(character)[0], OTHER)


def describe(kind: int, text: str, detail: int, tags: Sequence[str]) -> str:
    names = {MADE_OF: _SCRIPTS, OPENING: _CHARACTERS, STEM: tags, STEM_AND_ENDING: tags}
    if kind in names:
        said = names[kind][detail - 1]
    elif FIRST_TAG <= kind <= BOTH_TAGS:
        usual = divmod(detail, TAG_PLACES) if kind == BOTH_TAGS else (detail,)
        said = " and ".join(f"mostly {tags[tag - 1]}" if tag else "unknown" for tag in usual)
    else:
        is_capped = (kind, detail) in ((LENGTH, LONGEST), (PARTS, MOST_PARTS))
        said = f"{detail} or more" if is_capped else str(detail)
    return _WORDING[kind].format(said, text=text)
