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
        x = build(block)
        for fold, rows in enumerate(rows_by_fold(folds[block], n_folds)):
            if len(rows):
                w = None if weights is None else weights[block][rows]
                parts[fold].append(Triangle.of_rows(_take_rows(x, rows), y[block][rows], w))
    return [Triangle.merge(part) if part else None for part in parts]


def rows_by_fold(folds: Ints, n_folds: int) -> list[Ints]:
    order = np.argsort(folds.astype(np.min_scalar_type(n_folds)), kind="stable")
    return np.split(order, np.bincount(folds, minlength=n_folds).cumsum()[:-1])


def all_but_each(parts: Sequence[Triangle], others: Sequence[Triangle] = ()) -> Iterator[Triangle]:
    """For each part in turn, the merger of all the rest. Halving keeps leave-one-out from being quadratic."""
    if len(parts) == 1:
        yield from others
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from all_but_each(left, [Triangle.merge([*others, *right])])
    yield from all_but_each(right, [Triangle.merge([*others, *left])])


def _take_rows(x: Floats, rows: Ints) -> Floats:
    """`x[rows]`, gathered in the order in which x lies in memory."""
    return x.T.take(rows, axis=1).T if x.flags.f_contiguous else x[rows]
