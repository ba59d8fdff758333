"""What a scan makes of each link. It evaluates first, and asks the prover only about what survives that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, islice

from verify.language.tree.claims import Claim
from verify.run.results import ClaimResult
from verify.scan import prose, proving
from verify.scan.findings import Finder
from verify.scan.leads import Lead, Pursuit
from verify.scan.links import Link, set_aside
from verify.scan.reading.conventions import Conventions
from verify.scan.suspecting import Suspicion

Judge = Callable[[Sequence[Claim]], list[ClaimResult]]
Tell = Callable[[int, int], None]
_MOST_FURTHER = 8  # readings after one that is true but not proved


class Inquiry:
    """Of one file."""

    def __init__(self, links: Sequence[Link], conventions: Conventions) -> None:
        self._conventions, self._finder = conventions, Finder(links, conventions)
        self._suspicion = Suspicion(self._finder)

    def pursue(self, link: Link) -> Pursuit:
        if aside := set_aside(link):
            return Lead(link, "not checked", f"{aside} is set aside")
        found = self._finder.findings(link)
        if found.true:
            # The prover may lack a law that an earlier equation makes up for.
            others = islice((each for each in islice(found.untried, _MOST_FURTHER) if each.is_true), 1)
            leads = []
            for true in chain([found.true], others):
                hidden = yield from self._suspicion.hidden_by(link, true, found.false)
                leads.append(hidden or (yield from proving.holding(link, true, self._finder)))
                if leads[-1].status == "holds" or hidden:
                    break
            return leads[-1] if leads[-1].status == "holds" else leads[0]
        if lead := (yield from self._suspicion.of(link, found.false)):
            return lead
        if not found.false:
            return Lead(link, "not checked", "it has no value to try")
        reason = prose.reason(link) or "something that the text says"
        return Lead(link, "not checked", f"it is no identity, and may rest on {reason}", found.false[0].description)


def settle(pursuits: Sequence[Pursuit], judge: Judge, tell: Tell | None = None) -> list[Lead]:
    """Advances all together, so that the workers have many claims at a time."""
    leads: dict[int, Lead] = {}
    answers: dict[int, ClaimResult | None] = dict.fromkeys(range(len(pursuits)))
    while answers:
        asked: dict[int, Claim] = {}
        for number, answer in answers.items():
            try:
                asked[number] = next(pursuits[number]) if answer is None else pursuits[number].send(answer)
            except StopIteration as stop:
                leads[number] = stop.value
            if tell:
                tell(len(leads), len(pursuits))
        answers = dict(zip(asked, judge(list(asked.values())), strict=True))
    return [leads[number] for number in range(len(pursuits))]
