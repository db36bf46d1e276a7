import gzip
import io
import sys
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

from pyleaps.errors import PyleapsError
from pyleaps.files.tables import FileOptions, read_table

CLEAN = pd.DataFrame(
    {
        "y": [1.5, -2.25, np.nan, 1234.5, 0.125, 7.0],
        "größe": [293, 3449, 1624, 5, 60, 11],
        "town": ["Zürich", "New York", None, "Zürich", "None", "a, b"],
        "ok": [True, False, True, True, False, False],
        "day": pd.date_range("2020-01-30", periods=6),
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
SEMICOLONS = CLEAN.to_csv(index=False, lineterminator="\n", sep=";", decimal=",")
HEADER, BODY = TEXT.split("\n", 1)

SAVED = {
    "clean": TEXT,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1234,5", "1.234,5").replace("3449", "3.449"),
    "thousands commas": TEXT.replace("3449", '"3,449"'),
    "spaces after separators": TEXT.replace(",", ", ").replace("a,  b", "a, b"),
    "padding": TEXT.replace("Zürich,", "Zürich ,").replace("größe,", "größe ,").replace("293,", "293 ,"),
    "all quoted": CLEAN.to_csv(index=False, quoting=1),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "empty rows": f"\n{HEADER}\n,,,,\n" + BODY.replace("\n", "\n\n   \n", 1) + ",,,,\n\n",
    "title": "Survey, 2020\n\n" + TEXT,
    "title as a spreadsheet saves it": "Survey,,,,\n,,,,\n" + TEXT,
    "title and semicolons": "Survey, 2020\n" + SEMICOLONS,
    "a line that names the separator": "sep=;\n" + SEMICOLONS,
    "spaces": CLEAN.to_csv(index=False, sep=" ", na_rep="NA"),
    "comments": "# one\n# two\n" + TEXT,
    "trailing separators": TEXT.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "R's logical values": TEXT.replace("True", "T").replace("False", "F"),
    "combining accents": normalize("NFD", TEXT),
    **{
        f"missing {na}": CLEAN.to_csv(index=False, na_rep=na)
        for na in ["NA", "n/a", "#N/A", "NULL", ".", "?"]
    },
    **{f"missing number {na}": TEXT.replace("\n,", f"\n{na},") for na in ["-", "None", "NA "]},
}


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="table.csv", whole_bytes=2**20, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(str(path), FileOptions(**options), whole_bytes)

    return save_and_read


def assert_clean(table):
    def cells(frame):
        return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()

    assert list(table) == list(CLEAN)
    assert cells(table) == cells(CLEAN)


def workbook(frame=CLEAN, **options):
    content = io.BytesIO()
    frame.to_excel(content, index=False, **options)
    return content.getvalue()


@pytest.mark.parametrize("form", SAVED)
def test_reads_each_form_as_the_clean_table_whole_and_in_chunks(read, form):
    assert_clean(read(SAVED[form]))
    chunks = read(SAVED[form], whole_bytes=64)
    assert len(list(chunks())) > 1
    assert_clean(pd.concat(chunks()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_reads_the_usual_encodings(read, encoding):
    assert_clean(read(TEXT.encode(encoding)))


def test_reads_another_encoding_by_name(read):
    assert list(read("рост,вес\n1,2\n".encode("cp1251"), encoding="cp1251")) == ["рост", "вес"]


def test_reads_standard_input_and_compressed_text(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert_clean(read_table("-", FileOptions()))
    assert_clean(read(gzip.compress(TEXT.encode()), "table.csv.gz"))


def test_reads_workbooks(read):
    assert_clean(read(workbook(), "table.XLSX"))
    assert_clean(read(workbook(startrow=2, startcol=1, sheet_name="data"), "table.xlsx", sheet="data"))
    titled = pd.DataFrame([["Survey", *[None] * 4], list(CLEAN), *CLEAN.to_numpy()])
    assert_clean(read(workbook(titled, header=False), "table.xlsx"))
    mixed = pd.DataFrame({"y": [1.234, 2.0], "x": ["1,5", "2,5"]})
    assert read(workbook(mixed), "table.xlsx").to_numpy().tolist() == [[1.234, 1.5], [2, 2.5]]
    with pytest.raises(PyleapsError, match='Did you mean "Sheet1"'):
        read(workbook(), "table.xlsx", sheet="Sheet 1")


def test_reads_parquet_whole_and_in_chunks(read):
    content = CLEAN.set_axis(list("abcdef")).to_parquet()
    assert_clean(read(content, "table.parquet"))
    chunks = read(content, "table.parquet", whole_bytes=64)
    assert len(list(chunks())) > 1
    assert_clean(pd.concat(chunks()))


@pytest.mark.parametrize(
    "text",
    [
        '"","y","x"\n"a",1,2\n"b",3,4\n',
        '"y" "x"\n"a" 1 2\n"b" 3 4\n',
        "y\tx\na\t1\t2\nb\t3\t4\n",
        "Unnamed: 0,y,x\na,1,2\nb,3,4\n",
    ],
)
def test_an_unnamed_first_column_holds_row_labels(read, text):
    assert read(text).to_dict() == {"y": {"a": 1, "b": 3}, "x": {"a": 2, "b": 4}}


@pytest.mark.parametrize("separator", ";\t")
def test_reads_a_table_with_a_decimal_comma_in_every_cell(read, separator):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)).round(6), columns=["y", "a", "b"])
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False, sep=separator, decimal=",")), frame)


def test_skips_the_lines_it_is_told_to(read):
    assert_clean(read("group,one,two,three,four\n" + TEXT, skip=1))


def test_a_path_is_never_a_pattern(read):
    read("a,b\n1,2\n", "t1.csv")
    assert_clean(read(TEXT, "t[0-9].csv"))


def test_a_stray_value_leaves_its_column_as_text(read):
    assert read(TEXT.replace("1624", "16x4"))["größe"].tolist() == ["293", "3449", "16x4", "5", "60", "11"]


def test_a_column_of_codes_is_text_in_every_chunk(read):
    chunks = read("y,code\n" + "1,007\n" * 20 + "2,A1\n", whole_bytes=64)
    assert pd.concat(chunks())["code"].tolist() == ["007"] * 20 + ["A1"]


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ('y,x\n1,"1,234"\n2,5\n', 1234, 1.234),
        ("y;x\n1;1.234\n2;5\n", 1.234, 1234),
        ("y;x\n1.5;1.234\n2;5\n", 1.234, 1234),
    ],
)
def test_an_ambiguous_number_needs_its_decimal_mark_named(read, text, with_point, with_comma):
    with pytest.raises(PyleapsError, match=r'column "x", "1.234" could be .* --decimal'):
        read(text)
    assert read(text, decimal=".")["x"][0] == with_point
    assert read(text, decimal=",")["x"][0] == with_comma


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "no rows of data"),
        (HEADER, "t.csv", "no rows of data"),
        (bytes(range(256)), "t.csv", "not text"),
        ("no workbook", "t.xlsx", "t.xlsx"),
        ("no parquet", "t.parquet", "t.parquet"),
        ("y\n1\n2\n", "t.csv", "only one column"),
        ("y;x\n1;1,5\n2;2.5\n", "t.csv", 'column "x", "1,5"'),
        ("y,x\n" + "1,2\n" * 70_000 + "1,2,3\n", "t.csv", "line 70002"),
        ("y,x,z\n1,2,3\n4,5\n6,7,8\n9,1,2\n", "t.csv", "line 3 has 2 fields"),
        ("y,x\n1,5\n2,6\n3,7\n4,9\n10,27\n", "t.csv", "totals"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_names_what_is_wrong_with_a_file(read, content, name, message):
    with pytest.raises(PyleapsError, match=message):
        read(content, name)


def test_names_a_missing_file_and_a_missing_library(read, tmp_path, monkeypatch):
    with pytest.raises(PyleapsError, match=r'absent\.csv": No such file'):
        read_table(str(tmp_path / "absent.csv"), FileOptions())
    content = workbook()
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(PyleapsError, match="pip install openpyxl"):
        read(content, "table.xlsx")
