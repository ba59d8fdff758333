"""The normal form of terms with densities: variables are summed out, and then the assumed relations rewrite."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import product

from verify.kernel import calculus, integration, rules
from verify.kernel.arithmetic import (
    ZERO,
    add,
    exp,
    factors,
    log,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    square_root,
    subtract,
    summands,
)
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import TRUE, both, equal, indicator
from verify.kernel.integrals import CONVERGENCES
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, specialise
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.signs import show_all
from verify.prove.rewriting.simplify import simplify
from verify.prove.rewriting.steps import followed_by, in_parts, joined, replaced
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.parts import subterms
from verify.theories.densities.declared import densities_at, is_instance, matching
from verify.theories.densities.nests import TOTALS, Space, agreeing, flattened, inside, total_over
from verify.theories.derivatives.segments import places_in
from verify.theories.integrals.working import Work


def normal(work: Work, term: Term) -> Step | None:
    def change(context: Context, part: Term) -> Step | None:
        if part.op in CONVERGENCES or not part.args or not densities_at(work).occur_in(part):
            return None
        own = work.within(context)
        return own.once(("normal", part), lambda: followed_by(context, part, _one_step(own, part), change))

    def _one_step(own: Work, part: Term) -> Step | None:
        if part.op in TOTALS:
            return _of_a_total(own, part)
        return _at_top(own, part) or in_parts(own.context, part, change)

    return change(work.context, term)


def normalised(work: Work, term: Term) -> Term:
    return (normal(work, term) or (term,))[0]


def normal_fact(work: Work, fact: Theorem) -> Theorem:
    step = normal(work, fact.conclusion)
    return restate(step[0], fact, step[1]) if step else fact


def simplest(work: Work, body: Term) -> Step | None:
    """With the rewrites of the other theories too, which the search for a proof does not make under an integral."""
    first = normal(work, body)
    second = simplify(work.context, first[0] if first else body)
    return joined(body, first, second) if first and second else first or second


def _at_top(work: Work, term: Term) -> Step | None:
    densities = densities_at(work)
    if term.op == "differentiable" and densities.is_atom(inner := term.args[0].args[0]):
        return next(((TRUE, each) for each in densities.stating(term.op, inner) if each.conclusion is term), None)
    if term.op == "slope" and densities.is_atom(term.args[0].args[0]):
        return _differentiated(work, term, term, lambda atom: atom)
    if term.op == "sqrt" and densities.weight_of(term.args[0]) is term.args[0]:
        half = scale(log(term.args[0]), Fraction(1, 2))
        return exp(half), _root_of_exp(half)
    if densities.is_atom(term) and not densities.present(term):
        return next(((ZERO, each) for each in densities.stating("eq", term) if each.conclusion is equal(term)), None)
    for each in densities.relations if densities.is_atom(term) or densities.is_value(term) else ():
        values = is_instance(each, term)
        if values is not None and (guards := show_all(work.context, each.fact.guards_at(values))) is not None:
            return substitute(each.value, values), each.fact.body_at(values, guards)
    return None


@law
def _root_of_exp(half: Term) -> Theorem:
    square = exp(scale(half, 2))
    return by_arithmetic(equal(square_root(square), exp(half)), rules.root_law(square), rules.exp_sign(half))


def _of_a_total(work: Work, atom: Term) -> Step | None:
    spaces, body = flattened(work, atom)
    if total_over(spaces, body) is not atom:
        return None
    for space in reversed(spaces):
        others = [each for each in spaces if each is not space]
        whole = total_over([space], body)
        # An integral that cannot go innermost in the normal form needs Fubini's theorem.
        if total_over(others, whole) is atom and (step := _summed_out(work, others, space, body)):
            return total_over(others, step[0]), agreeing(work, others, whole, *step)
    step = simplest(inside(work, spaces), body)
    return step and (total_over(spaces, step[0]), agreeing(work, spaces, body, *step))


def _summed_out(work: Work, others: list[Space], space: Space, body: Term) -> Step | None:
    """By the sum rule, or by its derivative in a parameter."""
    densities, [(monomial, weight), *more] = densities_at(work), summands(body)
    moving = {atom: exponent for atom, exponent in factors(monomial) if space[0] in atom.free}
    value, slopes = monomial_of(moving), [atom for atom in moving if atom.op == "slope"]
    if more:
        return None
    if len(slopes) == 1 and value is multiply(slopes[0], exp(apply(slopes[0].args[0], slopes[0].args[1:2]))):
        whole = total_over([space], value)
        step = _differentiated(inside(work, others), whole, slopes[0], lambda atom: total_over([space], exp(atom)))
    else:
        step = densities.sum_rule(space, value) or _as_a_joint(inside(work, others), space, value)
    fixed = scale(monomial_of(dict(factors(monomial)) | dict.fromkeys(moving, 0)), weight)
    return step and (multiply(fixed, step[0]), rules.times_zero(step[1], fixed))


def _as_a_joint(work: Work, space: Space, value: Term) -> Step | None:
    """The factors may be what a relation makes of one marginal."""
    densities, inner = densities_at(work), inside(work, [space])
    for relation in [each for each in densities.relations if each.atom.op == "exp" and value.op == "times"]:
        values: dict[Term, Term] = {}
        for own, other in product(densities.atoms_in(relation.value), densities.atoms_in(value)):
            if densities.are_alike(own, other):
                values |= matching([each for each in relation.fact.variables if each in own.free], own, other) or {}
        if len(values) == len(relation.fact.variables):
            joint = substitute(relation.atom, values)
            rule, step = densities.sum_rule(space, joint), normal(inner, joint)
            if rule and step and space[0] not in (factor := multiply(value, reciprocal(step[0]))).free:
                same = agreeing(work, [space], joint, *step)
                reasons = [rules.times_zero(each, factor) for each in (same, rule[1])]
                found = multiply(rule[0], factor)
                return found, work.search.obvious(equal(total_over([space], value), found), *reasons)
    return None


def _differentiated(work: Work, term: Term, slope: Term, around: Callable[[Term], Term]) -> Step | None:
    """The term is the derivative of what is around the slope's function. That has a normal form all along a line."""
    curve, at, *entry = slope.args
    step, places = work.search.fresh("real"), places_in(at, slope)
    path = function(places, add(apply(at, places), multiply(step, indicator(both(*map(equal, places, entry))))))
    number = around(apply(curve, [path]))
    if (other := normal(work, number)) is None:
        return None
    gap = subtract(number, other[0])
    needed = calculus.smooth_at(gap, step, calculus.INTERCHANGE)
    rest, *same = normal(work, needed) or (needed,)
    if (met := work.plainly(rest)) is None:
        return None
    rate = calculus.derivative(gap, step)
    reasons = integration.no_slope(gap, step), work.search.generalise(step, other[1]), restate(needed, met, *same)
    rate, flat = substitute(rate, {step: ZERO}), specialise(restate(equal(rate), *reasons), {step: ZERO})
    in_range = {
        each: simplify(work.context, each)
        for each in subterms(rate)
        if each.op == "indicator" and each.free <= slope.free
    }
    if plain := replaced(rate, in_range):
        rate, flat = plain[0], work.search.obvious(equal(plain[0]), flat, plain[1])
    weight = dict(summands(rate)).get(term)
    return (subtract(term, scale(rate, 1 / Fraction(weight))), flat) if weight else None
