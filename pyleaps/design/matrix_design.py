"""From a matrix of numbers and a response to a Design and its Rows."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from string import ascii_lowercase
from typing import Any, Self

import numpy as np
import pandas as pd

from pyleaps.design.choice import EVERY_ROW, RowChoice, choose, require_rows
from pyleaps.design.evaluation import Scope
from pyleaps.design.frames import Table, as_table, is_frame
from pyleaps.design.recipe import COPY_BYTES, Columns, Design, Rows
from pyleaps.design.refusals import refuse_stray_values, response_values
from pyleaps.design.terms import proper_subsets
from pyleaps.design.vectors import Vector, numbers_of
from pyleaps.errors import PyleapsError, listing

_WHOLE = -1  # the key of `Rows.values` for the matrix in one piece; otherwise each column has its position
_split_product = re.compile("(?<!:):(?!:)").split


@dataclass(eq=False)
class MatrixDesign(Design):
    """`source_names` are the names of the frame that the columns came from; None for a plain array."""

    names: list[str]
    term_labels: list[str]
    assign: np.ndarray
    source_names: list[str] | None
    integer_labels: bool
    response_name: str
    intercept: bool
    formula: None = None

    def column_needs(self) -> list[list[int]]:
        return _name_needs(self.names)

    def term_needs(self) -> list[list[int]]:
        needs = [set(each) for each in _name_needs(self.term_labels)]
        for term, columns in zip(self.assign.tolist(), self.column_needs(), strict=True):
            needs[term].update(self.assign[columns].tolist())
        return [sorted(each - {term}) for term, each in enumerate(needs)]

    def build(
        self, values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int, columns: Columns | None
    ) -> np.ndarray:
        if _WHOLE not in values:
            wanted = range(len(self.names)) if columns is None else columns
            matrix = np.empty((count, len(wanted)), order="F")
            for place, column in enumerate(wanted):
                matrix[:, place] = values[column][rows]
            return matrix
        matrix = values[_WHOLE][rows]
        if columns is not None and not np.array_equal(columns, range(matrix.shape[1])):
            matrix = (
                matrix.take(list(columns), axis=1) if matrix.flags.c_contiguous else matrix[:, list(columns)]
            )
        matrix = matrix.astype(float, copy=False)
        matrix.flags.writeable = matrix.flags.owndata
        return matrix

    def new_rows(self, newdata: Any, columns: Columns, *, y: Any = None, response: bool = False) -> Rows:
        if isinstance(newdata, pd.Series) and self.source_names and len(self.names) > 1:
            newdata = newdata.to_frame().T  # one row of a frame
        table, whole = _read_matrix(newdata, "newdata", row_width=len(self.names))
        wanted = np.asarray(columns, dtype=np.intp).tolist()
        names = self._names_in(table, wanted) if is_frame(newdata) else None
        if names is None and len(table.names) != len(self.names):
            raise PyleapsError(f"newdata has {len(table.names)} columns, but x had {len(self.names)}.")
        if whole is not None and 4 * len(wanted) > whole.shape[1]:
            values = {_WHOLE: whole}  # many columns are read faster together
        else:
            vectors = {j: table.at(j) if names is None else table[names[j]] for j in wanted}
            values = {j: _numbers(self.names[j], vector, "newdata") for j, vector in vectors.items()}
        if y is not None:
            y = response_values("y", table.beside(y, "y"))
        elif response:
            raise PyleapsError("This search was given x and y, so new rows need their y as well.")
        return Rows.of(self, table, values, EVERY_ROW, y)

    def _names_in(self, table: Table, wanted: list[int]) -> list[str] | None:
        """The names to find the columns by in a new frame; None to go by position."""
        if list(table.names) == self.source_names:
            return None
        for names in (self.source_names, self.names):
            if names and all(names[j] in table for j in wanted):
                return names
        if self.source_names is None and len(table.names) == len(self.names):
            return None
        names = self.source_names or self.names
        raise PyleapsError(
            f"newdata has no column {listing(names[j] for j in wanted if names[j] not in table)}."
        )

    def to_state(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        return cls(**state)


def from_matrix(
    x: Any,
    y: Any,
    choice: RowChoice,
    *,
    intercept: bool = True,
    groups: Sequence[Hashable] | None = None,
    names: Sequence[str] | None = None,
) -> tuple[MatrixDesign, Rows]:
    """The design and rows for a search among the columns of x. Columns in one group make a term."""
    if isinstance(x, pd.Series):
        x = x.to_frame("a" if x.name is None else x.name)
    table, whole = _read_matrix(x, "x")
    if not table.names:
        raise PyleapsError("x is empty: it has no columns.")
    if y is None or isinstance(y, str):
        raise PyleapsError(f'y must be a vector with one number per row of x, not {y!r}. Or use "y ~ .".')
    if table.index is None and isinstance(y, pd.Series) and len(y) == table.n_rows:
        table.index = y.index
    design = _describe(table, is_frame(x), y, intercept, groups, names)
    response = response_values("y", table.beside(y, "y"))
    values = {_WHOLE: whole} if whole is not None else _frame_values(table)
    variables = {"y": Vector("number", response)} | _doubtful_columns(values, design.names)
    chosen = choose(Scope(table, None), choice, variables, variables)
    require_rows(table.n_rows, chosen.n_kept(table), chosen.gaps, chosen.has_weight())
    return design, Rows.of(design, table, values, chosen, response)


def _read_matrix(x: Any, argument: str, row_width: int = 1) -> tuple[Table, np.ndarray | None]:
    """The columns of x, and x itself if it is one array of numbers. A vector may be a column or a row."""
    if is_frame(x):
        return as_table(x, argument), None
    if hasattr(x, "toarray"):  # a sparse matrix
        x = x.toarray()
    if isinstance(x, np.ma.MaskedArray):
        x = np.ma.filled(x.astype(float), np.nan)
    try:
        array = np.asarray(x)
    except ValueError:
        raise PyleapsError(f"The rows of {argument} differ in length.") from None
    if array.ndim == 1:
        array = array[None] if len(array) == row_width else array[:, None]
    if array.ndim != 2:
        found = type(x).__name__ if array.ndim == 0 else f"an array of {array.ndim} dimensions"
        raise PyleapsError(f"{argument} must be a DataFrame or a 2-D array, not {found}.")
    width = array.shape[1]
    labels = list(ascii_lowercase[:width]) if width <= 26 else range(1, width + 1)
    return Table(labels, array.T.__getitem__, len(array)), array if array.dtype.kind in "fiub" else None


def _frame_values(table: Table) -> dict[int, np.ndarray]:
    columns = [_numbers(name, table.at(j), "x") for j, name in enumerate(table.names)]
    if 8 * table.n_rows * len(columns) < COPY_BYTES:
        return {_WHOLE: np.array(columns, dtype=float).T}
    return dict(enumerate(columns))


def _numbers(name: str, vector: Vector, argument: str) -> np.ndarray:
    if not vector.labels:
        return numbers_of(vector) if vector.is_coded else vector.values
    if vector.kind == "text":
        refuse_stray_values(f'{argument}: "{name}"', vector.label_counts())
    raise PyleapsError(
        f'{argument} must be numeric, but its column "{name}" holds {listing(vector.labels, 3)}. '
        'A formula such as "y ~ ." turns text and factors into dummy columns.'
    )


def _doubtful_columns(values: dict[int, np.ndarray], names: list[str]) -> dict[str, Vector]:
    """The columns to look through for missing and infinite values: those not cleared at a glance."""
    if _WHOLE in values:
        whole = values[_WHOLE]
        with np.errstate(all="ignore"):
            clear = np.isfinite(np.einsum("ij->j", whole))
        values = {j: whole[:, j] for j in np.flatnonzero(~clear).tolist()}
    return {f'column {j + 1} of x ("{names[j]}")': Vector("number", each) for j, each in values.items()}


def _describe(
    table: Table, framed: bool, y: Any, intercept: bool, groups: Any, names: Sequence[str] | None
) -> MatrixDesign:
    width = len(table.names)
    column_names = list(table.names) if names is None else _one_per_column(names, "names", width)
    if groups is None:
        term_labels, assign = column_names, np.arange(width)
    else:
        positions: dict[str, int] = {}
        labels = _one_per_column(groups, "groups", width)
        assign = np.array([positions.setdefault(label, len(positions)) for label in labels])
        term_labels = list(positions)
    own_labels = framed and names is None
    return MatrixDesign(
        names=column_names,
        term_labels=term_labels,
        assign=assign,
        source_names=list(table.names) if framed else None,
        integer_labels=own_labels and any(isinstance(label, int | np.integer) for label in table.labels),
        response_name=str(y.name) if isinstance(y, pd.Series) and y.name is not None else "y",
        intercept=bool(intercept),
    )


def _one_per_column(labels: Any, argument: str, width: int) -> list[str]:
    if isinstance(labels, str | Mapping) or not hasattr(labels, "__len__"):
        raise PyleapsError(f"{argument} must be a list with one label per column of x, not {labels!r}.")
    if len(labels) != width:
        raise PyleapsError(f"{argument} has length {len(labels)}, but x has {width} columns.")
    return [str(label) for label in labels]


def _name_needs(names: list[str]) -> list[list[int]]:
    """A name such as "a:b" is a product of "a" and "b"."""
    return proper_subsets([frozenset(_split_product(name)) for name in names])
