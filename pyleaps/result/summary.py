"""The tables of a search: R's `summary.regsubsets`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyleaps.algebra.criteria import CRITERIA, Criteria
from pyleaps.arrays import Floats, Ints
from pyleaps.checks import one_of
from pyleaps.errors import PyleapsError, listing
from pyleaps.result import plots
from pyleaps.result.outcome import Outcome
from pyleaps.result.printing import Report, row_labels, summary_html, summary_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STATISTICS = ("rss", "rsq", "adjr2", "cp", "bic", "aic")
_SCALES = {"bic": "bic", "Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}


class Summary:
    """Tables with a row per model, indexed by id. Each is a new object, which the caller may change."""

    __module__ = "pyleaps"  # the name by which pickles know the class

    def __init__(self, outcome: Outcome, listed: Ints | None = None, n: float | None = None) -> None:
        self._outcome = outcome
        self._listed = np.arange(len(outcome.models.rss)) if listed is None else listed
        self._models = outcome.models if listed is None else outcome.models.take(listed)
        self._criteria = Criteria(outcome.regression, outcome.regression.n if n is None else n)

    @property
    def which(self) -> pd.DataFrame:
        """Whether each model holds each column: the intercept, then forced in, free and forced out."""
        outcome = self._outcome
        members = self._models.members[:, outcome.units.of_column[outcome.units.column_order()]]
        return pd.DataFrame(outcome.with_intercept(members), self._ids(), self.xnames, copy=False)

    @property
    def xnames(self) -> list[str]:
        """The columns of `which`."""
        return self._outcome.labels(self._outcome.design.names, self._outcome.units.column_order())

    @property
    def outmat(self) -> pd.DataFrame:
        """The printed table of stars, with R's row labels."""
        units = self._outcome.units
        order = units.order()
        stars = np.array([" ", "*"], dtype=object)[self._models.members[:, order].view(np.uint8)]
        labels = row_labels(self._models.sizes.tolist())
        return pd.DataFrame(stars, labels, [units.names[unit] for unit in order], dtype=object, copy=False)

    @property
    def size(self) -> pd.Series:
        """Columns in each model, or terms under `whole_terms`; the intercept is not counted."""
        return self._series("size", self._models.sizes)

    @property
    def rss(self) -> pd.Series:
        """The residual sum of squares, weighted if the search was."""
        return self._series("rss")

    @property
    def rsq(self) -> pd.Series:
        """R², `1 - rss / nullrss`."""
        return self._series("rsq")

    @property
    def adjr2(self) -> pd.Series:
        """R², adjusted for the number of coefficients."""
        return self._series("adjr2")

    @property
    def cp(self) -> pd.Series:
        """Mallows' Cp; NaN if the model on every column fits exactly."""
        return self._series("cp")

    @property
    def bic(self) -> pd.Series:
        """`n log(rss / nullrss) + i log n`, for a model of i coefficients."""
        return self._series("bic")

    @property
    def aic(self) -> pd.Series:
        """`n log(rss / nullrss) + 2 i`, for a model of i coefficients."""
        return self._series("aic")

    @property
    def optimal(self) -> pd.Series:
        """Whether the search proved that each model deserves its place."""
        return self._series("optimal", self._models.gaps == 0)

    @property
    def gap(self) -> pd.Series:
        """How far at most each RSS is above the best, as a ratio minus 1; NaN for a stepwise search."""
        return self._series("gap", self._models.gaps.copy())

    @property
    def nobs(self) -> int:
        """The rows used: complete, in `subset` and of positive weight."""
        return self._outcome.regression.n

    @property
    def n_missing(self) -> int:
        """The rows dropped for a missing value."""
        return self._outcome.about.n_missing

    @property
    def nullrss(self) -> float:
        """The RSS of the intercept alone, or without one the sum of squares of the response."""
        return self._criteria.nullrss

    @property
    def method(self) -> str:
        """The search method's full name."""
        return self._outcome.about.method

    @property
    def nvmax(self) -> int:
        """The largest size searched."""
        return self._models.largest

    def best(self, criterion: str = "bic") -> int:
        """The id of the best listed model by "bic", "aic", "cp" or "adjr2"."""
        name = one_of("criterion", criterion, CRITERIA)
        values = self._statistic(name)
        if np.isnan(values).all():
            raise PyleapsError(f'criterion: "{name}" is undefined for every model: {self._why_undefined()}')
        return int(self._listed[np.nanargmin(-values if name == "adjr2" else values)]) + 1

    def to_frame(self) -> pd.DataFrame:
        """One table of size, criteria and `which`; also `gap`, if an exhaustive search stopped short."""
        columns = {"size": self._models.sizes, **self._statistics()}
        if (self._models.gaps > 0).any():
            columns["gap"] = self._models.gaps
        frame = pd.concat([pd.DataFrame(columns, self._ids()), self.which], axis=1)
        frame.columns = _made_unique(frame.columns)
        return frame

    def plot(
        self,
        scale: str = "bic",
        ax: Axes | None = None,
        *,
        labels: Sequence[str] | None = None,
        main: str | None = None,
    ) -> Axes:
        """R's picture of the models, ranked by "bic", "Cp", "adjr2" or "r2". Returns the Axes.

        `labels` replace the names along the bottom, the intercept's included. `main` is a title.
        """
        scale = one_of("scale", "r2" if scale == "rsq" else scale, _SCALES)
        outcome = self._outcome
        order = outcome.units.order()
        names = outcome.labels(outcome.units.names, order)
        if labels is not None:
            if np.shape(labels) != (len(names),):
                raise PyleapsError(f"labels: expected {len(names)} names, to replace {listing(names, 3)}.")
            names = list(map(str, labels))
        members = outcome.with_intercept(self._models.members[:, order])
        ax = plots.plot_subsets(names, members, self._statistic(_SCALES[scale]), scale, ax)
        if main is not None:
            ax.set_title(main)
        return ax

    def plot_criteria(self, ax: Any = None) -> np.ndarray:
        """RSS, adjusted R², Cp and BIC against size, each optimum marked. Takes and returns four Axes."""
        return plots.plot_criteria(self._models.sizes, self._statistics(), ax)

    def __repr__(self) -> str:
        return summary_text(self._report())

    def _repr_html_(self) -> str:
        return summary_html(self._report())

    def __getstate__(self) -> dict[str, Any]:
        return {**self._outcome.to_state(), "listed": self._listed, "n": self._criteria.n}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Summary.__init__(self, Outcome.from_state(state), state["listed"], state["n"])

    def _ids(self) -> pd.Index:
        if len(self._listed) == len(self._outcome.models.rss):
            return pd.RangeIndex(1, len(self._listed) + 1, name="id")
        return pd.Index(self._listed + 1, name="id")

    def _series(self, name: str, values: np.ndarray | None = None) -> pd.Series:
        return pd.Series(
            self._statistic(name) if values is None else values, self._ids(), name=name, copy=False
        )

    def _statistic(self, name: str) -> Floats:
        rss = self._models.rss
        if name == "rss":
            return rss.copy()
        if name == "rsq":
            return self._criteria.rsq(rss)
        return getattr(self._criteria, name)(rss, self._models.ranks)

    def _statistics(self) -> dict[str, Floats]:
        return {name: self._statistic(name) for name in _STATISTICS}

    def _why_undefined(self) -> str:
        if not self._criteria.nullrss:
            return "the response is constant."
        return "the model on every column fits exactly. Choose the size with cv_regsubsets."

    def _report(self) -> Report:
        outcome, models = self._outcome, self._models
        units, about = outcome.units, outcome.about
        order = units.order()
        # R's heading counts forced-out columns, although no model holds them.
        up_to = min(models.largest + int(units.forced_out.sum()), about.nvmax or len(order))
        return Report(
            call=about.call,
            names=[units.names[unit] for unit in order],
            forced_in=units.forced_in[order],
            forced_out=units.forced_out[order],
            intercept=outcome.design.intercept,
            nbest=about.nbest,
            nvmax=up_to,
            method=about.method,
            sizes=models.sizes,
            members=models.members[:, order],
            criteria=self._statistics(),
            gaps=models.gaps if about.method == "exhaustive" else None,
            n_missing=about.n_missing,
            heading=_heading(about.criterion, len(outcome.models.rss), models.largest),
            unit="Terms" if units.are_terms else "Variables",
            ids=self._listed + 1,
        )


def _heading(criterion: str | float | None, count: int, largest: int) -> str | None:
    if criterion is None:
        return None
    rule = criterion if isinstance(criterion, str) else f"a penalty of {criterion:g} per coefficient"
    return f"Best {'subset' if count == 1 else f'{count} subsets'} by {rule}, of any size up to {largest}"


def _made_unique(names: Iterable[str]) -> list[str]:
    """As R's `make.unique`: a predictor called "size" becomes "size.1"."""
    unique: dict[str, None] = {}
    for name in names:
        spelling, repeat = name, 0
        while spelling in unique:
            repeat += 1
            spelling = f"{name}.{repeat}"
        unique[spelling] = None
    return list(unique)
