"""Asks of each assumption whether it is needed, by checking the claim without it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.files.modules import Module
from verify.language.statements.toplevel import elaborate_claim
from verify.language.syntax.files import parse_text
from verify.language.syntax.surface import Assertion
from verify.language.tree.claims import Claim, Fact
from verify.language.tree.expressions import INTEGER
from verify.language.tree.grants import has_totals
from verify.language.tree.obligations import cited, statement_of
from verify.language.tree.printing import show, show_claim
from verify.language.tree.substitute import free_symbols
from verify.run.checker import Checker, claims_by_file
from verify.run.options import Progress
from verify.run.results import ClaimResult, Statement
from verify.run.trials.steps import statement
from verify.run.verdicts.reliance import with_their_cited
from verify.run.workers.stack import deep
from verify.teach import variants
from verify.teach.findings import Assumption, Audited, Weakening
from verify.teach.unused import Piece, unused_steps

FIRST_LOOK_SECONDS = 1.0


def audit(modules: Sequence[Module], checker: Checker, progress: Progress | None = None) -> list[Audited]:
    """The checker has just checked `modules`, with `explain`."""
    parts = [part for module in modules for part in module.with_its_parts()]
    homes = {claim: part for part in parts for claim in part.claims}
    once = [claim for claims in claims_by_file(parts).values() for claim in claims]
    return _Auditor(checker, progress).audit({claim: homes[claim] for claim in once})


class _Auditor:
    def __init__(self, checker: Checker, progress: Progress | None) -> None:
        self.results, self.checker, self.progress = checker.settled, checker, progress
        self.passed = {result.span for result in self.results.values() if result.passes()}

    def audit(self, claims: dict[Claim, Module]) -> list[Audited]:
        assumptions = self._assumptions(claims)
        proved = [claim for claim in claims if claim.kind == "theorem" and self.results[claim].passes()]
        weaker = self._weakenings(proved, assumptions)
        unused = self._unused(proved)
        return [
            Audited(
                self.results[claim],
                tuple(assumptions[claim, fact] for fact in _assumed(claim)),
                tuple(statement(piece.entries[-1]) for piece in unused.get(claim, ())),
                tuple(weaker.get(claim, ())),
                *self._foundations(claim),
            )
            for claim in claims
        ]

    def _assumptions(self, claims: dict[Claim, Module]) -> dict[tuple[Claim, Fact], Assumption]:
        found, dropped = {}, {}
        said = {(each, fact): _said(own) for each in claims for fact, own in _assumed(each).items()}
        for (claim, fact), text in said.items():
            module, variant = claims[claim], deep(variants.without_assumption, claim, fact)
            if (verdict := self.results[claim].verdict) in ("refuted", "undefined"):
                found[claim, fact] = Assumption(text, None, f"the claim is {verdict} even with it")
            elif _is_about_sizes(fact) and _is_well_typed(claim, module) and not _is_well_typed(variant, module):
                found[claim, fact] = Assumption(text, True, "without it the shapes do not agree")
            else:
                dropped[claim, fact] = _with_its_own_grants(variant, module)
        settled = self._settle(dropped.values())
        return found | {key: _assumption(said[key], settled.get(variant)) for key, variant in dropped.items()}

    def _weakenings(
        self, claims: Sequence[Claim], assumptions: dict[tuple[Claim, Fact], Assumption]
    ) -> dict[Claim, list[Weakening]]:
        tried = [
            (claim, Weakening(fact.span.line, show(strict), show(weak)), variant)
            for claim in claims
            for first, facts in _assumed(claim).items()
            if assumptions[claim, first].needed is not False
            for fact in facts
            for strict, weak, variant in deep(list, variants.weakenings(claim, fact))
        ]
        settled = self._settle(variant for _, _, variant in tried)
        found: dict[Claim, list[Weakening]] = {}
        for claim, weakening, variant in tried:
            if variant in settled and settled[variant].verdict == "proved":
                found.setdefault(claim, []).append(weakening)
        return found

    def _unused(self, claims: Sequence[Claim]) -> dict[Claim, list[Piece]]:
        """A step may be there only to show that a later term is defined, so each find is checked by leaving it out."""
        suspects = {claim: pieces for claim in claims if (pieces := deep(unused_steps, claim, self.results[claim]))}
        found: dict[Claim, list[Piece]] = {claim: [] for claim in suspects}
        while suspects:
            trials = {claim: [pieces[-1], *found[claim]] for claim, pieces in suspects.items()}
            shorter = [
                deep(variants.without_parts, claim, [part for piece in pieces for part in piece.parts])
                for claim, pieces in trials.items()
            ]
            for (claim, pieces), result in zip(trials.items(), self._judge(shorter), strict=True):
                found[claim] = pieces if result.verdict == "proved" else found[claim]
            suspects = {claim: pieces[:-1] for claim, pieces in suspects.items() if len(pieces) > 1}
        return found

    def _settle(self, claims: Iterable[Claim]) -> dict[Claim, ClaimResult]:
        """Those that are proved or broken: at a first look, by the author's proof, or by a full search."""
        unsettled, settled = list(claims), {}
        for stage in ("first look", "proof", "search"):
            asked = [claim for claim in unsettled if stage != "proof" or claim.proof]
            tried = asked if stage == "proof" else [replace(each, proof=None, kind="theorem") for each in asked]
            for claim, result in zip(asked, self._judge(tried, briefly=stage == "first look"), strict=True):
                if result.counterexample or (result.verdict == "proved" and self._is_founded(result)):
                    settled[claim] = result
            unsettled = [claim for claim in unsettled if claim not in settled]
        return settled

    def _judge(self, claims: Sequence[Claim], briefly: bool = False) -> list[ClaimResult]:
        timeout = min(self.checker.options.timeout, FIRST_LOOK_SECONDS if briefly else math.inf)
        return list(self.checker.judge(claims, self.progress, timeout=timeout, explain=False, thorough=False).values())

    def _is_founded(self, result: ClaimResult) -> bool:
        return all(source.span in self.passed for source in result.rests_on)

    def _foundations(self, claim: Claim) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The facts of the prelude and the rules of the kernel under a claim, through all that it cites."""
        beneath = with_their_cited([claim])
        prelude = {source.name for each in beneath for source in cited(each) if source.in_prelude}
        rules = {rule for each in beneath for step in self.results[each].steps for rule in step.rules}
        return tuple(sorted(prelude)), tuple(sorted(rules))


def _facts(claim: Claim) -> list[Fact]:
    """A `refute` stays false without any of its assumptions, so there is nothing to ask of them."""
    written = [entry for entry in claim.scope if isinstance(entry, Fact) and not entry.is_granted]
    return written if claim.kind != "refute" else []


def _assumed(claim: Claim) -> dict[Fact, list[Fact]]:
    """The facts of each assumption, by the first of them. A word such as "convex" is several, which go together."""
    by_place: dict[Span, list[Fact]] = {}
    for fact in _facts(claim):
        by_place.setdefault(fact.statement.span, []).append(fact)
    return {facts[0]: facts for facts in by_place.values()}


def _said(facts: Sequence[Fact]) -> Statement:
    first = statement(facts[0])
    return replace(first, text=" and ".join(f"({show(each.statement)})" for each in facts)) if facts[1:] else first


def _assumption(said: Statement, without: ClaimResult | None) -> Assumption:
    if without is None:
        return Assumption(said, None, "without it, neither a proof nor a counterexample was found")
    if found := without.counterexample:
        harm = found.need or ("a term is undefined" if without.verdict == "undefined" else "the claim is false")
        return Assumption(said, True, f"without it {harm}:", found)
    return Assumption(said, False, "the claim is proved without it")


def _is_about_sizes(fact: Fact) -> bool:
    return any(symbol.type == INTEGER for symbol in free_symbols(fact.statement))


def _is_well_typed(claim: Claim, module: Module) -> bool:
    """Shapes may agree only by an assumption, such as `m = n`. Reading the statement again shows it."""
    return _read_again(replace(claim, proof=None), module) is not None


def _with_its_own_grants(variant: Claim, module: Module) -> Claim:
    """What is taken to exist goes with the assumption that names it, and comes where no `X ~ D` is left."""
    return (has_totals(statement_of(variant)) and _read_again(variant, module)) or variant


def _read_again(claim: Claim, module: Module) -> Claim | None:
    with suppress(SourceError):
        for item in parse_text(show_claim(claim), "audit.proof").items:
            if isinstance(item, Assertion):
                return elaborate_claim(item, module.names)
    return None
