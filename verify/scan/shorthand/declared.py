"""A bound that is made of densities alone, as the evidence lower bound is, for the prover's own theory of them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.files.sections import Section
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.statements.checks import check_claim
from verify.language.terms.names import Names
from verify.scan.reading import trees
from verify.scan.reading.densities import (
    Density,
    as_means,
    densities_in,
    of_one_model,
    outside_densities,
    with_densities,
)
from verify.scan.reading.means import drawn_by, means_in
from verify.scan.reading.proposal import Proposal
from verify.scan.reading.questions import Question
from verify.scan.reading.sketch import comment, node_of

_SIGNS = ("E", "E_bb")
_NAMES = ("p", "q", "r")


def with_declared_densities(question: Question) -> Proposal | None:
    """None unless each expectation names its density, and each variable stands only within densities."""
    statement = _with_plain_subscripts(as_means(question.expanded(question.statement)))
    if question.facts or statement is None or any(node.kind == "operator" for node in statement.walk()):
        return None
    statement = of_one_model(statement)
    found = list(densities_in(statement))
    events = [each for density in found for each in (*density.of, *density.given)]
    names = dict(zip(dict.fromkeys(map(_name, found)), _NAMES, strict=False))
    variables = sorted({*map(spelling, events)})
    if not (found and all(map(lettered, events)) and all(_name(each) in names for each in found)) or {*variables} & {
        *_NAMES
    }:
        return None

    def plain(density: Density) -> Tex:
        of, given = ([Tex("letter", each.span, spelling(each)) for each in own] for own in (density.of, density.given))
        return density._replace(written=Tex("letter", density.head.span, names[_name(density)])).at(of, given, ())

    if not outside_densities(statement).letters <= {*_SIGNS}:
        return None
    given = f"given {', '.join(names.values())} in Density({', '.join(f'{each} in Real' for each in variables)})"
    with suppress(SourceError):
        section = Section(Names())
        section.add(comment(given))
        links = section.steps(node_of(with_densities(statement, plain, in_subscripts=True), section))
        claim = check_claim("link", question.statement.span, section.context.scope, (), links)
        return Proposal(replace(question, has_densities=False), (given,), claim, frozenset())
    return None


def _name(density: Density) -> tuple[str, ...]:
    return (*map(spelling, (density.head, *density.parameters)),)


def _with_plain_subscripts(tex: Tex) -> Tex | None:
    """Each is just a density, as in `E_{q(z)}`."""
    means = list(means_in(tex))
    for mean in means:
        if mean.under is None or mean.given or (density := drawn_by(mean)[1]) is None:
            return None
        tex = trees.replaced(tex, mean.under, density)
    return tex if means else None
