"""Means of random terms that read draws, and whether a term has a named distribution."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce

from verify.language.tree.chance import OUTCOME
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.outcomes import Outcome, Read, over_outcomes, present, through_draws
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical
from verify.theories.distributions.values.affine import (
    Affine,
    as_affine,
    covariance,
    has_law,
    open_draw,
    slopes_of,
    told_by,
)
from verify.theories.distributions.values.areas import Diverges
from verify.theories.distributions.values.named import Body, Named, NormalVector

HIGHEST_MOMENT = 4  # a mixture of normals first differs there from a normal


def averaged(at: Interpreter, env: Environment, read: Read) -> Value:
    """Over the draws that the outcome leaves open. It may raise Diverges."""
    return through_draws(at, env, read, lambda _, named, body: named.mean(body))


def averaged_given(at: Interpreter, forms: Sequence[Scalar], here: Outcome, env: Environment, read: Read) -> Value:
    """As `averaged`, given that some affine forms have the values that they have `here`."""
    outcome, sources = present(env), {entry.source: entry.named for form in forms for entry in slopes_of(form)}

    def at_draws(draws: dict[int, Value]) -> Value:
        return averaged(at, env.bind(OUTCOME, Outcome(outcome.faces, outcome.chance, draws)), read)

    actual = {source: here.draw(source) for source in sources}
    if told_by(forms) is not None:
        return at_draws(actual)
    directions = _uncorrelated(forms)

    def afresh(draws: dict[int, Value]) -> Value:
        """Normal draws have the conditional distribution once they are moved until the forms have those values."""
        if waiting := [each for each in sources if each not in draws]:
            return sources[waiting[0]].mean(lambda value: afresh(draws | {waiting[0]: value}))
        moved = dict(draws)
        for form, variance in directions:
            gap = scalars.divide(form.linear_part(actual) - form.linear_part(draws), variance)
            for source, named in sources.items():
                along = values.each(partial(covariance, form), open_draw(source, named, form.rank))
                moved[source] = values.add(moved[source], values.scale(gap, along))
        return at_draws(moved)

    return afresh({})


def _uncorrelated(forms: Sequence[Scalar]) -> list[tuple[Affine, Scalar]]:
    """Forms that tell the same, with their variances."""
    found: list[tuple[Affine, Scalar]] = []
    for form in forms:
        if not all(entry.is_normal for entry in slopes_of(form)):
            raise Undecided("a condition tells a part of what is drawn")
        for earlier, variance in found:
            form = form - earlier * scalars.divide(covariance(form, earlier), variance)
        found += [(form, variance)] if scalars.sign(variance := covariance(form, form)) else []
    return found


def expected(at: Interpreter, env: Environment, read: Read) -> Value:
    parts = over_outcomes(at, env, lambda inner: averaged(at, inner, read))
    return reduce(at.add, [values.scale(outcome.chance, value) for outcome, value in parts])


def is_distributed(at: Interpreter, env: Environment, read: Read, named: Named) -> Logical:
    if (masses := named.masses()) is not None:

        def hits(inner: Environment) -> Array:
            value = read(inner)
            return Array(tuple(at.select(at.equal_numbers(value, each), lambda: 1, int) for each, _ in masses))

        return at.equal(expected(at, env, hits), Array(tuple(mass for _, mass in masses)))
    with suppress(Undecided):
        found = [value for _, value in over_outcomes(at, env, lambda inner: as_affine(at, inner, read))]
        if not any(isinstance(entry, Affine) for value in found for entry in values.entries(value)):
            return False  # it has finitely many values
        if all(has_law(at, value, named) for value in found):
            return True
    count = len(named.parameters[0].items) if isinstance(named, NormalVector) else 1
    for moment in _moments(count):
        with suppress(Undecided):
            try:
                if scalars.sign(expected(at, env, partial(_then, read, moment)) - named.mean(moment)):
                    return False
            except Diverges:  # each named distribution has all its moments
                return False
    raise Undecided("two distributions are not told apart by their first moments")


def _then(read: Read, body: Body, env: Environment) -> Value:
    return body(read(env))


def _moments(count: int) -> Iterator[Callable[[Value], Scalar]]:
    for degree in range(1, HIGHEST_MOMENT + 1):
        yield from (partial(monomial, each) for each in itertools.combinations_with_replacement(range(count), degree))


def monomial(places: Sequence[int], value: Value) -> Scalar:
    entries = list(values.entries(value))
    return math.prod(entries[place] for place in places)
