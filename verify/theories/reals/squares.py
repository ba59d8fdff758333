"""The mean of two monomials of a goal is at least the root of their product."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from verify.kernel.arithmetic import ONE, multiply
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import monomial_sign
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import TRUTH, detach
from verify.prove.terms.parts import COMPARISONS, monomials, unique
from verify.prove.terms.polynomials import is_nonlinear, root_of
from verify.theories.reals.lemmas import mean_above_root

MOST_PAIRS = 120  # of one comparison; they cost no fuel


def mean_laws(context: Context, statements: Iterable[Term]) -> Iterator[Theorem]:
    for number in unique(each.args[0] for each in statements if each.op in COMPARISONS and is_nonlinear(each)):
        parts = [each for each in (*monomials(number), ONE) if all(a.op != "sum" for a in (each, *each.args))]
        yield from filter(None, (_mean_law(context, u, v) for u, v in islice(combinations(parts, 2), MOST_PAIRS)))


@fallible
def _mean_law(context: Context, u: Term, v: Term) -> Theorem | None:
    product, same = simplify(context, multiply(u, v)) or (multiply(u, v), TRUTH)
    root = root_of(product) if product.op != "add" else None
    signs = [monomial_sign(context, each) for each in (u, v)] if root else [None]
    if root is None or not all(sign and sign.direction > 0 for sign in signs):
        return None
    return detach(mean_above_root(u, v, root), same, *[sign.weak for sign in signs if sign])


@extensions.stages(95)
def _learn_means(saturation: Saturation) -> None:
    saturation.learn(saturation.multiples, mean_laws(saturation.context, saturation.focus))
