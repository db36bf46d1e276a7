"""Functions that make factors."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product
from math import prod

import numpy as np

from pyleaps.design.functions.arguments import flag, settings, texts, whole
from pyleaps.design.summaries import Column, Distinct, Moments
from pyleaps.design.vectors import Vector, coded, labelled, levels_in_use, numbers_of, one_column
from pyleaps.errors import FormulaError, listing, suggestion

_MAX_LEVELS = 100_000


def recoded(x: Vector, levels: Sequence[str]) -> np.ndarray:
    """Each value's position among levels that were learnt from the training rows."""
    x = labelled(x)
    codes = x.codes_among(levels)
    if x.labels != levels and (unseen := x.take(codes < 0).used_labels()):
        raise FormulaError(
            f"the training rows had no level {listing(unseen, 5)}; the levels are {listing(levels)}"
        )
    return codes


def factor(
    column: Column,
    x: Vector,
    levels: Vector | None = None,
    labels: Vector | None = None,
    exclude: Vector | None = None,
    ordered: Vector | None = None,
) -> Vector:
    x = one_column(x)
    if levels is None:
        names = column.remember(lambda: list(levels_in_use(column.gather(Distinct.of, x).vector)))
        x = Vector(x.kind if x.is_coded else "factor", recoded(x, names), tuple(names))
    else:
        names = texts(levels, "levels")
        if len(set(names)) < len(names):
            raise FormulaError("levels has a value twice")
    if exclude is not None:
        excluded = set(texts(exclude, "exclude"))
        names = [name for name in names if name not in excluded]
    codes = labelled(x).codes_among(names)
    if labels is not None:
        names = _renamed(texts(labels, "labels"), len(names))
    return coded("ordered" if flag(ordered, "ordered", x.kind == "ordered") else "factor", codes, names)


def _renamed(labels: list[str], count: int) -> list[str]:
    if len(labels) == count:
        return labels
    if len(labels) == 1:
        return [f"{labels[0]}{level + 1}" for level in range(count)]
    raise FormulaError(f"there are {len(labels)} labels for {count} levels")


def as_factor(column: Column, x: Vector) -> Vector:
    return x if x.is_factor else factor(column, x)


def ordered(column: Column, x: Vector, levels: Vector | None = None, labels: Vector | None = None) -> Vector:
    made = factor(column, x, levels, labels)
    return Vector("ordered", made.values, made.labels)


def as_ordered(column: Column, x: Vector) -> Vector:
    return x if x.kind == "ordered" else ordered(column, x)


def droplevels(column: Column, x: Vector) -> Vector:
    return factor(column, x)


def relevel(x: Vector, ref: Vector) -> Vector:
    if x.kind != "factor":
        raise FormulaError('it needs a factor that is not ordered, as in relevel(factor(x), "a")')
    if not ref.is_coded:
        first = x.labels[whole(ref, "ref", 1, 1, len(x.labels)) - 1]
    elif (first := ", ".join(texts(ref, "ref"))) not in x.labels:
        raise FormulaError(f'there is no level "{first}". {suggestion(first, x.labels)}')
    levels = (first, *(label for label in x.labels if label != first))
    return Vector("factor", x.codes_among(levels), levels)


def interaction(
    column: Column, *factors: Vector, drop: Vector | None = None, sep: Vector | None = None
) -> Vector:
    separator = "." if sep is None else "".join(texts(sep, "sep"))

    def learn() -> list[list[str]]:
        """The levels of each factor, and last those of the result."""
        distinct = [column.gather(Distinct.of, one_column(x)).vector for x in factors]
        levels = [list(x.labels if x.is_factor else levels_in_use(x)) for x in distinct]
        cells = _crossed(factors, levels, separator)
        kept = levels_in_use(column.gather(Distinct.of, cells).vector) if flag(drop, "drop") else cells.labels
        return [*levels, list(kept)]

    *levels, kept = column.remember(learn)
    return Vector("factor", recoded(_crossed(factors, levels, separator), kept), tuple(kept))


def _crossed(factors: Sequence[Vector], levels: list[list[str]], separator: str) -> Vector:
    if prod(map(len, levels)) > _MAX_LEVELS:
        raise FormulaError(f"it would have more than {_MAX_LEVELS:,} levels")
    codes = np.zeros(1, dtype=np.int64)
    for x, names in zip(factors[::-1], levels[::-1], strict=True):  # the first factor varies fastest
        codes = np.where((codes < 0) | x.missing(), -1, codes * len(names) + recoded(x, names))
    cells = coded("factor", codes, (separator.join(cell[::-1]) for cell in product(*levels[::-1])))
    cells.per_row = any(x.per_row for x in factors)
    return cells


def cut(
    column: Column,
    x: Vector,
    breaks: Vector,
    labels: Vector | None = None,
    include_lowest: Vector | None = None,
    right: Vector | None = None,
    dig_lab: Vector | None = None,
    ordered_result: Vector | None = None,
) -> Vector:
    values = numbers_of(one_column(x))
    if len(breaks) == 1:
        count = whole(breaks, "the number of intervals", 2, 2, _MAX_LEVELS)
        edges = column.remember(lambda: _even_breaks(column.gather(Moments.of, x), count))
    else:
        edges = np.sort(settings(breaks, "breaks"))
    if len(edges) < 2 or not (edges[1:] > edges[:-1]).all():
        raise FormulaError("the breaks are not unique")
    closed_right, closed_end = flag(right, "right", True), flag(include_lowest, "include.lowest")
    codes = np.searchsorted(edges, values, side="left" if closed_right else "right") - 1
    if closed_end:
        codes[values == edges[0]] = 0
        codes[values == edges[-1]] = len(edges) - 2
    codes[codes == len(edges) - 1] = -1
    if labels is None:
        names = _interval_names(edges, whole(dig_lab, "dig.lab", 3, 1, 22), closed_right, closed_end)
    elif labels.kind == "logical" and not flag(labels, "labels"):
        return Vector("number", np.where(codes < 0, np.nan, codes + 1))
    elif len(names := texts(labels, "labels")) != len(edges) - 1:
        raise FormulaError(f"there are {len(names)} labels for {len(edges) - 1} intervals")
    return coded("ordered" if flag(ordered_result, "ordered_result") else "factor", codes, names)


def _even_breaks(moments: Moments, count: int) -> np.ndarray:
    low, high = moments.low, moments.high
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    return np.array([low - margin, *np.linspace(low, high, count + 1)[1:-1], high + margin])


def _interval_names(edges: np.ndarray, digits: int, closed_right: bool, closed_end: bool) -> list[str]:
    for precision in range(digits, max(digits, 12) + 1):
        ends = [f"{edge + 0.0:.{precision}g}".replace("inf", "Inf") for edge in edges]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{interval}" for interval in range(1, len(edges))]
    names = [f"({low},{high}]" if closed_right else f"[{low},{high})" for low, high in pairwise(ends)]
    if closed_end:
        end = 0 if closed_right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return names


FUNCTIONS: dict[str, Callable[..., Vector]] = {
    "factor": factor,
    "as.factor": as_factor,
    "ordered": ordered,
    "as.ordered": as_ordered,
    "droplevels": droplevels,
    "relevel": relevel,
    "interaction": interaction,
    "cut": cut,
}
