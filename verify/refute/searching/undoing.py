"""Solves a term for the variables in it, so that `log(X) ~ D` or `[X, Y] ~ D` says how to draw them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify.language.tree.built_ins import built_in
from verify.language.tree.chance import is_random
from verify.language.tree.expressions import REAL, Expr, Indexed, Number, Op
from verify.refute.evaluation import build

Solution = list[tuple[Expr, Expr]]  # parts of the term, and their values


def solutions(term: Expr, value: Expr, length: Callable[[Expr], int]) -> Iterator[Solution]:
    """Ways to give the term that value. `length` counts the entries of a variable."""
    parts = term.args
    yield [(term, value)]
    if term.op is Op.ADD:
        for place, part in enumerate(parts):
            rest = [build.negated(other) for at, other in enumerate(parts) if at != place]
            yield from solutions(part, build.total([*rest, value]), length)
    elif term.op is Op.DIVIDE and not is_random(parts[1]):
        yield from solutions(parts[0], build.product(parts[1], value), length)
    elif term.op is Op.MULTIPLY:
        for factor, part in (parts, parts[::-1]):
            if isinstance(factor.type, Number) and not is_random(factor):
                yield from solutions(part, build.quotient(value, factor), length)
    elif term.is_("log") and isinstance(term.type, Number):
        yield from solutions(parts[0], build.node(built_in("exp"), REAL, value), length)
    elif term.is_(Op.LIST, "concat"):
        yield list(_stacked(parts, value, length))


def _stacked(parts: tuple[Expr, ...], value: Expr, length: Callable[[Expr], int]) -> Iterator[tuple[Expr, Expr]]:
    start = 1
    for part in parts:
        places = range(start, start + max(length(part), 1))
        entries = [build.node(Op.INDEX, REAL, value, build.number(place)) for place in places]
        is_a_vector = isinstance(part.type, Indexed)
        yield part, build.node(Op.LIST, build.vector_type(len(entries)), *entries) if is_a_vector else entries[0]
        start = places.stop
