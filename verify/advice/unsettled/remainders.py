"""What remains of a comparison when what its two sides share is cancelled, or when a known bound is taken from it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.advice.expansion import Depth, Expander, Monomial, Polynomial
from verify.advice.unsettled.bench import Bench
from verify.advice.unsettled.goals import INCREASING, INEQUALITIES, Goal, ordered_like, small_and_large
from verify.language.tree.claims import implicit_symbols
from verify.language.tree.expressions import Expr, Indexed, Matrix, Number, Op
from verify.language.tree.nodes import proposition
from verify.language.tree.printing import show
from verify.language.tree.signs import least_sign
from verify.refute.evaluation import build

MOST_ROUNDS = 4

Sides = tuple[Polynomial, Polynomial]


def is_comparison(statement: Expr) -> bool:
    return statement.is_(*INEQUALITIES, Op.EQUAL) and isinstance(statement.args[0].type, Number | Indexed | Matrix)


def cancelled(goal: Goal, bench: Bench) -> Goal:
    """A shorter goal that says the same, or else the goal itself."""
    for _ in range(MOST_ROUNDS if is_comparison(goal.plain) else 0):
        shorter = min(_shorter(goal, bench), key=length, default=None)
        if shorter is None or length(shorter) >= length(goal.plain):
            break
        goal = goal.showing(shorter)
    return goal


def length(term: Expr) -> int:
    return len(show(term))


def _shorter(goal: Goal, bench: Bench) -> Iterator[Expr]:
    said = goal.plain
    left, right = said.args
    if left.op is right.op and left.is_(*INCREASING):
        yield proposition(said.op, said.span, left.args[0], right.args[0])
        return
    for depth in (Depth.SUMS, Depth.PRODUCTS):
        expander = Expander(depth, implicit_symbols(bench.scope), bench.fuel)
        read = expander.read(left), expander.read(right)
        sides = _without_a_factor(_without_shared_terms(*read), expander, goal, bench)
        if all(sides) and all(coefficient < 0 for side in sides for coefficient in side.values()):
            sides = (_plus({}, sides[1], Monomial(), Fraction(-1)), _plus({}, sides[0], Monomial(), Fraction(-1)))
        if sides != read and any(sides):
            changes = zip(said.args, read, sides, strict=True)
            written = (old if new == was else _written(new, expander, old) for old, was, new in changes)
            yield proposition(said.op, said.span, *written)
            return


def _written(side: Polynomial, expander: Expander, like: Expr) -> Expr:
    return (
        build.tidied(expander.write(side)) if side or isinstance(like.type, Number) else build.node(Op.ZERO, like.type)
    )


def _without_shared_terms(left: Polynomial, right: Polynomial) -> Sides:
    left, right = dict(left), dict(right)
    for monomial in [each for each in left if each in right]:
        if excess := left[monomial] - right[monomial]:
            larger, smaller = (left, right) if abs(left[monomial]) > abs(right[monomial]) else (right, left)
            larger[monomial] = excess if larger is left else -excess
            del smaller[monomial]
        else:
            del left[monomial], right[monomial]
    return left, right


def _without_a_factor(sides: Sides, expander: Expander, goal: Goal, bench: Bench) -> Sides:
    """Each that all terms have, and that is shown to be positive."""
    terms = [term for side in sides for term in side.items()]
    if not all(sides):
        return sides

    def is_positive(power: tuple[int, int]) -> bool:
        factor = expander.write({Monomial((power,)): Fraction(1)})
        return least_sign(factor) > 0 or bench.sees(goal.showing(build.statement(Op.GREATER, factor, build.number(0))))

    shared = [power for power in terms[0][0].powers if all(power in each.powers for each, _ in terms)]
    shared = list(filter(is_positive, shared))
    sizes = {abs(coefficient) for _, coefficient in terms}
    size = sizes.pop() if len(sizes) == 1 else 1

    def divided(side: Polynomial) -> Polynomial:
        return {
            Monomial(tuple(power for power in powers if power not in shared), word): coefficient / size
            for (powers, word), coefficient in side.items()
        }

    return divided(sides[0]), divided(sides[1])


def less_a_bound(goal: Goal, bound: Expr, bench: Bench) -> Iterator[Goal]:
    """The inequalities that are left when a multiple of the bound takes a term out of the goal. These are guesses."""
    said = goal.plain
    if not (said.is_(*INEQUALITIES) and is_comparison(bound) and isinstance(bound.args[0].type, Number)):
        return
    expander = Expander(Depth.SUMS, (), bench.fuel)
    small, large = map(expander.read, small_and_large(said))
    ends = [expander.read(side) for side in small_and_large(bound)]
    for low, high in (ends, ends[::-1]) if bound.op is Op.EQUAL else (ends,):
        slack = _plus(high, low, Monomial(), Fraction(-1))
        for side, way in ((small, 1), (large, -1)):
            for factor, weight in _multiples(side, slack, way):
                changed = _plus(side, slack, factor, way * weight)
                pair = (changed, large) if side is small else (small, changed)
                yield goal.showing(ordered_like(said, *(build.tidied(expander.write(each)) for each in pair)))


def _multiples(side: Polynomial, slack: Polynomial, way: int) -> list[tuple[Monomial, Fraction]]:
    """The positive ones of the slack that cancel a term, when added to the small side or taken from the large."""
    found: dict[tuple[Monomial, Fraction], None] = {}
    for term, coefficient in side.items():
        for own, weight in slack.items():
            if own.powers and set(own.powers) <= set(term.powers) and way * coefficient * weight < 0:
                factor = Monomial(tuple(power for power in term.powers if power not in own.powers))
                found[factor, abs(coefficient / weight)] = None
    return list(found)


def _plus(start: Polynomial, more: Polynomial, factor: Monomial, weight: Fraction) -> Polynomial:
    total = dict(start)
    for monomial, coefficient in more.items():
        product = monomial.times(factor)
        total[product] = total.get(product, Fraction(0)) + weight * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
