"""A finite sum stands for a series of unknown terms. It may be split or reordered only where it converges."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.findings import Finder
from verify.scan.links import Link
from verify.scan.reading.densities import densities_in
from verify.scan.reservations import mentions
from verify.scan.trials import Trial

_CONVERGES = re.compile(r"(?<!not )(?:converge|summable)|\bfinite(?:ly)?\b|<\s*\+?\\infty|收敛", re.I)
_DIVERGES = re.compile(
    r"diverge(?!nce)|not (?:\w+ )?(?:converge|summable)|conditionally conver|converges? (?:only )?conditionally|"
    r"undiscounted|(?:no|without) discount|robbins|=\s*\+?\\infty|harmonic|发散",
    re.I,
)


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    found = [[*_series_in(side)] for side in true.setting.parts[0].children]
    if not any(found):
        return
    words = mentions.passage(link.formula)
    if said := _DIVERGES.search(words):
        yield f'it is true if its series converge, and the text says "{said[0]}"'
    is_rearranged = max(map(len, found)) > 1
    if is_rearranged and not _CONVERGES.search(words) and not all(_is_damped(*each) for own in found for each in own):
        yield "it is true if its series converge absolutely, and nothing shows that they do"


def _series_in(side: Tex) -> Iterator[tuple[Tex, Tex]]:
    for run in (node.children for node in side.walk() if node.kind == "run"):
        for position, sign in enumerate(run[:-1]):
            if sign.base.is_("operator", "sum") and sign.sup and any(node.text == "∞" for node in sign.sup.walk()):
                yield sign, run_of(run[position + 1 :])


def _is_damped(sign: Tex, body: Tex) -> bool:
    """By a power, a factorial or a probability."""
    is_a_power = any(
        node.sup and node.base.kind != "operator" and node.sup.letters & bound_by(sign) for node in body.walk()
    )
    return is_a_power or any(densities_in(body)) or any(node.is_("mark", "!") for node in body.walk())
