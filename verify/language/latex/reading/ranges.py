"""Indices, and the ranges that they run over."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.documents.source import Span
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.binders import member_of
from verify.language.tree.built_ins import built_in
from verify.language.tree.densities import is_discrete, mention_of
from verify.language.tree.endless import ends_of, indices_between, infinity, way_of
from verify.language.tree.expressions import INTEGER, Binder, Expr, Indexed, Matrix, Op, Row, Symbol
from verify.language.tree.nodes import literal
from verify.language.tree.printing import brief
from verify.language.tree.sizes import constant_gap, is_at_least, linear_gap
from verify.language.tree.substitute import free_symbols, mention, substitute, unfold, without_lets


@dataclass
class Index:
    symbol: Symbol
    low: Expr | None = None  # None where the author left it to what the index indexes
    high: Expr | None = None


def index_name(tex: Tex) -> str | None:
    symbol = lettered(tex)
    if symbol is None or symbol.powers or symbol.upper or tex.base.kind == "word":
        return None
    return symbol.spellings(symbol.sub)[0]


def new_index(tex: Tex, at: Reader, low: Expr | None = None, high: Expr | None = None) -> Index:
    name = index_name(tex)
    if name is None:
        raise Refusal(tex.span, "an index is one letter: write the limits as in `\\sum_{i=1}^{n}`")
    return Index(Symbol(at.declared(name) or name, INTEGER, tex.span), low, high)


def inside(indices: Sequence[Index], at: Reader) -> Reader:
    ends = {**at.ends, **{index.symbol: (index.low, index.high) for index in indices}}
    return replace(at.under(*(Binder(index.symbol) for index in indices)), ends=ends)


def binder_for(index: Index, users: Sequence[Expr], at: Reader) -> Binder:
    symbol, low, high = index.symbol, index.low, index.high
    if low is None or high is None:
        found = range_indexed_by(symbol, users, at) or ((literal(1, symbol.span), high) if high else None)
        found = found or (None if low else declared_range(symbol.name, symbol.span, at))
        if found is None:
            name = symbol.name
            fix = f"write its ends, as in `{name} = 1, \\dots, n`, or declare it"
            raise Refusal(symbol.span, f"`{name}` indexes nothing, so its range is open: {fix}")
        low, high = low or found[0], high or found[1]
    return member_of(symbol, indices_between(low, high, symbol.span))


def declared_range(name: str, span: Span, at: Reader) -> tuple[Expr, Expr] | None:
    declared = at.variable(name, span)
    binder = at.binder_of(declared.symbol) if declared else None
    domain = binder.domain if binder and not binder.memberwise else None
    return (domain.args[0], domain.args[1]) if domain and domain.op is Op.RANGE else None


def way_to_infinity(end: Tex) -> int:
    """1 for `\\infty`, -1 for `-\\infty`, else 0."""
    if end.kind == "sum" and len(end.children) == 1:
        return {"+": 1, "-": -1}.get(end.signs[0].text, 0) * way_to_infinity(end.children[0])
    return int(end.is_("symbol", "∞"))


def range_indexed_by(symbol: Symbol, users: Sequence[Expr], at: Reader) -> tuple[Expr, Expr] | None:
    ranges = [axis for user in users for axis in _axes(user, symbol)]
    for low, high in ranges[1:]:
        if not at.are_equal(*zip((low, high), ranges[0], strict=True)):
            first, second = (f"`{brief(a)}..{brief(b)}`" for a, b in (ranges[0], (low, high)))
            raise ambiguous(symbol.span, f"`{symbol.name}` in {first}", f"in {second}", "write its limits")
    return ranges[0] if ranges else None


def check_has_no_last_term(symbol: Symbol, term: Expr) -> None:
    """Of the index of a limit."""
    for _, high in _axes(term, symbol):
        if not way_of(high) and symbol not in free_symbols(high):
            fix = "declare a sequence, as in `given x[0..infinity] in Real`"
            raise Refusal(symbol.span, f"`{symbol.name}` has no end, but indexes what ends at `{brief(high)}`: {fix}")


def _axes(expr: Expr, symbol: Symbol) -> Iterator[tuple[Expr, Expr]]:
    if expr.op is Op.INDEX:
        one = literal(1, expr.span)
        match expr.args[0].type:
            case Indexed(low, high):
                axes = [(low, high)]
            case Matrix(rows, columns):
                axes = [(one, rows), (one, columns)]
            case Row(size):
                axes = [(one, size)]
        yield from (axis for axis, index in zip(axes, expr.args[1:], strict=True) if index.symbol is symbol)
    if expr.is_("row", "col") and expr.args[1].symbol is symbol and isinstance(shape := expr.args[0].type, Matrix):
        yield literal(1, expr.span), shape.rows if expr.is_("row") else shape.columns
    if expr.is_("density_at"):
        written = (*mention_of(expr).left, *mention_of(expr).right)
        yield from (ends_of(each.domain) for each, value in written if value.symbol is symbol and is_discrete(each))
    for arg in expr.args:
        yield from _axes(arg, symbol)


def bounds(chain: Tex, at: Reader) -> tuple[Expr, Expr]:
    """The ends of `1 \\le i < n` or `n > i \\ge 1`, both included."""

    def moved(end: Tex, sign: str, step: int) -> Expr:
        value = at.integer(end, "a limit")
        if sign in ("<=", ">="):
            return value
        one = literal(1, end.span)
        return Expr(Op.ADD, (value, one if step > 0 else operators.negated(one, end.span)), INTEGER, end.span)

    step = 1 if chain.signs[0].text[0] == "<" else -1
    sides, signs = chain.children[::step], chain.signs[::step]
    return moved(sides[0], signs[0].text, 1), moved(sides[-1], signs[-1].text, -1)


def set_range(collection: Tex, at: Reader) -> tuple[Expr, Expr, bool]:
    """A range that holds the set, and whether it is all of that range."""
    if written := written_range(collection, at):
        return *written, True
    if collection.is_("brackets", "()", "[]", "(]", "[)"):
        raise not_read(collection.span, "an interval as a range", "list integers, or state a bound for every value")
    value = at(collection)
    binder = at.binder_of(value.symbol)
    whole = unfold(value).op is Op.RANGE
    holder = unfold(binder.premise.args[1] if binder and binder.premise and not whole else value)
    if holder.op is Op.EVERYTHING and value.op is Op.EVERYTHING:
        raise not_read(collection.span, "a sum or an extreme over a whole space", "state a bound for every value")
    if holder.op is not Op.RANGE:
        fix = f"declare `{brief(value)} subset 1..n`"
        if at.binder_is_a_size(value.symbol):
            fix = f"write `[{brief(value)}]`, or declare `V \\in \\mathbb{{R}}^{{\\mathcal{{S}}}}` for a finite set"
        raise Refusal(collection.span, f"an index runs over a range: {fix}")
    return holder.args[0], holder.args[1], whole


def count_of(collection: Tex, at: Reader) -> Expr:
    """`|S|` for a set of indices."""
    low, high, _ = set_range(collection, at)
    span = collection.span

    def one_if_member(index: Expr) -> Expr:
        return Expr(
            Op.IF, (at.compare(index, "in", at(collection), span), literal(1, span), literal(0, span)), INTEGER, span
        )

    return at.over(built_in("sum"), low, high, one_if_member, span)


def written_range(collection: Tex, at: Reader) -> tuple[Expr, Expr] | None:
    """`[n]`, `\\{1, \\dots, n\\}`, or the `\\mathcal{S}` of a declared `\\mathbb{R}^{\\mathcal{S}}`."""
    size = at.variable(collection.text, collection.span) if collection.is_("letter") else None
    if size and collection.text.endswith("_cal") and at.binder_is_a_size(size.symbol):
        return literal(1, collection.span), size
    if not collection.is_("brackets", "[]", "{}") or not collection.children:
        return None
    members = collection.children[0].members
    if collection.text == "[]" and len(members) == 1:
        return literal(1, collection.span), at.integer(members[0], "a size")
    return dotted_range(members, at)


def counted_range(listed: Sequence[Tex], at: Reader) -> tuple[Expr, Expr]:
    """`1, \\dots, m`, or `1, 2, 3`."""
    return dotted_range(listed, at) or _range_through(listed, [], at)


def listed_indices(listed: Sequence[Tex], at: Reader) -> tuple[Expr, Expr]:
    """Of the members of a family. `1, 2, \\dots` has no end."""
    if listed[1:] and listed[-1].is_("symbol", "…") and all(each.is_("number") for each in listed[:-1]):
        low = counted_range(listed[:-1], at)[0] if listed[2:] else at.integer(listed[0], "an index")
        return low, infinity(listed[-1].span)
    return counted_range(listed, at)


def dotted_range(members: Sequence[Tex], at: Reader) -> tuple[Expr, Expr] | None:
    before, after, dots = list[Tex](), list[Tex](), False
    for member in members:
        parts = member.factors if member.has_dots else [member]
        for part in parts:
            dots |= part.is_("symbol", "…")
            (after if dots else before).extend([] if part.is_("symbol", "…") else [part])
    if not dots:
        return None
    if not before or not after:
        raise not_read(members[0].span, "this range", "write it with both ends, as `1, \\dots, n`")
    return _range_through(before, after, at)


def _range_through(before: Sequence[Tex], after: Sequence[Tex], at: Reader) -> tuple[Expr, Expr]:
    """The least and the largest, of members on the two sides of the dots."""
    runs = [[at.integer(member, "a member of a range") for member in run] for run in (before, after)]
    steps = [(second, constant_gap(second, first)) for run in runs for first, second in pairwise(run)]
    if odd := next((member for member, step in steps if step not in (1, -1) or step != steps[0][1]), None):
        raise not_read(odd.span, "a range that does not count by one")
    first, last = runs[0][0], (runs[1] or runs[0])[-1]
    down = counts_down(first, last, at) or _is_known_to_fall(first, last, at)
    if steps and steps[0][1] == 1 and down or not steps and not down and _may_count_down(first, last, at):
        raise ambiguous(first.span, "a range that counts up", "one that counts down", "write its second member")
    return (last, first) if (steps[0][1] == -1 if steps else down) else (first, last)


def counts_down(first: Expr, last: Expr, at: Reader) -> bool:
    """Whether the last is plainly the smaller, as in `n, \\dots, 1` and `n, \\dots, k` for a `k` in `1..n`."""
    weights, rest = linear_gap(last, first)
    falling = [symbol for symbol, weight in weights.items() if weight < 0]
    if len(falling) == len(weights) and (
        (constant_gap(last, literal(1, last.span)) or 0) <= 0 and not free_symbols(last)
    ):
        return bool(falling) or rest < 0
    ranged = (at.binder_of(symbol) for symbol in weights if symbol not in falling)
    is_bounded = all(binder and binder.domain and binder.domain.op is Op.RANGE for binder in ranged)
    return (is_bounded and any(map(at.binder_is_a_size, falling))) or (not weights and rest < 0)


def _is_known_to_fall(first: Expr, last: Expr, at: Reader) -> bool:
    if not any(weight < 0 for weight in linear_gap(last, first)[0].values()):
        return False  # which spares most ranges the solver
    return is_at_least(first, last, at.context.known()) and not is_at_least(last, first, at.context.known())


def _may_count_down(first: Expr, last: Expr, at: Reader) -> bool:
    """`k, \\dots, 3` for a `k` that nothing bounds."""
    binders = [at.binder_of(symbol) for symbol in free_symbols(first) - at.context.bound]
    is_unbounded = any(binder and not (binder.domain and binder.domain.op is Op.RANGE) for binder in binders)
    return is_unbounded and not free_symbols(last)


def rebound(statement: Expr, symbol: Symbol, at: Reader) -> Expr:
    """With `symbol` for the declared variable of its name, which a `let` may have brought in."""
    declared = at.context.values.get(symbol.name)
    if not (declared and declared.symbol) or declared.symbol is symbol or at.binder_is_a_size(declared.symbol):
        return statement
    at.context.check_can_vary(declared.symbol, statement, statement.span)
    if declared.symbol in free_symbols(statement):
        return substitute(without_lets(statement), {declared.symbol: mention(symbol, statement.span)})
    return statement


def _may_be_empty(index: Index, at: Reader) -> bool:
    """Then even a statement without the index is not said outright."""
    if index.low is None or index.high is None:
        return False
    is_a_size = index.low.number in (0, 1) and at.binder_is_a_size(index.high.symbol)
    width = constant_gap(index.high, index.low)
    return not is_a_size and (width is None or width < 0)


def for_all(indices: Sequence[Index], read: Callable[[Reader], list[Expr]], at: Reader) -> list[Expr]:
    """Each statement, for all values of those indices that it has."""
    statements = []
    for statement in read(inside(indices, at)):
        for index in indices:
            statement = rebound(statement, index.symbol, at)
        body = statement
        for index in reversed(indices):
            if index.symbol in free_symbols(statement) or _may_be_empty(index, at):
                binder = binder_for(index, [body], at)
                statement = Expr(Op.FORALL, (statement,), statement.type, statement.span, binder=binder)
        statements.append(statement)
    return statements
