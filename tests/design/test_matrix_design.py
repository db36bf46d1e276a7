"""Input as x and y."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

from pyleaps.design import Design, RowChoice, Rows, from_matrix, matrix_design, recipe
from pyleaps.errors import PyleapsError

X = np.arange(12.0).reshape(4, 3) ** 2
Y = np.array([1.0, 3, 2, 5])
FRAME = pd.DataFrame(X, columns=["p", "q", "p:q"], index=list("ABCD"))
EVERY_ROW = RowChoice()


@pytest.mark.parametrize("copy_bytes", [0, 2**20])
@pytest.mark.parametrize(
    "x",
    [X, X.tolist(), X.astype(int), X.astype(object), FRAME, FRAME.astype({"p": "Int64"}), pl.DataFrame(X)],
)
def test_kinds_of_matrix(monkeypatch, copy_bytes, x):
    for module in (recipe, matrix_design):
        monkeypatch.setattr(module, "COPY_BYTES", copy_bytes)
    design, rows = from_matrix(x, [1, None, 2, 5], EVERY_ROW)
    design_state, rows_state = pickle.loads(pickle.dumps([design.to_state(), rows.to_state()]))
    for each in (rows, Rows.from_state(rows_state, Design.from_state(design_state))):
        assert each.matrix().dtype == np.float64
        assert each.matrix().tolist() == X[[0, 2, 3]].tolist()
        assert each.matrix(np.array([2, 0]), [2, 0]).tolist() == X[[3, 0]][:, [2, 0]].tolist()
        assert each.matrix(slice(1), []).shape == (1, 0)


def test_sparse_boolean_and_single_columns():
    assert from_matrix(scipy.sparse.csr_array(X), Y, EVERY_ROW)[1].matrix().tolist() == X.tolist()
    assert from_matrix(X > 9, Y, EVERY_ROW)[1].matrix().tolist() == (X > 9).tolist()
    assert from_matrix(Y, Y[:, None], EVERY_ROW)[0].names == ["a"]
    assert from_matrix(FRAME.q, Y, EVERY_ROW)[0].names == ["q"]


def test_names():
    def names(width):
        return from_matrix(np.ones((2, width)), [1, 2], EVERY_ROW)[0].names

    assert (names(26)[-1], names(27)[0], names(27)[-1]) == ("z", "1", "27")
    assert not from_matrix(np.ones((2, 27)), [1, 2], EVERY_ROW)[0].integer_labels
    assert from_matrix(pd.DataFrame(X), Y, EVERY_ROW)[0].integer_labels
    assert from_matrix(X, Y, EVERY_ROW, names=["r", "s", "t"])[0].names == ["r", "s", "t"]


def test_groups_and_products():
    design, _ = from_matrix(FRAME, Y, EVERY_ROW)
    assert design.column_needs() == design.term_needs() == [[], [], [0, 1]]
    design, _ = from_matrix(FRAME, Y, EVERY_ROW, groups=[7, 2, 7])
    assert (design.term_labels, list(design.assign), design.term_needs()) == (
        ["7", "2"],
        [0, 1, 0],
        [[1], []],
    )


def test_the_callers_array_is_neither_changed_nor_followed():
    x = X.copy()
    _, rows = from_matrix(x, Y, EVERY_ROW)
    x[:] = 0
    assert rows.matrix().tolist() == X.tolist()


def test_new_rows_go_by_name_or_else_by_position():
    design, _ = from_matrix(FRAME, Y, EVERY_ROW)
    for newdata in (FRAME.iloc[:, ::-1], FRAME[["p"]], X):
        assert design.new_rows(newdata, [0]).matrix(columns=[0]).tolist() == X[:, :1].tolist()
    for one_row in (X[1], FRAME.iloc[1], FRAME.iloc[1][::-1]):
        assert design.new_rows(one_row, [0]).matrix(columns=[0]).tolist() == [[9]]
    with pytest.raises(PyleapsError, match='no column "p"'):
        design.new_rows(FRAME.rename(columns={"p": "P"}), [0])
    with pytest.raises(PyleapsError, match="has 2 columns, but x had 3"):
        design.new_rows(X[:, :2], [0])
    with pytest.raises(PyleapsError, match="another index"):
        design.new_rows(FRAME, [0], y=pd.Series(Y))
    unnamed, _ = from_matrix(X, Y, EVERY_ROW)
    assert unnamed.new_rows(FRAME, [1]).matrix(columns=[1]).tolist() == X[:, 1:2].tolist()


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        (X, Y[:3], {}, "y has length 3, but the data has 4 rows"),
        (X, None, {}, "y must be a vector"),
        (X, X, {}, "3 columns"),
        (X, list("abab"), {}, "numeric response"),
        (X, [1, 2, np.inf, 3], {}, "y has an infinite value in row 3"),
        (np.where(X == 16, -np.inf, X), Y, {}, r'column 2 of x \("b"\) has an infinite value in row 2'),
        (FRAME, pd.Series(Y), {}, "another index"),
        (FRAME.assign(g=list("uvuv")), Y, {}, '"g" holds "u", "v".*formula'),
        (X[:0], Y[:0], {}, "empty"),
        (X[:, :0], Y, {}, "no columns"),
        (X[None], Y, {}, "3 dimensions"),
        ([[1, 2], [3]], [1, 2], {}, "differ in length"),
        (X, Y, {"groups": [1, 2]}, "groups has length 2"),
        (X, Y, {"names": "abc"}, "names must be a list"),
    ],
)
def test_bad_input(x, y, options, message):
    with pytest.raises(PyleapsError, match=message):
        from_matrix(x, y, EVERY_ROW, **options)
