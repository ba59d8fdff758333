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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"(?<![\w./])(?:verify|tests|benchmarks|proofs)/[\w/.*]*[\w/*]", page.read_text("utf-8"))
    assert [name for name in named if not any(ROOT.glob(name))] == []


def test_ci_runs_the_one_test_command_of_the_manual():
    script = (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    assert script.endswith("""test_command=$(grep -m1 'bin/pytest' README.md)\nbash -c "$test_command"\n""")
    readme, ci = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/ci.md"))
    [command] = re.findall(r".*bin/pytest.*", readme)
    assert f"```sh\n{command}\n```" in readme
    own = ci.partition("## This project's own CI")[2]
    assert "the README's test command" in own and "pytest" not in own
