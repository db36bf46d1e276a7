"""R's operators, through which a missing value passes as missing."""

from collections.abc import Callable

import numpy as np

from pyleaps.design.functions.arguments import fixed, setting
from pyleaps.design.functions.constants import sequence
from pyleaps.design.functions.elementwise import as_date, mapped
from pyleaps.design.r_text import collation_key
from pyleaps.design.summaries import Column
from pyleaps.design.vectors import Vector, labelled, logical, numbers_of, one_column
from pyleaps.errors import FormulaError, suggestion


def _power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    return base ** (exponent.item() if exponent.size == 1 else exponent)  # a scalar 2 is much faster


_ARITHMETIC: dict[str, Callable[..., np.ndarray]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": _power,
    "%%": np.mod, "%/%": np.floor_divide,
}  # fmt: skip
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal, "!=": np.not_equal,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip


def unary(operator: str, x: Vector) -> Vector:
    if operator == "(":
        return x
    if operator == "!":
        values = numbers_of(one_column(x))
        return logical(values == 0, np.isnan(values))
    return mapped(np.negative if operator == "-" else np.positive, x)


def binary(column: Column, operator: str, left: Vector, right: Vector) -> Vector:
    if operator in _ARITHMETIC:
        return mapped(_ARITHMETIC[operator], left, right)
    left, right = one_column(left), one_column(right)
    if operator == ":":
        return sequence(setting(left, 'the start of ":"'), setting(right, 'the end of ":"'))
    if "date" in (left.kind, right.kind):
        left, right = (as_date(side) if side.is_coded else side for side in (left, right))
    if operator == "%in%":
        return _is_in(left, fixed(right, "the right side of %in%"))
    if operator in _COMPARISONS:
        a, b = _comparable(column, left, right, ordering=operator not in ("==", "!="))
        return logical(_COMPARISONS[operator](a, b), np.isnan(a) | np.isnan(b))
    a, b = numbers_of(left), numbers_of(right)
    decisive = operator == "|"  # the value of one side that settles the result whatever the other is
    settled = (np.abs(a) > 0) | (np.abs(b) > 0) if decisive else (a == 0) | (b == 0)
    return logical(settled == decisive, ~settled & (np.isnan(a) | np.isnan(b)))


def _is_in(x: Vector, among: Vector) -> Vector:
    if x.is_coded or among.is_coded:
        found = labelled(x).codes_among(labelled(among).used_labels()) >= 0
    else:
        found = np.isin(x.values, among.values)
    return logical(found | (x.missing() & among.missing().any()))


def _comparable(column: Column, left: Vector, right: Vector, ordering: bool) -> list[np.ndarray]:
    """Both sides as numbers that compare as the sides themselves do."""
    sides = (left, right)
    if not (left.is_coded or right.is_coded):
        return [numbers_of(side) for side in sides]
    if ordering and "factor" in (left.kind, right.kind):
        raise FormulaError("the levels of a factor have no order unless it is made with ordered()")
    ranked = next((side for side in sides if side.kind == "ordered"), None)
    sides = (labelled(left), labelled(right))
    if ordering and ranked is not None:
        levels = ranked.labels
        if unknown := [label for side in sides for label in side.used_labels() if label not in levels]:
            raise FormulaError(f'there is no level "{unknown[0]}". {suggestion(unknown[0], levels)}')
        return [column.codes(Vector("ordered", side.codes_among(levels), levels)) for side in sides]
    labels = list({*sides[0].labels, *sides[1].labels})
    if ordering:
        labels.sort(key=collation_key)
    return [np.where(side.missing(), np.nan, side.codes_among(labels)) for side in sides]
