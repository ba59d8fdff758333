"""States that semidefinite forms are not negative, at the vectors and the matrices that a problem suggests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, groupby, islice
from itertools import product as pairs_of
from operator import attrgetter
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, constant, factors, multiply, summands, value_of
from verify.kernel.binders import built, function, total
from verify.kernel.formulas import at_least, equal
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import detach, restate, split
from verify.prove.terms.parts import is_elementary, monomials, unique
from verify.theories.matrices.citing import as_array, plainly, stated
from verify.theories.matrices.relations import algebra_of
from verify.theories.matrices.spelling import axes_of, readings, spelt_array
from verify.theories.matrices.words import (
    ROW,
    Axis,
    Polynomial,
    entry_in,
    product,
    ranges_of,
    unit_vector,
)
from verify.theories.spectra.vectors import MOST_PAIRED, Problem, axis_of, is_plain

MOST_LEMMAS = {1: 16, 2: 40, 3: 80}  # by the level of effort, which is also how many new sums a lemma may have
MOST_LISTED = 4  # rows of a matrix at each of whose unit vectors its form is stated
STEPS_FOR_A_PROVED_PAIR = 250


class Form(NamedTuple):
    polynomial: Polynomial
    axis: Axis
    matrix: Term | None = None  # none for the identity


class Lemma(NamedTuple):
    form: Form
    vector: Polynomial
    new: Polynomial  # the part of its value that the problem does not have

    is_whole: bool  # it has just the sums of a number that the goal compares

    @property
    def rank(self) -> tuple[int, bool]:
        return (0, False) if self.is_sure or self.is_whole else (len(self.new), len(self.vector) > 1)

    @property
    def is_sure(self) -> bool:
        """The rules may have rewritten every trace of such a form out of the problem."""
        return self.form.matrix is not None and is_plain(self.vector)


def _listed(axis: Axis) -> list[Polynomial]:
    rows = value_of(axis[1]) if axis else None
    return (
        [{unit_vector(constant(row), axis): ONE} for row in range(1, int(rows) + 1)]
        if rows and rows <= MOST_LISTED
        else []
    )


@extensions.stages(35)
def _learn_forms(saturation: Saturation) -> Theorem | None:
    context = saturation.context
    definite = [said.args[0] for said in context.facts if said.op == "psd"]
    if not definite and not (
        algebra_of(context).alphabet and any(each.op in ("ge", "gt") for each in saturation.focus)
    ):
        return None
    context.search.trying("semidefinite forms")
    problem = Problem(saturation, definite)
    forms = [Form(spelt_array(each), axes_of(each)[0], each) for each in definite]
    plain = [Form({(): ONE}, axis) for axis in unique(word[0].rows for word in problem.ends)]
    saturation.learn(saturation.laws, _simpler(context, _traces(problem, forms)))
    for _, alike in groupby(_chosen(problem, forms + plain, saturation.level.number), attrgetter("rank")):
        saturation.learn(saturation.laws, [law for each in alike for law in _at(context, each.form, each.vector) or ()])
        saturation.learn_signs(saturation.focus)
        if proof := saturation.linear():
            return proof
    if (
        saturation.level.thorough
        or any(map(_multiplies_sums, saturation.near()))
        or any(_listed(each.axis) for each in forms)
    ):
        minors = _minors(problem, forms + plain if saturation.level.thorough else forms)
        saturation.learn(saturation.laws, _simpler(context, islice(minors, MOST_LEMMAS[1])))
    return None


def _multiplies_sums(statement: Term) -> bool:
    """Or takes the root of one, or sets one to 0: Cauchy-Schwarz has something to say there."""
    return any(
        sum(e for atom, e in factors(each) if atom.op in ("sum", "apply")) > 1
        or each.op == "sqrt"
        or statement is equal(each)
        for each in monomials(statement)
    )


def _chosen(problem: Problem, forms: Sequence[Form], level: int) -> list[Lemma]:
    """The likeliest first, each once."""
    found: dict[object, Lemma] = {}
    vectors = problem.vectors()
    for form in forms:
        own = [each for each in vectors if axis_of(each) == form.axis]
        own += [*(_listed(form.axis) if form.matrix else ()), *problem.pairs(form.polynomial, form.axis)]
        is_inverse = form.matrix is not None and form.matrix.args[0].op == "inverse"
        repeats = is_inverse and any(form.matrix and other.matrix is form.matrix.args[0].args[0] for other in forms)
        for vector in filter(is_plain, own) if repeats else own:
            value = problem.value(vector, form.polynomial, vector)
            lemma = Lemma(form, vector, problem.new_in(value), set(value) in problem.compared)
            if value and (
                lemma.is_sure or (len(lemma.new) <= level and len(lemma.new) < len(value) + (len(vector) == 1))
            ):
                found.setdefault((form.matrix, frozenset(value.items())), lemma)
    return sorted(_useful(list(found.values())), key=attrgetter("rank"))[: MOST_LEMMAS[level]]


def _useful(lemmas: list[Lemma]) -> list[Lemma]:
    """A sum that the problem does not have must cancel, so some lemma must hold it with the other sign."""

    def signs(number: Term) -> set[bool]:
        return {weight > 0 for _, weight in summands(number)}

    offered = {(word, sign) for each in lemmas for word, number in each.new.items() for sign in signs(number)}
    kept = [
        each
        for each in lemmas
        if each.is_sure
        or all(any((word, not sign) in offered for sign in signs(number)) for word, number in each.new.items())
    ]
    return kept if len(kept) == len(lemmas) else _useful(kept)


@fallible
def _at(context: Context, form: Form, vector: Polynomial) -> list[Theorem]:
    context.search.spend(STEPS_FOR_A_PROVED_PAIR * len(vector) ** 2 * len(form.polynomial))
    entry, rows = entry_in(vector), ranges_of((ROW, form.axis))
    if form.matrix is None:
        square = multiply(entry, entry)
        return [
            simplify_fact(
                context, restate(at_least(total(rows, square)), rules.sum_sign(rows, square, rules.square(entry)))
            )
        ]
    found = []
    for kind in ("psd", "pd") if is_plain(vector) else ("psd",):
        fact = context.facts.get(built(kind, [form.matrix]))
        if fact and (law := plainly(f"{kind}_definition", context, A=form.matrix)):
            [general] = [each for each in split(detach(split(law)[0], fact)) if not is_elementary(each.conclusion)]
            found.append(simplify_fact(context, instantiate(general, function([ROW], entry))))
    return found


def _simpler(context: Context, laws: Iterable[Theorem | None]) -> list[Theorem]:
    return [simplify_fact(context, law) for law in laws if law]


def _minors(problem: Problem, forms: Sequence[Form]) -> Iterator[Theorem | None]:
    """Cauchy-Schwarz under each form."""
    context = problem.context
    for polynomial, axis, matrix in forms:
        ends = [each for each in problem.single()[:MOST_PAIRED] if axis_of(each) == axis]
        for u, v in combinations([*_listed(axis), *ends], 2):
            values = (problem.value(a, polynomial, b) for a, b in ((u, u), (u, v), (v, v)))
            if (matrix and _listed(axis)) or not any(map(problem.new_in, values)):
                x, y, a = as_array(u, axis, None), as_array(v, axis, None), matrix or as_array(polynomial, axis, axis)
                yield stated("semidefinite_cauchy_schwarz", context.search, partial(_known, context), A=a, x=x, y=y)


def _traces(problem: Problem, forms: Sequence[Form]) -> Iterator[Theorem | None]:
    """The trace of ZᵀAZB, for forms A and B and a short word Z."""
    context = problem.context
    may_cancel = any(entry.op == "inverse" for entry in problem.alphabet)
    longest = max(map(len, problem.traces), default=0) + 2 * may_cancel
    short = unique(way[:cut] for word in problem.traces for way in readings(word) for cut in (1, 2))
    for first, word in pairs_of(forms if problem.traces else (), [(), *short]):
        axis = word[-1].columns if word else first.axis
        fitting = [each for each in (*forms, Form({(): ONE}, axis)) if each.axis == axis]
        for second in fitting if not word or word[0].rows == first.axis else ():
            length = 2 * len(word) + sum(max(map(len, each.polynomial), default=0) for each in (first, second))
            if length > longest:
                continue
            value = problem.value({word: ONE}, first.polynomial, product({word: ONE}, second.polynomial))
            if all(each in problem.present or not each for each in value):
                a, b = [each.matrix or as_array(each.polynomial, axis, axis) for each in (first, second)]
                z = as_array({word: ONE}, first.axis, axis)
                yield stated("trace_of_semidefinite_product", context.search, partial(_known, context), A=a, B=b, Z=z)


def _known(context: Context, statement: Term) -> Theorem | None:
    if statement.op != "psd" or statement in context.facts:
        return shows(context, statement)
    return plainly("identity_is_definite", context, n=statement.args[0].limits[1])
