"""What a job gives back: data that knows its forms, and prints nothing itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from hmm_tui.jobs.kinds import Model

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True)
class Note:
    """A remark for the person, which a command keeps apart from the data, on standard error."""

    text: str


# Bytes are UTF-8 text that is ready to write. A str, like any Rich renderable, is laid out.
Piece: TypeAlias = "bytes | Note | RenderableType"


class Result(ABC):
    """One answer, or one part of a stream of them. A form that needs Rich imports it itself."""

    @abstractmethod
    def as_json(self) -> Iterable[Any]:
        """An object for each line. NumPy arrays may stand for lists."""

    @abstractmethod
    def as_plain(self) -> Iterable[Piece]:
        """For a pipe. Renderables are drawn without colour."""

    def as_rich(self) -> Iterable[Piece]:
        """For a terminal."""
        return self.as_plain()

    def as_file(self) -> Iterable[bytes]:
        """For `--output`."""
        return (piece for piece in self.as_plain() if isinstance(piece, bytes))


Results: TypeAlias = Iterator[Result | Note]


class TrainingResult(Result):
    """Its one JSON object holds what the kind adds to the model's `path`, `kind` and `labels`."""

    model: Model

    def describe_saving(self, path: Path, quoted_name: str) -> Iterable[str]:
        """The last notes. `quoted_name` can follow `-m` in a shell."""
        return [f"Saved {path}"]
