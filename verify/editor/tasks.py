"""What workers do for an editor, besides checking and scanning."""

from __future__ import annotations

from verify import prove
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.tree.claims import Claim, Obligation
from verify.run.options import Options
from verify.run.results import Statement
from verify.run.trials.steps import statement
from verify.run.verdicts.claim import judge

_EVERYDAY = """
theorem true_one given u, v in Real^n, t in Real assume t > 0 show norm(u + v)^2/t >= 2*dot(u, v)/t
theorem false_one given u, v in Real^n show norm(u - v)^2 = norm(u)^2 + 2*dot(u, v) + norm(v)^2
"""


def warm_up() -> None:
    """Loads what most steps need."""
    for claim in Loader().load_text(_EVERYDAY).claims:
        judge(claim, Options(cache=False), {})


def reasons(claim: Claim, step: Obligation, seconds: float) -> tuple[list[Statement], tuple[str, ...]] | None:
    """The facts and rules of a proof of the step, as `--verbose` gives them. Keeping those slows a check down."""
    prover, fuel = prove.Prover(claim, explain=True), Fuel(seconds)
    efforts: tuple[prove.Effort, ...] = ("quick", "full")
    attempt = next((each for each in (prover.attempt(step, fuel, effort) for effort in efforts) if each.proved), None)
    return ([*map(statement, attempt.facts)], attempt.rules) if attempt else None
