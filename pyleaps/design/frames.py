"""Table: any frame or dict, as named columns that become Vectors when first used."""

import datetime
import numbers
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.r_text import number_text
from pyleaps.design.vectors import LOGICAL_LEVELS, Vector, coded, levels_in_use, matrix
from pyleaps.errors import PyleapsError

_DAY = np.timedelta64(1, "D")
_NUMBER_TYPES = (numbers.Real, Decimal, np.bool_)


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
    return Table(names, lambda position: _from_narwhals(frame.get_column(names[position])), len(frame))


def _from_narwhals(series: Any) -> Any:
    import narwhals as nw

    dtype = series.dtype
    if dtype.is_numeric() or dtype.is_temporal():
        return series.to_numpy()
    if not series.implementation.is_polars():
        return series.to_pandas()
    if dtype not in (nw.String, nw.Categorical, nw.Enum):
        return series.to_numpy()
    texts = series.cast(nw.String)
    labels = list(dtype.categories) if dtype == nw.Enum else texts.drop_nulls().unique().to_list()
    codes = texts.replace_strict(labels, list(range(len(labels))), return_dtype=nw.Int32)
    vector = Vector("factor" if dtype == nw.Enum else "text", codes.fill_null(-1).to_numpy(), tuple(labels))
    if dtype == nw.Categorical:  # Polars keeps no order for these
        levels = levels_in_use(vector)
        return Vector("factor", vector.codes_among(levels), levels)
    return vector


def as_vector(values: Any, what: str) -> Vector:
    """Any column, matrix or constant as a Vector. Plain numbers are not copied."""
    if type(values) is np.ndarray:
        return _from_numpy(values, what)
    if isinstance(values, Vector):
        return values
    if isinstance(values, pd.Series | pd.Index):
        values = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return _from_pandas(values, what)
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), np.nan, values.data)
    is_array = hasattr(values, "__array__") or isinstance(values, range)
    return _from_numpy(np.atleast_1d(np.asarray(values, dtype=None if is_array else object)), what)


def _from_numpy(values: np.ndarray, what: str) -> Vector:
    kind = values.dtype.kind
    if values.ndim == 1 and kind in "fiu":
        return Vector("number", values)
    if values.ndim == 0:
        return _from_numpy(values.reshape(1), what)
    if values.ndim > 2:
        raise PyleapsError(f"{what} has {values.ndim} dimensions.")
    if values.ndim == 2:
        flat = _from_numpy(values.ravel(), what)
        if values.shape[1] == 1:
            return flat
        if flat.is_coded:
            raise PyleapsError(f"{what} has several columns, so it must hold numbers.")
        return matrix(flat.values.reshape(values.shape))
    if kind == "b":
        return Vector("logical", values.view(np.uint8))
    if kind == "M":
        return Vector("date", (values - np.datetime64(0, "D")) / _DAY)
    if kind == "m":
        return Vector("number", values / _DAY)
    if kind in "OUST":
        return _from_objects(values.astype(str if kind == "S" else values.dtype).astype(object), what)
    raise PyleapsError(f"{what} has the type {values.dtype}, which a regression cannot use.")


def _from_pandas(values: Any, what: str) -> Vector:
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        labels = map(_label, dtype.categories.tolist())
        return coded("ordered" if dtype.ordered else "factor", values.codes, labels)
    if isinstance(dtype, pd.StringDtype) or dtype.kind == "U":
        codes, distinct = values.factorize()
        return Vector("text", codes, tuple(np.asarray(distinct).tolist()))
    if isinstance(dtype, pd.SparseDtype):
        return _from_numpy(np.asarray(values), what)
    if dtype.kind in "fiub":
        if not values.isna().any():
            return _from_numpy(values.to_numpy(dtype=dtype.numpy_dtype), what)
        floats = values.to_numpy(dtype=float, na_value=np.nan)
        return Vector("logical" if dtype.kind == "b" else "number", floats)
    if dtype.kind == "M":  # by the clock of its own time zone
        return _from_numpy(pd.DatetimeIndex(values).tz_localize(None).to_numpy(), what)
    if isinstance(dtype, pd.PeriodDtype):
        return _from_pandas(values.to_timestamp(), what)
    if isinstance(dtype, pd.ArrowDtype) and str(dtype).startswith("dictionary"):
        return as_vector(values.__arrow_array__().to_pandas(), what)
    return _from_numpy(np.asarray(values), what)


def _from_objects(values: np.ndarray, what: str) -> Vector:
    """Python objects, judged by what they are: numbers stay numbers."""
    inferred = pd.api.types.infer_dtype(values)
    if inferred in ("floating", "integer", "mixed-integer-float", "boolean"):
        floats = np.where(pd.isna(values), np.nan, values).astype(float)
        if inferred == "integer" and (np.abs(floats) < 2**53).all():
            return Vector("number", floats.astype(np.int64))
        return Vector("logical" if inferred == "boolean" else "number", floats)
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise PyleapsError(f"{what} holds lists or other containers. Each row needs one value.") from None
    if inferred == "string":
        return Vector("text", codes, tuple(map(str, distinct)))
    if all(isinstance(value, _NUMBER_TYPES) for value in distinct):
        return Vector("number", np.append(distinct.astype(float), np.nan)[codes])
    if all(isinstance(value, datetime.date | np.datetime64) for value in distinct):
        stamps = [pd.Timestamp(value).tz_localize(None).to_datetime64() for value in distinct]
        return _from_numpy(np.array([*stamps, "NaT"], dtype="datetime64[us]")[codes], what)
    if all(isinstance(value, datetime.timedelta) for value in distinct):
        return _from_numpy(pd.to_timedelta(values).to_numpy(), what)
    return coded("text", codes, map(_label, distinct))


def _label(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return LOGICAL_LEVELS[bool(value)]
    if isinstance(value, pd.Timestamp):
        return str(value.tz_localize(None)).removesuffix(" 00:00:00")
    return number_text(float(value)) if isinstance(value, float | np.floating) else str(value)
