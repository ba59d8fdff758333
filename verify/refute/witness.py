"""The author's own counterexample."""

from __future__ import annotations

from contextlib import suppress

from verify.language.tree.claims import TABLE, Claim
from verify.language.tree.printing import show
from verify.refute.describe import need_of, sides_of
from verify.refute.evaluation.evaluator import Evaluator, imported
from verify.refute.evaluation.outcomes import SPACE, Written, distribution_of
from verify.refute.evaluation.structure import mentions
from verify.refute.evaluation.values import Array, Environment, Planned
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.results import Rejection
from verify.refute.searching.problem import LAYOUT, Problem, Wanted


def fix_values(problem: Problem, claim: Claim, evaluator: Evaluator) -> Rejection | None:
    """Gives the problem the author's values, and says so if they are certainly no counterexample."""
    env = Environment(problem.fixed)
    written = claim.witness.values if claim.witness else ()
    sources = claim.witness.sources if claim.witness else ()
    if any(symbol.is_random for symbol, _ in written):
        problem.fixed |= {LAYOUT: 0, SPACE: Planned(Array(()), tuple(Written(named, ()) for _, named in sources))}
    for symbol, term in written:
        if symbol.is_random:
            read = tuple((source, place) for place, (source, _) in enumerate(sources) if source in mentions(term))
            problem.fixed[symbol] = Planned(Array(()), Written(term, (), read))
            continue
        try:
            problem.fixed[symbol] = imported(evaluator, term, symbol.type, env)
        except Undefined as broken:
            return Rejection(f"the value of {symbol.name} is not defined: {need_of(broken)}", broken.term.span)
        problem.written[symbol] = term
    for source, named in sources:
        try:
            distribution_of(evaluator, named, env)
        except Undefined as broken:
            reason = f"the probabilities in `{TABLE}` may not be negative, and must add up to 1"
            return Rejection(reason if source.name == TABLE else need_of(broken), named.span)
    for condition in problem.conditions:
        if condition.symbols.isdisjoint(
            binder.symbol for binder in problem.binders.values() if binder.symbol not in env.values
        ):
            try:
                with suppress(Undecided):
                    truth = evaluator.value(condition.term, env)
                    if condition.wanted is not Wanted.DEFINED and truth is not (condition.wanted is Wanted.TRUE):
                        part = "meet the conclusion" if condition.is_goal else "break an assumption"
                        sides = ", ".join(
                            f"`{side.term}` is {side.value}"
                            for side in sides_of(problem, evaluator, condition.term, truth, env)
                            if side.term != side.value
                        )
                        reason = f"these values {part}: `{show(condition.term)}` is {str(truth).lower()}"
                        return Rejection(f"{reason}, as {sides}" if sides else reason, condition.term.span)
            except Undefined as broken:
                return Rejection(f"these values leave the claim undefined: {need_of(broken)}", broken.term.span)
    return None
