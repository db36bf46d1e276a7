import numpy as np
import pytest

from pyleaps import PyleapsError, regsubsets, select
from tests.enumeration import Enumeration

CRITERIA = ["bic", "aic", "cp", "adjr2", 0, 5.5]


def problem(seed, n=25, p=7):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return x, x @ (rng.normal(size=p) * (rng.random(p) < 0.5)) + rng.normal(size=n)


def columns(fit):
    return [
        tuple(sorted("abcdefg".index(name) for name in row.index[row] if len(name) == 1))
        for _, row in fit.which.iterrows()
    ]


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_equals_enumeration(seed, criterion):
    x, y = problem(seed)
    shared = {"weights": np.arange(25) % 4 if seed % 2 else None, "intercept": seed % 3 > 0}
    sizes = {"nvmin": 2, "nvmax": 4} if seed == 4 else {}
    forced = [1] if seed > 2 else []
    fit = select(x, y, criterion, nbest=4, force_in=[j + 1 for j in forced], **shared, **sizes)
    expected = Enumeration(x, y, force_in=forced, **shared).select(criterion, 4, **sizes)
    assert columns(fit) == [model.columns for model in expected]
    np.testing.assert_allclose(fit.rss, [model.rss for model in expected])
    assert fit.optimal.all()


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(3))
def test_terms_of_unequal_width_equal_enumeration(seed, criterion):
    x, y = problem(seed)
    expected = Enumeration(x, y, groups=[[0, 2, 5], [1], [3, 4], [6]]).select(criterion, 3)
    assert columns(select(x, y, criterion, nbest=3, groups=list("pqprrps"))) == [m.columns for m in expected]


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
@pytest.mark.parametrize("criterion", ["bic", "aic", "Cp", "adjr2"])
def test_agrees_with_the_best_of_all_sizes(hitters, method, criterion):
    every = regsubsets("Salary ~ .", hitters, None, method)
    one = select("Salary ~ .", hitters, criterion=criterion, method=method)
    assert list(one.which.index) == [1]
    assert one.coef(1).equals(every.coef(every.best(criterion)))
    assert one.nvmax == 19


@pytest.mark.parametrize("intercept", [True, False])
def test_the_empty_model_can_win(intercept):
    x, y = problem(0)
    fit = select(x, y, 1e6, intercept=intercept)
    assert fit.size[1] == 0
    np.testing.assert_allclose(fit.predict(1, x), y.mean() * intercept)
    np.testing.assert_allclose(fit.mse(x, y), fit.nullrss / len(y))
    assert fit.vcov(1).shape == (intercept, intercept)
    assert "Best subset by a penalty of 1e+06 per coefficient" in str(fit)
    assert select(x, y, 1e6, intercept=intercept, nvmin=3).size[1] == 3


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
def test_the_smallest_exact_fit_wins(method):
    x, _ = problem(1)
    assert columns(select(x, x[:, 2] + x[:, 5], method=method)) == [(2, 5)]


@pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")
def test_too_few_rows_ask_for_nvmax():
    x, y = problem(0, n=7)
    for nvmax in (None, 6):
        with pytest.raises(PyleapsError, match=r"Too few rows.*nvmax"):
            select(x, y, nvmax=nvmax)
    with pytest.raises(PyleapsError, match="residual variance"):
        select(x, y, "cp", nvmax=2)
    assert columns(select(x, y, nvmax=2)) == [Enumeration(x, y).select("bic", nvmax=2)[0].columns]


@pytest.mark.parametrize("criterion", ["a", "rss", None, -1, np.nan, True])
def test_bad_criterion(criterion):
    with pytest.raises(PyleapsError, match="criterion"):
        select(*problem(0), criterion)
