"""Asks the prover about a link that is true at random points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.latex.parsing.tree import Tex
from verify.scan import properties, prose
from verify.scan.findings import Finder
from verify.scan.leads import Lead, Pursuit
from verify.scan.links import Link, has_derivative
from verify.scan.model.setting import word_of
from verify.scan.reading import trees
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.masking import as_one_unknown, without_derivatives
from verify.scan.reading.peeling import layers
from verify.scan.reading.proposal import Proposal, proposal_of
from verify.scan.reading.questions import Question
from verify.scan.reading.sketch import Sketch
from verify.scan.trials import Trial

_UNSETTLED = {
    "refuted": "it is true at random points, but not of all values that this reading allows",
    "undefined": "under this reading, a term of it may have no value",
    "vacuous": "the assumptions of this reading contradict each other",
}
_MOST_LAYERS = 3  # of brackets and operators that are taken off both sides


def holding(link: Link, true: Trial, finder: Finder) -> Pursuit:
    true = finder.barest(true)
    if any(remark.weight == "caveat" for remark in prose.remarks_on(link)):
        return Lead(link, "not checked", "its remark may change what it says", true.description)
    first: Lead | None = None
    for trial in _attempts(link, true, finder):
        try:
            sketch = sketch_of(trial, finder.conventions)
            proposal = proposed(sketch, trial)
        except SourceError as error:
            first = first or Lead(
                link, "not checked", f"it is true at random points, but {error.message}", true.description
            )
            continue
        verdict = (yield proposal.claim).verdict
        if verdict == "proved":
            return Lead(link, "holds", "", proposal.reading, proposal)
        why = _UNSETTLED.get(verdict, "it is true at random points, but was not proved")
        first = first or Lead(link, "not checked", why, proposal.reading, proposal)
        if trial.question.is_inner_part and not sketch.is_opaque:
            break
    return first or Lead(link, "not checked", "it is true at random points, but is not read", true.description)


def _attempts(link: Link, true: Trial, finder: Finder) -> Iterator[Trial]:
    """The whole link, and then the parts in which its sides differ, where those are equal too."""
    question, statement = true.question, true.question.statement
    if as_one_unknown(written_out := question.expanded(statement)) is not written_out and any(
        map(_is_hard, written_out.walk())
    ):
        yield true.of_another(replace(question, masking=as_one_unknown))
    if not any(word_of(node).startswith(("arg", "lim")) for node in statement.walk()):
        yield true
    if has_derivative(written_out) and not question.definitions:
        moved = true.of_another(replace(question, masking=without_derivatives))
        yield from [moved] if moved.is_true else ()
    for parts in list(layers(*statement.children))[-_MOST_LAYERS:] if true.is_an_equation else ():
        chains = [replace(statement, children=pair) for pair in parts]
        found = [finder.findings(link, chain).true for chain in chains]
        if len(found) == 1 and found[0]:
            inner = finder.barest(found[0])
            yield Trial(replace(inner.question, is_inner_part=True), inner.setting, inner.reading)
        elif all(each and not each.question.borrowed for each in found):
            yield Trial(
                Question(link.formula, trees.joined(chains, "and"), is_inner_part=True), true.setting, true.reading
            )


def _is_hard(node: Tex) -> bool:
    return node.kind in ("word", "operator", "unread", "matrix")


def sketch_of(trial: Trial, conventions: Conventions, statement: Tex | None = None) -> Sketch:
    """`statement` stands in for its own."""
    unrelated = replace(trial.reading, choices=trial.reading.choices | {"probabilities are unrelated"})
    is_asked = (
        trial.question.statement.kind == "chain" and trial.tried and "probabilities are unrelated" in trial.model.asked
    )
    has_densities = bool(is_asked) and not (trial.is_true and trial.under(unrelated).is_true)
    question = replace(trial.question, statement=statement or trial.question.statement)
    return Sketch(replace(question, has_densities=has_densities, kinds=trial.model.kinds), conventions)


def proposed(sketch: Sketch, trial: Trial, statement: Tex | None = None) -> Proposal:
    guesses = properties.as_guesses(sketch, trial.reading.assumed)
    guesses += [] if trial.is_an_equation else properties.positive(sketch)
    return proposal_of(sketch, list(sketch.facts), guesses, statement)
