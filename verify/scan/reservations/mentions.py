"""Where the text names a symbol, and the words that it spends on it there."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from verify.language.latex.parsing.names import Lettered, lettered
from verify.language.latex.parsing.tree import Tex
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.uses import as_words
from verify.scan.survey import Formula

SIGNS = ("∇", "[]", "||")  # that the text may name as it does a letter
_REACH = 240  # characters on each side
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？]|\n\s*\n|\$\$|\\[\[\]]|\\(?:begin|end|item)\b|\n\s*[-*#]+ ")
_MATHS = re.compile(r"\$[^$]*\$|\\\(.*?\\\)", re.S)
_CLAUSE_END = re.compile(r"[;:,，；]|\b(?:while|whereas|but|then|so|and)\b")
_NO_NOUN = (
    r"we|you|is|are|has|have|gives?|let|write|where|when|that|which|and|"
    r"as|from|at|over|under|of|for|with|to|in|on|by"
)
_PHRASE = rf"\b(?:the|an?|each|its)(?: (?!(?:{_NO_NOUN})\b)[\w'-]+){{1,4}}"
_NAMED_BEFORE = re.compile(rf"({_PHRASE})$", re.I)
_NAMED_AFTER = re.compile(rf" (?:is|are|be|denotes?|represents?|stands for) ({_PHRASE})", re.I)
_NAMED_APART = re.compile(rf" , ({_PHRASE})(?:,|$)", re.I)
_NAMED_BESIDE = re.compile(rf"\b(?:and|write|writing|with|use) @ (?:for |to denote )?({_PHRASE})", re.I)


@dataclass(frozen=True)
class Mention:
    formula: Formula
    tex: Tex  # as `b`, `K^{-1}` or `p(y \mid x)`
    symbol: Lettered

    @cached_property
    def _around(self) -> tuple[str, str]:
        piece = self.formula.piece
        before = _SENTENCE_END.split(piece.page.text[max(piece.start - _REACH, 0) : piece.start])[-1]
        after = _SENTENCE_END.split(piece.page.text[piece.end : piece.end + _REACH])[0]
        return " ".join(_MATHS.sub("$", before).split()), " " + " ".join(_MATHS.sub("$", after).split())

    @property
    def sentence(self) -> str:
        """Here and below, each formula is a `$`, and the mention itself is `@`."""
        return " @".join(self._around)

    @property
    def clause(self) -> str:
        """With what a comma sets beside the symbol."""
        before, after = self._around
        return f"{_CLAUSE_END.split(before)[-1]} @ {_CLAUSE_END.split(after.lstrip(' ,'))[0]}"

    @property
    def predicate(self) -> str:
        """What follows it and any list that it is in, up to the next formula or conclusion."""
        rest = re.sub(r"^(?:[\s,]*(?:and\s*)?\$)*", "", self._around[1])
        return re.split(r"\$|[;:]|, (?:then|so|we|and)\b", rest)[0]

    @cached_property
    def role(self) -> str:
        """What it is said to be: "the price", or nothing."""
        before, after = self._around
        found = _NAMED_AFTER.match(after) or _NAMED_APART.match(after)
        found = found or _NAMED_BESIDE.search(self.sentence) or _NAMED_BEFORE.search(before)
        return found[1] if found else ""


@lru_cache(maxsize=256)
def _in(formula: Formula) -> tuple[Mention, ...]:
    found = []
    for member in formula.tree.members if formula.tree else ():
        named = member.children[0] if member.kind == "chain" else member
        head, *rest = as_words(named.factors)
        is_one = not rest or (len(rest) == 1 and rest[0].is_("brackets", "()", "[]"))
        is_a_sign = head.text in SIGNS and all(each.is_("letter") for each in head.children)
        symbol = Lettered(head.text, "") if is_a_sign else lettered(head)
        found += [Mention(formula, named, symbol)] if is_one and symbol else []
    return tuple(found)


def lately(formula: Formula, conventions: Conventions) -> list[Mention]:
    """In the order of the text, up to the end of the formula's own sentence."""
    return [each for inline in conventions.inline_near(formula) for each in _in(inline)]


def beside(formula: Formula, conventions: Conventions) -> list[Mention]:
    """Those of its section, or of its own passage."""
    start = formula.piece.start - len(formula.before)
    near = lately(formula, conventions)
    return [each for each in near if each.formula.section is formula.section or each.formula.piece.start >= start]


def is_one_sentence(text: str) -> bool:
    return not _SENTENCE_END.search(text)


def since(earlier: Formula, formula: Formula) -> str:
    one, other = earlier.piece, formula.piece
    return other.page.text[one.end if one.page is other.page else 0 : other.start]


def own_sentence(formula: Formula) -> str:
    return " ".join([*re.split(r"[.!?。]\s+(?=\S)", formula.before)[-1].split(), *formula.after.split()])


def passage(formula: Formula) -> str:
    """The words since the last display, and the rest of its sentence."""
    return " ".join(f"{formula.before} {formula.after}".split())
