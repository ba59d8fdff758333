"""docs/latex.md and docs/formulas.md do what they say."""

import re
from textwrap import dedent

import pytest

from tests.language.latex.notes import load
from tests.support import ROOT, check_text, run_verify
from verify.report.terminal import Terminal

PAGE = (ROOT / "docs" / "latex.md").read_text(encoding="utf-8")
BARE, SCANNED, ANNOTATED, CHECKED = map(dedent, re.findall(r"(?s)```\w+\n(.*?) *```", PAGE)[:4])


def test_the_scan_finds_the_slip(tmp_path):
    (tmp_path / "ridge.md").write_text(BARE, encoding="utf-8")
    assert SCANNED in run_verify("scan", "ridge.md", "--jobs", 1, cwd=tmp_path).stdout


def test_the_check_fails_until_the_slip_is_mended():
    assert check_text(ANNOTATED, "ridge.md")["ridge_gradient"].verdict == "refuted"
    mended = check_text(ANNOTATED.replace(r"\lambda \mathbf{w}", r"2\lambda \mathbf{w}"), "ridge.md")
    assert mended.ok and CHECKED in Terminal(mended).render()


FORMULAS = (ROOT / "docs" / "formulas.md").read_text(encoding="utf-8")


def cells(heading, column):
    section = FORMULAS.split(f" {heading}\n")[1].split("\n#")[0]
    return [re.findall("`(.*?)`", row.split(" | ")[column]) for row in section.splitlines() if row.startswith("| `")]


@pytest.mark.parametrize("term", [term for row in cells("What has two readings", 0) for term in row])
def test_what_has_two_readings_is_refused(term):
    given = "given a, b, c in Real, x, y in Real^n, A in Real^(n, n)"
    (error,) = load(f"<!-- verify: {given} check -->\n\n$$0 = {term}$$").errors
    assert "two readings" in error.message or "may be" in error.message


@pytest.mark.parametrize(("written", "names"), list(zip(cells("Names", 0), cells("Names", 1), strict=True))[:5])
def test_names_are_spelt_as_listed(written, names):
    for latex, name in zip(written, names, strict=False):
        module = load(f"<!-- verify: given {name} in Real check -->\n\n$${latex} = 0$$")
        assert module.claims[0].conclusion.args[0].symbol.name == name
