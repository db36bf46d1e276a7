"""The two searches: the best subsets of each size, and the best model of any size."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from pyleaps.request.request import Request
from pyleaps.result.subsets import Subsets


def regsubsets(
    x: Any = None,
    y: Any = None,
    nvmax: int | None = 8,
    method: str = "exhaustive",
    *,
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
) -> Subsets:
    """Find the subsets of predictors with the lowest residual sum of squares (RSS), size by size.

    Call it as `regsubsets("y ~ .", data)` or as `regsubsets(X, y)`.

    Parameters
    ----------
    x, y : str and data, or matrix and vector
        An R formula and its data, or a DataFrame or 2-D array of numbers and the response.
    nvmax : int or None
        The largest size, forced columns included. None means all.
    method : {"exhaustive", "forward", "backward", "seqrep"}
        Any unique prefix will do. Only the exhaustive search proves its models best.
    formula, data : str and data
        R's names for the first two arguments. The data is a pandas or Polars frame, a pyarrow table, a
        dict of columns, a Dask DataFrame, or an iterable of frames.
    nbest : int
        Subsets listed per size.
    nvmin : int
        The smallest size. With 0, the intercept and the forced columns alone are listed too.
    nested : bool, default `nbest == 1`
        Forward and backward selection list only their greedy path.
    force_in, force_out : names, mask or positions
        Columns in every model, or in none: column or term names, a boolean mask, or positions from 1.
    whole_terms : bool
        A term's columns enter and leave together, and sizes count terms.
    hierarchy : bool
        An interaction enters only with its lower-order terms.
    groups : sequence
        A label for each column of a matrix. Columns with one label are one term; implies `whole_terms`.
    weights : vector or str
        A weight for each row, incomplete ones included, or the name of a column.
    subset : mask, row numbers or str
        The rows to use: a boolean mask, R's row numbers from 1, or an R expression such as "Years > 3".
    na_action : {"omit", "fail"}
        What to do with rows that lack a value.
    intercept : bool
        Whether every model has an intercept.
    env : mapping
        Your own functions and constants, by the names that the formula uses.
    really_big : bool
        Accepted so that R calls carry over. No search needs it.
    tolerance : float
        Let an exhaustive search accept an RSS within a factor `1 + tolerance` of the best.
    time_limit : float
        Seconds after which an exhaustive search returns the best that it has found.
    n_jobs : int, default all cores
        Threads for an exhaustive search.
    executor : concurrent.futures.Executor
        Workers for an exhaustive search, in place of threads.
    progress : bool, default automatic
        Whether to show a progress bar.

    Returns
    -------
    Subsets
        The models, numbered from 1 by size and then by rank within the size.

    Examples
    --------
    >>> fit = regsubsets("Salary ~ .", hitters, nvmax=19)
    >>> fit.coef(fit.best("bic"))
    """
    request = Request.of(locals(), regsubsets)
    return request.answer(request.read())


def select(
    x: Any = None,
    y: Any = None,
    criterion: str | float = "bic",
    *,
    formula: str | None = None,
    data: Any = None,
    nvmax: int | None = None,
    method: str = "exhaustive",
    nbest: int = 1,
    nvmin: int = 0,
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
) -> Subsets:
    """Find the best model of any size by a criterion. This is much faster than searching every size.

    Parameters
    ----------
    criterion : {"bic", "aic", "cp", "adjr2"} or float
        A number c minimises `n log(rss) + c i`, for a model of i coefficients: 2 is AIC, `log(n)` is BIC.
    nvmin, nvmax : int
        By default every size is searched, the intercept alone included.
    nbest : int
        Models listed in all, best first.
    method : {"exhaustive", "forward", "backward", "seqrep"}
        A stepwise method gives the best of the models that it would list.

    The other parameters are those of `regsubsets`.

    Returns
    -------
    Subsets
        The best model has the id 1.

    Examples
    --------
    >>> select("Salary ~ .", hitters, criterion="bic").coef(1)
    """
    request = Request.of(locals(), select)
    return request.answer(request.read())
