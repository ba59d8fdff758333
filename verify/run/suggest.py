"""Picks theorems that might close an unknown step, and has workers try them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify.advice.theorems import likely_theorems
from verify.language.files.modules import Loader, Module
from verify.language.terms.locate import library_root
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.obligations import checks
from verify.run.files import library_files, with_their_uses
from verify.run.results import ClaimResult
from verify.run.workers.packing import packed
from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep

MOST_STEPS = 3  # of one claim
SUGGESTION_SHARE = 0.15  # of the limit


def suggest(
    modules: Sequence[Module], results: Mapping[Claim, ClaimResult], loader: Loader, pool: Pool, timeout: float
) -> dict[Claim, ClaimResult]:
    """The results that gain a suggestion."""
    seconds, asked = SUGGESTION_SHARE * timeout, {}
    for module in modules:
        for claim in filter(results.__contains__, module.claims):
            for position, step in _open_steps(claim, results[claim]):
                if likely := likely_theorems(step, _citable(module, claim, results, loader)):
                    theorems = [theorem for theorem, _ in likely]
                    call = packed("verify.advice.confirmed:closing_theorem", claim, step, theorems, seconds)
                    asked[pool.submit(call)] = (claim, position, likely)
    improved: dict[Claim, ClaimResult] = {}
    for task, found in pool.finished():
        if isinstance(found, int):
            claim, position, likely = asked[task]
            theorem, use = likely[found]
            steps = list(improved.get(claim, results[claim]).steps)
            steps[position] = replace(steps[position], suggestion=theorem.name, suggested_use=use)
            improved[claim] = replace(results[claim], steps=tuple(steps))
    return improved


def _open_steps(claim: Claim, result: ClaimResult) -> list[tuple[int, Obligation]]:
    """The steps, with their positions, that the prover worked on without mishap and could not settle."""
    if result.verdict not in ("unknown", "flawed") or claim.kind != "theorem":
        return []
    stuck = {
        (step.role, step.span): position
        for position, step in enumerate(result.steps)
        if step.verdict == "unknown" and step.tried and not step.notes
    }
    obligations = [check for check in checks(claim) if isinstance(check, Obligation)] if stuck else []
    return [(stuck[each.role, each.span], each) for each in obligations if (each.role, each.span) in stuck][:MOST_STEPS]


def _citable(
    module: Module, claim: Claim, results: Mapping[Claim, ClaimResult], loader: Loader
) -> dict[Claim, str | None]:
    """Proved claims that the claim can cite, and those that it could after one more `use` of the library."""
    used = with_their_uses(module.uses)
    earlier = [*(each for other in used for each in other.claims), *module.claims[: module.claims.index(claim)]]
    proved = {each for each, result in results.items() if result.verdict == "proved"}
    found: dict[Claim, str | None] = dict.fromkeys(each for each in reversed(earlier) if each in proved)
    if module.path is None or not module.path.is_relative_to(library_root()):  # else a `use` might close a cycle
        for file in library_files():
            if (part := deep(loader.load, file)) not in used:
                found |= dict.fromkeys(part.claims, ".".join(file.relative_to(library_root()).with_suffix("").parts))
    return found
