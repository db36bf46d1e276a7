"""One triangle per fold, from which every training set follows without another look at the rows."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyleaps.algebra.triangle import BLOCK_ROWS, Triangle
from pyleaps.arrays import Floats, Ints

_ROWS_AT_ONCE = 8 * BLOCK_ROWS


def fold_triangles(
    build: Callable[[slice], Floats], y: Floats, weights: Floats | None, folds: Ints, n_folds: int
) -> list[Triangle | None]:
    """The summary of each fold's rows, or None for a fold without any. `folds` count from 0.

    Rows are built in their own order and then dealt out, which reads the data once and not once per fold.
    """
    parts: list[list[Triangle]] = [[] for _ in range(n_folds)]
    for start in range(0, len(y), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        order = np.argsort(folds[block].astype(np.min_scalar_type(n_folds)), kind="stable")
        x, response = _reordered(build(block), order), y[block][order]
        w = None if weights is None else weights[block][order]
        ends = np.bincount(folds[block]).cumsum().tolist()
        for fold, rows in enumerate(map(slice, [0, *ends], ends)):
            if rows.stop > rows.start:
                parts[fold].append(Triangle.of_rows(x[rows], response[rows], None if w is None else w[rows]))
    return [Triangle.merge(part) if part else None for part in parts]


def all_but_each(parts: Sequence[Triangle], others: Sequence[Triangle] = ()) -> Iterator[Triangle]:
    """For each part in turn, the merger of all the rest. Halving keeps leave-one-out from being quadratic."""
    if len(parts) == 1:
        yield from others
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from all_but_each(left, [Triangle.merge([*others, *right])])
    yield from all_but_each(right, [Triangle.merge([*others, *left])])


def _reordered(x: Floats, order: Ints) -> Floats:
    """`x[order]`, several times faster because x is read in the order in which it lies in memory."""
    result = np.empty_like(x)
    if x.strides[0] < x.strides[1]:
        for column, target in zip(x.T, result.T, strict=True):
            column.take(order, out=target, mode="wrap")  # the default mode would copy
    else:
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        result[places] = x
    return result
