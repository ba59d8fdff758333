"""States the law of each projection that occurs."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.generic import cited
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import as_function
from verify.prove.terms.derived import detach, split
from verify.prove.terms.parts import all_conjuncts, is_closed, subterms, unique


def _projections_in(terms: list[Term]) -> list[tuple[Term, ...]]:
    found = (part.args[:2] for term in terms for part in subterms(term) if part.op == "project")
    return unique(pair for pair in found if all(map(is_closed, pair)))


@extensions.groundwork(30)
def _laws_of_projections(goal: Goal, prove: Prove) -> Iterator[Theorem]:
    known = {each.conclusion for each in goal.known}
    for point, collection in _projections_in([goal.statement, *[each.conclusion for each in goal.known]]):
        law = cited("projection_makes_obtuse_angles")(point.limits[1], as_function(point, point.free), collection)
        conditions, conclusion = law.conclusion.args
        if not known.issuperset(all_conjuncts(conclusion)):
            plain = [each for each in goal.known if not _projections_in([each.conclusion])]
            is_nested = bool(_projections_in([conditions]))
            if not is_nested and (met := prove(goal.part(conditions, plain))):
                yield from split(detach(law, met))
