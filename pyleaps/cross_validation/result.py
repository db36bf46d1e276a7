"""The result of cross-validation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyleaps.arrays import Floats, Ints
from pyleaps.result.plots import plot_cv
from pyleaps.result.subsets import Subsets

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Scores:
    labels: list[Any]  # of the folds
    sizes: Ints
    errors: Floats  # (folds, sizes)
    n_short: int  # folds whose training rows allow no model of some size
    n_unproven: int  # folds whose exhaustive search stopped before it proved its models best


class CrossValidation:
    """Held-out mean squared errors by fold and size, with the search on all rows as `fit`."""

    __module__ = "pyleaps"  # the name by which pickles know the class

    def __init__(self, fit: Subsets, scores: Scores) -> None:
        self.fit = fit
        self._scores = scores

    @property
    def errors(self) -> pd.DataFrame:
        """The mean squared error on each fold (rows) of the model of each size (columns)."""
        folds = pd.Index(self._scores.labels, name="fold")
        return pd.DataFrame(self._scores.errors, folds, self._sizes(), copy=True)

    @property
    def mean(self) -> pd.Series:
        """By size, the plain mean over the folds."""
        return pd.Series(self._mean(), self._sizes(), name="mean")

    @property
    def se(self) -> pd.Series:
        """By size, the standard deviation over the folds divided by the square root of their number."""
        return pd.Series(self._se(), self._sizes(), name="se")

    @property
    def best(self) -> int:
        """The size with the lowest mean error."""
        return int(self._scores.sizes[self._mean().argmin()])

    @property
    def best_1se(self) -> int:
        """The smallest size whose mean error is within one standard error of the lowest."""
        mean = self._mean()
        ceiling = mean.min() + np.nan_to_num(self._se()[mean.argmin()])
        return int(self._scores.sizes[(mean <= ceiling).argmax()])

    @property
    def best_id(self) -> int:
        """The id in `fit` of the best model of size `best`."""
        return int((self.fit.size == self.best).idxmax())

    @property
    def best_1se_id(self) -> int:
        """The id in `fit` of the best model of size `best_1se`."""
        return int((self.fit.size == self.best_1se).idxmax())

    def to_frame(self) -> pd.DataFrame:
        """One row per size, with the columns size, mean and se."""
        return pd.DataFrame({"size": self._scores.sizes, "mean": self._mean(), "se": self._se()})

    def plot(self, ax: Axes | None = None) -> Axes:
        """Mean error against size, with error bars and both choices marked. Returns the Axes."""
        return plot_cv(self._scores.sizes, self._mean(), self._se(), self.best, self.best_1se, ax)

    def __repr__(self) -> str:
        scores = self._scores
        marks = {self.best_1se: "smallest within one SE"}
        marks[self.best] = "lowest" if self.best != self.best_1se else "lowest, and smallest within one SE"
        table = self.to_frame().to_string(
            index=False, header=["size", "mean MSE", "SE"], float_format="%#.7g"
        )
        header, *rows = table.splitlines()
        lines = [
            f"Cross-validation of {self.fit.method} search: {len(scores.labels)} folds, {self.fit.nobs} rows",
            header,
            *(
                f"{row}  <- {marks[size]}" if size in marks else row
                for size, row in zip(scores.sizes, rows, strict=True)
            ),
        ]
        if scores.n_short:
            lines.append(
                f"In {scores.n_short} of the folds, the training rows allow no model of some size; "
                "the next smaller model stands in."
            )
        if scores.n_unproven:
            lines.append(f"In {scores.n_unproven} of the folds, not every model is proven best.")
        return "\n".join(lines)

    def __getstate__(self) -> dict[str, Any]:
        """The state of `fit` carries the version."""
        return {"fit": self.fit, "scores": dict(vars(self._scores))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.fit, self._scores = state["fit"], Scores(**state["scores"])

    def _sizes(self) -> pd.Index:
        return pd.Index(self._scores.sizes, name="size", copy=True)

    def _mean(self) -> Floats:
        return self._scores.errors.mean(axis=0)

    def _se(self) -> Floats:
        errors = self._scores.errors
        if len(errors) == 1:
            return np.full(errors.shape[1], np.nan)
        return np.hypot.reduce(errors - self._mean()) / np.sqrt(len(errors) * (len(errors) - 1))
