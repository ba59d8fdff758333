"""Brackets after a name that is no function: a factor, or the point at which a `let` is taken, as in `L(w^*, b^*)`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from weakref import WeakKeyDictionary

from verify.documents.source import Span, between
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.forms import without_fonts
from verify.language.latex.reading.operations.factors import arguments_in
from verify.language.latex.reading.parsed import trees_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal, ambiguous
from verify.language.syntax.greek import spelt_out
from verify.language.terms.functions import local_call, local_function
from verify.language.terms.shapes import Value, holds_numbers, widened
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Matrix, Number, Symbol
from verify.language.tree.nodes import depth_of
from verify.language.tree.substitute import free_symbols, mention, substitute

# Before a sum in brackets, these letters are factors to every reader.
_COEFFICIENTS = (
    *"abckmnstC",
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "eta",
    "kappa",
    "lambda",
    "mu",
    "rho",
    "tau",
)
_FUNCTION_LETTERS = ("f", "g", "h", "F", "sigma", "phi", "varphi", "psi", "ell")
_APPLIED: WeakKeyDictionary[Tex, list[tuple[str, Tex]]] = WeakKeyDictionary()


def is_bare(brackets: Tex) -> bool:
    """Whether they hold one name or number, or a list. A factor would need no brackets for that."""
    return bool(brackets.children) and (is_name(inside := brackets.children[0]) or inside.kind in ("number", "list"))


def entry_in_brackets(array: Expr, brackets: Tex, at: Reader) -> Expr | None:
    """`x[i + 1]` and `A[i, j]`, as programs write them."""
    if brackets.text != "[]" or not brackets.children or not depth_of(array.type) or not array.symbol:
        return None
    indices = [at(member) for member in arguments_in(brackets)]
    if any(index.type != INTEGER for index in indices) or len(indices) != 1 + isinstance(array.type, Matrix):
        return None
    return at.entry(array, indices, between(array.span, brackets.span))


def check_is_a_product(head: Tex, value: Expr, brackets: Tex, at: Reader) -> None:
    """Refuses `y(0)` and `x(t + 1)`, where the name is declared as a value. `A(x)` is the same either way."""
    if brackets.text == "{}" or not brackets.children:
        return
    inside = brackets.children[0]
    if isinstance(value.type, Number):
        uses = [following for each, following in _followers(at.formula or head) if spelling(each) == spelling(head)]
        is_doubtful = is_bare(brackets) or (head.is_("letter", *_FUNCTION_LETTERS) and all(uses))
    else:
        type_ = INTEGER if inside.kind == "list" else at(inside).type
        is_doubtful = type_ == INTEGER or (is_bare(brackets) and (type_ == REAL or holds_numbers(value.type)))
    if not is_doubtful:
        return
    name = spelling(head.base)
    fix = f"write `\\cdot` for a product, `{name}_i` for an entry, or declare a function, `given {name} : Real -> Real`"
    raise ambiguous(between(head.span, brackets.span), f"`{name}` at this argument", "a product", fix)


def at_its_arguments(
    head: Tex, value: Expr, term: Expr, brackets: Tex, at: Reader, varied: Collection[Symbol] = ()
) -> Expr | None:
    """`term` with the arguments put for variables of `value`, if that is a `let`. None where the brackets are a factor.

    `term` is the value itself, or its derivative in `varied`.
    """
    name = value.symbol
    if not (name and name.value and brackets.text == "()" and brackets.children):
        return None
    own = [each for each in free_symbols(name.value) if isinstance(each.type, Value) and _is_in_scope(each, at)]
    span, inside = between(head.span, brackets.span), brackets.children[0]
    members = arguments_in(brackets) if inside.kind == "list" else (inside,)
    uses = [each for each in _applications(head, at) if len(each.children[0].members) == len(members)]
    real = {each for each in own if not each.value and each.type == widened(each.type)}
    mentioned = {variable for node in inside.walk() if (variable := _variable_named(node, own))}
    is_a_coefficient = inside.kind == "sum" and not varied and head.base.text in _COEFFICIENTS
    is_plausible = any(map(is_bare, uses)) or len(mentioned) == 1 or (len(real) == 1 and not is_a_coefficient)
    if not own or not (is_bare(brackets) or (is_plausible and _is_an_argument(head, brackets, at))):
        return None
    signatures = {found for each in (brackets, *uses) if (found := _signature(each.children[0].members, own))}
    if len(signatures) > 1:
        first, second = sorted(f"`{name.name}({', '.join(each.name for each in one)})`" for one in signatures)[:2]
        raise ambiguous(span, f"a value of {first}", f"one of {second}", _define_it(name))
    candidates = (mentioned, real, {*varied} if inside.kind == "number" else set()) if len(members) == 1 else ()
    parameters = next(iter(signatures), None) or next(((*each,) for each in candidates if len(each) == 1), None)
    if parameters is None:
        raise Refusal(span, f"it is not clear which variables of `{name.name}` get these values: {_define_it(name)}")
    if varied and len(parameters) == 1 and not {*varied} & {*parameters}:
        raise ambiguous(span, "the derivative at this point", "a product", _define_it(name))
    for parameter in parameters:
        at.context.check_can_vary(parameter, term, span)
    return _put("grad_" * bool(varied) + name.name, term, parameters, [at(member) for member in members], span, at)


def _define_it(name: Symbol) -> str:
    return f"define it with its arguments, as in `{name.name}(x) = …`, or write `\\cdot` for a product"


def _is_in_scope(symbol: Symbol, at: Reader) -> bool:
    value = at.variable(symbol.name, symbol.span)
    return value is not None and value.symbol is symbol


def _is_an_argument(head: Tex, brackets: Tex, at: Reader) -> bool:
    """Not in `s(1 - s)`, but in `y(a + b) = y(a) y(b)`. Otherwise, both readings are tried."""
    name, inside = spelling(head), brackets.children[0]
    if inside.kind == "sum" and any(spelling(node) == name for node in inside.walk() if lettered(node)):
        return False
    uses = [following for each, following in _followers(at.formula or head) if spelling(each) == name]
    if all(uses) and any(each and is_bare(each) for each in uses):
        return True
    answers = "a product", f"`{name}` at this argument"
    fix = "write `\\cdot` for a product, or define a function, as in `f(x) = …`"
    return at.choose(Question((name, spelling(brackets)), between(head.span, brackets.span), answers, fix)) == 1


def _put(
    name: str, term: Expr, parameters: Sequence[Symbol], arguments: Sequence[Expr], span: Span, at: Reader
) -> Expr:
    if all(argument.symbol is parameter for parameter, argument in zip(parameters, arguments, strict=True)):
        return term
    copies = {
        each: Symbol(each.name, widened(each.type) if each.value else each.type, span, is_random=each.is_random)
        for each in parameters
    }
    body = substitute(term, {each: mention(copy, span) for each, copy in copies.items()})
    function = local_function(name, [Binder(copy) for copy in copies.values()], body, span, at.context)
    return local_call(function, arguments, span, at.context)


def _variable_named(tex: Tex, own: Sequence[Symbol]) -> Symbol | None:
    """The variable that this is named after, as `w^*`, `\\hat{w}` and `w_0` are after `w`, or else that it is."""
    symbol = lettered(tex)
    if symbol is None or symbol.powers:
        return None
    names = {spelt_out(each.name): each for each in own}
    return names.get(symbol.stem) or names.get(without_fonts(symbol.stem)) or names.get(symbol.name)


def _signature(members: Sequence[Tex], own: Sequence[Symbol]) -> tuple[Symbol, ...] | None:
    """The variables that these arguments are named after, if each is."""
    named = tuple(variable for member in members if (variable := _variable_named(member, own)))
    return named if len(set(named)) == len(members) else None


def _applications(head: Tex, at: Reader) -> Iterator[Tex]:
    """The round brackets that follow this name, in this formula and those near it."""
    context, name = at.context, without_fonts(spelling(head))
    for tree in (*filter(None, [at.formula]), *trees_of((*context.taken, *context.around), context.names)):
        if tree not in _APPLIED:
            _APPLIED[tree] = [(without_fonts(spelling(each)), after) for each, after in _followers(tree) if after]
        yield from (brackets for each, brackets in _APPLIED[tree] if each == name)


def _followers(tree: Tex) -> Iterator[tuple[Tex, Tex | None]]:
    """Each name, with the round brackets after it."""
    pending = [tree]
    while pending:
        factors = pending.pop().factors
        for factor, following in zip(factors, [*factors[1:], None], strict=True):
            if lettered(factor):
                is_applied = following is not None and following.base.is_("brackets", "()") and following.base.children
                yield factor, following.base if following and is_applied else None
            else:
                pending += factor.parts
