"""Marks for the functions that Numba is to compile. Marking one does not import Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

IS_INLINED: dict[Callable[..., Any], bool] = {}


def inlined(function: Function) -> Function:
    """Runs at every node, so it is compiled into its caller."""
    IS_INLINED[function] = True
    return function


def called(function: Function) -> Function:
    """Runs seldom or long, so it is compiled once."""
    IS_INLINED[function] = False
    return function
