"""Quotients: cancelling, common denominators, and comparisons without denominators or roots."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.algebra import algebra
from verify.kernel.arithmetic import (
    ONE,
    add,
    combine,
    common_factors,
    factors,
    monomial_of,
    multiply,
    raised,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.formulas import at_least, both, compare, either, equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, monomial_sign, show_all, shows, sign_of, times
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import TRUTH, Step, equivalent, restate
from verify.prove.terms.parts import monomials
from verify.prove.terms.polynomials import divide, factor_atoms, multiple_of
from verify.theories.reals.lemmas import compare_squares, scaled_by_nonzero, scaled_by_positive

MOST_TERMS = 400  # in a comparison that is multiplied out


def cancels(context: Context, term: Term) -> Theorem | None:
    """That the term times its reciprocal is 1."""
    nonzero = shows(context, negate(equal(term)))
    return nonzero and restate(equal(multiply(term, reciprocal(term)), ONE), rules.reciprocal_law(term), nonzero)


def _atoms_with(number: Term, *ops: str) -> list[Term]:
    return [atom for atom in factor_atoms(number) if atom.op in ops]


def _around(number: Term, atom: Term) -> tuple[Term, Term]:
    """`slope` and `rest` such that number = slope*atom + rest, where only `slope` may still hold the atom."""
    return multiple_of(number, atom), combine(part for part in summands(number) if divide(part[0], atom) is None)


def as_one_quotient(context: Context, atom: Term) -> Step | None:
    """Brings a sum of quotients inside a function over one denominator, so that the function can split it."""
    [inner] = atom.args
    degrees: dict[Term, int] = {}
    for each, exponent in [pair for monomial in monomials(inner) for pair in factors(monomial)]:
        if each.op == "reciprocal":
            degrees[each] = max(degrees.get(each, 0), int(exponent))
    if not degrees or len(list(summands(inner))) == 1:
        return None
    nonzero = show_all(context, [negate(equal(each.args[0])) for each in degrees])

    def numerator(monomial: Term) -> Term:
        powers = dict(factors(monomial))
        missing = [raised(each.args[0], degree - powers.pop(each, 0)) for each, degree in degrees.items()]
        return multiply(monomial_of(powers), *missing)

    quotient = multiply(combine((numerator(monomial), c) for monomial, c in summands(inner)), monomial_of(degrees))
    same = algebra(equal(inner, quotient), nonzero) if nonzero is not None and quotient is not inner else None
    return replaced(atom, {inner: (quotient, same)}) if same else None


def _scaled(old: Term, new: Term, factor: Term, small: Term, large: Term, *reasons: Theorem) -> Step:
    """One comparison is of `small`, the other of `large`, which the reasons show to be factor*small."""
    law = scaled_by_nonzero if old.op == "eq" else scaled_by_positive
    return new, equivalent(old, new, law(factor, small, large), *reasons)


@extensions.polynomial_forms(10)
def without_denominator(context: Context, comparison: Term) -> Step | None:
    [number] = comparison.args
    for atom in _atoms_with(number, "reciprocal"):
        [denominator], (slope, rest) = atom.args, _around(number, atom)
        one, nonzero = cancels(context, denominator), shows(context, negate(equal(denominator)))
        if not one or not nonzero or len(rest.args) * len(denominator.args) > MOST_TERMS:
            continue
        sign = None if comparison.op == "eq" else sign_of(context, denominator)
        if comparison.op == "eq":
            extra, reasons = ONE, [nonzero]
        elif sign and sign.strict:
            extra, reasons = scale(ONE, sign.direction), [sign.theorem]
        else:
            extra, reasons = denominator, [nonzero, generic.square_sign(denominator)]
        cleared = multiply(extra, add(slope, multiply(denominator, rest)))
        same = rules.times_zero(one, multiply(extra, slope)) if one is not TRUTH else TRUTH
        new = compare(comparison.op, cleared)
        return _scaled(comparison, new, multiply(extra, denominator), number, cleared, same, *reasons)
    return None


@extensions.polynomial_forms(20)
def without_common_factor(context: Context, comparison: Term) -> Step | None:
    [number] = comparison.args
    size, shared, rest = common_factors(number)
    for atom, exponent in shared.items():
        factor = monomial_of({atom: exponent})
        sign = monomial_sign(context, factor)
        if sign and sign.strict and (rest is not ONE or len(shared) > 1):
            other = scale(multiply(rest, monomial_of(shared | {atom: 0})), size * sign.direction)
            reasons = sign.theorem, generic.weakened(sign.size)
            return _scaled(comparison, compare(comparison.op, other), sign.size, other, number, *reasons)
    return None


def _has_unlike_roots(number: Term, roots: tuple[str, ...]) -> bool:
    """Whether its square would still hold one."""
    own = {frozenset(atom for atom, _ in factors(each) if atom.op in roots) for each, _ in summands(number)}
    return len(own) > 1


def _sign_with_root(context: Context, number: Term, roots: tuple[str, ...]) -> Sign | None:
    """Of a multiple of a root, whose other factor may be a sum."""
    for atom in _atoms_with(number, *roots)[:1] if len(monomials(number)) > 1 else ():
        if (sign := sign_of(context, multiple_of(number, atom))) and (own := monomial_sign(context, atom)):
            return times(sign, own) if multiply(sign.term, atom) is number else None
    return sign_of(context, number)


@extensions.polynomial_forms(30)
def without_root(context: Context, comparison: Term, roots: tuple[str, ...] = ("norm", "sqrt")) -> Step | None:
    """Squares both sides, where that leaves no root behind."""
    [number] = comparison.args
    for atom in _atoms_with(number, *roots)[:1]:
        slope, rest = _around(number, atom)
        # A root's square stays where its argument may be negative, and squaring again would only raise it.
        if atom in factor_atoms(slope, rest) or _has_unlike_roots(slope, roots) or _has_unlike_roots(rest, roots):
            return None
        sign = _sign_with_root(context, multiply(slope, atom), roots)
        if sign is None or len(number.args) ** 2 > MOST_TERMS:
            return None
        root, other = sign.size, scale(rest, -sign.direction)
        gap = scale(subtract(multiply(root, root), multiply(other, other)), sign.direction)
        squares, same_side = compare(comparison.op, gap), at_least(other)
        known = shows(context, same_side)
        if not known and (own := _sign_with_root(context, other, roots)) and own.direction > 0:
            known = own.weak
        if known:
            new = squares
        elif sign.direction > 0 and comparison.op != "eq":
            new = either(negate(same_side), squares)  # a root is above any negative number
        else:
            new = both(same_side, squares)
        law = compare_squares(root, other)
        cases = [known] if known else []
        return new, context.search.obvious(equal(comparison, new), law, sign.theorem, *cases)
    return None
