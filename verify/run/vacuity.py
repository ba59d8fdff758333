"""Whether a claim's assumptions contradict each other. No certificate can show that they do not, but an example can."""

from __future__ import annotations

from functools import partial

from verify import prove, refute
from verify.fuel import Fuel
from verify.language.tree.claims import Claim, Entry, Fact
from verify.language.tree.expressions import Binder, Op
from verify.run.budget import Spent
from verify.run.trial import Trial

VACUITY_SHARE = 0.25  # on top of the limit, for a claim that fails anyway
CONTRADICTION = "search for a contradiction among the assumptions"

Clash = tuple[Entry, ...]


def find_clash(claim: Claim, trial: Trial, archive: prove.Archive, would_pass: bool) -> Clash | None:
    """Values that meet the assumptions end the search early, and go into the archive. See `trial.unfinished`."""
    scope = claim.scope
    if claim.conclusion.op is Op.FALSE or not any(map(_may_clash, scope)):
        return None
    seconds = trial.ample.total if would_pass else VACUITY_SHARE * trial.budget.total

    def confirm(fuel: Fuel) -> object:
        example = archive.locked_example
        return example if example and refute.is_met_by(scope, example, fuel) else None

    def can_be_met(effort: refute.Effort) -> bool:
        stage = f"{effort} search for values that meet the assumptions"
        archive.example = trial.apart(stage, seconds / 2, partial(refute.satisfy, scope, effort=effort))
        return archive.example is not None

    def contradict(fuel: Fuel) -> Clash | None:
        attempt = trial.prover.contradiction(fuel, "full")
        return tuple(fact for fact in attempt.facts if not isinstance(fact, Claim)) if attempt.proved else None

    confirmed = trial.budget.apart(seconds).run(f"{trial.name}: replay of the example", seconds, confirm)
    if not isinstance(confirmed, Spent):
        archive.example = confirmed
        return None
    if can_be_met("quick") or can_be_met("full"):
        return None
    if not would_pass:
        return trial.apart(CONTRADICTION, seconds, contradict)
    clash = trial.to_the_end(CONTRADICTION, contradict)
    if trial.unfinished and can_be_met("deep"):
        trial.unfinished = None
    return clash


def _may_clash(entry: Entry) -> bool:
    if isinstance(entry, Binder):
        return entry.domain is not None and entry.domain.op not in (Op.AT_LEAST, Op.EVERYTHING)
    return isinstance(entry, Fact)
