from collections import Counter
from itertools import islice

import pytest

from tests.soundness.fuzzer import oracle
from tests.soundness.fuzzer.campaign import outcomes
from tests.soundness.fuzzer.chance_laws import CHANCE_LAWS
from tests.soundness.fuzzer.derivative_laws import DERIVATIVE_LAWS
from tests.soundness.fuzzer.grammar import FORMS, LEAVES, as_file, fill
from tests.soundness.fuzzer.integral_laws import INTEGRAL_LAWS
from tests.soundness.fuzzer.laws import LAWS, PROOFS
from tests.soundness.fuzzer.limit_laws import LIMIT_LAWS
from tests.soundness.fuzzer.matrix_laws import MATRIX_LAWS
from tests.soundness.fuzzer.planted import BUGS
from verify import refute
from verify.kernel.formulas import TRUE
from verify.language.files.modules import Loader
from verify.language.tree.built_ins import built_in, built_ins
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Op
from verify.language.tree.walk import subterms
from verify.prove.steps.questions import Questions

CASES = 80


def test_a_quick_run_finds_nothing_and_proves_much():
    found = list(islice(outcomes(size=CASES + 20), CASES))
    assert [text for _, outcome, text in found if outcome in ("unsound", "crashed")] == []
    counts = Counter(outcome for _, outcome, _ in found)
    assert counts["proved"] >= CASES / 10 and counts["refuted"] >= CASES / 10


def test_the_templates_are_well_typed_and_cover_the_language():
    forms = [f"show {form}" for kind in "PQH" for form in FORMS[kind] + LEAVES[kind]]
    forms += [
        f"let z = {form} show true" for kind in FORMS if kind not in "PQLNHJOB" for form in FORMS[kind] + LEAVES[kind]
    ]
    forms += [f"show surely({form})" for form in FORMS["B"] + LEAVES["B"]]
    forms += [f"show E(X | {form}) = 0" for form in FORMS["J"] + LEAVES["J"]]
    forms += [f"show X ~ {form}" for form in FORMS["O"] + LEAVES["O"]]
    met = set()
    for template in forms + LAWS + MATRIX_LAWS + DERIVATIVE_LAWS + LIMIT_LAWS + CHANCE_LAWS + INTEGRAL_LAWS + PROOFS:
        module = Loader().load_text(as_file(fill(lambda options: options[0], template, 0).split("||")))
        assert not module.errors, template
        claim = module.claims[-1]
        assumed = [entry.statement for entry in claim.scope if isinstance(entry, Fact)]
        met |= {part.op for part in subterms(claim.conclusion, *(need.term for need in claim.needs), *assumed)}
    # No claim says these: one is the statement of an axiom, and the other a table in an author's counterexample.
    assert met == {*Op, *built_ins().values()} - {built_in("interchange"), built_in("masses")}


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_can_still_be_planted(name):
    assert BUGS[name].code().co_name == BUGS[name].function.__name__


def test_the_oracle_sees_a_wrong_proof(monkeypatch):
    monkeypatch.setattr(Questions, "goal_of", lambda self, check: TRUE)
    with pytest.raises(oracle.Unsound, match="n': '3'"):
        oracle.examine("theorem claim given u in Real^n show n != 3 proof have n != 3 qed")


def test_the_oracle_sees_a_wrong_proof_at_given_values(monkeypatch):
    monkeypatch.setattr(Questions, "goal_of", lambda self, check: TRUE)
    monkeypatch.setattr(oracle.Prover, "conclude", lambda *_: ())
    with pytest.raises(oracle.Unsound, match="refuted at its values"):
        oracle.examine("refute claim given x in Real assume x = 1 show x != 1 counterexample x = 1")


def test_the_oracle_sees_a_wrong_counterexample(monkeypatch):
    monkeypatch.setattr(refute, "refute", lambda *_: refute.Counterexample("refuted", {"x": "1"}))
    with pytest.raises(oracle.Unsound, match="there it is true"):
        oracle.examine("theorem claim given x in Real show x > 0")
