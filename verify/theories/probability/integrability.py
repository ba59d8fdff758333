"""Shows that a term is integrable, from the terms that are known to be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    factors,
    monomial_of,
    multiply,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import substitute, total
from verify.kernel.expectations import opened_at
from verify.kernel.formulas import at_least, both, conjuncts, equal, implies, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, specialise
from verify.prove.extensions import ByTurn
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.forms import Universal
from verify.prove.facts.matching import index_instances
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import for_each_proof
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import TRUTH, restate, supposing
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.polynomials import (
    degree,
    divide,
    exact_quotient,
    factor_atoms,
    leading_term,
    part_with,
    root_of,
)
from verify.theories.probability import sizes
from verify.theories.probability.knowledge import Value, inside, instances, knowledge, stated, value_at
from verify.theories.probability.outcome import INNER, made_sure, parts_of_mean
from verify.theories.probability.sizes import combined, finite
from verify.theories.sums.summing import as_one_sum, term_bound

MOST_ROOT_TERMS = 12  # of a term whose square is recognised
MOST_TAKEN_AWAY = 3  # known terms, from one whose parts are not all integrable

# (context, a monomial all of whose atoms are random) -> that it is integrable. Other theories may add their own.
reasons = ByTurn()


def is_integrable(context: Context, body: Term) -> Theorem | None:
    """The body is at INNER."""
    return _integrable(inside(context), body) if INNER in body.free else TRUTH


@lru_cache(maxsize=1 << 12)
def by_random_part(body: Term) -> Mapping[Term, Term]:
    """The factor that is not random, for each monomial that is."""
    found: dict[Term, list[Term]] = {}
    for monomial, weight in summands(body):
        part = part_with(monomial, [INNER])
        found.setdefault(part, []).append(scale(divide(monomial, part) or ONE, weight))
    return {part: add(*fixed) for part, fixed in found.items()}


def body_of(fact: Theorem) -> Term:
    return opened_at(INNER, fact.conclusion)[0] if fact.conclusion.op == "expect_converges" else ZERO


@remembered
@fallible
def _integrable(context: Context, body: Term) -> Theorem | None:
    known = list(instances(context, _known(context), body))
    if same := next((each for each in known if each.conclusion is finite(body)), None):
        return same
    parts = by_random_part(body)
    if list(parts) == [body]:
        return reasons.first(context, body) or _as_a_part(context, body, known) or _once_simplified(context, body)
    proofs = {part: is_integrable(context, part) for part in parts}
    if all(proofs.values()):
        return combined(*[(parts[part], part, proof) for part, proof in proofs.items() if proof])
    return _by_taking_away(context, body, known) or _once_simplified(context, body)


def _by_taking_away(context: Context, body: Term, known: list[Theorem], depth: int = MOST_TAKEN_AWAY) -> Theorem | None:
    """Multiples of known terms, until only parts are left that are integrable by themselves."""
    parts = by_random_part(body)
    context.search.spend(5 * len(parts))
    missing = next((part for part in parts if not is_integrable(context, part)), None)
    if missing is None:
        return is_integrable(context, body)
    for fact in known if depth else ():
        theirs = by_random_part(body_of(fact)).get(missing)
        if factor := theirs and exact_quotient(parts[missing], theirs):
            rest, others = subtract(body, multiply(factor, body_of(fact))), [f for f in known if f is not fact]
            if proof := _by_taking_away(context, rest, others, depth - 1):
                return combined((factor, body_of(fact), fact), (ONE, rest, proof))
    return None


def _as_a_part(context: Context, monomial: Term, known: list[Theorem]) -> Theorem | None:
    """Of a known term, all of whose other parts are integrable."""
    for fact in known:
        whole = body_of(fact)
        if factor := by_random_part(whole).get(monomial):
            rest = subtract(whole, multiply(factor, monomial))
            others = [(c, part, is_integrable(context, part)) for part, c in by_random_part(rest).items()]
            parts = [(scale(c, -1), part, proof) for c, part, proof in others if proof]
            if len(parts) == len(others) and (
                found := _divided(context, monomial, factor, combined((ONE, whole, fact), *parts))
            ):
                return found
    return None


def _divided(context: Context, body: Term, factor: Term, multiple: Theorem) -> Theorem | None:
    nonzero = shows(context, negate(equal(factor)))
    return nonzero and restate(finite(body), sizes.scaled_back(body, factor), multiple, nonzero)


def _once_simplified(context: Context, body: Term) -> Theorem | None:
    step = simplify(context, body)
    return (
        (proof := step and is_integrable(context, step[0]))
        and step
        and transferred(context, step[0], body, proof, step[1])
        or None
    )


def transferred(context: Context, old: Term, new: Term, fact: Theorem, same: Theorem) -> Theorem:
    return restate(finite(new), sizes.surely_equal(old, new), fact, made_sure(context.search, INNER, same))


def _known(context: Context) -> list[Universal]:
    """The facts, each also simplified, and the single squares in those that are sums of squares."""
    known = knowledge(context)
    if "integrable" not in known.derived:
        base, found = inside(known.context), list(known.of("expect_converges"))
        known.derived["integrable"], known.roots = found, []
        try:
            for fact in list(found):
                found += _consequences(base, fact) or ()
            for rule in (each for each in known.values if each.atom.op == "expect_given"):
                found += _of_a_given_mean(base, rule) or ()
            for fact in known.of("surely"):
                found += _of_a_bounded_norm(base, fact) or ()
        except BaseException:
            del known.derived["integrable"]
            raise
        base.memo, context.memo = {}, {}  # what failed meanwhile had fewer facts
    return known.derived["integrable"]


@fallible
def _consequences(base: Context, fact: Universal) -> list[Universal]:
    context = base.assuming(fact.guards)
    proof = restate(fact.body, fact.theorem, *map(assume, fact.guards))
    body = body_of(proof)
    squares = [
        (ranges, root, _one_square(context, body, proof, ranges, root)) for ranges, root in _roots(context, body)
    ]
    found = []
    sources: list[tuple[list[Range], Term | None, Theorem]] = [*squares] or [([], None, proof)]
    for ranges, root, theorem in sources:
        forms, here = [(root, theorem)], context.under(ranges)
        if step := simplify(here, root or body):
            old, new = [multiply(each, each) if root else each for each in (root or body, step[0])]
            same = rules.times_zero(step[1], add(root, step[0])) if root else step[1]
            forms.append((root and step[0], transferred(here, old, new, theorem, same)))
        for own_root, each in forms:
            found.append(_general(context, fact, ranges, each))
            if own_root and own_root is not ZERO:
                names = dict(zip(indices(ranges), found[-1].variables[len(fact.variables) :], strict=True))
                knowledge(base).roots.append((found[-1], substitute(own_root, names), ranges))
    return found


@fallible
def _of_a_bounded_norm(base: Context, fact: Universal) -> list[Universal]:
    """Its square is a polynomial in the entries, in which no bound shows."""
    [said] = opened_at(INNER, fact.body)
    norms = (
        [each for each, weight in summands(said.args[0]) if each.op == "norm" and weight < 0]
        if said.op in ("ge", "gt")
        else []
    )
    if len(norms) != 1 or INNER not in norms[0].free:
        return []
    [norm], context = norms, base.assuming(fact.guards)
    if (bound := sizes.bound_on(context, norm)) is None:
        return []
    sure = made_sure(context.search, INNER, bound[1])
    once = restate(finite(norm), sizes.bounded_factor(norm, ONE, bound[0]), sure)
    twice = restate(finite(multiply(norm, norm)), sizes.bounded_factor(norm, norm, bound[0]), sure, once)
    general = _general(context, fact, [], twice)
    return [general, *(_consequences(base, general) or ())]


@fallible
def _of_a_given_mean(base: Context, rule: Value) -> list[Universal]:
    """The value of a conditional mean is as integrable as the mean."""
    context = base.assuming(rule.fact.guards)
    if INNER not in rule.value.free or (step := value_at(context, rule, {}, INNER)) is None:
        return []
    square = _of_a_mean(context, multiply(rule.atom, rule.atom))
    if square:
        same = rules.times_zero(step[1], add(rule.atom, rule.value))
        proof = transferred(context, body_of(square), multiply(rule.value, rule.value), square, same)
    elif converges := _of_a_mean(context, rule.atom):
        proof = transferred(context, rule.atom, rule.value, converges, step[1])
    else:
        return []
    fact = _general(context, rule.fact, [], proof)
    return [fact, *(_consequences(base, fact) or ())]


def _general(context: Context, fact: Universal, ranges: list[Range], theorem: Theorem) -> Universal:
    names = {each.variable: context.search.fresh("int") for each in ranges}
    guard, said = both(*fact.guards, within(ranges)), theorem.conclusion
    law = specialise(restate(implies(guard, said), supposing(guard, theorem)), names)
    guard, said = [substitute(each, names) for each in (guard, said)]
    return Universal((*fact.variables, *names.values()), conjuncts(guard), said, law)


def _roots(context: Context, body: Term, ranges: tuple[Range, ...] = ()) -> list[tuple[list[Range], Term]]:
    """The body as a positive multiple of the sum of a term's squares over some ranges."""
    if root := _root(body):
        return [(list(ranges), root)]
    for each, inner in as_one_sum(context, body) if len(ranges) < 2 else ():
        is_whole = INNER not in each.low.free | each.high.free and total([each], inner) is body
        if is_whole and (found := _roots(context.under([each]), inner, (*ranges, each))):
            return found
    return []


def _root(number: Term) -> Term | None:
    names = sorted(factor_atoms(number), key=lambda atom: INNER not in atom.free)
    lead, weight = leading_term(number, names) if number is not ZERO else (ONE, 0)
    top = root_of(lead) if weight > 0 else None
    root, number = top, scale(number, 1 / Fraction(weight or 1))
    for _ in range(MOST_ROOT_TERMS):
        if root is None or top is None or (rest := subtract(number, multiply(root, root))) is ZERO:
            return root
        lead, weight = leading_term(rest, names)
        root = (part := divide(lead, top)) and add(root, scale(part, Fraction(weight) / 2))
    return None


def _one_square(context: Context, body: Term, fact: Theorem, ranges: list[Range], root: Term) -> Theorem:
    square = multiply(root, root)
    whole = total(ranges, square)
    fact = combined((exact_quotient(whole, body) or ONE, body, fact))
    if not ranges:
        return fact
    bound = context.search.obvious(
        sizes.lies_within(square, whole), term_bound(ranges, square, rules.square(root)), rules.square(root)
    )
    return restate(finite(square), sizes.below_in_size(square, whole), fact, made_sure(context.search, INNER, bound))


def known_roots(context: Context, near: Term) -> Iterator[tuple[Term, Theorem]]:
    """Terms whose squares are integrable."""
    _known(context)
    for fact, root, _ in knowledge(context).roots:
        for _, values in index_instances([fact], [near]):
            if proof := stated(context, fact, values):
                yield substitute(root, values), proof


def _without(monomial: Term, atom: Term, times: int = 1) -> Term:
    powers = dict(factors(monomial))
    return monomial_of(powers | {atom: powers[atom] - times})


@reasons(10)
def _bounded_factor(context: Context, monomial: Term) -> Theorem | None:
    for atom, exponent in factors(monomial):
        factor = monomial_of({atom: exponent})
        rest = divide(monomial, factor) or ONE
        if (bound := sizes.bound_on(context, factor)) and (proof := is_integrable(context, rest)):
            law = sizes.bounded_factor(factor, rest, bound[0])
            return restate(finite(monomial), law, proof, made_sure(context.search, INNER, bound[1]))
    return None


@reasons(20)
def _term_by_term(context: Context, monomial: Term) -> Theorem | None:
    for atom, _ in factors(monomial):
        if atom.op == "sum" and not any(INNER in end.free for end in atom.limits):
            ranges, [body] = opened(atom, context.variables | monomial.free)
            return summed(context, ranges, multiply(body, _without(monomial, atom)))
    return None


def summed(context: Context, ranges: list[Range], body: Term) -> Theorem | None:
    if (proof := is_integrable(context.under(ranges), body)) is None:
        return None
    law = expectations.mean_of_sum(INNER, ranges, body, ())
    return restate(finite(total(ranges, body)), law, for_each_proof(context, ranges, proof))


@reasons(30)
def _of_a_mean(context: Context, monomial: Term) -> Theorem | None:
    (atom, exponent), *others = factors(monomial)
    if others or atom.op != "expect_given" or exponent > 2:
        return None
    body, known, _ = parts_of_mean(atom)
    proofs = [is_integrable(context, each) for each in (body, multiply(body, body))[: int(exponent)]]
    law = expectations.tower(INNER, body, known, ())
    return restate(finite(monomial), law, *filter(None, proofs)) if all(proofs) else None


@reasons(40)
def _square_of_a_part(context: Context, monomial: Term) -> Theorem | None:
    """Where r = c·a + s and the squares of r and s are integrable, so is that of a."""
    own = root_of(monomial)
    for root, proof in known_roots(context, monomial) if own else ():
        if own and (factor := by_random_part(root).get(own)):
            rest = subtract(root, multiply(factor, own))
            if other := _square_by_parts(context, rest):
                cross = restate(finite(multiply(root, rest)), sizes.product_of_squares(root, rest), proof, other)
                parts = (
                    (ONE, multiply(root, root), proof),
                    (scale(ONE, -2), multiply(root, rest), cross),
                    (ONE, multiply(rest, rest), other),
                )
                if found := _divided(context, monomial, multiply(factor, factor), combined(*parts)):
                    return found
    return None


def _square_by_parts(context: Context, term: Term) -> Theorem | None:
    parts = by_random_part(term)
    has_squares = all(is_integrable(context, multiply(part, part)) for part in parts)
    return is_integrable(context, multiply(term, term)) if has_squares else None


def _highest_degree(context: Context) -> int:
    return max(
        [
            2,
            *[
                degree(part)
                for fact in _known(context)
                if fact.body.args
                for part in by_random_part(opened_at(INNER, fact.body)[0])
            ],
        ]
    )


@reasons(60)
def _product_of_squares(context: Context, monomial: Term) -> Theorem | None:
    powers = dict(factors(monomial))
    halves = [monomial_of({atom: exponent}) for atom, exponent in powers.items()]
    halves += [monomial_of({atom: e // 2 for atom, e in powers.items() if atom.op != "exp"})]
    for first in dict.fromkeys(halves):
        second = divide(monomial, first) or ONE
        squares = [multiply(each, each) for each in (first, second)]
        if monomial in squares or max(map(degree, squares)) > _highest_degree(context):
            continue
        if (one := is_integrable(context, squares[0])) and (other := is_integrable(context, squares[1])):
            return restate(finite(monomial), sizes.product_of_squares(first, second), one, other)
    return None


@reasons(70)
def _lower_power(context: Context, monomial: Term) -> Theorem | None:
    (atom, exponent), *others = factors(monomial)
    for higher in range(int(exponent) + 1, _highest_degree(context) + 1) if not others and atom.op == "apply" else ():
        if proof := is_integrable(context, monomial_of({atom: higher})):
            return restate(finite(monomial), sizes.lower_power(int(exponent), higher)(atom), proof)
    return None


@reasons(80)
def _size_or_root(context: Context, monomial: Term) -> Theorem | None:
    for atom, _ in factors(monomial):
        if atom.op == "abs" and (proof := is_integrable(context, multiply(atom.args[0], _without(monomial, atom)))):
            return restate(finite(monomial), sizes.same_size(atom.args[0], _without(monomial, atom)), proof)
    sign = shows(context, at_least(monomial.args[0])) if monomial.op == "sqrt" else None
    if sign and (proof := is_integrable(context, monomial.args[0])):
        law = sizes.root_of_integrable(monomial.args[0])
        return restate(finite(monomial), law, proof, made_sure(context.search, INNER, sign))
    return None
