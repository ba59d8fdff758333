"""`grad`, `continuous` and `differentiable` at concrete values.

Forward-mode differentiation settles smooth points. At a kink, one-sided series along a few directions can show that
there is no derivative, and in one dimension that there is one.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from verify.language.tree.expressions import Expr, Op, Symbol
from verify.refute.evaluation import values
from verify.refute.evaluation.structure import binder_of, is_even_power, least_sign, mentions, subterms
from verify.refute.evaluation.values import Array, Closure, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, Kink, Series, parts
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_rational

if TYPE_CHECKING:
    from verify.refute.evaluation.interpreter import Interpreter

# The value of a term when its variable is moved by these amounts, one for each entry.
Displaced = Callable[[Sequence[Scalar]], Value]
MOST_POINTS_PROBED = 60


class _NoDerivative(Exception):
    pass


@contextmanager
def differentiating(interpreter: Interpreter) -> Iterator[int]:
    interpreter.depth += 1
    try:
        yield interpreter.depth
    finally:
        interpreter.depth -= 1


def gradient(interpreter: Interpreter, term: Expr, env: Environment) -> Value:
    body, variable = term.args
    present = interpreter.value(variable, env)
    symbol, path = _place(interpreter, variable, env)
    whole = values.each(lambda _: 0, interpreter.value(_root(variable), env))

    def displaced(offsets: Sequence[Scalar]) -> Value:
        return interpreter.value(body, env.move(symbol, _put(whole, path, values.refill(present, iter(offsets)))))

    try:
        slopes = _partials(interpreter, displaced, len(list(values.entries(present))))
    except _NoDerivative:
        raise Undefined(term, "{1} to be differentiable in {0} at this point", variable, body, value=present) from None
    return values.refill(present, iter(slopes))


def _root(variable: Expr) -> Expr:
    return _root(variable.args[0]) if variable.op is Op.INDEX else variable


def _place(interpreter: Interpreter, variable: Expr, env: Environment) -> tuple[Symbol, list[int]]:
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


def _partials(interpreter: Interpreter, displaced: Displaced, count: int) -> list[Scalar]:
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


def _partials_at_kink(interpreter: Interpreter, displaced: Displaced, count: int) -> list[Scalar]:
    centre = displaced([0] * count)

    def slope(direction: Sequence[int]) -> Scalar:
        (change,) = _changes(interpreter, displaced, centre, direction)
        if change.terms and change.lowest < 1:
            raise _NoDerivative
        if change.order <= 1:
            raise Undecided("a series is too short to give a derivative")
        return change.terms.get(1, 0)

    slopes = [slope(_axis(count, position)) for position in range(count)]
    for direction in _directions(count):
        if scalars.sign(slope(direction) - sum(step * along for step, along in zip(direction, slopes, strict=True))):
            raise _NoDerivative
    if count > 1:
        raise Undecided("the derivatives along some lines agree, which does not make a gradient")
    return slopes


def _changes(interpreter: Interpreter, displaced: Displaced, centre: Value, direction: Sequence[int]) -> list[Series]:
    """How each entry of the value changes, a small step t > 0 along the direction."""
    try:
        with differentiating(interpreter):
            moved = displaced([Series({1: step}) if step else 0 for step in direction])
    except Undefined:
        raise _NoDerivative from None
    pairs = zip(values.entries(moved), values.entries(centre), strict=True)
    return [Series.of(after - before) for after, before in pairs]


def _axis(count: int, position: int, step: int = 1) -> list[int]:
    return [step * (other == position) for other in range(count)]


def _directions(count: int) -> Iterator[list[int]]:
    yield from (_axis(count, position, -1) for position in range(count))
    if count > 1:
        yield from ([1] * count, [-1] * count, [(-1) ** position * (position + 1) for position in range(count)])


def is_regular(interpreter: Interpreter, function: Closure, differentiable: bool) -> bool:
    """Whether a function is continuous, or differentiable, everywhere."""
    binder = binder_of(function.term)
    if not interpreter.depth and function.term.args[0].op is not Op.FUN:
        if _is_plainly_regular(function, differentiable):
            return True
        blank = interpreter.filled(binder.symbol.type, function.environment, lambda: 0)
        places = itertools.product(_suspects(function), repeat=len(list(values.entries(blank))))
        for place in itertools.islice(places, MOST_POINTS_PROBED):
            if _fails_at(interpreter, function, values.refill(blank, iter(place)), differentiable):
                return False
    raise Undecided("a function is not plainly continuous or differentiable, and no point shows that it is not")


def _is_plainly_regular(function: Closure, differentiable: bool) -> bool:
    """The function is defined everywhere, so only an `if`, a filter or a corner can spoil it."""
    term = function.term
    variable = binder_of(term).symbol
    for symbol in mentions(term):
        captured = function.environment.values.get(symbol)
        if isinstance(captured, Closure) and not (
            captured.term.op is Op.FUN and _is_plainly_regular(captured, differentiable)
        ):
            return False
    inside = list(subterms([term.args[0]]))
    squared = [part.args[0] for part in inside if is_even_power(part)]
    uses = [arg for part in inside for arg in part.args] + [term.args[0]]
    fixed = mentions(term) | {part.binder.symbol for part in inside if part.binder and part.op in _OVER_RANGES}

    def varies(part: Expr) -> bool:
        return not mentions(part) <= fixed - {variable}

    for part in inside:
        if part.op is Op.GRAD:
            return False
        condition = (
            part.args[0] if part.op is Op.IF else part.args[-1] if part.op in _OVER_RANGES and part.args[1:] else None
        )
        if condition is not None and varies(condition):
            return False
        is_corner = part.op in _CORNERS or (part.op is Op.SQRT and least_sign(part.args[0]) < 1)
        only_squared = (
            part.op in (Op.ABS, Op.NORM, Op.DIST)
            and sum(use is part for use in uses) == sum(base is part for base in squared) > 0
        )
        if differentiable and is_corner and varies(part) and not only_squared:
            return False
    return True


_OVER_RANGES = (Op.SUM, Op.PROD, Op.MIN_OVER, Op.MAX_OVER, Op.BUILD)
_CORNERS = (Op.ABS, Op.NORM, Op.DIST, Op.MIN, Op.MAX, Op.MIN_OVER, Op.MAX_OVER)


def _suspects(function: Closure) -> list[Scalar]:
    """Where a function might break: at small numbers, and at those that it mentions."""
    written = [part.number for part in subterms([function.term]) if part.number is not None]
    captured = [function.environment.values.get(part.symbol) for part in subterms([function.term]) if part.symbol]
    numbers: list[Scalar] = [
        0,
        1,
        *written,
        *(entry for value in captured for entry in values.entries(value) if is_rational(entry)),
    ]
    ratios = [scalars.divide(first, second) for first in numbers[:6] for second in numbers[:6] if second]
    return list(dict.fromkeys(signed for number in numbers + ratios for signed in (number, -number)))


def _fails_at(interpreter: Interpreter, function: Closure, point: Value, differentiable: bool) -> bool:
    def displaced(offsets: Sequence[Scalar]) -> Value:
        return interpreter.apply(function, values.add(point, values.refill(point, iter(offsets))))

    def displaced_entry(position: int, offsets: Sequence[Scalar]) -> Scalar:
        return list(values.entries(displaced(offsets)))[position]

    count = len(list(values.entries(point)))
    centre = displaced([0] * count)
    try:
        if differentiable:
            for position, _ in enumerate(values.entries(centre)):
                _partials(interpreter, partial(displaced_entry, position), count)
            return False
        directions = [*(_axis(count, position) for position in range(count)), *_directions(count)]
        changes = (change for direction in directions for change in _changes(interpreter, displaced, centre, direction))
        return any(change.terms and change.lowest <= 0 for change in changes)
    except _NoDerivative:
        return differentiable
    except Undecided:
        return False
