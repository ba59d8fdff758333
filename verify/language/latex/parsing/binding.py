"""Which letters a sum, product or extreme binds, as far as the layout shows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.language.latex.parsing.clauses import shared_bounds
from verify.language.latex.parsing.tree import Tex

EXTREMES = ("min", "max", "inf", "sup", "argmin", "argmax")
GATHERED = "with all its limits"  # the font of such a word, once what constrains it has been put below it
_NAME_THEIR_LEFT = ("=", "in", *"→↓↑↘↗")


def is_big_operator(tex: Tex) -> bool:
    is_an_extreme = tex.base.is_("word", "min", "max") or tex.base.font == GATHERED
    return tex.base.is_("operator", "sum", "prod") or (is_an_extreme and tex.sub is not None)


def bound_by(operator: Tex) -> set[str]:
    """The letters that its limits surely bind. Of `i < j`, either may be fixed."""
    members = operator.sub.members if operator.sub else ()
    if members and (shared := shared_bounds(members)):
        return {name.text for name in shared[1]}
    named: list[Tex] = []
    for member in members:
        if member.kind != "chain":
            named += member.factors
        else:
            named += member.children[:1] if member.signs[0].text in _NAME_THEIR_LEFT else member.children[1:-1]
            break
    return {name.text for name in named if name.kind == "letter"}


def free_letters(factors: Sequence[Tex], skipped: Tex | None = None) -> Iterator[Tex]:
    """Those of a run that none of its operators binds. What operators like `skipped` act on is left out."""
    bound: set[str] = set()
    for factor in factors:
        if skipped and is_big_operator(factor) and _limit_letters(factor) == _limit_letters(skipped):
            return
        if is_big_operator(factor):
            bound |= bound_by(factor)
        inner = (
            [factor]
            if factor.kind == "letter"
            else [x for part in factor.parts for x in free_letters(part.factors, skipped)]
        )
        yield from (letter for letter in inner if letter.text not in bound)


def _limit_letters(operator: Tex) -> frozenset[str]:
    return operator.sub.letters if operator.sub else frozenset()


def index_letters(tex: Tex) -> set[str]:
    """The letters that stand where only an integer can: in a subscript, in `x^{(i)}`, or in the limit of a sum."""
    nodes = [node for node in tex.walk() if not _has_real_limits(node)]
    places = [node.sub for node in nodes if node.sub and node.kind == "script"]
    places += [
        node.sup
        for node in nodes
        if node.sup
        and (
            is_big_operator(node)
            or node.sup.is_("brackets", "()")
            and node.sup.children
            and node.sup.children[0].kind == "letter"
        )
    ]
    return {letter for place in places for letter in place.letters}


def _has_real_limits(tex: Tex) -> bool:
    is_drawn = tex.sub is not None and any(sign.text == "∼" for each in tex.sub.members for sign in each.signs)
    return tex.base.is_("operator", "∫", "|") or tex.base.is_("word", "lim") or (is_drawn and tex.base.kind == "letter")
