"""The step of an induction as a small problem: the facts at one index, and a name for each sum up to there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    add,
    constant,
    factors,
    monomial_of,
    multiply,
    raised,
    reciprocal,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import over, substitute
from verify.kernel.formulas import at_least, compare, equal, implies
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.generic import product_sign
from verify.prove.facts.signs import atom_sign, shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.naming import with_names
from verify.prove.goals.recurrences import Ranged, members_in, ranged_facts
from verify.prove.rewriting.simplify import simplify
from verify.prove.rewriting.steps import followed_by, replaced
from verify.prove.terms.derived import TRUTH, Step, restate
from verify.prove.terms.indexing import opened, openings
from verify.prove.terms.parts import is_closed, monomials, subterms, unique

FOLDS = ("sum", "prod")


def one_step(goal: Goal, before: Term, count: Term, prove: Prove) -> Theorem | None:
    """The goal's statement, which is about `count + 1`, if the statement `before` holds."""
    context = goal.context()
    shorter = {part.limits[k] for part in subterms(before) if part.op in FOLDS for k in range(1, len(part.limits), 2)}
    peeled = _peeled(context, goal.statement, frozenset(add(end, ONE) for end in shorter if count in end.free))
    after = peeled[0] if peeled else goal.statement
    whole = implies(before, after)
    facts = _facts_for(context, whole, count)
    reasons = _by_gain(goal, context, before, after, count, facts, prove) if after.op in ("ge", "gt") else None
    proof = (
        _named(goal, context, whole, count, facts, prove)
        if reasons is None
        else reasons and goal.search.obvious(whole, *reasons)
    )
    return restate(implies(before, goal.statement), proof, *(peeled[1:] if peeled else ())) if proof else None


def _by_gain(
    goal: Goal, context: Context, before: Term, after: Term, count: Term, facts: Sequence[Theorem], prove: Prove
) -> list[Theorem] | None:
    """Shows the new gap to be at least a multiple of the old one. None if that would leave all its sums and powers."""
    powers = [each for each in monomials(before) if _growth(each, count) is not ONE]
    rate = _rate(_growth(powers[0], count), count) if powers else ONE
    if before.op != after.op or count in rate.free:
        return None
    new, same = simplify(context, after.args[0]) or (after.args[0], TRUTH)
    gain = at_least(new, multiply(rate, before.args[0]))
    step = simplify(context, gain) if powers else None
    left = step[0] if step else gain if powers else at_least(after.args[0], before.args[0])
    has_cancelled = not set(_folds(before, count)) <= set(_folds(left, count))
    if not (all(_growth(each, count) is ONE for each in monomials(left)) if powers else has_cancelled):
        return None
    sign = prove(goal.leaf(compare(before.op, rate), facts))
    proof = sign and _named(goal, context, left, count, facts, prove)
    if not sign or not proof:
        return None if powers else []
    return [restate(gain, proof, step[1]) if step else proof, same, sign, product_sign(rate, before.args[0])]


def _growth(monomial: Term, count: Term) -> Term:
    """The factors with the count in their exponent."""
    return monomial_of({a: e for a, e in factors(monomial) if a.op in ("power", "exp") and count in a.args[-1].free})


def _rate(growth: Term, count: Term) -> Term:
    return multiply(*[ratio_of(raised(atom, exponent), count) for atom, exponent in factors(growth)])


def ratio_of(power: Term, index: Term) -> Term:
    """Of its value at the next index to that at this one."""
    [(atom, exponent)] = factors(power)
    if atom.op == "power" and (slope := dict(summands(atom.args[1])).get(index)):
        return raised(atom.args[0], slope * exponent)
    return multiply(substitute(power, {index: add(index, ONE)}), reciprocal(power))


def _named(
    goal: Goal, context: Context, claim: Term, count: Term, facts: Sequence[Theorem], prove: Prove
) -> Theorem | None:
    names = {each: goal.search.fresh(each.sort) for each in _folds(claim, count)}
    signs = [sign.theorem for each in names if (sign := atom_sign(context, each))]
    named = {fact: substitute(fact.conclusion, names) for fact in (*facts, *signs)}
    return with_names(
        goal.part(claim), {name: each for each, name in names.items()}, substitute(claim, names), named, prove
    )


def _folds(statement: Term, count: Term) -> list[Term]:
    parts = [part for part in subterms(statement) if part.op in FOLDS and is_closed(part)]
    return [each for each in parts if any(count in end.free for end in each.limits)]


def _peeled(context: Context, term: Term, ends: frozenset[Term]) -> Step | None:
    """With the last term taken out of each sum or product that has one of these ends."""
    steps = {}
    for atom in [part for part in subterms(term) if part.op in FOLDS and is_closed(part) and ends & set(part.limits)]:
        ranges, [body] = opened(atom, context.variables)
        for (each,), inner in openings(atom, context.variables, 1) if atom.op == "sum" else [(tuple(ranges), body)]:
            if each.high in ends and (inhabited := shows(context, at_least(each.high, each.low))):
                last = subtract(each.high, ONE)
                parts = over(atom.op, [each._replace(high=last)], inner), substitute(inner, {each.variable: each.high})
                value = add(*parts) if atom.op == "sum" else multiply(*parts)
                steps[atom] = (
                    value,
                    restate(equal(atom, value), rules.range_split(atom.op, each, inner, last), inhabited),
                )
    return followed_by(context, term, replaced(term, steps), lambda _, rest: _peeled(context, rest, ends))


def _facts_for(context: Context, claim: Term, count: Term) -> list[Theorem]:
    """In place of each fact about a range, its instances about the members that the claim speaks of."""
    wanted = [(family, index) for family, index in members_in([claim]) if is_closed(index)]
    moving = [(family, index) for family, index in wanted if count in index.free]
    ranged = list(ranged_facts(context))
    running = {family for family, _ in moving} | {f for each in ranged if each.is_recurrence for f in each.offsets}
    ranged = [each for each in ranged if not running.isdisjoint(each.offsets)]
    places = [offset for _, index in moving if (offset := value_of(subtract(index, count))) is not None]
    found: dict[tuple[Ranged, Term], Theorem | None] = {}

    def state(facts: Iterable[Ranged], members: Sequence[tuple[Term, Term]]) -> None:
        for each in facts:
            for index in unique(
                subtract(at, constant(k)) for family, at in members for k in sorted(each.offsets.get(family, ()))
            ):
                if (each, index) not in found and (not each.is_recurrence or is_within(each, index)):
                    context.search.spend(100)
                    found[each, index] = each.at(context, index)

    def is_within(each: Ranged, index: Term) -> bool:
        """Whether the instance lies between the claim's earliest and latest members, or just leads to the latest."""
        offsets, start = set().union(*each.offsets.values()), value_of(subtract(index, count))
        if start is None or not places:
            return False
        return min(places) == max(places) or min(places) <= start + min(offsets) and start + max(offsets) <= max(places)

    for facts in ([each for each in ranged if each.is_recurrence], ranged, ranged):
        stated = members_in(each.conclusion for each in found.values() if each)
        state(facts, [*wanted, *[member for member in stated if is_closed(member[1])]])
    replaced_facts = {each.fact.source for each in ranged}
    kept = [fact for said, fact in context.facts.items() if said not in replaced_facts and said not in context.namings]
    return [*kept, *filter(None, found.values())]
