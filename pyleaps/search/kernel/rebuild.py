"""A node's views, computed afresh from the triangle, with rounding set against them.

Views are cross-products, and so can lose every digit. To keep that harmless they are built
pessimistic: the diagonal of A is lowered and that of V raised by more than all later rounding can
undo. Every RSS read from them is then a lower bound. Where digits are lost the bounds only get weak,
and the node is rebuilt once its subtree has cost more than rebuilding would.
"""

from math import inf, sqrt

import numpy as np

from pyleaps.arrays import Floats
from pyleaps.search.kernel.lanes import WIDTH, spread
from pyleaps.search.kernel.layout import ADD, DROP, FREE, IN, Record, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.reflections import (
    clear,
    dot,
    each_adds_rank,
    gather,
    squared_length,
    subtract_multiple,
    triangulate,
)
from pyleaps.search.kernel.scratch import DEPTH, IS_TANGLED, OWNER, PIVOT, UNIT
from pyleaps.search.kernel.views import View, set_entries, set_strip, view

EPSILON = float(np.finfo(float).eps)
FRAIL_INFLATION = 1e9  # a variance inflation from which the shifted diagonals start to cost pruning
PATIENCE = 8  # rebuilds' worth of work that a frail subtree does between rebuilds


@inlined
def rounding_share(task: Task) -> float:
    """What all the eliminations along a path can change in a view, as a share of its diagonal."""
    return 8 * (len(task.columns) + 8) * EPSILON


@inlined
def rebuild_work(n_rows: int, n_columns: int) -> float:
    return 2000.0 + n_rows * n_columns**2 / 2


@inlined
def refresh_time(task: Task, stack: Stack, node: Record) -> float:
    return stack.clock[0] + PATIENCE * rebuild_work(task.n_rows, node.n_fixed + node.m)


@called
def rebuild(task: Task, stack: Stack, frame: int) -> bool:
    """Fill a frame from its state. Return False if the fixed units are no valid start for a subset."""
    node, state = stack.nodes[frame], stack.states[frame]
    first = gather(task, stack, state, IN, 0)
    count = gather(task, stack, state, FREE, first)
    rank = triangulate(task, stack, count)
    stack.clock[0] += rebuild_work(task.n_rows, count)
    if not each_adds_rank(stack, first):
        return False

    _count(task, stack, frame, first, count, rank)
    fixed_rank, fixed_condition = 0, 1.0
    while fixed_rank < rank and stack.integers[OWNER, fixed_rank] < first:
        pivot = stack.work[stack.integers[OWNER, fixed_rank], fixed_rank]
        fixed_rank, fixed_condition = fixed_rank + 1, max(fixed_condition, 1 / abs(pivot))
    for place in range(first, count + 1):
        for row in range(fixed_rank):
            stack.work[place, row] = 0.0

    add, drop, y = view(stack, frame, ADD), view(stack, frame, DROP), stack.work[count]
    _invert(task, stack, first, count, rank)
    _cross_products(stack, add, stack.work, first, count, fixed_rank, False)
    _cross_products(stack, drop, stack.inverse, first, count, fixed_rank, True)

    share, fuzz = rounding_share(task), 8 * EPSILON * fixed_condition
    condition, inflation, set_aside = fixed_condition, 0.0, 0.0
    for j in range(node.m):
        condition += sqrt(drop.diagonal[j])
        inflation = max(inflation, drop.diagonal[j] * add.diagonal[j])
        if stack.integers[PIVOT, first + j] < 0:
            set_aside += sqrt(squared_length(stack.work[first + j], rank, task.n_rows))
        _set_diagonal(add, j, add.diagonal[j] * (1 - share) - fuzz * sqrt(add.diagonal[j]))
        _set_diagonal(drop, j, drop.diagonal[j] * (1 + share))
    has_loose = _loosen(task, stack, drop, first, count, rank)

    explained, full = squared_length(y, fixed_rank, rank), squared_length(y, rank, task.n_rows)
    rss = explained + full
    margin = share * rss + fuzz * sqrt(rss)
    node.rss = rss - margin
    margin += 2 * condition * (EPSILON * sqrt(explained * rss) + set_aside * rss)
    node.full = full - margin
    is_frail = has_loose or inflation > FRAIL_INFLATION or margin > 1e-6 * full
    node.refresh_at = refresh_time(task, stack, node) if is_frail else inf
    return True


@inlined
def _count(task: Task, stack: Stack, frame: int, first: int, count: int, rank: int) -> None:
    node = stack.nodes[frame]
    node.k = node.top = node.n_fixed = node.n_free = 0
    node.price = 0.0
    for unit in range(len(task.weights)):
        if stack.states[frame, unit] == IN:
            node.n_fixed += 1
            node.k += task.weights[unit]
        elif stack.states[frame, unit] == FREE:
            node.n_free += 1
            node.top += task.weights[unit]
    node.top += node.k
    node.m = count - first
    has_terms = len(task.weights) < len(task.columns) - 1
    node.aliased = count - rank if task.is_penalised and has_terms else 0
    for j in range(node.m):
        stack.units[frame, j] = stack.integers[UNIT, first + j]


@inlined
def _invert(task: Task, stack: Stack, first: int, count: int, rank: int) -> None:
    """The rows of the inverse of the free columns' triangle; zeros for a dependent column."""
    for place in range(count - 1, first - 1, -1):
        result, row = stack.inverse[place], stack.integers[PIVOT, place]
        clear(result)
        if row >= 0 and rank < task.n_rows:
            reciprocal = 1 / stack.work[place, row]
            result[row] = reciprocal
            for below in range(row + 1, rank):
                later = stack.integers[OWNER, below]
                subtract_multiple(
                    result, stack.work[later, row] * reciprocal, stack.inverse[later], below, rank
                )


@called
def _cross_products(
    stack: Stack, target: View, vectors: Floats, first: int, count: int, start: int, is_inverse: bool
) -> None:
    """Fill a view from vectors of a triangle, or of its inverse, without visiting their zeros."""
    m, y = count - first, stack.work[count]
    for i in range(m):
        set_strip(target.matrix, i, m - 1 - (m - 1) % WIDTH, spread(0.0))
    for i in range(m):
        vector, row = vectors[first + i], stack.integers[PIVOT, first + i]
        begin = max(row, start) if is_inverse else start
        end = stack.integers[DEPTH, count if is_inverse else first + i]
        target.vector[i] = dot(vector, y, begin, end)
        target.diagonal[i] = dot(vector, vector, begin, end)
        for j in range(0 if is_inverse else i + 1, i if is_inverse else m):
            set_entries(target.matrix, i, j, dot(vector, vectors[first + j], begin, end))


@inlined
def _loosen(task: Task, stack: Stack, drop: View, first: int, count: int, rank: int) -> bool:
    """Columns that take part in a dependence have no inverse. Let dropping them cost nothing."""
    has_loose = False
    for i in range(count - first):
        place = first + i
        if rank == task.n_rows or stack.integers[PIVOT, place] < 0 or stack.reals[IS_TANGLED, place]:
            has_loose = True
            for j in range(count - first):
                set_entries(drop.matrix, i, j, 0.0)
            drop.vector[i] = 0.0
            _set_diagonal(drop, i, 1.0)
    return has_loose


@inlined
def _set_diagonal(target: View, j: int, value: float) -> None:
    target.diagonal[j] = value
    set_entries(target.matrix, j, j, value)
