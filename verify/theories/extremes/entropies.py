"""Sums of logarithms of a vector's entries lie below their tangents at the best point, as in Gibbs' inequality."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, log, multiply, reciprocal, subtract
from verify.kernel.binders import apply
from verify.kernel.formulas import at_least, both, greater, implies
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic, cited, law
from verify.prove.facts.signs import Sign, show_all, sign_of, times
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, split
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import atoms
from verify.prove.terms.polynomials import divide
from verify.theories.sums.summing import summed_sign


def summed_tangents(context: Context, statement: Term, unknown: Term, centre: Term) -> Iterator[Theorem]:
    for atom in [each for each in atoms(statement) if each.op == "sum" and unknown in each.free]:
        ranges, [body] = opened(atom, context.variables | centre.free | statement.free)
        if len(ranges) != len(unknown.sort[0]):
            continue
        entry, best, inner = apply(unknown, indices(ranges)), apply(centre, indices(ranges)), context.under(ranges)
        if (weight := divide(body, log(entry))) is None:
            continue
        if (sign := sign_of(inner, weight)) and (signs := show_all(inner, [greater(entry), greater(best)])):
            point, touch = (best, entry) if unknown in weight.free else (entry, best)
            gap = subtract(tangent_of_log(point, touch), log(point))
            whole = times(sign, Sign(gap, 1, False, restate(at_least(gap), log_tangent(point, touch), *signs)))
            yield simplify_fact(context, split(summed_sign(context, ranges, whole.size, whole.theorem))[0])


def tangent_of_log(point: Term, touch: Term) -> Term:
    return add(log(touch), subtract(multiply(point, reciprocal(touch)), ONE))


@law
def log_tangent(a: Term, touch: Term) -> Theorem:
    above = at_least(tangent_of_log(a, touch), log(a))
    reasons = [
        cited("exp_tangent")(log(a), log(touch)),
        *map(cited("exp_log"), (a, touch)),
        rules.reciprocal_law(touch),
    ]
    return by_arithmetic(implies(both(greater(a), greater(touch)), above), *reasons)
