"""A node's two views of its free columns, and the steps that keep them up to date.

The ADD view holds A, the columns' cross-products after projecting out the fixed ones, and c, their
products with y: adding a set S lowers the RSS by `c_S' inv(A_SS) c_S`. The DROP view holds V, the inverse
of A, and the coefficients b: dropping a set D from the model on all of them raises it by
`b_D' inv(V_DD) b_D`. Deciding a column is one elimination in one view; the other only loses that column.

Matrices are stored as strips of WIDTH columns, so that a pass over one reads memory in order.
"""

from typing import NamedTuple

from pyleaps.arrays import Floats
from pyleaps.search.kernel.lanes import WIDTH, Lanes, load, store
from pyleaps.search.kernel.layout import ADD, ADD_DIAGONAL, DROP, IN, OUT, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import PIVOT_ROWS


class View(NamedTuple):
    matrix: Floats
    vector: Floats
    diagonal: Floats  # a copy, which can be read in lanes


@inlined
def view(stack: Stack, frame: int, side: int) -> View:
    vectors = stack.vectors[frame]
    return View(stack.matrices[stack.places[frame, side]], vectors[side], vectors[ADD_DIAGONAL + side])


@inlined
def strip(matrix: Floats, i: int, j: int) -> Lanes:
    """Entries (i, j) to (i, j + WIDTH - 1), for j a multiple of WIDTH."""
    return load(matrix, (j * matrix.shape[1]) + i * WIDTH)


@inlined
def set_strip(matrix: Floats, i: int, j: int, lanes: Lanes) -> None:
    store(matrix, (j * matrix.shape[1]) + i * WIDTH, lanes)


@inlined
def entry(matrix: Floats, i: int, j: int) -> float:
    return matrix[j // WIDTH, i, j % WIDTH]


@inlined
def set_entries(matrix: Floats, i: int, j: int, value: float) -> None:
    """Set (i, j) and (j, i)."""
    matrix[j // WIDTH, i, j % WIDTH] = value
    matrix[i // WIDTH, j, i % WIDTH] = value


@inlined
def read_row(matrix: Floats, i: int, m: int, row: Floats) -> None:
    for j in range(0, m, WIDTH):
        store(row, j, strip(matrix, i, j))


@inlined
def eliminate(target: View, source: Floats, row: Floats, pivot: float, value: float, m: int) -> None:
    """Eliminate the column that has this row, this diagonal entry and this value in the vector.

    The matrix is read from `source`, which may be the target's own.
    """
    reciprocal = 1 / pivot
    for j in range(0, m, WIDTH):
        share = load(row, j) * reciprocal
        store(target.vector, j, load(target.vector, j) - share * value)
        store(target.diagonal, j, load(target.diagonal, j) - share * load(row, j))
        for i in range(m):
            set_strip(target.matrix, i, j, strip(source, i, j) - share * row[i])


@inlined
def fork(stack: Stack, frame: int, child: int, unit: int) -> None:
    """Fix one of a unit's columns in the child, and exclude it in this frame.

    Each takes over the matrix that it need not change, so that none is copied.
    """
    position = _position(stack, frame, unit)
    add_pivot, add_value = _set_aside(stack, frame, ADD, position)
    drop_pivot, drop_value = _set_aside(stack, frame, DROP, position)
    _remove(stack, frame, position)

    m, places = stack.nodes[frame].m, stack.places
    stack.nodes[child] = stack.nodes[frame]
    for i in range(stack.states.shape[1]):
        stack.states[child, i] = stack.states[frame, i]
    for i in range(m):
        stack.units[child, i] = stack.units[frame, i]
    for kind in range(stack.vectors.shape[1]):
        for j in range(0, m, WIDTH):
            store(stack.vectors[child, kind], j, load(stack.vectors[frame, kind], j))
    places[frame, DROP], places[child, DROP] = places[child, DROP], places[frame, DROP]
    _pivot(stack, child, frame, ADD, add_pivot, add_value)
    _pivot(stack, frame, child, DROP, drop_pivot, drop_value)


@called
def decide(task: Task, stack: Stack, frame: int, unit: int, side: int, n_done: int) -> None:
    """Fix a unit (ADD) or exclude it (DROP), when `fork` has dealt with `n_done` of its columns."""
    node = stack.nodes[frame]
    for _ in range(task.starts[unit] + n_done, task.starts[unit + 1]):
        position = _position(stack, frame, unit)
        pivot, value = _set_aside(stack, frame, side, position)
        _remove(stack, frame, position)
        _pivot(stack, frame, frame, side, pivot, value)
    node.n_free -= 1
    if side == DROP:
        stack.states[frame, unit] = OUT
        node.top -= task.weights[unit]
    else:
        stack.states[frame, unit] = IN
        node.k += task.weights[unit]
        node.n_fixed += 1


@inlined
def _position(stack: Stack, frame: int, unit: int) -> int:
    position = stack.nodes[frame].m - 1
    while stack.units[frame, position] != unit:
        position -= 1
    return position


@inlined
def _set_aside(stack: Stack, frame: int, side: int, position: int) -> tuple[float, float]:
    """Keep a column's row, as it will read once the column is removed. Return its pivot and its value."""
    source, row, m = view(stack, frame, side), stack.reals[PIVOT_ROWS + side], stack.nodes[frame].m
    read_row(source.matrix, position, m, row)
    row[position] = row[m - 1]
    return source.diagonal[position], source.vector[position]


@inlined
def _pivot(stack: Stack, frame: int, source: int, side: int, pivot: float, value: float) -> None:
    """Eliminate the column that was set aside, reading the matrix from the frame `source`."""
    node, row = stack.nodes[frame], stack.reals[PIVOT_ROWS + side]
    if not pivot > 0:
        node.refresh_at = -1.0  # rounding has swallowed the pivot
        return
    eliminate(view(stack, frame, side), view(stack, source, side).matrix, row, pivot, value, node.m)
    if side == ADD:
        node.rss -= value * value / pivot
    else:
        node.full += value * value / pivot


@inlined
def _remove(stack: Stack, frame: int, position: int) -> None:
    """Move the last free column into this position."""
    node = stack.nodes[frame]
    node.m -= 1
    last = node.m
    stack.units[frame, position] = stack.units[frame, last]
    for kind in range(stack.vectors.shape[1]):
        stack.vectors[frame, kind, position] = stack.vectors[frame, kind, last]
    for side in range(2):
        matrix = stack.matrices[stack.places[frame, side]]
        for j in range(0, last + 1, WIDTH):
            set_strip(matrix, position, j, strip(matrix, last, j))
        to, source = matrix[position // WIDTH], matrix[last // WIDTH]
        for i in range(last):
            to[i, position % WIDTH] = source[i, last % WIDTH]
