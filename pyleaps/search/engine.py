"""Running the kernel, as plain Python at first and compiled once that pays.

Loading Numba takes half a second and compiling much longer, while a small search takes a few hundredths
of a second uncompiled. Both ways give the same digits.
"""

import time

import numpy as np

from pyleaps.search.kernel import tree
from pyleaps.search.kernel.layout import Board, States, Task, new_stack

PATIENCE_SECONDS = 0.6  # of uncompiled searching, over the life of the process
MOST_COLUMNS = 40  # past this, setting up a single node uncompiled takes too long
UNCOMPILED_BUDGET = 3e5  # about a tenth of a second


class Engine:
    def __init__(self) -> None:
        self.is_compiled = False
        self._uncompiled_seconds = 0.0
        self._n_searches = 0

    def begin(self, task: Task) -> None:
        """A second search suggests more to come, so it takes the compiled kernel if that is on disk."""
        self._n_searches += 1
        if self._n_searches == 2 and not self.is_compiled:
            from pyleaps.search.kernel import compiler

            self.is_compiled = compiler.load(task, may_compile=False)

    def prepare(self, task: Task) -> None:
        if self._uncompiled_seconds > PATIENCE_SECONDS or len(task.columns) > MOST_COLUMNS:
            self.compile(task)

    def compile(self, task: Task) -> None:
        if not self.is_compiled:
            from pyleaps.search.kernel import compiler

            self.is_compiled = compiler.load(task, may_compile=True)

    def explore(
        self, task: Task, board: Board, nodes: States, budget: float, is_start: bool = False
    ) -> tuple[States, float]:
        """Search below these nodes for a budget of work. Return the nodes left open, and the work done."""
        stack = new_stack(task)
        waiting = np.empty((len(nodes) + task.most_units + 2, nodes.shape[1]), dtype=nodes.dtype)
        waiting[: len(nodes)] = nodes
        if self.is_compiled:
            from pyleaps.search.kernel import compiler

            n_open = compiler.explore(task, board, stack, waiting, len(nodes), budget, is_start)
        else:
            start = time.perf_counter()
            with np.errstate(all="ignore"):
                n_open = tree.explore(task, board, stack, waiting, len(nodes), budget, is_start)
            self._uncompiled_seconds += time.perf_counter() - start
        return waiting[:n_open], stack.clock[0]


ENGINE = Engine()
