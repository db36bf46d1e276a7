"""The stepwise methods against their rules, followed one fit at a time."""

from itertools import product

import numpy as np
import pytest

from pyleaps.algebra.problem import Problem
from pyleaps.algebra.regression import Regression
from pyleaps.algebra.triangle import Triangle
from pyleaps.search.goal import Goal
from pyleaps.search.stepwise import backward, forward, seqrep
from tests.hard_problems import HARD_COLUMNS, HARD_TERMS, Case, correlated, hard_problem, response

HARD = [*HARD_COLUMNS, *HARD_TERMS]
WITHOUT_TIES = ["plain", "condition_1e3", "condition_1e5", "scales", "unequal_widths", "interactions"]
SEEDS = range(6)


def search(method, case, smallest=1, largest=None, **goal):
    """The subsets, their RSS in the data's units, and their ranks."""
    p = case.x.shape[1]
    problem = Problem.of(Regression(Triangle.of_rows(case.x, case.y), True), np.arange(0), np.arange(p))
    starts = np.array([*(range(p) if case.groups is None else [group[0] for group in case.groups]), p])
    largest = len(starts) - 1 if largest is None else largest
    found = method(problem, Goal(starts, smallest, largest, needs=case.needs, **goal))
    assert np.isnan(found.gaps).all()
    return found.subsets, found.rss * problem.base_rss, found.ranks


def allowed(oracle, subsets):
    return sorted(filter(None, map(oracle.model, subsets)), key=lambda model: model.rss)


def additions(oracle, subset):
    """Only those that add rank."""
    rank = oracle.model(subset).rank
    return [
        m for m in allowed(oracle, [(*subset, u) for u in oracle.free if u not in subset]) if m.rank > rank
    ]


def deletions(oracle, subset):
    return allowed(oracle, [set(subset) - {unit} for unit in subset])


def prefixes(oracle, subset):
    return allowed(oracle, [subset[:size] for size in range(1, len(subset) + 1)])


def offered_by_forward(oracle):
    offered, subset = prefixes(oracle, oracle.free), ()
    while models := additions(oracle, subset):
        offered, subset = offered + models, models[0].units
    return offered


def offered_by_backward(oracle):
    offered, subset = [], oracle.free
    while subset:
        offered, subset = offered + prefixes(oracle, subset), deletions(oracle, subset)[0].units
    return offered


def best_of(offered, nbest):
    ranked = sorted(set(offered), key=lambda model: model.rss)
    sizes = sorted({model.size for model in ranked})
    return [model.units for size in sizes for model in [m for m in ranked if m.size == size][:nbest]]


@pytest.mark.parametrize("method", [forward, backward, seqrep])
@pytest.mark.parametrize("name", HARD)
def test_every_listed_subset_is_allowed_and_has_its_true_rss(name, method):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        oracle = case.enumeration()
        for nbest in (1, 3):
            subsets, rss, ranks = search(method, case, smallest=0, nbest=nbest, nested=nbest == 1)
            oracle.assert_true_rss(subsets, rss, case.tolerance)
            assert list(ranks + 1) == [oracle.model(subset).rank for subset in subsets]
            sizes = [len(subset) for subset in subsets]
            assert sizes == sorted(sizes)
            assert set(sizes) == set(range(sizes[-1] + 1))
            if name in HARD_COLUMNS:
                assert sizes[-1] == len(oracle.basis(oracle.free))


@pytest.mark.parametrize("method", [forward, backward, seqrep])
@pytest.mark.parametrize("name", ["near_twins", "condition_1e10", "polynomial"])
def test_an_rss_loses_no_digits_to_columns_outside_its_subset(name, method):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        oracle = case.enumeration()
        for subset, rss, _ in zip(*search(method, case, nbest=3), strict=True):
            condition = np.linalg.cond(oracle.x[:, subset])
            assert rss == pytest.approx(oracle.rss(subset), rel=max(1e-11, 1e-14 * condition))


@pytest.mark.parametrize("name", HARD)
def test_forward_takes_the_best_addition_until_none_is_left(name):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        oracle = case.enumeration()
        subsets, rss, _ = search(forward, case, smallest=0, nested=True)
        oracle.assert_close(rss[1:], [additions(oracle, s)[0].rss for s in subsets[:-1]], case.tolerance)
        assert all(set(subsets[size]) < set(subsets[size + 1]) for size in range(len(subsets) - 1))
        assert not additions(oracle, subsets[-1])


@pytest.mark.parametrize("name", HARD)
def test_backward_takes_the_cheapest_deletion_from_a_full_fit(name):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        oracle = case.enumeration()
        subsets, rss, _ = search(backward, case, smallest=0, nested=True)
        oracle.assert_close(rss[:-1], [deletions(oracle, s)[0].rss for s in subsets[1:]], case.tolerance)
        assert all(set(subsets[size]) < set(subsets[size + 1]) for size in range(len(subsets) - 1))
        oracle.assert_close(rss[-1], oracle.rss(range(case.x.shape[1])), case.tolerance)


@pytest.mark.parametrize("name", HARD)
def test_no_swap_improves_what_seqrep_ranks_first(name):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        oracle = case.enumeration()
        for subset, rss, _ in zip(*search(seqrep, case), strict=True):
            swaps = [set(subset) - {out} | {into} for out, into in product(subset, oracle.free)]
            rivals = allowed(oracle, [swap for swap in swaps if len(swap) == len(subset)])
            oracle.assert_close(rss, rivals[0].rss, case.tolerance)


@pytest.mark.parametrize(
    ("method", "offers"), [(forward, offered_by_forward), (backward, offered_by_backward)]
)
@pytest.mark.parametrize("name", WITHOUT_TIES)
def test_each_size_keeps_the_best_of_what_is_offered(name, method, offers):
    for seed in SEEDS:
        case = hard_problem(name, seed)
        offered = offers(case.enumeration())
        for nbest in (1, 4):
            expected = best_of(offered, nbest)
            assert search(method, case, nbest=nbest)[0] == expected
            assert search(method, case, 2, 4, nbest=nbest)[0] == [s for s in expected if 2 <= len(s) <= 4]


@pytest.mark.parametrize("method", [forward, backward])
def test_a_nested_search_ignores_nbest(method):
    case = hard_problem("plain", 0)
    assert search(method, case, nbest=3, nested=True)[0] == search(method, case, nested=True)[0]


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_the_first_of_tied_subsets_wins(method):
    x = hard_problem("ties", 0).x
    subsets = search(method, Case(x[:, :6], x.sum(axis=1)), nested=True)[0]
    assert subsets == [tuple(range(size)) for size in range(1, 7)]


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_a_dependent_column_stays_a_candidate(method):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((30, 4))
    x[:, 3] = x[:, 0] + x[:, 1]
    assert search(method, Case(x, x[:, 3] + 0.1 * rng.standard_normal(30)), nested=True)[0][0] == (3,)


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_nothing_to_explain_or_to_explain_it_with(method):
    x = correlated(np.random.default_rng(0), p=3)
    subsets, rss, _ = search(method, Case(x, np.full(40, 2.5)), nested=True)
    assert (subsets, list(rss)) == ([(0,), (0, 1), (0, 1, 2)], [0, 0, 0])
    assert search(method, Case(np.ones((40, 2)), x[:, 0]), smallest=0)[0] == [()]
    assert search(method, Case(x[:, :0], x[:, 0]), smallest=0)[0] == [()]
    assert search(method, Case(x, x[:, 0]), smallest=0, largest=0)[0] == [()]


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_a_unit_may_need_a_later_one(method):
    for seed in SEEDS:
        plain = hard_problem("plain", seed)
        case = Case(plain.x, plain.y, needs=[(6, 7), (), (7,), (), (), (1,), (7,), ()])
        for nbest in (1, 3):
            subsets, rss, _ = search(method, case, nbest=nbest, nested=nbest == 1)
            case.enumeration().assert_true_rss(subsets, rss)
            assert {len(subset) for subset in subsets} == set(range(1, 9))


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_columns_that_fade_into_rounding_give_no_aliased_coefficient(method):
    rng = np.random.default_rng(0)
    t = rng.uniform(1, 2, 200)
    case = Case(t[:, None] ** np.arange(1, 31), np.sin(9 * t) + 0.1 * rng.standard_normal(200))
    regression = Regression(Triangle.of_rows(case.x, case.y), True)
    for subset in search(method, case, nested=True)[0]:
        assert regression.fit(np.array(subset)).rank == len(subset) + 1


@pytest.mark.parametrize("method", [forward, backward, seqrep])
def test_rounding_does_not_pile_up_over_many_steps(method):
    rng = np.random.default_rng(0)
    x = correlated(rng, n=150, p=70)
    case = Case(x, 1e3 * x[:, :30].sum(axis=1) + response(rng, x))
    subsets, rss, _ = search(method, case, nested=True)
    ones = np.ones((150, 1))
    expected = [np.linalg.lstsq(np.hstack([ones, x[:, subset]]), case.y)[1][0] for subset in subsets]
    np.testing.assert_allclose(rss, expected, rtol=1e-10)
