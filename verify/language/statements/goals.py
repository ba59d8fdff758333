"""How `fix`, `assume` and `take` open a goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Assignment
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.matching import accepts
from verify.language.terms.shapes import same_shape, widened
from verify.language.terms.terms import term
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import is_random
from verify.language.tree.expressions import Binder, Expr, Op, SetOf, Symbol
from verify.language.tree.nodes import conjuncts, joined, proposition, quantified, same
from verify.language.tree.printing import brief, show_binder
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.substitute import Substitution, is_integral, mention, unfold
from verify.language.tree.walk import set_of

_OPENERS: dict[Op | Operator, str] = {Op.FORALL: "fix", Op.IMPLIES: "assume", Op.EXISTS: "take"}


def open_forall(goal: Expr, name: str, span: Span) -> tuple[Binder, Expr]:
    """The goal's first binder under a new name, and what is left to show."""
    opened = unfold(goal)
    if opened.op is Op.SUBSET and isinstance(opened.args[0].type, SetOf):
        member = Symbol(name, opened.args[0].type.element, span)
        inside = proposition(Op.MEMBER, opened.span, mention(member, span), opened.args[1])
        opened = quantified(Op.FORALL, [member_of(member, opened.args[0])], inside, opened.span)
    if opened.op is not Op.FORALL or opened.binder is None:
        raise _wrong_step("fix", "a `forall`", goal, span)
    inner, binder = Substitution({}).under(opened.binder, (name, span))
    return binder, inner.term(opened.args[0])


def check_written_binder(written: Binder, actual: Binder, context: Context) -> None:
    """The author may leave out the goal's premise, but not state another."""
    wanted, found = written.symbol.type, actual.symbol.type
    agrees = same_shape(wanted, found, context) and (is_integral(found) or not is_integral(wanted))
    agrees = agrees and written.symbol.is_random == actual.symbol.is_random
    if agrees and written.premise:
        agrees = written.memberwise == actual.memberwise and _same_set(set_of(written), set_of(actual), context)
    if not agrees:
        right, wrong = show_binder(actual), show_binder(written)
        raise SourceError(written.symbol.span, f"the goal is about `{right}`, not `{wrong}`: write `fix {right}`")


def _same_set(left: Expr | None, right: Expr | None, context: Context) -> bool:
    if left is None or right is None:
        return False
    left, right = unfold(left), unfold(right)
    if left.op is right.op is Op.RANGE:
        return all(equal_sizes(a, b, context.known()) for a, b in zip(left.args, right.args, strict=True))
    if left.op is right.op is Op.LISTED:
        return _all_among(left.args, right.args) and _all_among(right.args, left.args)
    return same(left, right)


def open_implies(goal: Expr, written: Expr, more_follow: bool, span: Span) -> tuple[Expr, Expr]:
    """An antecedent and a rest, such that the one implying the other is propositionally the goal.

    What the author wrote decides how much is opened: part of an `and` if another `assume` follows,
    or several `implies` at once.
    """
    opened = _as_implication(goal)
    if opened is None:
        raise _wrong_step("assume", "an `implies`", goal, span)
    antecedent, rest = opened
    wanted, offered = list(conjuncts(written)), list(conjuncts(antecedent))
    if more_follow and len(wanted) < len(offered) and _all_among(wanted, offered[: len(wanted)]):
        left_over = joined(Op.AND, offered[len(wanted) :], antecedent.span)
        return joined(Op.AND, offered[: len(wanted)], span), proposition(Op.IMPLIES, goal.span, left_over, rest)
    while not _all_among(wanted, offered) and (opened := _as_implication(rest)):
        further = list(conjuncts(opened[0]))
        if not _all_among(further, wanted):
            break
        offered += further
        antecedent, rest = joined(Op.AND, offered, span), opened[1]
    return antecedent, rest


def _as_implication(goal: Expr) -> tuple[Expr, Expr] | None:
    opened = unfold(goal)
    false = proposition(Op.FALSE, opened.span)
    match opened:
        case Expr(Op.IMPLIES, (antecedent, rest)):
            return antecedent, rest
        case Expr(Op.NOT, (denied,)):
            return denied, false
        case Expr(Op.UNEQUAL):
            return replace(opened, op=Op.EQUAL), false
    return None


def _all_among(some: Sequence[Expr], others: Sequence[Expr]) -> bool:
    # Each is looked for at its own place first, where it usually is.
    return all(any(same(one, other) for other in chain(others[at : at + 1], others)) for at, one in enumerate(some))


def open_exists(goal: Expr, assignment: Assignment, context: Context) -> tuple[Symbol, Expr | None, Expr]:
    """A `let` for the witness, its premise, and what is left to show."""
    name = assignment.name
    opened = unfold(goal)
    # Membership in `{u in S | exists …}` has the member's place in S before the `exists`.
    *before, last = opened.args if opened.op is Op.AND else (opened,)
    exists = unfold(last)
    if exists.op is not Op.EXISTS or exists.binder is None:
        raise _wrong_step("take", "an `exists`", goal, name.span)
    binder = exists.binder
    _check_order(name.text, exists, name.span)
    value = accepts(
        binder, binder.symbol.type, term(assignment.value, context, binder.symbol.type), "the goal", context
    )
    if is_random(value) and not binder.symbol.is_random:
        raise SourceError(
            value.span, f"`{binder.symbol.name}` is not random, but `{brief(value)}` is: take a fixed value"
        )
    symbol = stand_in(binder, value, name.text, name.span)
    substitution = Substitution({binder.symbol: mention(symbol, name.span)})
    premise = substitution.term(binder.premise) if binder.premise else None
    return symbol, premise, joined(Op.AND, [*before, substitution.term(exists.args[0])], goal.span)


def stand_in(binder: Binder, value: Expr, name: str, span: Span) -> Symbol:
    """A `let` that holds a value for the binder. It is an integer only where both are."""
    whole = is_integral(binder.symbol.type) and is_integral(value.type)
    return Symbol(name, value.type if whole else widened(value.type), span, value)


def _check_order(name: str, exists: Expr, span: Span) -> None:
    names = []
    while exists.op is Op.EXISTS and exists.binder:
        names.append(exists.binder.symbol.name)
        exists = exists.args[0]
    if name != names[0] and name in names:
        raise SourceError(span, f"the goal asks for `{names[0]}` before `{name}`: take them in the goal's order")


def _wrong_step(keyword: str, shape: str, goal: Expr, span: Span) -> SourceError:
    opener = _OPENERS.get(unfold(goal).op)
    fix = f"open it with `{opener}` first" if opener else "prove that part in a `have … proof … qed` of its own"
    return SourceError(span, f"`{keyword}` opens {shape}, but the goal here is `{brief(goal)}`: {fix}")
