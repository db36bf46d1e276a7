"""Best-subset regression as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("pyleaps.sklearn needs scikit-learn 1.6 or later: pip install scikit-learn") from error

from pyleaps.algebra.regression import Regression
from pyleaps.arrays import Bools, Floats
from pyleaps.checks import flag, whole_number
from pyleaps.cross_validation.folds import Folds
from pyleaps.cross_validation.scoring import cross_validate
from pyleaps.request.request import Request
from pyleaps.request.source import Sample

_NVMAX_FOR_FEW_ROWS = 8
_PASSED_ON = ("method", "force_in", "force_out", "groups", "hierarchy", "tolerance", "time_limit", "n_jobs")


class BestSubsetRegressor(SelectorMixin, RegressorMixin, BaseEstimator):
    """Least squares on the best subset of the features. It is also a feature selector.

    The size of the subset is `size` if given; else it is chosen by cross-validation if `cv` is given;
    else by `criterion`.

    Parameters
    ----------
    size : int
        The number of features, or of groups, to keep. If fewer are independent, that many are kept.
    criterion : {"bic", "aic", "cp", "adjr2"} or float
        As in `pyleaps.select`.
    cv : int, splitter or (train, test) pairs
        The folds of `pyleaps.cv_regsubsets`. A number gives shuffled folds.
    one_se : bool
        With `cv`, take the smallest size within one standard error of the best.
    nvmax : int
        The largest size to consider. By default all sizes are, unless the features can fit any response
        exactly: then it is half their rank, and at most 8.
    method, force_in, force_out, groups, hierarchy, tolerance, time_limit, n_jobs
        As in `pyleaps.regsubsets`. Positions count from 1; unnamed features are "x0", "x1" and so on.
    fit_intercept : bool
    random_state : int or None
        Decides the folds where `cv` is a number.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        Zero outside the subset.
    intercept_ : float
    support_ : ndarray of bool, of shape (n_features,)
    size_ : int
    subsets_ : Subsets
        The search, without the training rows.
    cv_ : CrossValidation or None
    n_features_in_ : int
    feature_names_in_ : ndarray of str
        Only if X has string column names.
    """

    def __init__(
        self,
        size: int | None = None,
        *,
        criterion: str | float = "bic",
        cv: Any = None,
        one_se: bool = False,
        nvmax: int | None = None,
        method: str = "exhaustive",
        force_in: Any = None,
        force_out: Any = None,
        groups: Any = None,
        hierarchy: bool = False,
        fit_intercept: bool = True,
        tolerance: float = 0.0,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.size = size
        self.criterion = criterion
        self.cv = cv
        self.one_se = one_se
        self.nvmax = nvmax
        self.method = method
        self.force_in = force_in
        self.force_out = force_out
        self.groups = groups
        self.hierarchy = hierarchy
        self.fit_intercept = fit_intercept
        self.tolerance = tolerance
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Search and fit. `sample_weight` weighs the squared errors, as `weights` does in `lm`."""
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        request = Request.of(self._keywords(X, y, sample_weight))
        self.cv_ = None
        if self.size is None and self.cv is not None:
            folds = Folds.of(request, self.cv, self.random_state)
            request = _within_rows(request, folds.sample)
            self.cv_ = cross_validate(request, replace(folds, sample=replace(folds.sample, rows=None)))
            self.subsets_ = self.cv_.fit
            id = self.cv_.best_1se_id if flag("one_se", self.one_se) else self.cv_.best_id
        else:
            sample = request.read()
            self.subsets_ = _within_rows(request, sample).answer(replace(sample, rows=None))
            id = len(self.subsets_.size)
        self._keep(id)
        return self

    def predict(self, X: Any) -> Floats:
        """The chosen model's predictions."""
        check_is_fitted(self)
        return validate_data(self, X, reset=False) @ self.coef_ + self.intercept_

    def _keywords(self, X: Floats, y: Floats, sample_weight: Any) -> dict[str, Any]:
        keywords = {name: getattr(self, name) for name in _PASSED_ON} | {
            "x": X,
            "y": y,
            "weights": None if sample_weight is None else _per_row(sample_weight, len(y)),
            "names": getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])]),
            "intercept": flag("fit_intercept", self.fit_intercept),
            "nvmin": 0,
            "nvmax": self.nvmax if self.size is None else whole_number("size", self.size),
        }
        return keywords | {"criterion": self.criterion} if self.size is None and self.cv is None else keywords

    def _keep(self, id: int) -> None:
        outcome = self.subsets_._outcome
        columns = outcome.columns_of(id - 1)
        self.support_ = outcome.column_members[id - 1]
        self.coef_ = np.zeros(len(self.support_))
        self.intercept_, self.coef_[columns] = outcome.plane(id - 1)
        self.size_ = int(outcome.models.sizes[id - 1])

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_.copy()


def _per_row(sample_weight: Any, n_rows: int) -> Floats:
    """scikit-learn pairs rows by position, and takes one number for all."""
    weights = np.asarray(sample_weight, dtype=float)
    return weights if weights.ndim else np.full(n_rows, weights)


def _within_rows(request: Request, sample: Sample) -> Request:
    """An estimator must fit whatever it is given, so where `select` would ask for `nvmax`, it sets one."""
    rank = Regression(sample.triangle, sample.design.intercept).rank
    if request.options.nvmax is not None or not _fits_any_response(sample, rank):
        return request
    nvmax = max(min(rank // 2, _NVMAX_FOR_FEW_ROWS), 1)
    return replace(request, options=replace(request.options, nvmax=nvmax))


def _fits_any_response(sample: Sample, rank: int) -> bool:
    """Whether the rank reaches the number of rows. Repeats of a row, as in a bootstrap sample, count once."""
    if rank >= sample.triangle.n or sample.rows is None or len(sample.design.names) <= rank:
        return rank >= sample.triangle.n
    y = sample.rows.response
    return len(np.unique(y)) <= rank and len(np.unique(np.c_[sample.rows.matrix(), y], axis=0)) <= rank
