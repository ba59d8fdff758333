"""Functions of several arguments and families of functions, as an author sees them."""

from __future__ import annotations

from typing import NamedTuple

from verify.language.tree.expressions import Expr, Function, Indexed, Op, Type


class Signature(NamedTuple):
    arguments: tuple[Type, ...]
    value: Type  # of one member, in a family
    family: Indexed | None


class Application(NamedTuple):
    function: Expr
    member: Expr | None  # the `t` of `f[t](x)`
    arguments: tuple[Expr, ...]


def arguments_and_value(type_: Type) -> tuple[tuple[Type, ...], Type]:
    arguments = []
    while isinstance(type_, Function):
        arguments.append(type_.argument)
        type_ = type_.result
    return tuple(arguments), type_


def signature_of(type_: Function) -> Signature:
    arguments, value = arguments_and_value(type_)
    if type_.is_family and isinstance(value, Indexed):
        return Signature(arguments, value.element, value)
    return Signature(arguments, value, None)


def is_family(type_: Type) -> bool:
    return isinstance(type_, Function) and type_.is_family


def application_of(expr: Expr) -> Application | None:
    function, member = (expr.args[0], expr.args[1]) if expr.op is Op.INDEX else (expr, None)
    arguments: list[Expr] = []
    while function.op is Op.APPLY:
        function, argument = function.args
        arguments.insert(0, argument)
    is_applied = arguments and (member is None or is_family(function.type))
    return Application(function, member, tuple(arguments)) if is_applied else None
