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
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.model_file import suffix_for
from hmm_tui.jobs.typed_input import Reader, TypedSentence
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.tui.session.typed_input import TypedInput
from hmm_tui.views.pages.kind import pages_of


class SecondModel(NamedTuple):
    model: Model
    name: str
    reader: Reader
    is_edited: bool = False

    @classmethod
    def of(cls, typed: TypedInput) -> Self:
        return cls(typed.model, typed.model_name, typed.reader, typed.is_edited)

    @classmethod
    def load(cls, name: str) -> Self:
        model = store.load(name)
        return cls(model, name, pages_of(model).make_reader(model))


class ModelComparison:
    def __init__(self, typed: TypedInput, second_model: SecondModel) -> None:
        if type(second_model.reader) is not type(typed.reader):
            raise InputError(f"{second_model.name} doesn't read this kind of input.")
        self._typed, self.second_model = typed, second_model
        self.names = tuple(
            f"{name}*" if is_edited else name
            for _, name, _, is_edited in (SecondModel.of(typed), second_model)
        )

    def decode(self, sentence: TypedSentence) -> tuple[Decoding, Decoding]:
        first = self._typed.decode(sentence, with_pins=False)
        try:
            second = self.second_model.reader.decode(sentence.source, ())
        except InputError as error:
            raise InputError(f"{self.second_model.name} can't read this input. {error}") from None
        if len(first) != len(second):
            raise InputError(f"{self.second_model.name} finds other frames in this input.")
        return first, second

    def disagreements(self, sentence: TypedSentence) -> list[int]:
        return disagreements(*self.decode(sentence))

    def explain(self, sentence: TypedSentence, position: int) -> tuple[Explanation, Explanation]:
        """Each model's label against the other's, if it has a label that means the same."""

        def side(own: Decoding, other: Decoding) -> Explanation:
            rival = counterpart(other.name(position), other.scored.labels, own.scored.labels)
            return explain(own, position, None if rival == own.labels[position] else rival)

        first, second = self.decode(sentence)
        return side(first, second), side(second, first)

    def next_disagreement(self, cursor: int, step: int, progress: Progress) -> int:
        """The character at which it starts. The search goes round at the ends of the text."""
        typed, size = self._typed, len(self._typed.text)

        def starts(sentences: Iterable[TypedSentence]) -> Iterator[int]:
            for sentence in sentences:
                progress(Step("", sentence.start, size))
                yield from (sentence.words[at].start for at in self.disagreements(sentence)[::step])

        here = typed.sentence_at(cursor)
        if step > 0:
            near, whole = typed.onwards(here.start if here else 0), typed.onwards(0)
        else:
            near, whole = typed.backwards(cursor + 1), typed.backwards(size)
        ahead = (start for start in starts(near) if (start - cursor) * step > 0)
        start = next(chain(ahead, starts(whole)), None)
        if start is None:
            raise InputError("The two models disagree nowhere in this input.")
        return start


def suggest_second_model(typed: TypedInput, last: SecondModel | None) -> SecondModel | None:
    """The first that reads the input, of: the saved model if edited, the last one, like names."""
    name = typed.model_name
    names = [
        entry.name
        for entry in store.entries()
        if entry.path.suffix == suffix_for(typed.model) and entry.name != name
    ]
    names.sort(key=lambda other: -len(commonprefix([other, name]).rstrip("-")))  # noqa: RUF071
    choices: list[SecondModel | str] = [name] if typed.is_edited else []
    choices += [last] if last and (last.name != name or last.is_edited) else []
    for choice in (*choices, *names):
        with suppress(InputError):
            second_model = SecondModel.load(choice) if isinstance(choice, str) else choice
            comparison = ModelComparison(typed, second_model)
            if sentence := typed.sentence_at(0):
                comparison.decode(sentence)
            return second_model
    return None
