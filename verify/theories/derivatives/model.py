"""Whether a function is continuous or differentiable everywhere: by its form, or by a point at which it is not."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.signs import is_even_power, least_sign
from verify.language.tree.walk import binder_of, subterms
from verify.refute.evaluation import values
from verify.refute.evaluation.derivatives import (
    NoDerivative,
    axis,
    changes_along,
    other_directions,
    partial_derivatives,
)
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, Smoothness, always, jumps, model_of
from verify.refute.evaluation.structure import is_whole, mentions
from verify.refute.evaluation.values import Closure, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, is_rational

MOST_POINTS_PROBED = 60


def _is_regular(interpreter: Interpreter, function: Closure, differentiable: bool) -> bool:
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
    """The function is defined everywhere, so only an `if`, a filter, a jump or a corner can spoil it."""
    term = function.term
    variable = binder_of(term).symbol
    # What is plainly differentiable is so any number of times.
    differentiable = differentiable or any(part.op is Op.GRAD for part in subterms(term))
    for symbol in mentions(term):
        captured = function.environment.values.get(symbol)
        if isinstance(captured, Closure) and not (
            captured.term.op is Op.FUN and _is_plainly_regular(captured, differentiable)
        ):
            return False
    inside = list(subterms(term.args[0]))
    squared = [part.args[0] for part in inside if is_even_power(part)]
    uses = [arg for part in inside for arg in part.args] + [term.args[0]]
    fixed = mentions(term) | {part.binder.symbol for part in inside if part.binder and _runs_over_a_range(part)}

    def varies(part: Expr) -> bool:
        return not mentions(part) <= fixed - {variable}

    for part in inside:
        is_a_root = part.op is Op.POWER and not is_whole(part.args[1].type) and least_sign(part.args[0]) < 1
        if is_a_root and differentiable and varies(part):  # as `(x^2)^(1/2)`, which is defined everywhere
            return False
        condition = (
            part.args[0] if part.op is Op.IF else part.args[-1] if _runs_over_a_range(part) and part.args[1:] else None
        )
        if condition is not None and varies(condition):
            return False
        smoothness = model_of(part.op).smoothness(part) if isinstance(part.op, Operator) else Smoothness.SMOOTH
        is_only_squared = sum(use is part for use in uses) == sum(base is part for base in squared) > 0
        if smoothness is Smoothness.SMOOTH_SQUARE and is_only_squared:
            continue
        if smoothness < (Smoothness.SMOOTH if differentiable else Smoothness.CORNERS) and varies(part):
            return False
    return True


def _runs_over_a_range(term: Expr) -> bool:
    return term.op is Op.BUILD or (isinstance(term.op, Operator) and term.op.binds)


def _suspects(function: Closure) -> list[Scalar]:
    """Where a function might break: at small numbers, and at those that it mentions."""
    written = [part.number for part in subterms(function.term) if part.number is not None]
    captured = [function.environment.values.get(part.symbol) for part in subterms(function.term) if part.symbol]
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
                partial_derivatives(interpreter, partial(displaced_entry, position), count)
            return False
        directions = [*(axis(count, position) for position in range(count)), *other_directions(count)]
        changes = (
            change for direction in directions for change in changes_along(interpreter, displaced, centre, direction)
        )
        return any(change.terms and change.lowest <= 0 for change in changes)
    except NoDerivative:
        return differentiable
    except Undecided:
        return False


def _regularity(at: Interpreter, term: Expr, env: Environment) -> bool:
    return _is_regular(at, at.value(term.args[0], env), term.is_("differentiable"))


MODELS = dict.fromkeys(
    ("continuous", "differentiable"),
    Model(value=_regularity, is_plainly_defined=always, smoothness=jumps),
)
