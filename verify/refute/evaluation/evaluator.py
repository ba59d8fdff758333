"""The exact evaluator. It gives a value, says that there is none, or says that it cannot tell; it never guesses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import cast

from verify.fuel import Fuel
from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import Binder, Expr, Indexed, Number, Op, Symbol, Type
from verify.language.tree.walk import binder_of, sizes_in, subterms
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter, leading_binders
from verify.refute.evaluation.models import model_of
from verify.refute.evaluation.sampling import LEVELS, Sampler
from verify.refute.evaluation.structure import has_no_end, is_array, is_whole, remembered, runs_over
from verify.refute.evaluation.values import Array, Closure, Environment, Everything, Finite, Integers, Planned, Value
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import CANNOT_TELL, Undecided, Undefined
from verify.refute.numbers.quantity import tidy
from verify.refute.numbers.scalars import Logical, both, either, negation

FIRST_TRIES, LATER_TRIES = 6, 60
INTEGERS_COUNTED = 130
QUANTIFIER_WORK = 300_000

Instance = list[Value]  # for each of a run of binders


class Evaluator(Interpreter):
    """With `solver` off, z3 is never imported.

    With `strict` off, a witness settles a quantifier even if its body is not known to be defined at all other values.
    `presumed` then records that this happened.
    """

    def __init__(self, fuel: Fuel, solver: bool = True, strict: bool = True) -> None:
        super().__init__(fuel)
        self.solver = solver
        self.strict = strict
        self.presumed = False

    def unbounded(self, quantifier: Expr, env: Environment) -> Logical:
        return (self.witness(quantifier, env) is None) == (quantifier.op is Op.FORALL)

    def witness(self, quantifier: Expr, env: Environment) -> Instance | None:
        """Values for the leading binders that break a `forall` or meet an `exists`. None if there are none."""
        if self.depth:
            raise Undecided("a quantifier stands under a derivative")
        if runs_over(binder_of(quantifier), Op.AT_LEAST) and not binder_of(quantifier).memberwise:
            search = model_of(built_in("sequence")).witness if has_no_end(quantifier) else None
            with suppress(Undecided):
                if search:
                    return cast(Instance | None, search(self, quantifier, env))
        binders, body = leading_binders(quantifier)
        wanted = quantifier.op is Op.EXISTS
        if self._passes_throughout(quantifier, env, lambda value: value is (not wanted)):
            return None
        self.require_everywhere(quantifier, env)

        def settles(instance: Instance) -> bool:
            with suppress(Undecided):
                return self._at(binders, instance, env, partial(self.value, body)) is wanted
            return False

        if found := next(filter(settles, self._instances(binders, env, FIRST_TRIES)), None):
            return found
        with suppress(Undecided):
            lead = self._ask_z3(binders, body, env, wanted)
            if lead is None or settles(lead):
                return lead
        if self.solver and (found := next(filter(settles, self._instances(binders, env, LATER_TRIES)), None)):
            return found
        raise Undecided("a quantifier is settled neither by z3 nor by a witness")

    def _passes_throughout(self, term: Expr, env: Environment, test: Callable[[Value], bool]) -> bool:
        """Whether a theory can tell that the body has a value which passes, at all values of the leading binders."""
        binders, body = leading_binders(term)
        if (throughout := _way_through(term)) and all(map(_is_a_real_space, binders)):
            with suppress(Undecided):
                return throughout(self, binders, env, lambda inner: test(self.value(body, inner)))
        return False

    def require_everywhere(self, term: Expr, env: Environment) -> None:
        if self.is_plainly_defined(term, env) or self._passes_throughout(term, env, lambda _: True):
            return
        binders, body = leading_binders(term)
        for size in sizes_in(binders[0].symbol.type):
            self.value(size, env)
        leads = []
        if not self.depth:
            with suppress(Undecided):
                lead = self._ask_z3(binders, body, env, None)
                if lead is None:
                    return
                leads.append(lead)
            for instance in (*self._instances(binders, env, LATER_TRIES if self.solver else FIRST_TRIES), *leads):
                with suppress(Undecided):
                    self._at(binders, instance, env, partial(self.value, body))
        if self.strict:
            raise Undecided("a term under a binder is not known to be defined at every value")
        self.presumed = True

    def has_a_value(self, term: Expr, env: Environment) -> Logical:
        if self.depth:
            raise Undecided("`defined` stands under a derivative")
        was_strict, self.strict = self.strict, True
        try:
            self.value(term, env.afresh(env.values, env.moved))  # a `let` in `env` may only be presumed defined
        except Undefined:
            return False
        finally:
            self.strict = was_strict
        return True

    def _at(
        self, binders: Sequence[Binder], instance: Instance, env: Environment, compute: Callable[[Environment], Value]
    ) -> Value:
        """What `compute` gives with these values, or None if they do not meet their binders' premises."""
        if not binders:
            return compute(env)

        def inside(inner: Environment) -> Value:
            return self._at(binders[1:], instance[1:], inner, compute) if self.premise(binders[0], inner) else None

        if not self.fits(instance[0], binders[0].symbol.type, env):
            return None
        return self.under(binders[0].symbol, instance[0], env, inside)

    def _instances(self, binders: Sequence[Binder], env: Environment, count: int) -> Iterator[Instance]:
        sampler = Sampler(self)
        with suppress(Undecided):
            first = binders[0]
            domain: Value = None if first.domain is None or first.memberwise else self.value(first.domain, env)
            counted = INTEGERS_COUNTED if isinstance(domain, Integers) and count > FIRST_TRIES else 0
            for attempt in range(counted + count):
                sampler.level = attempt % LEVELS
                inner = env
                for binder in binders:
                    counts = binder is first and attempt < counted
                    inner = inner.bind(binder.symbol, domain.low + attempt if counts else sampler.draw(binder, inner))
                instance = [inner.values[binder.symbol] for binder in binders]
                yield (
                    instance if attempt or domain is not None else [values.each(lambda _: 0, part) for part in instance]
                )

    def _ask_z3(self, binders: Sequence[Binder], body: Expr, env: Environment, wanted: bool | None) -> Instance | None:
        """Values at which the body may be `wanted`, or undefined for None. None if there certainly are none."""
        if not self.solver:
            raise Undecided("z3 is not to be used")
        from verify.refute.evaluation.encoder import Encoder
        from verify.refute.evaluation.solver import solve

        encoder = Encoder(self.fuel)
        inner, premises = encoder.enter(binders, env)
        outcome = encoder.given(premises, partial(encoder.value, body, inner))
        if wanted is None:
            formula = negation(encoder.defined)
        else:
            # At a kink the formula may not say what the body says, so `unsat` must cover that too.
            formula = either(both(premises, outcome if wanted else negation(outcome)), negation(encoder.smooth))
        model = solve(formula, self.fuel, QUANTIFIER_WORK)
        return None if model is None else [values.each(model, inner.values[binder.symbol]) for binder in binders]


@remembered
def _way_through(quantifier: Expr) -> Callable[..., bool] | None:
    ways = (model_of(part.op).throughout for part in subterms(quantifier) if isinstance(part.op, Operator))
    return next(filter(None, ways), None)


def _is_a_real_space(binder: Binder) -> bool:
    shape = binder.symbol.type
    is_plain = binder.domain is None and binder.premise is None and not binder.symbol.is_random
    return is_plain and (isinstance(shape, Number) or is_array(shape)) and not is_whole(shape)


def evaluate(term: Expr, assignment: Mapping[Symbol, object] | None = None, seconds: float = 10.0) -> Value:
    """The exact value of a term or statement, with `assignment` giving each free variable, sizes included.

    A number goes in as an int, Fraction or float (taken exactly), an array as nested sequences, and a set or function
    as a closed typed term. Out come bools, ints, Fractions, Irrationals and nested lists, which can be put in again.
    Raises Undefined if a need is certainly broken, and Undecided if it cannot tell within the time.
    """
    evaluator = Evaluator(Fuel(seconds))
    env = Environment({})
    try:
        # Numbers first: they say where a family's indices start.
        given = sorted((assignment or {}).items(), key=lambda item: isinstance(item[0].type, Indexed))
        for symbol, value in given:
            env.values[symbol] = imported(evaluator, value, symbol.type, env)
        return _exported(evaluator.value(term, env))
    except CANNOT_TELL as limit:
        raise Undecided(str(limit)) from None


def imported(evaluator: Evaluator, value: Value, shape: Type, env: Environment) -> Value:
    if isinstance(value, Expr):
        return imported(evaluator, evaluator.value(value, env), shape, env)
    if isinstance(value, Irrational | Closure | Finite | Integers | Everything | Planned):
        return value
    if isinstance(value, Array) or hasattr(value, "__len__"):
        element = shape.element if isinstance(shape, Indexed) else shape
        members = value.items if isinstance(value, Array) else value
        items = tuple(imported(evaluator, item, element, env) for item in members)
        return Array(items, evaluator.integer(shape.low, env) if isinstance(shape, Indexed) else 1)
    exact = Fraction(value)
    return tidy(Fraction(int(exact.numerator), int(exact.denominator)))  # numpy's own integers would overflow


def _exported(value: Value) -> Value:
    return [_exported(item) for item in value.items] if isinstance(value, Array) else value
