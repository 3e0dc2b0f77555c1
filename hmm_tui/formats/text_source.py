"""Text from a file, a stream or the keyboard, read once and as it arrives."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Self

import webencodings

from hmm_tui.formats import containers
from hmm_tui.support.errors import AmbiguousInputError, InputError, Meaning
from hmm_tui.support.limits import MAX_LINE_CHARACTERS
from hmm_tui.support.quoting import listed, quoted


class TextSource:
    """UTF-8, or UTF-16 with a byte order mark. Line endings are kept, and the mark is not.

    Gzip is unpacked, and a workbook or a Parquet file is read as CSV.
    """

    def __init__(self, byte_chunks: Iterable[bytes], name: str, path: Path | None = None) -> None:
        self.name = name
        self.path = path
        self._decoder = webencodings.IncrementalDecoder("utf-8", errors="strict")
        self._first_bytes = b""
        self._sheets: dict[str, bytes] = {}
        self._unread = self._decode(self._unpack(filter(None, byte_chunks)))
        self._peeked: deque[str] = deque()

    @classmethod
    def of_path(cls, path: str | Path) -> Self:
        path = Path(path)
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file.")
        if not path.exists():
            raise InputError(f"There is no file {path}.")
        return cls(_file_chunks(path), str(path), path)

    @classmethod
    def of_stream(cls, stream: IO[bytes], name: str = "standard input") -> Self:
        return cls(_stream_chunks(stream), name)

    @classmethod
    def of_text(cls, text: str, name: str = "the input") -> Self:
        return cls([text.encode(errors="surrogatepass")], name)

    def chunks(self) -> Iterator[str]:
        """Pieces that may end anywhere, none of them empty."""
        while self._peeked:
            yield self._peeked.popleft()
        # Not `yield from`, which would close the source when a reader stops early.
        while chunk := next(self._unread, ""):
            yield chunk

    def blocks(self) -> Iterator[str]:
        """Pieces of whole lines: all those that have arrived, up to a few hundred kilobytes."""
        return self._whole_lines(self.chunks())

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(split_lines, self.blocks()))

    def read(self) -> str:
        return "".join(self.chunks())

    def head(self, lines: int) -> list[str]:
        """The first lines, which stay unread."""
        found: list[str] = []
        for block in self._whole_lines(self._peek()):
            found += split_lines(block)
            if len(found) >= lines:
                break
        return found[:lines]

    def encode(self, text: str, *, first: bool = True) -> bytes:
        """In the encoding of what was read, with its byte order mark on the `first` piece."""
        codec = self._decoder.encoding.codec_info.name if self._decoder.encoding else "utf-8"
        mark = "\ufeff".encode(codec)
        return (mark if first and self._first_bytes.startswith(mark) else b"") + text.encode(codec)

    def select_sheet(self, title: str) -> None:
        """Goes to a workbook's sheet. With no title, there must be just one of any length."""
        self.head(1)
        if title and title not in self._sheets:
            present = f"It has {listed([*self._sheets])}." if self._sheets else "It is no workbook."
            raise InputError(f"{self.name} has no sheet {quoted(title)}. {present}")
        if title:
            self._peeked.clear()
            self._unread = self._decode([self._sheets[title]])
        elif len(titles := containers.main_sheets(self._sheets)) > 1:
            raise AmbiguousInputError(
                f"{self.name} has several sheets. Which one has the data?",
                [Meaning(f"The sheet {quoted(each)}.", {"--sheet": each}) for each in titles],
            )

    def _unpack(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        first = next(chunks, b"")
        chunks = chain([first], chunks)
        if first.startswith(containers.GZIP):
            chunks = containers.decompress(chunks, self.name)
            first = next(chunks, b"")
            chunks = chain([first], chunks)
        if first.startswith(containers.WORKBOOKS):
            self._sheets = containers.convert_workbook(b"".join(chunks), self.name)
            yield next(iter(self._sheets.values()), b"")
        elif first.startswith(containers.PARQUET):
            yield containers.convert_parquet(b"".join(chunks), self.name)
        else:
            yield from chunks

    def _peek(self) -> Iterator[str]:
        yield from list(self._peeked)
        while chunk := next(self._unread, ""):
            self._peeked.append(chunk)
            yield chunk

    def _whole_lines(self, chunks: Iterator[str]) -> Iterator[str]:
        held: list[str] = []
        held_length = 0
        for chunk in chunks:
            # A last CR may be half of a CRLF.
            cut = max(chunk.rfind("\n"), chunk.rfind("\r", 0, -1)) + 1
            if cut:
                yield "".join([*held, chunk[:cut]])
                held, held_length = [], 0
            held.append(chunk[cut:])
            held_length += len(chunk) - cut
            if held_length > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{self.name} has a line of over {MAX_LINE_CHARACTERS:,} characters, the limit."
                )
        if held_length:
            yield "".join(held)

    def _decode(self, byte_chunks: Iterable[bytes]) -> Iterator[str]:
        line, size = 1, containers.CHUNK_BYTES
        pieces = (data[at : at + size] for data in byte_chunks for at in range(0, len(data), size))
        for data in chain(pieces, [b""]):
            self._first_bytes += data[: 3 - len(self._first_bytes)]
            # The decoder waits for three bytes, in case they are a mark, but "1\n" is a whole line.
            is_short_line = len(self._first_bytes) < 3 and data.endswith(b"\n")
            try:
                text = self._decoder.decode(data, final=not data or is_short_line)
            except UnicodeDecodeError as error:
                raise self._not_text(line + error.object.count(b"\n", 0, error.start)) from None
            if "\0" in text:
                raise self._not_text(line + text.count("\n", 0, text.index("\0")))
            line += text.count("\n")
            if text:
                yield text

    def _not_text(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line}: this isn't UTF-8 text. Save it as UTF-8 "
            f"(in a spreadsheet, as 'CSV UTF-8')."
        )


def split_lines(text: str) -> list[str]:
    """At LF, CRLF and CR, which are kept; `str.splitlines` also splits at characters in words."""
    return io.StringIO(text, newline="").readlines()


def _file_chunks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from _stream_chunks(file)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None


def _stream_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    # read1 gives what has arrived, where read would wait for a full chunk.
    read = getattr(stream, "read1", stream.read)
    while data := read(containers.CHUNK_BYTES):
        yield data
