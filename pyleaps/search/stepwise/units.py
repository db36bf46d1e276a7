"""Which subsets are allowed, and their RSS straight from the triangle."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyleaps.algebra.dependence import independent_columns
from pyleaps.algebra.problem import Problem
from pyleaps.algebra.triangle import triangle_of_columns
from pyleaps.arrays import Bools, Floats, Ints
from pyleaps.search.goal import Goal

Subset = tuple[int, ...]  # units, ascending


class Scored(NamedTuple):
    subset: Subset
    rss: float
    rank: int


class Layout:
    """Where each unit's columns lie in a matrix."""

    def __init__(self, widths: Ints) -> None:
        self.widths = widths
        self.firsts = widths.cumsum() - widths
        # For each width above one: the units, and a row of columns for each.
        self.blocks = []
        for width in set(widths.tolist()) - {1}:
            units = np.flatnonzero(widths == width)
            self.blocks.append((units, self.firsts[units, None] + np.arange(width)))

    def columns_of(self, unit: int) -> range:
        first = self.firsts.item(unit)
        return range(first, first + self.widths.item(unit))


class Units(Layout):
    """The units of a problem."""

    def __init__(self, problem: Problem, goal: Goal) -> None:
        super().__init__(goal.starts[1:] - goal.starts[:-1])
        self.problem = problem
        self.count = goal.n_units
        pairs = [
            (unit, need) for unit, needs in enumerate(goal.needs or ()) for need in needs if need != unit
        ]
        self.needing, self.needed = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        self._fits: dict[Subset, Scored | None] = {}

    @cached_property
    def are_independent(self) -> bool:
        """If so, no subset is singular, and no column needs testing."""
        problem = self.problem
        return problem.most_rank == problem.n_columns and bool(
            independent_columns(problem.r, problem.noise)[0].all()
        )

    def mask(self, subset: Sequence[int]) -> Bools:
        inside = np.zeros(self.count, dtype=bool)
        inside[list(subset)] = True
        return inside

    def lacking(self, inside: Bools) -> Ints:
        """The units that need one outside the subset."""
        return self.needing[~inside[self.needed]]

    def held(self, inside: Bools) -> Ints:
        """The units that one inside the subset needs."""
        return self.needed[inside[self.needing]]

    def columns(self, units: Sequence[int]) -> Ints:
        if not self.blocks:
            return np.array(units, dtype=np.int64)
        return np.array([column for unit in units for column in self.columns_of(unit)], dtype=np.int64)

    def reduce(self, units: Sequence[int]) -> tuple[Bools, Floats]:
        """Which of their columns add rank, and the triangle of those and y."""
        with_y = np.append(self.columns(units), self.problem.n_columns)
        r = triangle_of_columns(self.problem.r, with_y)
        noise = np.zeros(len(with_y)) if self.are_independent else self.problem.noise[with_y]
        return independent_columns(r, noise)

    def fit_prefixes(self, units: Sequence[int]) -> tuple[Floats, Ints]:
        """The RSS and the rank of the first k units, for k from 0."""
        kept, r = self.reduce(units)
        ends = np.append(0, self.widths[list(units)].cumsum())
        ranks = np.append(0, kept.cumsum())[ends]
        return (r[::-1, -1] ** 2).cumsum()[::-1][ranks], ranks

    def fit(self, subset: Subset) -> Scored | None:
        """None unless each unit adds rank to those before it."""
        if subset not in self._fits:
            rss, ranks = self.fit_prefixes(subset)
            is_allowed = np.diff(ranks).all()
            self._fits[subset] = Scored(subset, float(rss[-1]), int(ranks[-1])) if is_allowed else None
        return self._fits[subset]
