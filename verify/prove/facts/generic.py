"""Small laws about any numbers. Each is proved once, for variables, and then costs only a substitution."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from inspect import signature

from verify.fuel import Fuel
from verify.kernel import rules
from verify.kernel.arithmetic import multiply
from verify.kernel.formulas import at_least, both, either, equal, greater, implies, negate
from verify.kernel.query import SolverCall
from verify.kernel.terms import Rejected, Term, variable
from verify.kernel.theorem import Theorem, specialise
from verify.language.theory.laws import laws
from verify.prove.solvers import solver

_AMPLE = SolverCall("real", 10_000_000, "qfnra-nlsat")
LINEAR = SolverCall("linear", 10_000_000)


def by_arithmetic(statement: Term, *reasons: Theorem, budget: SolverCall = _AMPLE) -> Theorem:
    """For a law that is proved once in a process, and so costs no fuel."""
    proof = solver.decide(statement, reasons, budget, Fuel(0), is_easy=True)
    if proof is None:
        raise Rejected(f"z3 does not confirm {statement}")
    return proof


def law(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    variables = [variable(f"law'{name}", "real") for name in signature(proof).parameters]
    general = cache(lambda: proof(*variables))
    return lru_cache(1 << 10)(lambda *values: specialise(general(), dict(zip(variables, values, strict=True))))


@cache
def cited(name: str) -> Callable[..., Theorem]:
    """A theory's law, as a function of values for its variables."""

    @lru_cache(1 << 10)
    def at(*values: Term) -> Theorem:
        variables = laws()[name].variables.values()
        return specialise(rules.law(name), dict(zip(variables, values, strict=True)))

    return at


def not_negative(a: Term) -> Term:
    return either(at_least(a), greater(a))  # either form of the premise then serves


@law
def weakened(a: Term) -> Theorem:
    return by_arithmetic(implies(greater(a), both(at_least(a), negate(equal(a)))))


@law
def product_sign(a: Term, b: Term) -> Theorem:
    weak = implies(both(not_negative(a), not_negative(b)), at_least(multiply(a, b)))
    return by_arithmetic(both(weak, implies(both(greater(a), greater(b)), greater(multiply(a, b)))))


@law
def square_sign(a: Term) -> Theorem:
    return by_arithmetic(implies(negate(equal(a)), greater(multiply(a, a))))
