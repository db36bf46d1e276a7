"""Table: any frame or dict, as named columns that become Vectors when first used."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.column_types import as_vector
from pyleaps.design.vectors import Vector
from pyleaps.errors import PyleapsError


class Table:
    """Columns by name. `index` is None unless the data came with row labels of its own."""

    def __init__(
        self, labels: Sequence[Any], read: Callable[[int], Any], n_rows: int, index: pd.Index | None = None
    ) -> None:
        self.labels = labels
        self.names = tuple(map(str, labels))
        self.n_rows = n_rows
        self.index = index
        self._read = read
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._repeated = set()
        if len(self._positions) < len(self.names):
            self._repeated = {name for name, count in Counter(self.names).items() if count > 1}
        self._vectors: dict[str, Vector] = {}

    @classmethod
    def of_vectors(cls, vectors: Mapping[str, Vector], n_rows: int) -> "Table":
        return cls(list(vectors), list(vectors.values()).__getitem__, n_rows)

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def __getitem__(self, name: str) -> Vector:
        if name not in self._vectors:
            if name in self._repeated:
                raise PyleapsError(f'The data has duplicate columns named "{name}". Rename or drop one.')
            self._vectors[name] = self.at(self._positions[name])
        return self._vectors[name]

    def at(self, position: int) -> Vector:
        vector = as_vector(self._read(position), f'Column "{self.names[position]}"')
        vector.per_row = True
        return vector

    def columns_read(self) -> Mapping[str, Vector]:
        return self._vectors

    def beside(self, values: Any, argument: str) -> Vector:
        """A vector given apart from the table, which must have one value for each of its rows."""
        vector = as_vector(values, argument)
        if len(vector) != self.n_rows:
            raise PyleapsError(
                f"{argument} has length {len(vector)}, but the data has {self.n_rows} rows. "
                "Give one value per row, incomplete rows included."
            )
        check_alignment(values, self.index, argument)
        return vector


def check_alignment(values: Any, index: pd.Index | None, argument: str) -> None:
    """Refuse a Series whose rows are labelled otherwise than the data's: either pairing might be meant."""
    if isinstance(values, pd.Series | pd.DataFrame) and index is not None and not values.index.equals(index):
        raise PyleapsError(
            f"{argument} has another index than the data, so their rows may not be aligned. "
            "Match them by label with .loc[data.index], or by position with .to_numpy()."
        )


def is_frame(data: Any) -> bool:
    """Whether the data has named columns, as against being a plain array."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, pd.DataFrame | Mapping | Table) or hasattr(type(data), "schema")


def as_table(data: Any, argument: str = "data") -> Table:
    if isinstance(data, pd.DataFrame):
        # A Series for each column would cost more than the rest of a small search.
        return Table(data.columns.tolist(), data._get_column_array, len(data), data.index)
    if isinstance(data, Table):
        return data
    if isinstance(data, Mapping):
        return _dict_table(data, argument)
    if not is_frame(data):
        raise PyleapsError(
            f"{argument} must be a pandas or Polars frame, a pyarrow table or a dict of columns, "
            f"not {type(data).__name__}."
        )
    if isinstance(data, np.ndarray):
        return _dict_table({name: data[name] for name in data.dtype.names or ()}, argument)
    return _narwhals_table(data)


def _dict_table(data: Mapping[Any, Any], argument: str) -> Table:
    columns = [
        column if hasattr(column, "__len__") and not isinstance(column, str) else [column]
        for column in data.values()
    ]
    index = next((column.index for column in columns if isinstance(column, pd.Series)), None)
    table = Table(list(data), columns.__getitem__, len(columns[0]) if columns else 0, index)
    for name, column in zip(table.names, columns, strict=True):
        if len(column) != table.n_rows:
            raise PyleapsError(
                f'{argument}: column "{name}" has length {len(column)}, '
                f'but "{table.names[0]}" has length {table.n_rows}.'
            )
        check_alignment(column, index, f'Column "{name}"')
    return table


def _narwhals_table(data: Any) -> Table:
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    elif not isinstance(frame, nw.DataFrame):  # a pyarrow RecordBatch
        frame = nw.from_arrow(data, backend="pyarrow")
    names = frame.columns
    return Table(names, lambda position: frame.get_column(names[position]).to_native(), len(frame))
