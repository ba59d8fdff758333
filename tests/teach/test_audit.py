import json
from textwrap import dedent

import pytest

from tests.support import run_verify
from verify import prove
from verify.run.checker import Checker
from verify.run.options import Options
from verify.teach.audit import audit


def audited(source, name="test.proof"):
    """The audit of the last claim."""
    with Checker(Options(jobs=0, cache=False, explain=True, advice=False)) as checker:
        modules = checker.load_text(dedent(source), name)
        assert not checker.check(modules).errors
        return audit(modules, checker)[-1]


def needed(source):
    return [assumption.needed for assumption in audited(source).assumptions]


def test_each_assumption_is_needed_or_not():
    first, second = audited("theorem t given a, b in Real assume a >= 1 assume b > 5 show a^2 >= a").assumptions
    assert (first.needed, first.counterexample.values["a"]) == (True, "1/2")
    assert (second.needed, second.counterexample) == (False, None)


def test_one_that_keeps_a_term_defined_is_needed():
    [assumption] = audited("theorem t given x in Real assume x != 0 show x/x = 1").assumptions
    assert assumption.needed and assumption.counterexample.values == {"x": "0"} and "x != 0" in assumption.reason


def test_one_that_makes_shapes_agree_is_needed():
    assert needed("theorem t given u in Real^m, v in Real^n assume m = n show dot(u, v) = dot(v, u)") == [True]


def test_one_that_the_proof_cites_may_still_be_needless():
    assert needed("theorem t given x in Real assume h: x > 0 show x^2 >= 0 proof have x > 0 by h qed") == [False]


def test_a_refuted_claim_settles_nothing():
    assert needed("theorem t given x in Real assume x > 0 show x > 1") == [None]


@pytest.fixture
def no_proof_unaided(monkeypatch):
    attempt = prove.Prover.attempt

    def steps_only(prover, check, *rest):
        return prove.Attempt(False) if getattr(check, "role", "") == "claim" else attempt(prover, check, *rest)

    monkeypatch.setattr(prove.Prover, "attempt", steps_only)


@pytest.mark.usefixtures("no_proof_unaided")
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("given x in Real assume h: x > 0 show x^2 >= 0 proof have x*x >= 0 by h qed", False),
        ("given x in Real assume h: x > 0 show x^2 >= 0 proof have x > 0 by h qed", None),
        ("given k in Nat assume k < 9 show k^2 >= k proof induct k base proof qed step ih: proof qed qed", False),
    ],
)
def test_the_authors_proof_is_tried_without_the_assumption(claim, expected):
    assert needed(f"theorem t {claim}") == [expected]


@pytest.mark.usefixtures("no_proof_unaided")
def test_a_proof_from_a_failed_lemma_does_not_count():
    source = """
        theorem wrong given x in Real show abs(x) >= 1
        theorem t given x in Real assume x > 0 show abs(x) >= 0 proof have abs(x) >= 1 by wrong(x) qed"""
    assert needed(source) == [None]


def test_strict_inequalities_that_may_be_weak():
    found = audited("theorem t given a, b in Real assume a > 0 and b > 0 assume a < b show a*b + b > 0").weakenings
    assert [(each.strict, each.weak) for each in found] == [("a > 0", "a >= 0"), ("b > 0", "b >= 0")]
    assert not audited("theorem t given a in Real assume a > 0 show a^3 > 0").weakenings


def test_steps_that_nothing_uses():
    source = """\
        theorem t given x, y in Real assume x > 1 show x > 0
        proof
          let s = y^2
          have idle: s >= 0 proof have y*y >= 0 qed
          have s + 1 > 0 by idle
          have kept: x > 1/2
          have x > 0 by only kept
        qed"""
    assert [step.span.line for step in audited(source).unused_steps] == [3, 4, 5]


def test_the_chain_that_derives_an_identity_is_used():
    source = "theorem t given x in Real show (x + 1)^2 = x^2 + 2*x + 1 proof calc (x + 1)^2 = x^2 + 2*x + 1 qed"
    assert not audited(source).unused_steps


def test_axioms_and_prelude_facts_are_found_through_lemmas():
    found = audited("""
        axiom trusted given x in Real show x^2 >= 0
        theorem lemma given x in Real show exp(x) + x^2 > 0 proof have exp(x) + x^2 > 0 by exp_positive, trusted qed
        theorem t show exp(1) + 1 > 0 proof have exp(1) + 1 > 0 by lemma(1) qed""")
    assert (found.result.axioms, found.prelude) == (("trusted",), ("exp_positive",))


def test_the_command_prints_json_and_text(tmp_path):
    path = tmp_path / "notes.proof"
    path.write_text("""axiom trusted given f : Real -> Real assume forall x in Real: f(x) > 0 show f(1) > 0
        theorem t given a in Real
          assume a >= 0
          assume a < 7
          show a^3 >= 0""")
    claim = json.loads(run_verify("audit", path, "--format", "json", "--jobs", 1).stdout)["claims"][-1]
    assert [(each["line"], each["needed"], each["counterexample"]) for each in claim["assumptions"]] == [
        (3, True, {"a": "-1"}),
        (4, False, None),
    ]
    assert "not needed   line 4: a < 7" in run_verify("audit", path, "--jobs", 1).stdout


@pytest.mark.parametrize("path", ["main.tex", "."])
def test_a_chapter_is_audited_with_its_master_and_only_once(tmp_path, path):
    (tmp_path / "main.tex").write_text(r"\documentclass{book}\begin{document}\input{one}\input{one}\end{document}")
    (tmp_path / "one.tex").write_text("% verify: given x in Real\n% verify: check\n\\[ x + x = 2x \\]\n")
    done = run_verify("audit", path, "--format", "json", cwd=tmp_path)
    assert [claim["file"] for claim in json.loads(done.stdout)["claims"]] == ["one.tex"]


def test_a_word_that_stands_for_several_facts_is_one_assumption():
    lemma = r"Let $f : \mathbb{R} \to \mathbb{R}$ be $L$-smooth and convex. Then \[ L + 1 > 0. \]"
    found = audited(f"% verify: theorem\n\\begin{{lemma}}\n{lemma}\n\\end{{lemma}}", "paper.tex")
    smooth, convex = found.assumptions
    assert (smooth.needed, convex.needed) == (True, False)
    assert "differentiable(f)" in smooth.statement.text and "L > 0" in smooth.statement.text
    assert [each.weak for each in found.weakenings] == ["L >= 0"]
