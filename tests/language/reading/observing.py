"""What a statement says at one point: its truth, and both sides of each link that its conditions leave in force."""

import math
from functools import partial

from tests.language.reading.stand_ins import STATEMENTS, StandIns
from verify.fuel import STEPS_A_SECOND, Fuel
from verify.language.tree.expressions import Number, Op
from verify.refute.evaluation import values
from verify.refute.numbers.jets import standard_part
from verify.refute.numbers.limits import Undecided, Undefined

MOST_STEPS = 20_000
LARGEST = 1e8  # beyond it, rounding could look like a difference
REALS = (-2, -1, -0.5, 0, 0.25, 0.5, 1, 1.5, 2, 3)  # stand for all of them under a quantifier
OPPOSITE = {Op.EQUAL: Op.UNEQUAL, Op.LESS: Op.NOT_LESS, Op.GREATER: Op.AT_MOST}
OPPOSITE |= {after: before for before, after in OPPOSITE.items()}
MIRRORED = {Op.GREATER: Op.LESS, Op.NOT_LESS: Op.AT_MOST}


class Observer(StandIns):
    """The evaluator in floating point, which is far faster than exact roots and logarithms."""

    def __init__(self):
        super().__init__(Fuel(MOST_STEPS / STEPS_A_SECOND))

    def observe(self, statement, env, seen):
        """Adds a (relation, left, right) to `seen` for each link, and gives the statement's truth."""
        try:
            return self._observed(statement, env, seen)
        except Undefined:
            seen.append(("undefined", 0, 0))
            return False

    def _observed(self, statement, env, seen):
        op, parts = statement.op, statement.args
        if statement.is_("surely"):
            return all(self.at_each_outcome(lambda: self.observe(parts[0], env, seen)))
        if statement.is_(*STATEMENTS):
            seen.append((statement.kind, self.value(statement, env), 0))
            return True
        if op is Op.NOT and parts[0].op in OPPOSITE:
            op, parts = OPPOSITE[parts[0].op], parts[0].args
        if op in OPPOSITE:
            return self._link(op, *(self.value(part, env) for part in parts), seen)
        if op is Op.IMPLIES:
            return not self.value(parts[0], env) or self.observe(parts[1], env, seen)
        if op in (Op.FORALL, Op.EXISTS):
            binder = statement.binder
            truths = [self.observe(parts[0], env.bind(binder.symbol, each), seen) for each in self.choices(binder, env)]
        elif op in (Op.AND, Op.OR, Op.IFF):
            truths = [self.observe(part, env, seen) for part in parts]
        else:
            return self.value(statement, env)
        if op in (Op.AND, Op.FORALL):
            return all(truths)
        truth = truths[0] == truths[1] if op is Op.IFF else any(truths)
        seen.append((op.name, truth, 0))
        return truth

    def _link(self, op, left, right, seen):
        if op in MIRRORED:
            op, left, right = MIRRORED[op], right, left
        pairs = zip(values.entries(left), values.entries(right), strict=True)
        seen += [(op.name, float(self.counted(one)), float(self.counted(other))) for one, other in pairs]
        if op in (Op.EQUAL, Op.UNEQUAL):
            return self.equal(left, right) == (op is Op.EQUAL)
        return self.less(left, right) if op is Op.LESS else not self.less(right, left)

    def same(self, first, second):
        return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-11)

    def below(self, first, second):
        return first < second and not self.same(first, second)

    def require_smooth(self, condition):
        if not condition:
            raise Undecided("a derivative is taken at a corner")

    def is_corner(self, number):
        return False

    def inexact(self, number):
        return number * 1.0

    def counted(self, result):
        if any(abs(standard_part(entry)) > LARGEST for entry in values.entries(result)):
            raise Undecided("a number is too large")
        return result

    def value(self, term, env):
        if (
            term.is_("sqrt")
            and (radicand := standard_part(self.value(term.args[0], env))) < 0
            and self.same(radicand, 0)
        ):
            raise Undecided("rounding has moved a radicand below 0")
        result = super().value(term, env)
        return self.counted(result) if term.is_("exp") else result

    def on_power(self, term, env):
        return self.counted(super().on_power(term, env))

    def require_everywhere(self, term, env):
        """A function need be defined only where it is called."""

    def choices(self, binder, env):
        listed = super().choices(binder, env)
        if listed is not None:
            return listed
        if not isinstance(binder.symbol.type, Number):
            raise Undecided("a quantifier ranges over arrays")
        candidates = [each for each in REALS if type(each) is int or not binder.symbol.type.integer]
        return [each for each in candidates if self.under(binder.symbol, each, env, partial(self.premise, binder))]

    def apply(self, function, argument):
        return function(argument) if callable(function) else super().apply(function, argument)

    def is_plainly_defined(self, term, env):
        return term.op is Op.FUN or super().is_plainly_defined(term, env)
