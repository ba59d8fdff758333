"""docs/documents.md does what it says."""

import re

import pytest

from tests.documents.papers import write
from tests.support import ROOT
from verify.cli import main

PAGE = (ROOT / "docs" / "documents.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["main.tex", "bounds.tex", "."])
def test_the_paper_in_two_files(folder, capsys, path):
    write(dict(re.findall(r"(?s)`(\w+\.tex)` is:\n\n```latex\n(.*?)```", PAGE)))
    assert main(["check", path, "--jobs", "1"]) == 0
    assert capsys.readouterr().out == re.search(r"(?s)```console\n.*?\n(.*?)```", PAGE)[1]
