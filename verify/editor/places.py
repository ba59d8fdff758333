"""What stands at a place: the claim, the step, the term, and the state of the proof."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verify.documents.source import Span, between
from verify.language.files.modules import Module
from verify.language.tree.claims import (
    Assume,
    Cases,
    Claim,
    Entry,
    Fact,
    Fix,
    Have,
    Hint,
    Induct,
    Obligation,
    Proof,
    Scope,
    Suppose,
    Take,
)
from verify.language.tree.expressions import Binder, Expr, Op
from verify.language.tree.nodes import proposition
from verify.language.tree.obligations import obligations, proof_checks
from verify.language.tree.walk import outside, subterms

_MOST_AFTER = 5


def holds(outer: Span, place: Span) -> bool:
    """A cursor just after it counts too."""
    return outer.file == place.file and outer.start <= place.start <= outer.end


def is_within(span: Span, lines: range) -> bool:
    return span.line < lines.stop and lines.start <= span.end_line


def steps_of(claim: Claim) -> list[Obligation]:
    return obligations(claim) or [claim.unaided]


def extents(claim: Claim) -> list[Span]:
    """A printed theorem's proof stands apart from it, perhaps in another file."""
    apart: dict[str, list[Span]] = {}
    for step in obligations(claim) if claim.is_printed else ():
        if not holds(claim.span, step.span):
            apart.setdefault(step.span.file, []).append(step.span)
    return [claim.span, *(between(spans[0], spans[-1]) for spans in apart.values())]


def claim_at(claims: Iterable[Claim], place: Span) -> Claim | None:
    """Else one that shares its line."""
    near = [
        (claim, span)
        for claim in claims
        for span in extents(claim)
        if span.file == place.file and span.line <= place.line <= span.end_line
    ]
    return next((claim for claim, span in near if holds(span, place)), near[0][0] if near else None)


def claims_after(modules: Sequence[Module], place: Span) -> list[Claim]:
    """The next few, which have read the comments there, unless they do without."""
    return [claim for module in modules for claim in module.claims if claim.span.start > place.start][:_MOST_AFTER]


def is_in_the_proof(claim: Claim, place: Span) -> bool:
    if claim.is_printed:
        return not holds(claim.span, place)
    return place.line > (claim.witness.span if claim.witness else claim.unaided.span).end_line


def step_at(claim: Claim, place: Span) -> Obligation | None:
    """Of two links that share a side, the one that it ends. Else one on its line, as for a cursor on `by`."""
    steps = [step for step in steps_of(claim) if step.role != "qed" or not (claim.is_check or claim.is_printed)]
    steps += [claim.unaided] if claim.proof and not claim.is_check else []
    on_its_line = [
        each for each in steps if each.span.file == place.file and each.span.line <= place.line <= each.span.end_line
    ]
    begun = [each for each in on_its_line if each.span.start <= place.start]
    return next((each for each in on_its_line if holds(each.span, place)), next(iter(begun[::-1] or on_its_line), None))


def hint_at(claim: Claim, place: Span) -> Hint | None:
    return next((hint for step in obligations(claim) for hint in step.hints if _is_on_its_name(hint, place)), None)


def _is_on_its_name(hint: Hint, place: Span) -> bool:
    return holds(hint.span, place) and not any(
        holds(each.span, place) for each in hint.arguments if each.span != hint.span
    )


def span_of(entry: Entry) -> Span:
    return entry.symbol.span if isinstance(entry, Binder) else entry.span


def entries_of(claim: Claim) -> list[Entry]:
    return list({id(entry): entry for step in (claim.unaided, *obligations(claim)) for entry in step.scope}.values())


def terms_at(modules: Sequence[Module], claims: Sequence[Claim], place: Span) -> list[Expr]:
    """The innermost first."""
    roots = [each.body for module in modules for each in module.definitions if holds(each.span, place)]
    for claim in claims:
        steps = (claim.unaided, *obligations(claim))
        roots += [term for step in steps for term in (step.statement, *(v for h in step.hints for v in h.arguments))]
        roots += [term for entry in entries_of(claim) for term in _terms_of(entry)]
    found = [term for term in subterms(*roots, lets=False, definitions=False) if holds(term.span, place)]
    # Of those in one place, as under a macro, the whole comes first. At the seam of two, the one that starts there.
    return sorted(
        found, key=lambda term: (term.span.end == place.start, [-each for each in term.span.start], term.span.end)
    )


def _terms_of(entry: Entry) -> Iterator[Expr]:
    if isinstance(entry, Binder):
        yield from outside(entry)
    elif term := entry.statement if isinstance(entry, Fact) else entry.value:
        yield term


class State(NamedTuple):
    known: Scope
    goal: Expr  # what is left to show


def state_at(proof: Proof, place: Span) -> State:
    goal = proof.goal
    for step in proof.steps:
        if isinstance(step, Have) and isinstance(step.reason, Proof):
            if step.fact.span.end <= place.start and place.line <= _last_line(step.reason):
                return state_at(step.reason, place)
        elif isinstance(step, Fix | Assume | Take | Suppose) and _opened_at(step).line <= place.line:
            goal = proposition(Op.FALSE, place) if isinstance(step, Suppose) else step.goal
    own = [each for each in proof_checks(proof) if isinstance(each, Obligation)]
    branches = _branches(proof)
    inner = {id(each) for branch in branches for each in proof_checks(branch)}
    passed = max((each.span.line for each in own if id(each) not in inner and each.role != "cases"), default=0)
    if branches and place.line > passed:
        return state_at(next((each for each in branches if place.line <= _last_line(each)), branches[-1]), place)
    scope = next((each for each in own if place.line <= each.span.end_line and each.role != "cases"), own[-1]).scope
    later = (each for each in scope if span_of(each).file == place.file and span_of(each).line > place.line)
    unknown = set(map(id, later))
    return State(tuple(each for each in scope if id(each) not in unknown), goal)


def _opened_at(step: Fix | Assume | Take | Suppose) -> Span:
    if isinstance(step, Fix | Take):
        return (step.binder.symbol if isinstance(step, Fix) else step.symbol).span
    return (step.antecedent if isinstance(step, Assume) else step.negation).span


def _branches(proof: Proof) -> list[Proof]:
    if isinstance(proof.end, Cases):
        return [branch for _, branch in proof.end.cases]
    return [proof.end.base, proof.end.step] if isinstance(proof.end, Induct) else []


def _last_line(proof: Proof) -> int:
    return max(each.span.end_line for each in proof_checks(proof))
