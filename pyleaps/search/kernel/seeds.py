"""Good subsets to start from: a greedy path up the sizes and down again, improved by single swaps.

It works on swept cross-products with no guard against rounding. That is safe because it only makes
offers, and a poor start merely costs time.
"""

from math import inf

from pyleaps.arrays import Floats
from pyleaps.search.kernel.board import offer
from pyleaps.search.kernel.lanes import WIDTH, if_less, leading, load, peak, spread, store
from pyleaps.search.kernel.layout import ADD, IN, OUT, Board, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import OWN_DIAGONAL, OWN_ROW, OWN_VECTOR, SIGN, SWAP_GAIN
from pyleaps.search.kernel.views import View, eliminate, read_row, set_entries, set_strip, strip, view

SMALLEST_PIVOT = 1e-11


@called
def seed(task: Task, board: Board, stack: Stack, frame: int) -> None:
    """Fill the board from the root of a search over single columns that need nothing."""
    node, add, sign = stack.nodes[frame], view(stack, frame, ADD), stack.reals[SIGN]
    swept = View(stack.spare, stack.reals[OWN_VECTOR], stack.reals[OWN_DIAGONAL])
    for j in range(0, node.m, WIDTH):
        for i in range(node.m):
            set_strip(swept.matrix, i, j, strip(add.matrix, i, j))
    for j in range(node.m):
        swept.vector[j], swept.diagonal[j], sign[j] = add.vector[j], add.diagonal[j], 1.0

    rss, size, step = node.rss, 0, 1
    while size + step > 0:
        column = _best_step(swept, sign, node.m, step) if size + step <= task.most_units + 2 else -1
        if column < 0:
            if step < 0:
                return
            step = -1
            continue
        rss, size = rss - _sweep(stack, swept, node.m, column), size + step
        for _ in range(2 * size):
            gain, leaving, entering = _best_swap(stack, swept, node.m, inf)
            if not gain > 1e-9 * abs(rss):
                break
            rss -= _sweep(stack, swept, node.m, leaving)
            rss -= _sweep(stack, swept, node.m, entering)
        if size <= task.most_units:
            _offer_with_neighbours(task, board, stack, frame, swept, size, rss)


@inlined
def _offer_with_neighbours(
    task: Task, board: Board, stack: Stack, frame: int, swept: View, size: int, rss: float
) -> None:
    m, units = stack.nodes[frame].m, stack.units[frame]
    gain, leaving, entering = 0.0, -1, -1
    for count in range(board.order.shape[1]):
        if count:
            gain, leaving, entering = _best_swap(stack, swept, m, gain)
        if not rss - gain < board.tie[size] - 1e-9 * rss:
            return
        for unit in range(len(task.weights)):
            stack.trial[unit] = OUT
        for j in range(m):
            if (stack.reals[SIGN, j] < 0 and j != leaving) or j == entering:
                stack.trial[units[j]] = IN
        offer(task, board, stack)


@inlined
def _best_step(swept: View, sign: Floats, m: int, step: int) -> int:
    """The best column to add (step 1) or to drop (step -1), or -1 if there is none."""
    best, column = -inf, -1
    for j in range(m):
        if sign[j] == step and swept.diagonal[j] * step > SMALLEST_PIVOT:
            gain = swept.vector[j] ** 2 / swept.diagonal[j]
            if gain > best:
                best, column = gain, j
    return column


@called
def _best_swap(stack: Stack, swept: View, m: int, below: float) -> tuple[float, int, int]:
    """The largest fall in RSS, less than `below`, from one swap; and the columns that leave and enter."""
    sign, gains = stack.reals[SIGN], stack.reals[SWAP_GAIN]
    best, leaving, entering = -inf, -1, -1
    for i in range(m):
        if sign[i] < 0:
            reciprocal, value, highest = 1 / swept.diagonal[i], swept.vector[i], spread(-inf)
            for j in range(0, m, WIDTH):
                row = strip(swept.matrix, i, j)
                pivot = load(swept.diagonal, j) - row * row * reciprocal
                moved = load(swept.vector, j) - row * (value * reciprocal)
                gain = value * value * reciprocal + moved * moved / pivot
                gain = if_less(gain, below, if_less(SMALLEST_PIVOT, pivot, gain, -inf), -inf)
                gain = leading(if_less(0.0, load(sign, j), gain, -inf), m - j, -inf)
                store(gains, j, gain)
                highest = if_less(highest, gain, gain, highest)
            if peak(highest) > best:
                best, leaving, entering = peak(highest), i, 0
                while gains[entering] < best:
                    entering += 1
    return best, leaving, entering


@called
def _sweep(stack: Stack, swept: View, m: int, column: int) -> float:
    """Move a column into or out of the subset, and return the fall in RSS."""
    row, sign = stack.reals[OWN_ROW], stack.reals[SIGN]
    pivot, value = swept.diagonal[column], swept.vector[column]
    read_row(swept.matrix, column, m, row)
    eliminate(swept, swept.matrix, row, pivot, value, m)
    scale = sign[column] / pivot
    for j in range(m):
        set_entries(swept.matrix, column, j, row[j] * scale)
    swept.vector[column], swept.diagonal[column], sign[column] = value * scale, -1 / pivot, -sign[column]
    set_entries(swept.matrix, column, column, -1 / pivot)
    return value * value / pivot
