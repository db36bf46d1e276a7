import numpy as np
import pytest

from pyleaps import PyleapsError, leaps
from tests.enumeration import Enumeration

RNG = np.random.default_rng(0)
X, Y, WEIGHTS = RNG.normal(size=(40, 11)), RNG.normal(size=40), RNG.random(40)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("method", "name"), [("Cp", "cp"), ("adjr2", "adjr2"), ("r2", "rsq")])
def test_equals_enumeration(method, name, intercept):
    oracle = Enumeration(X[:, :6], Y, weights=WEIGHTS, intercept=intercept)
    result, expected = leaps(X[:, :6], Y, WEIGHTS, intercept, method), oracle.best(10)
    assert list(result) == ["which", "label", "size", method]
    assert [tuple(np.flatnonzero(row)) for row in result.which.to_numpy()] == [m.columns for m in expected]
    assert result["size"].tolist() == [model.rank for model in expected]
    np.testing.assert_allclose(result[method], [oracle.criterion(model, name) for model in expected])


def test_labels():
    assert leaps(X, Y, nbest=1).label == ["(Intercept)", *"123456789AB"]
    named = leaps(X[:, :2], Y, int=False, names=["u", "v"])
    assert named.label == list(named.which.columns) == ["u", "v"]
    assert not hasattr(named, "r2")


def test_df_replaces_the_number_of_rows():
    plain = leaps(X[:, :3], Y, method="r2")
    np.testing.assert_allclose(
        leaps(X[:, :3], Y, method="adjr2", df=20).adjr2, 1 - (1 - plain.r2) * 19 / (20 - plain.size)
    )


def test_bad_input():
    with pytest.raises(PyleapsError, match="missing values"):
        leaps(X, np.where(Y > 1, np.nan, Y))
    with pytest.raises(PyleapsError, match="method"):
        leaps(X, Y, method="bic")
    with pytest.raises(PyleapsError, match="regsubsets"):
        leaps("y ~ .", {})
