"""Scope: evaluates a syntax tree on a table, with R's functions and the user's own."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.column_types import as_vector
from pyleaps.design.frames import Table, check_alignment
from pyleaps.design.functions import FUNCTIONS, elementwise, operators, statistics
from pyleaps.design.functions.arguments import call_as_r
from pyleaps.design.summaries import StateT, SummaryT
from pyleaps.design.syntax import Call, Chain, Literal, Name, Node, Unary, deparse
from pyleaps.design.vectors import Vector, logical, number, numbers_of
from pyleaps.errors import FormulaError, PyleapsError, suggestion

Arguments = list[tuple[str | None, Vector | None]]

CONSTANTS = {"pi": math.pi, "T": True, "F": False}
_KNOWN = {*FUNCTIONS, "cbind"}
_ROW_BY_ROW = {*elementwise.FUNCTIONS, "interaction", "cbind"}
_KEEP_LABELS = ("factor", "as.factor", "ordered", "as.ordered", "droplevels", "relevel")


class Scope:
    """Names are looked up in the table, then in `env`; functions in `env`, then among R's.

    `learnt` maps the text of each call that looks at a whole column to what it found there.
    """

    def __init__(
        self, table: Table, env: Mapping[str, Any] | None, learnt: dict[str, Any] | None = None
    ) -> None:
        self.table = table
        self.env = checked_env(env)
        self.used_env: dict[str, Any] = {}
        self.learnt = {} if learnt is None else learnt

    def variable(self, node: Node) -> Vector:
        """The value of an expression that must have one value per row."""
        if isinstance(node, Name) and node.name in self.table:
            return self.table[node.name]
        vector = self.value(node)
        if len(vector) != self.table.n_rows:
            raise FormulaError(
                f"{deparse(node)} has length {len(vector)}, but the data has {self.table.n_rows} rows."
            )
        return vector

    def value(self, node: Node) -> Vector:
        with np.errstate(all="ignore"):
            return self._evaluate(node)

    def gather(self, node: Node, look: int, summarise: Callable[[Vector], SummaryT], x: Vector) -> SummaryT:
        return summarise(x)

    def level_numbers(self, node: Node, look: int, factor: Vector) -> np.ndarray:
        return np.where(factor.missing(), np.nan, factor.values + 1.0)

    def check_lengths(self, operands: Sequence[Vector]) -> None:
        if len({len(operand) for operand in operands if operand.per_row or len(operand) != 1}) > 1:
            raise FormulaError(f"the lengths differ ({', '.join(str(len(each)) for each in operands)})")

    def _evaluate(self, node: Node) -> Vector:
        match node:
            case Name(name):
                return self._look_up(name)
            case Literal(value):
                return _constant(value)
            case Unary(operator, operand):
                x = self._evaluate(operand)
                return _named_errors(node, x.per_row, operators.unary, operator, x)
            case Chain(first, rest):
                left = self._evaluate(first)
                for operator, operand in rest:
                    right = self._evaluate(operand)
                    per_row = left.per_row or right.per_row
                    left = _named_errors(node, per_row, self._operate, node, operator, left, right)
                return left
        return self._call(node)

    def _look_up(self, name: str) -> Vector:
        if name in self.table:
            return self.table[name]
        if name in self.env and not callable(self.env[name]):
            value = self.used_env[name] = self.env[name]
            vector = as_vector(value, f'env["{name}"]')
            if len(vector) == self.table.n_rows:
                check_alignment(value, self.table.index, f'env["{name}"]')
            return vector
        if name in CONSTANTS:
            return _constant(CONSTANTS[name])
        hint = suggestion(name, self.table.names) if self.table.names else "It has no columns."
        raise FormulaError(f'The data has no column "{name}". {hint}')

    def _operate(self, node: Node, operator: str, left: Vector, right: Vector) -> Vector:
        if operator not in ("%in%", ":"):
            self.check_lengths([left, right])
        return operators.binary(_CallSite(self, node), operator, left, right)

    def _call(self, node: Call) -> Vector:
        name = node.function
        own = _is_users(node, self.env)
        if not own and name not in _KNOWN:
            raise FormulaError(
                f'Unknown function "{name}". {_patsy_hint(name)}Pass your own with env={{"{name}": ...}}. '
                f"The known functions are {', '.join(sorted(_KNOWN, key=str.lower))}."
            )
        arguments = [
            (key, None if isinstance(each, Literal) and each.value is None else self._evaluate(each))
            for key, each in node.arguments
        ]
        per_row = any(value is not None and value.per_row for _, value in arguments)
        if own:
            self.used_env[name] = self.env[name]
            result = _named_errors(node, per_row, self.call_users, node, arguments)
            result.per_row &= len(result) == self.table.n_rows
            return result
        return _named_errors(
            node, per_row and name not in statistics.FUNCTIONS, self._call_r, node, arguments
        )

    def _call_r(self, node: Call, arguments: Arguments) -> Vector:
        if node.function in _ROW_BY_ROW:
            self.check_lengths([value for _, value in arguments if value is not None])
        if node.function == "cbind":  # the one function that reads how its arguments were written
            names = [key or (each.name if isinstance(each, Name) else "") for key, each in node.arguments]
            return elementwise.cbind(names, [value for _, value in arguments])
        return call_as_r(FUNCTIONS[node.function], _CallSite(self, node), arguments)

    def call_users(self, node: Call, arguments: Arguments) -> Vector:
        return call_users(self.env[node.function], arguments)


@dataclass
class _CallSite:
    """The `Column` that one call sees. It numbers the call's looks, so that a stream can tell them apart."""

    scope: Scope
    node: Node
    looks: Iterator[int] = field(default_factory=count)

    def gather(self, summarise: Callable[[Vector], SummaryT], x: Vector) -> SummaryT:
        return self.scope.gather(self.node, next(self.looks), summarise, x)

    def remember(self, learn: Callable[[], StateT]) -> StateT:
        key = deparse(self.node)
        if key not in self.scope.learnt:
            self.scope.learnt[key] = learn()
        return self.scope.learnt[key]

    def codes(self, factor: Vector) -> np.ndarray:
        return self.scope.level_numbers(self.node, next(self.looks), factor)


def checked_env(env: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if env is not None and not isinstance(env, Mapping):
        raise PyleapsError(f"env must be a dict of functions and constants, not {type(env).__name__}.")
    return env or {}


def call_users(function: Callable[..., Any], arguments: Arguments) -> Vector:
    unnamed = [_for_user(value) for key, value in arguments if key is None]
    named = {key.replace(".", "_"): _for_user(value) for key, value in arguments if key is not None}
    try:
        result = function(*unnamed, **named)
    except Exception as error:
        raise FormulaError(f"the function raised {error!r}") from error
    vector = as_vector(result, "The function's result")
    if isinstance(result, pd.DataFrame) and vector.values.ndim == 2:
        vector.labels = tuple(map(str, result.columns))
    return vector


def _patsy_hint(name: str) -> str:
    """For those who know formulas from statsmodels."""
    in_r = {"C": "factor", "standardize": "scale"}.get(name, name.removeprefix("np."))
    return f"R's name for it is {in_r}(). " if in_r in FUNCTIONS else ""


def _is_users(node: Call, env: Mapping[str, Any]) -> bool:
    return node.package is None and callable(env.get(node.function))


def label_source(node: Node, env: Mapping[str, Any]) -> Node:
    """The expression inside calls that only order a factor's levels: x in `relevel(factor(x), "a")`.

    It gives each row's label whatever other rows are present, which the calls themselves may not.
    """
    while isinstance(node, Call) and node.function in _KEEP_LABELS and not _is_users(node, env):
        keys = [key for key, _ in node.arguments]
        if not keys or keys[0] not in (None, "x"):
            break
        if node.function != "relevel" and keys[1:] not in ([], ["ordered"]):
            break
        node = node.arguments[0][1]
    return node


def _named_errors(node: Node, per_row: bool, function: Callable[..., Vector], *arguments: Any) -> Vector:
    try:
        result = function(*arguments)
    except FormulaError as error:
        raise in_expression(deparse(node), error) from error.__cause__
    return Vector(result.kind, result.values, result.labels, per_row)


def in_expression(text: str, error: FormulaError) -> FormulaError:
    message = str(error)
    return FormulaError(f"In {text[:200]}: {message}{'' if message.endswith(('.', '?')) else '.'}")


def _constant(value: float | str | bool | None) -> Vector:
    if isinstance(value, str):
        return Vector("text", np.zeros(1, dtype=np.int32), (value,))
    if value is None:
        return number([])
    if isinstance(value, bool) or math.isnan(value):
        return logical(np.array([float(value)]))
    return number(value)


def _for_user(vector: Vector | None) -> Any:
    """A fresh array, so that the function cannot change the data; a single constant is a Python scalar."""
    if vector is None:
        return None
    if vector.is_factor:
        return pd.Categorical.from_codes(vector.values.copy(), list(vector.labels), vector.kind == "ordered")
    if vector.kind == "text":
        values = np.array([*vector.labels, None], dtype=object)[vector.values]
    elif vector.kind == "logical" and not vector.missing().any():
        values = vector.values.astype(bool)
    else:
        values = numbers_of(vector).copy()
    if vector.per_row or values.size != 1:
        return values
    scalar = values.item()
    return int(scalar) if isinstance(scalar, float) and scalar.is_integer() else scalar
