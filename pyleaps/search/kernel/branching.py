"""Choosing the unit to branch on. Any choice gives the same answer; a good one gives a small tree."""

from math import inf

from pyleaps.search.kernel.lanes import WIDTH, if_less, leading, less_bits, load, peak, spread, store
from pyleaps.search.kernel.layout import FREE, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.scratch import INHERITED, PRIORITY, PULL, SINGLE
from pyleaps.search.kernel.terms import FreeUnits

# A unit's cost on top of the likely drops leads. Among collinear columns any one is cheap to drop, and its
# gain on top of the fixed units says more. One that takes part in a dependence is judged by its gain alone.
SINGLE_WEIGHT, GAIN_WEIGHT = 0.1, 0.08


@inlined
def choose(task: Task, stack: Stack, frame: int, free: FreeUnits) -> int:
    """The place among the free units of the one whose exclusion should close a subtree soonest."""
    node, priorities = stack.nodes[frame], stack.reals[PRIORITY]
    for j in range(0, free.n, WIDTH):
        gain, pull, single = load(free.gains, j), load(stack.reals[PULL], j), load(stack.reals[SINGLE], j)
        priority = if_less(0.0, single, pull * pull + SINGLE_WEIGHT * single + GAIN_WEIGHT * gain, gain)
        # A column that may depend on the fixed ones would slip through every scan, so it goes first.
        store(priorities, j, leading(if_less(-1e-300, gain, priority, 1e300), free.n - j, -inf))
    if node.is_tied:
        for j in range(free.n):
            priorities[j] = 1 / (1 + free.ids[j])
    if task.needs.shape[1]:
        _put_prerequisites_first(task, stack, frame, free)

    highest = spread(-inf)
    for j in range(0, free.n, WIDTH):
        highest = if_less(highest, load(priorities, j), load(priorities, j), highest)
    best, place = peak(highest), 0
    while less_bits(load(priorities, place), best) == (1 << WIDTH) - 1:
        place += WIDTH
    while priorities[place] < best:
        place += 1
    return place


@called
def _put_prerequisites_first(task: Task, stack: Stack, frame: int, free: FreeUnits) -> None:
    """Excluding a unit excludes all that need it, so it takes over their priority, and they must wait."""
    priorities, inherited = stack.reals[PRIORITY], stack.reals[INHERITED]
    for j in range(free.n):
        inherited[free.ids[j]] = 0.0
    is_any_waiting = False
    for j in range(free.n):
        own = max(priorities[j], 1e-300)
        for needed in task.needs[free.ids[j]]:
            if needed >= 0 and stack.states[frame, needed] == FREE:
                inherited[needed] += own
                priorities[j], is_any_waiting = -inf, True
    if is_any_waiting:
        for j in range(free.n):
            is_ready = inherited[free.ids[j]] > 0 and priorities[j] > -inf
            priorities[j] = priorities[j] + inherited[free.ids[j]] if is_ready else -inf
