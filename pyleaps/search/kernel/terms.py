"""The DROP view with one entry per free unit, so that bounds need not know about widths.

Give a term's columns the weights `u = inv(V_GG) b_G` and add them up. Dropping that one combination
costs exactly what dropping the term does, and dropping several combinations no more than their terms.
"""

from typing import NamedTuple

from pyleaps.arrays import Floats, Ints
from pyleaps.search.kernel.lanes import WIDTH, load, spread, store
from pyleaps.search.kernel.layout import ADD, DROP, FREE, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import (
    COMBINATION,
    GAIN,
    IDS,
    ONE,
    OWN_DIAGONAL,
    OWN_ROW,
    OWN_VECTOR,
    POSITIONS,
    STARTS,
    WEIGHT,
)
from pyleaps.search.kernel.views import View, entry, set_entries, strip, view


class FreeUnits(NamedTuple):
    n: int
    ids: Ints
    drop: View
    weights: Floats  # what each adds to a size
    gains: Floats  # about what each would lower the RSS of the fixed units by


@inlined
def free_units(task: Task, stack: Stack, frame: int) -> FreeUnits:
    node, reals = stack.nodes[frame], stack.reals
    add, gains = view(stack, frame, ADD), reals[GAIN]
    for j in range(0, node.m, WIDTH):
        store(gains, j, load(add.vector, j) * load(add.vector, j) / load(add.diagonal, j))
        store(reals[ONE], j, spread(1.0))
    if node.m == node.n_free:
        return FreeUnits(node.m, stack.units[frame], view(stack, frame, DROP), reals[ONE], gains)
    condensed = View(stack.spare, reals[OWN_VECTOR], reals[OWN_DIAGONAL])
    _condense(task, stack, frame, condensed)
    node.price = 0.0  # the combinations change from node to node, so no dual carries over
    return FreeUnits(node.n_free, stack.integers[IDS], condensed, reals[WEIGHT], gains)


@called
def _condense(task: Task, stack: Stack, frame: int, condensed: View) -> None:
    m, drop = stack.nodes[frame].m, view(stack, frame, DROP)
    starts, positions = stack.integers[STARTS], stack.integers[POSITIONS]
    u, row, gains = stack.reals[COMBINATION], stack.reals[OWN_ROW], stack.reals[GAIN]
    n = _group_positions(task, stack, frame)
    for p in range(m):
        row[p] = max(gains[positions[p]], 0.0)
    for g in range(n):
        gains[g] = 0.0
        for p in range(starts[g], starts[g + 1]):
            gains[g] += row[p]
    for g in range(n):
        _solve_block(stack.block, drop, positions[starts[g] : starts[g + 1]], u[starts[g] : starts[g + 1]])
        cost = 0.0
        for p in range(starts[g], starts[g + 1]):
            cost += u[p] * drop.vector[positions[p]]
        for j in range(0, m, WIDTH):
            sums = spread(0.0)
            for p in range(starts[g], starts[g + 1]):
                sums = sums + u[p] * strip(drop.matrix, positions[p], j)
            store(row, j, sums)
        product = 0.0
        for h in range(g + 1):
            product = 0.0
            for p in range(starts[h], starts[h + 1]):
                product += u[p] * row[positions[p]]
            set_entries(condensed.matrix, g, h, product)
        condensed.vector[g] = cost if product > 0 else 0.0
        condensed.diagonal[g] = product if product > 0 else 1.0
        set_entries(condensed.matrix, g, g, condensed.diagonal[g])
    stack.clock[0] += 4 * m * m


@inlined
def _group_positions(task: Task, stack: Stack, frame: int) -> int:
    """List the free units, and the positions of their columns unit by unit. Return how many units."""
    starts, positions = stack.integers[STARTS], stack.integers[POSITIONS]
    n = count = 0
    for unit in range(len(task.weights)):
        if stack.states[frame, unit] == FREE:
            stack.integers[IDS, n], stack.reals[WEIGHT, n], starts[n] = unit, task.weights[unit], count
            n += 1
            for position in range(stack.nodes[frame].m):
                if stack.units[frame, position] == unit:
                    positions[count] = position
                    count += 1
    starts[n] = count
    return n


@inlined
def _solve_block(block: Floats, drop: View, positions: Ints, solution: Floats) -> None:
    """Solve `V_GG u = b_G`. Any u gives valid bounds, so rounding here does no harm."""
    width = len(positions)
    for i in range(width):
        for j in range(width):
            block[i, j] = entry(drop.matrix, positions[i], positions[j])
        block[i, width] = drop.vector[positions[i]]
    for i in range(width):
        for other in range(width):
            if other != i and block[i, i] > 0:
                factor = block[other, i] / block[i, i]
                for j in range(i + 1, width + 1):
                    block[other, j] -= factor * block[i, j]
    for i in range(width):
        solution[i] = block[i, width] / block[i, i] if block[i, i] > 0 else 0.0
