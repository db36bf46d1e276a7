"""The keywords that say what to search for and how to run, checked before any data is read."""

import math
import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from pyleaps.algebra.criteria import CRITERIA
from pyleaps.checks import amount, flag, is_number, one_of, shown, whole_number
from pyleaps.errors import PyleapsError
from pyleaps.search.schedule import Schedule

METHODS = ("exhaustive", "forward", "backward", "seqrep")


@dataclass(frozen=True)
class Options:
    method: str
    nvmin: int
    nvmax: int | None
    nbest: int
    nested: bool
    force_in: Any
    force_out: Any
    whole_terms: bool
    hierarchy: bool
    tolerance: float
    criterion: str | float | None  # None for the best of each size

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        """Keywords that are absent ask for the best subset of every size."""
        get = keywords.get
        nbest = whole_number("nbest", get("nbest", 1))
        nvmin = whole_number("nvmin", get("nvmin", 1), least=0)
        nvmax = None if _is_unlimited(get("nvmax")) else whole_number("nvmax", get("nvmax"))
        if nvmax is not None and nvmin > nvmax:
            raise PyleapsError(f"nvmin={nvmin} is above nvmax={nvmax}. Raise nvmax, or set it to None.")
        return cls(
            method=one_of("method", get("method", "exhaustive"), METHODS),
            nvmin=nvmin,
            nvmax=nvmax,
            nbest=nbest,
            nested=nbest == 1 if get("nested") is None else flag("nested", get("nested")),
            force_in=get("force_in"),
            force_out=get("force_out"),
            whole_terms=flag("whole_terms", get("whole_terms", False)) or get("groups") is not None,
            hierarchy=flag("hierarchy", get("hierarchy", False)),
            tolerance=amount("tolerance", get("tolerance", 0)),
            criterion=_criterion(keywords["criterion"]) if "criterion" in keywords else None,
        )

    @property
    def listed_per_size(self) -> int:
        return 1 if self.nested and self.method in ("forward", "backward") else self.nbest


def schedule_of(keywords: Mapping[str, Any]) -> Schedule:
    executor, time_limit, progress = (keywords.get(name) for name in ("executor", "time_limit", "progress"))
    if executor is not None and not isinstance(executor, Executor):
        raise PyleapsError(
            f"executor: expected a concurrent.futures.Executor, got {type(executor).__name__}. "
            "For a Dask client, pass client.get_executor()."
        )
    return Schedule(
        n_jobs=_n_jobs(keywords.get("n_jobs")),
        executor=executor,
        time_limit=None if _is_unlimited(time_limit) else amount("time_limit", time_limit),
        progress=None if progress is None else flag("progress", progress),
    )


def _is_unlimited(value: Any) -> bool:
    return value is None or (is_number(value) and value == math.inf)


def _criterion(value: Any) -> str | float:
    if isinstance(value, str):
        return one_of("criterion", value, CRITERIA)
    if not is_number(value):
        raise PyleapsError(f'criterion: expected a name such as "bic", or a number, got {shown(value)}.')
    return amount("criterion", value)


def _n_jobs(value: Any) -> int | None:
    """As in scikit-learn, -1 is all cores and -2 all but one."""
    if value is None or (is_number(value) and value == -1):
        return None
    if is_number(value) and value < 0:
        value = max((os.cpu_count() or 1) + 1 + value, 1)
    return whole_number("n_jobs", value)
