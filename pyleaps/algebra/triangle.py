"""The summary of the rows that every search and every coefficient is computed from.

If `Z = QR` and Q has orthonormal columns, then `|Z v| = |R v|` for every v. So the small triangle R
answers any least-squares question about the tall matrix Z, and two sets of rows merge by stacking
their triangles.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pyleaps.arrays import Floats, Ints

BLOCK_ROWS = 8192
# Below this many multiplications, reflections cost less than the checks that cross-products need.
SMALL_WORK = 2e6
# Cross-products lose a factor of up to the sum of the variance inflations, which leaves ten digits.
MOST_INFLATION = 1e6


@dataclass(frozen=True)
class Triangle:
    """The triangle R of `sqrt(w) [1, X - origin, y - origin]`."""

    r: Floats  # (at most p + 2, p + 2)
    origin: Floats  # (p + 1,); near the means, so that a large constant in a column costs no digits
    n: int  # rows of positive weight

    @classmethod
    def of_rows(
        cls, x: Floats | Callable[[slice], Floats], y: Floats, weights: Floats | None = None
    ) -> "Triangle":
        """Summarise one row or more. `x` may be a function that builds a slice of rows on demand."""
        build = x if callable(x) else x.__getitem__
        head = slice(0, BLOCK_ROWS)
        first = build(head)
        origin = _centre(first, y[head], None if weights is None else weights[head])

        def blocks() -> Iterator[Floats]:
            for start in range(0, len(y), BLOCK_ROWS):
                rows = slice(start, start + BLOCK_ROWS)
                block = build(rows) if start else first
                yield _augmented(block, y[rows], origin, None if weights is None else weights[rows])

        width = len(origin) + 1
        is_large = len(y) > width and len(y) * width**2 > SMALL_WORK
        r = _by_cross_products(blocks(), width) if is_large else None
        if r is None:
            r = _by_reflections(blocks(), is_large)
        return cls(r, origin, len(y) if weights is None else int(np.count_nonzero(weights)))

    @classmethod
    def merge(cls, parts: Sequence["Triangle"]) -> "Triangle":
        """The summary of the rows of all the parts together."""
        if len(parts) == 1:
            return parts[0]
        origin = max(parts, key=lambda part: part.total_weight).origin
        stacked = np.vstack([part.around(origin) for part in parts])
        return cls(upper_triangle(stacked), origin, sum(part.n for part in parts))

    @property
    def total_weight(self) -> float:
        return float(self.r[0, 0] ** 2)

    @property
    def means(self) -> Floats:
        """The weighted means of the columns and of y."""
        return self.origin + self.r[0, 1:] / self.r[0, 0]

    def around(self, origin: Floats) -> Floats:
        """R for another origin. Only its first row differs, as only that row holds the column of ones."""
        r = self.r.copy()
        r[0, 1:] += r[0, 0] * (self.origin - origin)
        return r

    def transformed(self, recoding: Floats) -> "Triangle":
        """The summary of the columns `[1, X] @ recoding`, with the same y."""
        constant, slopes = recoding[0], recoding[1:]
        r = np.column_stack([self.r[:, 0], self.r[:, 1:-1] @ slopes, self.r[:, -1]])
        origin = np.append(constant + self.origin[:-1] @ slopes, self.origin[-1])
        return Triangle(upper_triangle(r), origin, self.n)

    def squared_errors(self, columns: Ints, slopes: Floats, constants: Floats) -> Floats:
        """For each column of `slopes`, the weighted sum of `(y - constant - X[:, columns] @ slope)^2`."""
        residuals = self.r[:, -1:] - self.r[:, columns + 1] @ slopes
        residuals[0] += self.r[0, 0] * (self.origin[-1] - self.origin[columns] @ slopes - constants)
        return np.einsum("ij,ij->j", residuals, residuals)


def upper_triangle(matrix: Floats) -> Floats:
    """The R of a QR decomposition, with the columns in their given order."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def triangle_of_columns(r: Floats, columns: Ints) -> Floats:
    """The triangle of these columns of a triangle: `r` itself, if they are all of them in order."""
    return r if np.array_equal(columns, np.arange(r.shape[1])) else upper_triangle(r[:, columns])


def column_norms(matrix: Floats) -> Floats:
    """Euclidean norms that neither overflow nor underflow, whatever the columns' units."""
    peaks = np.abs(matrix).max(axis=0, initial=np.finfo(float).tiny)
    scaled = matrix / peaks
    return peaks * np.sqrt(np.einsum("ij,ij->j", scaled, scaled))


def _centre(x: Floats, y: Floats, weights: Floats | None) -> Floats:
    shares = weights / weights.sum() if weights is not None and weights.any() else np.full(len(y), 1 / len(y))
    return np.append(shares @ x, shares @ y)


def _augmented(x: Floats, y: Floats, origin: Floats, weights: Floats | None) -> Floats:
    # Keeping the layout of x spares a transposing copy.
    block = np.empty((len(y), len(origin) + 1), order="F" if x.strides[0] < x.strides[1] else "C")
    block[:, 0] = 1
    np.subtract(x, origin[:-1], out=block[:, 1:-1])
    np.subtract(y, origin[-1], out=block[:, -1])
    if weights is not None:
        block *= np.sqrt(weights)[:, None]
    return block


def _by_cross_products(blocks: Iterator[Floats], width: int) -> Floats | None:
    """R by Cholesky's method, which is several times faster; None where it would cost digits."""
    from scipy.linalg import lapack

    products = np.zeros((width, width))
    with np.errstate(all="ignore"):
        for block in blocks:
            products += block.T @ block
        norms = np.sqrt(products.diagonal())
        if not np.all((norms > 1e-140) & (norms < 1e140)):
            return None
        products /= norms
        products /= norms[:, None]
        r, failed = lapack.dpotrf(products.T, overwrite_a=True)
        if failed or not np.linalg.norm(lapack.dtrtri(r)[0]) ** 2 < MOST_INFLATION:
            return None
    return r * norms


def _by_reflections(blocks: Iterator[Floats], is_large: bool) -> Floats:
    reduce = _blocked_triangle if is_large else upper_triangle
    r = reduce(next(blocks))
    for block in blocks:
        r = reduce(np.vstack([r, reduce(block)]))
    return r


def _blocked_triangle(matrix: Floats) -> Floats:
    """`upper_triangle` by LAPACK's recursive routine, which suits tall matrices."""
    from scipy.linalg import lapack

    rows = min(matrix.shape)
    return np.triu(lapack.dgeqrt(min(rows, 32), matrix, overwrite_a=True)[0][:rows])
