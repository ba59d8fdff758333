"""Hölder for 1 and infinity: a weighted sum is at most the largest entry times the sizes of the weights."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verify.kernel import rules
from verify.kernel.arithmetic import absolute, multiply, scale, subtract
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import TRUE, at_least, both, implies
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic, law, product_sign
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import sign_of
from verify.prove.facts.throughout import at_indices
from verify.prove.lemmas.enriching import Round
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, split
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import compared_numbers, unique
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.reals.lemmas import abs_bounds
from verify.theories.sums.summing import as_one_sum, summed_sign


@extensions.rounds(30)
def _sums_against_maxima(now: Round) -> Iterator[tuple[Theorem, bool]]:
    context = now.context
    maxima = [each for each in now.atoms if each.op == "max" and each.args[1] is TRUE]
    sizes = [each.args[0] for each in now.atoms if each.op == "abs"]
    for number in unique([*compared_numbers(now.statements), *sizes]) if maxima else ():
        if ("weighted", number) not in now.done:
            now.done.add(("weighted", number))
            for each, body in unique(as_one_sum(context, number)):
                for largest in [atom for atom in maxima if atom.limits == each[1:]]:
                    yield from ((theorem, True) for theorem in _bounds(context, largest, each, body) or ())


@extensions.lemmas("sum")
def _sizes_of_sums(context: Context, atom: Term) -> Iterator[Theorem]:
    """The 1-norm of a matrix times a vector is at most the sum of the sizes of all the products."""
    if atom.args[0].op == "abs" and atom.args[0].height:
        ranges, [size] = opened(atom, context.variables)
        for each, body in islice(as_one_sum(context.under(ranges), size.args[0]), 1):
            if total([each], body) is size.args[0]:
                gaps = [subtract(absolute(body), scale(body, way)) for way in (1, -1)]
                both_ways = [
                    split(rules.sum_sign([each], gap, restate(at_least(gap), abs_bounds(body))))[0] for gap in gaps
                ]
                gap = subtract(total([each], absolute(body)), size)
                below = context.search.obvious(at_least(gap), rules.abs_law(size.args[0]), *both_ways)
                yield simplify_fact(context, split(rules.sum_sign(ranges, gap, below))[0])


@law
def _product_bound(weight: Term, entry: Term, largest: Term) -> Theorem:
    most, product = multiply(absolute(weight), largest), multiply(weight, entry)
    said = implies(
        at_least(largest, absolute(entry)), both(at_least(most, product), at_least(most, scale(product, -1)))
    )
    return by_arithmetic(said, rules.abs_law(weight), rules.abs_law(entry))


@fallible
def _bounds(context: Context, largest: Term, each: Range, body: Term) -> list[Theorem]:
    member = substitute(largest.args[0], {largest.bound[0]: each.variable})
    entry = member.args[0] if member.op == "abs" else member
    if (weight := exact_quotient(body, entry)) is None:
        return []
    context.search.spend(300)
    bound = at_indices(split(rules.max_law(largest))[0], [each], at_least(largest, member))
    if member.op == "abs":
        gaps = [subtract(multiply(absolute(weight), largest), scale(body, way)) for way in (1, -1)]
        reasons = [_product_bound(weight, entry, largest), bound]
    elif sign := sign_of(context.under([each]), weight):
        gaps = [multiply(sign.size, subtract(largest, entry))]
        reasons = [product_sign(sign.size, subtract(largest, entry)), sign.theorem, bound]
    else:
        return []
    laws = [(gap, summed_sign(context, [each], gap, restate(at_least(gap), *reasons))) for gap in gaps]
    return [simplify_fact(context, restate(at_least(total([each], gap)), summed)) for gap, summed in laws]
