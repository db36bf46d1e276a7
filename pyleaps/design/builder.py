"""The values of a model matrix, built by patsy.

patsy's own formulas and its rules for coding are not R's, so it is handed a finished description instead.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.coding import NUMBER, Coding, Parts, width_of

_BLOCK_ROWS = 8192  # patsy fills a row-major matrix column by column, which is fast only inside the cache


def build(
    terms: Sequence[Parts], values: Mapping[int, np.ndarray], rows: slice | np.ndarray, count: int
) -> np.ndarray:
    """The columns of these terms, side by side, for `count` rows of the variables' values."""
    builder = _builder(tuple(terms))
    if not (count and builder.width):
        return np.empty((count, builder.width))
    chosen = {variable: values[variable][rows] for variable in builder.variables}
    if count <= _BLOCK_ROWS:
        return builder.matrix(chosen)
    matrix = np.empty((count, builder.width))
    for start in range(0, count, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        matrix[block] = builder.matrix({variable: each[block] for variable, each in chosen.items()})
    return matrix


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


_builder = lru_cache(maxsize=32)(_Builder)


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
            for parts in filter(width_of, run):
                yield {member((v,), len(c.labels), c.kind == "number"): c for v, c in parts}, width_of(parts)


class _KeepRows:
    """patsy's NA action, for rows that are already chosen."""

    @staticmethod
    def is_numerical_NA(values: np.ndarray) -> None:
        return None

    @staticmethod
    def handle_NA(values: list[np.ndarray], missing: Any, origins: Any) -> list[np.ndarray]:
        return values
