"""The best subsets of each size among those that a search offers."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from pyleaps.arrays import Floats
from pyleaps.search.goal import Found, Goal
from pyleaps.search.stepwise.units import Scored, Units
from pyleaps.search.ties import exact_fit_rss, grade, grade_start


class Records:
    def __init__(self, units: Units, goal: Goal) -> None:
        self.units = units
        self.nbest = goal.nbest
        self.exact = exact_fit_rss(units.problem)
        sizes = range(goal.smallest, goal.largest + 1)
        self.by_size: dict[int, list[Scored]] = {size: [] for size in sizes}
        self.offer(Scored((), float(units.problem.base_rss > 0), 0))

    def offer(self, scored: Scored) -> None:
        """Offer a subset known to be allowed."""
        entries = self.by_size.get(len(scored.subset))
        if entries is None or any(entry.subset == scored.subset for entry in entries):
            return
        entries.append(scored if scored.rss > self.exact else scored._replace(rss=0.0))
        if len(entries) > 1:
            entries.sort(key=lambda entry: (grade(entry.rss), entry.subset))
            del entries[self.nbest :]

    def offer_many(self, size: int, rss: Floats, confirm: Callable[[int], Scored | None]) -> None:
        """Offer a subset for each finite `rss[i]`. `confirm(i)` builds only those that could be kept."""
        if size not in self.by_size:
            return
        hopeful = np.flatnonzero(rss < self._ceiling(size))
        order = hopeful[grade(np.where(rss[hopeful] > self.exact, rss[hopeful], 0)).argsort(kind="stable")]
        for scored in islice(filter(None, map(confirm, order.tolist())), self.nbest):
            self.offer(scored)

    def offer_prefixes(self, order: Sequence[int]) -> None:
        """Offer the first k units of an allowed subset, for every k that leaves no unit lacking another."""
        rss, ranks = self.units.fit_prefixes(order)
        inside = self.units.mask(())
        for size, unit in enumerate(order, 1):
            inside[unit] = True
            if rss[size] < self._ceiling(size) and not inside[self.units.lacking(inside)].any():
                self.offer(Scored(tuple(sorted(order[:size])), float(rss[size]), int(ranks[size])))

    def tie_limit(self, rss: float) -> float:
        """An RSS below this is no worse than the given one, to within rounding."""
        return max(grade_start(grade(rss) + 2), self.exact)

    def found(self) -> Found:
        entries = [entry for entries in self.by_size.values() for entry in entries]
        return Found(
            subsets=[entry.subset for entry in entries],
            rss=np.array([entry.rss for entry in entries]),
            ranks=np.array([entry.rank for entry in entries], dtype=np.int64),
            gaps=np.full(len(entries), np.nan),
        )

    def _ceiling(self, size: int) -> float:
        entries = self.by_size.get(size, [])
        return self.tie_limit(entries[-1].rss) if len(entries) == self.nbest else np.inf
