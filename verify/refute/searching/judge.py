"""Decides whether values solve a problem. Nothing is reported that has not passed here."""

from __future__ import annotations

from contextlib import suppress

from verify.fuel import Fuel
from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import TRUTH, Expr, Op, Symbol
from verify.language.tree.substitute import substitute
from verify.language.tree.walk import is_index, subterms
from verify.refute.evaluation import build, values
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.values import Environment, Point
from verify.refute.evaluation.writing import is_writable, typed_literal
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.results import Prove
from verify.refute.searching.problem import Condition, Problem, Wanted
from verify.refute.searching.tables import Tables

MOST_PROOFS = 4  # most values that evaluation cannot judge are no counterexample, and a failed proof is dear
STEPS_TO_CONFIRM = 300_000  # values that evaluation has let through are followed up, even where the search would stop
SHARE_OF_A_PROOF = 0.25

# True or False once a condition is settled, and None while it is not.
Outcomes = dict[Condition, bool | None]


class Judge:
    """Tries evaluation alone on every condition before it spends z3, or the kernel, on any.

    The definedness of the scope and of a statement has checks of its own. So it is enough here that no broken need
    was found, where it cannot be decided for every value under a binder.
    """

    def __init__(self, problem: Problem, fuel: Fuel, prove: Prove | None = None) -> None:
        self.problem = problem
        self.fuel = fuel
        self.plain = Evaluator(fuel, solver=False, strict=False)
        self.thorough: Evaluator | None = None
        self.prove = prove
        self.tables = Tables(problem, self.plain)
        self._proofs_left = MOST_PROOFS

    def allow_solver(self) -> None:
        self.thorough = Evaluator(self.fuel, strict=False)

    def accepts(self, point: Point) -> bool:
        return self.objection(point, {}) is None

    def objection(self, point: Point, known: Outcomes) -> Condition | None:
        """A condition that is not confirmed, if there is one. `known` keeps outcomes for the next call."""
        env = Environment(point)
        for condition in self.problem.goal_first:
            if condition not in known:
                known[condition] = self.screen(condition, env)
            if known[condition] is False:
                return condition
        with self.fuel.overdraft(STEPS_TO_CONFIRM if self.thorough else 0):
            return self._last_objection(env, known)

    def _last_objection(self, env: Environment, known: Outcomes) -> Condition | None:
        conditions = self.problem.goal_first
        for symbol in self.problem.binders:
            if not self._fits(symbol, env):
                return Condition(build.use(symbol), Wanted.DEFINED)
        for condition in conditions:
            if self.thorough is not None and known[condition] is None:
                known[condition] = outcome(self.thorough, condition, env)
            if known[condition] is False:
                return condition
        for condition in conditions:
            if known[condition] is None and not self._is_proved(condition, env.values):
                return condition
        for quantifier in self.problem.opened:
            try:
                (self.thorough or self.plain).require_everywhere(quantifier, env)
            except Undefined:
                return Condition(quantifier, Wanted.DEFINED)
            except Undecided:
                continue
        return None

    def screen(self, condition: Condition, env: Environment) -> bool | None:
        self.plain.presumed = False
        met = outcome(self.plain, condition, env)
        # A term that seems defined may yet have a need that only z3 can break.
        is_provisional = self.plain.presumed and met is (condition.wanted is not Wanted.UNDEFINED)
        return None if is_provisional else met

    def _fits(self, symbol: Symbol, env: Environment) -> bool:
        """A size can depend on a value that the search has changed since it chose the shapes."""
        with suppress(Undecided, Undefined):
            return self.plain.fits(env.values[symbol], symbol.type, env)
        return False

    def _is_proved(self, condition: Condition, point: Point) -> bool:
        if condition.wanted is Wanted.DEFINED:
            return self.thorough is not None
        if not (self.prove and self.thorough and self._proofs_left) or self.problem.is_random:
            return False
        closed = condition.term
        if condition.wanted is Wanted.UNDEFINED:
            if not any(map(is_over_a_set, subterms(closed))):  # evaluation finds any other broken need
                return False
            closed = build.node(built_in("defined"), TRUTH, closed)
        closed = closed if condition.wanted is Wanted.TRUE else build.statement(Op.NOT, closed)
        try:
            # Last first, since a value can mention the sizes before it.
            for symbol in reversed(self.problem.binders):
                written = self.problem.written.get(symbol)
                if written is None and not all(map(is_writable, values.entries(point[symbol]))):
                    return False
                closed = substitute(closed, {symbol: written or typed_literal(point[symbol], symbol.type)})
        except Undecided:
            return False
        self._proofs_left -= 1
        with self.fuel.lent(SHARE_OF_A_PROOF * self.fuel.seconds_left) as loan:
            return self.prove(closed, loan)


def is_over_a_set(term: Expr) -> bool:
    return isinstance(term.op, Operator) and term.binder is not None and not is_index(term.binder)


def outcome(evaluator: Evaluator, condition: Condition, env: Environment) -> bool | None:
    try:
        value = evaluator.value(condition.term, env)
    except Undefined:
        return condition.wanted is Wanted.UNDEFINED
    except Undecided:
        return None
    if condition.wanted in (Wanted.DEFINED, Wanted.UNDEFINED):
        return condition.wanted is Wanted.DEFINED
    return value is (condition.wanted is Wanted.TRUE)
