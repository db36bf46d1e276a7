"""Rows, refusals, new data and the user's own functions."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pyleaps.design import Design, RowChoice, Rows, from_formula, model_matrix, recipe
from pyleaps.errors import PyleapsError
from tests.design.recorded import frame

DATA, NEWDATA = frame(), frame("newdata")
SMALL = pd.DataFrame(
    {"y": [1.0, 2, 3, 4, 5], "a": [5, np.nan, 3, 2, 1], "w": [1, 2, 0, np.nan, 5], "g": list("pqrpq")},
    index=list("ABCDE"),
)


def rows_of(formula="y ~ a", data=SMALL, **choice):
    return from_formula(formula, data, RowChoice(**choice))[1]


@pytest.mark.parametrize(
    ("subset", "kept"),
    [
        (None, "ACDE"),
        ([True, True, False, False, True], "AE"),
        (SMALL.y > 2, "CDE"),
        (pd.array([True, None, None, True, False]), "AD"),
        ([5, 1, 1, 2], "EAA"),
        (range(3, 5), "CD"),
        (np.array([-1.0, -5.0]), "CD"),
        ("w > 0 & g != 'r'", "AE"),
        ("-(1:3)", "DE"),
    ],
)
def test_subset(subset, kept):
    rows = rows_of(subset=subset)
    assert "".join(rows.index) == kept
    assert rows.matrix()[:, 0].tolist() == SMALL.a[list(kept)].tolist()
    assert rows.response.tolist() == SMALL.y.iloc[rows.kept].tolist()


@pytest.mark.parametrize("weights", ["w", "w^1", SMALL.w, list(SMALL.w), SMALL[["w"]]])
def test_weights_drop_missing_rows_and_keep_zeros(weights):
    rows = rows_of(weights=weights)
    assert rows.weights.tolist() == [1, 0, 5]
    assert (len(rows), rows.n_given, rows.n_missing) == (3, 5, 2)


def test_only_selected_rows_count_as_missing_or_give_text_its_levels():
    design, rows = from_formula("y ~ a + g", SMALL, RowChoice(subset=[1, 4, 5], na_action="fail"))
    assert (design.names, rows.n_missing) == (["a", "gq"], 0)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"subset": [0, 1]}, "count from 1"),
        ({"subset": [1, -2]}, "cannot mix"),
        ({"subset": [6]}, "row number 6"),
        ({"subset": [1.5]}, "whole row numbers"),
        ({"subset": ["A"]}, "whole row numbers"),
        ({"subset": slice(2)}, "containers"),
        ({"subset": pd.Index([1, 2])}, "not index labels"),
        ({"subset": [True, False]}, "length 2"),
        ({"subset": (SMALL.y > 2)[::-1]}, "another index"),
        ({"subset": "b > 1"}, 'subset: .*no column "b"'),
        ({"subset": []}, "selects none"),
        ({"subset": [2]}, "a is missing"),
        ({"weights": [1, 1, -1, 1, 1]}, r"negative value in row 3 \(index C\)"),
        ({"weights": [1, 1, np.inf, 1, 1]}, "infinite"),
        ({"weights": [0] * 5}, "all weights are zero"),
        ({"weights": [1] * 4}, "length 4"),
        ({"weights": "g"}, "numeric column"),
        ({"weights": "W"}, 'Did you mean "w"'),
        ({"weights": SMALL.w[::-1]}, "another index"),
        ({"na_action": "fail"}, 'missing values in "a"'),
        ({"na_action": "drop"}, "na_action must be"),
    ],
)
def test_bad_choices(choice, message):
    with pytest.raises(PyleapsError, match=message):
        rows_of(**choice)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("f ~ a", "response f is a factor"),
        ("ch ~ a", "response ch is text"),
        ("cbind(a, b) ~ x", "2 columns"),
        ("~ a", "no response"),
        ("y ~ id", r'identifier.*"- id".*factor\(id\)'),
        ("y ~ slip", 'slip is a column of numbers that "1.2.3"'),
        ("slip ~ a", '"1.2.3"'),
        ("y ~ log(x - 1)", r"log\(x - 1\) has an infinite value in row 5"),
        ("I(1/k) ~ a", "infinite"),
        ("y ~ a + offset(1/k)", "infinite"),
    ],
)
def test_what_only_a_search_refuses(formula, message):
    data = DATA.assign(id=[f"p{row}" for row in range(40)], slip=["1.2.3", *DATA.c[1:]])
    with pytest.raises(PyleapsError, match=message):
        rows_of(formula, data)
    assert len(model_matrix(formula, data)) == 40


def test_ways_out_of_a_refusal():
    data = DATA[["y", "a"]].assign(id=[f"p{row}" for row in range(40)])
    assert rows_of("y ~ . - id", data).matrix().shape == (40, 1)
    assert rows_of("y ~ factor(id)", data).matrix().shape == (40, 39)


def test_empty_data():
    for data in (SMALL[:0], pd.DataFrame(), {}):
        with pytest.raises(PyleapsError, match="empty"):
            rows_of(data=data)


@pytest.mark.parametrize("copy_bytes", [0, 2**20])
def test_any_rows_and_columns_whether_copied_or_borrowed(monkeypatch, copy_bytes):
    formula = "y ~ z + f * poly(a, 2) + flag"
    whole = model_matrix(formula, DATA).to_numpy()[:, 1:]
    monkeypatch.setattr(recipe, "COPY_BYTES", copy_bytes)
    design, rows = from_formula(formula, DATA, RowChoice())
    for each in (rows, Rows.from_state(rows.to_state(), design)):
        for some in (slice(3, 20), np.array([9, 2, 2]), slice(0)):
            for columns in ([7, 0, 4], []):
                np.testing.assert_array_equal(each.matrix(some, columns), whole[some][:, columns])


def test_later_changes_to_the_data_do_not_reach_the_rows():
    data = {name: np.arange(1.0, 4) for name in "yaw"}
    rows = rows_of("y ~ a + offset(w)", data, weights="w")
    for column in data.values():
        column[:] = 0
    assert [list(each) for each in (rows.response, rows.weights, rows.offset, rows.matrix()[:, 0])] == [
        [1, 2, 3]
    ] * 4


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(5, name="row"),
        pd.date_range("2020-01-01", periods=5, tz="Europe/Paris"),
        pd.period_range("2020-01", periods=5, freq="M"),
        pd.MultiIndex.from_arrays([list("aabbc"), range(5)], names=["group", None]),
    ],
)
def test_an_index_is_saved_without_pandas(index):
    design, rows = from_formula("y ~ a", SMALL.set_axis(index), RowChoice())
    saved = pickle.dumps(rows.to_state())
    restored = Rows.from_state(pickle.loads(saved), design).index
    assert b"pandas" not in saved
    assert restored.equals(index[[0, 2, 3, 4]])
    assert restored.names == index.names


def test_what_terms_and_columns_need():
    design, _ = from_formula("y ~ a * f + b:f + a:b:f", DATA, RowChoice())
    assert design.term_labels == ["a", "f", "a:f", "f:b", "a:f:b"]
    assert design.term_needs() == [[], [], [0, 1], [1], [0, 1, 2, 3]]
    needs = {design.names[j]: [design.names[k] for k in each] for j, each in enumerate(design.column_needs())}
    assert needs["a:fhigh"] == ["a", "fhigh"]
    assert needs["fmid:b"] == []
    assert needs["a:flow:b"] == ["a", "flow", "a:flow", "flow:b"]


@pytest.mark.parametrize("n", [300, 5000, 40_000])
def test_wide_factors_with_missing_values_on_any_number_of_rows(n):
    rng = np.random.default_rng(n)
    g, h, x = rng.integers(-1, 12, n), rng.integers(-1, 3, n), rng.standard_normal((n, 1))
    data = pd.DataFrame(
        {
            "g": pd.Categorical.from_codes(g, range(12)),
            "h": pd.Categorical.from_codes(h, range(3)),
            "x": x[:, 0],
        }
    )
    G = np.where(g[:, None] < 0, np.nan, g[:, None] == np.arange(1, 12))
    H = np.where(h[:, None] < 0, np.nan, h[:, None] == np.arange(1, 3))
    expected = np.hstack([np.ones((n, 1)), x, G, H, G * H[:, :1], G * H[:, 1:], x * G])
    np.testing.assert_array_equal(model_matrix("~ x + g * h + x:g", data, newdata=data), expected)


def test_new_rows_need_only_their_own_variables():
    design, _ = from_formula("log(y) ~ a + ch + b", DATA, RowChoice())
    rows = design.new_rows({"ch": ["west", None]}, [2])
    np.testing.assert_array_equal(rows.matrix(columns=[2]), [[1], [np.nan]])
    assert design.new_rows({"y": [1.0]}, [], response=True).response.tolist() == [0]
    for newdata, message in [
        ({"ch": ["west"]}, 'newdata.*no column "a"'),
        ({"a": [1], "ch": ["south"]}, 'ch: .*no level "south"'),
        ({"a": ["one"], "ch": ["west"]}, "a: it needs numbers"),
    ]:
        with pytest.raises(PyleapsError, match=message):
            design.new_rows(newdata, [0, 1])


@pytest.mark.parametrize(
    "term",
    ["factor(ch, labels = 'L')", "relevel(factor(ch), 'east')", "cut(b, 3)", "scale(poly(a, 2, raw = TRUE))"],
)
def test_a_training_row_is_coded_the_same_when_it_comes_alone(term):
    alone = model_matrix(f"y ~ {term}", DATA, newdata=DATA[1:2])
    pd.testing.assert_frame_equal(alone, model_matrix(f"y ~ {term}", DATA)[1:2])


def test_a_response_on_the_right_is_dropped():
    assert list(model_matrix("y ~ y + a", DATA).columns) == ["(Intercept)", "a"]


def hinge(x, at=0):
    x -= at
    return np.maximum(x, 0)


def test_users_functions_and_constants():
    data = {"y": np.zeros(3), "a": np.array([1.0, 2, 4])}
    env = {"hinge": hinge, "knot": 2, "a": 99, "np.log2": np.log2, "unused": lambda: None, "v": [7, 8, 9]}
    design, rows = from_formula("y ~ hinge(a, at = knot) + np.log2(a) + v", data, RowChoice(), env=env)
    assert rows.matrix().T.tolist() == [[0, 0, 2], [0, 1, 2], [7, 8, 9]]
    assert data["a"].tolist() == [1, 2, 4]
    restored = Design.from_state(pickle.loads(pickle.dumps(design.to_state())))
    assert restored.new_rows({"a": [8]}, [0, 1]).matrix(columns=[0, 1]).tolist() == [[6, 3]]


def test_users_functions_may_take_and_give_factors_and_frames():
    env = {"dummies": lambda f: pd.get_dummies(f), "upper": lambda text: [each.upper() for each in text]}
    matrix = model_matrix("~ dummies(g) + upper(ch) - 1", DATA, env=env)
    assert list(matrix.columns[:3]) == ["dummies(g)M", "dummies(g)F", "upper(ch)EAST"]
    assert matrix["dummies(g)F"].tolist() == (DATA.g == "F").tolist()


def test_users_functions_that_fail():
    with pytest.raises(PyleapsError, match=r"In f\(a\): .*ZeroDivisionError"):
        model_matrix("y ~ f(a)", DATA, env={"f": lambda x: 1 / 0})
    design, _ = from_formula("y ~ f(a)", DATA, RowChoice(), env={"f": lambda x: x})
    with pytest.raises(PyleapsError, match=r'env\["f"\], which cannot be pickled'):
        design.to_state()
