"""The errors and warnings that pyleaps raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class PyleapsError(ValueError):
    """Input that pyleaps cannot use. The message names the cause and the way out."""


class FormulaError(PyleapsError):
    """A formula, or another R expression, that cannot be read or evaluated."""


class DependentColumnsWarning(UserWarning):
    """Some columns are linear combinations of others."""


class LongSearchWarning(UserWarning):
    """An exhaustive search is on course to take a day or more."""


def suggestion(wrong: str, known: Iterable[str], shown: int = 12) -> str:
    """A sentence that offers the nearest known name, or else lists the first few."""
    names = list(known)
    by_folded = {name.casefold(): name for name in names}
    if near := get_close_matches(wrong.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[near[0]]}"?'
    return f"Choose from {listing(names, shown)}."


def listing(names: Iterable[object], shown: int = 12) -> str:
    """Quoted names, cut short so that a message stays readable."""
    quoted = [f'"{name}"' for name in names]
    rest = f" and {len(quoted) - shown:,} more" if len(quoted) > shown else ""
    return ", ".join(quoted[:shown]) + rest
