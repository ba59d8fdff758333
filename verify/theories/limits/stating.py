"""What the facts say of a term near the end: their instances there, and the bounds that those give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from verify.kernel.arithmetic import ONE, ZERO, add, multiply, reciprocal, scale, subtract
from verify.kernel.binders import substitute
from verify.kernel.formulas import at_least, both, conjuncts
from verify.kernel.query import SolverCall
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.matching import assignments, slots_in, slots_of
from verify.prove.terms.derived import parts_of, split
from verify.prove.terms.parts import COMPARISONS, is_entry, subterms, unique, variables_of
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import STATEMENTS, speaks_of
from verify.theories.limits.terms import by_moving_part
from verify.theories.sums.summing import as_one_sum, summed_sign

MOST_INSTANCES = 24
SQUARES = SolverCall("real", 20_000, "qfnra-nlsat")


class Bound(NamedTuple):
    way: int  # 1 for an upper one
    value: Term
    reason: Theorem


def moving_calls(term: Term, x: Term) -> set[tuple[str, Term]]:
    """The unknown sequences and functions through which it moves."""
    calls = [part for part in subterms(term) if is_entry(part) and x in part.free]
    return {(call.op, head) for call in calls for head in variables_of(call.args[0]) if not isinstance(head.sort, str)}


def moving_indices(term: Term, x: Term) -> dict[Term, list[Term]]:
    """By sequence."""
    found: dict[Term, list[Term]] = {}
    for (_, head, _), index in slots_in(term):
        if index.sort == "int" and x in index.free:
            found.setdefault(head, []).append(index)
    return found


def is_recurrent(term: Term, x: Term, like: Term | None = None) -> bool:
    """Whether it has some sequence of the other term at two indices."""
    found = moving_indices(term, x)
    return any(len(found.get(head, ())) > 1 for head in moving_indices(like or term, x))


def instances(at: Finder, term: Term) -> tuple[Theorem, ...]:
    """Of the universal facts, at the arguments that the term has."""
    return at.remembered(_instances, term) or () if at.everything.universals else ()


def _instances(at: Finder, term: Term) -> tuple[Theorem, ...]:
    slots, found = slots_of([term]), list[Theorem]()
    counters = [each for each in variables_of(term) if each.sort == "int"]
    for fact in at.everything.universals:
        fixed = [each for each in counters if each is not at.x]
        is_of_limits = speaks_of(fact.body, ("lim", *STATEMENTS))
        guesses = [*(fixed if is_of_limits else counters), *[add(each, ONE) for each in fixed], ZERO]
        for values in assignments(fact, slots, lambda _, matched, own=guesses: () if matched else own):  # type: ignore[misc]
            guards = [_guard(at, each) for each in fact.guards_at(values)] if len(found) < MOST_INSTANCES else [None]
            if all(guards):
                found.append(fact.body_at(values, filter(None, guards)))
    return parts_of(found)


def _guard(at: Finder, guard: Term) -> Theorem | None:
    return at.holds(guard) if at.x in guard.free and guard.op != "forall" else at.show(guard, work=0)


def comparisons(at: Finder, term: Term) -> list[Theorem]:
    return [each for each in instances(at, term) if each.conclusion.op in COMPARISONS and at.x in each.conclusion.free]


def quotient(top: Term, bottom: Term) -> Term:
    return exact_quotient(top, bottom) or multiply(top, reciprocal(bottom))


def as_multiple(number: Term, part: Term, x: Term) -> tuple[Term, Term] | None:
    """A fixed factor and a rest, so that the number is that factor times the part, plus the rest."""
    own, wanted = by_moving_part(number, x), by_moving_part(part, x)
    for monomial in [each for each in wanted if each is not ONE and each in own]:
        if factor := exact_quotient(own[monomial], wanted[monomial]):
            return factor, subtract(number, multiply(factor, part))
    return None


def _unfolded(number: Term, x: Term) -> Iterator[Term]:
    """Itself, and with either sign in place of an `abs`."""
    yield number
    for size in [each for each in by_moving_part(number, x) if each.op == "abs"]:
        yield from (substitute(number, {size: scale(size.args[0], way)}) for way in (1, -1))


def bounds_of(at: Finder, term: Term) -> list[Bound]:
    """Likely ones, which are still to be proved from their reasons."""
    found, own = [], by_moving_part(term, at.x).keys() - {ONE}
    for fact in comparisons(at, term):
        for number in _unfolded(fact.conclusion.args[0], at.x):
            parts = as_multiple(number, term, at.x)
            if parts and own.isdisjoint(by_moving_part(parts[1], at.x)) and (sign := at.fixed_sign(parts[0])):
                ways = (1, -1) if fact.conclusion.op == "eq" else (-sign.direction,)
                found += [Bound(way, quotient(scale(parts[1], -1), parts[0]), fact) for way in ways]
    return unique(found)


def shown_with_facts(at: Finder, statements: Iterable[Term], *more: Theorem) -> Theorem | None:
    statement = both(*statements)
    signs = filter(None, (_as_a_sum_of_squares(at, each) for each in conjuncts(statement)))
    return at.show(statement, *more, *signs, *comparisons(at, statement), opens=False)


def _as_a_sum_of_squares(at: Finder, statement: Term) -> Theorem | None:
    """The search knows a squared distance for one only where the author has written it."""
    number = statement.args[0] if statement.op == "ge" and statement.height else ZERO
    for each, body in islice(as_one_sum(at.context, number), 1) if number.op == "add" else ():
        if at.x not in each.high.free and (sign := at.search.decide(at_least(body), [], SQUARES)):
            return split(summed_sign(at.context, [each], body, sign))[0]
    return None
