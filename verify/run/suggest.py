"""Has workers seek leads on the unknown steps, once all verdicts are in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.advice.theorems import likely_theorems
from verify.language.files.modules import Loader, Module
from verify.language.terms.locate import library_root, resolve_use
from verify.language.tree.claims import Claim, Need, Obligation
from verify.language.tree.obligations import checks
from verify.language.tree.printing import show
from verify.run.files import is_shipped, library_files, with_their_uses
from verify.run.options import Options
from verify.run.results import ClaimResult, StepResult
from verify.run.rewording import notation_of
from verify.run.store.cache import cache_for
from verify.run.trials.stages import is_of_a_mishap
from verify.run.workers.packing import fingerprint, packed
from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep

MOST_STEPS = 3  # of one claim
LEAST_SHARE = 0.05  # of the limit
SHARE_OF_THE_STEP = 0.4  # of the work that its verdict took, if that is more
_LEADS = ("left", "lemma", "nearest", "tries", "suggestion", "suggested_use")
_SEEKER = "verify.run.trials.leads:leads_on"


class _Stuck(NamedTuple):
    module: Module
    claim: Claim
    position: int  # among the steps of its result
    step: Need | Obligation


def suggest(
    modules: Sequence[Module], results: Mapping[Claim, ClaimResult], loader: Loader, pool: Pool, options: Options
) -> dict[Claim, ClaimResult]:
    """The results that gain leads."""
    stuck = [
        _Stuck(module, claim, *each)
        for module in modules
        for claim in filter(results.__contains__, module.claims)
        for each in deep(_open_steps, claim, results[claim])
    ]
    cache, asked = cache_for(options) if stuck else None, {}
    found: dict[_Stuck, StepResult | None] = {}
    for each in stuck:
        module, claim, position, step = each
        citable = {} if claim.kind == "refute" else _citable(module, claim, results, loader)
        seconds = max(LEAST_SHARE * options.timeout, SHARE_OF_THE_STEP * results[claim].steps[position].work)
        question = (claim, step, deep(likely_theorems, step, citable), deep(notation_of, claim, step, modules), seconds)
        key = f"leads {deep(_key, *question)}" if cache else ""
        found[each] = cache.read(key, [step.span]) if cache else None
        if found[each] is None:
            asked[pool.submit(packed(_SEEKER, *question))] = each, key
    for task, leads in pool.finished():
        each, key = asked[task]
        if isinstance(leads, StepResult):
            found[each] = leads
            if cache:
                cache.write(key, leads, [leads.span])
    improved: dict[Claim, ClaimResult] = {}
    for each, leads in found.items():
        improved[each.claim] = _with_leads(improved.get(each.claim, results[each.claim]), each, leads)
    return improved


def _with_leads(result: ClaimResult, stuck: _Stuck, leads: StepResult | None) -> ClaimResult:
    """There are none if the clock or a crash had a hand in them."""
    if leads is None:
        return replace(result, disturbed=True)
    own = stuck.module.claims[: stuck.module.claims.index(stuck.claim) + 1]
    if (nearest := leads.nearest) and nearest.use and any(each.name == nearest.name for each in own):
        leads = replace(leads, nearest=replace(nearest, is_hidden=True))
    steps = list(result.steps)
    steps[stuck.position] = replace(steps[stuck.position], **{name: getattr(leads, name) for name in _LEADS})
    return replace(result, steps=tuple(steps))


def _key(claim: Claim, step: Need | Obligation, theorems: Mapping[Claim, str | None], *rest: object) -> str:
    """Of all that the leads turn on, so that an edit of another step costs nothing."""
    kind = (claim.name, claim.kind, claim.is_check, claim.is_printed, step in claim.needs)
    offered = [(each.name, fingerprint(each.unaided)[0], use) for each, use in theorems.items()]
    return repr((kind, fingerprint(step)[0], offered, rest))


def _open_steps(claim: Claim, result: ClaimResult) -> list[tuple[int, Need | Obligation]]:
    """The steps, with their positions, that the prover worked on without mishap and could not settle."""
    if result.verdict not in ("unknown", "flawed") or claim.kind == "axiom":
        return []
    stuck = {
        (step.role, step.span, step.statement): position
        for position, step in enumerate(result.steps)
        if step.verdict == "unknown" and step.tried and not any(map(is_of_a_mishap, step.notes))
    }
    found = {}
    places = {span for _, span, _ in stuck}
    for check in (each for each in (checks(claim) if stuck else ()) if each.span in places):
        role, said = ("need", check.term) if isinstance(check, Need) else (check.role, check.statement)
        if (position := stuck.get((role, check.span, show(said)))) is not None:
            found[position] = check
    return list(found.items())[:MOST_STEPS]


def _citable(
    module: Module, claim: Claim, results: Mapping[Claim, ClaimResult], loader: Loader
) -> dict[Claim, str | None]:
    """Proved claims that the claim can cite, and those that it could after one more `use` of the library."""
    used = with_their_uses(module.uses)
    earlier = [*(each for other in used for each in other.claims), *module.claims[: module.claims.index(claim)]]
    proved = {each for each, result in results.items() if result.verdict == "proved"}
    # Under pytest only the claims that are cited have results.
    proved.update(each for other in used if is_shipped(other.file) for each in other.claims if each not in results)
    found: dict[Claim, str | None] = dict.fromkeys(each for each in reversed(earlier) if each in proved)
    if module.path is None or not module.path.is_relative_to(library_root()):  # else a `use` might close a cycle
        for file in library_files():
            name = ".".join(file.relative_to(library_root()).with_suffix("").parts)
            if (part := deep(loader.load, file)) not in used and resolve_use(name, module.path) == file:
                found |= dict.fromkeys(part.claims, name)
    return found
