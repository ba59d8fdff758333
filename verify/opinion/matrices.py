"""Products, determinants, inverses and blocks, entry by entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from verify.language.tree.expressions import Indexed, Matrix, Row, Type
from verify.opinion.algebra import Algebra, Poly
from verify.opinion.functions import Functions
from verify.opinion.limits import Undecided
from verify.opinion.values import Array, Value, entries, entrywise


def dot(algebra: Algebra, left: Value, right: Value) -> Poly:
    return algebra.total(entries(entrywise(algebra.times, left, right)))


def transposed(matrix: Array) -> Array:
    if not entries(matrix):
        raise Undecided("a matrix is empty at these sizes")
    return Array(tuple(map(Array, zip(*(row.items for row in matrix.items), strict=True))))


def identity(algebra: Algebra, size: int) -> Array:
    algebra.work.charge(size * size)
    places = range(size)
    return Array(tuple(Array(tuple(algebra.one if i == j else algebra.zero for j in places)) for i in places))


def product(algebra: Algebra, left: Array, right: Array, types: tuple[Type, Type]) -> Value:
    match types:
        case Row(), Indexed():
            return dot(algebra, left, right)
        case Matrix(), Indexed():
            return Array(tuple(dot(algebra, row, right) for row in left.items))
        case Row(), Matrix():
            return Array(tuple(dot(algebra, left, column) for column in transposed(right).items))
        case Matrix(), Matrix():
            columns = transposed(right).items
            return Array(tuple(Array(tuple(dot(algebra, row, column) for column in columns)) for row in left.items))
        case Indexed(), Row():
            return Array(tuple(Array(tuple(algebra.times(a, b) for b in right.items)) for a in left.items))
    raise Undecided("it does not know this kind of product")


def determinant(algebra: Algebra, matrix: Array) -> Poly:
    if not matrix.items:
        return algebra.one
    first = enumerate(matrix.items[0].items)
    return algebra.total(algebra.times(entry, _cofactor(algebra, matrix, 0, j)) for j, entry in first if entry)


def inverse(functions: Functions, matrix: Array) -> Array:
    algebra, places = functions.algebra, range(len(matrix.items))
    scale = functions.reciprocal(determinant(algebra, matrix))
    rows = (Array(tuple(algebra.times(scale, _cofactor(algebra, matrix, j, i)) for j in places)) for i in places)
    return Array(tuple(rows))


def diagonal(algebra: Algebra, vector: Array) -> Array:
    rows = identity(algebra, len(vector.items)).items
    return Array(
        tuple(entrywise(partial(algebra.times, own), row) for own, row in zip(vector.items, rows, strict=True))
    )


def principal_minors(algebra: Algebra, matrix: Array) -> Iterator[Poly]:
    for count in range(1, len(matrix.items) + 1):
        for kept in combinations(range(len(matrix.items)), count):
            rows = (Array(tuple(matrix.items[i].items[j] for j in kept)) for i in kept)
            yield determinant(algebra, Array(tuple(rows)))


def as_rows(block: Value, type_: Type) -> list[tuple[Poly, ...]]:
    match type_:
        case Matrix():
            return [row.items for row in block.items]
        case Indexed():
            return [(entry,) for entry in block.items]
    return [block.items if isinstance(type_, Row) else (block,)]


def side_by_side(blocks: Sequence[Sequence[tuple[Poly, ...]]]) -> list[Array]:
    if len(set(map(len, blocks))) > 1:
        raise Undecided("two shapes differ at these sizes")
    return [Array(sum(parts, ())) for parts in zip(*blocks, strict=True)]


def _cofactor(algebra: Algebra, matrix: Array, row: int, column: int) -> Poly:
    algebra.work.charge(len(matrix.items))
    others = (each.items for number, each in enumerate(matrix.items) if number != row)
    minor = determinant(algebra, Array(tuple(Array(items[:column] + items[column + 1 :]) for items in others)))
    return -minor if (row + column) % 2 else minor
