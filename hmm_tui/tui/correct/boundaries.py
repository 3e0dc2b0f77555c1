"""A source's words and sentences, joined and split as the user says."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from hmm_tui.formats.corpora.letters import (
    find_word_starts,
    join_letters,
    locate_letters,
    slice_letters,
)
from hmm_tui.formats.journal import Gap
from hmm_tui.tui.correct.marks import Marks
from hmm_tui.tui.correct.source_corpus import (
    LetterSpan,
    SourceCorpus,
    SourceSentence,
    WordPlace,
    find_word,
)


class Splice(NamedTuple):
    old: slice
    sentences: int  # how many have taken their place


class CutText:
    """A gap is the user's; or else what a word that they tagged needs; or else the source's.

    So a tagged word stays a word under a model that would cut it otherwise.
    """

    def __init__(self, corpus: SourceCorpus, marks: Marks) -> None:
        self.corpus, self._marks = corpus, marks
        self.sentences, self.starts = list(corpus.sentences), list(corpus.starts)
        self._needed: dict[int, Gap] = {}
        self._recut([span.start for span in marks.entries if span.is_gap])
        if not corpus.format:  # A corpus's own words outrank an old tag.
            self.follow([span for span in marks.entries if not span.is_gap])

    def find_sentence(self, letter: int) -> int:
        return bisect_right(self.starts, letter, hi=len(self.sentences)) - 1

    def find_word(self, letter: int) -> tuple[WordPlace, LetterSpan]:
        return find_word(self.sentences, self.starts, letter)

    def list_words(self, index: int) -> list[LetterSpan]:
        edges = find_word_starts(self.sentences[index].words, self.starts[index])
        return [LetterSpan(start, end) for start, end in pairwise(edges)]

    def is_word(self, span: LetterSpan) -> bool:
        return self.find_word(span.start)[1] == span

    def default_gap(self, letter: int) -> Gap:
        return self._needed.get(letter) or self.corpus.gap_at(letter)

    def gap_at(self, letter: int) -> Gap:
        return Gap(self._marks.value(LetterSpan(letter, letter)) or self.default_gap(letter))

    def gaps_for_word(self, span: LetterSpan) -> dict[int, Gap]:
        """The changes that would make it one word."""
        if self.is_word(span):
            return {}
        inside = (at for at in range(span.start + 1, span.end) if self.gap_at(at) is not Gap.JOINED)
        edges = (at for at in span if self.gap_at(at) is Gap.JOINED)
        return dict.fromkeys(inside, Gap.JOINED) | dict.fromkeys(edges, Gap.WORD)

    def follow(self, changed: Collection[LetterSpan]) -> list[Splice]:
        """Cuts again where marks have changed. The splices are to be made in their order."""
        splices = self._recut([span.start for span in changed if span.is_gap])
        needed: dict[int, Gap] = {}
        for span in changed:
            if not span.is_gap and self._marks.value(span):
                gaps = self.gaps_for_word(span)
                if Gap.SENTENCE not in map(self.gap_at, gaps):
                    needed |= gaps
        self._needed |= needed
        return splices + self._recut(needed)

    def _recut(self, letters: Collection[int]) -> list[Splice]:
        splices = []
        for stretch in self._find_stretches(set(letters)):
            start, end = self.corpus.starts[stretch.start], self.corpus.starts[stretch.stop]
            places = [span.start for span in self._marks.between(start, end) if span.is_gap]
            places += filter(self._needed.__contains__, range(start, end))
            gaps = {at - start: self.gap_at(at) for at in places}
            new = _cut(self.corpus.sentences[stretch], gaps, self.corpus.joint)
            old = slice(bisect_left(self.starts, start), bisect_left(self.starts, end))
            sizes = (len(join_letters(sentence.words)) for sentence in new[:-1])
            self.sentences[old], self.starts[old] = new, accumulate(sizes, initial=start)
            splices.append(Splice(old, len(new)))
        return splices

    def _find_stretches(self, letters: set[int]) -> Iterator[slice]:
        """The runs of the source's sentences that hold these gaps, and are or were joined."""
        starts, stop = self.corpus.starts, 0

        def is_crossed(index: int) -> bool:
            at = starts[index]
            return 0 < at < starts[-1] and (at in letters or self.gap_at(at) is not Gap.SENTENCE)

        for letter in sorted(letters):
            if letter >= starts[stop]:
                first = self.corpus.find_word(letter)[0].sentence
                stop = first + 1
                while is_crossed(first):
                    first -= 1
                while is_crossed(stop):
                    stop += 1
                yield slice(first, stop)


class _Piece(NamedTuple):
    """A word of the source, or a part of one."""

    text: str
    tag: str
    start: int
    gap: Gap  # before it
    line: int


def _cut(
    sentences: Sequence[SourceSentence], gaps: Mapping[int, Gap], joint: str
) -> list[SourceSentence]:
    """A new word has no tag from the file."""
    texts = [sentence.text or "" for sentence in sentences]
    text = " ".join(texts) if all(texts) else ""
    letters = "".join(join_letters(sentence.words) for sentence in sentences)
    places = locate_letters(text)
    is_aligned = "".join(text[at] for at in places) == letters
    groups: list[list[_Piece]] = []
    for piece in _list_pieces(sentences, gaps):
        if piece.gap is Gap.SENTENCE or not groups:
            groups.append([piece])
        elif piece.gap is Gap.WORD:
            groups[-1].append(piece)
        else:
            is_glued = is_aligned and places[piece.start] == places[piece.start - 1] + 1
            last = groups[-1][-1]
            word = ("" if is_glued else joint).join([last.text, piece.text])
            groups[-1][-1] = last._replace(text=word, tag="")
    found = []
    ends = [*(group[0].start for group in groups[1:]), len(letters)]
    for group, end in zip(groups, ends, strict=True):
        own = text
        if len(groups) > 1:
            own = slice_letters(text, group[0].start, end) if is_aligned else ""
        words, tags = tuple(each.text for each in group), tuple(each.tag for each in group)
        given = tags if sentences[0].given else ()
        found.append(SourceSentence(words, given, own or None, group[0].line))
    return found


def _list_pieces(sentences: Sequence[SourceSentence], gaps: Mapping[int, Gap]) -> Iterator[_Piece]:
    edges = [0]
    for words, given, _, line in sentences:
        edges = find_word_starts(words, edges[-1])
        for position, (start, end) in enumerate(pairwise(edges)):
            cuts = [at for at in range(start + 1, end) if gaps.get(at, Gap.JOINED) != Gap.JOINED]
            for first, last in pairwise([start, *cuts, end]):
                word, tag = words[position], given[position] if given else ""
                if cuts:
                    word, tag = slice_letters(word, first - start, last - start), ""
                gap = gaps.get(first, Gap.WORD if position else Gap.SENTENCE)
                yield _Piece(word, tag, first, gap, line)
