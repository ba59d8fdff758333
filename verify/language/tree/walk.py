"""The one walk over the typed tree."""

from __future__ import annotations

from collections.abc import Iterator

from verify.language.tree.expressions import (
    INTEGER,
    Binder,
    Density,
    Expr,
    Function,
    Indexed,
    Matrix,
    Op,
    Row,
    SetOf,
    Type,
)


def subterms(*terms: Expr, lets: bool = True, definitions: bool = True) -> Iterator[Expr]:
    """Every node once, outer before inner: through binders' sets, and by default through `let`s and definitions."""
    seen: set[int] = set()
    waiting = list(terms)[::-1]
    while waiting:
        term = waiting.pop()
        if id(term) in seen:
            continue
        seen.add(id(term))
        yield term
        waiting += reversed(term.args)
        if term.binder:
            waiting += outside(term.binder)
        if lets and term.symbol and term.symbol.value:
            waiting.append(term.symbol.value)
        if definitions and term.definition:
            waiting.append(term.definition.body)


def outside(binder: Binder) -> Iterator[Expr]:
    """What a binder is written with: the sizes of its type, and its set."""
    yield from sizes_in(binder.symbol.type)
    if collection := set_of(binder):
        yield collection


def set_of(binder: Binder) -> Expr | None:
    """That of `S subset T` is no domain."""
    return binder.domain or (binder.premise.args[1] if binder.premise else None)


def binder_of(term: Expr) -> Binder:
    if term.binder is None:
        raise ValueError(f"{term.op.name} binds nothing")
    return term.binder


def sizes_in(type_: Type) -> Iterator[Expr]:
    match type_:
        case Indexed(low, high, element):
            yield from (low, high, *sizes_in(element))
        case Row(size):
            yield size
        case Matrix(rows, columns):
            yield from (rows, columns)
        case SetOf(element):
            yield from sizes_in(element)
        case Function(argument, result):
            yield from (*sizes_in(argument), *sizes_in(result))
        case Density(variables, parameters):
            for each in (*variables, *parameters):
                yield from each.domain.args or sizes_in(each.domain.type)


def written_sizes(term: Expr) -> list[Expr]:
    """Those that the author wrote but only the type holds, as in `ones(n)` and `Real^n`."""
    return [] if term.args or term.op in (Op.SYMBOL, Op.ZERO, Op.CALL) else list(sizes_in(term.type))


def is_index(binder: Binder) -> bool:
    """Whether it is one integer that runs over a range."""
    is_plain = binder.symbol.type == INTEGER and not binder.symbol.is_random
    return binder.domain is not None and binder.domain.op is Op.RANGE and is_plain


def whole_for(term: Expr) -> tuple[list[Binder], Expr, tuple[Expr, ...]]:
    """Of a term with a `for`: all the binders of its list, its body, and its filter if it has one."""
    binders = [binder_of(term)]
    while term.args[0].continued and term.args[0].op is term.op:
        term = term.args[0]
        binders.append(binder_of(term))
    return binders, term.args[0], term.args[1:]


def range_of(term: Expr) -> tuple[Expr, ...]:
    """The two ends, for a term with a `for`."""
    domain = binder_of(term).domain
    if domain is None or domain.op is not Op.RANGE:
        raise ValueError("an index needs a range")
    return domain.args
