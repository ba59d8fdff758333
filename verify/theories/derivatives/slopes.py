"""The derivative and the regularity of a function that is given by a term."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import scale, subtract, summands
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.terms.derived import Step, detach
from verify.prove.terms.parts import subterms


@extensions.rewrites("slope")
def _slope(context: Context, atom: Term) -> Step | None:
    law = rules.slope_law(atom)
    condition, equation = law.conclusion.args if law.conclusion.op == "implies" else (TRUE, law.conclusion)
    weight = dict(summands(equation.args[0])).get(atom) if equation.op == "eq" else None
    value = weight and subtract(atom, scale(equation.args[0], 1 / Fraction(weight)))
    if not value or atom in subterms(value):
        return None
    allowed = shows(context, condition)
    return (value, detach(law, allowed)) if allowed else None


@extensions.lemmas("continuous", "differentiable")
def _regularity(context: Context, atom: Term) -> list[Theorem]:
    return [] if atom in context.facts else [rules.regularity(atom)]
