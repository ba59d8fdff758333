"""Rewrites that need a condition, made wherever the context shows it: also under sums and inside functions."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import floor

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    factors,
    monomial_of,
    multiply,
    raised,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import substitute
from verify.kernel.formulas import TRUE, at_least, equal, greater, negate
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, discharge, rewrite
from verify.prove.context import Context, RangeStyle, remembered
from verify.prove.derived import Step, detach, restate
from verify.prove.indexing import is_opened, openings
from verify.prove.logarithms import product_as_exp, split_logarithm, split_power, split_root, without_logarithm
from verify.prove.parts import COMPARISONS, CONNECTIVES, head_of, is_closed, size, subterms
from verify.prove.quotients import as_one_quotient, cancels, without_common_factor, without_denominator, without_root
from verify.prove.ranges import restyled, widened
from verify.prove.rewriting import Rewrite, followed_by, in_parts, replaced, rewritten
from verify.prove.search import fallible
from verify.prove.signs import shows, sign_of
from verify.prove.stating import stated_at
from verify.prove.symmetry import ordered_entry, ordered_sum

_PLAIN = RangeStyle()
_CONDITIONAL = {"indicator", "abs", "reciprocal", "sqrt", "log", "power", "prod", "slope", "inverse"}
_NOT_POLYNOMIAL = {"indicator", "abs", "reciprocal", "sqrt", "log", "power", "exp"}


def simplify(context: Context, term: Term) -> Step | None:
    if is_conditional(term) or _has_a_rewrite(context, term) or (term.height and context.style != _PLAIN):
        return _simplified(context, term)
    return None


def _has_a_rewrite(context: Context, term: Term) -> bool:
    for rewrites in (context.equations, context.symmetric, context.two_valued):
        for each in rewrites:
            if head_of(each.atom) in term.free:
                return True
    return False


def simplified(context: Context, term: Term) -> Term:
    return (simplify(context, term) or (term,))[0]


def simplified_openings(context: Context, atom: Term, most: int = 3) -> Iterator[tuple[tuple[Range, ...], Term]]:
    """Opening a sum can leave the sums inside it with symmetric matrices in the wrong order."""
    for ranges, body in openings(atom, context.variables, most):
        yield ranges, simplified(context.under(ranges), body) if context.symmetric or is_conditional(body) else body


def simplify_fact(context: Context, fact: Theorem) -> Theorem:
    return rewritten(context, fact, simplify)


@lru_cache(maxsize=1 << 15)
def is_conditional(term: Term) -> bool:
    is_triangular = term.op == "sum" and any(not is_closed(end) or is_opened(end) for end in term.limits)
    return is_triangular or term.op in _CONDITIONAL or any(map(is_conditional, term.args + term.limits))


@remembered
@fallible
def _simplified(context: Context, term: Term) -> Step | None:
    context.search.spend(20 if term.bound else 0)
    if context.style.written_out:
        step = restyled(context, term) or in_parts(context, term, simplify)
    else:
        step = in_parts(context, term, simplify) or restyled(context, term)
    return followed_by(context, term, step or _at_top(context, term), simplify)


@remembered
@fallible
def polynomial_form(context: Context, statement: Term) -> Step | None:
    """The statement with denominators cleared, roots squared away and positive factors cancelled, as far as can be."""
    if statement.op in CONNECTIVES or statement.op == "forall":
        return in_parts(context, statement, polynomial_form)
    if statement.op not in COMPARISONS:
        return None
    context.search.spend(10 * size(statement))
    for change in (without_denominator, without_common_factor, without_root, without_logarithm):
        if step := change(context, statement):
            return followed_by(context, statement, followed_by(context, statement, step, simplify), polynomial_form)
    return None


def _at_top(context: Context, term: Term) -> Step | None:
    step = _by_equation(context, term) or (_by_two_values(context, term) if term.op in _NOT_POLYNOMIAL else None)
    return step or (_RULES[term.op](context, term) if term.op in _RULES else None)


def _by_equation(context: Context, term: Term) -> Step | None:
    for equation in context.equations if term.op in ("variable", "apply") else ():
        if found := stated_at(context, equation.fact, equation.atom, term):
            return substitute(equation.value, found[0]), found[1]
    return None


def _two_values(context: Context, atom: Term) -> tuple[Term, Term, Theorem] | None:
    for each in context.two_valued:
        if found := stated_at(context, each.fact, each.atom, atom):
            return constant(each.values[0]), constant(each.values[1]), found[1]
    return None


def _by_two_values(context: Context, term: Term) -> Step | None:
    """Any function of a term with two values is the line through its two results."""
    for atom in subterms(term) if context.two_valued else ():
        if atom.op in ("variable", "apply") and is_closed(atom) and (found := _two_values(context, atom)):
            return _interpolated(term, atom, *found)
    return None


def _interpolated(term: Term, atom: Term, first: Term, second: Term, cases: Theorem) -> Step:
    ends = [substitute(term, {atom: value}) for value in (first, second)]
    slope = multiply(subtract(ends[1], ends[0]), reciprocal(subtract(second, first)))
    line = add(ends[0], multiply(slope, subtract(atom, first)))
    gap, proofs = subtract(term, line), []
    for value in (first, second):
        case = equal(atom, value)
        proofs.append(discharge(case, rewrite(gap, {atom: (value, assume(case))})))
    return line, restate(equal(term, line), cases, *proofs)


def _indicator(context: Context, atom: Term) -> Step | None:
    for value, condition in ((ONE, atom.args[0]), (ZERO, negate(atom.args[0]))):
        if known := shows(context, condition):
            return value, context.search.obvious(equal(atom, value), known)
    return None


def _absolute(context: Context, atom: Term) -> Step | None:
    sign = sign_of(context, atom.args[0])
    return (sign.size, restate(equal(atom, sign.size), rules.abs_law(sign.size), sign.weak)) if sign else None


def _known_powers(context: Context, monomial: Term) -> Iterator[tuple[Term, Term, Theorem]]:
    """Divisors of the monomial that equal something simpler."""
    powers = dict(factors(monomial))
    for atom, exponent in powers.items():
        inner = atom.args[0] if atom.args else atom
        if atom.op == "reciprocal" and inner in powers and (law := cancels(context, inner)):
            yield multiply(atom, inner), ONE, law
        elif atom.op == "sqrt" and exponent >= 2 and (allowed := shows(context, at_least(inner), harder=True)):
            square = multiply(atom, atom)
            yield square, inner, restate(equal(square, inner), rules.root_law(inner), allowed)
        elif atom.op == "exp" and inner.op == "log" and floor(exponent) != 0:
            yield from _exp_of_log(context, atom, exponent > 0)
        elif atom.op == "indicator" and (step := _by_two_values(context, atom)):
            yield atom, *step
        elif exponent >= 2 and atom.op in ("variable", "apply") and (found := _two_values(context, atom)):
            yield multiply(atom, atom), *_interpolated(multiply(atom, atom), atom, *found)


def _exp_of_log(context: Context, atom: Term, upright: bool) -> Iterator[tuple[Term, Term, Theorem]]:
    [base] = atom.args[0].args
    if positive := shows(context, greater(base), harder=True):
        law = detach(rules.log_law(base), positive)
        if upright:
            yield atom, base, law
        elif step := replaced(raised(atom, -1), {atom: (base, law)}):
            yield raised(atom, -1), *step


def _monomial(context: Context, monomial: Term) -> Step | None:
    for divisor, value, law in _known_powers(context, monomial):
        powers = dict(factors(monomial))
        rest = monomial_of(powers | {atom: powers[atom] - exponent for atom, exponent in factors(divisor)})
        if law.conclusion.op == "eq":
            return multiply(rest, value), rules.times_zero(law, rest)
    return None


def _slope(context: Context, atom: Term) -> Step | None:
    law = rules.slope_law(atom)
    condition, equation = law.conclusion.args if law.conclusion.op == "implies" else (TRUE, law.conclusion)
    weight = dict(summands(equation.args[0])).get(atom) if equation.op == "eq" else None
    value = weight and subtract(atom, scale(equation.args[0], 1 / Fraction(weight)))
    if not value or atom in subterms(value):
        return None
    allowed = shows(context, condition, harder=True)
    return (value, detach(law, allowed)) if allowed else None


_RULES: dict[str, Rewrite] = {
    "indicator": _indicator,
    "abs": _absolute,
    "times": _monomial,
    "exp": _monomial,
    "reciprocal": as_one_quotient,
    "log": split_logarithm,
    "sqrt": split_root,
    "power": split_power,
    "prod": product_as_exp,
    "sum": lambda context, atom: widened(context, atom) or ordered_sum(context, atom),
    "apply": ordered_entry,
    "inverse": ordered_entry,
    "slope": _slope,
}
