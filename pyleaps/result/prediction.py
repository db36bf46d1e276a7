"""Models applied to rows: predictions and held-out errors."""

from typing import Any

import numpy as np

from pyleaps.algebra.coefficients import Coefficients
from pyleaps.algebra.triangle import BLOCK_ROWS, column_norms
from pyleaps.arrays import Floats, Ints
from pyleaps.design import RowChoice, Rows
from pyleaps.design.choice import choose
from pyleaps.design.evaluation import Scope
from pyleaps.design.frames import Table, as_table, is_frame
from pyleaps.errors import PyleapsError
from pyleaps.result.outcome import Outcome


def target(rows: Rows) -> Floats:
    """What the columns are to explain: the response less its offset."""
    return rows.response if rows.offset is None else rows.response - rows.offset


def linear_predictor(rows: Rows, columns: Ints, constant: float, slopes: Floats) -> Floats:
    """A model's predictions, without their offset."""
    values = np.full(len(rows), constant)
    for block in _blocks(rows):
        values[block] += np.einsum("ij,j->i", rows.matrix(block, columns), slopes)  # BLAS may skip NaN * 0
    return values


def fitted_values(outcome: Outcome, model: int, rows: Rows) -> Floats:
    """Without their offset. Large data is not copied, so make sure that it still gives the model's RSS."""
    regression, columns = outcome.regression, outcome.columns_of(model)
    constant, slopes = outcome.plane(model)
    values = linear_predictor(rows, columns, constant, slopes)
    residuals = target(rows) - values
    if rows.weights is not None:
        residuals *= np.sqrt(rows.weights)
    change = abs(column_norms(residuals[:, None])[0] - np.sqrt(outcome.models.rss[model]))
    rounding = regression.noise[-1] + regression.noise[columns] @ np.abs(slopes)
    if not change <= 1e-9 * regression.norms[-1] + 100 * rounding:
        raise PyleapsError(
            "The data has been changed since the search, which keeps no copy of large data. "
            "Search again, or pass the rows: predict(id, newdata) or refit(id, data)."
        )
    return values


def mean_squared_errors(coefficients: Coefficients, rows: Rows, weights: Floats) -> Floats:
    """Each model's error on the rows that all of them can predict, so that the errors can be compared."""
    y = target(rows)
    sums, total_weight = np.zeros(len(coefficients.constants)), 0.0
    for block in _blocks(rows):
        x = rows.matrix(block, coefficients.columns)
        complete = ~(np.isnan(x).any(axis=1) | np.isnan(y[block]))
        residuals = y[block][complete, None] - coefficients.constants - x[complete] @ coefficients.slopes
        sums += weights[block][complete] @ residuals**2
        total_weight += weights[block][complete].sum()
    if not total_weight:
        raise PyleapsError("newdata has no complete row: one with the response and the models' variables.")
    return sums / total_weight


def held_out_weights(rows: Rows, newdata: Any, weights: Any) -> Floats:
    """Weights in any form that a search takes. A missing one is 0."""
    table = as_table(newdata) if is_frame(newdata) else Table.of_vectors({}, len(rows))
    chosen = choose(Scope(table, None), RowChoice(weights), {})
    values = np.zeros(len(rows))
    values[slice(None) if chosen.kept is None else chosen.kept] = 1 if weights is None else chosen.weights
    return values


def _blocks(rows: Rows) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, len(rows), BLOCK_ROWS)]
