"""How much work lies below some open nodes, estimated by searching a sample of the tree.

Counting the subsets that are settled would mislead: a node with half of them may close at once. This is
Knuth's (1975) estimator with a population: list the children of some nodes, draw a few of them to stand
for all, and repeat until none is left.
"""

from collections.abc import Iterator
from concurrent.futures import Future
from copy import deepcopy
from math import comb, inf
from threading import Event

import numpy as np

from pyleaps.arrays import Floats, Ints
from pyleaps.search.background import Background
from pyleaps.search.engine import ENGINE
from pyleaps.search.frontier import Frontier
from pyleaps.search.kernel.layout import FREE, HI, IN, LO, OUT, Board, States, Task, has_plain_columns
from pyleaps.search.kernel.rebuild import rebuild_work
from pyleaps.search.kernel.tree import LIST_CHILDREN

SAMPLE_WORK, LARGEST_POPULATION = 1e8, 40
SHARES = 1.0, 0.2, 0.1, 0.04  # of one core, taken by the first sample, the second and so on
FEW = 3


class Forecaster:
    """Samples a running search again and again, on a thread of its own."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._done: list[float] = []  # the search's work when each sample began
        self._left: list[float] = []  # and what the sample said was left
        self._sample: Future[float] | None = None
        self._so_far = 0.0  # of the sample under way
        self._is_over = Event()

    def keep_going(self) -> None:
        if self._sample is None or self._sample.done():
            self._left += [self._sample.result()] if self._sample else []
            self._done.append(self._frontier.work)
            self._sample = Background().submit(
                self._run, deepcopy(self._frontier.board), self._frontier.open_nodes()
            )

    def stop(self) -> None:
        self._is_over.set()

    def likely_left(self) -> float:
        """Infinite before the first sample."""
        if not self._left:
            return inf
        left, since = np.array(self._left) + 1, self._frontier.work - np.array(self._done[:-1])
        lately = np.median(left[-FEW:])
        # Samples err in proportion to what was left, so late ones count most.
        mean = np.average(left - since, weights=(1 + since / lately) ** -3.0)
        # If the search has outlasted earlier samples, the latest are too low as well.
        return float(max(mean, lately * max(np.median(since / left) - 1, 0.15), self._unavoidable()))

    def least_left(self) -> float:
        """A single sample can be many times too high, and most are too low."""
        if len(self._left) < FEW:
            return max(min(self._left, default=self._so_far) / 30, self._unavoidable())
        return max(min(self.likely_left(), 3 * float(np.median(self._left))), self._unavoidable())

    def _unavoidable(self) -> float:
        """While more columns than rows are left, they fit exactly and nothing can be pruned."""
        task, board = self._frontier.task, self._frontier.board
        surplus = len(task.weights) - task.n_rows
        size = min(task.most_units, surplus // 2)
        if size < 1 or not has_plain_columns(task) or board.tie[size] <= 0:
            return 0.0
        return min(comb(surplus, size), 1e100) - self._frontier.work

    def _run(self, board: Board, nodes: States) -> float:
        count, since, self._so_far = len(self._left), ENGINE.clock(), 0.0
        rest = 1 / SHARES[min(count, len(SHARES) - 1)] - 1
        task = self._frontier.task
        size = min(
            1 + int(SAMPLE_WORK / (self._frontier.node_work * task.most_units)),
            LARGEST_POPULATION,
            10 * (count + 1),
        )
        for part in _sample_work(task, board, nodes, size, np.random.default_rng(count)):
            self._so_far += part
            if self._is_over.wait((ENGINE.clock() - since) * rest):
                break
            since = ENGINE.clock()
        return self._so_far


def _sample_work(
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
