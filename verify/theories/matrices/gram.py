"""What holds of inner products: squares are not negative, Cauchy-Schwarz, the triangle inequality, 3×3 minors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement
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
from verify.prove.lemmas.nonlinear import Problem
from verify.prove.lemmas.relevance import relevant
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplified, simplify_fact
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.indexing import indices
from verify.prove.terms.parts import atoms, compared_numbers, deep_atoms_in, size, unique
from verify.theories.matrices.lengths import length_laws
from verify.theories.matrices.minors import minor_of_three, minor_of_two
from verify.theories.matrices.spaces import Space, spaces
from verify.theories.sums.lifting import about_sums_in
from verify.theories.sums.summing import summed_sign

MOST_VECTORS = 8
MOST_ENTRY_TERMS = 14
MOST_SPACES = 4
MOST_MINOR_TERMS = 700  # once multiplied out


@dataclass
class Gram:
    squares: list[Theorem] = field(default_factory=list)  # of the vectors that occur
    more_squares: list[Theorem] = field(default_factory=list)  # of their sums and differences
    lengths: list[Theorem] = field(default_factory=list)  # facts about norms that are linear in their products
    minors: list[Theorem] = field(default_factory=list)  # Cauchy-Schwarz for the vectors that occur
    basis_minors: list[Theorem] = field(default_factory=list)  # all that holds of a basis of up to three
    bases: list[tuple[Space, dict[Term, Term]]] = field(default_factory=list)  # by the pivot of each basis vector


@extensions.stages(80)
def _learn_inner_products(saturation: Saturation) -> Theorem | None:
    context, thorough = saturation.context, saturation.level.thorough
    if context.style.shifted and not thorough:
        return None  # each shifted range is a space of its own, which makes too many
    statements, gram = saturation.near(), Gram()
    present = deep_atoms_in(statements)
    for space in spaces(context, present)[:MOST_SPACES]:
        context.search.spend(50 * len(statements))
        _add_space(gram, space, present, statements, saturation.focus, thorough)
    if not gram.squares:
        return None
    context.search.trying("squares and Cauchy-Schwarz")
    saturation.in_roots += gram.lengths
    saturation.in_squares += gram.minors
    saturation.multipliers += gram.lengths + gram.more_squares[:12]
    saturation.restatements += [partial(_in_basis, gram, saturation)] if gram.basis_minors else []
    new = saturation.learn(saturation.laws, gram.squares) + saturation.learn(saturation.multiples, gram.lengths)
    saturation.learn(saturation.multiples, gram.more_squares + gram.minors)
    saturation.learn_signs(new)
    return saturation.linear() or about_sums_in(saturation, new)


def _in_basis(gram: Gram, saturation: Saturation, facts: list[Theorem]) -> Problem:
    """Makes the inner products of a basis the unknowns, which are fewer where only differences matter."""
    facts = relevant(facts + gram.basis_minors, saturation.focus)
    renamed, restored = {}, {}
    for space, basis in gram.bases:
        for (first, u), (second, v) in combinations_with_replacement(basis.items(), 2):
            pivot, whole = space.inner(first, second), space.inner(u, v)
            if pivot.op == "sum" and pivot is not whole and pivot not in renamed:
                name = saturation.search.fresh("real")
                renamed[pivot], restored[name] = subtract(name, subtract(whole, pivot)), whole
    has_norms = any(atom.op == "norm" for fact in facts for atom in atoms(fact.conclusion))
    return Problem(facts) if has_norms else Problem(facts, renamed, restored)


def _plain(space: Space, vectors: Iterable[Term]) -> list[Term]:
    """The vectors that are short enough to square, without their scalar factors."""
    plain = unique(space.plain(each) for each in vectors if each is not ZERO)
    return [each for each in plain if len(each.args) <= MOST_ENTRY_TERMS or each.op != "add"]


@fallible
def _add_space(
    gram: Gram, space: Space, present: Sequence[Term], statements: Sequence[Term], focus: Sequence[Term], thorough: bool
) -> None:
    context = space.context
    norms = {atom: entry for atom in present if atom.op == "norm" and (entry := space.array_entry(atom))}
    inside = [atom.args[0] for atom in present if atom.op in ("abs", "reciprocal", "sqrt")]
    forms = [form for number in [*compared_numbers(statements), *inside] if (form := space.form(number))]
    goals = [form for number in compared_numbers(focus) if (form := space.form(number))]
    rows = [row for form in forms for row in form.values()]
    completed = [vector for form in goals + forms[:6] for vector in space.completed_squares(form)]
    written = [each for array in context.search.written_vectors if (each := _written(space, array))]
    basis = _basis([part for row in rows + list(norms.values()) for part in space.constant_parts(row)])
    in_span = [each for each in written if all(_reduced(basis, part) is ZERO for part in space.constant_parts(each))]
    main = _plain(space, [*norms.values(), *in_span, *basis.values()])
    descents = _plain(space, _gradients(space, compared_numbers(focus))) if thorough else []
    gram.squares += _squares(space, unique([*main, *_plain(space, completed)[:MOST_VECTORS], *descents]))
    simple = [each for each in unique([*main, *_plain(space, rows)]) if len(space.constant_parts(each)) == 1]
    combined = [join(u, v) for u, v in combinations(simple[:MOST_VECTORS], 2) for join in (add, subtract)]
    gram.more_squares += _squares(space, _plain(space, [*space.base, *rows[: 3 * MOST_VECTORS], *combined]))
    pairs = list(combinations(main[: MOST_VECTORS if thorough else 5], 2))
    gram.minors += [law for pair in pairs if (law := _minor(space, *pair))]
    gram.lengths += length_laws(space, norms, thorough)
    vectors = list(basis.values())
    gram.bases.append((space, basis))
    gram.basis_minors += _squares(space, vectors)
    subsets = [*combinations(vectors[:5], 2), *(combinations(vectors[:4], 3) if thorough else ())]
    gram.basis_minors += [law for subset in subsets if (law := _minor(space, *subset))]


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
