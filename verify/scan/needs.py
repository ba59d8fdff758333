"""What notes take for granted: that their divisors are not 0, their logarithms exist, and so on."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.language.tree.expressions import INTEGER, TRUTH, Expr, Number, Op
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.substitute import free_symbols, unfold_once


def granted(expr: Expr, sizes: Collection[str], moving: bool = False) -> Iterator[Expr]:
    """Inner ones first, since the outer ones need them. A branch of `cases` is left to its condition."""
    if expr.definition:
        yield from granted(unfold_once(expr), sizes, moving)
        return
    inner = [
        need
        for arg in expr.args[: 1 if expr.op is Op.IF else None]
        for need in granted(arg, sizes, moving or expr.op is Op.GRAD)
    ]
    for need in inner:
        binder = expr.binder
        depends = binder is not None and binder.symbol in free_symbols(need)
        yield Expr(Op.FORALL, (need,), TRUTH, need.span, binder=binder) if depends else need
    yield from _own(expr, sizes, moving)


def _own(expr: Expr, sizes: Collection[str], moving: bool) -> Iterator[Expr]:
    def compared(op: Op, term: Expr) -> Iterator[Expr]:
        if not _is_positive(term, sizes, strictly=op is not Op.NOT_LESS):
            yield proposition(op, term.span, term, literal(0, term.span))

    match expr:
        case Expr(Op.DIVIDE, (_, divisor)):
            yield from compared(Op.UNEQUAL, divisor)
        case Expr(Op.LOG, (argument,)):
            yield from compared(Op.GREATER, argument)
        case Expr(Op.SQRT, (argument,)):
            yield from compared(Op.GREATER if moving else Op.NOT_LESS, argument)
        case Expr(Op.POWER, (base, exponent), Number()) if exponent.number is None or exponent.type != INTEGER:
            yield from compared(Op.UNEQUAL if exponent.type == INTEGER else Op.GREATER, base)
        case Expr(Op.INVERSE, (matrix,)):
            yield proposition(Op.INVERTIBLE, expr.span, matrix)
        case Expr(Op.APPLY, (function, _)) if moving:
            yield proposition(Op.DIFFERENTIABLE, expr.span, function)


def _is_positive(expr: Expr, sizes: Collection[str], strictly: bool) -> bool:
    """By its form alone."""
    expr = unfold_once(expr)
    if expr.number is not None:
        return expr.number > 0
    if expr.op is Op.EXP or (expr.symbol and expr.symbol.name in sizes):
        return True
    if expr.op is Op.LOG:
        return (expr.args[0].number or 0) > 1
    if expr.op is Op.ADD:
        weakly = all(_is_positive(term, sizes, False) for term in expr.args)
        return weakly and (not strictly or any(_is_positive(term, sizes, True) for term in expr.args))
    if not strictly and (expr.op in (Op.NORM, Op.ABS, Op.SQRT) or (expr.op is Op.POWER and expr.args[1].number == 2)):
        return True
    parts = (
        expr.args[:1]
        if expr.op in (Op.POWER, Op.SQRT, Op.SUM, Op.PROD) and len(expr.args) <= 1 + (expr.op is Op.POWER)
        else ()
    )
    parts = expr.args if expr.op in (Op.MULTIPLY, Op.DIVIDE) else parts
    return bool(parts) and all(_is_positive(part, sizes, strictly) for part in parts)
