"""Vectors end to end, and matrices of blocks. An entry is that of the part in which its place lies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, product

from verify.documents.source import SourceError, Span
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, subtract
from verify.kernel.formulas import at_least, greater, indicator
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.context import Context
from verify.language.terms.shapes import as_matrix, is_vector, said
from verify.language.theory.declaring import any_sign
from verify.language.theory.of_matrices import Shaped, on_arrays
from verify.language.tree.axes import COLUMNS, ROWS, extent, size_along
from verify.language.tree.expressions import INTEGER, REAL, Expr, Matrix, Number, Op, Row
from verify.language.tree.nodes import from_one, joined, literal, proposition
from verify.language.tree.printing import brief
from verify.language.tree.sizes import equal_sizes


def _total(sizes: Sequence[Expr], span: Span) -> Expr:
    written = sum(size.number for size in sizes if size.number is not None)
    parts = [*[size for size in sizes if size.number is None], *([literal(written, span)] if written else [])]
    return Expr(Op.ADD, tuple(parts), INTEGER, span) if len(parts) > 1 else parts[0] if parts else literal(0, span)


def _of_pieces(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    for part in args:
        if not (isinstance(part.type, Number) or is_vector(part.type, context)):
            raise SourceError(part.span, f"`concat` takes vectors and numbers, but {said(part)}: use `block`")
    return args, from_one(_total([size_along(part, ROWS) for part in args], span), REAL)


def _shared_size(line: Sequence[Expr], axis: int, context: Context) -> Expr:
    """Of the blocks of one row, or of one column."""
    sized, what = [part for part in line if part.number != 0], ("rows", "columns")[axis]
    if not sized:
        raise SourceError(line[0].span, f"nothing says how many {what} these zeros have: write `0*A` for one of them")
    first, *others = sized
    for other in others:
        if not equal_sizes(size_along(first, axis), size_along(other, axis), context.known()):
            raise SourceError(
                other.span,
                f"blocks that stand {('side by side', 'above each other')[axis]} need as many {what}, but "
                f"{said(first)} and {said(other)}: a `^T` may be missing, or write `{brief(other)}*eye(n)`",
            )
    return size_along(first, axis)


def _of_blocks(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    [table] = args
    if table.op is not Op.LIST or any(
        row.op is not Op.LIST or len(row.args) != len(table.args[0].args) for row in table.args
    ):
        raise SourceError(span, "`block` takes rows of as many blocks each: write `block([[A, B], [C, D]])`")
    rows = [[as_matrix(part, context) for part in row.args] for row in table.args]
    for part in (part for row in rows for part in row):
        if not (isinstance(part.type, Number | Row | Matrix) or is_vector(part.type, context)):
            raise SourceError(part.span, f"a block is a matrix, a vector or a number, but {said(part)}: index it")
    heights = [_shared_size(row, ROWS, context) for row in rows]
    widths = [_shared_size(column, COLUMNS, context) for column in zip(*rows, strict=True)]

    def sized(part: Expr, height: Expr, width: Expr) -> Expr:
        is_one_entry = height.number == width.number == 1
        return Expr(Op.ZERO, (), Matrix(height, width), part.span) if part.number == 0 and not is_one_entry else part

    width = _total(widths, span)
    strips = [
        replace(
            written,
            args=tuple(sized(part, height, own) for part, own in zip(row, widths, strict=True)),
            type=Matrix(height, width),
        )
        for written, row, height in zip(table.args, rows, heights, strict=True)
    ]
    type_ = Matrix(_total(heights, span), width)
    return [replace(table, args=tuple(strips), type=type_)], type_


def _parts(term: Expr) -> list[Sequence[Expr]]:
    """By rows."""
    return [row.args for row in term.args[0].args] if term.is_("block") else [[part] for part in term.args]


def _sizes(term: Expr, axis: int) -> list[Expr]:
    parts = _parts(term)
    return [size_along(part, axis) for part in (parts[0] if axis == COLUMNS else [row[0] for row in parts])]


def _none_negative(term: Expr) -> Expr | None:
    """A vector whose size is negative has no entries, so the sizes would not add up."""
    sizes = dict.fromkeys(size for axis in (ROWS, COLUMNS) for size in _sizes(term, axis) if size.number is None)
    bounds = [proposition(Op.NOT_LESS, term.span, size, literal(0, term.span)) for size in sizes]
    return joined(Op.AND, bounds, term.span) if bounds else None


def _places(sizes: Sequence[Term], index: Term) -> Iterator[tuple[Term, Term]]:
    """For each part along an axis: whether the index lies in it, and where."""
    starts = [*accumulate(sizes, add, initial=ZERO)]
    for place, start in enumerate(starts[:-1]):
        is_past = indicator(greater(index, start)) if place else ONE
        is_within = indicator(at_least(starts[place + 1], index)) if place + 1 < len(sizes) else ONE
        yield multiply(is_past, is_within), subtract(index, start)


def _entry(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    parts, entries = _parts(term), []
    axes = [
        list(enumerate(_places([lowering.at(size, env) for size in _sizes(term, axis)], index)))
        for axis, index in enumerate([*given, ONE][:2])
    ]
    for (i, (in_rows, row)), (j, (in_columns, column)) in product(*axes):
        if (switch := multiply(in_rows, in_columns)) is not ZERO:
            place = [index for axis, index in enumerate((row, column)) if extent(parts[i][j], axis)]
            entries.append(multiply(switch, lowering.at(parts[i][j], env, place)))
    return add(*entries)


OPERATORS = [
    on_arrays("concat(u, …)", ("table", "column"), shape=_of_pieces, lower=_entry, needs=_none_negative, sign=any_sign),
    on_arrays(
        "block([[A, u], [u^T, a]])", ("table", ""), shape=_of_blocks, lower=_entry, needs=_none_negative, sign=any_sign
    ),
]
