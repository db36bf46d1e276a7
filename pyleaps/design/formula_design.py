"""From a formula and a frame to a Design and its Rows."""

import pickle
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd

from pyleaps.design.builder import build
from pyleaps.design.choice import EVERY_ROW, Chosen, RowChoice, choose, require_rows
from pyleaps.design.coding import NUMBER, Coding, layout_of
from pyleaps.design.evaluation import Scope, in_expression, label_source
from pyleaps.design.frames import Table, as_table
from pyleaps.design.functions.factors import recoded
from pyleaps.design.recipe import Columns, Design, Rows
from pyleaps.design.refusals import check_text, response_values
from pyleaps.design.syntax import Call, Node, deparse, walk
from pyleaps.design.terms import Terms, expand, proper_subsets
from pyleaps.design.vectors import Vector, labelled, levels_in_use, numbers_of
from pyleaps.errors import FormulaError, PyleapsError


class FormulaDesign(Design):
    integer_labels = False

    def __init__(
        self,
        terms: Terms,
        codings: dict[int, Coding],
        intercept: bool,
        learnt: dict[str, Any],
        env: dict[str, Any],
    ) -> None:
        self.terms = terms
        self.codings = codings
        self.learnt = learnt
        self.env = env
        self.intercept = bool(intercept) and terms.intercept
        self.layout = layout_of(terms, tuple(codings.items()), self.intercept)
        self.formula = terms.formula
        self.response_name = "" if terms.response is None else terms.variable_labels[terms.response]
        self.names = list(self.layout.names)
        self.term_labels = list(terms.labels)
        self.assign = self.layout.assign

    def term_needs(self) -> list[list[int]]:
        return proper_subsets([frozenset(term) for term in self.terms.terms])

    def column_needs(self) -> list[list[int]]:
        return proper_subsets([frozenset(cell) for cell in self.layout.cells()])

    def build(
        self, values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int, columns: Columns | None
    ) -> np.ndarray:
        if columns is None:
            return build(self.layout.parts, values, rows, count)
        columns = np.asarray(columns, dtype=np.intp)
        wanted = np.zeros(len(self.term_labels), dtype=bool)
        wanted[self.assign[columns]] = True
        matrix = build(list(compress(self.layout.parts, wanted)), values, rows, count)
        return matrix[:, np.cumsum(wanted[self.assign])[columns] - 1]

    def new_rows(self, newdata: Any, columns: Columns, *, y: Any = None, response: bool = False) -> Rows:
        table = as_table(newdata, "newdata")
        used_terms = set(self.assign[np.asarray(columns, dtype=np.intp)].tolist())
        used = sorted({variable for term in used_terms for variable in self.terms.terms[term]})
        values = {variable: self._new_values(table, variable) for variable in used}
        offset = total_offset([self._evaluate(table, self.terms.variables[v]) for v in self.terms.offsets])
        if y is not None:
            y = response_values("y", table.beside(y, "y"))
        elif response:
            y = response_values(self.response_name, self._evaluate(table, self.terms.variables[0]))
        return Rows.of(self, table, values, EVERY_ROW, y, offset)

    def _evaluate(self, table: Table, node: Node) -> Vector:
        """As in R, only an outermost call and its settings keep what they learnt from the training rows."""
        learnt = {}
        if isinstance(node, Call) and self.learnt:
            settings = [part for _, argument in node.arguments[1:] for part in walk(argument)]
            keys = map(deparse, [node, *settings])
            learnt = {key: self.learnt[key] for key in keys if key in self.learnt}
        try:
            return Scope(table, self.env, learnt).variable(node)
        except FormulaError as error:
            raise FormulaError(f"newdata: {error}") from error.__cause__

    def _new_values(self, table: Table, variable: int) -> np.ndarray:
        coding, node = self.codings[variable], self.terms.variables[variable]
        vector = self._evaluate(table, label_source(node, self.env))
        try:
            if coding.kind != "number":
                return recoded(vector, coding.labels)
            vector = Vector("number", numbers_of(vector), vector.labels)
            if coding_of(vector) != coding:
                raise FormulaError("it has other columns than in the training rows")
            return coded_values(vector, coding)
        except FormulaError as error:
            raise in_expression(f"newdata, {deparse(node)}", error) from None

    def to_state(self) -> dict[str, Any]:
        for name, value in self.env.items():
            try:
                pickle.dumps(value)
            except (pickle.PicklingError, AttributeError, TypeError) as error:
                raise PyleapsError(
                    f'The formula uses env["{name}"], which cannot be pickled. '
                    "Define it with def, at the top level of a module."
                ) from error
        return {
            "formula": self.formula,
            "dot_columns": list(self.terms.dot_columns),
            "codings": {variable: [kind, list(labels)] for variable, (kind, labels) in self.codings.items()},
            "intercept": self.intercept,
            "learnt": self.learnt,
            "env": self.env,
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        terms = expand(state["formula"], tuple(state["dot_columns"]))
        codings = {
            variable: Coding(kind, tuple(labels)) for variable, (kind, labels) in state["codings"].items()
        }
        return cls(terms, codings, state["intercept"], state["learnt"], state["env"])


def from_formula(
    formula: str,
    data: Any,
    choice: RowChoice,
    *,
    intercept: bool = True,
    env: Mapping[str, Any] | None = None,
) -> tuple[FormulaDesign, Rows]:
    """The design and rows for a search."""
    scope = Scope(as_table(data), env)
    terms = search_terms(formula, scope.table.names)
    if not scope.table.n_rows:
        require_rows(0, 0, {}, False)
    vectors = [scope.variable(node) for node in terms.variables]
    response = response_values(terms.variable_labels[0], vectors[0])
    chosen = choose_for_search(scope, choice, terms, vectors)
    n_kept = chosen.n_kept(scope.table)
    require_rows(scope.table.n_rows, n_kept, chosen.gaps, chosen.has_weight())
    for variable in terms.predictors:
        if (vector := vectors[variable]).kind == "text":
            label = terms.variable_labels[variable]
            check_text(label, vector.label_counts(), chosen.rows_of(vector).label_counts())
    design, values = _settle(terms, vectors, chosen, intercept, scope.learnt, scope.used_env)
    offset = total_offset([vectors[variable] for variable in terms.offsets])
    return design, Rows.of(design, scope.table, values, chosen, response, offset)


def model_matrix(
    formula: str, data: Any, *, newdata: Any = None, env: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The model matrix of an R formula, equal to R's `model.matrix`.

    Parameters
    ----------
    formula : str
        An R formula, with or without a response.
    data : DataFrame, pyarrow table or dict of columns
        Rows with a missing value in any variable of the formula are dropped.
    newdata : DataFrame, pyarrow table or dict of columns, optional
        Build these rows instead, with the levels and transforms learnt from `data`. Every row is kept, with
        NaN in the columns of each term that uses a missing value.
    env : mapping, optional
        Your own functions and constants, by the names that the formula uses.

    Returns
    -------
    DataFrame
        R's columns, `(Intercept)` first, on the index of the kept rows.
    """
    scope = Scope(as_table(data), env)
    terms = _terms(formula, scope.table.names)
    vectors = [scope.variable(node) for node in terms.variables]
    chosen = choose(scope, RowChoice(), dict(zip(terms.variable_labels, vectors, strict=True)))
    design, values = _settle(terms, vectors, chosen, True, scope.learnt, scope.used_env)
    if newdata is None:
        rows = Rows.of(design, scope.table, values, chosen, None)
    else:
        rows = design.new_rows(newdata, range(len(design.names)))
    frame = pd.DataFrame(rows.matrix(), rows.index, design.names, copy=False)
    if design.intercept:
        frame.insert(0, "(Intercept)", 1.0, allow_duplicates=True)
    return frame


def _terms(formula: str, columns: tuple[str, ...]) -> Terms:
    if not isinstance(formula, str):
        raise FormulaError(f'formula must be text such as "y ~ a + b", not {type(formula).__name__}.')
    terms = expand(formula, columns)
    if "" in terms.dot_columns:
        raise FormulaError('"." takes in a column that has no name. Name it, or drop it.')
    return terms


def search_terms(formula: str, columns: tuple[str, ...]) -> Terms:
    terms = _terms(formula, columns)
    if terms.response is None:
        raise FormulaError(f'The formula "{formula}" has no response. Put one before "~".')
    return terms


def choose_for_search(scope: Scope, choice: RowChoice, terms: Terms, vectors: list[Vector]) -> Chosen:
    labels = terms.variable_labels
    finite = [labels[variable] for variable in (0, *terms.offsets, *terms.predictors)]
    return choose(scope, choice, dict(zip(labels, vectors, strict=True)), finite)


def _settle(
    terms: Terms,
    vectors: list[Vector],
    chosen: Chosen,
    intercept: bool,
    learnt: dict[str, Any],
    env: dict[str, Any],
) -> tuple[FormulaDesign, dict[int, np.ndarray]]:
    codings = {variable: coding_of(vectors[variable], chosen) for variable in terms.predictors}
    design = FormulaDesign(terms, codings, intercept, learnt, env)
    return design, {variable: coded_values(vectors[variable], coding) for variable, coding in codings.items()}


def coding_of(vector: Vector, chosen: Chosen = EVERY_ROW) -> Coding:
    """Text takes its levels from the kept rows; a factor has its own."""
    if vector.is_numeric:
        return Coding("number", vector.labels) if len(vector.labels) > 1 else NUMBER
    if vector.kind == "text":
        return Coding("factor", levels_in_use(chosen.rows_of(vector)))
    return Coding("ordered" if vector.kind == "ordered" else "factor", labelled(vector).labels)


def coded_values(vector: Vector, coding: Coding) -> np.ndarray:
    if coding.kind != "number":
        return labelled(vector).codes_among(coding.labels)
    return vector.values[:, 0] if len(vector.labels) == 1 else vector.values


def total_offset(offsets: Iterable[Vector]) -> np.ndarray | None:
    columns = [numbers_of(offset) for offset in offsets]
    return np.sum(columns, axis=0) if columns else None
