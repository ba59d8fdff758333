"""A word such as "symmetric" or "unit", as assumptions about the symbols of a reading."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import combinations

from verify.language.tree.expressions import REAL, Binder, Indexed, Matrix, Symbol
from verify.language.tree.nodes import is_plain_vector, is_square, same
from verify.language.tree.printing import show
from verify.scan.points import is_usually_positive
from verify.scan.prose import Property
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.sketch import Sketch

_USUALLY_DISCRETE = ("y", "t", "z", "r", "sigma", "epsilon", "varepsilon")


def _symbols(sketch: Sketch) -> list[Symbol]:
    return [entry.symbol for entry in sketch.section.context.scope if isinstance(entry, Binder)]


def stated(sketch: Sketch, conventions: Conventions) -> list[str]:
    """What the text says of each symbol by name."""
    formula = sketch.question.formula
    said = [text for each in _symbols(sketch) for text in _of(each, conventions.called(each.name, formula))]
    return [*said, *means(sketch)]


def means(sketch: Sketch) -> Iterator[str]:
    """`\\bar x`, beside the `x_i`."""
    shapes = {each.name: each.type for each in _symbols(sketch)}
    for name, shape in shapes.items():
        if isinstance(shape, Indexed) and shape.low.number == 1 and (mean := f"{name.rstrip('_')}_bar") in shapes:
            yield f"{mean} = sum({name}[any] for any in 1..{show(shape.high)})/({show(shape.high)})"


def hinted(sketch: Sketch, words: Collection[Property]) -> Iterator[list[str]]:
    """What such words may mean, where they name no symbol. Each list is one reading."""
    symbols = _symbols(sketch)
    for word in words:
        each_own = [texts for symbol in symbols if (texts := list(_of(symbol, [word])))]
        yield from each_own
        if len(each_own) > 1:
            yield [text for texts in each_own for text in texts]
    vectors = [each for each in symbols if is_plain_vector(each.type) and "orthogonal" in words]
    yield from ([f"dot({one.name}, {other.name}) = 0"] for one, other in combinations(vectors, 2))


def symmetric(sketch: Sketch) -> tuple[str, ...]:
    return tuple(text for each in _symbols(sketch) for text in _of(each, ["symmetric"]))


def positive(sketch: Sketch) -> list[str]:
    """Step sizes and the like, and the weights that stand in for an integral."""
    found = [f"{each.name} > 0" for each in _symbols(sketch) if each.type == REAL and is_usually_positive(each)]
    weights = [each for each in _symbols(sketch) if each.name.startswith("weight_in_")]
    return found + [_of_each_entry(each, "{} > 0") for each in weights]


def _of_each_entry(symbol: Symbol, statement: str) -> str:
    if not isinstance(shape := symbol.type, Indexed):
        return statement.format(symbol.name)
    return f"forall any in {show(shape.low)}..{show(shape.high)}: {statement.format(f'{symbol.name}[any]')}"


def _of(symbol: Symbol, words: Collection[Property]) -> Iterator[str]:
    name, shape = symbol.name, symbol.type
    if is_square(shape) and "symmetric" in words:
        yield f"{name}^T = {name}"
    if is_square(shape) and "idempotent" in words:
        yield f"{name}*{name} = {name}"
    if isinstance(shape, Matrix) and "orthogonal" in words:
        yield f"{name}^T*{name} = eye({show(shape.columns)})"
        if same(shape.rows, shape.columns):
            yield f"{name}*{name}^T = eye({show(shape.rows)})"
    if is_plain_vector(shape) and "unit" in words:
        yield f"dot({name}, {name}) = 1"
    if isinstance(shape, Indexed) and is_plain_vector(shape) and "weights" in words:
        yield f"sum({name}[any] for any in 1..{show(shape.high)}) = 1"
    if (shape == REAL or is_plain_vector(shape)) and name.partition("_")[0] in _USUALLY_DISCRETE:
        if "signs" in words:
            yield _of_each_entry(symbol, "{}^2 = 1")
        if "bits" in words:
            yield _of_each_entry(symbol, "{0}^2 = {0}")
