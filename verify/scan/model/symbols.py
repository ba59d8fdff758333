"""The values of symbols and of unknown functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from operator import mul

import numpy

from verify.language.latex.parsing.names import Lettered, lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan.model import values
from verify.scan.model.base import Model
from verify.scan.model.places import Name, Place, Point, Term, remembered
from verify.scan.model.values import Value
from verify.scan.reading.conventions import key_of
from verify.scan.reading.uses import CONSTANTS, COUNTERS, USUALLY_POSITIVE, Kind, outermost_symbols

Naming = Callable[[Place], Name]
Function = Callable[[Place, Sequence[Value]], Value]
_DEPTHS: dict[Kind, int] = {"number": 0, "vector": 1, "matrix": 2}
_FAR = 6  # a free index that no sum reaches starts here, so that `x_{t-1}` is not `x_1`
_DISCOUNTS = ("gamma", "lambda")  # they are small, so that a series soon settles


def naming(model: Model, symbol: Lettered) -> Naming:
    parts = [index for script in model.scripts_of(symbol) for index in _indices(model, script)]
    head, fixed = symbol.head, (symbol.head, ())
    return (lambda place: (head, tuple([part(place) for part in parts]))) if parts else lambda place: fixed


def _indices(model: Model, script: Tex) -> list[Callable[[Place], Hashable]]:
    is_several = script.kind == "run" and len(script.children) <= 3 and not script.children[0].font
    if script.kind == "list" or (is_several and all(map(_is_one_index, script.children))):
        return [index for member in script.children for index in _indices(model, member)]
    if symbol := lettered(script):
        return [_letter(model, script, symbol)]
    if script.kind == "number" or (script.kind in ("sum", "run") and _is_arithmetic(model, script)):
        term = model.term(script)
        return [lambda place: round(sum(values.entries(term(place))))]
    text, inner = spelling(script), [_letter(model, tex, each) for tex, each in outermost_symbols(script)]
    return [lambda place: (text, *[part(place) for part in inner])]


def _is_one_index(tex: Tex) -> bool:
    return tex.kind == "number" or (tex.base.kind == "letter" and not tex.sub)


def _is_arithmetic(model: Model, script: Tex) -> bool:
    return all(each in COUNTERS or each in model.setting.sizes for each in script.letters) and all(
        node.kind in ("sum", "run", "letter", "number", "mark") or lettered(node) for node in script.walk()
    )


def _letter(model: Model, tex: Tex, symbol: Lettered) -> Callable[[Place], Hashable]:
    head, name = symbol.head, naming(model, symbol)
    is_bare = not (symbol.sub or symbol.upper or symbol.powers)

    def index(place: Place) -> Hashable:
        if is_bare and (whole := whole_number(model, head, place)) is not None:
            return whole
        found = name(place)
        return place.nodes.get(found, found)

    return index


def whole_number(model: Model, letter: str, place: Place) -> int | None:
    if letter in place.indices:
        return place.indices[letter]
    setting, point = model.setting, place.point
    if letter in setting.sizes:
        return point.size
    if letter in setting.counters and (letter, ()) not in place.nodes:
        position = setting.counters.index(letter)
        is_near = setting.has_entries or letter in "ij"
        return 1 + (position + point.turn + 1) % point.size if is_near else _FAR + 3 * position + point.turn % 2
    return None


def value_of(model: Model, symbol: Lettered) -> Term:
    """Without its powers."""
    key = symbol.head, symbol.font, *map(spelling, model.scripts_of(symbol))
    if key not in model.symbols:
        model.symbols[key] = _value_of(model, symbol)
    return model.symbols[key]


def _value_of(model: Model, symbol: Lettered) -> Term:
    head, name_at, kind = symbol.head, naming(model, symbol), model.kind(key_of(symbol, False))
    is_bare = not model.scripts_of(symbol)
    is_a_count = head in model.setting.sizes and symbol.font != "bold"
    drawn = model.defined(symbol) or _constant(model, symbol) or _drawn(model, symbol, kind, name_at)

    def value(place: Place) -> Value:
        name = name_at(place)
        if (found := _given(place, name)) is None:
            whole = whole_number(model, head, place) if (is_bare and kind == "number") or is_a_count else None
            found = drawn(place) if whole is None else float(whole)
        for (shifted, indices), step in place.shifts:
            if shifted == head and indices[: len(name[1])] == name[1]:
                found = moved(found, indices[len(name[1]) :], step)
        return found

    return remembered(value)


def _given(place: Place, name: Name) -> Value | None:
    if not place.given or name in place.given:
        return place.given.get(name)
    whole, indices = place.given.get((name[0], ())), name[1]
    is_an_entry = whole is not None and type(whole) is not float and len(indices) == 1 and type(indices[0]) is int
    return entry(whole, indices) if is_an_entry and indices[0] in range(1, place.point.size + 1) else None


def entry(array: Value, indices: Sequence[Hashable]) -> Value:
    if type(array) is float:
        return array
    places = [each - 1 for each in indices if isinstance(each, int)]
    if len(places) != len(indices) or min(places) < 0 or max(places) >= max(array.shape):
        raise ValueError("no such entry")
    return values.tidy((array.ravel() if 1 in array.shape else array)[(*places,)].reshape(-1, 1))


def moved(value: Value, position: Sequence[Hashable], step: float) -> Value:
    if len(position) != _DEPTHS[values.kind_of(value)]:
        return value
    if not position:
        return value + step
    places = [each - 1 for each in position if isinstance(each, int) and 0 < each <= max(value.shape)]
    if len(places) < len(position):
        return value
    copy = value.copy()
    copy[(*places,) if len(places) == 2 else numpy.unravel_index(places[0], value.shape)] += step
    return copy


def filled(kind: Kind, size: int, number: Callable[[tuple[int, ...]], float]) -> Value:
    if kind == "number":
        return number(())
    along = range(1, size + 1)
    return numpy.array([[number((i,))] if kind == "vector" else [number((i, j)) for j in along] for i in along])


def _constant(model: Model, symbol: Lettered) -> Term | None:
    head, indices = symbol.head, _indices(model, symbol.sub) if symbol.sub else []
    if head in ("I", "I_bb") and len(indices) < 2 and (not symbol.sub or symbol.sub.text not in ("i", "j")):
        return (lambda place: 1.0) if model.is_flat else (lambda place: numpy.eye(place.point.size))
    is_a_basis = head == "e" and symbol.sub and symbol.sub.text in ("i", "j", "k", "1") and not model.is_flat
    if is_a_basis and not model.asks("e is a variable"):
        return lambda place: filled("vector", place.point.size, lambda at: float(at[0] == indices[0](place)))
    if head == "delta" and len(indices) == 2:
        return lambda place: float(indices[0](place) == indices[1](place))
    if (
        head == "e"
        and not symbol.sub
        and symbol.font != "bold"
        and (symbol.powers or not model.asks("e is a variable"))
    ):
        return lambda place: math.e
    if head == "pi" and not (symbol.sub or symbol.upper) and model.setting.has_a_circle:
        return lambda place: math.pi
    mean = head.removesuffix("_bar")
    if mean != head and model.setting.labels.get(mean) and model.assumes(head, "mean"):
        return _mean(model, mean, model.kind(key_of(symbol, False)))
    return None


def _mean(model: Model, head: str, kind: Kind) -> Term:
    def mean(place: Place) -> Value:
        point = place.point
        members = range(model.setting.first_index, model.setting.first_index + point.size)
        total = filled(kind, point.size, lambda at: sum(point.number((head, i, *at), point.signed) for i in members))
        return total / point.size

    return mean


def _drawn(model: Model, symbol: Lettered, kind: Kind, name_at: Naming) -> Term:
    head = symbol.head
    is_said = head in CONSTANTS and model.setting.conventions.is_positive(head, model.setting.formula)
    is_positive = kind == "number" and (is_said or (symbol.stem in USUALLY_POSITIVE and not symbol.marks))
    is_positive = is_positive and head not in model.setting.drawn  # a random sign is a σ too
    scale = 0.4 if head in _DISCOUNTS and kind == "number" and model.has_a_series else 1.0
    is_random, may_be_an_entry = head not in model.setting.constants, bool(symbol.sub and symbol.sub.letters)
    shaped, causes = _shaping(model, symbol, kind), hidden_arguments(model, symbol)
    may_be_a_matrix = kind == "matrix" or head[0].isupper()
    is_symmetric = may_be_a_matrix and (
        head in model.setting.symmetric or model.assumes(head, "symmetric", kind == "matrix")
    )
    if causes:
        function = UnknownFunction(kind, name_at, hidden=causes)
        return lambda place: function(place, ())

    def drawn(place: Place) -> Value:
        point, (_, indices) = place.point, name_at(place)
        key: tuple[Hashable, ...] = (head, *indices)
        if node := place.nodes and _node(place, head, indices, may_be_an_entry):
            key = node
        elif is_random and place.outcome:
            is_given = symbol.stem in model.setting.tower and isinstance(place.outcome, tuple)
            key = (place.outcome[0] if is_given else place.outcome, *key)  # type: ignore[index]
        signed = point.signed and not is_positive

        def number(position: tuple[int, ...]) -> float:
            whole = key + position
            if is_positive:
                point.positive.add(whole)
            if not (may_be_a_matrix and len(whole) > 2 and type(whole[-1]) is type(whole[-2]) is int):
                return point.number(whole, signed) * scale
            whole = (*whole[:-2], *sorted(whole[-2:])) if is_symmetric else whole  # type: ignore[type-var]
            # With a heavy diagonal, a matrix has a tame inverse, and is definite if it is symmetric.
            is_heavy = whole[-1] == whole[-2] and (is_symmetric or not point.signed)
            return point.number(whole, signed and not is_heavy) + 2 * point.spread * is_heavy

        return shaped(filled(kind, point.size, number), place, key)

    return drawn


def _node(place: Place, head: str, indices: tuple[Hashable, ...], may_be_an_entry: bool) -> tuple[Hashable, ...]:
    for count in range(len(indices), -1 if may_be_an_entry else len(indices) - 1, -1):
        if node := place.nodes.get((head, indices[:count])):
            return node, *indices[count:]
    return ()


def _shaping(model: Model, symbol: Lettered, kind: Kind) -> Callable[[Value, Place, tuple[Hashable, ...]], Value]:
    """Gives a random value the property that it is assumed to have."""
    head = symbol.head
    if kind == "matrix" and model.assumes(head, "diagonal"):
        return lambda value, place, key: numpy.diag(numpy.diag(value))
    if kind == "matrix" and model.assumes(head, "orthogonal"):
        return lambda value, place, key: numpy.linalg.qr(value)[0]
    if kind == "matrix" and model.assumes(head, "idempotent"):
        return lambda value, place, key: value[:, :-1] @ numpy.linalg.pinv(value[:, :-1])
    if kind == "vector" and model.assumes(head, "unit"):
        return lambda value, place, key: value / values.length(value)
    if kind == "vector" and model.assumes(head, "weights"):
        return lambda value, place, key: abs(value) / abs(value).sum()
    if kind == "number" and symbol.sub and model.assumes(head, "weights"):
        return lambda value, place, key: (
            abs(value) / sum(abs(place.point.number((*key[:-1], i + 1))) for i in range(place.point.size))
        )
    is_random = model.setting.has_a_mean and head not in model.setting.constants
    if kind == "number" and is_random and model.assumes(head, "positive"):
        return lambda value, place, key: abs(value)
    for word, low in (("signs", -1.0), ("bits", 0.0)):
        if kind == "number" and model.assumes(head, word):  # type: ignore[arg-type]
            return lambda value, place, key: 1.0 if abs(value) > 0.5 * place.point.spread else low  # noqa: B023
    return lambda value, place, key: value


def hidden_arguments(model: Model, symbol: Lettered) -> list[Term]:
    """The `\\theta` of `\\pi_\\theta`, or that of an `L` in `\\partial L / \\partial \\theta`."""
    setting, scripts = model.setting, model.scripts_of(symbol)
    inner = [pair for script in scripts for pair in outermost_symbols(script)]
    inner += [pair for _, each in inner if each.sub for pair in outermost_symbols(each.sub)]
    shown = [tex for tex, each in inner if each.head in setting.varied]
    shown = [tex for tex in shown if tex.text not in COUNTERS and tex.text != symbol.head]
    causes = [each for each in shown or setting.causes.get(symbol.head, []) if each not in model.busy]
    model.busy.update(causes)
    found = [model.term(each) for each in causes]
    model.busy.difference_update(causes)
    return found


class UnknownFunction:
    """Smooth, and of no special kind. Its values lie between 0 and 1, unless the point is signed."""

    def __init__(self, kind: Kind, name_at: Naming, is_random: bool = False, hidden: Sequence[Term] = ()) -> None:
        self.kind, self._name_at, self._is_random, self._hidden = kind, name_at, is_random, hidden

    def __call__(self, place: Place, arguments: Sequence[Value]) -> Value:
        key, numbers = self._inputs(place, arguments)

        def component(position: tuple[int, ...]) -> float:
            height, first, second, _ = _waves(place.point, (key, position), numbers)
            wave = 0.25 * math.sin(first) + 0.2 * math.sin(second)
            bowl = place.point.curvature((key, position)) / 2 * sum(map(mul, numbers, numbers))
            return height * (wave if place.point.signed else 0.5 + wave) + bowl

        return filled(self.kind, place.point.size, component)

    def gradient(self, place: Place, arguments: Sequence[Value]) -> Value:
        """Of one whose values are numbers, in its first argument."""
        key, numbers = self._inputs(place, arguments)
        height, first, second, slopes = _waves(place.point, (key, ()), numbers)
        a, b = 0.25 * height * math.cos(first), 0.2 * height * math.cos(second)
        curvature, own = place.point.curvature((key, ())), values.entries(arguments[0])
        found = [a * slopes[k] + b * slopes[-1 - k] + curvature * x for k, x in enumerate(own)]
        return found[0] if type(arguments[0]) is float else numpy.array(found).reshape(arguments[0].shape)

    def _inputs(self, place: Place, arguments: Sequence[Value]) -> tuple[Hashable, list[float]]:
        every = (*arguments, *(each(place) for each in self._hidden))
        return (self._name_at(place), self._is_random and place.outcome), [
            x for each in every for x in values.entries(each)
        ]


def _waves(point: Point, key: Hashable, numbers: Sequence[float]) -> tuple[float, float, float, list[float]]:
    """Their height, the phase of each, and the slopes of the first. The second has those in reverse."""
    slopes = point.slopes(key, len(numbers))
    first = 7 * point.share((key, 1)) + sum(map(mul, slopes, numbers))
    second = 7 * point.share((key, 2)) + sum(map(mul, reversed(slopes), numbers))
    return point.number((key, 0)) * (4 if point.signed else 1), first, second, slopes
