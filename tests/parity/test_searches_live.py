"""Seeded random problems and keywords against a running R."""

import numpy as np
import pandas as pd
import pytest

from tests.hard_problems import correlated, response
from tests.parity.comparison import ROOT, assert_leaps_agrees, assert_search_agrees

METHODS = ["exhaustive", "forward", "backward", "seqrep"]
SEEDS = range(40)


@pytest.fixture(scope="module")
def ask(r):
    """Call a function of answers.R with Python values."""
    r.r.source(str(ROOT / "reference_outputs" / "answers.R"))
    vectors = {"b": r.BoolVector, "i": r.IntVector, "f": r.FloatVector}

    def to_r(value):
        if isinstance(value, dict):
            return r.r["list"](**{name: to_r(item) for name, item in value.items()})
        if isinstance(value, pd.DataFrame):
            return r.r["as.data.frame"](to_r(dict(value.items())))
        values = np.ravel(value)
        return vectors.get(values.dtype.kind, r.StrVector)(values.tolist())

    def to_python(value):
        return [to_python(item) for item in value] if isinstance(value, r.ListVector) else list(value)

    def call(function, x, *arguments):
        first = r.r["as.matrix"](to_r(x)) if isinstance(x, pd.DataFrame) else to_r(x)
        answer = r.r[function](first, *map(to_r, arguments))
        return dict(zip(answer.names, to_python(answer), strict=True))

    return call


def random_problem(rng):
    n, p = rng.integers(40, 120), rng.integers(5, 13)
    x = (correlated(rng, n, p) + rng.normal(size=p)) * 10 ** rng.uniform(-2, 2, p)
    return pd.DataFrame(x).add_prefix("x"), response(rng, x)


def some_of(rng, keywords):
    return {name: value for name, value in keywords.items() if rng.random() < 0.5}


def common_keywords(rng, p, method):
    forced = rng.permutation(p) + 1
    return {"method": method} | some_of(
        rng,
        {
            "nvmax": rng.integers(3, p + 3),
            "nbest": rng.integers(1, 6),
            "force.in": np.sort(forced[: rng.integers(1, 3)]),
            "force.out": forced[-1:],
            "really.big": True,
        },
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", METHODS)
def test_a_matrix(ask, method, seed):
    rng = np.random.default_rng([seed, METHODS.index(method)])
    x, y = random_problem(rng)
    keywords = common_keywords(rng, x.shape[1], method) | some_of(rng, {"nested": rng.random() < 0.5})
    # With weights and no intercept together, R's criteria are wrong.
    keywords |= [{}, {"weights": rng.uniform(0.2, 3, len(y))}, {"intercept": False}][seed % 3]
    summary = some_of(rng, {"all.best": False, "df": rng.integers(30, 200)})
    assert_search_agrees(x, y, keywords, summary, ask("search_answer", x, y, keywords, summary))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", METHODS)
def test_a_formula(ask, method, seed):
    rng = np.random.default_rng([seed, METHODS.index(method)])
    x, y = random_problem(rng)
    data = x.assign(group=rng.permutation(np.resize(list("abc"), len(y))), y=y)
    keywords = common_keywords(rng, x.shape[1], method)
    # R takes weights only where no row is left out.
    if seed % 3 == 0:
        keywords["weights"] = rng.uniform(0.2, 3, len(y))
    else:
        data.loc[rng.choice(len(y), 4), "x1"] = np.nan
        keywords |= some_of(rng, {"subset": rng.random(len(y)) < 0.8, "na.action": "na.omit"})
    formula = str(rng.choice(["y ~ .", "y ~ . - x1 + x0:x2", "y ~ . + I(x3^2) + group:x4"]))
    assert_search_agrees(formula, data, keywords, {}, ask("search_answer", formula, data, keywords))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("method", ["Cp", "adjr2", "r2"])
def test_leaps(ask, method, seed):
    rng = np.random.default_rng(seed)
    x, y = random_problem(rng)
    keywords = {"method": method} | some_of(rng, {"nbest": rng.integers(1, 6), "names": list(x.columns)})
    keywords |= [{}, {"wt": rng.uniform(0.2, 3, len(y))}, {"int": False}][seed % 3]
    assert_leaps_agrees(x, y, keywords, ask("leaps_answer", x, y, keywords))
