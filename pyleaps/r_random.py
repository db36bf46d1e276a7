"""R's random numbers, so that the splits and folds of an R script carry over."""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyleaps.errors import PyleapsError, suggestion

_SAMPLE_KINDS = ("Rejection", "Rounding")
_LARGEST_INTEGER = 2**31 - 1
_STATE_WORDS = 624


class RRandom:
    """R's default generator after `set.seed(seed, sample.kind = sample_kind)`.

    "Rejection" is the sample kind of R 3.6 and later; "Rounding" is that of earlier versions.

    >>> RRandom(1).sample(10, 4).tolist()
    [9, 4, 7, 1]
    """

    def __init__(self, seed: int, sample_kind: str = "Rejection") -> None:
        kinds = [kind for kind in _SAMPLE_KINDS if kind.lower().startswith(str(sample_kind).lower())]
        if len(kinds) != 1:
            advice = suggestion(str(sample_kind), _SAMPLE_KINDS)
            raise PyleapsError(f"sample_kind: {sample_kind!r} is not a sample kind. {advice}")
        self.sample_kind = kinds[0]
        self._twister = _seeded_twister(_integer("seed", seed, lowest=-_LARGEST_INTEGER))

    def sample(
        self,
        x: int | Iterable[Any],
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """Draw `size` of the items in `x`, or of 1 to `x` if it is a number; by default, shuffle them all."""
        if isinstance(x, Iterable):
            items = np.asarray(x if hasattr(x, "__array__") else list(x))
            return items[self._positions(len(items), size, replace, prob)]
        return self._positions(_integer("x", x, lowest=1), size, replace, prob) + 1

    def runif(self, n: int, min: float = 0.0, max: float = 1.0) -> NDArray[np.float64]:
        """`n` uniform numbers between `min` and `max`."""
        if not min < max:
            raise PyleapsError(f"min: {min!r} must be less than max, {max!r}.")
        return min + (max - min) * self._uniform(_integer("n", n))

    def _positions(
        self, n: int, size: float | None, replace: bool, prob: ArrayLike | None
    ) -> NDArray[np.int64]:
        count = n if size is None else _integer("size", size)
        if count > n and not (replace and n):
            raise PyleapsError(f"size: cannot draw {count} of {n} items. Draw fewer, or pass replace=True.")
        if prob is not None:
            shares = _shares(prob, n, positive=1 if replace else count)
            if not replace:
                return self._weighted_distinct(shares, count)
            # Which algorithm R takes decides which numbers come out, so its thresholds are kept.
            many = np.count_nonzero(n * shares > 0.1) > 200
            return self._weighted_by_alias(shares, count) if many else self._weighted(shares, count)
        if replace:
            return self._below(n, count)
        return self._sparse(n, count) if n > 1e7 and count <= n / 2 else self._shuffled(n, count)

    def _uniform(self, count: int) -> NDArray[np.float64]:
        words = self._twister.random_raw(count)
        return np.where(words == 0, 0.5 / (2**32 - 1), words * 2.0**-32)

    def _below(self, n: int, count: int) -> NDArray[np.int64]:
        """`count` independent integers from 0 to n - 1."""
        if self.sample_kind == "Rounding":
            return (n * self._uniform(count)).astype(np.int64)
        bits = (n - 1).bit_length()
        kept = np.empty(0, np.int64)
        while len(kept) < count:
            pieces = self._twister.random_raw((count - len(kept), bits // 16 + 1)) >> 16
            tried = pieces[:, 0] if bits < 16 else pieces[:, 0] << 16 | pieces[:, 1]
            tried = tried.astype(np.int64) & (2**bits - 1)
            kept = np.append(kept, tried[tried < n])
        return kept

    def _below_shrinking(self, n: int, count: int) -> Iterator[int]:
        """One integer below n, the next below n - 1, and so on."""
        if self.sample_kind == "Rounding":
            yield from (np.arange(n, n - count, -1) * self._uniform(count)).astype(np.int64).tolist()
            return
        last = n - count
        while n > last:
            # A batch that needs one number of bits, and too small to use up numbers that R would not.
            bits = (n - 1).bit_length()
            for tried in self._below(2**bits, n - max(last, 2**bits // 2)).tolist():
                if tried < n:
                    yield tried
                    n -= 1

    def _shuffled(self, n: int, count: int) -> NDArray[np.int64]:
        """Each item drawn gives its place to the last one left."""
        moved: dict[int, int] = {}
        drawn = []
        for place in self._below_shrinking(n, count):
            n -= 1
            drawn.append(moved.get(place, place))
            moved[place] = moved.get(n, n)
        return np.array(drawn, np.int64)

    def _sparse(self, n: int, count: int) -> NDArray[np.int64]:
        """Draw from all n items, and skip repeats."""
        drawn: dict[int, None] = {}
        while len(drawn) < count:
            drawn.update(dict.fromkeys(self._below(n, count - len(drawn)).tolist()))
        return np.fromiter(drawn, np.int64)

    def _weighted(self, shares: NDArray[np.float64], count: int) -> NDArray[np.int64]:
        order = _heaviest_first(shares)
        return order[np.cumsum(shares[order])[:-1].searchsorted(self._uniform(count))]

    def _weighted_distinct(self, shares: NDArray[np.float64], count: int) -> NDArray[np.int64]:
        order, left = _heaviest_first(shares), 1.0
        drawn = []
        for uniform in self._uniform(count):
            place = np.cumsum(shares[order])[:-1].searchsorted(left * uniform)
            drawn.append(order[place])
            left -= shares[order[place]]
            order = np.delete(order, place)
        return np.array(drawn, np.int64)

    def _weighted_by_alias(self, shares: NDArray[np.float64], count: int) -> NDArray[np.int64]:
        kept, alias = _alias_table(shares)
        if self.sample_kind == "Rounding":
            within, whole = np.modf(len(shares) * self._uniform(count))
            slots = whole.astype(np.int64)
        else:
            slots, within = np.empty(count, np.int64), np.empty(count)
            for draw in range(count):
                slots[draw], within[draw] = self._below(len(shares), 1)[0], self._uniform(1)[0]
        return np.where(within < kept[slots], slots, alias[slots])


def _seeded_twister(seed: int) -> np.random.MT19937:
    """R fills the state from a congruential generator, after 51 steps that it discards."""
    words = []
    for _ in range(51 + _STATE_WORDS):
        seed = (69069 * seed + 1) % 2**32
        words.append(seed)
    twister = np.random.MT19937(0)
    key = np.array(words[-_STATE_WORDS:], np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _STATE_WORDS}}
    return twister


def _integer(argument: str, value: Any, lowest: int = 0) -> int:
    """A number cut to an integer, as R cuts the 131.5 of `sample(263, 263 / 2)`."""
    if not (isinstance(value, Real) and lowest <= float(value) <= _LARGEST_INTEGER):
        raise PyleapsError(
            f"{argument}: expected a number from {lowest} to {_LARGEST_INTEGER}, not {value!r}."
        )
    return math.trunc(float(value))


def _shares(prob: ArrayLike, n: int, positive: int) -> NDArray[np.float64]:
    weights = np.asarray(prob, dtype=float)
    if weights.shape != (n,):
        raise PyleapsError(f"prob: expected {n} values, one for each item, not {weights.size}.")
    if (wrong := weights[~np.isfinite(weights) | (weights < 0)]).size:
        raise PyleapsError(f"prob: values must be finite and not negative, but one is {wrong[0]}.")
    if (found := np.count_nonzero(weights)) < max(positive, 1):
        raise PyleapsError(
            f"prob: this draw needs {max(positive, 1)} positive values, but there are {found}."
        )
    return weights / np.cumsum(weights)[-1]


def _heaviest_first(shares: NDArray[np.float64]) -> NDArray[np.int64]:
    """Positions by falling share. A heapsort, since that decides the order of equal shares in R."""
    weights = shares.tolist()
    heap = list(range(len(weights)))

    def sink(parent: int, end: int) -> None:
        while (child := 2 * parent + 1) < end:
            if child + 1 < end and weights[heap[child + 1]] < weights[heap[child]]:
                child += 1
            if weights[heap[parent]] <= weights[heap[child]]:
                return
            heap[parent], heap[child] = heap[child], heap[parent]
            parent = child

    for parent in reversed(range(len(heap) // 2)):
        sink(parent, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return np.array(heap, np.int64)


def _alias_table(shares: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Walker's table: equal slots, of which each keeps a part for its own item and the rest for an alias."""
    kept = shares * len(shares)
    alias = np.arange(len(shares))
    light, heavy = np.flatnonzero(kept < 1).tolist(), np.flatnonzero(kept >= 1).tolist()
    for slot in light:  # grows as heavy items are used up
        if not heavy:
            break
        alias[slot] = donor = heavy[-1]
        kept[donor] += kept[slot] - 1
        if kept[donor] < 1:
            light.append(heavy.pop())
    return kept, alias
