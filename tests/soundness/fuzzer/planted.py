"""Bugs to plant in the kernel of the running process. No file changes."""

import inspect
import textwrap
from typing import NamedTuple

from verify.kernel import arithmetic, binders, calculus, expectations, formulas, limits, rules


class Bug(NamedTuple):
    function: object
    right: str
    wrong: str

    def code(self):
        function = inspect.unwrap(self.function)
        source = textwrap.dedent(inspect.getsource(function))
        if source.count(self.right) != 1:
            raise LookupError(f"{function.__name__} no longer has `{self.right}` once")
        scope = dict(function.__globals__)
        exec("from __future__ import annotations\n" + source.replace(self.right, self.wrong), scope)
        return inspect.unwrap(scope[function.__name__]).__code__

    def plant(self):
        """For good, since caches keep what the bug makes. Use a process of its own."""
        inspect.unwrap(self.function).__code__ = self.code()


BUGS = {
    "an empty range counts negatively": Bug(binders._sum_atom, "indicator(at_least(high, low))", "ONE"),
    "a delta collapses out of range": Bug(
        binders._sum_of_monomial, "indicator(within([each._replace(variable=member)]))", "ONE"
    ),
    "substitution captures": Bug(binders._substitute, "not mentioned.isdisjoint(bound)", "False"),
    "a factor leaves a norm with its sign": Bug(binders._norm, "arithmetic.absolute(", "("),
    "an integer bound is rounded the wrong way": Bug(formulas.compare, "floor(offset)", "ceil(offset)"),
    "the root of a quotient loses its denominator": Bug(arithmetic.square_root, "Fraction(1, size.denominator)", "1"),
    "a negative number has a root": Bug(rules.root_law, "implies(at_least(term), ", "implies(TRUE, "),
    "the power rule loses its factor": Bug(calculus.derivative, "weight * exponent", "weight"),
    "abs is smooth at 0": Bug(calculus._conditions, "if smooth else FUNCTIONS", "if False else FUNCTIONS"),
    "an if is smooth on its boundary": Bug(calculus._plainly_near, "negate(equal(number))", "TRUE"),
    "a factor is known whatever it is": Bug(expectations.determined, "term in known:", "known:"),
    "a limit passes through a jump": Bug(
        limits.tends_continuously, 'calculus.regular_at("continuous", outer, holes)', "both()"
    ),
}
