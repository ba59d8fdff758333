"""Definedness: a kernel statement that is enough for an expression to have a value."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel import calculus
from verify.kernel.binders import for_each, forall, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, implies, negate, within
from verify.kernel.outcomes import surely
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering
from verify.language.tree.built_ins import Aggregate
from verify.language.tree.chance import event_of, is_over_outcomes, is_random, operands
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import Binder, Expr, Indexed, Op
from verify.language.tree.needs import own_need
from verify.language.tree.walk import binder_of, is_index, outside, written_sizes


class Needs:
    def __init__(self, lowering: Lowering, exactly: bool = False, interchanges: bool = False) -> None:
        """With `exactly`, the statement is also necessary. That of a derivative is not, so it is refused.

        With `interchanges`, it is enough only if that axiom holds.
        """
        self.lowering, self._exactly = lowering, exactly
        self._interchange = TRUE if interchanges else FALSE

    def of(self, expr: Expr, env: Env, lets: bool = False) -> Term:
        """A `let` has its needs on its own line. With `lets` they count here too, as they must under a `grad`."""
        return self.lowering.closing(self._of, expr, env, lets)

    def of_line(self, expr: Expr) -> Term:
        """Under no binder. The needs of a random term must hold surely."""
        return self.lowering.closing(self._surely, [expr], None, {}, False) if is_random(expr) else self.of(expr, {})

    def _surely(self, terms: Sequence[Expr], event: Expr | None, env: Env, lets: bool) -> Term:
        outcome, inner = self.lowering.at_any_outcome(env)
        needs = both(*[self.of(term, inner, lets) for term in terms])
        if event:
            needs = both(self.of(event, inner, lets), implies(self.lowering.at(event, inner), needs))
        return surely(outcome, needs)

    def _of(self, expr: Expr, env: Env, lets: bool) -> Term:
        lower, args = self.lowering, expr.args
        if expr.op in (Op.AND, Op.OR, Op.IMPLIES):
            needs = self.of(args[-1], env, lets)
            for part in reversed(args[:-1]):
                if needs is not TRUE:
                    holds = lower.at(part, env)
                    needs = implies(negate(holds) if expr.op is Op.OR else holds, needs)
                needs = both(self.of(part, env, lets), needs)
            return needs
        if expr.op is Op.IF:
            own, then, otherwise = [self.of(part, env, lets) for part in args]
            holds = lower.at(args[0], env)
            return both(own, implies(holds, then), implies(negate(holds), otherwise))
        if expr.is_("defined", "converges"):
            return TRUE
        if is_over_outcomes(expr):
            event = event_of(expr)
            return both(self._surely(operands(expr) if event else args, event, env, lets), self._own(expr, env, lets))
        if expr.op is Op.GRAD:
            if self._exactly:
                raise ValueError("the need of a derivative is not known exactly")
            variable, present, inner = lower.moved(expr, env)
            defined = calculus.holds_near(self.of(args[0], inner, lets=True), variable, self._interchange)
            smooth = calculus.smooth_at(lower.at(args[0], inner), variable, self._interchange)
            return both(self.of(args[1], env, lets), substitute(both(defined, smooth), {variable: present}))
        if expr.binder is not None:
            return self._under_binder(expr, env, lets)
        return both(*[self.of(part, env, lets) for part in args or written_sizes(expr)], self._own(expr, env, lets))

    def _under_binder(self, expr: Expr, env: Env, lets: bool) -> Term:
        lower, binder = self.lowering, binder_of(expr)
        domain = self._of_binder(binder, env, lets)
        if is_index(binder) and expr.op not in (Op.FORALL, Op.EXISTS, Op.FUN, Op.SUCH_THAT):
            each, inner = lower.range_of(expr, env)
            throughout = for_each([each], self._of_member(expr, inner, lets))
        elif binder.domain and binder.domain.is_("nearing"):
            bound, _, inner = lower.bind(binder, env)
            throughout = lower.at(binder.domain, env, [bound, self._of_member(expr, inner, lets)])
        else:
            bound, premise, inner = lower.bind(binder, env)
            throughout = forall(bound, implies(premise, self._of_member(expr, inner, lets)))
        return both(domain, throughout, self._own(expr, env, lets))

    def _of_member(self, expr: Expr, inner: Env, lets: bool) -> Term:
        body = self.of(expr.args[0], inner, lets)
        for condition in expr.args[1:]:
            body = both(self.of(condition, inner, lets), implies(self.lowering.at(condition, inner), body))
        return body

    def _of_binder(self, binder: Binder, env: Env, lets: bool) -> Term:
        return both(*[self.of(part, env, lets) for part in outside(binder)])

    def _own(self, expr: Expr, env: Env, lets: bool) -> Term:
        """What the operation itself asks of its operands."""
        lower, args = self.lowering, expr.args
        if isinstance(expr.op, Aggregate) and expr.op.converges:
            need = own_need(expr)
            return both(lower.at(need, env) if need else TRUE, lower.closing(expr.op.converges, lower, expr, env))
        if need := own_need(expr):
            return lower.at(need, env)
        match expr.op:
            case Op.INDEX if isinstance(args[0].type, Indexed) and is_endless(args[0].type):
                return at_least(lower.at(args[1], env), lower.at(args[0].type.low, env))
            case Op.INDEX:
                places = zip(lower.axes(args[0].type, env), args[1:], strict=False)
                return within(axis._replace(variable=lower.at(index, env)) for axis, index in places)
            case Op.SYMBOL if lets and expr.symbol and expr.symbol.value and expr.symbol not in env:
                return self._once((expr.symbol, *env.items()), expr.symbol.value, env)
            case Op.CALL if expr.definition is not None:
                inner = lower.arguments(expr, env)
                needs = []
                for binder in expr.definition.binders:
                    needs += [self._of_binder(binder, inner, lets=True)]
                    needs += [lower.at(binder.premise, inner)] if binder.premise else []
                return both(*needs, self._once((expr.definition, *inner.values()), expr.definition.body, inner))
        return TRUE

    def _once(self, key: tuple[object, ...], body: Expr, env: Env) -> Term:
        return self.lowering.once(("needs", self._exactly, self._interchange, *key), self.of, body, env, True)
