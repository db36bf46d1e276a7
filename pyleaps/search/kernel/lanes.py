"""Arithmetic on eight numbers at a time.

The search's loops are too short for a compiler to vectorise well by itself, so they step through their
arrays in *lanes*. Here lanes are small NumPy arrays; `lanes_llvm.py` makes each function below, and
`+ - * / abs`, a vector instruction. Arrays are padded to a whole number of lanes.
"""

import numpy as np

from pyleaps.arrays import Floats

WIDTH = 8
Lanes = Floats

_POSITIONS = np.arange(WIDTH)
_BITS = 1 << _POSITIONS


def load(array: Floats, start: int) -> Lanes:
    """The lanes at `start` in a contiguous array of any shape."""
    return array.ravel()[start : start + WIDTH].copy()


def store(array: Floats, start: int, lanes: Lanes) -> None:
    array.ravel()[start : start + WIDTH] = lanes


def spread(value: float) -> Lanes:
    return np.full(WIDTH, value)


def product(a: Lanes | float, b: Lanes) -> Lanes:
    """`a * b`, never fused with an addition, so that compiled and uncompiled code round alike."""
    return a * b


def root(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


def if_less(a: Lanes | float, b: Lanes | float, then: Lanes | float, otherwise: Lanes | float) -> Lanes:
    return np.where(a < b, then, otherwise)


def leading(lanes: Lanes, count: int, padding: float) -> Lanes:
    """The first `count` lanes, and `padding` in the rest."""
    return np.where(count > _POSITIONS, lanes, padding)


def total(lanes: Lanes) -> float:
    a, b, c, d, e, f, g, h = lanes
    return ((a + e) + (c + g)) + ((b + f) + (d + h))


def peak(lanes: Lanes) -> float:
    return lanes.max()


def less_bits(a: Lanes | float, b: Lanes | float) -> int:
    """An integer whose bit i says whether `a < b` in lane i."""
    return int(_BITS @ (a < b))
