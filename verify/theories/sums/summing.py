"""From what holds at each index to what holds of a sum, and back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from inspect import signature
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, factors, monomial_of, multiply, scale, subtract, summands
from verify.kernel.binders import apply, for_each, function, total
from verify.kernel.formulas import FALSE, at_least, equal, greater, implies, within
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, assume, congruence, discharge, specialise
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic
from verify.prove.facts.throughout import at_indices, each_of, for_each_proof, throughout
from verify.prove.rewriting.simplify import is_conditional, simplified
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import ends, indices, openings
from verify.prove.terms.parts import monomials, unique
from verify.prove.terms.polynomials import exact_quotient


def summed_sign(context: Context, ranges: Sequence[Range], body: Term, nonnegative: Theorem) -> Theorem:
    """That the sum is at least 0, and at least each term."""
    return rules.sum_sign(ranges, body, context.search.release(nonnegative, indices(ranges)))


def summed_zero(context: Context, ranges: Sequence[Range], body: Term, vanishes: Theorem) -> Theorem:
    return congruence("sum", ranges, [body], [ZERO], context.search.release(vanishes, indices(ranges)))


def summed_strictly(context: Context, ranges: Sequence[Range], body: Term, positive: Theorem) -> Theorem:
    """A sum of positive terms is positive if its ranges are not empty."""
    law = _positive_terms(ranges, body)
    return restate(
        implies(_inhabited(ranges), greater(total(ranges, body))), law, for_each_proof(context, ranges, positive)
    )


def unit_weights(context: Context, each: Range, taken: frozenset[Term]) -> Iterator[tuple[Term, Theorem]]:
    """Terms whose sum over the range is known to be 1."""
    for statement, fact in context.facts.items():
        sums = [atom for atom in monomials(statement) if atom.op == "sum"] if statement.op == "eq" else []
        if len(sums) == 1 and statement is equal(sums[0], ONE):
            yield from ((body, fact) for (own,), body in openings(sums[0], taken, 1) if own == each)


def sum_law(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """A law about any terms under any ranges. It is proved once for each number of indices."""
    names = list(signature(proof).parameters)[1:]

    @cache
    def general(depth: int) -> tuple[list[Term], Theorem]:
        ranges = [Range(*[variable(f"law'{part}{k}", "int") for part in ("i", "low", "high")]) for k in range(depth)]
        heads = [variable(f"law'{name}", (("int",) * depth, "real")) for name in names]
        return [*ends(ranges), *heads], proof(ranges, *[apply(head, indices(ranges)) for head in heads])

    def instance(ranges: Sequence[Range], *bodies: Term) -> Theorem:
        variables, theorem = general(len(ranges))
        values = [*ends(ranges), *[function(indices(ranges), body) for body in bodies]]
        return specialise(theorem, dict(zip(variables, values, strict=True)))

    return instance


def _inhabited(ranges: Sequence[Range]) -> Term:
    return within(each._replace(variable=each.low) for each in ranges)


def term_bound(ranges: Sequence[Range], body: Term, nonnegative: Theorem) -> Theorem:
    """That the sum is at least its term at the indices, which are assumed in range."""
    bound = at_least(total(ranges, body), body)
    return at_indices(restate(for_each(ranges, bound), rules.sum_sign(ranges, body, nonnegative)), ranges, bound)


@sum_law
def _positive_terms(ranges: Sequence[Range], a: Term) -> Theorem:
    positive = each_of(ranges, greater(a))
    there = supposing(
        within(ranges), by_arithmetic(greater(total(ranges, a)), term_bound(ranges, a, positive), positive)
    )
    return discharge(for_each(ranges, greater(a)), specialise(there, {each.variable: each.low for each in ranges}))


@sum_law
def positively_weighted(ranges: Sequence[Range], weight: Term, a: Term) -> Theorem:
    """If no weight is negative and each `a` is positive, weights of positive sum give a positive weighted sum."""
    conditions = at_least(weight), greater(a)
    known, weighted = [each_of(ranges, each) for each in conditions], multiply(weight, a)
    denial = assume(at_least(ZERO, total(ranges, weighted)))
    bound = term_bound(ranges, weighted, by_arithmetic(at_least(weighted), *known))
    opposite = scale(weight, -1)
    none = rules.sum_sign(ranges, opposite, by_arithmetic(at_least(opposite), bound, denial, *known))
    theorem = restate(
        greater(total(ranges, weighted)),
        discharge(denial.conclusion, restate(FALSE, none, assume(greater(total(ranges, weight))))),
    )
    for hypothesis in (greater(total(ranges, weight)), *[for_each(ranges, each) for each in conditions]):
        theorem = discharge(hypothesis, theorem)
    return theorem


@sum_law
def vanishes_with_squares(ranges: Sequence[Range], a: Term) -> Theorem:
    """Each term is 0, or the sum of their squares is positive."""
    square = multiply(a, a)
    denial = assume(at_least(ZERO, total(ranges, square)))
    zero = by_arithmetic(equal(a), term_bound(ranges, square, rules.square(a)), denial)
    return discharge(denial.conclusion, throughout(ranges, zero))


def as_one_sum(context: Context, number: Term) -> Iterator[tuple[Range, Term]]:
    """Ways to write most of the number as a sum over one range."""
    ways: dict[Range, dict[Term, list[Term]]] = {}
    for monomial, weight in summands(number):
        powers = dict(factors(monomial))
        for atom in [each for each in powers if each.op == "sum"]:
            outside = scale(monomial_of(powers | {atom: powers[atom] - 1}), weight)
            for (each,), body in openings(atom, context.variables, 1):
                ways.setdefault(each, {}).setdefault(monomial, []).append(multiply(outside, body))
    for each, choices in sorted(ways.items(), key=lambda way: -len(way[1])):
        for chosen in product(*map(unique, choices.values())):
            body = add(*chosen)
            rest = subtract(number, total([each], body))
            share = exact_quotient(rest, add(subtract(each.high, each.low), ONE)) if rest is not ZERO else None
            if share is not None:
                yield each, add(body, share)
            for unit_weight, _ in unit_weights(context, each, context.variables) if rest is not ZERO else ():
                yield each, add(body, multiply(unit_weight, rest))
            yield each, body


def simplified_openings(context: Context, atom: Term, most: int = 3) -> Iterator[tuple[tuple[Range, ...], Term]]:
    """Opening a sum can leave the sums inside it with symmetric matrices in the wrong order."""
    for ranges, body in openings(atom, context.variables, most):
        yield (
            ranges,
            simplified(context.under(ranges), body)
            if context.symmetric or context.rewritten or is_conditional(body)
            else body,
        )
