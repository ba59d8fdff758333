"""What is said of the place under the pointer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verify.documents.source import Span
from verify.editor import places
from verify.editor.navigation import named_at
from verify.editor.session import View
from verify.language.tree.claims import Claim, Entry, Fact, Obligation, Scope, symbol_of
from verify.language.tree.expressions import TRUTH, Binder, Expr
from verify.language.tree.printing import show, show_claim, show_definition, show_entry, show_type
from verify.language.tree.substitute import free_symbols
from verify.report import diagnostics
from verify.report.page.verdicts import SIGNS
from verify.report.text import neutral, shorten
from verify.run.results import ClaimResult, Statement, StepResult, overlap
from verify.run.trials.steps import statement
from verify.run.verdicts.readings import as_shown

MOST_LINES = 30  # under one heading: the latest

Reasons = tuple[Sequence[Statement], Sequence[str]]  # the facts and the rules of a proof


class Section(NamedTuple):
    heading: str  # our own words, and never the author's
    lines: Sequence[str] = ()
    language: str = "proof"


class Subject(NamedTuple):
    claim: Claim | None
    result: ClaimResult | None
    step: Obligation | None
    outcome: StepResult | None


def subject_at(view: View, place: Span) -> Subject:
    """Of a file that is read twice, the reading that fails."""
    results = view.findings.results
    claims = [claim for module in view.modules for claim in module.claims]
    if view.reading and not claims:  # a printed theorem may have its proof in another file
        claims = [claim for module in view.reading.modules for claim in module.claims if claim.is_printed]
    claim = places.claim_at(sorted(claims, key=lambda each: each in results and results[each].passes()), place)
    result = results.get(claim) if claim else None
    claim = as_shown(claim, result) if claim and result else claim
    step = places.step_at(claim, place) if claim else None
    if not (result and step):
        return Subject(claim, result, step, None)
    own = [each for each in result.steps if (each.role, each.span) == (step.role, step.span)]
    needs = [each for each in result.steps if each.role == "need" and overlap(each.span, step.span)]
    return Subject(claim, result, step, next(iter([*needs, *own]), None))


def sections(view: View, place: Span, subject: Subject, reasons: Reasons | None) -> list[Section]:
    claim, result, step, outcome = subject
    if cited := _cited(view, claim, place):
        return cited
    found = list(_under_the_pointer(view, claim, place))
    if claim and step:
        found += [*_verdict(view, subject, reasons), Section("Read as", [show(step.statement)])]
        found = [each for each in found if step.role not in ("sorry", "qed") or each.heading != "Read as"]
        found += _state(claim, step, place)
    elif claim:
        found += _of_a_claim(claim, result, place)
    else:
        found += _outside_a_claim(view, place)
    return found


def as_markdown(found: Iterable[Section]) -> str:
    parts = []
    for heading, lines, language in found:
        code = "\n".join(_shown(lines))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        parts.append(f"**{heading}**" + (f"\n{fence}{language}\n{code}\n{fence}" if code else ""))
    return "\n\n".join(parts)


def as_text(found: Iterable[Section]) -> str:
    return "\n\n".join("\n  ".join([each.heading, *_shown(each.lines)]) for each in found)


def _shown(lines: Sequence[str]) -> list[str]:
    more = [f"… {len(lines) - MOST_LINES} more"] * (len(lines) > MOST_LINES)
    return [*more, *(neutral(shorten(line)) for line in lines[-MOST_LINES:])]


def _cited(view: View, claim: Claim | None, place: Span) -> list[Section]:
    hint = claim and places.hint_at(claim, place)
    source = hint.source if hint else None if claim else named_at(view, place)
    if isinstance(source, Claim):
        result = view.findings.results.get(source)
        return [Section(_signed(result.verdict) if result else "Cited", _statement_of(source))]
    return [Section("Cited", [show_entry(source)])] if isinstance(source, Fact) else []


def _statement_of(claim: Claim) -> list[str]:
    lines = show_claim(claim).split("\n")
    return lines[: lines.index("proof")] if "proof" in lines else lines


def _signed(verdict: str) -> str:
    return f"{SIGNS[verdict]} {verdict}"


def _under_the_pointer(view: View, claim: Claim | None, place: Span) -> Iterator[Section]:
    """What a comment declares is read again by each claim after it."""
    claims = [claim] if claim else places.claims_after(view.modules, place)
    term = next((each for each in places.terms_at(view.modules, claims, place) if each.number is None), None)
    binders = (each for one in claims for each in places.entries_of(one) if isinstance(each, Binder))
    if declared := next(
        (each for each in binders if not each.implicit and places.holds(each.symbol.span, place)), None
    ):
        yield Section("Shape", [f"{declared.symbol.name} : {show_type(declared.symbol.type)}"])
    elif term and term.definition:
        yield Section("Definition", [show_definition(term.definition)])
    elif term and term.symbol and term.symbol.value:
        yield Section("Shape", [f"{show_entry(term.symbol)}  : {show_type(term.type)}"])
    elif term and term.type != TRUTH:
        yield Section("Shape", [f"{show(term)} : {show_type(term.type)}"])


def _verdict(view: View, subject: Subject, reasons: Reasons | None) -> Iterator[Section]:
    _, result, step, outcome = subject
    if result is None:
        yield Section("Being checked")
    elif outcome is None or step is None:
        yield from _of_the_whole(result)
    elif outcome.verdict != "proved":
        problem = diagnostics.of_step(result, outcome)
        details = [f"{head}: {text}" for head, text in problem.details if head not in ("goal", "in scope")]
        yield Section(_signed(outcome.verdict), [problem.message, *details], "text")
    else:
        if outcome.role == "claim" or not any(each.passes and each.span == outcome.span for each in view.marks):
            yield from _of_the_whole(result)
        else:
            yield Section(_signed("proved"))
        facts, rules = reasons or (outcome.cites, ())
        why = [
            f"by {outcome.method}{', from its certificate' * outcome.replayed}",
            *(f"using {diagnostics.cite(fact)}" for fact in facts),
            *([f"rules: {', '.join(rules)}"] if rules else []),
        ]
        yield Section("Why it holds" if result.passes() else "Why it follows from what stands before it", why, "text")


def _of_the_whole(result: ClaimResult) -> Iterator[Section]:
    problems = [] if result.passes() else diagnostics.of_whole(result, explained=True)
    lines = [line for each in problems for line in (each.message, *(f"{head}: {text}" for head, text in each.details))]
    if result.passes() and result.counterexample:
        lines += [f"{head}: {text}" for head, text in diagnostics.evidence(result.counterexample)]
    lines += [f"rests on {diagnostics.axioms(result)}"] if result.axioms else []
    lines += [f"taken to exist: {each}" for each in result.taken_to_exist]
    expected = ", as expected" * (result.kind == "refute" and result.passes())
    yield Section(f"{_signed(result.verdict)}{expected}", lines, "text")


def _state(claim: Claim, step: Obligation, place: Span) -> Iterator[Section]:
    if claim.is_check or step.role == "claim" or not claim.written_proof:
        yield from _in_scope(step.allowed if step.role == "claim" else claim.scope, "Assumptions", step.statement)
        return
    is_the_goal = step.role in ("sorry", "qed", "contradiction")
    goal = step.statement if is_the_goal else places.state_at(claim.written_proof, place).goal
    yield from _in_scope(step.allowed, "Known")
    yield Section("Left to show", [show(goal)])


def _in_scope(scope: Scope, heading: str, about: Expr | None = None) -> Iterator[Section]:
    """Of the variables that notes declare, a formula may have few."""
    facts = [entry for entry in scope if not isinstance(entry, Binder)]
    said = [*filter(None, [about]), *(entry.statement for entry in facts if isinstance(entry, Fact))]
    used = free_symbols(*said) if about else {symbol_of(entry) for entry in scope}
    binders = [entry for entry in scope if isinstance(entry, Binder) and entry.symbol in used]
    if binders:
        yield Section("Variables", _lines(binders))
    if facts:
        yield Section(heading, _lines(facts))


def _lines(entries: Iterable[Entry]) -> list[str]:
    return list(dict.fromkeys(diagnostics.cite(statement(entry)) for entry in entries))


def _of_a_claim(claim: Claim, result: ClaimResult | None, place: Span) -> Iterator[Section]:
    proof = claim.written_proof
    if proof and not claim.is_check and places.is_in_the_proof(claim, place):
        known, goal = places.state_at(proof, place)
        yield from _in_scope(known, "Known")
        yield Section("Left to show", [show(goal)])
    else:
        yield from _of_the_whole(result) if result else [Section("Being checked")]
        yield Section("Read as", _statement_of(claim))


def _outside_a_claim(view: View, place: Span) -> Iterator[Section]:
    readings = [each.text for module in view.modules for each in module.readings if places.holds(each.span, place)]
    defined = (each for module in view.modules for each in module.definitions if places.holds(each.span, place))
    if lines := [*dict.fromkeys([*readings, *map(show_definition, defined)])]:
        yield Section("Read as", lines)
    for lead in [each.diagnostic for each in view.leads if places.holds(each.diagnostic.span, place)][:1]:
        details = [*filter(None, [lead.message]), *(f"{head}: {text}" for head, text in lead.details)]
        yield Section(f"Scan: {lead.tag}. This is a lead, not a verdict", details, "text")
