"""The step of an induction as a small problem: the facts at one index, and a name for each sum up to there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, constant, multiply, subtract, value_of
from verify.kernel.binders import over, substitute
from verify.kernel.formulas import at_least, equal, implies
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.signs import atom_sign, shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.naming import with_names
from verify.prove.goals.recurrences import Ranged, members_in, ranged_facts
from verify.prove.rewriting.steps import followed_by, replaced
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import opened, openings
from verify.prove.terms.parts import is_closed, subterms, unique

FOLDS = ("sum", "prod")


def one_step(goal: Goal, before: Term, count: Term, prove: Prove) -> Theorem | None:
    """The goal's statement, which is about `count + 1`, if the statement `before` holds."""
    context = goal.context()
    shorter = {part.limits[k] for part in subterms(before) if part.op in FOLDS for k in range(1, len(part.limits), 2)}
    peeled = _peeled(context, goal.statement, frozenset(add(end, ONE) for end in shorter if count in end.free))
    after = peeled[0] if peeled else goal.statement
    claim = whole = implies(before, after)
    if before.op == after.op and after.op in ("ge", "gt"):
        gain = at_least(after.args[0], before.args[0])
        claim = gain if not set(_folds(whole, count)) <= set(_folds(gain, count)) else whole  # the sums have cancelled
    folds = _folds(claim, count)
    signs = [sign.theorem for each in folds if (sign := atom_sign(context, each))]
    facts = [*_facts_for(context, whole, count), *signs]
    names = {each: goal.search.fresh(each.sort) for each in folds}
    values, named = {name: each for each, name in names.items()}, {f: substitute(f.conclusion, names) for f in facts}
    proof = with_names(goal.part(claim), values, substitute(claim, names), named, prove)
    if proof is None:
        return None
    return restate(implies(before, goal.statement), goal.search.obvious(whole, proof), *(peeled[1:] if peeled else ()))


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
