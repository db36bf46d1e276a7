"""How an exhaustive search is to run: workers, time limit and progress."""

from concurrent.futures import Executor
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    n_jobs: int | None = None  # all cores
    executor: Executor | None = None
    time_limit: float | None = None
    progress: bool | None = None  # automatic
