import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import pyleaps
from pyleaps import DependentColumnsWarning, PyleapsError, regsubsets
from tests.enumeration import Enumeration

METHODS = ["exhaustive", "forward", "backward", "seqrep"]


def problem(n=30, p=6, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return x, x @ rng.normal(size=p) + rng.normal(size=n) + 3


def test_every_public_name_loads():
    assert all(getattr(pyleaps, name).__name__ == name for name in dir(pyleaps))
    assert not hasattr(pyleaps, "regsubset")


@pytest.mark.parametrize(
    "call",
    [
        lambda data: regsubsets("Salary ~ .", data, 3, "ex"),
        lambda data: regsubsets("Salary ~ .", data=data, nvmax=3.0, really_big=True, na_action="na.omit"),
        lambda data: regsubsets(formula="Salary ~ .", data=data, nvmax=np.int64(3), nbest=1.0),
        lambda data: regsubsets(
            x="Salary ~ .", data=data, nvmax=3, force_in=[], n_jobs=-1, time_limit=np.inf
        ),
        lambda data: regsubsets(
            x=data.select_dtypes("number").drop(columns="Salary"), y=data.Salary, nvmax=3
        ),
    ],
)
def test_ways_to_write_one_call(hitters, call):
    assert list(call(hitters).coef(3).index) == ["(Intercept)", "Hits", "CRBI", "PutOuts"]


def test_an_executor_is_accepted():
    with ThreadPoolExecutor(2) as pool:
        assert regsubsets(*problem(), executor=pool).which.equals(regsubsets(*problem()).which)


@pytest.mark.parametrize("nvmax", [None, 100, np.inf])
def test_all_sizes(nvmax):
    fit = regsubsets(*problem(), nvmax=nvmax)
    assert (fit.size.tolist(), fit.nvmax) == ([1, 2, 3, 4, 5, 6], 6)


def test_nvmin():
    assert regsubsets(*problem(), nvmin=3, nvmax=4).size.to_dict() == {1: 3, 2: 4}
    fit = regsubsets(*problem(), nvmin=0, nvmax=1)
    assert fit.size.tolist() == [0, 1]
    assert fit.rss[1] == pytest.approx(fit.nullrss)


def test_a_huge_nbest_lists_every_subset():
    assert len(regsubsets(*problem(), nbest=10**12).which) == 2**6 - 1


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_criteria_equal_enumeration(seed, intercept):
    x, y = problem(seed=seed)
    weights = np.random.default_rng(seed).integers(0, 4, len(y))
    oracle = Enumeration(x, y, weights=weights, intercept=intercept, force_in=[3], force_out=[1])
    fit = regsubsets(x, y, weights=weights, intercept=intercept, force_in=4, force_out=2, nbest=2)
    assert fit.nobs == oracle.n
    for name in ("rsq", "adjr2", "cp", "aic", "bic"):
        np.testing.assert_allclose(getattr(fit, name), [oracle.criterion(m, name) for m in oracle.best(2)])


@pytest.mark.parametrize("method", METHODS)
def test_dependent_columns_get_one_warning_and_stay_candidates(method):
    x, y = problem(p=4)
    x = np.column_stack([x[:, 0], 2 * x[:, 0], x[:, 1:], np.full(len(y), 7.0)])
    with pytest.warns(DependentColumnsWarning, match='"b", "f"') as caught:
        fit = regsubsets(x, y, method=method)
    assert [warning.filename for warning in caught] == [__file__]
    assert (fit.size.tolist(), fit.nvmax) == ([1, 2, 3, 4], 4)
    assert fit.cp[4] == pytest.approx(5)


@pytest.mark.parametrize("method", ["exhaustive", "forward", "seqrep"])
def test_more_columns_than_rows(method):
    with pytest.warns(DependentColumnsWarning, match="only 6 rows"):
        fit = regsubsets(*problem(6, 9), method=method)
    with warnings.catch_warnings(action="error"):
        assert fit.size.max() == 5
        assert fit.cp.isna().all()
        assert np.isnan(fit.adjr2[5])
        assert fit.vcov(5).isna().all(axis=None)
        assert (fit.rss >= 0).all()
    with pytest.raises(PyleapsError, match="fits exactly"):
        fit.best("cp")


@pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")
def test_searches_that_the_rows_cannot_support():
    with pytest.raises(PyleapsError, match="9 columns need more rows than these 6"):
        regsubsets(*problem(6, 9), method="backward")
    with pytest.raises(PyleapsError, match="no model of size 1"):
        regsubsets(np.ones((5, 2)), np.arange(5))
    with pytest.raises(PyleapsError, match="no model of size 7"):
        regsubsets(*problem(6, 9), nvmin=7)


@pytest.mark.filterwarnings("error")
def test_a_constant_response_has_no_best_model():
    fit = regsubsets(problem()[0], np.full(30, 0.1), nvmax=2)
    assert fit.rss.tolist() == [0, 0]
    assert fit.to_frame()[["rsq", "bic", "cp"]].isna().all(axis=None)
    with pytest.raises(PyleapsError, match="response is constant"):
        fit.best()


def test_the_data_is_not_changed(hitters):
    before = hitters.copy()
    regsubsets("Salary ~ . + offset(Hits)", hitters, weights="Years").refit(2)
    pd.testing.assert_frame_equal(hitters, before)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "foward"}, 'method: "foward" is unknown. Did you mean "forward"'),
        ({"method": None}, "method: None is unknown"),
        ({"nvmax": 0}, "nvmax: expected a whole number of at least 1, got 0"),
        ({"nvmax": 2.5}, "nvmax"),
        ({"nvmax": "8"}, "nvmax"),
        ({"nvmax": True}, "nvmax"),
        ({"nbest": np.nan}, "nbest"),
        ({"nvmin": 9}, "nvmin=9 is above nvmax=8"),
        ({"nvmin": 20, "nvmax": None}, "19 columns at most"),
        ({"tolerance": -1}, "tolerance"),
        ({"time_limit": "1s"}, "time_limit"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"executor": 4}, "concurrent.futures.Executor"),
        ({"intercept": "FALSE"}, "intercept: expected True or False"),
        ({"groups": [1, 2]}, "whole_terms=True"),
        ({"data": {}}, "data was given twice"),
    ],
)
def test_bad_keywords(hitters, keywords, message):
    with pytest.raises(PyleapsError, match=message):
        regsubsets("Salary ~ .", hitters, **keywords)


def test_bad_calls(hitters):
    with pytest.raises(PyleapsError, match="Pass a formula and its data"):
        regsubsets("Salary ~ .")
    with pytest.raises(PyleapsError, match="formula comes first"):
        regsubsets(hitters, "Salary ~ .")
    with pytest.raises(PyleapsError, match="no predictors"):
        regsubsets("Salary ~ 1", hitters)
    with pytest.raises(PyleapsError, match="Lower nbest or nvmax"):
        regsubsets(*problem(50, 40), nbest=10**9)
