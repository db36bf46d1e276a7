"""scikit-learn's way to give folds: a splitter, or the (train, test) positions that it yields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyleaps.arrays import Ints
from pyleaps.design import Rows
from pyleaps.errors import PyleapsError


@dataclass(frozen=True)
class Split:
    test: Ints
    listed_train: Ints | None  # None for all the other rows, which keeps leave-one-out small
    span: int  # the last position, plus 1

    @classmethod
    def of(cls, pair: Any, n_rows: int) -> "Split":
        if not _is_pair(pair) or len(pair) != 2:
            raise PyleapsError("folds: expected pairs of (train, test) positions, as a splitter yields them.")
        train, test = (_positions(side, n_rows) for side in pair)
        uses = np.bincount(np.concatenate([train, test]))
        if np.isin(test, train, kind="table").any():
            raise PyleapsError(
                "folds: a split has the same row in train and in test, which would flatter it."
            )
        return cls(test, None if (uses == 1).all() else train, len(uses))

    @property
    def train(self) -> Ints:
        return np.delete(np.arange(self.span), self.test) if self.listed_train is None else self.listed_train


def read_splits(folds: Any, rows: Rows) -> list[Split] | None:
    """None if `folds` is something else. A splitter is given the rows that the search uses."""
    if hasattr(folds, "split") and not isinstance(folds, str):
        pairs = _run(folds, rows)
    elif isinstance(folds, Iterator) or (isinstance(folds, list | tuple) and any(map(_is_pair, folds[:1]))):
        pairs = iter(folds)
    else:
        return None
    if splits := [Split.of(pair, rows.n_given) for pair in pairs]:
        return splits
    raise PyleapsError("folds holds no splits. A generator can be read only once: make a list of it.")


def partition_labels(splits: list[Split]) -> Ints | None:
    """Each row's fold, from 1, if the splits hold out each row once and train on all the others."""
    span, tests = splits[0].span, [split.test for split in splits]
    if any(split.listed_train is not None or split.span != span or not len(split.test) for split in splits):
        return None
    labels = np.zeros(span, dtype=np.int64)
    for label, test in enumerate(tests, 1):
        labels[test] = label
    return labels if labels.all() and sum(map(len, tests)) == span else None


def places_among_kept(splits: list[Split], rows: Rows) -> Ints:
    """Like a vector of folds, positions count either the kept rows or all. A dropped row has the place -1."""
    if max(split.span for split in splits) <= len(rows):
        return np.arange(len(rows))
    places = np.full(rows.n_given, -1)
    places[rows.kept] = np.arange(len(rows))
    return places


def _is_pair(item: Any) -> bool:
    return isinstance(item, list | tuple)


def _run(splitter: Any, rows: Rows) -> Iterator[Any]:
    try:
        yield from splitter.split(np.zeros((len(rows), 1)), rows.response)
    except ValueError as error:
        raise PyleapsError(
            f"folds: {error} If the splitter needs groups, pass folds=splitter.split(data, groups=...)."
        ) from error


def _positions(side: Any, n_rows: int) -> Ints:
    positions = np.asarray(side)
    if positions.dtype == bool or not positions.size:
        return np.flatnonzero(positions)
    if (
        positions.dtype.kind not in "iu"
        or positions.ndim != 1
        or not 0 <= positions.min() <= positions.max() < n_rows
    ):
        raise PyleapsError(f"folds: a split must hold positions from 0 to {n_rows - 1}, as in scikit-learn.")
    return positions.astype(np.int64, copy=False)
