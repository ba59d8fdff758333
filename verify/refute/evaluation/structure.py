"""What can be said of a term without evaluating it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import TypeVar

from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.chance import OUTCOME, is_random, surely
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import TRUTH, Binder, Expr, Indexed, Matrix, Number, Op, Row, Symbol, Type
from verify.language.tree.signs import least_sign, natural_literal
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import outside, sizes_in, subterms, written_sizes
from verify.refute.evaluation.models import model_of

MOST_REMEMBERED = 200_000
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
    return isinstance(shape, Indexed | Matrix | Row) and not is_endless(shape)


def is_whole(shape: Type) -> bool:
    """Whether every entry is an integer by type."""
    return is_whole(shape.element) if isinstance(shape, Indexed) else isinstance(shape, Number) and shape.integer


def runs_over(binder: Binder, *kinds: Op) -> bool:
    return binder.domain is not None and binder.domain.op in kinds


mentions = remembered(free_symbols)
varies = remembered(is_random)


@remembered
def depends_on(term: Expr) -> frozenset[Symbol]:
    """All that its value may change with."""
    return mentions(term) | {OUTCOME} if varies(term) else mentions(term)


@remembered
def at_every_outcome(term: Expr) -> Expr:
    """In place of a random term, a statement that has its needs at all outcomes."""
    return surely(Expr(built_in("given"), (term,), TRUTH, term.span)) if varies(term) else term


@remembered
def has_no_end(term: Expr) -> bool:
    """Whether it speaks of a sequence, a series or a limit."""
    return any(is_endless(part.type) or part.is_("series", "lim") for part in subterms(term))


def mentions_of(terms: Iterable[Expr]) -> frozenset[Symbol]:
    return frozenset().union(*map(mentions, terms))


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
    for part in outside(binder) if binder else written_sizes(term):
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
    if isinstance(term.op, Operator):
        return model_of(term.op).is_plainly_defined(term)
    if term.op is Op.POWER:
        return natural_literal(term.args[1]) is not None or least_sign(term.args[0]) > 0
    return least_sign(term.args[1]) > 0 if term.op is Op.DIVIDE else term.op is not Op.GRAD
