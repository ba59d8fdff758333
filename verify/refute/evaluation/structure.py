"""What can be said of a term without evaluating it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import TypeVar

from verify.language.tree.expressions import Binder, Expr, Indexed, Matrix, Number, Op, Row, Symbol, Type
from verify.language.tree.substitute import sizes_in

MOST_REMEMBERED = 200_000
_SIZED = (Op.ONES, Op.EYE, Op.EVERYTHING)  # the author wrote a size, which only the type holds
_Result = TypeVar("_Result")


def remembered(function: Callable[[Expr], _Result]) -> Callable[[Expr], _Result]:
    """Caches by identity, since hashing a term walks all of it."""
    known: dict[int, tuple[Expr, _Result]] = {}

    @wraps(function)
    def recall(term: Expr) -> _Result:
        if id(term) not in known:
            if len(known) > MOST_REMEMBERED:
                known.clear()
            known[id(term)] = (term, function(term))
        return known[id(term)][1]

    return recall


def is_array(shape: Type) -> bool:
    return isinstance(shape, Indexed | Matrix | Row)


def is_whole(shape: Type) -> bool:
    """Whether every entry is an integer by type."""
    return is_whole(shape.element) if isinstance(shape, Indexed) else isinstance(shape, Number) and shape.integer


def binder_of(term: Expr) -> Binder:
    if term.binder is None:
        raise TypeError(f"{term.op.name} binds nothing")
    return term.binder


def runs_over(binder: Binder, *kinds: Op) -> bool:
    return binder.domain is not None and binder.domain.op in kinds


def mentions_of(terms: Iterable[Expr]) -> frozenset[Symbol]:
    return frozenset().union(*map(mentions, terms))


@remembered
def mentions(term: Expr) -> frozenset[Symbol]:
    """The free symbols on which the value can depend, through lets and sizes too."""
    symbol = term.symbol
    if symbol is not None:
        return frozenset([symbol]) if symbol.value is None else mentions(symbol.value) | {symbol}
    found = mentions_of((*term.args, *sizes_in(term.type)))
    if term.binder is None:
        return found
    return (found - {term.binder.symbol}) | mentions_of(_outside(term.binder))


def _outside(binder: Binder) -> Iterator[Expr]:
    yield from sizes_in(binder.symbol.type)
    if binder.domain is not None:
        yield binder.domain
    elif binder.premise is not None and binder.premise.op is Op.SUBSET:
        yield binder.premise.args[1]


def subterms(terms: Iterable[Expr]) -> Iterator[Expr]:
    """Every node once, through binders, lets and definitions."""
    seen: set[int] = set()
    waiting = list(terms)[::-1]
    while waiting:
        term = waiting.pop()
        if id(term) in seen:
            continue
        seen.add(id(term))
        yield term
        waiting += reversed(term.args)
        if term.binder is not None:
            waiting += _outside(term.binder)
        if term.symbol is not None and term.symbol.value is not None:
            waiting.append(term.symbol.value)
        if term.definition is not None:
            waiting.append(term.definition.body)


def natural_literal(term: Expr) -> int | None:
    whole = term.op is Op.NUMBER and is_whole(term.type) and term.number is not None and term.number >= 0
    return int(term.number or 0) if whole else None


def is_even_power(term: Expr) -> bool:
    exponent = natural_literal(term.args[1]) if term.op is Op.POWER and isinstance(term.type, Number) else None
    return exponent is not None and exponent % 2 == 0


@remembered
def least_sign(term: Expr) -> int:
    """1 if the number is plainly positive wherever it is defined, 0 if it is plainly not negative, and else -1."""
    if term.number is not None:
        return (term.number > 0) - (term.number < 0)
    if term.op is Op.EXP:
        return 1
    if term.op in (Op.ABS, Op.SQRT) or is_even_power(term):
        return max(least_sign(term.args[0]), 0)
    if term.op in (Op.NORM, Op.DIST) or (term.op is Op.DOT and term.args[0] == term.args[1]):
        return 0
    if term.op is Op.ADD:
        signs = [least_sign(part) for part in term.args]
        return max(signs) if min(signs) >= 0 else -1
    if term.op in (Op.MULTIPLY, Op.DIVIDE):
        return min(map(least_sign, term.args))
    if term.op is Op.POWER:
        return least_sign(term.args[0])
    return min(least_sign(term.args[0]), 0) if term.op is Op.SUM else -1


class _MayBeUndefined(Exception):
    pass


@remembered
def totality(term: Expr) -> frozenset[Symbol] | None:
    """Sizes such that the term is plainly defined wherever each is at least 1. None where it is not plain.

    Lets are taken to be defined, since each is checked on its own line.
    """
    try:
        return frozenset(_sizes_needed(term, {}))
    except _MayBeUndefined:
        return None


def _sizes_needed(term: Expr, ranges: dict[Symbol, tuple[Expr, ...]]) -> set[Symbol]:
    needed: set[Symbol] = set()
    binder = term.binder
    for part in _outside(binder) if binder else sizes_in(term.type) if term.op in _SIZED else ():
        needed |= _sizes_needed(part, ranges)
    if binder and binder.domain and binder.domain.op is Op.RANGE and not binder.memberwise:
        ranges = {**ranges, binder.symbol: binder.domain.args}
    for part in term.args:
        needed |= _sizes_needed(part, ranges)
    for size in _must_be_positive(term, ranges):
        if size.symbol is not None and size.symbol.value is None:
            needed.add(size.symbol)
        elif not natural_literal(size):
            raise _MayBeUndefined
    if not _has_no_other_need(term) or (binder is not None and binder.symbol in needed):
        raise _MayBeUndefined
    return needed


def _must_be_positive(term: Expr, ranges: dict[Symbol, tuple[Expr, ...]]) -> Iterator[Expr]:
    if term.definition is not None:
        inner = totality(term.definition.body)
        binders = term.definition.binders
        if inner is None or any(binder.premise is not None and not binder.implicit for binder in binders):
            raise _MayBeUndefined
        yield from (
            arg for binder, arg in zip(binders, term.args, strict=True) if binder.implicit or binder.symbol in inner
        )
    elif term.op is Op.INDEX:
        shape = term.args[0].type
        lows = [shape.low] if isinstance(shape, Indexed) else [None, None]
        highs = [shape.high] if isinstance(shape, Indexed) else sizes_in(shape)
        for index, low, high in zip(term.args[1:], lows, highs, strict=False):
            from_one = low is None or natural_literal(low) == 1
            first, last = ranges.get(index.symbol, (index, index)) if index.symbol else (index, index)
            if not (first == low or (from_one and natural_literal(first))):
                raise _MayBeUndefined
            if natural_literal(last) == 1:
                yield high
            elif last != high and not 0 < (natural_literal(last) or 0) <= (natural_literal(high) or 0):
                raise _MayBeUndefined


def _has_no_other_need(term: Expr) -> bool:
    match term.op:
        case Op.DIVIDE:
            return least_sign(term.args[1]) > 0
        case Op.LOG:
            return least_sign(term.args[0]) > 0
        case Op.SQRT:
            return least_sign(term.args[0]) >= 0
        case Op.POWER:
            return natural_literal(term.args[1]) is not None or least_sign(term.args[0]) > 0
    return term.op not in (Op.INVERSE, Op.MIN_OVER, Op.MAX_OVER, Op.GRAD)
