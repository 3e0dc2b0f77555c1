"""What every kind of training asks, and gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import Model
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Provenance
from hmm_tui.training.sizes import Size

AUTOMATIC, NONE = "automatic", "none"
NAME = "Save as"


@dataclass(frozen=True)
class Question:
    """`options` maps each to a remark. `accept` refuses a bad answer with an InputError."""

    title: str
    answers: Sequence[str]
    accept: Callable[[Sequence[str]], None]
    help: str
    options: Mapping[str, str] = field(default_factory=dict)
    takes_any: bool = False  # besides the options
    takes_several: bool = False
    is_open: bool = False  # It has no default and no answer yet, so training must wait.

    @property
    def answer(self) -> str:
        return ", ".join(self.answers)


class Outcome(NamedTuple):
    model: Model
    notes: Sequence[str]
    log_likelihoods: Sequence[float] = ()
    sizes: Sequence[Size] = ()


class Plan(ABC):
    """Answers are kept by their questions' titles."""

    def __init__(self, path: Path, about: str) -> None:
        self.paths = [path]
        wish = path.absolute().parent.name if path.stem.lower() == "train" else path.stem
        self.about = about  # what the file is
        self.answers: dict[str, Sequence[str]] = {NAME: [free_model_name(wish)]}

    def __getitem__(self, title: str) -> str:
        return "".join(self.answers.get(title, ()))

    @abstractmethod
    def _own_questions(self) -> Iterator[Question]: ...

    @abstractmethod
    def work(self) -> Callable[[Progress], Outcome]:
        """The training, by the answers as they are now."""

    def questions(self) -> list[Question]:
        naming = partial(store.require_savable, overwrite=True)
        return [
            self._ask(NAME, "The new model's name, or the path of a file.", check=naming),
            *self._own_questions(),
            self._ask("Description", "A line about the model, which is kept in it."),
            self._ask("Credit", "Who made the data. It is kept in the model."),
            self._ask("Licence", "The data's licence. It is kept in the model."),
        ]

    def add_file(self, path: Path) -> None:
        if any(path.samefile(other) for other in self.paths):
            raise InputError(f"{path.name} is among the files already.")
        self.paths.append(path)

    def _sources(self) -> list[TextSource]:
        return [TextSource.of_path(path) for path in self.paths]

    def _provenance(self) -> Provenance:
        return Provenance(self["Description"], credit=self["Credit"], licence=self["Licence"])

    def _ask(
        self,
        title: str,
        help: str,
        options: Mapping[str, str] | None = None,
        *,
        check: Callable[[str], object] | None = None,
        takes_several: bool = False,
    ) -> Question:
        """With a `check`, any text that passes it is an answer. The default is the first option."""

        def accept(answers: Sequence[str]) -> None:
            if check:
                check(answers[0])
            self.answers[title] = answers

        options = options or {}
        if options and not takes_several and not check and self[title] not in options:
            self.answers[title] = [next(iter(options))]
        takes_any = bool(check) or not options
        answers = self.answers.get(title, ())
        return Question(title, answers, accept, help, options, takes_any, takes_several)

    def _ask_without_default(self, title: str, help: str, options: Mapping[str, str]) -> Question:
        """For a choice that the file leaves open, and that would change the model."""
        is_open = self[title] not in options
        answers = () if is_open else self.answers[title]
        accept = partial(self.answers.__setitem__, title)
        return Question(title, answers, accept, help, options, is_open=is_open)

    def _ask_number(self, title: str, help: str, default: int, least: int = 1) -> Question:
        self.answers.setdefault(title, [str(default)])
        return self._ask(title, help, check=partial(whole_number, least=least))


def whole_number(text: str, least: int = 1) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 16 and int(digits) >= least):
        raise InputError(f"Give a whole number from {least} up, not {quoted(text)}.")
    return int(digits)
