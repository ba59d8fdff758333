"""Means of powers, exponentials and logarithms of a draw, and that they converge. Each shape calls for one law."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    factors,
    log,
    multiply,
    power,
    reciprocal,
    scale,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import built, function, substitute, total
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import equal, indicator, negate
from verify.kernel.terms import Term, fresh, order
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import is_closed, subterms, unique
from verify.prove.terms.polynomials import divide, exact_quotient, linear_in, part_with
from verify.theories.distributions.draws import WORDS, by_law, draws_in, is_uniform, met, of_one_draw, value_named
from verify.theories.matrices.citing import Citing
from verify.theories.probability.integrability import body_of, reasons, transferred
from verify.theories.probability.outcome import INNER
from verify.theories.probability.rewriting import same_mean
from verify.theories.probability.sizes import combined

Citation = tuple[Any, ...]  # a law's name, and values for its variables
HIGHEST_VECTOR_MOMENT = 4  # that the law about a normal vector gives


class Shape(NamedTuple):
    """A monomial in x. Each part is 0 where its factor is missing."""

    power: Term = ZERO  # x^k
    rest_power: Term = ZERO  # (1 - x)^m
    real_power: Term = ZERO  # exp(c*log(x))
    real_rest_power: Term = ZERO  # exp(d*log(1 - x))
    tilt: Term = ZERO  # exp(t*x)
    bend: Term = ZERO  # exp(s*x^2)
    logs: Term = ZERO  # log(x)^j
    rest_logs: Term = ZERO  # log(1 - x)^l

    def has_only(self, *parts: str) -> bool:
        return all(each is ZERO for name, each in zip(self._fields, self, strict=True) if name not in parts)


def shape_of(monomial: Term, x: Term) -> Shape | None:
    rest = subtract(ONE, x)
    [(below, _)] = summands(reciprocal(rest))
    counted = {x: ("power", 1), reciprocal(x): ("power", -1), below: ("rest_power", -1)}
    counted |= {log(x): ("logs", 1), log(rest): ("rest_logs", 1)}
    exponents = {x: "tilt", multiply(x, x): "bend", log(x): "real_power", log(rest): "real_rest_power"}
    parts = Shape()._asdict()
    for atom, times in factors(monomial):
        if atom in counted:
            name, amount = counted[atom][0], constant(counted[atom][1])
        elif atom.op == "exp" and (moving := part_with(atom.args[0], [x])) in exponents:
            name, amount = exponents[moving], divide(atom.args[0], moving) or ONE
        elif atom.op == "power" and atom.args[0] is x and x not in atom.args[1].free:
            name, amount = "power", atom.args[1]
        else:
            return None
        parts[name] = add(parts[name], scale(amount, times))
    return Shape(**parts)


def _by_recurrence(word: str, shape: Shape, first: tuple[Term, ...], last: tuple[Term, ...], wanted: bool) -> Citation:
    """The law for k gives the value of the next moment, and that the k-th converges."""
    if shape.power is ZERO:
        return f"{word}_transform", *first, *last
    return f"{word}_moments", *first, subtract(shape.power, ONE) if wanted else shape.power, *last


def _citations(draw: Term, monomial: Term, for_its_value: bool) -> Iterator[Citation]:
    x, word, parameters = value_named(draw), WORDS[draw.op], draw.args[1:]
    if x.sort == "int" and monomial.op == "power" and monomial.args[1] is x and x not in monomial.args[0].free:
        yield f"{word}_powers", *parameters, monomial.args[0]
    if word == "poisson" and monomial.op == "log" and not for_its_value:
        yield "poisson_logarithms", *parameters
    if word == "binomial" and not for_its_value:
        yield "binomial_converges", *parameters, as_a_function(monomial, x)
    if (shape := shape_of(monomial, x)) is None:
        if word == "binomial" and for_its_value:
            yield "binomial_sum", *parameters, as_a_function(monomial, x)
        return
    k, m, c, d, t, s, j, l = shape  # noqa: E741
    is_fixed = value_of(k) is not None or not for_its_value
    if word == "normal" and shape.has_only("power", "tilt", "bend") and is_fixed:
        yield _by_recurrence(word, shape, (), (t, s), for_its_value)
    elif word == "normal" and shape.has_only("power"):
        yield from (("normal_power", scale(subtract(k, odd), Fraction(1, 2))) for odd in (ZERO, ONE))
    elif word in ("poisson", "binomial") and shape.has_only("power", "tilt") and is_fixed:
        yield _by_recurrence(word, shape, parameters, (t,), for_its_value)
    elif word == "gamma" and shape.has_only("power", "real_power", "tilt", "logs"):
        yield ("gamma_moments", *parameters, k, c, t) if j is ZERO else ("gamma_logarithms", *parameters, k, c, t, j)
    elif is_uniform(draw) and shape.has_only("power", "real_power", "logs"):
        yield "uniform_logarithms", k, c, j
    elif is_uniform(draw) and shape.has_only("power", "tilt") and is_fixed:
        yield "uniform_transform", k, t
    elif (
        is_uniform(draw)
        and l is not ZERO
        and c is j is ZERO
        and (value_of(k) or 0) >= 0
        and for_its_value
        or word == "beta"
        and t is not ZERO
        and order(parameters[0]) > order(parameters[1])
        and for_its_value
    ):
        yield "beta_reflection", *parameters, as_a_function(monomial, x)
    elif word == "beta" and t is s is ZERO:
        powers = (*parameters, k, m, c, d)
        yield ("beta_moments", *powers) if j is l is ZERO else ("beta_logarithms", *powers, j, l)


def as_a_function(body: Term, x: Term) -> Term:
    """Of a real number. A body that takes only integers is taken at the floor."""
    [real] = fresh(["real"], body.free)
    inner = fallible(substitute)(body, {x: real}) or substitute(body, {x: built("floor", [real])})
    return function([real], inner)


def _slope_in(number: Term, entries: set[Term], place: Term, taken: frozenset[Term]) -> Term | None:
    """For a monomial that is linear in a normal vector: the factor of its entry at a place."""
    outcome = next(iter(entries)).args[0]
    moving = part_with(number, [outcome])
    if moving.op == "centred_normal":
        return multiply(divide(number, moving) or ONE, indicator(equal(moving.args[2], place)))
    if moving.op != "sum":
        return None
    ranges, [body] = opened(moving, taken | number.free)
    inner = _slope_in(body, entries, place, taken | {each.variable for each in ranges})
    return inner and multiply(divide(number, moving) or ONE, total(ranges, inner))


def _citations_for_a_vector(monomial: Term, outcome: Term) -> Iterator[Citation]:
    entries = {each for each in draws_in(monomial) if each.args[0] is outcome}
    if {(each.op, *each.args[1:2]) for each in entries} != {("centred_normal", *next(iter(entries)).args[1:2])}:
        return
    array = next(iter(entries)).args[1]
    size, spread, powers = array.limits[1], function(array.bound, array.args[0]), dict(factors(monomial))
    if all(atom in entries for atom in powers) and sum(powers.values()) <= HIGHEST_VECTOR_MOMENT:
        places = [atom.args[2] for atom, times in powers.items() for _ in range(int(times))]
        yield "normal_vector_moments", size, spread, *(places * HIGHEST_VECTOR_MOMENT)[:HIGHEST_VECTOR_MOMENT]
    elif all(atom.op == "exp" for atom in powers):
        [place] = fresh(["int"], monomial.free)
        slopes = [_slope_in(atom.args[0], entries, place, monomial.free | {place}) for atom in powers]
        if all(slopes):
            tilt = add(*[scale(slope or ZERO, times) for slope, times in zip(slopes, powers.values(), strict=True)])
            yield "normal_vector_transform", size, function([place], tilt), spread


def _laws_for(context: Context, monomial: Term, outcome: Term, for_its_value: bool) -> Iterator[Theorem]:
    if found := of_one_draw(monomial, outcome):
        citations = _citations(*found, for_its_value)
    elif any(each.args[0] is outcome for each in draws_in(monomial)):
        citations = _citations_for_a_vector(monomial, outcome)
    else:
        return
    for name, *values in citations:
        laws = by_law(context, name, *values)
        yield from laws
        if laws and name == "normal_vector_transform":
            yield from _of_some_entries(context, substitute(monomial, {outcome: INNER}), laws)


def _of_some_entries(context: Context, monomial: Term, laws: list[Theorem]) -> Iterator[Theorem]:
    """The law sums over all entries, and the monomial may have only a block of them."""
    converges, value = [next(law for law in laws if law.conclusion.op == op) for op in ("expect_converges", "eq")]
    whole = body_of(converges)
    if whole is not monomial and (step := simplify(context, subtract(whole, monomial))) and step[0] is ZERO:
        yield transferred(context, whole, monomial, converges, step[1])
        same = equal(mean(INNER, monomial), mean(INNER, whole))
        known = solve(value.conclusion.args[0], mean(INNER, whole)) or ZERO
        moved = restate(same, *same_mean(context, whole, monomial, (), step[1]))
        yield context.search.obvious(equal(mean(INNER, monomial), known), value, moved)


def solved_for(context: Context, atom: Term, law: Theorem) -> Step | None:
    """The atom's value, from an equation that is linear in it."""
    parts = linear_in(law.conclusion.args[0], atom) if law.conclusion.op == "eq" else None
    if parts is None or (nonzero := met(context, negate(equal(parts[0])))) is None:
        return None
    inverse = reciprocal(parts[0])
    value = scale(multiply(parts[1], inverse), -1)
    if value_of(inverse) is not None:
        return value, law
    cancels = restate(equal(multiply(parts[0], inverse), ONE), rules.reciprocal_law(parts[0]), nonzero)
    multiples = rules.times_zero(law, inverse), rules.times_zero(cancels, atom)
    return value, context.search.obvious(equal(atom, value), *multiples)


@extensions.rewrites("expect")
@fallible
def _value_of_a_moment(context: Context, atom: Term) -> Step | None:
    if not draws_in(atom):
        return None
    [outcome] = fresh(["real"], atom.free)  # a parameter may be drawn at INNER
    laws = _laws_for(context, opened_at(outcome, atom)[0], outcome, for_its_value=True)
    return next(filter(None, (solved_for(context, atom, law) for law in laws)), None)


@reasons(5)
def _moment_converges(context: Context, monomial: Term) -> Theorem | None:
    for law in _laws_for(context, monomial, INNER, for_its_value=False):
        factor = exact_quotient(monomial, body_of(law))
        if factor and value_of(factor) is not None:
            return combined((factor, body_of(law), law))
    return None


def _as_means(context: Context, whole: Term) -> Iterator[Theorem]:
    """A sum over the masses of a binomial distribution."""
    ranges, [body] = opened(whole, context.variables)
    x, count = ranges[0].variable, ranges[0].high
    for chance in (atom.args[0] for atom, _ in factors(body) if atom.op == "power" and atom.args[1] is x):
        misses = power(subtract(ONE, chance), subtract(count, x))
        if rest := divide(body, multiply(built("binomial", [count, x]), power(chance, x), misses)):
            yield from by_law(context, "binomial_sum", count, chance, as_a_function(rest, x))


@extensions.groundwork(7)
def _sums_of_masses(goal: Goal, _: Prove) -> list[Theorem]:
    sums = [part for part in subterms(goal.statement) if part.op == "sum" and len(part.bound) == 1 and is_closed(part)]
    sums = [each for each in sums if any(atom.op == "binomial" for atom, _ in factors(each.args[0]))]
    return [law for each in sums for law in _as_means(goal.context(), each)]


@extensions.groundwork(4)
def _definite_spreads(goal: Goal, prove: Prove) -> list[Theorem]:
    """A distribution's need says this only under the ranges and conditions that it stands under."""
    draws = [draw for each in goal.known for draw in draws_in(each.conclusion) if draw.op == "centred_normal"]
    needs = unique(built("pd", [draw.args[1]]) for draw in draws if is_closed(draw.args[1]))
    missing = [each for each in needs if all(each is not fact.conclusion for fact in goal.known)]
    if not missing or goal.statement.op == "pd":
        return []
    own = Citing(goal.part(goal.statement, [each for each in goal.known if not draws_in(each.conclusion)]), prove)
    for each in missing:
        own.learn(goal.search.linear(each, goal.known) or own.met(each))
    return own.found
