"""A formula as the row of signs that a reader sees, whichever brackets and dots its author chose."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.language.latex.parsing.tree import Tex


class Sign(NamedTuple):
    text: str
    node: Tex  # the least term that it belongs to
    is_in_a_script: bool = False

    @property
    def is_a_letter(self) -> bool:
        return self.node.kind == "letter" and self.text == self.node.text


def signs_of(tex: Tex, is_in_a_script: bool = False) -> Iterator[Sign]:
    def sign(text: str, node: Tex = tex) -> Sign:
        return Sign(text, node, is_in_a_script)

    if tex.kind == "script":
        yield from signs_of(tex.children[0], is_in_a_script)
    elif tex.kind in ("run", "group"):
        shown = (each for each in tex.children if not each.is_("times", "·", "×", "*"))
        yield from (found for each in shown for found in signs_of(each, is_in_a_script))
    elif tex.signs and len(tex.signs) == len(tex.children):
        for position, (before, part) in enumerate(zip(tex.signs, tex.children, strict=True)):
            yield from [sign(before.text, part)] if position or before.text == "-" else ()
            yield from signs_of(part, is_in_a_script)
    elif tex.children:
        yield sign("(" if tex.is_("brackets", "()", "[]", "{}") else f"{tex.kind} {tex.text}")
        ends = (*(each.text for each in tex.signs), *")" * len(tex.children))
        for part, end in zip(tex.children, ends, strict=False):
            yield from (*signs_of(part, is_in_a_script), sign(end))
    else:
        yield sign("⊤" if tex.text == "T" else tex.text)
    for opening, script in (("_", tex.sub), ("^", tex.sup)):
        is_an_exponent = opening == "^" and tex.base.is_("letter", "e")
        yield from (sign(opening), *signs_of(script, is_in_a_script or not is_an_exponent), sign("}")) if script else ()
