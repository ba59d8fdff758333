"""A sum over the members of a finite set, as a sum over an index: `\\sum_{x \\in D} x` is `\\sum_k x_k`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.syntax.tokens import Token

_INDICES = tuple("ijklt")


def enumerated(tex: Tex, bound: Collection[str] = ()) -> Tex:
    """Each variable and set get a family of their own. A set that changes with an outer index is left as it is."""
    if tex.kind != "run":
        return _mapped(tex, lambda part: enumerated(part, bound))
    for position, factor in enumerate(tex.children):
        if factor.base.is_("operator", "sum", "prod") and factor.sub and position + 1 < len(tex.children):
            inner = [*bound, *(node.text for node in factor.sub.walk() if node.is_("letter", *_INDICES))]
            body = run_of(tex.children[position + 1 :])
            operator, body = _over_an_index(factor, body, bound) or (factor, body)
            before = [enumerated(each, bound) for each in tex.children[:position]]
            return replace(tex, children=(*before, operator, *enumerated(body, inner).factors))
    return _mapped(tex, lambda part: enumerated(part, bound))


def _mapped(tex: Tex, change: Callable[[Tex], Tex]) -> Tex:
    if not tex.parts:
        return tex
    return replace(
        tex, children=tuple(map(change, tex.children)), sub=tex.sub and change(tex.sub), sup=tex.sup and change(tex.sup)
    )


def _over_an_index(operator: Tex, body: Tex, bound: Collection[str]) -> tuple[Tex, Tex] | None:
    limit = operator.sub
    if limit and lettered(limit) and not operator.sup and (limit.sub or limit.text in tuple("xyzXYZh")):
        values = Tex("letter", limit.span, f"{spelling(limit)}_values")  # `\\sum_z` is over all values of z
        return _over_members(operator, limit, values, body)
    if limit is None or limit.kind != "chain" or [sign.text for sign in limit.signs] != ["in"]:
        return None
    member, collection = limit.children
    symbol = lettered(member)
    if symbol is None or member.is_("letter", *_INDICES) or any(node.text in bound for node in collection.walk()):
        return None
    if symbol.sub and symbol.sub.is_("letter", *_INDICES):  # x_j ∈ D says which j are meant
        return replace(operator, sub=replace(limit, children=(symbol.sub, collection))), body
    if collection.base.kind == "brackets":
        return None
    return _over_members(operator, member, collection, body)


def _over_members(operator: Tex, member: Tex, collection: Tex, body: Tex) -> tuple[Tex, Tex]:
    span, name = member.span, f"{spelling(member)}_in_{spelling(collection)}"
    index = Tex("letter", span, f"index_of_{name}")

    def renamed(tex: Tex) -> Tex:
        found = lettered(tex)
        if found and replace(found, powers=()).name == spelling(member):
            family = Tex("script", tex.span, children=(Tex("letter", tex.span, name, font=found.font),), sub=index)
            for power in found.powers:
                family = Tex("script", tex.span, children=(family,), sup=renamed(power))
            return family
        if found:  # another symbol with the same letter stays
            return replace(tex, sub=tex.sub and renamed(tex.sub), sup=tex.sup and renamed(tex.sup))
        return _mapped(tex, renamed)

    start = Tex("chain", span, children=(index, Tex("number", span, "1")), signs=(Token("", "=", span),))
    return replace(operator, sub=start, sup=Tex("letter", span, f"size_of_{spelling(collection)}")), renamed(body)
