"""The exact search against enumeration by QR, on columns where a fast search goes wrong without a sign."""

import numpy as np
import pytest

from pyleaps import regsubsets, select
from pyleaps.search import dispatch, engine, frontier
from pyleaps.search.kernel import layout
from tests.enumeration import Enumeration
from tests.hard_problems import HARD_COLUMNS, correlated, hard_problem, mixed_problem, response

pytestmark = pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")


def subsets(fit):
    return [tuple(np.flatnonzero(row)) for row in fit.outmat.to_numpy() == "*"]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", HARD_COLUMNS)
def test_hard_columns(name, seed, intercept):
    case = hard_problem(name, seed)
    # Without an intercept, columns that are far from zero are nearly collinear.
    tolerance = 1e-4 if name == "far_from_zero" and not intercept else case.tolerance
    oracle = case.enumeration(intercept=intercept)
    for nbest in (1, 3):
        fit = regsubsets(case.x, case.y, None, nbest=nbest, intercept=intercept)
        oracle.assert_best(subsets(fit), fit.rss, tolerance, nbest=nbest)
        assert fit.optimal.all()


@pytest.mark.parametrize("seed", range(30))
def test_mixed_hard_columns(seed):
    case = mixed_problem(seed)
    oracle = case.enumeration()
    for goal in (
        {"nbest": 1, "nvmax": None},
        {"nbest": 6, "nvmax": None},
        {"nbest": 2, "nvmax": 7, "nvmin": 4},
    ):
        fit = regsubsets(case.x, case.y, **goal)
        oracle.assert_best(subsets(fit), fit.rss, case.tolerance, **goal)
    fit = select(case.x, case.y, "aic", nbest=3)
    oracle.assert_close(fit.rss, [model.rss for model in oracle.select("aic", 3)], case.tolerance)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_can_stop_and_resume_after_any_node(seed, monkeypatch):
    case = mixed_problem(seed)
    expected = regsubsets(case.x, case.y, None, nbest=3)
    for name in "SMALL_SEARCH", "SHORTEST_SLICE", "LONGEST_SLICE":
        monkeypatch.setattr(dispatch, name, 1.0)
    monkeypatch.setattr(dispatch, "ENTRY_WORK", 0.0)
    monkeypatch.setattr(frontier, "rebuild_work", lambda *_: 0.0)
    assert regsubsets(case.x, case.y, None, nbest=3, n_jobs=3).to_frame().equals(expected.to_frame())


def test_a_stack_too_short_for_the_tree_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    x, y = correlated(rng, 100, 30), rng.standard_normal(100)
    expected = regsubsets(x, y, None, nbest=2)
    monkeypatch.setattr(layout, "STACK_BYTES", 0)
    assert regsubsets(x, y, None, nbest=2).to_frame().equals(expected.to_frame())


@pytest.mark.parametrize("name", HARD_COLUMNS)
def test_compiled_and_uncompiled_code_give_the_same_digits(name, monkeypatch):
    case, frames = hard_problem(name, 9), []
    for patience in np.inf, -1:
        monkeypatch.setattr(engine, "PATIENCE_SECONDS", patience)
        monkeypatch.setattr(frontier, "ENGINE", engine.Engine())
        frames.append(regsubsets(case.x, case.y, None, nbest=2).to_frame())
    assert frames[0].equals(frames[1])


@pytest.mark.parametrize("name", ["plain", "condition_1e5", "polynomial", "near_twins"])
def test_row_order_units_and_column_order_do_not_matter(name):
    case, rng = hard_problem(name, 5), np.random.default_rng(5)
    rows, columns, units = rng.permutation(40), rng.permutation(8), 10.0 ** rng.uniform(-60, 60, 8)
    fit = regsubsets(case.x, case.y, None)
    other = regsubsets((case.x * units)[rows][:, columns], case.y[rows] * 1e30, None)
    np.testing.assert_allclose(other.rss, fit.rss * 1e60, rtol=10 * case.tolerance)
    if name != "near_twins":  # whose twins tie
        assert [tuple(sorted(columns[list(subset)])) for subset in subsets(other)] == subsets(fit)


def test_the_first_of_tied_subsets_wins():
    case = hard_problem("ties", 0)
    fit = regsubsets(case.x, case.x.sum(axis=1), 2, nbest=3)
    assert subsets(fit) == [(0,), (1,), (2,), (0, 1), (0, 2), (0, 3)]


def test_an_exact_fit_among_many_columns_ends():
    x = np.random.default_rng(0).standard_normal((200, 70))
    fit = regsubsets(x, x[:, [5, 40, 69]].sum(axis=1), None)
    assert subsets(fit)[2:5] == [(5, 40, 69), (0, 5, 40, 69), (0, 1, 5, 40, 69)]
    assert (fit.rss.loc[3:] == 0).all()


def test_many_tied_or_repeated_columns_end():
    x = np.linalg.qr(np.random.default_rng(0).standard_normal((200, 61)))[0]
    fit = regsubsets(x[:, :60], x.sum(axis=1), None, intercept=False)
    assert subsets(fit) == [tuple(range(size)) for size in range(1, 61)]

    y = x[:, :21] @ np.arange(21.0, 0, -1)
    fit = regsubsets(np.tile(x[:, :20], 3), y, None, intercept=False)
    assert subsets(fit) == [tuple(range(size)) for size in range(1, 21)]


@pytest.mark.parametrize("nvmax", [1, 2, 3])
def test_far_more_columns_than_rows(nvmax):
    rng = np.random.default_rng(nvmax)
    x = correlated(rng, 12, 30)
    y = response(rng, x)
    fit = regsubsets(x, y, nvmax, nbest=2)
    Enumeration(x, y).assert_best(subsets(fit), fit.rss, nbest=2, nvmax=nvmax)
