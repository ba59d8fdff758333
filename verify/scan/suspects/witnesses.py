"""Values at which a suspect fails, and which the author would allow."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verify.documents.source import SourceError
from verify.scan import proving
from verify.scan.findings import Finder
from verify.scan.leads import Lead, Pursuit
from verify.scan.links import ORDERS, Link
from verify.scan.reading.questions import Question
from verify.scan.reading.sketch import Sketch
from verify.scan.trials import Trial


def within_bounds(lead: Lead, question: Question, trial: Trial, finder: Finder) -> Pursuit:
    """An identity is read without the text's `\\eta > 0`, but to fail at η = -1 would not show that it has a slip."""
    if not lead.counterexample:
        return lead
    near = finder.around.facts(lead.link, [question.statement], with_orders=True)
    facts = tuple(dict.fromkeys([*question.facts, *filter(_is_a_bound, near)]))
    for has_signs in (True, False):  # a letter's usual sign may clash with what the text says
        with suppress(SourceError):
            sketch = Sketch(replace(question, facts=facts, has_signs=has_signs), finder.conventions)
            bounded = proving.proposed(sketch, trial)
            if bounded.reading == lead.reading:
                break
            if found := (yield bounded.claim).counterexample:
                return replace(lead, reading=bounded.reading, counterexample=found.values)
    return lead


def _is_a_bound(link: Link) -> bool:
    """A display is likelier a result, which may have the slip too."""
    return link.sign.text in (*ORDERS, "in") and not link.formula.is_display
