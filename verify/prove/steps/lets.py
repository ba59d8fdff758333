"""A `let` is written out in the kernel's terms. Where a step needs only its name, this gives the name back."""

from __future__ import annotations

import math
from functools import partial

from verify.kernel.arithmetic import scale
from verify.kernel.formulas import compare
from verify.kernel.terms import Term, variable
from verify.kernel.theorem import Theorem, assume
from verify.language.lowering.terms import Lowering
from verify.language.tree.chance import is_random
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import REAL, Symbol
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import sign_of
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.naming import with_names
from verify.prove.goals.proving import GLANCE, at_growing_levels
from verify.prove.steps.questions import Question
from verify.prove.terms.parts import subterms

SHARE = 0.2  # of the fuel
SHORT = 12  # parts of a value; the search is not troubled by one so small


def with_lets_named(goal: Goal, question: Question, lowering: Lowering, full: bool) -> Theorem | None:
    ran_out_at = goal.search.ran_out_at
    with goal.search.fuel.portion(math.inf if full else GLANCE, SHARE):
        return _named(goal, question, lowering, partial(at_growing_levels, full=full))
    goal.search.ran_out_at = ran_out_at
    return None


@fallible
def _named(goal: Goal, question: Question, lowering: Lowering, prove: Prove) -> Theorem | None:
    names: dict[Symbol, Term] = {}
    for entry in question.scope if question.statement else ():
        if isinstance(entry, Symbol) and entry.value and entry.type == REAL and not is_random(entry.value):
            value = lowering.value(entry.value, names)
            if value.op in ("add", "times") and len(subterms(value)) > SHORT:
                names[entry] = variable(f"let'{len(names)}", "real")
    statement = lowering.at(question.statement, names) if names and question.statement else goal.statement
    if len(subterms(statement)) + SHORT > len(subterms(goal.statement)):
        return None
    values = {name: lowering.value(symbol.value, {}) for symbol, name in names.items() if symbol.value}
    facts = {each: each.conclusion for each in goal.facts}
    for entry in question.scope:
        if isinstance(entry, Fact):
            facts[assume(lowering.hypothesis(entry))] = lowering.at(entry.statement, names)
    context = goal.context()
    for name, value in values.items():
        if sign := sign_of(context, value):
            facts[sign.theorem] = compare("gt" if sign.strict else "ge", scale(name, sign.direction))
    return with_names(goal, values, statement, facts, prove)
