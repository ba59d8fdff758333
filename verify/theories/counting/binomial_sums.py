"""A whole row of binomial coefficients, times powers and a power of the index, has a closed sum."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.arithmetic import ZERO, exp, factors, log, multiply, subtract
from verify.kernel.binders import built
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import subterms
from verify.prove.terms.polynomials import exp_part, multiple_of

BY_DEGREE = ("binomial_theorem", "binomial_mean", "binomial_mean_square")


@extensions.lemmas("sum")
def _of_a_row(context: Context, atom: Term) -> Iterator[Theorem]:
    if len(atom.bound) != 1 or not any(each.op == "binomial" for each, _ in factors(atom.args[0])):
        return
    [(k, low, n)], [body] = opened(atom, context.variables)
    powers = dict(factors(body))
    if low is not ZERO or built("binomial", [n, k]) not in powers or (degree := int(powers.get(k, 0))) > 2:
        return
    x, y = [
        multiply(*[each.args[0] for each in powers if each.op == "power" and each.args[1] is exponent])
        for exponent in (k, subtract(n, k))
    ]
    x = multiply(x, exp(multiple_of(log(exp_part(body)), k)))
    if k not in x.free | y.free and atom in subterms((law := cited(BY_DEGREE[degree])(x, y, n)).conclusion):
        yield simplify_fact(context, law)
