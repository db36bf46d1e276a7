"""R's matching of arguments to parameters, and the reading of arguments that are settings."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from pyleaps.design.vectors import Vector, labelled, numbers_of
from pyleaps.errors import FormulaError


def call_as_r(
    function: Callable[..., Vector], column: Any, arguments: Sequence[tuple[str | None, Vector | None]]
) -> Vector:
    """Match by name, then by unique prefix, then by position. An argument of None is R's NULL."""
    parameters, required, takes_more, takes_column = _signature(function)
    named = {}
    for key, value in arguments:
        if key is not None:
            parameter = _parameter(key, parameters)
            if parameter in named:
                raise FormulaError(f'the argument "{key}" is given twice')
            named[parameter] = value
    unnamed = [value for key, value in arguments if key is None]
    if not takes_more:
        free = [parameter for parameter in parameters if parameter not in named]
        if len(unnamed) > len(free):
            raise FormulaError(f"too many arguments; it takes {_spelt(parameters)}")
        named.update(zip(free, unnamed, strict=False))
        unnamed = []
    given = {parameter: value for parameter, value in named.items() if value is not None}
    more = [value for value in unnamed if value is not None]
    if absent := [parameter for parameter in required if parameter not in given]:
        raise FormulaError(f"it lacks the argument {_spelt(absent)}")
    if takes_more and not more:
        raise FormulaError("it needs at least one value")
    return function(*[column] * takes_column, *more, **given)


@cache
def _signature(function: Callable[..., Vector]) -> tuple[list[str], list[str], bool, bool]:
    every = inspect.signature(function).parameters
    named = [p for p in every.values() if p.name != "column" and p.kind != p.VAR_POSITIONAL]
    required = [p.name for p in named if p.default is p.empty]
    takes_more = any(p.kind == p.VAR_POSITIONAL for p in every.values())
    return [p.name for p in named], required, takes_more, "column" in every


def _parameter(key: str, parameters: list[str]) -> str:
    name = key.lower().replace(".", "_")
    matches = [name] if name in parameters else [each for each in parameters if each.startswith(name)]
    if len(matches) != 1:
        known = f"; it takes {_spelt(parameters)}" if parameters else ""
        raise FormulaError(f'unknown argument "{key}"{known}')
    return matches[0]


def _spelt(parameters: list[str]) -> str:
    return ", ".join(parameter.replace("_", ".") for parameter in parameters)


def fixed(value: Vector, name: str) -> Vector:
    if value.per_row:
        raise FormulaError(f"{name} must be a constant, not a column of the data")
    return value


def texts(value: Vector, name: str) -> list[str]:
    vector = labelled(fixed(value, name))
    return [vector.labels[code] for code in vector.values if code >= 0]


def settings(value: Vector, name: str) -> np.ndarray:
    values = numbers_of(fixed(value, name)).ravel()
    if np.isnan(values).any():
        raise FormulaError(f"{name} has a missing value")
    return values


def setting(value: Vector, name: str) -> float:
    values = settings(value, name)
    if len(values) != 1 or not np.isfinite(values[0]):
        raise FormulaError(f"{name} must be one finite number")
    return float(values[0])


def whole(value: Vector | None, name: str, default: int, low: int, high: int) -> int:
    number = default if value is None else setting(value, name)
    if not low <= number <= high or number != int(number):
        raise FormulaError(f"{name} must be a whole number from {low} to {high:,}, not {number:g}")
    return int(number)


def flag(value: Vector | None, name: str, default: bool = False) -> bool:
    return default if value is None else bool(setting(value, name))
