"""R's recorded model matrices, and the frames they were made from."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

REFERENCE = Path(__file__).parents[2] / "reference_outputs"
SAMPLE = json.loads((REFERENCE / "formula_cases.json").read_text(encoding="utf-8"))
MORE = json.loads((REFERENCE / "formula_more_cases.json").read_text(encoding="utf-8"))
CASES = SAMPLE["cases"] + MORE["cases"]
VALID_CASES = [case for case in CASES if "error" not in case]


def _column(column):
    values, kind = column["values"], column["type"]
    if kind in ("factor", "ordered"):
        return pd.Categorical(values, column["levels"], ordered=kind == "ordered")
    return pd.Series(values, dtype="boolean" if kind == "logical" and None in values else None)


def frame(part="data"):
    return pd.DataFrame({column["name"]: _column(column) for column in SAMPLE[part]})


def assert_close(actual, expected):
    expected = np.array(expected, dtype=float)
    np.testing.assert_allclose(np.asarray(actual), expected, rtol=1e-10, atol=1e-12)
