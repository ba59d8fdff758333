"""The steps of a proof that no other step was seen to use."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.language.tree.claims import (
    Calc,
    Cases,
    Claim,
    Entry,
    Fact,
    Have,
    Induct,
    Need,
    Obligation,
    Obtain,
    Proof,
    Step,
    symbol_of,
)
from verify.language.tree.expressions import Symbol
from verify.language.tree.nodes import conjuncts, same
from verify.language.tree.obligations import proof_checks
from verify.language.tree.substitute import free_symbols
from verify.run.results import ClaimResult, overlap
from verify.run.trials.steps import statement


@dataclass(frozen=True, eq=False)
class Piece:
    """A step that could be left out."""

    step: Step
    entries: tuple[Entry, ...]  # what it leaves in scope
    checks: tuple[Need | Obligation, ...]  # what it asks for

    @property
    def parts(self) -> tuple[object, ...]:
        return self.step, *self.entries, *self.checks


def unused_steps(claim: Claim, result: ClaimResult) -> list[Piece]:
    """`result` must have been made with `explain`. What only an unused step uses is unused too."""
    if claim.proof is None:
        return []
    facts = {(step.role, step.span): [fact.span for fact in step.facts] for step in result.steps}
    checks, unused = set(proof_checks(claim.proof)), list[Piece]()
    for piece in reversed(list(_pieces(claim.proof))):
        if piece.checks and checks.isdisjoint(piece.checks):
            continue  # it lies within an unused step
        others = checks.difference(piece.checks)
        steps = [check for check in others if isinstance(check, Obligation)]
        used = {span for step in steps for span in facts.get((step.role, step.span), ())}
        used |= {hint.source.span for step in steps for hint in step.hints}
        symbols = set(filter(None, map(symbol_of, piece.entries)))
        terms = [check.term if isinstance(check, Need) else check.statement for check in others if symbols]
        terms += [value for step in steps for hint in step.hints for _, value in hint.values if symbols]
        is_named = not symbols.isdisjoint(free_symbols(*terms))
        stated = [entry for entry in piece.entries if isinstance(entry, Fact)]
        if not is_named and used.isdisjoint(fact.span for fact in stated) and not _states_a_goal(stated, steps):
            unused.insert(0, piece)
            checks = others
    return unused


def _states_a_goal(stated: list[Fact], steps: list[Obligation]) -> bool:
    """The checker sees an identity without looking at any fact, but the step that derives it is the author's proof."""
    goals = [part for step in steps if step.role == "qed" for part in conjuncts(step.statement)]
    return any(same(fact.statement, goal) for fact in stated for goal in goals)


def _pieces(proof: Proof) -> Iterator[Piece]:
    """In the order of the source, a step after those of its own proof."""
    for step in proof.steps:
        if isinstance(step, Have) and isinstance(step.reason, Proof):
            yield from _pieces(step.reason)
        if (entries := _entries(step)) and not _is_a_link(step):
            span = step.value.span if isinstance(step, Symbol) and step.value else statement(entries[-1]).span
            needs = tuple(need for need in proof.needs if overlap(need.span, span))
            *checks, _ = proof_checks(Proof(proof.goal, (step,), Obligation("qed", (), proof.goal, span), needs))
            yield Piece(step, entries, tuple(checks))
    if isinstance(proof.end, Cases):
        yield from (piece for _, branch in proof.end.cases for piece in _pieces(branch))
    elif isinstance(proof.end, Induct):
        yield from (*_pieces(proof.end.base), *_pieces(proof.end.step))


def _is_a_link(step: Step) -> bool:
    """One of a printed chain, which cannot be left out by itself."""
    return isinstance(step, Have) and isinstance(step.reason, Obligation) and step.reason.role == "link"


def _entries(step: Step) -> tuple[Entry, ...]:
    match step:
        case Have(fact):
            return (fact,)
        case Calc(links, fact):
            return *(link.fact for link in links), fact
        case Obtain(binders, fact):
            return *binders, fact
        case Symbol():
            return (step,)
    return ()
