"""The manual is run: each page's Python blocks in order, in one namespace, beside a copy of `data/`.

A block fenced as `output` holds what the Python block before it prints. Spacing is free, and `...` stands
for any text.
"""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

from pyleaps.design.functions import FUNCTIONS

matplotlib.use("Agg")

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|output)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
LOCAL_LINK = re.compile(r"\]\((?!\w+:)([^)#]+)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_the_code_runs_and_prints_what_is_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    text, namespace, printed = page.read_text(encoding="utf-8"), {"__name__": "__main__"}, ""
    for block in BLOCK.finditer(text):
        (kind, body), line = block.groups(), text.count("\n", 0, block.start(2))
        if kind == "python":
            exec(compile("\n" * line + body, page, "exec"), namespace)  # tracebacks give the page's lines
            printed = capsys.readouterr().out
            pyplot.close("all")
        else:
            is_shown = doctest.OutputChecker().check_output(
                body, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            assert is_shown, f"{page.name}, line {line}: the code prints\n{printed}"


def test_the_python_beside_r_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    text, namespace = (ROOT / "docs" / "coming-from-r.md").read_text(encoding="utf-8"), {}
    cells = re.findall(r"^\| `.*` \| `(.*)` \|$", text, re.MULTILINE)
    assert len(cells) == text.count("\n| `")
    exec("\n".join([BLOCK.search(text)[2], *cells]), namespace)
    pyplot.close("all")


def test_the_functions_of_formulas_are_listed():
    assert set(FUNCTIONS) <= set(re.findall(r"[\w.]+", (ROOT / "docs" / "formulas.md").read_text("utf-8")))


def test_the_commands_run(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    lines = re.findall(r'^pyleaps (".*)', "".join(page.read_text("utf-8") for page in PAGES), re.MULTILINE)
    assert lines
    for line in lines:
        subprocess.run(f'"{sys.executable}" -m pyleaps {line}', shell=True, check=True, cwd=tmp_path)


@each_page
def test_links_lead_to_files(page):
    targets = LOCAL_LINK.findall(CODE.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
