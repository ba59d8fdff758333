"""Which functions the text calls convex, smooth and the like, and with which constants."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from verify.documents.source import Page
from verify.language.latex.parsing.names import Lettered, lettered
from verify.scan.reading.uses import outermost_symbols
from verify.scan.survey import Formula

Adjective = Literal["convex", "strongly convex", "smooth", "Lipschitz", "least"]
USUAL_OBJECTIVES = ("f", "g", "h", "F", "G", "L", "L_cal", "l", "ell", "J", "R", "phi", "Phi", "psi", "varphi")
# Each with its words, and the usual names of its constant.
_WORDS: dict[Adjective, tuple[str, Sequence[str]]] = {
    "convex": (r"convex(?!\w* (?:set|hull|comb|domain|cone|conj|optim))|concav|only differentiable|凸(?!集)|凹", ()),
    "strongly convex": (r"strong(?:ly)?.convex|强凸", ("mu", "alpha", "m", "lambda", "sigma")),
    "smooth": (r"smooth|lipschitz(?=.{,20}gradient)|光滑", ("L", "beta", "M", "gamma")),
    "Lipschitz": (r"lipschitz|利普希茨", ("G", "L", "l", "B", "rho")),
    "least": (r"minimi[sz]er|minimum|optim(?:al|um)|argmin|arg\W*min|最优|最小", ()),
}
_HEDGE = re.compile(
    r"\b(?:not|non|never|far from|quasi|weakly|difference of|log-|only|beyond|in the sense|concav)|非|不|凹", re.I
)
_UNASSERTED = re.compile(r"\b(?:would|were|was|wish)\b", re.I)
# What, in the clause of each, makes it about something else than the whole function.
_ELSEWHERE: dict[Adjective, str] = {
    "Lipschitz": r"(?:gradient|hessian|derivative|\\nabla).*lipschitz|"
    r"lipschitz.(?:continuous )?(?:gradient|hessian|deriv)",
    "smooth": r"hessian|\\nabla\^",
    "least": r"\blocal|subject to|constrain|s\.t\.|\bover\b(?!\W*\\(?:mathbb\W*)?R)",
}
# After an adjective, any other word may narrow it ("convex near x") or be what it describes ("a convex bound").
_PLAIN_SEQUEL = re.compile(
    r"\w*(?:ity|ness)\b|[a-z]*[\s*_}]*(?:[^a-z\s*_}]|$|(?:and|or|functions?|loss|losses|objectives?|on|over|with|"
    r"for|if|then|we|it|so|in|continuous\w*|gradients?|constant|differentiable|convex|smooth|strongly|case|"
    r"condition|assumption|continuity)\b)",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！]|\n\s*\n|\$\$|\\\[|\\\]|\\(?:begin|end)\{[^}]*\}")
_CLAUSE_END = re.compile(r"[,;，；]|\b(?:and|but|where|while|then)\b")
_REACH_UNNAMED, _LONGEST_SENTENCE = 1_500, 300  # characters


class _Saying(NamedTuple):
    at: int
    adjective: Adjective
    subjects: Sequence[Lettered]
    constants: Sequence[str] | None  # None where it names none
    is_hedged: bool


class Adjectives:
    def __init__(self, formulas: Sequence[Formula]) -> None:
        self._formulas = formulas
        self._sayings: dict[Page, list[_Saying]] = {}

    def constants(self, adjective: Adjective, function: Lettered, formula: Formula) -> Sequence[str] | None:
        """The names that the constant may have. None unless the function is called so where the formula stands."""
        piece = formula.piece
        if piece.page not in self._sayings:
            self._sayings[piece.page] = list(self._of_page(piece.page))
        said = [each for each in self._sayings[piece.page] if each.adjective == adjective and each.at < piece.end + 80]
        # The terms of a sum are as convex as it is said to be, but do not share its minimiser.
        is_it = (
            (lambda each: each.name == function.name)
            if adjective == "least"
            else lambda each: each.head == function.head
        )
        named = [each for each in said if any(map(is_it, each.subjects))]
        near = [each for each in said if piece.start - each.at < _REACH_UNNAMED]
        unnamed = [each for each in near if not each.subjects]
        if not named and (any(each.subjects for each in near) or (adjective == "least" and function.sub)):
            return None
        last = max([*named, *unnamed], key=lambda each: each.at, default=None)
        if last is None or last.is_hedged:
            return None
        given = [each.constants for each in (*unnamed, *named) if each.constants is not None]
        return given[-1] if given else _WORDS[adjective][1]

    @cached_property
    def _inline(self) -> dict[Page, list[Formula]]:
        found: dict[Page, list[Formula]] = {}
        for formula in self._formulas:
            found.setdefault(formula.piece.page, []).extend([] if formula.is_display else [formula])
        return found

    def _between(self, page: Page, start: int, end: int) -> list[Formula]:
        inline = self._inline[page]
        first, last = (
            bisect_left(inline, each, key=lambda formula: formula.piece.end) for each in (start + 1, end + 1)
        )
        return [each for each in inline[first : last + 1] if each.tree and each.piece.start < end]

    def _of_page(self, page: Page) -> Iterator[_Saying]:
        words = list(page.text)  # its commas and stops, without those of the formulas
        for formula in self._inline[page]:
            words[formula.piece.start : formula.piece.end] = "_" * (formula.piece.end - formula.piece.start)
        text = "".join(words)
        for adjective, (pattern, _) in _WORDS.items():
            for found in re.finditer(pattern, page.text, re.I):
                start, end = _around(text, found.start(), _SENTENCE_END, max(found.start() - _LONGEST_SENTENCE, 0))
                opening, closing = _around(text[:end], found.start(), _CLAUSE_END, start)
                before = self._between(page, found.start() - 3, found.start())
                constant = before[-1] if before and text[before[-1].piece.end :][:1] == "-" else None
                symbol = lettered(constant.tree) if constant and constant.tree else None
                own, earlier = (self._between(page, *ends) for ends in ((opening, closing), (start, opening)))
                subjects = _subjects([each for each in own if each is not constant]) or _subjects(earlier)[-1:]
                is_negated = any(each.tree and each.tree.kind == "sum" and each is not constant for each in own)
                is_hedged = is_negated or bool(_HEDGE.search(text[opening:end] if subjects else text[start:end]))
                is_hedged |= bool(
                    adjective in _ELSEWHERE and re.search(_ELSEWHERE[adjective], page.text[opening:closing], re.I)
                )
                is_idle = text[end : end + 1] == "?" or _UNASSERTED.search(text[opening:closing])
                is_narrowed = adjective != "least" and not _PLAIN_SEQUEL.match(
                    page.text, found.end(), max(end, found.end())
                )
                if not is_hedged and (is_idle or is_narrowed):
                    continue
                constants = None if constant is None else [symbol.name] if symbol else []
                yield _Saying(found.start(), adjective, subjects, constants, is_hedged)


def _around(text: str, at: int, ends: re.Pattern[str], earliest: int) -> tuple[int, int]:
    start = max((each.end() for each in ends.finditer(text, earliest, at)), default=earliest)
    after = ends.search(text, at, at + _LONGEST_SENTENCE)
    return start, after.start() if after else min(at + _LONGEST_SENTENCE, len(text))


def _subjects(formulas: Sequence[Formula]) -> list[Lettered]:
    """The first function of each. A bare `L` or `G` is likelier a constant."""
    found = []
    for formula in formulas:
        symbols = [symbol for _, symbol in outermost_symbols(formula.tree)] if formula.tree else []
        is_applied = "(" in formula.piece.text or ":" in formula.piece.text
        found += [
            each for each in symbols if each.stem in USUAL_OBJECTIVES and (is_applied or each.stem not in "LGRl")
        ][:1]
    return found
