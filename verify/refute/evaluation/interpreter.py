"""The meaning of statements, sets and functions. A subclass settles quantifiers over infinitely many values."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce

from verify.language.tree.endless import indices_between, is_endless
from verify.language.tree.expressions import INTEGER, Binder, Density, Expr, Function, Indexed, Op, SetOf, Type
from verify.language.tree.walk import binder_of, sizes_in
from verify.refute.evaluation import build, densities, derivatives, values
from verify.refute.evaluation.structure import at_every_outcome, is_whole, runs_over, totality
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Closure, Environment, Everything, Finite, Integers, Planned, Value
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import MOST_MEMBERS, Undecided
from verify.refute.numbers.quantity import Quantity, Scalar, is_rational
from verify.refute.numbers.scalars import Logical, both, either, negation


class Interpreter(Terms):
    # What a subclass may change.

    def unbounded(self, quantifier: Expr, env: Environment) -> Logical:
        raise Undecided("a quantifier ranges over infinitely many values")

    def witness(self, quantifier: Expr, env: Environment) -> list[Value] | None:
        raise Undecided("a value is wanted from among infinitely many")

    def described(self, existence: Expr, env: Environment) -> tuple[Logical, Scalar]:
        """Of an `exists` that at most one real number meets: whether one does, and that number if so."""
        found = self.witness(existence, env)
        return (False, 0) if found is None else (True, found[0])

    def has_a_value(self, term: Expr, env: Environment) -> Logical:
        raise Undecided("a term may or may not be defined")

    def almost_everywhere(self, low: Scalar | None, high: Scalar | None, holds: Callable[[Scalar], Logical]) -> Logical:
        """Between two ends, of which None is infinite. Exact numbers take a mean instead."""
        raise Undecided("a statement is about infinitely many values")

    def some_chance(self) -> Scalar:
        """A number strictly between 0 and 1, of which no more is known."""
        raise Undecided("a probability is not known")

    def require_everywhere(self, term: Expr, env: Environment) -> None:
        """The body of this quantifier, `fun` or set-builder must be defined wherever its binder's premise holds."""
        raise Undecided("a term may be undefined somewhere")

    def given(self, condition: Logical, compute: Callable[[], Logical]) -> Logical:
        """A statement that need only be defined, and only matters, where `condition` holds."""
        return compute() if condition else False

    def integral(self, number: Scalar) -> Logical:
        if isinstance(number, Irrational):
            from verify.refute.numbers.enclosure import bounds

            low, high = bounds(number)
            if high - low < 1 / 2:
                return self.same(number, round(low))
        return number.is_integer() if isinstance(number, Quantity) else number % 1 == 0

    def fits(self, value: Value, shape: Type, env: Environment) -> bool:
        if isinstance(shape, Density):
            return isinstance(value, Planned) and densities.is_a_density(self, value, shape, env)
        return super().fits(value, shape, env)

    # Relations.

    def equal(self, first: Value, second: Value) -> Logical:
        if isinstance(first, Closure):
            raise Undecided("two sequences are not compared here")
        if not isinstance(first, Array):
            return self.equal_numbers(first, second)
        return self.conjunction(self.equal(one, other) for one, other in values.paired(first, second))

    @staticmethod
    def conjunction(truths: Iterable[Logical]) -> Logical:
        result: Logical = True
        for truth in truths:
            if (result := both(result, truth)) is False:
                break
        return result

    def on_equal(self, term: Expr, env: Environment) -> Logical:
        if isinstance(term.args[0].type, SetOf | Function) or is_endless(term.args[0].type):
            return self._pointwise(term, env)
        return self.equal(*self.arguments(term, env))

    def on_unequal(self, term: Expr, env: Environment) -> Logical:
        return negation(self.on_equal(term, env))

    def on_less(self, term: Expr, env: Environment) -> Logical:
        return self.less(*self.arguments(term, env))

    def on_greater(self, term: Expr, env: Environment) -> Logical:
        return self.less(*reversed(self.arguments(term, env)))

    def on_at_most(self, term: Expr, env: Environment) -> Logical:
        return negation(self.on_greater(term, env))

    def on_not_less(self, term: Expr, env: Environment) -> Logical:
        return negation(self.on_less(term, env))

    def _pointwise(self, term: Expr, env: Environment) -> Logical:
        """Equality of two sets, functions or sequences, or inclusion, as a statement about every point."""
        names = [build.new_symbol(name, part.type) for name, part in zip("AB", term.args, strict=True)]
        for name, value in zip(names, self.arguments(term, env), strict=True):
            env = env.bind(name, value)
        first, second = map(build.use, names)
        if isinstance(first.type, Function):
            point = build.new_symbol("z", first.type.argument)
            images = (build.node(Op.APPLY, first.type.result, side, build.use(point)) for side in (first, second))
            return self.value(build.statement(Op.FORALL, build.statement(Op.EQUAL, *images), binder=Binder(point)), env)
        if isinstance(shape := first.type, Indexed):
            index = build.member_of(build.new_symbol("k", INTEGER), indices_between(shape.low, shape.high, term.span))
            members = (build.node(Op.INDEX, shape.element, side, build.use(index.symbol)) for side in (first, second))
            return self.value(build.statement(Op.FORALL, build.statement(Op.EQUAL, *members), binder=index), env)
        directions = [(first, second)] if term.op is Op.SUBSET else [(first, second), (second, first)]
        return self.conjunction(self.value(_inclusion(*direction), env) for direction in directions)

    on_subset = _pointwise

    # Logic.

    def on_true(self, term: Expr, env: Environment) -> Logical:
        return True

    def on_false(self, term: Expr, env: Environment) -> Logical:
        return False

    def on_not(self, term: Expr, env: Environment) -> Logical:
        return negation(self.value(term.args[0], env))

    def on_and(self, term: Expr, env: Environment) -> Logical:
        result: Logical = True
        for part in term.args:
            result = both(result, self.given(result, partial(self.value, part, env)))
        return result

    def on_or(self, term: Expr, env: Environment) -> Logical:
        result: Logical = False
        for part in term.args:
            result = either(result, self.given(negation(result), partial(self.value, part, env)))
        return result

    def on_implies(self, term: Expr, env: Environment) -> Logical:
        condition = self.value(term.args[0], env)
        return either(negation(condition), self.given(condition, partial(self.value, term.args[1], env)))

    def on_iff(self, term: Expr, env: Environment) -> Logical:
        first, second = self.arguments(term, env)
        return either(both(first, second), both(negation(first), negation(second)))

    def on_forall(self, term: Expr, env: Environment) -> Logical:
        binder = binder_of(term)
        choices = self.choices(binder, env)
        if choices is None:
            return self.unbounded(term, env)
        # No short cut: the body must be defined at every value.
        truths = [self.under(binder.symbol, choice, env, partial(self.value, term.args[0])) for choice in choices]
        return reduce(both, truths, True) if term.op is Op.FORALL else reduce(either, truths, False)

    on_exists = on_forall

    def premise(self, binder: Binder, env: Environment) -> Logical:
        return True if binder.premise is None else self.value(binder.premise, env)

    def choices(self, binder: Binder, env: Environment) -> Sequence[Value] | None:
        """All the values that meet a binder's premise, where they can be listed."""
        if binder.domain is None or isinstance(binder.symbol.type, SetOf) or binder.symbol.is_random:
            return None
        members = self.members(self.value(binder.domain, env))
        if members is None or not binder.memberwise:
            return members
        blank = self.filled(binder.symbol.type, env, lambda: 0)
        if len(members) ** len(blank.items) > MOST_MEMBERS:
            return None
        return [Array(items, blank.low) for items in itertools.product(members, repeat=len(blank.items))]

    def is_plainly_defined(self, term: Expr, env: Environment) -> bool:
        needed = totality(term)
        return needed is not None and all(is_rational(size := env.values.get(name, 0)) and size >= 1 for name in needed)

    def require_surely(self, term: Expr, env: Environment) -> None:
        """The needs of a random term."""
        if not self.is_plainly_defined(term, env):
            self.value(at_every_outcome(term), env)

    # Sets.

    def on_range(self, term: Expr, env: Environment) -> Value:
        return Integers(*self.arguments(term, env))

    def on_at_least(self, term: Expr, env: Environment) -> Value:
        return Integers(self.value(term.args[0], env), None)

    def on_everything(self, term: Expr, env: Environment) -> Value:
        for size in sizes_in(term.type):
            self.value(size, env)
        return Everything(isinstance(term.type, SetOf) and is_whole(term.type.element))

    def on_listed(self, term: Expr, env: Environment) -> Value:
        return Finite(tuple(self.arguments(term, env)))

    def on_such_that(self, term: Expr, env: Environment) -> Value:
        if not self.is_plainly_defined(term, env):
            binder = binder_of(term)
            choices = self.choices(binder, env)
            if choices is None:
                self.require_everywhere(term, env)
            for choice in choices or ():
                self.under(binder.symbol, choice, env, partial(self.value, term.args[0]))
        return Closure(term, env)

    def on_member(self, term: Expr, env: Environment) -> Logical:
        return self.contains(*self.arguments(term, env))

    def contains(self, member: Value, collection: Value) -> Logical:
        match collection:
            case Finite(members):
                return reduce(either, (self.equal(member, other) for other in members), False)
            case Integers(low, high):
                inside = negation(self.less(member, low)) if high is None else self.within(low, member, high)
                return both(inside, self.integral(member))
            case Everything(whole):
                return not whole or self.conjunction(map(self.integral, values.entries(member)))
        binder = binder_of(collection.term)
        inner = collection.environment.bind(binder.symbol, member)
        admitted = self.premise(binder, inner)
        if is_whole(binder.symbol.type):
            admitted = both(admitted, self.contains(member, Everything(whole=True)))
        return both(admitted, self.given(admitted, partial(self.value, collection.term.args[0], inner)))

    def members(self, collection: Value) -> Sequence[Value] | None:
        if isinstance(collection, Finite):
            return collection.members
        if isinstance(collection, Integers):
            low, high = collection.low, collection.high
            if is_rational(low) and is_rational(high) and high - low < MOST_MEMBERS:
                return self.span(int(low), int(high))
        elif isinstance(collection, Closure):
            if collection.term.args[0].op is Op.FALSE:
                return ()
            choices = self.choices(binder_of(collection.term), collection.environment)
            truths = [self.contains(choice, collection) for choice in choices or ()]
            if choices is not None and all(isinstance(truth, bool) for truth in truths):
                return list(itertools.compress(choices, truths))
        return None

    # Functions.

    on_fun = on_such_that

    def on_apply(self, term: Expr, env: Environment) -> Value:
        return self.apply(*self.arguments(term, env))

    def on_grad(self, term: Expr, env: Environment) -> Value:
        return derivatives.gradient(self, term, env)


def _inclusion(smaller: Expr, larger: Expr) -> Expr:
    if not isinstance(smaller.type, SetOf):
        raise TypeError("only a set has members")
    point = build.new_symbol("z", smaller.type.element)
    inside_smaller, inside_larger = (build.statement(Op.MEMBER, build.use(point), side) for side in (smaller, larger))
    return build.statement(Op.FORALL, inside_larger, binder=Binder(point, smaller, premise=inside_smaller))


def leading_binders(term: Expr) -> tuple[list[Binder], Expr]:
    """The binders of a run of like quantifiers, up to one over a range or a listed set, and what stands under them."""
    binders, body = [binder_of(term)], term.args[0]
    while body.op is term.op and term.op in (Op.FORALL, Op.EXISTS):
        binder = binder_of(body)
        if runs_over(binder, Op.RANGE, Op.LISTED):
            break
        binders.append(binder)
        body = body.args[0]
    return binders, body
