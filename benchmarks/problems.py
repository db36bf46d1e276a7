"""The problems that the search is timed on. Each function gives X and y."""

from functools import partial
from itertools import combinations

import numpy as np
from harness import run_r
from sklearn import datasets


def simulated(n, p, rho, signals, snr, seed, equicorrelated=False):
    """Gaussian columns whose correlation is rho, or rho to the power of their distance."""
    rng = np.random.default_rng(seed)
    distance = np.abs(np.arange(p)[:, None] - np.arange(p))
    correlation = rho ** (distance.clip(max=1) if equicorrelated else distance)
    X = rng.standard_normal((n, p)) @ np.linalg.cholesky(correlation).T
    beta = np.zeros(p)
    beta[rng.choice(p, signals, replace=False)] = 1
    sigma = np.sqrt(beta @ correlation @ beta / snr) if signals else 1
    return X, X @ beta + sigma * rng.standard_normal(n)


def products(X):
    return np.column_stack([a * b for a, b in combinations(X.T, 2)])


def quadratic(X):
    """The columns, the squares of those that are not binary, and every product."""
    squares = [column**2 for column in X.T if len(set(column)) > 2]
    return np.column_stack([X, *squares, products(X)])


def r_table(expression):
    """A numeric data frame of R's."""
    n, *values = run_r(f"d <- as.matrix({expression}); cat(nrow(d), d)")
    return np.reshape(values, (-1, int(n))).T


def diabetes64(scaled=True):
    """Efron, Hastie, Johnstone and Tibshirani (2004)."""
    X, y = datasets.load_diabetes(return_X_y=True, scaled=scaled)
    return quadratic(X), y


def boston():
    """Harrison and Rubinfeld (1978), from MASS."""
    table = r_table("MASS::Boston")
    return table[:, :-1], table[:, -1]


def boston91():
    X, y = boston()
    return np.column_stack([X, products(X)]), y


def wine65():
    """Alcohol on ten other measurements of Forina's wines."""
    X = datasets.load_wine().data
    return quadratic(X[:, 1:11]), X[:, 0]


def cancer54():
    """Worst radius on the means of nine measurements of Wolberg, Street and Mangasarian's cell nuclei."""
    X = datasets.load_breast_cancer().data
    return quadratic(X[:, :9]), X[:, 20]


def auto44():
    """Price on eight measurements of Lock's (1993) cars, from MASS."""
    columns = "Price, MPG.city, EngineSize, Horsepower, RPM, Length, Wheelbase, Width, Weight"
    table = r_table(f"subset(MASS::Cars93, select = c({columns}))")
    return quadratic(table[:, 1:]), table[:, 0]


def housing54():
    """Boston's pollution on nine of its other measurements."""
    X = boston()[0]
    return quadratic(X[:, [0, 2, 5, 6, 7, 9, 10, 11, 12]]), X[:, 4]


def factors30():
    """Thirty factors of four levels, eight with an effect. Each run of three columns is one factor."""
    rng = np.random.default_rng(8)
    levels = rng.integers(4, size=(1000, 30))
    X = (levels[:, :, None] == np.arange(1, 4)).reshape(1000, 90).astype(float)
    return X, X[:, :24] @ rng.standard_normal(24) + 2 * rng.standard_normal(1000)


PROBLEMS = {
    **{f"iid{p}": partial(simulated, 1000, p, 0.0, p // 2, p / 2, 1) for p in (40, 50, 60, 70, 80, 90, 100)},
    **{f"ar{p}": partial(simulated, 500, p, 0.8, 10, 1, 2) for p in (50, 60)},
    "eq50": partial(simulated, 200, 50, 0.7, 10, 3, 3, equicorrelated=True),
    "ar100": partial(simulated, 500, 100, 0.5, 10, 1, 5),
    "sparse100": partial(simulated, 500, 100, 0.35, 5, 1.22, 6),
    "ar200": partial(simulated, 1000, 200, 0.5, 10, 1, 7),
    "wide2000": partial(simulated, 200, 2000, 0.3, 5, 1, 9),
    "diabetes64": diabetes64,
    "boston91": boston91,
    "factors30": factors30,
    "raw_diabetes64": partial(diabetes64, scaled=False),
    "wine65": wine65,
    "cancer54": cancer54,
    "auto44": auto44,
    "housing54": housing54,
}
