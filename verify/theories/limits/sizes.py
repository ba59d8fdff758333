"""Factors that have a bound but no limit: a sine, a bounded sequence, a power whose base has no known sign."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, exp, log, multiply, power, scale, subtract
from verify.kernel.binders import built, over
from verify.kernel.formulas import at_least, both, greater, implies
from verify.kernel.limits import finite
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem
from verify.prove.extensions import ByTurn
from verify.prove.facts.generic import by_arithmetic, cited, law
from verify.prove.terms.derived import TRUTH, restate, split
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.polynomials import divide
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import Limit
from verify.theories.limits.terms import by_moving_part, other_factors
from verify.theories.matrices.citing import stated
from verify.theories.reals.lemmas import abs_bounds

Bound = tuple[Term, Theorem]  # a number, and that the term lies between it and its negative
bounds = ByTurn()  # (Finder, atom) -> Bound | None


def between(term: Term, bound: Term) -> Term:
    return both(at_least(bound, term), at_least(bound, scale(term, -1)))


@law
def _of_product(a: Term, b: Term, first: Term, second: Term) -> Theorem:
    said = between(multiply(a, b), multiply(first, second))
    return by_arithmetic(implies(both(between(a, first), between(b, second)), said))


def bounded_by(at: Finder, monomial: Term) -> Bound | None:
    """With a bound in the place of each factor that has one and no limit. None if there is no such factor."""
    rest, term, bound, proof = monomial, ONE, ONE, TRUTH
    for atom in other_factors(monomial):
        if at.x in atom.free and atom is not at.x and (own := at.remembered(bounds.first, atom)):
            law_ = _of_product(term, atom, bound, own[0])
            rest, term, bound = divide(rest, atom) or ONE, multiply(term, atom), multiply(bound, own[0])
            proof = restate(between(term, bound), law_, proof, own[1])
    if term is ONE:
        return None
    size, sized = _size(at, rest)
    whole = multiply(bound, size)
    return whole, restate(between(monomial, whole), _of_product(term, rest, bound, size), proof, sized)


def _size(at: Finder, term: Term) -> Bound:
    if known := at.show(at_least(term), work=0):
        return term, at.search.obvious(between(term, term), known)
    return absolute(term), restate(between(term, absolute(term)), abs_bounds(term))


def vanishing(at: Finder, term: Term) -> Limit | None:
    """Of a monomial whose bound tends to 0."""
    bound = bounded_by(at, term) if by_moving_part(term, at.x) == {term: ONE} else None
    limit = bound and at.limit(bound[0])
    limit = limit and at.tidied(limit)
    return at.like(term, limit, by=[bound[1]]) if bound and limit and limit.target == finite(ZERO) else None


@bounds(10)
def _of_power(at: Finder, atom: Term) -> Bound | None:
    if atom.op != "power" or at.x in atom.args[0].free or not (natural := at.holds(at_least(atom.args[1]))):
        return None
    base, times = atom.args
    size = absolute(base)
    if at.show(greater(ONE, size), abs_bounds(base), rules.abs_law(base)):
        ratio = scale(add(size, ONE), Fraction(1, 2))
    else:
        ratio = next(
            (each for each in (size, ONE) if at.show(both(greater(each), at_least(each, size)))), add(size, ONE)
        )
    fits = at.show(both(greater(ratio), at_least(ratio, size)), abs_bounds(base), rules.abs_law(base), *at.fixed.simple)
    bound, law_ = exp(multiply(times, log(ratio))), cited("power_bounded")(base, ratio, times)
    return (bound, restate(between(atom, bound), law_, fits, natural)) if fits else None


@bounds(20)
def _of_bounded_function(at: Finder, atom: Term) -> Bound | None:
    if atom.op == "indicator":
        return ONE, at.search.obvious(between(atom, ONE), rules.indicator_law(atom.args[0]))
    bound = {"sin": ONE, "cos": ONE, "arctan": add(ONE, ONE)}.get(atom.op)
    if bound is None or at.by_parts(atom):
        return None
    return (bound, proof) if (proof := at.show(between(atom, bound))) else None


@bounds(30)
def _of_inverse_factorial(at: Finder, atom: Term) -> Bound | None:
    if atom.op != "reciprocal" or atom.args[0].op != "factorial":
        return None
    [count] = atom.args[0].args
    bound, positive = exp(subtract(count, multiply(count, log(count)))), at.holds(greater(count))
    law_ = cited("factorial_outgrows_powers")(count)
    return (bound, at.search.obvious(between(atom, bound), law_, positive)) if positive else None


@bounds(35)
def _of_a_matrix_power(at: Finder, atom: Term) -> Bound | None:
    if atom.op != "matrix_power" or at.x in atom.args[0].free or at.x in free_in(atom.args[2:]):
        return None
    matrix, times, *_ = atom.args
    ranges, _ = opened(matrix, at.context.variables | atom.free)
    whole = over("array", ranges, built(atom.op, [matrix, times, *indices(ranges)]))
    laws = stated("opnorm_of_power", at.search, at.holds, A=matrix, k=times)
    entries = stated("opnorm_bounds_entries", at.search, at.holds, A=whole)
    size, bound = built("opnorm", [whole]), power(built("opnorm", [matrix]), times)
    inside = entries and at.show(between(atom, size), split(entries)[-1])
    return (bound, at.search.obvious(between(atom, bound), laws, *split(inside))) if laws and inside else None
