"""The signs of an expectation, variance, covariance or probability, and what their layout shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.latex.reading.names.symbols import find
from verify.language.latex.reading.reader import Reader
from verify.language.tree.expressions import Density, Expr

FENCES = ("()", "[]", "{}")
_LETTERS = {"E": "E", "V": "Var", "P": "Pr"}
_WORDS = {"Pr": "Pr", "Prob": "Pr", "Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov"}


def word_of(item: Tex, following: Tex | None, at: Reader) -> str | None:
    """As the plain language has it. An italic `E`, `V` or `P` is such a sign only where it is not declared."""
    base, symbol = item.base, lettered(item)
    if symbol is None or symbol.marks or symbol.upper:
        return None
    is_applied = following is not None and following.base.is_("brackets", *FENCES)
    if base.kind == "word" and base.text in _WORDS:
        return _WORDS[base.text] if base.font == "operator" or is_applied or not at.declared(base.text) else None
    word = _LETTERS.get(base.text.removesuffix("_bb"))
    if word is None or base.font in ("blackboard", "operator") or (base.font in ("upright", "text") and is_applied):
        return word
    if following is None or base.font not in ("", "bold", "upright") or at.declared(base.text):
        return None
    is_drawn = symbol.sub is not None and any(sign.text == "∼" for each in symbol.sub.members for sign in each.signs)
    is_drawn |= symbol.sub is not None and density_named(symbol.sub.factors[0], at) is not None
    is_meant = is_drawn or names_something_random([following], at, True)
    return word if is_meant and not find(symbol, item.span, at) else None


def density_named(head: Tex, at: Reader) -> tuple[Expr, Tex | None] | None:
    """With the subscript, where that is no part of its name."""
    symbol = lettered(head)
    if symbol is None:
        return None
    names = [(name, None) for name in symbol.spellings(symbol.sub, symbol.upper)]
    for name, sub in (*names, *((name, symbol.sub) for name in symbol.spellings(symbol.upper))):
        if at.declared(name):
            value = at.variable(name, head.span)
            return (value, sub) if value and isinstance(value.type, Density) else None
    return None


def signs_in(tex: Tex, at: Reader) -> Iterator[tuple[str, Tex]]:
    """Each word, with the item after its sign."""
    for node in tex.walk():
        for item, following in zip(node.factors, node.factors[1:], strict=False):
            if word := word_of(item, following, at):
                yield word, following


def is_conditional(sign: Tex, following: Tex | None) -> bool:
    inside = following.base.children if following and following.base.is_("brackets", *FENCES) else ()
    return sign.sub is not None or any(each.text == "|" for part in inside for each in part.signs)


def starts_a_product(items: Sequence[Tex]) -> bool:
    """The `(X - a)(Y - b)` or `(x - m)^\\top A (x - m)` after a sign."""
    first = items[0].base
    is_a_sum = first.is_("brackets", "()") and any(each.kind == "sum" for each in first.children)
    is_transposed = items[0].sup is not None and is_transposition(items[0].sup)
    return is_a_sum and any(is_transposed or each.base.is_("brackets", "()") for each in items[1:2])


def outside_the_signs(factors: Sequence[Tex], at: Reader) -> Iterator[Tex]:
    """The parts that no sign can reach, and the outermost signs themselves."""
    pending = list(factors)
    while pending:
        item = pending.pop(0)
        yield item
        if not word_of(item, next(iter(pending), None), at):
            yield from (each for part in item.parts for each in outside_the_signs(part.factors, at))
        elif pending and pending[0].base.is_("brackets", *FENCES) and not starts_a_product(pending):
            pending.pop(0)
        else:
            del pending[: next((n for n, each in enumerate(pending) if n and word_of(each, None, at)), len(pending))]


def names_something_random(factors: Sequence[Tex], at: Reader, under_signs: bool = False) -> bool:
    nodes = (node for each in factors for node in each.walk()) if under_signs else outside_the_signs(factors, at)
    for node in nodes:
        symbol = lettered(node)
        names = (symbol.head, symbol.name, f"{symbol.head}_", *symbol.spellings(symbol.sub)) if symbol else ()
        for name in filter(None, map(at.declared, names)):
            local = at.context.functions.get(name)
            value = local.definition.body if local else at.context.values.get(name)
            if value and at.varies(value):
                return True
    return False
