"""The search's view of a regression: only the free columns, with no units and nothing forced."""

from dataclasses import dataclass

import numpy as np

from pyleaps.algebra.regression import Regression
from pyleaps.algebra.triangle import column_norms, triangle_of_columns
from pyleaps.arrays import Floats, Ints


@dataclass(frozen=True)
class Problem:
    """The free columns and y, after projecting out the intercept and the forced columns.

    Each has length 1, or is all zeros if rounding could explain what was left of it.
    """

    r: Floats  # (at most m + 1, m + 1), upper triangular, y last
    noise: Floats  # (m + 1,), on the same scale; see dependence.py
    base_rss: float  # of the forced columns alone: the unit of every RSS in a search
    base_rank: int  # of the forced columns, the intercept not counted
    most_rank: int  # what the free columns can add at most

    @classmethod
    def of(cls, regression: Regression, forced: Ints, free: Ints) -> "Problem":
        """`forced` and `free` are positions of columns; the problem keeps the order of `free`."""
        if len(forced):
            forced = forced[~np.isnan(regression.fit(forced).coefficients[regression.intercept :])]
        order = np.concatenate([forced, free, [len(regression.noise) - 1]]).astype(np.int64)
        r = triangle_of_columns(regression.r, order)
        noise, norms = regression.noise[order], regression.norms[order]
        if k := len(forced):
            noise = noise[k:] + noise[:k] @ np.abs(np.linalg.solve(r[:k, :k], r[:k, k:]))
            r = r[k:, k:] if len(r) > k else np.zeros((1, len(noise)))
            norms = column_norms(r)
        is_left = norms > noise
        scale = np.divide(1.0, norms, out=np.zeros_like(norms), where=is_left)
        return cls(
            r=r * scale,
            noise=np.where(is_left, noise * scale, 1.0),
            base_rss=float(norms[-1] ** 2) if is_left[-1] else 0.0,
            base_rank=k,
            most_rank=min(regression.rank - regression.intercept - k, int(is_left[:-1].sum())),
        )

    @property
    def n_columns(self) -> int:
        return self.r.shape[1] - 1
