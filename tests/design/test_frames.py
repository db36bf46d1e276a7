"""Frames as people have them."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyleaps import model_matrix
from pyleaps.errors import PyleapsError

NAN = np.nan
TEXTS = ["b", "a", None, "c"]
DAYS = [datetime.date(1970, 1, 2), datetime.date(1970, 1, 11), None, datetime.date(1971, 1, 1)]
EXPECTED = {
    "number": {"v": [1, 10, 365]},
    "logical": {"vTRUE": [1, 0, 1]},
    "text": {"vb": [1, 0, 0], "vc": [0, 0, 1]},
    "factor": {"va": [0, 1, 0], "vb": [1, 0, 0]},
}
COLUMNS = [
    *(("number", pd.Series([1, 10, None, 365], dtype=dtype)) for dtype in [
        "float32", "Int64", "UInt16", "Float64", "int64[pyarrow]", "double[pyarrow]", object, "Sparse[float]",
    ]),
    ("number", pd.Series([Decimal(1), 10, pd.NA, 365.0])),
    ("number", pd.Series([1, 10, None, 365], dtype=pd.ArrowDtype(pa.decimal128(5, 1)))),
    ("number", pd.Series(DAYS)),
    ("number", pd.Series(DAYS, dtype="date32[pyarrow]")),
    ("number", pd.Series(pd.to_datetime(DAYS))),
    ("number", pd.Series(pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"))),
    ("number", pd.Series(pd.to_datetime(DAYS).to_period("D"))),
    ("number", pd.Series(pd.to_timedelta([1, 10, None, 365], unit="D"))),
    *(("logical", pd.Series([True, False, None, True], dtype=dtype)) for dtype in [
        "boolean", "bool[pyarrow]", object,
    ]),
    *(("text", pd.Series(TEXTS, dtype=dtype)) for dtype in [
        None, object, "string[python]", "string[pyarrow]", pd.ArrowDtype(pa.large_string()), "category",
    ]),
    ("factor", pd.Series(pd.Categorical(TEXTS, ["c", "a", "b"]))),
]  # fmt: skip


def assert_columns(data, kind):
    matrix = model_matrix("y ~ v", data)
    assert list(matrix.index) == [0, 1, 3]
    assert matrix.iloc[:, 1:].to_dict("list") == EXPECTED[kind]


@pytest.mark.parametrize(("kind", "column"), COLUMNS, ids=lambda value: str(getattr(value, "dtype", value)))
def test_pandas_types(kind, column):
    assert_columns(pd.DataFrame({"y": 0.0, "v": column}), kind)


@pytest.mark.parametrize("make", [dict, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch])
@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("number", [1, 10, None, 365]),
        ("number", [1.0, 10.0, NAN, 365.0]),
        ("number", [Decimal(1), Decimal(10), None, Decimal(365)]),
        ("number", DAYS),
        ("number", [day and datetime.datetime.combine(day, datetime.time()) for day in DAYS]),
        ("logical", [True, False, None, True]),
        ("text", TEXTS),
    ],
)
def test_other_frames(make, kind, values):
    assert_columns(make({"y": [0.0] * 4, "v": values}), kind)


def test_categories_of_other_libraries():
    y = [0.0] * 4
    dictionary = pa.DictionaryArray.from_arrays([2, 1, None, 0], ["c", "a", "b"])
    assert_columns(pa.table({"y": y, "v": dictionary}), "factor")
    assert_columns({"y": y, "v": pa.chunked_array([dictionary])}, "factor")
    assert_columns(pa.table({"y": y, "v": dictionary}).to_pandas(types_mapper=pd.ArrowDtype), "factor")
    assert_columns(pl.DataFrame({"y": y, "v": pl.Series(TEXTS, dtype=pl.Enum(["c", "a", "b"]))}), "factor")
    assert_columns(pl.DataFrame({"y": y, "v": pl.Series(TEXTS, dtype=pl.Categorical)}), "text")


@pytest.mark.parametrize("make", [pl.from_pandas, pa.table])
def test_times_go_by_their_own_clock_in_every_library(make):
    assert_columns(
        make(pd.DataFrame({"y": 0.0, "v": pd.to_datetime(DAYS).tz_localize("Asia/Tokyo")})), "number"
    )


def test_series_of_other_libraries_in_a_dict():
    for make in (pl.Series, pa.array):
        assert_columns({"y": make([0.0] * 4), "v": make(TEXTS)}, "text")
        assert_columns({"y": make([0.0] * 4), "v": make([True, False, None, True])}, "logical")
    assert_columns({"y": [0] * 4, "v": np.ma.array([1, 10, 5, 365], mask=[0, 0, 1, 0])}, "number")


def test_dates_compare_with_text_and_make_levels():
    matrix = model_matrix("~ I(v > '1970-01-05') + factor(v) + I(v - as.Date('1970-01-02'))", {"v": DAYS})
    assert list(matrix.columns[2:4]) == ["factor(v)1970-01-11", "factor(v)1971-01-01"]
    assert matrix.iloc[:, [1, 4]].to_numpy().tolist() == [[0, 0], [1, 9], [1, 364]]


def test_integer_levels_match_the_same_numbers_as_floats():
    matrix = model_matrix("~ factor(v)", {"v": [5, 100_000]}, newdata={"v": [1e5, 5.0]})
    assert matrix["factor(v)100000"].tolist() == [1, 0]


def test_integer_labels_and_a_duplicate_index():
    data = pd.DataFrame([[1, 2, 3], [4, NAN, 6], [7, 8, 10]], index=["p", "p", "q"])
    matrix = model_matrix("`0` ~ .", data)
    assert list(matrix.columns) == ["(Intercept)", "`1`", "`2`"]
    assert list(matrix.index) == ["p", "q"]


def test_duplicate_labels_matter_only_if_used():
    data = pd.DataFrame([[1, 2, 3, 4], [5, 6, 7, 9]], columns=["y", "a", "a", "b"])
    assert list(model_matrix("y ~ b", data).b) == [4, 9]
    for formula in ("y ~ a", "y ~ ."):
        with pytest.raises(PyleapsError, match='duplicate columns named "a"'):
            model_matrix(formula, data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"y": [1, 2], "v": [1]}, '"v" has length 1'),
        ({"y": pd.Series([1, 2]), "v": pd.Series([1, 2], index=[1, 0])}, "another index"),
        (pd.DataFrame({"y": [1, 2], "v": [[1], [2, 3]]}), "containers"),
        ({"y": [1, 2], "v": np.array([1j, 2j])}, "complex"),
        (np.ones((2, 2)), "not ndarray"),
        ("Hitters.csv", "not str"),
    ],
)
def test_unusable_data(data, message):
    with pytest.raises(PyleapsError, match=message):
        model_matrix("y ~ v", data)
