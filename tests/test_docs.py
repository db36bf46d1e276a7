"""The manual is run: each page's Python blocks in order, in one namespace, beside a copy of `data/`.

A block fenced as `output` holds what the Python block before it prints. Spacing is free, and `...` stands
for any text.
"""

import doctest
import re
import shutil
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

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


@each_page
def test_links_lead_to_files(page):
    targets = LOCAL_LINK.findall(CODE.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
