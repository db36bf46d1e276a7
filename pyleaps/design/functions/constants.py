"""Functions that build short vectors, such as breaks and knots."""

from collections.abc import Callable

import numpy as np

from pyleaps.design.functions.arguments import fixed, setting, whole
from pyleaps.design.vectors import Vector, concatenate, number, numbers_of, one_column
from pyleaps.errors import FormulaError

MAX_SEQUENCE = 10_000_000


def combine(*values: Vector) -> Vector:
    return concatenate([fixed(value, "each value") for value in values])


def sequence(start: float, stop: float, step: float | None = None) -> Vector:
    if step is None:
        step = 1 if stop >= start else -1
    steps = (stop - start) / step if step else -1
    if not 0 <= steps < MAX_SEQUENCE:
        raise FormulaError(f"a sequence must reach its end within {MAX_SEQUENCE:,} steps")
    values = start + step * np.arange(int(steps + 1e-10) + 1)
    return number(np.minimum(values, stop) if step > 0 else np.maximum(values, stop))


def seq(from_: Vector, to: Vector, by: Vector | None = None, length_out: Vector | None = None) -> Vector:
    start, stop = setting(from_, "from"), setting(to, "to")
    if length_out is not None:
        return number(np.linspace(start, stop, whole(length_out, "length.out", 1, 1, MAX_SEQUENCE)))
    return sequence(start, stop, None if by is None else setting(by, "by"))


def rep(x: Vector, times: Vector | None = None, each: Vector | None = None) -> Vector:
    x = one_column(fixed(x, "x"))
    most = MAX_SEQUENCE // max(len(x), 1)
    repeats = whole(each, "each", 1, 1, most)
    return x.take(np.tile(np.arange(len(x)).repeat(repeats), whole(times, "times", 1, 1, most // repeats)))


def diff(x: Vector) -> Vector:
    if len(x) < 2:
        raise FormulaError("x needs at least 2 values")
    return number(np.diff(numbers_of(one_column(fixed(x, "x")))))


FUNCTIONS: dict[str, Callable[..., Vector]] = {"c": combine, "seq": seq, "rep": rep, "diff": diff}
