"""Has workers seek leads on the unknown steps, once all verdicts are in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from verify.advice.theorems import likely_theorems
from verify.language.files.modules import Loader, Module
from verify.language.terms.locate import library_root, resolve_use
from verify.language.tree.claims import Claim, Need, Obligation
from verify.language.tree.obligations import checks
from verify.language.tree.printing import show
from verify.run.files import library_files, with_their_uses
from verify.run.options import Options
from verify.run.results import ClaimResult, StepResult
from verify.run.rewording import notation_of
from verify.run.store.cache import cache_for
from verify.run.workers.packing import fingerprint, packed
from verify.run.workers.pool import Lost, Pool
from verify.run.workers.stack import deep

MOST_STEPS = 3  # of one claim
LEAST_SHARE = 0.15  # of the limit
SHARE_OF_THE_STEP = 0.4  # of the work that its verdict took, if that is more
_LEADS = ("left", "lemma", "nearest", "tries", "suggestion", "suggested_use")


def suggest(
    modules: Sequence[Module], results: Mapping[Claim, ClaimResult], loader: Loader, pool: Pool, options: Options
) -> dict[Claim, ClaimResult]:
    """The results that gain leads."""
    store, asked, improved = cache(partial(cache_for, options)), {}, dict[Claim, ClaimResult]()
    own_names: dict[Claim, set[str]] = {}

    def add(claim: Claim, position: int, leads: StepResult) -> None:
        result = improved.get(claim, results[claim])
        steps = list(result.steps)
        if (found := leads.nearest) and found.use and found.name in own_names[claim]:
            leads = replace(leads, nearest=replace(found, is_hidden=True))
        steps[position] = replace(steps[position], **{name: getattr(leads, name) for name in _LEADS})
        improved[claim] = replace(result, steps=tuple(steps))

    for module in modules:
        for claim in filter(results.__contains__, module.claims):
            for position, step in _open_steps(claim, results[claim]):
                own_names[claim] = {each.name for each in module.claims[: module.claims.index(claim) + 1]}
                theorems = (
                    {}
                    if claim.kind == "refute"
                    else deep(likely_theorems, step, _citable(module, claim, results, loader))
                )
                seconds = max(LEAST_SHARE * options.timeout, SHARE_OF_THE_STEP * results[claim].steps[position].work)
                arguments = (step, theorems, deep(notation_of, claim, step, modules), seconds)
                key = f"leads {deep(_key, claim, *arguments)}" if store() else ""
                if (kept := store()) and (known := kept.read(key, [step.span])):
                    add(claim, position, known)
                else:
                    asked[pool.submit(packed("verify.run.trials.leads:leads_on", claim, *arguments))] = (
                        claim,
                        position,
                        key,
                    )
    for task, found in pool.finished():
        claim, position, key = asked[task]
        leads, is_disturbed = (None, True) if isinstance(found, Lost) else found
        if is_disturbed:  # what the clock has touched is neither shown nor kept
            improved[claim] = replace(improved.get(claim, results[claim]), disturbed=True)
        elif leads:
            add(claim, position, leads)
            if kept := store():
                kept.write(key, leads, [leads.span])
    return improved


def _key(claim: Claim, step: Need | Obligation, theorems: Mapping[Claim, str | None], *rest: object) -> str:
    """Of all that the leads turn on, so that an edit of another step costs nothing."""
    kind = (claim.name, claim.kind, claim.is_check, claim.is_printed, step in claim.needs)
    offered = [(each.name, fingerprint(each.unaided)[0], use) for each, use in theorems.items()]
    return repr((kind, fingerprint(step)[0], offered, rest))


def _open_steps(claim: Claim, result: ClaimResult) -> list[tuple[int, Need | Obligation]]:
    """The steps, with their positions, that the prover worked on without mishap and could not settle."""
    if result.verdict not in ("unknown", "flawed") or claim.kind == "axiom" or result.disturbed:
        return []
    stuck = {
        (step.role, step.span, step.statement): position
        for position, step in enumerate(result.steps)
        if step.verdict == "unknown" and step.tried
    }
    found = {}
    for check in deep(list, checks(claim)) if stuck else ():
        role, said = ("need", check.term) if isinstance(check, Need) else (check.role, check.statement)
        if (
            any(place[:2] == (role, check.span) for place in stuck)
            and (key := (role, check.span, deep(show, said))) in stuck
        ):
            found[stuck[key]] = check
    return list(found.items())[:MOST_STEPS]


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
            name = ".".join(file.relative_to(library_root()).with_suffix("").parts)
            if (part := deep(loader.load, file)) not in used and resolve_use(name, module.path) == file:
                found |= dict.fromkeys(part.claims, name)
    return found
