"""Least squares on any subset of the columns, from their triangle alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyleaps.algebra.dependence import independent_columns
from pyleaps.algebra.triangle import BLOCK_ROWS, Triangle, column_norms, upper_triangle
from pyleaps.arrays import Bools, Floats, Ints

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Fit:
    """One model. Both arrays start with the intercept, if there is one, and hold NaN for aliased columns."""

    coefficients: Floats
    root_covariance: Any  # if asked for; times its own transpose, this is inv(X'WX)
    rss: float
    rank: int  # the intercept included


class Regression:
    """A triangle, with the intercept projected out of it or left out of the models."""

    def __init__(self, triangle: Triangle, intercept: bool) -> None:
        self.triangle = triangle
        self.intercept = intercept
        self.n = triangle.n
        if not intercept:
            self.r = upper_triangle(triangle.around(np.zeros_like(triangle.origin))[:, 1:])
        elif len(triangle.r) > 1:
            self.r = triangle.r[1:, 1:]
        else:
            self.r = np.zeros_like(triangle.r[:, 1:])
        self.norms = column_norms(self.r)
        self.nullrss = float(self.norms[-1]) ** 2
        # The data were rounded as they stand, uncentred; the sums that made the triangle, once centred.
        level = np.abs(triangle.r[0, 1:] + triangle.r[0, 0] * triangle.origin)
        self.noise = EPSILON * (16 * level + (16 + 2 * np.sqrt(min(self.n, BLOCK_ROWS))) * self.norms)

    @cached_property
    def _reduced(self) -> tuple[Bools, Floats]:
        return independent_columns(self.r, self.noise)

    @property
    def independent(self) -> Bools:
        """Which columns are not combinations of the intercept and earlier columns."""
        return self._reduced[0]

    @property
    def rank(self) -> int:
        """The rank of the model on every column, its intercept included."""
        return int(self.independent.sum()) + self.intercept

    @property
    def full_rss(self) -> float:
        return float(self._reduced[1][-1, -1] ** 2)

    def fit(self, columns: Ints, with_covariance: bool = False) -> Fit:
        """Regress y on these columns. As in `lm`, a column that depends on earlier ones is aliased."""
        with_y = np.append(columns, len(self.noise) - 1)
        kept, r = independent_columns(upper_triangle(self.r[:, with_y]), self.noise[with_y])
        rank = len(r) - 1
        identity = np.eye(rank, rank if with_covariance else 0)
        solved = np.linalg.solve(r[:rank, :rank], np.column_stack([r[:rank, rank], identity]))
        if self.intercept:
            solved = self._with_intercept(solved, columns[kept])
            kept = np.append(True, kept)
        padded = np.full((len(kept), solved.shape[1]), np.nan)
        padded[kept] = solved
        return Fit(
            padded[:, 0].copy(),
            padded[:, 1:] if with_covariance else None,
            float(r[rank, rank] ** 2),
            rank + self.intercept,
        )

    def _with_intercept(self, solved: Floats, columns: Ints) -> Floats:
        """The fitted plane passes through the means, where its height is independent of the slopes."""
        means = self.triangle.means
        full = np.zeros((len(solved) + 1, solved.shape[1] + 1))
        full[1:, :-1] = solved
        full[0, :-1] = -means[columns] @ solved
        full[0, 0] += means[-1]
        full[0, -1] = 1 / self.triangle.r[0, 0]
        return full
