"""Lower bounds on the RSS of each size in a node's window. docs/search.md proves them.

A subset of size s drops free units of total size d = top - s from the node's largest model, so its RSS
is `full` plus the cost of dropping them.
"""

from math import inf

import numpy as np

from pyleaps.arrays import Floats
from pyleaps.search.kernel.board import is_closed
from pyleaps.search.kernel.lanes import WIDTH, if_less, leading, load, peak, spread, store, total
from pyleaps.search.kernel.layout import DUAL, HI, LO, OUTLOOK, Board, Stack, Task
from pyleaps.search.kernel.marks import inlined
from pyleaps.search.kernel.rebuild import rounding_share
from pyleaps.search.kernel.terms import FreeUnits
from pyleaps.search.kernel.views import strip

# Scratch rows. By unit: the cost of dropping it alone, and its share of a joint cost, per unit of size.
# By d: the d-th smallest share, and the joint bound.
SINGLE, SHARE, SORTED, JOINT, CHANCE, LIKELY, MAGNITUDE, GUESS, RANKS = range(13, 22)


@inlined
def assess(task: Task, stack: Stack, frame: int, free: FreeUnits) -> None:
    """Work out the costs that `window` reads."""
    T = task.tuning
    node, state, single = stack.nodes[frame], stack.states[frame], stack.reals[SINGLE]
    dual, outlook = stack.vectors[frame, DUAL], stack.vectors[frame, OUTLOOK]
    for j in range(0, free.n, WIDTH):
        b = load(free.drop.vector, j)
        u = b / load(free.drop.diagonal, j)
        store(single, j, leading(u * b, free.n - j, inf))
        if node.rest >= 0:
            store(dual, j, u)
            store(outlook, j, u * b)
    if node.rest > 0:
        node.rest -= 1
        stack.reals[JOINT, 0] = -inf
        return
    drops = node.top - int(state[LO] + T[0] * (state[HI] - state[LO]) + 0.5)
    for _ in range(1 if node.rest < 0 else int(T[1])):
        _joint_bound(task, stack, frame, free, drops)
    node.rest = -1 if stack.reals[JOINT, drops] > node.full - T[3] * (stack.reals[SORTED, 0]*0 + node.full*0.01) else int(T[2])


@inlined
def _joint_bound(task: Task, stack: Stack, frame: int, free: FreeUnits, drops: int) -> None:
    """Share out a lower bound on the cost of any drops, made tight near the likeliest `drops` of them.

    Also move `dual` one step towards the best for those drops, and set `outlook` to what each unit would
    cost on top of them. Children inherit both, so the iteration goes on down the tree.
    """
    T = task.tuning
    node, n, reals = stack.nodes[frame], free.n, stack.reals
    dual, outlook = stack.vectors[frame, DUAL], stack.vectors[frame, OUTLOOK]
    shares, ranked, joint = reals[SHARE], reals[SORTED], reals[JOINT]
    chance, likely, magnitude, guess = reals[CHANCE], reals[LIKELY], reals[MAGNITUDE], reals[GUESS]
    free_size = node.top - node.k

    for j in range(0, n, WIDTH):
        store(shares, j, load(outlook, j) / load(free.weights, j))
    _sort(stack, free, shares, free_size)
    threshold = T[4] * (ranked[drops - 1] + ranked[drops]) / 2 + 1e-300
    for j in range(0, n, WIDTH):
        ratio = load(shares, j) * (1 / threshold)
        ratio = ratio * ratio
        ratio = ratio * ratio
        z, u = 1.0 / (1.0 + ratio * ratio), load(dual, j)
        store(chance, j, z)
        store(guess, j, u)
        store(likely, j, u * z)
        store(magnitude, j, abs(u))

    constant, rounding = spread(0.0), rounding_share(task)
    for j in range(0, n, WIDTH):
        to_likely = to_all = to_magnitude = spread(0.0)
        for i in range(n):
            v = strip(free.drop.matrix, i, j)
            to_likely = to_likely + v * likely[i]
            to_all = to_all + v * guess[i]
            to_magnitude = to_magnitude + abs(v) * magnitude[i]
        z, u, b, diagonal = load(chance, j), load(guess, j), load(free.drop.vector, j), load(free.drop.diagonal, j)
        own = u * u * diagonal
        all_pairs = abs(u) * to_magnitude
        negative = 0.5 * (all_pairs - u * to_all)
        positive = all_pairs - negative - own
        left = b - to_likely + z * u * diagonal
        cost = u * (b + left) - own - positive + z * (positive + negative)
        constant = constant + leading(z * negative + rounding * all_pairs, n - j, 0.0)
        store(shares, j, cost / load(free.weights, j))

        step = left / diagonal
        expected = step * left
        damping = 1.0 - (T[5] * (1.0 - z) * positive + T[6] * z * negative) / (abs(u * left) + 1e-300)
        limit = T[9] * (load(reals[SINGLE], j) + T[10] * threshold)
        damping = if_less(T[7], damping, damping, T[7]) * if_less(limit, expected, limit / expected, 1.0)
        store(outlook, j, if_less(expected, limit, expected, limit))
        store(dual, j, u + T[8] * (step * damping - u))

    _sort(stack, free, shares, free_size)
    joint[0] = node.full - total(constant)
    for d in range(node.top - stack.states[frame, LO]):
        joint[d + 1] = joint[d] + ranked[d]
    stack.clock[0] += 2 * n * n


@inlined
def _sort(stack: Stack, free: FreeUnits, values: Floats, length: int) -> None:
    """Put the values in ascending order in the row SORTED, each repeated as often as its weight.

    Counting what lies below each value needs no branches, which beats comparison sorts at these lengths.
    """
    ranked, ranks = stack.reals[SORTED], stack.reals[RANKS]
    for j in range(0, length, WIDTH):
        store(ranked, j, spread(-inf))
    for j in range(0, free.n, WIDTH):
        lanes, below = load(values, j), spread(0.0)
        for i in range(free.n):
            below = if_less(values[i], lanes, below + free.weights[i], below)
        store(ranks, j, below)
    for j in range(free.n):
        ranked[int(ranks[j])] = values[j]
    highest = -inf
    for d in range(length):
        highest = ranked[d] = max(highest, ranked[d])


@inlined
def window(
    task: Task, board: Board, stack: Stack, frame: int, free: FreeUnits, dropped: int
) -> tuple[int, int]:
    """What is left of the node's window; if `dropped` is not -1, for subsets without that free unit."""
    lo, hi = int(stack.states[frame, LO]), int(stack.states[frame, HI])
    from_top = True
    while lo <= hi:
        size = hi if from_top else lo
        if is_closed(task, board, stack, frame, size, bound(board, stack, frame, free, size, dropped)):
            lo, hi = (lo, hi - 1) if from_top else (lo + 1, hi)
        elif from_top and lo < hi:
            from_top = False
        else:
            break
    return lo, hi


@inlined
def bound(board: Board, stack: Stack, frame: int, free: FreeUnits, size: int, dropped: int) -> float:
    node, reals = stack.nodes[frame], stack.reals
    drops, best = node.top - size, node.full
    if dropped >= 0:
        best += reals[SINGLE, dropped]
    if reals[JOINT, 0] > -inf:
        excess = max(reals[SHARE, dropped] - reals[SORTED, drops - 1], 0.0) if dropped >= 0 else 0.0
        best = max(best, reals[JOINT, drops] + excess)
    elif dropped < 0:
        room = board.doubt[max(size - node.aliased, 0)] - node.full
        cheap, dear = spread(0.0), spread(-inf)
        for j in range(0, free.n, WIDTH):
            single = load(reals[SINGLE], j)
            cheap = if_less(single, room, cheap + load(free.weights, j), cheap)
            negated = if_less(single, room, -inf, 0.0 - single)
            dear = if_less(dear, negated, negated, dear)
        if total(cheap) < drops:
            best -= peak(dear)
    return best
