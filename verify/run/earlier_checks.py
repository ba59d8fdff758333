"""Lets a check that stays open use the checks before it that were proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from verify.elaborate.checks import citing
from verify.elaborate.claims import Claim
from verify.elaborate.modules import Module
from verify.run.results import ClaimResult

MOST_CITED = 8  # the nearest ones


def with_earlier_checks(
    modules: Iterable[Module],
    results: Mapping[Claim, ClaimResult],
    judge: Callable[[Sequence[Claim]], list[ClaimResult]],
) -> dict[Claim, ClaimResult]:
    """New results for the checks among `results` that this settles. A failed check is never offered."""
    improved: dict[Claim, ClaimResult] = {}
    for section in (section for module in modules for section in module.sections):
        proved: list[Claim] = []
        for check in filter(results.__contains__, section):
            if results[check].verdict == "unknown" and proved and (hinted := citing(check, proved[-MOST_CITED:])):
                (again,) = judge([hinted])
                improved |= {check: again} if again.verdict == "proved" else {}
            if improved.get(check, results[check]).verdict in ("proved", "conditional"):
                proved.append(check)
    return improved
