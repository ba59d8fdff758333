"""What the sign of a derivative acts on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.documents.source import SourceError, Span, between
from verify.elaborate.latex import derivatives, symbols
from verify.elaborate.latex.factors import Factor, arguments_in, folded
from verify.elaborate.latex.reader import Reader, ambiguous
from verify.elaborate.latex.scripts import raised
from verify.elaborate.latex.symbols import Found
from verify.elaborate.shapes import holds_numbers
from verify.elaborate.substitute import free_symbols, root_of
from verify.elaborate.tree import REAL, Expr, Number, Op
from verify.syntax.latex.derivatives import Derivative, derivative_of
from verify.syntax.latex.names import lettered
from verify.syntax.latex.tree import Tex, run_of

if TYPE_CHECKING:
    from verify.elaborate.latex.products import Run


def read_derivative(derivative: Derivative, sign: Tex, run: Run) -> Expr:
    at = run.at
    letter = at.variable("d", sign.span) if derivative.by_letter and derivative.operand else None
    if letter and letter.type == REAL:  # a size `d` would simply cancel, so nobody means that
        raise ambiguous(sign.span, "a derivative", "a quotient with the variable `d`", "write `\\mathrm{d}`")
    variables = derivatives.variables_of(derivative, at)
    if derivative.operand:
        operand = _at_the_point_after(derivative.operand, run) or at(derivative.operand)
        return derivatives.differentiated(operand, variables, sign.span, at)
    if not run.items or run.items[0].kind in ("times", "at"):
        raise SourceError(sign.span, "this derivative has nothing to act on: add a term after it")
    if tight := _of_a_name(derivative.order, variables, sign, run):
        return tight
    operand = _operand(variables, run)
    variables = variables or [derivatives.only_variable(operand, sign.span)] * derivative.order
    return derivatives.differentiated(operand, variables, between(sign.span, operand.span), at)


def _found(tex: Tex, at: Reader) -> Found | None:
    symbol = lettered(tex)
    return symbols.find(symbol, tex.span, at) if symbol else None


def _at_the_point_after(operand: Tex, run: Run) -> Expr | None:
    """`\\frac{df}{dx}(a)` is the derivative of the function `f` at `a`."""
    brackets = run.brackets("()")
    found = _found(operand, run.at) if brackets else None
    if not (brackets and found and symbols.is_function(found, run.at)):
        return None
    if brackets.kind == "script" or not all(map(lettered, arguments_in(brackets))):
        raise ambiguous(brackets.span, "the point of the derivative", "a factor", "write `f'(…)`, or `\\cdot`")
    return run.applied(found, operand, run.items.pop(0))


def _of_a_name(order: int, variables: Sequence[Expr], sign: Tex, run: Run) -> Expr | None:
    """`\\nabla f(x)` and `\\nabla_w L^T` are tight: a transposition or a factor after them acts on the gradient."""
    at, found = run.at, _found(run.items[0], run.at)
    if found is None:
        return None
    is_function, value = symbols.is_function(found, at), at.context.values.get(found.name)
    if not (is_function or (value and value.symbol and value.symbol.value and isinstance(value.type, Number))):
        return None
    is_applied = is_function and len(run.items) > 1 and run.items[1].base.is_("brackets", "()", "[]")
    last, power = derivatives.split_transposition(run.items[is_applied])
    if variables and not power:
        return None
    if not variables and is_applied and last.kind == "script":
        power, last = last.sup, last.base  # the inverse of a Hessian, or a square
    span, operand = between(sign.span, last.span), run_of([*run.items[:is_applied], last])
    del run.items[: 1 + is_applied]
    if variables:
        result = derivatives.differentiated(at(operand), variables, span, at)
    elif is_function:
        result = _of_a_function(found, last if is_applied else None, order, span, at)
    else:
        whole, named = at(operand), list[Expr]()
        if run.names_its_variables(whole):
            brackets, power = derivatives.split_transposition(run.items.pop(0))
            named = [at(each) for each in arguments_in(brackets)]
        variable = named[0] if len(named) == 1 else derivatives.only_variable(whole, span)
        result = derivatives.differentiated(whole, [variable] * order, span, at)
    return raised(result, power, span, at) if power else result


def _of_a_function(found: Found, brackets: Tex | None, order: int, span: Span, at: Reader) -> Expr:
    points = (
        [at(each) for each in arguments_in(brackets)]
        if brackets
        else [derivatives.only_parameter(found.name, span, at)]
    )
    if len(points) > 1 or points[0] is None or found.primes or (brackets and found.powers):
        raise SourceError(span, "it is not clear in which variable this gradient is taken: write `\\nabla_x f(x)`")
    return derivatives.of_function(found.name, points[0], order, span, at)


def _operand(variables: Sequence[Expr], run: Run) -> Expr:
    """As little as varies and can be differentiated. It is an error if more of the run varies too."""
    at, roots = run.at, {root_of(variable) for variable in variables}
    takes_vectors = bool(variables) and all(isinstance(variable.type, Number) for variable in variables)
    factors: list[Factor] = []
    varies: list[bool] = []
    ends: dict[int, list[Tex]] = {}  # the numbers of factors that may be meant, and what is left after each
    while run.items and not run.items[0].is_("at"):
        following = derivative_of(run.items[run.items[0].is_("times")])
        if following and len(factors) in ends and not _is_open_ended(factors[-1]):
            break  # a product of derivatives
        factors.append(run.signed_factor())
        varies.append(not roots or not roots.isdisjoint(free_symbols(factors[-1].value)))
        if any(varies) and _can_be_differentiated(factors, takes_vectors, at):
            ends[len(factors)] = list(run.items)
    end = min(ends, default=len(factors))
    further = [later for later in ends if any(varies[end:later])]
    if further and (factors[end].sign or not _is_open_ended(factors[end - 1])):
        raise ambiguous(factors[end].value.span, "a factor that is differentiated too", "one after the derivative")
    end = max(further, default=end)
    run.items = ends.get(end, run.items)
    return folded(factors[:end], at)


def _can_be_differentiated(factors: Sequence[Factor], takes_vectors: bool, at: Reader) -> bool:
    try:
        type_ = folded(factors, at).type
    except SourceError:
        return False
    return isinstance(type_, Number) or (takes_vectors and holds_numbers(type_))


def _is_open_ended(factor: Factor) -> bool:
    """In `\\frac{d}{dx} x e^x` nobody takes the derivative of `x` alone."""
    value = factor.value.args[0] if factor.value.op is Op.POWER else factor.value
    return lettered(factor.first) is not None and value.symbol is not None and value.symbol.value is None
