"""Functions that reduce a column to a constant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyleaps.design.functions.arguments import flag, settings
from pyleaps.design.summaries import Column, Moments, quantiles
from pyleaps.design.vectors import Vector, number
from pyleaps.errors import FormulaError


def _from_moments(read: Callable[[Moments], Any]) -> Callable[..., Vector]:
    def statistic(column: Column, x: Vector, na_rm: Vector | None = None) -> Vector:
        def learn() -> np.ndarray:
            moments = column.gather(Moments.of, x)
            unknown = moments.n_missing and not flag(na_rm, "na.rm")
            return np.multiply(read(moments), np.nan if unknown else 1.0)

        return number(column.remember(learn))

    return statistic


def _of_unnamed(statistic: Callable[..., Vector]) -> Callable[..., Vector]:
    """R's min, max and sum take any number of values, so `max(x, 0)` must not read 0 as na.rm."""

    def of_all(column: Column, *values: Vector, na_rm: Vector | None = None) -> Vector:
        if len(values) > 1:
            raise FormulaError("it takes one vector; to compare row by row use pmin() or pmax()")
        return statistic(column, values[0], na_rm)

    return of_all


def median(column: Column, x: Vector, na_rm: Vector | None = None) -> Vector:
    def learn() -> np.ndarray:
        unknown = not flag(na_rm, "na.rm") and column.gather(Moments.of, x).n_missing
        return np.array([np.nan]) if unknown else quantiles(column, x, [0.5])

    return number(column.remember(learn))


def quantile(column: Column, x: Vector, probs: Vector | None = None, na_rm: Vector | None = None) -> Vector:
    shares = np.linspace(0, 1, 5) if probs is None else settings(probs, "probs")
    if ((shares < 0) | (shares > 1)).any():
        raise FormulaError("probs must lie between 0 and 1")

    def learn() -> np.ndarray:
        if not flag(na_rm, "na.rm") and column.gather(Moments.of, x).n_missing:
            raise FormulaError("it has missing values; add na.rm = TRUE")
        return quantiles(column, x, shares)

    return number(column.remember(learn))


def mean(column: Column, x: Vector, trim: Vector | None = None, na_rm: Vector | None = None) -> Vector:
    if flag(trim, "trim"):
        raise FormulaError("a trimmed mean is not available")
    return _from_moments(lambda moments: moments.mean)(column, x, na_rm)


FUNCTIONS: dict[str, Callable[..., Vector]] = {
    "mean": mean,
    "sd": _from_moments(lambda moments: np.sqrt(moments.variance)),
    "var": _of_unnamed(_from_moments(lambda moments: moments.variance)),
    "sum": _of_unnamed(_from_moments(lambda moments: moments.total)),
    "min": _of_unnamed(_from_moments(lambda moments: moments.low)),
    "max": _of_unnamed(_from_moments(lambda moments: moments.high)),
    "range": _of_unnamed(_from_moments(lambda moments: [moments.low, moments.high])),
    "median": median,
    "quantile": quantile,
}
