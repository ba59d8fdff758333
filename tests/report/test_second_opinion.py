"""How the second opinion is shown, and a run with too many claims to list."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.opinion.asking import results_of
from tests.support import is_sampled
from verify.cli import main
from verify.report import as_github, as_junit
from verify.report.terminal import Terminal
from verify.run import second_opinion

TRUE = "theorem good given x in Real show true proof calc x + x = 2*x <= 2*x + 1 qed\n"
FALSE = "theorem bad given x in Real show x + x = 3*x\n"
MANY = "".join(f"theorem t{number} given x in Real show x + {number} = {number} + x\n" for number in range(21))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(source, *arguments, command="check"):
        Path("a.proof").write_text(source)
        return main([command, "a.proof", "--jobs", "1", *arguments]), capsys.readouterr().out

    return run


def test_json_has_it_on_equalities_alone_and_from_the_cache_too(run):
    for cached in (False, True):
        status, out = run(TRUE, "--second-opinion", "--format", "json")
        (claim,) = json.loads(out)["claims"]
        assert (status, [step.get("sympy") for step in claim["steps"]]) == (0, ["agrees", None, None])
        assert claim["cached"] or not cached
    assert "sympy" not in json.loads(run(TRUE, "--format", "json")[1])["claims"][0]["steps"][0]


def test_a_false_step_is_never_just_agreed_with(run):
    status, out = run(TRUE + FALSE, "--second-opinion", "--verbose")
    assert status == 1
    assert "sympy agrees: the sides are equal for all values at sizes 1 to 3" in out
    assert "sympy agrees with the verdict; it too finds the step false: the sides are" in out
    assert "1 hold, 1 false as refuted, 0 undecided, 0 disputed" in out


def test_the_page_shows_it_on_each_link(run):
    run(TRUE + FALSE, "--second-opinion", command="report")
    page = Path("report.html").read_text(encoding="utf-8")
    assert page.count(">sympy agrees<") == page.count(">sympy finds it false too<") == 1


def test_without_cvc5_it_passes_and_says_so(run, monkeypatch):
    monkeypatch.setattr(second_opinion, "find_spec", lambda name: None)
    status, out = run(TRUE, "--second-opinion")
    assert status == 0 and "cvc5 is not installed" in out and "1 hold" in out


def test_every_format_shows_a_disagreement():
    results = results_of(TRUE)
    (file,), (claim,) = results.files, results.claims
    steps = (replace(claim.steps[0], sympy="disagrees", sympy_note="the sides are 1 and 2"),)
    results = replace(results, files=(replace(file, claims=(replace(claim, steps=steps),)),))
    assert results.exit_status == 1
    for text in (Terminal(results).render(), as_junit.render(results), as_github.render(results)):
        assert "sympy disagrees with the checker" in text and "the sides are 1 and 2" in text


def test_many_passing_claims_are_counted_and_failures_shown_in_full(run):
    assert run(MANY) == (0, "a.proof  21 proved   21 steps\n\n21 claims (21 proved): all passed\n")
    status, out = run(MANY + FALSE)
    assert status == 1 and "21 proved, 1 failed" in out and "counterexample: x =" in out and "t20" not in out
    assert "t20" in run(MANY, "--verbose")[1]


def test_the_readmes_first_command_prints_one_screen(capsys, monkeypatch):
    """sympy sees all of the margin and KKT derivations, and agrees. Of the rest, it and cvc5 see a sample."""
    ask_sympy, ask_cvc5, answered = second_opinion.ask_sympy, second_opinion.ask_cvc5, []

    def is_a_derivation(claim):  # not the kernel SVM, most of whose links sympy leaves undecided
        return Path(claim.span.file).stem in ("margin", "duality", "soft_margin", "lagrange")

    def sympy(results, pool):
        asked = {claim: each for claim, each in results.items() if is_a_derivation(claim) or is_sampled(claim.name, 5)}
        found = ask_sympy(asked, pool)
        answered.extend(step for claim, each in found.items() if is_a_derivation(claim) for step in each.steps)
        return found

    def cvc5(results, *rest):
        return ask_cvc5([each for each in results if is_sampled(each.name, 5)], *rest)

    monkeypatch.setattr(second_opinion, "ask_sympy", sympy)
    monkeypatch.setattr(second_opinion, "ask_cvc5", cvc5)
    assert main(["check", "--library", "--second-opinion", "--jobs", "1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 35 and max(map(len, lines)) <= 100
    assert all(any(word in line for line in lines) for word in ("hulls.md", "z3", "sympy", "counterexample search"))
    links = [step.sympy for step in answered if step.role == "link" and step.sympy]
    assert links.count("agrees") >= 0.95 * len(links) > 57
