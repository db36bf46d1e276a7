"""The space that some columns span, and what every other column would add to it.

The span has an orthonormal basis. A new basis vector costs one product with the matrix, from which
each column's squared length outside the span, and its product with the residual, follow by
subtraction. Subtraction loses digits as a length shrinks, so a column that has shrunk tenfold is
replaced by what is left of it and measured afresh.
"""

from copy import copy
from typing import Self

import numpy as np

from pyleaps.algebra.dependence import independent_columns
from pyleaps.algebra.triangle import upper_triangle
from pyleaps.arrays import Floats, Ints

SHRUNK = 1e-2  # of a squared length
FAR = 1e4  # a squared pivot this many times the noise leaves room for any coefficients


class Span:
    def __init__(self, matrix: Floats, noise: Floats | None, capacity: int) -> None:
        """`matrix` has y last. Columns known to be independent need no `noise`. `capacity` caps the rank."""
        self.vectors = matrix.T.copy()
        self.noise = noise
        self.columns: list[int] = []  # those that add rank, in order of entry
        self._basis = np.empty((capacity, len(matrix)))
        self._coordinates = np.empty((capacity, len(self.vectors)))
        self.left = np.einsum("ij,ij->i", self.vectors, self.vectors)  # infinite for a column in the span
        self.products = self.vectors @ self.vectors[-1]
        self._stale_below = SHRUNK * self.left
        self._replaced_at = np.zeros(len(self.vectors), dtype=np.int64)  # the rank at the time
        self.left[:-1][self.left[:-1] == 0] = np.inf

    @property
    def rss(self) -> float:
        return float(self.left[-1])

    @property
    def is_full(self) -> bool:
        return len(self.columns) == len(self._basis)

    @property
    def coordinates(self) -> Floats:
        """Of every column and y, one row per basis vector."""
        return self._coordinates[: len(self.columns)]

    def copy(self) -> Self:
        """The vectors, which are large and seldom change, are shared until they do."""
        self.vectors.flags.writeable = False
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items() if name != "vectors"})
        return twin

    def start_with(self, columns: Ints) -> None:
        """Fill an empty span with independent columns, all at once."""
        k = len(columns)
        self._basis[:k] = np.linalg.qr(self.vectors[columns].T)[0].T
        rows = np.matmul(self._basis[:k], self.vectors.T, out=self._coordinates[:k])
        self.columns = columns.tolist()
        self.left -= np.einsum("ij,ij->j", rows, rows)
        self.products -= rows[:, -1] @ rows
        self.left[columns] = np.inf
        self._refresh()

    def add(self, column: int) -> None:
        """Bring a column in, unless it lies in the span already."""
        k = len(self.columns)
        if self.left[column] == np.inf or self.is_full:
            return
        since = slice(self._replaced_at.item(column), k)
        once = self.vectors[column] - self._coordinates[since, column].dot(self._basis[since])
        outside = self._projected_out(once)
        direction = np.divide(outside, outside.dot(outside) ** 0.5, out=self._basis[k])
        row = self.vectors.dot(direction, out=self._coordinates[k])
        self.columns.append(column)
        self.left -= row * row
        self.products -= row[-1] * row
        self.left[column] = np.inf
        self._refresh()

    def gains(self) -> Floats:
        """How far each column alone would lower the RSS."""
        products = self.products[:-1]
        return products * products / self.left[:-1]

    def try_blocks(self, blocks: Ints) -> tuple[Floats, Floats]:
        """The gain from each row of columns together, and the RSS after it, neither by subtraction."""
        count, width = blocks.shape
        rows = self.vectors.shape[1]
        stack = np.zeros((count, width + 1, max(rows, width + 1)))
        stack[:, :-1, :rows] = self._outside(self.vectors[blocks.ravel()]).reshape(count, width, rows)
        stack[:, :-1][np.isinf(self.left[blocks])] = 0
        stack[:, -1, :rows] = self._outside(self.vectors[-1])
        triangles = upper_triangle(stack.transpose(0, 2, 1))
        explained, residuals = triangles[:, :-1, -1], triangles[:, -1, -1]
        if self.noise is not None:
            for i, noise in enumerate(self.noise_outside(blocks.ravel()).reshape(blocks.shape)):
                r = independent_columns(triangles[i], noise)[1]
                explained[i], residuals[i] = 0, r[-1, -1]
                explained[i, : len(r) - 1] = r[:-1, -1]
        return np.einsum("ij,ij->i", explained, explained), residuals**2

    def duals(self) -> Floats:
        """A row for each of the span's columns: the coordinates of a vector orthogonal to all the others."""
        return left_inverse(self.coordinates[:, self.columns])

    def is_far_from(self, column: int) -> bool:
        """Whether this column and the span's are so far from dependent that their order cannot matter."""
        assert self.noise is not None
        pivots = self.coordinates[np.arange(len(self.columns)), self.columns]
        smallest = np.min(pivots**2, initial=self.left[column])
        return bool(smallest > FAR * self.noise[[*self.columns, column]].sum())

    def noise_outside(self, columns: Ints) -> Floats:
        """The noise in what is left of these columns: their own, and what the span's columns pass on."""
        assert self.noise is not None
        slopes = self.duals() @ self.coordinates[:, columns]
        return self.noise[columns] + self.noise[self.columns] @ np.abs(slopes)

    def _outside(self, vectors: Floats) -> Floats:
        return self._projected_out(self._projected_out(vectors))

    def _projected_out(self, vectors: Floats) -> Floats:
        """Always done twice, as the second pass removes the first one's rounding."""
        basis = self._basis[: len(self.columns)]
        return vectors - vectors.dot(basis.T).dot(basis)

    def _refresh(self) -> None:
        is_stale = self.left < self._stale_below
        if not np.count_nonzero(is_stale):
            return
        is_stale[-1] = True
        stale = is_stale.nonzero()[0]
        self.vectors = np.require(self.vectors, requirements=["WRITEABLE"])
        self._replaced_at[stale] = len(self.columns)
        self.vectors[stale] = outside = self._outside(self.vectors[stale])
        self.left[stale] = left = np.einsum("ij,ij->i", outside, outside)
        self._stale_below[stale] = SHRUNK * left
        self.products = self.vectors.dot(outside[-1])
        if self.noise is not None and len(stale) > 1:
            is_dependent = left[:-1] <= self.noise_outside(stale[:-1]) ** 2
            self.left[stale[:-1][is_dependent]] = np.inf


def left_inverse(triangle: Floats) -> Floats:
    """The inverse of an upper triangle, solved by rows so that each stays orthogonal to the other columns."""
    from scipy.linalg import blas

    return np.asarray(blas.dtrsm(1.0, triangle, np.eye(len(triangle)), side=1))
