"""The Gaussian, Gamma and Beta integrals: reads their parameters off a body, and moves its domain to theirs."""

from __future__ import annotations

from verify.kernel.arithmetic import ONE, ZERO, add, constant, exp, log, reciprocal, scale, subtract, value_of
from verify.kernel.binders import substitute
from verify.kernel.formulas import equal
from verify.kernel.integrals import CONVERGENCES, FAR_LEFT, FAR_RIGHT, Domain, at
from verify.kernel.terms import Term
from verify.language.theory.laws import laws
from verify.prove.facts.generic import cited
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import all_conjuncts, deep_atoms
from verify.theories.integrals.changing import by_a_change, changed, stretched
from verify.theories.integrals.cutting import in_two
from verify.theories.integrals.evaluating import Found, as_a_combination, by_equal_body, methods
from verify.theories.integrals.shapes import HALF, Product, as_a_binomial, as_a_product, quotient
from verify.theories.integrals.working import Work, coefficients
from verify.theories.limits.terms import by_moving_part

LINE, HALF_LINE, UNIT = (*FAR_LEFT, *FAR_RIGHT), (*at(ZERO), *FAR_RIGHT), (*at(ZERO), *at(ONE))


def by_a_law(work: Work, domain: Domain, body: Term, name: str, *values: Term, which: int = 0) -> Found | None:
    """By that one of the law's integrals. Its body may differ by a fixed power of e, and in its form."""
    law, given = laws()[name], dict(zip(laws()[name].variables.values(), values, strict=True))
    if (met := work.met(cited(name)(*values))) is None:
        return None
    whole = substitute([each for each in all_conjuncts(law.parts[1]) if each.op in CONVERGENCES][which], given)
    own, value = substitute(whole.args[0], {whole.bound[0]: domain.point}), substitute(law.equations[which][1], given)
    known = Found(value, restate(whole, met), restate(equal(domain.integral(own), value), met))
    [(moving, fixed)] = by_moving_part(own, domain.point).items()
    if fixed is not ONE:
        known = as_a_combination(work, domain, [(own, reciprocal(fixed), known)])
    if moving is body:
        return known
    same = work.inside(domain).show(equal(body, moving))
    return by_equal_body(work, domain, body, (moving, same), known) if same else None


def _product(domain: Domain, body: Term) -> Product | None:
    own = as_a_product(body, domain.point) if domain.is_a_line and body.op != "add" else None
    return own if own and own.others is ONE else None


def _shape(work: Work, own: Product, point: Term, degree: Term) -> Term:
    return simplified(work.context, quotient(add(own.bases.get(point, ZERO), ONE), degree))


@methods(25)
def _gaussian(work: Work, domain: Domain, body: Term) -> Found | None:
    own = _product(domain, body) if domain.where == LINE else None
    curve = own and own.bases.keys() <= {domain.point} and coefficients(own.exponent, domain.point)
    if not own or not curve or len(curve) != 3:
        return None
    a, b, degree = scale(curve[2], -1), curve[1], own.bases.get(domain.point, ZERO)
    if degree is ZERO:
        return by_a_law(work, domain, body, "gaussian_integral", a, b)
    is_natural = degree.sort == "int" and (value_of(degree) or 0) > 0
    return (
        by_a_law(work, domain, body, "gaussian_integral_of_powers", a, b, subtract(degree, ONE)) if is_natural else None
    )


@methods(25)
def _gaussian_wave(work: Work, domain: Domain, body: Term) -> Found | None:
    bases, exponent, wave = as_a_product(body, domain.point)
    if domain.where != LINE or bases or wave.op != "cos":
        return None
    curve, line = [coefficients(each, domain.point) or [] for each in (exponent, wave.args[0])]
    if (len(curve), len(line)) != (3, 2) or curve[1] is not ZERO or line[0] is not ZERO:
        return None
    return by_a_law(work, domain, body, "gaussian_integral_of_a_wave", scale(curve[2], -1), line[1])


@methods(25)
def _gamma(work: Work, domain: Domain, body: Term) -> Found | None:
    own = _product(domain, body) if domain.where == HALF_LINE else None
    if not own or not own.bases.keys() <= {domain.point} or not (fall := as_a_binomial(own.exponent, domain.point)):
        return None
    _, rate, degree = fall
    shape = _shape(work, own, domain.point, degree)
    return by_a_law(work, domain, body, "gamma_integral", shape, scale(rate, -1), degree)


def _is_beyond_primitives(own: Product) -> bool:
    """A product of powers, of which no more than one has an elementary integral with any polynomial."""
    exponents = [value_of(each) for base, each in own.bases.items()]
    return own.exponent is ZERO and any(each is None or each.denominator != 1 for each in exponents)


@methods(26)
def _beta(work: Work, domain: Domain, body: Term) -> Found | None:
    own, point = _product(domain, body) if domain.where == UNIT else None, domain.point
    sides = (point, subtract(ONE, point))
    if not own or own.exponent is not ZERO or not own.bases.keys() <= {*sides}:
        return None
    return by_a_law(work, domain, body, "beta_integral", *[add(own.bases.get(each, ZERO), ONE) for each in sides])


@methods(26)
def _beta_to_infinity(work: Work, domain: Domain, body: Term) -> Found | None:
    own, point = _product(domain, body) if domain.where == HALF_LINE else None, domain.point
    bases = [each for each in own.bases if each is not point] if own and own.exponent is ZERO else []
    if not own or len(bases) != 1 or not (base := as_a_binomial(bases[0], point)):
        return None
    shape = _shape(work, own, point, base[2])
    if value_of(own.bases[bases[0]]) is not None and (value_of(scale(shape, 2)) or 0) % 1:
        return None  # a primitive says more than Gamma at a third does
    rest = scale(add(own.bases[bases[0]], shape), -1)
    return by_a_law(work, domain, body, "beta_integral_to_infinity", shape, rest, *base)


def _centre(own: Product, point: Term) -> Term:
    for curve in (coefficients(each, point) for each in (own.exponent, *own.bases)):
        if curve and len(curve) == 3:
            return scale(quotient(curve[1], curve[2]), -HALF)
    return ZERO


@methods(40)
def _moved_there(work: Work, domain: Domain, body: Term) -> Found | None:
    own, point = _product(domain, body), domain.point
    if not own or domain.where in (HALF_LINE, UNIT):
        return None
    (low, high), curve = domain.ends, coefficients(own.exponent, point)
    if domain.is_bounded:
        is_beta = _is_beyond_primitives(own) and len(own.bases) > 1
        if not is_beta or not all(
            ZERO in (domain.at_an_end(each, low), domain.at_an_end(each, high)) for each in own.bases
        ):
            return None
        return by_a_change(
            work, domain, body, stretched(work, domain, body, low.value, subtract(high.value, low.value))
        )
    centre = simplified(work.context, _centre(own, point))
    if own.exponent is ZERO and not _is_beyond_primitives(own):
        return None
    if domain.where == LINE:
        return in_two(work, domain, body, at(centre))
    end, way = (low, 1) if low.is_finite else (high, -1)
    if curve and len(curve) == 3 and not work.readily(equal(centre, end.value)):
        return None
    return by_a_change(work, domain, body, stretched(work, domain, body, end.value, constant(way), way))


@methods(35)
def _through_a_logarithm(work: Work, domain: Domain, body: Term) -> Found | None:
    """The half line becomes the line if e is raised to a power of log(x), and the other way for a power of exp(x)."""
    own, point = _product(domain, body), domain.point
    inner = [part for each in (own.exponent, *own.bases) for part in deep_atoms(each)] if own else []
    if domain.where == HALF_LINE and log(point) in inner:
        change = changed(work, domain, body, Domain(point, LINE), exp(point), log(point), 1)
    elif (
        domain.where == LINE
        and own
        and point not in own.bases
        and any(each.op == "exp" and point in each.free for each in inner)
    ):
        change = changed(work, domain, body, Domain(point, HALF_LINE), log(point), exp(point), 1)
    else:
        return None
    return by_a_change(work, domain, body, change)
