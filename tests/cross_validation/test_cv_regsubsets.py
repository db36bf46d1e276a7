import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
)

from pyleaps import DependentColumnsWarning, PyleapsError, cv_regsubsets, regsubsets
from pyleaps.algebra import folds as fold_algebra
from pyleaps.cross_validation.folds import Dealer

matplotlib.use("Agg")

FORMULA = "Salary ~ Hits * Division + Years + CRBI + Walks"


@pytest.fixture
def complete(hitters):
    return hitters.dropna()


def by_hand(formula, data, splits, **keywords):
    """The loop that an R user writes, on the rows themselves."""
    errors = []
    for train, test in splits:
        fit, test = regsubsets(formula, data.iloc[train], **keywords), data.iloc[test]
        weights = test[keywords["weights"]] if "weights" in keywords else None
        ids = fit.summary(all_best=False).size.index
        errors.append([np.average((test.Salary - fit.predict(id, test)) ** 2, weights=weights) for id in ids])
    return errors


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"nbest": 3, "nvmin": 2},
        {"weights": "Errors", "intercept": False},
        {"force_in": "Walks", "force_out": "CRBI", "hierarchy": True, "whole_terms": True, "time_limit": 100},
    ],
)
def test_equals_a_loop_over_the_folds(complete, method, keywords):
    formula, splitter = FORMULA + " + offset(Runs)", KFold(3, shuffle=True, random_state=0)
    cv = cv_regsubsets(formula, complete, 4, method, folds=splitter, **keywords)
    expected = by_hand(formula, complete, splitter.split(complete), nvmax=4, method=method, **keywords)
    np.testing.assert_allclose(cv.errors, expected, rtol=1e-9)
    pd.testing.assert_frame_equal(
        cv.fit.to_frame(), regsubsets(formula, complete, 4, method, **keywords).to_frame()
    )
    assert cv.fit.size[cv.best_id] == cv.best
    assert cv.fit.size[cv.best_1se_id] == cv.best_1se


@pytest.mark.parametrize(
    "splitter",
    [
        ShuffleSplit(3, train_size=0.5, test_size=0.3, random_state=0),
        TimeSeriesSplit(2),
        RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
        LeaveOneOut(),
    ],
)
def test_any_splitter(hitters, splitter):
    data = hitters[:50]
    expected = by_hand("Salary ~ Hits + Years", data.dropna(), splitter.split(data.dropna()))
    np.testing.assert_allclose(cv_regsubsets("Salary ~ Hits + Years", data, folds=splitter).errors, expected)


@pytest.mark.parametrize(
    "split", [lambda data: GroupKFold(3).split(data, groups=data.Years), TimeSeriesSplit(3).split]
)
def test_splits_may_count_incomplete_rows(hitters, split):
    known = hitters.Salary.notna().to_numpy()
    expected = by_hand(FORMULA, hitters, [(train, test[known[test]]) for train, test in split(hitters)])
    np.testing.assert_allclose(cv_regsubsets(FORMULA, hitters, folds=split(hitters)).errors, expected)


def test_a_vector_covers_all_rows_or_the_complete_ones(hitters):
    labels = pd.Series(np.resize(list("cab"), len(hitters)), hitters.index)
    errors = cv_regsubsets(FORMULA, hitters, folds=labels).errors
    assert list(errors.index) == ["a", "b", "c"]
    for folds in (labels[hitters.Salary.notna()], labels.where(hitters.Salary.notna()), labels.tolist()):
        pd.testing.assert_frame_equal(cv_regsubsets(FORMULA, hitters, folds=folds).errors, errors)
    with pytest.raises(PyleapsError, match="another index"):
        cv_regsubsets(FORMULA, hitters, folds=labels[::-1])


def test_summaries(hitters):
    cv = cv_regsubsets("Salary ~ .", hitters, 12)
    np.testing.assert_allclose(cv.mean, cv.errors.mean())
    np.testing.assert_allclose(cv.se, cv.errors.std() / np.sqrt(10))
    assert cv.best == cv.mean.idxmin()
    assert cv.best_1se == cv.mean.index[cv.mean <= cv.mean[cv.best] + cv.se[cv.best]][0] < cv.best
    assert list(cv.to_frame().columns) == ["size", "mean", "se"]
    assert str(cv).splitlines()[1 + cv.best].endswith("<- lowest")
    assert cv.plot().get_ylabel() == "Cross-validated MSE"
    pyplot.close("all")


def test_random_folds_are_even_seeded_and_independent_of_chunks():
    dealer = Dealer.of(7, seed=3)
    folds = dealer(0, 100)
    assert set(np.bincount(folds)) == {14, 15}
    assert (
        np.concatenate([dealer(0, 5), dealer(5, 0), dealer(5, 31), dealer(36, 64)]).tolist() == folds.tolist()
    )
    assert Dealer.of(7, seed=3) == dealer != Dealer.of(7, seed=4)
    assert Dealer.of(7, seed=None) != Dealer.of(7, seed=None)


def test_streams_and_blocks_give_the_same_answer(hitters, monkeypatch):
    expected = cv_regsubsets(FORMULA, hitters, folds=5, seed=2, weights="Errors").errors
    chunks = [hitters[:3], hitters[3:200], hitters[200:]]
    pd.testing.assert_frame_equal(
        cv_regsubsets(FORMULA, chunks, folds=5, seed=2, weights="Errors").errors, expected
    )
    with pytest.raises(PyleapsError, match="streamed data takes a number"):
        cv_regsubsets(FORMULA, chunks, folds=KFold())
    monkeypatch.setattr(fold_algebra, "_ROWS_AT_ONCE", 3)
    pd.testing.assert_frame_equal(
        cv_regsubsets(FORMULA, hitters, folds=5, seed=2, weights="Errors").errors, expected
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rare", ["A", "Z"])  # the baseline level, or another
@pytest.mark.parametrize("keywords", [{}, {"whole_terms": True}, {"force_in": "Division"}])
def test_a_rare_level_missing_from_training_rows(complete, rare, keywords):
    complete = complete.assign(Division=[rare, *complete.Division[1:]])
    cv = cv_regsubsets("Salary ~ Hits + Division + Years", complete, folds=5, **keywords)
    assert list(cv.errors.columns) == cv.fit.size.tolist()
    assert cv.errors.lt(3 * complete.Salary.var()).all(axis=None)
    assert ("In 1 of the folds" in str(cv)) == (not keywords)


def test_dependent_columns_get_one_warning(hitters):
    with pytest.warns(DependentColumnsWarning) as caught:
        cv_regsubsets("Salary ~ Hits + I(2 * Hits) + Years", hitters)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (264, "264 folds are too many for 263"),
        (10**12, "too many"),
        (1, "at least 2"),
        (2.5, "whole number"),
        ("Years", "expected a count"),
        (None, "expected a count"),
        ([1, 2] * 50, "length 100, but the data has 322 rows, of which 263 are used"),
        ([1] * 263, "one fold"),
        ([np.nan] + [1, 2] * 131, "missing value"),
        ([3] + [1, 2] * 160 + [1], "fold 3 is empty"),
        (KFold(300), "n_splits=300"),
        ([(range(100), [])], "fold 1 is empty"),
        ([(range(100), range(99, 200))], "same row"),
        ([(range(100), [400])], "positions from 0 to 321"),
        (iter([]), "no splits"),
    ],
)
def test_bad_folds(hitters, folds, message):
    with pytest.raises(PyleapsError, match=message):
        cv_regsubsets(FORMULA, hitters, folds=folds)
