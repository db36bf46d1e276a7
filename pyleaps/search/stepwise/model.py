"""A subset that can grow, and the RSS of the subsets one step from it."""

from bisect import insort
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

import numpy as np

from pyleaps.arrays import Floats, Ints
from pyleaps.search.stepwise.span import SHRUNK, Span
from pyleaps.search.stepwise.units import Scored, Units


class Model:
    """An RSS is infinite where the step would break a need or bring in a unit that adds no rank."""

    def __init__(self, units: Units, largest: int, members: Sequence[int] = ()) -> None:
        problem = units.problem
        self.units = units
        self.members = sorted(members)
        self.inside = units.mask(members)
        capacity = min(problem.most_rank, largest * int(units.widths.max(initial=0)))
        self.span = Span(problem.r, None if units.are_independent else problem.noise, capacity)
        if members:
            columns = units.columns(self.members)
            if units.blocks and not units.are_independent:
                columns = columns[units.reduce(self.members)[0]]
            self.span.start_with(columns[:capacity])

    def add(self, unit: int) -> None:
        insort(self.members, unit)
        self.inside[unit] = True
        for column in self.units.columns_of(unit):
            self.span.add(column)

    def with_unit(self, unit: int) -> Self:
        larger = copy(self)
        larger.members, larger.inside, larger.span = self.members.copy(), self.inside.copy(), self.span.copy()
        larger.add(unit)
        return larger

    def confirm_addition(self, additions: Floats, unit: int) -> Scored | None:
        """The subset with this unit, refitted if dependence could mislead the span; None if not allowed."""
        units, subset = self.units, tuple(sorted([*self.members, unit]))
        if units.are_independent or (not units.blocks and self.span.is_far_from(unit)):
            return Scored(subset, additions.item(unit), len(self.span.columns) + units.widths.item(unit))
        return units.fit(subset)

    def additions(self) -> Floats:
        """The RSS after adding each unit."""
        rss = self._additions()
        if len(self.units.needing):
            rss[self.units.lacking(self.inside)] = np.inf
        return rss

    def first_addition(self, order: Iterable[int]) -> tuple[int, Scored] | None:
        """The first of these units that may enter."""
        additions = self.additions()
        for unit in order:
            if additions[unit] < np.inf and (scored := self.confirm_addition(additions, unit)):
                return unit, scored
        return None

    def swaps(self) -> tuple[Floats, Floats]:
        """The RSS without each member; and, a row for each, with every other unit in its place."""
        without, table = self._swaps_by_refitting() if self.units.blocks else self._swaps_by_turning()
        table[:, self.inside] = np.inf
        units = self.units
        if len(units.needing):
            table[:, units.lacking(self.inside)] = np.inf
            table[np.searchsorted(self.members, units.held(self.inside))] = np.inf
            is_met = self.inside[units.needed]
            table[np.searchsorted(self.members, units.needed[is_met]), units.needing[is_met]] = np.inf
        return without, table

    def _additions(self) -> Floats:
        span, units = self.span, self.units
        if span.is_full:
            return np.full(units.count, np.inf)
        rss = span.rss - span.gains()
        close: Ints = (rss < SHRUNK * span.rss).nonzero()[0]
        if len(close):
            rss[close] = span.try_blocks(close[:, None])[1]
        is_spanned = span.left[:-1] == np.inf
        rss[is_spanned] = np.inf
        if units.blocks:
            rss = rss[units.firsts]
            for wide, blocks in units.blocks:
                is_open = ~is_spanned[blocks].all(axis=1)
                rss[wide[is_open]] = span.try_blocks(blocks[is_open])[1]
        return rss

    def _swaps_by_refitting(self) -> tuple[Floats, Floats]:
        without, table = np.empty(len(self.members)), np.empty((len(self.members), self.units.count))
        for row, unit in enumerate(self.members):
            rest = Model(self.units, len(self.members), [other for other in self.members if other != unit])
            without[row], table[row] = rest.span.rss, rest._additions()
        return without, table

    def _swaps_by_turning(self) -> tuple[Floats, Floats]:
        """All swaps of single columns at once.

        Dropping a column frees one direction, and a candidate brings another. A swap fits y in the plane
        of the two only along the candidate, so it loses y's part across the candidate.
        """
        span = self.span
        freed = span.duals()[np.argsort(span.columns)]
        freed = freed / np.linalg.norm(freed, axis=1, keepdims=True) @ span.coordinates
        x_freed, y_freed = freed[:, :-1], freed[:, -1:]
        x_brought = np.sqrt(np.where(np.isinf(span.left[:-1]), 1, span.left[:-1]))
        y_brought = span.products[:-1] / x_brought
        lost = (y_freed * x_brought - x_freed * y_brought) ** 2 / (x_freed**2 + x_brought**2)
        return span.rss + y_freed[:, 0] ** 2, self._additions() + lost
