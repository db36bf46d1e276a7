"""Depth-first search of open nodes, for a budget of work.

A node has some units fixed, some excluded and the rest free, and a window of the sizes in which it might
still improve the board. It branches into a child with one more unit fixed, which is searched first in the
next frame, and a child with that unit excluded, which takes over the node's own frame.
"""

from math import inf

from pyleaps.search.kernel.bounds import assess, window
from pyleaps.search.kernel.branching import choose
from pyleaps.search.kernel.joint import refine
from pyleaps.search.kernel.layout import ADD, DROP, FREE, HI, LO, NONE, Board, Stack, States, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.rebuild import rebuild, refresh_time
from pyleaps.search.kernel.scans import scan_pairs, solve_ends
from pyleaps.search.kernel.seeds import seed
from pyleaps.search.kernel.terms import free_units
from pyleaps.search.kernel.views import decide, fork

SEARCH, SEED_AND_SEARCH, LIST_CHILDREN = range(3)  # modes
CLOSED, STAYED, DESCENDED = range(3)
NODE_WORK = 600  # the fixed cost of a node, in matrix entries


@called
def explore(
    task: Task, board: Board, stack: Stack, waiting: States, n_waiting: int, budget: float, mode: int
) -> int:
    """Search the first `n_waiting` nodes, last first, and leave there what is still open. Return how many.

    LIST_CHILDREN takes only the last node, and leaves open each child that it branches into as it excludes
    unit after unit. `waiting` needs room for one more node than there are units.
    """
    frames = len(stack.nodes)
    stack.clock[0] = 0.0
    while n_waiting and stack.clock[0] < budget:
        n_waiting -= 1
        _copy(waiting[n_waiting], stack.states[0])
        stack.nodes[0].refresh_at = -1.0
        oldest = frame = 0
        n_active = 1
        while n_active:
            node = stack.nodes[frame]
            if stack.clock[0] > node.refresh_at and not rebuild(task, stack, frame):
                outcome = CLOSED
            else:
                if mode == SEED_AND_SEARCH:
                    seed(task, board, stack, frame)
                    mode = SEARCH
                child = frame + 1 if frame + 1 < frames else 0
                if n_active == frames:
                    _copy(stack.states[oldest], waiting[n_waiting])
                    n_waiting, n_active, oldest = n_waiting + 1, n_active - 1, (oldest + 1) % frames
                outcome = _visit(task, board, stack, frame, child)
                if outcome == DESCENDED and mode == LIST_CHILDREN:
                    _copy(stack.states[child], waiting[n_waiting])
                    n_waiting += 1
                elif outcome == DESCENDED:
                    frame, n_active = child, n_active + 1
            if outcome == CLOSED:
                frame, n_active = frame - 1 if frame else frames - 1, n_active - 1
            if stack.clock[0] >= budget:
                for i in range(n_active):
                    _copy(stack.states[(oldest + i) % frames], waiting[n_waiting + i])
                return n_waiting + n_active
        if mode == LIST_CHILDREN:
            break
    return n_waiting


@inlined
def _visit(task: Task, board: Board, stack: Stack, frame: int, child: int) -> int:
    """Narrow a node's window, and branch if any of it is left."""
    node, state = stack.nodes[frame], stack.states[frame]
    stack.clock[0] += NODE_WORK + node.m**2
    state[LO] = max(state[LO], node.k)
    state[HI] = min(state[HI], node.top if node.n_fixed < task.most_units else node.k)
    while state[LO] <= state[HI] and node.full >= board.ceiling[max(state[HI] - node.aliased, 0)]:
        state[HI] -= 1
    solve_ends(task, board, stack, frame)
    if state[LO] > state[HI]:
        return CLOSED

    free = free_units(task, stack, frame)
    assess(task, stack, frame, free)
    node.is_tied = False
    state[LO], state[HI] = window(task, board, stack, frame, NONE)
    if state[LO] > state[HI]:
        return CLOSED

    place = choose(task, stack, frame, free)
    unit = free.ids[place]
    lo, hi = window(task, board, stack, frame, place)
    can_exclude = lo <= hi
    is_leaf = state[HI] == node.k + 3 and node.m == node.n_free and free.gains[place] >= 0
    if is_leaf:
        scan_pairs(task, board, stack, frame, ADD, place)
        if not can_exclude:
            return CLOSED
    if node.price > 0 and node.m == node.n_free:
        refine(stack, frame, free)
    if not can_exclude:
        decide(task, stack, frame, unit, ADD, 0)
        return STAYED

    if not is_leaf:
        fork(stack, frame, child, unit)
        decide(task, stack, child, unit, ADD, 1)
        if 0 <= stack.nodes[child].refresh_at < inf:
            stack.nodes[child].refresh_at = refresh_time(task, stack, node)
    state[LO], state[HI] = lo, hi
    decide(task, stack, frame, unit, DROP, 0 if is_leaf else 1)
    if task.needs.shape[1]:
        _exclude_dependants(task, stack, frame, unit)
    return STAYED if is_leaf else DESCENDED


@called
def _exclude_dependants(task: Task, stack: Stack, frame: int, excluded: int) -> None:
    for unit in range(len(task.weights)):
        for needed in task.needs[unit]:
            if needed == excluded and stack.states[frame, unit] == FREE:
                decide(task, stack, frame, unit, DROP, 0)


@inlined
def _copy(source: States, target: States) -> None:
    for i in range(len(source)):
        target[i] = source[i]
