import random
import re

import pytest

from tests.language.terms.reading import HEADER, claim_of, load, value_of
from tests.support import CORPUS
from verify.language.tree.nodes import same
from verify.language.tree.printing import show, show_claim
from verify.language.tree.substitute import unfold

# Every hole is filled in brackets, so the printer alone decides which brackets stay.
FORMS = {
    "N": ["x", "y", "2", "0.25", "i", "half", "u[1]", "A[1, n]"]
    + ["N + N", "N - N - N", "-N", "N*N", "N/N", "N^N", "abs(N)", "max(N, N)", "f(N)", "sigmoid(N)", "dot(V, V)"]
    + ["‖V‖", "V^T*M*V", "trace(M)", "V[i]", "if P then N else N", "sum(N for i, j in 1..k if P)"]
    + ["min(min(N for j in 1..k) for i in 0..c - 1)", "grad(N, x)", "(fun x in Real: N)(N)", "last([N, N])"],
    "V": ["u", "v", "p[i]", "ones(n)"]
    + ["V + V", "V - 0", "-V", "N*V", "V/N", "M*V", "[N for i in 1..n]", "grad(N, u)", "sum(V for j in 1..2)"],
    "M": ["B", "eye(n)"] + ["M*M", "M + M", "M^T", "M^2", "inv(M)", "V*V^T", "N*M"],
    "P": ["true", "x < y", "u in S", "rising(exp)"]
    + ["N <= N", "N < N = N", "V != V", "M = 0", "not P", "P and P", "P or P or P", "P implies P", "P iff P"]
    + ["forall x in Real, u in S: P", "exists y in {N, N}: P", "V in {u in hull(p) | P}", "if P then P else P"]
    + ["exists s[0..k] in Nat, f : Real -> Real: P", "forall S subset Real^n: P", "invertible(M)"],
}


def generated(kind, depth, rng):
    forms = FORMS[kind] if depth else [form for form in FORMS[kind] if not re.search(r"\b[NVMP]\b", form)]
    form = rng.choice(forms)
    return re.sub(r"\b[NVMP]\b", lambda hole: f"({generated(hole[0], depth - 1, rng)})", form)


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_statement_reads_back_as_itself(seed):
    rng = random.Random(seed)
    for _ in range(50):
        written = generated("P", 5, rng)
        printed = show(value_of(written))
        *_, before, after = claim_of(f"{HEADER} assume {written} assume {printed} show true").scope
        assert same(before.statement, after.statement), written
        assert show(after.statement) == printed


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.proof")), ids=lambda path: path.name)
def test_the_corpus_reads_back_as_itself(path):
    text = path.read_text(encoding="utf-8")
    printed = [show_claim(claim) for claim in load(text).claims]
    definitions = re.findall(r"^define .*\n(?:  .*\n)*", text, re.MULTILINE)
    again = load("\n".join(definitions + printed))
    assert [show_claim(claim) for claim in again.claims] == printed


def test_every_step_is_printed():
    text = """\
theorem t
  given k in Nat
  assume h: k > 0
  show forall x in Real: x > 0 implies exists y in Real: y > x
proof
  fix x in Real
  assume x > 0
  let z = x + 1
  obtain m in Nat such that g: m > z by only h
  take y = m
  calc c: x
    < z by g
    <= m
  have z > 0
  proof
    suppose z <= 0
    contradiction by c
  qed
  case k = 1
  proof
    sorry
  qed
  case k > 1
  proof
    induct k
    base
    proof
    qed
    step ih:
    proof
    qed
  qed
qed"""
    assert show_claim(claim_of(text)) == text


def test_a_counterexample_is_printed():
    text = "refute r\n  given x in Real\n  show x > 0\n  counterexample x = -1"
    assert show_claim(claim_of(text)) == text


def test_a_bound_name_is_changed_where_it_would_capture():
    claim = claim_of("define top(x in Real) = forall y in Real: y <= x theorem t given y in Real show top(y)")
    assert show(unfold(claim.conclusion)) == "forall y_1 in Real: y_1 <= y"


def test_a_variable_is_renamed_where_it_would_hide_a_printed_word():
    claim = claim_of("theorem t given norm in Real^n show ‖norm‖ >= 0")
    assert show_claim(claim).endswith("given norm_1 in Real^n\n  show norm(norm_1) >= 0")
