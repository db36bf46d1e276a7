"""The keywords that say which data a search runs on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Ints
from pyleaps.checks import flag
from pyleaps.design import Design, RowChoice, Rows, from_formula, from_matrix
from pyleaps.errors import PyleapsError
from pyleaps.result.prediction import target
from pyleaps.streaming import is_stream, summarise_stream


@dataclass(frozen=True)
class Source:
    """A formula `x` with its data `y`, or a matrix `x` with its response `y`."""

    x: Any
    y: Any
    choice: RowChoice
    intercept: bool
    env: Mapping[str, Any] | None
    groups: Any
    names: Any

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Source":
        get = keywords.get
        x, y = _either(keywords, "x", "formula"), _either(keywords, "y", "data")
        if x is None or y is None:
            raise PyleapsError(
                'Pass a formula and its data, as in ("y ~ .", data), or a matrix x and a vector y.'
            )
        if isinstance(y, str) and "~" in y:
            raise PyleapsError(f'The formula comes first, as in R: ("{y}", data).')
        if isinstance(x, str) and get("groups") is not None:
            raise PyleapsError("groups is for a matrix. A formula has its own terms: pass whole_terms=True.")
        if not isinstance(x, str) and (get("formula") is not None or get("data") is not None):
            raise PyleapsError(
                f'data goes with a formula, which is text such as "y ~ .", not {type(x).__name__}.'
            )
        choice = RowChoice(get("weights"), get("subset"), get("na_action", "omit"))
        return cls(
            x, y, choice, flag("intercept", get("intercept", True)), get("env"), get("groups"), get("names")
        )

    @property
    def is_stream(self) -> bool:
        return isinstance(self.x, str) and is_stream(self.y)

    def read(self) -> Rows:
        if isinstance(self.x, str):
            return from_formula(self.x, self.y, self.choice, intercept=self.intercept, env=self.env)[1]
        return from_matrix(
            self.x, self.y, self.choice, intercept=self.intercept, groups=self.groups, names=self.names
        )[1]

    def stream(
        self, progress: bool | None, n_folds: int = 1, fold_of: Callable[[int, int], Ints] | None = None
    ) -> tuple[Design, list[Triangle], int]:
        """The design, a triangle per fold, and the number of incomplete rows."""
        return summarise_stream(
            self.x,
            self.y,
            self.choice,
            intercept=self.intercept,
            env=self.env,
            progress=progress,
            n_folds=n_folds,
            fold_of=fold_of,
        )


@dataclass(frozen=True)
class Sample:
    """Data that has been read. Of a stream, no rows remain."""

    design: Design
    triangle: Triangle
    rows: Rows | None
    n_missing: int

    @classmethod
    def of(cls, source: Source, progress: bool | None) -> "Sample":
        if source.is_stream:
            design, (triangle,), n_missing = source.stream(progress)
            return cls(design, triangle, None, n_missing)
        return cls.of_rows(source.read())

    @classmethod
    def of_rows(cls, rows: Rows) -> "Sample":
        return cls(
            rows.design, Triangle.of_rows(rows.matrix, target(rows), rows.weights), rows, rows.n_missing
        )


def _either(keywords: Mapping[str, Any], name: str, alias: str) -> Any:
    value, other = keywords.get(name), keywords.get(alias)
    if value is not None and other is not None:
        raise PyleapsError(
            f"{alias} was given twice, once by position or as {name}. Name any further arguments."
        )
    return other if value is None else value
