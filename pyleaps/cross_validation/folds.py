"""From the ways to give folds to a pair of triangles per fold: its training rows and its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.algebra.folds import all_but_each, fold_triangles
from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Ints
from pyleaps.checks import is_number, shown, whole_number
from pyleaps.cross_validation.splits import Split, partition_labels, places_among_kept, read_splits
from pyleaps.design import Design, Rows, check_alignment
from pyleaps.errors import PyleapsError
from pyleaps.request.request import Request
from pyleaps.request.source import Sample
from pyleaps.result.prediction import target

MOST_STREAMED_FOLDS = 1000


@dataclass(frozen=True)
class Folds:
    sample: Sample  # all the rows
    labels: list[Any]
    pairs: Iterable[tuple[Triangle, Triangle]]  # (training, held out)

    @classmethod
    def of(cls, request: Request, folds: Any, seed: Any) -> "Folds":
        dealer = Dealer.of(folds, seed) if is_number(folds) else None
        if request.source.is_stream:
            return _of_stream(request, dealer)
        rows = request.source.read()
        if (splits := read_splits(folds, rows)) is not None:
            folds = partition_labels(splits)
            if folds is None:
                return _of_splits(splits, rows)
        if dealer:
            _check_count(dealer.n_folds, len(rows))
        labels, codes = (dealer.labels, dealer(0, len(rows))) if dealer else _of_vector(folds, rows)
        parts = fold_triangles(rows.matrix, target(rows), rows.weights, codes, len(labels))
        return _of_partition(labels, parts, rows.design, rows, rows.n_missing)


@dataclass(frozen=True)
class Dealer:
    """Random folds of even size: each run of k rows is dealt to the k folds in a random order.

    A row's fold depends on its position alone, so a stream gets the same folds however it is cut up.
    """

    n_folds: int
    seed: int

    @classmethod
    def of(cls, folds: Any, seed: Any) -> "Dealer":
        if not isinstance(seed, np.random.Generator | None):
            seed = whole_number("seed", seed, least=0)
        return cls(whole_number("folds", folds, least=2), int(np.random.default_rng(seed).integers(2**63)))

    @property
    def labels(self) -> list[int]:
        return list(range(1, self.n_folds + 1))

    def __call__(self, start: int, count: int) -> Ints:
        skipped = start % self.n_folds
        runs = -(-(skipped + count) // self.n_folds)
        generator = np.random.Generator(np.random.PCG64(self.seed).advance(int(start - skipped)))
        return generator.random((runs, self.n_folds)).argsort(axis=1).ravel()[skipped : skipped + count]


def _check_count(n_folds: int, n_rows: int) -> None:
    if n_folds > n_rows:
        raise PyleapsError(
            f"folds: {n_folds} folds are too many for {n_rows} usable rows. Use at most that many."
        )


def _of_stream(request: Request, dealer: Dealer | None) -> Folds:
    if dealer is None or dealer.n_folds > MOST_STREAMED_FOLDS:
        raise PyleapsError(f"folds: streamed data takes a number of folds, from 2 to {MOST_STREAMED_FOLDS}.")
    design, parts, n_missing = request.source.stream(request.schedule.progress, dealer.n_folds, dealer)
    _check_count(dealer.n_folds, sum(part.n for part in parts if part is not None))
    return _of_partition(dealer.labels, parts, design, None, n_missing)


def _of_partition(
    labels: list[Any], parts: Sequence[Triangle | None], design: Design, rows: Rows | None, n_missing: int
) -> Folds:
    filled = [_non_empty(label, part) for label, part in zip(labels, parts, strict=True)]
    sample = Sample(design, Triangle.merge(filled), rows, n_missing)
    return Folds(sample, labels, zip(all_but_each(filled), filled, strict=True))


def _non_empty(label: Any, part: Triangle | None, what: str = "fold") -> Triangle:
    if part is None or not part.n:
        raise PyleapsError(
            f"folds: {what} {shown(label)} is empty: it has no row that the search uses. "
            "Use fewer folds, or assign rows to it."
        )
    return part


def _of_vector(folds: Any, rows: Rows) -> tuple[list[Any], Ints]:
    """The sorted labels, and each kept row's position among them."""
    if np.ndim(folds) != 1:
        raise PyleapsError(
            f"folds: expected a count, a label for each row or a scikit-learn splitter, got {shown(folds)}."
        )
    labelled = folds if isinstance(folds, pd.Series) else pd.Series(np.asarray(folds))
    if len(labelled) not in (rows.n_given, len(rows)):
        usable = f", of which {len(rows)} are used" if len(rows) != rows.n_given else ""
        raise PyleapsError(f"folds has length {len(labelled)}, but the data has {rows.n_given} rows{usable}.")
    kept = rows.kept if len(labelled) == rows.n_given else slice(None)
    if labelled is folds:
        check_alignment(labelled.iloc[kept], rows.index, "folds")
    codes, labels = pd.factorize(labelled, sort=True)
    if (codes[kept] < 0).any():
        raise PyleapsError("folds has a missing value. Give every complete row a fold.")
    if len(labels) < 2:
        raise PyleapsError(
            "folds puts every row in one fold, which leaves none to train on. Use two or more."
        )
    return labels.tolist(), codes[kept]


def _of_splits(splits: list[Split], rows: Rows) -> Folds:
    """Splits that overlap or leave rows out share no work: each side is summarised from its own rows."""
    y, places = target(rows), places_among_kept(splits, rows)

    def summary(positions: Ints) -> Triangle | None:
        kept = places[positions]
        kept = kept[kept >= 0]
        weights = None if rows.weights is None else rows.weights[kept]
        return (
            Triangle.of_rows(lambda block: rows.matrix(kept[block]), y[kept], weights) if len(kept) else None
        )

    pairs = (
        (
            _non_empty(label, summary(split.train), "the training set of fold"),
            _non_empty(label, summary(split.test)),
        )
        for label, split in enumerate(splits, 1)
    )
    return Folds(Sample.of_rows(rows), list(range(1, len(splits) + 1)), pairs)
