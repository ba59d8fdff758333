"""Of the means that occur: their signs, the means of what holds surely, and the classical inequalities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, scale, subtract
from verify.kernel.binders import substitute, total
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import at_least, both, greater, indicator
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import Sign, monomial_sign, shows
from verify.prove.facts.throughout import throughout
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import by_simplifying, simplify_fact
from verify.prove.terms.derived import for_all, restate, supposing
from verify.prove.terms.indexing import under_ranges
from verify.prove.terms.parts import COMPARISONS, deep_atoms, deep_atoms_in, subterms
from verify.prove.terms.polynomials import divide, root_of
from verify.theories.probability import sizes
from verify.theories.probability.integrability import by_random_part, is_integrable
from verify.theories.probability.knowledge import inside, instances, knowledge
from verify.theories.probability.monotone import lifted
from verify.theories.probability.outcome import (
    INNER,
    MEANS,
    always,
    holding,
    is_about_chance,
    made_sure,
    parts_of_mean,
    random_law,
)
from verify.theories.probability.sizes import combined, finite
from verify.theories.sums.summing import term_bound


@extensions.signs(*MEANS)
@fallible
def _sign(context: Context, atom: Term) -> Sign | None:
    body, known, at = parts_of_mean(atom)
    for fact in instances(context, [each for each in knowledge(context).of("gt") if each.variables], atom):
        if fact.conclusion is greater(atom):
            return Sign(atom, 1, True, fact)
    if (sign := monomial_sign(inside(context), body)) is None:
        return None
    said = (greater if sign.strict and not known else at_least)(sign.size)
    sure = made_sure(context.search, INNER, sign.theorem if said.op == "gt" else sign.weak)
    if (law := lifted(context, said, sure, known)) is None:
        return None
    result = (greater if said.op == "gt" else at_least)(scale(atom, sign.direction))
    return Sign(atom, sign.direction, said.op == "gt", holding(context.search, at, result, law))


@extensions.groundwork(5)
def _means_of_sure_facts(goal: Goal, _: Prove) -> list[Theorem]:
    """Also of a fact about each member of a family."""
    statements = [goal.statement, *[each.conclusion for each in goal.known]]
    if not is_about_chance(goal.statement) and not any(
        each.op in COMPARISONS and is_about_chance(each) for each in statements
    ):
        return []
    sure = [fact for fact in goal.known if any(part.op == "surely" for part in subterms(fact.conclusion))]
    key = ("means", *[fact.conclusion for fact in sure])
    if not sure or key in goal.search.kept or goal.statement.op in ("surely", "expect_converges"):
        return []
    context, found = prepared(goal.context()), []
    given = {rule.fact.body for rule in knowledge(context).values}
    for fact in knowledge(context).of("surely"):
        [said] = opened_at(INNER, fact.body)
        if said.op in COMPARISONS and (fact.body not in given or fact.variables):
            there = restate(fact.body, fact.theorem, *map(assume, fact.guards))
            if law := fallible(lifted)(context.assuming(fact.guards), said, there):
                found.append(for_all(fact.variables, supposing(both(*fact.guards), law)))
    return [*found, *_means_of_products(context, statements)]


@extensions.groundwork(6)
def _signs_of_variances(goal: Goal, _: Prove) -> list[Theorem]:
    """As 0 ≤ v follows from Var(X) = v. Of a family, the first member tells."""
    is_given = (each.conclusion.op in ("eq", "forall") and is_about_chance(each.conclusion) for each in goal.known)
    if goal.statement.op not in ("ge", "gt") or goal.strategies_left < 2 or not any(is_given):
        return []
    context, found = prepared(goal.context()), []
    for rule in (each for each in knowledge(context).values if each.atom.op == "expect"):
        first = substitute(rule.atom, dict.fromkeys(rule.fact.variables, ONE))
        if root := root_of(parts_of_mean(first)[0]):
            gap = subtract(root, mean(INNER, root))
            sure = made_sure(goal.search, INNER, rules.square(gap))
            if law := fallible(lifted)(context, at_least(multiply(gap, gap)), sure):
                found.append(simplify_fact(context, law))
    return [each for each in found if not is_about_chance(each.conclusion)]


def _means_of_products(context: Context, statements: Sequence[Term]) -> Iterator[Theorem]:
    """Of two sure inequalities, where the problem has each mean in it."""
    present = set(deep_atoms_in(statements))
    facts = [fact for said, fact in inside(context).facts.items() if said.op in ("ge", "gt") and INNER in said.free]
    for pair in combinations(facts, 2):
        sides = [fact.conclusion.args[0] for fact in pair]
        said = at_least(multiply(*sides))
        if present.issuperset(each for each in deep_atoms(mean(INNER, multiply(*sides))) if each.op == "expect"):
            sure = made_sure(context.search, INNER, restate(said, generic.product_sign(*sides), *pair))
            yield from filter(None, [lifted(context, said, sure)])


def _never_negative(body: Term, converges: Theorem, *reasons: Theorem) -> Theorem:
    """For a law."""
    there = by_arithmetic(at_least(body), *reasons)
    return restate(at_least(mean(INNER, body)), expectations.mean_sign(INNER, body, ()), converges, always(there))


def _tail(a: Term, c: Term, body: Term, *reasons: Theorem) -> Theorem:
    """That the mean of `body(a)` is at least `body(c)` times the chance that a reaches c, or passes it."""
    laws = []
    for event in (indicator(at_least(a, c)), indicator(greater(a, c))):
        bounded = restate(
            finite(event), sizes.bounded_factor(event, ONE, ONE), always(by_arithmetic(sizes.lies_within(event, ONE)))
        )
        height = substitute(body, {a: c})
        converges = combined((ONE, body, assume(finite(body))), (scale(height, -1), event, bounded))
        laws.append(_never_negative(subtract(body, multiply(height, event)), converges, *reasons))
    return restate(both(*[law.conclusion for law in laws]), *laws)


@random_law
def _markov(a: Term, c: Term) -> Theorem:
    return _tail(a, c, a, assume(at_least(a)))


@random_law
def _chebyshev(a: Term, c: Term) -> Theorem:
    return _tail(a, c, multiply(a, a), assume(at_least(c)))


def _concluded(context: Context, law: Theorem, *conditions: Theorem | None) -> Iterator[Theorem]:
    if all(conditions):
        said = law.conclusion.args[1] if law.conclusion.op == "implies" else law.conclusion
        yield simplify_fact(context, restate(said, law, *filter(None, conditions)))


def _tails(context: Context, event: Term) -> Iterator[Theorem]:
    fixed = by_random_part(event.args[0]).get(ONE, ZERO)
    for way in (1, -1):
        term, level = scale(subtract(event.args[0], fixed), way), scale(fixed, -way)
        if sign := shows(inside(context), at_least(term)):
            sure = made_sure(context.search, INNER, sign)
            yield from _concluded(context, _markov(term, level), sure, is_integrable(context, term))
        for centre in (ZERO, mean(INNER, term)) if not sign else (ZERO,):
            gap, room = subtract(term, centre), subtract(level, centre)
            if sign_of_room := by_simplifying(context, at_least(room)):
                yield from _concluded(
                    context, _chebyshev(gap, room), sign_of_room, is_integrable(context, multiply(gap, gap))
                )


@extensions.lemmas(*MEANS)
def _laws_of_a_mean(context: Context, atom: Term) -> list[Theorem]:
    return _laws(context, atom) or []


@fallible
def _laws(context: Context, atom: Term) -> list[Theorem]:
    body, known, at = parts_of_mean(atom)
    found: list[Theorem] = []
    if bound := sizes.bound_on(inside(context), body):
        for way in (1, -1):
            said = at_least(bound[0], scale(body, way))
            if law := lifted(context, said, made_sure(context.search, INNER, restate(said, bound[1])), known):
                found.append(holding(context.search, at, at_least(bound[0], scale(atom, way)), law))
    if body.op == "times" and all(each.op == "indicator" for each in body.args) and not known:
        found += filter(None, _of_both_events(context, body))
    if body.op == "indicator" and body.args[0].op == "ge" and not known:
        found += _tails(context, body.args[0])
    if body.op == "indicator" and body.args[0].op == "forall" and (union := _union_bound(context, body, known, at)):
        found.append(simplify_fact(context, union))
    return found


def _of_both_events(context: Context, events: Term) -> Iterator[Theorem | None]:
    """All at once are no likelier than all but one, and fail no more often than that and the one."""
    for one in events.args:
        rest = divide(events, one) or ONE
        for said in (at_least(rest, events), at_least(add(ONE, events), add(one, rest))):
            laws = [generic.product_sign(each, subtract(ONE, one)) for each in (rest, subtract(ONE, rest))]
            there = context.search.linear(said, laws)
            law = there and lifted(context, said, made_sure(context.search, INNER, there))
            yield law and simplify_fact(context, law)


def _union_bound(context: Context, event: Term, known: Sequence[Term], at: Term) -> Theorem | None:
    search, (ranges, each) = context.search, under_ranges(event.args[0], context.variables)
    if not ranges:
        return None
    fails = subtract(ONE, indicator(each))
    failures, sign = total(ranges, fails), search.obvious(at_least(fails))
    few = greater(ONE, failures)
    none = discharge(few, throughout(ranges, search.obvious(each, term_bound(ranges, fails, sign), assume(few))))
    said = at_least(add(event, failures), ONE)
    there = search.obvious(said, none, restate(at_least(failures), rules.sum_sign(ranges, fails, sign)))
    law = lifted(context, said, made_sure(search, INNER, there), known)
    return law and holding(search, at, substitute(at_least(mean(INNER, said.args[0], known)), {INNER: at}), law)
