"""The coefficients of many models at once, for scoring them all on other rows."""

from dataclasses import dataclass

import numpy as np

from pyleaps.algebra.regression import Regression
from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Coefficients:
    columns: Ints  # those that any of the models uses
    slopes: Floats  # (columns, models); 0 where a column is absent or aliased
    constants: Floats  # (models,)

    @classmethod
    def of(cls, regression: Regression, members: Bools, ranks: Ints) -> "Coefficients":
        """`members` marks each model's columns, and `ranks` count its coefficients with the intercept."""
        from scipy.linalg import lapack

        columns = np.flatnonzero(members.any(axis=0))
        x, y = regression.r[:, columns], regression.r[:, -1]
        slopes = np.zeros((len(columns), len(members)))
        for model, (holds, rank) in enumerate(zip(members[:, columns], ranks.tolist(), strict=True)):
            (own,) = holds.nonzero()
            if rank - regression.intercept < len(own):
                fit = regression.fit(columns[own])
                slopes[own, model] = np.nan_to_num(fit.coefficients[regression.intercept :])
            elif len(own):
                slopes[own, model] = lapack.dgels(x[:, own], y)[1][: len(own)]

        means = regression.triangle.means
        constants = means[-1] - means[columns] @ slopes if regression.intercept else np.zeros(len(members))
        return cls(columns, slopes, constants)

    def mean_squared_errors(self, rows: Triangle) -> Floats:
        """Each model's weighted mean squared error on the rows that a triangle summarises."""
        return rows.squared_errors(self.columns, self.slopes, self.constants) / rows.total_weight
