"""Statements that say more than a goal, and so may carry an induction where the goal does not.

Each comes with whether it is likelier to do so than the goal itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    constant,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import apply, function, substitute, total
from verify.kernel.formulas import TRUE, at_least, compare, conjuncts, implies
from verify.kernel.terms import Range, Term, fresh
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.goals.recurrences import members_in, offsets_in, recurrences
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.terms.indexing import entrywise, opened, openings
from verify.prove.terms.parts import atoms, is_closed, monomials, unique
from verify.prove.terms.polynomials import divide, exact_quotient, linear_in, linear_root, multiple_of, part_with

Invariants = Iterator[tuple[Term, bool]]
_INEQUALITIES = ("ge", "gt")


def terms_with(number: Term, members: Sequence[tuple[Term, Term]]) -> Term:
    return combine(part for part in summands(number) if not set(members_in([part[0]])).isdisjoint(members))


def _sums_to(context: Context, number: Term, size: Term) -> dict[Range, Term]:
    """What the number sums over each range that ends with the size."""
    found: dict[Range, Term] = {}
    for monomial, weight in summands(number):
        for atom in [atom for atom, exponent in factors(monomial) if atom.op == "sum" and exponent == 1][:1]:
            for (each,), body in [way for way in openings(atom, context.variables, 1) if size in way[0][0].high.free][
                :1
            ]:
                found[each] = add(found.get(each, ZERO), scale(multiply(divide(monomial, atom) or ONE, body), weight))
    return found


@extensions.invariants(10)
def _with_potential(context: Context, statement: Term, size: Term, _: Term) -> Invariants:
    """A bound by a quantity at the start of a run often holds with that quantity at its end to spare."""
    if statement.op not in _INEQUALITIES:
        return
    [number], steps = statement.args, recurrences(context)
    number = _with_start(context, number, {family for each in steps for family in each.states}, size)
    sums = _sums_to(context, number, size)
    running = {family for each in steps for family in each.offsets}
    running |= {
        family for each, body in sums.items() for family, own in offsets_in(body, each.variable).items() if len(own) > 1
    }
    members = [(family, index) for family, index in members_in([number]) if family in running and is_closed(index)]
    first = [(family, index) for family, index in members if size not in index.free]
    lengths = [add(subtract(each.high, each.low), ONE) for each in (*[step.range for step in steps], *sums)]
    lengths += [subtract(index, first[0][1]) for _, index in members if first]
    length = next((each for each in lengths if size in each.free), None)
    if not first or length is None:
        return
    last = terms_with(number, [member for member in members if size in member[1].free])
    initial = _without(number, size)
    shrinking = unique(part_with(each, [size]) for each in monomials(terms_with(subtract(number, last), first)))
    for heads in _same_at_the_start(context, first):
        moved = {family: _advanced(head, length) for family, head in heads.items()}
        if shrinking == [ONE]:
            spare = subtract(substitute(initial, heads), substitute(initial, moved))
            yield compare(statement.op, add(subtract(number, initial), spare)), True
        elif len(shrinking) == 1:  # a rate: the quantity that it multiplies is the one that shrinks
            bound = combine(part for part in summands(number) if part_with(part[0], [size]) is shrinking[0])
            potential = combine((divide(monomial, shrinking[0]) or ONE, weight) for monomial, weight in summands(bound))
            yield compare(statement.op, subtract(bound, substitute(potential, moved))), False


def _with_start(context: Context, number: Term, running: set[Term], size: Term) -> Term:
    """With a quantity at the start of the run in the place of a constant that is known to bound it."""
    for statement in [each for each in context.facts if each.op == "ge" and size not in each.free]:
        if running.isdisjoint(statement.free) or not running.isdisjoint(_without(number, size).free):
            continue
        fact = conjuncts((polynomial_form(context, statement) or (statement,))[0])[-1]
        bounds = [part for part in summands(fact.args[0]) if not members_in([part[0]])] if fact.op == "ge" else []
        if len(bounds) == 1 and bounds[0][0] is not ONE and bounds[0][1] > 0:
            share = scale(multiple_of(number, bounds[0][0]), 1 / Fraction(bounds[0][1]))
            number = subtract(number, multiply(share, fact.args[0]))
    return number


def _without(number: Term, size: Term) -> Term:
    return combine(part for part in summands(number) if size not in part[0].free)


def _advanced(family: Term, length: Term) -> Term:
    places = fresh(family.sort[0], length.free | {family})
    time = next(each for each in places if each.sort == "int")
    return function(places, apply(family, [add(each, length) if each is time else each for each in places]))


def _same_at_the_start(context: Context, first: Sequence[tuple[Term, Term]]) -> Iterator[dict[Term, Term]]:
    """A method with two sequences starts both at one point, and the goal may name that by either."""
    own = {family: family for family, _ in first}
    for statement in context.facts:
        found = entrywise(statement, context.variables)
        pair = members_in([found[1]]) if found and len(list(summands(found[1]))) == 2 else []
        for (old, index), (new, other) in (pair, pair[::-1]) if len(pair) == 2 else ():
            if (old, index) in first and index is other and old.sort == new.sort:
                yield own | {old: new}
    yield own


@extensions.invariants(20)
def with_last_term(context: Context, statement: Term, size: Term, _: Term) -> Invariants:
    """Where the terms of a sum, or bounds on them, cancel in part, the last one leaves something to spare."""
    for each, body in _sums_to(context, statement.args[0], size).items() if statement.op in _INEQUALITIES else ():
        body = _bounded_by_recurrences(context, body, each.variable) or body
        offsets = offsets_in(body, each.variable)
        latest = [(family, add(each.variable, constant(max(own)))) for family, own in offsets.items() if len(own) > 1]
        earliest = [(family, add(each.variable, constant(min(own)))) for family, own in offsets.items() if len(own) > 1]
        spare = terms_with(body, latest)
        spare = _completed(context, subtract(spare, terms_with(spare, earliest)), latest)
        if spare is not ZERO:
            yield (
                compare(statement.op, subtract(statement.args[0], substitute(spare, {each.variable: each.high}))),
                True,
            )


@fallible
def _bounded_by_recurrences(context: Context, body: Term, index: Term) -> Term:
    for step in recurrences(context):
        if len(step.fact.variables) == 1 and step.fact.body.op in ("ge", "gt", "eq") and step.states:
            number = substitute(step.fact.body.args[0], {step.range.variable: index})
            for atom in [each for each in atoms(body) if index in each.free and each in atoms(number)]:
                is_input = set(step.states).isdisjoint(atom.free)
                if is_input and linear_in(body, atom) and (bound := linear_root(number, atom, atom)):
                    return substitute(body, {atom: bound})
    return body


def _completed(context: Context, number: Term, members: Sequence[tuple[Term, Term]]) -> Term:
    """A multiple of the squared distance from a member, with the term put back that the normal form has cancelled."""
    for atom in [each for each in atoms(number) if each.op == "sum" and len(each.bound) == 1]:
        [each], _ = opened(atom, context.variables | number.free)
        for entry in [apply(f, [at, each.variable]) for f, at in members if len(f.sort[0]) == 2]:
            if total([each], multiply(entry, entry)) is atom and (parts := linear_in(number, atom)):
                slope = ZERO
                for other in [other for other in atoms(parts[1]) if other.op == "sum" and other.limits == atom.limits]:
                    weight, body = linear_in(parts[1], other), opened(other, context.variables | number.free)[1][0]
                    if weight and (along := linear_in(body, entry)):
                        slope = add(slope, multiply(weight[0], along[0]))
                centre = exact_quotient(slope, scale(parts[0], 2)) or ZERO
                return add(number, multiply(parts[0], total([each], multiply(centre, centre))))
    return number


@extensions.invariants(30)
def _with_tail(context: Context, statement: Term, size: Term, start: Term) -> Invariants:
    """A bound on a series leaves room for its tail, which shrinks as its terms do, or more slowly by the index."""
    sums = _sums_to(context, statement.args[0], size) if statement.op in _INEQUALITIES else {}
    if not sums or size in subtract(statement.args[0], add(*[total([r], body) for r, body in sums.items()])).free:
        return
    for each, body in sums.items():
        first = subtract(add(size, each.low), each.high)  # the size at which the sum has one term
        if size in first.free:
            continue
        for tail in _tails(each, body, size):
            room, first_tail = [substitute(value, {size: first}) for value in (statement.args[0], tail)]
            stronger = compare(statement.op, subtract(statement.args[0], multiply(room, reciprocal(first_tail), tail)))
            if first_tail is not ZERO:
                yield stronger if at_least(start, first) is TRUE else implies(at_least(size, first), stronger), True


def _tails(each: Range, body: Term, size: Term) -> list[Term]:
    """Up to a constant factor."""
    known = {
        a: e for m in monomials(body)[:1] for a, e in factors(m) if each.variable in a.free and not members_in([a])
    }
    last = substitute(monomial_of(known), {each.variable: each.high})
    if any(atom.op in ("power", "exp") for atom in known):
        return [last]
    return [multiply(size, last)] if any(atom.op == "reciprocal" for atom in known) else []
