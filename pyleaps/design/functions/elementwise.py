"""Functions whose value in a row depends on that row alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from pyleaps.design.functions.arguments import flag, texts, whole
from pyleaps.design.summaries import Column
from pyleaps.design.vectors import (
    Vector,
    coded,
    concatenate,
    labelled,
    logical,
    matrix,
    numbers_of,
    one_column,
)
from pyleaps.errors import FormulaError

_TRUTH = dict.fromkeys(["TRUE", "true", "True", "T"], 1.0) | dict.fromkeys(
    ["FALSE", "false", "False", "F"], 0.0
)


def mapped(function: Callable[..., np.ndarray], *operands: Vector) -> Vector:
    """A NumPy function of numbers, where a vector beside a matrix applies to each of its columns."""
    arrays = [numbers_of(operand) for operand in operands]
    matrices = [operand for operand in operands if operand.values.ndim == 2]
    if not matrices:
        return Vector("number", function(*arrays))
    if len({operand.values.shape[1] for operand in matrices}) > 1:
        raise FormulaError("the matrices differ in width")
    return Vector("number", function(*(a if a.ndim == 2 else a[:, None] for a in arrays)), matrices[0].labels)


def _of_x(function: np.ufunc) -> Callable[..., Vector]:
    return lambda x: mapped(function, x)


def identity(x: Vector) -> Vector:
    return x


def offset(object: Vector) -> Vector:
    return mapped(np.positive, one_column(object))


def log(x: Vector, base: Vector | None = None) -> Vector:
    return mapped(np.log, x) if base is None else mapped(_log_to_base, x, base)


def _log_to_base(x: np.ndarray, base: np.ndarray) -> np.ndarray:
    return np.where(base == 10, np.log10(x), np.where(base == 2, np.log2(x), np.log(x) / np.log(base)))


def round_(x: Vector, digits: Vector | None = None) -> Vector:
    return mapped(lambda values: _rounded(values, whole(digits, "digits", 0, -300, 300)), x)


def signif(x: Vector, digits: Vector | None = None) -> Vector:
    def rounded(values: np.ndarray) -> np.ndarray:
        places = whole(digits, "digits", 6, 1, 22) - 1 - np.floor(np.log10(np.abs(values)))
        up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
        return np.where(np.isfinite(places), np.rint(values * up / down) / up * down, values)

    return mapped(rounded, x)


def _rounded(values: np.ndarray, digits: int) -> np.ndarray:
    """The nearer of the two candidates as they are stored, and the even one on a tie, as in R."""
    if digits == 0:
        return np.rint(values)
    unit = 10.0**digits
    floor = np.floor(values * unit)
    down, up = floor / unit, np.ceil(values * unit) / unit
    goes_up = (up - values < values - down) | ((up - values == values - down) & (floor % 2 == 1))
    return np.where(np.abs(floor) < 1e15, np.where(goes_up, up, down), values)


def _parallel(strict: np.ufunc, skipping: np.ufunc) -> Callable[..., Vector]:
    def extreme(*values: Vector, na_rm: Vector | None = None) -> Vector:
        choose = skipping if flag(na_rm, "na.rm") else strict
        return mapped(lambda *arrays: reduce(choose, arrays), *values)

    return extreme


def ifelse(column: Column, test: Vector, yes: Vector, no: Vector) -> Vector:
    yes, no = (Vector("number", column.codes(v)) if v.is_factor else one_column(v) for v in (yes, no))
    truth = numbers_of(one_column(test))
    both = concatenate([yes, no])
    chosen = np.where(truth != 0, both.values[: len(yes)], both.values[len(yes) :])
    return replace(both, values=np.where(np.isnan(truth), -1 if both.is_coded else np.nan, chosen))


def cbind(names: Sequence[str], values: Sequence[Vector | None]) -> Vector:
    labels: list[str] = []
    columns: list[np.ndarray] = []
    for name, value in zip(names, values, strict=True):
        if value is not None:
            labels.extend(value.labels or [name])
            columns.extend(np.atleast_2d(numbers_of(value).T))
    if not columns:
        raise FormulaError("it needs at least one value")
    bound = matrix(np.column_stack(np.broadcast_arrays(*columns)))
    return replace(bound, labels=tuple(labels)) if any(labels) else bound


def is_na(x: Vector) -> Vector:
    return logical(one_column(x).missing())


def as_numeric(column: Column, x: Vector) -> Vector:
    if x.is_factor:
        return Vector("number", column.codes(x))
    if x.kind == "text":
        return Vector("number", _by_label(x, _number_or_nan))
    return mapped(np.positive, one_column(x))


def _number_or_nan(text: str) -> float:
    try:
        return np.nan if "_" in text else float(text)
    except ValueError:
        return np.nan


def _by_label(x: Vector, convert: Callable[[str], float]) -> np.ndarray:
    return np.array([*map(convert, x.labels), np.nan])[x.values]


def as_integer(column: Column, x: Vector) -> Vector:
    return mapped(lambda v: np.where(np.abs(v) < 2**31, np.trunc(v), np.nan), as_numeric(column, x))


def as_logical(x: Vector) -> Vector:
    values = _by_label(x, lambda text: _TRUTH.get(text, np.nan)) if x.is_coded else one_column(x).values
    return logical(values != 0, np.isnan(values))


def as_character(x: Vector) -> Vector:
    return replace(labelled(x), kind="text")


def paste(*values: Vector, sep: Vector | None = None) -> Vector:
    return _pasted(values, " " if sep is None else "".join(texts(sep, "sep")))


def _pasted(values: Sequence[Vector], separator: str) -> Vector:
    parts = [labelled(value) for value in values]
    codes = np.broadcast_arrays(*(part.values for part in parts))
    where, distinct = pd.MultiIndex.from_arrays(codes).factorize()
    words = [(*part.labels, "NA") for part in parts]
    labels = (separator.join(map(tuple.__getitem__, words, cell)) for cell in distinct)
    return coded("text", where, labels)


def as_date(x: Vector) -> Vector:
    if not x.is_coded:
        return Vector("date", np.floor(numbers_of(one_column(x))))
    dates = pd.to_datetime(list(x.labels), format="ISO8601", errors="coerce", utc=True)
    if dates.hasnans:
        raise FormulaError(f'"{x.labels[dates.isna().argmax()]}" is not a date of the form 2024-12-31')
    days = dates.tz_localize(None).to_numpy().astype("datetime64[D]").astype(float)
    return Vector("date", np.append(days, np.nan)[x.values])


_UFUNCS: dict[str, np.ufunc] = {
    "log2": np.log2, "log10": np.log10, "log1p": np.log1p, "exp": np.exp, "expm1": np.expm1, "sqrt": np.sqrt,
    "abs": np.abs, "sign": np.sign, "floor": np.floor, "ceiling": np.ceil, "trunc": np.trunc,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan,
    "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh,
    "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh,
}  # fmt: skip

FUNCTIONS: dict[str, Callable[..., Vector]] = {
    "I": identity,
    "offset": offset,
    "log": log,
    **{name: _of_x(function) for name, function in _UFUNCS.items()},
    "round": round_,
    "signif": signif,
    "paste": paste,
    "paste0": lambda *values: _pasted(values, ""),
    "pmin": _parallel(np.minimum, np.fmin),
    "pmax": _parallel(np.maximum, np.fmax),
    "ifelse": ifelse,
    "is.na": is_na,
    "as.numeric": as_numeric,
    "as.double": as_numeric,
    "as.integer": as_integer,
    "as.logical": as_logical,
    "as.character": as_character,
    "as.Date": as_date,
}
