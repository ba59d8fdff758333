"""Proves a comparison of sums at one index, and sums that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from verify.kernel.arithmetic import scale
from verify.kernel.binders import apply, function, total
from verify.kernel.formulas import FALSE, at_least, conjuncts, equal, greater, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import VECTOR
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import polynomial_form, simplified, simplify_fact
from verify.prove.terms.derived import by_contradiction, cut, restate
from verify.prove.terms.indexing import entrywise, indices
from verify.prove.terms.parts import COMPARISONS
from verify.theories.sums.summing import as_one_sum, summed_sign, summed_strictly, summed_zero

MOST_TRIES = 4  # each is three goals, and the ways to write a sum multiply

Relation = Callable[[Term], Term]  # compares a number with 0

# By the kind of the goal's denial: what to try to show of each term.
_RELATIONS: dict[str, tuple[Relation, ...]] = {"not": (equal,), "ge": (at_least, greater)}
_SUMMED: dict[Relation, Callable[..., Theorem]] = {equal: summed_zero, at_least: summed_sign, greater: summed_strictly}


@extensions.strategies(20)
def term_by_term(goal: Goal, prove: Prove) -> Theorem | None:
    context = prepared(goal.denied())
    for denial, each, body in islice(_candidates(context), MOST_TRIES):
        goal.search.trying("comparing the sums term by term")
        facts = tuple(context.plain_facts())
        others = tuple(fact for fact in facts if fact.conclusion is not denial)
        for relation in _RELATIONS.get(denial.op, (at_least,)):
            summed = simplified(context, relation(total([each], body)))
            closing = prove(goal.leaf(FALSE, (*facts, assume(summed))))
            termwise = closing and prove(goal.part(relation(body), others).assuming(*conjuncts(within([each]))))
            if closing and termwise:
                law = _SUMMED[relation](context, [each], body, termwise)
                lemma = prove(goal.leaf(summed, (*others, law, simplify_fact(context, law))))
                return lemma and by_contradiction(goal.statement, restate(FALSE, cut(lemma, closing)))
    return None


def _candidates(context: Context) -> Iterator[tuple[Term, Range, Term]]:
    for denial in context.focus:
        step = polynomial_form(context, denial)
        forms = [denial, *([step[0]] if step else [])]
        for form in forms:
            comparison = negate(form) if form.op == "not" else form
            if comparison.op in COMPARISONS and (comparison.op != "eq" or form.op == "not"):
                yield from ((denial, *found) for found in as_one_sum(context, scale(comparison.args[0], -1)))


@extensions.witnesses(10)
def _solutions_under_sum(raw: Context, parts: list[Term], unknown: Term) -> Iterator[Term]:
    """The entries that make an equation between sums hold term by term."""
    for statement in parts if unknown.sort == VECTOR else ():
        if (found := entrywise(statement, raw.variables | statement.free)) and found[1].height:
            inner = prepared(raw).under(found[0])
            for each, body in islice(as_one_sum(inner, simplified(inner, found[1])), MOST_TRIES):
                entry = solve(body, apply(unknown, [each.variable]))
                if entry and entry.free.isdisjoint([unknown, *indices(found[0])]):
                    yield function([each.variable], entry)
