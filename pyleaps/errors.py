"""The errors and warnings that pyleaps raises."""

import sys
import traceback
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


def users_level() -> int:
    """The `stacklevel` that makes the caller's warning point at the user's own line."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), start=1)
    return next((level for level, (frame, _) in frames if not _is_ours(frame.f_globals)), 1)


def _is_ours(module: dict[str, object]) -> bool:
    return str(module.get("__name__")).startswith("pyleaps.")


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
