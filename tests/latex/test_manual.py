"""The how-to of docs/latex.md does what it says."""

import re
from textwrap import dedent

from tests.support import ROOT, check_text, run_verify
from verify.report.terminal import Terminal

PAGE = (ROOT / "docs" / "latex.md").read_text(encoding="utf-8")
BARE, SCANNED, ANNOTATED, CHECKED = map(dedent, re.findall(r"(?s)```\w+\n(.*?) *```", PAGE)[:4])


def test_the_scan_finds_the_slip(tmp_path):
    (tmp_path / "ridge.md").write_text(BARE, encoding="utf-8")
    assert SCANNED in run_verify("scan", "ridge.md", "--jobs", 1, "--timeout", 20, cwd=tmp_path).stdout


def test_the_check_fails_until_the_slip_is_mended():
    assert check_text(ANNOTATED, "ridge.md")["ridge_gradient"].verdict == "refuted"
    mended = check_text(ANNOTATED.replace(r"\lambda \mathbf{w}", r"2\lambda \mathbf{w}"), "ridge.md")
    assert mended.ok and CHECKED in Terminal(mended).render()
