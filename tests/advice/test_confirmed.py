import pytest

from tests.support import check_text
from verify import prove, refute
from verify.advice import confirmed
from verify.advice.sites import Edit
from verify.language.tree.claims import Obligation
from verify.run.trials.trial import SAME_SLIP

WRONG_SIGN = "theorem t given u, v in Real^n show norm(u - v)^2 = norm(u)^2 + 2*dot(u, v) + norm(v)^2"


def test_a_wrong_sign_is_offered_an_edit_that_is_itself_proved():
    (step,) = check_text(WRONG_SIGN, advice=True)["t"].steps
    assert step.verdict == "refuted" and "dot(u, v)" in step.difference
    assert check_text(f"theorem t given u, v in Real^n show {step.edit}").ok


def test_an_edit_that_the_kernel_does_not_prove_is_not_offered(monkeypatch):
    monkeypatch.setattr(confirmed, "small_edits", lambda step, _: iter([Edit(step.statement, "change nothing")]))
    (step,) = check_text(WRONG_SIGN, advice=True)["t"].steps
    assert (step.verdict, step.edit) == ("refuted", None)


def test_an_unknown_step_is_told_the_theorem_that_closes_it(monkeypatch):
    attempt = prove.Prover.attempt

    def needs_the_lemma(prover, check, seconds, effort):
        if not isinstance(check, Obligation) or check.span.line != 3:
            return attempt(prover, check, seconds, effort)
        used = tuple(hint.source for hint in check.hints if hint.source.name == "lemma")
        return prove.Attempt(bool(check.hints), facts=used)  # with another hint it is proved too, by luck

    monkeypatch.setattr(prove.Prover, "attempt", needs_the_lemma)
    monkeypatch.setattr(refute, "refute", lambda *arguments: None)
    source = """theorem other given x in Real show x^2 >= 0
    theorem lemma given x in Real show x^2 + 0 >= 0
    theorem t given y in Real show y^2 >= 0"""
    claim = check_text(source, advice=True)["t"]
    assert (claim.verdict, claim.steps[0].suggestion, claim.steps[0].suggested_use) == ("unknown", "lemma", None)


def test_an_unknown_step_is_told_the_law_that_is_used_only_when_cited():
    source = "theorem t given x in Real show cosh(x)^2 <= exp(x^2)"
    claim = check_text(source, advice=True, timeout=3)["t"]
    assert (claim.verdict, claim.steps[0].suggestion) == ("unknown", "cosh_below_exp")


def links_of(results):
    (claim,) = results.claims
    return [step for step in claim.steps if step.role == "link"]


@pytest.mark.parametrize(
    ("chain", "is_one_slip"),
    [
        ("(a + b)^2 = a^2 + a*b + b^2 = a*(a + 2*b) + b^2", True),
        ("(a + b)^2 = a^2 + 4*a*b + b^2 <= 2*a^2 + 2*b^2", True),
        ("2*a*b <= a^2 - b^2 = b^2 + a^2", True),
        ("(a + b)^2 = a^2 + a*b + b^2 = a*(a - b) + b^2", False),
    ],
)
def test_the_link_after_a_slip_gets_an_edit_only_for_a_slip_of_its_own(chain, is_one_slip):
    source = f"theorem t given a, b in Real show a = a proof calc {chain} qed"
    first, second = links_of(check_text(source, advice=True))
    assert first.verdict == second.verdict == "refuted" and first.edit and not first.notes
    assert (SAME_SLIP in second.notes, second.edit is None) == (is_one_slip, is_one_slip)


@pytest.mark.parametrize(
    ("comments", "x"), [("given x in Random(Real)", "x"), ("given x in Real^n\n% verify: for i in 1..n", "x_i")]
)
def test_so_it_is_in_a_chain_about_each_outcome_or_index(comments, x):
    chain = f"({x} + 1)^2 = {x}^2 + {x} + 1 = {x} \\cdot ({x} + 2) + 1"
    _, second = links_of(check_text(f"% verify: {comments}\n% verify: check\n\\[ {chain} \\]", "a.tex", advice=True))
    assert SAME_SLIP in second.notes and not (second.edit or second.fix)
