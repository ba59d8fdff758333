"""The indices of `\\sum`, `\\prod`, `\\min` and `\\max`, and the ranges that they run over."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from verify.documents.source import SourceError, between
from verify.elaborate import operators
from verify.elaborate.binders import member_of
from verify.elaborate.calls import check_shape_is_fixed
from verify.elaborate.latex.reader import Reader, ambiguous, not_read
from verify.elaborate.nodes import integer_range, joined, literal
from verify.elaborate.printing import brief
from verify.elaborate.shapes import fitted
from verify.elaborate.sizes import equal_sizes
from verify.elaborate.substitute import free_symbols, unfold
from verify.elaborate.tree import INTEGER, REAL, Binder, Expr, Indexed, Matrix, Op, Row, Symbol
from verify.syntax.latex.clauses import listed_members
from verify.syntax.latex.names import lettered
from verify.syntax.latex.tree import Tex

OVER = {"sum": Op.SUM, "prod": Op.PROD, "min": Op.MIN_OVER, "max": Op.MAX_OVER}


@dataclass
class Index:
    symbol: Symbol
    low: Expr | None = None  # None where the author left it to what the index indexes
    high: Expr | None = None


@dataclass
class Limits:
    indices: list[Index] = field(default_factory=list)
    filters: list[Tex] = field(default_factory=list)


def index_name(tex: Tex) -> str | None:
    symbol = lettered(tex)
    if symbol is None or symbol.powers or symbol.upper or tex.base.kind == "word":
        return None
    return symbol.spellings(symbol.sub)[0]


def new_index(tex: Tex, at: Reader, low: Expr | None = None, high: Expr | None = None) -> Index:
    name = index_name(tex)
    if name is None:
        raise SourceError(tex.span, "an index is one letter: write the limits as in `\\sum_{i=1}^{n}`")
    return Index(Symbol(at.declared(name) or name, INTEGER, tex.span), low, high)


def inside(indices: Sequence[Index], at: Reader) -> Reader:
    return at.under(*(Binder(index.symbol) for index in indices))


def over(operator: Tex, body: Tex, at: Reader) -> Expr:
    """`operator` is the sign with its limits."""
    word, span = operator.base.text, operator.span
    limits = _limits(operator, body, at)
    for index in limits.indices:
        declared = at.variable(index.symbol.name, span)
        if word in ("min", "max") and not index.high and declared and declared.type != INTEGER:
            raise not_read(index.symbol.span, f"a `\\{word}` over a real variable", "state a bound for every value")
    inner = inside(limits.indices, at)
    filters = [inner(condition) for condition in limits.filters]
    conditions = [joined(Op.AND, filters, span)] if filters else []
    value = (inner.assuming(conditions[0]) if filters else inner)(body)
    if word == "sum":
        operators.value(value, "`\\sum`")
    else:
        fitted(value, REAL, at.context, f"each term of `\\{word}`")
        _check_reach(word, limits, body)
    whole = between(span, body.span)
    result, args = value, (value, *conditions)
    for position, index in reversed(list(enumerate(limits.indices))):
        binder = binder_for(index, (value, *conditions), at)
        check_shape_is_fixed(binder, value)
        result = Expr(OVER[word], args, value.type, whole, binder=binder, continued=position > 0)
        args = (result,)
    return result


def _check_reach(word: str, limits: Limits, body: Tex) -> None:
    """Unlike a sum, a product changes with whether a constant factor is inside it."""
    names = {index.symbol.name for index in limits.indices}
    factors = [factor for factor in body.factors if not factor.is_("times")]
    varying = [any(node.kind == "letter" and node.text in names for node in factor.walk()) for factor in factors]
    is_argument = factors[-1].base.is_("brackets") and len(factors) > 1 and factors[-2].base.is_("word")
    if any(varying) and not varying[-1] and not is_argument:
        raise ambiguous(factors[-1].span, f"a factor inside the `\\{word}`", "one after it")


def binder_for(index: Index, users: Sequence[Expr], at: Reader) -> Binder:
    symbol, low, high = index.symbol, index.low, index.high
    if low is None or high is None:
        found = _range_indexed_by(symbol, users, at) or ((literal(1, symbol.span), high) if high else None)
        if found is None:
            name = symbol.name
            raise SourceError(symbol.span, f"`{name}` indexes nothing, so its range is open: write `_{{{name}=1}}^n`")
        low, high = low or found[0], high or found[1]
    return member_of(symbol, integer_range(low, high, symbol.span))


def _range_indexed_by(symbol: Symbol, users: Sequence[Expr], at: Reader) -> tuple[Expr, Expr] | None:
    ranges = [axis for user in users for axis in _axes(user, symbol)]
    for low, high in ranges[1:]:
        if not all(equal_sizes(a, b, at.context.known()) for a, b in zip((low, high), ranges[0], strict=True)):
            first, second = (f"`{brief(a)}..{brief(b)}`" for a, b in (ranges[0], (low, high)))
            raise ambiguous(symbol.span, f"`{symbol.name}` in {first}", f"in {second}", "write its limits")
    return ranges[0] if ranges else None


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
    for arg in expr.args:
        yield from _axes(arg, symbol)


def _limits(operator: Tex, body: Tex, at: Reader) -> Limits:
    sub, sup = operator.sub, operator.sup
    if sup and sup.kind == "chain" and [sign.text for sign in sup.signs] == ["="]:
        sup = sup.children[1]  # \sum_{i=1}^{i=n}
    if sup and sup.is_("symbol", "∞"):
        raise not_read(sup.span, "an infinite range")
    high = at.integer(sup, "an upper limit") if sup else None
    if sub is None or sub.is_("number"):
        low = at.integer(sub, "a lower limit") if sub else None
        return Limits([new_index(_only_free_index(operator, body, at), at, low, high)])
    limits, waiting = Limits(), list[Tex]()
    members = list(sub.members)
    while members:
        member = members.pop(0)
        if member.kind != "chain":
            waiting += member.factors
        elif listed := listed_range(member, members, at):
            limits.indices += [new_index(name, at, *listed) for name in (*waiting, member.children[0])]
            waiting = []
        else:
            _condition(member, waiting, high, limits, at)
            waiting = []
    limits.indices += [new_index(name, at, None, high) for name in waiting]
    if sub.kind == "list" and any(sign.text not in ("", ",", ";", ":", "|", "and") for sign in sub.signs):
        raise not_read(sub.span, "this kind of limit", "write conditions with commas between them")
    if not limits.indices:
        raise SourceError(
            sub.span, "it is not clear which letter is the index here: name it first, as in `_{j: j \\ne i}`"
        )
    return limits


def _condition(chain: Tex, waiting: Sequence[Tex], high: Expr | None, limits: Limits, at: Reader) -> None:
    """One relation under the sign: it brings in indices, or filters those that are there."""
    sides, signs = chain.children, [sign.text for sign in chain.signs]
    known = {index.symbol.name for index in limits.indices}
    first = index_name(sides[0])
    inner = inside(limits.indices, at)
    is_new = first is not None and first not in known
    if is_new and signs == ["="] and (not known or high or not at.declared(first or "")) and _is_plain(sides[0]):
        if high is None and not sides[1].is_("number"):
            raise ambiguous(chain.span, "a lower limit", "a condition", "write the upper limit")
        low = inner.integer(sides[1], "a lower limit")
        limits.indices += [new_index(name, at, low, high) for name in (*waiting, sides[0])]
    elif is_new and signs == ["in"] and _is_plain(sides[0]):
        low, high, whole = _set_range(sides[1], inner)
        limits.indices += [new_index(name, at, low, high) for name in (*waiting, sides[0])]
        limits.filters += [] if whole else [_with_side(chain, name) for name in (*waiting, sides[0])]
    elif len(sides) > 2 and set(signs) <= {"<", "<="} and not known and not waiting:
        limits.indices += [new_index(name, at, *bounds(chain, at)) for name in sides[1:-1]]
        if len(sides) > 3:
            limits.filters.append(Tex("chain", chain.span, children=sides[1:-1], signs=chain.signs[1:-1]))
    else:
        limits.indices += [new_index(name, at, None, high) for name in waiting]
        new = [] if limits.indices else [side for side in sides if _is_free_letter(side, at)]
        limits.indices += [new_index(name, at, None, high) for name in new or _free_indices(chain, limits, at)]
        limits.filters.append(chain)


def _is_plain(name: Tex) -> bool:
    """`y_i = 1` is a filter, though `i_1 = 1` is a limit."""
    return name.sub is None or name.sub.is_("number")


def _is_free_letter(tex: Tex, at: Reader) -> bool:
    return tex.kind == "letter" and not at.declared(tex.text)


def _with_side(chain: Tex, left: Tex) -> Tex:
    return Tex("chain", chain.span, children=(left, *chain.children[1:]), signs=chain.signs)


def bounds(chain: Tex, at: Reader) -> tuple[Expr, Expr]:
    """The ends of `1 \\le i < n`, both included."""

    def moved(end: Tex, sign: str, step: int) -> Expr:
        value = at.integer(end, "a limit")
        if sign == "<=":
            return value
        one = literal(1, end.span)
        return Expr(Op.ADD, (value, one if step > 0 else operators.negated(one, end.span)), INTEGER, end.span)

    return moved(chain.children[0], chain.signs[0].text, 1), moved(chain.children[-1], chain.signs[-1].text, -1)


def _set_range(collection: Tex, at: Reader) -> tuple[Expr, Expr, bool]:
    """A range that holds the set, and whether it is all of that range."""
    if written := written_range(collection, at):
        return *written, True
    value = at(collection)
    binder = at.binder_of(value.symbol)
    whole = unfold(value).op is Op.RANGE
    holder = unfold(binder.premise.args[1] if binder and binder.premise and not whole else value)
    if holder.op is not Op.RANGE:
        raise SourceError(collection.span, f"an index runs over a range: declare `{brief(value)} subset 1..n`")
    return holder.args[0], holder.args[1], whole


def count_of(collection: Tex, at: Reader) -> Expr:
    """`|S|` for a set of indices."""
    low, high, _ = _set_range(collection, at)
    span = collection.span

    def one_if_member(index: Expr) -> Expr:
        return Expr(
            Op.IF, (at.compare(index, "in", at(collection), span), literal(1, span), literal(0, span)), INTEGER, span
        )

    return at.over(Op.SUM, low, high, one_if_member, span)


def written_range(collection: Tex, at: Reader) -> tuple[Expr, Expr] | None:
    """`[n]`, or `\\{1, \\dots, n\\}`."""
    if not collection.is_("brackets", "[]", "{}") or not collection.children:
        return None
    members = collection.children[0].members
    if collection.text == "[]" and len(members) == 1:
        return literal(1, collection.span), at.integer(members[0], "a size")
    return dotted_range(members, at)


def listed_range(chain: Tex, following: list[Tex], at: Reader) -> tuple[Expr, Expr] | None:
    """`i = 1, 2, \\dots, m`, which starts with `chain`. What it takes is removed from `following`."""
    listed = listed_members(chain, following)
    del following[: max(len(listed) - 1, 0)]
    return counted_range(listed, at) if listed else None


def counted_range(listed: Sequence[Tex], at: Reader) -> tuple[Expr, Expr]:
    """`1, \\dots, m`, or `1, 2, 3`."""
    dots = Tex("symbol", listed[-1].span, "…")
    ends = dotted_range(listed, at) or dotted_range([*listed, dots, listed[-1]], at)
    return ends or (at(listed[0]), at(listed[-1]))


def dotted_range(members: Sequence[Tex], at: Reader) -> tuple[Expr, Expr] | None:
    before, after, dots = list[Tex](), list[Tex](), False
    for member in members:
        parts = member.factors if member.has_dots else [member]
        for part in parts:
            dots |= part.is_("symbol", "…")
            (after if dots else before).extend([] if part.is_("symbol", "…") else [part])
    if not dots:
        return None
    if not before or len(after) != 1:
        raise not_read(members[0].span, "this range", "write it with both ends, as `1, \\dots, n`")
    first, *later = (at.integer(member, "a member of a range") for member in before)
    for step, value in enumerate(later, start=1):
        if not equal_sizes(Expr(Op.ADD, (first, literal(step, value.span)), INTEGER, value.span), value, ()):
            raise not_read(value.span, "a range that does not count by one")
    return first, at.integer(after[0], "the end of a range")


def _free_indices(tex: Tex, limits: Limits, at: Reader) -> list[Tex]:
    """The undeclared letters that stand in the subscripts of declared arrays."""
    found: dict[str, Tex] = {}
    taken = {index.symbol.name for index in limits.indices}
    for node in tex.walk():
        if node.base.is_("operator") and node.sub:
            taken |= {letter.text for letter in node.sub.walk()}
        elif (symbol := lettered(node)) and at.declared(symbol.head):
            letters = (each for script in (symbol.sub, symbol.upper) if script for each in script.walk())
            found |= {each.text: each for each in letters if _is_free_letter(each, at) and each.text not in taken}
    return [] if limits.indices else list(found.values())


def _only_free_index(operator: Tex, body: Tex, at: Reader) -> Tex:
    free = _free_indices(body, Limits(), at)
    if len(free) != 1:
        word = operator.base.text
        raise SourceError(operator.span, f"it is not clear what this `\\{word}` runs over: write `\\{word}_i`")
    return free[0]


def for_all(indices: Sequence[Index], read: Callable[[Reader], list[Expr]], at: Reader) -> list[Expr]:
    """Each statement, for all values of those indices that it has."""
    statements = []
    for statement in read(inside(indices, at)):
        body = statement
        for index in reversed(indices):
            if index.symbol in free_symbols(statement):
                binder = binder_for(index, [body], at)
                statement = Expr(Op.FORALL, (statement,), statement.type, statement.span, binder=binder)
        statements.append(statement)
    return statements
