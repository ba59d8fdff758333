"""Proves a comparison from a point at which it is plain, by the sign of a derivative on the way from there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from verify.fuel import STEPS_A_SECOND
from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, ZERO, multiply, scale, subtract, value_of
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, compare, equal, greater, implies, negate
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, assume, rewrite
from verify.prove import extensions
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.simplify import polynomial_form, simplify
from verify.prove.terms.derived import TRUTH, detach, is_existence, parts_of, restate, split, supposing
from verify.prove.terms.parts import COMPARISONS, is_call, is_closed, is_opaque, subterms, unique, variables_of
from verify.prove.terms.polynomials import linear_root
from verify.theories.derivatives.segments import between, can_move, differentiable_functions

HIGHEST_ORDER = 4  # of a derivative: Taylor bounds seldom go further
MOST_STARTS = 4  # for one goal
BRIEFLY = STEPS_A_SECOND // 6  # at each level, for a step that is plain if the start is right
PAIRS = 2  # of values of unknown functions


class Start(NamedTuple):
    """The goal is about the curve at `end`."""

    curve: Term
    start: Term
    end: Term


@law
def _rise(rise: Term, slope: Term, run: Term) -> Theorem:
    signs = [implies(compare(op, slope), compare(op, rise)) for op in COMPARISONS]
    return by_arithmetic(implies(both(greater(run), equal(rise, multiply(slope, run))), both(*signs)))


def _briefly(goal: Goal, prove: Prove, statement: Term, effort: int = 1) -> Theorem | None:
    with goal.search.fuel.portion(BRIEFLY * effort * goal.level**2, 0.5):
        return prove(replace(goal.showing(statement), strategies_left=min(goal.strategies_left, 1)))
    return None


@fallible
def _vanishes(goal: Goal, number: Term) -> Theorem | None:
    """By rewriting alone, with each function unfolded."""
    context = goal.context()
    context.unfolds = True
    step = simplify(context, statement := equal(number)) or (statement, TRUTH)
    cleared = polynomial_form(context, step[0]) or (step[0], TRUTH)
    return restate(statement, step[1], cleared[1]) if cleared[0] is TRUE else None


def _mean_value(goal: Goal, prove: Prove, curve: Term, low: Term, high: Term) -> tuple[Term, list[Theorem]] | None:
    """A point between the ends, and what is known of it."""
    rule = rules.mean_value(curve, low, high)
    conditions = rule.conclusion.args[0] if rule.conclusion.op == "implies" else None
    met = _briefly(goal, prove, conditions, effort=3) if conditions else rule
    if met is None or not is_existence((somewhere := detach(rule, met)).conclusion):
        return None
    nowhere = somewhere.conclusion.args[0]
    return goal.search.witness_name(nowhere), split(detach(goal.search.witness(nowhere), somewhere))


def _slope(curve: Term, way: int, goal: Goal) -> Term:
    point = goal.search.fresh("real")
    return function([point], scale(calculus.derivative(apply(curve, [point]), point), way))


def _around(goal: Goal, facts: Sequence[Theorem]) -> Goal:
    """With the point's bounds, but not its equation."""
    return replace(goal, facts=(*goal.facts, *[each for each in facts if each.conclusion.op != "eq"]))


def _from_start(goal: Goal, prove: Prove, op: str, path: Start, order: int) -> Theorem | None:
    """That the curve at its end compares so with 0."""
    curve, start, end = path
    statement, search = compare(op, apply(curve, [end])), goal.search
    there = apply(curve, [start])
    at_start = _vanishes(goal, there) or _briefly(goal, prove, compare("ge" if op == "gt" else op, there))
    if at_start is None:
        return None
    cases, context = [], goal.context()
    for way, low, high in ((1, start, end), (-1, end, start)):
        if (case := greater(high, low)) is FALSE or (excluded := shows(context, negate(case))):
            cases += [] if case is FALSE or excluded is None else [excluded]
        elif moves := _monotone(goal.assuming(case), prove, op, path, way, order):
            cases.append(supposing(case, search.obvious(statement, moves, at_start)))
        else:
            return None
    if (same := equal(end, start)) is not FALSE:
        if apart := shows(context, negate(same)):
            cases.append(apart)
        elif op == "gt":
            return None
        else:
            stays = rewrite(apply(curve, [end]), {end: (start, assume(same))})
            cases.append(supposing(same, search.obvious(statement, stays, at_start)))
    return search.obvious(statement, *cases)


def _monotone(goal: Goal, prove: Prove, op: str, path: Start, way: int, order: int) -> Theorem | None:
    """That the curve's change from the start compares so with 0, where the end lies on that side of the start."""
    curve, start, end = path
    low, high = (start, end)[::way]
    if (found := _mean_value(goal, prove, curve, low, high)) is None:
        return None
    (point, facts), slopes = found, _slope(curve, way, goal)
    inner, slope = _around(goal, facts), apply(slopes, [point])
    sign = _briefly(inner, prove, compare(op, slope), effort=2)
    if sign is None and order < HIGHEST_ORDER and _is_curved(slope, point):
        with goal.search.share(0.6):
            sign = _from_start(inner, prove, op, Start(slopes, start, point), order + 1)
        if sign is None and op == "ge" and order == 1 and end.op == "variable":
            sign = _by_concavity(inner.showing(at_least(slope)), prove, point, unique([start, *_bounds(goal, end)]))
    change = subtract(apply(curve, [end]), apply(curve, [start]))
    reasons = _rise(change, slope, subtract(high, low)), assume(greater(high, low)), *facts
    return sign and restate(compare(op, change), sign, *reasons)


def _between_ends(goal: Goal, prove: Prove, curve: Term, low: Term, point: Term, high: Term) -> Theorem | None:
    """A concave curve that is not negative at both ends is not negative between them."""
    statement, search = goal.statement, goal.search
    ends = _briefly(goal, prove, both(*[at_least(apply(curve, [end])) for end in (low, high)]), effort=2)
    if ends is None:
        return None
    denial, context = assume(negate(statement)), goal.context()
    slopes, places, signs = _slope(curve, 1, goal), [], []
    for way, end in ((-1, low), (1, high)):
        first, last = (point, end)[::way]
        stays = supposing(equal(point, end), rewrite(apply(curve, [point]), {point: (end, assume(equal(point, end)))}))
        inside = search.obvious(greater(last, first), stays, ends, denial, *context.simple)
        goal = _around(goal, [inside])
        if (found := _mean_value(goal, prove, curve, first, last)) is None:
            return None
        change, slope = subtract(apply(curve, [point]), apply(curve, [end])), scale(apply(slopes, [found[0]]), -way)
        reasons = _rise(change, slope, subtract(last, first)), inside, *found[1]
        signs.append(restate(negate(at_least(slope)), search.obvious(negate(at_least(change)), ends, denial), *reasons))
        goal = _around(goal, found[1])
        places.append(found[0])
    goal = _around(goal, [apart := search.obvious(greater(places[1], places[0]), *goal.facts)])
    falling = Start(_slope(curve, -1, goal), *places)
    falls = _monotone(goal, prove, "ge", falling, 1, HIGHEST_ORDER)
    if falls is None:
        return None
    falsity = search.obvious(FALSE, supposing(apart.conclusion, falls), apart, *signs)
    return restate(statement, supposing(denial.conclusion, falsity))


def _is_curved(number: Term, unknown: Term) -> bool:
    """Whether it holds a function of the unknown that arithmetic alone cannot settle."""
    return any(
        unknown in part.free and (part.op in ("exp", "log", "slope") or is_opaque(part) or is_call(part))
        for part in subterms(number)
    )


def _bounds(goal: Goal, unknown: Term) -> list[Term]:
    said = [each.conclusion for each in goal.known if each.conclusion.op in ("ge", "gt")]
    roots = (linear_root(each.args[0], unknown, unknown) for each in said if unknown in each.free)
    return unique(root for root in roots if root is not None)


@fallible
def _value_at(number: Term, unknown: Term, value: Term) -> Term | None:
    return substitute(number, {unknown: value})


def _starts(goal: Goal, number: Term, unknowns: Sequence[Term]) -> Iterator[Start]:
    """First those at which the two sides are plainly the same."""
    doubtful, step = [], goal.search.fresh("real")
    for unknown in unknowns:
        others = [each for each in variables_of(number) if each is not unknown and each.sort == unknown.sort]
        if unknown.sort != "real":
            for start in [each for each in others if _value_at(number, unknown, each) is ZERO]:
                yield Start(function([step], substitute(number, {unknown: between(start, unknown, step)})), ZERO, ONE)
            continue
        bounds = _bounds(goal, unknown)
        for start in unique([*others, ZERO, ONE, *bounds]):
            path, there = Start(function([unknown], number), start, unknown), _value_at(number, unknown, start)
            if there is not None and _vanishes(goal, there):
                yield path
            elif there is not None and (start in bounds or not there.free) and (value_of(there) or 0) >= 0:
                doubtful.append(path)
    yield from doubtful if goal.level > 1 else ()


def _is_on_firm_ground(goal: Goal, number: Term, unknown: Term) -> bool:
    """Whether each unknown function that moves is said to be differentiable."""
    called = {part.args[0] for part in subterms(number) if is_call(part) and unknown in part.free}
    return can_move(unknown) and called <= differentiable_functions(goal)


@extensions.strategies(44)
def by_monotonicity(goal: Goal, prove: Prove) -> Theorem | None:
    if goal.strategies_left < 2 or goal.statement.op not in COMPARISONS:
        return None
    step = (
        simplify(goal.context(), goal.statement)
        if any(_is_curved(goal.statement, x) for x in variables_of(goal.statement))
        else None
    )
    if step and step[0].op in COMPARISONS:
        proof = _by_monotonicity(goal.showing(step[0]), prove)
        return proof and restate(goal.statement, proof, step[1])
    return _by_monotonicity(goal, prove)


def _by_monotonicity(goal: Goal, prove: Prove) -> Theorem | None:
    [number], op = goal.statement.args, goal.statement.op
    unknowns = [x for x in variables_of(number) if _is_curved(number, x) and _is_on_firm_ground(goal, number, x)]
    starts = sorted(_starts(goal, number, unknowns), key=partial(_difficulty, goal))
    for path in starts[: MOST_STARTS * goal.level]:
        goal.search.trying("the sign of a derivative")
        with goal.search.share(0.6):
            if proof := fallible(_from_start)(goal, prove, op, path, 1):
                return proof
    for unknown in [each for each in unknowns if each.sort == "real" and op == "ge"]:
        if proof := _by_concavity(goal, prove, unknown, _bounds(goal, unknown)):
            return proof
    return None


def _by_concavity(goal: Goal, prove: Prove, unknown: Term, bounds: Sequence[Term]) -> Theorem | None:
    context = goal.context()
    for low, high in permutations(bounds, 2) if goal.statement.op == "ge" else ():
        is_inside = shows(context, both(at_least(unknown, low), at_least(high, unknown)))
        curve = function([unknown], goal.statement.args[0])
        if is_inside and (proof := fallible(_between_ends)(goal, prove, curve, low, unknown, high)):
            return proof
    return None


def _difficulty(goal: Goal, path: Start) -> tuple[bool, bool, int]:
    """A curve that touches 0 at its start is the likeliest, and the more so the less is left of its slope."""
    point = goal.search.fresh("real")
    slope = calculus.derivative(apply(path.curve, [point]), point)
    curved = sum(point in part.free and part.op not in ("add", "times") for part in subterms(slope))
    crosses = not _vanishes(goal, _value_at(slope, point, path.start) or ONE)
    return not _vanishes(goal, apply(path.curve, [path.start])), crosses, curved


def _chords(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """Between two values of a differentiable function: the curve, and its ends."""
    smooth, step = differentiable_functions(goal), goal.search.fresh("real")
    calls = [part for part in subterms(goal.statement) if is_call(part) and is_closed(part) and part.args[0] in smooth]
    for first, second in combinations(calls, 2):
        (head, start, *rest), (other, end, *other_rest) = first.args, second.args
        if head is other and rest == other_rest and start.limits == end.limits:
            for low, high in permutations([start, end]) if isinstance(start.sort, str) else ():
                if shows(goal.context(), greater(high, low)):
                    yield function([step], apply(head, [step, *rest])), low, high
            for low, high in permutations([start, end]):
                point = calculus.restricted(between(low, high, step), low)
                yield function([step], apply(head, [point, *rest])), ZERO, ONE


@extensions.for_existence(15)
@extensions.strategies(46)
def by_mean_value(goal: Goal, prove: Prove) -> Theorem | None:
    """Where the goal or a general fact speaks of slopes."""
    general = [each.conclusion for each in goal.known if each.conclusion.op == "forall"]
    slopes = [part for each in (goal.statement, *general) for part in subterms(each) if part.op == "slope"]
    if goal.strategies_left < 2 or all(map(is_closed, slopes)) or free_in(slopes).isdisjoint(goal.statement.free):
        return None
    for curve, low, high in list(_chords(goal))[:PAIRS]:
        goal.search.trying("the mean value theorem")
        if found := _mean_value(goal, prove, curve, low, high):
            with goal.search.share(0.5):
                if proof := prove(replace(goal.part(goal.statement), hints=parts_of([*goal.hints, *found[1]]))):
                    return proof
    return None
