import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyleaps.errors import PyleapsError
from pyleaps.r_random import RRandom

RECORDINGS = Path(__file__).parents[1] / "reference_outputs"
CASES = json.loads((RECORDINGS / "r_random.json").read_text())["cases"]
LAB = json.loads((RECORDINGS / "islr_lab.json").read_text())


@pytest.mark.parametrize("case", CASES, ids="{0[kind]}-{0[n]}-{0[size]}-{0[replace]}".format)
def test_draws_what_r_draws_and_stops_where_r_stops(case):
    rng = RRandom(case["seed"], sample_kind=case["kind"])
    drawn = rng.sample(case["n"], case["size"], replace=case["replace"], prob=case["prob"])
    assert len(drawn) == int(case["size"])
    assert drawn[-60:].tolist() == case["last"]
    assert rng.runif(2, -1, 3).tolist() == case["runif"]


def test_draws_the_split_and_folds_of_the_lab():
    train = RRandom(1, sample_kind="Rounding").sample([True, False], 263, replace=True)
    folds = RRandom(1, sample_kind="Rounding").sample(range(1, 11), 263, replace=True)
    assert train.dtype == bool
    assert train.tolist() == LAB["validation"]["train"]
    assert folds.tolist() == LAB["cv"]["folds"]


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda x: pd.Series(x, index=x[::-1])])
def test_items_are_taken_by_position(kind):
    assert "".join(RRandom(1).sample(kind(list("abcdefghij")))) == "idgabecjfh"  # R: 9 4 7 1 2 5 3 10 6 8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RRandom(1, sample_kind="Rouding"), 'Did you mean "Rounding"'),
        (lambda: RRandom(2**31), "seed"),
        (lambda: RRandom(None), "seed"),
        (lambda: RRandom(1).sample(3, 4), "replace=True"),
        (lambda: RRandom(1).sample([], 1, replace=True), "1 of 0 items"),
        (lambda: RRandom(1).sample(3, -1), "size"),
        (lambda: RRandom(1).sample(3, prob=[1, 2]), "expected 3 values"),
        (lambda: RRandom(1).sample(2, prob=[1, -2]), "-2"),
        (lambda: RRandom(1).sample(2, prob=[1, 0]), "needs 2 positive"),
        (lambda: RRandom(1).runif(2, 1, 0), "less than max"),
    ],
)
def test_refuses_what_cannot_be_drawn(call, message):
    with pytest.raises(PyleapsError, match=message):
        call()
