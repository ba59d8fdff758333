"""Laws by which one term is integrable since others are, and bounds on the size of a term."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import (
    ONE,
    absolute,
    add,
    constant,
    exp,
    factors,
    multiply,
    power,
    reciprocal,
    scale,
    square_root,
    subtract,
    summands,
)
from verify.kernel.formulas import at_least, both, equal, implies, negate
from verify.kernel.outcomes import integrable
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts import generic
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.generic import by_arithmetic
from verify.prove.facts.matching import index_instances
from verify.prove.facts.search import fallible
from verify.prove.lemmas.tagged import bounds_on
from verify.prove.terms.derived import restate, split
from verify.prove.terms.parts import COMPARISONS, literals
from verify.prove.terms.polynomials import linear_in
from verify.theories.probability.knowledge import stated
from verify.theories.probability.outcome import INNER, always, random_law

Bound = tuple[Term, Theorem]  # a size that is not random, and that the term lies within it


def finite(body: Term) -> Term:
    return integrable(INNER, body)


def combined(*parts: tuple[Term, Term, Theorem]) -> Theorem:
    """From factors and integrable terms."""
    law = expectations.integrable_combination(INNER, [part[:2] for part in parts])
    return restate(finite(add(*[multiply(factor, term) for factor, term, _ in parts])), law, *[p[2] for p in parts])


def lies_within(body: Term, size: Term) -> Term:
    return both(at_least(size, body), at_least(size, scale(body, -1)))


def _dominated(body: Term, bound: Theorem, size: Term, *reasons: Theorem) -> Theorem:
    """For a law. `bound` says that `size` is integrable."""
    parts = [
        size,
        *[
            atom.args[0]
            for each in (body, absolute(size))
            for m, _ in summands(each)
            for atom, _ in factors(m)
            if atom.op == "abs"
        ],
    ]
    there = by_arithmetic(lies_within(body, absolute(size)), *map(rules.abs_law, parts), *reasons)
    return restate(finite(body), expectations.dominated(INNER, body, size), bound, always(there))


def _given(*terms: Term) -> list[tuple[Term, Term, Theorem]]:
    return [(ONE, term, assume(finite(term))) for term in terms]


@random_law
def product_of_squares(a: Term, b: Term) -> Theorem:
    squares = multiply(a, a), multiply(b, b)
    return _dominated(multiply(a, b), combined(*_given(*squares)), add(*squares))


@random_law
def surely_equal(a: Term, b: Term) -> Theorem:
    return _dominated(b, assume(finite(a)), a, assume(equal(a, b)))


@random_law
def same_size(a: Term, b: Term) -> Theorem:
    """|a|·b, from a·b."""
    return _dominated(multiply(absolute(a), b), assume(finite(multiply(a, b))), multiply(a, b))


@random_law
def below_in_size(a: Term, b: Term) -> Theorem:
    return _dominated(a, assume(finite(b)), b, assume(lies_within(a, b)))


@random_law
def bounded_factor(a: Term, b: Term, c: Term) -> Theorem:
    bound = combined((c, b, assume(finite(b))))
    return _dominated(multiply(a, b), bound, multiply(c, b), *split(assume(lies_within(a, c))))


@random_law
def scaled_back(a: Term, c: Term) -> Theorem:
    multiple = multiply(c, a)
    back = combined((reciprocal(c), multiple, assume(finite(multiple))))
    same = by_arithmetic(equal(multiply(reciprocal(c), multiple), a), rules.reciprocal_law(c), assume(negate(equal(c))))
    return restate(finite(a), surely_equal(multiply(reciprocal(c), multiple), a), back, always(same))


@cache
def lower_power(low: int, high: int) -> Callable[..., Theorem]:
    @random_law
    def law(a: Term) -> Theorem:
        big = power(a, constant(high))
        size = add(ONE, absolute(big))
        bound = combined(
            (ONE, ONE, restate(finite(ONE))), (ONE, absolute(big), _dominated(absolute(big), assume(finite(big)), big))
        )
        return _dominated(power(a, constant(low)), bound, size, rules.abs_law(a))

    return law


@random_law
def root_of_integrable(a: Term) -> Theorem:
    root = square_root(a)
    bound = combined((ONE, ONE, restate(finite(ONE))), *_given(a))
    return _dominated(root, bound, add(ONE, a), rules.root_law(a), assume(at_least(a)))


@generic.law
def _product_bound(a: Term, b: Term, c: Term, d: Term) -> Theorem:
    return by_arithmetic(
        implies(both(lies_within(a, c), lies_within(b, d)), lies_within(multiply(a, b), multiply(c, d)))
    )


@generic.law
def _between(a: Term, low: Term, high: Term) -> Theorem:
    said = implies(both(at_least(a, low), at_least(high, a)), lies_within(a, add(absolute(low), absolute(high))))
    return by_arithmetic(said, rules.abs_law(low), rules.abs_law(high))


@generic.law
def _own_size(a: Term) -> Theorem:
    return by_arithmetic(lies_within(a, absolute(a)), rules.abs_law(a))


@generic.law
def _exp_bound(a: Term, c: Term) -> Theorem:
    reasons = rules.exp_series(subtract(c, a), 1), rules.exp_sign(a)
    return by_arithmetic(implies(at_least(c, a), lies_within(exp(a), exp(c))), *reasons)


@remembered
@fallible
def bound_on(context: Context, term: Term) -> Bound | None:
    """The context is one at INNER."""
    if INNER not in term.free:
        return absolute(term), _own_size(term)
    if term.op == "add":
        parts = [(weight, found) for each, weight in summands(term) if (found := bound_on(context, each))]
        size = add(*[scale(found[0], abs(weight)) for weight, found in parts])
        reasons = [each for _, found in parts for each in split(found[1])]
        return _shown(context, term, size, reasons) if len(parts) == len(term.args) else None
    if term.op == "times" and (len(term.args) > 1 or term.args[0].op != "exp"):
        return _of_product(context, [each for atom, e in factors(term) for each in _repeated(atom, e)])
    if term.op in ("times", "exp"):
        [(atom, weight)] = factors(term)
        inner = bound_on(context, scale(atom.args[0], weight))
        return inner and (
            exp(inner[0]),
            restate(lies_within(term, exp(inner[0])), _exp_bound(scale(atom.args[0], weight), inner[0]), inner[1]),
        )
    if term.op == "indicator":
        return _shown(context, term, ONE, [])
    if term.op == "abs" and (inner := bound_on(context, term.args[0])):
        return _shown(context, term, inner[0], [*split(inner[1]), rules.abs_law(term.args[0])])
    return _from_the_facts(context, term)


def _repeated(atom: Term, exponent: Rational) -> list[Term]:
    return [exp(scale(atom.args[0], exponent))] if atom.op == "exp" else [atom] * int(exponent)


def _shown(context: Context, term: Term, size: Term, reasons: list[Theorem]) -> Bound | None:
    proof = context.search.linear(lies_within(term, size), reasons)
    return (size, proof) if proof else None


def _of_product(context: Context, parts: list[Term]) -> Bound | None:
    first, rest = bound_on(context, parts[0]), multiply(*parts[1:])
    if first is None or (second := bound_on(context, rest)) is None:
        return None
    size = multiply(first[0], second[0])
    law = _product_bound(parts[0], rest, first[0], second[0])
    return size, restate(lies_within(multiply(*parts), size), law, first[1], second[1])


def _from_the_facts(context: Context, atom: Term) -> Bound | None:
    """The sum of the sizes of all that the atom is compared with is a bound, if any of them is."""
    facts = [fact for said, fact in context.facts.items() if INNER in said.free and said.op != "forall"]
    general = [each for each in context.universals if INNER in each.body.free]
    facts += filter(None, (stated(context, *each) for each in index_instances(general, [atom])))
    facts += [part for law in bounds_on(context, [atom], set()) for part in split(law)]
    ends, reasons = [], []
    for fact in facts:
        for said in (each for each in literals(fact.conclusion) if each.op in COMPARISONS):
            parts = linear_in(said.args[0], atom) or linear_in(said.args[0], absolute(atom))
            if parts and not parts[0].free and INNER not in parts[1].free:
                ends.append(multiply(parts[1], reciprocal(parts[0])))
                reasons.append(fact)
    if not ends:
        return None
    reasons += [part for each in (atom, *ends) for part in split(_own_size(each))]
    return _shown(context, atom, add(*map(absolute, dict.fromkeys(ends))), reasons)
