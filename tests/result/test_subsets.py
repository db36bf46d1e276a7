import matplotlib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib import pyplot

from pyleaps import PyleapsError, model_matrix, regsubsets, select
from pyleaps.design import recipe

matplotlib.use("Agg")


@pytest.fixture
def fit(hitters):
    return regsubsets("Salary ~ .", hitters, nvmax=4, nbest=2)


@pytest.mark.parametrize("intercept", ["", " - 1"])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_model_equals_statsmodels(hitters, intercept, weighted):
    formula = "Salary ~ Hits + poly(Years, 2) + Division + offset(Walks)" + intercept
    hitters = hitters.dropna().assign(w=lambda data: data.Errors % 3 if weighted else 1)
    fit = regsubsets(formula, hitters, weights="w" if weighted else None, force_in="DivisionW")
    used = hitters.w > 0
    for id in fit.size.index:
        x = model_matrix(formula, hitters).loc[:, fit.coef(id).index]
        expected = sm.WLS((hitters.Salary - hitters.Walks)[used], x[used], hitters.w[used]).fit()
        pd.testing.assert_series_equal(fit.coef(id), expected.params, rtol=1e-9)
        pd.testing.assert_frame_equal(fit.vcov(id), expected.cov_params(), rtol=1e-7)
        pd.testing.assert_series_equal(fit.predict(id), expected.predict(x) + hitters.Walks, rtol=1e-9)
        assert fit.mse()[id] == pytest.approx(expected.ssr / hitters.w.sum())
        for refitted in (fit.refit(id), fit.refit(id, hitters)):
            pd.testing.assert_frame_equal(refitted.conf_int(), expected.conf_int(), rtol=1e-9)
            pd.testing.assert_series_equal(refitted.resid, expected.resid)
            np.testing.assert_allclose(refitted.HC3_se, expected.HC3_se)
            assert (refitted.aic, refitted.df_resid) == pytest.approx((expected.aic, expected.df_resid))
            assert refitted.rsquared == pytest.approx(fit.rsq[id])
    np.testing.assert_allclose(fit.mse(hitters, weights="w"), fit.mse())


def test_refit_has_statsmodels_diagnostics_in_any_units(hitters):
    fit = regsubsets("Salary ~ I(Hits * 1e-20) + I(CRBI * 1e20)", hitters)
    results, expected = fit.refit(2), regsubsets("Salary ~ Hits + CRBI", hitters).refit(2)
    np.testing.assert_allclose(results.tvalues, expected.tvalues)
    assert results.get_influence().hat_matrix_diag.sum() == pytest.approx(3)
    assert "Salary" in str(expected.summary())


def test_refit_on_other_rows(hitters):
    train, test = hitters[:150], hitters[150:].dropna()
    fit = regsubsets("Salary ~ .", train)
    x = model_matrix("Salary ~ .", test)[fit.coef(5).index]
    pd.testing.assert_series_equal(fit.refit(5, test).params, sm.OLS(test.Salary, x).fit().params)
    with pytest.raises(PyleapsError, match="weights were a vector"):
        regsubsets("Salary ~ .", train, weights=train.Years).refit(1, test)


def test_ids_are_row_numbers(fit):
    assert fit.size.to_dict() == dict(enumerate([1, 1, 2, 2, 3, 3, 4, 4], 1))
    assert [len(each) for each in fit.coef(np.array([1, 3]))] == [2, 3]
    assert [each.shape for each in fit.vcov(range(4, 6))] == [(3, 3), (4, 4)]
    assert fit.coef(fit.bic.idxmin()).equals(fit.coef(float(fit.best())))


@pytest.mark.parametrize("id", [0, -1, 9, 1.5, "1", None, True])
@pytest.mark.parametrize("member", ["coef", "vcov", "predict", "refit"])
def test_bad_id(fit, member, id):
    with pytest.raises(PyleapsError, match="Ids run from 1 to 8"):
        getattr(fit, member)(id)


def test_an_only_model_needs_no_id(hitters):
    one = select("Salary ~ .", hitters)
    assert one.coef().equals(one.coef(1))
    assert one.vcov().equals(one.vcov(1))
    assert one.predict(newdata=hitters).equals(one.predict(1, hitters))
    assert one.refit().params.equals(one.refit(1).params)
    with pytest.raises(PyleapsError, match=r"first argument is the number of a model.*not <DataFrame>"):
        one.predict(hitters)


def test_facts_of_the_search(fit, hitters):
    for each in (fit, fit.summary(all_best=False)):
        assert (each.nobs, each.n_missing, each.method, each.nvmax) == (263, 59, "exhaustive", 4)
        assert each.nullrss == pytest.approx(262 * hitters.Salary.var())


def test_summary_keeps_ids_and_takes_df(fit):
    first = fit.summary(all_best=False)
    assert first.cp.equals(fit.cp[[1, 3, 5, 7]])
    assert first.best("adjr2") == 7
    assert "( 2 )" not in str(first)
    np.testing.assert_allclose(fit.summary(df=262).cp, fit.cp)
    np.testing.assert_allclose(fit.summary(df=99).adjr2, 1 - (1 - fit.rsq) * 99 / (99 - fit.size))
    with pytest.raises(PyleapsError, match="df"):
        fit.summary(df=0)


def test_predict_needs_only_the_model_s_variables(fit):
    new = pd.DataFrame({"CRBI": [100, np.nan], "Hits": [50, 60]}, index=["x", "y"])
    predicted = fit.predict(3, new)
    assert predicted["x"] == pytest.approx(fit.coef(3) @ [1, 50, 100])
    assert np.isnan(predicted["y"])
    with pytest.raises(PyleapsError, match="PutOuts"):
        fit.predict(7, new.assign(Division="W"))
    with pytest.raises(PyleapsError, match="North"):
        fit.predict(7, new.assign(Division="North", PutOuts=1))


def test_mse_scores_all_models_on_the_same_rows(fit, hitters):
    test = hitters[:40].assign(PutOuts=lambda data: data.PutOuts.mask(data.Years > 9))
    complete = test.dropna()
    expected = [np.mean((complete.Salary - fit.predict(id, complete)) ** 2) for id in range(1, 9)]
    np.testing.assert_allclose(fit.mse(test), expected)
    with pytest.raises(PyleapsError, match="no complete row"):
        fit.mse(test.assign(Salary=np.nan))


def test_mse_of_a_matrix_fit():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(40, 3)), rng.normal(size=40), rng.random(20)
    fit = regsubsets(x[:20], y[:20])
    expected = np.average((y[20:] - fit.predict(2, x[20:])) ** 2, weights=weights)
    assert fit.mse(x[20:], y[20:], weights=weights)[2] == pytest.approx(expected)
    with pytest.raises(PyleapsError, match="their y"):
        fit.mse(x)


def test_to_frame_keeps_a_predictor_apart_from_a_criterion_of_its_name(hitters):
    fit = regsubsets("Salary ~ size + cp", hitters.rename(columns={"Hits": "size", "CRBI": "cp"}))
    frame = fit.to_frame()
    assert " ".join(frame.columns) == "size rss rsq adjr2 cp bic aic (Intercept) size.1 cp.1"
    assert frame.cp.equals(fit.cp)


def test_editing_a_table_does_not_change_the_result(fit):
    members = ["which", "outmat", "rss", "bic", "size", "gap", "optimal"]
    tables = lambda: [*(getattr(fit, name) for name in members), fit.to_frame(), fit.coef(1), fit.predict(1)]  # noqa: E731
    before = [table.copy() for table in tables()]
    for table in tables():
        table.iloc[:] = table.iloc[::-1].to_numpy().copy()
        table.index.name = "edited"
    fit.xnames.clear()
    assert all(
        now.equals(then) and now.index.name != "edited" for now, then in zip(tables(), before, strict=True)
    )


def test_later_changes_to_the_data_are_harmless_or_noticed(monkeypatch):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(50, 3)), rng.normal(size=50)
    copied = regsubsets(x, y)
    monkeypatch.setattr(recipe, "COPY_BYTES", 0)
    borrowed = regsubsets(x, y)
    fitted = borrowed.predict(3)
    x[7] += 1
    np.testing.assert_allclose(copied.predict(3), fitted)
    for member in (borrowed.predict, borrowed.refit):
        with pytest.raises(PyleapsError, match="has been changed"):
            member(3)


def test_a_streamed_search_asks_for_the_rows(hitters):
    keywords = {"weights": "Years", "subset": "Hits > 50", "nvmax": 3}
    chunks = [hitters[:100], hitters[100:]]
    streamed, fit = (
        regsubsets("Salary ~ .", chunks, **keywords),
        regsubsets("Salary ~ .", hitters, **keywords),
    )
    for member in (streamed.predict, streamed.refit):
        with pytest.raises(PyleapsError, match="kept no rows"):
            member(1)
    pd.testing.assert_series_equal(streamed.refit(3, chunks).bse, fit.refit(3).bse)
    pd.testing.assert_series_equal(streamed.predict(3, hitters), fit.predict(3, hitters))
    pd.testing.assert_series_equal(streamed.mse(), fit.mse())


def test_only_an_exhaustive_search_proves_anything(fit, hitters):
    assert fit.optimal.all()
    assert (fit.gap == 0).all()
    forward = regsubsets("Salary ~ .", hitters, method="f")
    assert not forward.optimal.any()
    assert forward.gap.isna().all()


def test_print_shows_the_call_and_dropped_rows(fit):
    lines = str(fit).splitlines()
    assert lines[1] == 'Call: regsubsets("Salary ~ .", data, nvmax=4, nbest=2)'
    assert lines[-1] == "(59 rows dropped for missing values)"
    assert "<table>" in fit._repr_html_()


def test_plots(fit):
    ax = fit.plot("cp")
    assert ax.get_ylabel() == "Cp"
    assert [label.get_text() for label in ax.get_xticklabels()] == fit.xnames
    assert [panel.get_ylabel() for panel in fit.plot_criteria().flat] == ["RSS", "Adjusted R²", "Cp", "BIC"]
    ax = fit.plot(labels=range(20), main="Salaries")
    assert (ax.get_title(), ax.get_xticklabels()[-1].get_text()) == ("Salaries", "19")
    pyplot.close("all")
    with pytest.raises(PyleapsError, match="expected 20 names"):
        fit.plot(labels=["one"])
    with pytest.raises(PyleapsError, match="scale"):
        fit.plot("rss")
