"""Sets the prover against the evaluator.

A run of `verify check` asks the evaluator first, and so would hide a wrong proof of a claim that is easy to refute.
Here the prover is asked whatever the evaluator says.
"""

from contextlib import suppress
from dataclasses import replace

from verify import refute
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.tree.claims import Fact, Need
from verify.language.tree.expressions import Binder, Op
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.obligations import checks
from verify.language.tree.printing import show_claim
from verify.language.tree.substitute import mention
from verify.prove import Prover
from verify.report.text import pasteable

SECONDS = 0.1  # of counted work, for each try of the prover or the refuter


class Unsound(AssertionError):
    pass


def examine(text, seconds=SECONDS):
    """What the file's last claim comes to: "proved", "refuted", "undefined", "unknown" or "ill-typed"."""
    module = Loader().load_text(text)
    if module.errors or not module.claims:
        return "ill-typed"
    proved = set()
    for claim in module.claims:
        outcome = _examine_claim(claim, text, proved, seconds)
    return outcome


def _examine_claim(claim, text, proved, seconds):
    if claim.witness:
        return _examine_at_its_point(claim, text, seconds)
    prover, own = Prover(claim), [*claim.needs, claim.unaided]
    found = next(filter(None, (_search(check, seconds) for check in own)), None)
    if found:
        _replay(claim, found, text)
    for check in checks(claim):
        if not prover.attempt(check, Fuel(seconds), "quick").proved:
            return found.verdict if found else "unknown"
        trusts_a_lemma = any(not _is_sound(hint.source, proved) for hint in getattr(check, "hints", ()))
        if not trusts_a_lemma and (broken := _search_each_size(check, seconds, check in own)):
            raise Unsound(f"a check is proved, but {broken.verdict} at {broken.values}:\n{text}")
    rests_on = prover.conclude(Fuel(seconds))
    if rests_on is None or not proved.issuperset(rests_on):
        return found.verdict if found else "unknown"
    if broken := found or (claim.proof and _search_each_size(claim.unaided, seconds, searched=True)):
        raise Unsound(f"`{claim.name}` is proved, but {broken.verdict} at {broken.values}:\n{text}")
    proved.add(claim)
    return "proved"


def _examine_at_its_point(claim, text, seconds):
    """For a claim whose assumptions leave only the values of its `counterexample`."""
    outcome = "unknown"
    with suppress(refute.Undecided):
        outcome = _evaluated(claim, dict(claim.witness.values))
    prover, fails = Prover(claim), outcome in ("refuted", "undefined")
    if (
        not all(prover.attempt(check, Fuel(seconds), "quick").proved for check in checks(claim))
        or prover.conclude(Fuel(seconds)) is None
    ):
        return outcome if fails else "unknown"
    if fails:
        raise Unsound(f"`{claim.name}` is proved, but {outcome} at its values:\n{text}")
    return "proved"


def _is_sound(source, proved):
    return isinstance(source, Fact) or source.in_prelude or source in proved


def _search(check, seconds):
    if isinstance(check, Need):
        return refute.attempt(check, Fuel(seconds), "quick")
    return refute.refute(check.scope, check.statement, Fuel(seconds), "quick")


def _search_each_size(check, seconds, searched):
    """The search starts from the least sizes, and might run out of steps before it comes to 2 or 3."""
    sizes = [entry.symbol for entry in check.scope if isinstance(entry, Binder) and entry.implicit]
    for least in ([] if searched else [1]) + ([2, 3] if sizes else []):
        limits = [proposition(Op.NOT_LESS, n.span, mention(n, n.span), literal(least, n.span)) for n in sizes]
        scope = (*check.scope, *(Fact(limit, limit.span) for limit in limits))
        if found := _search(replace(check, scope=scope), seconds):
            return found
    return None


def _replay(claim, found, text):
    """Reads the values back as a user would paste them, and evaluates the claim there."""
    if found.values.keys() - {entry.symbol.name for entry in claim.scope if isinstance(entry, Binder)}:
        return  # it names a source that is no variable of the claim
    values = pasteable(found.values, found.outcomes)
    stated = show_claim(replace(claim, kind="refute", name="again", proof=None))
    module = Loader().load_text(f"{text}\n{stated}\n{'counterexample ' + values if values else ''}")
    if module.errors:
        raise Unsound(f"the counterexample {values} does not read back ({module.errors[0].message}):\n{text}")
    again = module.claims[-1]
    if again.witness and any(symbol.is_random for symbol, _ in again.witness.values):
        answer = refute.confirm(again, Fuel(1))
        if isinstance(answer, refute.Rejection) and (found.verdict == "refuted" or "undefined" not in answer.reason):
            raise Unsound(f"the claim is called {found.verdict} at {values}, but {answer.reason}:\n{text}")
        return
    with suppress(refute.Undecided):
        if (outcome := _evaluated(again, dict(again.witness.values if again.witness else ()))) != found.verdict:
            raise Unsound(f"the claim is called {found.verdict} at {values}, but there it is {outcome}:\n{text}")


def _evaluated(claim, values):
    try:
        for entry in claim.scope:
            if not isinstance(entry, Binder | Fact):
                refute.evaluate(entry.value, values, 1)
            elif isinstance(entry, Binder) and entry.symbol not in values:
                raise refute.Undecided("a need that fails before a binder gives that binder no value")
            elif (said := entry.statement if isinstance(entry, Fact) else entry.premise) and not refute.evaluate(
                said, values, 1
            ):
                return "not about these values"
        return "true" if refute.evaluate(claim.conclusion, values, 1) else "refuted"
    except refute.Undefined:
        return "undefined"
