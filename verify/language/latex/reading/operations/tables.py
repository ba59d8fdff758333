"""Arrays that are written as functions of their indices: `V(s)`, `Q(s, a)`, `P(s' \\mid s)`."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.source import between
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal
from verify.language.syntax.greek import spelt_out
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Matrix, Op, Symbol
from verify.language.tree.nodes import depth_of, literal
from verify.language.tree.printing import brief
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.substitute import free_symbols, unfold


def entry_of_table(array: Expr, brackets: Tex, at: Reader) -> Expr | None:
    """Only where each index is a name that runs over its axis: the `x(t)` of a vector in time is no entry."""
    names = _indices(brackets)
    if not names or (array.symbol and _is_a_formula(array.symbol, names, at)):
        return None
    if not isinstance(array.type, Indexed | Matrix) or array.op not in (Op.SYMBOL, Op.INDEX):
        return None
    indices = [at(name) for name in names]
    if len(indices) > depth_of(array.type) or any(each.type != INTEGER or not each.symbol for each in indices):
        return None
    span = between(array.span, brackets.span)
    while indices:
        shape = array.type
        if isinstance(shape, Matrix):
            axes = [(literal(1, span), size) for size in (shape.rows, shape.columns)]
        else:
            axes = [(shape.low, shape.high)] if isinstance(shape, Indexed) else []
        if len(indices) < len(axes):
            return None
        for index, (low, high) in zip(indices, axes, strict=False):
            if _runs_over(index, low, high, at):
                continue
            if len(names) == 1:
                return None
            fix = "what stands after a bar comes first, as in `P[s, s_prime]`"
            ends = f"{brief(low)}..{brief(high)}"
            raise Refusal(
                index.span,
                f"`{brief(index)}` is not declared in `{ends}`, its place in `{brief(array)}`: {fix}",
            )
        array, indices = at.entry(array, indices[: len(axes)], span), indices[len(axes) :]
    return array


def _is_a_formula(array: Symbol, names: list[Tex], at: Reader) -> bool:
    """After `let v = k u`, `v(k)` is the value of `v` at that `k`."""
    made_of = free_symbols(array.value) if array.value else frozenset()
    stems = {symbol.stem for symbol in map(lettered, names) if symbol}
    return any(
        spelt_out(each.name) in stems or (each.type == INTEGER and not at.binder_is_a_size(each)) for each in made_of
    )


def _indices(brackets: Tex) -> list[Tex]:
    """The conditions come first, so that each row of `P` is a distribution."""
    if brackets.text != "()" or not brackets.children or not all(map(is_name, brackets.children[0].members)):
        return []
    inside = brackets.children[0]
    signs = [sign.text for sign in inside.signs[1:]] if inside.kind == "list" else []
    if signs.count("|") > 1 or not set(signs) <= {",", "|"}:
        return []
    bar = signs.index("|") + 1 if "|" in signs else 0
    return [*inside.members[bar:], *inside.members[:bar]]


def _runs_over(index: Expr, low: Expr, high: Expr, at: Reader) -> bool:
    """One that the formula binds gets its range from here, or is checked against it as any index is."""
    binder = at.binder_of(index.symbol)
    if binder is None or binder.domain is None:
        return index.symbol in at.context.bound
    domain = unfold(binder.domain)
    pairs = zip(domain.args, (low, high), strict=False)
    return domain.op is Op.RANGE and all(equal_sizes(a, b, at.context.known()) for a, b in pairs)


def index_names(tex: Tex, at: Reader) -> Iterator[str]:
    """The names that stand in the brackets of a declared array."""
    for node in tex.walk():
        for head, following in zip(node.factors, node.factors[1:], strict=False):
            symbol = lettered(head)
            values = [at.variable(name, head.span) for name in ((symbol.head, symbol.name) if symbol else ())]
            if following.base.kind == "brackets" and any(value and depth_of(value.type) for value in values):
                yield from map(spelling, _indices(following.base))
