"""A listed model as statsmodels results."""

from typing import Any

import numpy as np
import pandas as pd

from pyleaps.algebra.regression import Regression
from pyleaps.algebra.triangle import Triangle, column_norms
from pyleaps.design import RowChoice, Rows, from_formula
from pyleaps.design.formula_design import FormulaDesign
from pyleaps.errors import PyleapsError, listing
from pyleaps.result.outcome import Outcome
from pyleaps.result.prediction import target
from pyleaps.streaming import collect, is_stream


def rows_of(outcome: Outcome, data: Any) -> Rows:
    """The rows that the search would use of this data."""
    design, about = outcome.design, outcome.about
    if not isinstance(design, FormulaDesign) or design.formula is None:
        raise PyleapsError("data: only a search by formula can be refitted to other rows. Call refit(id).")
    if about.weighted and about.weights is None:
        raise PyleapsError("data: the search's weights were a vector. Give it the name of a column instead.")
    choice = RowChoice(about.weights, about.subset)
    data = collect(data) if is_stream(data) else data
    return from_formula(design.formula, data, choice, intercept=design.intercept, env=design.env)[1]


def refit(outcome: Outcome, model: int, rows: Rows) -> Any:
    """Aliased columns and rows of zero weight are left out, so the degrees of freedom are those of `lm`."""
    from statsmodels.regression import linear_model

    design = rows.design
    counted = slice(None) if rows.weights is None else np.flatnonzero(rows.weights)
    columns = _same_columns(outcome, model, rows)
    x, y = rows.matrix(counted, columns), target(rows)[counted]
    weights = None if rows.weights is None else rows.weights[counted]
    independent = Regression(Triangle.of_rows(x, y, weights), design.intercept).independent
    labels = outcome.labels(design.names, columns[independent])
    if not labels:
        raise PyleapsError(f"id: model {model + 1} has no coefficients, so there is nothing to refit.")

    x = np.column_stack([np.ones((len(x), int(design.intercept))), x[:, independent]])
    exog = pd.DataFrame(x, rows.index[counted], labels, copy=False)
    endog = pd.Series(y, exog.index, name=design.response_name, copy=True)
    if weights is None:
        results = _solved(linear_model.OLS(endog, exog, hasconst=design.intercept), linear_model.OLSResults)
    else:
        weighted = linear_model.WLS(endog, exog, weights, hasconst=design.intercept)
        results = _solved(weighted, linear_model.RegressionResults)
    return linear_model.RegressionResultsWrapper(results)


def _same_columns(outcome: Outcome, model: int, rows: Rows) -> np.ndarray:
    """Where a model's columns are among those of the rows, which may have other levels."""
    columns, names = outcome.columns_of(model), rows.design.names
    if names == outcome.design.names:
        return columns
    wanted = [outcome.design.names[column] for column in columns]
    if absent := [name for name in wanted if name not in names]:
        raise PyleapsError(f"data: these rows give no column {listing(absent)}, which the model holds.")
    return np.array([names.index(name) for name in wanted], dtype=np.intp)


def _solved(model: Any, results: type) -> Any:
    """What `model.fit()` does, but on columns of length 1: its cut-off would drop those in small units."""
    norms = column_norms(model.wexog)
    q, r = np.linalg.qr(model.wexog / norms)
    root_covariance = np.linalg.inv(r) / norms[:, None]
    model.pinv_wexog, model.rank = root_covariance @ q.T, len(norms)
    model.normalized_cov_params = root_covariance @ root_covariance.T
    model.wexog_singular_values = np.linalg.svd(r * norms, compute_uv=False)
    coefficients = np.linalg.solve(r, q.T @ model.wendog) / norms
    return results(model, coefficients, normalized_cov_params=model.normalized_cov_params)
