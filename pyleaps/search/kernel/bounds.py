"""Lower bounds on the RSS of each size in a node's window. docs/search.md proves them.

A subset of size s drops free units of total size d = top - s from the node's largest model, so its RSS
is `full` plus the cost of dropping them.
"""

from math import inf, sqrt

import numpy as np

from pyleaps.arrays import Floats
from pyleaps.search.kernel.board import is_closed
from pyleaps.search.kernel.lanes import WIDTH, if_less, leading, load, peak, root, spread, store, total
from pyleaps.search.kernel.layout import DOUBT, DUAL, HI, LO, OUTLOOK, Board, Stack, Task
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
    node, state, single, vectors = stack.nodes[frame], stack.states[frame], stack.reals[SINGLE], stack.vectors[frame]
    for j in range(0, free.n, WIDTH):
        b = load(free.drop.vector, j)
        cost = b * b / load(free.drop.diagonal, j)
        store(single, j, leading(cost, free.n - j, inf))
        if node.rest >= 0:
            store(vectors[OUTLOOK], j, cost)
    if node.rest > 0:
        node.rest -= 1
        stack.reals[JOINT, 0] = -inf
        return
    drops = node.top - int(state[LO] + T[0] * (state[HI] - state[LO]) + 0.5)
    if node.rest == 0:
        shares, ranked = stack.reals[SHARE], stack.reals[SORTED]
        for j in range(0, free.n, WIDTH):
            store(shares, j, load(single, j) / load(free.weights, j))
        _sort(stack, free, shares, node.top - node.k)
        node.price = (ranked[drops - 1] + ranked[drops]) / 2 + 1e-100
        for j in range(0, free.n, WIDTH):
            u = load(free.drop.vector, j) / load(free.drop.diagonal, j)
            store(vectors[DUAL], j, T[14] * if_less(load(shares, j), node.price, u, 0.0))
            store(vectors[DOUBT], j, abs(u) + 1e-3 * root(node.price / load(free.drop.diagonal, j)))
    for _ in range(int(T[15]) if node.rest < 0 else int(T[1])):
        _joint_bound(task, stack, frame, free, drops)
    node.rest = -1 if stack.reals[JOINT, drops] > node.full - T[3] * node.full*0.01 else int(T[2])


@inlined
def _joint_bound(task: Task, stack: Stack, frame: int, free: FreeUnits, drops: int) -> None:
    T = task.tuning
    node, n, reals = stack.nodes[frame], free.n, stack.reals
    dual, doubt, outlook = stack.vectors[frame, DUAL], stack.vectors[frame, DOUBT], stack.vectors[frame, OUTLOOK]
    shares, ranked, joint = reals[SHARE], reals[SORTED], reals[JOINT]
    lefts, offs = reals[CHANCE], reals[LIKELY]
    free_size = node.top - node.k

    constant, rounding = spread(0.0), rounding_share(task)
    for j in range(0, n, WIDTH):
        moved = reach = spread(0.0)
        for i in range(n):
            entries = strip(free.drop.matrix, i, j)
            moved = moved + entries * dual[i]
            reach = reach + abs(entries) * doubt[i]
        v, p, diagonal = load(dual, j), load(doubt, j), load(free.drop.diagonal, j)
        cover = reach / p * (1 + 2 * rounding)
        rest = load(free.drop.vector, j) - moved
        q = rest + cover * v
        constant = constant + leading(v * (cover * v * (1 + rounding) - moved), n - j, 0.0)
        store(shares, j, (1 - rounding) * q * q / (cover * load(free.weights, j)))
        scale = 1.0 / root(diagonal)
        left = (rest + diagonal * v) * scale
        limit = root(T[9] * (load(reals[SINGLE], j) + T[10] * node.price))
        left = if_less(limit, left, limit, if_less(left, 0.0 - limit, 0.0 - limit, left))
        store(lefts, j, left)
        store(outlook, j, left * left)
        store(offs, j, T[7] * (reach - diagonal * p) * scale)

    _sort(stack, free, shares, free_size)
    joint[0] = node.full - total(constant)
    for d in range(node.top - stack.states[frame, LO]):
        joint[d + 1] = joint[d] + ranked[d]
    stack.clock[0] += 2 * n * n

    for _ in range(int(T[4])):
        count = slope = spread(0.0)
        least = T[5] * sqrt(node.price)
        for j in range(0, n, WIDTH):
            left, off, weight = load(lefts, j), load(offs, j) + least, load(free.weights, j)
            a, c = left * left - node.price * weight - off * off, 2.0 * left * off
            inverse = 1.0 / root(a * a + c * c)
            count = count + leading(weight * (0.5 - 0.5 * a * inverse), n - j, 0.0)
            sine = c * inverse * weight
            slope = slope + leading(0.5 * sine * sine * inverse, n - j, 0.0)
        step = (drops + T[17] - total(count)) / (total(slope) + 1e-300)
        node.price += min(max(step, -T[16] * node.price), 1.5 * T[16] * node.price)

    least = T[5] * sqrt(node.price)
    for j in range(0, n, WIDTH):
        left, off, weight = load(lefts, j), load(offs, j) + least, load(free.weights, j)
        size = abs(left)
        a, c = left * left - node.price * weight - off * off, size * off
        inverse = 1.0 / root(a * a + 4.0 * c * c)
        x, g = 0.5 - 0.5 * a * inverse, c * inverse
        scale = 1.0 / root(load(free.drop.diagonal, j))
        v = (x * size - off * g) * if_less(left, 0.0, 0.0 - scale, scale)
        p = (abs(size * g - off * (1.0 - x)) + T[6] * least) * scale
        store(dual, j, load(dual, j) + T[8] * (v - load(dual, j)))
        store(doubt, j, load(doubt, j) + T[18] * (p - load(doubt, j)))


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
