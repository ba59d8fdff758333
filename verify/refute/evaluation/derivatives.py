"""`grad` at concrete values.

Forward-mode differentiation settles smooth points. At a kink, one-sided series along a few directions can show that
there is no derivative, and in one dimension that there is one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from verify.language.tree.chance import is_over_outcomes
from verify.language.tree.expressions import Expr, Op, Symbol
from verify.language.tree.walk import subterms
from verify.refute.evaluation import values
from verify.refute.evaluation.structure import varies
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, Kink, Series, parts
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar

# The value of a term when its variable is moved by these amounts, one for each entry.
Displaced = Callable[[Sequence[Scalar]], Value]


class NoDerivative(Exception):
    pass


@contextmanager
def differentiating(interpreter: Terms) -> Iterator[int]:
    interpreter.depth += 1
    try:
        yield interpreter.depth
    finally:
        interpreter.depth -= 1


def gradient(interpreter: Terms, term: Expr, env: Environment) -> Value:
    body, variable = term.args
    present = interpreter.value(variable, env)
    symbol, path = _place(interpreter, variable, env)
    if varies(variable):
        if any(map(is_over_outcomes, subterms(body))):
            raise Undecided("a random variable is moved under an expectation")
        env = env.bind(symbol, interpreter.value(_root(variable), env)) if symbol.is_random else env
    whole = values.each(lambda _: 0, interpreter.value(_root(variable), env))

    def displaced(offsets: Sequence[Scalar]) -> Value:
        return interpreter.value(body, env.move(symbol, _put(whole, path, values.refill(present, iter(offsets)))))

    try:
        slopes = partial_derivatives(interpreter, displaced, len(list(values.entries(present))))
    except NoDerivative:
        raise Undefined(term, "{1} to be differentiable in {0} at this point", variable, body, value=present) from None
    return values.refill(present, iter(slopes))


def _root(variable: Expr) -> Expr:
    return _root(variable.args[0]) if variable.op is Op.INDEX else variable


def _place(interpreter: Terms, variable: Expr, env: Environment) -> tuple[Symbol, list[int]]:
    if variable.symbol is not None:
        return variable.symbol, []
    if variable.op is not Op.INDEX:
        raise Undecided("a derivative is taken in something that is no variable")
    symbol, path = _place(interpreter, variable.args[0], env)
    return symbol, path + [interpreter.integer(index, env) for index in variable.args[1:]]


def _put(whole: Value, path: list[int], part: Value) -> Value:
    if not path:
        return part
    items = list(whole.items)
    items[path[0] - whole.low] = _put(items[path[0] - whole.low], path[1:], part)
    return Array(tuple(items), whole.low)


def partial_derivatives(interpreter: Terms, displaced: Displaced, count: int) -> list[Scalar]:
    try:
        with differentiating(interpreter) as depth:
            _, slopes = parts(displaced([Dual(depth, 0, {position: 1}) for position in range(count)]), depth)
        if any(scalars.sign(slope) for key, slope in slopes.items() if not isinstance(key, int)):
            raise Kink("a corner has left its mark on the result")
        return [slopes.get(position, 0) for position in range(count)]
    except Kink:
        if interpreter.depth:
            raise  # the outermost derivative steps off the kink
    return _partials_at_kink(interpreter, displaced, count)


def _partials_at_kink(interpreter: Terms, displaced: Displaced, count: int) -> list[Scalar]:
    centre = displaced([0] * count)

    def slope(direction: Sequence[int]) -> Scalar:
        (change,) = changes_along(interpreter, displaced, centre, direction)
        if change.terms and change.lowest < 1:
            raise NoDerivative
        if change.order <= 1:
            raise Undecided("a series is too short to give a derivative")
        return change.terms.get(1, 0)

    slopes = [slope(axis(count, position)) for position in range(count)]
    for direction in other_directions(count):
        if scalars.sign(slope(direction) - sum(step * along for step, along in zip(direction, slopes, strict=True))):
            raise NoDerivative
    if count > 1:
        raise Undecided("the derivatives along some lines agree, which does not make a gradient")
    return slopes


def changes_along(interpreter: Terms, displaced: Displaced, centre: Value, direction: Sequence[int]) -> list[Series]:
    """How each entry of the value changes, a small step t > 0 along the direction."""
    try:
        with differentiating(interpreter):
            moved = displaced([Series({1: step}) if step else 0 for step in direction])
    except Undefined:
        raise NoDerivative from None
    pairs = zip(values.entries(moved), values.entries(centre), strict=True)
    return [Series.of(after - before) for after, before in pairs]


def axis(count: int, position: int, step: int = 1) -> list[int]:
    return [step * (other == position) for other in range(count)]


def other_directions(count: int) -> Iterator[list[int]]:
    yield from (axis(count, position, -1) for position in range(count))
    if count > 1:
        yield from ([1] * count, [-1] * count, [(-1) ** position * (position + 1) for position in range(count)])
