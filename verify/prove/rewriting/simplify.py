"""Rewrites that need a condition, made wherever the context shows it: also under sums and inside functions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    subtract,
)
from verify.kernel.binders import substitute
from verify.kernel.formulas import equal, negate
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem, assume, discharge, rewrite
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.rewriting.stating import stated_at
from verify.prove.rewriting.steps import followed_by, in_parts, rewritten
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import is_opened
from verify.prove.terms.parts import (
    COMPARISONS,
    CONNECTIVES,
    head_of,
    is_closed,
    size,
    subterms,
)

Powers = Mapping[Term, Rational]
Divisor = tuple[Term, Term, Theorem]

_EVERYWHERE = ("times", "exp", "sum", "apply", "variable")  # too common to be a reason to look for a rewrite


def simplify(context: Context, term: Term) -> Step | None:
    if is_conditional(term) or _has_a_rewrite(context, term) or (term.height and context.style):
        return _simplified(context, term)
    return None


def _has_a_rewrite(context: Context, term: Term) -> bool:
    for rewrites in (context.equations, context.symmetric, context.two_valued):
        for each in rewrites:
            if head_of(each.atom) in term.free:
                return True
    return not context.rewritten.isdisjoint(term.free)


def simplified(context: Context, term: Term) -> Term:
    return (simplify(context, term) or (term,))[0]


def by_simplifying(context: Context, condition: Term) -> Theorem | None:
    """A side condition, as it stands or once it is simplified."""
    if (proof := shows(context, condition)) or not (step := simplify(context, condition)):
        return proof
    return (proof := shows(context, step[0])) and restate(condition, proof, step[1])


def simplify_fact(context: Context, fact: Theorem) -> Theorem:
    return rewritten(context, fact, simplify)


@lru_cache(maxsize=1 << 15)
def is_conditional(term: Term) -> bool:
    is_triangular = term.op == "sum" and any(not is_closed(end) or is_opened(end) for end in term.limits)
    has_rewrites = (term.op in extensions.rewrites or term.op in extensions.divisors) and term.op not in _EVERYWHERE
    return is_triangular or has_rewrites or any(map(is_conditional, term.args + term.limits))


@remembered
@fallible
def _simplified(context: Context, term: Term) -> Step | None:
    context.search.spend(20 if term.bound else 0)
    step = in_parts(context, term, simplify) or (context.style(context, term) if context.style else None)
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
    step = extensions.polynomial_forms.first(context, statement)
    return followed_by(context, statement, followed_by(context, statement, step, simplify), polynomial_form)


def _at_top(context: Context, term: Term) -> Step | None:
    return _by_equation(context, term) or extensions.rewrites.first(context, term)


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


@extensions.rewrites("indicator")
def _indicator(context: Context, atom: Term) -> Step | None:
    for value, condition in ((ONE, atom.args[0]), (ZERO, negate(atom.args[0]))):
        if known := shows(context, condition):
            return value, context.search.obvious(equal(atom, value), known)
    return None


@extensions.divisors("indicator")
def _switched_by_two_values(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    step = _by_two_values(context, atom)
    return step and (atom, *step)


@extensions.divisors("variable", "apply")
def _square_of_two_values(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    found = _two_values(context, atom) if powers[atom] >= 2 else None
    return found and (multiply(atom, atom), *_interpolated(multiply(atom, atom), atom, *found))


@extensions.rewrites("times", "exp")
def _monomial(context: Context, monomial: Term) -> Step | None:
    """Replaces a divisor that equals something simpler."""
    powers = dict(factors(monomial))
    for divisor, value, law in filter(None, (extensions.divisors.first(context, atom, powers) for atom in powers)):
        rest = monomial_of(powers | {atom: powers[atom] - exponent for atom, exponent in factors(divisor)})
        if law.conclusion.op == "eq":
            return multiply(rest, value), rules.times_zero(law, rest)
    return None
