"""What holds of inner products: squares are not negative, Cauchy-Schwarz, the triangle inequality, 3×3 minors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, ZERO, add, combine, multiply, scale, subtract, summands
from verify.kernel.binders import total
from verify.kernel.formulas import at_least
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import POSITIVE_ONE, Sign, times
from verify.prove.facts.throughout import for_each_proof
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplified, simplify_fact
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.indexing import indices
from verify.prove.terms.parts import compared_numbers, deep_atoms_in, size, unique
from verify.theories.matrices.lengths import length_laws
from verify.theories.matrices.minors import minor_of_three, minor_of_two
from verify.theories.matrices.spaces import Space, spaces
from verify.theories.sums.lifting import about_sums_in
from verify.theories.sums.summing import summed_sign

MOST_VECTORS = 8  # of which every pair is formed
FEW_VECTORS = 5  # the same for Cauchy-Schwarz, whose terms multiply, while the effort is low
MOST_IN_TRIPLES = 4  # the same for every three
MOST_MULTIPLIERS = 12  # each is multiplied by every other fact
MOST_MINOR_TERMS = 700  # once multiplied out


@extensions.stages(80)
def _learn_inner_products(saturation: Saturation) -> Theorem | None:
    statements, new = saturation.near(), list[Term]()
    present = deep_atoms_in(statements)
    for space in spaces(saturation.context, present):
        saturation.search.trying("squares and Cauchy-Schwarz")
        saturation.search.spend(50 * len(statements))
        new += _learn_space(saturation, space, present, statements) or ()
    return saturation.linear() or about_sums_in(saturation, new)


def _plain(space: Space, vectors: Iterable[Term]) -> list[Term]:
    return unique(space.plain(each) for each in vectors if each is not ZERO)


@fallible
def _learn_space(
    saturation: Saturation, space: Space, present: Sequence[Term], statements: Sequence[Term]
) -> list[Term]:
    """Returns the new statements whose sums deserve lemmas of their own."""
    thorough = saturation.level.thorough
    norms = {atom: entry for atom in present if atom.op == "norm" and (entry := space.array_entry(atom))}
    rows = [row for number in compared_numbers(statements) for row in space.form(number).values()]
    written = [each for array in saturation.search.written_vectors if (each := _written(space, array))]
    basis = _basis([part for row in rows + list(norms.values()) for part in space.constant_parts(row)])
    in_span = [each for each in written if all(_reduced(basis, part) is ZERO for part in space.constant_parts(each))]
    main = _plain(space, [*norms.values(), *in_span, *basis.values()])
    descents = _plain(space, _gradients(space, compared_numbers(saturation.focus))) if thorough else []
    simple = [each for each in unique([*main, *_plain(space, rows)]) if len(space.constant_parts(each)) == 1]
    combined = [join(u, v) for u, v in combinations(simple[:MOST_VECTORS], 2) for join in (add, subtract)]
    more_squares = _squares(space, _plain(space, [*rows, *combined]))
    minors = _minors(space, combinations(main[: MOST_VECTORS if thorough else FEW_VECTORS], 2))
    lengths = length_laws(space, norms)
    # For up to three vectors, the minors are all that holds of their inner products.
    vectors = list(basis.values())[:MOST_IN_TRIPLES] if thorough else []
    saturation.beside_polynomial += minors + _minors(space, combinations(vectors, 3))
    saturation.beside_written += lengths
    saturation.multipliers += lengths + more_squares[:MOST_MULTIPLIERS]
    new = saturation.learn(saturation.laws, _squares(space, unique([*main, *descents])))
    new += saturation.learn(saturation.multiples, lengths)
    saturation.learn(saturation.multiples, more_squares + minors)
    return new


def _written(space: Space, array: Term) -> Term | None:
    entry = space.array_entry(array) if array.op == "array" and array.free <= space.context.variables else None
    return entry and simplified(space.context.under(space.ranges), entry)


def _gradients(space: Space, numbers: Iterable[Term]) -> Iterator[Term]:
    """A quadratic form in one array is least where its gradient vanishes, so that is the square to try."""
    for number in numbers:
        for entry in space.base if space.weight is POSITIVE_ONE else ():
            if entry.op == "apply" and list(entry.args[1:]) == indices(space.ranges) and entry.sort == "real":
                gradient = calculus.derivative(number, entry.args[0], entry.args[1:])
                yield simplified(space.context.under(space.ranges), gradient)


def _reduced(basis: dict[Term, Term], vector: Term) -> Term:
    weights = dict(summands(vector))
    return combine([(vector, 1), *[(row, -weights.get(pivot, 0)) for pivot, row in basis.items()]])


def _basis(vectors: Iterable[Term]) -> dict[Term, Term]:
    """The reduced echelon form: each vector has coefficient 1 at its own pivot, and 0 at the others."""
    basis: dict[Term, Term] = {}
    for vector in unique(vectors):
        if (rest := _reduced(basis, vector)) is not ZERO:
            pivot, weight = min(summands(rest), key=lambda part: (part[0] is ONE, abs(part[1]) != 1))
            new = {pivot: scale(rest, 1 / Fraction(weight))}
            basis = {old: _reduced(new, row) for old, row in basis.items()} | new
    return basis


def _squares(space: Space, vectors: Iterable[Term]) -> list[Theorem]:
    return [law for vector in vectors if (law := _square_law(space, vector))]


def _minors(space: Space, subsets: Iterable[Sequence[Term]]) -> list[Theorem]:
    return [law for subset in subsets if (law := _minor(space, *subset))]


@fallible
def _square_law(space: Space, vector: Term) -> Theorem:
    space.context.search.spend(30 * size(vector) ** 2)
    sign = times(space.weight, Sign(multiply(vector, vector), 1, False, rules.square(vector)))
    law = summed_sign(space.context, space.ranges, sign.size, sign.theorem)
    return simplify_fact(space.context, restate(at_least(total(space.ranges, sign.size)), law))


@fallible
def _minor(space: Space, *vectors: Term) -> Theorem | None:
    terms = prod(len(list(summands(vector))) ** 2 for vector in vectors)
    if terms > MOST_MINOR_TERMS:
        return None
    space.context.search.spend(200 + 30 * terms)
    law = (minor_of_two if len(vectors) == 2 else minor_of_three)(space.ranges, space.weight.size, *vectors)
    if space.weight is not POSITIVE_ONE:
        law = detach(law, for_each_proof(space.context, space.ranges, space.weight.weak))
    return simplify_fact(space.context, law)
