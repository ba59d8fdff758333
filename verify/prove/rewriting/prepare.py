"""Turns the equations among the facts into rewrites, and simplifies every fact with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from verify.kernel.arithmetic import scale, subtract, summands, value_of
from verify.kernel.formulas import both, implies
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import assume
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Equation, TwoValued, Universal, ground_fact
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import is_conditional, simplify, simplify_fact
from verify.prove.rewriting.steps import Rewrite
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import is_matrix_entry, transposed
from verify.prove.terms.parts import about_integers, head_of, is_closed, is_quantified, monomials, subterms

MOST_VALUE_TERMS = 40  # a longer value, put in a power, passes the kernel's limits


def prepared(raw: Context, style: Rewrite | None = None, unfolds: bool = False) -> Context:
    context = Context(raw.search)
    context.style, context.unfolds, context.variables = style, unfolds, raw.variables
    for statement, fact in raw.facts.items():
        if about_integers(statement) and not is_conditional(statement):
            context.add(fact, statement in raw.focus)
    defining = _find_rewrites(raw, context)
    context.symmetric += list(extensions.preparations.all(raw, context))
    context.memo = {}
    # A fact is simplified before it is added, so that none is simplified away by itself.
    order = sorted(raw.facts, key=lambda each: (is_conditional(each), each in raw.focus, len(subterms(each))))
    for statement in (each for each in order if each not in context.absorbed):
        fact = raw.facts[statement]
        if statement in defining:
            if defining[statement].atom.op != "variable":
                context.add_form_of(statement, raw, defining[statement].fact.theorem)
            continue
        untouched = statement in raw.sealed and statement.free.isdisjoint(head_of(e.atom) for e in context.equations)
        kept = untouched or any(each.fact.source is statement for each in context.symmetric)
        context.add_form_of(statement, raw, fact if kept else simplify_fact(context, fact))
    return context


def _find_rewrites(raw: Context, context: Context) -> dict[Term, Equation]:
    """Gives the context its rewrites. Returns the facts without quantifier that became one."""
    facts = [ground_fact(fact) for statement, fact in raw.facts.items() if not is_quantified(statement)]
    facts += [each for each in raw.universals if each.over_indices and all(map(about_integers, each.guards))]
    mentions = Counter(variable for statement in raw.facts for variable in statement.free)
    context.two_valued = [found for fact in facts if (found := two_valued(fact))]
    context.symmetric = [each for fact in facts for each in islice(_orientations(fact), 1) if _is_swap(each)]
    labels = {head_of(each.atom) for each in context.two_valued}
    defining: dict[Term, Equation] = {}
    waiting = sorted([each for each in facts if each.body.op == "eq"], key=lambda each: len(subterms(each.body)))
    for total in (True, False):  # a rewrite of one entry would hide it from a rewrite of the whole array
        for fact in list(waiting):
            latest = updated(context, fact) if context.equations else fact
            options = [each for each in _orientations(latest) if _is_total(each) is total] if latest else []
            options = [each for each in options if head_of(each.atom) not in labels or value_of(each.value) is not None]
            options = [each for each in options if _terminates(context, each)]
            if options:
                context.equations.append(min(options, key=lambda each: mentions[head_of(each.atom)]))
                context.memo = {}
                waiting.remove(fact)
                if not fact.variables:
                    defining[fact.body] = context.equations[-1]
    return defining


def two_valued(fact: Universal) -> TwoValued | None:
    cases = fact.body.args if fact.body.op == "or" else ()
    if len(cases) != 2 or any(case.op != "eq" for case in cases) or len(monomials(fact.body)) != 1:
        return None
    [atom] = monomials(fact.body)
    first, second = [value_of(value) if (value := solve(case.args[0], atom)) else None for case in cases]
    if first is None or second is None or not _is_pattern(atom, fact):
        return None
    return TwoValued(fact, atom, (first, second))


@fallible
def updated(context: Context, fact: Universal) -> Universal | None:
    """The fact, with the rewrites so far applied to its body."""
    if not (step := simplify(context.assuming(fact.guards), fact.body)):
        return fact
    guard = both(*fact.guards)
    body = restate(step[0], restate(fact.body, fact.theorem, assume(guard)), step[1])
    return Universal(fact.variables, fact.guards, step[0], restate(implies(guard, step[0]), supposing(guard, body)))


def _is_pattern(atom: Term, fact: Universal) -> bool:
    """Whether the atom is a variable, or an entry that takes each of the fact's variables bare."""
    if atom.op == "variable":
        return not fact.variables
    moving = [each for each in atom.args[1:] if not each.free.isdisjoint(fact.variables)]
    return atom.op == "apply" and len(moving) == len(fact.variables) and set(moving) == set(fact.variables)


def _is_total(equation: Equation) -> bool:
    """Whether the rewrite removes its variable altogether."""
    return len(equation.atom.args[1:]) == len(equation.fact.variables)


def _orientations(fact: Universal) -> Iterator[Equation]:
    if fact.body.op != "eq" or len(fact.body.args[0].args) > MOST_VALUE_TERMS:
        return
    [number] = fact.body.args
    for atom, weight in summands(number):
        if _is_pattern(atom, fact):
            value = subtract(atom, scale(number, 1 / Fraction(weight)))
            if fits(value.sort, atom.sort):
                yield Equation(fact, atom, value)


def _may_rewrite(equation: Equation, value: Term, moving: tuple[Term, ...]) -> bool:
    def may_equal(fixed: Term, argument: Term) -> bool:
        unsettled = not is_closed(argument) or not argument.free.isdisjoint(moving)
        return fixed in equation.fact.variables or fixed is argument or unsettled

    return any(
        head_of(part) is head_of(equation.atom)
        and part.op == equation.atom.op
        and all(map(may_equal, equation.atom.args[1:], part.args[1:]))
        for part in subterms(value)
    )


def _terminates(context: Context, new: Equation) -> bool:
    """Whether no chain of rewrites leads from the new one's value back to its atom."""
    reached, pending = {new}, [new]
    while pending:
        last = pending.pop()
        if _may_rewrite(new, last.value, last.fact.variables):
            return False
        following = [each for each in context.equations if _may_rewrite(each, last.value, last.fact.variables)]
        pending += [each for each in following if each not in reached]
        reached.update(following)
    return True


def _is_swap(equation: Equation) -> bool:
    return is_matrix_entry(equation.atom) and equation.value is transposed(equation.atom)
