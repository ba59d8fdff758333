"""Lets a check that stays open use the checks before it that were proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from verify.language.statements.checks import citing
from verify.language.tree.claims import Claim
from verify.run.dispatch import with_their_cited
from verify.run.results import ClaimResult

MOST_CITED = 8  # the nearest ones


def with_what_they_need(claims: Iterable[Claim], sections: Sequence[Sequence[Claim]]) -> set[Claim]:
    """So that a claim has the same verdict whether it is checked alone or with its file."""
    needed = with_their_cited(claims)
    while True:
        earlier: set[Claim] = set()
        for section in sections:
            earlier.update(section[: max((place for place, each in enumerate(section) if each in needed), default=0)])
        if earlier <= needed:
            return needed
        needed |= with_their_cited(earlier)


def with_earlier_checks(
    sections: Iterable[Sequence[Claim]],
    results: Mapping[Claim, ClaimResult],
    judge: Callable[[Sequence[Claim]], list[ClaimResult]],
) -> dict[Claim, ClaimResult]:
    """New results for the checks among `results` that this settles. A failed check is never offered."""
    improved: dict[Claim, ClaimResult] = {}
    for section in sections:
        proved: list[Claim] = []
        for check in filter(results.__contains__, section):
            if results[check].verdict == "unknown" and proved and (hinted := citing(check, proved[-MOST_CITED:])):
                (again,) = judge([hinted])
                improved |= {check: again} if again.verdict == "proved" else {}
            if improved.get(check, results[check]).verdict in ("proved", "conditional"):
                proved.append(check)
    return improved
