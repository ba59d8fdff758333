"""Picks the theorems that might close an unknown step. `confirmed.closing_theorem` then tries them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verify.language.tree.claims import Claim, Fact, Obligation
from verify.language.tree.expressions import Expr

MOST_THEOREMS = 8  # for one step

Candidate = tuple[Claim, str | None]  # a theorem, and the `use` that it needs


def likely_theorems(step: Obligation, offered: Mapping[Claim, str | None]) -> list[Candidate]:
    """The likeliest first. Each claim that is `offered` comes with the `use` that it needs, if any."""
    return _most_alike(step, [(claim, use) for claim, use in offered.items() if claim.kind == "theorem"])


def _most_alike(step: Obligation, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Theorems whose conclusion is built like the step, and whose assumptions like the facts at hand, come first."""
    wanted = _features([step.statement])
    at_hand = wanted | _features([entry.statement for entry in step.scope if isinstance(entry, Fact)])

    def likeness(candidate: Candidate) -> float:
        offered = _features([candidate[0].conclusion])
        required = offered | _features([entry.statement for entry in candidate[0].scope if isinstance(entry, Fact)])
        return len(offered & wanted) / len(offered | wanted) + len(required & at_hand) / len(required)

    cited = [hint.source for hint in step.hints]
    return sorted((each for each in candidates if each[0] not in cited), key=likeness, reverse=True)[:MOST_THEOREMS]


def _features(terms: list[Expr]) -> set[object]:
    """The operations and definitions in `terms`, and in the `let`s and definitions that they use."""
    found: set[object] = set()
    seen: set[int] = set()
    while terms:
        term = terms.pop()
        if id(term) not in seen:
            seen.add(id(term))
            found.add(term.definition.name if term.definition else term.op)
            terms += term.args
            terms += [term.definition.body] if term.definition else []
            terms += [term.symbol.value] if term.symbol and term.symbol.value else []
    return found
