"""How many rows and columns a term has, as a block of a matrix."""

from __future__ import annotations

from verify.language.tree.expressions import Expr, Indexed, Matrix, Row
from verify.language.tree.nodes import literal

ROWS, COLUMNS = 0, 1


def extent(part: Expr, axis: int) -> Expr | None:
    """None along an axis for which the part has no index."""
    match part.type:
        case Matrix(rows, columns):
            return (rows, columns)[axis]
        case Indexed(high=size) if axis == ROWS:
            return size
        case Row(size) if axis == COLUMNS:
            return size
    return None


def size_along(part: Expr, axis: int) -> Expr:
    return extent(part, axis) or literal(1, part.span)
