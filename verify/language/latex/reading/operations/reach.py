"""What the sign of a derivative acts on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from verify.documents.source import SourceError, Span, between
from verify.language.latex.parsing.derivatives import Derivative, derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.names import symbols
from verify.language.latex.reading.names.scripts import raised, scripted
from verify.language.latex.reading.names.symbols import Found
from verify.language.latex.reading.operations import derivatives
from verify.language.latex.reading.operations.arguments import at_its_arguments, is_bare
from verify.language.latex.reading.operations.dependence import dependence_on
from verify.language.latex.reading.operations.factors import Factor, arguments_in, folded
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal, ambiguous
from verify.language.terms.shapes import holds_numbers
from verify.language.tree.expressions import REAL, Expr, Function, Number, Op
from verify.language.tree.substitute import free_symbols, root_of


class Run(Protocol):
    """The rest of the product in which the sign stands."""

    items: list[Tex]
    at: Reader

    def signed_factor(self) -> Factor: ...
    def brackets(self, *kinds: str) -> Tex | None: ...
    def applied(self, found: Found, head: Tex, brackets: Tex) -> Expr: ...


def read_derivative(derivative: Derivative, sign: Tex, run: Run) -> Expr:
    at = run.at
    letter = at.variable("d", sign.span) if derivative.by_letter and derivative.operand else None
    if letter and letter.type == REAL:  # a size `d` would simply cancel, so nobody means that
        raise ambiguous(sign.span, "a derivative", "a quotient with the variable `d`", "write `\\mathrm{d}`")
    variables = derivatives.variables_of(derivative, at)
    if (bases := [*map(derivatives.base_of, variables)]) != variables:
        if derivative.operand and run.brackets("()") and is_bare(run.items[0].base):
            raise ambiguous(run.items[0].span, "the point of the derivative", "a factor", "write `\\cdot`")
        if not derivative.operand and (not run.items or run.items[0].kind in ("times", "at")):
            raise Refusal(sign.span, "this derivative has nothing to act on: add a term after it")
        operand = at(derivative.operand) if derivative.operand else _operand(bases, derivative.is_total, run)
        return derivatives.in_squares(operand, variables, derivative.is_total, sign.span, at)
    if derivative.operand:
        if value := _at_the_point_after(derivative, derivative.operand, variables, sign.span, run):
            return value
        operand = at(derivative.operand)
        if isinstance(operand.type, Function):
            _check_has_one_variable(derivative.operand, at)
        return derivatives.as_written(operand, variables, derivative.is_total, sign.span, at)
    if not run.items or run.items[0].kind in ("times", "at"):
        raise Refusal(sign.span, "this derivative has nothing to act on: add a term after it")
    if tight := _of_a_name(derivative.order, variables, sign, run):
        return tight
    operand = _operand(variables, derivative.is_total, run)
    variables = variables or [derivatives.only_variable(operand, sign.span)] * derivative.order
    return derivatives.as_written(operand, variables, derivative.is_total, between(sign.span, operand.span), at)


def _found(tex: Tex, at: Reader) -> Found | None:
    symbol = lettered(tex)
    return symbols.find(symbol, tex.span, at) if symbol else None


def _check_has_one_variable(function: Tex, at: Reader) -> None:
    """In `\\frac{df}{dt} = \\frac{df}{dx} \\frac{dx}{dt}` the bare `f` cannot be both `f(t)` and `f(x)`."""
    found = [each for node in (at.formula or function).walk() if (each := derivative_of(node)) and each.operand]
    same = [each for each in found if each.operand and spelling(each.operand) == spelling(function)]
    if len({variable.base.text for each in same for variable in each.variables}) > 1:
        raise Refusal(function.span, "it is not clear at which argument this function is taken: write it, as in `f(x)`")


def _at_the_point_after(
    derivative: Derivative, operand: Tex, variables: Sequence[Expr], span: Span, run: Run
) -> Expr | None:
    """`\\frac{df}{dx}(a)` is the derivative of `f`, at `a`."""
    at, brackets = run.at, run.brackets("()")
    found = _found(operand, at) if brackets else None
    if not (brackets and found):
        return None
    roots, inside = {root for root in map(root_of, variables) if root}, brackets.base
    question = Question(
        inside, inside.span, ("the point of the derivative", "a factor"), "write `|_{x=0}`, or `\\cdot`"
    )
    if not at.is_a_function(found.name):
        value = at(operand)
        slope = derivatives.as_written(value, variables, derivative.is_total, span, at)
        if point := at_its_arguments(operand, value, slope, inside, at, roots):
            return scripted(point, run.items.pop(0), at)
        if is_bare(inside):
            raise ambiguous(inside.span, question.answers[0], question.answers[1], question.fix)
        return None
    if not is_bare(inside) and at.choose(question):
        return None
    call = run.applied(found, operand, run.items.pop(0).base)
    whole = derivatives.without_member(call)
    if whole.op is Op.APPLY and whole.args[0].op is Op.APPLY:
        fix = "its parameters have no names, so write `\\frac{\\partial f(x, y)}{\\partial x}`"
        raise ambiguous(span, "a derivative in one parameter", "one in another", fix)
    # With `y` a `let` of `x`, `\frac{dg}{dx}(x, y)` may follow `y` too.
    is_nested = any(arg.symbol not in roots and not free_symbols(arg).isdisjoint(roots) for arg in whole.args)
    if is_nested and is_bare(inside) and (whole.op is Op.APPLY or derivative.is_total):
        raise ambiguous(
            span, "a derivative in the parameter", "one through the arguments", "write `\\partial`, or `f'`"
        )
    point = derivatives.in_its_parameters(call, variables, span, at)
    return scripted(point or derivatives.as_written(call, variables, derivative.is_total, span, at), brackets, at)


def _of_a_name(order: int, variables: Sequence[Expr], sign: Tex, run: Run) -> Expr | None:
    """`\\nabla f(x)` and `\\nabla_w L^T` are tight: a transposition or a factor after them acts on the gradient."""
    at, head = run.at, run.items[0]
    found = _found(head, at)
    if found is None:
        return None
    is_function, value = at.is_a_function(found.name), at.context.values.get(found.name)
    if not (is_function or (value and value.symbol and value.symbol.value and isinstance(value.type, Number))):
        return None
    following = run.items[1].base if len(run.items) > 1 and run.items[1].base.is_("brackets", "()", "[]") else None
    point = at_its_arguments(head, value, value, following, at) if value and following and not found.powers else None
    is_applied = following is not None and (is_function or point is not None)
    last, power = derivatives.split_transposition(run.items[is_applied])
    if variables and not power:
        return None
    if not variables and is_applied and last.kind == "script":
        if order == 1:
            raise ambiguous(last.span, "a power of the gradient", "the gradient of a power")
        power, last = last.sup, last.base  # the inverse of a Hessian
    span, operand = between(sign.span, last.span), run_of([*run.items[:is_applied], last])
    del run.items[: 1 + is_applied]
    if variables:
        result = derivatives.as_written(at(operand), variables, False, span, at)
    elif is_function:
        result = _of_a_function(found, last if is_applied else None, order, span, at)
    else:
        result = _of_a_let(at(operand), last if is_applied else None, order, span, at)
    return raised(result, power, span, at) if power else result


def _of_a_let(value: Expr, brackets: Tex | None, order: int, span: Span, at: Reader) -> Expr:
    """`\\nabla J`, `\\nabla J(w)` and `\\nabla J(w^*)`."""
    if brackets is None or len(arguments_in(brackets)) > 1:
        return derivatives.differentiated(value, [derivatives.only_variable(value, span)] * order, span, at)
    name = value.definition.binders[-1].symbol.name if value.definition else ""
    variables = [at.variable(name, span) or at(brackets.children[0])] * order
    return derivatives.in_its_parameters(value, variables, span, at) or derivatives.differentiated(
        value, variables, span, at
    )


def _of_a_function(found: Found, brackets: Tex | None, order: int, span: Span, at: Reader) -> Expr:
    points = (
        [at(each) for each in arguments_in(brackets)]
        if brackets
        else [derivatives.only_parameter(found.name, span, at)]
    )
    if len(points) > 1 or points[0] is None or found.primes or (brackets and found.powers):
        raise Refusal(span, "it is not clear in which variable this gradient is taken: write `\\nabla_x f(x)`")
    return derivatives.of_function(found.name, points[0], order, span, at, symbols.member_of_family(found, span, at))


def _operand(variables: Sequence[Expr], is_total: bool, run: Run) -> Expr:
    """As little as varies and can be differentiated. It is an error if more of the run varies too."""
    at, roots = run.at, {root for root in map(root_of, variables) if root}
    roots |= dependence_on(roots, at.context).moving if is_total else set()
    takes_vectors = bool(variables) and all(isinstance(variable.type, Number) for variable in variables)
    factors: list[Factor] = []
    varies: list[bool] = []
    ends: dict[int, list[Tex]] = {}  # the numbers of factors that may be meant, and what is left after each
    while run.items and not run.items[0].is_("at"):
        following = derivative_of(run.items[run.items[0].is_("times")])
        if following and len(factors) in ends and _is_open_ended(factors[-1]):
            raise ambiguous(run.items[0].span, "a derivative within the first", "a product of the two")
        if following and len(factors) in ends:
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
