"""Picks the theorems that might close an unknown step. `unsettled` then looks at them closely."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from verify.language.theory.index import Index, index_of_laws, subjects_of
from verify.language.tree.claims import Claim, Fact, Need, Obligation, Scope

MOST_THEOREMS = 24  # for one step


def likely_theorems(step: Need | Obligation, offered: Mapping[Claim, str | None]) -> dict[Claim, str | None]:
    """Those whose conclusion is built like the step, and whose assumptions like the facts at hand, come first.

    Each claim that is `offered` comes with the `use` that it needs, if any. A law needs none.
    """
    wanted = subjects_of(step.term if isinstance(step, Need) else step.statement)
    cited = set() if isinstance(step, Need) else {hint.source for hint in step.hints}
    at_hand = wanted | _subjects_assumed(step.scope)
    index = Index[Claim]()
    for claim in offered:
        index.add(claim, [claim.kind], subjects_of(claim.conclusion))
    found = {*index.find("theorem", *wanted)} - cited
    laws = [law.claim for law in index_of_laws().find("hint", *sorted(at_hand, key=str))]

    def likeness(claim: Claim) -> float:
        shown = subjects_of(claim.conclusion)
        required = shown | _subjects_assumed(claim.scope)
        return len(shown & wanted) / len(shown | wanted) + len(required & at_hand) / len(required)

    ranked = sorted([*filter(found.__contains__, offered), *laws], key=likeness, reverse=True)
    return {claim: offered.get(claim) for claim in ranked[:MOST_THEOREMS]}


def _subjects_assumed(scope: Scope) -> set[Hashable]:
    return subjects_of(*[entry.statement for entry in scope if isinstance(entry, Fact)])
