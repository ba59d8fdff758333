"""Variances are not negative, and Cauchy–Schwarz, for the numbers and vectors whose squares a problem has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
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
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import deep_atoms_in, size, unique
from verify.prove.terms.polynomials import exact_quotient, root_of
from verify.theories.probability.integrability import is_integrable, known_roots
from verify.theories.probability.knowledge import knowledge
from verify.theories.probability.monotone import lifted
from verify.theories.probability.outcome import INNER, is_about_chance, made_sure, parts_of_mean
from verify.theories.probability.sizes import combined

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


def _lifted_form(
    context: Context, said: Term, sure: Theorem, parts: list[tuple[Term, Term, Theorem]]
) -> Theorem | None:
    if INNER not in said.free:
        return sure
    share = exact_quotient(said.args[0], add(*[multiply(weight, body) for weight, body, _ in parts]))
    scaled = [(multiply(share, weight), body, proof) for weight, body, proof in parts if share]
    return lifted(context, said, sure, converges=combined(*scaled) if scaled else None)


@fallible
def _cauchy_schwarz(context: Context, ranges: Sequence[Range], a: Term, b: Term) -> Theorem | None:
    bodies = [total(ranges, multiply(*pair)) for pair in ((a, a), (a, b), (b, b))]
    converge = [proof for body in bodies if (proof := is_integrable(context, body))]
    if len(converge) < len(bodies):
        return None
    moments, signs = [mean(INNER, body) for body in bodies], []
    context.search.spend(20 * sum(map(size, moments)))
    for s, t in _weights(*moments):
        gap = subtract(multiply(s, a), multiply(t, b))
        said = at_least(total(ranges, multiply(gap, gap)))
        there = restate(said, rules.sum_sign(ranges, multiply(gap, gap), rules.square(gap)))
        sure = made_sure(context.search, INNER, there)
        weights = multiply(s, s), scale(multiply(s, t), -2), multiply(t, t)
        signs.append(_lifted_form(context, said, sure, list(zip(weights, bodies, converge, strict=True))))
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


def _spreads(context: Context, atoms: Iterable[Term]) -> Iterator[Theorem | None]:
    """Of each vector whose mean squared length occurs, that this is at least the squared length of its mean."""
    for atom in (each for each in atoms if each.op == "sum" and each.args[0].op == "expect"):
        ranges, [inner] = opened(atom, context.variables)
        if root := root_of(parts_of_mean(inner)[0]):
            gap = subtract(root, mean(INNER, root))
            said = at_least(total(ranges, multiply(gap, gap)))
            there = restate(said, rules.sum_sign(ranges, multiply(gap, gap), rules.square(gap)))
            law = fallible(lifted)(context, said, made_sure(context.search, INNER, there))
            yield law and simplify_fact(context, law)


@extensions.stages(25)
def _of_vectors(saturation: Saturation) -> None:
    """Before the inner products, since the means are vectors too."""
    if _has_means(saturation):
        saturation.learn(saturation.laws, filter(None, _spreads(saturation.context, deep_atoms_in(saturation.near()))))


def _has_means(saturation: Saturation) -> bool:
    return any(is_about_chance(said) for said in saturation.focus)


@extensions.stages(55)
def _second_moments(saturation: Saturation) -> None:
    if _has_means(saturation):
        context, atoms = saturation.context, deep_atoms_in(saturation.near())
        bodies = [parts_of_mean(each)[0] for each in atoms if each.op == "expect"]
        for ranges, a, b in _pairs(context, bodies):
            saturation.learn(saturation.laws, filter(None, [_cauchy_schwarz(context, ranges, a, b)]))
