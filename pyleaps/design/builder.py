"""The values of a model matrix, built by patsy.

patsy's own formulas and its rules for coding are not R's, so it is handed a finished description instead.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.coding import NUMBER, Coding, Parts, width_of

_BLOCK_ROWS = 16384  # patsy fills a row-major matrix column by column, which is fast only inside the cache
# Building a term cell by cell pays when it is wide and has several times more rows than cells.
_MANY_ROWS, _MOST_CELLS, _LEAST_WIDTH = 4096, 1024, 8


def build(
    terms: Sequence[Parts], values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int
) -> np.ndarray:
    """The columns of these terms, side by side, for `count` rows of the variables' values."""
    builders = _builders(tuple(terms), count >= _MANY_ROWS)
    ends = list(accumulate((builder.width for builder in builders), initial=0))
    width = ends[-1]
    if not (count and width):
        return np.empty((count, width))
    variables = set().union(*(builder.variables for builder in builders))
    chosen = {variable: values[variable][rows] for variable in variables}
    if count <= _BLOCK_ROWS and len(builders) == 1:
        return builders[0].matrix(chosen)
    matrix = np.empty((count, width))
    for start in range(0, count, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        in_block = {variable: each[block] for variable, each in chosen.items()}
        for builder, (first, end) in zip(builders, pairwise(ends), strict=True):
            matrix[block, first:end] = builder.matrix(in_block)
    return matrix


@lru_cache(maxsize=32)
def _builders(terms: tuple[Parts, ...], has_many_rows: bool) -> list["_Builder"]:
    builders: list[_Builder] = []
    for by_cell, run in groupby(filter(width_of, terms), lambda parts: has_many_rows and _suits_cells(parts)):
        alike = tuple(run)
        builders += map(_ByCell, alike) if by_cell else [_Builder(alike)]
    return builders


def _suits_cells(parts: Parts) -> bool:
    are_factors = all(coding.kind != "number" for _, coding in parts)
    return are_factors and width_of(parts) >= _LEAST_WIDTH and prod(_cell_counts(parts)) <= _MOST_CELLS


def _cell_counts(parts: Parts) -> list[int]:
    return [1 + len(coding.labels) for _, coding in parts]  # a missing value first


class _Builder:
    def __init__(self, terms: tuple[Parts, ...]) -> None:
        import patsy

        contrast = cache(lambda coding: patsy.ContrastMatrix(coding.contrasts(), list(coding.endings())))
        self.variables = {variable for parts in terms for variable, _ in parts}
        self.columns_using: defaultdict[int, list[int]] = defaultdict(list)  # for each categorical variable
        self.width = 0
        codings, infos = OrderedDict(), {}
        for members, width in _patsy_terms(terms):
            contrasts = {}
            for member, coding in members.items():
                if member.dtype is None:
                    infos[member] = patsy.FactorInfo(member, "numerical", None, num_columns=member.width)
                else:
                    infos[member] = patsy.FactorInfo(
                        member, "categorical", None, categories=range(member.width)
                    )
                    contrasts[member] = contrast(coding)
                    self.columns_using[member.variables[0]].extend(range(self.width, self.width + width))
            codings[patsy.Term(members)] = [patsy.SubtermInfo(members, contrasts, width)]
            self.width += width
        self.info = patsy.DesignInfo(list(map(str, range(self.width))), infos, codings)

    def matrix(self, values: Mapping[int, np.ndarray]) -> np.ndarray:
        from patsy import build_design_matrices

        with np.errstate(all="ignore"):
            matrix = np.asarray(build_design_matrices([self.info], values, _KeepRows)[0])
        for variable, columns in self.columns_using.items():
            if values[variable].min() < 0:
                matrix[np.ix_(np.flatnonzero(values[variable] < 0), np.array(columns))] = np.nan
        return matrix


class _ByCell(_Builder):
    """A wide term of factors alone has few distinct rows, so patsy builds each of them once."""

    def __init__(self, parts: Parts) -> None:
        super().__init__((parts,))
        self.factors, self.counts = [variable for variable, _ in parts], _cell_counts(parts)
        codes = np.indices(self.counts).reshape(len(parts), -1) - 1
        self.cell_rows = super().matrix(dict(zip(self.factors, codes, strict=True)))

    def matrix(self, values: Mapping[int, np.ndarray]) -> np.ndarray:
        codes = [values[factor].astype(np.intp) + 1 for factor in self.factors]
        return self.cell_rows.take(np.ravel_multi_index(codes, self.counts), axis=0)


class _Member:
    """What patsy calls a factor: one of R's variables, or several plain numbers side by side."""

    origin = None

    def __init__(self, variables: tuple[int, ...], width: int, is_number: bool) -> None:
        self.variables = variables
        self.width = width
        self.dtype = None if is_number else pd.CategoricalDtype(list(range(width)))

    def name(self) -> str:
        return f"v{self.variables[0]}"

    def eval(self, state: None, values: Mapping[int, np.ndarray]) -> Any:
        if len(self.variables) > 1:
            return np.array([values[variable] for variable in self.variables], dtype=float).T
        only = values[self.variables[0]]
        if self.dtype is None:
            return only
        return pd.Categorical.from_codes(np.maximum(only, 0), dtype=self.dtype, validate=False)


def _patsy_terms(terms: Sequence[Parts]) -> Iterator[tuple[dict[_Member, Coding], int]]:
    """Each term's members and width. A run of plain numbers is one term, as patsy's cost is per term."""
    member = cache(_Member)
    for are_plain, run in groupby(terms, lambda parts: len(parts) == 1 and parts[0][1] == NUMBER):
        if are_plain:
            variables = tuple(variable for ((variable, _),) in run)
            yield {member(variables, len(variables), True): NUMBER}, len(variables)
        else:
            for parts in run:
                yield {member((v,), len(c.labels), c.kind == "number"): c for v, c in parts}, width_of(parts)


class _KeepRows:
    """patsy's NA action, for rows that are already chosen."""

    @staticmethod
    def is_numerical_NA(values: np.ndarray) -> None:
        return None

    @staticmethod
    def handle_NA(values: list[np.ndarray], missing: Any, origins: Any) -> list[np.ndarray]:
        return values
