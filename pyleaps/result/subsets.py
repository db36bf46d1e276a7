"""The result of a search: its tables, and each listed model's coefficients and predictions."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from pyleaps.algebra.coefficients import Coefficients
from pyleaps.arrays import Ints
from pyleaps.checks import amount, flag, is_number, is_whole, shown
from pyleaps.design import Rows
from pyleaps.errors import PyleapsError
from pyleaps.result import prediction
from pyleaps.result.outcome import Outcome
from pyleaps.result.refit import refit, rows_of
from pyleaps.result.summary import Summary

T = TypeVar("T")


class Subsets(Summary):
    """The models that `regsubsets` or `select` found.

    Models are numbered from 1: by size and then by rank within the size or, from `select`, best first.
    That number is the `id`, which indexes every table and picks a model for `coef`, `predict` and `refit`.
    Where only one model is listed, its id may be left out.
    """

    __module__ = "pyleaps"  # the name by which pickles know the class

    def __init__(self, outcome: Outcome, rows: Rows | None) -> None:
        super().__init__(outcome)
        self._rows = rows

    def summary(self, all_best: bool = True, df: float | None = None) -> Summary:
        """The tables under R's options. Models keep their ids.

        `all_best=False` keeps the first model of each size. `df` replaces the rows less the intercept.
        """
        listed = None if flag("all_best", all_best) else self._models.leaders()
        if df is not None and not amount("df", df):
            raise PyleapsError("df: expected a positive number, got 0.")
        return Summary(
            self._outcome, listed, None if df is None else float(df) + self._outcome.design.intercept
        )

    @overload
    def coef(self, id: int | None = None) -> pd.Series: ...
    @overload
    def coef(self, id: Iterable[int]) -> list[pd.Series]: ...
    def coef(self, id: Any = None) -> Any:
        """A model's coefficients, NaN where aliased. A list of ids gives a list."""
        return self._for_each(id, self._coef)

    @overload
    def vcov(self, id: int | None = None) -> pd.DataFrame: ...
    @overload
    def vcov(self, id: Iterable[int]) -> list[pd.DataFrame]: ...
    def vcov(self, id: Any = None) -> Any:
        """The covariance matrix of a model's coefficients, as if it had been chosen in advance."""
        return self._for_each(id, self._vcov)

    def predict(self, id: int | None = None, newdata: Any = None) -> pd.Series:
        """A model's predictions on the index of `newdata`, or its fitted values.

        Only the model's own variables need be present. A row that lacks one of their values gets NaN.
        """
        outcome, model = self._outcome, self._position(id)
        if newdata is None:
            rows = self._own_rows("predict(id, newdata)")
            values = prediction.fitted_values(outcome, model, rows)
        else:
            rows = outcome.design.new_rows(newdata, outcome.columns_of(model))
            values = prediction.linear_predictor(rows, outcome.columns_of(model), *outcome.plane(model))
        return pd.Series(
            values if rows.offset is None else values + rows.offset, rows.index.copy(), copy=False
        )

    def mse(self, newdata: Any = None, y: Any = None, *, weights: Any = None) -> pd.Series:
        """Every model's mean squared error on held-out rows, or on the training rows with their weights.

        After a search on a matrix, call `mse(X, y)`. All models are scored on the same rows: those with the
        response and every variable that any of them uses. Held-out rows count equally, unless `weights`
        is given, as a vector or a column's name.
        """
        outcome, models = self._outcome, self._models
        if newdata is None:
            if y is not None or weights is not None:
                raise PyleapsError("y and weights belong to held-out rows: pass those as newdata.")
            return self._series("mse", models.rss / outcome.regression.triangle.total_weight)
        coefficients = Coefficients.of(outcome.regression, outcome.column_members, models.ranks)
        rows = outcome.design.new_rows(newdata, coefficients.columns, y=y, response=True)
        weights = prediction.held_out_weights(rows, newdata, weights)
        return self._series("mse", prediction.mean_squared_errors(coefficients, rows, weights))

    def refit(self, id: int | None = None, data: Any = None) -> Any:
        """A model as statsmodels results: OLS, or WLS after a weighted search.

        An offset is subtracted from the response, and aliased columns are left out. `data` gives the rows
        where the search kept none, or other rows to fit the model to. P-values from the rows that chose
        the model are too small.
        """
        model = self._position(id)
        rows = self._own_rows("refit(id, data)") if data is None else rows_of(self._outcome, data)
        if data is None:
            prediction.fitted_values(self._outcome, model, rows)  # raises if the rows have changed
        return refit(self._outcome, model, rows)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "rows": None if self._rows is None else self._rows.to_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._rows = None if state["rows"] is None else Rows.from_state(state["rows"], self._outcome.design)

    def _position(self, id: Any) -> int:
        count = len(self._listed)
        if id is None and count == 1:
            return 0
        if is_whole(id) and 1 <= id <= count:
            return int(id) - 1
        known = "The only id is 1" if count == 1 else f"Ids run from 1 to {count}"
        if is_number(id):
            raise PyleapsError(f"id: no model {shown(id)}. {known}: they number the listed models, as in R.")
        raise PyleapsError(
            f'id: the first argument is the number of a model, such as fit.best("bic"), '
            f"not {shown(id)}. {known}."
        )

    def _for_each(self, ids: Any, answer: Callable[[int], T]) -> T | list[T]:
        if np.iterable(ids) and not isinstance(ids, str):
            return [answer(self._position(id)) for id in ids]
        return answer(self._position(ids))

    def _coef(self, model: int) -> pd.Series:
        columns = self._outcome.columns_of(model)
        return pd.Series(
            self._outcome.regression.fit(columns).coefficients, self._labels(columns), copy=False
        )

    def _vcov(self, model: int) -> pd.DataFrame:
        outcome, columns = self._outcome, self._outcome.columns_of(model)
        fit, labels = outcome.regression.fit(columns, with_covariance=True), self._labels(columns)
        root = fit.root_covariance * np.sqrt(fit.rss / (self.nobs - fit.rank or np.nan))
        return pd.DataFrame(root @ root.T, labels, labels)

    def _labels(self, columns: Ints) -> pd.Index:
        return self._all_labels.take(np.append(0, columns + 1) if self._outcome.design.intercept else columns)

    @cached_property
    def _all_labels(self) -> pd.Index:
        """Making an Index of text costs as much as fitting a model, so each model takes from this one."""
        names = self._outcome.design.names
        return pd.Index(self._outcome.labels(names, np.arange(len(names))))

    def _own_rows(self, way_out: str) -> Rows:
        if self._rows is None:
            raise PyleapsError(
                f"This search kept no rows, as it streamed them or ran in an estimator. Pass them: {way_out}."
            )
        return self._rows
