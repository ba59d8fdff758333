"""The Frobenius norm is the root of a sum of squares that the normal form has multiplied out. This finds them again."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ZERO, content, multiply
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import at_least, equal
from verify.kernel.terms import Term
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.rewriting.simplify import Divisor, Powers
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import variables_of


@extensions.divisors("sqrt")
def _squared_norm_of_a_matrix(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    [radicand], square = atom.args, multiply(atom, atom)
    for matrix in _written_matrices(context, radicand) if powers[atom] >= 2 and radicand.height else ():
        context.search.spend(100)
        ranges, [entry] = opened(matrix, radicand.free)
        squares = total(ranges, multiply(entry, entry))
        if squares is not ZERO and content(squares)[1] is radicand:
            sign = restate(at_least(radicand), rules.sum_sign(ranges, multiply(entry, entry), rules.square(entry)))
            return square, radicand, restate(equal(square, radicand), rules.root_law(radicand), sign)
    return None


def _written_matrices(context: Context, radicand: Term) -> Iterator[Term]:
    """One that stood under a binder has a variable that has since been given a name."""
    for matrix in [each for each in context.search.written_vectors if len(each.bound) == 2]:
        lost = [each for each in variables_of(matrix) if each not in radicand.free]
        names = [[each for each in variables_of(radicand) if each.sort == unknown.sort] for unknown in lost]
        for values in product(*names) if len(lost) <= 1 else ():
            yield substitute(matrix, dict(zip(lost, values, strict=True)))
