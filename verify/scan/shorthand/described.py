"""The moments that a sentence gives a variable: "$X$ has mean $\\mu$ and variance $\\sigma^2$"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.scan.reading.templates import parsed
from verify.scan.survey import Formula

_F = r"\$[^$]+\$"
_KIND = (
    r"(?:,|an?|and|all|each|some|the|i\.?i\.?d\.?|independent|identically|distributed|real.valued|random|variables?|"
    r"vectors?|r\.v\.s?|noise|error|terms?|gaussian|normal(?:ly)?|(?P<centred>zero.mean|mean.zero|cent(?:e?red)))"
)
_MOMENT = (
    r"(?:(?:a |the |common |same |finite )*(?:(?:mean|expectation|expected value)(?: vector)? "
    rf"(?P<mean>{_F}|zero|0)|(?P<none>zero mean)|(?P<unit>unit variance)|variance (?P<variance>{_F}|one|1)|"
    rf"covariance(?: matrix)? (?P<covariance>{_F})))"
)
# All that may follow is listed, since words can qualify it in endless ways.
_END = r"(?=\s*(?:[.:;]\s|[.:;]$|,?\s*(?:then|we|so)\b|,?\s*(?:\$\$|\\\[|\\begin|$)))"
_MOMENTS = rf"(?:with|has|have|having) (?:{_MOMENT}(?:,? and |, )?)+".replace(" ", r"\s+")
_SENTENCE = re.compile(rf"\s*(?:(?:be|is|are)\b)?(?:\s*{_KIND}(?![a-z]))*\s*(?:{_MOMENTS})?{_END}", re.I)
_UNSURE = re.compile(r"\b(?:given|conditional\w*|under|whether|not|were|if|when|unless|of|over)\b[^.]*$", re.I)
_LONGEST = 200  # characters


class Described(NamedTuple):
    formula: Formula
    variable: Tex
    is_a_sample: bool  # then it is said of each member
    mean: Tex | None
    variance: Tex | None
    covariance: Tex | None


def described(formulas: Sequence[Formula]) -> Iterator[Described]:
    for position, formula in enumerate(formulas):
        tree, piece = formula.tree, formula.piece
        if tree is None or formula.is_display or not (symbol := lettered(tree.members[-1])) or symbol.powers:
            continue
        is_listed = any(each.has_dots for each in tree.members)
        said = _SENTENCE.match(piece.page.text, piece.end, piece.end + _LONGEST)
        if not (said and any(said.groups())) or (tree.kind == "list" and not is_listed):
            continue
        if _UNSURE.search(re.sub(r"(?i)^\W*if\b", "", re.split(r"[.!?]\s", formula.before)[-1])):
            continue
        later = {each.piece.start: each.tree for each in formulas[position + 1 : position + 4]}
        mean, variance, covariance = (_value(said, name, later) for name in ("mean", "variance", "covariance"))
        mean = Tex("number", tree.span, "0") if said["centred"] or said["none"] else mean
        variance = Tex("number", tree.span, "1") if said["unit"] else variance
        is_a_sample = is_listed or bool(symbol.sub and symbol.sub.is_("letter", "i", "j"))
        yield Described(formula, tree.members[-1], is_a_sample, mean, variance, covariance)


def _value(said: re.Match[str], name: str, later: dict[int, Tex | None]) -> Tex | None:
    text = said[name] or ""
    if number := {"zero": "0", "0": "0", "one": "1", "1": "1"}.get(text.lower()):
        return parsed(number)
    found = later.get(said.start(name)) if text else None
    # Of `\sigma^2 < \infty` and `\mu \in \mathbb{R}`, the first side.
    return found.children[0] if found and found.kind == "chain" else found
