"""Moves any end to infinity: x is a ± exp(-w) or ±exp(w). Powers of x then cancel by themselves."""

from __future__ import annotations

from verify.kernel import limits, rules
from verify.kernel.arithmetic import ZERO, add, exp, log, multiply, reciprocal, scale, subtract, value_of
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import TRUE, both, equal, greater, negate
from verify.kernel.limits import INFINITY, Approach, tends
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, rewrite, specialise
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import TRUTH, detach, restate
from verify.prove.terms.polynomials import divide
from verify.theories.exp_log.lemmas import exp_log
from verify.theories.limits import standard
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import Limit, Nearby, opened, target_of
from verify.theories.limits.terms import by_moving_part, with_a_real


def by_stretching(at: Finder, term: Term) -> Limit | None:
    x, end, passes = at.along
    if at.is_stretched:
        return None
    real = at.search.fresh("real")
    curve = function([real], with_a_real(term, x, real))
    if way := value_of(end.way):
        return _from_one_side(at, at, curve, int(way))
    found = {}
    for way in (1, -1):
        side = greater(scale(subtract(x, end.value), way))
        if not at.show(negate(side), work=0):
            near = Nearby(at.goal, at.prove, Approach(x, end, both(passes, side)))
            if (limit := _from_one_side(at, near, curve, way)) is None:
                return None
            found[near.along.filter] = limit
    if not found:
        return None
    first, *others = found.values()
    if any(each.way != first.way for each in others):
        return None
    if (same := at.show(both(*[equal(each.value, first.value) for each in others]))) is None:
        return None

    def reasons(margin: Term, positive: Theorem) -> list[Theorem]:
        sides = [at.within(limit, margin, positive, side) for side, limit in found.items()]
        return [*sides, same, *[each for each in at.plain.facts if x in each.conclusion.free], *at.fixed.simple]

    return at.by_definition(term, first.target, reasons)


def _stretched(at: Finder) -> Finder:
    return Finder(at.goal, at.prove, Approach(at.search.fresh("real"), INFINITY), is_stretched=True)


def _from_one_side(at: Finder, near: Nearby, curve: Term, way: int) -> Limit | None:
    far, end = at.remembered(_stretched), at.along.end
    if far is None:
        return None
    inward = -1 if end.way is ZERO else 1
    place, gap = add(end.value, scale(exp(scale(far.x, inward)), way)), scale(subtract(at.x, end.value), way)
    body = apply(curve, [place])
    step = simplify(far.context, body) or (body, TRUTH)
    if (found := far.limit(step[0])) is None:
        return None
    found = far.tidied(found if step[0] is body else far.like(body, found, by=[step[1]]))
    # For any function, since the normal form of this one may depend on the order in which terms are put in.
    any_curve = at.search.fresh((("real",), "real"))
    supposed = tends(far.along, apply(any_curve, [place]), found.target)
    back, positive = _way_back(near, gap, inward)
    there = near.composed(back, far.along, Limit(apply(any_curve, [place]), found.target, assume(supposed)))
    returned = substitute(place, {far.x: back.body})
    is_x = near.search.obvious(equal(returned, at.x), detach(exp_log(gap), positive))
    same = rewrite(there.body, {returned: (at.x, is_x)})
    general = discharge(supposed, near.like(apply(any_curve, [at.x]), there, by=[same]).theorem)
    term = apply(curve, [at.x])
    law = specialise(general, {any_curve: curve})
    return Limit(term, found.target, restate(tends(near.along, term, found.target), law, found.theorem))


def _way_back(near: Nearby, gap: Term, inward: int) -> tuple[Limit, Theorem]:
    """That w tends to infinity as x nears its end, and that the gap is positive."""
    own = near.of_variable()
    if inward > 0:
        rising = own if gap is near.x else near.negated(own)
        return standard.log_of_rising(near, rising), near.within(rising, ZERO)
    positive = restate(greater(gap), assume(near.along.filter))

    def reasons(margin: Term, _: Theorem) -> list[Theorem]:
        level = scale(margin, -1)
        return [standard.log_against(gap, level), near.within(own, exp(level), rules.exp_sign(level)), positive]

    return near.by_definition(scale(log(gap), -1), INFINITY, reasons), positive


def by_a_slope(at: Finder, term: Term) -> Limit | None:
    """A quotient by the distance from the end, whose numerator vanishes there. It needs a slope only there."""
    x, end, _ = at.along
    if end.way is not ZERO or x.sort != "real":
        return None
    [(inverse, sign), *others] = by_moving_part(reciprocal(subtract(x, end.value)), x).items()
    parts = [(divide(monomial, inverse), weight) for monomial, weight in by_moving_part(term, x).items()]
    top = multiply(sign, add(*[multiply(part, weight) for part, weight in parts if part]))
    rest = at.finite_limit(subtract(term, multiply(top, inverse, sign))) if top is not ZERO and not others else None
    if rest is None or (law := limits.tends_to_slope(at.along, top)).conclusion is TRUE:
        return None
    smooth, said = law.conclusion.args if law.conclusion.op == "implies" else (TRUE, law.conclusion)
    vanishes = at.show(equal(substitute(top, {x: end.value})))
    if not vanishes or not (is_smooth := at.show(smooth)):
        return None
    slope = Limit(opened(said, x)[1], target_of(said), restate(said, law, is_smooth))
    return at.combined(add, at.equal_times(top, vanishes, multiply(inverse, sign), slope), rest)
