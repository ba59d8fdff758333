"""Difference quotients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

import numpy

from verify.language.latex.parsing.tree import Tex
from verify.scan.model import symbols, values
from verify.scan.model.base import Model
from verify.scan.model.places import Place
from verify.scan.model.symbols import Function
from verify.scan.model.values import Misfit, Value

STEP = 2e-4  # its square is the error of a first derivative, and rounding spoils a second one about as much


def gradient_of(model: Model, function: Function, position: int) -> Function:
    if isinstance(function, symbols.UnknownFunction) and function.kind == "number" and not position:
        return function.gradient
    model.is_rough = True

    def gradient(place: Place, arguments: Sequence[Value]) -> Value:
        def moved(entry: tuple[int, ...], step: float) -> Value:
            argument = symbols.moved(arguments[position], entry, step)
            return function(place, [*arguments[:position], argument, *arguments[position + 1 :]])

        return slopes_of(model, moved, arguments[position], model.setting.parts[0])

    return gradient


def slopes_of(model: Model, moved: Callable[[tuple[int, ...], float], Value], at: Value, where: Tex) -> Value:
    def slope(*entry: int) -> Value:
        return (moved(entry, STEP) - moved(entry, -STEP)) / (2 * STEP)

    if type(at) is float:
        return slope()
    axes = [range(1, size + 1) for size in at.shape if size > 1]
    slopes = [slope(*entry) for entry in product(*axes)]
    if all(type(each) is float for each in slopes):
        return numpy.array(slopes).reshape(at.shape)
    if len(axes) > 1 or any(values.kind_of(each) != "vector" for each in slopes):
        raise Misfit(where)
    jacobian = numpy.array([each.ravel() for each in slopes]).T
    return jacobian.T if model.asks("a Jacobian is transposed") else jacobian
