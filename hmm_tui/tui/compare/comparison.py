"""A second model on the words or frames of the first."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple, Self

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.disagreements import counterpart, disagreements
from hmm_tui.analysis.explanation import Explanation, explain
from hmm_tui.jobs import store
from hmm_tui.jobs.model_file import Model, suffix_for
from hmm_tui.jobs.typed_input import Reader, Sentence, reader_for
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.text.model import TextModel
from hmm_tui.tui.session.typed_text import TypedText


class Opponent(NamedTuple):
    model: Model
    name: str
    reader: Reader
    is_edited: bool = False

    @classmethod
    def of(cls, document: TypedText) -> Self:
        return cls(document.model, document.model_name, document.reader, document.is_edited)

    @classmethod
    def named(cls, name: str) -> Self:
        model = store.load(name)
        return cls(model, name, reader_for(model))


class Comparison:
    def __init__(self, document: TypedText, opponent: Opponent) -> None:
        if isinstance(opponent.model, TextModel) != document.is_text:
            kind = "text" if document.is_text else "a series"
            raise InputError(f"The input is {kind}, which {opponent.name} doesn't read.")
        self._document, self.opponent = document, opponent
        self.names = tuple(
            name + "*" * is_edited for _, name, _, is_edited in (Opponent.of(document), opponent)
        )

    def decode(self, sentence: Sentence) -> tuple[Decoding, Decoding]:
        first = self._document.decode(sentence, with_pins=False)
        try:
            second = self.opponent.reader.decode(sentence.source, ())
        except InputError as error:
            raise InputError(f"{self.opponent.name} can't read this input. {error}") from None
        if len(first) != len(second):
            raise InputError(f"{self.opponent.name} finds other frames in this input.")
        return first, second

    def disagreements(self, sentence: Sentence) -> list[int]:
        return disagreements(*self.decode(sentence))

    def explain(self, sentence: Sentence, position: int) -> tuple[Explanation, Explanation]:
        """Each model's label against the other's, if it has a label that means the same."""

        def side(own: Decoding, other: Decoding) -> Explanation:
            rival = counterpart(other.name(position), other.scored.labels, own.scored.labels)
            return explain(own, position, None if rival == own.labels[position] else rival)

        first, second = self.decode(sentence)
        return side(first, second), side(second, first)

    def next_disagreement(self, cursor: int, step: int, progress: Progress) -> int:
        """The character at which it starts. The search goes round at the ends of the text."""
        document, size = self._document, len(self._document.text)

        def starts(sentences: Iterable[Sentence]) -> Iterator[int]:
            for sentence in sentences:
                progress(Step("", sentence.start, size))
                yield from (sentence.words[at].start for at in self.disagreements(sentence)[::step])

        here = document.sentence_at(cursor)
        if step > 0:
            near, whole = document.onwards(here.start if here else 0), document.onwards(0)
        else:
            near, whole = document.backwards(cursor + 1), document.backwards(size)
        ahead = (start for start in starts(near) if (start - cursor) * step > 0)
        for start in chain(ahead, starts(whole)):
            return start
        raise InputError("The two models disagree nowhere in this input.")


def usual_opponent(document: TypedText, last: Opponent | None) -> Opponent | None:
    """An edited model's saved self; else the last opponent; else the nearest by name that fits."""
    name = document.model_name
    names = [
        entry.name
        for entry in store.entries()
        if entry.path.suffix == suffix_for(document.model) and entry.name != name
    ]
    names.sort(key=lambda other: -len(commonprefix([other, name])))  # noqa: RUF071
    choices: list[Opponent | str] = [name] * document.is_edited
    choices += [last] if last and (last.name != name or last.is_edited) else []
    for choice in (*choices, *names):
        with suppress(InputError):
            opponent = Opponent.named(choice) if isinstance(choice, str) else choice
            comparison = Comparison(document, opponent)
            if sentence := document.sentence_at(0):
                comparison.decode(sentence)
            return opponent
    return None
