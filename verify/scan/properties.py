"""A word such as "symmetric" or "unit", as assumptions about the symbols of a reading."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from verify.language.tree.expressions import REAL, Binder, Function, Indexed, Matrix, Symbol
from verify.language.tree.nodes import is_plain_vector, is_square, same
from verify.language.tree.printing import show, show_type
from verify.scan.model.base import Assumption
from verify.scan.prose import Property
from verify.scan.reading.enumerating import RANDOM
from verify.scan.reading.sketch import Sketch
from verify.scan.reading.uses import CONSTANTS

_WEIGHTS = ("weight_in_", "p_of_", "P_of_", "q_of_", "pi_of_", "p_like_", "P_like_", "q_like_")


def _symbols(sketch: Sketch) -> list[Symbol]:
    return [entry.symbol for entry in sketch.section.context.scope if isinstance(entry, Binder)]


def as_guesses(sketch: Sketch, assumed: Collection[Assumption]) -> list[str]:
    found: list[str] = []
    for symbol in _symbols(sketch):
        words = [word for head, word in assumed if f"{symbol.name}_".startswith(f"{head}_")]
        found += _of(symbol, words)
    return [*found, *(means(sketch) if any(word == "mean" for _, word in assumed) else ())]


def means(sketch: Sketch) -> Iterator[str]:
    """`\\bar x`, beside the `x_i`."""
    shapes = {each.name: each.type for each in _symbols(sketch)}
    for name, shape in shapes.items():
        found = [each for each in shapes if each.startswith(f"{name.rstrip('_')}_bar")]
        if found and isinstance(shape, Indexed) and shape.low.number == 1:
            yield f"{found[0]} = sum({name}[any] for any in 1..{show(shape.high)})/({show(shape.high)})"


def positive(sketch: Sketch, is_so: Callable[[str], bool]) -> list[str]:
    """Step sizes and the like, and the weights that stand in for an integral."""
    numbers = [each for each in _symbols(sketch) if each.type == REAL or is_plain_vector(each.type)]
    usual = [each for each in numbers if each.type == REAL and _is_usual(each.name.partition("_")[0], is_so)]
    usual = [each for each in usual if not RANDOM.search(each.name)]  # a random sign is a σ too
    weights = [each for each in numbers if each.name.startswith(_WEIGHTS) or each.name.endswith("_jointly")]
    densities = [
        f"forall any in {show_type(each.type.argument)}: {each.name}(any) > 0"
        for each in _symbols(sketch)
        if isinstance(each.type, Function) and each.name[:2] in ("p", "q", "p_")
    ]
    return [*densities, *(_of_each_entry(each, "{} > 0") for each in (*usual, *weights))]


def definite(sketch: Sketch, called: Callable[[str], Collection[Property]]) -> Iterator[str]:
    """Evaluation draws each symmetric matrix definite, so it cannot tell whether a bound needs that."""
    for symbol in (each for each in _symbols(sketch) if is_square(each.type)):
        if "definite" in (words := called(symbol.name)) or "semidefinite" in words:
            yield f"{'psd' if 'semidefinite' in words else 'pd'}({symbol.name})"


def _is_usual(letter: str, is_so: Callable[[str], bool]) -> bool:
    return letter in CONSTANTS and is_so(letter)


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
    if shape == REAL or is_plain_vector(shape):
        if "positive" in words:
            yield _of_each_entry(symbol, "{} >= 0")
        if "signs" in words:
            yield _of_each_entry(symbol, "{}^2 = 1")
        if "bits" in words:
            yield _of_each_entry(symbol, "{0}^2 = {0}")
