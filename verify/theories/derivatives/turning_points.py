"""An inequality about all values says most where its gap is least."""

from __future__ import annotations

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, combine, subtract, summands
from verify.kernel.binders import apply, function, substitute
from verify.kernel.terms import Term
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.goals.guesses import VECTOR, as_function
from verify.prove.terms.indexing import index_names
from verify.prove.terms.parts import atoms, is_call, subterms
from verify.prove.terms.polynomials import linear_root


@extensions.instances(0)
def turning_points(context: Context, number: Term, unknown: Term) -> list[Term]:
    """Where the polynomial part of the number turns in the unknown. If it is linear: one step down its slope."""
    if unknown.sort not in ("real", VECTOR):
        return []
    places = index_names(0 if unknown.sort == "real" else 1, context.variables | number.free)
    plain = combine(
        part
        for part in summands(number)
        if all(a.op in ("sum", "variable") or unknown not in a.free for a in atoms(part[0]))
    )
    gradient = calculus.derivative(plain, unknown, places)
    gradient = substitute(gradient, {each: ONE for each in subterms(gradient) if each.op == "indicator"})
    if unknown not in gradient.free and gradient is not ZERO:
        anchors = [each.args[1] for each in atoms(number) if is_call(each) and unknown not in each.free]
        starts = [
            apply(as_function(each, gradient.free | each.free), places) for each in anchors if each.sort == unknown.sort
        ]
        return [function(places, subtract(start, gradient)) for start in starts]
    root = linear_root(gradient, apply(unknown, places), unknown)
    return [function(places, root)] if root and root is not ZERO else []
