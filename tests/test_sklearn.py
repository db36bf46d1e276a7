import pickle

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyleaps import cv_regsubsets, model_matrix, select
from pyleaps.sklearn import BestSubsetRegressor

pytestmark = pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")


@pytest.fixture
def xy(hitters):
    return model_matrix("Salary ~ .", hitters).iloc[:, 1:], hitters.Salary.dropna()


@parametrize_with_checks(
    [BestSubsetRegressor(), BestSubsetRegressor(2), BestSubsetRegressor(cv=3, method="forward")]
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_it_is_least_squares_on_the_selected_features(xy, fit_intercept):
    x, y = xy
    model = BestSubsetRegressor(fit_intercept=fit_intercept, force_in="Errors").fit(
        x, y, sample_weight=x.Years
    )
    chosen = select(x, y, intercept=fit_intercept, force_in="Errors", weights=x.Years)
    assert set(model.get_feature_names_out()) == set(chosen.coef(1).index) - {"(Intercept)"}
    plain = LinearRegression(fit_intercept=fit_intercept).fit(model.transform(x), y, x.Years)
    np.testing.assert_allclose(model.coef_[model.get_support()], plain.coef_)
    np.testing.assert_allclose(model.predict(x), plain.predict(model.transform(x)))


def test_three_ways_to_choose_the_size(xy):
    cv = cv_regsubsets(*xy, nvmax=10, folds=KFold(4))
    assert BestSubsetRegressor(3).fit(*xy).size_ == 3
    assert BestSubsetRegressor(criterion="cp").fit(*xy).size_ == 10
    assert BestSubsetRegressor(cv=KFold(4), nvmax=10).fit(*xy).size_ == cv.best
    assert BestSubsetRegressor(cv=KFold(4), nvmax=10, one_se=True).fit(*xy).size_ == cv.best_1se


def test_groups_enter_together(xy):
    career = xy[0].columns.str.match("C[A-Z]")
    model = BestSubsetRegressor(1, groups=np.where(career, "career", xy[0].columns)).fit(*xy)
    assert model.support_.tolist() == career.tolist()


def test_grid_search_over_a_pipeline(xy):
    pipeline = make_pipeline(StandardScaler(), BestSubsetRegressor())
    grid = GridSearchCV(
        pipeline, {"bestsubsetregressor__size": [1, 2, 3]}, cv=KFold(3), scoring="neg_mean_squared_error"
    )
    expected = cv_regsubsets(*xy, nvmax=3, folds=KFold(3)).mean
    np.testing.assert_allclose(-grid.fit(*xy).cv_results_["mean_test_score"], expected)


def test_a_pickle_holds_no_training_rows():
    x = np.random.default_rng(0).normal(size=(5000, 4))
    for model in (BestSubsetRegressor(), BestSubsetRegressor(cv=3)):
        assert len(pickle.dumps(model.fit(x[:, 1:], x[:, 0]))) < 10_000
