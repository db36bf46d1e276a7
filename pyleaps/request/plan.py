"""A search, stated once for a design and run on any summary of its rows."""

import math
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from pyleaps.algebra.criteria import Criteria
from pyleaps.algebra.problem import Problem
from pyleaps.algebra.regression import Regression
from pyleaps.arrays import Ints
from pyleaps.errors import PyleapsError
from pyleaps.request.candidates import Candidates
from pyleaps.request.options import Options
from pyleaps.result.records import Models
from pyleaps.search import stepwise
from pyleaps.search.goal import Found, Goal, Penalty
from pyleaps.search.schedule import Schedule
from pyleaps.search.ties import grade

MOST_MODELS = 2_000_000


@dataclass(frozen=True)
class Plan:
    candidates: Candidates
    options: Options

    def __post_init__(self) -> None:
        nvmax, noun = self.options.nvmax, self.candidates.units.noun
        if self._n_base + len(self.candidates.free) < self.smallest:
            raise PyleapsError(
                f"nvmin={self.options.nvmin}, but a model can hold {self._n_allowed} {noun} at most."
                if self.options.nvmin > max(self._n_allowed, 1)
                else f"force_in and force_out leave no {noun} to choose from. Free at least one."
            )
        if nvmax is not None and nvmax < self.smallest:
            raise PyleapsError(
                f"nvmax={nvmax} leaves no room: it counts forced {noun} too, and every model holds "
                f"{self._n_base} of those. Raise nvmax to {self.smallest} or more."
            )

    @property
    def smallest(self) -> int:
        """The smallest size listed. As in R, the forced units alone are no model, unless nvmin is 0."""
        n_forced = int(self.candidates.units.forced_in.sum())
        skips_forced = self.options.criterion is None and self.options.nvmin > 0
        return max(self.options.nvmin, self._n_base, n_forced + skips_forced)

    @property
    def _n_base(self) -> int:
        return int(self.candidates.base.sum())

    @property
    def _n_allowed(self) -> int:
        return self._n_base + len(self.candidates.free)

    def run(self, regression: Regression, schedule: Schedule) -> Models:
        """Where the rows' rank falls short of the smallest size, this lists the largest size they allow."""
        base, (free, starts) = self.candidates.base_columns, self.candidates.free_columns()
        if self.options.method == "backward":
            _check_rows_for_backward(len(base) + len(free), regression.n)
        problem = Problem.of(regression, base, free)
        base_rank = problem.base_rank + regression.intercept
        goal = self._goal(starts, problem)
        if (criterion := self.options.criterion) is not None:
            widest = np.sort(np.diff(starts))[::-1][: goal.largest].sum()
            self._check_rows_for_criterion(regression, base_rank + min(widest, problem.most_rank))
            goal = replace(goal, penalty=_penalty(criterion, regression, problem, goal))
        found = _search(self.options.method, problem, goal, schedule)

        members = np.tile(self.candidates.base, (len(found.subsets), 1))
        models = np.arange(len(members)).repeat([len(subset) for subset in found.subsets])
        members[models, self.candidates.free[np.fromiter(chain(*found.subsets), dtype=np.intp)]] = True
        largest = self._n_base + (goal.largest if goal.penalty else max(map(len, found.subsets), default=0))
        return Models(members, found.rss * problem.base_rss, found.ranks + base_rank, found.gaps, largest)

    def _goal(self, starts: Ints, problem: Problem) -> Goal:
        options, n_free, n_base = self.options, len(self.candidates.free), self._n_base
        largest = min((options.nvmax or self._n_allowed) - n_base, n_free, problem.most_rank)
        smallest = min(self.smallest - n_base, largest)
        return Goal(
            starts=starts,
            smallest=smallest,
            largest=largest,
            nbest=_feasible_nbest(options, n_free, range(smallest, largest + 1)),
            needs=self.candidates.needs,
            tolerance=options.tolerance,
            nested=options.nested,
        )

    def _check_rows_for_criterion(self, regression: Regression, most_rank: int) -> None:
        n = regression.n
        if self.options.criterion == "cp" and math.isnan(Criteria(regression, n).variance):
            raise PyleapsError(
                f'criterion: "cp" needs the residual variance of the model on every column, which fits '
                f'these {n} rows exactly. Use "bic", with an nvmax well below the number of rows.'
            )
        if most_rank >= n:
            raise PyleapsError(
                f"Too few rows for a criterion to choose the size: a model with {n} coefficients fits these "
                f"{n} rows exactly and would always win. Pass an nvmax well below the number of rows."
            )


def _check_rows_for_backward(n_columns: int, n_rows: int) -> None:
    if n_columns >= n_rows:
        raise PyleapsError(
            f'method: "backward" starts from the model on every column, and {n_columns} columns need more '
            f'rows than these {n_rows}. Use "forward", "seqrep" or "exhaustive".'
        )


def _feasible_nbest(options: Options, n_free: int, sizes: range) -> int:
    """A huge `nbest` is how R users ask for every subset, so only the models that exist are counted."""
    if (nbest := options.listed_per_size) == 1:
        return 1
    counts = [min(math.comb(n_free, size), nbest) for size in sizes]
    if sum(counts) > MOST_MODELS:
        raise PyleapsError(f"nbest={nbest} would list over {MOST_MODELS:,} models. Lower nbest or nvmax.")
    return max(counts) if options.criterion is None else min(nbest, sum(counts))


def _penalty(criterion: str | float, regression: Regression, problem: Problem, goal: Goal) -> Penalty:
    added = np.arange(problem.n_columns + 1).clip(goal.smallest, max(problem.most_rank, goal.smallest))
    ranks = added + problem.base_rank + regression.intercept
    return Penalty(*Criteria(regression, regression.n).penalty(criterion, ranks, problem.base_rss or 1.0))


def _search(method: str, problem: Problem, goal: Goal, schedule: Schedule) -> Found:
    if method == "exhaustive":
        from pyleaps.search.exhaustive import exhaustive

        return exhaustive(problem, goal, schedule)
    search = {"forward": stepwise.forward, "backward": stepwise.backward, "seqrep": stepwise.seqrep}[method]
    found = search(problem, goal)
    if goal.penalty is None:
        return found
    scores = found.rss * goal.penalty.scale[found.ranks] + goal.penalty.shift[found.ranks]
    best = np.lexsort((found.ranks, grade(scores)))[: goal.nbest]
    return Found([found.subsets[i] for i in best], found.rss[best], found.ranks[best], found.gaps[best])
