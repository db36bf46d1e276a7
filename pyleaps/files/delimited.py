"""Delimited text. DuckDB finds the separator and the header; pandas parses the rows."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import pandas as pd

from pyleaps.errors import PyleapsError
from pyleaps.files.columns import column_kinds, read_column, tidy
from pyleaps.text_numbers import DECIMAL_MARKS, MISSING, read_number

_HEAD_CHARACTERS, _HEAD_LINES = 2**18, 20
_SNIFF = "SELECT Delimiter, SkipRows FROM sniff_csv(?, header = true, all_varchar = true, sample_size = 100)"
_NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


@dataclass(frozen=True)
class Layout:
    """Where a file's columns are, by the position of their field in a line, and what they hold."""

    separator: str
    lines_above: int
    width: int
    labels: int | None  # the field of the row labels
    names: dict[int, str]
    kinds: dict[int, str]


def find_layout(
    opener: Callable[[], TextIO], separator: str | None, decimal: str | None, skip: int
) -> Layout:
    """The layout that the first lines show."""
    with opener() as stream:
        lines = [*stream.readlines(_HEAD_CHARACTERS), *islice(stream, skip + _HEAD_LINES)][skip:]
    filled = [line for line in lines if line.strip(" \t\r\n,;")]
    separator, titles = _sniff(filled) if separator is None and filled else (separator or ",", 0)
    records = enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=skip + 1)
    rows = [(line, row) for line, row in records if "".join(row).strip()][titles:]
    if len(rows) < 2:
        raise PyleapsError("it has no rows of data below a header.")
    (header_line, header), (first_line, first) = rows[:2]

    width = max(len(header), len(first))
    head = [[row[field] if field < len(row) else "" for _, row in rows[1:]] for field in range(width)]
    if width == len(header) + 1 and any(head[-1]):
        header = ["", *header]  # R's write.table gives the row labels no field in the header
    header = [tidy(name) for name in header] + [""] * (width - len(header))
    used = [field for field in range(width) if header[field] or any(head[field])]
    _check_header([header[field] for field in used], header_line, guessed=titles > 0)

    labels = used.pop(0) if header[used[0]] in ("", "Unnamed: 0") else None
    names = {field: header[field] or f"V{field + 1}" for field in used}
    kinds = column_kinds(list(names.values()), [head[field] for field in used], separator, decimal)
    return Layout(separator, first_line - 1, width, labels, names, dict(zip(used, kinds, strict=True)))


def read_rows(opener: Callable[[], TextIO], layout: Layout, cells: int | None) -> Iterator[pd.DataFrame]:
    """The table in parts of about so many cells, or else in one."""
    decimal = max(DECIMAL_MARKS, key=list(layout.kinds.values()).count)
    with opener() as stream:
        # pandas reads plain numbers quickly, and leaves a column with anything else in it as text.
        parts = pd.read_csv(
            stream,
            sep=layout.separator,
            skiprows=layout.lines_above,
            names=range(layout.width),
            dtype={field: object for field in range(layout.width) if layout.kinds.get(field) != decimal},
            decimal=decimal,
            na_values=MISSING,
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
            iterator=True,
            chunksize=None if cells is None else cells // layout.width + 1,
        )
        for part in parts:
            yield _table(part.dropna(how="all"), layout)


def _table(fields: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    texts = [
        field for field, dtype in fields.dtypes.items() if dtype.kind not in "if" and field in layout.names
    ]
    for field in texts:
        fields[field] = read_column(layout.names[field], fields[field], layout.kinds[field])
    table = fields[list(layout.names)].set_axis(list(layout.names.values()), axis="columns")
    return table if layout.labels is None else table.set_axis(fields[layout.labels].rename(None))


def _sniff(lines: list[str]) -> tuple[str, int]:
    """The separator, and the number of lines above the header. DuckDB never sees the user's path."""
    import duckdb

    with TemporaryDirectory() as folder, duckdb.connect(config=_NO_EXTENSIONS) as connection:
        sample = Path(folder, "sample.csv")
        sample.write_text("".join(lines), encoding="utf-8")
        return connection.execute(_SNIFF, [str(sample)]).fetchall()[0]


def _check_header(names: list[str], line: int, guessed: bool) -> None:
    if len(names) < 2:
        raise PyleapsError(
            f'only one column was found, "{names[0][:60]}". If there are more, some line has too many or too '
            "few fields, or the table is elsewhere: give --separator, --skip or --sheet."
        )
    if 2 * names[1:].count("") >= len(names):
        raise PyleapsError(f"line {line} names few of the columns. If it is a title, give --skip {line}.")
    if guessed and any(read_number(name, ".") is not None for name in names if name):
        raise PyleapsError(
            f"line {line} seems to be the header, but holds numbers. Name the separator, as in "
            '--separator ";", and count any lines above the header with --skip.'
        )
