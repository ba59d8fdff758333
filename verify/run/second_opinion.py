"""The second opinion: sympy works the equalities again, and cvc5 the queries that the kernel accepted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verify.documents.source import Span
from verify.language.statements.checks import for_the_same_variables
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.printing import show
from verify.opinion.steps import Checked, equalities
from verify.run.results import ClaimResult, Opinion, StepResult
from verify.run.verdicts.readings import as_shown
from verify.run.verdicts.reliance import Judged
from verify.run.workers.packing import packed
from verify.run.workers.pool import Lost, Pool
from verify.run.workers.stack import deep

OPINIONS = "verify.opinion.judgement:opinions"
SYMPY_WATCHDOG = 120.0  # seconds for each step, whose counted work takes a few at most
CVC5_STEPS_A_SECOND = 20_000  # its own count of work, so that its answers do not depend on the machine
CVC5_WATCHDOG = 10  # times the limit
NO_CVC5 = "cvc5 is not installed, so z3's queries were not decided again (`pip install cvc5`)"

Known = Mapping[tuple[Span, str | None], tuple[Claim, ClaimResult]]


def ask_sympy(results: Judged, pool: Pool) -> Judged:
    """The results that have an equality, with the answers."""
    known: Known = {(claim.span, claim.name): (claim, result) for claim, result in results.items()}
    asked, answered = {}, {}
    for claim, result in results.items():
        if checked := deep(_checked, as_shown(claim, result), result, known):
            call = packed(OPINIONS, claim, list(checked.values()))
            asked[pool.submit(call, seconds=SYMPY_WATCHDOG * len(checked))] = claim, list(checked)
    for task, outcome in pool.finished():
        claim, places = asked[task]
        findings: Any = [("undecided", outcome.reason)] * len(places) if isinstance(outcome, Lost) else outcome
        steps = list(results[claim].steps)
        for place, (answer, note) in zip(places, findings, strict=True):
            steps[place] = replace(steps[place], sympy=answer, sympy_note=note)
        answered[claim] = replace(results[claim], steps=tuple(steps))
    return answered


def _checked(claim: Claim, result: ClaimResult, known: Known) -> dict[int, Checked]:
    """By the place of the step in the result. Steps may share a span, and then stand in the same order."""
    waiting: dict[tuple[Span, str, str], list[Obligation]] = {}
    for equality in equalities(claim):
        waiting.setdefault((equality.span, equality.role, show(equality.statement)), []).append(equality)
    return {
        place: _with_verdict(claim, same.pop(0), step, known)
        for place, step in enumerate(result.steps)
        if (same := waiting.get((step.span, step.role, step.statement)))
    }


def _with_verdict(claim: Claim, equality: Obligation, step: StepResult, known: Known) -> Checked:
    named = {(hint.source.span, hint.name): hint.source for hint in equality.hints if isinstance(hint.source, Claim)}
    cited = [(each.span, each.label) for each in step.cites]
    # A check that stayed open was offered the checks before it, which its author never named.
    offered = [known[key][0] for key in cited if key not in named and key in known]
    hints = (*equality.hints, *(for_the_same_variables(other, claim.scope, claim.span) for other in offered))
    prelude = {key for key, source in named.items() if source.in_prelude}
    on_trust = any(key not in known or known[key][1].verdict != "proved" for key in {*cited, *named} - prelude)
    found = step.counterexample
    return Checked(
        replace(equality, hints=hints), step.verdict, {**found.at, **found.values} if found else {}, on_trust
    )


def ask_cvc5(results: Iterable[ClaimResult], pool: Pool, seconds: float) -> Opinion:
    if find_spec("cvc5") is None:
        return Opinion("cvc5", 0, 0, problems=(NO_CVC5,))
    queries = list(_queries(results))
    scripts = list(dict.fromkeys(script for _, _, script in queries))
    calls = [(script, seconds) for script in scripts]
    answers = dict(zip(scripts, pool.map(decide, calls, CVC5_WATCHDOG * seconds), strict=True))
    disputed = tuple((claim.name, step.span) for claim, step, script in queries if answers[script] == "sat")
    confirmed = sum(answers[script] == "unsat" for _, _, script in queries)
    problems = {answer.reason for answer in answers.values() if isinstance(answer, Lost) and not answer.timed_out}
    return Opinion("cvc5", len(queries), confirmed, disputed, tuple(sorted(problems)))


def decide(script: str, seconds: float) -> str:
    """cvc5's answer: "unsat", "sat" or "unknown"."""
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("rlimit-per", str(max(1, int(seconds * CVC5_STEPS_A_SECOND))))
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    while not (command := parser.nextCommand()).isNull():
        if command.getCommandName() != "check-sat" and (said := command.invoke(solver, symbols)).startswith("(error"):
            raise ValueError(said)
    answer = solver.checkSat()
    return "unsat" if answer.isUnsat() else "sat" if answer.isSat() else "unknown"


def query_files(results: Iterable[ClaimResult], folder: Path) -> dict[Path, bytes]:
    """One commented SMT-LIB file for each query."""
    files = {}
    for number, (claim, step, script) in enumerate(_queries(results), 1):
        name = re.sub(r"\W", "_", claim.name[:60], flags=re.ASCII)
        remarks = [
            f"{claim.file}:{step.line}, in {claim.kind} {claim.name}",
            f"step: {step.statement}",
            *(f"using: {fact.text}" for fact in step.facts),
            "The kernel accepted the step because this query is unsat.",
        ]
        # A line break in a name would end the comment, and the rest would be read as commands.
        comment = "".join(f"; {line}\n" for remark in remarks for line in remark.splitlines())
        path = folder / f"{number:04}-{name}-line{step.line}.smt2"
        files[path] = (comment + script).encode("utf-8", "replace")
    return files


def _queries(results: Iterable[ClaimResult]) -> Iterator[tuple[ClaimResult, StepResult, str]]:
    return (
        (claim, step, f"(set-logic ALL)\n{script}\n(check-sat)\n")
        for claim in results
        for step in claim.steps
        for script in step.queries
    )
