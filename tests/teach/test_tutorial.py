"""Follows the tutorial: saves each file that it shows, and runs each command."""

import re
from pathlib import Path

from tests.support import ROOT, follow
from verify import __version__
from verify.cli import main

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_each_command_prints_what_the_tutorial_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert follow(TUTORIAL, capsys) == [0, 1, 1, 0, 0, 1, 0]

    Path("step.proof").write_text(Path("step.proof").read_text().replace("eta > 0", "0 < eta <= 2"))
    Path("mean.proof").write_text(Path("mean.proof").read_text().replace("- norm(u - v)", "+ norm(u - v)"))
    main(["check", "step.proof", "mean.proof", "--jobs", "1"])
    assert re.search(r"proved +step_shrinks.*this link does not hold.*change the sign", capsys.readouterr().out, re.S)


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
