"""Which columns are combinations of earlier ones.

Each column carries a `noise`: the length of the error that rounding may have put into it. Regress
a column on the independent ones before it. It is dependent when what is left of it is no longer
than its own noise plus theirs, each weighted by its coefficient. The rule has no units.
"""

import numpy as np

from pyleaps.algebra.triangle import column_norms
from pyleaps.arrays import Bools, Floats


def independent_columns(r: Floats, noise: Floats) -> tuple[Bools, Floats]:
    """Mark the independent columns of the triangle `r` of `[X y]`; give the triangle of those and y.

    The triangle returned is square: its last entry is the length of the residual, up to sign.
    """
    p = r.shape[1] - 1
    if len(r) > p and _is_plainly_independent(r[:p, :p], noise[:p]):
        return np.ones(p, dtype=bool), r[: p + 1]

    r = r.copy()
    kept = np.zeros(p, dtype=bool)
    most = min(len(r), p)
    inverse = np.zeros((most, most))  # of the kept columns' triangle, each row times its column's noise
    rank = 0
    for j in range(p):
        if rank == most:
            break
        inherited = inverse[:rank, :rank] @ r[:rank, j]
        left = np.hypot.reduce(r[rank : j + 1, j], initial=0.0)
        if left > noise[j] + np.abs(inherited).sum():
            _reflect(r[rank : j + 1, j:], left)
            inverse[:rank, rank] = -inherited / r[rank, j]
            inverse[rank, rank] = noise[j] / r[rank, j]
            kept[j] = True
            rank += 1

    reduced = np.zeros((rank + 1, rank + 1))
    reduced[:rank] = r[:rank, np.append(kept, True)]
    reduced[rank, rank] = np.hypot.reduce(r[rank:, p], initial=0.0)
    return kept, reduced


def _is_plainly_independent(r: Floats, noise: Floats) -> bool:
    """Coefficients are at most about the reciprocal of the smallest pivot, so large pivots settle it."""
    norms = column_norms(r)
    if not norms.all():
        return False
    smallest = np.abs(r.diagonal() / norms).min(initial=1.0)
    return bool(smallest**2 > 1e4 * (noise / norms).sum())


def _reflect(rows: Floats, length: float) -> None:
    """Turn `rows` in place so that their first column, of the given length, lies along the first axis."""
    if len(rows) > 1:
        mirror = rows[:, 0] / length
        mirror[0] += np.copysign(1.0, mirror[0])
        rows -= np.outer(mirror / abs(mirror[0]), mirror @ rows)
        rows[1:, 0] = 0


def repeated_columns(columns: Floats, noise: Floats) -> Bools:
    """Which columns, all of length 1, equal an earlier one or its negative to within rounding."""
    # Copies cast the same shadow on any direction, so sorting by it makes them neighbours.
    shadows = np.sin(1 + np.arange(len(columns))) @ columns
    order = np.abs(shadows).argsort()
    ordered, noise = (columns * np.copysign(1, shadows))[:, order], noise[order]
    is_new = np.append(True, np.linalg.norm(np.diff(ordered), axis=0) > np.minimum(noise[1:], noise[:-1]))
    is_repeat = np.ones(len(order), dtype=bool)
    is_repeat[np.minimum.reduceat(order, np.flatnonzero(is_new))] = False
    return is_repeat
