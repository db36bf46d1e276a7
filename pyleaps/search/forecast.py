"""How much work lies below some open nodes, estimated by searching a sample of the tree.

Counting the subsets that are settled would mislead: a node with half of them may close at once. This is
Chen's (1992) stratified form of Knuth's estimator. Nodes that hold about as many subsets form a stratum,
one of them is searched a little way on behalf of all, and its children join the strata below.
"""

from collections.abc import Iterator
from math import lgamma

import numpy as np

from pyleaps.search.engine import ENGINE
from pyleaps.search.kernel.layout import FREE, HI, IN, LO, Board, States, Task
from pyleaps.search.kernel.rebuild import rebuild_work

STEP_WORK = 2e5


def sample_work(task: Task, board: Board, nodes: States, rng: np.random.Generator) -> Iterator[float]:
    """Parts of one estimate, which add up to the true work on average. The board is written to."""
    strata: dict[int, tuple[States, float]] = {}
    weight = 1.0
    while True:
        for node in nodes:
            stratum = _stratum(task, node)
            delegate, others = strata.get(stratum, (node, 0.0))
            strata[stratum] = node if rng.random() * (others + weight) < weight else delegate, others + weight
        if not strata:
            return
        node, weight = strata.pop(max(strata))
        n_columns = int(np.diff(task.starts) @ (node[:LO] <= IN))
        setting_up = rebuild_work(task.n_rows, n_columns)  # which the search itself seldom needs
        nodes, work = ENGINE.explore(task, board, node[None], 1.5 * setting_up + STEP_WORK)
        yield weight * (work - setting_up)


def _stratum(task: Task, node: States) -> int:
    """The logarithm of the number of subsets of the node's most numerous size."""
    fixed, free = (int(task.weights @ (node[:LO] == fate)) for fate in (IN, FREE))
    added = min(max(min(max(free // 2, node[LO] - fixed), node[HI] - fixed), 0), free)
    return int(2 * (lgamma(free + 1) - lgamma(added + 1) - lgamma(free - added + 1)))
