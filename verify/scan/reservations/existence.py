"""A finite sum stands for a series, an integral or an expectation. That takes for granted that they converge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.findings import Finder
from verify.scan.links import Link, has_derivative
from verify.scan.reading.densities import densities_in
from verify.scan.reading.enumerating import INTEGRALS
from verify.scan.reading.means import means_in
from verify.scan.reservations import mentions
from verify.scan.trials import Trial

_CONVERGES = re.compile(r"(?<!not )(?:converge|summable)|\bfinite(?:ly)?\b|<\s*\+?\\infty|收敛", re.I)
_DIVERGES = re.compile(
    r"diverge(?!nce)|not (?:\w+ )?(?:converge|summable)|conditionally conver|converges? (?:only )?conditionally|"
    r"undiscounted|(?:no|without) discount|robbins|=\s*\+?\\infty|harmonic|\\gamma\s*=\s*1\b(?!\s*[-./])|发散",
    re.I,
)


_DENIED = re.compile(
    r"\b(?:no|not|neither|nor|never|without|fails? to|lacks?|n't)\b(?: [\w$'-]+){,4}? (?:finite|integrable|exists?|"
    r"moments?|well.defined|consistent|(?:re)?normali[sz]\w+|(?:sum|add|integrate)s? (?:up )?to)\b|"
    r"(?:is|are|be) (?:infinite|undefined)|infinite (?:mean|variance|expect|moment|mass)|pareto|student'?s?.\W?t\b|"
    r"power.law|fat.tail|st\.? petersburg|singularit|(?:fubini|convergence)\S* (?:theorem )?(?:does not|fails)|"
    r"(?:can|may) be negative, (?:al)?though|signed measure|quasi.?probab",
    re.I,
)
_ROUGH = re.compile(r"\bjumps?\b|discontinu|step function|zero.one|\b0.1 loss|no[tn].differentiable|performative", re.I)


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    words = mentions.passage(link.formula)
    has_an_integral = any(means_in(link.tex)) or any(node.text in INTEGRALS for node in link.tex.walk())
    is_gathered = has_an_integral or any(_series_in(link.tex)) or (any(densities_in(link.tex)) and true.needs_densities)
    if is_gathered and (said := _DENIED.search(mentions.own_sentence(link.formula))):
        yield f'it is true of proper distributions and of what converges, and the text says "{said[0]}"'
    if has_an_integral and has_derivative(link.tex) and (said := _ROUGH.search(words)):
        yield f'it is true if a derivative may pass through an integral, and the text says "{said[0]}"'
    yield from _of_series(true, words)


def _of_series(true: Trial, words: str) -> Iterator[str]:
    found = [[*_series_in(side)] for side in true.setting.parts[0].children]
    if not any(found):
        return
    if said := _DIVERGES.search(words):
        yield f'it is true if its series converge, and the text says "{said[0]}"'
    is_rearranged = max(map(len, found)) > 1
    if is_rearranged and not _CONVERGES.search(words) and not all(_is_damped(*each) for own in found for each in own):
        yield "it is true if its series converge absolutely, and nothing shows that they do"


def _series_in(side: Tex) -> Iterator[tuple[Tex, Tex]]:
    for run in (node.children for node in side.walk() if node.kind == "run"):
        for position, sign in enumerate(run[:-1]):
            is_open = not sign.sup and sign.sub is not None and [each.text for each in sign.sub.signs] == [">="]
            is_endless = any(node.text == "∞" for node in sign.sup.walk()) if sign.sup else is_open
            if sign.base.is_("operator", "sum") and is_endless:
                yield sign, run_of(run[position + 1 :])


def _is_damped(sign: Tex, body: Tex) -> bool:
    """By a power, a factorial or a probability."""
    raised = (node for node in body.walk() if node.sup and node.base.kind != "operator")
    is_a_power = any(node.sup and node.sup.letters & bound_by(sign) and node.base.letters for node in raised)
    return is_a_power or any(densities_in(body)) or any(node.is_("mark", "!") for node in body.walk())
