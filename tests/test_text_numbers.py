import math

import pytest

from pyleaps.text_numbers import read_number, stray_values


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("  12 ", 12, 12),
        ("1.5", 1.5, None),
        ("1,5", None, 1.5),
        ("1,234", 1234, 1.234),
        ("1.234", 1.234, 1234),
        ("0,125", None, 0.125),
        ("1,234,567.5", 1234567.5, None),
        ("1.234,5", None, 1234.5),
        ("1\N{NO-BREAK SPACE}234,5", None, 1234.5),
        ("1'234.5", 1234.5, None),
        ("\N{MINUS SIGN}.5", -0.5, None),
        ("+1,5E-03", None, 0.0015),
        ("-Inf", -math.inf, -math.inf),
        ("-$1,200.50", -1200.5, None),
        ("$ (1,200.50)", -1200.5, None),
        ("12,5 €", None, 12.5),
        ("12.5%", 0.125, None),
        ("(-3)", None, None),
        ("12,34,5", None, None),
        ("1_000", None, None),
        ("0x10", None, None),
        ("2020-01-02", None, None),
        ("1 2", None, None),
    ],
)
def test_reads_a_number_under_each_decimal_mark(text, with_point, with_comma):
    assert read_number(text, ".") == with_point
    assert read_number(text, ",") == with_comma


@pytest.mark.parametrize("text", ["", " ", "NA", " na", "N/A", "#N/A", "NaN", "null", "None", ".", "-", "?"])
def test_reads_the_usual_spellings_of_a_missing_value(text):
    assert math.isnan(read_number(text, "."))


@pytest.mark.parametrize(
    ("texts", "strays"),
    [
        (["1.5", "2", " 3", "4e2", "5", "12x"], ["12x"]),
        (["1,5", "2,5", "3", "4", "5", "NA", "<0,1"], ["<0,1"]),
        (["0", "1", "?"], ["?"]),
        (["0", "1", "2", "3+"], []),
        (["1", "2", "3"], []),
        (["low", "high", "NA"], []),
        ([], []),
    ],
)
def test_finds_strays_only_among_numbers(texts, strays):
    assert stray_values(texts) == strays


def test_counts_tell_a_slip_from_a_level():
    assert stray_values(["4", "6", "8", "6x"], [11, 6, 14, 1]) == ["6x"]
    assert stray_values(["0", "1", "2", "3+"], [11, 6, 9, 6]) == []
