"""Whole terms, hierarchy, forced terms and weights together, against enumeration, through formulas.

Each seed draws a formula, its data and keywords. The oracle learns terms and their nesting from the names
of the model matrix's columns alone.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from pyleaps import cv_regsubsets, model_matrix, regsubsets, select
from pyleaps.sklearn import BestSubsetRegressor
from tests.enumeration import Enumeration

pytestmark = pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")

N_ROWS = 150
STEPWISE = ["forward", "backward", "seqrep"]
CRITERIA = ["bic", "aic", "cp", "adjr2", 3.5]
FORMULAS = [
    "(a + f + g)^2",
    "f * g + a + poly(b, 3)",
    "a * b * g + f",
    "a * f + b + twice_a + g",
    "poly(b, 2) * g + a + f + like_f",
    "a + b + a:f + g + b:g",
    "f * a + b * g - 1",
]


@dataclass
class Case:
    formula: str
    data: pd.DataFrame
    keywords: dict
    x: pd.DataFrame
    units: dict  # name -> positions of its columns

    @property
    def intercept(self):
        return not self.formula.endswith("- 1")

    def oracle(self, rows=slice(None)):
        names = list(self.units)
        parts = [set(name.split(":")) for name in names]
        needs = [[j for j, other in enumerate(parts) if other < own] for own in parts]
        return Enumeration(
            self.x.iloc[rows],
            self.data.y.iloc[rows],
            weights=self.data.w.iloc[rows],
            intercept=self.intercept,
            groups=self.units.values(),
            needs=needs if self.keywords["hierarchy"] else None,
            force_in=[names.index(name) for name in self.keywords["force_in"]],
            force_out=[names.index(name) for name in self.keywords["force_out"]],
        )

    def subsets(self, fit):
        return [np.flatnonzero(row == "*") for row in fit.outmat[list(self.units)].to_numpy()]

    def predictions(self, model, train):
        """Of every row, by least squares on the training rows."""
        x = np.column_stack([np.ones((N_ROWS, int(self.intercept))), self.x.iloc[:, list(model.columns)]])
        root, y = np.sqrt(self.data.w.to_numpy()[train]), self.data.y.to_numpy()[train]
        return x @ np.linalg.lstsq(x[train] * root[:, None], y * root, rcond=1e-10)[0]


def frame(rng):
    data = pd.DataFrame(rng.normal(size=(N_ROWS, 2)) + rng.normal(size=(N_ROWS, 1)), columns=["a", "b"])
    data["f"], data["g"] = rng.choice(list("PQR"), N_ROWS), rng.choice(list("UV"), N_ROWS)
    if rng.random() < 0.5:
        data.loc[data.f == "R", "g"] = rng.choice(list("UV"))  # an empty cell
    data["twice_a"], data["like_f"] = 2 * data.a, data.f.replace("R", "Q")
    data["w"] = rng.integers(0, 5, N_ROWS) if rng.random() < 0.5 else 1
    q, v = data.f == "Q", data.g == "V"
    effects = np.column_stack([data.a, data.b**2, data.a * q, data.b * v, q * v, data.a * data.b])
    return data.assign(y=effects @ (rng.normal(size=6) * (rng.random(6) < 0.5)) / 2 + rng.normal(size=N_ROWS))


def term_of(column):
    """A column's name without its levels and degrees."""
    return re.sub(r"[A-Z]|(?<=\))\d", "", column)


def draw(seed):
    rng = np.random.default_rng(seed)
    formula, data = "y ~ " + FORMULAS[seed % len(FORMULAS)], frame(rng)
    whole_terms, hierarchy = [(True, True), (True, False), (False, True)][seed % 3]
    x = model_matrix(formula, data).drop(columns="(Intercept)", errors="ignore")
    units = {}
    for position, column in enumerate(x.columns):
        units.setdefault(term_of(column) if whole_terms else column, []).append(position)
    forced_in = str(rng.choice([name for name in units if ":" not in name]))
    forced_out = str(rng.choice([name for name in units if name != forced_in]))
    keywords = {
        "whole_terms": whole_terms,
        "hierarchy": hierarchy,
        "weights": None if (data.w == 1).all() else "w",
        "force_in": [forced_in] * (rng.random() < 0.4),
        "force_out": [forced_out] * (rng.random() < 0.4),
    }
    return Case(formula, data, keywords, x, units)


@pytest.mark.parametrize("seed", range(42))
def test_the_best_of_each_size(seed):
    case, goal = draw(seed), {"nbest": 1 + seed % 4, "nvmax": [None, 4][seed % 2]}
    fit, oracle = regsubsets(case.formula, case.data, **goal, **case.keywords), case.oracle()
    oracle.assert_best(case.subsets(fit), fit.rss, **goal)
    assert fit.optimal.all()
    models = [oracle.model(units) for units in case.subsets(fit)]
    assert fit.size.tolist() == [model.size for model in models]
    assert [coef.count() for coef in fit.coef(fit.size.index)] == [model.rank for model in models]
    for name in ("rsq", "adjr2", "cp", "aic", "bic"):
        np.testing.assert_allclose(getattr(fit, name), [oracle.criterion(m, name) for m in models], atol=1e-9)
    np.testing.assert_allclose(fit.predict(len(models)), case.predictions(models[-1], slice(None)), atol=1e-9)


@pytest.mark.parametrize("seed", range(100, 142))
def test_the_best_of_any_size(seed):
    case, criterion, nbest = draw(seed), CRITERIA[seed % 5], 1 + seed % 4
    fit, oracle = select(case.formula, case.data, criterion, nbest=nbest, **case.keywords), case.oracle()
    oracle.assert_true_rss(case.subsets(fit), fit.rss)
    np.testing.assert_allclose(
        [oracle.criterion(oracle.model(units), criterion) for units in case.subsets(fit)],
        [oracle.criterion(model, criterion) for model in oracle.select(criterion, nbest)],
        atol=1e-9,
    )


@pytest.mark.parametrize("method", STEPWISE)
@pytest.mark.parametrize("seed", range(200, 221))
def test_stepwise_searches_list_allowed_models(seed, method):
    case = draw(seed)
    fit = regsubsets(case.formula, case.data, None, method, nbest=1 + seed % 2, **case.keywords)
    case.oracle().assert_true_rss(case.subsets(fit), fit.rss)
    assert fit.size.min() == len(case.keywords["force_in"]) + 1
    assert fit.size.diff().max() <= 1 or len(fit.size) == 1


@pytest.mark.parametrize("seed", range(300, 321))
def test_cross_validation(seed):
    case, splitter = draw(seed), KFold(3)
    cv = cv_regsubsets(case.formula, case.data, 4, folds=splitter, **case.keywords)
    for errors, (train, test) in zip(cv.errors.to_numpy(), splitter.split(case.data), strict=True):
        squares = [(case.data.y - case.predictions(m, train)) ** 2 for m in case.oracle(train).best(nvmax=4)]
        np.testing.assert_allclose(errors, np.average(np.array(squares)[:, test], 1, case.data.w[test]))


@pytest.mark.parametrize("seed", range(400, 421))
def test_the_estimator(seed):
    case, criterion = draw(seed), CRITERIA[seed % 5]
    shared = {name: case.keywords[name] for name in ("hierarchy", "force_in", "force_out")}
    groups = list(map(term_of, case.x.columns)) if case.keywords["whole_terms"] else None
    estimator = BestSubsetRegressor(groups=groups, fit_intercept=case.intercept, **shared)
    oracle = case.oracle()
    for choice, model in [
        ({"criterion": criterion}, oracle.select(criterion)[0]),
        ({"size": 3}, oracle.of_size(3)[0]),
    ]:
        estimator.set_params(**choice).fit(case.x, case.data.y, case.data.w)
        np.testing.assert_allclose(estimator.predict(case.x), case.predictions(model, slice(None)), atol=1e-9)


def test_the_lowest_rss_of_a_size_need_not_have_its_lowest_bic():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": rng.normal(size=100), "y": rng.normal(size=100)}).eval("y = y + a")
    arguments = ("y ~ a + poly(I(a + 1), 6)", data)
    listed, chosen = regsubsets(*arguments, whole_terms=True), select(*arguments, whole_terms=True)
    assert chosen.coef(1).index.tolist() == ["(Intercept)", "a"]
    assert chosen.bic[1] < listed.bic[listed.best("bic")]
