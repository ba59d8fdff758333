"""The letters that a proof's words bring in: "For $s > 0$", "Choosing $s = 4t/n$", "where $r = x - y$"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.model import Formula, Piece
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.names import declared_name
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.parsed import trees_of
from verify.language.papers.words import Sentence, sentences_of
from verify.language.syntax.notes import node_of
from verify.language.terms.names import Names

_OF_A_VALUE = {"let", "with", "where", "define", "write", "put", "for"}
_OF_A_VALUE |= {"set", "setting", "choose", "choosing", "take", "taking", "pick", "picking", "letting", "plugging"}
_OF_ANY = {"for", "all", "any", "every", "each", "fix", "let"}
_IDLE = {"$", "@", ",", ":", "now", "then", "next", "finally", "hence", "thus", "so", "and", "by", "we", "have", "get"}
_IDLE |= {"obtain", "gives", "yields", "it", "holds", "follows", "that", "in", "be", "arbitrary"}
_COUNTERS = set("ijklmnKNT")  # "for $k \ge 1$" is not about every real number


class Introduction(NamedTuple):
    name: Tex
    formula: Formula
    tex: Tex
    first: Formula | None  # the first display that it is meant for
    is_plain: bool  # its sentence says nothing else, such as "small enough"

    @property
    def is_a_value(self) -> bool:
        return self.tex.signs[0].text in ("=", ":=")


def introductions(proof: Sequence[Piece], names: Names) -> Iterator[Introduction]:
    """Whether each letter is new is for the caller to say."""
    displays = [each for each in proof if isinstance(each, Formula) and each.kind == "display"]
    for words in sentences_of(proof):
        for place, word in enumerate(words):
            if not place or word.formula is None or word.formula.kind != "inline":
                continue
            tex, before = next(trees_of([node_of(word.formula)], names), None), words[place - 1].text
            if tex and (name := _subject(tex, before)):
                earlier = [each.formula for each in words[:place] if each.formula in displays and before == "where"]
                later = (each for each in displays if proof.index(each) > proof.index(word.formula))
                first = earlier[-1] if earlier else next(later, None)
                yield Introduction(name, word.formula, tex, first, _is_plain(words))


def _subject(tex: Tex, before: str) -> Tex | None:
    signs = [sign.text for sign in tex.signs] if tex.kind == "chain" else []
    if signs in (["="], [":="]):
        return tex.children[0] if before in _OF_A_VALUE and declared_name(tex.children[0]) else None
    if before not in _OF_ANY or len(signs) not in (1, 2) or not {"<", "<=", ">", ">="}.issuperset(signs):
        return None
    name = tex.children[len(signs) - 1]
    others = free_letters([part for side in tex.children if side is not name for part in side.factors])
    is_a_number = name.is_("letter") and name.text not in _COUNTERS
    return name if is_a_number and all(each.text != name.text for each in others) else None


def _is_plain(words: Sentence) -> bool:
    has_one = sum(word.formula is not None and word.formula.kind == "inline" for word in words) == 1
    return has_one and all(word.text in _IDLE | _OF_A_VALUE | _OF_ANY for word in words)
