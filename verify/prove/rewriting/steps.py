"""Applies a rewrite to the parts of a term, and proves the whole unchanged."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from verify.kernel.arithmetic import factors
from verify.kernel.binders import forall, instance, over, substitute
from verify.kernel.formulas import both, conjuncts, equal, implies
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem, assume, chain, congruence, discharge, instantiate, rewrite
from verify.prove.facts.context import Context
from verify.prove.terms.derived import TRUTH, Step, conjoin, equivalent, restate, supposing
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import is_quantified

Rewrite = Callable[[Context, Term], Step | None]


def replaced(term: Term, steps: Mapping[Term, Step | None]) -> Step | None:
    changes = {old: step for old, step in steps.items() if step and step[0] is not old and fits(step[0].sort, old.sort)}
    if not changes:
        return None
    return substitute(term, {old: new for old, (new, _) in changes.items()}), rewrite(term, changes)


def joined(term: Term, first: Step, second: Step) -> Step:
    """Two steps from the term, one after the other, as one."""
    return second[0], chain(term, first[0], second[0], first[1], second[1])


def followed_by(context: Context, term: Term, step: Step | None, more: Rewrite) -> Step | None:
    if step is None or step[0] is term:
        return None
    rest = more(context, step[0])
    return step if rest is None else joined(term, step, rest)


def rewritten(context: Context, fact: Theorem, change: Rewrite) -> Theorem:
    step = change(context, fact.conclusion)
    return fact if step is None else restate(step[0], fact, step[1])


def in_parts(context: Context, term: Term, change: Rewrite) -> Step | None:
    """Under a sum or a forall, the rewrite may use that the index is in range and that the guards hold."""
    if term.op == "forall":
        return _under_forall(context, term, change)
    if term.op == "times":  # a root of a rewritten `exp` would go back through `log`, and undo the rewrite
        parts = [atom if times.denominator == 1 else atom.args[0] for atom, times in factors(term)]
        return replaced(term, {part: change(context, part) for part in parts})
    if not term.limits:
        return None if term.bound else replaced(term, {part: change(context, part) for part in term.args})
    if step := replaced(term, {end: change(context, end) for end in term.limits}):
        return step
    ranges, parts = opened(term, context.variables)
    steps = [change(context.under(ranges), part) or (part, TRUTH) for part in parts]
    new = [each for each, _ in steps]
    if new == parts:
        return None
    same = context.search.release(conjoin(proof for _, proof in steps), indices(ranges))
    return over(term.op, ranges, *new), congruence(term.op, ranges, parts, new, same)


def _under_forall(context: Context, quantified: Term, change: Rewrite) -> Step | None:
    name = context.search.name_for("rewrite", quantified)
    body = instance(quantified, name)
    step = _under_guard(context, body, change) if body.op == "implies" else change(context, body)
    if step is None or step[0] is body:
        return None
    result = forall(name, step[0])

    def gives(source: Term, target: Term) -> Theorem:
        there = assume(source) if source in (body, step[0]) else instantiate(assume(source), name)
        return discharge(source, context.search.generalise(name, restate(target, there, step[1])))

    return result, restate(equal(quantified, result), gives(quantified, step[0]), gives(result, body))


def _under_guard(context: Context, implication: Term, change: Rewrite) -> Step | None:
    guard, rest = implication.args
    new_guard, same_guard = change(context, guard) or (guard, TRUTH)
    usable = [part for part in conjuncts(new_guard) if not is_quantified(part)]
    new_rest, same_rest = change(context.assuming(usable), rest) or (rest, TRUTH)
    result = implies(new_guard, new_rest)
    if result is implication:
        return None
    return result, equivalent(implication, result, same_guard, supposing(both(*usable), same_rest))
