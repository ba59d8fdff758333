"""Takes determinants apart: products, multiples, triangles, blocks, low-rank updates and small fixed sizes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, multiply, reciprocal, subtract, value_of
from verify.kernel.binders import built
from verify.kernel.formulas import equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.lemmas.enriching import Round
from verify.prove.rewriting.simplify import simplified, simplify, simplify_fact
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, detach, restate, split
from verify.prove.terms.parts import atoms, subterms, unique
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.blocks.cutting import quarters
from verify.theories.matrices.citing import Citing, as_array, matrices_under, plainly, stated, turned_array
from verify.theories.matrices.inverses import is_pieced
from verify.theories.matrices.normalising import Algebra
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import ROW, Axis, Polynomial
from verify.theories.sums.ranges import Style

MOST_EXPANDED = 4  # rows of a matrix whose determinant is written out
MOST_PAIRED = 5  # matrices, of which each two are multiplied
ONE_ROW = (ONE, ONE)
_OF_BLOCKS = ("det_of_block_triangle", "det_by_first_block", "det_by_last_block")


def _det(matrix: Term) -> Term:
    return built("det", [matrix])


def _by_simplifying(context: Context, condition: Term) -> Theorem | None:
    step = simplify(context, condition)
    return (
        shows(context, condition)
        or (step and (proof := shows(context, step[0])) and restate(condition, proof, step[1]))
        or None
    )


def _factors(polynomial: Polynomial, axis: Axis) -> Iterator[tuple[Polynomial, Polynomial]]:
    """Two square matrices whose product it is: a common beginning or end of its words, and the rest."""
    first = next(iter(polynomial), ())
    for cut in range(1, len(first) + (len(polynomial) > 1)):
        if first[cut - 1].columns == axis and all(word[:cut] == first[:cut] for word in polynomial):
            yield {first[:cut]: ONE}, {word[cut:]: number for word, number in polynomial.items()}
        if first[-cut].rows == axis and all(word[-cut:] == first[-cut:] for word in polynomial):
            yield {word[:-cut]: number for word, number in polynomial.items()}, {first[-cut:]: ONE}


def _common_number(polynomial: Polynomial) -> Iterator[tuple[Term, Polynomial]]:
    """One that leaves the first word of the polynomial bare, if it leaves each word so."""
    numbers = unique(polynomial.values())
    if len(numbers) == 1 and numbers[0] is not ONE:
        yield numbers[0], dict.fromkeys(polynomial, ONE)


def _equations(context: Context, matrix: Term) -> Iterator[Theorem | None]:
    """Each gives its determinant by those of simpler matrices."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    rows = value_of(matrix.limits[1])
    is_diagonal = all(each.is_diagonal for word in polynomial for each in word)
    if rows == 1:
        yield plainly("det_of_one_entry", context, A=matrix)
    for number, rest in _common_number(polynomial):
        yield plainly("det_of_multiple", context, A=as_array(rest, axis, axis), c=number)
    if is_diagonal:
        yield stated("det_of_triangle", context.search, lambda each: _by_simplifying(context, each), A=matrix)
    for left, right in _factors(polynomial, axis):
        yield plainly("det_of_product", context, A=as_array(left, axis, axis), B=as_array(right, axis, axis))
    for (only, *others), _ in polynomial.items() if len(polynomial) == 1 and not is_diagonal else ():
        if not others and only.transposed.rank < only.rank:
            yield plainly("det_of_transpose", context, A=as_array({(only.transposed,): ONE}, axis, axis))
        elif not others and only.entry.op == "inverse":
            yield plainly("det_of_inverse", context, A=only.entry.args[0])
        elif not others and only.entry.op == "matrix_power":
            yield plainly("det_of_power", context, A=only.entry.args[0], k=only.entry.args[1])
    if rows and 1 < rows <= MOST_EXPANDED:
        law = plainly("det_by_first_row", context, A=matrix, n=subtract(matrix.limits[1], ONE))
        yield law and _written_out(context, law)


def _written_out(context: Context, law: Theorem) -> Theorem:
    sums = [part for part in atoms(law.conclusion) if part.op == "sum"]
    step = replaced(law.conclusion, {whole: Style(written_out=MOST_EXPANDED)(context, whole) for whole in sums})
    return restate(step[0], law, step[1]) if step else law


@extensions.rewrites("det")
def _taken_apart(context: Context, atom: Term) -> Step | None:
    for law in filter(None, _equations(context, atom.args[0])):
        value = solve(law.conclusion.args[0], atom) if law.conclusion.op == "eq" else None
        if value and atom not in subterms(value):
            return value, law
    return None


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
        elif met := _by_simplifying(context, part.conclusion.args[0]):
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


@extensions.groundwork(40)
def _invertible_or_not(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    if not (matrices := matrices_under(own.statements(), "det")):
        return []
    for matrix in matrices:
        law = own.law_at_hand("invertible_iff_det", A=matrix)
        about = [fact for said, fact in own.known.items() if _det(matrix) in atoms(said)]
        own.learn(law, law and about and goal.search.linear(calculus.invertible(matrix), [law, *about]) or None)
        if any(part.op == "prod" for part in subterms(goal.statement)) and matrix.args[0].op == "apply":
            own.learn(own.law("det_of_triangle", A=matrix) or own.law("det_of_triangle", A=turned_array(matrix)))
        for rest in _beside_updates(matrix):
            own.met(calculus.invertible(rest))
    for matrix in matrices_under([each for each in own.known if each.op == "invertible"], "invertible"):
        own.learn(*own.following(own.law_at_hand("invertible_iff_det", A=matrix)))
    return own.laid()


def _beside_updates(matrix: Term) -> Iterator[Term]:
    """A multiple of the identity, where that is one of two words."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    if len(polynomial) == 2 and () in polynomial and max(map(len, polynomial)) > 1:
        yield as_array({(): polynomial[()]}, axis, axis)


def _matrix_in(statement: Term) -> Term | None:
    """That it says to be invertible, or not."""
    said = negate(statement) if statement.op == "not" else statement
    return said.args[0] if said.op == "invertible" else None


@extensions.reductions(5)
def _if_pieced(goal: Goal) -> Iterator[Strategy]:
    if (matrix := _matrix_in(goal.statement)) and is_pieced(matrix):
        yield _by_determinant


@extensions.strategies(12)
def _by_determinant(goal: Goal, prove: Prove) -> Theorem | None:
    if (matrix := _matrix_in(goal.statement)) is None:
        return None
    law, vanishes = Citing(goal, prove).law_at_hand("invertible_iff_det", A=matrix), equal(_det(matrix))
    proof = law and prove(goal.leaf(vanishes if goal.statement.op == "not" else negate(vanishes)))
    return restate(goal.statement, law, proof) if law and proof else None


@extensions.splits(25)
def _invertible_or_singular(context: Context, parts: list[Term]) -> Iterator[Term]:
    return (calculus.invertible(part.args[0]) for part in parts if part.op == "det")
