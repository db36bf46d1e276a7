"""Real data against R's recorded answers. These tests need no R."""

import json

import numpy as np
import pytest

from pyleaps import model_matrix
from tests.parity.comparison import ROOT, assert_leaps_agrees, assert_search_agrees, read

RECORDED = json.loads((ROOT / "reference_outputs" / "searches.json").read_text())


def as_matrix(case):
    data, (response, _) = read(case["data"]), case["formula"].split("~")
    x = model_matrix(case["formula"], data).iloc[:, 1:]
    return x, np.ravel(model_matrix(f"~ 0 + {response}", data.loc[x.index]))


@pytest.mark.parametrize("name", RECORDED["regsubsets"])
def test_regsubsets(name):
    case = RECORDED["regsubsets"][name]
    x, y = as_matrix(case) if case.get("matrix") else (case["formula"], read(case["data"]))
    assert_search_agrees(x, y, case["keywords"], case.get("summary_keywords", {}), case["answer"])


@pytest.mark.parametrize("name", RECORDED["leaps"])
def test_leaps(name):
    case = RECORDED["leaps"][name]
    assert_leaps_agrees(*as_matrix(case), case["keywords"], case["answer"])
