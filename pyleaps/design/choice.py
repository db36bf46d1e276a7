"""RowChoice: which rows a search uses, and with what weights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyleaps.design.column_types import as_vector
from pyleaps.design.evaluation import Scope
from pyleaps.design.frames import Table, check_alignment
from pyleaps.design.parser import parse_expression
from pyleaps.design.vectors import Vector
from pyleaps.errors import FormulaError, PyleapsError, listing

_SCAN_ROWS = 2**13


@dataclass(frozen=True, eq=False)
class RowChoice:
    """`weights` is a vector, or text: a column's name or an R expression.

    `subset` is a boolean mask, R's row numbers (from 1; negative to leave out) or an R expression.
    """

    weights: Any = None
    subset: Any = None
    na_action: str = "omit"

    def __post_init__(self) -> None:
        if self.na_action not in ("omit", "fail", "na.omit", "na.fail"):
            raise PyleapsError(f'na_action must be "omit" or "fail", not {self.na_action!r}.')


class Chosen(NamedTuple):
    kept: np.ndarray | None  # positions; None for every row in order
    weights: np.ndarray | None  # of the kept rows
    n_missing: int
    gaps: dict[str, int]  # how many of the selected rows each variable is missing in

    def take(self, values: np.ndarray) -> np.ndarray:
        return values if self.kept is None else values[self.kept]

    def rows_of(self, vector: Vector) -> Vector:
        return vector if self.kept is None else vector.take(self.kept)

    def n_kept(self, table: Table) -> int:
        return table.n_rows if self.kept is None else len(self.kept)

    def has_weight(self) -> bool:
        return self.weights is None or bool(self.weights.any())


EVERY_ROW = Chosen(None, None, 0, {})


def choose(
    scope: Scope, choice: RowChoice, variables: Mapping[str, Vector], finite: Iterable[str] = ()
) -> Chosen:
    """Apply `subset`, then drop the rows that miss a variable. Those named in `finite` must be so."""
    table = scope.table
    weights = None if choice.weights is None else _weights(scope, choice.weights)
    selected = None if choice.subset is None else _selected(scope, choice.subset)
    if weights is not None:
        variables, finite = {**variables, "weights": weights}, [*finite, "weights"]
    doubtful = _doubtful(variables, table.n_rows)
    kept, n_missing, gaps = selected, 0, {}
    if doubtful:
        rows = slice(None) if selected is None else selected
        incomplete = np.zeros(table.n_rows if selected is None else len(selected), dtype=bool)
        for label, vector in doubtful.items():
            missing = vector.missing()[rows]
            if count := np.count_nonzero(missing):
                gaps[label] = int(count)
                incomplete |= missing
        if gaps and choice.na_action.endswith("fail"):
            raise PyleapsError(
                f'There are missing values in {listing(gaps)}. Drop their rows with na_action="omit".'
            )
        if gaps:
            kept = np.flatnonzero(~incomplete) if selected is None else selected[~incomplete]
            n_missing = len(incomplete) - len(kept)
        for label in finite:
            if label in doubtful:
                _refuse_any(np.isinf(doubtful[label].values), kept, table, f"{label} has an infinite value")
    chosen = Chosen(kept, None, n_missing, gaps)
    if weights is None:
        return chosen
    _refuse_any(weights.values < 0, kept, table, "weights has a negative value")
    return chosen._replace(weights=chosen.take(weights.values).astype(float))


def require_rows(n_given: int, n_kept: int, gaps: Mapping[str, int], any_weight: bool) -> None:
    if not n_given:
        raise PyleapsError("The data is empty: it has no rows.")
    if not n_kept and gaps:
        worst = max(gaps, key=gaps.__getitem__)
        raise PyleapsError(
            f"No rows are left: every row has a missing value. {worst} is missing in {gaps[worst]:,} of them."
        )
    if not n_kept:
        raise PyleapsError("No rows are left: subset selects none.")
    if not any_weight:
        raise PyleapsError("No rows are left: all weights are zero.")


def _doubtful(variables: Mapping[str, Vector], n_rows: int) -> dict[str, Vector]:
    """The variables that may have a missing or infinite value. A sum finds out with no copy."""
    doubtful = {label for label, v in variables.items() if v.is_coded and v.values.min(initial=0) < 0}
    floats = {label: v.values for label, v in variables.items() if v.values.dtype.kind == "f"}
    # Columns that are slices of one row-major array share cache lines, so those go by blocks of rows.
    step = max(n_rows, 1) if all(values.flags.forc for values in floats.values()) else _SCAN_ROWS
    with np.errstate(all="ignore"):
        for start in range(0, n_rows, step):
            sums = [np.add.reduce(values[start : start + step], axis=None) for values in floats.values()]
            doubtful.update(label for label, total in zip(floats, sums, strict=True) if not isfinite(total))
    return {label: vector for label, vector in variables.items() if label in doubtful}


def _refuse_any(wrong: np.ndarray, kept: np.ndarray | None, table: Table, problem: str) -> None:
    wrong = wrong if kept is None else wrong[kept]
    if wrong.any():
        first = np.argwhere(wrong)[0, 0]
        position = int(first if kept is None else kept[first])
        labelled = table.index is not None and table.index[position] != position
        label = f" (index {table.index[position]})" if labelled and table.index is not None else ""
        raise PyleapsError(f"{problem} in row {position + 1}{label}. Correct it, or leave the row out.")


def value_of(scope: Scope, text: str, argument: str) -> Vector:
    """The column of this name, or else the value of this expression."""
    if text in scope.table:
        return scope.table[text]
    try:
        return scope.value(parse_expression(text))
    except FormulaError as error:
        raise FormulaError(f"{argument}: {error}") from error.__cause__


def _weights(scope: Scope, weights: Any) -> Vector:
    table = scope.table
    if isinstance(weights, str) or (isinstance(weights, int) and weights in table.labels):
        weights = value_of(scope, str(weights), "weights")
    vector = table.beside(weights, "weights")
    if vector.is_coded or vector.values.ndim != 1:
        raise PyleapsError("weights must be one number per row, or the name of a numeric column.")
    return vector


def _selected(scope: Scope, subset: Any) -> np.ndarray:
    table = scope.table
    vector = value_of(scope, subset, "subset") if isinstance(subset, str) else as_vector(subset, "subset")
    if vector.kind == "logical":
        table.beside(vector, "subset")
        check_alignment(subset, table.index, "subset")
        return np.flatnonzero(vector.values == 1)
    numbers = row_numbers(vector if isinstance(subset, str) else subset, table.n_rows)
    if len(numbers) and numbers[0] < 0:
        return np.delete(np.arange(table.n_rows), -numbers - 1)
    return numbers - 1


def row_numbers(subset: Any, n_rows: float) -> np.ndarray:
    """R's row numbers, checked: all positive, or all negative."""
    if isinstance(subset, pd.Index):
        raise PyleapsError(
            "subset takes row numbers from 1, not index labels. For labels use data.index.isin(labels)."
        )
    vector = as_vector(subset, "subset")
    values = vector.values
    if vector.kind != "number" or values.ndim != 1 or (values != np.floor(values)).any():
        raise PyleapsError(
            'subset must be a boolean mask, whole row numbers, or a condition such as "x > 3".'
        )
    if (values == 0).any():
        raise PyleapsError(
            "subset has a 0, but row numbers count from 1, as in R. A mask must have the type bool."
        )
    if (values < 0).any() and (values > 0).any():
        raise PyleapsError("subset cannot mix positive row numbers with negative ones.")
    if (last := np.abs(values).max(initial=0)) > n_rows:
        raise PyleapsError(f"subset has the row number {last:.0f}, but the data has {n_rows} rows.")
    return values.astype(np.intp)
