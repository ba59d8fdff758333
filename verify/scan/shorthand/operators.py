"""Gives a sum, an integral, an extreme or a gradient the variable that its author leaves to the reader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.language.latex.parsing.binding import bound_by, free_letters, index_letters
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees
from verify.scan.reading.enumerating import differentials, word_of
from verify.scan.reading.means import variables_of
from verify.scan.reading.uses import COUNTERS, outermost_symbols

SIGNS = ("sum", "prod", "∫", "∇", "min", "max", "sup", "inf")
_PARAMETER = "theta"


def with_variables(factors: Sequence[Tex]) -> list[Tex]:
    result = list(factors)
    for position in reversed(range(len(factors) - 1)):
        sign, rest = result[position], result[position + 1 :]
        if sign.base.is_("operator", "sum", "prod"):
            result[position] = _sum(sign, rest)
        elif sign.base.is_("operator", "∫"):
            result += _differential(sign, rest)
        elif sign.is_("operator", "∇") and _is_in_a_parameter(rest):
            result[position] = _with_limit(sign, Tex("letter", sign.span, _PARAMETER))
        elif word_of(sign) in SIGNS and sign.sub and not sign.sup:
            result[position] = _extreme(sign, sign.sub, rest)
    return result


def _with_limit(sign: Tex, limit: Tex) -> Tex:
    return Tex("script", sign.span, children=(sign.base,), sub=limit, sup=sign.sup)


def _sum(sign: Tex, rest: Sequence[Tex]) -> Tex:
    if sign.sup and sign.sup.kind == "sum" and [each.text for each in sign.sup.signs] == ["+"]:
        return replace(sign, sup=sign.sup.children[0])  # `+\infty`
    if sign.sub:
        return _with_limit(sign, named) if (named := _without_all(sign.sub)) is not sign.sub else sign
    has_an_index = any(each in COUNTERS for each in index_letters(run_of(rest)))
    argument = None if sign.sup or has_an_index else _only_argument(rest)
    return _with_limit(sign, argument) if argument else sign


def _without_all(limit: Tex) -> Tex:
    """The x of `\\text{all } x` and of `\\forall x`."""
    if limit.kind == "list" and [each.text for each in limit.signs] == ["forall"]:
        return limit.children[0]
    return (
        limit.children[1] if limit.kind == "run" and [each.text for each in limit.children[:-1]] == ["all"] else limit
    )


def _differential(sign: Tex, rest: Sequence[Tex]) -> list[Tex]:
    if differentials(rest) or any(each.base.text == "∫" for each in rest) or sign.sup:
        return []
    is_named = sign.sub is not None and lettered(sign.sub) and sign.sub.letters <= run_of(rest).letters
    variable = sign.sub if is_named else None if sign.sub else _only_argument(rest)
    return [Tex("letter", sign.span, "d"), variable] if variable else []


def _only_argument(factors: Sequence[Tex]) -> Tex | None:
    """The x of `p(x) \\log q(x)`."""
    runs = [node.children for node in run_of(factors).walk() if node.kind == "run"]
    pairs = (pair for run in runs for pair in zip(run, run[1:], strict=False))
    insides = [b.base.children[0] for a, b in pairs if lettered(a) and b.base.is_("brackets", "()") and b.base.children]
    found = {spelling(each): each for each in insides if each.kind not in ("run", "sum", "fraction")}
    return only if len(found) == 1 and lettered(only := next(iter(found.values()))) else None


def _is_in_a_parameter(operand: Sequence[Tex]) -> bool:
    """As in `\\nabla \\log \\pi_\\theta(a)`, and not in `\\nabla f(\\theta)`."""
    nodes = list(run_of(operand).walk())
    scripts = [
        each
        for node in nodes
        if lettered(node) and not derivative_of(node) and node.base.text != "e"
        for each in (node.sub, node.sup)
        if each
    ]
    is_bare = any(tex.is_("letter", _PARAMETER) for each in scripts for tex in each.walk())
    has_a_step = any(node.kind == "script" and node.base.text == _PARAMETER for node in nodes)
    return is_bare and not has_a_step


def _extreme(sign: Tex, limit: Tex, rest: Sequence[Tex]) -> Tex:
    """That under a constraint is one over some set. What is true of all sets is true of that one."""
    if variables_of(limit) or bound_by(sign) & COUNTERS or limit.letters & {*"ijk"} and limit.kind != "list":
        return sign
    candidates = {spelling(each): each for each in _constrained(limit) if each.base.text in run_of(rest).letters}
    if len(candidates) != 1:
        return sign
    [variable] = candidates.values()
    others = {each.text for each in free_letters(rest)} & limit.letters - variable.letters
    collection = Tex("letter", limit.span, f"where_{spelling(limit)}")
    return sign if others else _with_limit(sign, trees.related(variable, "in", collection))


def _constrained(limit: Tex) -> Iterator[Tex]:
    first = limit.members[0]
    subject = first.children[len(first.signs) > 1] if first.kind == "chain" else first
    return (
        tex
        for tex, symbol in outermost_symbols(subject.base if subject.base.children else subject)
        if not symbol.powers
    )
