"""What notes take for granted: that their divisors are not 0, their logarithms exist, and so on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import TRUTH, Expr, Op
from verify.language.tree.needs import own_need
from verify.language.tree.nodes import proposition
from verify.language.tree.signs import least_sign
from verify.language.tree.substitute import free_symbols, is_integral, unfold_once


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
    if moving and expr.op is Op.APPLY:
        yield proposition(built_in("differentiable"), expr.span, expr.args[0])
    if expr.binder or (need := own_need(expr)) is None or not free_symbols(need):
        return
    need = need.args[0] if need.op is Op.OR else need
    if moving and need.op is Op.NOT_LESS and not is_integral(need.args[0].type):
        need = replace(need, op=Op.GREATER)  # it must hold nearby too
    is_a_sign = need.op in (Op.UNEQUAL, Op.GREATER, Op.NOT_LESS) and need.args[1].number == 0
    if not is_a_sign or least_sign(need.args[0], sizes) < (need.op is not Op.NOT_LESS):
        yield need
