"""Takes a goal apart, and finds the parts that the prover does not settle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from verify.advice.unsettled.bench import Bench
from verify.advice.unsettled.goals import INEQUALITIES, Goal, can_be_written, ordered_like, small_and_large
from verify.advice.unsettled.remainders import cancelled
from verify.language.statements.induction import split_by
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.chance import is_over_outcomes, is_random, speaks_of_chance
from verify.language.tree.claims import Fact, Scope
from verify.language.tree.expressions import Binder, Expr, Indexed, Matrix, Number, Op, Symbol
from verify.language.tree.grants import conditions_at
from verify.language.tree.needs import own_need
from verify.language.tree.nodes import conjuncts, integer_range, literal, negation, proposition
from verify.language.tree.obligations import generalise
from verify.language.tree.printing import brief
from verify.language.tree.substitute import free_symbols, mention, substitute, unfold, unfold_once
from verify.language.tree.walk import sizes_in, subterms
from verify.refute.evaluation import build
from verify.refute.evaluation.structure import totality

MOST_PARTS = 8
MOST_LEVELS = 3
MOST_SPLITS = 2  # into cases, that are tried on one goal
_OPPOSITES = {Op.LESS: Op.NOT_LESS, Op.AT_MOST: Op.GREATER, Op.EQUAL: Op.UNEQUAL}
_OPPOSITES |= {opposite: op for op, opposite in _OPPOSITES.items()}

Kind = Literal["part", "case", "condition", "induction", "remainder"]


class Left(NamedTuple):
    kind: Kind
    about: str
    goal: Goal


def left_of(goal: Goal, bench: Bench) -> Iterator[list[Left]]:
    """Ever smaller answers. Each is all that is left, so the last that the fuel allows is the one to show."""
    path: list[str] = []
    for _ in range(MOST_LEVELS):
        goal = goal.opened()
        if (shorter := cancelled(goal, bench)) is not goal:
            goal, path = shorter, [*path, "with what both sides share cancelled"]
            yield [Left("remainder", "; ".join(path), goal)]
        found = next(filter(None, (way(goal, bench) for way in (_open_parts, _open_cases))), None)
        if found is None:
            break
        yield [each._replace(about="; ".join([*path, each.about])) for each in found]
        if len(found) > 1:
            return
        goal, path = found[0].goal, [*path, found[0].about]
    if not path:
        yield from filter(None, [_open_branch(goal, bench)])


def _unproved(goals: Sequence[Goal], bench: Bench) -> list[Goal]:
    """Empty unless some are proved and some are not."""
    found = [each for each in goals if not bench.proves(each, effort="full")] if len(goals) <= MOST_PARTS else []
    return found if len(found) < len(goals) else []


def _open_parts(goal: Goal, bench: Bench) -> list[Left]:
    noun, statements = pieces_of(goal.plain)
    goals = [goal.showing(each) for each in statements]
    found = _unproved(goals, bench)
    proved = len(goals) - len(found)
    about = f"{proved} of its {len(goals)} {noun} {'is' if proved == 1 else 'are'} proved, but not this"
    return [Left("part", about, each) for each in found]


def pieces_of(statement: Expr) -> tuple[str, list[Expr]]:
    """Statements that together say the same, and what to call them."""
    opened, span = unfold(statement), statement.span
    if opened.op is Op.AND:
        return "parts", list(conjuncts(opened))
    if opened.op is Op.IFF and not is_random(opened):
        return "directions", [proposition(Op.IMPLIES, span, *sides) for sides in (opened.args, opened.args[::-1])]
    if opened.op is Op.EQUAL and isinstance(opened.args[0].type, Number):
        return "directions", [replace(opened, op=op) for op in (Op.AT_MOST, Op.NOT_LESS)]
    if opened.is_(*INEQUALITIES):
        small, large = small_and_large(opened)
        if small.is_("max", "abs") and not small.binder:
            each = small.args if small.is_("max") else (small.args[0], replace(small, op=Op.NEGATE))
            return "bounds", [ordered_like(opened, part, large) for part in each]
        if large.is_("min") and not large.binder:
            return "bounds", [ordered_like(opened, small, part) for part in large.args]
    return "", []


def _open_cases(goal: Goal, bench: Bench) -> list[Left]:
    for conditions in list(_splits(goal, bench))[:MOST_SPLITS]:
        cases = [goal.assuming(each) for each in conditions]
        found = _unproved(cases, bench)
        settled = [each for each, case in zip(conditions, cases, strict=True) if case not in found] if found else []
        # A case that cannot arise is no progress.
        if settled := [each for each in settled if not bench.sees(goal.showing(opposite(each)))]:
            return [Left("case", proved_where(settled), each) for each in found]
    return []


def proved_where(conditions: Sequence[Expr]) -> str:
    return f"it is proved where {' or '.join(f'`{brief(each)}`' for each in conditions)}, but not in this case"


def _splits(goal: Goal, bench: Bench) -> Iterator[Sequence[Expr]]:
    """Conditions that cover all cases: those on which a term of the goal turns, or those of an assumed `or`."""
    scope = (*bench.scope, *goal.around)
    for term in subterms(goal.statement, definitions=False):
        condition = None
        if term.is_(Op.IF, "indicator"):
            condition = term.args[0]
        elif term.is_("abs", "sign", "max", "min") and not term.binder and isinstance(term.type, Number):
            condition = proposition(Op.NOT_LESS, term.span, *(*term.args, literal(0, term.span))[:2])
        if condition and not is_random(condition) and can_be_written(condition, scope):
            yield condition, opposite(condition)
    facts = (part for entry in reversed(scope) if isinstance(entry, Fact) for part in conjuncts(entry.statement))
    yield from (fact.args for fact in facts if fact.op is Op.OR)


def opposite(condition: Expr) -> Expr:
    op = _OPPOSITES.get(condition.op) if isinstance(condition.op, Op) else None
    return replace(condition, op=op) if op else negation(condition)


def _open_branch(goal: Goal, bench: Bench) -> list[Left]:
    scope = (*bench.scope, *goal.around)
    for counter in counters_of(goal, bench)[:1]:
        base, step = branches(scope, counter, goal.statement)
        name, start = counter.symbol.name, brief(_start_of(counter))
        if bench.proves_anew(*base) and not bench.proves_anew(*step):
            about = f"in `induct {name}` the base, {name} = {start}, is proved, but not the step from {name} to this"
            return [Left("induction", about, Goal(at_the_next(counter, goal.statement)))]
    return []


def branches(scope: Scope, counter: Binder, statement: Expr) -> list[tuple[Scope, Expr]]:
    """The scope and the goal of the base and of the step, as `induct` has them."""
    kept, generalised = split_by(scope, counter)
    claim, name = generalise(generalised, statement), counter.symbol
    first, present = (substitute(claim, {name: each}) for each in (_start_of(counter), mention(name, name.span)))
    return [(kept, first), ((*kept, counter, Fact(present, name.span)), at_the_next(counter, claim))]


def at_the_next(counter: Binder, statement: Expr) -> Expr:
    return substitute(statement, {counter.symbol: build.total([build.use(counter.symbol), build.number(1)])})


def _start_of(counter: Binder) -> Expr:
    return counter.domain.args[0] if counter.domain else build.number(0)


def counters_of(goal: Goal, bench: Bench) -> list[Binder]:
    """The sizes and naturals that count something in the goal, and are no dimension of its vectors or matrices."""
    parts = [] if speaks_of_chance(goal.statement) else list(subterms(goal.statement, definitions=False))
    families = {id(part.args[0]) for part in parts if part.op is Op.INDEX and isinstance(part.args[0].type, Indexed)}
    arrays = [part for part in parts if isinstance(part.type, Indexed | Matrix)]

    def sizes_of(terms: Iterable[Expr]) -> frozenset[Symbol]:
        return free_symbols(*[size for term in terms for size in sizes_in(term.type)])

    operands = {each.symbol for part in parts if part.op is not Op.RANGE for each in part.args}
    counting = {part.symbol for part in parts} - sizes_of(arrays) | operands
    counting -= sizes_of(part for part in arrays if id(part) not in families)
    binders = (entry for entry in reversed((*bench.scope, *goal.around)) if isinstance(entry, Binder))
    return [each for each in binders if each.symbol in counting and _is_a_count(each)]


def _is_a_count(binder: Binder) -> bool:
    return binder.domain is not None and binder.domain.op is Op.AT_LEAST and not binder.memberwise


def unmet_need(term: Expr, bench: Bench, place: Goal | None = None) -> Left | None:
    """That of the innermost term that is not shown to be defined."""
    place = place or Goal(term)
    if term.is_("defined", "converges") or totality(term) is not None:
        return None
    is_whole = is_over_outcomes(term) and term.args[-1].is_("given")  # its parts need hold only given that
    for position, part in enumerate(() if is_whole or term.op is Op.GRAD else term.args):
        inside = place.under(term.binder) if term.binder else place
        for condition in conditions_at(term, position):
            inside = inside.assuming(condition)
        is_plain = not (term.binder and isinstance(term.op, Aggregate)) and not is_random(
            *conditions_at(term, position)
        )
        if is_plain and (found := unmet_need(part, bench, inside)):
            return found
    asked = _asked_by(term)
    if asked is None or bench.is_defined(term, place.around):
        return None
    inner = unmet_need(unfold_once(term), bench, place) if term.definition else None
    return inner or Left("condition", f"`{brief(term)}` needs this, which was not shown", place.showing(asked))


def _asked_by(term: Expr) -> Expr | None:
    if isinstance(term.op, Aggregate) or term.is_(Op.GRAD, Op.CALL):
        return proposition(built_in("defined"), term.span, term)
    if term.op is Op.INDEX and isinstance(family := term.args[0].type, Indexed):
        return proposition(Op.MEMBER, term.span, term.args[1], integer_range(family.low, family.high, term.span))
    return own_need(term)
