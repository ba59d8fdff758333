"""Reads an assumption such as independence, or a formula for a density, as a rewrite of its largest marginal."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, exp, log, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import substitute
from verify.kernel.formulas import both, equal, greater
from verify.kernel.integrals import Domain
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, rewrite, specialise
from verify.prove.facts.forms import Equation, Universal, universals
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import show_all
from verify.prove.terms.derived import for_all, restate, supposing
from verify.prove.terms.parts import subterms
from verify.theories.densities.converging import converges
from verify.theories.densities.declared import densities_at, matching
from verify.theories.densities.marginals import normal_fact, normalised
from verify.theories.densities.nests import TOTALS, agreeing, has_totals, inside
from verify.theories.exp_log.lemmas import exp_increasing
from verify.theories.integrals.working import Work

MOST_RELATIONS = 24


def learn_relations(work: Work, facts: tuple[Theorem, ...]) -> list[Theorem]:
    """Adds to the relations of the densities. Gives the consequences that rewriting by them would lose."""
    densities, kept = densities_at(work), list[Theorem]()
    about = [fact for fact in facts if fact.conclusion.op == "forall" and densities.occur_in(fact.conclusion)]
    waiting = [each for fact in about for each in universals(work.search, fact) if each.body.op == "eq"]
    open_totals: list[Universal] = []  # derived, with a total that a later relation may sum out
    while waiting and len(densities.relations) < MOST_RELATIONS:
        for found in _learnt(_afresh(work), waiting.pop(0)) or ():
            is_open = any(part.op in TOTALS and densities.occur_in(part) for part in subterms(found.conclusion))
            equations = [each for each in universals(work.search, found) if each.body.op == "eq"]
            (open_totals if is_open else waiting).extend(equations)
            kept += [] if is_open else [found]
        if not waiting:
            waiting = [
                each
                for each in open_totals
                if not has_totals(normalised(_afresh(work).assuming(both(*each.guards)), each.body))
            ]
            open_totals = [each for each in open_totals if each not in waiting]
    work.context.memo = {}
    return kept


def _afresh(work: Work) -> Work:
    """A new relation changes the normal form."""
    return work.within(work.context.copy())


@fallible
def _learnt(work: Work, fact: Universal) -> list[Theorem] | None:
    densities, guard = densities_at(work), both(*fact.guards)
    own = work.assuming(guard)
    said = normal_fact(own, restate(fact.body, fact.theorem, *map(assume, fact.guards)))
    if said.conclusion.op != "eq":
        return None
    atoms = sorted(densities.atoms_in(said.conclusion), key=lambda each: -len(densities.present(each)))
    for atom in atoms:
        if matching(fact.variables, atom, atom) is not None and (rules_of := _solved(own, said, atom)):
            found = list(_totalled(work, fact, atom, *rules_of[0][1:])) if rules_of[0][0].op == "exp" else []
            for old, new, theorem in rules_of:
                general = Universal(fact.variables, fact.guards, theorem.conclusion, supposing(guard, theorem))
                densities.relations.append(Equation(general, old, new))
                if old.op == "exp" and exp(log(new)) is not new:
                    positive = work.search.obvious(greater(new), theorem, rules.exp_sign(atom))
                    found.append(for_all(fact.variables, supposing(guard, positive)))
            return found
    return None


def _solved(work: Work, equation: Theorem, atom: Term) -> list[tuple[Term, Term, Theorem]]:
    """Values for the marginal and for its logarithm, each with its equation."""
    densities, [number] = densities_at(work), equation.conclusion.args
    holding = [(monomial, weight) for monomial, weight in summands(number) if atom in subterms(monomial)]
    if len(holding) != 1 or has_totals(holding[0][0]):
        return []
    [(monomial, weight)] = holding
    old = atom if monomial is atom else exp(atom)
    factor = ONE if monomial is atom else multiply(old, reciprocal(monomial))
    if monomial is not atom and (densities.weight_of(monomial) is not monomial or atom in subterms(factor)):
        return []
    value = subtract(old, scale(multiply(number, factor), 1 / Fraction(weight)))
    if any(densities.are_alike(atom, part) for part in subterms(value)):
        return []
    same = rules.times_zero(equation, factor)
    if old is atom:
        return [(atom, value, same)]
    if exp(log(value)) is value:
        of_logs = work.search.obvious(equal(atom, log(value)), same, exp_increasing(atom, log(value)))
    else:
        of_logs = rewrite(log(value), {value: (old, same)})
    return [(old, value, same), (atom, log(value), of_logs)]


def _totalled(work: Work, fact: Universal, atom: Term, value: Term, same: Theorem) -> Iterator[Theorem]:
    """What the relation says of the marginals with one variable fewer."""
    densities = densities_at(work)
    general = supposing(both(*fact.guards), same)
    for variable in fact.variables:
        place = densities.place_of(atom, variable)
        if not place or not (whole := densities.whole_in(work, atom, place)):
            continue
        space, others = whole[0], [each for each in fact.variables if each is not variable]
        moved, still = {variable: space[0]}, [each for each in fact.guards if variable not in each.free]
        outer = work.assuming(both(*still))
        if (guards := show_all(inside(outer, [space]).context, fact.guards_at(moved))) is None:
            continue
        sides = [substitute(each, moved) for each in (exp(atom), value)]
        there = restate(equal(*sides), specialise(general, moved), *guards)
        found = normal_fact(outer, agreeing(outer, [space], sides[0], sides[1], there))
        if found.conclusion.op == "eq":
            yield for_all(others, supposing(both(*still), found))
            if (
                isinstance(space, Domain)
                and not densities.occur_in(value)
                and (finite := converges(outer, space, sides[0]))
            ):
                finite = restate(space.converges(sides[1]), finite, outer.agreeing(space, sides[0], sides[1], there)[1])
                yield for_all(others, supposing(both(*still), finite))
