"""Lower bounds on the RSS of each size in a node's window. docs/search.md proves them.

A subset of size s drops free units of total size d = top - s from the node's largest model, so its RSS
is `full` plus the cost of dropping them.
"""

from math import inf

from pyleaps.search.kernel.board import is_closed
from pyleaps.search.kernel.joint import share_out, start
from pyleaps.search.kernel.lanes import WIDTH, if_less, leading, load, peak, spread, store, total
from pyleaps.search.kernel.layout import HI, LO, NONE, Board, Stack, Task
from pyleaps.search.kernel.marks import inlined
from pyleaps.search.kernel.scratch import JOINT, RECIPROCAL, SHARE, SINGLE, SORTED
from pyleaps.search.kernel.terms import FreeUnits


@inlined
def assess(task: Task, stack: Stack, frame: int, free: FreeUnits) -> None:
    """Work out the costs that `window` reads. A node in which no drop costs anything gets no price."""
    node, costs = stack.nodes[frame], spread(0.0)
    for j in range(0, free.n, WIDTH):
        b, reciprocal = load(free.drop.vector, j), 1.0 / load(free.drop.diagonal, j)
        store(stack.reals[RECIPROCAL], j, reciprocal)
        store(stack.reals[SINGLE], j, leading(b * b * reciprocal, free.n - j, inf))
        costs = costs + leading(abs(b), free.n - j, 0.0)
    if not node.price > 0 and total(costs) > 0:
        start(task, stack, frame, free)
    if node.price > 0:
        share_out(task, stack, frame, free)


@inlined
def window(
    task: Task, board: Board, stack: Stack, frame: int, free: FreeUnits, dropped: int
) -> tuple[int, int]:
    """What is left of the node's window; unless `dropped` is NONE, for subsets without that free unit."""
    lo, hi = int(stack.states[frame, LO]), int(stack.states[frame, HI])
    from_top = True
    while lo <= hi:
        size = hi if from_top else lo
        if is_closed(task, board, stack, frame, size, _bound(task, board, stack, frame, free, size, dropped)):
            lo, hi = (lo, hi - 1) if from_top else (lo + 1, hi)
        elif from_top and lo < hi:
            from_top = False
        else:
            break
    return lo, hi


@inlined
def _bound(task: Task, board: Board, stack: Stack, frame: int, free: FreeUnits, size: int, dropped: int) -> float:
    node, reals = stack.nodes[frame], stack.reals
    if not node.price > 0:
        return node.full
    drops = node.top - size
    if dropped == NONE:
        room = board.doubt[max(size - node.aliased, 0)] - node.full
        single, joint = _dearest_drop(stack, free, drops, room) if task.tuning[2] else 0.0, reals[JOINT, drops]
    else:
        single = reals[SINGLE, dropped]
        joint = reals[JOINT, drops] + max(reals[SHARE, dropped] - reals[SORTED, drops - 1], 0.0)
    return joint if joint > node.full + single else node.full + single


@inlined
def _dearest_drop(stack: Stack, free: FreeUnits, drops: int, room: float) -> float:
    """If too few units cost less than `room` to drop, the least of the others' costs; otherwise 0."""
    cheap, dear = spread(0.0), spread(-inf)
    for j in range(0, free.n, WIDTH):
        single = load(stack.reals[SINGLE], j)
        cheap = if_less(single, room, cheap + load(free.weights, j), cheap)
        negated = if_less(single, room, -inf, 0.0 - single)
        dear = if_less(dear, negated, negated, dear)
    return -peak(dear) if total(cheap) < drops else 0.0
