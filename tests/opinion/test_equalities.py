"""What sympy says of one equality that the checker is taken to have proved."""

import pytest
import sympy

from tests.opinion.asking import answer, finding
from tests.support import ROOT
from verify.opinion import operators

# Each true claim, and a change that makes it false.
PAIRS = [
    ("given u, v in Real^n show norm(u + v)^2 = norm(u)^2 + 2*dot(u, v) + norm(v)^2", "2*dot", "dot"),
    ("given A in Real^(m, n), B in Real^(n, m) show trace(A*B) = trace(B*A)", "trace(B*A)", "trace(A^T*A)"),
    ("given A, B in Real^(n, n) show (A*B)^T = B^T*A^T", "B^T*A^T", "A^T*B^T"),
    ("given A in Real^(n, n) assume invertible(A) show inv(A)*A = eye(n)", "inv(A)*", "inv(A)^T*"),
    ("given A in Real^(n, n), c in Real show det(c*A) = c^n*det(A)", "c^n", "c"),
    ("given A in Real^(n, n), v in Real^n show diag(diag(v)*A) = v ⊙ diag(A)", "diag(A)", "col(A, 1)"),
    ("given A, B in Real^(n, n), i in 1..n show (A*B)[i, 1] = dot(row(A, i), col(B, 1))", "row", "col"),
    ("given A, B in Real^(m, n) show dot(A, B) = trace(A^T*B)", "^T*B", "^T*(A ⊙ B)"),
    ("given A in Real^(n, n), k in Nat show A^(k + 1) = A*A^k", "A*A", "A^T*A"),
    ("given A in Real^(n, n), x, y in Real^n assume symmetric(A) show x^T*A*y = y^T*A*x", "symmetric(A)", "true"),
    ("given A in Real^(2, 2) assume psd(A) show abs(det(A)) = det(A^T)", "psd", "symmetric"),
    (
        "given A in Real^(m, n), x in Real^n, b in Real^m "
        "show block([[A, b], [0, 1]])*concat(x, 1) = concat(A*x + b, 1)",
        "x + b",
        "x - b",
    ),
    ("given A in Real^(n, n), x in Real^n show grad(x^T*A*x, x) = (A + A^T)*x", "A + A^T", "A + A"),
    ("given A in Real^(m, n), u in Real^m, v in Real^n show grad(u^T*A*v, A) = u*v^T", "= u", "= 2*u"),
    ("given a in Real^k, j in 1..k show grad(norm(a)^2, a[j]) = 2*a[j]", "2*a[j]", "2*a[1]"),
    ("given x in Real show grad(grad(x^3, x), x) = 6*x", "6*x", "3*x"),
    ("given x in Real show grad(log(1 + exp(x)), x) = 1/(1 + exp(-x))", "exp(-x)", "exp(x)"),
    ("given w in Real^n assume w != 0 show grad(norm(w), w) = w/norm(w)", "w/norm(w)", "w/norm(w)^2"),
    ("given x in Real let z = 2*x show grad(z*x, z) = x", "= x", "= 2*x"),
    ("given x in Real let z = 2*x show grad(z*x, x) = 4*x", "4*x", "2*x"),
    ("given x in Real let z = 2*x show grad(grad(z^2, x), z) = 4", "= 4", "= 0"),
    (
        "given f : Real -> Real, x in Real assume differentiable(f) show grad(f(2*x)^2, x)/2 = f(2*x)*grad(f(2*x), x)",
        "/2",
        "",
    ),
    ("given w in Real^n, s in Real show norm(s*w) = abs(s)*norm(w)", "abs(s)", "s"),
    ("given x, y in Real assume x > 0 and y > 0 show log(x*y) = log(x) + log(y)", "x*y", "x + y"),
    ("given x, y in Real show max(x, y) + min(x, y) = x + y", "min", "max"),
    ("given x in Real show (if x > 0 then x else -x) = abs(x)", "else -x", "else 0"),
    ("given x, a in Real assume x > 0 show x^a*x = x^(a + 1)", "+ 1", "+ 2"),
    ("given y[1..k] in {-1, 1} show sum(y[i]^2 for i in 1..k) = k", "^2", "^3"),
    ("given y in {0, 1}, s in Real show exp(y*s) = 1 - y + y*exp(s)", "1 - y", "1"),
    (
        "given a in Real^k show sum(a[i]*a[j] for i, j in 1..k if i != j) = sum(a[i] for i in 1..k)^2 - norm(a)^2",
        "!=",
        "<",
    ),
    ("given a, t in Real^k, b in Real assume dot(a, t) = 0 show sum(a[i]*t[i]*b for i in 1..k) = 0", "t[i]*b", "b"),
    ("given a, b in Real^k assume forall i in 1..k: a[i] = 2*b[i] show a = b + b", "1..k", "2..k"),
    ("given x, y in Real assume x*y = 0 and x != 0 show y = 0", " and x != 0", ""),
    ("given a in Real^k show forall i in 1..k: i > 1 implies (a + a)[i] = 2*a[i] and a[1] = a[1]", "2*a[i]", "2*a[1]"),
    ("given k in Nat show (k + 1)*(k - 1) = k^2 - 1", "k^2 - 1", "k^2 - 1 + k*(k - 1)*(k - 2)*(k - 3)"),
]


@pytest.mark.parametrize("claim", [claim for claim, _, _ in PAIRS])
def test_it_agrees_with_an_identity(claim):
    assert answer(claim) == "agrees"


@pytest.mark.parametrize("claim", [claim.replace(right, wrong) for claim, right, wrong in PAIRS])
def test_it_disagrees_with_a_near_miss(claim):
    assert answer(claim) == "disagrees"


@pytest.mark.parametrize(
    "claim",
    [
        "given x, y in Real assume x <= y assume y <= x show x^3 = y^3",
        "given x, y in Real assume x^2 + y^2 <= 0 show x = y",
        "given a in Real^k assume forall i in 1..k: a[i] >= 0 assume sum(a[i] for i in 1..k) = 0 show a = 0",
        "given w in Real^n assume forall v in Real^n: dot(v, w) = 0 show w = 0",
        "given f : Real -> Real, x in Real assume forall z in Real: f(z) = z show f(x) = x",
        "given x in Real assume not exists z in Real: z^2 = x - 1 or z^2 = 1 - x show x = 7",
        "given S subset Real, x in S assume forall z in S: z = 1 show x = 1",
        "given x in Real assume exp(x) = 1 show x = 0",
        "given k in Int assume 0 < k < 2 show k = 1",
        "given x in Real, k in Int assume 2*k = 1 show x = 0",
        "given x in {z in Real | z^2 <= 0} show x = 0",
        "show sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)",
        "given x in Real show grad(x*abs(x), x) = 2*abs(x)",
    ],
)
def test_a_true_step_that_is_beyond_it_is_no_alarm(claim):
    assert answer(claim) != "disagrees"


@pytest.mark.parametrize(
    "claim",
    [
        # sympy cancels these as it builds them, which must not put their needs among the facts.
        "given x in Real show (if x != 0 then x/x else 0) = 1",
        "given x, y in Real assume x != 0 implies y = x/x show y = 1",
        "given x, y in Real assume x = 0 or y/x = 0 show y = 0",
        "given x in Real assume x >= 0 implies sqrt(x)^2 = x show abs(x) = x",
        "given x in Real assume x > 0 implies exp(log(x)) = x show abs(x) = x",
        "given x in Real show sqrt(x^2) = x",
        "given x, y in Real assume x*y > 0 show log(x*y) = log(abs(x)) + log(abs(y)) + 1",
        # It gives `Abs` and `Max` a derivative at the corner.
        "given x in Real assume x = 0 show grad(abs(x), x) = 0",
        "given x in Real assume x = 0 show grad(max(x, 0), x) = 1/2",
        "given x in Real assume x = 0 show grad(if x = 0 then 0 else x, x) = 0",
        # Its `Sum` counts a backward range negatively and captures indices, and its `Trace` loses a derivative.
        "show sum(i for i in 5..1) = -9",
        "given a in Real^k, i in 1..k let c = a[i] show sum(c*a[i] for i in 1..k) = norm(a)^2",
        "given X in Real^(n, n) show grad(trace(X) + 1, X) = 0",
        # What is assumed of a variable does not move with it.
        "given v, w in Real^n assume v = w show grad(dot(v, w), w) = 2*w",
    ],
)
def test_sympys_traps_give_no_agreement(claim):
    assert answer(claim) != "agrees"


@pytest.mark.parametrize(
    "claim",
    [
        "show sum(i for i in 5..1) = 0",
        "given X in Real^(n, n) show grad(trace(X) + 1, X) = eye(n)",
        "given v, w in Real^n assume v = w show grad(dot(v, w), w) = w",
        "given E, I, S, N, pi, lambda, __import__ in Real show I*I + E + pi*__import__ = I^2 + E + __import__*pi",
    ],
)
def test_sympys_traps_cost_no_agreement(claim):
    assert answer(claim) == "agrees"


def test_names_mean_nothing_to_sympy():
    assert answer("given I in Real show I*I = -1") == "disagrees"


def test_the_parts_of_sympy_that_mislead_are_not_used():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "verify" / "opinion").glob("*.py"))
    assert not [word for word in ("sympify", "parse_", "simplify", ".equals", "Sum(", "MatrixSymbol") if word in source]


@pytest.mark.parametrize("assumption", ["n >= 4", "x = 1 and x = 2", "x > 0 and x < 0"])
def test_with_no_case_to_try_it_is_undecided(assumption):
    assert answer(f"given v in Real^n, x in Real assume {assumption} show v = x*v + v") == "undecided"


def test_a_hint_counts_only_where_its_premises_hold():
    lemma = "theorem lemma given a in Real assume a >= 0 assume a <= 0 show a = 0\n"
    claim = "theorem t given x in Real assume x >= 0 show true proof have x = 0 by lemma(x) qed"
    assert finding(lemma + claim)[0] == "disagrees"
    lemma = "theorem lemma given a in Real assume exp(a) = 1 show a = 0\n"
    assert finding(lemma + claim.replace("x >= 0", "exp(x) = 1"))[0] == "agrees"


def test_by_only_hides_the_other_facts():
    claim = "given x, y in Real assume a: x = 1 assume b: y = 1 show true proof have x = 1 by only {} qed"
    assert [answer(claim.format(label)) for label in "ab"] == ["agrees", "disagrees"]


def test_an_unknown_operator_leaves_it_undecided(monkeypatch):
    monkeypatch.delitem(operators.OPERATORS, "exp")
    assert finding("theorem t given x in Real show exp(x) = exp(x)") == ("undecided", "it does not know `exp`")
    assert answer("given x in Real assume exp(x) = 1 show x = 0") == "undecided"


def test_a_new_function_is_one_row_of_the_table(monkeypatch):
    monkeypatch.setitem(operators.OPERATORS, "abs", operators._function(sympy.sin))
    assert answer("given x in Real show grad(grad(abs(2*x), x), x) = -4*abs(2*x)") == "agrees"
    assert answer("given x in Real show grad(abs(x), x) = abs(x)") == "disagrees"


@pytest.mark.parametrize(
    "claim",
    [
        "given v in Real^n, a, b, c in Real show (norm(v)^2 + a + b + c)^60 = (a + b + c + dot(v, v))^60",
        "given v in Real^1000000000 show v = v",
        "show 9^(9^9) = 9^(9^9)",
        "show exp(exp(exp(exp(exp(5))))) = exp(exp(exp(exp(exp(4 + 1/3)))))",
    ],
)
def test_work_is_bounded(claim):
    assert answer(claim) == "undecided"


def test_a_refuted_identity_is_a_disagreement():
    claim = "given v in Real^n show n*v = v"
    assert answer(claim, "refuted", {"n": "1", "v": ["1"]}) == "disagrees"
    assert answer(claim, "refuted", {"n": "2", "v": ["1", "0"]}) == "agrees"


def test_a_step_that_fails_only_at_a_larger_size_is_rightly_refuted():
    claim = "theorem t given v in Real^n show sum(v[i] for i in 4..n) = 0"
    said, note = finding(claim, "refuted", {"n": "4", "v": ["0", "0", "0", "1"]})
    assert said == "agrees" and note.startswith("it too finds the step false")
    assert finding(claim, "refuted")[0] == "undecided"


@pytest.mark.parametrize("verdict", ["unknown", "undefined"])
def test_there_is_no_agreeing_without_a_verdict(verdict):
    assert answer("given x in Real show x = x", verdict) == answer("given x in Real show x = 1", verdict) == "undecided"
