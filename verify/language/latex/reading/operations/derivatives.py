"""`\\nabla`, `\\partial`, `\\frac{d}{dx}` and primes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.documents.source import Span
from verify.language.latex.parsing.derivatives import Derivative
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.latex.reading.operations.dependence import check_no_distribution_moves, dependence_on, followed
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.syntax.surface import Node
from verify.language.terms import operators
from verify.language.terms.calls import call_with
from verify.language.terms.entrywise import on_each_entry
from verify.language.terms.functions import local_call, local_function
from verify.language.terms.matching import parameters
from verify.language.terms.shapes import fitted, holds_numbers, is_vector, said, widened
from verify.language.tree.applications import application_of
from verify.language.tree.expressions import REAL, Binder, Expr, Function, Indexed, Number, Op, Row, Symbol
from verify.language.tree.nodes import literal, same
from verify.language.tree.printing import brief
from verify.language.tree.shorthand import as_one_call
from verify.language.tree.substitute import free_symbols, mention, root_of, substitute


def variables_of(derivative: Derivative, at: Reader) -> list[Expr]:
    return [_variable(tex, at) for tex in derivative.variables]


def _variable(tex: Tex, at: Reader) -> Expr:
    while tex.kind in ("group", "brackets") and tex.text in ("", "()") and tex.children:
        tex = tex.children[0]
    variable = at(tex)
    if root_of(base_of(variable)) is None:
        raise Refusal(tex.span, f"a derivative is taken in a variable, not in `{brief(variable)}`: name it with `let`")
    return variable


def base_of(variable: Expr) -> Expr:
    """The `\\sigma` of `\\sigma^2`. Any other term stays as it is."""
    is_a_square = variable.op is Op.POWER and variable.type == REAL and variable.args[1].number == 2
    return variable.args[0] if is_a_square else variable


def in_squares(operand: Expr, variables: Sequence[Expr], is_total: bool, span: Span, at: Reader) -> Expr:
    """A step in `\\sigma^2` is 2 `\\sigma` times that in `\\sigma`, so this needs `\\sigma` not to be 0."""
    if isinstance(operand.type, Function):
        raise Refusal(operand.span, "it is not clear at which argument this function is taken: write it, as in `f(x)`")
    for variable in variables:
        operand = as_written(operand, [base := base_of(variable)], is_total, span, at)
        if base is not variable:
            operand = at.times(operand, at.times(literal(2, span), base), "/")
    return operand


def differentiated(expr: Expr, variables: Sequence[Expr], span: Span, at: Reader) -> Expr:
    """In each variable in turn."""
    root = root_of(variables[0])
    check_no_distribution_moves(expr, [each for each in map(root_of, variables) if each], span, at.context)
    if isinstance(expr.type, Function):
        expr = Expr(Op.APPLY, (expr, _argument(variables[0], expr.type, at)), expr.type.result, expr.span)
    if root not in free_symbols(expr):
        if (elsewhere := _at_another_point(expr, variables, span, at)) is not None:
            return elsewhere
        if expr.op in (Op.SYMBOL, Op.APPLY, Op.CALL, Op.INDEX):
            raise Refusal(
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
    # A column over a row, or a row over a column, has one layout with all authors.
    if isinstance(variable.type, Row) and variable.op is Op.TRANSPOSE and holds_numbers(expr.type):
        return at.call("jacobian", span, expr, variable.args[0])
    if isinstance(expr.type, Row) and holds_numbers(variable.type):
        column = expr.args[0] if expr.op is Op.TRANSPOSE else operators.transposed(expr, span, at.context)
        return operators.transposed(at.call("jacobian", span, column, variable), span, at.context)
    if expr.op is Op.GRAD and expr.args[1] == variable and holds_numbers(variable.type):
        return _hessian(expr.args[0], variable, span, at)
    if variable.op is Op.TRANSPOSE:
        return operators.transposed(_once(expr, variable.args[0], span, at), span, at.context)
    if holds_numbers(expr.type) and isinstance(variable.type, Number):
        low, high = expr.type.low, expr.type.high
        return at.over(Op.BUILD, low, high, lambda j: _once(at.entry(expr, [j], span), variable, span, at), span)
    if holds_numbers(expr.type):
        fix = f"{said(expr)}, so put `^\\top` on the variable for the first, or on that vector for the second"
        raise ambiguous(span, "the Jacobian", "its transpose", fix)
    return at.call("grad", span, expr, variable)


def _argument(variable: Expr, function: Function, at: Reader) -> Expr:
    """The whole of `x`, for `\\partial f / \\partial x_j` with `f` a function of it."""
    while variable.op in (Op.INDEX, Op.TRANSPOSE) and type(variable.type) is not type(function.argument):
        variable = variable.args[0]
    return fitted(variable, function.argument, at.context, "the variable of this function")


def _hessian(expr: Expr, variable: Expr, span: Span, at: Reader) -> Expr:
    if not is_vector(variable.type, at.context):
        raise not_read(span, "this second derivative")
    return at.call("hessian", span, expr, variable)


def _at_another_point(call: Expr, variables: Sequence[Expr], span: Span, at: Reader) -> Expr | None:
    """`\\nabla_w L(w^*)` is the gradient in L's parameter `w`, taken at `w^*`."""
    if (whole := without_member(call)).op is Op.APPLY and not _is_named_after(whole.args[1], root_of(variables[0])):
        return None
    return in_its_parameters(call, variables, span, at)


def without_member(call: Expr) -> Expr:
    """The `f(x)` of `f_t(x)`, which has the arguments. Any other term stays as it is."""
    return call.args[0] if call.op is Op.INDEX and application_of(call) else call


def check_names_one_argument(call: Expr, variables: Sequence[Expr], span: Span) -> None:
    """An unknown function's parameters have no names, so of several only the arguments tell which is meant."""
    applied = application_of(call)
    for root in map(root_of, variables) if applied and len(applied.arguments) > 1 else ():
        holders = [each for each in applied.arguments if root in free_symbols(each)] if applied else []
        if len(holders) != 1 or holders[0].symbol is not root:
            fix = "give the variable as one whole argument, and in no other"
            raise ambiguous(span, "a derivative in one parameter", "one in another, or through them all", fix)


def _is_named_after(point: Expr, variable: Symbol | None) -> bool:
    root = root_of(point)
    return root is not None and variable is not None and root.name.split("_")[0] == variable.name


def position_of(variable: Expr, call: Expr) -> int | None:
    """Which of the call's arguments stands for the parameter that is named like the variable."""
    root = root_of(variable)
    if root and call.op is Op.APPLY and isinstance(function := call.args[0].type, Function):
        return 1 if type(function.argument) is type(root.type) and call.args[0].op is not Op.APPLY else None
    binders = call.definition.binders if call.definition and root else ()
    return next(
        (n for n, each in enumerate(binders) if not each.implicit and root and each.symbol.name == root.name), None
    )


def in_its_parameters(call: Expr, variables: Sequence[Expr], span: Span, at: Reader) -> Expr | None:
    """The function is differentiated first, and then given its arguments. None if a variable is no parameter."""
    check_names_one_argument(call, variables, span)
    written, call = call, without_member(call)
    roots = {
        position: root
        for each in variables
        if (position := position_of(each, call)) is not None and (root := root_of(each))
    }
    if {root_of(each) for each in variables} != {*roots.values()}:
        return None
    others = free_symbols(*(arg for position, arg in enumerate(call.args) if position not in roots))
    if all(call.args[position].symbol is root and root not in others for position, root in roots.items()):
        return differentiated(written, variables, span, at)
    points = {
        n: mention(Symbol("z" if len(roots) == 1 else root.name, widened(call.args[n].type), span), span)
        for n, root in roots.items()
    }
    inner = replace(call, args=tuple(points.get(position, arg) for position, arg in enumerate(call.args)))
    member = None if written is call else written.args[1]
    inner = replace(written, args=(inner, member)) if member else inner
    moved = [substitute(each, {root: points[n] for n, root in roots.items()}) for each in variables]
    name = call.definition.name if call.definition else _with_member(brief(call.args[0]), member)
    binders = [Binder(point.symbol) for point in points.values() if point.symbol]
    function = local_function(f"grad_{name}", binders, differentiated(inner, moved, span, at), span, at.context)
    return local_call(function, [call.args[position] for position in roots], span, at.context)


def as_written(operand: Expr, variables: Sequence[Expr], is_total: bool, span: Span, at: Reader) -> Expr:
    """The derivative of a term, unless an author may have meant another by it."""
    roots = [root for root in map(root_of, variables) if root]
    if is_total:
        return differentiated(followed(operand, roots, span, at.context), variables, span, at)
    for root in (each for each in roots if each.value and each.value.args):
        if _holds_its_value(operand, root):
            fix = f"write `{root.name}` for it throughout"
            raise ambiguous(
                span, f"one in which the value of `{root.name}` moves with it", "one in which it is fixed", fix
            )
    variables_in_it = free_symbols(operand)
    is_zero = variables_in_it.isdisjoint(roots) and operand.op not in (Op.CALL, Op.APPLY)
    if is_zero and variables_in_it & dependence_on(roots, at.context).moving:
        fix = "write `\\frac{d}{dx}`, or define the variable with `let`"
        raise ambiguous(span, "0, with all other variables fixed", "a derivative through the assumed equation", fix)
    check_names_one_argument(operand, variables, span)
    call = without_member(operand)
    for variable, root in zip(variables, roots, strict=True):
        if (position := position_of(variable, call)) is None:
            continue
        argument, others = call.args[position], call.args[:position] + call.args[position + 1 :]
        is_a_later_point = (
            argument.symbol is not root and _is_named_after(argument, root) and root in free_symbols(argument)
        )
        if is_a_later_point or (operand.definition and root in free_symbols(*others)):
            fix = "write `\\frac{\\partial f}{\\partial x}(…)` for the first, or `\\frac{d}{dx}` for the second"
            raise ambiguous(span, f"a derivative in the parameter `{root.name}`", "one through all its arguments", fix)
    return differentiated(operand, variables, span, at)


def _holds_its_value(term: Expr, let: Symbol) -> bool:
    """Whether the `\\sigma^2` of `let v = \\sigma^2` is written out in the term."""
    return (
        not term.symbol
        and let.value is not None
        and (same(term, let.value) or any(_holds_its_value(arg, let) for arg in term.args))
    )


def at_point(name: str, body: Callable[[Expr], Expr], point: Expr, span: Span, at: Reader) -> Expr:
    """`body` of a fresh variable, which is given the value `point` only after it has been differentiated in."""
    binder = Binder(Symbol("z", widened(point.type), span))
    function = local_function(name, [binder], body(mention(binder.symbol, span)), span, at.context)
    return local_call(function, [point], span, at.context)


def check_is_of_one_variable(name: str, span: Span, at: Reader) -> None:
    """After `assume y = 2*x`, the prime on `g(x) = xy` may or may not follow `y`."""
    local = at.context.functions.get(name)
    parameters = [binder.symbol for binder in local.parameters] if local else []
    if local and not dependence_on(parameters, at.context).moving.isdisjoint(local.captured):
        raise ambiguous(span, "a partial derivative", "a total one", "write `\\partial`, or `\\frac{d}{dx}`")


def of_function(name: str, point: Expr, order: int, span: Span, at: Reader, member: Expr | None = None) -> Expr:
    """`\\nabla f(x)` or `f'(x)`: the derivative of the function itself, at a point."""

    def body(variable: Expr) -> Expr:
        value = call_with(name, [variable], span, at.context, at.plain, member)
        if order == 2 and holds_numbers(variable.type):
            return _hessian(value, variable, span, at)
        for _ in range(order):
            value = _once(value, variable, span, at)
        return value

    local = at.context.functions.get(name)
    is_plain = point.symbol and not point.symbol.value and point.type == widened(point.type)
    if (
        is_plain
        and not (member and point.symbol in free_symbols(member))
        and point.symbol not in (local.captured if local else free_symbols(_bare(name, span, at)))
    ):
        return body(point)
    return at_point(f"{'grad' if order == 1 else f'grad{order}'}_{_with_member(name, member)}", body, point, span, at)


def primed(name: str, point: Expr, order: int, span: Span, at: Reader, member: Expr | None) -> Expr:
    """`f'(x)`. The derivative of a function of one number is one too, so it acts on each entry."""

    def derivative(at_: Expr) -> Expr:
        return of_function(name, at_, order, span, at, member)

    acts_on_entries = as_one_call(value := call_with(name, [point], span, at.context, at.plain, member)) is not value
    return on_each_entry(derivative, point, span, at.context) if acts_on_entries else derivative(point)


def _with_member(name: str, member: Expr | None) -> str:
    return f"{name}[{brief(member)}]" if member else name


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
        raise Refusal(span, "it is not clear in which variable this gradient is taken: write `\\nabla_w`")
    return mention(real[0], span)


def split_transposition(factor: Tex) -> tuple[Tex, Tex | None]:
    """In `\\nabla f(x)^T` it is the gradient that is transposed."""
    if factor.kind == "script" and factor.sup and is_transposition(factor.sup):
        return replace(factor, sup=None) if factor.sub else factor.children[0], factor.sup
    return factor, None
