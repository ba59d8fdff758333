"""The bar of `g(x) |_{x=0}`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.elaborate.latex.dependence import followed
from verify.elaborate.latex.factors import Factor, folded
from verify.elaborate.latex.reader import Reader
from verify.elaborate.latex.readings import Refusal, ambiguous, not_read
from verify.elaborate.printing import brief
from verify.elaborate.substitute import free_symbols, substitute, without_lets
from verify.elaborate.tree import Expr, Symbol
from verify.syntax.latex.tree import Tex


def evaluated(factors: Sequence[Factor], bar: Tex, at: Reader) -> list[Factor]:
    """The factors before the bar, with its values put in."""
    values = _values(bar, at)
    *before, last = factors
    if bar.text != "closed":
        if any(not free_symbols(factor.value).isdisjoint(values) for factor in before):
            raise ambiguous(bar.span, "a value for the last factor", "one for the whole product")
        before, last = [], Factor(folded(factors, at), bar)
    whole = followed(last.value, values, bar.span, at.context)
    if not free_symbols(whole) >= values.keys():
        raise Refusal(bar.span, f"`{brief(whole)}` does not depend on this variable: say what it is with `let`")
    for symbol in values:
        at.context.check_can_vary(symbol, whole, bar.span)
    return [*before, Factor(without_lets(substitute(whole, values)), bar, last.sign)]


def check_reach_of_bars(written: Sequence[Tex], terms: Sequence[Expr], at: Reader) -> None:
    """In `x^2 + x |_{x=3}`, nothing shows where the evaluation starts."""
    for position, term in enumerate(written):
        for bar in (factor for factor in term.factors if factor.is_("at", "")):
            if not free_symbols(*terms[:position]).isdisjoint(_values(bar, at)):
                raise ambiguous(bar.span, "a value for the last term", "one for the whole sum")


def _values(bar: Tex, at: Reader) -> dict[Symbol, Expr]:
    values = {}
    for member in bar.sub.members if bar.sub and not bar.sup else (bar,):
        is_equation = member.kind == "chain" and [sign.text for sign in member.signs] == ["="]
        variable = at(member.children[0]) if is_equation else None
        if variable is None or variable.symbol is None or variable.symbol in values:
            raise not_read(bar.span, "this kind of evaluation", "write `|_{x=0}` with a declared `x`")
        values[variable.symbol] = at.compare(variable, "=", at(member.children[1]), member.span).args[1]
    return values
