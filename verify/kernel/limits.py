"""Limits. A series is the limit of its partial sums.

eventually[x](P, end)                 P holds at all x near enough to the end, other than the end itself
tends[x](body, target, end, filter)   the body tends to the target as x nears the end, where the filter holds
lim[x](body, end, filter)             a number to which the body tends, if there is any. It is not linear
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, reciprocal, scale, subtract, value_of
from verify.kernel.binders import apart, apply, built_binder, exists, for_each, forall, over, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, either, equal, greater, implies, negate
from verify.kernel.integrals import End
from verify.kernel.rules import _require
from verify.kernel.signature import BINDERS, Binder, declare
from verify.kernel.terms import Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive

declare(BINDERS, "eventually", Binder("statement", "set", ("bool", "int", "real")))
declare(BINDERS, "tends", Binder("statement", "set", ("real", "int", "real", "int", "real", "bool")))
declare(BINDERS, "lim", Binder("limit", "set", ("real", "int", "real", "bool")))

INFINITY, MINUS_INFINITY = End(ONE, ZERO), End(constant(-1), ZERO)


class Approach(NamedTuple):
    variable: Term  # an integer or a real number
    end: End
    filter: Term = TRUE


def finite(value: Term) -> End:
    return End(ZERO, value)


def _bound(op: str, along: Approach, first: Term, *ends: End, filters: Sequence[Term] = ()) -> Term:
    parts = [part for end in ends for part in end]
    _require(along.variable.sort in ("int", "real"), "only a number nears an end")
    _require(all(value_of(end.way) in (-1, 0, 1) for end in ends), "no such end")
    _require(along.variable not in free_in(parts), "an end or a limit speaks of the variable")
    return built_binder(op, [along.variable], [first, *parts, *filters], ())


def eventually(along: Approach, statement: Term) -> Term:
    return _bound("eventually", along, implies(along.filter, statement), along.end)


def tends(along: Approach, body: Term, target: End) -> Term:
    return _bound("tends", along, body, target, along.end, filters=[along.filter])


def limit(along: Approach, body: Term) -> Term:
    return _bound("lim", along, body, along.end, filters=[along.filter])


def converges(along: Approach, body: Term) -> Term:
    return tends(along, body, finite(limit(along, body)))


def is_possible(along: Approach) -> Term:
    """The filter holds arbitrarily near the end."""
    return negate(eventually(along, FALSE))


def near(number: Term, end: End, margin: Term) -> Term:
    """Within the margin of a finite end, or beyond it towards an infinite one."""
    if end.way is ZERO:
        return both(greater(add(end.value, margin), number), greater(number, subtract(end.value, margin)))
    return greater(multiply(end.way, number), margin)


def is_not_at(number: Term, end: End) -> Term:
    return negate(equal(number, end.value)) if end.way is ZERO else TRUE


def _margin(*terms: Term) -> Term:
    return fresh(["real"], free_in(terms))[0]


def eventually_means(along: Approach, statement: Term) -> Theorem:
    x, end, passes = along
    margin = _margin(x, *end, passes, statement)
    throughout = forall(x, implies(both(near(x, end, margin), is_not_at(x, end), passes), statement))
    law = equal(eventually(along, statement), exists(margin, greater(margin), throughout))
    return _derive(("eventually_means", along, statement), law)


def eventually_follows(along: Approach, known: Sequence[Term], statement: Term) -> Theorem:
    known, (x, end, passes) = tuple(known), along
    always = forall(x, implies(both(is_not_at(x, end), passes, *known), statement))
    law = implies(both(always, *[eventually(along, each) for each in known]), eventually(along, statement))
    return _derive(("eventually_follows", along, known, statement), law)


def tends_means(along: Approach, body: Term, target: End) -> Theorem:
    margin = _margin(along.variable, *along.end, along.filter, body, *target)
    always = forall(margin, implies(greater(margin), eventually(along, near(body, target, margin))))
    return _derive(("tends_means", along, body, target), equal(tends(along, body, target), always))


def variable_tends(along: Approach) -> Theorem:
    """To its end, which it can near: a finite one from either side, if it is real."""
    x, end, _ = along
    sides = [TRUE] if end.way is not ZERO else [greater(x, end.value), greater(end.value, x)] * (x.sort == "real")
    law = both(tends(along, x, end), *[is_possible(Approach(x, end, side)) for side in sides])
    return _derive(("variable_tends", along), law)


def limit_value(along: Approach, body: Term, value: Term) -> Theorem:
    found = both(converges(along, body), implies(is_possible(along), equal(limit(along, body), value)))
    return _derive(("limit_value", along, body, value), implies(tends(along, body, finite(value)), found))


def tends_continuously(along: Approach, outer: Term, parts: Sequence[tuple[Term, Term, Term]]) -> Theorem:
    """Each part is a variable of the outer term, what is put for it, and the limit of that. Arrays go by entries."""
    parts, x = tuple(parts), along.variable
    holes, conditions, before, after = [hole for hole, _, _ in parts], [], {}, {}
    _require(all(hole.op == "variable" for hole in holes) and len({x, *holes}) > len(holes), "not distinct variables")
    _require(x not in outer.free, "the outer term speaks of the variable")
    for hole, inner, value in parts:
        taken = free_in([x, *along.end, along.filter, inner, value])
        ranges, [entry] = apart(inner.ranges, inner.args, taken) if inner.op == "array" else ([], [inner])
        _require(inner.op != "array" or x not in free_in(inner.limits), "a shape speaks of the variable")
        reached = apply(value, [each.variable for each in ranges])
        conditions.append(for_each(ranges, tends(along, entry, finite(reached))))
        before[hole], after[hole] = inner, over("array", ranges, reached)
    conditions.append(substitute(calculus.regular_at("continuous", outer, holes), after))
    law = implies(both(*conditions), tends(along, substitute(outer, before), finite(substitute(outer, after))))
    return _derive(("tends_continuously", along, outer, parts), law)


def tends_composed(along: Approach, inner: Term, other: Approach, body: Term, target: End) -> Theorem:
    """The inner term is put for the other variable."""
    outer = tends(other, body, target)
    _require(along.variable not in outer.free, "the outer limit speaks of the variable")
    stays = both(is_not_at(inner, other.end), substitute(other.filter, {other.variable: inner}))
    conditions = both(outer, tends(along, inner, other.end), eventually(along, stays))
    _require(inner.sort in ("int", other.variable.sort), "a real number is put for an integer")
    law = implies(conditions, tends(along, substitute(body, {other.variable: inner}), target))
    return _derive(("tends_composed", along, inner, other, body, target), law)


def tends_to_slope(along: Approach, body: Term) -> Theorem:
    x, (way, point), _ = along
    _require(way is ZERO and x.sort == "real", "not a real number that nears a point")
    quotient = multiply(subtract(body, substitute(body, {x: point})), reciprocal(subtract(x, point)))
    smooth, slope = [
        substitute(each, {x: point}) for each in (calculus.smooth_at(body, x), calculus.derivative(body, x))
    ]
    return _derive(("tends_to_slope", along, body), implies(smooth, tends(along, quotient, finite(slope))))


def l_hopital(x: Term, top: Term, bottom: Term, target: End) -> Theorem:
    """As a real number tends to infinity."""
    _require(x.sort == "real", "not a real number")
    along, (rise, run) = Approach(x, INFINITY), [calculus.derivative(each, x) for each in (top, bottom)]
    smooth = eventually(along, both(calculus.smooth_at(top, x), calculus.smooth_at(bottom, x), negate(equal(run))))
    vanish = both(*[tends(along, each, finite(ZERO)) for each in (top, bottom)])
    slopes, values = [tends(along, multiply(a, reciprocal(b)), target) for a, b in ((rise, run), (top, bottom))]
    law = implies(both(smooth, either(vanish, tends(along, bottom, INFINITY)), slopes), values)
    return _derive(("l_hopital", x, top, bottom, target), law)


def stolz_cesaro(k: Term, top: Term, bottom: Term, target: End) -> Theorem:
    """l'Hôpital's rule for sequences."""
    _require(k.sort == "int", "not a sequence")
    along, (rise, run) = Approach(k, INFINITY), [_step(each, k) for each in (top, bottom)]
    steps, values = [tends(along, multiply(a, reciprocal(b)), target) for a, b in ((rise, run), (top, bottom))]
    law = implies(both(eventually(along, greater(run)), tends(along, bottom, INFINITY), steps), values)
    return _derive(("stolz_cesaro", k, top, bottom, target), law)


def _step(sequence: Term, k: Term) -> Term:
    return subtract(substitute(sequence, {k: add(k, ONE)}), sequence)


def steps_dominated(k: Term, body: Term, rising: Term, bound: Term) -> Theorem:
    """A sequence converges if its steps are no longer than those of one that rises and is bounded."""
    _require(k.sort == "int" and k not in bound.free, "not a sequence and a fixed bound")
    step, room = _step(body, k), _step(rising, k)
    along, held = Approach(k, INFINITY), both(at_least(room, step), at_least(room, scale(step, -1)))
    law = implies(eventually(along, both(held, at_least(bound, rising))), converges(along, body))
    return _derive(("steps_dominated", k, body, rising, bound), law)
