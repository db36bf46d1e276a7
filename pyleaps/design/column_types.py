"""From the column types of NumPy, pandas, Polars and pyarrow to Vectors."""

import datetime
import numbers
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.r_text import collation_key, number_text
from pyleaps.design.vectors import LOGICAL_LEVELS, Vector, coded, matrix
from pyleaps.errors import PyleapsError

_DAY = np.timedelta64(1, "D")
_NUMBER_TYPES = (numbers.Real, Decimal, np.bool_)


def as_vector(values: Any, what: str) -> Vector:
    """Any column, matrix or constant as a Vector. Plain numbers are not copied."""
    if type(values) is np.ndarray:
        return _from_numpy(values, what)
    if isinstance(values, Vector):
        return values
    library = type(values).__module__.partition(".")[0]
    if library == "polars" and hasattr(values, "dtype"):
        return _from_polars(values, what)
    if library == "pyarrow":  # its conversion to NumPy gives a missing category the value of another
        values = values.to_pandas()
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
        return as_vector(values.__arrow_array__(), what)
    return _from_numpy(np.asarray(values), what)


def _from_polars(values: Any, what: str) -> Vector:
    import narwhals as nw

    series = nw.from_native(values, series_only=True)
    dtype = series.dtype
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        series = series.dt.replace_time_zone(None)
    if dtype not in (nw.String, nw.Categorical, nw.Enum):
        return _from_numpy(series.to_numpy(), what)
    texts = series.cast(nw.String)
    if isinstance(dtype, nw.Enum):
        labels = list(dtype.categories)
    else:  # Polars keeps no order for its other categories
        labels = sorted(texts.drop_nulls().unique().to_list(), key=collation_key)
    codes = texts.replace_strict(labels, list(range(len(labels))), return_dtype=nw.Int32)
    return Vector("text" if dtype == nw.String else "factor", codes.fill_null(-1).to_numpy(), tuple(labels))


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
