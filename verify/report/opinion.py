"""The second opinion in words: on one step, on a file, and on the run beside what the checker's own parts did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from verify.report import diagnostics
from verify.report.diagnostics import Diagnostic
from verify.report.text import count, shorten
from verify.run.results import ClaimResult, Opinion, Results, StepResult

_HELP = ("help", "the checker or sympy's reading of the step has a bug: please report this, with the claim")


def in_brief(step: StepResult) -> str | None:
    """Never a bare "agrees" beside a false step, where it could be read as "the step is true"."""
    if step.sympy == "agrees" and step.verdict == "refuted":
        return "sympy finds it false too"
    return step.sympy and ("sympy is undecided" if step.sympy == "undecided" else f"sympy {step.sympy}")


def in_full(step: StepResult) -> str | None:
    if step.sympy == "agrees" and step.verdict == "refuted":
        return f"sympy agrees with the verdict; {shorten(step.sympy_note or 'it too finds the step false')}"
    reason = step.sympy_note or "the sides are equal for all values at sizes 1 to 3"
    return step.sympy and f"{in_brief(step)}: {shorten(reason)}"


def disagreement(claim: ClaimResult, step: StepResult) -> Diagnostic:
    message = f"sympy disagrees with the checker, which calls this step of `{claim.name}` {step.verdict}"
    return Diagnostic("error", "disputed", step.span, message, (("sympy", shorten(step.sympy_note or "")), _HELP))


def disputes(results: Results) -> list[Diagnostic]:
    """Each fails the run."""
    steps = ((claim, step) for claim in results.claims for step in claim.steps if step.sympy == "disagrees")
    return [*(disagreement(claim, step) for claim, step in steps), *diagnostics.of_opinion(results.opinion)]


def tally(claims: Iterable[ClaimResult]) -> Counter[str]:
    return Counter(step.sympy for claim in claims for step in claim.steps if step.sympy)


def parts_played(results: Results) -> Iterator[str]:
    """Nothing, unless a second opinion was asked for."""
    if results.opinion and results.claims:
        yield _kernel(results)
        yield from _search(results)
        yield _sympy(results)
        yield from _solver(results.opinion)


def _kernel(results: Results) -> str:
    steps = [step for claim in results.claims for step in claim.steps if step.verdict == "proved"]
    methods = Counter(step.method for step in steps if step.method)
    ways = ", ".join(f"{number} by {method}" for method, number in methods.most_common())
    return f"The kernel proved {count(len(steps), 'step')}" + (f": {ways}" if ways else "")


def _search(results: Results) -> Iterator[str]:
    refuted = [claim for claim in results.claims if claim.counterexample]
    given = sum(claim.kind == "refute" and not any(step.counterexample for step in claim.steps) for claim in refuted)
    steps = [step for claim in results.claims if not claim.counterexample for step in claim.steps]
    flawed = sum(step.counterexample is not None for step in steps)
    found = count(len(refuted) - given, "claim") + (f" and {count(flawed, 'step')} of others" if flawed else "")
    confirmed = f"; {given} more fell to values that the author gave" if given else ""
    yield f"The counterexample search broke {found}{confirmed}"


def _sympy(results: Results) -> str:
    answers = tally(results.claims)
    false = sum(step.sympy == "agrees" and step.verdict == "refuted" for each in results.claims for step in each.steps)
    parts = [
        f"{answers['agrees'] - false} hold",
        *([f"{false} false as refuted"] if false else []),
        f"{answers['undecided']} undecided",
        f"{answers['disagrees']} disputed",
    ]
    return f"sympy worked {count(answers.total(), 'equality', 'equalities')} at sizes 1 to 3: {', '.join(parts)}"


def _solver(opinion: Opinion) -> Iterator[str]:
    if opinion.problems and not opinion.queries:
        yield from opinion.problems
        return
    undecided = opinion.queries - opinion.confirmed - len(opinion.disputed)
    yield (
        f"{opinion.solver} confirmed {opinion.confirmed} of {count(opinion.queries, 'query', 'queries')} to z3, "
        f"disputed {len(opinion.disputed)}, and left {undecided} undecided"
    )
    yield from (f"  {problem}" for problem in opinion.problems)
