"""Names, and what is applied to arguments: functions, definitions and built-ins."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.binders import plain
from verify.language.terms.builtins import SETS, built_in_call, built_in_set, forms
from verify.language.terms.conditioning import conditional_call
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.densities import read_density_at
from verify.language.terms.entrywise import on_each_entry
from verify.language.terms.functions import check_takes_random_values, local_call
from verify.language.terms.locate import shipped_in
from verify.language.terms.matching import Matcher, Slot, parameters
from verify.language.terms.names import Undeclared, suggestion
from verify.language.terms.operators import check_has_members, indexed
from verify.language.terms.shapes import Array, Value, fitted, said, widened
from verify.language.tree.built_ins import Operator, by_call, by_word
from verify.language.tree.expressions import REAL, Binder, Definition, Density, Expr, Function, Number, Op, Symbol, Type
from verify.language.tree.printing import brief
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import sizes_in

_OTHER_NOTATIONS = {
    "ln": "write `log`",
    "e": "declare it, or write `exp(x)` for a power of Euler's number",
    "R": "declare it, or write `Real`",
    "I": "declare it, or write `eye(n)` for the identity matrix",
    "T": "declare it. On a number, `^T` is a power and no transpose",
    "range": "write `1..n`, which includes both ends",
    "tr": "write `trace`",
    "transpose": "write `A^T`",
    "relu": "it is not built in, so `define` it",
    "infinity": "it is no number, and stands only as an end, or in `norm(v, infinity)`",
    "Random": "it stands only in a binder, as in `given X in Random(Real)`",
    "Density": "it stands only in a binder, as in `given p in Density(x in Real^n)`",
    "True": "write `true`",
    "False": "write `false`",
}


def named(node: Node, context: Context, expected: Type | None, term: Elaborate) -> Expr:
    name, span = node.text, node.span
    if name in context.values:
        return context.values[name].at(span)
    if local := context.functions.get(name):
        # Notes write `L` for `L(w, b)`.
        variables = [Node("name", (), span, binder.symbol.name) for binder in local.parameters]
        return local_call(local, [term(variable, context) for variable in variables], span, context)
    definition = _definition(node, context)
    if definition and not parameters(definition):
        return _defined_call(definition, (), span, context, expected, term)
    if definition is None and forms().get(name) == name:
        return built_in_call(name, (), span, context)
    if definition or name in forms():
        return _as_function(node, definition, context, expected, term)
    if name in SETS:
        return built_in_set(name, span)
    raise _unknown(node, context)


def called(node: Node, context: Context, expected: Type | None, term: Elaborate) -> Expr:
    head, arguments = node.children[0], node.children[1:]
    if head.kind == "name" and head.text not in context.values:
        local = context.functions.get(head.text)
        definition = local.definition if local else _definition(head, context)
        if definition and len(arguments) == 1 and _is_of_one_number(definition) and not (local and local.is_doubtful):

            def of_one(number: Expr) -> Expr:
                if local:
                    return local_call(local, [number], node.span, context)
                return _defined_call(definition, arguments, node.span, context, None, lambda *_, **__: number)

            return on_each_entry(of_one, term(arguments[0], context), node.span, context)
        if local:
            return local_call(local, [term(argument, context) for argument in arguments], node.span, context)
        if definition and (parameters(definition) or not arguments):
            return _defined_call(definition, arguments, node.span, context, expected, term)
        if definition is None and "(" in forms().get(head.text, ""):
            if arguments and arguments[-1].kind == "given":
                return conditional_call(head.text, arguments, node.span, context, term)
            takes_a_table = head.text in by_word() and by_word()[head.text].takes_a_table
            to_infinity = (head.text, len(arguments) - 1, True) in by_call() and context.is_built_in(
                arguments[-1], "infinity"
            )
            written = arguments[:-1] if to_infinity else arguments
            typed = [_table(each, context, term) if takes_a_table else term(each, context) for each in written]
            return built_in_call(head.text, typed, node.span, context, to_infinity)
    family = term(head.children[0], context) if head.kind == "index" and len(head.children) == 2 else None
    if family and isinstance(family.type, Function):
        values = _applied(family, node, context, term)
        if not isinstance(values.type, Function):
            check_has_members(family)
            return indexed(values, [term(head.children[1], context)], node.span, context)
    return _applied(term(head, context), node, context, term)


def _is_of_one_number(definition: Definition) -> bool:
    types = [*(binder.symbol.type for binder in parameters(definition)), definition.body.type]
    return len(types) == 2 and all(isinstance(each, Number) for each in types)


def _table(node: Node, context: Context, term: Elaborate, depth: int = 2) -> Expr:
    """The operator that takes it gives the lists their types."""
    if node.kind != "list" or not depth:
        return term(node, context)
    return Expr(Op.LIST, tuple(_table(each, context, term, depth - 1) for each in node.children), REAL, node.span)


def _applied(result: Expr, node: Node, context: Context, term: Elaborate) -> Expr:
    if isinstance(result.type, Density):
        return read_density_at(result, node, context, term)
    arguments = node.children[1:]
    if not arguments:
        raise SourceError(node.span, f"`{brief(result)}` is given no argument: put one in the brackets, or drop them")
    for position, argument in enumerate(arguments):
        type_ = result.type
        if not isinstance(type_, Function):
            raise SourceError(argument.span if position else node.span, _not_a_function(result, position))
        at, value = partial(_at, result, type_, node.span, context), term(argument, context)
        is_of_one_number = not position and isinstance(type_.argument, Number) and isinstance(type_.result, Number)
        result = on_each_entry(at, value, node.span, context) if is_of_one_number else at(value)
    return result


def _at(function: Expr, type_: Function, span: Span, context: Context, argument: Expr) -> Expr:
    value = fitted(argument, type_.argument, context, f"the argument of `{brief(function)}`")
    return Expr(Op.APPLY, (function, value), type_.result, span)


def call_with(
    name: str, arguments: Sequence[Expr], span: Span, context: Context, term: Elaborate, member: Expr | None = None
) -> Expr:
    """A call whose arguments are typed already. `member` picks one of a family of functions."""
    typed = {Node("number", (), argument.span): argument for argument in arguments}

    def read(node: Node, context: Context, expected: Type | None = None) -> Expr:
        return typed.get(node) or term(node, context, expected)

    head, written = Node("name", (), span, name), tuple(typed)
    if member:
        typed[index := Node("number", (), member.span)] = member
        head = Node("index", (head, index), span)
    return called(Node("call", (head, *written), span), context, None, read)


def function(binder: Binder, body: Expr, span: Span, continued: bool = False) -> Expr:
    plain([binder])
    if binder.premise or not isinstance(binder.symbol.type, Value):
        raise SourceError(
            binder.symbol.span,
            "a `fun` is defined everywhere: bind its variable `in Real` or `in Real^n`, or `define` it",
        )
    if not isinstance(body.type, Value | Function):
        raise SourceError(body.span, f"a function gives a number, vector or matrix, but {said(body)}: use `define`")
    check_shape_is_fixed(binder, body)
    type_ = Function(binder.symbol.type, widened(body.type))
    return Expr(Op.FUN, (body,), type_, span, binder=binder, continued=continued)


def with_a_for(
    operator: Operator, binders: Sequence[Binder], body: Expr, filters: Sequence[Expr], span: Span, context: Context
) -> Expr:
    plain(binders)
    _, type_ = operator.shape([body], span, context, binders)
    result, args = body, (body, *filters)
    for position in reversed(range(len(binders))):
        check_shape_is_fixed(binders[position], body)
        result = Expr(operator, args, type_, span, binder=binders[position], continued=position > 0)
        args = (result,)
    return result


def check_shape_is_fixed(binder: Binder, body: Expr) -> None:
    if binder.symbol in free_symbols(*sizes_in(body.type)):
        raise SourceError(body.span, f"{said(body)}, a shape that changes with `{binder.symbol.name}`: use one size")


def _not_a_function(head: Expr, given: int) -> str:
    if given:
        return f"one argument too many, since {said(head)}: declare each, as in `f : (Real, Real) -> Real`"
    shown = brief(head) if not head.args else f"({brief(head)})"
    entry = f", or `{shown}[i]` for an entry" if isinstance(head.type, Array) else ""
    return f"{said(head)}, not a function: for a product, write `{shown}*(…)`{entry}"


def _definition(name: Node, context: Context) -> Definition | None:
    definitions = context.names.definitions
    if name.text == definitions.current:
        raise SourceError(
            name.span, f"`{name.text}` is recursive, which a definition may not be: use a family and assume its rule"
        )
    return definitions.find(name.text, name.span)


def _defined_call(
    definition: Definition,
    arguments: tuple[Node, ...],
    span: Span,
    context: Context,
    expected: Type | None,
    term: Elaborate,
) -> Expr:
    explicit = parameters(definition)
    if len(arguments) == sum(not binder.is_of_a_density for binder in explicit):  # those go by their names
        written = iter(arguments)
        arguments = tuple(
            Node("name", (), span, each.symbol.name) if each.is_of_a_density else next(written) for each in explicit
        )
    if len(arguments) != len(explicit):
        count = "1 argument" if len(explicit) == 1 else f"{len(explicit)} arguments"
        raise SourceError(span, f"`{definition.name}` takes {count}, not {len(arguments)}: write `{_form(definition)}`")
    sizes = [binder.symbol for binder in definition.binders if binder.implicit]
    slots = [Slot(binder, binder.symbol.type, argument) for binder, argument in zip(explicit, arguments, strict=True)]
    matcher = Matcher(sizes, f"`{definition.name}`", context, term)
    matcher.read(slots)
    if expected:
        matcher.equate(definition.body.type, expected)
    matcher.check(slots)
    matcher.require(sizes, span)
    args = tuple(matcher.values[binder.symbol] for binder in definition.binders)
    check_takes_random_values(definition.name, zip(definition.binders, args, strict=True), definition.body)
    return Expr(Op.CALL, args, matcher.type(definition.body.type), span, definition=definition)


def _form(definition: Definition) -> str:
    return f"{definition.name}({', '.join(binder.symbol.name for binder in parameters(definition))})"


def _as_function(
    name: Node, definition: Definition | None, context: Context, expected: Type | None, term: Elaborate
) -> Expr:
    """`exp` on its own is `fun x in Real: exp(x)`."""
    argument = expected.argument if isinstance(expected, Function) else None
    if definition is None:
        form, unary = forms()[name.text], name.text in by_word() and by_word()[name.text].arity == 1
        argument = REAL if form.endswith("(x)") else argument  # `x` stands for a number
    else:
        form, unary = _form(definition), len(parameters(definition)) == 1
        argument = definition.binders[0].symbol.type if len(definition.binders) == 1 else argument
    if not unary or not isinstance(argument, Value):
        raise SourceError(
            name.span, f"`{name.text}` needs its arguments here: write `{form}`, under a `fun` if need be"
        )
    variable = Node("name", (), name.span, "x" if name.text != "x" else "t")
    binder = Binder(Symbol(variable.text, argument, name.span))
    body = term(Node("call", (name, variable), name.span), context.entered(binder))
    if not isinstance(body.type, Value):
        raise SourceError(name.span, f"`{name.text}` needs its argument: write `{form}`")
    return function(binder, body, name.span)


def _unknown(node: Node, context: Context) -> SourceError:
    name, names = node.text, context.names
    if later := names.definitions.announced.get(name):
        return SourceError(
            node.span,
            f"`{name}` is defined only further down, on line {later.line}: "
            "move it up. Definitions may not be recursive",
        )
    if name in context.labels or names.claims.entries(name):
        return SourceError(node.span, f"`{name}` names a fact, not a term: cite it with `by {name}`")
    fix = _OTHER_NOTATIONS.get(name)
    if file := shipped_in("define", name):
        fix = f"declare it, or add `use {file}` for the library's definition"
    if fix is None and len(name) == 2 and all(letter in context.values for letter in name):
        fix = f"for a product, write `{name[0]}*{name[1]}`"
    stem, _, index = name.partition("_")
    if fix is None and index and stem in context.values and isinstance(context.values[stem].type, Array):
        fix = f"for an entry, write `{stem}[{index}]`"
    fix = fix or suggestion(name, chain(context.values, forms(), SETS, names.definitions))
    return Undeclared(node.span, name, fix)
