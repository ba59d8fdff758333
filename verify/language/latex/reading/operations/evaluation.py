"""The bar of `g(x) |_{x=0}`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.operations.dependence import followed
from verify.language.latex.reading.operations.factors import Factor, folded
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.syntax.tokens import Token
from verify.language.terms.operators import added
from verify.language.tree.chance import is_over_outcomes, is_random
from verify.language.tree.expressions import Expr, Symbol
from verify.language.tree.printing import brief
from verify.language.tree.substitute import free_symbols, substitute, without_lets
from verify.language.tree.walk import subterms


def evaluated(factors: Sequence[Factor], bar: Tex, at: Reader) -> list[Factor]:
    """The factors before the bar, with its values put in."""
    if bar.sub and bar.sup:
        *before, upper = evaluated(factors, replace(bar, sub=_upper_limit(bar.sub, bar.sup), sup=None), at)
        *_, lower = evaluated(factors, replace(bar, sup=None), at)
        change = added([upper.value, lower.value], [Token("", "-", bar.span)], bar.span, at.context)
        return [*before, replace(upper, value=change)]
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
        check_can_be_put(symbol, values[symbol], whole)
    return [*before, Factor(without_lets(substitute(whole, values)), bar, last.sign)]


def check_can_be_put(variable: Symbol, value: Expr, term: Expr) -> None:
    """Within an expectation, a random value would be averaged over, and a random variable would be lost."""
    if (variable.is_random or is_random(value)) and any(map(is_over_outcomes, subterms(term))):
        raise not_read(value.span, "a value with something random, put into an expectation,", "condition on it")


def _upper_limit(lower: Tex, upper: Tex) -> Tex:
    """`|_{x=0}^{1}` is `|_{x=0}^{x=1}`."""
    value = upper.children[-1] if upper.kind == "chain" else upper
    names = {spelling(each.children[0]) for each in (lower, upper) if each.kind == "chain"}
    signs = [[sign.text for sign in each.signs] for each in (lower, upper) if each.kind == "chain"]
    if lower.kind != "chain" or len(names) > 1 or any(each != ["="] for each in signs):
        raise not_read(lower.span, "this kind of evaluation", "write `|_{x=0}^{x=1}` with a declared `x`")
    if upper.is_("number", "2") or upper.is_("letter", "T") or (upper.kind == "sum" and not upper.letters):
        raise ambiguous(upper.span, "an upper limit", "a power", "name the variable in it, as in `|_{x=0}^{x=2}`")
    return replace(lower, children=(lower.children[0], value))


def check_reach_of_bars(written: Sequence[Tex], terms: Sequence[Expr], at: Reader) -> None:
    """In `x^2 + x |_{x=3}`, nothing shows where the evaluation starts."""
    for position, term in enumerate(written):
        for bar in (factor for factor in term.factors if factor.is_("at", "")):
            # Between two limits, even a constant matters: it drops out of the whole sum.
            if position and bar.sup:
                raise ambiguous(bar.span, "limits for the last term", "limits for the whole sum")
            if not free_symbols(*terms[:position]).isdisjoint(_values(bar, at)):
                raise ambiguous(bar.span, "a value for the last term", "one for the whole sum")


def _values(bar: Tex, at: Reader) -> dict[Symbol, Expr]:
    values = {}
    for member in bar.sub.members if bar.sub else (bar,):
        is_equation = member.kind == "chain" and [sign.text for sign in member.signs] == ["="]
        variable = at(member.children[0]) if is_equation else None
        if variable is None or variable.symbol is None or variable.symbol in values:
            raise not_read(bar.span, "this kind of evaluation", "write `|_{x=0}` with a declared `x`")
        values[variable.symbol] = at.compare(variable, "=", at(member.children[1]), member.span).args[1]
    return values
