"""Sizes, roots, signs, indicators, and the larger or smaller of two numbers."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from verify.documents.source import Span
from verify.kernel.arithmetic import absolute, add, scale, subtract
from verify.kernel.formulas import at_least, choose, indicator
from verify.kernel.terms import Term
from verify.language.terms.context import Context
from verify.language.terms.shapes import fitted
from verify.language.theory.declaring import (
    SignOf,
    never_exact,
    new_function,
    no_need,
    not_negative,
    on_numbers,
    sign_of_argument,
)
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Expr, Type


def _larger(left: Term, right: Term) -> Term:
    if left.sort == right.sort == "int":
        return choose(at_least(left, right), left, right)
    return scale(add(left, right, absolute(subtract(left, right))), Fraction(1, 2))


def _as_argument_or_zero(term: Expr, of: SignOf) -> int:
    return max(of(term.args[0]), 0)


def _of_a_statement(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
    return [fitted(args[0], TRUTH, context, "the argument of `indicator`")], INTEGER


OPERATORS = [
    new_function(
        "abs(x in Real)",
        gives=None,
        exactly=never_exact,
        needs="true",
        sign=_as_argument_or_zero,
        # Odd even at 0: the normal form picks `abs(a)` or `abs(-a)` by names, which a slope must not show.
        derivative="indicator(x >= 0) - indicator(x <= 0)",
        continuous="true",
        differentiable="x != 0",
        latex=("abs",),
        typeset=("fenced", "||"),
        sympy="Abs",
    ),
    new_function(
        "sqrt(x in Real)",
        gives=REAL,
        exactly=never_exact,
        needs="x >= 0",
        sign=_as_argument_or_zero,
        derivative="1/(2*sqrt(x))",
        continuous="true",
        differentiable="x > 0",
        latex=("sqrt",),
        typeset=("root", ""),
        sympy="sqrt",
    ),
    on_numbers(
        "sign(x in Real)",
        gives=INTEGER,
        means="if x > 0 then 1 else if x < 0 then -1 else 0",
        needs="true",
        sign=sign_of_argument,
        latex=("sign", "sgn"),
        typeset=("word", "sign"),
        sympy="",
    ),
    Operator(
        name="indicator",
        form="indicator(P)",
        shape=_of_a_statement,
        needs=no_need,
        sign=not_negative,
        lower=lambda lowering, term, env, _: indicator(lowering.at(term.args[0], env)),
        latex=("𝟙",),
        typeset=("word", "𝟙"),
        sympy="",
    ),
    on_numbers(
        "max(a in Real, b in Real)",
        gives=None,
        means=_larger,
        needs="true",
        sign=lambda term, of: max(map(of, term.args)),
        latex=("max",),
        typeset=("word", "max"),
        sympy="",
    ),
    on_numbers(
        "min(a in Real, b in Real)",
        gives=None,
        means=lambda a, b: subtract(add(a, b), _larger(a, b)),
        needs="true",
        sign=lambda term, of: min(map(of, term.args)),
        latex=("min",),
        typeset=("word", "min"),
        sympy="",
    ),
]
