"""The work that a running search has left, judged from repeated samples of its open nodes."""

from concurrent.futures import Future
from copy import deepcopy
from math import comb, inf
from threading import Event

import numpy as np

from pyleaps.search.background import Background
from pyleaps.search.engine import ENGINE
from pyleaps.search.frontier import Frontier
from pyleaps.search.kernel.layout import Board, States, has_plain_columns
from pyleaps.search.sampling import sample_work

SAMPLE_WORK, LARGEST_POPULATION = 1e8, 40
SHARES = 1.0, 0.2, 0.1, 0.04  # of one core, taken by the first sample, the second and so on
FEW = 3
ENDLESS = 1e30  # work past which a sample need not go on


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
        return min(comb(surplus, size), ENDLESS) - self._frontier.work

    def _run(self, board: Board, nodes: States) -> float:
        count, since, self._so_far = len(self._left), ENGINE.clock(), 0.0
        rest = 1 / SHARES[min(count, len(SHARES) - 1)] - 1
        task = self._frontier.task
        affordable = 1 + int(SAMPLE_WORK / (self._frontier.node_work * task.most_units))
        size = min(affordable, 10 * (count + 1), LARGEST_POPULATION)
        for part in sample_work(task, board, nodes, size, np.random.default_rng(count)):
            self._so_far += part
            if self._so_far > ENDLESS or self._is_over.wait((ENGINE.clock() - since) * rest):
                break
            since = ENGINE.clock()
        return self._so_far
