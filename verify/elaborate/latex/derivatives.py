"""`\\nabla`, `\\partial`, `\\frac{d}{dx}` and primes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.elaborate import operators
from verify.elaborate.calls import call_with
from verify.elaborate.functions import local_call, local_function
from verify.elaborate.latex.reader import Reader, ambiguous, not_read
from verify.elaborate.latex.scripts import is_transposition
from verify.elaborate.matching import parameters
from verify.elaborate.nodes import literal
from verify.elaborate.printing import brief
from verify.elaborate.shapes import fitted, holds_numbers, said, widened
from verify.elaborate.substitute import free_symbols, mention, root_of
from verify.elaborate.tree import Binder, Expr, Function, Indexed, Number, Op, Row, Symbol
from verify.syntax.latex.derivatives import Derivative
from verify.syntax.latex.tree import Tex
from verify.syntax.surface import Node


def variables_of(derivative: Derivative, at: Reader) -> list[Expr]:
    return [_variable(tex, at) for tex in derivative.variables]


def _variable(tex: Tex, at: Reader) -> Expr:
    while tex.kind in ("group", "brackets") and tex.text in ("", "()") and tex.children:
        tex = tex.children[0]
    variable = at(tex)
    if root_of(variable) is None:
        raise SourceError(
            tex.span, f"a derivative is taken in a variable, not in `{brief(variable)}`: name it with `let`"
        )
    return variable


def differentiated(expr: Expr, variables: Sequence[Expr], span: Span, at: Reader) -> Expr:
    """In each variable in turn."""
    root = root_of(variables[0])
    if isinstance(expr.type, Function):
        expr = Expr(Op.APPLY, (expr, _argument(variables[0], expr.type, at)), expr.type.result, expr.span)
    if root not in free_symbols(expr):
        if (elsewhere := _at_another_point(expr, variables, span, at)) is not None:
            return elsewhere
        if expr.op in (Op.SYMBOL, Op.APPLY, Op.CALL, Op.INDEX):
            raise SourceError(
                expr.span,
                f"`{brief(expr)}` does not depend on `{brief(variables[0])}` as it is declared, so this would be 0: "
                "say what it is with `let`",
            )
    if len(variables) == 2 and all(isinstance(variable.type, Indexed | Row) for variable in variables):
        first, second = (each.args[0] if each.op is Op.TRANSPOSE else each for each in variables)
        if first.symbol is None or first.symbol is not second.symbol:
            raise ambiguous(span, "a matrix of second derivatives", "its transpose", "differentiate in entries")
        return _hessian(expr, first, span, at)
    for variable in variables:
        expr = _once(expr, variable, span, at)
    return expr


def _once(expr: Expr, variable: Expr, span: Span, at: Reader) -> Expr:
    if variable.op is Op.TRANSPOSE:
        return operators.transposed(_once(expr, variable.args[0], span, at), span, at.context)
    if holds_numbers(expr.type) and isinstance(variable.type, Number):
        low, high = expr.type.low, expr.type.high
        return at.over(Op.BUILD, low, high, lambda j: _once(at.entry(expr, [j], span), variable, span, at), span)
    if holds_numbers(expr.type):
        fix = f"{said(expr)}, so differentiate one entry of it"
        raise ambiguous(span, "the Jacobian", "its transpose", fix)
    return at.call("grad", span, expr, variable)


def _argument(variable: Expr, function: Function, at: Reader) -> Expr:
    """The whole of `x`, for `\\partial f / \\partial x_j` with `f` a function of it."""
    while variable.op in (Op.INDEX, Op.TRANSPOSE) and type(variable.type) is not type(function.argument):
        variable = variable.args[0]
    return fitted(variable, function.argument, at.context, "the variable of this function")


def _hessian(expr: Expr, variable: Expr, span: Span, at: Reader) -> Expr:
    """The sum of its rows, each under a unit vector."""
    if not holds_numbers(variable.type):
        raise not_read(span, "this second derivative")
    low, high = variable.type.low, variable.type.high

    def row(index: Expr) -> Expr:
        def delta(other: Expr) -> Expr:
            choices = (at.compare(other, "=", index, span), literal(1, span), literal(0, span))
            return Expr(Op.IF, choices, Number(), span)

        second = at.call("grad", span, at.entry(at.call("grad", span, expr, variable), [index], span), variable)
        return at.times(at.over(Op.BUILD, low, high, delta, span), operators.transposed(second, span, at.context))

    return at.over(Op.SUM, low, high, row, span)


def _at_another_point(call: Expr, variables: Sequence[Expr], span: Span, at: Reader) -> Expr | None:
    """`\\nabla_w L(w^*)` is the gradient in L's parameter `w`, taken at `w^*`."""
    root = root_of(variables[0])
    if call.op is Op.APPLY and variables[0].symbol and isinstance(function := call.args[0].type, Function):
        point, stem = root_of(call.args[1]), variables[0].symbol.name
        is_a_value_of_it = point is not None and point.name.split("_")[0] == stem
        if not is_a_value_of_it or type(function.argument) is not type(variables[0].type) or not call.args[0].symbol:
            return None
        return of_function(call.args[0].symbol.name, call.args[1], len(variables), span, at)
    if call.definition is None or root is None:
        return None
    binders = call.definition.binders
    position = next((n for n, each in enumerate(binders) if not each.implicit and each.symbol.name == root.name), None)
    if position is None or any(variable.symbol is not root for variable in variables):
        return None

    def body(point: Expr) -> Expr:
        inner = replace(call, args=(*call.args[:position], point, *call.args[position + 1 :]))
        return differentiated(inner, [point] * len(variables), span, at)

    return at_point(f"grad_{call.definition.name}", body, call.args[position], span, at)


def at_point(name: str, body: Callable[[Expr], Expr], point: Expr, span: Span, at: Reader) -> Expr:
    """`body` of a fresh variable, which is given the value `point` only after it has been differentiated in."""
    binder = Binder(Symbol("z", widened(point.type), span))
    function = local_function(name, [binder], body(mention(binder.symbol, span)), span, at.context)
    return local_call(function, [point], span, at.context)


def of_function(name: str, point: Expr, order: int, span: Span, at: Reader) -> Expr:
    """`\\nabla f(x)` or `f'(x)`: the derivative of the function itself, at a point."""

    def body(variable: Expr) -> Expr:
        value = call_with(name, [variable], span, at.context, at.plain)
        if order == 2 and holds_numbers(variable.type):
            return _hessian(value, variable, span, at)
        for _ in range(order):
            value = _once(value, variable, span, at)
        return value

    local = at.context.functions.get(name)
    is_plain = point.symbol and not point.symbol.value and point.type == widened(point.type)
    if is_plain and point.symbol not in (local.captured if local else free_symbols(_bare(name, span, at))):
        return body(point)
    return at_point(f"{'grad' if order == 1 else f'grad{order}'}_{name}", body, point, span, at)


def _bare(name: str, span: Span, at: Reader) -> Expr:
    return at.context.values.get(name) or literal(0, span)


def only_parameter(name: str, span: Span, at: Reader) -> Expr | None:
    """The variable that `\\nabla f` is taken in and at, where `f` has one parameter and that is declared."""
    local = at.context.functions.get(name)
    definition = local.definition if local else at.context.names.definitions.find(name, span)
    names = [binder.symbol.name for binder in parameters(definition)] if definition else []
    return at.plain(Node("name", (), span, names[0]), at.context) if len(names) == 1 else None


def only_variable(expr: Expr, span: Span) -> Expr:
    """For a bare `\\nabla`: the one real variable of a term."""
    real = [symbol for symbol in free_symbols(expr) if not symbol.value and symbol.type == widened(symbol.type)]
    real = [symbol for symbol in real if not isinstance(symbol.type, Function)]
    if len(real) != 1:
        raise SourceError(span, "it is not clear in which variable this gradient is taken: write `\\nabla_w`")
    return mention(real[0], span)


def split_transposition(factor: Tex) -> tuple[Tex, Tex | None]:
    """In `\\nabla f(x)^T` it is the gradient that is transposed."""
    if factor.kind == "script" and factor.sup and is_transposition(factor.sup):
        return replace(factor, sup=None) if factor.sub else factor.children[0], factor.sup
    return factor, None
