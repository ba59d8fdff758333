"""Sums the facts that hold at each index, multiplied so that the result speaks of the sums at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, constant, factors, multiply, scale, subtract, summands
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import TRUE, at_least, both, disjuncts, greater, implies, indicator, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.matching import Values, index_instances, slots_in, slots_of
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import Sign, shows, times
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.lemmas.products import Multipliers, as_sign
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import polynomial_form, simplify_fact
from verify.prove.terms.derived import detach, distinct, restate, split
from verify.prove.terms.indexing import indices, under_ranges
from verify.prove.terms.parts import (
    COMPARISONS,
    all_conjuncts,
    compared_weakly,
    deep_atoms_in,
    is_quantified,
    monomials,
    size,
    unique,
)
from verify.prove.terms.polynomials import constant_part, degree, divide, part_with
from verify.theories.exp_log.growth import points_in, tangent
from verify.theories.reals.lemmas import abs_bounds
from verify.theories.reals.quotients import without_root
from verify.theories.sums.ranges import shifts_indices, splitting_laws
from verify.theories.sums.summing import (
    positively_weighted,
    simplified_openings,
    summed_sign,
    summed_strictly,
    summed_zero,
)


@extensions.stages(70)
def _about_all_sums(saturation: Saturation) -> Theorem | None:
    saturation.learn(saturation.laws, summed_as_they_are(saturation.context))
    return about_sums_in(saturation, saturation.near())


def about_sums_in(saturation: Saturation, statements: Sequence[Term]) -> Theorem | None:
    context, level = saturation.context, saturation.level
    most_degree = max(map(degree, statements), default=0) + level.number
    for _ in range(level.sum_rounds):
        sums = [atom for atom in deep_atoms_in(statements) if atom.op == "sum"]
        found = lifted(saturation, sums, most_degree)
        statements = saturation.learn(saturation.laws, found)
        if shifts_indices(context):
            present = deep_atoms_in(each.conclusion for each in saturation.known())
            saturation.learn(saturation.laws, splitting_laws(context, present))
        if not statements:
            break
        context.search.trying("summing the facts about each term")
        if proof := saturation.linear():
            return proof
        saturation.learn_signs(statements)
    return None


def lifted(saturation: Saturation, sums: Iterable[Term], most_degree: int) -> list[Theorem]:
    context, level, seen = saturation.context, saturation.level, saturation.seen
    groups: dict[tuple[Range, ...], list[Term]] = {}
    for atom in sums:
        for ranges, body in simplified_openings(context, atom):
            groups.setdefault(ranges, []).extend(monomials(body)[:1])
    found: list[Theorem] = []
    for ranges, bodies in groups.items():
        inner = context.under(ranges)
        facts = _facts_at(inner, ranges, bodies, level.thorough)
        multipliers = Multipliers(inner, facts)
        for body in bodies:
            context.search.spend(10 * len(facts))
            for fact, quotient in _matches(facts, ranges, body):
                if len(found) >= level.most_lemmas:
                    return found
                key = (ranges, fact.conclusion, quotient)
                if degree(fact.conclusion) + degree(quotient) <= most_degree and key not in seen:
                    seen.add(key)
                    found += _summed_multiples(saturation, ranges, multipliers, fact, quotient) or ()
    return found


def summed_as_they_are(context: Context) -> Iterator[Theorem]:
    """Recurrences, which telescope once indices are shifted, and inequalities between any two members."""
    sources = (fact.source for fact in context.universals if fact.is_recurrence or len(fact.variables) == 2)
    for source in unique(filter(None, sources)):
        ranges, inner = under_ranges(source, context.variables) if source in context.facts else ([], TRUE)
        telescopes = len(ranges) == 1 and shifts_indices(context)
        for part in all_conjuncts(inner) if telescopes or len(ranges) == 2 else ():
            if part.op in (COMPARISONS if telescopes else ("ge", "gt")):
                yield from filter(None, [_summed(context, ranges, context.facts[source], inner, part)])


@fallible
def _summed(context: Context, ranges: Sequence[Range], fact: Theorem, inner: Term, part: Term) -> Theorem:
    each = restate(part, at_indices(fact, ranges, inner))
    law = (summed_zero if part.op == "eq" else summed_sign)(context, ranges, part.args[0], each)
    return simplify_fact(context, restate(compared_weakly(part, total(ranges, part.args[0])), law))


def _matches(facts: Sequence[Theorem], ranges: Sequence[Range], body: Term) -> Iterator[tuple[Theorem, Term]]:
    for fact in facts:
        if fact.conclusion.free.issuperset(indices(ranges)):
            for moving in unique(part_with(each, indices(ranges)) for each in monomials(fact.conclusion)):
                if moving is not ONE and (quotient := divide(body, moving)) is not None:
                    yield fact, quotient


def _facts_at(inner: Context, ranges: Sequence[Range], bodies: Sequence[Term], thorough: bool) -> list[Theorem]:
    """Comparisons that hold at the indices, about what stands in the bodies."""
    own = frozenset(indices(ranges))
    facts = []
    for fact, values in index_instances(inner.universals, bodies):
        if any(value.free & own for value in values.values()):
            key = ("local", fact, *values.values())
            if key not in inner.memo:
                inner.memo[key] = _local_instance(inner, fact, values) or []
            facts += inner.memo[key]
    for atom in unique(atom for body in bodies for atom, _ in factors(body) if atom.free & own):
        facts += _bounds_on_factor(inner, atom)
    facts += _tangents_at(inner, own, bodies, thorough)
    return [fact for fact in distinct(facts) if fact.conclusion.op in COMPARISONS]


def _bounds_on_factor(inner: Context, atom: Term) -> Iterator[Theorem]:
    """An absolute value is at least either sign. An indicator is at most 1, and carries the sign of its condition."""
    if atom.op == "abs":
        yield from split(abs_bounds(atom.args[0]))
    elif atom.op == "indicator":
        yield rules.square(indicator(negate(atom.args[0])))
        for condition in (atom.args[0], negate(atom.args[0])):
            if condition.op in COMPARISONS and condition.args[0].sort != "int":
                yield inner.search.obvious(
                    compared_weakly(condition, multiply(indicator(condition), condition.args[0]))
                )


def _tangents_at(inner: Context, own: frozenset[Term], bodies: Sequence[Term], thorough: bool) -> Iterator[Theorem]:
    """Tangents of `exp` between the exponents that move with the indices `own`, and those of the goal that do not."""
    points = [point for point in points_in(bodies) if point.free & own]
    outside = [point for point in points_in(inner.focus) if not point.free & own and point.free] if points else []
    touches = [ZERO, *outside, *(points if thorough or len(points) <= 2 else ())]
    touches += [add(a, b) for a in points for b in outside if a.op == b.op == "log"]
    logs = [each for each in outside if each.op == "log"]
    totals = [each for each in logs if each.args[0].op == "sum"]
    touches += [subtract(a, b) for a in totals for b in logs if b.args[0].sort == "int"]  # at a mean
    for point, touch in product(points, touches):
        if point not in monomials(touch):
            yield from tangent(inner, point, touch)
    if thorough:
        for touch, point in product(points, [ZERO, *outside, *[scale(each, -1) for each in outside]]):
            yield from tangent(inner, point, touch)


@fallible
def _local_instance(inner: Context, fact: Universal, values: Values) -> list[Theorem]:
    """A guard that may fail becomes a factor that is 0 where it does."""
    guards = fact.guards_at(values)
    known = {guard: shows(inner, guard) for guard in guards}
    left, body = both(*[guard for guard in guards if not known[guard]]), substitute(fact.body, values)
    if is_quantified(left) or shows(inner, negate(left)):
        return []
    theorem = restate(implies(left, body), fact.at(values), *filter(None, known.values()))
    if body.op not in COMPARISONS:
        return [] if left is not TRUE else _bounds(inner, theorem)
    if left is not TRUE:
        gated = compared_weakly(body, multiply(indicator(left), body.args[0]))
        theorem = inner.search.obvious(gated, theorem)
    theorem = simplify_fact(inner, theorem)
    step = polynomial_form(inner, theorem.conclusion)
    if step is None and theorem.conclusion.op in COMPARISONS:
        step = without_root(inner, theorem.conclusion, ("abs",))
    return [theorem, *(split(restate(step[0], theorem, step[1])) if step else ())]


@fallible
def _summed_multiples(
    saturation: Saturation, ranges: tuple[Range, ...], multipliers: Multipliers, fact: Theorem, quotient: Term
) -> list[Theorem]:
    context, seen = saturation.context, saturation.seen
    if fact.conclusion.op == "eq":
        context.search.spend(50 * size(fact.conclusion))
        product = multiply(fact.conclusion.args[0], quotient)
        law = summed_zero(context, ranges, product, rules.times_zero(fact, quotient))
        return [simplify_fact(context, law)]
    laws: list[Theorem] = []
    for sign in multipliers.signed_with(quotient):
        if (pair := (ranges, frozenset([fact.conclusion, sign.theorem.conclusion]))) not in seen:
            seen.add(pair)
            laws += _summed_product(context, ranges, as_sign(fact), sign)
    return [simplify_fact(context, law) for law in laws]


def _summed_product(context: Context, ranges: Sequence[Range], left: Sign, right: Sign) -> Iterator[Theorem]:
    context.search.spend(50 * size(left.term) * size(right.term))
    whole = times(left, right)
    law = summed_sign(context, ranges, whole.size, whole.theorem)
    nonnegative = restate(at_least(total(ranges, whole.size)), law)
    bounds = [each for each in split(law) if each.conclusion.op == "forall"]
    yield nonnegative
    for index in _indices_in_focus(context, whole.term) if bounds and len(ranges) == 1 else ():
        if inside := shows(context, within([ranges[0]._replace(variable=index)])):
            yield detach(instantiate(bounds[0], index), inside)
    if whole.strict:
        yield summed_strictly(context, ranges, whole.size, whole.theorem)
    elif left.strict or right.strict:
        weight, positive = (right, left) if left.strict else (left, right)
        if positive.term is not ONE:
            proofs = [for_each_proof(context, ranges, each.theorem) for each in (weight, positive)]
            law = positively_weighted(ranges, weight.size, positive.size)
            yield restate(implies(*[greater(total(ranges, each.size)) for each in (weight, whole)]), law, *proofs)


def _bounds(inner: Context, listed: Theorem) -> list[Theorem]:
    """A term that is one of some numbers lies between the least and the greatest."""
    cases = disjuncts(listed.conclusion)
    if len(monomials(listed.conclusion)) != 1 or any(case.op != "eq" for case in cases):
        return []
    [atom] = monomials(listed.conclusion)
    numbers = [Fraction(-constant_part(case.args[0]), dict(summands(case.args[0]))[atom]) for case in cases]
    bounds = at_least(atom, constant(min(numbers))), at_least(constant(max(numbers)), atom)
    return [inner.search.obvious(each, listed) for each in bounds]


def _indices_in_focus(context: Context, body: Term) -> list[Term]:
    """Those at which the goal takes an entry of an array in the body."""
    wanted = slots_of(each for each in context.focus if not is_quantified(each))
    return unique(index for slot, _ in slots_in(body) for index in wanted.get(slot, ()) if index.sort == "int")
