"""Lines from which a step may follow, and the test that they must pass before they are offered."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.advice.unsettled.bench import Bench
from verify.advice.unsettled.goals import INEQUALITIES, Goal, can_be_written
from verify.advice.unsettled.parts import at_the_next, branches, counters_of
from verify.advice.unsettled.remainders import cancelled, is_comparison, length
from verify.advice.unsettled.tries import Sample
from verify.language.tree.chance import is_random
from verify.language.tree.claims import Claim, Fact, Hint, symbol_of
from verify.language.tree.expressions import REAL, Binder, Expr, Number, Op
from verify.language.tree.nodes import proposition, same
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import free_symbols, substitute
from verify.language.tree.walk import set_of, subterms
from verify.refute.evaluation import build

LONGEST_LINE = 400
_MONOTONE = ("sum", "prod", "series", "integral", "max", "min")  # over a range; a product, if its factors are positive
_NEW_NAMES = "tsuvrz"


class Line(NamedTuple):
    """With neither a hint nor an induction, it is a lemma that may stay open."""

    statement: Expr
    hint: Hint | None = None
    induction: Binder | None = None
    within: Goal | None = None  # the statement opened, if the hint mentions its variables

    @property
    def has_a_reason(self) -> bool:
        return self.hint is not None or self.induction is not None


class Lemma(NamedTuple):
    lines: tuple[Line, ...]
    is_proved: bool = False
    is_simpler: bool = True  # than the step, so it is worth having even if it stays open
    is_necessary: bool = False  # the step implies it. Any other may be false where the step is true

    @property
    def length(self) -> int:
        return sum(length(line.statement) for line in self.lines if not line.has_a_reason)


def confirmed(lemma: Lemma, bench: Bench, sample: Sample, must_be_proved: bool) -> Lemma | None:
    """If the kernel proves the step from the lines, and each line is defined, and proved or at least not refuted."""
    lines = lemma.lines
    bare = [line.statement for line in lines if not line.has_a_reason]
    if not all(
        can_be_written(line.statement, bench.scope) and length(line.statement) <= LONGEST_LINE for line in lines
    ):
        return None
    if _has_two_meanings(bench.claim, [line.statement for line in lines]):
        return None
    outcomes = [sample.outcomes(each) for each in bare]
    if any(False in each for each in outcomes) or any(map(bench.is_the_step_again, bare)):
        return None
    # Where no values meet the assumptions, a search finds no counterexample to anything.
    must_be_proved |= not lemma.is_simpler or not (lemma.is_necessary or all(outcomes))
    facts = [Fact(line.statement, line.statement.span) for line in lines]
    goals = [Goal(line.statement, tuple(facts[:place])) for place, line in enumerate(lines)]
    if not bench.is_closed_by(facts) or not all(bench.is_defined(goal.statement, goal.around) for goal in goals):
        return None
    still_open: list[Goal] = []
    for line, goal in sorted(zip(lines, goals, strict=True), key=lambda pair: not pair[0].has_a_reason):
        if not _is_proved(line, goal, bench):
            if line.has_a_reason or must_be_proved or still_open:
                return None
            still_open.append(goal)
    if not all(bench.may_hold(goal.statement, goal.around) for goal in still_open):
        return None
    return lemma._replace(is_proved=not still_open)


def _has_two_meanings(claim: Claim, statements: Sequence[Expr]) -> bool:
    """Whether a definition of the library has the name of one of the author's, which would hide it."""
    parts = subterms(statement_of(claim), *statements, definitions=False)
    definitions = {part.definition for part in parts if part.definition}
    return len({each.name for each in definitions}) < len(definitions)


def _is_proved(line: Line, goal: Goal, bench: Bench) -> bool:
    if line.induction:
        return all(bench.proves_anew(*branch) for branch in branches(bench.scope, line.induction, line.statement))
    if line.within:
        goal = Goal(line.within.statement, (*goal.around, *line.within.around))
    return bench.proves(goal, [line.hint] if line.hint else [], "full")


def term_by_term(goal: Goal, bench: Bench) -> Goal | None:
    """A comparison of two sums, means or the like, as that of their terms."""
    said = goal.plain
    if not is_comparison(said):
        return None
    left, right = map(_with_its_factor_inside, said.args)
    if left.op is not right.op or not len(left.args) == len(right.args) == 1:
        return None
    if left.is_("E"):
        inner = goal.showing(proposition(said.op, said.span, left.args[0], right.args[0]))
    elif left.is_(*_MONOTONE) and left.binder and right.binder and _run_alike(left.binder, right.binder):
        other = substitute(right.args[0], {right.binder.symbol: build.use(left.binder.symbol)})
        compared = proposition(said.op, said.span, left.args[0], other)
        inner = _over(goal, left.binder).showing(compared)
    else:
        return None
    inner = cancelled(inner, bench)
    return term_by_term(inner, bench) or inner


def _with_its_factor_inside(term: Expr) -> Expr:
    if term.op in (Op.MULTIPLY, Op.DIVIDE):
        for place in (0, 1) if term.op is Op.MULTIPLY else (0,):
            total = _with_its_factor_inside(term.args[place])
            if total.is_("sum", "series", "integral", "E") and not is_random(term.args[1 - place]):
                body = replace(term, args=(*term.args[:place], total.args[0], *term.args[place + 1 :]))
                return replace(total, args=(body, *total.args[1:]))
    return term


def _run_alike(first: Binder, second: Binder) -> bool:
    one, other = set_of(first), set_of(second)
    return same(one, other) if one and other else one is other and first.symbol.type == second.symbol.type


def _over(goal: Goal, binder: Binder) -> Goal:
    """`forall` has no `from … to`."""
    if not (binder.domain and binder.domain.is_("between")):
        return goal.under(binder)
    (low, high), point = binder.domain.args, build.use(binder.symbol)
    ends = [build.statement(Op.LESS, *pair) for pair in ((low, point), (point, high))]
    inside = goal.under(Binder(binder.symbol))
    ends = [end for end in ends if not any(part.is_("infinity") for part in subterms(end))]
    return inside.assuming(ends[0] if len(ends) == 1 else build.statement(Op.AND, *ends)) if ends else inside


def for_any_number(goal: Goal, bench: Bench) -> Iterator[Goal]:
    """With a variable for a term that occurs again and again, and holds all that is said of its names."""
    said = goal.plain
    if not said.is_(*INEQUALITIES):
        return
    scope = (*bench.scope, *goal.around)
    terms = [part for part in _occurrences(said) if isinstance(part.type, Number) and can_be_written(part, scope)]
    terms = [part for part in terms if (part.args and free_symbols(part)) or (part.symbol and part.symbol.is_random)]
    taken = {symbol.name for symbol in map(symbol_of, scope) if symbol}
    taken |= {part.binder.symbol.name for part in subterms(said) if part.binder}
    name = next((each for each in _NEW_NAMES if each not in taken), None)
    counts = Counter(next(place for place, other in enumerate(terms) if same(other, term)) for term in terms)
    for term in (terms[place] for place, count in counts.items() if count > 1 and name):
        variable = build.new_symbol(name or "", REAL)
        general = _replaced(said, term, build.use(variable))
        if free_symbols(general).isdisjoint(free_symbols(term)) and not is_random(general):
            outer = Goal(general, (Binder(variable),))
            signs = (build.statement(op, build.use(variable), build.number(0)) for op in (Op.NOT_LESS, Op.GREATER))
            yield from (outer, *map(outer.assuming, signs))
            return


def _occurrences(term: Expr) -> Iterator[Expr]:
    """Outer before inner, and as often as they are written."""
    yield term
    for part in () if term.is_(Op.GRAD, "E", "Var", "Cov", "Pr") else term.args:
        yield from _occurrences(part)


def _replaced(term: Expr, old: Expr, new: Expr) -> Expr:
    if same(term, old):
        return new
    if term.is_(Op.GRAD, Op.INDEX):
        return term
    return replace(term, args=tuple(_replaced(part, old, new) for part in term.args))


def by_induction(goal: Goal, bench: Bench) -> Iterator[Lemma]:
    """Of the goal for two counts in a row, as a recurrence in two earlier terms needs."""
    for counter in () if goal.around else counters_of(goal, bench)[:1]:
        if any(part.op is Op.INDEX and counter.symbol in free_symbols(*part.args[1:]) for part in subterms(goal.plain)):
            both = build.statement(Op.AND, goal.statement, at_the_next(counter, goal.statement))
            yield Lemma((Line(both, induction=counter),))
