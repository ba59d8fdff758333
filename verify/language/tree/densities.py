"""The parts of the nodes that speak of a density.

`p(z | x; theta)` is a "density_at": the density, an argument for each of its variables, and then the parameters. A
variable after the bar is wrapped in "held", and one that is not mentioned is "left_out".

A mean, divergence or entropy has one argument: a "running" node for each variable that it binds, around "weighted".
That holds the body, if there is one, and then the value of each distribution's density.
"""

from __future__ import annotations

from typing import NamedTuple

from verify.language.tree.expressions import Binder, Density, Expr, Op, SetOf, Type, Variable
from verify.language.tree.walk import sizes_in

AVERAGES = ("density_mean", "density_KL", "density_entropy")


class Mention(NamedTuple):
    """Each list is in the order of the declaration."""

    density: Expr
    left: list[tuple[Variable, Expr]]
    right: list[tuple[Variable, Expr]]
    parameters: list[tuple[Variable, Expr]]


def declared(density: Expr) -> Density:
    type_ = density.type.element if isinstance(density.type, SetOf) else density.type
    if not isinstance(type_, Density):
        raise ValueError("not a density")
    return type_


def values_in(variable: Variable) -> Type:
    if not isinstance(variable.domain.type, SetOf):
        raise ValueError("a variable runs over a set")
    return variable.domain.type.element


def is_discrete(variable: Variable) -> bool:
    return variable.domain.op is Op.RANGE


def outline(density: Density) -> list[list[tuple[str, bool, type, int]]]:
    """All but its sizes."""
    return [
        [(each.name, is_discrete(each), type(values_in(each)), len(list(sizes_in(each.domain.type)))) for each in part]
        for part in (density.variables, density.parameters)
    ]


def mention_of(term: Expr) -> Mention:
    density, *arguments = term.args
    own = declared(density)
    pairs = list(zip((*own.variables, *own.parameters), arguments, strict=True))
    written, parameters = pairs[: len(own.variables)], pairs[len(own.variables) :]
    left = [(variable, value) for variable, value in written if not value.is_("held", "left_out")]
    right = [(variable, value.args[0]) for variable, value in written if value.is_("held")]
    return Mention(density, left, right, parameters)


def parts_of_average(term: Expr) -> tuple[list[Binder], tuple[Expr, ...]]:
    """The variables that it binds, and what is "weighted"."""
    binders, inner = [], term.args[0]
    while inner.binder:
        binders.append(inner.binder)
        inner = inner.args[0]
    return binders, inner.args


def factors_of(weight: Expr) -> list[Expr]:
    return [each for part in weight.args for each in factors_of(part)] if weight.op is Op.MULTIPLY else [weight]
