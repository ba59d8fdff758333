"""Writes out the queries that the kernel accepted, and has another solver decide them again."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify.run.pool import Lost, Pool
from verify.run.results import ClaimResult, Opinion, Results, StepResult


@dataclass(frozen=True)
class Query:
    claim: ClaimResult
    step: StepResult
    script: str


def query_files(results: Results, folder: Path) -> dict[Path, bytes]:
    """One commented SMT-LIB file for each query."""
    files = {}
    for number, query in enumerate(_queries(results), 1):
        name = re.sub(r"\W", "_", query.claim.name[:60], flags=re.ASCII)
        remarks = [
            f"{query.claim.file}:{query.step.line}, in {query.claim.kind} {query.claim.name}",
            f"step: {query.step.statement}",
            *(f"using: {fact.text}" for fact in query.step.facts),
            "The kernel accepted the step because this query is unsat.",
        ]
        # A line break in a name would end the comment, and the rest would be read as commands.
        comment = "".join(f"; {line}\n" for remark in remarks for line in remark.splitlines())
        path = folder / f"{number:04}-{name}-line{query.step.line}.smt2"
        files[path] = (comment + query.script).encode("utf-8", "replace")
    return files


def ask_cvc5(results: Results, pool: Pool, seconds: float) -> Opinion:
    queries = list(_queries(results))
    scripts = list(dict.fromkeys(query.script for query in queries))
    answers = dict(zip(scripts, pool.map(decide, [(script, seconds) for script in scripts], seconds), strict=True))
    disputed = tuple((query.claim.name, query.step.span) for query in queries if answers[query.script] == "sat")
    confirmed = sum(answers[query.script] == "unsat" for query in queries)
    problems = {answer.reason for answer in answers.values() if isinstance(answer, Lost) and not answer.timed_out}
    return Opinion("cvc5", len(queries), confirmed, disputed, tuple(sorted(problems)))


def decide(script: str, seconds: float) -> str:
    """cvc5's answer: "unsat", "sat" or "unknown"."""
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", str(max(1, int(seconds * 1000))))
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    while not (command := parser.nextCommand()).isNull():
        if command.getCommandName() != "check-sat" and (said := command.invoke(solver, symbols)).startswith("(error"):
            raise ValueError(said)
    answer = solver.checkSat()
    return "unsat" if answer.isUnsat() else "sat" if answer.isSat() else "unknown"


def _queries(results: Results) -> Iterator[Query]:
    return (
        Query(claim, step, f"(set-logic ALL)\n{script}\n(check-sat)\n")
        for claim in results.claims
        for step in claim.steps
        for script in step.queries
    )
