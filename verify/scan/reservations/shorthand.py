"""What the writing out of shorthand takes for granted, the text must bear out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.scan import prose
from verify.scan.findings import Finder
from verify.scan.links import Link
from verify.scan.reading.uses import uses_in
from verify.scan.reservations.constants import made_of
from verify.scan.trials import Trial

_PARTITION = re.compile(r"partition|bayes|total probability|exhaustive|hypothes[ie]s|classes|全概率|贝叶斯|划分", re.I)
_OVERLAP = re.compile(
    r"overlap|(?:any|arbitrary) events|not (?:\w+ )?(?:disjoint|exclusive|exhaustive|a partition)", re.I
)


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    notation = true.question.notation
    if (letter := notation.uniformity.partition) and not prose.last_says(link.formula, _PARTITION, _OVERLAP):
        yield f"it is true if the events {letter} form a partition, and the text does not say so"
    if notation.leeway:
        variables = {each.base.text for each in notation.leeway.variables}
        if prose.speaks_of_dependence(link.formula):
            yield "it is true unless what it drops depends on its variable"
        for use in uses_in(true.question.substituted(link.tex)).symbols:
            name = replace(use.symbol, powers=()).name
            is_hidden = use.brackets is None and use.symbol.stem not in variables | notation.leeway.held
            for letter in sorted(variables & made_of(name, link, finder) - use.tex.letters if is_hidden else ()):
                yield f"it is true if {name} does not depend on {letter}, and its definition does"
            if is_hidden and use.symbol.stem == "Z" and notation.leeway.is_in_a_parameter:
                yield "it is true if Z is a constant, and a normaliser depends on the parameters"
