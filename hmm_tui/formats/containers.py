"""Files that hold text or a table in another form: gzip, workbooks and Parquet."""

import csv
import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hmm_tui.support.errors import InputError

GZIP = b"\x1f\x8b"
PARQUET = b"PAR1\x15"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
CHUNK_BYTES = 1 << 18
# A sheet with under this share of the longest one's rows holds notes or a summary.
_MINOR_SHEET = 0.2


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def readable(self) -> bool:
        return True


def decompress(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    import gzip

    try:
        with gzip.open(io.BufferedReader(_ChunkStream(chunks))) as file:
            while data := file.read(CHUNK_BYTES):
                yield data
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is a gzip file that is damaged or cut short.") from None


def convert_parquet(data: bytes, name: str) -> bytes:
    """To CSV."""
    pyarrow, text = _import_pyarrow(name), io.BytesIO()
    try:
        pyarrow.csv.write_csv(pyarrow.parquet.ParquetFile(io.BytesIO(data)).read(), text)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{name} can't be read as a Parquet table: {error}") from None
    return text.getvalue()


def convert_workbook(data: bytes, name: str) -> dict[str, bytes]:
    """Each sheet that isn't empty as CSV, the longest first."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for title in book.sheet_names
        }
    except CalamineError:
        raise InputError(f"{name} is neither UTF-8 text nor a workbook that can be read.") from None
    titles = sorted(filter(sheets.__getitem__, sheets), key=lambda title: -len(sheets[title]))
    return {title: _write_csv(sheets[title]) for title in titles}


def pack_output(pieces: Iterable[bytes], target: Path | None) -> Iterator[bytes]:
    """A CSV file's bytes, in the form that the name of the `target` promises."""
    suffix = target.suffix.lower() if target else ""
    if suffix in WORKBOOK_SUFFIXES:
        raise InputError(
            f"A {suffix} file can't be written. Name it .csv, which spreadsheets open."
        )
    if suffix == ".parquet":
        arrow, data = _import_pyarrow(str(target)), io.BytesIO()
        text = b"".join(pieces)
        separator = max(",;\t", key=lambda mark: text.partition(b"\n")[0].count(mark.encode()))
        try:
            options = arrow.csv.ParseOptions(delimiter=separator)
            arrow.parquet.write_table(
                arrow.csv.read_csv(io.BytesIO(text), parse_options=options), data
            )
        except arrow.ArrowException:
            raise InputError(
                f"This table is too irregular for Parquet. Name {target} .csv."
            ) from None
        yield data.getvalue()
    elif suffix == ".gz":
        packer = zlib.compressobj(wbits=31)  # with gzip's header
        yield from map(packer.compress, pieces)
        yield packer.flush()
    else:
        yield from pieces


def _import_pyarrow(name: str) -> Any:
    try:
        import pyarrow.csv
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f"{name} is a Parquet file, which needs an extra: pip install 'hmm-tui[parquet]'"
        ) from None
    return pyarrow


def main_sheets(sheets: dict[str, bytes]) -> list[str]:
    """Those that are long enough to be the data."""
    rows = {title: text.count(b"\n") for title, text in sheets.items()}
    return [title for title in rows if rows[title] >= _MINOR_SHEET * max(rows.values())]


def _write_csv(rows: Iterable[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_spell, row) for row in rows)
    return text.getvalue().encode()


def _spell(cell: Any) -> Any:
    """A workbook holds whole numbers as floats."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else cell
