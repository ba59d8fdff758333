"""Means over a part of a draw's values. Every condition on the draw x is brought to the form x >= c or x = c."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    factors,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import function, substitute
from verify.kernel.expectations import mean
from verify.kernel.formulas import at_least, choose, compare, equal, greater, indicator, negate
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem, assume, discharge, rewrite
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, detach, restate
from verify.prove.terms.parts import is_closed, subterms
from verify.prove.terms.polynomials import divide, linear_in
from verify.theories.distributions.draws import WORDS, by_law, draws_in, is_uniform, met, of_one_draw, value_named
from verify.theories.distributions.moments import Citation, shape_of, solved_for
from verify.theories.distributions.supports import avoided
from verify.theories.probability.outcome import INNER, parts_of_mean
from verify.theories.probability.rewriting import same_mean, step_by

MOST_POINTS = 12  # that are taken off a tail one at a time; a longer head stays a sum


def _root(number: Term, draw: Term) -> tuple[Term, Term] | None:
    """The slope of a number that is linear in the draw, and where it vanishes."""
    parts = linear_in(number, draw)
    return parts and (parts[0], scale(multiply(parts[1], reciprocal(parts[0])), -1))


def _without_a_size(context: Context, body: Term, draw: Term) -> Step | None:
    for atom in subterms(body):
        if atom.op == "abs" and is_closed(atom) and linear_in(inner := atom.args[0], draw):
            return _split(context, body, at_least(inner), atom, (inner, scale(inner, -1)), rules.abs_law(inner))
    return None


def _split(
    context: Context, body: Term, condition: Term, atom: Term, values: tuple[Term, Term], *laws: Theorem
) -> Step:
    """The body, with the atom's value where the condition holds and where it does not."""
    sides = [substitute(body, {atom: value}) for value in values]
    new, proofs = choose(condition, *sides), []
    for said, value, setting in zip((condition, negate(condition)), values, (ONE, ZERO), strict=True):
        there = context.search.obvious(equal(atom, value), assume(said), *laws)
        is_set = context.search.obvious(equal(indicator(condition), setting), assume(said))
        reasons = rewrite(body, {atom: (value, there)}), rules.times_zero(is_set, subtract(*sides))
        proofs.append(discharge(said, context.search.obvious(equal(body, new), *reasons)))
    return new, restate(equal(body, new), *proofs)


def _without_an_inner_switch(context: Context, body: Term, draw: Term) -> Step | None:
    """One that stands inside a function, as from a `max` in an `exp`."""
    inner = [part for atom, _ in factors(body) for each in atom.args for part in subterms(each)]
    for atom in inner:
        if atom.op == "indicator" and is_closed(atom) and draw in subterms(atom) and not atom.args[0].switched:
            return _split(context, body, atom.args[0], atom, (ONE, ZERO))
    return None


def _plain_switch(context: Context, switch: Term, draw: Term) -> Step | None:
    search, said = context.search, switch.args[0]
    if said.op not in ("ge", "eq") or (line := _root(said.args[0], draw)) is None:
        return None
    slope, point = line
    if value_of(slope) is None:
        for way in (1, -1):
            if sign := met(context, greater(scale(slope, way))):
                new = indicator(compare(said.op, scale(subtract(draw, point), way)))
                return new, search.obvious(equal(switch, new), sign, rules.reciprocal_law(slope))
        return None
    if said.op == "ge" and (value_of(slope) or 0) > 0:
        return None
    if draw.sort == "int":
        new = subtract(ONE, indicator(at_least(draw, add(point, ONE))))
        return (new, search.obvious(equal(switch, new))) if said.op == "ge" and point.sort == "int" else None
    new = ZERO if said.op == "eq" else subtract(ONE, indicator(at_least(draw, point)))
    proof = avoided(context, draw, point)
    return (new, search.obvious(equal(switch, new), proof)) if proof else None


def _cuts(body: Term, draw: Term, op: str) -> list[tuple[Term, Term]]:
    """The body's factors that say x >= c, or x = c, each with its c."""
    switches = [atom for atom, _ in factors(body) if atom.op == "indicator" and atom.args[0].op == op]
    lines = [(each, _root(each.args[0].args[0], draw)) for each in switches]
    return [(each, line[1]) for each, line in lines if line and each.args[0] is compare(op, subtract(draw, line[1]))]


def _with_fewer_cuts(context: Context, body: Term, draw: Term) -> Step | None:
    search, cuts = context.search, _cuts(body, draw, "ge")
    for switch, point in _cuts(body, draw, "eq"):
        if switch is not body and fits(point.sort, draw.sort):  # the other factors are taken at the point
            rest = divide(body, switch) or ONE
            there = substitute(rest, {draw: point})
            same = (
                rules.times_zero(rewrite(rest, {draw: (point, assume(switch.args[0]))}), switch)
                if rest is not there
                else None
            )
            off = rules.times_zero(search.obvious(equal(switch), assume(negate(switch.args[0]))), subtract(rest, there))
            new = multiply(switch, there)
            cases = zip((switch.args[0], negate(switch.args[0])), (same, off), strict=True)
            return new, restate(equal(body, new), *[discharge(said, proof) for said, proof in cases if proof])
    if len(cuts) > 1:
        (first, one), (second, other) = cuts[:2]
        pair, reasons = multiply(first, second), []
        new = choose(at_least(one, other), first, second)
        for switch, gap in ((first, subtract(one, other)), (second, subtract(other, one))):
            if order := met(context, at_least(gap)):
                new, reasons = switch, [order]
        rest = divide(body, pair) or ONE
        return multiply(rest, new), rules.times_zero(search.obvious(equal(pair, new), *reasons), rest)
    for switch, point in cuts if draw.sort == "int" else ():
        if 0 < (value_of(point) or 0) <= MOST_POINTS:
            before = subtract(point, ONE)
            new = subtract(indicator(at_least(draw, before)), indicator(equal(draw, before)))
            return replaced(body, {switch: (new, search.obvious(equal(switch, new)))})
    return None


def _plainer(context: Context, body: Term, draw: Term) -> Step | None:
    switches = [atom for atom, _ in factors(body) if atom.op == "indicator"]
    return (
        _without_a_size(context, body, draw)
        or _without_an_inner_switch(context, body, draw)
        or replaced(body, {each: _plain_switch(context, each, draw) for each in switches})
        or _with_fewer_cuts(context, body, draw)
    )


def _citations(body: Term, draw: Term) -> Iterator[Citation]:
    word, parameters, x = WORDS[draw.op], draw.args[1:], value_named(draw)
    for _, point in _cuts(body, draw, "eq") if draw.sort == "int" else ():
        yield f"{word}_mass", *parameters, point
    for switch, point in _cuts(body, draw, "ge")[:1]:
        rest = substitute(divide(body, switch) or ONE, {draw: x})
        if is_uniform(draw):
            yield "uniform_tail", point, function([x], rest)
        elif word == "gamma" and parameters[0] is ONE:
            yield "exponential_tail", parameters[1], point, function([x], rest)
        elif word == "poisson" and rest is ONE:
            yield "poisson_tail", *parameters, point
        elif word == "normal" and (shape := shape_of(rest, x)) and shape.has_only("power", "tilt"):
            if (value_of(shape.power) or 0) > 0:
                yield "normal_tail_moments", subtract(shape.power, ONE), shape.tilt, point
            elif shape.tilt is not ZERO:
                yield "normal_tail_transform", shape.tilt, point
            elif rest is ONE and (point is ZERO or next(iter(summands(point)))[1] < 0):
                yield "normal_tail_symmetry", point


@extensions.rewrites("expect")
@fallible
def _over_a_part(context: Context, atom: Term) -> Step | None:
    if not draws_in(atom) or INNER in atom.free or (found := of_one_draw(body := parts_of_mean(atom)[0])) is None:
        return None
    if step := _plainer(context, body, found[0]):
        return step_by(context, atom, mean(INNER, step[0]), *same_mean(context, body, step[0], (), step[1]))
    laws = (law for name, *values in _citations(body, found[0]) for law in by_law(context, name, *values))
    return next(filter(None, (solved_for(context, atom, law) for law in laws)), None)


@extensions.lemmas("expect")
def _bounds_on_a_normal_tail(context: Context, atom: Term) -> list[Theorem]:
    body = parts_of_mean(atom)[0]
    draws = [each for each in draws_in(body) if each.op == "standard_normal" and body.op == "indicator"]
    points = [scale(point, way) for draw in draws for _, point in _cuts(body, draw, "ge") for way in (1, -1)]
    laws = [law for point in points for law in by_law(context, "normal_tail_bounds", point)]
    return [simplify_fact(context, _past_its_condition(context, law)) for law in laws]


def _past_its_condition(context: Context, law: Theorem) -> Theorem:
    proof = met(context, law.conclusion.args[0]) if law.conclusion.op == "implies" else None
    return detach(law, proof) if proof else law
