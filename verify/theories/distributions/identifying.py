"""Shows that a variable has a distribution, by its moment generating function."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.expectations import opened_at
from verify.kernel.theorem import Theorem
from verify.kernel.transforms import same_transform
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate
from verify.theories.distributions.draws import draws_in
from verify.theories.probability.outcome import INNER


def _by_its_transform(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("moment generating functions")
    law = same_transform(INNER, *[each.args[0] for each in opened_at(INNER, goal.statement)])
    proof = prove(goal.showing(law.conclusion.args[0])) if law.conclusion.op == "implies" else law
    return proof and restate(goal.statement, law, proof)


@extensions.reductions(2)
def _of_a_distribution(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op == "alike" and draws_in(goal.statement):
        yield _by_its_transform
