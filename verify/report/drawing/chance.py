"""Random variables: the masses of one, the joint masses of two, or the densities that a counterexample names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice

from verify.language.files.modules import Loader
from verify.language.tree.chance import values_of
from verify.language.tree.expressions import INTEGER, Number
from verify.refute import Undecided, Undefined, evaluate
from verify.report.drawing.scene import Extent, Mark, Scene, Shape
from verify.run.results import Counterexample, Value

MOST_POINTS = 16  # more labels would cover each other
MOST_DENSITIES = 3
SAMPLES = 64
SPREADS = 3  # a density is drawn so many standard deviations from its mean


def of_chance(found: Counterexample) -> Scene | None:
    try:
        return _of_masses(found.outcomes) or _of_densities(found.values)
    except (ValueError, OverflowError, Undecided, Undefined):  # a value is irrational, or extreme
        return None


def _numbers(name: str, value: Value) -> Iterator[tuple[str, str]]:
    """A member is named by its place in the list, since the table does not say where a family's indices start."""
    if isinstance(value, str):
        yield name, value
        return
    for place, each in enumerate(value, 1):
        yield from _numbers(name if len(value) == 1 else f"entry {place} of {name}", each)


def _of_masses(outcomes: Sequence[Mapping[str, Value]]) -> Scene | None:
    """Of the first two numbers that vary."""
    rows = [dict(pair for name, value in row.items() for pair in _numbers(name, value)) for row in outcomes]
    chances = [Fraction(row.pop("probability")) for row in rows]
    names = [name for first in rows[:1] for name in first if any(row[name] != first[name] for row in rows)][:2]
    masses: dict[tuple[float, ...], Fraction] = defaultdict(Fraction)
    for row, chance in zip(rows, chances, strict=True):
        masses[tuple(float(Fraction(row[name])) for name in names)] += chance
    if not names or len(masses) > MOST_POINTS:
        return None
    means = [sum(at[axis] * float(mass) for at, mass in masses.items()) for axis in range(len(names))]
    marks = [Mark(str(mass), (at[0], at[1] if len(at) > 1 else float(mass))) for at, mass in masses.items()]
    across, up = [Extent.around(mark.at[axis] for mark in marks) for axis in (0, 1)]
    lines = [[(means[0], up.low), (means[0], up.high)]]
    if len(names) == 1:
        stems = Shape("the probability of each value", [[(mark.at[0], 0.0), mark.at] for mark in marks])
        return Scene(f"The distribution of {names[0]}", across, up, marks, [stems, Shape("the mean", lines)])
    lines.append([(across.low, means[1]), (across.high, means[1])])
    caption = f"The probabilities of {names[0]} (across) and {names[1]} (up) together"
    return Scene(caption, across, up, marks, [Shape("the means", lines)])


def _of_densities(values: Mapping[str, Value]) -> Scene | None:
    named: dict[str, str] = {}
    for name, text in (pair for each in values.items() for pair in _numbers(*each)):
        named.setdefault(text, name)
    graphs = list(islice((shape for text, name in named.items() for shape in _density(name, text)), MOST_DENSITIES))
    if not graphs:
        return None
    points = [point for shape in graphs for line in shape.lines for point in line]
    across, up = Extent(min(x for x, _ in points), max(x for x, _ in points)), Extent.around(y for _, y in points)
    return Scene("The named distributions", across, up, [], graphs)


def _density(name: str, text: str) -> Iterator[Shape]:
    """Nothing, unless the text is a named distribution of numbers."""
    read = f"define moments = [E(x for x ~ {text}), E(x^2 for x ~ {text})] define at(x in Real) = density({text}, x)"
    module = Loader().load_text(read) if text[:1].isupper() else None
    if not module or module.errors:
        return
    moments, density = module.definitions
    if not isinstance(shape := values_of(density.body.args[0]), Number):
        return
    mean, square = map(float, evaluate(moments.body, seconds=1))
    reach = SPREADS * (square - mean**2) ** 0.5
    places = Extent(mean - reach, mean + reach).samples(SAMPLES)
    if shape == INTEGER:
        places = sorted({float(round(x)) for x in places})
    at = density.binders[0].symbol
    points = [(x, float(evaluate(density.body, {at: Fraction(x).limit_denominator(1000)}, 0.1))) for x in places]
    if shape == INTEGER:
        yield Shape(f"{name} ~ {text}", [[(x, 0.0), (x, y)] for x, y in points], ends=[(each, True) for each in points])
    else:
        yield Shape(f"{name} ~ {text}", [points])
