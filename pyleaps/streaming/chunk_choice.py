"""Weights and subsets that are given for a whole stream, cut to fit one chunk."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyleaps.design.choice import RowChoice, row_numbers
from pyleaps.design.column_types import as_vector
from pyleaps.errors import PyleapsError


class StreamChoice:
    def __init__(self, choice: RowChoice, in_folds: bool) -> None:
        self.choice = choice
        self.vectors: dict[str, Any] = {}
        self.numbers: np.ndarray | None = None
        if choice.weights is not None and not isinstance(choice.weights, str | int):
            self.vectors["weights"] = choice.weights
        if choice.subset is not None and not isinstance(choice.subset, str):
            if as_vector(choice.subset, "subset").kind == "logical":
                self.vectors["subset"] = choice.subset
            else:
                numbers = row_numbers(choice.subset, np.inf)
                self.numbers = np.sort(numbers)
                if in_folds and (numbers > 0).any() and (numbers != self.numbers).any():
                    raise PyleapsError("To cross-validate a stream, sort the row numbers in subset.")
        for argument, values in self.vectors.items():
            if not isinstance(values, pd.Series):
                self.vectors[argument] = as_vector(values, argument)

    @property
    def by_position(self) -> bool:
        return bool(self.vectors) or self.numbers is not None

    @property
    def texts(self) -> list[str]:
        """The column names and expressions among the weights and the subset."""
        return [
            str(each) for each in (self.choice.weights, self.choice.subset) if isinstance(each, str | int)
        ]

    def for_rows(self, start: int, count: int) -> RowChoice:
        rows = slice(start, start + count)
        parts = {}
        for argument, values in self.vectors.items():
            if len(values) < rows.stop:
                raise PyleapsError(f"{argument} has length {len(values)}, but the data has more rows.")
            parts[argument] = values.iloc[rows] if isinstance(values, pd.Series) else values.take(rows)
        if self.numbers is not None:
            if leaving_out := bool(len(self.numbers) and self.numbers[0] < 0):
                low, high = np.searchsorted(self.numbers, [-rows.stop, -start])
                inside = self.numbers[low:high] + start
            else:
                low, high = np.searchsorted(self.numbers, [start + 1, rows.stop + 1])
                inside = self.numbers[low:high] - start
            parts["subset"] = None if leaving_out and not len(inside) else inside
        return replace(self.choice, **parts)

    def check_length(self, n_rows: int) -> None:
        for argument, values in self.vectors.items():
            if len(values) != n_rows:
                raise PyleapsError(f"{argument} has length {len(values)}, but the data has {n_rows} rows.")
        if self.numbers is not None:
            row_numbers(self.numbers, n_rows)
