"""Handing the tree out to workers in slices: the one scheduler, for threads and for any executor."""

import os
from concurrent.futures import Future
from contextlib import closing, suppress
from math import ceil, inf
from queue import Empty, SimpleQueue

from pyleaps.search.background import TICK_SECONDS, Background
from pyleaps.search.engine import ENGINE
from pyleaps.search.frontier import Frontier, Report, Slice
from pyleaps.search.kernel.layout import stack_bytes
from pyleaps.search.schedule import Schedule
from pyleaps.search.watch import Watch

# Work is counted in matrix entries, a few billion of which take a second.
SMALL_SEARCH = 1e8  # done on the spot, so that it pays nothing for workers
ENTRY_WORK = 1e4
SHORTEST_SLICE, LONGEST_SLICE = 3e7, 1e9
THREADS_BYTES = 600e6


def search_tree(frontier: Frontier, schedule: Schedule) -> None:
    """Search until no node is open, or until the time is up."""
    start = ENGINE.clock()
    deadline = start + (inf if schedule.time_limit is None else schedule.time_limit)
    ENGINE.begin(frontier.task)
    # An executor gets all but the root. Threads wait until the search has cost more than sharing its board.
    own_work = 1.0 if schedule.executor else max(SMALL_SEARCH, ENTRY_WORK * frontier.board.entries.size)
    budget = min(own_work, SMALL_SEARCH)
    frontier.advance(budget)
    while frontier.is_open and frontier.work < own_work and ENGINE.clock() < deadline:
        frontier.advance(budget)
    if frontier.is_open and ENGINE.clock() < deadline:
        ENGINE.load(frontier.task)  # so that workers on this machine find it compiled
        with closing(Watch(frontier, schedule, start)) as watch, closing(Crew(frontier, schedule)) as crew:
            while frontier.is_open and (seconds_left := deadline - ENGINE.clock()) > 0:
                crew.hand_out()
                crew.collect(min(seconds_left, TICK_SECONDS))
                watch.update()
    if frontier.is_open:
        frontier.give_up()


class Crew:
    """The workers of one search, and the slices that they hold."""

    def __init__(self, frontier: Frontier, schedule: Schedule) -> None:
        self._frontier, self._is_local = frontier, schedule.executor is None
        self._executor = schedule.executor or Background()
        self._n_jobs = schedule.n_jobs or _n_cores()
        self._running: dict[Future[Report], Slice] = {}
        self._finished: SimpleQueue[Future[Report]] = SimpleQueue()
        self._start, self._busy_seconds = ENGINE.clock(), 0.0

    def hand_out(self) -> None:
        frontier, size = self._frontier, self._size()
        # Slices lengthen as the search does, so that the last one, which may run alone, is a small share.
        share = frontier.work / (10 * (size - 1)) if size > 1 else inf
        budget = min(max(share, SHORTEST_SLICE), LONGEST_SLICE)
        while len(frontier.waiting) and (n_idle := size - len(self._running)) > 0:
            # Some nodes are kept back for whoever finishes first.
            lent = frontier.lend(n_idle + (size > 1), max(budget, 20 * frontier.node_work))
            future = self._executor.submit(lent.run)
            self._running[future] = lent
            future.add_done_callback(self._finished.put)

    def collect(self, timeout: float) -> None:
        """Take back one slice, if any ends in time. A worker's error ends the search."""
        future = None
        with suppress(Empty):
            future = self._finished.get(timeout=timeout)
        if future is not None:
            report = future.result()
            self._busy_seconds += report.seconds
            self._frontier.take_back(self._running.pop(future), report)

    def close(self) -> None:
        for future in self._running:
            future.cancel()

    def _size(self) -> int:
        """How many slices to have out. Executors do not tell their size, so it is judged by their output."""
        if self._is_local:
            return max(min(self._n_jobs, int(THREADS_BYTES / stack_bytes(self._frontier.task))), 1)
        n_busy = self._busy_seconds / (ENGINE.clock() - self._start + TICK_SECONDS)
        return max(ceil(1.5 * n_busy), self._n_jobs) + 1


def _n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
