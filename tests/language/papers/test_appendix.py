"""Sections of an appendix check as they are printed, and their false neighbours do not."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import BLOCK, ROOT, follow
from verify.cli import main
from verify.run.checker import Checker
from verify.run.options import Options

PAPER = Path(__file__).parent / "paper"


def verdicts_of(path, only=None, **options):
    with Checker(Options(jobs=0, cache=False, advice=False, **options)) as checker:
        modules = checker.load([path], begin=False)
        named = only and [claim for module in modules for claim in module.claims if claim.name == only]
        results = checker.check(modules, only=named)
    assert not results.errors
    return {claim.name: claim.verdict for claim in results.claims if claim.name.startswith(("lem_", "thm_", "eq_"))}


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("perceptron.tex", {"thm_perc": "proved"}),
        ("gd.tex", dict.fromkeys(("lem_descent", "thm_gd", "thm_linear"), "proved")),
        ("sgd.tex", {"lem_sgdstep": "proved"}),
        ("gauss.tex", dict.fromkeys(("eq_loglik", "eq_ss", "eq_mvn", "lem_kl", "eq_elbo"), "proved")),
        ("concentration.tex", dict.fromkeys(("lem_markov", "lem_cheb", "thm_hoeffding"), "proved")),
    ],
)
def test_a_section_checks_with_few_comments(file, wanted):
    assert (PAPER / file).read_text(encoding="utf-8").count("% verify:") < 10
    assert verdicts_of(PAPER / file) == wanted


@pytest.mark.parametrize(
    ("file", "right", "wrong", "name", "verdict"),
    [
        ("perceptron.tex", r"$\norm{x_t}\le R$", r"$R > 0$", "thm_perc", "refuted"),
        ("perceptron.tex", "unit vector", "vector", "thm_perc", "refuted"),
        ("perceptron.tex", r"M\le R^2/\gamma^2", r"2M\le R^2/\gamma^2", "thm_perc", "refuted"),
        ("perceptron.tex", r"^2+2y_t", r"^2+y_t", "thm_perc", "flawed"),
        ("sgd.tex", r"-2\eta\ip{g_t}", r"-\eta\ip{g_t}", "lem_sgdstep", "flawed"),
        ("concentration.tex", "nonnegative ", "", "lem_markov", "refuted"),
        ("concentration.tex", "% verify: assume a < b", "", "thm_hoeffding", "undefined"),
        ("gd.tex", "is convex and", "is", "thm_gd", "unknown"),
        ("gd.tex", r"\eta\le 1/L", r"\eta\le 2/L", "thm_gd", "refuted"),
        ("gd.tex", r"{2\eta T}", r"{20\eta T}", "thm_gd", "refuted"),
        # The theorem before it assumes smoothness.
        (
            "gd.tex",
            r"$L$-smooth and $\mu$-strongly convex, with",
            r"$\mu$-strongly convex, with $L>0$,",
            "thm_linear",
            "refuted",
        ),
    ],
)
def test_a_false_neighbour_fails(tmp_path, file, right, wrong, name, verdict):
    path = shutil.copytree(PAPER, tmp_path / "paper") / file
    text = path.read_text(encoding="utf-8")
    assert text.count(right) == 1
    if (file, verdict) == (
        "gd.tex",
        "refuted",
    ) or verdict == "undefined":  # each failing step of these would use up its limit
        text = re.sub(r"(?s)\\begin\{proof\}.*?\\end\{proof\}", "", text)
    path.write_text(text.replace(right, wrong), encoding="utf-8")
    assert verdicts_of(path, name, timeout=10 if name == "thm_linear" else 3)[name] == verdict


def test_the_example_of_the_manual(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("steps.tex").write_text(BLOCK.search(page)["body"], encoding="utf-8")
    assert follow(page, capsys) == [0]


def test_the_report_shows_no_comment_of_a_theorem(tmp_path):
    text = "% verify: theorem\n\\begin{lemma}$1 > 0$ % see #private\n\\end{lemma}\\begin{proof}\\[2 > 1\\]\\end{proof}"
    (tmp_path / "a.tex").write_text(text, encoding="utf-8")
    assert main(["report", str(tmp_path / "a.tex"), "-o", str(tmp_path / "a.html"), "--jobs", "1"]) == 0
    assert "private" not in (tmp_path / "a.html").read_text(encoding="utf-8")
