"""What a claim asks to be checked, what it cites, and what it says."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from verify.documents.source import Span
from verify.language.tree.claims import (
    Assume,
    Calc,
    Cases,
    Claim,
    Fact,
    Have,
    Induct,
    Need,
    Obligation,
    Obtain,
    Proof,
    Scope,
    Step,
    Suppose,
    Take,
)
from verify.language.tree.expressions import TRUTH, Binder, Expr, Op


def checks(claim: Claim) -> Iterator[Need | Obligation]:
    """The header's needs, then the proof's checks, or else the claim itself. A witness's proof is not among them."""
    yield from claim.needs
    if claim.proof is None:
        yield claim.unaided
    else:
        yield from proof_checks(claim.proof)


def proof_checks(proof: Proof) -> Iterator[Need | Obligation]:
    """In the order of the source, with a step's needs before its obligation."""
    needs = deque(proof.needs)
    for step in proof.steps:
        for span, reason in _reasons(step):
            while needs and needs[0].span.start <= span.start:
                yield needs.popleft()
            if isinstance(reason, Proof):
                yield from proof_checks(reason)
            else:
                yield reason
    yield from needs
    match proof.end:
        case Cases(cases, cover):
            yield cover
            for _, branch in cases:
                yield from proof_checks(branch)
        case Induct(base=base, step=inductive_step):
            yield from proof_checks(base)
            yield from proof_checks(inductive_step)
        case Obligation():
            yield proof.end


def obligations(claim: Claim) -> list[Obligation]:
    """The steps of its written proof."""
    proof = claim.written_proof
    return [check for check in proof_checks(proof) if isinstance(check, Obligation)] if proof else []


def cited(claim: Claim) -> tuple[Claim, ...]:
    """The claims that hints name, in the claim's proof or its witness's, each once."""
    sources = (hint.source for obligation in obligations(claim) for hint in obligation.hints)
    return tuple(dict.fromkeys(source for source in sources if isinstance(source, Claim)))


def statement_of(claim: Claim) -> Expr:
    return generalise(claim.scope, claim.conclusion)


def generalise(scope: Scope, statement: Expr) -> Expr:
    """The statement under FORALL for each binder of the scope and IMPLIES for each fact."""
    for entry in reversed(scope):
        if isinstance(entry, Binder):
            statement = Expr(Op.FORALL, (statement,), TRUTH, statement.span, binder=entry)
        elif isinstance(entry, Fact):
            statement = Expr(Op.IMPLIES, (entry.statement, statement), TRUTH, statement.span)
    return statement


def _reasons(step: Step) -> Iterator[tuple[Span, Obligation | Proof]]:
    match step:
        case Have(fact, reason):
            yield fact.span, reason
        case Calc(links):
            for link in links:
                yield from _reasons(link)
        case Assume(written=Have() as written) | Suppose(written=written):
            yield from _reasons(written)
        case Obtain(existence=obligation) | Take(premise=Obligation() as obligation) | (Obligation() as obligation):
            yield obligation.span, obligation
