"""Sorts what was found by the file in which it stands. A chapter may have been read more than once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from verify.documents.source import Coverage, Display, Span
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim
from verify.run.packing import fingerprint
from verify.run.results import ClaimResult, Error, FileResult


def claims_by_file(modules: Iterable[Module]) -> dict[str, list[Claim]]:
    """A claim that reads the same in several places of a project is listed once."""
    by_place: dict[tuple[Span, str], list[Claim]] = {}
    for claim in dict.fromkeys(claim for module in modules for claim in module.claims):
        twins = by_place.setdefault((claim.span, claim.name), [])
        if all(fingerprint(twin)[0] != fingerprint(claim)[0] for twin in twins):
            twins.append(claim)
    found: dict[str, list[Claim]] = {}
    for (span, _), claims in by_place.items():
        found.setdefault(span.file, []).extend(claims)
    return found


def by_file(
    requested: Sequence[Module], everything: Sequence[Module], results: Mapping[Claim, ClaimResult]
) -> tuple[FileResult, ...]:
    asked_for = {part.file for module in requested for part in module.with_its_parts()}
    claims = claims_by_file(everything)
    modules: dict[str, list[Module]] = {}
    errors: dict[str, dict[Error, None]] = {}
    for module in everything:
        modules.setdefault(module.file, []).append(module)
        for error in module.errors:
            errors.setdefault(error.span.file, {})[Error(error.span, error.message)] = None
    return tuple(
        FileResult(
            file,
            modules[file][0].text if file in modules else "",
            tuple(results[claim] for claim in claims.get(file, ()) if claim in results),
            tuple(errors.get(file, ())),
            requested=file in asked_for or file not in modules,
            displays=_displays(modules.get(file, ())),
            readings=tuple(dict.fromkeys(each for module in modules.get(file, ()) for each in module.readings)),
        )
        for file in dict.fromkeys([*modules, *claims, *errors])
    )


def _displays(modules: Sequence[Module]) -> tuple[Display, ...]:
    if len(modules) == 1:
        return modules[0].displays
    rank = get_args(Coverage).index
    every = sorted((each for module in modules for each in module.displays), key=lambda each: -rank(each.coverage))
    return tuple(sorted({each.span: each for each in every}.values(), key=lambda each: each.span.start))
