"""The oracle: fit every subset by QR. It shares no code with pyleaps.

A *unit* is a column, or a group of columns that enter together. Positions count from 0.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

# Between rounding (1e-16) and the hardest independent columns that the tests use (1e-10).
SINGULAR = 1e-13


@dataclass(frozen=True)
class Model:
    units: tuple  # ascending, forced ones included
    columns: tuple
    rss: float
    rank: int  # the intercept included

    @property
    def size(self):
        return len(self.units)


class Enumeration:
    """Every allowed subset of a regression.

    `groups` lists each unit's columns. `force_in`, `force_out` and `needs` speak of units; `needs[u]` holds
    the units that must come with u. A subset is allowed if each free unit has what it needs and adds rank
    to the forced units and the free ones before it.
    """

    def __init__(
        self, x, y, *, weights=None, intercept=True, groups=None, needs=None, force_in=(), force_out=()
    ):
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        weights = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
        self.n, self.intercept = int(np.count_nonzero(weights)), int(intercept)
        self.groups = [[j] for j in range(x.shape[1])] if groups is None else [list(g) for g in groups]
        self.needs = [()] * len(self.groups) if needs is None else needs
        self.forced = tuple(sorted(force_in))
        self.free = [u for u in range(len(self.groups)) if u not in force_in and u not in force_out]

        data, root = np.column_stack([x, y]), np.sqrt(weights)[:, None]
        # Rounding is relative to the columns as they stand, so they are measured before centring.
        lengths = np.hypot.reduce(data * root, axis=0)
        for _ in range(2 * self.intercept):  # the second pass removes the first one's rounding
            data = data - np.average(data, axis=0, weights=weights)
        self.x = (data * root)[:, :-1] / np.where(lengths > 0, lengths, 1)[:-1]
        self.y = (data * root)[:, -1]
        self.nullrss = float(self.y @ self.y)
        self._bases = {(): ()}

    def basis(self, columns):
        """Those of the columns that do not depend on earlier ones."""
        columns = tuple(columns)
        if columns not in self._bases:
            before = self.basis(columns[:-1])
            trial = (*before, columns[-1])
            singular_values = np.linalg.svd(self.x[:, trial], compute_uv=False)
            adds_rank = len(trial) <= self.n - self.intercept and singular_values[-1] > SINGULAR
            self._bases[columns] = trial if adds_rank else before
        return self._bases[columns]

    def rss(self, columns):
        basis = self.basis(columns)
        r = np.linalg.qr(np.column_stack([self.x[:, basis], self.y]), mode="r")
        return float(np.sum(r[len(basis) :, -1] ** 2))

    def model(self, units):
        """The forced units with these, or None if that subset is not allowed."""
        units = {int(u) for u in units} | set(self.forced)
        columns = [j for u in self.forced for j in self.groups[u]]
        for u in sorted(units - set(self.forced)):
            before = len(self.basis(columns))
            columns += self.groups[u]
            if u not in self.free or not units >= set(self.needs[u]) or len(self.basis(columns)) == before:
                return None
        rank = len(self.basis(columns)) + self.intercept
        return Model(tuple(sorted(units)), tuple(sorted(columns)), self.rss(columns), rank)

    def of_size(self, size):
        """The allowed subsets of a size, forced units counted, from the lowest RSS up."""
        if size < len(self.forced):
            return []
        models = map(self.model, combinations(self.free, size - len(self.forced)))
        return sorted(filter(None, models), key=lambda model: model.rss)

    def best(self, nbest=1, nvmax=None, nvmin=1):
        """What `regsubsets` lists: by size and then by rank, without the forced units alone."""
        sizes = self._sizes(max(nvmin, len(self.forced) + 1), nvmax)
        return [model for size in sizes for model in self.of_size(size)[:nbest]]

    def select(self, criterion, nbest=1, nvmax=None, nvmin=0):
        """What `select` lists: the best of any size."""
        models = [model for size in self._sizes(nvmin, nvmax) for model in self.of_size(size)]
        sign = -1 if criterion == "adjr2" else 1
        return sorted(models, key=lambda model: sign * self.criterion(model, criterion))[:nbest]

    def criterion(self, model, name):
        """`name` is "rsq", "adjr2", "cp", "aic", "bic" or a penalty per coefficient."""
        n, share = self.n, model.rss / self.nullrss
        if name == "rsq":
            return 1 - share
        if name == "adjr2":
            return 1 - share * (n - self.intercept) / (n - model.rank)
        if name == "cp":
            return model.rss / self._full_variance - (n - 2 * model.rank)
        return n * np.log(share) + model.rank * {"aic": 2, "bic": np.log(n)}.get(name, name)

    def assert_true_rss(self, subsets, rss, tolerance=1e-9):
        """The subsets (of units) are distinct and allowed, and have the RSS given."""
        models = [self.model(units) for units in subsets]
        assert None not in models, f"{subsets[models.index(None)]} is not allowed"
        assert len(set(models)) == len(models), "a subset is listed twice"
        assert np.all(np.asarray(rss) >= 0)
        self.assert_close(rss, [model.rss for model in models], tolerance)

    def assert_best(self, subsets, rss, tolerance=1e-9, **goal):
        """The subsets are those of `best(**goal)`, ties aside."""
        self.assert_true_rss(subsets, rss, tolerance)
        expected = self.best(**goal)
        assert [self.model(units).size for units in subsets] == [model.size for model in expected]
        self.assert_close(rss, [model.rss for model in expected], tolerance)

    def assert_close(self, rss, expected, tolerance=1e-9):
        """Compares the residuals' lengths, because rounding moves those by a share of y's length."""
        lengths = [
            np.sqrt(np.asarray(values, dtype=float) / (self.nullrss or 1)) for values in (rss, expected)
        ]
        np.testing.assert_allclose(*lengths, rtol=tolerance, atol=tolerance / 100)

    @cached_property
    def _full_variance(self):
        basis = self.basis(range(self.x.shape[1]))
        return self.rss(basis) / (self.n - self.intercept - len(basis))

    def _sizes(self, smallest, largest):
        return range(smallest, (len(self.groups) if largest is None else largest) + 1)
