"""Random terms as affine forms in the draws, the sources that have infinitely many values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple, NoReturn

from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.outcomes import Read, through_draws
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought
from verify.theories.distributions.values.named import Named, Normal, NormalVector
from verify.theories.distributions.values.varying import innermost_rank


class Entry(NamedTuple):
    """A number that is drawn, or one entry of a vector."""

    source: int
    place: int
    named: Named

    @property
    def is_normal(self) -> bool:
        return isinstance(self.named, Normal | NormalVector)


class Affine(Quantity):
    def __init__(self, constant: Scalar, slopes: dict[Entry, Scalar], rank: float) -> None:
        self.constant, self.slopes, self.rank = constant, slopes, rank

    def _like(self, constant: Scalar, slopes: dict[Entry, Scalar]) -> Scalar:
        live = {entry: slope for entry, slope in slopes.items() if not is_nought(slope)}
        return Affine(constant, live, self.rank) if live else constant

    def plus(self, other: Scalar) -> Scalar:
        slopes = dict(self.slopes)
        for entry, slope in slopes_of(other).items():
            slopes[entry] = slopes.get(entry, 0) + slope
        return self._like(self.constant + constant_of(other), slopes)

    def times(self, other: Scalar) -> Scalar:
        if isinstance(other, Affine):
            self._refuse()
        return self._like(self.constant * other, {entry: slope * other for entry, slope in self.slopes.items()})

    def linear_part(self, draws: Mapping[int, Value]) -> Scalar:
        return sum(slope * list(values.entries(draws[at.source]))[at.place] for at, slope in self.slopes.items())

    def _refuse(self) -> NoReturn:
        raise Undecided("a term is not affine in the values that are drawn")

    def raised(self, exponent: Rational) -> Scalar:
        self._refuse()

    exp = log = sign = _refuse


def slopes_of(number: Scalar) -> dict[Entry, Scalar]:
    return number.slopes if isinstance(number, Affine) else {}


def constant_of(number: Scalar) -> Scalar:
    return number.constant if isinstance(number, Affine) else number


def as_affine(at: Interpreter, env: Environment, read: Read) -> Value:
    """What `read` gives at an outcome whose faces alone are settled."""

    def opened(source: int, named: Named, body: Callable[[Value], Value]) -> Value:
        with innermost_rank(at) as rank:
            return body(open_draw(source, named, rank))

    return through_draws(at, env, read, opened)


def open_draw(source: int, named: Named, rank: float) -> Value:
    blank, places = named.parameters[0] if isinstance(named, NormalVector) else 0, count()
    return values.each(lambda _: Affine(0, {Entry(source, next(places), named): 1}, rank), blank)


def covariance(first: Scalar, second: Scalar, left_out: Collection[int] = ()) -> Scalar | None:
    """Of two forms, without some sources. None unless each source that they share is normal."""
    total = 0
    for one, slope in slopes_of(first).items():
        for other, other_slope in slopes_of(second).items():
            if one.source == other.source and one.source not in left_out:
                if not one.is_normal:
                    return None
                spread = one.named.parameters[1]
                is_vector = isinstance(one.named, NormalVector)
                total += slope * other_slope * (spread.items[one.place].items[other.place] if is_vector else spread)
    return total


def has_law(at: Interpreter, value: Value, named: Named) -> bool:
    """Enough for it: the forms are a draw from that distribution, or are normal with its mean and covariance."""
    forms = list(values.entries(value))
    drawn = [entry for form in forms for entry in slopes_of(form)]
    if not isinstance(named, Normal | NormalVector):
        if len(drawn) != 1 or type(drawn[0].named) is not type(named):
            return False
        found, wanted = [value.constant, *value.slopes.values(), *drawn[0].named.parameters], [0, 1]
    elif all(entry.is_normal for entry in drawn):
        found, wanted = [*map(_normal_mean, forms), *(covariance(one, other) for one in forms for other in forms)], []
    else:
        return False
    wanted += [number for each in named.parameters for number in values.entries(each)]
    return all(at.equal_numbers(*pair) is True for pair in zip(found, wanted, strict=True))


def _normal_mean(form: Scalar) -> Scalar:
    means = {entry.source: entry.named.parameters[0] for entry in slopes_of(form)}
    return constant_of(form) + (form.linear_part(means) if means else 0)


def told_by(forms: Sequence[Scalar]) -> frozenset[int] | None:
    """The sources of these forms, if they tell their values in full, one entry after another."""
    told: set[Entry] = set()
    while any(untold := [slopes_of(form).keys() - told for form in forms]):
        alone = [(form, entry) for form, left in zip(forms, untold, strict=True) if len(left) == 1 for entry in left]
        if not (newly := {entry for form, entry in alone if scalars.sign(form.slopes[entry])}):
            return None
        told |= newly
    sizes = {entry.source: len(list(values.entries(entry.named.parameters[0]))) for entry in told}
    return frozenset(sizes) if len(told) == sum(sizes.values()) else None


def pattern(forms: Iterable[Scalar], fixed: Collection[int] = ()) -> tuple[object, ...]:
    """Two groups of forms with one pattern have one distribution, given the fixed sources."""
    labels: dict[int, int] = {}

    def described(entry: Entry) -> tuple[object, ...]:
        if entry.source in fixed:
            return entry.source, entry.place
        return labels.setdefault(entry.source, len(labels)), entry.place, type(entry.named), entry.named.parameters

    return tuple(
        (constant_of(form), *((described(entry), slope) for entry, slope in slopes_of(form).items())) for form in forms
    )
