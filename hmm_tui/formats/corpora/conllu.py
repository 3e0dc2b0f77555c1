"""CoNLL-U, as specified at https://universaldependencies.org/format.html."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from hmm_tui.formats.corpora.contractions import MultiwordToken
from hmm_tui.formats.corpora.corpus import MOST_SHARED_PAIRS, BadLine, CorpusSentence, plain_tag
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import in_batches
from hmm_tui.support.errors import InputError
from hmm_tui.support.quoting import quoted

FIELDS = 10
UNSPECIFIED = "_"

UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)

_TAG_FIELDS = {"upos": 3, "xpos": 4}
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")
_COMMENT = ("#", "\ufeff#")  # Joining files leaves byte order marks inside.
_TEXT_COMMENT = re.compile(r"\ufeff?#\s*text\s*=(.*)")
_LINES_PER_BATCH = 20_000


class ConlluBlock(NamedTuple):
    """`lines` ends with the blank line, if there is one. `places` are the words' indexes in it."""

    first_line: int
    lines: list[str]
    places: list[int]
    fields: list[list[str]]


class _TidyPairs(dict[tuple[str, str], tuple[str, str]]):
    """Tidies each distinct word and tag once. Sharing the result keeps a large corpus small."""

    has_untagged = False

    def __missing__(self, found: tuple[str, str]) -> tuple[str, str]:
        if len(self) > MOST_SHARED_PAIRS:
            self.clear()
        pair = self[found] = found[0].strip(), plain_tag(found[1]) or UNSPECIFIED
        self.has_untagged |= pair[1] == UNSPECIFIED
        return pair


def tag_field(tag_column: str) -> int:
    if tag_column not in _TAG_FIELDS:
        raise InputError(f"The tag column is 'upos' or 'xpos', not {quoted(tag_column)}.")
    return _TAG_FIELDS[tag_column]


def column_to_write(tags: Collection[str], trained_on: str = "upos") -> str:
    """UPOS may hold only the universal tags."""
    return trained_on if UNIVERSAL_TAGS.issuperset(tags) else "xpos"


def column_to_read(head: list[str], preferred: str, tags: Collection[str] = ()) -> str:
    """The column that holds more of a model's `tags`. With no model, one that isn't empty."""
    rows = [fields for line in head if len(fields := line.split("\t")) == FIELDS]

    def count_tags(column: str) -> int:
        cells = (plain_tag(fields[tag_field(column)]) for fields in rows)
        return sum(cell in tags if tags else cell != UNSPECIFIED for cell in cells)

    other = "xpos" if preferred == "upos" else "upos"
    if not tags and count_tags(preferred):
        return preferred
    return other if count_tags(other) > count_tags(preferred) else preferred


def read_conllu(
    source: TextSource, tag_column: str, *, may_be_untagged: bool = False
) -> Iterator[CorpusSentence | BadLine]:
    at = tag_field(tag_column)
    pairs, word_and_tag = _TidyPairs(), itemgetter(1, at)
    for sentence in read_blocks(source):
        if not sentence.fields:
            continue
        tagged = list(map(pairs.__getitem__, map(word_and_tag, sentence.fields)))
        may_lack_tags = pairs.has_untagged and not may_be_untagged
        if may_lack_tags and any(tag == UNSPECIFIED for _, tag in tagged):
            yield _find_untagged(sentence, tag_column)
            continue
        yield CorpusSentence(tagged, sentence.first_line, _text(sentence), _contractions(sentence))


def retag(
    source: TextSource,
    tag_many: Callable[[list[list[str]]], Sequence[Sequence[str]]],
    tag_column: str = "upos",
) -> Iterator[str]:
    """The file in pieces, with new tags in one column and every other character as it was."""
    at = tag_field(tag_column)
    for batch in in_batches(read_blocks(source), lambda each: len(each.lines), _LINES_PER_BATCH):
        worded = [sentence for sentence in batch if sentence.fields]
        words = [[fields[1].strip() for fields in sentence.fields] for sentence in worded]
        for sentence, tags in zip(worded, tag_many(words) if words else [], strict=True):
            for place, fields, tag in zip(sentence.places, sentence.fields, tags, strict=True):
                fields[at] = tag
                sentence.lines[place] = "\t".join(fields)
        yield "".join(line for sentence in batch for line in sentence.lines)


def read_blocks(source: TextSource) -> Iterator[ConlluBlock]:
    """Every line of the file is in one of these, so some have no words."""
    first_line = 1
    lines: list[str] = []
    places: list[int] = []
    words: list[list[str]] = []
    for line in source.lines():
        fields = line.split("\t")
        if len(fields) == FIELDS and fields[0] == str(len(words) + 1) and fields[1].strip():
            places.append(len(lines))
            words.append(fields)
        elif line.isspace():
            yield ConlluBlock(first_line, [*lines, line], places, words)
            first_line += len(lines) + 1
            lines, places, words = [], [], []
            continue
        elif not line.startswith(_COMMENT) and not (
            len(fields) == FIELDS and _RANGE_OR_EMPTY_NODE.fullmatch(fields[0])
        ):
            fault = _fault(fields, len(words) + 1)
            raise InputError(f"{source.name}, line {first_line + len(lines)}: {fault}")
        lines.append(line)
    if lines:
        yield ConlluBlock(first_line, lines, places, words)


def _fault(fields: list[str], expected_id: int) -> str:
    if len(fields) != FIELDS:
        return (
            f"a CoNLL-U line has {FIELDS} columns with tabs between them, and this one has "
            f"{len(fields)}: {quoted(' '.join(fields).strip())}."
        )
    if not fields[1].strip():
        return "the word (column 2) is empty."
    advice = " Put a blank line between sentences." if fields[0] == "1" else ""
    return f"the id is {quoted(fields[0])} where word {expected_id} should come.{advice}"


def _find_untagged(sentence: ConlluBlock, tag_column: str) -> BadLine:
    at = tag_field(tag_column)
    place, fields = next(
        (place, fields)
        for place, fields in zip(sentence.places, sentence.fields, strict=True)
        if plain_tag(fields[at]) in ("", UNSPECIFIED)
    )
    tagged = [name for name, i in _TAG_FIELDS.items() if fields[i].strip() not in ("", UNSPECIFIED)]
    advice = f"Tag it, or use the {tagged[0]} column." if tagged else "Every word needs one."
    return BadLine(
        sentence.first_line + place, f"{quoted(fields[1])} has no {tag_column} tag. {advice}"
    )


def _contractions(sentence: ConlluBlock) -> list[MultiwordToken]:
    places, found = sentence.places, list[MultiwordToken]()
    if places[-1] - places[0] < len(places) and not sentence.lines[places[0] - 1].startswith("1-"):
        return found
    for first, place in enumerate(places):
        if (line := sentence.lines[place - 1]).startswith(f"{first + 1}-"):
            span, written, _ = line.split("\t", 2)
            words = sentence.fields[first : int(span.partition("-")[2])]
            found.append(MultiwordToken(written.strip(), [row[1].strip() for row in words], first))
    return found


def _text(sentence: ConlluBlock) -> str:
    for line in sentence.lines[: sentence.places[0]]:
        if (comment := _TEXT_COMMENT.match(line)) and comment[1].strip():
            return comment[1].strip()
    pieces = []
    last_in_range = 0
    for line in sentence.lines:
        if line.startswith(_COMMENT) or line.isspace():
            continue
        number, form, *_, misc = line.split("\t")
        if "-" in number:
            last_in_range = int(number.partition("-")[2])
        elif "." in number or int(number) <= last_in_range:
            continue
        pieces.append(form if "SpaceAfter=No" in misc else form + " ")
    return "".join(pieces).strip()
