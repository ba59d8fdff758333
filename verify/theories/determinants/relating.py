"""Relates a determinant to others: those of its blocks, of the matrix that it updates, and of products."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, multiply, reciprocal, value_of
from verify.kernel.formulas import equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.lemmas.enriching import Round
from verify.prove.rewriting.simplify import by_simplifying, simplified, simplify_fact
from verify.prove.terms.derived import detach, split
from verify.prove.terms.parts import atoms
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.blocks.cutting import quarters
from verify.theories.matrices.citing import as_array, plainly, turned_array
from verify.theories.matrices.relations import Algebra
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import ROW

MOST_PAIRED = 5  # matrices, of which each two are multiplied
ONE_ROW = (ONE, ONE)
_OF_BLOCKS = ("det_of_block_triangle", "det_by_first_block", "det_by_last_block")


def _updates(context: Context, matrix: Term) -> Iterator[Theorem | None]:
    """As A + UV, where UV is one word."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    for word, number in polynomial.items():
        rest = as_array({each: own for each, own in polynomial.items() if each != word}, axis, axis)
        if len(polynomial) < 2 or calculus.invertible(simplified(context, rest)) not in context.facts:
            continue
        for cut in (cut for cut in range(1, len(word)) if not word[cut - 1].is_diagonal):
            inner = word[cut].rows or ONE_ROW
            left, right = as_array({word[:cut]: number}, axis, inner), as_array({word[cut:]: ONE}, inner, axis)
            yield plainly("det_of_update", context, A=rest, U=left, V=right)


def _cleared(context: Context, matrix: Term) -> Iterator[Theorem | None]:
    """Times the matrix whose inverse begins or ends a word, or over the number that multiplies the identity."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    for place in (0, -1):
        inverses = [word[place] for word in polynomial if word and word[place].entry.op == "inverse"]
        if inverses and len(polynomial) > 1:
            own = inverses[0].entry.args[0]
            factor = own if inverses[0].entry.args[1] is ROW else turned_array(own)
            yield plainly("det_of_product", context, A=(factor, matrix)[place], B=(matrix, factor)[place])
            return
    if (
        len(polynomial) > 1
        and value_of(number := polynomial.get((), ONE)) is None
        and shows(context, negate(equal(number)))
    ):
        scaled = {word: multiply(each, reciprocal(number)) for word, each in polynomial.items()}
        yield plainly("det_of_multiple", context, A=as_array(scaled, axis, axis), c=number)


@extensions.lemmas("det")
def _laws(context: Context, atom: Term) -> list[Theorem]:
    [matrix] = atom.args
    found = [plainly(name, context, **parts) for parts in quarters(matrix) for name in _OF_BLOCKS]
    found += [*_updates(context, matrix), *_cleared(context, matrix)] if not found else ()
    usable = [part for law in filter(None, found) for part in _applying(context, law)]
    return [simplify_fact(context, law) for law in usable]


def _applying(context: Context, law: Theorem) -> Iterator[Theorem]:
    for part in split(law):
        if part.conclusion.op != "implies":
            yield part
        elif met := by_simplifying(context, part.conclusion.args[0]):
            yield detach(part, met)


@extensions.rounds(30)
def _between_determinants(now: Round) -> Iterator[tuple[Theorem, bool]]:
    """One matrix may be the transpose or a multiple of another, or the product of two."""
    context = now.context
    matrices = [atom.args[0] for atom in now.atoms if atom.op == "det"][:MOST_PAIRED]
    if not matrices or (key := ("det", *matrices)) in now.done:
        return
    now.done.add(key)
    laws = [plainly("det_of_transpose", context, A=each) for each in matrices]
    for each in matrices if Algebra in context.notes else ():  # the rules may make something of its square
        laws += [plainly("det_of_product", context, A=other, B=each) for other in (each, turned_array(each))]
    for first, second in (pair for pair in permutations(matrices, 2) if pair[0].limits == pair[1].limits):
        laws.append(plainly("det_of_product", context, A=first, B=second))
        if ratio := exact_quotient(first.args[0], second.args[0]) if first.bound == second.bound else None:
            laws.append(
                plainly("det_of_multiple", context, A=second, c=ratio) if ratio.free.isdisjoint(first.bound) else None
            )
    for law in filter(None, laws):
        simpler = simplify_fact(context, law)
        if all(part in now.atoms for part in atoms(simpler.conclusion) if part.op == "det"):
            yield simpler, False
