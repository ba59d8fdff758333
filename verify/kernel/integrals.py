"""The terms of integration. Each integral is Lebesgue's, and converges if it does so absolutely.

On the line there is one linear extension to the functions that do not converge. The integral from a to b is its value
at the body times `indicator(x > a) - indicator(x > b)`.
"""

from __future__ import annotations

from typing import NamedTuple

from verify.kernel.arithmetic import ONE, ZERO, constant, multiply, reciprocal, subtract, summands, value_of
from verify.kernel.binders import built_binder, forall, instance, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, conjuncts, disjuncts, either, greater, implies
from verify.kernel.signature import BINDERS, Binder, declare, declare_total
from verify.kernel.terms import Rejected, Sort, Term, free_in, fresh

declare_total("integral", ("int", "real", "int", "real"))
declare_total("integral_over", (None,))
declare(BINDERS, "almost_everywhere", Binder("statement", "set", ("bool", None)))

INTEGRALS = ("integral", "integral_over")
CONVERGENCES = ("integral_converges", "integral_over_converges")


class End(NamedTuple):
    way: Term  # 1 for infinity, -1 for minus infinity, 0 for the value
    value: Term

    @property
    def is_finite(self) -> bool:
        return self.way is ZERO


FAR_LEFT, FAR_RIGHT = End(constant(-1), ZERO), End(ONE, ZERO)


def at(value: Term) -> End:
    return End(ZERO, value)


def before(first: End, second: End, strictly: bool = True) -> Term:
    if first.is_finite and second.is_finite:
        return (greater if strictly else at_least)(second.value, first.value)
    return (greater if strictly else at_least)(second.way, first.way)


def integral(point: Term, body: Term, low: End, high: End, op: str = "integral") -> Term:
    """It changes sign with the order of the ends. The op "integral_converges" says that it converges."""
    return built_binder(op, [point], [body, *low, *high], ())


def integral_over(point: Term, body: Term, shape: Term, op: str = "integral_over") -> Term:
    """Over all arrays of a shape, which are 0 outside it. The op "integral_over_converges" says that it converges."""
    return built_binder(op, [point], [body, shape], ())


def almost_everywhere(point: Term, statement: Term, shape: Term) -> Term:
    """But for a null set of the arrays of a shape, or of the whole line if that is 0."""
    return built_binder("almost_everywhere", [point], [statement, shape], ())


class Domain(NamedTuple):
    """A variable and where it runs: between two ends, or over all arrays of a shape."""

    point: Term
    where: tuple[Term, ...]

    @property
    def is_a_line(self) -> bool:
        return len(self.where) > 1

    @property
    def ends(self) -> tuple[End, End]:
        if not self.is_a_line:
            raise Rejected("not an integral between two ends")
        return End(*self.where[:2]), End(*self.where[2:])

    @property
    def is_bounded(self) -> bool:
        return self.is_a_line and all(end.is_finite for end in self.ends)

    def integral(self, body: Term, suffix: str = "") -> Term:
        return built_binder(INTEGRALS[not self.is_a_line] + suffix, [self.point], [body, *self.where], ())

    def converges(self, body: Term) -> Term:
        return self.integral(body, "_converges")

    def between(self, low: End, high: End) -> Domain:
        return checked(self.point, (*low, *high))

    def runs(self, way: int, strictly: bool = False) -> Term:
        """That it runs upwards (1) or downwards (-1). A whole space counts as running upwards."""
        if not self.is_a_line:
            return TRUE if way > 0 else FALSE
        first, second = self.ends[::way]
        return before(first, second, strictly)

    def inside(self, value: Term | None = None, strictly: bool = True) -> Term:
        """That the point, or a value, lies between the ends, whichever is the lower."""
        if not self.is_a_line:
            return TRUE
        middle = at(value or self.point)
        orders = (self.ends, self.ends[::-1])
        sides = [(low, high) for low, high in orders if before(low, high, strictly) is not FALSE]
        return either(*[both(before(low, middle, strictly), before(middle, high, strictly)) for low, high in sides])

    def at_an_end(self, term: Term, end: End) -> Term:
        return substitute(term, {self.point: end.value})

    def almost_everywhere(self, statement: Term) -> Term:
        if self.is_a_line and self.ends != (FAR_LEFT, FAR_RIGHT):
            raise Rejected("the domain is not a whole space")
        return almost_everywhere(self.point, statement, ZERO if self.is_a_line else self.where[0])

    def everywhere(self, statement: Term, strictly: bool = True) -> Term:
        return forall(self.point, implies(self.inside(strictly=strictly), statement))


def checked(point: Term, where: tuple[Term, ...]) -> Domain:
    is_a_line = len(where) == 4 and all(value_of(way) in (-1, 0, 1) for way in where[::2])
    is_a_space = len(where) == 1 and where[0].op == "array"
    sort: Sort = (where[0].sort[0], "real") if is_a_space else "real"  # type: ignore[assignment]
    if not (is_a_line or is_a_space) or point.op != "variable" or point.sort != sort or point in free_in(where):
        raise Rejected("an integral runs between two fixed ends, or over the real arrays of a fixed shape")
    return Domain(point, where)


def opened(whole: Term, taken: frozenset[Term] = frozenset()) -> tuple[Domain, Term]:
    """The domain and the body of an integral, or of the statement that one converges, at a point that is not taken."""
    if whole.op not in INTEGRALS + CONVERGENCES:
        raise Rejected("not an integral")
    checked(whole.bound[0], whole.args[1:])
    [point] = fresh([whole.bound[0].sort], whole.free | taken)
    return Domain(point, whole.args[1:]), substitute(whole.args[0], {whole.bound[0]: point})


def between_ends(statement: Term, taken: frozenset[Term]) -> tuple[Domain, Term] | None:
    """The domain and the rest, if a `forall` says that the rest holds everywhere between two finite ends."""
    [point] = fresh([statement.bound[0].sort], statement.free | taken)
    said = instance(statement, point)
    guard, rest = said.args if said.op == "implies" and point.sort == "real" else (TRUE, said)
    sides = [each.args[0] for each in conjuncts(disjuncts(guard)[0]) if each.op == "gt"] if guard is not TRUE else []
    ends = [subtract(point, multiply(side, reciprocal(constant(dict(summands(side)).get(point, 0))))) for side in sides]
    if len(ends) != 2 or point in free_in(ends):
        return None
    own = Domain(point, (*at(ends[0]), *at(ends[1])))
    return (own, rest) if own.inside() is guard else None
