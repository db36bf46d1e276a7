"""Householder reflections of the task's triangle: accurate however collinear the columns are.

They give the RSS of every subset that is kept, and fresh views for a node.
"""

from math import copysign, sqrt

from pyleaps.arrays import Floats
from pyleaps.search.kernel.lanes import WIDTH, load, product, spread, store, total
from pyleaps.search.kernel.layout import IN, Stack, States, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import COEFFICIENT, DEPTH, IS_TANGLED, OWNER, PIVOT, SOURCE, UNIT


@inlined
def dot(a: Floats, b: Floats, start: int, stop: int) -> float:
    """One of the vectors must be zero outside `start:stop`."""
    sums = spread(0.0)
    for i in range(start - start % WIDTH, stop, WIDTH):
        sums = sums + product(load(a, i), load(b, i))
    return total(sums)


@inlined
def subtract_multiple(target: Floats, factor: float, source: Floats, start: int, stop: int) -> None:
    """`source` must be zero outside `start:stop`."""
    for i in range(start - start % WIDTH, stop, WIDTH):
        store(target, i, load(target, i) - product(factor, load(source, i)))


@inlined
def clear(vector: Floats) -> None:
    for i in range(0, len(vector), WIDTH):
        store(vector, i, spread(0.0))


@inlined
def squared_length(column: Floats, start: int, stop: int) -> float:
    squares = 0.0
    for i in range(start, stop):
        squares += column[i] * column[i]
    return squares


@called
def gather(task: Task, stack: Stack, state: States, kind: int, count: int) -> int:
    """Put the columns of the units of one kind after the first `count` in `stack.work`, and y after them."""
    source, units, depth = stack.integers[SOURCE], stack.integers[UNIT], stack.integers[DEPTH]
    start = count
    for unit in range(len(task.weights)):
        if state[unit] == kind:
            for column in range(task.starts[unit], task.starts[unit + 1]):
                source[count], units[count] = column, unit
                count += 1
    source[count] = len(task.columns) - 1
    for place in range(start, count + 1):
        depth[place] = max(min(source[place] + 1, task.n_rows), depth[place - 1] if place else 0)
        stack.reals[IS_TANGLED, place] = 0
        for i in range(0, task.columns.shape[1], WIDTH):
            store(stack.work[place], i, load(task.columns[source[place]], i))
    return count


@called
def triangulate(task: Task, stack: Stack, count: int) -> int:
    """Make the gathered columns triangular, passing over dependent ones. Return their rank."""
    source, pivots, owner = stack.integers[SOURCE], stack.integers[PIVOT], stack.integers[OWNER]
    rank, smallest, all_noise = 0, 1.0, 0.0
    for place in range(count):
        depth = stack.integers[DEPTH, place]
        left = sqrt(squared_length(stack.work[place], rank, depth))
        all_noise += task.noise[source[place]]
        is_plainly_independent = left * smallest > 1e4 * all_noise
        if is_plainly_independent or (
            rank < task.n_rows and not _is_dependent(task, stack, place, rank, left)
        ):
            _reflect(stack, place, count, rank, depth, left)
            pivots[place], owner[rank] = rank, place
            rank, smallest = rank + 1, min(smallest, left)
        else:
            pivots[place] = -1
    return rank


@called
def _is_dependent(task: Task, stack: Stack, place: int, rank: int, left: float) -> bool:
    """The rule of `algebra/dependence.py`. If it holds, mark the columns that this one depends on."""
    source, owner, coefficients = stack.integers[SOURCE], stack.integers[OWNER], stack.reals[COEFFICIENT]
    noise = task.noise[source[place]]
    for row in range(rank):
        coefficients[row] = stack.work[place, row]
    for row in range(rank - 1, -1, -1):
        earlier = stack.work[owner[row]]
        coefficient = coefficients[row] = coefficients[row] / earlier[row]
        noise += abs(coefficient) * task.noise[source[owner[row]]]
        for above in range(row):
            coefficients[above] -= coefficient * earlier[above]
    if left > noise:
        return False
    for row in range(rank):
        if abs(coefficients[row] * stack.work[owner[row], row]) > noise:
            stack.reals[IS_TANGLED, owner[row]] = 1
    return True


@inlined
def _reflect(stack: Stack, place: int, count: int, row: int, depth: int, length: float) -> None:
    """Turn rows `row:depth` so that this column has its `length` in the first of them."""
    if depth == row + 1:
        return
    column, mirror = stack.work[place], stack.inverse[0]
    for i in range(row - row % WIDTH, depth, WIDTH):
        store(mirror, i, spread(0.0))
    for i in range(row, depth):
        mirror[i], column[i] = column[i], 0.0
    column[row] = -copysign(length, mirror[row])
    mirror[row] -= column[row]
    scale = 1 / abs(length * mirror[row])
    for later in range(place + 1, count + 1):
        other = stack.work[later]
        subtract_multiple(other, scale * dot(mirror, other, row, depth), mirror, row, depth)


@inlined
def each_adds_rank(stack: Stack, count: int) -> bool:
    """Whether every unit in the first `count` places has a column with a pivot."""
    units, has_pivot = stack.integers[UNIT], False
    for place in range(count):
        has_pivot = has_pivot or stack.integers[PIVOT, place] >= 0
        if place + 1 == count or units[place + 1] != units[place]:
            if not has_pivot:
                return False
            has_pivot = False
    return True


@inlined
def score(task: Task, stack: Stack, state: States) -> tuple[float, int]:
    """The RSS and rank of the units that are IN; the rank is -1 if one of them adds none.

    The columns are always taken in ascending order, so the same subset always gets the same digits.
    """
    count = gather(task, stack, state, IN, 0)
    rank = triangulate(task, stack, count)
    stack.clock[0] += (count + 4) ** 2 * task.n_rows
    if not each_adds_rank(stack, count):
        return 0.0, -1
    return squared_length(stack.work[count], rank, task.n_rows), rank
