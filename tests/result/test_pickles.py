import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pyleaps import PyleapsError, Subsets
from pyleaps.result.outcome import STATE_VERSION
from tests.result.pickles.write import HERE, results


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        assert module == "pyleaps" or module.split(".")[0] == "numpy", f"{module}.{name} is in the pickle"
        return super().find_class(module, name)


def stored():
    return [(HERE / f"format-{version}.pickle").read_bytes() for version in range(1, STATE_VERSION + 1)]


def test_current_and_stored_pickles_are_plain_and_answer_as_a_new_search(hitters):
    fresh = results()
    for data in [pickle.dumps(fresh), *stored()]:
        loaded = PlainUnpickler(io.BytesIO(data)).load()
        for name in ("formula", "matrix"):
            pd.testing.assert_frame_equal(loaded[name].to_frame(), fresh[name].to_frame())
            pd.testing.assert_series_equal(loaded[name].predict(3, hitters), fresh[name].predict(3, hitters))
            pd.testing.assert_series_equal(loaded[name].refit(3).resid, fresh[name].refit(3).resid)
        pd.testing.assert_frame_equal(loaded["summary"].to_frame(), fresh["summary"].to_frame())
        pd.testing.assert_frame_equal(loaded["cv"].errors, fresh["cv"].errors)
        assert str(loaded["formula"]) == str(fresh["formula"])


def test_a_result_predicts_in_a_new_process(hitters):
    fit = results()["formula"]
    code = "import pickle, sys; fit, rows = pickle.load(sys.stdin.buffer); print(*fit.predict(2, rows))"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps((fit, hitters)), capture_output=True, check=True
    )
    np.testing.assert_allclose(np.array(run.stdout.split(), dtype=float), fit.predict(2, hitters))


def test_a_newer_format_is_refused():
    state = results()["matrix"].__getstate__() | {"version": STATE_VERSION + 1}
    with pytest.raises(PyleapsError, match="newer pyleaps"):
        Subsets.__new__(Subsets).__setstate__(state)
