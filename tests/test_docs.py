"""The examples in the manual are true: each page, read as one file, passes."""

import re

import pytest

import verify
from tests.support import ROOT, follow
from verify.report.terminal import Terminal

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_PROOFS = [page for page in PAGES if re.search(r"^\s*(```|~~~)proof", page.read_text(encoding="utf-8"), re.M)]


@pytest.mark.parametrize("page", WITH_PROOFS, ids=lambda page: page.name)
def test_the_proof_blocks_of_a_page_pass(page):
    results = verify.check(page, jobs=1)
    assert not results.errors and not results.failures, Terminal(results).render()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?ms)^\s*```.*?^\s*```|`[^`\n]*`|\$[^$]*\$", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_of_the_readme(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert follow((ROOT / "README.md").read_text(encoding="utf-8"), capsys) == [1]
