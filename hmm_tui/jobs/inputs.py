"""What a job is given. It needn't be text: each kind of model opens it in its own way."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Self

from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Input:
    """A file or a folder, a stream, or typed text."""

    name: str  # for messages
    path: Path | None = None
    stream: IO[bytes] | None = None
    content: bytes | None = None  # typed text, or all that a stream gave

    @classmethod
    def of_path(cls, path: str | Path) -> Self:
        path = Path(path)
        if not path.exists():
            raise InputError(f"There is no file {path}.")
        return cls(str(path), path)

    @classmethod
    def of_stream(cls, stream: IO[bytes], name: str = "standard input") -> Self:
        return cls(name, stream=stream)

    @classmethod
    def of_text(cls, text: str, name: str = "the input") -> Self:
        return cls(name, content=text.encode(errors="surrogatepass"))

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    def open_text(self) -> TextSource:
        if self.path and self.content is None:
            return TextSource.of_path(self.path)
        return TextSource.of_stream(self.open_binary(), self.name)

    def open_binary(self) -> IO[bytes]:
        if self.content is not None:
            return io.BytesIO(self.content)
        if self.stream is not None:
            return self.stream
        if self.path is None or self.is_folder:
            raise InputError(f"{self.name} is a folder. Give the name of a file.")
        try:
            return self.path.open("rb")
        except OSError as error:
            raise InputError(f"Can't read {self.name}: {error.strerror}.") from None

    def make_rereadable(self) -> Self:
        """A stream or a named pipe can be read only once, so this keeps what it gives."""
        if self.content is not None or self.is_folder or (self.path and self.path.is_file()):
            return self
        with self.open_binary() as stream:
            return replace(self, stream=None, content=stream.read())
