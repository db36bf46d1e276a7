"""The ways to say which columns `force_in` and `force_out` mean."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.arrays import Bools
from pyleaps.checks import is_whole, shown
from pyleaps.design import Design
from pyleaps.errors import PyleapsError, suggestion
from pyleaps.result.records import INTERCEPT


def forced_columns(argument: str, value: Any, design: Design, whole_terms: bool) -> Bools:
    """Mark the columns that names, positions from 1 or a mask refer to."""
    marked = np.zeros(len(design.names), dtype=bool)
    if value is None:
        return marked
    if isinstance(value, pd.Series) and value.dtype == bool and not _is_unlabelled(value):
        value = [str(label) for label in value.index[value]]
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        return _masked(argument, np.array(items), design, whole_terms)
    for item in items:
        if not isinstance(item, str):
            marked[_position(argument, item, design)] = True
        elif (argument, item, design.intercept) != ("force_in", INTERCEPT, True):
            marked |= _named(argument, item, design)
    return marked


def _is_unlabelled(series: pd.Series) -> bool:
    return bool(series.index.equals(pd.RangeIndex(len(series))))


def _masked(argument: str, mask: Bools, design: Design, whole_terms: bool) -> Bools:
    if whole_terms and len(mask) == len(design.term_labels) != len(design.names):
        return mask[design.assign]
    if len(mask) != len(design.names):
        raise PyleapsError(
            f"{argument}: a mask needs one value for each of the {len(design.names)} columns "
            f"(the intercept not counted), got {len(mask)}."
        )
    return mask


def _position(argument: str, item: Any, design: Design) -> int:
    if not is_whole(item):
        raise PyleapsError(f"{argument}: expected names, positions or a boolean mask, got {shown(item)}.")
    number, count = int(item), len(design.names)
    if design.integer_labels:
        raise PyleapsError(
            f"{argument}: {number} could be a label or a position, as the columns' labels are integers. "
            f'Write the label as text, "{number}", or pass a boolean mask.'
        )
    if not 1 <= number <= count:
        raise PyleapsError(
            f"{argument}: no column {number}. Positions count from 1, as in R, "
            f'and run from 1 ("{design.names[0]}") to {count} ("{design.names[-1]}").'
        )
    return number - 1


def _named(argument: str, name: str, design: Design) -> Bools:
    """The column or else the term of this name, as given or else however it is spaced, quoted or ordered."""
    for spelling in (str, _plain):
        wanted = spelling(name)
        columns = np.array([spelling(column) == wanted for column in design.names])
        if columns.sum() > 1:
            raise PyleapsError(f'{argument}: several columns are called "{name}". Pass a position or a mask.')
        terms = np.array([spelling(term) == wanted for term in design.term_labels])
        if columns.any() or terms.any():
            return columns if columns.any() else terms[design.assign]
    if name == INTERCEPT:
        raise PyleapsError(f'{argument}: "{name}" is no candidate. Set intercept=True or intercept=False.')
    known = dict.fromkeys([*design.names, *design.term_labels])
    raise PyleapsError(f'{argument}: no column or term "{name}". {suggestion(name, known)}')


def _plain(name: str) -> list[str]:
    return sorted(re.sub(r"[\s`]", "", name).split(":"))
