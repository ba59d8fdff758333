"""What an attempt at a proof came to, in the terms of the claim."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.documents.records import record
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, script_for
from verify.language.tree.claims import Claim, Entry

_LOGIC = ("assume", "discharge", "tautology", "specialise", "chain", "decide", "algebra")


@record(eq=False)
class Attempt:
    proved: bool
    method: str | None = None  # "normal form", "linear arithmetic", "sympy" or "z3"
    facts: tuple[Entry | Claim, ...] = ()  # these three are filled in only with `explain`
    rules: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    replayed: bool = False
    tried: tuple[str, ...] = ()
    ran_out_at: str | None = None  # the method that was under way, if the fuel ended one


def briefly(theorem: Theorem, replayed: bool) -> Attempt:
    return Attempt(True, _method(_steps(theorem)), replayed=replayed)


def in_full(theorem: Theorem, replayed: bool, sources: Iterable[tuple[Entry | Claim, Term]]) -> Attempt:
    steps = _steps(theorem)
    used = {id(source): source for source, said in sources if said is not TRUE and said in theorem.hypotheses}
    rules = sorted({step.arguments[0] if step.rule == "law" else step.rule for step in steps}.difference(_LOGIC))
    queries = dict.fromkeys(script_for(*step.arguments) for step in steps if step.rule == "decide")
    return Attempt(True, _method(steps), tuple(used.values()), tuple(rules), tuple(queries), replayed)


def _steps(theorem: Theorem) -> Mapping[Theorem, None]:
    steps, pending = {theorem: None}, [theorem]
    while pending:
        more = [premise for premise in pending.pop().premises if premise not in steps]
        steps |= dict.fromkeys(more)
        pending += more
    return steps


def _method(steps: Iterable[Theorem]) -> str:
    used = {step.arguments[2].encoding if step.rule == "decide" else step.rule for step in steps}
    if "algebra" in used:
        return "sympy"
    if used & {"real", "integer", "quantified"}:
        return "z3"
    return "linear arithmetic" if used & {"linear", "weighted_sum"} else "normal form"
