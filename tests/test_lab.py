"""Every number of the subset-selection lab, against R's."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyleaps import RRandom, cv_regsubsets, regsubsets

ROOT = Path(__file__).parent.parent
LAB = json.loads((ROOT / "reference_outputs" / "islr_lab.json").read_text())


def assert_same_coefficients(fit, by_id):
    for id, expected in by_id.items():
        pd.testing.assert_series_equal(fit.coef(int(id)), pd.Series(expected), rtol=1e-9, atol=0)


@pytest.mark.parametrize("method", LAB["searches"])
def test_searches(hitters, method):
    expected = LAB["searches"][method]
    fit = regsubsets("Salary ~ .", hitters, 19, method)
    assert list(fit.which.columns) == fit.xnames == expected["columns"]
    assert list(fit.outmat.index) == expected["labels"]
    assert fit.which.to_numpy().tolist() == expected["which"]
    for name in ("rss", "rsq", "adjr2", "cp", "bic"):
        np.testing.assert_allclose(getattr(fit, name), expected[name], rtol=1e-9)
    assert {name: fit.best(name) for name in expected["best"]} == expected["best"]
    assert_same_coefficients(fit, expected["coef"])


@pytest.mark.parametrize(
    ("name", "keywords"), [("default", {}), ("forward", {"nvmax": 19, "method": "forward"})]
)
def test_printed_lines_are_r_s_but_for_the_call(hitters, name, keywords):
    lines, expected = (
        str(regsubsets("Salary ~ .", hitters.dropna(), **keywords)).splitlines(),
        LAB["printed"][name],
    )
    assert lines[:1] + lines[2:] == expected[:1] + expected[2:]


def test_validation_set(hitters):
    hitters, expected = hitters.dropna(), LAB["validation"]
    train = np.asarray(RRandom(1, sample_kind="Rounding").sample([True, False], 263, replace=True))
    errors = regsubsets("Salary ~ .", hitters[train], nvmax=19).mse(hitters[~train])
    np.testing.assert_allclose(errors, expected["errors"], rtol=1e-9)
    assert errors.idxmin() == expected["best"]
    assert_same_coefficients(regsubsets("Salary ~ .", hitters, nvmax=19, subset=train), expected["coef"])


def test_cross_validation(hitters):
    folds = RRandom(1, sample_kind="Rounding").sample(range(1, 11), 263, replace=True)
    cv = cv_regsubsets("Salary ~ .", hitters, nvmax=19, folds=folds)
    np.testing.assert_allclose(cv.errors, LAB["cv"]["errors"], rtol=1e-9)
    np.testing.assert_allclose(cv.mean, LAB["cv"]["mean"], rtol=1e-9)
    assert cv.best == cv.best_id == LAB["cv"]["best"]
    assert_same_coefficients(cv.fit, LAB["searches"]["exhaustive"]["coef"])


def test_the_example_runs_and_draws_the_pictures_in_the_docs(tmp_path, capsys):
    runpy.run_path(str(ROOT / "examples" / "lab.py"))["main"](tmp_path)
    assert "Cross-validation chooses size 11" in capsys.readouterr().out
    drawn = {path.name for path in tmp_path.iterdir()}
    assert drawn == {path.name for path in (ROOT / "docs" / "images").glob("hitters-*.png")}
