"""Puts a query to the kernel's z3 rule, and pays for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from verify.fuel import STEPS_A_SECOND, Fuel
from verify.kernel import theorem as logic
from verify.kernel.query import Query, SolverCall, solver_for
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.terms.parts import size
from verify.z3_watch import Session

STEPS_FOR_A_QUERY = 400
STEPS_FOR_A_MONOMIAL = 8
STEPS_FOR_A_UNIT = 0.5  # of z3's own count

_shared_session = cache(Session)


def price(goal: Term, premises: Sequence[Theorem]) -> int:
    """Of asking, however soon z3 answers."""
    return STEPS_FOR_A_QUERY + STEPS_FOR_A_MONOMIAL * (size(goal) + sum(size(each.conclusion) for each in premises))


def within(budget: SolverCall, fuel: Fuel) -> SolverCall:
    """With no more steps than the fuel pays for."""
    affordable = int(fuel.seconds_left * STEPS_A_SECOND / STEPS_FOR_A_UNIT) + 1
    return budget if budget.encoding == "linear" or budget.steps <= affordable else replace(budget, steps=affordable)


def decide(
    goal: Term, premises: Sequence[Theorem], budget: SolverCall, fuel: Fuel, is_easy: bool = False
) -> Theorem | None:
    """Linear and easy queries are many, and share a context. Its past changes z3's count, but not such an answer."""
    shares = is_easy or budget.encoding == "linear"
    session = _shared_session() if shares else Session()
    with session.watched(budget.steps) as context:
        proof = logic.decide(goal, premises, budget, context)
    if session.was_stopped:
        _shared_session.cache_clear()
        fuel.was_stopped = True
    units = 0 if shares and session.units < budget.steps else session.units
    fuel.charge(price(goal, premises) + int(STEPS_FOR_A_UNIT * units))
    return proof


def clashing(statements: Sequence[Term], budget: SolverCall) -> set[int] | None:
    """The places of some statements that cannot hold together, by a solver outside the kernel."""
    import z3

    query = Query(budget.encoding)
    named = [f"(assert (! {query.statement(each)} :named p{place}))" for place, each in enumerate(statements)]
    script = "\n".join(["(set-option :produce-unsat-cores true)", *query.declarations(), *named])
    try:
        with Session().watched(budget.steps) as context:
            solver = solver_for(script, budget, context)
            solver.set(unsat_core=True)
            return {int(str(name)[1:]) for name in solver.unsat_core()} if solver.check() == z3.unsat else None
    except z3.Z3Exception:
        return None
