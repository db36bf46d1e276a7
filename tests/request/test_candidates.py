"""Forced columns, whole terms and hierarchy, through the public call."""

import numpy as np
import pandas as pd
import pytest

from pyleaps import PyleapsError, model_matrix, regsubsets
from tests.enumeration import Enumeration

pytestmark = pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")

FORMULA = "y ~ (a + f + g)^2"  # terms: a, f, g, a:f, a:g, f:g
TERM_COLUMNS = [[0], [1, 2], [3], [4, 5], [6], [7, 8]]
TERM_NEEDS = [(), (), (), (0, 1), (0, 2), (1, 2)]
COLUMN_NEEDS = [(), (), (), (), (0, 1), (0, 2), (0, 3), (1, 3), (2, 3)]


def frame(seed=0, empty_cell=False):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {"a": rng.normal(size=60), "f": rng.choice(list("pqr"), 60), "g": rng.choice(list("uv"), 60)}
    )
    if empty_cell:
        data.loc[data.f == "r", "g"] = "u"
    return data.assign(y=data.a * (data.f == "q") + rng.normal(size=60))


def subsets(fit, names):
    return [np.flatnonzero(row == "*") for row in fit.outmat[names].to_numpy()]


@pytest.mark.parametrize(
    "value",
    [
        "f",
        ["fq", "fr"],
        [3, 2],
        np.array([2.0, 3.0]),
        range(2, 4),
        {"f", "(Intercept)"},
        [False, True, True, False],
        pd.Series({"fr": True, "a": False, "fq": True}),
    ],
)
def test_ways_to_force_columns(value):
    fit = regsubsets("y ~ a + f + g", frame(), force_in=value, force_out="a")
    assert fit.xnames == ["(Intercept)", "fq", "fr", "gv", "a"]
    assert fit.size.to_dict() == {1: 3}


@pytest.mark.parametrize("spelling", ["poly(a,2)", "poly(a, 2)"])
def test_names_may_be_spelt_as_typed(spelling):
    data = frame().assign(**{"my b": np.arange(60)})
    fit = regsubsets("y ~ g + `my b` * f + poly(a, 2)", data, force_in=spelling, force_out=["f:my b", "my b"])
    assert fit.xnames[1:3] == ["poly(a, 2)1", "poly(a, 2)2"]
    assert fit.xnames[-3:] == ["`my b`", "`my b`:fq", "`my b`:fr"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"force_in": "Hit"}, 'force_in: no column or term "Hit". Did you mean "Hits"'),
        ({"force_out": 0}, "force_out: no column 0. Positions count from 1"),
        ({"force_in": 20}, "no column 20"),
        ({"force_in": 1.5}, "expected names, positions or a boolean mask"),
        ({"force_in": [True, False]}, "each of the 19 columns"),
        ({"force_out": "(Intercept)"}, "intercept=False"),
        ({"force_in": 2, "force_out": "Hits"}, 'both hold "Hits"'),
        ({"force_in": [1, 2], "nvmax": 2}, "counts forced columns"),
        ({"force_out": range(1, 20)}, "no columns to choose from"),
        ({"force_in": range(1, 20), "nvmax": None}, "no columns to choose from"),
    ],
)
def test_bad_forcing(hitters, keywords, message):
    with pytest.raises(PyleapsError, match=message):
        regsubsets("Salary ~ .", hitters, **keywords)


def test_integer_labels_make_positions_ambiguous():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 4)))
    with pytest.raises(PyleapsError, match="label or a position"):
        regsubsets(x, x.sum(axis=1) ** 2, force_in=1)
    assert regsubsets(x, x.sum(axis=1) ** 2, force_in="1").xnames[1] == "1"


def test_dependent_columns_cannot_both_be_forced_in():
    with pytest.raises(PyleapsError, match=r'force_in: "I\(2 \* a\)" is constant or linearly dependent'):
        regsubsets("y ~ a + I(2 * a) + f", frame(), force_in=[1, 2])


@pytest.mark.parametrize("empty_cell", [False, True])
@pytest.mark.parametrize(("whole_terms", "hierarchy"), [(True, False), (False, True), (True, True)])
@pytest.mark.parametrize("forced", [{}, {"force_in": [0]}, {"force_out": [0]}])
def test_constraints_equal_enumeration(empty_cell, whole_terms, hierarchy, forced):
    data = frame(1, empty_cell)
    x = model_matrix(FORMULA, data).iloc[:, 1:]
    needs = (TERM_NEEDS if whole_terms else COLUMN_NEEDS) if hierarchy else None
    oracle = Enumeration(x, data.y, groups=TERM_COLUMNS if whole_terms else None, needs=needs, **forced)
    by_name = dict.fromkeys(forced, "a")
    fit = regsubsets(FORMULA, data, None, nbest=2, whole_terms=whole_terms, hierarchy=hierarchy, **by_name)
    found = subsets(fit, ["a", "f", "g", "a:f", "a:g", "f:g"] if whole_terms else x.columns)
    oracle.assert_best(found, fit.rss, nbest=2)
    np.testing.assert_allclose(fit.bic, [oracle.criterion(oracle.model(units), "bic") for units in found])


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
def test_a_forced_interaction_brings_its_main_effects(method):
    fit = regsubsets(FORMULA, frame(), method=method, force_in="a:f", whole_terms=True, hierarchy=True)
    assert fit.size.tolist() == [3, 4, 5, 6]
    assert (fit.outmat[["a", "f", "a:f"]] == "*").all(axis=None)


def test_contradictory_demands():
    with pytest.raises(PyleapsError, match=r'"a:f", which under hierarchy=True needs "f" from force_out'):
        regsubsets(FORMULA, frame(), force_in="a:f", force_out="f", whole_terms=True, hierarchy=True)
    with pytest.raises(PyleapsError, match="Raise nvmax to 3"):
        regsubsets(FORMULA, frame(), 2, force_in="a:f", whole_terms=True, hierarchy=True)


def test_an_aliased_column_of_a_term_has_no_coefficient():
    data = frame(empty_cell=True)
    fit = regsubsets("y ~ f * g", data, whole_terms=True)
    assert fit.coef(3).isna().tolist() == [False] * 5 + [True]
    assert fit.vcov(3).isna().all().tolist() == [False] * 5 + [True]
    np.testing.assert_allclose(fit.predict(3, data), data.groupby(["f", "g"]).y.transform("mean"))
    np.testing.assert_allclose(fit.mse(data), fit.mse())
    np.testing.assert_allclose(fit.refit(3).params, fit.coef(3).dropna())
    assert "3 Terms" in str(fit)


def test_a_matrix_takes_groups_and_finds_interactions_by_name():
    data = frame()
    x = model_matrix(FORMULA, data).iloc[:, 1:]
    groups = ["a", "f", "f", "g", "a:f", "a:f", "a:g", "f:g", "f:g"]
    expected = regsubsets(FORMULA, data, whole_terms=True, hierarchy=True)
    assert regsubsets(x, data.y, groups=groups, hierarchy=True).which.equals(expected.which)
    with pytest.raises(PyleapsError, match="which columns of the matrix are interactions"):
        regsubsets(x.to_numpy(), data.y, hierarchy=True)
