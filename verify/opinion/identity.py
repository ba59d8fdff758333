"""Shows an equality for all values of the entries, at each small size."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

from verify.language.tree.claims import Fact
from verify.language.tree.expressions import INTEGER, Binder, Expr
from verify.language.tree.substitute import free_symbols
from verify.opinion.algebra import ABS, Algebra, Poly
from verify.opinion.equations import left_over
from verify.opinion.formulas import Sign, Split
from verify.opinion.hints import instance
from verify.opinion.limits import Undecided, Work
from verify.opinion.operators import OPERATORS
from verify.opinion.questions import Question
from verify.opinion.signs import NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, POSITIVE, ZERO, Contradiction
from verify.opinion.sizes import Integers, at_each_size
from verify.opinion.translation import Translation
from verify.opinion.values import entries, entrywise

IDENTITY_WORK = 600_000
MOST_SPLITS = 6  # one within another
NOT_SHOWN = "the equations in scope do not give it; it may rest on an inequality or a quantified fact"

Premises = list[Binder | Fact]


def show_identity(question: Question, only: Integers | None = None) -> None:
    """Returns only if it holds at every size tried, and says something at one of them."""
    attempt = partial(_at_these_sizes, question, list(_selections(question)))
    if not any(list(at_each_size(question, Work(IDENTITY_WORK), attempt, only))):
        raise Undecided("it found no case at sizes 1 to 3 that meets the assumptions")


def _selections(question: Question) -> Iterator[tuple[Premises, bool]]:
    """More and more of the scope, and whether with the hints: most links need none, and facts cost work."""
    everything = [
        each for each in question.scope if isinstance(each, Fact) or isinstance(each, Binder) and each.premise
    ]
    of_integers = [
        each for each in everything if _is_of_integers(each.statement if isinstance(each, Fact) else each.premise)
    ]
    yield of_integers, False
    cited = [hint.source for hint in question.hints]
    hinted = [each for each in everything if each in of_integers or isinstance(each, Binder) or each in cited]
    if any(isinstance(source, Fact) for source in cited) and len(hinted) < len(everything):
        yield hinted, True
    if cited or len(of_integers) < len(everything):
        yield everything, True


def _is_of_integers(statement: Expr | None) -> bool:
    return statement is not None and all(symbol.type == INTEGER for symbol in free_symbols(statement))


def _at_these_sizes(
    question: Question, selections: list[tuple[Premises, bool]], algebra: Algebra, integers: Integers
) -> bool:
    """Whether the case says anything. Raises unless the equality holds in it."""

    def in_case(premises: Premises, hinted: bool, case: tuple[Sign, ...], may_split: bool) -> bool:
        at = Translation(OPERATORS, algebra, question.binders, integers)
        try:
            for sign in case:
                at.knowledge.assume(sign)
            _assume(at, question, premises, hinted)
            return _conclude(at, question.equality)
        except Contradiction:
            return False
        except Split as split:
            if not may_split or len(case) == MOST_SPLITS or any(sign.poly == split.poly for sign in case):
                raise Undecided(NOT_SHOWN) from None
            cases = [(*case, Sign(split.poly, sign)) for sign in (POSITIVE, NEGATIVE, ZERO)]
        return any([in_case(premises, hinted, each, True) for each in cases])  # noqa: C419, every case must hold

    for premises, hinted in selections[:-1]:
        try:
            return in_case(premises, hinted, (), False)
        except Undecided:
            continue
    return in_case(*selections[-1], (), True)


def _assume(at: Translation, question: Question, premises: Premises, hinted: bool) -> None:
    for each in premises:
        formula = at.statement(each.statement, at.names) if isinstance(each, Fact) else at.premise(each, at.names)
        at.knowledge.assume(formula)
    at.knowledge.settle()
    for hint in question.hints if hinted else ():
        at.knowledge.assume(instance(at, question, hint))
        at.knowledge.settle()


def _conclude(at: Translation, equality: Expr) -> bool:
    algebra, (left, right) = at.algebra, (at.value(side, at.names) for side in equality.args)
    differences = entries(entrywise(lambda a, b: a - b, left, right))
    equations = at.knowledge.equations()
    if not (rest := left_over(at.functions, differences, equations)):
        return bool(differences)
    if isinstance(left, Poly) and not algebra.within(*rest).isdisjoint(algebra.squares):
        signs = at.signs.of(left) | at.signs.of(right)
        if signs <= NOT_NEGATIVE or signs <= NOT_POSITIVE:
            squares = algebra.times(left, left) - algebra.times(right, right)
            if not left_over(at.functions, [squares], equations):
                return True
    oldest_first = (algebra.atoms[number] for number in sorted(algebra.within(*differences, *equations), reverse=True))
    forks = (poly for poly in at.knowledge.forks() if algebra.within(poly) <= algebra.within(*rest))
    for poly in chain((atom.args[0] for atom in oldest_first if atom.head == ABS), at.wanted, forks):
        if len(at.signs.of(poly)) > 1:
            raise Split(poly)
    raise Undecided(NOT_SHOWN)
