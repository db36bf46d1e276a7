"""How an exhaustive search runs: workers, time limit and progress."""

from concurrent.futures import Executor
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    n_jobs: int | None = None  # all cores
    executor: Executor | None = None
    time_limit: float | None = None
    progress: bool | None = None  # automatic


def search_tree(task, board, nodes, schedule):  # type: ignore
    from pyleaps.search.engine import ENGINE

    ENGINE.begin(task)
    is_start = len(task.weights) == len(task.columns) - 1 and not task.needs.size
    while len(nodes):
        ENGINE.prepare(task)
        nodes, _ = ENGINE.explore(task, board, nodes, 1e8 if ENGINE.is_compiled else 3e5, is_start)
        is_start = False
