"""One query to z3, in a context of its own, so that its answer does not depend on earlier queries."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, Literal

from verify.processor_time import with_processor_time
from verify.refute.formulas import Unknown, script
from verify.refute.irrational import polynomial_root
from verify.refute.limits import Budget, Undecided
from verify.refute.quantity import Scalar, tidy
from verify.refute.scalars import Logical

MOST_REMEMBERED = 2000
# z3 does not count all of its work, so processor time stands behind the count: several times what the count takes.
SECONDS_FOR_A_UNIT = 4e-6
LEAST_SECONDS = 0.25
ROOT_DIGITS = 30
STEPS_FOR_A_QUERY = 2000
WORK_FOR_A_STEP = 5  # a query with no answer has used all of its work

# Gives each variable its value. One that z3 leaves out is 0.
Model = Callable[[Scalar], Scalar]
Answer = dict[str, Scalar] | Literal["unsat"] | None
_answers: dict[tuple[str, int], Answer] = {}


def solve(formula: Logical, budget: Budget, work: int) -> Model | None:
    """A model, which is only a lead, or None if the formula has none. Raises Undecided if z3 cannot tell."""
    if formula is False:
        return None
    key = (script(formula), work)
    budget.spend(STEPS_FOR_A_QUERY)
    if key not in _answers:
        if len(_answers) > MOST_REMEMBERED:
            _answers.clear()
        _answers[key] = _ask(*key, budget)
    found = _answers[key]
    if found is None:
        budget.spend(work // WORK_FOR_A_STEP)
        raise Undecided("z3 found no answer")
    if isinstance(found, str):
        return None
    return lambda number: found.get((number.args or [number])[0].name, 0) if isinstance(number, Unknown) else number


def _ask(text: str, work: int, budget: Budget) -> Answer:
    import z3

    context, allowance = z3.Context(), LEAST_SECONDS + work * SECONDS_FOR_A_UNIT
    for tactic in _tactics(z3, context, text):
        budget.spend()
        answer, cut_short = with_processor_time(allowance, budget.seconds_left, partial(_run, z3, tactic, text, work))
        if cut_short:
            budget.run_out_of_time()
        if answer is not None:
            return answer
    return None


def _run(z3: Any, tactic: Any, text: str, work: int, seconds: float) -> Answer:
    solver = tactic.solver()
    solver.set("rlimit", work)
    solver.set("timeout", int(1000 * seconds) + 1)
    solver.set("ctrl_c", False)
    with suppress(z3.Z3Exception):  # this is how a tactic says that the formula is not its kind
        solver.from_string(text)
        verdict = solver.check()
        if verdict == z3.unsat:
            return "unsat"
        if verdict == z3.sat:
            model = solver.model()
            return {name.name(): _number(z3, model[name]) for name in model if name.arity() == 0}
    return None


def _tactics(z3: Any, context: Any, text: str) -> Any:
    has_integers = " Int)" in text or "is_int" in text
    if "(forall" in text:
        yield z3.Then("simplify", "qsat" if has_integers else "nlqsat", ctx=context)
    elif not has_integers:
        yield z3.Then("simplify", "propagate-values", "solve-eqs", "qfnra-nlsat", ctx=context)
    yield z3.Then("simplify", "smt", ctx=context)


def _number(z3: Any, value: Any) -> Scalar:
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return _fraction(value)
    if not z3.is_algebraic_value(value):
        return 0
    low, high = (
        _fraction(z3.RatNumRef(end(value.ctx_ref(), value.as_ast(), ROOT_DIGITS), value.ctx))
        for end in (z3.Z3_get_algebraic_number_lower, z3.Z3_get_algebraic_number_upper)
    )
    try:
        return polynomial_root(
            [int(_fraction(coefficient)) for coefficient in value.poly()], Fraction(low), Fraction(high)
        )
    except Undecided:
        return low


def _fraction(value: Any) -> Scalar:
    try:
        return tidy(Fraction(value.as_string()))
    except ValueError:
        return 0  # it has more digits than Python reads, and a model is only a lead
