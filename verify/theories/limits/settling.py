"""What holds near the end, and what a term equals there: each `if` and `abs` has chosen its side, and so on."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    exp,
    factors,
    log,
    multiply,
    reciprocal,
    scale,
    square_root,
    summands,
)
from verify.kernel.binders import built, substitute
from verify.kernel.formulas import conjuncts, disjuncts, equal, greater, implies, indicator, negate
from verify.kernel.limits import INFINITY, finite
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.language.theory.index import index_of_laws
from verify.prove.facts.generic import by_arithmetic, cited, law
from verify.prove.facts.matching import solve
from verify.prove.facts.signs import Sign
from verify.prove.rewriting.simplify import simplify
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, detach, restate, supposing
from verify.prove.terms.parts import COMPARISONS, deep_atoms, subterms
from verify.theories.exp_log.lemmas import exp_log, log_of_product
from verify.theories.limits import standard
from verify.theories.limits.finder import Finder, holdings, settlings
from verify.theories.limits.growth import growth
from verify.theories.limits.nearby import STATEMENTS
from verify.theories.limits.terms import exponent_of
from verify.theories.limits.values import value_of_limit


def sign_near(at: Finder, number: Term) -> Sign | None:
    """A strict one."""
    return at.remembered(_sign_near, number)


def _sign_near(at: Finder, number: Term) -> Sign | None:
    if at.x not in number.free:
        return at.fixed_sign(number)
    for way in (1, -1):
        if plainly := at.show(greater(scale(number, way)), work=0):
            return Sign(number, way, True, plainly)
    own = growth(at, number) if at.along.end == INFINITY else None
    lead, factor = (own.lead, exp(own.rate)) if own else (at.limit(number), ONE)
    if lead and lead.way:
        return Sign(number, lead.way, True, at.within(lead, ZERO))
    if lead is None or (sign := at.fixed_sign(lead.value)) is None:
        return None
    size = scale(lead.body, sign.direction)
    positive = at.search.obvious(greater(size), standard.away_from_zero(at, lead, sign), sign.theorem)
    said = greater(scale(number, sign.direction))
    return Sign(number, sign.direction, True, restate(said, _positive_times_exp(size, log(factor)), positive))


@law
def _positive_times_exp(a: Term, rate: Term) -> Theorem:
    return by_arithmetic(implies(greater(a), greater(multiply(a, exp(rate)))))


@holdings(10)
def _plainly(at: Finder, statement: Term) -> Theorem | None:
    return at.show(statement, work=0) if at.x in statement.free else at.show(statement)


@holdings(20)
def _by_connectives(at: Finder, statement: Term) -> Theorem | None:
    if len(parts := conjuncts(statement)) > 1:
        proofs = []
        for part in parts:
            if (proof := at.holds(part)) is None:
                return None
            proofs.append(proof)
        return restate(statement, *proofs)
    if statement.op == "implies" and at.x not in statement.args[0].free:
        inner = at.assuming(statement.args[0])
        if (proof := inner.holds(statement.args[1])) is None:
            return None
        return _lifted(at, inner, statement, proof)
    if len(parts := disjuncts(statement)) > 1 and (proof := next(filter(None, map(at.holds, reversed(parts))), None)):
        return restate(statement, proof)
    return None


def _lifted(at: Finder, inner: Finder, implication: Term, proof: Theorem) -> Theorem:
    """From the two cases of a condition that does not move."""
    condition, said = implication.args[0], implies(at.along.filter, implication)
    met = supposing(condition, inner.eventually(restate(implication, proof)))
    unmet = supposing(negate(condition), at.eventually(restate(implication, assume(negate(condition)))))
    whole = at.held(said, restate(met.conclusion.args[1], met, unmet))
    return restate(implication, whole, assume(at.along.filter))


@holdings(25)
def _about_an_inner_limit(at: Finder, statement: Term) -> Theorem | None:
    return at.prove(at.here.leaf(statement)) if statement.op in STATEMENTS else None


@holdings(30)
def _by_a_sign(at: Finder, statement: Term) -> Theorem | None:
    comparison = statement.args[0] if statement.op == "not" else statement
    if comparison.op not in COMPARISONS or statement.op == "eq" or at.x not in statement.free:
        return None
    if sign := sign_near(at, comparison.args[0]):
        return at.search.linear(statement, [sign.theorem])
    if not at.is_stretched and (switch := at.limit(indicator(statement))) and switch.target == finite(ONE):
        return at.search.obvious(statement, at.within(switch, ONE))  # each side of the end may have a reason of its own
    return None


@holdings(40)
def _by_a_search(at: Finder, statement: Term) -> Theorem | None:
    if at.x not in statement.free or (statement.op in COMPARISONS and sign_near(at, statement.args[0])):
        return None
    return at.show(statement)


@settlings(10)
def _atom_by_atom(at: Finder, term: Term) -> Step | None:
    atoms = [atom for monomial, _ in summands(term) for atom, _ in factors(monomial) if at.x in atom.free]
    inner = [
        atom
        for monomial, _ in summands(term)
        for each, _ in summands(exponent_of(monomial))
        for atom, _ in factors(each)
    ]
    steps = {atom: at.remembered(_of_atom, atom) for atom in (*atoms, *inner) if at.x in atom.free}
    step = replaced(term, {atom: step for atom, step in steps.items() if step})
    return step if step and step[0] is not term else None


def _of_atom(at: Finder, atom: Term) -> Step | None:
    if atom.op == "indicator":
        for value, condition in ((ONE, atom.args[0]), (ZERO, negate(atom.args[0]))):
            if known := _decided(at, condition):
                return value, at.search.obvious(equal(atom, value), known)
        return None
    if atom.op == "lim":
        return value_of_limit(at.here, at.prove, atom)
    if atom.op == "abs" and (inner_power := atom.args[0]).op == "power":
        base, times = inner_power.args
        if nonzero := at.show(negate(equal(base)), work=0):
            value = exp(multiply(times, log(absolute(base))))
            return value, restate(equal(atom, value), rules.power_law(base, times), nonzero)
    if atom.op == "power" and atom.args[0] is ZERO and (nonzero := at.holds(negate(equal(atom.args[1])))):
        return ZERO, restate(equal(atom), rules.power_law(*atom.args), nonzero)
    if atom.op in ("abs", "sqrt", "power", "log") and (sign := sign_near(at, atom.args[0])):
        return _of_signed(at, atom, sign)
    if atom.op == "tan" and (nonzero := at.holds(negate(equal(built("cos", atom.args))))):
        value = multiply(built("sin", atom.args), reciprocal(built("cos", atom.args)))
        return value, restate(equal(atom, value), cited("tan_definition")(*atom.args), nonzero)
    if atom.op == "arctan" and (inner := at.limit(atom.args[0])) and inner.way:
        size = scale(inner.body, inner.way)
        turned = detach(cited("arctan_of_reciprocal")(size), at.within(inner, ZERO))
        value = scale(solve(turned.conclusion.args[0], built("arctan", [size])) or ZERO, inner.way)
        return value, at.search.obvious(equal(atom, value), turned, cited("arctan_neg")(inner.body))
    for definition in index_of_laws().find("unfold", atom.op):
        if len(definition.variables) == len(atom.args) == 1 and (inner := at.limit(atom.args[0])) and inner.way:
            value = substitute(definition.equations[0][1], dict.fromkeys(definition.variables.values(), inner.body))
            return value, restate(equal(atom, value), cited(definition.name)(inner.body))
    return None


def _decided(at: Finder, condition: Term) -> Theorem | None:
    """With no search, since one of a condition and its negation is false."""
    comparison = condition.args[0] if condition.op == "not" else condition
    if plainly := at.show(condition, work=0):
        return plainly
    sign = sign_near(at, comparison.args[0]) if comparison.op in COMPARISONS else None
    return at.search.linear(condition, [sign.theorem]) if sign else None


def _of_signed(at: Finder, atom: Term, sign: Sign) -> Step | None:
    inner = atom.args[0]
    if atom.op == "abs":
        return sign.size, at.search.obvious(equal(absolute(inner), sign.size), rules.abs_law(inner), sign.theorem)
    if sign.direction < 0:
        return None
    if atom.op == "power":
        value = exp(multiply(atom.args[1], log(inner)))
        return value, restate(equal(atom, value), rules.power_law(*atom.args), sign.theorem)
    if atom.op == "sqrt":
        value = exp(scale(log(inner), Fraction(1, 2)))
        return value, restate(equal(atom, value), _root_as_exp(inner), sign.theorem)
    own = growth(at, inner) if at.along.end == INFINITY else None
    if own is None or own.rate is ZERO or atom in subterms(own.rate):
        return None
    value = add(own.rate, log(own.lead.body))
    laws = log_of_product(inner, exp(scale(own.rate, -1))), rules.exp_sign(scale(own.rate, -1))
    return value, restate(equal(atom, value), *laws, sign.theorem)


@law
def _root_as_exp(a: Term) -> Theorem:
    root, value = square_root(a), exp(scale(log(a), Fraction(1, 2)))
    return by_arithmetic(implies(greater(a), equal(root, value)), rules.root_law(a), exp_log(a))


@settlings(30)
def _by_the_laws_of_a_function(at: Finder, term: Term) -> Step | None:
    """Such as those that write out binomial(n, 2), or cancel a factorial against the next."""
    is_counted = any(each.op in ("binomial", "factorial", "Gamma") and at.x in each.free for each in deep_atoms(term))
    return simplify(at.context, term) if is_counted else None
