"""Checks of single arguments. Each gives back a plain Python value, or an error that names the argument."""

import math
import reprlib
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

from pyleaps.errors import PyleapsError, suggestion


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def is_whole(value: Any) -> bool:
    """R has no integer literals to speak of, so 8.0 counts as well as 8."""
    return is_number(value) and value % 1 == 0


def shown(value: Any) -> str:
    """A value as a message quotes it: briefly, and on one line."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return f'"{value}"'
    return f"<{type(value).__name__}>" if hasattr(value, "shape") else reprlib.repr(value)


def whole_number(argument: str, value: Any, least: int = 1) -> int:
    if not is_whole(value) or value < least:
        raise PyleapsError(f"{argument}: expected a whole number of at least {least}, got {shown(value)}.")
    return int(value)


def amount(argument: str, value: Any) -> float:
    if not is_number(value) or not 0 <= value < math.inf:
        raise PyleapsError(f"{argument}: expected a finite number of at least 0, got {shown(value)}.")
    return float(value)


def flag(argument: str, value: Any) -> bool:
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise PyleapsError(f"{argument}: expected True or False, got {shown(value)}.")
    return bool(value)


def one_of(argument: str, value: Any, choices: Collection[str]) -> str:
    """The choice that `value` spells or, like R's `match.arg`, begins. Case does not matter."""
    text = value.casefold() if isinstance(value, str) else ""
    matches = [choice for choice in choices if text and choice.casefold().startswith(text)]
    if len(matches) != 1:
        hint = suggestion("" if matches else text, matches or choices)
        raise PyleapsError(f"{argument}: {shown(value)} is {'ambiguous' if matches else 'unknown'}. {hint}")
    return matches[0]
