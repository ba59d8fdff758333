"""Kernel terms: a few by name, and any number at random from a seed."""

import random
from contextlib import suppress
from fractions import Fraction

from tests.kernel import model
from verify.kernel import arithmetic as ar
from verify.kernel import formulas as fo
from verify.kernel.arithmetic import ONE, constant
from verify.kernel.binders import apply, for_each, over, substitute
from verify.kernel.calculus import inverse_entry
from verify.kernel.query import SolverCall
from verify.kernel.terms import Range, TooLarge, variable
from verify.language.theory.laws import laws

laws()  # the theories tell the kernel of `exp`, `log` and the rest

x, y = (variable(name, "real") for name in "xy")
i, j, n = (variable(name, "int") for name in "ijn")
p, q = (variable(name, "bool") for name in "pq")
u, v = (variable(name, (("int",), "real")) for name in "uv")
A = variable("A", (("int", "int"), "real"))
f = variable("f", (("real",), "real"))
g = variable("g", ((u.sort,), "real"))
# The name that the innermost binder takes. Free, it is what a careless substitution would capture.
lurker = variable("#0.0", "int")

ALL_I, ALL_J = Range(i, ONE, n), Range(j, ONE, n)
u_i, v_i, A_ij = apply(u, [i]), apply(v, [i]), apply(A, [i, j])
BUDGETS = [
    SolverCall("linear", 200_000),
    SolverCall("integer", 200_000),
    SolverCall("real", 200_000, "qfnra-nlsat"),
    SolverCall("quantified", 200_000, "nlqsat"),
]
_RATIONALS = [Fraction(each) for each in ("0", "0", "1", "-1", "2", "-2", "1/2", "-3/2", "4", "2/9")]


class Draw:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def values(self):
        def numbers():
            table = [model.number(self.pick(_RATIONALS)) for _ in range(11)]
            return lambda *indices: table[sum(int(index) * 3**place for place, index in enumerate(indices)) % 11]

        return (
            {each: model.number(self.pick(_RATIONALS)) for each in (x, y)}
            | {each: self.pick([-1, 0, 1, 1, 2, 2, 3]) for each in (i, j, n, lurker)}
            | {each: self.pick([True, False]) for each in (p, q)}
            | {each: numbers() for each in (u, v, A)}
            | {f: lambda a: a**3 - 2 * a + 1, g: lambda a: a(1) ** 2 + 3 * a(0) * a(2) - a(3)}
        )

    def integer(self):
        name, step = self.pick([i, j, n, lurker]), constant(self.pick([-1, 0, 1, 2]))
        return self.pick([name, name, step, ONE, ar.add(name, step), ar.subtract(step, name)])

    def range(self):
        return Range(self.pick([i, j]), self.pick([ONE, self.integer()]), self.pick([n, self.integer()]))

    def statement(self, depth):
        def comparison(side):
            return self.pick([fo.at_least, fo.greater, fo.equal])(side(), side())

        def part():
            return self.statement(depth - 1)

        plain = [
            lambda: comparison(self.integer),
            lambda: comparison(lambda: ar.scale(self.integer(), self.pick(_RATIONALS))),
            lambda: comparison(lambda: self.number(depth - 1)),
            lambda: comparison(lambda: self.number(depth - 1)),
            lambda: self.pick([p, q]),
        ]
        joined = [
            lambda: fo.negate(part()),
            lambda: self.pick([fo.both, fo.either, fo.implies, fo.equal])(part(), part()),
            lambda: for_each([self.range()], part()),
        ]
        return self.pick(plain + joined * (depth > 0))()

    def number(self, depth):
        def part():
            return self.number(depth - self.pick([1, 1, 2]))

        def matrix():
            return over("array", [ALL_I, ALL_J], ar.add(A_ij, self.number(0)))

        leaves = [
            lambda: self.pick([x, x, y, u_i, v_i, A_ij]),
            lambda: self.pick([x, x, y, u_i, v_i, A_ij]),
            lambda: apply(u, [self.integer()]),
            lambda: constant(self.pick(_RATIONALS)),
            self.integer,
        ]
        others = [
            *[lambda: self.pick([ar.add, ar.subtract, ar.multiply, ar.multiply])(part(), part())] * 5,
            *[lambda: self.pick([ar.reciprocal, ar.absolute, ar.square_root, ar.exp, ar.log])(part())] * 4,
            *[lambda: over(self.pick(["sum", "sum", "prod", "norm"]), [self.range()], part())] * 3,
            lambda: ar.power(part(), self.pick([constant(2), constant(-2), self.integer()])),
            lambda: fo.choose(self.statement(depth - 1), part(), part()),
            lambda: ar.multiply(fo.indicator(fo.equal(self.integer(), self.integer())), part()),
            lambda: over("max", [self.range()], part(), self.pick([fo.TRUE, self.statement(0)])),
            lambda: self.pick([apply(f, [part()]), apply(g, [over("array", [self.range()], part())])]),
            lambda: self.pick([inverse_entry(matrix(), i, j), substitute(part(), {x: part()})]),
        ]
        return self.pick(others if depth > 0 else leaves)()


def trials(check, count):
    """Runs `check(draw)` for so many seeds. It returns whether it could test anything, and most runs must."""
    tested = 0
    for seed in range(count):
        with suppress(model.Unclear, TooLarge):
            try:
                tested += check(Draw(seed)) is not False
            except AssertionError as error:
                raise AssertionError(f"seed {seed}") from error
    assert tested >= count / 4


def holds(theorem, values):
    hypotheses = all(model.meaning(each, values) for each in theorem.hypotheses)
    return not hypotheses or model.meaning(theorem.conclusion, values)
