"""Cells: triangles in a coding that needs no knowledge of the other chunks.

R's coding depends on the first level, which a late chunk may still change. So each chunk gives a column to
every level that it has. Any later coding is a linear map of those columns, and so of their triangle.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, Self

import numpy as np

from pyleaps.algebra.folds import fold_triangles
from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Floats, Ints
from pyleaps.design.builder import build
from pyleaps.design.coding import Coding, Layout, Parts
from pyleaps.design.terms import Terms
from pyleaps.design.vectors import Vector
from pyleaps.errors import PyleapsError

MAX_COLUMNS = 5000
_LEAST_SHARE = 0.01


@dataclass(frozen=True)
class ChunkRows:
    """The kept rows of a chunk. Each factor's commonest level comes first."""

    values: Mapping[int, np.ndarray]
    y: Floats
    weights: Floats | None
    folds: Ints | None
    n_folds: int

    def triangles(self, layout: Layout) -> list[Triangle | None]:
        def matrix(rows: slice) -> Floats:
            return build(layout.parts, self.values, rows, len(self.y[rows]))

        if self.folds is None:
            return [Triangle.of_rows(matrix, self.y, self.weights)]
        return fold_triangles(matrix, self.y, self.weights, self.folds, self.n_folds)


@dataclass(frozen=True)
class Cells:
    """One triangle per fold, None if it has no rows. Every coding is "number" or "indicators"."""

    terms: Terms
    codings: dict[int, Coding]
    triangles: list[Triangle | None]

    @classmethod
    def of(cls, terms: Terms, codings: dict[int, Coding], rows: ChunkRows) -> Self:
        full = _layout(terms, *codings.items())
        return cls(terms, codings, _by_complement(full, rows) or rows.triangles(full))

    def merge(self, other: Self) -> Self:
        codings = dict(self.codings)
        for variable, mine in self.codings.items():
            if (theirs := other.codings[variable]) == mine:
                continue
            if "number" in (mine.kind, theirs.kind):
                raise PyleapsError(f"{self.terms.variable_labels[variable]} has another type than before.")
            codings[variable] = mine._replace(labels=tuple(dict.fromkeys(mine.labels + theirs.labels)))
        layout = _layout(self.terms, *codings.items())
        pairs = zip(self.recoded(layout), other.recoded(layout), strict=True)
        triangles = [Triangle.merge([a, b]) if a and b else a or b for a, b in pairs]
        return type(self)(self.terms, codings, triangles)

    def recoded(self, target: Layout) -> list[Triangle | None]:
        """The triangles of the target's columns."""
        source = _layout(self.terms, *self.codings.items())
        if source.parts == target.parts:
            return self.triangles
        recoding = np.zeros((1 + source.starts[-1], target.starts[-1]))
        for term, parts in enumerate(target.parts):
            blocks: list[Any] = [_level_map(self.codings[variable], coding) for variable, coding in parts]
            recoding[1:][source.span(term), target.span(term)] = reduce(np.kron, blocks[::-1])
        return [triangle and triangle.transformed(recoding) for triangle in self.triangles]


@lru_cache(maxsize=8)
def _layout(terms: Terms, *codings: tuple[int, Coding]) -> Layout:
    coding = dict(codings)
    layout = Layout(terms, [tuple((variable, coding[variable]) for variable in term) for term in terms.terms])
    if layout.starts[-1] > MAX_COLUMNS:
        raise PyleapsError(
            f"A stream may give {MAX_COLUMNS:,} columns, and this formula gives more. "
            f"Its widest term is {terms.labels[np.diff(layout.starts).argmax()]}."
        )
    return layout


def _level_map(source: Coding, target: Coding) -> Floats:
    if source.kind == "number":
        return np.eye(len(source.labels))
    levels = Vector("factor", np.arange(len(source.labels)), source.labels)
    return target.contrasts()[levels.codes_among(target.labels)]


def _by_complement(full: Layout, rows: ChunkRows) -> list[Triangle | None] | None:
    """The triangles, with the first level of each main effect found as one less the other levels.

    Without that level the columns are independent, which is several times faster to summarise. None if a
    first level is so rare in some fold that the subtraction would cost digits.
    """
    shortened = [term for term, parts in enumerate(full.parts) if parts != _without_first_level(parts)]
    if not shortened:
        return None
    reduced = Layout(full.terms, list(map(_without_first_level, full.parts)))
    firsts = [full.starts[term] for term in shortened]
    recoding = np.zeros((1 + reduced.starts[-1], full.starts[-1]))
    recoding[1 + np.arange(reduced.starts[-1]), np.delete(np.arange(full.starts[-1]), firsts)] = 1
    recoding[0, firsts] = 1
    for term, first in zip(shortened, firsts, strict=True):
        recoding[1:][reduced.span(term), first] = -1
    triangles = [triangle and triangle.transformed(recoding) for triangle in rows.triangles(reduced)]
    for triangle in filter(None, triangles):
        sums = triangle.around(np.zeros_like(triangle.origin))[0] * triangle.r[0, 0]
        if (sums[1:][firsts] <= _LEAST_SHARE * sums[0]).any():
            return None
    return triangles


def _without_first_level(parts: Parts) -> Parts:
    variable, coding = parts[0]
    is_main_effect = len(parts) == 1 and coding.kind == "indicators"
    return ((variable, Coding("factor", coding.labels)),) if is_main_effect else parts
