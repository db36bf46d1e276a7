"""A search in progress: the board so far, and the nodes that are still open."""

import time
from copy import deepcopy
from math import inf
from typing import NamedTuple

import numpy as np

from pyleaps.arrays import Bools
from pyleaps.search.engine import ENGINE
from pyleaps.search.kernel.layout import FREE, HI, IN, LO, OUT, Board, States, Task, has_plain_columns
from pyleaps.search.kernel.rebuild import rebuild_work
from pyleaps.search.kernel.tree import SEARCH, SEED_AND_SEARCH

CLOSING_WORK = 5e8  # for each stage of giving up: under a fifth of a second


class Report(NamedTuple):
    """What a worker sends back."""

    board: Board
    nodes: States
    work: float
    seconds: float


class Slice(NamedTuple):
    """Some open nodes, with all that a worker needs to search them for a budget of work."""

    task: Task
    board: Board
    nodes: States
    budget: float

    def run(self) -> Report:
        # Arrays that were pickled may arrive read-only, and a slice may be run twice.
        task = Task._make(np.require(x, requirements="W") if np.ndim(x) else x for x in self.task)
        board = deepcopy(self.board)
        ENGINE.load(task)
        start = time.perf_counter()
        nodes, work = ENGINE.explore(task, board, self.nodes, self.budget)
        return Report(board, nodes, work, time.perf_counter() - start)


class Frontier:
    """Every subset that might still improve the board lies below a node that waits here or is lent out."""

    def __init__(self, task: Task, board: Board, root: States) -> None:
        self.task, self.board = task, board
        self.waiting = self._root = root
        self.work = 0.0
        self.node_work = rebuild_work(task.n_rows, len(task.columns))  # of taking up an open node
        self._lent: dict[int, Slice] = {}

    @property
    def is_open(self) -> bool:
        return bool(len(self.waiting) or self._lent)

    def open_nodes(self) -> States:
        return np.concatenate([self.waiting, *(lent.nodes for lent in self._lent.values())])

    def advance(self, budget: float) -> None:
        """Search here, without workers."""
        mode = SEED_AND_SEARCH if has_plain_columns(self.task) and not self.work else SEARCH
        self.waiting, work = ENGINE.explore(self.task, self.board, self.waiting, budget, mode)
        self.work += work

    def offer(self, members: Bools) -> None:
        """Subsets found elsewhere reach the board as nodes that have nothing left to decide."""
        nodes = np.empty((len(members), self.waiting.shape[1]), dtype=np.int32)
        nodes[:, :LO] = np.where(members, IN, OUT)
        nodes[:, LO] = nodes[:, HI] = members @ self.task.weights
        while len(nodes):
            nodes, _ = ENGINE.explore(self.task, self.board, nodes, inf)

    def lend(self, ways: int, budget: float) -> Slice:
        """One in every `ways` nodes. Deep nodes are searched first, so that few are ever open."""
        depths = (self.waiting[:, :LO] != FREE).sum(axis=1)
        nodes = self.waiting[depths.argsort(kind="stable")]
        is_lent = np.arange(len(nodes)) % ways == 0
        self.waiting = nodes[~is_lent]
        lent = Slice(self.task, deepcopy(self.board), nodes[is_lent], budget)
        self._lent[id(lent)] = lent
        return lent

    def take_back(self, lent: Slice, report: Report) -> None:
        found = report.board
        is_new = (found.members != lent.board.members).any(axis=2) | (found.entries != lent.board.entries)
        self.offer(found.members[is_new])
        np.minimum(self.board.unproven, found.unproven, out=self.board.unproven)
        self.waiting = np.concatenate([self.waiting, report.nodes])
        self.work += report.work
        del self._lent[id(lent)]

    def give_up(self) -> None:
        """Close every open node, and note on the board how good its subsets could be.

        An infinite tolerance does just that, for each size as soon as the board has its models.
        """
        task, board, nodes = self.task._replace(tolerance=inf), self.board, self.open_nodes()
        board.doubt[board.ceiling < inf] = -inf
        work = 0.0
        while len(nodes) and work < CLOSING_WORK and len(nodes) * self.node_work < 2 * CLOSING_WORK:
            nodes, more = ENGINE.explore(task, board, nodes, CLOSING_WORK)
            work += more
        if len(nodes):  # no time to bound them one by one, but the root's bound holds for them all
            board.doubt[:] = -inf
            root = self._root.copy()
            root[0, LO], root[0, HI] = nodes[:, LO].min(), nodes[:, HI].max()
            while len(root):
                root, _ = ENGINE.explore(task, board, root, inf)
