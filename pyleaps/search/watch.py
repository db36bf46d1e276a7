"""Telling the user how a long search is going: a progress bar, and a warning if it would take days."""

import warnings
from concurrent.futures import Future
from copy import deepcopy
from statistics import median
from threading import Event
from typing import Any

import numpy as np

from pyleaps.errors import LongSearchWarning, users_level
from pyleaps.progress import progress_bar
from pyleaps.search.background import Background
from pyleaps.search.engine import ENGINE
from pyleaps.search.forecast import sample_work
from pyleaps.search.frontier import Frontier
from pyleaps.search.kernel.layout import Board, States
from pyleaps.search.schedule import Schedule

DAY = 86_400.0
QUIET_SECONDS = 1.0  # before any time goes on forecasts
# The share of one core that forecasts take, until there are a few and afterwards.
EAGER, STEADY, FEW = 0.3, 0.03, 5
BAR = "Searching: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"


class Watch:
    def __init__(self, frontier: Frontier, schedule: Schedule, start: float) -> None:
        self._frontier, self._schedule, self._start = frontier, schedule, start
        self._bar: Any = None
        self._may_warn = schedule.time_limit is None or schedule.time_limit > DAY
        self._forecasts: list[tuple[float, float]] = []  # the work done, and the work left at that time
        self._forecast: Future[tuple[float, float]] | None = None
        self._left_at_least = 0.0  # by the forecast under way
        self._is_over = Event()

    def update(self) -> None:
        elapsed, done = ENGINE.clock() - self._start, self._frontier.work
        if elapsed < QUIET_SECONDS and not self._schedule.progress:
            return
        if self._bar is None:
            self._bar = progress_bar(self._schedule.progress, 1.0, waited=elapsed, bar_format=BAR)
        if self._bar.disable and not self._may_warn:
            return
        self._keep_forecasting()
        seconds_left = self._work_left() * elapsed / done
        if self._may_warn and seconds_left > 2 * DAY:
            self._may_warn = False
            warnings.warn(
                "This exact search is on course to take days or longer. Lower nvmax, set a time_limit to get "
                'the best models found by then, or use a stepwise method such as method="seqrep".',
                LongSearchWarning,
                stacklevel=users_level(),
            )
        if self._schedule.time_limit is not None:
            seconds_left = min(seconds_left, max(self._schedule.time_limit - elapsed, 0.0))
        if self._forecasts:
            self._bar.set_postfix_str(f"about {_duration(seconds_left)} left", refresh=False)
            self._bar.n = min(elapsed / (elapsed + seconds_left), 0.99)
        self._bar.update(0)

    def close(self) -> None:
        self._is_over.set()
        if self._bar is not None:
            self._bar.close()

    def _keep_forecasting(self) -> None:
        if self._forecast and self._forecast.done():
            self._forecasts.append(self._forecast.result())
        elif self._forecast:
            return
        frontier = self._frontier
        snapshot = deepcopy(frontier.board), frontier.open_nodes(), frontier.work
        self._forecast = Background().submit(self._sample, *snapshot)

    def _sample(self, board: Board, nodes: States, done: float) -> tuple[float, float]:
        count = len(self._forecasts)
        share = EAGER if count < FEW else STEADY
        left, since = 0.0, ENGINE.clock()
        for part in sample_work(self._frontier.task, board, nodes, np.random.default_rng(count)):
            self._left_at_least = left = left + part
            if self._is_over.wait((ENGINE.clock() - since) * (1 / share - 1)):
                break
            since = ENGINE.clock()
        return done, left

    def _work_left(self) -> float:
        """From the newer half of the forecasts. One that the search has overtaken still counts a little."""
        if not self._forecasts:
            return self._left_at_least
        done, recent = self._frontier.work, self._forecasts[len(self._forecasts) // 2 :]
        total = np.mean([then + left for then, left in recent])
        return max(float(total) - done, median(left for _, left in recent[-3:]) / 2)


def _duration(seconds: float) -> str:
    for unit, length in ("years", 365 * DAY), ("days", DAY), ("hours", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{float(f'{seconds / length:.2g}'):g} {unit}"
    return f"{max(seconds, 1):.0f} s"
