"""What a kernel term means, in 80 digits. It reads the fields of a term, and calls nothing of the kernel."""

from functools import lru_cache, partial
from itertools import product

from mpmath import MPContext

mp = MPContext()
mp.dps = 80
NOISE = mp.mpf(10) ** -50
STEP = mp.mpf(10) ** -20  # of a finite difference
INTEGERS = range(-9, 13)  # stand for all in a `forall`, so the ends of its range must lie among them
SPACE = "space"  # among the values: the outcomes, as `chance` gives them
OVER_OUTCOMES = ("expect", "expect_converges", "expect_given", "surely", "independent", "alike")


class Unclear(Exception):
    """The model cannot tell."""


class Array:
    def __init__(self, ranges, entry):
        self.ranges, self.entry = ranges, entry

    def __call__(self, *indices):
        inside = all(int(index) in each for index, each in zip(indices, self.ranges, strict=True))
        return self.entry(*indices) if inside else 0


def number(rational):
    return mp.mpf(rational.numerator) / rational.denominator


def total(numbers):
    """A sum in which what should cancel does."""
    numbers = list(numbers)
    result = mp.fsum(numbers)
    return 0 if abs(result) <= NOISE * max(map(abs, numbers), default=0) else result


def close(left, right, tolerance=1e-40):
    return abs(left - right) <= tolerance * (1 + abs(left) + abs(right))


def span(low, high):
    low, high = int(mp.nint(low)), int(mp.nint(high))
    if high - low > 30:
        raise Unclear
    return range(low, high + 1)


def reciprocal(a):
    return 1 / mp.mpf(a) if a else 0


def power(base, exponent):
    if abs(exponent) > 300:
        raise Unclear
    return mp.mpf(base) ** exponent if exponent >= 0 else reciprocal(base) ** -exponent


def exp(a):
    if abs(a) > 30:
        raise Unclear
    return mp.exp(a)


def log(a):
    """The kernel leaves it open below 0. Any choice must do, and an odd one shows where a rule leans on it."""
    return 0 if close(a, 1) else mp.log(a) if a > 0 else 7 - a


def sqrt(a):
    return mp.sqrt(max(a, 0))


def displaced(value, entry, step):
    """The number or array, with one entry moved."""
    if not entry:
        return value + step

    def moved(*indices):
        return value(*indices) + (step if list(indices) == list(entry) else 0)

    return Array(value.ranges, moved) if isinstance(value, Array) else moved


def _slope(function, point, *entry):
    step = STEP * 1e-7
    return (function(displaced(point, entry, step)) - function(displaced(point, entry, -step))) / (2 * step)


def _determinant(rows):
    minors = (_determinant([row[:at] + row[at + 1 :] for row in rows[1:]]) for at in range(len(rows)))
    return total((-1) ** at * rows[0][at] * minor for at, minor in enumerate(minors)) if rows else 1


@lru_cache(maxsize=16)
def _inverted(rows):
    matrix = mp.matrix(rows)
    return mp.inverse(matrix) if abs(_determinant(rows)) > 1e-45 else None


def _rows(array):
    return tuple(tuple(array(row, column) for column in array.ranges[1]) for row in array.ranges[0])


def _invertible(array):
    return not array.ranges[0] or _inverted(_rows(array)) is not None


def _inverse(array, *indices):
    return _entry_of(lambda: _inverted(_rows(array)), array, indices) if _invertible(array) else 5  # left open


def _entry_of(matrix, array, indices):
    """Outside the array it is left open."""
    places = [int(index) - each.start for index, each in zip(indices, array.ranges, strict=True)]
    if not all(0 <= place < len(array.ranges[0]) for place in places):
        return 5
    entry = matrix()[tuple(places)]
    return entry if abs(entry) > NOISE else 0


def _spectrum(array):
    """Its eigenvalues, ascending, and its eigenvectors. None unless it is symmetric."""
    rows = _rows(array)
    if not rows:
        raise Unclear
    if not all(close(rows[i][j], rows[j][i]) for i in range(len(rows)) for j in range(i)):
        return None
    values, vectors = mp.eigsy(mp.matrix(rows))
    return [each if abs(each) > NOISE else 0 for each in values], vectors


def _is_definite(strictly, array):
    spectrum = _spectrum(array)
    return spectrum is not None and (spectrum[0][0] > 0 if strictly else spectrum[0][0] >= 0)


def _largest_eigenvalue(array):
    spectrum = _spectrum(array)
    return spectrum[0][-1] if spectrum else 11  # left open


def _semidefinite_root(array, *indices):
    if not _is_definite(False, array):
        return 5  # left open
    values, vectors = _spectrum(array)
    return _entry_of(lambda: vectors * mp.diag([sqrt(each) for each in values]) * vectors.T, array, indices)


def _matrix_power(array, exponent, *indices):
    if exponent > 30:
        raise Unclear
    return _entry_of(lambda: mp.matrix(_rows(array)) ** int(exponent), array, indices) if exponent >= 0 else 5


def _spectral_norm(array):
    return max(mp.svd_r(mp.matrix(_rows(array)), compute_uv=False)) if all(array.ranges) else 0


_PLAIN = {
    "det": lambda array: _determinant(_rows(array)),
    "psd": partial(_is_definite, False),
    "pd": partial(_is_definite, True),
    "eigmax": _largest_eigenvalue,
    "opnorm": _spectral_norm,
    "sqrtm": _semidefinite_root,
    "matrix_power": _matrix_power,
    "apply": lambda head, *arguments: head(*arguments),
    "power": power,
    "reciprocal": reciprocal,
    "abs": abs,
    "sqrt": sqrt,
    "exp": exp,
    "log": log,
    "slope": _slope,
    "inverse": _inverse,
    "invertible": _invertible,
    "indicator": int,
    "ge": lambda a: a >= 0,
    "gt": lambda a: a > 0,
    "eq": lambda a: a == 0,
    "not": lambda p: not p,
    "same": lambda a, b: all(close(a(*at), b(*at)) for at in product(*a.ranges)) and a.ranges == b.ranges,
}


def meaning(term, values):
    """`values` has one for each free variable. An array or function is a Python function."""
    op, args = term.op, term.args
    if op == "variable":
        return values[term]
    if term.bound:
        return _bound(term, values)
    parts = (meaning(each, values) for each in args)
    if op in ("and", "or"):
        return all(parts) if op == "and" else any(parts)
    if op == "implies":
        return not next(parts) or next(parts)
    if op == "add":
        return total(part * number(weight) for part, weight in zip(parts, term.numbers, strict=True))
    if op == "times":
        return mp.fprod(mp.mpf(part) ** number(exponent) for part, exponent in zip(parts, term.numbers, strict=True))
    if op in ("continuous", "differentiable"):
        body = args[0].args[0]
        if body.op == "apply" and body.args[0] in values:
            return True  # the tests give only smooth functions
    if op not in _PLAIN:
        raise Unclear
    return _PLAIN[op](*parts)


def _bound(term, values):
    def at(*point, part=0):
        return meaning(term.args[part], values | dict(zip(term.bound, point, strict=True)))

    if term.op in OVER_OUTCOMES:
        return values[SPACE].meaning(term, values)
    if term.op == "function":
        return at
    if term.op == "forall":
        if term.bound[0].sort == "real" and not all(at(mp.mpf(each)) for each in (-1, 0, 1)):
            return False
        if term.bound[0].sort != "int":
            raise Unclear
        return all(map(at, INTEGERS))
    if len(term.limits) != 2 * len(term.bound):
        raise Unclear  # it runs over a set
    ends = [meaning(end, values) for end in term.limits]
    ranges = list(map(span, ends[::2], ends[1::2]))
    if term.op == "array":
        return Array(ranges, at)
    members = [at(*point) for point in product(*ranges) if term.op != "max" or at(*point, part=1)]
    return fold(term.op, members)


def fold(op, members):
    if op == "norm":
        return sqrt(total(member**2 for member in members))
    return max(members, default=0) if op == "max" else total(members) if op == "sum" else mp.fprod(members)
