"""Running the kernel, as plain Python at first and compiled once that pays.

Loading Numba takes half a second and compiling much longer, while a small search takes a few hundredths
of a second uncompiled. Both ways give the same digits.
"""

import time
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from pyleaps.search.background import interruptibly
from pyleaps.search.kernel import tree
from pyleaps.search.kernel.layout import Board, States, Task, new_board, new_stack

PATIENCE_SECONDS = 0.6  # of uncompiled searching, over the life of the process
MOST_UNCOMPILED_COLUMNS = 40  # past this, setting up a single node uncompiled takes too long
MOST_PROMPT_COLUMNS = 150  # past this, the first node can outlast a user's wait for Ctrl-C
UNCOMPILED_BUDGET = 3e5  # about a tenth of a second


class Engine:
    def __init__(self) -> None:
        self._compiled: Callable[..., int] | None = None
        self._uncompiled_seconds = self._loading_seconds = 0.0
        self._n_searches = 0
        self._loading = Lock()

    def clock(self) -> float:
        """Seconds, not counting the wait for the compiler."""
        return time.perf_counter() - self._loading_seconds

    def begin(self, task: Task) -> None:
        """A second search suggests more to come, so it takes the compiled kernel if that is on disk."""
        self._n_searches += 1
        if self._n_searches == 2:
            self.load(task, may_compile=False)

    def load(self, task: Task, may_compile: bool = True) -> None:
        if self._compiled:
            return
        with self._loading:
            start = time.perf_counter()
            from pyleaps.search.kernel import compiler

            no_nodes = np.empty((0, len(task.weights) + 2), dtype=np.int32)
            example = _arguments(task, new_board(task, 1), no_nodes, 0.0, tree.SEARCH)
            if interruptibly(partial(compiler.load, example, may_compile)):
                self._compiled = compiler.explore
            self._loading_seconds += time.perf_counter() - start

    def explore(
        self, task: Task, board: Board, nodes: States, budget: float, mode: int = tree.SEARCH
    ) -> tuple[States, float]:
        """Search below these nodes for a budget of work. Return the nodes left open, and the work done."""
        if self._uncompiled_seconds > PATIENCE_SECONDS or len(task.columns) > MOST_UNCOMPILED_COLUMNS:
            self.load(task)
        kernel = self._compiled or self._uncompiled
        budget = float(budget if self._compiled else min(budget, UNCOMPILED_BUDGET))
        _, _, stack, waiting, *_ = arguments = _arguments(task, board, nodes, budget, mode)
        job = partial(kernel, *arguments)
        n_open = job() if len(task.columns) <= MOST_PROMPT_COLUMNS else interruptibly(job)
        return waiting[:n_open], float(stack.clock[0])

    def _uncompiled(self, *arguments: Any) -> int:
        start = time.perf_counter()
        with np.errstate(all="ignore"):
            n_open = tree.explore(*arguments)
        self._uncompiled_seconds += time.perf_counter() - start
        return n_open


def _arguments(task: Task, board: Board, nodes: States, budget: float, mode: int) -> tuple[Any, ...]:
    waiting = np.empty((len(nodes) + len(task.weights) + 2, nodes.shape[1]), dtype=np.int32)
    waiting[: len(nodes)] = nodes
    return task, board, new_stack(task), waiting, len(nodes), budget, mode


ENGINE = Engine()
