"""A stream must give what the same rows give in memory, which is itself checked against R."""

import os
import tracemalloc
from functools import partial

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyleaps.design import RowChoice, from_formula, model_matrix
from pyleaps.errors import PyleapsError
from pyleaps.streaming import collect, is_stream, summarise_stream
from tests.design.recorded import VALID_CASES, frame

DATA = frame()
EVERY_ROW = RowChoice()


def chunks_of(data, size=7):
    return [data.iloc[start : start + size] for start in range(0, len(data), size)]


def by_thirds(start, count):
    return np.arange(start, start + count) % 3


def assert_as_in_memory(formula, source, data, choice=EVERY_ROW, folds=False, **options):
    fold_options = {"n_folds": 3, "fold_of": by_thirds} if folds else {}
    design, triangles, n_missing = summarise_stream(formula, source, choice, **fold_options, **options)
    expected, rows = from_formula(formula, data, choice, **options)
    assert (design.names, design.intercept, n_missing) == (expected.names, expected.intercept, rows.n_missing)

    y = rows.response if rows.offset is None else rows.response - rows.offset
    weights = np.ones(len(y)) if rows.weights is None else rows.weights
    whole = np.column_stack([np.ones(len(y)), rows.matrix(), y]) * np.sqrt(weights)[:, None]
    for fold, triangle in enumerate(triangles):
        part = slice(fold, None, len(triangles))
        r = triangle.around(np.zeros_like(triangle.origin))
        norms = np.linalg.norm(whole[part], axis=0)
        assert triangle.n == np.count_nonzero(weights[part])
        assert (np.abs(r.T @ r - whole[part].T @ whole[part]) <= 1e-10 * np.outer(norms, norms)).all()

    head, columns = data.iloc[rows.kept[:9]], range(len(design.names))
    predicted = [each.new_rows(head, columns).matrix() for each in (design, expected)]
    np.testing.assert_allclose(*predicted, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("case", VALID_CASES, ids=lambda case: case["formula"])
def test_every_recorded_formula(case):
    data = DATA[case.get("data_columns") or DATA.columns]
    assert_as_in_memory(case["formula"], chunks_of(data), data)


@pytest.mark.parametrize("size", [1, 13, 100])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ ch * g + o:a + u",
        "y ~ relevel(factor(ch), 'west') + ordered(x) + factor(rare) + Solar.R - 1",
        "y ~ poly(scale(b), 3) + ns(a - median(a), df = 4) + cut(c, 3)",
        "I(y - mean(y)) ~ as.numeric(factor(ch)) + as.numeric(f) + I(o > 'M') + interaction(g, ch, drop = T)",
    ],
)
def test_any_chunk_size_with_folds_and_weights(formula, size):
    data = DATA.sort_values(["ch", "x"], ascending=False)
    choice = RowChoice(weights="abs(k)", subset="b > quantile(b, 0.1)")
    assert_as_in_memory(formula, chunks_of(data, size), data, choice, folds=True)


@pytest.mark.parametrize("folds", [False, True])
def test_large_chunks_with_late_levels_and_exact_knots(folds):
    rng = np.random.default_rng(0)
    n = 150_000
    data = pd.DataFrame({"y": rng.normal(size=n), "a": rng.lognormal(size=n), "b": 1e3 + rng.normal(size=n)})
    data["g"] = np.where(np.arange(n) < n - 5, rng.choice(["m", "n", "o"], n), "first")
    formula = "y ~ g + poly(a, 5) + bs(b, df = 6) + cut(a, quantile(a), include.lowest = TRUE)"
    assert_as_in_memory(formula, chunks_of(data, 40_000), data, folds=folds)


def test_a_level_of_no_weight_stays_an_exact_zero_column():
    data = DATA.assign(ch=["north"] * 10 + ["west"] * 30, w=[1.0] * 10 + [0.0] * 30)
    design, [triangle], _ = summarise_stream("y ~ ch + a", [data], RowChoice(weights="w"))
    assert design.names == ["chwest", "a"]
    assert not triangle.around(np.zeros(3))[:, 1].any()


@pytest.mark.parametrize(
    "choice",
    [
        RowChoice(weights=np.arange(40.0), subset=np.arange(40) % 3 > 0),
        RowChoice(weights=DATA.b, subset=DATA.a > 0),
        RowChoice(subset=[1, 2, 2, 7, 8, 14, 15, 22, 23, 30, 40]),
        RowChoice(subset=[-1, -7, -8, -40]),
    ],
)
def test_vectors_over_the_whole_stream(choice):
    assert_as_in_memory("y ~ a + z", iter(chunks_of(DATA)), DATA, choice, folds=True)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (RowChoice(weights=np.ones(39)), "length 39"),
        (RowChoice(weights=np.ones(41)), "length 41"),
        (RowChoice(subset=[1, 41]), "row number 41"),
        (RowChoice(weights=DATA.b[::-1]), "another index"),
        (RowChoice(weights="k"), "chunk 1.*negative"),
        (RowChoice(weights="0 * b"), "weights are zero"),
        (RowChoice(subset="a > 99"), "selects none"),
        (RowChoice(na_action="fail"), "missing values"),
    ],
)
def test_bad_choices(choice, message):
    with pytest.raises(PyleapsError, match=message):
        summarise_stream("y ~ a + z", chunks_of(DATA), choice)


PLAIN = DATA[["y", "a", "x", "ch", "flag", "z"]]


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda chunk: chunk.to_dict("list"),
        lambda chunk: chunk.astype({"ch": "category"}),
    ],
)
def test_kinds_of_chunk_in_one_pass(convert):
    data = PLAIN.sort_values("ch", ascending=False, ignore_index=True)
    source = (convert(chunk) for chunk in chunks_of(data))
    assert is_stream(source)
    assert_as_in_memory("y ~ . + factor(x) + ch:a + scale(a, 1, 2) + poly(x, 2, raw = TRUE)", source, data)


def test_csv_chunks_with_an_empty_stretch_of_text(tmp_path):
    data = PLAIN.assign(ch=PLAIN.ch.where(PLAIN.index >= 10), x=(PLAIN.x * 100_000).where(PLAIN.index != 20))
    data.astype({"x": "Int64"}).to_csv(tmp_path / "rows.csv", index=False)
    source = partial(pd.read_csv, tmp_path / "rows.csv", chunksize=5)
    assert_as_in_memory("y ~ ch + poly(a, 2) + factor(x)", source, data)


def test_arrow_reader_empty_chunks_and_reordered_columns():
    assert_as_in_memory("y ~ .", pa.Table.from_pandas(PLAIN).to_reader(9), PLAIN)
    chunks = [pd.DataFrame(), PLAIN[:20], PLAIN[:0], PLAIN[20:].iloc[:, ::-1]]
    assert_as_in_memory("y ~ .", chunks, PLAIN)


def test_frames_are_not_streams():
    frames = [
        PLAIN,
        PLAIN.to_dict("list"),
        pl.from_pandas(PLAIN),
        pa.table(PLAIN),
        np.ones((3, 2)),
        [1, 2],
        "a",
    ]
    assert not any(map(is_stream, frames))


@pytest.mark.parametrize("term", ["poly(a, 2)", "scale(a)", "ns(a, df = 3)", "mean(a)", "cut(a, 3)"])
def test_a_one_shot_source_is_refused_unread(term):
    source = iter(chunks_of(DATA))
    with pytest.raises(PyleapsError, match="second pass") as error:
        summarise_stream(f"y ~ b + I(b == {term})", source, EVERY_ROW)
    assert term in str(error.value)
    assert sum(map(len, source)) == len(DATA)


def test_a_source_that_runs_dry():
    source = iter(chunks_of(DATA))
    with pytest.raises(PyleapsError, match="40 rows on one pass and 0 on the next"):
        summarise_stream("y ~ scale(a)", lambda: source, EVERY_ROW)
    with pytest.raises(PyleapsError, match="read only once"):
        summarise_stream("y ~ a", source, EVERY_ROW)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda chunk: chunk.drop(columns="a"), 'lacks "a"'),
        (lambda chunk: chunk.assign(more=1), 'adds "more"'),
        (lambda chunk: chunk.assign(a=["1", "2", "3", "4", "5", "6", "oops"]), '"a" holds text.*oops'),
        (lambda chunk: chunk.assign(ch=1.0), '"ch" holds numbers'),
        (lambda chunk: chunk.assign(a=np.inf), "infinite"),
        (lambda chunk: chunk.assign(o=chunk.o.cat.reorder_categories(["XL", "L", "M", "S"])), "order of"),
        (lambda chunk: chunk.assign(f=chunk.f.cat.add_categories("top")), "order of"),
        (lambda chunk: chunk.to_numpy(), "must be a pandas"),
    ],
)
def test_a_chunk_that_disagrees_is_named(change, message):
    chunks = chunks_of(DATA)
    chunks[2] = change(chunks[2])
    with pytest.raises(PyleapsError, match=f"(?i)chunk 3.*{message}"):
        summarise_stream("y ~ a + ch + o + as.numeric(f)", chunks, EVERY_ROW)


@pytest.mark.parametrize("n", [40, 30_000])
def test_the_refusals_of_a_search(n):
    data = pd.DataFrame({"y": np.arange(n), "id": [f"p{row}" for row in range(n)], "a": np.arange(n) % 20})
    data["slip"] = ["1o", *map(str, data.a[1:])]
    for formula, message in [("y ~ id", "identifier"), ("y ~ slip", '"1o"'), ("id ~ a", "numeric response")]:
        with pytest.raises(PyleapsError, match=message):
            summarise_stream(formula, chunks_of(data, n // 4), EVERY_ROW)


def test_users_functions_that_work_row_by_row():
    env = {
        "hinge": lambda x, at: np.maximum(x - at, 0),
        "waves": lambda x: np.column_stack([np.sin(x), np.cos(x)]),
        "side": lambda x: np.where(x > 0, "up", "down"),
        "knot": 3,
    }
    assert_as_in_memory("y ~ hinge(b, knot) + waves(b) + side(a)", iter(chunks_of(DATA)), DATA, env=env)


@pytest.mark.parametrize("function", [lambda x: x - x.mean(), np.cumsum, np.mean, lambda x: x / x.max()])
@pytest.mark.parametrize(
    "chunks", [chunks_of(DATA), chunks_of(DATA, 1), [each for _, each in DATA.groupby("x")]]
)
def test_users_functions_of_a_whole_column_are_refused(function, chunks):
    with pytest.raises(PyleapsError, match=r"mine\(\) gives a row a value that depends on other rows"):
        summarise_stream("y ~ I(a + mine(x))", chunks, EVERY_ROW, env={"mine": function})


def test_a_vector_in_env_is_refused_even_if_it_fits_a_chunk():
    with pytest.raises(PyleapsError, match="make it a column"):
        summarise_stream("y ~ I(a * v)", chunks_of(DATA, 10), EVERY_ROW, env={"v": np.arange(10)})


def test_memory_does_not_grow_with_the_rows():
    def peak(n_chunks):
        rng = np.random.default_rng(0)
        chunks = ({"y": rng.normal(size=20_000), "a": rng.normal(size=20_000)} for _ in range(n_chunks))
        tracemalloc.start()
        summarise_stream("y ~ a + I(a > 0)", chunks, EVERY_ROW)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    few = peak(3)
    assert peak(60) < 1.5 * few


def test_progress_bar(capsys):
    summarise_stream("y ~ a", chunks_of(DATA), EVERY_ROW)
    assert capsys.readouterr().err == ""
    summarise_stream("y ~ a", chunks_of(DATA), EVERY_ROW, progress=True)
    assert "rows" in capsys.readouterr().err


def test_collect():
    expected = model_matrix("y ~ .", DATA)
    for source in [iter(chunks_of(DATA)), dd.from_pandas(DATA, npartitions=3)]:
        pd.testing.assert_frame_equal(model_matrix("y ~ .", collect(source)), expected)


@pytest.fixture(params=["cluster", "threads"])
def scheduler(request):
    chosen = request.getfixturevalue("dask_client") if request.param == "cluster" else "threads"
    with dask.config.set(scheduler=chosen):
        yield


@pytest.mark.usefixtures("scheduler")
class TestDask:
    def test_late_levels_transforms_folds_and_vectors(self):
        data = DATA.sort_values("ch", ascending=False, ignore_index=True)
        source = dd.from_pandas(data, npartitions=10)
        assert is_stream(source)
        choice = RowChoice(weights=np.arange(40.0), subset="x > 1")
        assert_as_in_memory("y ~ ch * a + poly(b, 2) + o + z", source, data, choice, folds=True)

    def test_empty_partitions_and_a_users_function(self):
        source = dd.from_pandas(PLAIN, npartitions=8)
        source = source.map_partitions(lambda rows: rows.loc[12:])
        assert_as_in_memory("y ~ . + twice(a^2)", source, PLAIN[12:], env={"twice": lambda x: 2 * x})

    def test_errors_reach_the_caller(self):
        source = dd.from_pandas(PLAIN.assign(a=[1.0] * 39 + [np.inf]), npartitions=4)
        with pytest.raises(PyleapsError, match=r"chunk 4.*infinite"):
            summarise_stream("y ~ a", source, EVERY_ROW)
        with pytest.raises(PyleapsError, match='Did you mean "flag"'):
            summarise_stream("y ~ flagg", source, EVERY_ROW)


def test_dask_rows_stay_on_the_workers(dask_client):
    client_process = os.getpid()

    def only_on_a_worker(x):
        assert os.getpid() != client_process
        return x

    source = dd.from_pandas(PLAIN, npartitions=12)
    with dask.config.set(scheduler=dask_client):
        _, [triangle], _ = summarise_stream("y ~ f(a)", source, EVERY_ROW, env={"f": only_on_a_worker})
    assert triangle.n == len(PLAIN)
