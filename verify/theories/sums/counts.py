"""A sum of a constant over 1..k is k times that, times the indicator of k >= 1. For k >= 0 the indicator can go."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, multiply, subtract
from verify.kernel.formulas import at_least, equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import assume
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.rewriting.simplify import Divisor, Powers
from verify.prove.terms.derived import restate, supposing


@extensions.divisors("indicator")
def _count(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    [inhabited], obvious = atom.args, context.search.obvious
    count = next((each for each in powers if each.sort == "int" and at_least(each, ONE) is inhabited), None)
    if count is None or (natural := shows(context, at_least(count))) is None:
        return None
    cases = [
        supposing(inhabited, rules.times_zero(obvious(equal(atom, ONE), assume(inhabited)), count)),
        supposing(
            negate(inhabited),
            rules.times_zero(obvious(equal(count), natural, assume(negate(inhabited))), subtract(atom, ONE)),
        ),
    ]
    return multiply(atom, count), count, restate(equal(multiply(atom, count), count), *cases)
