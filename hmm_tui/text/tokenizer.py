"""Cuts a line into tokens. Every token is a stretch of the line, spelt as it was."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from functools import partial
from itertools import accumulate, chain

from hmm_tui.formats.sentence_ends import EMOTICON
from hmm_tui.text.abbreviations import LEADING, ONE_LETTER_WORDS, UNITS
from hmm_tui.text.conventions import Conventions, plain, usual_form
from hmm_tui.text.digit_groups import join_digit_groups
from hmm_tui.text.memo import Memo
from hmm_tui.text.spelling import INVISIBLE
from hmm_tui.text.unspaced import cut_at_known_words


class _Classes(dict[int, str]):
    """For str.translate: A is a capital, a any other letter, ´ a mark, 0 a digit, S a picture.

    The patterns below match these classes, since `re` has no Unicode properties.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category in ("Lu", "Lt"):
            name = "A"
        elif character in INVISIBLE or 0xE0020 <= code <= 0xE007F:  # the latter spell out a flag
            name = "´"
        elif category == "So" or (category == "Sk" and code > 0xFFFF):
            name = "S"
        else:
            name = {"L": "a", "M": "´", "N": "0"}.get(category[0], plain(character))
        self[code] = name
        return name


_CLASSES = _Classes(str.maketrans({"´": "'", "°": "°"} | dict.fromkeys("\u2010\u2011\u2212", "-")))

_RUN = r"[Aa0_][Aa0_´]*+"
_TOKEN = re.compile(
    rf"""
      (?:[Aa]{{2,9}}:// | [Aa0-]{{1,63}}(?:\.[a0-]{{1,63}}){{0,5}}\.a{{2,9}}/)  # a URL
      (?:\([^()]*+\) | [^()<>"“”])* (?:[Aa0/=_#´] | \([^()]*+\))
    | [Aa0_][Aa0_.+-]{{0,63}}@[Aa0-]++(?:\.[Aa0-]++)*  # an e-mail address
    | (?:[Aa]´*\.){{2,}}+(?![Aa0_])                      # U.S., e.g.
    | (?P<word>(?:[@\#](?=[Aa]) | [-+](?<![Aa0´%)].)(?=0))?
      {_RUN} (?:
          (?:[-'&] | (?<=0)[,:/](?=0) | (?<=0)[/°](?=A)
             | (?<=[^_]_)\W++ | \W++(?=_[^_])            # 25_._000, but not name:____
             | \.(?!A´*a))                               # TP.HCM and a.txt, but not xong.Sau
          {_RUN})*+
      (?:(?<=0)% | (?<=A)(?:\+\+|\#)(?![Aa0]))?)
    | [?!]++ | (?P<repeated>[-.*=+<>~'^…—])(?P=repeated)*+
    | S[S´]*+                                           # emoji
    | .´*
    """,
    re.VERBOSE,
)
_OPENERS = "([{\"'“‘„«¿¡「（"
_CLOSERS = ")]}\"'”’».,;:!?…،؟।。，、」）"
_MARK_TO_CUT = re.compile(rf"[^\w\s](?:(?=\S)|(?<=\S.)|(?<=[{INVISIBLE}]))")
_SUBSTANCE = re.compile("[Aa0S]")
_INNER_HYPHEN = re.compile(r"-(?<=\S-)[^\W\d]")
_INNER_COMMA = re.compile(r"(?<=[a´])([,;])(?=[Aa])")
_SHORT_FORM = re.compile(r"[a-z]{1,2}\.|[A-Z][A-Za-z]{0,3}\.")
_INITIAL = re.compile(r"(?:A[Aa´]{0,3}\.)*A´*\.")  # Q. and Ph.D.
_URL_START = re.compile(
    r"(?:https?|ftp)://|(?<![\w.-])www\.|(?<=[^\x00-\x7f]\.)www\.", re.IGNORECASE
)
_QUANTITY = re.compile(rf"([-+]?\d[\d.,/-]*)({'|'.join(UNITS)})")
# An emoticon, perhaps typed against a word or before a stop. In (a):(b) there is none.
_WITH_EMOTICON = re.compile(
    rf"(?: (?P<before>[^()/:;=<^]*[^\W\d_][.!?,]*) (?=[:;=<^]) )? (?P<face>{EMOTICON.pattern})"
    r"(?P<after>[.,!?]*)",
    re.VERBOSE,
)
_FACES = (":D", ":v", "<3")
_ORDINAL = re.compile(r"\d{1,3}\.")


def classes_of(text: str) -> str:
    """The text with A for each capital, a for other letters, ´ for marks and 0 for digits."""
    return text.translate(_CLASSES)


class _Style(IntEnum):
    RAW = auto()
    SEGMENTED = auto()  # only punctuation typed against a word is split off
    TOKENISED = auto()  # segmented, and the last stop stands apart, so others are abbreviations'


class Tokenizer:
    def __init__(
        self,
        conventions: Conventions,
        knows_word: Callable[[str], bool],
        knows_syllable: Callable[[str], bool],
    ) -> None:
        self._conventions = conventions
        self._knows_word = knows_word
        self._knows_syllable = knows_syllable
        self._inner_marks = conventions.inner_marks()
        self._groups_digits = conventions.groups_digits()
        self._cutters = {style: Memo(partial(self._cut, style)) for style in _Style}

    def tokens(self, line: str, *, raw: bool, ends_line: bool = True) -> list[str]:
        chunks = (join_digit_groups(line, self._groups_digits) if raw else line).split()
        if not chunks:
            return []
        if not raw and not _MARK_TO_CUT.search(line):
            return chunks
        style = _Style.RAW
        if not raw:
            style = _Style.SEGMENTED if chunks[-1].strip(_CLOSERS) else _Style.TOKENISED
        tokens = list(chain.from_iterable(map(self._cutters[style].__getitem__, chunks)))
        if raw and "-" in line and _INNER_HYPHEN.search(line):
            tokens = list(self._split_at_dashes(tokens))
        if raw and (longest := self._conventions.longest_unspaced):
            cuts = (cut_at_known_words(token, longest, self._is_word) for token in tokens)
            tokens = list(chain.from_iterable(cuts))
        if ends_line and tokens and tokens[-1][1:].endswith(".") and _is_run(tokens[-1][:-1]):
            tokens[-1:] = tokens[-1][:-1], "."  # The abbreviation's stop ends the line as well.
        return tokens

    def _cut(self, style: _Style, chunk: str) -> list[str]:
        if self._is_plain(chunk):
            return [chunk]
        chunk = chunk.strip(INVISIBLE)
        bare = chunk.strip(_OPENERS + _CLOSERS)
        if "\u200b" in chunk and not (self._knows_word(bare) or self._knows_syllable(bare)):
            return [token for part in chunk.split("\u200b") for token in self._cut(style, part)]
        if not chunk:
            return []
        if self._conventions.keeps(chunk):
            return [chunk]
        pieces: Iterable[str]
        if chunk[-1] in ",.?!;:" and self._is_plain(chunk[:-1]):  # Spares most chunks the patterns.
            pieces = chunk[:-1], chunk[-1]
        elif parts := _split_off_specials(chunk):
            before, special, after = parts
            return [*self._cut(style, before), *filter(None, [special]), *self._cut(style, after)]
        elif style is _Style.RAW:
            pieces = self._raw_pieces(chunk, bare)
        else:
            pieces = _segmented_pieces(chunk)
        tokens: list[str] = []
        for piece in pieces:
            if tokens and piece == "." and self._is_abbreviation(tokens[-1] + piece, style):
                tokens[-1] += piece
            elif piece := piece.strip(INVISIBLE):
                tokens.append(piece)
        return tokens

    def _is_plain(self, text: str) -> bool:
        """Letters alone, which the corpus doesn't cut."""
        return text.isalpha() and text.lower() not in self._conventions.fused

    def _is_word(self, text: str) -> bool:
        return self._conventions.keeps(text) or self._knows_word(text)

    def _is_abbreviation(self, word: str, style: _Style) -> bool:
        whole, word = self._conventions.whole, usual_form(word)
        if style is _Style.TOKENISED and _SHORT_FORM.fullmatch(word):
            return True
        if word in whole or word.lower() in whole:
            return True
        if _INITIAL.fullmatch(classes_of(word)):
            return word not in ONE_LETTER_WORDS
        if self._conventions.has_ordinals and _ORDINAL.fullmatch(word):
            return True
        return word[word.rfind(".", 0, -1) + 1 :] in LEADING  # PGS.TS. as well as TS.

    def _raw_pieces(self, chunk: str, bare: str = "") -> Iterator[str]:
        """`bare` is the chunk without the punctuation around it."""
        cut, keeps = self._conventions.cut, self._conventions.keeps
        if bare and keeps(bare):
            before, _, after = chunk.partition(bare)
            yield from (*self._raw_pieces(before), bare, *self._raw_pieces(after))
            return
        masked = self._inner_marks.sub("&", chunk) if self._inner_marks else chunk
        for match in _TOKEN.finditer(classes_of(masked)):
            piece = chunk[match.start() : match.end()]
            if match["word"] and "_" not in piece and not keeps(piece):
                if quantity := _QUANTITY.fullmatch(piece):
                    yield from quantity.groups()
                    continue
                yield from cut(piece)
            else:
                yield piece

    def _split_at_dashes(self, tokens: list[str]) -> Iterator[str]:
        """The hyphen of kinh tế-xã hội or Việt-Mỹ is a dash between words. That of vi-rút isn't."""
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            left, _, right = token.partition("-")
            is_dash = (
                bool(right)
                and all(_is_letters(side) and self._knows_syllable(side) for side in (left, right))
                and not any(map(self._is_word, (token, f"{left}_{right}", left + right)))
                and (
                    (left.istitle() and right.istitle())
                    or any(map(self._knows_word, (f"{before}_{left}", f"{right}_{after}")))
                )
            )
            yield from token.partition("-") if is_dash else [token]


def _split_off_specials(chunk: str) -> tuple[str, str, str] | None:
    """What comes before an emoticon, the emoticon, and the rest; or a cut before a URL."""
    if (url := _URL_START.search(chunk)) and "/" not in (before := chunk[: url.start()]):
        return (before, "", chunk[url.start() :]) if before and before[-1] != "+" else None
    found = _WITH_EMOTICON.fullmatch(chunk)
    # After a word, a colon with a letter or a digit is as likely a label's, as in Note:A.
    if not found or (
        found["before"] and found["face"][-1].isalnum() and found["face"] not in _FACES
    ):
        return None
    return found["before"] or "", found["face"], found["after"]


def _is_letters(text: str) -> bool:
    return bool(text) and not classes_of(text).strip("Aa´")


def _is_run(text: str) -> bool:
    return _is_letters(text) or text.isdigit()


def _segmented_pieces(chunk: str) -> list[str]:
    classes = classes_of(chunk)
    if not _SUBSTANCE.search(classes):
        return [chunk]
    start, end = len(classes) - len(classes.lstrip(_OPENERS)), len(classes.rstrip(_CLOSERS))
    word = classes[start:end]
    is_acronym = classes.startswith(".", end) and word.endswith((".a", ".A"))
    is_open = classes.startswith(")", end) and word.count("(") > word.count(")")
    end += is_acronym or is_open or word.endswith("_")
    opening, word, closing = classes[:start], classes[start:end], classes[end:]
    pieces = [*opening, *_INNER_COMMA.split(word), *(m[0] for m in _TOKEN.finditer(closing))]
    ends = list(accumulate(map(len, pieces)))
    return [chunk[start:end] for start, end in zip([0, *ends], ends, strict=False)]
