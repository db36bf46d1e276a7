"""Backward elimination: delete the unit whose loss raises the RSS least.

Deleting columns takes out of the fit the span of their *duals*, the vectors orthogonal to all the other
columns. So the cost of a deletion is the gain from adding duals, and a `Span` of duals keeps the count.
"""

import numpy as np

from pyleaps.algebra.dependence import independent_columns
from pyleaps.algebra.problem import Problem
from pyleaps.algebra.triangle import upper_triangle
from pyleaps.arrays import Floats
from pyleaps.search.goal import Found, Goal
from pyleaps.search.stepwise.model import Model
from pyleaps.search.stepwise.records import Records
from pyleaps.search.stepwise.selection import first_units, greedy_steps
from pyleaps.search.stepwise.span import Span, left_inverse
from pyleaps.search.stepwise.units import Layout, Units

# Duals carry rounding in proportion to their first length, so they are rebuilt once its square shrinks so.
WORN = 1e-6


def backward(problem: Problem, goal: Goal) -> Found:
    units = Units(problem, goal)
    records = Records(units, goal)
    survivors, deleted = _start(units, records), []
    if not goal.nested:
        records.offer_prefixes(survivors[: goal.largest])
    duals = None
    while len(survivors) > max(goal.smallest, 1):
        if duals is None or duals.is_worn:
            duals = Duals(units, survivors)
        unit = duals.delete_cheapest(records)
        is_shown = survivors.index(unit) < goal.largest
        survivors.remove(unit)
        deleted.append(unit)
        if is_shown and not goal.nested:
            records.offer_prefixes(survivors[: goal.largest])
    records.offer_prefixes((survivors + deleted[::-1])[: goal.largest])
    return records.found()


def _start(units: Units, records: Records) -> list[int]:
    """Every unit if that is allowed. Otherwise, of the many subsets that fit as well, forward selection's.

    Dropping the later of dependent columns unseen could throw away the best predictor of all.
    """
    everything = list(range(units.count))
    if units.are_independent or units.fit(tuple(everything)):
        return everything
    model = Model(units, units.count)
    for _ in greedy_steps(model, records, units.count):
        pass
    if not units.blocks and not len(units.needing):
        return model.members
    # Among terms, an early choice can shut out one that adds rank.
    in_order = sorted(first_units(units, units.count))
    return max(model.members, in_order, key=lambda subset: (units.fit_prefixes(subset)[1][-1], len(subset)))


class Duals:
    """The cost of each deletion from a subset, kept up to date as units leave."""

    def __init__(self, units: Units, members: list[int]) -> None:
        self.units = units
        self.members = np.array(members)
        self.inside = units.mask(members)
        kept, r = units.reduce(members)
        owners = np.repeat(np.arange(len(members)), units.widths[members])
        self.layout = Layout(np.bincount(owners[kept], minlength=len(members)))
        self.rss = float(r[-1, -1] ** 2)
        self.span = Span(np.column_stack([left_inverse(r[:-1, :-1]).T, r[:-1, -1]]), None, len(r) - 1)
        self.worn_below = WORN * self.span.left[:-1]
        self.barred = np.zeros(len(members))  # infinite once a member has left

        columns = units.columns(members)
        is_spare = ~kept & units.problem.r[:, columns].any(axis=0)
        self.spare_owners = owners[is_spare]
        if is_spare.any():
            self.spare_slopes = np.linalg.lstsq(
                units.problem.r[:, columns[kept]], units.problem.r[:, columns[is_spare]], rcond=0
            )[0]
            noise = units.problem.noise[columns]
            self.spare_noise = noise[is_spare] + noise[kept] @ np.abs(self.spare_slopes)

    @property
    def is_worn(self) -> bool:
        return bool(len(self.spare_owners) or np.count_nonzero(self.span.left[:-1] < self.worn_below))

    def delete_cheapest(self, records: Records) -> int:
        """Of equal deletions the last is made, which leaves the subset that comes first."""
        scores = self.rss + self._costs() + self.barred
        if len(self.units.needing):
            scores[np.searchsorted(self.members, self.units.held(self.inside))] = np.inf
        position = int((scores < records.tie_limit(scores.item(scores.argmin()))).nonzero()[0][-1])
        self.rss = scores.item(position)
        self.barred[position] = np.inf
        for column in self.layout.columns_of(position):
            self.span.add(column)
        unit = self.members.item(position)
        self.inside[unit] = False
        return unit

    def _costs(self) -> Floats:
        costs = self.span.gains()
        if self.layout.blocks:
            costs = np.append(costs, 0)[self.layout.firsts]
            for wide, blocks in self.layout.blocks:
                costs[wide] = self.span.try_blocks(blocks)[0]
        if len(self.spare_owners):
            costs = np.array([self._cost_with_spares(position) for position in range(len(self.members))])
        return costs

    def _cost_with_spares(self, position: int) -> float:
        """An aliased column of another unit may take over a direction that the deletion frees."""
        columns = self.layout.columns_of(position)
        freed, r = np.linalg.qr(self.span.vectors[columns].T)
        others = self.spare_owners != position
        spares = np.linalg.solve(r.T, self.spare_slopes[columns][:, others])
        triangle = upper_triangle(np.column_stack([spares, self.span.vectors[-1] @ freed]))
        return float(independent_columns(triangle, self.spare_noise[others])[1][-1, -1] ** 2)
