"""Under a sum, replaces a function by the term that it is known to equal at all arguments."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.arithmetic import summands
from verify.kernel.binders import function, substitute
from verify.kernel.terms import Term, order
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Equation
from verify.prove.facts.matching import solve
from verify.prove.terms.derived import Step
from verify.prove.terms.indexing import is_opened
from verify.prove.terms.parts import head_of, is_call


class Formulas(list[Equation]):
    """Elsewhere the search chooses where to state such a fact. It cannot do that for an index of a sum."""


def _variable_in(argument: Term) -> Term:
    """An unknown function is given a vector with its range."""
    is_whole = argument.op == "array" and argument.args[0].op == "apply" and argument.args[0].args[1:] == argument.bound
    return head_of(argument.args[0]) if is_whole else argument


def _formulas(raw: Context) -> Iterator[Equation]:
    for fact in raw.universals:
        for call, _ in summands(fact.body.args[0]) if fact.body.op == "eq" and not fact.guards else ():
            unknowns = sorted(map(_variable_in, call.args[1:]), key=order) if is_call(call) else []
            value = solve(fact.body.args[0], call) if unknowns == sorted(fact.variables, key=order) else None
            if value and head_of(call) not in value.free:
                yield Equation(fact, call, value)
                break


@extensions.preparations(5)
def _learn_the_formula(raw: Context, context: Context) -> list[Equation]:
    if found := Formulas(_formulas(raw)):
        context.notes = {**context.notes, Formulas: found}
        context.rewritten |= {head_of(each.atom) for each in found}
    return []


@extensions.rewrites("apply")
def _by_its_formula(context: Context, call: Term) -> Step | None:
    for each in context.notes.get(Formulas, ()) if is_opened(call) else ():
        if head_of(each.atom) is head_of(call):
            arguments = [function(own.bound, own.args[0]) if own.op == "array" else own for own in call.args[1:]]
            values = dict(zip(map(_variable_in, each.atom.args[1:]), arguments, strict=True))
            if substitute(each.atom, values) is call:
                return substitute(each.value, values), each.fact.at(values)
    return None
