"""Delimited text. CleverCSV finds the separator, DuckDB the header, and pandas parses the rows."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path
from statistics import mode
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import pandas as pd

from pyleaps.errors import PyleapsError
from pyleaps.files.columns import column_kinds, read_column, tidy
from pyleaps.text_numbers import DECIMAL_MARKS, MISSING, decimal_marks

_HEAD_CHARACTERS, _HEAD_LINES = 2**18, 20
_SEPARATORS = [",", ";", "\t", "|", " "]
_HEADER_QUERY = """SELECT SkipRows FROM sniff_csv(
    ?, delim = ',', quote = '"', escape = '"', comment = '', header = true, all_varchar = true)"""
_NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_Row = tuple[int, list[str]]  # the number of a line, and its fields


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
    opener: Callable[[], TextIO], separator: str | None, decimal: str | None, skip: int | None
) -> Layout:
    """The layout that the first lines show."""
    above = skip or 0
    with opener() as stream:
        lines = [*stream.readlines(_HEAD_CHARACTERS), *islice(stream, above + _HEAD_LINES)][above:]
    separator = separator or _separator(lines)
    records = enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=above + 1)
    rows = [(line, row) for line, row in records if _filled(row)]
    if skip is None:
        rows = _below_titles(rows)
    if len(rows) < 2:
        raise PyleapsError("it has no rows of data below a header.")
    (header_line, header), (first_line, first) = rows[:2]

    width = max(len(header), len(first))
    head = [[row[field] if field < len(row) else "" for _, row in rows[1:]] for field in range(width)]
    if width == len(header) + 1 and any(head[-1]):
        header = ["", *header]  # R's write.table gives the row labels no field in the header
    header = [tidy(name) for name in header] + [""] * (width - len(header))
    used = [field for field in range(width) if header[field] or any(head[field])]
    _check_header([header[field] for field in used], header_line)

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


def _filled(row: list[str]) -> int:
    return sum(bool(field.strip()) for field in row)


def _separator(lines: list[str]) -> str:
    import clevercsv

    sample = "".join(islice(filter(str.strip, lines), _HEAD_LINES)).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _below_titles(rows: list[_Row]) -> list[_Row]:
    """The rows from the header on. A spreadsheet pads a title to full width, but fills only one cell."""
    table = list(dropwhile(lambda row: _filled(row[1]) == 1, rows))
    if not table:
        return rows
    titles = _count_titles(table[:_HEAD_LINES])
    if titles and len(table[titles - 1][1]) == len(table[titles][1]) - 1 and _has_numbers(table[titles][1]):
        titles -= 1  # the short header of R's write.table
    return table[titles:]


def _count_titles(rows: list[_Row]) -> int:
    """DuckDB is given a copy of the rows: it would read the user's path as a pattern or an address."""
    import duckdb

    with TemporaryDirectory() as folder, duckdb.connect(config=_NO_EXTENSIONS) as connection:
        sample = Path(folder, "sample.csv")
        with sample.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(row for _, row in rows)
        try:
            return connection.execute(_HEADER_QUERY, [str(sample)]).fetchall()[0][0]
        except duckdb.InvalidInputException as error:
            usual = mode(len(row) for _, row in rows)
            line, odd = next((line, row) for line, row in reversed(rows) if len(row) != usual)
            raise PyleapsError(
                f"line {line} has {len(odd)} fields, where most lines have {usual}."
            ) from error


def _has_numbers(row: list[str]) -> bool:
    return any(decimal_marks([field]) for field in row)


def _check_header(names: list[str], line: int) -> None:
    if len(names) < 2:
        raise PyleapsError(
            f'only one column was found, "{names[0][:60]}". If there are more, give --separator or --sheet.'
        )
    if 2 * names[1:].count("") >= len(names):
        raise PyleapsError(f"line {line} names few of the columns. If it is a title, give --skip {line}.")
