import io
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyleaps import cv_regsubsets, regsubsets, select
from pyleaps.cli import main, run

ROOT = Path(__file__).parents[2]
HITTERS = str(ROOT / "data" / "Hitters.csv")
LAB = json.loads((ROOT / "reference_outputs" / "islr_lab.json").read_text())
PROCESS = [sys.executable, "-m", "pyleaps"]


@pytest.fixture
def command(capsys):
    def output_of(*options, formula="Salary ~ .", file=HITTERS, status=0):
        try:
            returned = main([formula, str(file), *map(str, options)])
        except SystemExit as stop:
            returned = stop.code
        output = capsys.readouterr()
        assert returned == status, output.err
        return output

    return output_of


def table_in(output):
    return pd.read_csv(io.StringIO(output.out), index_col="id")


@pytest.mark.parametrize(("case", "options"), [("default", ""), ("forward", "--nvmax 19 --method forward")])
def test_prints_rs_table(command, case, options):
    output = command(*options.split())
    assert output.out.splitlines()[2:] == [*LAB["printed"][case][2:], "(59 rows dropped for missing values)"]
    assert output.err == ""


def test_csv_holds_rs_numbers(command):
    output = command("--nvmax", "all", "--format", "csv")
    for name in ["rss", "rsq", "adjr2", "cp", "bic"]:
        np.testing.assert_allclose(table_in(output)[name], LAB["searches"]["exhaustive"][name], rtol=1e-9)
    assert "missing values: 59" in output.err


def test_json_holds_rs_numbers(command):
    result = json.loads(command("--format", "json").out)
    assert (result["nobs"], result["n_missing"]) == (263, 59)
    model = result["models"][5]
    assert (model["id"], model["size"], model["optimal"]) == (6, 6, True)
    assert model["bic"] == pytest.approx(LAB["searches"]["exhaustive"]["bic"][5], rel=1e-9)
    assert model["coef"] == pytest.approx(LAB["searches"]["exhaustive"]["coef"]["6"], rel=1e-9)


def test_json_has_null_for_what_is_no_number(command):
    output = command("--format", "json", "--method", "forward", "--subset", "Years > 16", "--nvmax", "all")
    models = json.loads(output.out, parse_constant=pytest.fail)["models"]
    assert {(model["cp"], model["gap"]) for model in models} == {(None, None)}


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        (["--nvmin", 3, "--nvmax", 4, "--nbest", 2], {"nvmin": 3, "nvmax": 4, "nbest": 2}),
        (["--force-in", "poly(Years, 2),Runs"], {"force_in": ["poly(Years, 2)", "Runs"]}),
        (["--force-out", "1", "--force-out", "League"], {"force_out": [1, "League"]}),
        (["--weights", "AtBat", "--subset", "Years > 3"], {"weights": "AtBat", "subset": "Years > 3"}),
        (["--no-intercept", "--method", "back"], {"intercept": False, "method": "backward"}),
        (["--whole-terms", "--hierarchy"], {"whole_terms": True, "hierarchy": True}),
        (["--time-limit", 60, "--tolerance", 0, "--jobs", 1, "--no-progress"], {}),
        (["--select", "bic"], {"criterion": "bic"}),
        (["--select", 0.5, "--nbest", 3], {"criterion": 0.5, "nbest": 3}),
    ],
)
def test_options_reach_the_search(command, hitters, options, keywords):
    formula = "Salary ~ Hits * League + Runs + Walks + poly(Years, 2)"
    expected = (select if "criterion" in keywords else regsubsets)(formula, hitters, **keywords).to_frame()
    table = table_in(command(*options, "--format", "csv", formula=formula))
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_index_type=False)


def test_cross_validates_in_every_format(command, hitters):
    cv = cv_regsubsets("Salary ~ .", hitters, nvmax=3, nbest=2, folds=5, seed=7)
    validate = partial(command, "--nvmax", 3, "--nbest", 2, "--cv", 5, "--seed", 7, "--format")
    assert repr(cv) in validate("table").out
    assert json.loads(validate("json").out)["cv"]["best"] == cv.best
    np.testing.assert_allclose(table_in(validate("csv"))["cv_mean"].dropna(), cv.mean)


@pytest.mark.parametrize("model", ["6", "bic"])
def test_prints_coefficients(command, model):
    lines = command("--coef", model).out.split("Coefficients of model 6\n")[1].splitlines()
    printed = {name: float(value) for name, value in map(str.split, lines)}
    assert printed == pytest.approx(LAB["searches"]["exhaustive"]["coef"]["6"], rel=1e-6)


@pytest.mark.parametrize("options", [[], ["--cv", 5], ["--plot-type", "criteria"]])
def test_saves_a_picture(command, tmp_path, options):
    command("--plot", tmp_path / "out.png", *options)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_never_draws_over_the_data(command, tmp_path):
    data = Path(shutil.copy(HITTERS, tmp_path))
    (tmp_path / "link.png").symlink_to(data)
    assert "is the data file" in command("--plot", tmp_path / "link.png", file=data, status=1).err
    assert data.read_bytes() == Path(HITTERS).read_bytes()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_streamed_file_gives_rs_numbers(command, hitters, tmp_path, monkeypatch, suffix):
    file = tmp_path / f"hitters.{suffix}"
    getattr(hitters, f"to_{suffix}")(file)
    monkeypatch.setattr(run, "read_table", partial(run.read_table, whole_bytes=4000))
    table = table_in(command("--format", "csv", file=file))
    np.testing.assert_allclose(table["rss"], LAB["searches"]["exhaustive"]["rss"][:8], rtol=1e-9)


def test_names_stay_text_in_a_spreadsheet(command, monkeypatch):
    names = ["=1+1", "+a", "-b", "@c"]
    fit = regsubsets(pd.DataFrame(np.eye(6, 4), columns=names), np.arange(6.0), method="forward")
    monkeypatch.setattr(run, "regsubsets", lambda *_: fit)
    assert list(table_in(command("--format", "csv")))[-4:] == [f"'{name}" for name in names]


def test_a_warning_is_one_line(command):
    [line] = command(formula="Salary ~ Hits + Runs + I(2 * Hits)").err.splitlines()
    assert line.startswith("pyleaps: warning: ")
    assert "I(2 * Hits)" in line


def test_a_stray_value_is_named_with_its_column(command, tmp_path):
    file = tmp_path / "hitters.csv"
    file.write_text(Path(HITTERS).read_text().replace(",3449,", ",34x9,"))
    message = command(file=file, status=1).err
    assert "CAtBat" in message
    assert "34x9" in message
    command(file=file, formula="Salary ~ Hits + Runs")


@pytest.mark.parametrize(
    ("options", "inputs", "message"),
    [
        ("", {"formula": "Salry ~ ."}, 'Did you mean "Salary"'),
        ("", {"file": "absent.csv"}, "No such file"),
        ("", {"formula": HITTERS, "file": "Salary ~ ."}, "formula comes first"),
        ("--method forwrad", {}, "forward"),
        ("--force-in 0", {}, "count from 1"),
        ("--coef 0", {}, "no model 0"),
        ("--na-action fail", {}, "Salary"),
        ("--cv 1000", {}, "folds"),
        ("--cv 5 --select bic", {}, "one of them"),
        ("--seed 1", {}, "--cv"),
        ("--plot absent/out.png", {"file": "absent.csv"}, "no folder"),
        ("--plot out.txt", {}, ".png"),
        ("--nvmax many", {"status": 2}, "whole number"),
        ("--nvmx 3", {"status": 2}, "--nvmx"),
    ],
)
def test_an_error_is_one_line_on_standard_error(command, options, inputs, message):
    output = command(*options.split(), **{"status": 1, **inputs})
    [line] = output.err.splitlines()
    assert line.startswith("pyleaps: error: ")
    assert message in line
    assert output.out == ""


def test_help_and_version(command):
    assert "examples:" in command("--help").out
    assert command("--version").out.startswith("pyleaps ")


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROCESS, "Salary ~ .", HITTERS], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_is_quiet():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen([*PROCESS, "y ~ .", "-"], preexec_fn=heed_ctrl_c, **pipes) as process:
        process.stdin.write(b"1,2\n" * 2**19)  # more than a pipe holds, so the command is now reading
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 130
