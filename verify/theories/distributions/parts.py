"""Means of variables that have a distribution only as a part of something: X - mu, log(X), [X, Y] or concat(X, Y)."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import expectations
from verify.kernel.arithmetic import add, combine, exp, multiply, reciprocal, subtract, summands
from verify.kernel.binders import apply, function, solve_for, substitute
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import equal
from verify.kernel.terms import Term, fresh
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import Step, detach, restate
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import atoms, subterms
from verify.prove.terms.polynomials import multiple_of, unswitched
from verify.theories.distributions.draws import draws_in, is_a_variable
from verify.theories.probability.integrability import is_integrable, reasons, transferred
from verify.theories.probability.knowledge import inside, instances, knowledge
from verify.theories.probability.outcome import INNER, parts_of_mean
from verify.theories.probability.rewriting import same_mean
from verify.theories.probability.sizes import finite


def _place_of(index: Term, atom: Term, slope: Term, own: Term) -> Term | None:
    """The index at which an array has this atom: at its entry `own`, if it runs along."""
    if index in atom.free:
        return add(own, subtract(index, atom.args[-1]))
    tests = [part.args[0] for part in subterms(slope) if part.op == "eq"]
    return next(filter(None, (solve_for(index, each) for each in tests)), None)


def _solved(member: Term, name: Term, taken: frozenset[Term]) -> Iterator[tuple[Term, Term]]:
    """A guess at each variable in a number or vector, from a name for the whole."""
    ranges, [entry] = opened(member, taken) if member.op == "array" else ([], [member])
    fixed = combine(part for part in summands(entry) if INNER not in part[0].free)
    for atom in (each for each in atoms(entry) if INNER in each.free and len(ranges) <= 1):
        inner, slope = atom.args[0] if atom.op == "log" else atom, multiple_of(entry, atom)
        if not is_a_variable(inner):
            continue
        places = fresh(inner.args[0].sort[0], taken | entry.free | {name})
        at = {index: _place_of(index, inner, slope, places[-1]) or index for index in indices(ranges)}
        factor = combine((unswitched(monomial), weight) for monomial, weight in summands(slope))
        value = substitute(multiply(subtract(apply(name, indices(ranges)), fixed), reciprocal(factor)), at)
        value = value if inner is atom else exp(value)
        yield (inner.args[0], function(places, value)) if inner.free & at.keys() else (inner, value)


def _drawn(context: Context, body: Term) -> Iterator[tuple[Term, Term, Theorem, Theorem]]:
    """The body as a function of the whole, that function at the draw, the law about those two, and that the first is
    the body."""
    for fact in instances(context, knowledge(context).of("alike"), body):
        left, right = [each.args for each in opened_at(INNER, fact.conclusion)]
        entry = left[0].args[0] if left[0].op == "array" else left[0]
        if not draws_in(right[0]) or is_a_variable(entry) or body.free & entry.free <= {INNER}:
            continue
        [name] = fresh([left[0].sort], body.free | entry.free)
        formula = function([name], substitute(body, dict(_solved(left[0], name, body.free | {name}))))
        if INNER not in formula.free:
            whole = apply(formula, left)
            step = simplify(inside(context), subtract(whole, body))
            same = inside(context).search.linear(equal(whole, body), [step[1]] if step else [])
            if same:
                law = detach(expectations.same_distribution(INNER, left, right, formula), fact)
                yield whole, apply(formula, right), law, same


@extensions.rewrites("expect")
@fallible
def _to_the_draw(context: Context, atom: Term) -> Step | None:
    body = parts_of_mean(atom)[0]
    for whole, drawn, law, same in _drawn(context, body):
        if proof := is_integrable(context, drawn):
            first = restate(equal(atom, mean(INNER, whole)), *same_mean(context, body, whole, (), same))
            second = restate(equal(mean(INNER, whole), mean(INNER, drawn)), law, proof)
            return mean(INNER, drawn), context.search.obvious(equal(atom, mean(INNER, drawn)), first, second)
    return None


@reasons(46)
def _like_the_draw(context: Context, monomial: Term) -> Theorem | None:
    for whole, drawn, law, same in _drawn(context, monomial):
        if proof := is_integrable(context, drawn):
            return transferred(context, whole, monomial, restate(finite(whole), law, proof), same)
    return None
