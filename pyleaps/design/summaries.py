"""What a function may need to know about a whole column, in forms that merge across chunks of rows.

Functions such as `mean`, `poly` and `ns` see a whole column only through `Column.gather`, so the code that
serves a frame in memory serves a stream too.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from pyleaps.design.vectors import Vector, concatenate, numbers_of

_MAX_BINS = 2**16
_MAX_NODES = 1024
_SIGN_BIT = np.uint64(2**63)


class Summary(Protocol):
    def merge(self, other: Self) -> Self: ...


SummaryT = TypeVar("SummaryT", bound=Summary)
StateT = TypeVar("StateT")


class Column(Protocol):
    """One call's access to the rows beyond those at hand."""

    def gather(self, summarise: Callable[[Vector], SummaryT], x: Vector) -> SummaryT:
        """The summary of all of x's rows."""

    def remember(self, learn: Callable[[], StateT]) -> StateT:
        """What the call learnt from the training rows, as plain values; `learn` finds it the first time."""

    def codes(self, factor: Vector) -> np.ndarray:
        """A factor's level numbers, from 1, with NaN where missing."""


@dataclass(frozen=True)
class Moments:
    """Count, mean, sum of squared deviations and range of the values that are not missing."""

    count: int
    n_missing: int
    total: float
    squares: float
    low: float
    high: float

    @classmethod
    def of(cls, x: Vector) -> Self:
        values = numbers_of(x).ravel()
        present = values[~np.isnan(values)]
        total = present.sum()
        deviations = present - total / len(present)
        low, high = present.min(initial=np.inf), present.max(initial=-np.inf)
        return cls(len(present), len(values) - len(present), total, deviations @ deviations, low, high)

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else np.nan

    @property
    def variance(self) -> float:
        return self.squares / (self.count - 1) if self.count > 1 else np.nan

    def merge(self, other: Self) -> Self:
        count = self.count + other.count
        both = self.count * other.count
        between = (self.mean - other.mean) ** 2 * both / count if both else 0.0
        return type(self)(
            count,
            self.n_missing + other.n_missing,
            self.total + other.total,
            self.squares + other.squares + between,
            min(self.low, other.low),
            max(self.high, other.high),
        )


@dataclass(frozen=True)
class Distinct:
    """Each value once."""

    vector: Vector

    @classmethod
    def of(cls, x: Vector) -> Self:
        return cls(replace(x, values=np.unique(x.values)))

    def merge(self, other: Self) -> Self:
        return self.of(concatenate([self.vector, other.vector]))


@dataclass(frozen=True)
class Quadrature:
    """Weighted points with the same orthogonal polynomials, up to `degree`, as the column.

    They are the distinct values while those are few, and then the Gauss rule, whose degree + 1 points
    reproduce every moment that the polynomials depend on.
    """

    degree: int
    nodes: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, x: Vector, degree: int) -> Self:
        nodes, counts = np.unique(numbers_of(x), return_counts=True)
        return cls(degree, nodes, counts.astype(float))._compressed()

    def merge(self, other: Self) -> Self:
        nodes, where = np.unique(np.append(self.nodes, other.nodes), return_inverse=True)
        weights = np.bincount(where, np.append(self.weights, other.weights))
        return type(self)(self.degree, nodes, weights)._compressed()

    def recurrence(self) -> tuple[float, np.ndarray, np.ndarray]:
        """The mean m, and a, b such that b[k] p[k+1](x) = (x - m - a[k]) p[k](x) - b[k-1] p[k-1](x)."""
        mean = float(np.average(self.nodes, weights=self.weights))
        spread = np.abs(self.nodes - mean).max()
        x = (self.nodes - mean) / spread
        basis = np.empty((self.degree + 1, len(x)))
        basis[0] = np.sqrt(self.weights / self.weights.sum())
        lengths = np.empty(self.degree)
        for k in range(self.degree):
            following = x * basis[k]
            for _ in range(2):  # the second round restores what cancellation lost
                following -= (basis[: k + 1] @ following) @ basis[: k + 1]
            lengths[k] = np.linalg.norm(following)
            basis[k + 1] = following / lengths[k]
        return mean, spread * (np.square(basis) @ x), spread * lengths

    def _compressed(self) -> Self:
        if len(self.nodes) <= _MAX_NODES or not np.isfinite(self.nodes).all():
            return self
        mean, diagonal, beside = self.recurrence()
        nodes, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1))
        return type(self)(self.degree, mean + nodes, self.weights.sum() * vectors[0] ** 2)


@dataclass(frozen=True)
class Histogram:
    """Counts of values by their leading bits. With `shift` 0 each bin is one value, exactly."""

    bins: np.ndarray
    counts: np.ndarray
    shift: int

    @classmethod
    def of(cls, x: Vector, within: "Histogram | None") -> Self:
        values = numbers_of(x).ravel()
        bits = (values[~np.isnan(values)] + 0.0).view(np.uint64)
        keys = np.where(bits & _SIGN_BIT, ~bits, bits | _SIGN_BIT)  # integers in the order of the floats
        if within is not None:
            keys = keys[np.isin(keys >> np.uint64(within.shift), within.bins)]
        return cls(*np.unique(keys, return_counts=True), 0)

    def merge(self, other: Self) -> Self:
        shift = max(self.shift, other.shift)
        bins = np.concatenate([each.bins >> np.uint64(shift - each.shift) for each in (self, other)])
        order = np.argsort(bins, kind="stable")
        bins, counts = bins[order], np.append(self.counts, other.counts)[order]
        while np.count_nonzero(bins[1:] != bins[:-1]) > _MAX_BINS:
            bins, shift = bins >> np.uint64(1), shift + 1
        bins, starts = np.unique(bins, return_index=True)
        return type(self)(bins, np.add.reduceat(counts, starts), shift)


def quantiles(column: Column, x: Vector, probabilities: Any) -> np.ndarray:
    """R's default quantiles, exactly. Each further look at a stream narrows the bins that hold them."""
    histogram = column.gather(partial(Histogram.of, within=None), x)
    count = histogram.counts.sum()
    if not count:
        return np.full(len(probabilities), np.nan)
    places = 1 + (count - 1) * np.asarray(probabilities) - 1  # rounds as R's count from 1 does
    ranks = np.append(np.floor(places), np.ceil(places)).astype(np.int64)
    while True:
        ends = np.cumsum(histogram.counts)
        holders = np.searchsorted(ends, ranks, side="right")
        if histogram.shift == 0:
            break
        chosen, which = np.unique(holders, return_inverse=True)
        within = Histogram(histogram.bins[chosen], histogram.counts[chosen], histogram.shift)
        ranks = ranks - ends[holders] + np.cumsum(within.counts)[which]
        histogram = column.gather(partial(Histogram.of, within=within), x)
    keys = histogram.bins[holders]
    below, above = np.where(keys & _SIGN_BIT, keys ^ _SIGN_BIT, ~keys).view(float).reshape(2, -1)
    share = places - np.floor(places)
    return np.where(below == above, below, (1 - share) * below + share * above)
