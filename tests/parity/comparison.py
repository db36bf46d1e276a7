"""Compare a search with R's answer, in the form that reference_outputs/answers.R gives it."""

from pathlib import Path

import numpy as np
import pandas as pd

from pyleaps import leaps, regsubsets

ROOT = Path(__file__).parents[2]
RTOL = 1e-9
CRITERIA = ("rss", "rsq", "adjr2", "cp", "bic")


def read(name):
    return pd.read_csv(ROOT / "data" / f"{name}.csv", index_col=0)


def in_python(keywords):
    return {name.replace(".", "_"): value for name, value in keywords.items()}


def stars(which):
    return ["".join(row) for row in np.where(which, "*", ".")]


def assert_search_agrees(x, y, keywords, summary_keywords, answer):
    """Everything equals R's, but for the two cases in docs/differences-from-r.md that ordinary data meets."""
    fit = regsubsets(x, y, **in_python(keywords))
    tables = fit.summary(**in_python(summary_keywords))
    assert list(tables.which.columns) == answer["columns"]
    np.testing.assert_array_equal(fit.nobs, answer["nobs"])
    np.testing.assert_allclose(fit.nullrss, answer["nullrss"], rtol=RTOL)

    ours = tables.to_frame().assign(label=tables.outmat.index, stars=stars(tables.which))
    theirs = pd.DataFrame({name: answer[name] for name in CRITERIA})
    theirs = theirs.assign(label=answer["labels"], stars=answer["which"])
    if fit.method == "seqrep":
        assert_never_worse(ours, theirs)
    else:
        assert list(ours.label) == answer["labels"]
        assert list(ours.stars) == answer["which"]

    both = ours.merge(theirs, on="stars", suffixes=("", "_in_r"))
    for name in CRITERIA:
        if name != "cp" or "force.out" not in keywords:
            np.testing.assert_allclose(both[name], both[f"{name}_in_r"], rtol=RTOL, atol=RTOL, err_msg=name)
    assert_same_coefficients(fit, answer)


def assert_never_worse(ours, theirs):
    rss = ours.set_index("label").rss[theirs.label]
    np.testing.assert_array_less(rss, theirs.rss * (1 + RTOL))


def assert_same_coefficients(fit, answer):
    ids = {tuple(coef.index): id for id, coef in enumerate(fit.coef(fit.size.index), 1)}
    for names, coef, vcov in zip(answer["coef_names"], answer["coef"], answer["vcov"], strict=True):
        if fit.method == "seqrep" and tuple(names) not in ids:
            continue
        id, expected = ids[tuple(names)], np.reshape(vcov, (len(coef), -1))
        errors = np.sqrt(expected.diagonal())
        scale = np.outer(errors, errors)
        np.testing.assert_allclose(fit.coef(id) / errors, coef / errors, rtol=RTOL, atol=RTOL)
        np.testing.assert_allclose(fit.vcov(id) / scale, expected / scale, rtol=0, atol=RTOL)


def assert_leaps_agrees(x, y, keywords, answer):
    result = leaps(x, y, **keywords)
    assert list(result.which.columns) == answer["columns"]
    assert stars(result.which) == answer["which"]
    assert result.label == answer["label"]
    assert list(result.size) == answer["size"]
    np.testing.assert_allclose(result[keywords["method"]], answer["statistic"], rtol=RTOL, atol=RTOL)
