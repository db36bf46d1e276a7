"""Solving the sizes at the ends of a node's window outright, by one look at every column or pair.

A scan only screens: whatever might beat the ceiling goes to the board, which scores it properly.
"""

from math import nan

from pyleaps.search.kernel.board import offer
from pyleaps.search.kernel.lanes import WIDTH, if_less, less_bits, load, store
from pyleaps.search.kernel.layout import ADD, DROP, FREE, HI, IN, LO, NONE, OUT, Board, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import MINOR, PAIR_VECTOR, VIA_ROW
from pyleaps.search.kernel.views import read_row, strip, view


@inlined
def solve_ends(task: Task, board: Board, stack: Stack, frame: int) -> None:
    node, state = stack.nodes[frame], stack.states[frame]
    reach = 2 if node.m == node.n_free else 0
    while state[LO] <= state[HI]:
        if state[LO] <= node.k + reach:
            side, changes = ADD, state[LO] - node.k
            state[LO] += 1
        elif state[HI] >= node.top - reach:
            side, changes = DROP, node.top - state[HI]
            state[HI] -= 1
        else:
            return
        if changes == 2:
            scan_pairs(task, board, stack, frame, side, NONE)
        else:
            _scan_few(task, board, stack, frame, side, changes)


@called
def _scan_few(task: Task, board: Board, stack: Stack, frame: int, side: int, changes: int) -> None:
    """Add or drop no column, or each single one."""
    node, source = stack.nodes[frame], view(stack, frame, side)
    rank = max((node.k + changes if side == ADD else node.top - changes) - node.aliased, 0)
    for j in range(node.m if changes else 1):
        effect = source.vector[j] ** 2 / source.diagonal[j] if changes else 0.0
        rss = node.rss - effect if side == ADD else node.full + effect
        if not rss >= board.ceiling[rank] or effect < 0:
            _propose(task, board, stack, frame, side, j if changes else NONE, NONE, NONE)


@inlined
def scan_pairs(task: Task, board: Board, stack: Stack, frame: int, side: int, via: int) -> None:
    """Add or drop each pair of columns; on the ADD side, together with the column `via` if there is one.

    A pair's effect `v' inv(M) v` is below `room` exactly if its block of `M - v v' / room` is positive
    definite, which takes no division to test. Added pairs must exceed the room and dropped ones stay below.
    """
    node, source = stack.nodes[frame], view(stack, frame, side)
    m, row, vector, minor = node.m, stack.reals[VIA_ROW], stack.reals[PAIR_VECTOR], stack.reals[MINOR]
    size = node.top - 2 if side == DROP else node.k + 2 + (via != NONE)
    reciprocal = value = 0.0
    if via != NONE:
        reciprocal, value = 1 / source.diagonal[via], source.vector[via]
    read_row(source.matrix, max(via, 0), m, row)
    rss = node.rss - value * value * reciprocal
    is_wanted_if_definite = 0 if side == DROP else (1 << WIDTH) - 1
    stack.clock[0] += m * m // 2

    ceiling = weight = nan
    for j in range(0, m, WIDTH):
        if ceiling != board.ceiling[max(size - node.aliased, 0)]:
            ceiling = board.ceiling[max(size - node.aliased, 0)]
            room = rss - ceiling if side == ADD else ceiling - node.full
            weight = 1 / room if room > 0 else nan
            for i in range(j, m, WIDTH):
                share = load(row, i) * reciprocal
                v = load(source.vector, i) - share * value
                left = load(source.diagonal, i) - share * load(row, i) - v * v * weight
                store(vector, i, v)
                store(minor, i, if_less(0.0, left, left, nan))
            if via != NONE:
                minor[via] = 1e300

        share, scaled, minors = load(row, j) * reciprocal, load(vector, j) * weight, load(minor, j)
        for i in range(j + 1, m):
            off = strip(source.matrix, i, j) - share * row[i] - scaled * vector[i]
            wanted = less_bits(off * off, minors * minor[i]) ^ is_wanted_if_definite
            if i < j + WIDTH:
                wanted &= (1 << (i - j)) - 1
            if wanted:
                for lane in range(WIDTH):
                    if wanted >> lane & 1 and via != i and via != j + lane:
                        _propose(task, board, stack, frame, side, i, j + lane, via)


@called
def _propose(task: Task, board: Board, stack: Stack, frame: int, side: int, a: int, b: int, c: int) -> None:
    """Offer the node's smallest model plus, or its largest minus, the columns in up to three positions."""
    unchanged, changed = (OUT, IN) if side == ADD else (IN, OUT)
    for unit in range(len(task.weights)):
        fate = stack.states[frame, unit]
        stack.trial[unit] = unchanged if fate == FREE else fate
    for position in (a, b, c):
        if position != NONE:
            stack.trial[stack.units[frame, position]] = changed
    stack.clock[0] += 8 * len(task.weights)
    offer(task, board, stack)
