"""Functions that learn from the training rows and give a matrix: scale, poly and the splines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import comb, prod

import numpy as np

from pyleaps.design.functions.arguments import flag, settings, whole
from pyleaps.design.summaries import Column, Moments, Quadrature, quantiles
from pyleaps.design.vectors import Vector, matrix, numbers_of, one_column
from pyleaps.errors import FormulaError

MAX_DEGREE = 100
MAX_BASIS = 1000


def scale(column: Column, x: Vector, center: Vector | None = None, scale: Vector | None = None) -> Vector:
    values = numbers_of(x)
    values = values if values.ndim == 2 else values[:, None]

    def moments() -> list[Moments]:
        return [column.gather(Moments.of, replace(x, values=each, labels=())) for each in values.T]

    def learn() -> list[np.ndarray]:
        centres, spreads = _given(center, "center", 0.0, values), _given(scale, "scale", 1.0, values)
        if centres is not None and spreads is not None:
            return [centres, spreads]
        count, mean, squares = np.array([(m.count, m.mean, m.squares) for m in moments()]).T
        centres = mean if centres is None else centres
        if spreads is None:
            spreads = np.sqrt((squares + count * (mean - centres) ** 2) / np.maximum(count - 1, 1))
        return [centres, spreads]

    centres, spreads = column.remember(learn)
    return Vector("number", (values - centres) / spreads, x.labels or ("1",))


def _given(value: Vector | None, name: str, neutral: float, x: np.ndarray) -> np.ndarray | None:
    """The centres or spreads that an argument of scale fixes; None if they are to be learnt."""
    if value is None or value.kind == "logical":
        return None if flag(value, name, True) else np.array([neutral])
    if len(value) != x.shape[1]:
        raise FormulaError(f"{name} needs one value for each column")
    return settings(value, name)


def poly(column: Column, *x: Vector, degree: Vector | None = None, raw: Vector | None = None) -> Vector:
    if len(x) == 2 and len(x[-1]) == 1 and not x[-1].per_row:
        x, degree = x[:1], x[-1]
    order = whole(degree, "degree", 1, 1, MAX_DEGREE)
    variables = [
        Vector("number", values, per_row=each.per_row)
        for each in x
        for values in np.atleast_2d(numbers_of(each).T)
    ]
    if len({len(variable) for variable in variables}) != 1:
        raise FormulaError("the variables differ in length; name the other arguments, as in raw = TRUE")
    if comb(len(variables) + order, order) > MAX_BASIS:
        raise FormulaError(f"it would have more than {MAX_BASIS:,} columns")
    if flag(raw, "raw"):
        bases = [np.array([each.values**power for power in range(1, order + 1)]) for each in variables]
    else:
        learnt = column.remember(lambda: [_learn_polynomials(column, each, order) for each in variables])
        bases = [_polynomials(each.values, *state) for each, state in zip(variables, learnt, strict=True)]
    if len(bases) == 1:
        return matrix(bases[0].T)
    powers = _powers(len(bases), order)[1:]
    columns = [prod(basis[k - 1] for basis, k in zip(bases, each, strict=True) if k) for each in powers]
    return Vector("number", np.array(columns).T, tuple(".".join(map(str, each)) for each in powers))


def _powers(count: int, order: int) -> list[tuple[int, ...]]:
    """Every choice of powers that sum to at most `order`, the first varying fastest."""
    powers: list[tuple[int, ...]] = [()]
    for _ in range(count):
        powers = [(*each, k) for k in range(order + 1) for each in powers if sum(each) + k <= order]
    return powers


def _learn_polynomials(column: Column, x: Vector, degree: int) -> list:
    if np.isnan(x.values).any():
        raise FormulaError("poly does not allow missing values; drop those rows first, or use raw = TRUE")
    if np.isinf(x.values).any():
        raise FormulaError("poly does not allow infinite values")
    points = column.gather(partial(Quadrature.of, degree=degree), x)
    if len(points.nodes) <= degree:
        raise FormulaError(f"the degree must be less than the number of unique values, {len(points.nodes)}")
    return [float(points.weights.sum()), *points.recurrence()]


def _polynomials(x: np.ndarray, count: float, mean: float, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    basis = np.empty((len(b) + 1, len(x)))
    basis[0] = count**-0.5
    centred = x - mean
    for k in range(len(b)):
        basis[k + 1] = ((centred - a[k]) * basis[k] - (b[k - 1] * basis[k - 1] if k else 0)) / b[k]
    return basis[1:]


def bs(
    column: Column,
    x: Vector,
    df: Vector | None = None,
    knots: Vector | None = None,
    degree: Vector | None = None,
    intercept: Vector | None = None,
    boundary_knots: Vector | None = None,
) -> Vector:
    order, constant = whole(degree, "degree", 3, 1, MAX_DEGREE), flag(intercept, "intercept")
    inner, ends = column.remember(lambda: _knots(column, x, df, order + constant, knots, boundary_knots))
    return matrix(_b_splines(inner, ends, order)(numbers_of(one_column(x)))[:, 1 - constant :])


def ns(
    column: Column,
    x: Vector,
    df: Vector | None = None,
    knots: Vector | None = None,
    intercept: Vector | None = None,
    boundary_knots: Vector | None = None,
) -> Vector:
    constant = flag(intercept, "intercept")
    inner, ends = column.remember(lambda: _knots(column, x, df, 1 + constant, knots, boundary_knots))
    splines, values = _b_splines(inner, ends, 3), numbers_of(one_column(x))
    nearest = np.clip(values, *ends)
    basis = splines(nearest)
    beyond = np.flatnonzero(values != nearest)
    basis[beyond] += (values - nearest)[beyond, None] * splines(nearest[beyond], 1)
    curvature = splines(ends, 2)[:, 1 - constant :]
    straight_at_ends = np.linalg.qr(curvature.T, mode="complete").Q[:, 2:]
    return matrix(basis[:, 1 - constant :] @ straight_at_ends)


def _b_splines(inner: np.ndarray, ends: np.ndarray, degree: int) -> Callable[..., np.ndarray]:
    from scipy.interpolate import BSpline

    knots = np.sort(np.append(np.repeat(ends, degree + 1), inner))
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)


def _knots(
    column: Column, x: Vector, df: Vector | None, least_df: int, knots: Vector | None, boundary: Vector | None
) -> list[np.ndarray]:
    """The inner knots and the two boundary knots."""
    if boundary is None:
        moments = column.gather(Moments.of, x)
        ends = np.array([moments.low, moments.high])
    else:
        ends = np.sort(settings(boundary, "Boundary.knots"))
    if len(ends) != 2 or not np.isfinite(ends).all() or ends[0] >= ends[1]:
        raise FormulaError("a spline needs a finite range, with two different ends")
    if knots is not None:
        inner = settings(knots, "knots")
    elif (count := whole(df, "df", least_df, 1, MAX_BASIS) - least_df) > 0:
        values = numbers_of(x)
        inside = replace(x, values=values[(values >= ends[0]) & (values <= ends[1])])
        inner = _off_the_ends(quantiles(column, inside, np.linspace(0, 1, count + 2)[1:-1]), ends)
    else:
        inner = np.empty(0)
    if len(inner) > MAX_BASIS or not ((inner > ends[0]) & (inner < ends[1])).all():
        raise FormulaError(
            f"the knots ({MAX_BASIS:,} at most) must lie strictly between {ends[0]:g} and {ends[1]:g}; "
            "give other knots, or a lower df"
        )
    return [inner, ends]


def _off_the_ends(knots: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """As R does, move a knot that ties with a boundary an eighth of the way to the next knot."""
    for end in ends:
        gaps = knots[knots != end] - end
        if len(gaps):
            knots = np.where(knots == end, end + gaps[np.abs(gaps).argmin()] / 8, knots)
    return knots


FUNCTIONS: dict[str, Callable[..., Vector]] = {"scale": scale, "poly": poly, "bs": bs, "ns": ns}
