"""R's `leaps::regsubsets` for Python: exact best-subset and stepwise regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyleaps.errors import DependentColumnsWarning, FormulaError, LongSearchWarning, PyleapsError

if TYPE_CHECKING:
    from pyleaps.api import regsubsets, select
    from pyleaps.cross_validation import CrossValidation, cv_regsubsets
    from pyleaps.design import model_matrix
    from pyleaps.legacy import leaps
    from pyleaps.r_random import RRandom
    from pyleaps.result.subsets import Subsets
    from pyleaps.result.summary import Summary

__all__ = [
    "CrossValidation",
    "DependentColumnsWarning",
    "FormulaError",
    "LongSearchWarning",
    "PyleapsError",
    "RRandom",
    "Subsets",
    "Summary",
    "cv_regsubsets",
    "leaps",
    "model_matrix",
    "regsubsets",
    "select",
]

# Loaded on first use, so that `pyleaps --help` and the workers of a search do not wait for pandas.
_HOMES = {
    "CrossValidation": "cross_validation",
    "RRandom": "r_random",
    "Subsets": "result.subsets",
    "Summary": "result.summary",
    "cv_regsubsets": "cross_validation",
    "leaps": "legacy",
    "model_matrix": "design",
    "regsubsets": "api",
    "select": "api",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("pyleaps")
    if name not in _HOMES:
        raise AttributeError(f"module 'pyleaps' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"pyleaps.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
