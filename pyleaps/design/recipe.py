"""Design, the recipe for a model's columns, and Rows, the data that it turns into a matrix."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.choice import Chosen
from pyleaps.design.frames import Table

COPY_BYTES = 32 * 2**20  # smaller data is copied, so that later changes to it cannot alter a result

Columns = Sequence[int] | np.ndarray


class Design(ABC):
    """The columns of a model matrix and how to build them. It holds no rows.

    `names` leaves out the intercept. `assign` gives each column's position in `term_labels`.
    `integer_labels` says that the columns of a matrix were labelled by integers.
    """

    formula: str | None
    response_name: str
    intercept: bool
    names: list[str]
    term_labels: list[str]
    assign: np.ndarray
    integer_labels: bool

    @abstractmethod
    def term_needs(self) -> list[list[int]]:
        """For each term, the lower-order terms that it contains."""

    @abstractmethod
    def column_needs(self) -> list[list[int]]:
        """For each column, the columns that it is a product of."""

    @abstractmethod
    def new_rows(self, newdata: Any, columns: Columns, *, y: Any = None, response: bool = False) -> "Rows":
        """Every row of new data, able to give these columns, with NaN where a value is missing.

        The response is `y`, or with `response=True` the formula's own.
        """

    @abstractmethod
    def build(
        self, values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int, columns: Columns | None
    ) -> np.ndarray:
        """The matrix for `count` rows of the values that a Rows holds."""

    @abstractmethod
    def to_state(self) -> dict[str, Any]: ...

    @staticmethod
    def from_state(state: dict[str, Any]) -> "Design":
        from pyleaps.design.formula_design import FormulaDesign
        from pyleaps.design.matrix_design import MatrixDesign

        return (MatrixDesign if state["formula"] is None else FormulaDesign).restore(state)


@dataclass(eq=False)
class Rows:
    """The rows that a search uses. Their matrix is built on demand, so large data needs no full copy."""

    design: Design
    values: dict[int, np.ndarray]
    positions: np.ndarray | None  # of the kept rows in `values`; None if it has only those
    index: pd.Index
    response: Any  # a float array; None for new rows without one
    offset: np.ndarray | None
    weights: np.ndarray | None
    kept: np.ndarray
    n_given: int
    n_missing: int

    @classmethod
    def of(
        cls,
        design: Design,
        table: Table,
        values: dict[int, np.ndarray],
        chosen: Chosen,
        response: np.ndarray | None,
        offset: np.ndarray | None = None,
    ) -> "Rows":
        """From arrays over all the rows of a table."""
        kept = positions = chosen.kept
        if sum([each.nbytes for each in values.values()]) < COPY_BYTES:
            values = {key: each.copy("K") if kept is None else each[kept] for key, each in values.items()}
            positions = None
        index = pd.RangeIndex(table.n_rows) if table.index is None else table.index
        return cls(
            design=design,
            values=values,
            positions=positions,
            index=index if kept is None else index.take(kept),
            response=None if response is None else chosen.take(response).astype(float),
            offset=None if offset is None else chosen.take(offset).astype(float),
            weights=chosen.weights,
            kept=np.arange(table.n_rows) if kept is None else kept,
            n_given=table.n_rows,
            n_missing=chosen.n_missing,
        )

    def __len__(self) -> int:
        return len(self.kept)

    def matrix(self, rows: slice | np.ndarray = slice(None), columns: Columns | None = None) -> np.ndarray:
        """These rows and columns as float64, with no intercept. It may be a read-only view."""
        count = len(self.kept[rows])
        return self.design.build(
            self.values, rows if self.positions is None else self.positions[rows], count, columns
        )

    def to_state(self) -> dict[str, Any]:
        rows = slice(None) if self.positions is None else self.positions
        return {
            "values": {key: each[rows] for key, each in self.values.items()},
            "index": _index_state(self.index),
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], design: Design) -> "Rows":
        plain = {name: state[name] for name in _PLAIN_FIELDS}
        return cls(design, state["values"], None, _index_from_state(state["index"]), **plain)


_PLAIN_FIELDS = ("response", "offset", "weights", "kept", "n_given", "n_missing")


def _index_state(index: pd.Index) -> list[dict[str, Any]]:
    """An index as NumPy arrays, since pandas does not promise to read its own pickles in later releases."""
    levels = []
    for level in map(index.get_level_values, range(index.nlevels)):
        zoned = isinstance(level.dtype, pd.DatetimeTZDtype)
        if isinstance(level, pd.PeriodIndex | pd.IntervalIndex):
            values = np.asarray(level.astype(str))
        else:
            values = np.asarray(level.tz_convert(None) if zoned else level)
        levels.append({
            "name": level.name,
            "values": values,
            "zone": str(level.tz) if zoned else None,
            "dtype": str(level.dtype) if isinstance(level, pd.PeriodIndex) else None,
        })  # fmt: skip
    return levels


def _index_from_state(state: list[dict[str, Any]]) -> pd.Index:
    levels = []
    for each in state:
        level = pd.Index(each["values"], dtype=each["dtype"], name=each["name"], tupleize_cols=False)
        levels.append(level.tz_localize("UTC").tz_convert(each["zone"]) if each["zone"] else level)
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
