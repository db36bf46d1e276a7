"""Seeded regressions on which a careless search goes wrong, small enough to enumerate."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from tests.enumeration import Enumeration


@dataclass(frozen=True)
class Case:
    x: np.ndarray
    y: np.ndarray
    tolerance: float = 1e-9  # how far two sound methods may differ; it grows with the condition number
    groups: list | None = None  # each term's columns, consecutive
    needs: list | None = None  # each term's lower-order terms

    def enumeration(self, **options):
        return Enumeration(self.x, self.y, **{"groups": self.groups, "needs": self.needs} | options)


def response(rng, x):
    spread = x.std(axis=0)
    slopes = rng.standard_normal(x.shape[1]) * (rng.random(x.shape[1]) < 0.6)
    return x @ (slopes / np.where(spread > 1e-9, spread, 1)) + rng.standard_normal(len(x))


def correlated(rng, n=40, p=8):
    return rng.standard_normal((n, p)) @ (np.eye(p) + 0.5 * rng.standard_normal((p, p)))


def plain(rng):
    x = correlated(rng)
    return Case(x, response(rng, x))


def near_collinear(rng, condition):
    """Singular values spread evenly in the logarithm, and a response that needs the smallest ones."""
    left, right = np.linalg.qr(rng.standard_normal((40, 8)))[0], np.linalg.qr(rng.standard_normal((8, 8)))[0]
    x = left * np.geomspace(1, 1 / condition, 8) @ right
    y = left @ rng.standard_normal(8) + 0.1 * rng.standard_normal(40)
    return Case(x, y, max(1e-9, 1e-14 * condition))


def near_twins(rng):
    """Pairs of almost equal columns, whose difference explains the response."""
    x, difference = correlated(rng), rng.standard_normal((40, 2))
    x[:, [3, 7]] = x[:, [0, 5]] + difference * [1e-5, 1e-9]
    return Case(x, response(rng, x) + 3 * difference.sum(axis=1), 1e-5)


def polynomial(rng):
    t = rng.uniform(1, 3, 40)
    return Case(t[:, None] ** np.arange(1, 9), np.sin(4 * t) + 0.05 * rng.standard_normal(40), 1e-5)


def dependent(rng):
    x = correlated(rng)
    a, b, c, d, e = rng.permutation(8)[:5]
    x[:, a] = x[:, b] - 2 * x[:, c]
    x[:, d] = 0.3 * x[:, a] + x[:, e] + 5
    return Case(x, response(rng, x))


def duplicated(rng):
    x = correlated(rng)
    a, b, c, d, e = rng.permutation(8)[:5]
    x[:, [a, b, c]] = x[:, [d, d, e]] * [1, -3, 1]
    return Case(x, response(rng, x))


def constant(rng):
    x = correlated(rng)
    x[:, rng.permutation(8)[:3]] = [0, 1, 0.1]
    return Case(x, response(rng, x))


def wide(rng):
    x = correlated(rng, n=6, p=9)
    return Case(x, response(rng, x))


def exact_fit(rng):
    x = correlated(rng)
    return Case(x, x[:, rng.permutation(8)[:3]] @ [1, -2, 3])


def ties(rng):
    """Orthogonal columns with equal slopes."""
    signs = np.array([[1.0, 1], [1, -1]])
    design = np.kron(np.kron(signs, signs), np.kron(signs, signs))[:, 1:]
    return Case(design[:, :8], design[:, :8] @ rng.integers(0, 3, 8) + design[:, -1])


def scales(rng):
    x = correlated(rng)
    units = 10.0 ** rng.permutation(np.linspace(-100, 100, 8))
    return Case(x * units, response(rng, x) * 10.0 ** rng.choice([-100, 0, 100]))


def far_from_zero(rng):
    x = correlated(rng)
    return Case(x + 1e9, response(rng, x) + 1e6)


def unequal_widths(rng):
    x = correlated(rng, p=13)
    return Case(x, response(rng, x), groups=runs(rng.permutation([1, 1, 1, 2, 2, 3, 3])))


def overlapping_terms(rng):
    """One term lies within another, two share a column, and one repeats a column of its own."""
    x = correlated(rng, p=13)
    groups = runs(rng.permutation([1, 1, 1, 2, 2, 3, 3]))
    single, _, _, pair, other_pair, triple, other_triple = sorted(groups, key=len)
    x[:, single[0]] = x[:, triple].sum(axis=1)
    x[:, pair[1]] = x[:, other_triple[0]]
    x[:, other_pair[1]] = 2 * x[:, other_pair[0]]
    return Case(x, response(rng, x), groups=groups)


def interactions(rng):
    """Four measurements and their products."""
    return with_products(rng, list(correlated(rng, p=4).T[:, :, None] + 2))


def empty_cells(rng):
    """Two factors, a measurement and their interactions, with some pairs of levels never seen."""
    cells = np.array([(a, b) for a in range(3) for b in range(4)])
    a, b = cells[np.resize(rng.permutation(12)[: rng.integers(6, 11)], 50)].T
    dummies = [(a[:, None] == np.arange(1, 3)) * 1.0, (b[:, None] == np.arange(1, 4)) * 1.0]
    return with_products(rng, [*dummies, rng.standard_normal((50, 1))])


def with_products(rng, terms):
    pairs = list(combinations(range(len(terms)), 2))
    needs = [()] * len(terms) + pairs
    terms = terms + [np.hstack([terms[a] * column[:, None] for column in terms[b].T]) for a, b in pairs]
    x = np.hstack(terms)
    return Case(x, response(rng, x), groups=runs([term.shape[1] for term in terms]), needs=needs)


def runs(widths):
    ends = np.cumsum(widths)
    return [list(range(end - width, end)) for end, width in zip(ends, widths, strict=True)]


HARD_COLUMNS = {
    **{f"condition_1e{power}": partial(near_collinear, condition=10.0**power) for power in (3, 5, 8, 10)},
    **{make.__name__: make for make in (plain, near_twins, polynomial, dependent, duplicated, constant)},
    **{make.__name__: make for make in (wide, exact_fit, ties, scales, far_from_zero)},
}
HARD_TERMS = {make.__name__: make for make in (unequal_widths, overlapping_terms, interactions, empty_cells)}


def mixed_problem(seed):
    """Two kinds of hard column side by side, so that the tree is deep enough for its bounds to matter."""
    rng = np.random.default_rng(seed)
    names = [name for name in HARD_COLUMNS if name not in ("wide", "ties", "scales")]
    a, b = (HARD_COLUMNS[name](rng) for name in rng.choice(names, 2))
    x = np.hstack([a.x, b.x[:, :4]])[:, rng.permutation(12)]
    return Case(
        x, a.y / a.y.std() + b.y / b.y.std() * 10 ** rng.uniform(-3, 0), max(a.tolerance, b.tolerance)
    )


def hard_problem(name, seed):
    return (HARD_COLUMNS | HARD_TERMS)[name](np.random.default_rng(seed))
