"""The sign that a number has by its form alone."""

from __future__ import annotations

from collections.abc import Container

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import INTEGER, Expr, Number, Op


def least_sign(term: Expr, positive: Container[str] = ()) -> int:
    """1 if the number is plainly positive wherever it is defined, 0 if it is plainly not negative, and else -1.

    `positive` names variables that are known to be.
    """
    known: dict[int, int] = {}

    def of(term: Expr) -> int:
        if id(term) not in known:
            known[id(term)] = term.op.sign(term, of) if isinstance(term.op, Operator) else of_syntax(term)
        return known[id(term)]

    def of_syntax(term: Expr) -> int:
        if term.number is not None:
            return (term.number > 0) - (term.number < 0)
        if term.symbol:
            return of(term.symbol.value) if term.symbol.value else 1 if term.symbol.name in positive else -1
        if term.definition:
            return of(term.definition.body)
        if term.op is Op.POWER:
            return max(of(term.args[0]), 0 if is_even_power(term) else -1)
        if term.op in (Op.ADD, Op.MULTIPLY, Op.DIVIDE):
            signs = [of(part) for part in term.args]
            return max(signs) if term.op is Op.ADD and min(signs) >= 0 else min(signs)
        return -1

    return of(term)


def natural_literal(term: Expr) -> int | None:
    return int(term.number) if term.number is not None and term.number >= 0 and term.type == INTEGER else None


def is_even_power(term: Expr) -> bool:
    exponent = natural_literal(term.args[1]) if term.op is Op.POWER and isinstance(term.type, Number) else None
    return exponent is not None and exponent % 2 == 0
