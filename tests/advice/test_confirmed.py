from tests.support import check_text
from verify import prove, refute
from verify.advice import confirmed
from verify.advice.sites import Edit
from verify.language.tree.claims import Obligation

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
