"""The examples in the manual are true: each page, read as one file, passes."""

import re
import shutil
from pathlib import Path

import pytest

import verify
from tests.support import ROOT, follow
from verify import __version__
from verify.cli import main
from verify.report.terminal import Terminal

EXAMPLES = ROOT / "docs" / "examples"
README, TUTORIAL = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/tutorial.md"))
NOTIFICATION = "verify/marks"  # the language server's, and no file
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


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    def anchors(file):
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text(encoding="utf-8"))
    assert [(name, at) for name, at in links if at not in anchors(page.parent / name if name else page)] == []


def test_the_examples_of_the_readme(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES, tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    assert follow(README, capsys) == [0, 1, 0]
    [first] = re.findall(r"\.venv/bin/(verify .*)", README)
    assert f"$ {first}\n" in README
    [lemma] = re.findall(r"```latex\n(.*?)```", README, re.S)
    assert lemma in (EXAMPLES / "claims" / "descent.tex").read_text(encoding="utf-8")


def test_each_command_of_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "my-notes"))
    assert follow(TUTORIAL, capsys) == [0, 0, 1, 0, 1, 0, 0, 0]

    proof = Path("claims/mean.proof")
    proof.write_text(proof.read_text().replace("- norm(u - v)", "+ norm(u - v)"))
    main(["check", str(proof), "--jobs", "1"])
    assert re.search(
        r"this link does not hold.*change the sign.*this link does not hold", capsys.readouterr().out, re.S
    )
    assert verify.check("class/handed-in/student2.proof", jobs=1)["young"].verdict == "proved"


def test_the_wheel_that_is_installed_is_of_this_version():
    assert re.findall(r"verify_proofs-([^-]+)-", TUTORIAL) == [__version__]


def test_the_sheet_in_the_manual_can_be_solved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [sheet] = re.findall(r"```text\n(# grade.*?)```", (ROOT / "docs" / "teaching.md").read_text("utf-8"), re.S)
    solved = sheet.replace("sorry", "have (b - a)*(b + a) >= 0 by product_nonnegative(b - a, b + a)", 1)
    Path("sheet.proof").write_text(sheet)
    Path("work.proof").write_text(solved.replace("proof\n  sorry\nqed", "counterexample a = -1, b = 0"))
    main(["grade", "sheet.proof", "work.proof", "--jobs", "1"])
    assert "work.proof: 2 of 2" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"(?<![\w./])(?:verify|tests|benchmarks|proofs)/[\w/.*]*[\w/*]", page.read_text("utf-8"))
    assert [name for name in named if name != NOTIFICATION and not any(ROOT.glob(name))] == []


def test_ci_runs_the_one_test_command_of_the_manual():
    script = (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    assert script.endswith("""test_command=$(grep -m1 'bin/pytest' README.md)\nbash -c "$test_command"\n""")
    readme, ci = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/ci.md"))
    [command] = re.findall(r".*bin/pytest.*", readme)
    assert f"```sh\n{command}\n```" in readme
    own = ci.partition("## This project's own CI")[2]
    assert "the README's test command" in own and "pytest" not in own
