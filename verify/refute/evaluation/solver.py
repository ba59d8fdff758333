"""One query to z3, in a context of its own, so that its answer does not depend on earlier queries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal

from verify.fuel import Fuel
from verify.refute.evaluation.formulas import Unknown, script
from verify.refute.numbers.irrational import polynomial_root
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, tidy
from verify.refute.numbers.scalars import Logical
from verify.z3_watch import Session

MOST_REMEMBERED = 2000  # bounds the memory of a long run
ROOT_DIGITS = 30  # enough to tell a root from its neighbours
STEPS_FOR_A_QUERY = 2000  # z3 does not count the making of a context
MOST_CHOICES_SPLIT = 6  # each doubles the formula
UNITS_FOR_A_STEP = 5  # of z3's own count

# Gives each variable its value. One that z3 leaves out is 0.
Model = Callable[[Scalar], Scalar]
Answer = dict[str, Scalar] | Literal["unsat"] | None
_answers: dict[tuple[str, int], tuple[Answer, int]] = {}  # with z3's count of its work


def solve(formula: Logical, fuel: Fuel, work: int) -> Model | None:
    """A model, which is only a lead, or None if the formula has none. Raises Undecided if z3 cannot tell."""
    if formula is False:
        return None
    key = (script(formula), work)
    fuel.charge(len(key[0]))
    fuel.spend(STEPS_FOR_A_QUERY)
    if key not in _answers:
        if len(_answers) > MOST_REMEMBERED:
            _answers.clear()
        found, units, was_stopped = _ask(*key)
        fuel.was_stopped |= was_stopped
        _answers.update({} if was_stopped else {key: (found, units)})
    else:
        found, units = _answers[key]
    if found is None:
        fuel.spend(work // UNITS_FOR_A_STEP)
        raise Undecided("z3 found no answer")
    fuel.charge(units // UNITS_FOR_A_STEP)
    if isinstance(found, str):
        return None
    return lambda number: found.get((number.args or [number])[0].name, 0) if isinstance(number, Unknown) else number


def _ask(text: str, work: int) -> tuple[Answer, int, bool]:
    """With z3's count of its work, and whether the watchdog stopped it."""
    import z3

    units, was_stopped = 0, False
    for tactics in _tactics(text):
        session = Session()
        with session.watched(work) as context:
            answer = _run(z3, tactics, context, text, work)
        units, was_stopped = units + session.units, was_stopped or session.was_stopped
        if answer is not None:
            break
    return answer, units, was_stopped


def _run(z3: Any, tactics: tuple[str, ...], context: Any, text: str, work: int) -> Answer:
    solver = z3.Then(*tactics, ctx=context).solver()
    if "smt" in tactics:
        solver.set("arith.solver", 2)  # the newer one squares fractions for minutes, uncounted and past stopping
    solver.set(rlimit=work, ctrl_c=False)
    with suppress(z3.Z3Exception):  # this is how a tactic says that the formula is not its kind
        solver.from_string(text)
        verdict = solver.check()
        if verdict == z3.unsat:
            return "unsat"
        if verdict == z3.sat:
            model = solver.model()
            return {name.name(): _number(z3, model[name]) for name in model if name.arity() == 0}
    return None


def _tactics(text: str) -> Iterator[tuple[str, ...]]:
    has_integers = " Int)" in text or "is_int" in text
    if "(forall" in text:
        yield "simplify", "qsat" if has_integers else "nlqsat"
        if not has_integers and text.count("(forall") > 1 and 0 < text.count("(ite") <= MOST_CHOICES_SPLIT:
            yield "simplify", "blast-term-ite", "nlqsat"  # which takes no choice between numbers under a quantifier
    elif not has_integers:
        yield "simplify", "propagate-values", "solve-eqs", "qfnra-nlsat"
    yield "simplify", "smt"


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
