"""Expectations, densities, integrals and limits as MathML."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from markupsafe import Markup

from verify.language.tree.chance import operands
from verify.language.tree.densities import declared, mention_of, parts_of_average
from verify.language.tree.endless import start_of, target_of
from verify.language.tree.expressions import Binder, Expr, Op, SetOf, Variable
from verify.language.tree.printer import Level
from verify.language.tree.walk import binder_of
from verify.report.markup import tag
from verify.report.page.mathml import BREAK, Pieces, commas, fenced, infix, mrow, mtable, named, spaced_word

Set = tuple[Level, Pieces]


class Setter(Protocol):
    def term(self, term: Expr, place: Level = Level.OPEN) -> Pieces: ...
    def bind(self, binder: Binder, within: Sequence[Expr]) -> Pieces: ...


def typeset(term: Expr, setter: Setter) -> Set | None:
    rule = _RULES.get(term.kind)
    return rule(term, setter) if rule else None


def _upright(word: str) -> Markup:
    return tag("mi", word, mathvariant="normal")


def _given(term: Expr, setter: Setter) -> Pieces:
    known = term.args[-1].args if term.args[-1].is_("given") else ()
    return [infix("∣"), *commas(map(setter.term, known))] if known else []


def _over_outcomes(term: Expr, setter: Setter) -> Set:
    inside = [*commas(map(setter.term, operands(term))), *_given(term, setter)]
    word = str(term.kind)
    if word == "E":  # a power after its brackets might pass for one inside the mean
        return Level.POWER, [tag("mi", "𝔼"), *fenced(inside, "[]")]
    return Level.ATOM, [tag("mi", "ℙ" if word == "Pr" else word), *fenced(inside)]


def _independent(term: Expr, setter: Setter) -> Set:
    if len(operands(term)) != 2:
        return _over_outcomes(term, setter)
    first, second = (setter.term(each, Level.SUM) for each in operands(term))
    return Level.RELATION, [*first, infix("⫫"), *second, *_given(term, setter)]


def _surely(term: Expr, setter: Setter) -> Set:
    return Level.RELATION, [*setter.term(term.args[0], Level.RELATION), spaced_word("a.s.")]


def _mean(names: Pieces, distribution: Pieces, body: Pieces) -> Set:
    return Level.POWER, [tag("msub", tag("mi", "𝔼"), mrow([*names, infix("∼"), *distribution])), *fenced(body, "[]")]


def _mean_under(term: Expr, setter: Setter) -> Set:
    binder = binder_of(term)
    distribution = setter.term(binder.domain) if binder.domain else []
    return _mean(setter.bind(binder, term.args), distribution, setter.term(term.args[0]))


def _divergence(first: Pieces, second: Pieces) -> Set:
    return Level.ATOM, [tag("mi", "KL"), *fenced([*first, infix("‖"), BREAK, *second])]


def _average(term: Expr, setter: Setter) -> Set:
    binders, parts = parts_of_average(term)
    names = commas([setter.bind(each, parts) for each in binders])
    shown = [setter.term(each) for each in parts]
    if term.is_("density_mean"):
        return _mean(names, shown[1], shown[0])
    return _divergence(*shown) if shown[1:] else (Level.ATOM, [_upright("H"), *fenced(shown[0])])


def _density(term: Expr, setter: Setter) -> Set:
    distribution, point = term.args
    inside = [*setter.term(point), infix(";"), *commas(map(setter.term, distribution.args))]
    return Level.ATOM, [setter.term(distribution)[0], *fenced(inside)]


def _density_at(term: Expr, setter: Setter) -> Set:
    def argument(variable: Variable, value: Expr) -> Pieces:
        shown, name = setter.term(value), [named(variable.name)]
        return shown if shown == name else [*name, infix("="), *shown]

    own = mention_of(term)
    left, right = (commas(argument(*each) for each in side) for side in (own.left, own.right))
    head = setter.term(own.density, Level.ATOM)
    if own.parameters:
        head = [tag("msub", mrow(head), mrow(commas(setter.term(value) for _, value in own.parameters)))]
    return Level.ATOM, [*head, *fenced([*left, infix("∣"), *right] if right else left)]


def _densities(term: Expr, setter: Setter) -> Set:
    own = declared(term)
    first, second = (
        commas([named(each.name), infix("∈"), *setter.term(each.domain)] for each in part)
        for part in (own.variables, own.parameters)
    )
    return Level.ATOM, [tag("mi", "Density"), *fenced([*first, infix(";"), *second] if second else first)]


def _integral(term: Expr, setter: Setter) -> Set:
    binder = binder_of(term)
    if binder.domain:
        sign = tag("msubsup", tag("mo", "∫"), [mrow(setter.term(end)) for end in binder.domain.args])
    else:
        whole = Expr(Op.EVERYTHING, (), SetOf(binder.symbol.type), term.span)
        sign = tag("msub", tag("mo", "∫"), mrow(setter.term(whole)))
    name = setter.bind(binder, term.args)
    return Level.PRODUCT, [
        sign,
        *setter.term(term.args[0], Level.PRODUCT),
        tag("mspace", width="0.2em"),
        _upright("d"),
        *name,
    ]


def _below(term: Expr, limit: Pieces, setter: Setter) -> Markup:
    rows = [[limit], *([setter.term(condition)] for condition in term.args[1:])]
    return mtable(rows, class_="limits") if rows[1:] else mrow(limit)


def _limit(term: Expr, setter: Setter) -> Set:
    target = setter.term(target_of(term))
    below = _below(term, [*setter.bind(binder_of(term), term.args), infix("→"), *target], setter)
    sign = tag("munder", tag("mo", "lim", movablelimits="false"), below)
    return Level.PRODUCT, [sign, *setter.term(term.args[0], Level.PRODUCT)]


def _from_a_start(term: Expr, setter: Setter) -> Set:
    start = setter.term(start_of(term))
    below = _below(term, [*setter.bind(binder_of(term), term.args), tag("mo", "=", lspace=0, rspace=0), *start], setter)
    if term.is_("sequence"):
        return Level.POWER, [tag("msubsup", mrow(fenced(setter.term(term.args[0]))), below, _upright("∞"))]
    sign = tag("munderover", tag("mo", "∑", movablelimits="false"), below, _upright("∞"))
    return Level.PRODUCT, [sign, *setter.term(term.args[0], Level.PRODUCT)]


_RULES: dict[Op | str, Callable[[Expr, Setter], Set]] = {
    **dict.fromkeys(("E", "Var", "Cov", "Pr", "iid"), _over_outcomes),
    **dict.fromkeys(("density_mean", "density_KL", "density_entropy"), _average),
    **dict.fromkeys(("series", "sequence"), _from_a_start),
    "independent": _independent,
    "surely": _surely,
    "mean_under": _mean_under,
    "KL": lambda term, setter: _divergence(*map(setter.term, term.args)),
    "density": _density,
    "density_at": _density_at,
    "densities": _densities,
    "integral": _integral,
    "lim": _limit,
    "infinity": lambda term, setter: (Level.ATOM, [_upright("∞")]),
}
