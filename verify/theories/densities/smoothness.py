"""A density that is assumed differentiable in a variable has such a logarithm, which is what `grad` asks for."""

from __future__ import annotations

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import add, exp, log, multiply, reciprocal, subtract
from verify.kernel.binders import apply, built, function
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, specialise
from verify.prove.facts.search import fallible
from verify.theories.densities.declared import densities_at
from verify.theories.integrals.working import Work


@fallible
def of_the_logarithm(work: Work, fact: Theorem) -> Theorem | None:
    """The fact may be about a constant multiple of the marginal, such as a conditional, or the logarithm of one."""
    curve, shape = fact.conclusion.args
    point, constant, unknown = map(work.search.fresh, (curve.bound[0].sort, "real", curve.sort))
    body, call = apply(curve, [point]), apply(unknown, [calculus.restricted(point, shape)])
    moving = [atom for atom in densities_at(work).atoms_in(body) if point in atom.free]
    if len(moving) != 1 or body is moving[0]:
        return None
    shift, factor = subtract(moving[0], body), multiply(exp(moving[0]), reciprocal(body))
    is_a_logarithm = point not in shift.free
    if not is_a_logarithm and point in factor.free:
        return None
    general: Term = add(call, constant) if is_a_logarithm else log(multiply(call, constant))
    law = rules.regularity(built("differentiable", [function([point], general), shape]))
    return work.met(specialise(law, {unknown: curve, constant: shift if is_a_logarithm else factor}))
