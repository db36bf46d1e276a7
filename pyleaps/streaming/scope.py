"""ChunkScope: evaluates a formula on one chunk, and never lets the chunk pass for the whole column."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pyleaps.design.evaluation import Arguments, Scope, call_users
from pyleaps.design.frames import Table
from pyleaps.design.summaries import Summary, SummaryT
from pyleaps.design.syntax import Call, Name, Node, deparse
from pyleaps.design.vectors import Vector, concatenate
from pyleaps.errors import FormulaError, listing

Question = tuple[str, int]  # a call's text, and which of its looks at the whole column this is

_VECTOR_IN_STREAM = "a vector from outside the data cannot be matched with chunks; make it a column"


class Unanswered(Exception):
    """An expression needs a summary of a whole column, which this pass is still gathering."""


class ChunkScope(Scope):
    """`answers` come from earlier passes. This chunk's share of each new one goes to `questions`.

    `premises` are what the chunk's values rest on. Merging them with another chunk's fails if they differ.
    """

    def __init__(
        self,
        table: Table,
        env: Mapping[str, Any] | None,
        learnt: dict[str, Any],
        answers: dict[Question, Any],
    ) -> None:
        super().__init__(table, env, learnt)
        self.answers = answers
        self.questions: dict[Question, Summary] = {}
        self.premises: dict[tuple[str, int], Summary] = {}

    def variable(self, node: Node) -> Vector:
        is_column = isinstance(node, Name) and node.name in self.table
        vector = super().variable(node) if is_column else self.value(node)
        if not vector.per_row:
            raise FormulaError(f"In {deparse(node)}: {_VECTOR_IN_STREAM}.")
        return vector

    def check_lengths(self, operands: Sequence[Vector]) -> None:
        if any(each.per_row for each in operands) and any(not e.per_row and len(e) != 1 for e in operands):
            raise FormulaError(_VECTOR_IN_STREAM)
        super().check_lengths(operands)

    def gather(self, node: Node, look: int, summarise: Callable[[Vector], SummaryT], x: Vector) -> SummaryT:
        if not x.per_row:
            return summarise(x)
        question = (deparse(node), look)
        if question not in self.answers:
            self.questions[question] = summarise(x)
            raise Unanswered
        return self.answers[question]

    def level_numbers(self, node: Node, look: int, factor: Vector) -> np.ndarray:
        self.premises[deparse(node), look] = SameLevels(deparse(node), factor.labels)
        return super().level_numbers(node, look, factor)

    def call_users(self, node: Call, arguments: Arguments) -> Vector:
        result = super().call_users(node, arguments)
        function = self.env[node.function]
        if any(value is not None and value.per_row for _, value in arguments):
            whole = _RowByRow(node.function, function, arguments, result)
            count = self.table.n_rows
            if len(result) != count:
                raise whole.refusal()
            if count > 1 and not isinstance(function, np.ufunc):
                whole.take(np.arange(count // 2)).check()
                whole.take(np.arange(count // 2, count)).check()
            self.premises[deparse(node), 0] = whole.take(np.array([0]))
        return result


@dataclass(frozen=True)
class SameLevels:
    """The premise that a factor's levels, whose order matters, are the same in every chunk."""

    label: str
    levels: tuple[str, ...]

    def merge(self, other: Self) -> Self:
        if other.levels != self.levels:
            raise FormulaError(
                f"{self.label} depends on the order of the levels, which are {listing(other.levels)} here "
                f"and {listing(self.levels)} before. Give every chunk the same categories."
            )
        return self


@dataclass(frozen=True)
class _RowByRow:
    """The premise that a user's function gives a row the same value in any company, with rows to test it."""

    name: str
    function: Callable[..., Any]
    arguments: Arguments
    result: Vector

    def take(self, rows: np.ndarray) -> Self:
        arguments = [(key, v.take(rows) if v is not None and v.per_row else v) for key, v in self.arguments]
        return type(self)(self.name, self.function, arguments, self.result.take(rows))

    def merge(self, other: Self) -> Self:
        arguments: Arguments = []
        for (key, mine), (_, theirs) in zip(self.arguments, other.arguments, strict=True):
            arguments.append((key, _stacked(mine, theirs) if mine and theirs and mine.per_row else mine))
        type(self)(self.name, self.function, arguments, _stacked(self.result, other.result)).check()
        return self

    def check(self) -> None:
        with np.errstate(all="ignore"):
            again = call_users(self.function, self.arguments)
        if again.values.size != self.result.values.size:
            raise self.refusal()
        expected, found = concatenate([self.result, again]).values.astype(float).reshape(2, -1)
        if not np.allclose(expected, found, rtol=1e-12, atol=0, equal_nan=True):
            raise self.refusal()

    def refusal(self) -> FormulaError:
        return FormulaError(
            f"{self.name}() gives a row a value that depends on other rows, so it cannot run on chunks. "
            "Compute its column beforehand, or use R's mean, sd, quantile or scale, which see all chunks."
        )


def _stacked(first: Vector, second: Vector) -> Vector:
    if first.values.ndim == 2:
        return Vector(first.kind, np.vstack([first.values, second.values]), first.labels, per_row=True)
    both = concatenate([first, second])
    both.per_row = True
    return both
