import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from pyleaps.result.printing import Report, row_labels, summary_html, summary_text

RECORDINGS = Path(__file__).parents[2] / "reference_outputs"
CASES = json.loads((RECORDINGS / "printed.json").read_text(encoding="utf-8"))["cases"]


def report_of(case, **changes):
    recorded = CASES[case]
    members = np.array([[mark == "*" for mark in row] for row in recorded["members"]])
    fields = ["names", "forced_in", "forced_out", "intercept", "nbest", "nvmax", "method"]
    report = Report(
        **{field: recorded[field] for field in fields},
        call=None,
        sizes=members.sum(axis=1),
        members=members,
        criteria={},
        gaps=None,
        n_missing=0,
    )
    return replace(report, **changes)


def table_of(report):
    rows = ElementTree.fromstring(summary_html(report)).iter("tr")
    return [["".join(cell.itertext()) for cell in row] for row in rows]


@pytest.mark.parametrize("case", CASES)
def test_prints_the_lines_that_r_prints(case):
    report = report_of(case)
    lines = summary_text(report).split("\n")
    if not report.intercept:
        assert lines.pop(3).split() == ["Agriculture", "FALSE", "FALSE"]  # R loses this row
    assert lines == CASES[case]["lines"]
    assert row_labels(report.sizes) == CASES[case]["labels"]


def test_dropped_rows_follow_rs_lines():
    lines = summary_text(report_of("forced", n_missing=59, gaps=np.zeros(2))).split("\n")
    assert lines == [*CASES["forced"]["lines"], "(59 rows dropped for missing values)"]


def test_call_heading_and_unit():
    lines = summary_text(report_of("backward", call="select(x, y)", heading="Best by BIC", unit="Terms"))
    assert "\nCall: select(x, y)\n10 Terms  (and intercept)\n" in lines
    assert "\nBest by BIC\nSelection Algorithm: backward\n" in lines


@pytest.mark.parametrize(
    ("gap", "shown"), [(0.012301, "1.24%"), (0.07, "7.00%"), (1e-16, "0.01%"), (np.inf, "no bound")]
)
def test_marks_unproven_rows_with_a_gap_rounded_up(gap, shown):
    report = report_of("no_intercept", gaps=np.array([0, gap]))
    proven, unproven, note, bound = summary_text(report).split("\n")[-4:]
    assert "?" not in proven
    assert unproven.startswith("2  ( 1 ) ?")
    assert note.startswith("? Not proven best")
    assert bound == f"  2  ( 1 ) {shown}"
    assert [row[2] for row in table_of(report)] == ["gap", "proven", shown]


def test_html_holds_ids_criteria_and_members():
    criteria = {"rss": np.array([4015.236, 3331.4]), "cp": np.array([np.nan, -np.inf])}
    assert table_of(report_of("no_intercept", criteria=criteria, ids=[1, 3])) == [
        ["id", "size", "RSS", "Cp", *CASES["no_intercept"]["names"]],
        ["1", "1", "4015", "nan", "", "", "", "", "*"],
        ["3", "2", "3331", "-inf", "", "", "*", "", "*"],
    ]


def test_html_keeps_names_as_text():
    names = ["<script>alert(1)</script>", "a&b", "I(x < 3)", '"q"', "</table>"]
    report = report_of("forced", names=names, call="regsubsets('y ~ <b>')")
    assert table_of(report)[0][2:] == names
    assert "<script>" not in summary_html(report)
    assert "<b>" not in summary_html(report)
