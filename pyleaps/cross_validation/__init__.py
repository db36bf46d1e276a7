"""Choosing a model's size by cross-validation, with the search repeated inside every fold."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from pyleaps.cross_validation.folds import Folds
from pyleaps.cross_validation.result import CrossValidation
from pyleaps.cross_validation.scoring import cross_validate
from pyleaps.request.request import Request

__all__ = ["CrossValidation", "cv_regsubsets"]


def cv_regsubsets(
    x: Any = None,
    y: Any = None,
    nvmax: int | None = 8,
    method: str = "exhaustive",
    *,
    folds: Any = 10,
    seed: int | np.random.Generator | None = 0,
    formula: str | None = None,
    data: Any = None,
    nbest: int = 1,
    nvmin: int = 1,
    nested: bool | None = None,
    force_in: Any = None,
    force_out: Any = None,
    whole_terms: bool = False,
    hierarchy: bool = False,
    groups: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str = "omit",
    intercept: bool = True,
    env: Mapping[str, Any] | None = None,
    really_big: bool = False,
    tolerance: float = 0.0,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> CrossValidation:
    """Estimate the prediction error of each size, searching afresh without each fold in turn.

    Parameters
    ----------
    folds : int, vector or splitter
        A number of random folds; a label for each row (all rows, or only those used); a scikit-learn
        splitter; or the (train, test) pairs that one yields. Streamed data takes a number only.
    seed : int, Generator or None
        Decides random folds. The default gives the same folds on every run; None gives new ones.
    time_limit : float
        Seconds for all the searches together.

    The other parameters are those of `regsubsets`. Weights also weigh the held-out errors.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> cv = cv_regsubsets("Salary ~ .", hitters, nvmax=19)
    >>> cv.fit.coef(cv.best_id)
    """
    request = Request.of(locals(), cv_regsubsets)
    return cross_validate(request, Folds.of(request, folds, seed))
