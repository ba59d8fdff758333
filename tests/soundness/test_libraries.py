"""What z3 and sympy really do, and that none of it reaches a verdict."""

import ast

import pytest

from tests.soundness.twins import is_proved, load
from tests.support import ROOT, check_text
from verify.kernel.query import MOST_DEGREE, Query, SolverCall, unsatisfiable
from verify.language.lowering.terms import Lowering

# Each is what the library would say. The verdict is the right one.
TRAPS = {
    "z3: 1/x - 1/x is 0": ("given x in Real show 1/x - 1/x = 0", "undefined"),
    "z3: 0**-2 is 0": ("show 0^(-2) = 0", "undefined"),
    "z3: the root of -1 is not negative": ("show sqrt(-1) >= 0", "undefined"),
    "z3: 1/n is 0 for an Int": ("given n in Nat assume n > 1 show 1/n = 0", "refuted"),
    "z3: a Python float is rounded": ("show 0.1 + 0.2 != 0.3", "refuted"),
    "z3: a model gives 1/0 a value": ("given x in Real show x != 0 or 1/x = 7", "undefined"),
    "z3: a model omits a free variable": ("given x, y in Real show x != 7", "refuted"),
    "z3: a model holds an algebraic number": ("given x in Real assume x^2 = 2 show x < 1", "refuted"),
    "sympy: x/x is 1": ("given x in Real show x/x = 1", "undefined"),
    "sympy: sqrt(x)**2 is x": ("given x in Real show sqrt(x)^2 = x", "undefined"),
    "sympy: exp(log(x)) is x": ("given x in Real show exp(log(x)) = x", "undefined"),
    "sympy: Abs has a derivative at 0": ("given x in Real assume x = 0 show grad(abs(x), x) = 0", "undefined"),
    "sympy: Max has a derivative at 0": ("given x in Real assume x = 0 show grad(max(x, 0), x) = 1/2", "undefined"),
    "sympy: subs captures an index": (
        "define scaled(c in Real) = sum(c*i for i in 1..2) theorem claim given i in Nat show scaled(i) = 5",
        "refuted",
    ),
    "sympy: diff captures an index": (
        "given u in Real^n, i in 1..n show grad(sum(u[i] for i in 1..n), u[i]) = n",
        "refuted",
    ),
    "sympy: a Sum runs backwards": ("show sum(i for i in 5..1) = -9", "refuted"),
    "sympy: Trace(X) + 1 is flat": ("given X in Real^(n, n) show grad(trace(X) + 1, X) = 0", "refuted"),
}


def result_of(text, **options):
    return check_text(text if "theorem" in text else f"theorem claim {text}", **options)["claim"]


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_caught_and_the_prover_alone_does_not_fall_for_it(name):
    text, verdict = TRAPS[name]
    assert result_of(text).verdict == verdict
    assert not is_proved(load(text)[-1])


@pytest.mark.parametrize(
    "text",
    [
        "show sum(i for i in 5..1) = 0",
        "show 0.1 + 0.2 = 0.3",
        "given X in Real^(n, n) show grad(trace(X) + 1, X) = eye(n)",
        # z3's solver for nonlinear arithmetic gives up on functions.
        "given f : Real -> Real, x, y in Real assume x = y show f(x)*f(y) >= 0",
    ],
)
def test_the_truth_is_proved(text):
    assert is_proved(load(text)[-1])


def test_a_counterexample_is_exact_and_has_every_variable():
    values = result_of("given x, y in Real assume x^2 = 2 show x < 1").counterexample.values
    assert values == {"x": "sqrt(2)", "y": "0"}


def test_z3_is_never_given_a_high_power():
    [claim] = load("given x in Real show x^2000 != x + 1")
    assert Query("real").script([Lowering().at(claim.conclusion, {})]).count("c0") <= MOST_DEGREE


def test_a_power_that_would_hang_z3_gets_an_answer():
    assert result_of("given x in Real show x^2000 != x + 1", jobs=1).verdict in ("unknown", "refuted")


def test_a_name_that_sympy_knows_is_only_a_name():
    assert is_proved(load("given I, E, oo, exit in Real assume I != 0 show (E + exit)/I*I = E + exit + oo - oo")[-1])
    assert result_of("given I in Real show I^2 = -1").verdict == "refuted"


def test_no_source_uses_what_cannot_be_relied_on():
    """sympy's parsers run their text, its sums capture, and `equals` varies from call to call."""
    banned = {"sympify", "parse_expr", "parse_latex", "Sum", "MatrixSymbol", "simplify", "equals", "S"}
    imported = {}
    for path in (ROOT / "verify").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text if "sympy" in text else "")):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("sympy"):
                imported |= {alias.name: path for alias in node.names}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "sympy":
                imported[node.attr] = path
    assert "field" in imported and banned.isdisjoint(imported)


def test_each_query_has_a_fresh_solver():
    budget = SolverCall("linear", 10_000)
    assert unsatisfiable("(assert false)", budget) and not unsatisfiable("(assert true)", budget)
