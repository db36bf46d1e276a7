"""Lower bounds on the RSS of each size in a node's window. docs/search.md proves them.

A subset of size s drops free units of total size d = top - s from the node's largest model, so its RSS
is `full` plus the cost of dropping them.
"""

from pyleaps.search.kernel.board import is_closed
from pyleaps.search.kernel.joint import share_out, start
from pyleaps.search.kernel.lanes import WIDTH, leading, load, spread, store, total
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
        store(stack.reals[SINGLE], j, b * b * reciprocal)
        costs = costs + leading(abs(b), free.n - j, 0.0)
    if not node.price > 0 and total(costs) > 0:
        start(task, stack, frame, free)
    if node.price > 0:
        share_out(task, stack, frame, free)
        stack.clock[0] += free.n * (free.n + 40)


@inlined
def window(task: Task, board: Board, stack: Stack, frame: int, dropped: int) -> tuple[int, int]:
    """What is left of the node's window; unless `dropped` is NONE, for subsets without that free unit."""
    lo, hi = int(stack.states[frame, LO]), int(stack.states[frame, HI])
    from_top = True
    while lo <= hi:
        size = hi if from_top else lo
        if is_closed(task, board, stack, frame, size, _bound(stack, frame, size, dropped)):
            lo, hi = (lo, hi - 1) if from_top else (lo + 1, hi)
        elif from_top and lo < hi:
            from_top = False
        else:
            break
    return lo, hi


@inlined
def _bound(stack: Stack, frame: int, size: int, dropped: int) -> float:
    node, reals = stack.nodes[frame], stack.reals
    if not node.price > 0:
        return node.full
    drops = node.top - size
    plain, joint = node.full, reals[JOINT, drops]
    if dropped != NONE:
        plain += reals[SINGLE, dropped]
        joint += max(reals[SHARE, dropped] - reals[SORTED, drops - 1], 0.0)
    return joint if joint > plain else plain  # also if rounding made the joint bound NaN
