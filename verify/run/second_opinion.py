"""The second opinion: sympy works the equalities again, and cvc5 the queries that the kernel accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from verify.run.pool import Lost, Pool
from verify.run.results import ClaimResult, Opinion, Results, StepResult

if TYPE_CHECKING:
    from verify.language.files.modules import Module

CVC5_STEPS_A_SECOND = 20_000  # its own count of work, so that its answers do not depend on the machine
WATCHDOG = 10  # times the limit
NO_CVC5 = "cvc5 is not installed, so z3's queries were not decided again (`pip install cvc5`)"


@dataclass(frozen=True)
class Query:
    claim: ClaimResult
    step: StepResult
    script: str


def has_cvc5() -> bool:
    return find_spec("cvc5") is not None


def with_second_opinion(modules: Sequence[Module], results: Results, pool: Pool, seconds: float) -> Results:
    """`results` are those of `modules`. They hold queries for cvc5 only if they were checked with `explain`."""
    from verify.run.sympy_opinion import ask_sympy  # a run without a second opinion may need no typed tree

    opinion = ask_cvc5(results, pool, seconds) if has_cvc5() else Opinion("cvc5", 0, 0, problems=(NO_CVC5,))
    return replace(ask_sympy(modules, results, pool), opinion=opinion)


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
    calls = [(script, seconds) for script in scripts]
    answers = dict(zip(scripts, pool.map(decide, calls, WATCHDOG * seconds), strict=True))
    disputed = tuple((query.claim.name, query.step.span) for query in queries if answers[query.script] == "sat")
    confirmed = sum(answers[query.script] == "unsat" for query in queries)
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


def _queries(results: Results) -> Iterator[Query]:
    return (
        Query(claim, step, f"(set-logic ALL)\n{script}\n(check-sat)\n")
        for claim in results.claims
        for step in claim.steps
        for script in step.queries
    )
