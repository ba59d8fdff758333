"""The built-in sets and functions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.terms.derivatives import DERIVATIVES
from verify.language.terms.entrywise import on_each_entry
from verify.language.terms.shapes import said
from verify.language.tree.built_ins import Distribution, by_call, by_word
from verify.language.tree.expressions import Expr, Matrix, Number, Op, SetOf
from verify.language.tree.nodes import at_least

SETS = ("Real", "Int", "Nat", "ℝ", "ℤ", "ℕ")
_OF_A_WHOLE_MATRIX = ("exp", "log", "sqrt")  # of a matrix, each has a second meaning


def built_in_set(name: str, span: Span) -> Expr:
    if name in ("Nat", "ℕ"):
        return at_least(0, span)
    return Expr(Op.EVERYTHING, (), SetOf(Number(integer=name in ("Int", "ℤ"))), span)


@cache
def forms() -> dict[str, str]:
    """How each function is written."""
    derivatives = {word: f"{word}(e, w)" for word in DERIVATIVES}
    return {word: each.form for word, each in (by_word(binds=True) | by_word()).items()} | derivatives


def built_in_call(name: str, args: Sequence[Expr], span: Span, context: Context, to_infinity: bool = False) -> Expr:
    """With `to_infinity`, that word follows the arguments."""
    if name in DERIVATIVES and len(args) == 2:
        return DERIVATIVES[name](args[0], args[1], span, context)
    operator = by_call().get((name, len(args), to_infinity)) or by_word().get(name)
    if isinstance(operator, Distribution):
        raise SourceError(span, f"`{operator.form}` is a distribution: put it after `~`, or write `density(D, x)`")
    over = by_word(binds=True).get(name)
    if operator and over and len(args) > 2:  # what can run over a range can take any number
        halves = [args[: (len(args) + 1) // 2], args[(len(args) + 1) // 2 :]]
        args = [half[0] if len(half) == 1 else built_in_call(name, half, span, context) for half in halves]
    if operator is None or (len(args) != operator.arity and not (args and operator.takes_any_number)):
        other = f" or `{over.form}`" if operator and over else ""
        raise SourceError(span, f"`{name}` does not take these arguments: write `{forms()[name]}`{other}")
    if name in _OF_A_WHOLE_MATRIX and isinstance(args[0].type, Matrix):
        fix = f"for each entry, write `define each(x in Real) = {name}(x)` and use that"
        raise SourceError(args[0].span, f"`{name}` has two meanings for a matrix, and {said(args[0])}: {fix}")

    def call(*arguments: Expr) -> Expr:
        taken, type_ = operator.shape(arguments, span, context)
        return Expr(operator, tuple(taken), type_, span)

    return on_each_entry(call, args[0], span, context) if operator.form.endswith("(x)") else call(*args)
