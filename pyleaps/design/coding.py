"""Layout: the columns that terms become under R's contrasts, and their values, built by patsy."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyleaps.design.summaries import Quadrature
from pyleaps.design.terms import Terms
from pyleaps.errors import FormulaError

MAX_COLUMNS = 200_000
MAX_LEVELS = 10_000
_MAX_ORDERED_LEVELS = 95  # as in R
_BLOCK_CELLS = 2**16  # patsy fills a row-major matrix column by column, which is fast only inside the cache


class Coding(NamedTuple):
    """How a variable becomes columns.

    `kind` is "number", "factor" (treatment contrasts), "ordered" (polynomial contrasts) or "indicators"
    (a column for every level). `labels` are the levels, or for numbers the endings of the column names.
    """

    kind: str
    labels: tuple[str, ...]

    def endings(self) -> Sequence[str]:
        if self.kind == "ordered":
            return [".L", ".Q", ".C", *(f"^{k}" for k in range(4, len(self.labels)))][: len(self.labels) - 1]
        return self.labels[1:] if self.kind == "factor" else self.labels

    def contrasts(self) -> np.ndarray:
        """Levels by columns."""
        count = len(self.labels)
        if self.kind == "ordered":
            _, diagonal, beside = Quadrature(count - 1, np.arange(count), np.ones(count)).recurrence()
            values = np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1)).eigenvectors
            return (values * np.sign(values[0]))[1:].T
        return np.eye(count)[:, self.kind == "factor" :]


NUMBER = Coding("number", ("",))
Parts = tuple[tuple[int, Coding], ...]  # a term: each of its variables, coded


class Layout:
    """The columns of a formula's terms, given how each variable is coded in each term."""

    def __init__(self, terms: Terms, parts: Sequence[Parts]) -> None:
        self.terms = terms
        self.parts = parts
        widths = [prod(len(coding.endings()) for _, coding in parts) for parts in self.parts]
        if sum(widths) > MAX_COLUMNS:
            widest = terms.labels[widths.index(max(widths))]
            raise FormulaError(
                f"The formula gives {sum(widths):,} columns, and the limit is {MAX_COLUMNS:,}. "
                f"The widest term is {widest}."
            )
        self.starts: list[int] = np.cumsum([0, *widths]).tolist()
        self.assign = np.repeat(np.arange(len(widths)), widths)
        self.assign.flags.writeable = False

    def span(self, term: int) -> slice:
        return slice(self.starts[term], self.starts[term + 1])

    def cells(self) -> Iterator[tuple[tuple[int, str], ...]]:
        """For each column, the variables it multiplies, each with its level or ending."""
        for parts in self.parts:
            choices = [[(variable, end) for end in coding.endings()] for variable, coding in parts]
            for cell in product(*choices[::-1]):  # the first variable varies fastest
                yield cell[::-1]

    @cached_property
    def names(self) -> tuple[str, ...]:
        labels = self.terms.variable_labels
        return tuple(":".join([labels[variable] + end for variable, end in cell]) for cell in self.cells())

    def build(
        self, values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int, terms: Sequence[int]
    ) -> np.ndarray:
        """The columns of these terms, side by side, for `count` rows of the variables' values."""
        widths = [self.starts[term + 1] - self.starts[term] for term in terms]
        matrix = np.empty((count, sum(widths)), order="F")
        crossed: list[Parts] = []
        places: list[int] = []
        start = 0
        for term, width in zip(terms, widths, strict=True):
            parts = self.parts[term]
            variable, coding = parts[0]
            if len(parts) == 1 and coding.kind == "number":  # its own column already
                matrix[:, start if width == 1 else slice(start, start + width)] = values[variable][rows]
            elif width:
                crossed.append(parts)
                places.extend(range(start, start + width))
            start += width
        if crossed:
            _builder(tuple(crossed)).fill(matrix, np.array(places), values, rows)
        return matrix


@lru_cache(maxsize=32)
def layout_of(terms: Terms, codings: tuple[tuple[int, Coding], ...], intercept: bool) -> Layout:
    """The layout under R's rules."""
    for variable, coding in codings:
        _check_levels(terms.variable_labels[variable], coding)
    return Layout(terms, list(_coded_terms(terms.terms, dict(codings), intercept)))


def _check_levels(label: str, coding: Coding) -> None:
    count = len(coding.labels)
    if coding.kind in ("factor", "ordered") and count < 2:
        found = f'only the level "{coding.labels[0]}"' if count else "no levels"
        raise FormulaError(f"{label} has {found}, and a factor needs 2 or more levels. Leave it out.")
    most = _MAX_ORDERED_LEVELS if coding.kind == "ordered" else MAX_LEVELS
    if coding.kind != "number" and count > most:
        raise FormulaError(f"{label} has {count:,} levels, and the limit is {most:,}. Leave it out.")


def _coded_terms(
    terms: Sequence[tuple[int, ...]], codings: Mapping[int, Coding], intercept: bool
) -> Iterator[Parts]:
    """A factor gets contrasts if the rest of its term is empty or lies in an earlier term.

    Otherwise it gets a column per level, as does the first factor of all when there is no intercept.
    """
    holders: defaultdict[int, set[int]] = defaultdict(set)  # the earlier terms that hold each variable
    earlier: set[tuple[int, ...]] = {()}
    spans_constant = intercept
    for position, term in enumerate(terms):
        parts = []
        for variable in term:
            coding = codings[variable]
            if coding.kind != "number":
                rest = tuple(other for other in term if other != variable)
                covered = rest in earlier or set.intersection(*(holders[other] for other in rest))
                if not (covered and spans_constant):
                    coding = Coding("indicators", coding.labels)
                spans_constant = True
            parts.append((variable, coding))
        yield tuple(parts)
        earlier.add(term)
        for variable in term:
            holders[variable].add(position)


class _PatsyFactor:
    """What patsy calls a factor: here, a variable whose values are ready."""

    origin = None

    def __init__(self, variable: int, coding: Coding) -> None:
        self.variable = variable
        self.width = len(coding.labels)
        self.dtype = None if coding.kind == "number" else pd.CategoricalDtype(list(range(self.width)))

    def name(self) -> str:
        return f"v{self.variable}"

    def eval(self, state: None, data: Mapping[int, np.ndarray]) -> Any:
        values = data[self.variable]
        if self.dtype is None:
            return values
        return pd.Categorical.from_codes(np.maximum(values, 0), dtype=self.dtype, validate=False)


class _Builder:
    """patsy's description of some terms, made directly, since its own rules for coding are not R's."""

    def __init__(self, terms: tuple[Parts, ...]) -> None:
        import patsy

        self.variables = {variable: coding for parts in terms for variable, coding in parts}
        factors = {variable: _PatsyFactor(variable, coding) for variable, coding in self.variables.items()}
        infos = {
            factor: patsy.FactorInfo(factor, "numerical", None, num_columns=factor.width)
            if factor.dtype is None
            else patsy.FactorInfo(factor, "categorical", None, categories=range(factor.width))
            for factor in factors.values()
        }
        contrast = cache(lambda coding: patsy.ContrastMatrix(coding.contrasts(), list(coding.endings())))
        codings = OrderedDict()
        self.columns_using: defaultdict[int, list[int]] = defaultdict(list)  # for each categorical variable
        self.width = 0
        for parts in terms:
            members = [factors[variable] for variable, _ in parts]
            categorical = {variable: coding for variable, coding in parts if coding.kind != "number"}
            contrasts = {factors[variable]: contrast(coding) for variable, coding in categorical.items()}
            width = prod(len(coding.endings()) for _, coding in parts)
            codings[patsy.Term(members)] = [patsy.SubtermInfo(members, contrasts, width)]
            for variable in categorical:
                self.columns_using[variable].extend(range(self.width, self.width + width))
            self.width += width
        self.info = patsy.DesignInfo([str(column) for column in range(self.width)], infos, codings)

    def fill(
        self,
        matrix: np.ndarray,
        places: np.ndarray,
        values: Mapping[int, np.ndarray],
        rows: slice | np.ndarray,
    ) -> None:
        from patsy import build_design_matrices

        chosen = {variable: values[variable][rows] for variable in self.variables}
        step = max(_BLOCK_CELLS // self.width, 2048)
        with np.errstate(all="ignore"):
            for start in range(0, len(matrix), step):
                block = {variable: each[start : start + step] for variable, each in chosen.items()}
                matrix[start : start + step, places] = build_design_matrices([self.info], block, _KeepRows)[0]
        for variable, columns in self.columns_using.items():
            if chosen[variable].min(initial=0) < 0:
                matrix[np.ix_(chosen[variable] < 0, places[columns])] = np.nan


class _KeepRows:
    """patsy's NA action, for rows that are already chosen."""

    @staticmethod
    def is_numerical_NA(values: np.ndarray) -> None:
        return None

    @staticmethod
    def handle_NA(values: list[np.ndarray], missing: Any, origins: Any) -> list[np.ndarray]:
        return values


_builder = lru_cache(maxsize=32)(_Builder)
