"""Seeks the small edit that makes a false link true at random points."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.language.latex.parsing.names import applied_name, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.tree.expressions import Expr, Number
from verify.language.tree.nodes import same
from verify.refute.evaluation.values import Point
from verify.scan import slips
from verify.scan.links import has_derivative
from verify.scan.reading import trees
from verify.scan.reading.sketch import Sketch
from verify.scan.reading.uses import uses_in
from verify.scan.slips import Edit, Term

MOST_WORK = 9_000  # edits times the nodes of the link, since each edit is read anew
MOST_LONELY = 3  # symbols that stand only once in a link with a derivative
LARGEST_FACTOR = 8


@dataclass(frozen=True)
class Mend:
    edit: Edit
    side: Tex  # as the author wrote it. For a change of direction, the whole link
    mended: Tex  # that side
    statement: Tex


def names_in(tex: Tex) -> Counter[str]:
    """Its symbols, and its functions of several arguments at those."""
    counts: Counter[str] = Counter()
    for use in uses_in(tex).symbols:
        symbol, inside = replace(use.symbol, powers=()), use.brackets.children[0] if use.brackets else None
        if use.brackets and inside and inside.kind in ("list", "chain"):
            counts[applied_name(use.tex, use.brackets)] += 1
        elif symbol.head != "I" and not use.is_varied:
            is_an_entry = not set(use.script_letters).isdisjoint([*use.bound, "i", "j"])
            counts[symbol.head if is_an_entry else symbol.name] += 1
    return counts


def is_closed(sketch: Sketch, facts: Sequence[Tex]) -> bool:
    """A symbol that stands only once cannot cancel, unless under a derivative. The text likely explains it."""
    counts = names_in(trees.joined([sketch.statement, *facts, *(link.tex for link in sketch.question.definitions)]))
    return sum(count == 1 for count in counts.values()) <= MOST_LONELY * has_derivative(sketch.statement)


class Mender:
    """Of one equation that is false at the points."""

    def __init__(self, sketch: Sketch, points: Sequence[Point], facts: Sequence[Tex] = ()) -> None:
        self._sketch, self._points = sketch, points
        self._statement = sketch.question.statement
        self._known = {spelling(each) for each in facts}
        self._left = MOST_WORK // sum(1 for _ in sketch.statement.walk())

    def mend(self, kinds: Sequence[slips.Kind] | None = None) -> Mend | None:
        for side, edit in self._edits():
            if (kinds is None or edit.kind in kinds) and (found := self._tried(side, edit)):
                return found
        return None

    def _edits(self) -> Iterator[tuple[Tex, Edit]]:
        """The right side first: the left is the end of the link before."""
        left, right = self._statement.children
        sites = [(side, term) for side, other in ((right, left), (left, right)) for term in slips.terms_in(side, other)]
        symbols = slips.symbols_in([term for _, term in sites])
        spelt = {(side, slips.signed(term)) for side, term in sites}
        moving, still = self._letters()
        is_as_written = not (self._sketch.question.equations or self._sketch.question.definitions or self._known)
        sites = [
            (side, term)
            for side, term in sites
            if still.isdisjoint(term.tex.letters) and (not is_as_written or moving <= term.tex.letters | term.around)
        ]
        has_arrays = any(node.sup and is_transposition(node.sup) for node in self._sketch.statement.walk())
        sites.sort(key=lambda site: not site[1].has_a_sign)  # `x - c` is mended as `x + c`, and not as `-x - c`
        kinds: list[Callable[[Term], Iterable[Edit]]] = [
            lambda term: [term.flipped()],
            slips.of_factors,
            lambda term: self._multiples(term, symbols),
            *([slips.of_transposes, slips.of_order] if has_arrays else []),
            lambda term: slips.of_indices(term, symbols),
        ]
        # What was copied as it stood is the less likely place.
        new = [site for site in sites if (left if site[0] is right else right, slips.signed(site[1])) not in spelt]
        groups = new, [site for site in sites if site not in new]
        return ((side, edit) for group in groups for edits in kinds for side, term in group for edit in edits(term))

    def _letters(self) -> tuple[set[str], set[str]]:
        """Those that the gap between the sides changes with, and the rest. A term with a slip has just the former."""
        moving, still = self._sketch.points.moving(self._sketch.links, self._points[0])
        ours, others = ({each.name.partition("_")[0] for each in symbols} for symbols in (moving, still))
        is_varied = has_derivative(self._statement)  # then a term has letters that its derivative lacks
        return ours & self._statement.letters, set() if is_varied else others - ours

    def _multiples(self, term: Term, symbols: Sequence[Tex]) -> Iterator[Edit]:
        """Where the link is linear in the term, doubling it tells which factor it lacks."""
        doubled, point, points = term.scaled(2), self._points[0], self._sketch.points
        steps = self._steps(doubled)
        pairs = zip(
            points.gaps(self._sketch.links, point) or (), (steps and points.gaps(steps, point)) or (), strict=False
        )
        factor = next(
            (1 + once.size / (once.size - twice.size) for once, twice in pairs if abs(once.size - twice.size) > 1e-9),
            0.0,
        )
        if factor <= 0:
            return
        values = {each.name: value for each, value in point.items() if isinstance(each.type, Number)}
        limits = [node.sup for node in self._statement.walk() if node.sup and node.base.is_("operator", "sum")]
        for symbol in (*symbols, *limits):
            value = values.get(spelling(symbol))
            for is_a_divisor in (False, True) if value else ():
                if value and math.isclose(factor, 1 / value if is_a_divisor else value, rel_tol=1e-6):
                    yield term.times(symbol, "{1}", is_a_divisor)
        ratio = Fraction(factor).limit_denominator(LARGEST_FACTOR)
        if math.isclose(ratio, factor, rel_tol=1e-6) and 1 in ratio.as_integer_ratio() and ratio <= LARGEST_FACTOR:
            yield term.scaled(max(ratio.as_integer_ratio()), is_a_divisor=ratio < 1)
        elif term.holder not in self._statement.children:
            yield term.scaled(2, is_a_divisor=True)

    def _steps(self, edit: Edit) -> list[Expr] | None:
        self._left -= 1
        return self._sketch.steps(trees.replaced(self._statement, edit.old, edit.new)) if self._left > 0 else None

    def _tried(self, side: Tex, edit: Edit) -> Mend | None:
        steps = self._steps(edit)
        if not steps or not self._sketch.points.hold(steps, self._points):
            return None
        statement = trees.replaced(self._statement, edit.old, edit.new)
        left, right = statement.children
        # Nobody writes A = A. The link was there to say what the edit takes back.
        is_empty = spelling(left) == spelling(right) or spelling(statement) in self._known
        if is_empty or (
            not self._sketch.question.equations and all(same(*step.args) for step in steps if len(step.args) == 2)
        ):
            return None
        return Mend(edit, side, trees.replaced(side, edit.old, edit.new), statement)
