"""Writes a CoNLL-U file again with words and sentences joined or split, keeping its trees valid.

A joined word takes the place in the tree of its highest part. Where a new relation is needed, it
is `dep`, which Universal Dependencies keeps for a relation that isn't specified.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from hmm_tui.formats.corpora.conllu import UNSPECIFIED, ConlluBlock, read_blocks, tag_field
from hmm_tui.formats.corpora.letters import find_syllable_starts, find_word_starts, join_letters
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError

_ID, _FORM, _LEMMA, _HEAD, _RELATION, _GRAPH, _MISC = 0, 1, 2, 6, 7, 8, 9
_NO_SPACE = "SpaceAfter=No"
_COMMENT_NAME = re.compile(r"#\s*(\w+)\s*=")
_ID_COMMENT = re.compile(r"#\s*sent_id.*")
_HAS_GRAPH = (
    "The sentence at line {line} has an enhanced graph or empty nodes, which new words would make "
    "invalid. So it can't be joined or split here."
)
_HAS_TOKEN = "{token} at line {line} is a multiword token, so its words can't be joined or split."
_HAS_BAD_TREE = "The heads of the sentence at line {line} aren't a tree, so it can't be cut anew."

NewSentence = tuple[Sequence[str], Sequence[str]]  # words and tags


class FixedSpan(NamedTuple):
    """Letters, counted through the file, whose words must stay as they are."""

    start: int
    end: int
    is_sentence: bool  # If it isn't, a sentence may still start or end beside it.
    reason: str


@dataclass(eq=False)
class _Node:
    fields: list[str]  # without the line end
    start: int
    end: int
    head: "_Node | None" = None
    depth: int = 0
    token: list[str] = field(default_factory=list)  # the line of a multiword token that it starts


def find_fixed_spans(source: TextSource) -> Iterator[FixedSpan]:
    """In order, and apart."""
    edges = [0]
    for block in filter(lambda block: block.fields, read_blocks(source)):
        edges = find_word_starts((row[_FORM] for row in block.fields), edges[-1])
        if _has_graph(block):
            yield FixedSpan(edges[0], edges[-1], True, _HAS_GRAPH.format(line=block.first_line))
            continue
        for first, last, place in _list_tokens(block):
            token, line = block.lines[place].split("\t")[_FORM], block.first_line + place
            reason = _HAS_TOKEN.format(token=token, line=line)
            yield FixedSpan(edges[first], edges[last], False, reason)


def recut(source: TextSource, sentences: Iterable[NewSentence], tag_column: str) -> Iterator[str]:
    """The sentences have the file's letters. One that has its words too changes only its tags."""
    text = source.read()
    ids = set(map(str.strip, _ID_COMMENT.findall(text)))
    source = TextSource.of_text(text, source.name)
    at, sentences, blocks = tag_field(tag_column), iter(sentences), read_blocks(source)
    for block in blocks:
        if not block.fields:
            yield "".join(block.lines)
            continue
        old, new = [block], [next(sentences)]
        if list(new[0][0]) == [row[_FORM].strip() for row in block.fields]:
            for place, row, tag in zip(block.places, block.fields, new[0][1], strict=True):
                block.lines[place] = "\t".join([*row[:at], tag, *row[at + 1 :]])
            yield "".join(block.lines)
            continue
        excess = _count_letters(block) - len(join_letters(new[0][0]))
        while excess:
            if excess > 0:
                new.append(next(sentences))
                excess -= len(join_letters(new[-1][0]))
            else:
                old.append(next(blocks))
                excess += _count_letters(old[-1])
        yield _rewrite(old, new, at, ids)


def _count_letters(block: ConlluBlock) -> int:
    return len(join_letters(row[_FORM] for row in block.fields))


def _list_tokens(block: ConlluBlock) -> Iterator[tuple[int, int, int]]:
    """Each multiword token's first word, the word after its last, and its line in the block."""
    for first, place in enumerate(block.places):
        if place and block.lines[place - 1].startswith(f"{first + 1}-"):
            last = int(block.lines[place - 1].partition("\t")[0].partition("-")[2])
            yield first, min(max(last, first + 1), len(block.places)), place - 1


def _has_graph(block: ConlluBlock) -> bool:
    """One that says more than the tree does."""
    return any(line[0].isdigit() and "." in line.partition("\t")[0] for line in block.lines) or any(
        "|" in row[_GRAPH] or not row[_GRAPH].startswith(f"{row[_HEAD]}:")
        for row in block.fields
        if row[_GRAPH] != UNSPECIFIED
    )


def _rewrite(
    blocks: list[ConlluBlock], sentences: list[NewSentence], at: int, ids: set[str]
) -> str:
    old: list[_Node] = []
    for block in blocks:
        old += _read_nodes(block, old[-1].end if old else 0)
    words = [word for sentence, _ in sentences for word in sentence]
    tags = [tag for _, own in sentences for tag in own]
    edges, old_starts = find_word_starts(words), [node.start for node in old]
    new, tops = [], []
    for word, tag, (start, end) in zip(words, tags, pairwise(edges), strict=True):
        parts = old[bisect_right(old_starts, start) - 1 : bisect_left(old_starts, end)]
        # Of an old word that is split, the first part keeps the place in the tree.
        starting_here = [part for part in parts if part.start >= start]
        top = min(starting_here or parts, key=lambda part: part.depth)
        tops.append(top)
        new.append(_merge(word, parts, top, start, end))
        new[-1].fields[at] = tag
    for node, top in zip(new, tops, strict=True):
        head = top if top.start < node.start else top.head
        node.head = new[bisect_right(edges, head.start) - 1] if head else None
        node.depth = 2 * top.depth + (head is top)
        if head is top:
            _relate(node, "dep")
    ends = list(accumulate((len(words) for words, _ in sentences), initial=0))
    groups = [new[first:last] for first, last in pairwise(ends)]
    _require_tokens_whole(blocks, groups)
    has_tree = all(node.fields[_HEAD] != UNSPECIFIED for node in old)
    lines = []
    for number, nodes in enumerate(groups):
        rows = _number(nodes, has_tree)
        lines += _make_comments(blocks, number, _join_forms(rows), ids)
        lines += [*map("\t".join, rows), ""]
    first = blocks[0].lines[0]
    line_end = first[len(first.rstrip("\r\n")) :] or "\n"
    return "".join(line + line_end for line in lines)


def _read_nodes(block: ConlluBlock, first_letter: int) -> list[_Node]:
    if _has_graph(block):
        raise InputError(_HAS_GRAPH.format(line=block.first_line))
    spans = pairwise(find_word_starts((row[_FORM] for row in block.fields), first_letter))
    nodes = [
        _Node([*row[:_MISC], row[_MISC].rstrip("\r\n")], *span)
        for row, span in zip(block.fields, spans, strict=True)
    ]
    by_id = {node.fields[_ID]: node for node in nodes}
    for first, last, place in _list_tokens(block):
        nodes[first].token = [str(last - first), *block.lines[place].rstrip("\r\n").split("\t")[1:]]
    for node in nodes:
        above = node.head = by_id.get(node.fields[_HEAD])
        while above:
            above, node.depth = by_id.get(above.fields[_HEAD]), node.depth + 1
            if node.depth > len(nodes):
                raise InputError(_HAS_BAD_TREE.format(line=block.first_line))
    return nodes


def _merge(word: str, parts: list[_Node], top: _Node, start: int, end: int) -> _Node:
    """The new word that has these letters of the old `parts`."""
    fields, last = list(top.fields), parts[-1]
    is_whole = (parts[0].start, last.end) == (start, end)
    if is_whole and len(parts) == 1:
        return _Node(fields, start, end, token=top.token)
    lemmas = [part.fields[_LEMMA] for part in parts]
    forms = [part.fields[_FORM] for part in parts]
    fields[_FORM], fields[_LEMMA] = word, UNSPECIFIED
    if lemmas == forms:
        fields[_LEMMA] = word
    elif lemmas == [form.lower() for form in forms]:
        fields[_LEMMA] = word.lower()
    is_spaced = _NO_SPACE not in last.fields[_MISC]
    if end < last.end:
        is_spaced = end - last.start in find_syllable_starts(last.fields[_FORM])
    notes = [each for each in fields[_MISC].split("|") if each not in (_NO_SPACE, UNSPECIFIED)]
    fields[_MISC] = "|".join(notes if is_spaced else [*notes, _NO_SPACE]) or UNSPECIFIED
    return _Node(fields, start, end)


def _require_tokens_whole(blocks: list[ConlluBlock], sentences: list[list[_Node]]) -> None:
    places = {
        (node.start, node.end): (number, position)
        for number, nodes in enumerate(sentences)
        for position, node in enumerate(nodes)
    }
    edges = [0]
    for block in blocks:
        edges = find_word_starts((row[_FORM] for row in block.fields), edges[-1])
        for first, last, place in _list_tokens(block):
            found = [places.get(span) for span in pairwise(edges[first : last + 1])]
            if None in found or len({each[0] for each in found if each}) > 1:
                token, line = block.lines[place].split("\t")[_FORM], block.first_line + place
                raise InputError(_HAS_TOKEN.format(token=token, line=line))


def _relate(node: _Node, relation: str) -> None:
    node.fields[_RELATION] = relation
    if node.fields[_GRAPH] != UNSPECIFIED:
        node.fields[_GRAPH] = f"0:{relation}"


def _number(nodes: list[_Node], has_tree: bool) -> list[list[str]]:
    """One sentence's lines. Its root is one of the words whose heads are outside it."""
    ids = {node: number for number, node in enumerate(nodes, 1)}
    dependents = Counter(node.head for node in nodes)
    root = min(
        (node for node in nodes if node.head not in ids),
        key=lambda node: (node.fields[_RELATION] == "punct", node.depth, -dependents[node]),
    )
    rows = []
    for node, number in ids.items():
        fields, head = node.fields, ids.get(node.head) if node.head else None
        if head is None:
            head = 0 if node is root else ids[root]
            is_punctuation = fields[_RELATION] == "punct"
            _relate(node, "root" if node is root else "punct" if is_punctuation else "dep")
        fields[_ID], fields[_HEAD] = str(number), str(head)
        if not has_tree:
            fields[_HEAD] = fields[_RELATION] = fields[_GRAPH] = UNSPECIFIED
        elif fields[_GRAPH] != UNSPECIFIED:
            fields[_GRAPH] = f"{head}:{fields[_GRAPH].partition(':')[2]}"
        if node.token:
            rows.append([f"{number}-{number + int(node.token[0]) - 1}", *node.token[1:]])
        rows.append(fields)
    return rows


def _join_forms(rows: list[list[str]]) -> str:
    pieces, last_in_token = [], 0
    for row in rows:
        first, _, last = row[_ID].partition("-")
        if int(first) > last_in_token:
            pieces.append(row[_FORM] if _NO_SPACE in row[_MISC] else f"{row[_FORM]} ")
        last_in_token = int(last or last_in_token)
    return "".join(pieces).strip()


def _make_comments(blocks: list[ConlluBlock], number: int, text: str, ids: set[str]) -> list[str]:
    """The first sentence keeps them. Each later one gets the first's id, with a new number."""
    found = []
    for block in blocks if number == 0 else blocks[:1]:
        comments = (line.lstrip("\ufeff").rstrip("\r\n") for line in block.lines)
        for line in filter(lambda line: line.startswith("#"), comments):
            name = match[1] if (match := _COMMENT_NAME.match(line)) else ""
            if name in ("text", "sent_id") and block is not blocks[0]:
                continue
            if name == "text":
                found.append(f"# text = {text}")
            elif name == "sent_id" and number:
                parts = (f"{line.rstrip()}-part{part}" for part in count(number + 1))
                found.append(next(each for each in parts if each not in ids))
                ids.add(found[-1])
            elif number == 0:
                found.append(line)
    return found
