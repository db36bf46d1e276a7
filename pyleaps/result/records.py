"""The plain records of a search: what it chose among, what it found, and how it was asked for."""

from dataclasses import dataclass

import numpy as np

from pyleaps.arrays import Bools, Floats, Ints

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class Units:
    """What enters and leaves a model as one: its columns or, under `whole_terms`, its terms."""

    names: list[str]
    of_column: Ints
    forced_in: Bools
    forced_out: Bools
    are_terms: bool

    @property
    def noun(self) -> str:
        return "terms" if self.are_terms else "columns"

    def named(self, marked: Bools) -> list[str]:
        return [self.names[unit] for unit in np.flatnonzero(marked)]

    def order(self) -> Ints:
        """R's order of display: forced in, free, forced out."""
        return np.argsort(self._places(), kind="stable")

    def column_order(self) -> Ints:
        return np.argsort(self._places()[self.of_column], kind="stable")

    def _places(self) -> Ints:
        return self.forced_out.astype(np.int64) - self.forced_in


@dataclass(frozen=True)
class Models:
    """One row per model, in the order of their ids."""

    members: Bools  # (models, units)
    rss: Floats
    ranks: Ints  # coefficients, the intercept included
    gaps: Floats
    largest: int  # size searched

    @property
    def sizes(self) -> Ints:
        return self.members.sum(axis=1)

    def take(self, rows: Ints) -> "Models":
        return Models(self.members[rows], self.rss[rows], self.ranks[rows], self.gaps[rows], self.largest)

    def leaders(self) -> Ints:
        """The row of the first model of each size."""
        return np.sort(np.unique(self.sizes, return_index=True)[1])


@dataclass(frozen=True)
class About:
    """What a printed result says of the call, and what it takes to find the same rows again."""

    call: str | None
    method: str
    nbest: int
    nvmax: int | None
    criterion: str | float | None
    n_missing: int
    weighted: bool
    weights: str | None  # this and `subset` are kept if given as text, which applies to any rows
    subset: str | None
