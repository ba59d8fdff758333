"""Variances are not negative, and Cauchy–Schwarz, for the numbers and vectors whose squares a problem has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, multiply, scale, subtract
from verify.kernel.binders import substitute, total
from verify.kernel.expectations import mean
from verify.kernel.formulas import at_least, both, implies
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import indices
from verify.prove.terms.parts import deep_atoms_in, subterms, unique
from verify.prove.terms.polynomials import root_of
from verify.theories.probability.integrability import is_integrable, known_roots
from verify.theories.probability.knowledge import knowledge
from verify.theories.probability.monotone import lifted
from verify.theories.probability.outcome import INNER, made_sure, parts_of_mean

MOST_SQUARES = 5  # of one shape, of which every pair is formed
_OWN_ROOTS = ("norm", "sqrt", "abs", "indicator")  # the normal form does not keep their squares as squares


def _weights(first: Term, mixed: Term, second: Term) -> list[tuple[Term, Term]]:
    return [(second, mixed), (mixed, first), (ONE, ONE), (ONE, scale(ONE, -1))]


@generic.law
def _discriminant(first: Term, mixed: Term, second: Term) -> Theorem:
    forms = [
        add(multiply(s, s, first), scale(multiply(s, t, mixed), -2), multiply(t, t, second))
        for s, t in _weights(first, mixed, second)
    ]
    said = both(at_least(multiply(first, second), multiply(mixed, mixed)), at_least(first), at_least(second))
    return generic.by_arithmetic(implies(both(*map(at_least, forms)), said))


@fallible
def _cauchy_schwarz(context: Context, ranges: Sequence[Range], a: Term, b: Term) -> Theorem | None:
    moments = [mean(INNER, total(ranges, multiply(*pair))) for pair in ((a, a), (a, b), (b, b))]
    signs = []
    for s, t in _weights(*moments):
        gap = subtract(multiply(s, a), multiply(t, b))
        said = at_least(total(ranges, multiply(gap, gap)))
        there = restate(said, rules.sum_sign(ranges, multiply(gap, gap), rules.square(gap)))
        sure = made_sure(context.search, INNER, there)
        signs.append(lifted(context, said, sure) if INNER in said.free else sure)
    law = _discriminant(*moments)
    said = law.conclusion.args[1] if law.conclusion.op == "implies" else law.conclusion
    return simplify_fact(context, restate(said, law, *filter(None, signs))) if all(signs) else None


def _pairs(context: Context, bodies: Sequence[Term]) -> Iterator[tuple[Sequence[Range], Term, Term]]:
    own = [body if body.op in _OWN_ROOTS else root_of(body) for body in bodies]
    numbers = unique([*filter(None, own), *[root for root, _ in known_roots(context, add(*bodies))]])
    numbers = [each for each in numbers if is_integrable(context, multiply(each, each))][:MOST_SQUARES]
    centred = [subtract(each, mean(INNER, each)) for each in numbers]
    yield from (((), *pair) for pair in (*combinations([*numbers, ONE], 2), *combinations(centred, 2)))
    vectors: dict[tuple[Range, ...], list[Term]] = {}
    for fact, root, ranges in knowledge(context).roots:
        if ranges and len(fact.variables) == len(ranges):
            entry = substitute(root, dict(zip(fact.variables, indices(ranges), strict=True)))
            vectors.setdefault(tuple(ranges), []).append(entry)
    for shape, entries in vectors.items():
        yield from ((shape, *pair) for pair in combinations(unique(entries)[:MOST_SQUARES], 2))


@extensions.stages(55)
def _second_moments(saturation: Saturation) -> None:
    context = saturation.context
    has_means = any(part.op == "expect" for said in saturation.focus for part in subterms(said))
    bodies = [
        parts_of_mean(each)[0] for each in deep_atoms_in(saturation.near() if has_means else ()) if each.op == "expect"
    ]
    for ranges, a, b in _pairs(context, bodies) if has_means else ():
        saturation.learn(saturation.laws, filter(None, [_cauchy_schwarz(context, ranges, a, b)]))
