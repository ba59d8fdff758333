"""What the terms of integration mean, in floats. It reads the fields of a term, and calls nothing of the kernel.

It suits bodies whose poles and jumps lie at whole numbers or halves, and that grow or fall by a clear margin.
"""

import math
from functools import cache
from itertools import pairwise

CUTS = [k / 2 for k in range(-6, 7)]
POINTS = [*CUTS, *[each + 0.2 for each in CUTS], *[each - 0.01 for each in CUTS], -20.0, 20.0]  # stand for all reals
TOLERANCE = 1e-4
STEP = 1 / 4
# The tanh-sinh rule on (0, 1): the distance from the nearer end, and the weight.
NODES = [
    (
        1 / (1 + math.exp(math.pi * math.sinh(t))),
        STEP * math.pi / 4 * math.cosh(t) / math.cosh(math.pi / 2 * math.sinh(t)) ** 2,
    )
    for t in ((k + 0.5) * STEP for k in range(12))
]

PLAIN = {
    "apply": lambda head, *arguments: head(*arguments),
    "reciprocal": lambda a: 1 / a if a else 0,
    "abs": abs,
    "sqrt": lambda a: math.sqrt(max(a, 0)),
    "log": lambda a: math.log(a) if a > 0 else 7 - a,  # left open, so any choice must do
    "sin": math.sin,
    "cos": math.cos,
    "arctan": math.atan,
    "floor": math.floor,
    "pi": lambda: math.pi,
    "indicator": int,
    "ge": lambda a: a >= 0,
    "gt": lambda a: a > 0,
    "not": lambda p: not p,
}


def _end(way, value):
    return way * math.inf if way else value


def _pieces(low, high):
    low, high = sorted((low, high))
    return list(pairwise([low, *[each for each in CUTS if low < each < high], high])) if low < high else []


def _area(body, low, high):
    if math.isinf(low):
        return _area(lambda x: body(-x), -high, -low)
    if math.isinf(high):
        return sum(w * (body(low + d / (1 - d)) / (1 - d) ** 2 + body(low + (1 - d) / d) / d**2) for d, w in NODES)
    return (high - low) * sum(w * (body(low + d * (high - low)) + body(high - d * (high - low))) for d, w in NODES)


def _towards(end, way, closeness):
    """Points near an end, on that side of it, with their distances from it or from 0."""
    sizes = [10.0**closeness * each for each in (1, 1.3, 1.7)]
    return [(-way * each, each) if math.isinf(end) else (end + way / each, 1 / each) for each in sizes]


def converges(body, low, high):
    def mass(end, way, closeness):
        return max(abs(body(x)) * distance for x, distance in _towards(end, way, closeness))

    ends = [pair for first, last in _pieces(low, high) for pair in ((first, 1), (last, -1))]
    return all(mass(*end, 10) <= mass(*end, 4) / 20 + 1e-12 and mass(*end, 10) < 1 for end in ends)


def _bound(term, values):
    def part(place):
        return lambda x: meaning(term.args[place], values | {term.bound[0]: x})

    if term.op == "forall":
        return all(map(part(0), POINTS if term.bound[0].sort == "real" else range(-4, 6)))
    if term.op == "sum":
        low, high = [round(meaning(end, values)) for end in term.limits]
        return sum(map(part(0), range(low, high + 1)))
    first, second = [_end(part(place)(0), part(place + 1)(0)) for place in (1, 3)]
    if term.op == "tends":
        near = [
            x
            for way in ((1, -1) if math.isfinite(second) else [-math.copysign(1, second)])
            for x, _ in _towards(second, way, 12)
        ]
        return all(abs(part(0)(x) - first) < 10 * TOLERANCE for x in near if part(5)(x))
    if term.op == "integral_converges":
        return converges(part(0), first, second)
    return (1 if first < second else -1) * sum(_area(part(0), *piece) for piece in _pieces(first, second))


@cache
def _weights(term):
    return [(part, float(number)) for part, number in zip(term.args, term.numbers, strict=True)]


def meaning(term, values):
    op = term.op
    if op == "variable":
        return values[term]
    if term.bound:
        return _bound(term, values)
    if op == "add":
        return sum(meaning(part, values) * weight for part, weight in _weights(term))
    if op in ("times", "exp"):
        parts = _weights(term) if op == "times" else [(term, 1)]
        exponent = sum(meaning(part.args[0], values) * times for part, times in parts if part.op == "exp")
        others = math.prod(meaning(part, values) ** times for part, times in parts if part.op != "exp")
        return others * math.exp(min(exponent, 300))
    if op == "eq":
        sizes = (
            [meaning(part, values) * weight for part, weight in _weights(term.args[0])]
            if term.args[0].op == "add"
            else []
        )
        is_exact = "integral" not in repr(term)
        return abs(meaning(term.args[0], values)) <= (
            1e-12 * max(map(abs, sizes), default=0) if is_exact else TOLERANCE
        )
    parts = (meaning(each, values) for each in term.args)
    if op in ("and", "or"):
        return all(parts) if op == "and" else any(parts)
    return not next(parts) or next(parts) if op == "implies" else PLAIN[op](*parts)
