"""Formulas against what R's model.frame and model.matrix gave."""

import pickle

import numpy as np
import pytest

from pyleaps.design import Design, RowChoice, Rows, from_formula, model_matrix
from pyleaps.errors import FormulaError
from tests.design.recorded import CASES, VALID_CASES, assert_close, frame

DATA, NEWDATA = frame(), frame("newdata")


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["formula"] for case in cases])


def data_for(case):
    return DATA[case.get("data_columns") or DATA.columns]


@each(VALID_CASES)
def test_model_matrix(case):
    matrix = model_matrix(case["formula"], data_for(case))
    assert list(matrix.columns) == case["columns"]
    assert list(matrix.index + 1) == case["rows"]
    assert_close(matrix, case["matrix"])


@each([case for case in VALID_CASES if "newdata_matrix" in case])
def test_new_rows(case):
    assert_close(model_matrix(case["formula"], data_for(case), newdata=NEWDATA), case["newdata_matrix"])


@each(VALID_CASES)
def test_design_and_rows_survive_pickling(case):
    design, rows = from_formula(case["formula"], data_for(case), RowChoice())
    saved = pickle.dumps([design.to_state(), rows.to_state()])
    assert b"pyleaps" not in saved
    assert b"pandas" not in saved
    design_state, rows_state = pickle.loads(saved)
    design = Design.from_state(design_state)
    rows = Rows.from_state(rows_state, design)

    first = int(case["intercept"])
    assert design.intercept == case["intercept"]
    assert design.response_name == case["response_name"]
    assert design.term_labels == case["term_labels"]
    assert list(design.assign + 1) == case["assign"][first:]
    assert_close(rows.response, case["response"])
    assert_close(rows.matrix(), np.array(case["matrix"])[:, first:])
    assert (rows.offset is None) == ("offset" not in case)
    if "offset" in case:
        assert_close(rows.offset, case["offset"])
    if "newdata_matrix" in case:
        last = [len(design.names) - 1]
        built = design.new_rows(NEWDATA, last).matrix(columns=last)
        assert_close(built, np.array(case["newdata_matrix"], dtype=float)[:, -1:])


@each([case for case in CASES if "error" in case])
def test_refuses_what_r_refuses(case):
    with pytest.raises(FormulaError):
        model_matrix(case["formula"], data_for(case))
