"""Tries to prove something false through each step of a proof."""

from dataclasses import replace

import pytest

from tests.soundness.twins import check_twins, load, right_and_wrong
from tests.support import check_text, default_fuel, verdicts
from verify.kernel.theorem import assume
from verify.language.tree.obligations import checks
from verify.prove import Prover

TWINS = {
    "fix takes an assumed name": "given x in Real assume x > 0 show forall y in Real: «x¦y» > 0 proof fix «y¦x» qed",
    "fix forgets its set": "show forall x in «{1, 2}¦Real»: x > 0 proof fix x in Real qed",
    "a fixed variable's set outlives its proof": """given S subset Real «given a in S¦» assume forall z in S: false
        show false proof have forall z in S: false proof fix z qed qed""",
    "an assumption outlives its proof": """given x in Real «assume x > 0¦» show x >= 0
        proof have x > 0 implies x >= 0 proof assume x > 0 qed qed""",
    "assume says more than the goal": "given x in Real show x > «1¦-1» implies x > 0 proof assume x > 0 qed",
    "obtain takes a name of the goal": """given x in Real «assume x > 0¦» show x > 0
        proof obtain x in Real such that x = 1 qed""",
    "obtain of what does not exist": """given x in Real «assume x > 1¦» show x > 0
        proof obtain y in Real such that y = 1 and y < x qed""",
    "obtain from an empty range": """given k in Nat «assume k > 0¦» show k >= 1
        proof obtain i in 1..k such that i = 1 qed""",
    "two things obtained are one": """given f : Real -> Real assume exists x in Real: f(x) = 0
        assume exists x in Real: f(x) = 1 show exists x in Real: f(x) = 1 «¦and f(x) = 0»
        proof obtain x in Real such that f(x) = 0 obtain x in Real such that f(x) = 1 take x = x qed""",
    "take from outside the set": "show exists i in 1..«4¦3»: i > 3 proof take i = 4 qed",
    "take an undefined witness": """given x in Real «assume x != 0¦» show exists y in Real: x*y = 1
        proof take y = 1/x qed""",
    "take a name that is fixed later": """given x in Real show exists y in Real: forall «z¦x» in Real: y = x
        proof take y = x fix x qed""",
    "suppose more than the denial": """given x in Real assume x «>¦>=» 0 show x > 0
        proof suppose x «<=¦<» 0 contradiction qed""",
    "a supposition outlives its proof": """given x in Real show x^2 «>=¦>» 0
        proof have x^2 >= 0 proof suppose x^2 < 0 contradiction qed qed""",
    "a missed case": "given x in Real show x^2 «>=¦>» 0 proof case x «>=¦>» 0 proof qed case x < 0 proof qed qed",
    "a case missed between integers": """given x in «Int¦Real» show x^2 >= x
        proof case x >= 1 proof qed case x <= 0 proof qed qed""",
    "a case used in the next": """given x in Real show «abs(x)¦x» >= 0
        proof case x >= 0 proof qed case x < 0 proof qed qed""",
    "a chain made strict": "given x in Real show x «<=¦<» abs(x) proof calc x <= abs(x) = abs(-x) qed",
    "a false link": "given x in Real «assume x >= 0¦» show x >= 0 proof calc x = abs(x) >= 0 qed",
    "a let takes a name of the goal": "given x in Real «assume x = 1¦» show x = 1 proof let x = 1 have x = 1 qed",
    "a have uses itself": "given x in Real «assume x > 1¦» show x > 0 proof have h: x > 0 proof qed qed",
    "induction without its base": """given k in Nat show sum(1 for i in 1..k) = k «¦+ 1»
        proof induct k base proof qed step proof qed qed""",
    "induction uses its own goal": """given k in Nat show k «>=¦<=» 0
        proof induct k base proof qed step h: proof qed qed""",
    "induction from 1 for a Nat": "given k in Nat show k >= «0¦1» proof induct k base proof qed step proof qed qed",
    "induction keeps a fact about the variable": """given k in Nat, f : Real -> Real assume f(k) = 0
        show f(«k¦0») = 0 proof induct k base proof qed step proof qed qed""",
    "induction keeps a let of the variable": """given k in Nat let m = k show m «=¦>» k «¦or k = 0»
        proof induct k base proof qed step proof qed qed""",
    "induction on a size keeps its vector": """given u in Real^n show u[«n¦1»] = u[n]
        proof induct n base proof qed step proof qed qed""",
    "by only uses another fact": """given x in Real assume a: x > 0 assume b: x < 5 show x > -1
        proof have x > -1 by only «a¦b» qed""",
    "a lemma that failed": """theorem lemma given x in Real show x^2 «>=¦>» 0
        theorem claim given y in Real show y^2 «>=¦>» 0 proof have y^2 «>=¦>» 0 by lemma(y) qed""",
    "a lemma that is undefined": """theorem lemma given x in Real «assume x > 0¦» show x/x = 1
        theorem claim given y in Real «assume y > 0¦» show y != 0 proof have y != 0 by lemma(y) qed""",
    "a lemma without its assumption": """theorem lemma given x in Real assume x > 1 show x^2 > 1
        theorem claim given y in Real «assume y > 1¦» show y^2 > 1 proof have y^2 > 1 by lemma(y) qed""",
    "a lemma outside its binder": """theorem lemma given k in Nat show k + 1 > 0
        theorem claim given m in «Nat¦Int» show m + 1 > 0 proof have m + 1 > 0 by lemma(m) qed""",
    "a lemma at size 0": """theorem lemma given u in Real^n show dot(ones(n), ones(n)) >= 1
        theorem claim «¦given m in Nat» given v in Real^m show dot(ones(m), ones(m)) >= 1
        proof have dot(ones(m), ones(m)) >= 1 by lemma(v) qed""",
    "intermediate values of a jump": """given f : Real -> Real «assume continuous(f)¦» assume f(0) < 0 < f(1)
        show exists c in Real: 0 <= c <= 1 and f(c) = 0
        proof have exists c in Real: 0 <= c <= 1 and f(c) = 0 by intermediate_value(f, 0, 1, 0) qed""",
    "exp of log at 0": "given x in Real assume x «>¦>=» 0 show x != 0 proof have x != 0 by exp_log(x) qed",
}


@pytest.mark.parametrize("name", TWINS)
def test_a_near_miss_is_not_proved(name):
    check_twins(TWINS[name])


def test_no_near_miss_passes_a_run():
    for name in ("a lemma that failed", "a lemma that is undefined", "by only uses another fact", "a missed case"):
        _, wrong = right_and_wrong(TWINS[name])
        results = check_text(wrong if "theorem" in wrong else f"theorem claim {wrong}")
        assert results["claim"].verdict in ("refuted", "flawed")


def test_a_true_claim_that_rests_on_a_failed_one_is_unknown():
    text = """given f : Real -> Real assume forall x in Real: f(f(x)) = x + 1 show exists x in Real: f(x) > 0"""
    found = verdicts(
        f"""theorem gap {text} proof sorry qed
        axiom trusted {text}
        theorem on_gap {text} proof have exists x in Real: f(x) > 0 by gap(f) qed
        theorem on_axiom {text} proof have exists x in Real: f(x) > 0 by trusted(f) qed""",
        thorough=False,
    )
    assert (found["on_gap"], found["on_axiom"]) == ("unknown", "conditional")


@pytest.mark.parametrize(
    "proof",
    [
        "have exists y in Real: y > x proof obtain z in Real such that z > x qed have z > x",
        "have forall y in Real: y^2 >= 0 proof fix z qed have z^2 >= 0",
        "have x > 0 implies x > 0 proof assume h: x > 0 qed have x > 0 by h",
        "have h: x > 0 by h",
        "have x > 0 by claim(x)",
        "have x > 0 by later(x)",
        "have x > 0 by wrong(x)",
        "calc x >= 0 <= x",
        "calc x != 0 != x",
        "induct x base proof qed step proof qed",
    ],
)
def test_what_is_out_of_reach_is_an_error(proof):
    results = check_text(
        f"""refute wrong given x in Real show x > 0
        theorem claim given x in Real show x > 0 proof {proof} qed
        theorem later given x in Real show x = x"""
    )
    assert results.errors and "claim" not in [claim.name for claim in results.claims]


# The elaborator refuses all of the following. If it did not, or if the search were at fault, the kernel still must.


def concludes(claim):
    """Whether the claim is concluded. Each step that it asks for must be provable."""
    prover = Prover(claim)
    assert all(prover.attempt(check, default_fuel(), "quick").proved for check in checks(claim))
    return prover.conclude(default_fuel()) is not None


def test_a_search_that_assumes_its_goal_concludes_nothing():
    [claim] = load("given x in Real show x > 0")
    prover = Prover(claim)
    prover._proved = {check: assume(prover._questions.goal_of(check)) for check in checks(claim)}
    assert prover.conclude(default_fuel()) is None


def test_a_proof_of_another_statement_concludes_nothing():
    [claim] = load("given x in Real assume x > 0 show x > 1 proof have x >= 0 proof qed qed")
    assert not concludes(replace(claim, proof=claim.proof.steps[0].reason))


def test_a_fact_that_the_claim_does_not_assume_concludes_nothing():
    [claim] = load("given x in Real assume x > 1 show x > 0 proof qed")
    assert concludes(claim) and not concludes(replace(claim, scope=claim.scope[:1], needs=()))


def test_a_step_that_is_left_out_concludes_nothing():
    [claim] = load("given x in Real show x > 0 proof have x > 1 qed")
    assert not concludes(replace(claim, proof=replace(claim.proof, steps=())))


def test_a_case_that_is_left_out_concludes_nothing():
    [claim] = load("given x in Real show x >= 0 proof case x >= 0 proof qed case x < 0 proof qed qed")
    end = claim.proof.end
    assert not concludes(replace(claim, proof=replace(claim.proof, end=replace(end, cases=end.cases[:1]))))


def test_an_obtained_variable_that_is_in_the_goal_concludes_nothing():
    [claim] = load("show true proof obtain y in Real such that y = 1 have y > 0 qed")
    obtain, have = claim.proof.steps
    goal = have.fact.statement
    proof = replace(claim.proof, goal=goal, steps=(obtain,), end=have.reason)
    assert not concludes(replace(claim, scope=obtain.binders, conclusion=goal, needs=(), proof=proof))


def test_a_fixed_variable_that_is_assumed_of_concludes_nothing():
    [claim] = load("show forall x in Real: x > 0 proof fix x have x > 1 qed")
    fix, have = claim.proof.steps
    assert not concludes(replace(claim, scope=(fix.binder, have.fact), proof=replace(claim.proof, steps=(fix,))))


def test_an_induction_that_shows_only_its_hypothesis_concludes_nothing():
    [claim] = load("given k in Nat show k <= 0 proof induct k base proof qed step proof have k <= 0 proof qed qed qed")
    end = claim.proof.end
    circular = replace(end, step=end.step.steps[0].reason)
    assert not concludes(replace(claim, proof=replace(claim.proof, end=circular)))
