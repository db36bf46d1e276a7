"""How much work lies below some open nodes, estimated by searching a sample of the tree.

Counting the subsets that are settled would mislead: a node with half of them may close at once. This is
Knuth's (1975) estimator with a population: list the children of some nodes, draw a few of them to stand
for all, and repeat until none is left.
"""

from collections.abc import Iterator
from math import inf

import numpy as np

from pyleaps.arrays import Floats, Ints
from pyleaps.search.engine import ENGINE
from pyleaps.search.kernel.layout import FREE, HI, IN, LO, OUT, Board, States, Task
from pyleaps.search.kernel.rebuild import rebuild_work
from pyleaps.search.kernel.tree import LIST_CHILDREN


def sample_work(
    task: Task, board: Board, nodes: States, size: int, rng: np.random.Generator
) -> Iterator[float]:
    """Parts of one estimate, which add up to the true work on average. The board is written to."""
    weights, guesses = np.ones(len(nodes)), np.ones(len(nodes))
    if len(nodes) > 4 * size:  # nothing is known of these yet, but that few decisions leave much to do
        guesses = 0.5 ** (nodes[:, :LO] != FREE).sum(axis=1).argsort().argsort().clip(max=50)
        nodes, weights = _draw(nodes, weights, guesses, 4 * size, rng)
    while len(nodes):
        families = []
        for node, weight in zip(nodes, weights, strict=True):
            children, work = ENGINE.explore(task, board, node[None], inf, LIST_CHILDREN)
            n_columns = int(np.diff(task.starts) @ (node[:LO] != OUT))
            yield weight * (work - rebuild_work(task.n_rows, n_columns))  # which the search seldom needs
            families.append((children, np.full(len(children), weight), _guesses(task, children)))
        nodes, weights, guesses = map(np.concatenate, zip(*families, strict=True))
        nodes, weights = _draw(nodes, weights, guesses, size, rng)


def _guesses(task: Task, children: States) -> Floats:
    """Rough sizes of their subtrees. A poor guess only makes the estimate noisier.

    A child can exclude about as many units as it has younger siblings, and fix as many as its window allows.
    """
    fixed, free = ((children[:, :LO] == fate) @ task.weights for fate in (IN, FREE))
    lo, hi = children[:, LO] - fixed, children[:, HI] - fixed
    levels, younger = np.maximum(hi - 2, 1), np.arange(len(children))[::-1]
    paths, subsets = _log_choose(younger + levels, levels), _log_choose(free, np.clip(free // 2, lo, hi))
    return np.exp(np.minimum(0.5 * paths + 0.12 * subsets, 300)) * (hi - lo + 1) ** 1.5


def _log_choose(n: Ints, k: Ints) -> Floats:
    log_factorials = np.log(np.arange(n.max(initial=0) + 1).clip(min=1)).cumsum()
    k = k.clip(0, n)
    return log_factorials[n] - log_factorials[k] - log_factorials[n - k]


def _draw(
    nodes: States, weights: Floats, guesses: Floats, size: int, rng: np.random.Generator
) -> tuple[States, Floats]:
    """A systematic sample in proportion to weight times guess, with the weights that keep it unbiased."""
    if len(nodes) <= size:
        return nodes, weights
    order = guesses.argsort()
    shares = size * (weights * guesses)[order] / (weights @ guesses)
    drawn, counts = np.unique(
        shares.cumsum()[:-1].searchsorted(rng.random() + np.arange(size)), return_counts=True
    )
    return nodes[order[drawn]], weights[order[drawn]] * counts / shares[drawn]
