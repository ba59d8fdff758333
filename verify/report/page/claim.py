"""One claim on the page: its statement, its proof step by step, and what went wrong."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from markupsafe import Markup

from verify.documents.source import Span
from verify.language.tree.claims import (
    Assume,
    Calc,
    Cases,
    Claim,
    Fact,
    Fix,
    Have,
    Hint,
    Induct,
    Obligation,
    Obtain,
    Proof,
    Scope,
    Step,
    Suppose,
    Take,
)
from verify.language.tree.expressions import TRUTH, Binder, Definition, Symbol
from verify.language.tree.grants import taken_to_exist
from verify.report import diagnostics, opinion
from verify.report.markup import Content, joined, sentence, separated, tag
from verify.report.page import typeset
from verify.report.page.blocks import heading, line, problem_view, said
from verify.report.page.evidence import evidence
from verify.report.page.verdicts import badge, tone
from verify.report.text import shorten
from verify.run.results import ClaimResult, Statement, StepResult
from verify.run.trials.steps import statement
from verify.run.workers.pool import Pool

LONGEST_QUERY = 20_000
_KINDS = {"theorem": "Theorem", "refute": "To refute", "axiom": "Axiom"}


def definition_view(definition: Definition) -> Markup:
    given = [binder for binder in definition.binders if not binder.implicit]
    sign = "means" if definition.body.type == TRUTH else "is"
    rows = [
        line("for", typeset.declaration(given)) if given else None,
        line("", [typeset.definition_head(definition), f" {sign} ", typeset.formula(definition.body)]),
    ]
    return tag("section", heading("Definition", definition.name), rows, class_="card")


def _let(keyword: str, symbol: Symbol) -> Markup:
    return line(keyword, typeset.equation(symbol.name, symbol.value) if symbol.value else symbol.name)


def _hint(hint: Hint) -> Content:
    arguments = [typeset.formula(value) for value in hint.arguments]
    return [hint.name, "(", separated(arguments, ", "), ")"] if arguments else hint.name


def _header(scope: Scope) -> Iterator[Markup]:
    for are_binders, run in groupby(scope, lambda entry: isinstance(entry, Binder)):
        entries = list(run)
        if are_binders and (given := [each for each in entries if isinstance(each, Binder) and not each.implicit]):
            yield line("given", typeset.declaration(given))
        for entry in entries:
            if isinstance(entry, Fact) and not entry.is_granted:
                yield line("assume", typeset.formula(entry.statement), entry.label)
            elif isinstance(entry, Symbol):
                yield _let("let", entry)


class ClaimView:
    """`anchors` has the id of each claim on the page, by its span; `lines` are those of the claim's file."""

    def __init__(
        self, claim: Claim, result: ClaimResult, anchors: Mapping[Span, str], lines: Sequence[str], pool: Pool
    ) -> None:
        self.claim, self.result, self.anchors, self.pool = claim, result, anchors, pool
        self._unshown = list(result.steps)
        inside = enumerate(lines[claim.span.line - 1 : claim.span.end_line], start=claim.span.line)
        remarks = [(number, text.partition("#")[2].strip()) for number, text in inside if claim.span.cell is None]
        self._remarks = [
            remark for remark in remarks if remark[1] and claim.proof and "\\#" not in lines[remark[0] - 1]
        ]

    def html(self) -> Markup:
        claim, result = self.claim, self.result
        parts = [*_header(claim.scope), *self._argument()]
        parts += [self._stray(step) for step in self._unshown if step.verdict != "proved"]
        kind, verdict = "Check" if claim.is_check else _KINDS[claim.kind], badge(result.verdict, result.passes())
        body = [parts, self._outcome(), self._foundations()]
        anchor, style = self.anchors[claim.span], f"card {tone(result.verdict, result.passes())}"
        if not (claim.is_check or claim.is_printed):
            return tag("section", heading(kind, claim.name, verdict), body, id=anchor, class_=style)
        # The author's own text says it already, so what the checker read is shown only if asked for, or if it fails.
        summary = tag("summary", kind, " ", tag("code", claim.name), " as it was read ", verdict)
        is_open = None if result.passes() else ""
        return tag("details", summary, tag("div", body, id=anchor), open=is_open, class_=f"{style} reading")

    def _argument(self) -> Iterator[Content]:
        claim, result = self.claim, self.result
        if claim.is_check and claim.proof:
            yield from (self._have("check", link) for link in claim.proof.steps if isinstance(link, Have))
            return
        self._unshown = diagnostics.telling_steps(result)
        yield self._checked("show", typeset.formula(claim.conclusion), claim.unaided)
        if claim.witness and not result.counterexample:
            yield line(
                "take",
                separated((typeset.equation(each.name, value) for each, value in claim.witness.assignments), ", "),
            )
        proof = claim.written_proof
        if proof and any(step.role not in ("need", "counterexample") for step in self._unshown):
            yield tag("p", "Proof", class_="proof"), self._proof(proof)

    def _stray(self, step: StepResult) -> Markup:
        """A failure that has no line of its own, such as a `let` that is not defined."""
        found, claim = step.counterexample, self.claim
        is_new = found and found != self.result.counterexample
        table = evidence(found, claim, (), claim.conclusion, self.pool) if found and is_new else None
        return problem_view(diagnostics.of_step(self.result, step), table)

    def _outcome(self) -> Iterator[Markup]:
        result, claim = self.result, self.claim
        problems = () if result.passes() else diagnostics.of_whole(result, explained=bool(result.steps))
        yield from (problem_view(problem) for problem in problems)
        disputed = (step for step in result.steps if step.sympy == "disagrees")
        yield from (problem_view(opinion.disagreement(result, step)) for step in disputed)
        found = result.counterexample
        in_a_step = any(step.counterexample == found for step in result.steps if step.role in ("claim", "link"))
        if found and (result.passes() or not in_a_step):
            yield evidence(found, claim, claim.scope, claim.conclusion, self.pool)

    def _foundations(self) -> Markup | None:
        result = self.result
        parts = [["Rests on ", separated(map(self._link, result.rests_on), ", "), ". "] if result.rests_on else None]
        if result.axioms and result.kind != "axiom":
            parts.append(["Takes on trust ", diagnostics.axioms(result), ". "])
        if granted := dict.fromkeys(map(typeset.formula, taken_to_exist(self.claim.scope))):
            parts.append(["Taken to exist: ", separated(granted, ", "), "."])
        return tag("footer", parts) if any(parts) else None

    def _link(self, cited: Statement) -> Markup:
        name = tag("code", cited.label)
        return tag("a", name, href=f"#{self.anchors[cited.span]}") if cited.span in self.anchors else name

    def _proof(self, proof: Proof) -> Markup:
        steps = [self._step(step) for step in proof.steps]
        return tag("div", steps, self._end(proof.end), class_="steps")

    def _end(self, end: Obligation | Cases | Induct) -> Content:
        if isinstance(end, Cases):
            cover = self._checked("cases", typeset.formula(end.cover.statement), end.cover)
            return [cover, *([self._stated("case", fact), self._proof(branch)] for fact, branch in end.cases)]
        if isinstance(end, Induct):
            start = [typeset.variable(end.variable.name), f" = {end.start}"]
            return [
                [line("induct", ["first for ", start]), self._proof(end.base)],
                [self._stated("step", end.hypothesis), self._proof(end.step)],
            ]
        if end.role == "contradiction":
            return self._checked("hence", "a contradiction", end)
        return self._checked("sorry" if end.role == "sorry" else "hence", typeset.formula(end.statement), end)

    def _step(self, step: Step) -> Content:
        match step:
            case Have():
                return self._have("have", step)
            case Calc(links, fact):
                first = self._stated("calc", fact, typeset.formula(fact.statement.args[0]))
                return [first, *(self._have("", link, typeset.continuation(link.fact.statement)) for link in links)]
            case Obtain(binders, fact, existence):
                shown = [typeset.declaration(binders), " such that ", typeset.formula(fact.statement)]
                return self._checked("obtain", shown, existence, fact.label)
            case Fix(binder):
                return line("fix", typeset.declaration([binder]))
            case Assume(antecedent, written):
                return self._have("assume", written) if written else self._stated("assume", antecedent)
            case Take(Symbol(value=value) as symbol, Obligation() as premise) if value:
                return self._checked("take", typeset.equation(symbol.name, value), premise)
            case Take(symbol):
                return _let("take", symbol)
            case Suppose(_, written):
                return self._have("suppose", written)
            case Symbol():
                return [self._remarks_until(step.span), _let("let", step)]
        return self._end(step)

    def _stated(self, keyword: str, fact: Fact, shown: Content = None) -> Markup:
        stated = line(keyword, shown or typeset.formula(fact.statement), fact.label)
        return joined([self._remarks_until(fact.span), stated])

    def _have(self, keyword: str, have: Have, shown: Content = None) -> Content:
        if isinstance(have.reason, Proof):
            return [self._stated(keyword, have.fact), self._proof(have.reason)]
        return self._checked(keyword, shown or typeset.formula(have.fact.statement), have.reason, have.fact.label)

    def _remarks_until(self, span: Span) -> Markup:
        due = [words for number, words in self._remarks if number <= span.line]
        del self._remarks[: len(due)]
        return tag("p", sentence(" ".join(due)), class_="remark") if due else Markup()

    def _checked(self, keyword: str, shown: Content, check: Obligation, label: str | None = None) -> Markup:
        """A line with its verdict, which opens to the reasons for it."""
        remarks = self._remarks_until(check.span)
        own = (step for step in self._unshown if (step.span, step.role) == (check.span, check.role))
        step = next(own, None) or next(iter(self._failed_needs(check)), None)
        if step is None:
            return remarks + line(keyword, shown, label)
        self._unshown.remove(step)
        named = separated(map(_hint, check.hints), ", ")
        hints = tag("span", "by only " if check.only else "by ", named, class_="by") if named else None
        second = tag("span", opinion.in_brief(step), class_="by") if step.sympy else None
        summary = tag("summary", said(keyword, [shown, " ", hints, second], label), badge(step.verdict), class_="line")
        if step.verdict == "proved":
            return remarks + tag("details", summary, tag("dl", self._reasons(step, check), class_="reasons"))
        found = step.counterexample
        table = evidence(found, self.claim, check.allowed, check.statement, self.pool) if found else None
        problem = problem_view(diagnostics.of_step(self.result, step), table)
        second = tag("p", opinion.in_full(step), class_="remark") if step.sympy else None
        return remarks + tag("details", summary, problem, second, open="")

    def _failed_needs(self, check: Obligation) -> Iterable[StepResult]:
        in_proof = check.role != "claim"
        return [step for step in self._unshown if in_proof and step.role == "need" and step.span == check.span]

    def _reasons(self, step: StepResult, check: Obligation) -> Iterator[Content]:
        facts = [self._fact(fact, check) for fact in step.facts]
        yield tag("dt", "Facts"), [tag("dd", fact) for fact in facts or ["none"]]
        yield tag("dt", "Rules"), tag("dd", ", ".join(step.rules) or "the normal form alone")
        if step.method:
            yield tag("dt", "Found by"), tag("dd", step.method)
        if step.sympy:
            yield tag("dt", "Second opinion"), tag("dd", opinion.in_full(step))
        queries = [tag("pre", shorten(query, LONGEST_QUERY), tabindex=0) for query in step.queries]
        summary = tag("summary", f"{len(queries)} in SMT-LIB, to which z3 says unsat")
        yield tag("dt", "Queries"), tag("dd", tag("details", summary, queries) if queries else "none was needed")

    def _fact(self, fact: Statement, check: Obligation) -> Content:
        for source in (*(hint.source for hint in check.hints), *reversed(check.scope)):
            if isinstance(source, Claim) and source.span == fact.span:
                return [self._link(fact), ": ", typeset.formula(source.conclusion)]
            if isinstance(source, Fact | Binder) and statement(source) == fact:
                shown = typeset.formula(source.statement) if isinstance(source, Fact) else typeset.declaration([source])
                return [shown, " ", tag("span", fact.label or f"line {fact.span.line}", class_="by")]
        return tag("code", diagnostics.cite(fact))
