"""Products of roots and powers of e, as bodies and values often are. Two such are compared by their logarithms."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    combine,
    common_factors,
    exp,
    factors,
    log,
    monomial_of,
    multiply,
    scale,
    square_root,
    subtract,
    summands,
)
from verify.kernel.formulas import at_least, both, equal, greater, implies
from verify.kernel.integrals import Domain
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.parts import atoms, deep_atoms, monomials, unique
from verify.prove.terms.polynomials import exp_part, positive_part
from verify.theories.exp_log.lemmas import exp_increasing, exp_log
from verify.theories.integrals.evaluating import Found, by_equal_body, evaluated, methods
from verify.theories.integrals.shapes import HALF
from verify.theories.integrals.working import SHARE, Work
from verify.theories.limits.terms import exponent_of


@law
def _by_logs(a: Term, b: Term) -> Theorem:
    said = implies(both(greater(a), greater(b), equal(log(a), log(b))), equal(a, b))
    return by_arithmetic(said, exp_log(a), exp_log(b), exp_increasing(log(a), log(b)))


@law
def _exp_of_zero(a: Term) -> Theorem:
    return by_arithmetic(implies(equal(a), equal(exp(a), ONE)), exp_increasing(a, ZERO))


@law
def _root_of_a_multiple(a: Term, half: Term) -> Theorem:
    whole = multiply(a, exp(scale(half, 2)))
    said = implies(at_least(a), equal(square_root(whole), multiply(square_root(a), exp(half))))
    return by_arithmetic(said, rules.root_law(a), rules.root_law(whole), rules.exp_sign(half))


@methods(12)
def _out_of_a_root(work: Work, domain: Domain, body: Term) -> Found | None:
    """A power of e leaves a square root."""
    roots = [each for each in deep_atoms(body) if each.op == "sqrt" and each.args[0].op != "add"]
    for root in [each for each in roots if domain.point in exp_part(each.args[0]).free][:1]:
        half = scale(exponent_of(root.args[0]), HALF)
        rest = multiply(root.args[0], exp(scale(half, -2)))
        same = work.inside(domain).met(_root_of_a_multiple(rest, half))
        step = same and replaced(body, {root: (multiply(square_root(rest), exp(half)), same)})
        return by_equal_body(work, domain, body, step, evaluated(work, domain, step[0])) if step else None
    return None


@methods(12)
def _even_power_of_a_negative(work: Work, domain: Domain, body: Term) -> Found | None:
    for atom, times in factors(body) if body.op != "add" else ():
        if atom.op == "power" and times >= 2 and (negative := work.inside(domain).plainly(greater(ZERO, atom.args[0]))):
            size, rest = (
                exp(multiply(atom.args[1], log(absolute(atom.args[0])))),
                monomial_of(dict(factors(body)) | {atom: times - 2}),
            )
            same = work.search.obvious(equal(absolute(atom), size), rules.power_law(*atom.args), negative)
            step = multiply(rest, size, size), rules.times_zero(same, multiply(rest, add(absolute(atom), size)))
            return by_equal_body(work, domain, body, step, evaluated(work, domain, step[0]))
    return None


def _with_one_exponent(work: Work, goal: Goal, number: Term, first: Term, second: Term) -> Theorem | None:
    """The two exponents are equal, apart from their logarithms."""
    gap = subtract(exponent_of(first), exponent_of(second))
    gap = combine(part for part in summands(gap) if all(atom.op != "log" for atom in atoms(part[0])))
    if gap is ZERO or not (same := work.show(equal(gap))):
        return None
    part = combine(each for each in summands(number) if exp_part(each[0]) is first)
    smaller = multiply(part, exp(scale(gap, -1)))
    proof = by_products(goal.showing(equal(number, subtract(part, smaller))), work.prove)
    return proof and work.search.obvious(
        goal.statement, proof, rules.times_zero(detach(_exp_of_zero(gap), same), smaller)
    )


def by_products(goal: Goal, prove: Prove) -> Theorem | None:
    """Or in any other way."""
    if goal.statement.op != "eq":
        return prove(goal)
    work, [number] = Work.on(goal, prove), goal.statement.args
    growths = unique(exp_part(monomial) for monomial, _ in summands(number))
    with goal.search.share(SHARE):
        if len(growths) == 2 and (proof := _with_one_exponent(work, goal, number, *growths)):
            return proof
    _, shared, rest = common_factors(number)
    if factor := next((each for each in shared if not work.plainly(greater(each))), None):
        with goal.search.share(SHARE):
            smaller = multiply(rest, monomial_of(shared | {factor: 0}))
            if rest is not ONE and (proof := by_products(goal.showing(equal(smaller)), prove)):
                return restate(goal.statement, rules.times_zero(proof, monomial_of({factor: shared[factor]})))
    left = positive_part(number)
    right = subtract(left, number)
    is_a_product = len(monomials(number)) <= 2 and any(each.op in ("exp", "sqrt") for each in deep_atoms(number))
    with goal.search.share(SHARE):
        positive = work.plainly(both(greater(left), greater(right))) if is_a_product else None
        if positive and (same := work.show(equal(log(left), log(right)))):
            return restate(goal.statement, _by_logs(left, right), positive, same)
    return prove(goal)
