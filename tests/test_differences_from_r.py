"""One test for each row of docs/differences-from-r.md. Rounded figures are those of R's `lm`."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from pyleaps import DependentColumnsWarning, PyleapsError, leaps, regsubsets
from tests.conftest import ROOT
from tests.enumeration import Enumeration
from tests.hard_problems import HARD_COLUMNS, hard_problem

pytestmark = pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")

METHODS = ["exhaustive", "forward", "backward", "seqrep"]
SWISS, MTCARS, WOMEN, LONGLEY = (
    pd.read_csv(ROOT / "data" / f"{name}.csv", index_col=0)
    for name in ("swiss", "mtcars", "women", "longley")
)
X, Y = SWISS.drop(columns="Fertility"), SWISS.Fertility
DEPENDENT = pd.concat([X.iloc[:, :1], 2 * X.Agriculture.rename("Twice"), X.iloc[:, 1:]], axis=1)
BEST_SINGLE = pytest.approx(4015.2, abs=0.05)


def subsets(fit, x):
    return [tuple(np.flatnonzero(row)) for row in fit.which[list(x)].to_numpy()]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("extra", [2 * X.Agriculture, 7.0, 0.0], ids=["dependent", "constant", "zero"])
def test_coefficients_keep_their_names_beside_a_dependent_column(method, extra):
    x = DEPENDENT.assign(Twice=extra)
    with pytest.warns(DependentColumnsWarning, match="Twice") as caught:
        fit = regsubsets(x, Y, method=method)
    assert len(caught) == 1
    assert fit.xnames == ["(Intercept)", *x]
    assert fit.coef(1)["Education"] == pytest.approx(-0.862, abs=5e-4)
    for id in fit.size.index:
        expected = sm.OLS(Y, sm.add_constant(x[fit.coef(id).index[1:]])).fit()
        np.testing.assert_allclose(fit.coef(id), expected.params)
        np.testing.assert_allclose(fit.vcov(id), expected.cov_params())
    assert [label.get_text() for label in fit.plot().get_xticklabels()] == fit.xnames


def test_an_unused_level_is_never_listed():
    data = MTCARS.assign(cyl=pd.Categorical(MTCARS.cyl, [4, 5, 6, 8]))
    assert not regsubsets("mpg ~ cyl + wt", data).which.cyl5.any()


def test_sizes_stop_at_nvmax_or_the_rank():
    assert list(regsubsets(DEPENDENT, Y, 3).size) == [1, 2, 3]
    assert list(regsubsets(DEPENDENT, Y, 8).size) == [1, 2, 3, 4, 5]


def test_cp_counts_the_rank():
    assert regsubsets(DEPENDENT, Y).cp[1] == pytest.approx(35.20, abs=0.005)


def test_dependent_columns_without_an_intercept():
    fit = regsubsets(DEPENDENT, Y, intercept=False)
    Enumeration(DEPENDENT, Y, intercept=False).assert_best(subsets(fit, DEPENDENT), fit.rss)


def test_the_search_is_never_skipped():
    assert regsubsets(DEPENDENT, Y, force_out=1).rss[1] == BEST_SINGLE
    assert regsubsets(X * 1e-11, Y).rss[1] == BEST_SINGLE


def test_no_digits_are_lost():
    assert regsubsets(X + 1e9, Y).rss[1] == BEST_SINGLE
    assert regsubsets(X, Y * 6e15).rss[1] / 6e15**2 == BEST_SINGLE
    fit = regsubsets("weight ~ poly(height, 8, raw = TRUE)", WOMEN)
    assert (fit.rss[6], len(fit.rss)) == (pytest.approx(0.3616, abs=5e-5), 8)


def test_seqrep_betters_r_and_ends(hitters):
    assert regsubsets("Salary ~ .", hitters, method="seqrep").rss[5] < 0.7 * 40305704
    assert list(regsubsets("mpg ~ .", MTCARS[:8], method="seqrep").size) == list(range(1, 8))


def test_more_columns_than_rows():
    for method in "exhaustive", "forward", "seqrep":
        assert regsubsets("mpg ~ .", MTCARS[:8], method=method).cp.isna().all()
    with pytest.raises(PyleapsError, match=r"backward.*more rows"):
        regsubsets("mpg ~ .", MTCARS[:8], method="backward")


def test_cp_with_a_column_forced_out():
    assert regsubsets(X, Y, force_out=3).cp[4] == pytest.approx(26.64, abs=0.005)


def test_printing_flags_the_forced_variables():
    lines = [line.split() for line in str(regsubsets(X, Y, force_in="Catholic", force_out=1)).splitlines()]
    assert ["Catholic", "TRUE", "FALSE"] in lines
    assert ["Agriculture", "FALSE", "TRUE"] in lines


@pytest.mark.parametrize("ending", ["- 1", "+ 0"])
def test_a_formula_can_drop_the_intercept(ending):
    coefficients = regsubsets(f"mpg ~ cyl + wt {ending}", MTCARS).coef(2)
    pd.testing.assert_series_equal(coefficients, sm.OLS(MTCARS.mpg, MTCARS[["cyl", "wt"]]).fit().params)


def test_an_offset_counts():
    assert regsubsets("mpg ~ cyl + disp + offset(wt)", MTCARS).rss[2] == pytest.approx(322.2, abs=0.05)


def test_weights_without_an_intercept():
    weights = np.arange(1, 48)
    expected = sm.WLS(Y, X, weights).fit().rsquared
    assert regsubsets(X, Y, weights=weights, intercept=False).rsq[5] == pytest.approx(expected)


def test_zero_weights_are_not_counted():
    fit = regsubsets(X, Y, weights=np.arange(47) >= 10)
    assert fit.nobs == 37
    assert fit.adjr2[5] == pytest.approx(sm.OLS(Y[10:], sm.add_constant(X[10:])).fit().rsquared_adj)


@pytest.mark.parametrize("by_name", [True, False])
def test_weights_as_a_column_and_with_missing_rows(hitters, by_name):
    fit = regsubsets("Salary ~ Hits + Walks", hitters, weights="AtBat" if by_name else hitters.AtBat)
    rows = hitters.dropna()
    expected = sm.WLS(rows.Salary, sm.add_constant(rows[["Hits", "Walks"]]), rows.AtBat).fit()
    assert fit.rss[2] == pytest.approx(expected.ssr)


def test_one_predictor():
    assert regsubsets("Fertility ~ Education", SWISS).rss[1] == BEST_SINGLE


def test_an_exact_fit_has_no_negative_rss():
    fit = regsubsets(X, X.Education - X.Catholic)
    assert list(fit.rss.loc[2:]) == [0, 0, 0, 0]
    assert fit.best("bic") == 2


@pytest.mark.parametrize("method", METHODS)
def test_ties_list_distinct_subsets(method):
    case = hard_problem("ties", 0)
    assert not regsubsets(case.x, case.x.sum(axis=1), nbest=4, method=method).which.duplicated().any()


def test_leaps_uses_df():
    result, full = leaps(X, Y, method="adjr2", nbest=1, df=30), sm.OLS(Y, sm.add_constant(X)).fit()
    assert result.adjr2[5] == pytest.approx(1 - (1 - full.rsquared) * 29 / 24)


@pytest.mark.parametrize(
    ("formula", "keywords", "message"),
    [
        ("Salary ~ Hits + Runs", {"weights": "Hits - 100"}, "weights has a negative value"),
        ("League ~ Hits + Runs", {}, "response League is text"),
        ("Salary ~ Hits + Runs + RBI", {"force_in": [1, 2], "nvmax": 2}, "counts forced"),
        ("Salary ~ Hits + name", {}, r"name .* identifier.*factor\(name\)"),
        ("Salary ~ Hits + typed", {}, r'typed .* "12x".*factor\(typed\)'),
    ],
)
def test_refusals(hitters, formula, keywords, message):
    data = hitters.assign(name=hitters.index, typed=hitters.Years.astype(str).replace("12", "12x"))
    with pytest.raises(PyleapsError, match=message):
        regsubsets(formula, data, **keywords)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_stray_value_is_refused_even_in_a_dropped_row(streamed):
    data = MTCARS.astype({"cyl": str})
    data.loc["Valiant", ["mpg", "cyl"]] = np.nan, "6x"
    with pytest.raises(PyleapsError, match=r'cyl .* "6x"'):
        regsubsets("mpg ~ cyl + wt", [data[:16], data[16:]] if streamed else data)


def exact_least_squares(x, y):
    """The coefficients, the RSS and inv(X'X), in rational arithmetic on the floats as they are."""
    data = np.vectorize(Fraction, otypes=[object])(np.column_stack([np.ones(len(y)), x, y]))
    swept = data.T @ data
    for j in range(len(swept) - 1):
        pivot, column = swept[j, j], swept[:, j].copy()
        swept -= np.outer(column, column) / pivot
        swept[j] = swept[:, j] = column / pivot
        swept[j, j] = -1 / pivot
    swept = swept.astype(float)
    return swept[:-1, -1], swept[-1, -1], -swept[:-1, :-1]


def test_longley_has_eleven_digits():
    x, y = LONGLEY.drop(columns="Employed"), LONGLEY.Employed
    coefficients, rss, inverse = exact_least_squares(x, y)
    fit = regsubsets(x, y)
    np.testing.assert_allclose(fit.coef(6), coefficients, rtol=1e-11)
    np.testing.assert_allclose(fit.vcov(6), inverse * rss / 9, rtol=1e-11)


@pytest.mark.parametrize("name", [name for name in HARD_COLUMNS if name not in ("exact_fit", "wide")])
def test_coef_and_vcov_hold_up_on_hard_columns(name):
    case = hard_problem(name, 0)
    y = case.y / np.abs(case.y).max()  # so that the variances stay within the range of floats
    fit = regsubsets(case.x, y, None)
    for id, held in zip(fit.size.index, fit.which.to_numpy()[:, 1:], strict=True):
        coefficients, rss, inverse = exact_least_squares(case.x[:, held], y)
        errors = np.sqrt(inverse.diagonal() * rss / (len(y) - len(inverse)))
        np.testing.assert_allclose(fit.coef(id) / errors, coefficients / errors, atol=100 * case.tolerance)
        np.testing.assert_allclose(np.sqrt(np.diag(fit.vcov(id))), errors, rtol=case.tolerance)


@pytest.mark.parametrize("method", ["exhaustive", "forward", "seqrep"])
@pytest.mark.parametrize("name", HARD_COLUMNS)
def test_fitted_values_hold_up_on_hard_columns(name, method):
    case = hard_problem(name, 1)
    fit = regsubsets(case.x, case.y, None, method)
    errors = [((case.y - fit.predict(id)) ** 2).sum() for id in fit.size.index]
    # Predictions from columns that are far from zero carry the rounding of those columns.
    case.enumeration().assert_close(errors, fit.rss, max(case.tolerance, 1e-5 * (name == "far_from_zero")))
