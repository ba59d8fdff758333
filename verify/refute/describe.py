"""Turns a confirmed solution into what the reader is shown."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.fuel import Fuel, OutOfFuel
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import Binder, Density, Expr, Function, Op, SetOf, Symbol, Type
from verify.language.tree.printing import show
from verify.language.tree.walk import binder_of, subterms
from verify.refute.describe_densities import density_text
from verify.refute.describe_outcomes import RESERVED, as_text, random_values
from verify.refute.evaluation import build, values, writing
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.interpreter import leading_binders
from verify.refute.evaluation.outcomes import Deferred, Outcome, over_outcomes
from verify.refute.evaluation.structure import at_every_outcome, has_no_end, mentions, varies
from verify.refute.evaluation.values import Environment, Planned, Point, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, tidy
from verify.refute.results import Counterexample, Side
from verify.refute.searching.judge import is_over_a_set
from verify.refute.searching.problem import Problem, Wanted

MOST_PARTS_SHOWN = 2
_RELATIONS: tuple[Op | str, ...] = (
    Op.EQUAL,
    Op.UNEQUAL,
    Op.LESS,
    Op.AT_MOST,
    Op.GREATER,
    Op.NOT_LESS,
    Op.IFF,
    Op.MEMBER,
)
_RELATIONS += ("invertible", "symmetric", "psd", "pd")


def describe(problem: Problem, point: Point, fuel: Fuel) -> Counterexample:
    """The values always; what they lead to, as far as the fuel goes."""
    symbols = [entry.symbol for entry in problem.scope if isinstance(entry, Binder)]
    shown: dict[str, str] = {}
    data: dict[str, object] = {}
    random: dict[Symbol, str] = {}
    for symbol in symbols + [each for each in problem.binders if each.is_random and each not in symbols]:
        name = _unused(symbol.name, [*shown, *random.values(), *(RESERVED if problem.is_random else ())])
        if isinstance(symbol.type, Density):
            shown[name], data[name] = density_text(point[symbol], symbol.type)
            continue
        if isinstance(point[symbol], Planned):
            random[symbol] = name
            continue
        written = problem.written.get(symbol) if _has_no_entries(symbol.type) else None
        shown[name] = show(written) if written else writing.text(point[symbol], symbol.type)
        data[name] = shown[name] if written else writing.nested_text(point[symbol], symbol.type)
    is_undefined = any(condition.wanted is Wanted.UNDEFINED for condition in problem.conditions)
    result = Counterexample("undefined" if is_undefined else "refuted", shown, data=data)
    if random:
        formulas, outcomes = random_values(random, point, taken=shown)
        shown |= {name: as_text(formula) for name, formula in formulas.items()}
        result = replace(result, data=data | formulas, outcomes=tuple(outcomes))
    explanation = _Explanation(problem, Evaluator(fuel, strict=False), result)
    with suppress(OutOfFuel, Undecided):
        explanation.explain(Environment(point))
    is_hard = problem.goal is not None and any(map(is_over_a_set, subterms(problem.goal)))
    if is_undefined and is_hard and explanation.result.need is None:  # a proof has shown it, and evaluation could not
        need = "an extreme here is unbounded, is not attained, or has no member"
        is_a_limit = problem.goal is not None and has_no_end(problem.goal)
        return replace(explanation.result, need="a limit or series here does not converge" if is_a_limit else need)
    return explanation.result


def sides_of(problem: Problem, evaluator: Evaluator, statement: Expr, truth: bool, env: Environment) -> Iterable[Side]:
    """Those of the relation that gives a statement its truth value, unless they mention bound variables."""
    explanation = _Explanation(problem, evaluator, Counterexample("refuted", {}))
    with suppress(Undecided):
        explanation.descend(statement, truth, env)
    return () if explanation.result.at else explanation.result.sides


def need_of(broken: Undefined) -> str:
    need, _, reason = broken.need.partition(", ")
    operands = [show(operand) for operand in broken.operands]
    if need.startswith("{1} to be"):
        return f"`{show(broken.term)}` needs {need.format(*(f'`{operand}`' for operand in operands))}"
    stated = f"`{need.format(*operands)}`" if operands else need
    return f"`{show(broken.term)}` needs {stated}" + (f", {reason.format(*operands)}" if reason else "")


def _has_no_entries(shape: Type) -> bool:
    return isinstance(shape, SetOf | Function) or is_endless(shape)


def _unused(name: str, taken: Iterable[str]) -> str:
    """An inner name may hide an outer one."""
    return _unused(f"{name}'", taken) if name in taken else name


class _Explanation:
    def __init__(self, problem: Problem, evaluator: Evaluator, result: Counterexample) -> None:
        self.result = result
        self.problem = problem
        self.evaluator = evaluator
        self.env = Environment(problem.fixed)  # that of the point

    def explain(self, env: Environment) -> None:
        goal, self.env = self.problem.goal, env
        if goal is None:
            return
        self.result = replace(self.result, span=goal.span)
        try:
            if self.result.verdict == "undefined":
                self.evaluator.value(at_every_outcome(goal), env)
            else:
                self.descend(goal, False, env)
        except Undefined as broken:
            if self.result.verdict == "undefined":
                self._show_need(broken)
        for entry in self.problem.scope:
            if isinstance(entry, Symbol) and not varies(build.use(entry)) and not _has_no_entries(entry.type):
                with suppress(Undecided, Undefined):
                    value = self.evaluator.value(build.use(entry), env)
                    self.result.lets[_unused(entry.name, self.result.lets)] = _text(value, entry.type)

    def _show_need(self, broken: Undefined) -> None:
        self.result = replace(self.result, span=broken.term.span, need=need_of(broken))
        for symbol, value in broken.at:
            self._note(symbol, value)
        if broken.outcome is not None:
            self._note_outcome(broken.term, broken.outcome)
        if broken.value is not None:
            self._add_side(broken.operands[0], broken.value)

    def _note_outcome(self, term: Expr, outcome: Outcome) -> None:
        """The random variables of the term, at one outcome where it fails."""
        symbols = [each for each in self.problem.binders if each.is_random and each in mentions(term)]
        with suppress(Undecided):
            read = partial(self.evaluator.arguments, build.statement(Op.LIST, *map(build.use, symbols)))
            _, found = next(over_outcomes(self.evaluator, self.env, read, outcome))
            for symbol, value in zip(
                symbols if varies(term) and len(self.result.outcomes) != 1 else (), found, strict=False
            ):
                self._note(symbol, value)

    def _note(self, symbol: Symbol, value: Value) -> None:
        if isinstance(value, Planned | Deferred):
            return
        with suppress(Undecided):
            self.result.at[_unused(symbol.name, self.result.at)] = _text(value, symbol.type)

    def _add_side(self, term: Expr, value: Value) -> None:
        if not _has_no_entries(term.type):
            with suppress(Undecided, OverflowError):
                value = values.each(_plain, value)
                side = Side(show(term), writing.text(value, term.type), writing.decimal(value))
                self.result = replace(self.result, sides=(*self.result.sides, side))

    def descend(self, term: Expr, truth: bool, env: Environment) -> None:
        """Goes down to the relation that gives the statement this truth value."""
        evaluator, op = self.evaluator, term.op
        if term.kind in _RELATIONS:
            self.result = replace(self.result, span=self.result.span if self.result.sides else term.span)
            for side in term.args:
                if not isinstance(side.type, SetOf | Function):
                    self._add_side(side, evaluator.value(side, env))
        elif term.is_("surely") and not truth:
            rows = over_outcomes(evaluator, env, partial(evaluator.value, term.args[0]))
            outcome = next(outcome for outcome, holds in rows if not holds)
            self._note_outcome(term.args[0], outcome)
            next(over_outcomes(evaluator, env, partial(self.descend, term.args[0], False), outcome))
        elif op is Op.NOT or (op is Op.IMPLIES and not truth):
            self.descend(term.args[-1], truth != (op is Op.NOT), env)
        elif op is (Op.OR if truth else Op.AND):
            self.descend(next(part for part in term.args if evaluator.value(part, env) is truth), truth, env)
        elif op in (Op.AND, Op.OR):
            for part in term.args[:MOST_PARTS_SHOWN]:
                if part.kind in _RELATIONS:
                    self.descend(part, truth, env)
            self.result = replace(self.result, span=term.span)
        elif op is (Op.EXISTS if truth else Op.FORALL):
            self._descend_quantifier(term, truth, env)
        elif term.definition is not None:
            span = term.span
            body, inner = evaluator.entered(term, env)
            for binder, argument in zip(term.definition.binders, term.args, strict=True):
                is_renamed = argument.symbol is None or argument.symbol.name != binder.symbol.name
                if is_renamed and not binder.implicit and not _has_no_entries(argument.type):
                    self._note(binder.symbol, inner.values[binder.symbol])
            self.descend(body, truth, inner)
            self.result = replace(self.result, span=span)

    def _descend_quantifier(self, term: Expr, truth: bool, env: Environment) -> None:
        binders, body = [binder_of(term)], term.args[0]
        symbol = binders[0].symbol
        if symbol in env.values and any(term is opened for opened in self.problem.opened):
            instance = [env.values[symbol]]
        elif (choices := self.evaluator.choices(binders[0], env)) is not None:
            instance = [
                next(choice for choice in choices if self.evaluator.value(body, env.bind(symbol, choice)) is truth)
            ]
        else:
            binders, body = leading_binders(term)
            if (instance := self.evaluator.witness(term, env) or []) == []:
                return
        for binder, value in zip(binders, instance, strict=True):
            self._note(binder.symbol, value)
            env = env.bind(binder.symbol, value)
        self.descend(body, truth, env)


def _text(value: Value, shape: Type) -> str:
    return writing.text(value if isinstance(shape, SetOf | Function) else values.each(_plain, value), shape)


def _plain(number: Scalar) -> Scalar:
    """A fraction in disguise, such as 1/(1 + e) + e/(1 + e), as that fraction."""
    if isinstance(number, Irrational):
        from verify.refute.numbers.enclosure import bounds

        with suppress(Undecided):
            nearest = tidy(bounds(number)[0].limit_denominator(10**6))
            return nearest if scalars.sign(number - nearest) == 0 else number
    return number
