"""Telling the user how a long search is going: a progress bar, and a warning if it would take days."""

import warnings
from math import inf
from typing import Any

from pyleaps.errors import LongSearchWarning, users_level
from pyleaps.progress import progress_bar
from pyleaps.search.engine import ENGINE
from pyleaps.search.forecast import Forecaster
from pyleaps.search.frontier import Frontier
from pyleaps.search.schedule import Schedule

DAY = 86_400.0
QUIET_SECONDS = 1.2  # before any time goes on forecasts
BAR = "Searching: {percentage:3.0f}%|{bar}| {desc}"


class Watch:
    def __init__(self, frontier: Frontier, schedule: Schedule, start: float) -> None:
        self._frontier, self._progress, self._start = frontier, schedule.progress, start
        self._time_limit = inf if schedule.time_limit is None else schedule.time_limit
        self._may_warn = self._time_limit > DAY
        self._forecaster = Forecaster(frontier)
        self._bar: Any = None

    def update(self) -> None:
        elapsed = ENGINE.clock() - self._start
        if self._bar is None and (elapsed >= QUIET_SECONDS or self._progress):
            self._bar = progress_bar(self._progress, 1.0, waited=elapsed, bar_format=BAR, miniters=0)
        if self._bar is None or (self._bar.disable and not self._may_warn):
            return
        self._forecaster.keep_going()
        pace = elapsed / self._frontier.work
        if self._may_warn and self._forecaster.least_left() * pace > DAY:
            self._may_warn = False
            self._bar.clear()
            warnings.warn(
                "This exact search is on course to take days or longer. Lower nvmax, set a time_limit to get "
                'the best models found by then, or use a stepwise method such as method="seqrep".',
                LongSearchWarning,
                stacklevel=users_level(),
            )
        left = min(self._forecaster.likely_left() * pace, max(self._time_limit - elapsed, 0.0))
        if left < inf:
            self._bar.desc = f"about {_duration(left)} left"
            self._bar.n = min(elapsed / (elapsed + left), 0.99)
        self._bar.update(0)

    def close(self) -> None:
        self._forecaster.stop()
        if self._bar is not None:
            self._bar.close()


def _duration(seconds: float) -> str:
    if seconds > 1000 * 365 * DAY:
        return "1000+ years"
    for unit, length in ("years", 365 * DAY), ("days", DAY), ("hours", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{float(f'{seconds / length:.2g}'):g} {unit}"
    return f"{max(seconds, 1):.0f} s"
