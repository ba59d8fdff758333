"""sympy beside the real checker: on the corpora, and on a kernel with a bug."""

import json
import subprocess
import sys

import pytest

from tests.opinion.asking import results_of, steps_of
from tests.support import CORPUS, ROOT
from verify.run import second_opinion


@pytest.mark.parametrize("name", ["derivations.proof", "vectors.proof", "notes.md"])
def test_it_disputes_nothing_in_a_corpus(name):
    answers = [step.sympy for step in steps_of(CORPUS / name)]
    assert "agrees" in answers and "disagrees" not in answers


def test_each_false_link_of_a_chain_is_judged_on_its_own():
    results = results_of("theorem t given x in Real show true proof calc x = x + 1 = x + 2 = 2 + x < x + 3 qed")
    links = [(step.verdict, step.sympy, bool(step.sympy_note)) for step in results["t"].steps if step.role == "link"]
    false = ("refuted", "agrees", True)
    assert links == [false, false, ("proved", "agrees", False), ("proved", None, False)]


def test_a_step_from_a_false_axiom_is_no_disagreement():
    results = results_of("""
        axiom also given x in Real show x^2 <= 0
        theorem t given y in Real show true proof have y = 0 by also(y) qed
    """)
    assert "disagrees" not in [step.sympy for step in results["t"].steps]


def test_a_lost_worker_leaves_it_undecided(monkeypatch):
    monkeypatch.setattr(second_opinion, "OPINIONS", "verify.opinion.judgement:missing")
    results = results_of("theorem t given x in Real show x + x = 2*x")
    assert results.ok and results["t"].steps[0].sympy == "undecided"


# The search for a counterexample would find these slips first, so it is switched off.
PLANTED = """
import sys
from tests.soundness.fuzzer.planted import BUGS
from verify import refute
from verify.cli import main
from verify.run.workers import pool

BUGS[sys.argv[1]].plant()
refute.attempt = lambda *arguments, **options: None
pool._cores = lambda: 0
sys.exit(main(["check", sys.argv[2], "--no-cache", "--format", "json", *sys.argv[3:]]))
"""


@pytest.mark.parametrize(
    ("bug", "claim"),
    [
        ("a factor leaves a norm with its sign", "given w in Real^n, s in Real show norm(s*w) = s*norm(w)"),
        ("a delta collapses out of range", "given j in Int show sum(if i = j then 1 else 0 for i in 1..3) = 1"),
        ("the root of a quotient loses its denominator", "show sqrt(1/2) = sqrt(2)"),
        ("the power rule loses its factor", "given x in Real show grad(x^3, x) = x^2"),
    ],
)
def test_a_planted_bug_causes_a_disagreement(bug, claim, tmp_path):
    (file := tmp_path / "false.proof").write_text(f"theorem t {claim}\n")

    def run(*options):
        command = [sys.executable, "-c", PLANTED, bug, str(file), *options]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.stdout, done.stderr
        (step,) = json.loads(done.stdout)["claims"][0]["steps"]
        return done.returncode, step["verdict"], step.get("sympy")

    assert run() == (0, "proved", None)
    assert run("--second-opinion") == (1, "proved", "disagrees")
