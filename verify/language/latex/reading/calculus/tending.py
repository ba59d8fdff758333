"""`a_k \\to L` with its "as `k \\to \\infty`" is the equation `\\lim_{k \\to \\infty} a_k = L`."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import between
from verify.language.latex.parsing.binding import GATHERED, free_letters, index_letters
from verify.language.latex.parsing.tree import AS, Tex
from verify.language.latex.reading.calculus.gathering import FROM_ONE_SIDE
from verify.language.latex.reading.operations.problems import bracketed
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import not_read

BY_AN_ARROW = "→"  # the `text` of the script of such a limit


def with_arrows_as_limits(tex: Tex, at: Reader) -> Tex:
    if not any(map(_tends, tex.members)):
        return tex
    if tex.kind == "chain":
        return _as_an_equation(tex, None, at)
    members, signs, place = list(tex.children), list(tex.signs), 0
    while place < len(members):
        following = members[place + 1] if place + 1 < len(members) else None
        inside = following.children[0] if following and following.is_("brackets", "()") and following.children else None
        approach = inside or (following if following and signs[place + 1].text in (AS, "if", "for") else None)
        approach = approach if approach and _is_an_approach(approach) else None
        if _tends(members[place]) and signs[place].text not in (":", AS):
            members[place] = _as_an_equation(members[place], approach, at)
            if approach:
                del members[place + 1], signs[place + 1]
        place += 1
    if len(members) == 1 and not signs[0].text:
        return replace(members[0], remarks=tex.remarks, braced=tex.braced)
    return replace(tex, children=tuple(members), signs=tuple(signs))


def _tends(tex: Tex) -> bool:
    return tex.kind == "chain" and [sign.text for sign in tex.signs] == ["→"]


def _is_an_approach(tex: Tex) -> bool:
    is_an_arrow = tex.kind == "chain" and len(tex.signs) == 1 and tex.signs[0].text in ("→", *FROM_ONE_SIDE)
    return is_an_arrow and tex.children[0].is_("letter")


def _as_an_equation(chain: Tex, approach: Tex | None, at: Reader) -> Tex:
    (left, right), sign = chain.children, chain.signs[0]
    label = next((each for each in right.walk() if each.base.is_("mark", AS)), None)
    if label and label.sub:
        if approach or not _is_an_approach(label.sub):
            raise not_read(label.span, "this label of an arrow", "write one, as in `\\xrightarrow{k \\to \\infty}`")
        approach, right = label.sub, _without(label, right)
    if approach is None:
        free = {each.text for each in free_letters(left.factors) if not at.declared(each.text)}
        counting = sorted(free & (index_letters(left) | {"k", "n"}) - right.letters)
        values = (at.variable(each, sign.span) for each in "nNT")
        sizes = {each.symbol.name for each in values if each and each.symbol and at.binder_is_a_size(each.symbol)}
        counting = counting or sorted(index_letters(left) & sizes - right.letters)
        if len(counting) != 1:
            return chain
        ends = Tex("letter", sign.span, counting[0]), Tex("symbol", sign.span, "∞")
        approach = Tex("chain", sign.span, children=ends, signs=(sign,))
    if any(each.text == approach.children[0].text for each in free_letters(right.factors)):
        raise not_read(right.span, "a limit that has its own variable", "move that to the left side")
    word = Tex("word", sign.span, "lim", font=GATHERED)
    operator = Tex("script", left.span, BY_AN_ARROW, (word,), sub=approach)
    limit = Tex("group", left.span, children=(Tex("run", left.span, children=(operator, bracketed(left))),))
    span = between(left.span, right.span)
    return replace(chain, span=span, children=(limit, right), signs=(sign._replace(text="="),))


def _without(label: Tex, side: Tex) -> Tex:
    """The parser has made the label a first term, or a first factor."""
    if side.kind == "sum" and side.children[0] is label:
        return replace(side, children=side.children[1:], signs=side.signs[1:])
    if side.kind == "sum":
        return replace(side, children=(_without(label, side.children[0]), *side.children[1:]))
    rest = side.factors[1:]
    if not rest or side.factors[0] is not label:
        raise not_read(label.span, "an arrow without its limit", "add that")
    return replace(side, children=rest) if rest[1:] else rest[0]
