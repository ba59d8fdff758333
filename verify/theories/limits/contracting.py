"""A quantity that shrinks by a factor at each step, up to an error that vanishes, tends to 0."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, multiply, scale, subtract
from verify.kernel.binders import apply, over
from verify.kernel.formulas import at_least, both, equal, greater, implies
from verify.kernel.limits import INFINITY, finite
from verify.kernel.terms import Range, Rejected, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.matching import slots_in
from verify.prove.terms.derived import detach, parts_of, restate
from verify.prove.terms.indexing import ranges_in
from verify.prove.terms.parts import atoms, is_call, unique, variables_of
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import SIDE_WORK, Limit
from verify.theories.limits.stating import comparisons, is_recurrent, moving_calls, moving_indices, quotient
from verify.theories.limits.stating import shown_with_facts as shown
from verify.theories.limits.terms import by_moving_part, shifted
from verify.theories.reals.lemmas import abs_bounds

HALF = Fraction(1, 2)
MOST_GUESSES = 4  # of a fixed point and a rate


def contracted(at: Finder, term: Term) -> list[Limit]:
    calls = moving_calls(term, at.x)
    if at.x.sort != "int" or at.along.end != INFINITY or not calls:
        return []
    steps = [each for each in comparisons(at, term) if is_recurrent(each.conclusion, at.x, term)]
    steps = [each for each in steps if calls <= moving_calls(each.conclusion, at.x)]
    steps = [each for each in steps if any(index is add(at.x, ONE) for _, index in slots_in(each.conclusion))]
    found = next(filter(None, (_linearly(at, each, calls) for each in steps)), None)
    is_iterated = any(each.conclusion.op == "eq" and any(map(is_call, atoms(each.conclusion))) for each in steps)
    if not found and term.op == "apply" and is_iterated:
        found = next(filter(None, _towards_a_fixed_point(at, term)), None)
    return [found] if found else []


def _linearly(at: Finder, fact: Theorem, calls: set[tuple[str, Term]]) -> Limit | None:
    """From `next = rate*now + error`, or `<=`."""
    x, number = at.x, fact.conclusion.args[0]
    parts = {part: weight for part, weight in by_moving_part(number, x).items() if calls <= moving_calls(part, x)}
    later = [part for part in parts if shifted(part, x, -1) in parts]
    if not later or len(parts) != 2 * len(later) or any(len(each) > 2 for each in moving_indices(number, x).values()):
        return None
    following = add(*[scale(multiply(part, parts[part]), -1) for part in later])
    now, rate = shifted(following, x, -1), quotient(parts[shifted(later[0], x, -1)], scale(parts[later[0]], -1))
    error = subtract(number, add(*[multiply(part, weight) for part, weight in parts.items()]))
    if not (below_one := at.show(greater(ONE, absolute(rate)))) or not (settles := at.finite_limit(error)):
        return None
    rest = quotient(settles.value, subtract(ONE, rate))
    gap, next_gap, noise = subtract(now, rest), subtract(following, rest), subtract(error, settles.value)
    bound = add(multiply(rate, gap), noise)
    if fact.conclusion.op == "eq":
        reason = at.show(equal(next_gap, bound), fact, below_one, abs_bounds(rate))
    else:
        reason = shown(at, [at_least(gap), at_least(next_gap), at_least(bound, next_gap)], fact, below_one)
    small = reason and at.combined(lambda own: absolute(subtract(own, settles.value)), settles)
    if not (reason and small):
        return None
    step = restate(_shrinks(next_gap, gap, rate, noise), _size_of_a_step(next_gap, gap, rate, noise), reason)
    size = vanishes(at, absolute(gap), absolute(rate), small, [step, abs_bounds(gap)])
    return size and at.like(now, size, by=[abs_bounds(gap)], target=finite(rest))


def _shrinks(following: Term, now: Term, rate: Term, noise: Term) -> Term:
    return at_least(add(multiply(absolute(rate), absolute(now)), absolute(noise)), absolute(following))


@law
def _size_of_a_step(following: Term, now: Term, rate: Term, noise: Term) -> Theorem:
    bound, said = add(multiply(rate, now), noise), _shrinks(following, now, rate, noise)
    cases = equal(following, bound), both(at_least(following), at_least(bound, following))
    return by_arithmetic(
        both(*[implies(each, said) for each in cases]), *map(rules.abs_law, (following, now, rate, noise))
    )


def _towards_a_fixed_point(at: Finder, member: Term) -> Iterator[Limit | None]:
    """Each variable of the facts may be that point, and each that lies in [0, 1) the rate."""
    said = [each.conclusion for each in at.goal.known]
    names, (head, _, *entry) = variables_of(*said), member.args
    points = [
        each for each in names if each.sort == ((("int",), "real") if entry else "real") and each not in rates(at)
    ]
    ranges = unique(each[1:] for _, each in ranges_in(said, ("norm",)))[:1] if entry else [()]
    guesses = [(point, rate, ends) for point in points for rate in rates(at) for ends in ranges]
    for point, rate, ends in guesses[:MOST_GUESSES] if len(entry) <= 1 else ():
        j = [at.search.fresh("int") for _ in entry]
        gap = subtract(apply(head, [at.x, *j]), apply(point, j))
        size = over("norm", [Range(*j, *ends)], gap) if entry else absolute(gap)
        step = at.show(at_least(multiply(rate, size), shifted(size, at.x, 1)), work=4 * SIDE_WORK)
        signs = step and at.show(at_least(size))
        exact = at.limit(ZERO)
        yield vanishes(at, size, rate, exact, [step, signs]) if step and signs and exact else None


def rates(at: Finder) -> list[Term]:
    names = variables_of(*[each.conclusion for each in at.goal.known])
    return [each for each in names if each.sort == "real" and at.show(_is_a_rate(each), work=0)] or [scale(ONE, HALF)]


def _is_a_rate(number: Term) -> Term:
    return both(at_least(number), greater(ONE, number))


def vanishes(at: Finder, size: Term, rate: Term, error: Limit, reasons: list[Theorem]) -> Limit | None:
    """What the size has above half a margin shrinks with no error at all, once the error is small."""
    following, room = shifted(size, at.x, 1), subtract(ONE, rate)
    holds = at.search.obvious(_steps(following, size, rate, error.body), *parts_of(reasons))
    if (is_a_rate := at.show(_is_a_rate(rate))) is None:
        return None

    def within(margin: Term, positive: Theorem) -> list[Theorem]:
        allowed, law_ = scale(multiply(margin, room), HALF), _above_a_margin(following, size, rate, error.body, margin)
        has_room = detach(_has_room(rate, margin), is_a_rate, positive)
        step = detach(law_, holds, is_a_rate, positive, at.within(error, allowed, has_room))
        excess = _excess(size, margin)
        small = _exactly(at, excess, rate, step, is_a_rate)
        half = at.search.obvious(greater(scale(margin, HALF)), positive)
        return [at.within(small, scale(margin, HALF), half), abs_bounds(subtract(size, scale(margin, HALF))), holds]

    return at.by_definition(size, finite(ZERO), within)


def _steps(following: Term, now: Term, rate: Term, error: Term) -> Term:
    return both(at_least(now), at_least(add(multiply(rate, now), error), following))


def _excess(size: Term, margin: Term) -> Term:
    over_half = subtract(size, scale(margin, HALF))
    return scale(add(over_half, absolute(over_half)), HALF)


@law
def _has_room(rate: Term, margin: Term) -> Theorem:
    allowed = scale(multiply(margin, subtract(ONE, rate)), HALF)
    return by_arithmetic(implies(both(_is_a_rate(rate), greater(margin)), greater(allowed)))


@law
def _above_a_margin(following: Term, now: Term, rate: Term, error: Term, margin: Term) -> Theorem:
    small = greater(scale(multiply(margin, subtract(ONE, rate)), HALF), error)
    conditions = both(_steps(following, now, rate, error), _is_a_rate(rate), greater(margin), small)
    said = _steps(_excess(following, margin), _excess(now, margin), rate, ZERO)
    signs = [rules.abs_law(subtract(each, scale(margin, HALF))) for each in (following, now)]
    return by_arithmetic(implies(conditions, said), *signs)


def _exactly(at: Finder, size: Term, rate: Term, step: Theorem, is_a_rate: Theorem) -> Limit:
    """It falls, so it has a limit, and that is no more than the rate times itself."""
    following = shifted(size, at.x, 1)
    falls = detach(_falls(following, size, rate), step, is_a_rate)
    own = at.dominated(size, scale(size, -1), ZERO, [falls, step])
    later = at.shifted(own, ONE)
    gap = later and at.combined(lambda one, other: subtract(multiply(rate, one), other), own, later)
    if gap is None:
        raise Rejected("a sequence has no shift")
    signs = at.passed(own, step), at.passed(gap, step)
    return at.like(size, own, by=[detach(_only_zero(own.value, rate), *signs, is_a_rate)], target=finite(ZERO))


@law
def _falls(following: Term, now: Term, rate: Term) -> Theorem:
    return by_arithmetic(implies(both(_steps(following, now, rate, ZERO), _is_a_rate(rate)), at_least(now, following)))


@law
def _only_zero(value: Term, rate: Term) -> Theorem:
    return by_arithmetic(implies(both(_steps(value, value, rate, ZERO), _is_a_rate(rate)), equal(value)))
