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
from pyleaps.search.kernel.marks import inlined

PIVOT_ROW = 0  # of the scratch rows


class View(NamedTuple):
    matrix: Floats
    vector: Floats
    diagonal: Floats  # a copy, which can be read in lanes


@inlined
def view(stack: Stack, frame: int, side: int) -> View:
    vectors = stack.vectors[frame]
    return View(stack.matrices[frame, side], vectors[side], vectors[ADD_DIAGONAL + side])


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
def copy_matrix(source: Floats, target: Floats, m: int) -> None:
    for j in range(0, m, WIDTH):
        for i in range(m):
            set_strip(target, i, j, strip(source, i, j))


@inlined
def eliminate(target: View, row: Floats, pivot: float, value: float, m: int) -> None:
    """Eliminate the column that has this row, this diagonal entry and this value in the vector."""
    reciprocal = 1 / pivot
    for j in range(0, m, WIDTH):
        share = load(row, j) * reciprocal
        store(target.vector, j, load(target.vector, j) - share * value)
        store(target.diagonal, j, load(target.diagonal, j) - share * load(row, j))
        for i in range(m):
            set_strip(target.matrix, i, j, strip(target.matrix, i, j) - share * row[i])


@inlined
def fork(stack: Stack, frame: int, child: int) -> None:
    m = stack.nodes[frame].m
    stack.nodes[child] = stack.nodes[frame]
    for i in range(stack.states.shape[1]):
        stack.states[child, i] = stack.states[frame, i]
    for i in range(m):
        stack.units[child, i] = stack.units[frame, i]
    for kind in range(stack.vectors.shape[1]):
        for j in range(0, m, WIDTH):
            store(stack.vectors[child, kind], j, load(stack.vectors[frame, kind], j))
    for side in range(2):
        copy_matrix(stack.matrices[frame, side], stack.matrices[child, side], m)


@inlined
def decide(task: Task, stack: Stack, frame: int, unit: int, side: int) -> None:
    """Fix a unit (ADD) or exclude it (DROP)."""
    node, units, row = stack.nodes[frame], stack.units[frame], stack.reals[PIVOT_ROW]
    target = view(stack, frame, side)
    position = node.m
    for _ in range(task.starts[unit + 1] - task.starts[unit]):
        position -= 1
        while units[position] != unit:
            position -= 1
        pivot, value = target.diagonal[position], target.vector[position]
        read_row(target.matrix, position, node.m, row)
        row[position] = row[node.m - 1]
        _remove(stack, frame, position)
        if pivot > 0:
            eliminate(target, row, pivot, value, node.m)
            if side == ADD:
                node.rss -= value * value / pivot
            else:
                node.full += value * value / pivot
        else:
            node.refresh_at = -1.0  # rounding has swallowed the pivot
    node.n_free -= 1
    if side == DROP:
        stack.states[frame, unit] = OUT
        node.top -= task.weights[unit]
    else:
        stack.states[frame, unit] = IN
        node.k += task.weights[unit]
        node.n_fixed += 1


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
        matrix = stack.matrices[frame, side]
        for j in range(0, last + 1, WIDTH):
            set_strip(matrix, position, j, strip(matrix, last, j))
        to, source = matrix[position // WIDTH], matrix[last // WIDTH]
        for i in range(last):
            to[i, position % WIDTH] = source[i, last % WIDTH]
