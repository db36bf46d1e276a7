"""R's older function, `leaps`."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from pyleaps.checks import amount, one_of
from pyleaps.errors import PyleapsError
from pyleaps.request.request import Request
from pyleaps.result.records import INTERCEPT

_STATISTICS = {"Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}
_LABELS = "123456789" + ascii_uppercase


class Leaps(dict[str, Any]):
    """R's list. Its parts can be read as `result["size"]` or as `result.size`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f'The result has no "{name}", only {", ".join(self)}.')
        return self[name]


def leaps(
    x: Any,
    y: Any,
    wt: Any = None,
    int: bool = True,
    method: str = "Cp",
    nbest: int = 10,
    names: Sequence[str] | None = None,
    df: float | None = None,
    strictly_compatible: bool = True,
) -> Leaps:
    """The best subsets of every size of a matrix's columns, in the form of R's `leaps`.

    Parameters
    ----------
    x, y : matrix and vector
        The predictors and the response. Missing values are an error.
    wt : vector
        A weight for each row.
    int : bool
        Whether every model has an intercept.
    method : {"Cp", "adjr2", "r2"}
        The statistic to report.
    nbest : int
        Subsets listed per size.
    names : sequence of str
        The columns' labels. By default they are R's: 1 to 9, then A to Z; for more columns, all numbers.
    df : float
        Replaces the number of rows in Cp and adjusted R².
    strictly_compatible : bool
        Accepted so that R calls carry over. There is no limit of 31 columns to lift.

    Returns
    -------
    dict
        `which` (without the intercept), `label`, `size` (the intercept counted) and the statistic under
        the name of `method`. Tables are indexed by id, from 1.
    """
    method = one_of("method", method, _STATISTICS)
    if isinstance(x, str):
        raise PyleapsError("x: leaps takes a matrix. For a formula, call regsubsets.")
    request = Request.of(
        {"x": x, "y": y, "weights": wt, "intercept": int, "nbest": nbest, "names": names, "na_action": "fail"}
    )
    intercept = request.source.intercept
    if df is not None and amount("df", df) <= 1:
        raise PyleapsError(f"df: expected a number above 1, got {df}.")
    summary = request.answer(request.read()).summary(df=None if df is None else df - intercept)
    which = summary.which.iloc[:, 1:] if intercept else summary.which
    if names is None:
        which.columns = _default_labels(which.shape[1])
    return Leaps(
        which=which,
        label=[INTERCEPT] * intercept + which.columns.tolist(),
        size=summary.size + intercept,
        **{method: getattr(summary, _STATISTICS[method]).rename(method)},
    )


def _default_labels(count: int) -> list[str]:
    return list(_LABELS[:count]) if count <= len(_LABELS) else [str(j) for j in range(1, count + 1)]
