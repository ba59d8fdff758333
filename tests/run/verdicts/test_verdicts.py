"""The table of verdicts, and which one stands where several fit."""

import pytest

from tests.support import check_text, verdicts
from verify import prove, refute
from verify.language.tree.claims import Need

X = "given x in Real"
CLASH = "assume x > 1 assume x < 0"


@pytest.mark.parametrize(
    ("source", "verdict", "passes"),
    [
        (f"theorem t {X} show x^2 >= 0", "proved", True),
        (f"theorem t {X} show x^2 > 0", "refuted", False),
        (f"theorem t {X} show x/x = 1", "undefined", False),
        (f"theorem t {X} show x/x = 2", "undefined", False),
        (f"theorem t {X} assume 1/x > 0 {CLASH} show x = 1", "undefined", False),
        (f"theorem t {X} {CLASH} show x = 7", "vacuous", False),
        (f"theorem t {X} {CLASH} show x = x", "vacuous", False),
        (f"theorem t {X} {CLASH} show x = 7 proof sorry qed", "vacuous", False),
        (f"theorem t {X} {CLASH} show false", "proved", True),
        ("theorem t given i in 1..0 show i = i", "vacuous", False),
        (f"theorem t {X} show x^2 >= 0 proof have x >= 0 qed", "flawed", False),
        (f"theorem t {X} show x^2 >= 0 proof let y = 1/x qed", "flawed", False),
        (f"theorem t {X} show x^3 >= 0 proof have x >= 0 qed", "refuted", False),
        (f"theorem t {X} show x^2 >= 0 proof sorry qed", "unknown", False),
        (f"theorem t {X} show x^3 >= 0 proof sorry qed", "refuted", False),
        (f"theorem t {X} show x^2 >= 0 proof have x >= 0 sorry qed", "flawed", False),
        (f"refute t {X} show x^2 > 0", "refuted", True),
        (f"refute t {X} show x^2 >= 0", "proved", False),
        (f"refute t {X} show 1/x > 0", "undefined", False),
        (f"refute t {X} {CLASH} show x = 7", "vacuous", False),
        (f"refute t {X} show x^2 > 0 counterexample x = 0", "refuted", True),
        (f"refute t {X} show x^2 > 0 counterexample x = 1", "flawed", False),
        (f"refute t {X} assume x > 0 show x^2 > 1 counterexample x = 0", "flawed", False),
        (f"refute t {X} show x^2 >= 0 counterexample x = 1", "proved", False),
        (f"refute t {X} show x^2 > 0 counterexample x = 0 proof sorry qed", "unknown", False),
        (f"axiom t {X} show x^2 >= 0", "conditional", True),
        (f"axiom t {X} show x^2 > 0", "refuted", False),
        (f"axiom t {X} show 1/x = 1/x", "undefined", False),
        (f"axiom t {X} {CLASH} show x = 7", "vacuous", False),
    ],
)
def test_verdict(source, verdict, passes):
    results = check_text(source)
    assert not results.errors
    assert (results["t"].verdict, results.ok) == (verdict, passes)


def steps_of(source):
    return [(step.line, step.verdict) for step in check_text(source)["t"].steps]


def test_steps_after_a_failure_are_checked_and_a_need_fails_its_own_step():
    source = """theorem t given x, y in Real show x = x proof
        have x > 0
        have y/y = 1
        have x + 1 > 1
        qed"""
    assert steps_of(source) == [(2, "refuted"), (3, "undefined"), (4, "proved"), (5, "proved")]


def test_a_wrong_link_does_not_hide_the_next_one():
    source = """theorem t given x in Real show x = x proof calc x
        = x + 1
        = 1 + x
        = x + 3
        qed"""
    assert steps_of(source)[:3] == [(2, "refuted"), (3, "proved"), (4, "refuted")]


def test_a_sorry_has_the_goal_and_the_scope():
    (gap, *_) = check_text(f"theorem t {X} assume big: x > 2 show x > 1 proof sorry qed")["t"].steps
    assert (gap.role, gap.statement) == ("sorry", "x > 1")
    assert [(entry.label, entry.text) for entry in gap.scope] == [(None, "x in Real"), ("big", "x > 2")]


def test_a_clash_names_only_the_assumptions_in_it():
    claim = check_text(f"theorem t given x, y in Real assume y > 0 {CLASH} show x = 7")["t"]
    assert [entry.text for entry in claim.clash] == ["x > 1", "x < 0"]


@pytest.mark.parametrize("assumptions", ["assume x > 0", CLASH])
def test_an_open_need_leaves_the_claim_unknown(monkeypatch, assumptions):
    attempt = prove.Prover.attempt

    def no_needs(prover, check, seconds, effort):
        return prove.Attempt(False) if isinstance(check, Need) else attempt(prover, check, seconds, effort)

    monkeypatch.setattr(prove.Prover, "attempt", no_needs)
    assert verdicts(f"theorem t {X} {assumptions} show x/x = 1") == {"t": "unknown"}


def test_proved_steps_are_not_enough_without_the_kernels_theorem(monkeypatch):
    monkeypatch.setattr(prove.Prover, "conclude", lambda prover: None)
    assert verdicts(f"theorem t {X} show x = x") == {"t": "unknown"}


def test_a_counterexample_that_evaluation_cannot_judge_is_confirmed_by_proof(monkeypatch):
    monkeypatch.setattr(refute, "confirm", lambda *arguments: None)
    claim = check_text(f"refute t {X} show x^2 > 0 counterexample x = 0")["t"]
    assert (claim.verdict, claim.counterexample.values) == ("refuted", {"x": "0"})
    assert verdicts(f"refute t {X} show x^2 > 0 counterexample x = 1") == {"t": "flawed"}


CHAIN = """
define big(x in Real) = x^2 + 1 > 0
{kind} a given x in Real show {statement} {proof}
theorem b given x in Real show {statement} proof have {statement} by a(x) qed
theorem c given x in Real show {statement} proof have {statement} by b(x) qed
theorem apart given x in Real show x = x
"""


def test_axioms_are_named_through_other_theorems():
    source = CHAIN.format(kind="axiom", statement="big(x)", proof="")
    results = check_text(source)
    assert [(claim.verdict, claim.axioms) for claim in results.claims] == [("conditional", ("a",))] * 3 + [
        ("proved", ())
    ]
    assert results.ok
    assert [claim.name for claim in check_text(source, allow_axioms=False).failures] == ["a", "b", "c"]


def test_what_rests_on_a_failed_claim_is_unknown():
    results = check_text(CHAIN.format(kind="theorem", statement="big(x)", proof="proof sorry qed"))
    assert [claim.verdict for claim in results.claims] == ["unknown", "unknown", "unknown", "proved"]
    assert results["c"].steps[0].notes == ("it rests on `b`, which is unknown",)


@pytest.mark.parametrize("kind", ["theorem", "axiom"])
def test_a_false_lemma_proves_nothing(kind):
    found = verdicts(CHAIN.format(kind=kind, statement="x > 0", proof=""))
    assert found["a"] == "refuted"
    assert {found["b"], found["c"]} <= {"refuted", "unknown"}


def test_an_error_in_one_claim_leaves_the_others():
    results = check_text(f"theorem bad {X} show 2x = x\ntheorem good {X} show x = x")
    assert (results.exit_status, len(results.errors), results["good"].verdict) == (2, 1, "proved")


def test_nothing_to_check_is_a_failure():
    assert check_text("# only a comment").exit_status == 1


def test_rows_of_integers_are_a_family_of_integer_vectors():
    claim = "refute r given x[1..k] in Int^n show x[1] = 0 counterexample x = [[{}], [1]]"
    assert verdicts(claim.format(1)) == {"r": "refuted"}
    assert check_text(claim.format("1/2")).errors


TAKEN_ON_TRUST = """
axiom rises given x in Real show exists y in Real: 2*y = x
refute never given c in Real show forall y in Real: 2*y != c
  counterexample c = 3
proof
  obtain y in Real such that 2*y = 3 by rises(3)
qed
"""


def test_a_refute_that_rests_on_an_axiom_is_conditional(monkeypatch):
    monkeypatch.setattr("verify.refute.confirm", lambda *_: None)  # as where evaluation cannot decide
    claim = check_text(TAKEN_ON_TRUST)["never"]
    assert (claim.verdict, claim.axioms, claim.counterexample.values) == ("conditional", ("rises",), {"c": "3"})
    assert claim.passes() and not claim.passes(allow_axioms=False)


def test_a_true_statement_does_not_pass_as_a_refute_by_citing_an_axiom():
    source = f"axiom a {X} show x^2 >= 0 refute t {X} show x^2 >= 0 counterexample x = 1 proof have 1 >= 0 by a(1) qed"
    claim = check_text(source)["t"]
    assert claim.verdict == "proved" and not claim.passes()
