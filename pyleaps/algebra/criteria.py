"""The numbers by which models of different sizes are compared, as R's `summary.regsubsets` defines them.

`rank` is a model's number of coefficients, the intercept included.
"""

import math
from dataclasses import dataclass

import numpy as np

from pyleaps.algebra.regression import Regression
from pyleaps.arrays import Floats, Ints

CRITERIA = ("bic", "aic", "cp", "adjr2")
# A factor of exp(600) outweighs any ratio of two RSS, and is still a finite number.
_LARGEST_EXPONENT = 600


@dataclass(frozen=True)
class Criteria:
    regression: Regression
    n: float  # the rows, unless the user says otherwise

    @property
    def nullrss(self) -> float:
        return self._beyond_rounding(self.regression.nullrss)

    @property
    def variance(self) -> float:
        """The residual variance of the model on every column; NaN if that model fits exactly."""
        rss, df = self._beyond_rounding(self.regression.full_rss), self.n - self.regression.rank
        return rss / df if rss and df > 0 else math.nan

    def rsq(self, rss: Floats) -> Floats:
        return 1 - self._unexplained(rss)

    def adjr2(self, rss: Floats, rank: Ints) -> Floats:
        df = np.where(rank < self.n, self.n - rank, np.nan)
        return 1 - self._unexplained(rss) * (self.n - self.regression.intercept) / df

    def cp(self, rss: Floats, rank: Ints) -> Floats:
        return rss / self.variance - (self.n - 2 * rank)

    def aic(self, rss: Floats, rank: Ints) -> Floats:
        return self._deviance(rss) + 2 * rank

    def bic(self, rss: Floats, rank: Ints) -> Floats:
        return self._deviance(rss) + rank * math.log(self.n)

    def penalty(self, criterion: str | float, ranks: Ints, unit_rss: float) -> tuple[Floats, Floats]:
        """`scale` and `shift` by rank, such that `rss / unit_rss * scale + shift` orders as the criterion.

        A number c stands for the criterion `n log(rss) + c rank`. The first rank pays no penalty.
        """
        ranks = np.minimum(ranks, max(self.n - 1, ranks[0]))
        added = ranks - ranks[0]
        scale, shift = np.ones(len(ranks)), np.zeros(len(ranks))
        if criterion == "cp":
            shift = 2 * added * self.variance / unit_rss
        elif criterion == "adjr2":
            scale = (self.n - ranks[0]) / (self.n - ranks)
        else:
            cost = (
                {"aic": 2.0, "bic": math.log(self.n)}[criterion] if isinstance(criterion, str) else criterion
            )
            scale = np.exp(np.minimum(added * (cost / self.n), _LARGEST_EXPONENT))
        return scale, shift

    def _unexplained(self, rss: Floats) -> Floats:
        return rss / (self.nullrss or math.nan)

    def _deviance(self, rss: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return self.n * np.log(self._unexplained(rss))

    def _beyond_rounding(self, rss: float) -> float:
        return rss if math.sqrt(rss) > self.regression.noise[-1] else 0.0
