"""From a path to a table: delimited text in any usual encoding, xlsx or Parquet."""

import bz2
import csv
import gzip
import io
import lzma
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TextIO

import numpy as np
import pandas as pd

from pyleaps.errors import PyleapsError, listing, suggestion
from pyleaps.files.delimited import find_layout, read_rows

Chunks = Callable[[], Iterator[pd.DataFrame]]
_Parts = Callable[[int | None], Iterator[pd.DataFrame]]  # from the cells per part, or None for one part

_WHOLE_BYTES = 2**27  # a larger table is streamed
_CHUNK_CELLS = 2**21
_ENCODING_BYTES = 2**24
# Left to choose among all encodings, chardet takes one Windows "ö" among digits for Chinese.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class FileOptions:
    """What the user says about a file. Whatever is left out is found from the file."""

    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    encoding: str | None = None
    sheet: str | None = None


def read_table(path: str, options: FileOptions, whole_bytes: int = _WHOLE_BYTES) -> pd.DataFrame | Chunks:
    """The table in a local file, or on standard input for "-". A large one comes as a source of chunks."""
    with _reading(path):
        parts, size = _open_table(path, options)
        if size <= whole_bytes:
            [table] = parts(None)
            _refuse_totals(table)
            return table

    def chunks() -> Iterator[pd.DataFrame]:
        with _reading(path):
            yield from parts(min(_CHUNK_CELLS, whole_bytes // 8))

    return chunks


def _open_table(path: str, options: FileOptions) -> tuple[_Parts, int]:
    """A reader of the table, and about how many bytes the table takes."""
    opener, size = _opener(path)
    suffix, separator = Path(path).suffix.lower(), options.separator
    if suffix in (".parquet", ".pq"):
        return _parquet(opener)
    text: Callable[[], TextIO]
    if suffix in (".xlsx", ".xlsm"):
        text, separator = partial(io.StringIO, _sheet_as_text(opener, options.sheet)), ","
    else:
        text = _decoder(opener, options.encoding)
    return partial(read_rows, text, find_layout(text, separator, options.decimal, options.skip)), size


@contextmanager
def _reading(path: str) -> Iterator[None]:
    """Put the file's name to whatever goes wrong. Each library has its own errors for a damaged file."""
    name = "standard input" if path == "-" else f'"{path}"'
    try:
        yield
    except UnicodeError as error:
        advice = "If it is text, name its encoding, as in --encoding cp1252."
        raise PyleapsError(f"Cannot decode {name}: {error}. {advice}") from error
    except Exception as error:
        reason = getattr(error, "strerror", None) or str(error).strip()
        raise PyleapsError(f"Cannot read {name}: {reason}") from error


def _opener(path: str) -> tuple[Callable[[], IO[bytes]], int]:
    """A way to read the bytes from the start, again and again, and their number."""
    file = Path(path)
    if path != "-" and file.is_file():
        return partial(_DECOMPRESSORS.get(file.suffix.lower(), open), file, "rb"), file.stat().st_size
    content = sys.stdin.buffer.read() if path == "-" else file.read_bytes()  # a pipe can be read only once
    return partial(io.BytesIO, content), len(content)


def _decoder(opener: Callable[[], IO[bytes]], encoding: str | None) -> Callable[[], TextIO]:
    if encoding is None:
        import chardet

        with opener() as stream:
            start = stream.read(_ENCODING_BYTES)
        encoding = chardet.detect(start, max_bytes=_ENCODING_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise PyleapsError("it is not text. Save it as .csv, .xlsx or .parquet.")
    return lambda: io.TextIOWrapper(opener(), "utf-8" if encoding == "ascii" else encoding)


def _refuse_totals(table: pd.DataFrame) -> None:
    """A spreadsheet's last row of sums would pass for one wild observation."""
    if len(table) < 5:
        return
    numbers = table.select_dtypes("number")
    last, sums = numbers.iloc[-1].astype(float), numbers.iloc[:-1].sum().astype(float)
    filled = last.notna() & (numbers.iloc[:-1].abs().max() < last.abs())
    if filled.sum() >= 2 and np.allclose(last[filled], sums[filled], rtol=1e-4, atol=0):
        raise PyleapsError(
            f"its last row holds the totals of {listing(last.index[filled], 3)}. Delete that row."
        )


def _sheet_as_text(opener: Callable[[], IO[bytes]], sheet: str | None) -> str:
    """A worksheet as CSV, so that its header and any numbers stored as text are read as in other files."""
    text = io.StringIO()
    with opener() as stream:
        book = _optional("openpyxl").load_workbook(stream, read_only=True, data_only=True)
        if sheet is not None and sheet not in book.sheetnames:
            raise PyleapsError(f'it has no sheet "{sheet}". {suggestion(sheet, book.sheetnames)}')
        rows = (book.worksheets[0] if sheet is None else book[sheet]).iter_rows(values_only=True)
        # In exponent form, a number's point cannot be taken for a thousands mark.
        csv.writer(text).writerows([f"{v:.16e}" if isinstance(v, float) else v for v in row] for row in rows)
    return text.getvalue()


def _parquet(opener: Callable[[], IO[bytes]]) -> tuple[_Parts, int]:
    parquet = _optional("pyarrow.parquet")
    with opener() as stream:
        shape = parquet.read_metadata(stream)

    def parts(cells: int | None) -> Iterator[pd.DataFrame]:
        with opener() as stream:
            file = parquet.ParquetFile(stream)
            for part in [file.read()] if cells is None else file.iter_batches(cells // shape.num_columns + 1):
                yield part.to_pandas()

    return parts, 8 * shape.num_rows * shape.num_columns


def _optional(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        raise PyleapsError(f"this kind of file needs {library}: pip install {library}") from error
