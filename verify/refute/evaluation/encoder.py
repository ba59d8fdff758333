"""Statements at concrete sizes as formulas about coordinates."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial

from verify.fuel import Fuel
from verify.language.tree.expressions import Binder, Expr, Op
from verify.language.tree.walk import binder_of
from verify.refute.evaluation import values
from verify.refute.evaluation.formulas import Formula, Formulas, Unknown
from verify.refute.evaluation.interpreter import Interpreter, leading_binders
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers.jets import Dual, parts
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical, both, either, negation

MOST_BEFORE_A_DESCRIPTION = 10  # variables. Each brings alternating quantifiers, on which z3 counts little work
_NO_VALUE = object()


class Encoder(Interpreter):
    """A formula says what its statement says wherever `defined` holds. `defined` may ask for more than is needed."""

    def __init__(self, fuel: Fuel, inner_needs: bool = True) -> None:
        super().__init__(fuel)
        self.formulas = Formulas()
        self.defined: Logical = True
        self.smooth: Logical = True  # the part of `defined` that asks for more: that no derivative meets a kink
        self.inner_needs = inner_needs  # whether `defined` covers what stands under a quantifier
        self._guard: Logical = True
        self._level = 0

    def declare(self, binder: Binder, env: Environment) -> Value:
        if binder.symbol.is_random:
            raise Undecided("z3 cannot range over all random variables")
        try:
            # A member of a listed set or a short range needs no Int, which would slow the query down.
            is_listed = binder.domain is not None and self.members(self.value(binder.domain, env)) is not None
            whole = is_whole(binder.symbol.type) and not is_listed
            return self.filled(binder.symbol.type, env, partial(self.formulas.variable, self._level, whole))
        except Undefined:
            raise Undecided("a binder is undefined, perhaps only where the premises before it fail") from None

    def enter(self, binders: Sequence[Binder], env: Environment) -> tuple[Environment, Logical]:
        """An environment with unknowns for the binders, and their premises."""
        premises: Logical = True
        for binder in binders:
            env = env.bind(binder.symbol, self.declare(binder, env))
            premises = both(premises, self.given(premises, partial(self.premise, binder, env)))
        return env, premises

    def remembered(self, term: Expr, env: Environment, key: str, compute: Callable[[], Value]) -> Value:
        """Needs are noted under the guard of each place."""
        return compute()

    def below(self, first: Scalar, second: Scalar) -> Logical:
        if isinstance(first, Unknown) or isinstance(second, Unknown):
            return self.formulas.below(first, second)
        return super().below(first, second)

    def same(self, first: Scalar, second: Scalar) -> Logical:
        if isinstance(first, Unknown) or isinstance(second, Unknown):
            return self.formulas.same(first, second)
        return super().same(first, second)

    def integral(self, number: Scalar) -> Logical:
        if isinstance(number, Unknown):
            return number.whole or self.formulas.formula("is_int", number)
        return super().integral(number)

    def contains(self, member: Value, collection: Value) -> Logical:
        if isinstance(collection, values.Integers) and isinstance(member, Unknown) and not member.whole:
            listed = self.members(collection)
            collection = collection if listed is None else values.Finite(tuple(listed))
        return super().contains(member, collection)

    def require(self, condition: Logical, term: Expr, need: str, *operands: Expr, value: Value = None) -> None:
        if isinstance(condition, bool):
            super().require(condition, term, need, *operands, value=value)
        self._note(condition)

    def require_smooth(self, condition: Logical) -> None:
        if isinstance(condition, bool):
            super().require_smooth(condition)
        self.smooth = both(self.smooth, either(negation(self._guard), condition))
        self._note(condition)

    def _note(self, condition: Logical) -> None:
        self.defined = both(self.defined, either(negation(self._guard), condition))

    def _guarded(self, condition: Logical, compute: Callable[[], Value]) -> Value:
        outer, self._guard = self._guard, both(self._guard, condition)
        try:
            return compute()
        except Undefined:
            self._note(False)
            return _NO_VALUE
        finally:
            self._guard = outer

    def given(self, condition: Logical, compute: Callable[[], Logical]) -> Logical:
        truth = False if condition is False else self._guarded(condition, compute)
        return False if truth is _NO_VALUE else truth

    def select(self, condition: Logical, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if isinstance(condition, bool):
            return super().select(condition, then, otherwise)
        first = self._guarded(condition, then)
        if first is _NO_VALUE:
            return otherwise()
        second = self._guarded(~condition, otherwise)
        return first if second is _NO_VALUE else self._choice(condition, first, second)

    def _choice(self, condition: Formula, first: Value, second: Value) -> Value:
        if isinstance(first, bool | Formula):
            return either(both(condition, first), both(~condition, second))
        if isinstance(first, Array):
            return values.pairwise(partial(self._choice, condition), first, second)
        depth = max((side.depth for side in (first, second) if isinstance(side, Dual)), default=0)
        if not depth:
            return self.formulas.choice(condition, first, second)
        (first, first_slopes), (second, second_slopes) = parts(first, depth), parts(second, depth)
        slopes = {
            key: self._choice(condition, first_slopes.get(key, 0), second_slopes.get(key, 0))
            for key in first_slopes | second_slopes
        }
        return Dual(depth, self._choice(condition, first, second), slopes)

    def entry(self, array: Array, index: Scalar) -> Value:
        if not isinstance(index, Unknown) or not array.items:
            return super().entry(array, index)
        result = array.items[0]
        for position, item in enumerate(array.items[1:], array.low + 1):
            result = self._choice(self.same(index, position), item, result)
        return result

    def unbounded(self, quantifier: Expr, env: Environment) -> Logical:
        binders, body = leading_binders(quantifier)
        outer, self.defined = self.defined, True
        smooth, self.smooth = self.smooth, True
        self._level += 1
        try:
            inner, premises = self.enter(binders, env)
            truth = self.given(premises, partial(self.value, body, inner))
            smooth = both(smooth, self.formulas.for_all(self._level, self.smooth))
            if self.inner_needs:
                outer = both(outer, self.formulas.for_all(self._level, self.defined))
            if quantifier.op is Op.FORALL:
                return self.formulas.for_all(self._level, either(negation(premises), truth))
            if quantifier.op is Op.EXISTS:
                return negation(self.formulas.for_all(self._level, negation(both(premises, truth))))
            return True
        finally:
            self._level -= 1
            self.defined, self.smooth = outer, smooth

    def almost_everywhere(self, low: Scalar | None, high: Scalar | None, holds: Callable[[Scalar], Logical]) -> Logical:
        """What a formula describes is a countable union of intervals and points, so it is enough that it is dense."""
        formulas, level, outer = self.formulas, self._level, self.defined
        start, end, point = formulas.variable(level + 1), formulas.variable(level + 1), formulas.variable(level + 2)
        ends = [each for each in (low, start, end, high) if each is not None]
        is_a_stretch = self.conjunction(self.less(*pair) for pair in itertools.pairwise(ends))
        is_inside = both(self.less(start, point), self.less(point, end))

        def is_dense(truth: Logical) -> Logical:
            nowhere = formulas.for_all(level + 2, negation(both(is_inside, truth)))
            return truth if isinstance(truth, bool) else formulas.for_all(level + 1, negation(is_a_stretch & nowhere))

        self._level, self.defined = level + 2, True
        try:
            truth = self.given(True, partial(holds, point))
            outer = both(outer, is_dense(self.defined))
            return is_dense(truth)
        finally:
            self._level, self.defined = level, outer

    def some_chance(self) -> Scalar:
        chance = self.formulas.variable(self._level)
        chance.constraint, chance.loose = both(self.less(0, chance), self.less(chance, 1)), True
        return chance

    def described(self, existence: Expr, env: Environment) -> tuple[Logical, Scalar]:
        if self.formulas.variables > MOST_BEFORE_A_DESCRIPTION:
            raise Undecided("there are too many quantifiers for z3")
        exists, number = self.unbounded(existence, env), self.formulas.variable(self._level)
        defined = self.defined  # which covers every number already
        is_it = self.given(True, partial(self.value, existence.args[0], env.bind(binder_of(existence).symbol, number)))
        self.defined, number.constraint = defined, either(negation(exists), is_it)
        return exists, number

    def has_a_value(self, term: Expr, env: Environment) -> Logical:
        if self.depth:
            raise Undecided("`defined` stands under a derivative")
        outer = self.defined, self.inner_needs, self._guard
        self.defined = self.inner_needs = self._guard = True
        try:
            self._guarded(True, partial(self.value, term, env.afresh(env.values, env.moved)))
            return self.defined
        finally:
            self.defined, self.inner_needs, self._guard = outer

    def require_everywhere(self, term: Expr, env: Environment) -> None:
        if self.inner_needs:
            self.unbounded(term, env)
