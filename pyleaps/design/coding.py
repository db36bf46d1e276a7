"""Layout: the columns that terms become under R's contrasts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from pyleaps.design.summaries import Quadrature
from pyleaps.design.terms import Terms
from pyleaps.errors import FormulaError

MAX_COLUMNS = 200_000
MAX_LEVELS = 10_000
_MAX_ORDERED_LEVELS = 95  # as in R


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


def width_of(parts: Parts) -> int:
    return prod([len(coding.endings()) for _, coding in parts])


class Layout:
    """The columns of a formula's terms, given how each variable is coded in each term."""

    def __init__(self, terms: Terms, parts: Sequence[Parts]) -> None:
        self.terms = terms
        self.parts = parts
        widths = list(map(width_of, parts))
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
