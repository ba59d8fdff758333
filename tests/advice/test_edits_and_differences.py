import re

import pytest

from tests.refute.asking import claim, counterexample, labelled
from tests.support import ROOT, default_fuel
from verify.advice.difference import differences
from verify.advice.edits import small_edits
from verify.advice.expansion import Depth, Expander
from verify.advice.rewrites import rewrites
from verify.language.tree.expressions import Binder, Op
from verify.language.tree.nodes import same
from verify.language.tree.printing import show
from verify.refute import refute
from verify.refute.evaluation import build
from verify.refute.numbers.limits import Undecided

HEADER = """given s, t in Real, u, v in Real^n, A, B in Real^(n, n), a in Real^k, x[0..k] in Real^n, j in 1..k
let m = (u + v)/2"""


def link(text):
    return claim(f"{HEADER} {text if 'show' in text else f'show {text}'}").unaided


@pytest.mark.parametrize(
    ("text", "difference"),
    [
        ("(s + t)^2 = s^2 + t^2", "2*s*t"),
        ("norm(u - v)^2 = norm(u)^2 + 2*dot(u, v) + norm(v)^2", "-4*dot(u, v)"),
        ("dist(u, m)^2 = dist(u, v)^2/4 + s", "-s"),
        ("(A + B)*(A - B) = A*A - B*B", "B*A - A*B"),
        ("(u + v)^T*A*(u + v) = u^T*A*u + 2*u^T*A*v + v^T*A*v", "v^T*A*u - u^T*A*v"),
        ("sum((a[i] - s)^2 for i in 1..k) = sum(a[i]^2 - 2*s*a[i] for i in 1..k) + s^2", "k*s^2 - s^2"),
        ("exp(s)*(s + t)^9 + t/2 <= exp(s)*(s + t)^9 - t", "3*t/2"),
    ],
)
def test_the_difference_is_simplified_in_the_authors_notation(text, difference):
    first = differences(link(text), default_fuel())[0]
    assert (show(first.term), first.equation) == (difference, None)


@pytest.mark.parametrize(
    ("text", "difference"),
    [
        ("grad(u^T*A*u, u) = A*u + 2*A^T*u", "-A^T*u"),
        ("assume u = 2*v show dot(u, u) + s = 3*dot(v, v) + s", "dot(u, u)/4"),
    ],
)
def test_a_difference_that_was_fitted_to_values_comes_with_the_equation_to_prove(text, difference):
    step = link(text)
    first = differences(step, default_fuel())[0]
    assert show(first.term) == difference
    assert refute(step.scope, first.equation, default_fuel(), "quick") is None


@pytest.mark.parametrize("text", ["exp(s) = s", "dot(u, v) >= 0", "s = t or s > t", "{s} = {t}"])
def test_no_difference_is_given_where_nothing_cancels(text):
    assert differences(link(text), default_fuel()) == []


def test_an_expansion_equals_the_term_that_it_came_from():
    relations = [each for each, _ in labelled("refuted", "proved") if each.conclusion.op in (Op.EQUAL, Op.AT_MOST)]
    compared = 0
    for stated in relations[::2]:
        side = stated.conclusion.args[1]
        binders = tuple(entry for entry in stated.scope if isinstance(entry, Binder))
        sizes = {binder.symbol for binder in binders if binder.implicit}
        for depth in Depth:
            expander = Expander(depth, sizes, default_fuel())
            try:
                written = expander.write(expander.read(side))
            except Undecided:
                continue
            if written.number != 0 and not same(written, side):
                compared += 1
                equation = build.statement(Op.EQUAL, side, build.tidied(written))
                assert refute(binders, equation, default_fuel(), "quick") is None, show(equation)
    assert compared > 50


@pytest.mark.parametrize(
    ("text", "right", "description"),
    [
        ("(s - t)^2 = s^2 + 2*s*t + t^2", "= s^2 - 2*s*t + t^2", "change the sign of `2*s*t`"),
        ("grad(norm(u)^2, u) = u", "= 2*u", "multiply `u` by 2"),
        ("grad(s^7, s) = 6*s^6", "= 7*s^6", "multiply `6*s^6` by 7/6"),
        ("grad((t - s*t)^2, s) = t*(t - s*t)", "= -2*t*(t - s*t)", "multiply `t*(t - s*t)` by -2"),
        ("dot(u, v) = (norm(u + v)^2 - norm(u - v)^2)/2", "^2)/4", "divide `(norm(u + v)^2 - norm(u - v)^2)/2` by 2"),
        ("grad(dot(v, A*u), u) = A*v", "= A^T*v", "transpose `A`"),
        ("(A*B)^T = A^T*B^T", "= B^T*A^T", "exchange the factors of `A^T*B^T`"),
        ("grad(u^T*A*v, A) = v*u^T", "= u*v^T", "exchange the factors of `v*u^T`"),
        ("sum(x[i] - x[i - 1] for i in 1..k) = x[k] - x[1]", "= x[k] - x[0]", "write `x[0]` for `x[1]`"),
        ("dot(a, a) = sum(a[i]*a[j] for i in 1..k)", "a[i]*a[i] for i in 1..k)", "write `a[i]` for `a[j]`"),
        ("dot(a, a) = sum(a[i]^2 for i in 2..k)", "for i in 1..k)", "let i run over `1..k`"),
        ("sum(a[i] + s for i in 1..k) = sum(a[i] for i in 1..k) + s", "+ k*s", "multiply `s` by k"),
        ("norm(u - s*v)^2 = norm(u)^2 - 2*s*dot(u, v) + s*norm(v)^2", "+ s^2*norm(v)^2", "square `s`"),
        ("dot(u, u) = norm(u)", "= norm(u)^2", "square `norm(u)`"),
        ("2*s*t >= s^2 + t^2", "<= s^2 + t^2", "reverse the inequality: write `<=` for `>=`"),
        ("exp(s) > 1 + s", ">= 1 + s", "allow equality: write `>=` for `>`"),
    ],
)
def test_the_first_edit_undoes_the_slip(text, right, description):
    edit = next(small_edits(link(text), default_fuel()))
    assert edit.description == description
    assert show(edit.statement).endswith(right)
    assert counterexample(f"{HEADER} show {show(edit.statement)}", ["quick"]) is None


def test_a_side_of_an_inequality_is_not_negated_just_to_make_it_true():
    assert list(small_edits(link("assume s > 0 show norm(u - s*u)^2 <= norm(u)^2"), default_fuel())) == []


def test_no_edit_is_offered_where_none_holds():
    assert list(small_edits(link("exp(s + t) = exp(s) + exp(t) + a[1]*u[1]"), default_fuel())) == []


@pytest.mark.parametrize(
    "text",
    [
        "(A*B + u*v^T)^T*u/2 - -3*v = inv(A)*(2*s*u - B^T*v)",
        "sum(a[i]*t^(k - i)*x[i - 1][1] for i in 1..k if a[i] > 1) <= k - j*trace(A)/norm(u)^2",
        "forall i in 1..n: -A[i, 1]*exp(-s) < max(1, dist(u, v)) + 2^j",
    ],
)
def test_every_edit_means_what_its_printed_form_means(text):
    step = link(text)
    edits = [edit.statement for edit in rewrites(step.scope, step.statement, lambda site: None)]
    assert len(edits) > 20
    for statement in edits:
        assert show(link(show(statement)).statement).replace("(", "").replace(")", "") == (
            show(statement).replace("(", "").replace(")", "")
        )


def test_the_edits_in_the_manual_are_the_ones_offered():
    manual = (ROOT / "docs" / "counterexamples.md").read_text(encoding="utf-8")
    rows = re.findall(r'(?m)^\| [^|]+ \| `(.+? [>=]+ .+?)` \| `([^"]+?)` \|$', manual)
    assert len(rows) == 10
    assert [show(next(small_edits(link(wrong), default_fuel())).statement) for wrong, _ in rows] == [
        right for _, right in rows
    ]
