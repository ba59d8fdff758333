"""Arrays that are written out: by their entries, by blocks, or with dots."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import Span
from verify.language.latex.parsing.declarations import crossed
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.latex.reading.names.units import any_size, blocks_beside
from verify.language.latex.reading.operations.ellipsis import listed_as_a_sum
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.shapes import as_matrix, holds_numbers, said
from verify.language.tree.axes import COLUMNS, ROWS, size_along
from verify.language.tree.expressions import REAL, Expr, Indexed, Matrix, Number, Op, Row
from verify.language.tree.nodes import from_one, is_square, literal

Cells = Sequence[Sequence[Tex]]  # by rows


def matrix(tex: Tex, at: Reader) -> Expr:
    if not tex.children or len({len(row.children) for row in tex.children}) > 1:
        raise Refusal(tex.span, "the rows of this matrix differ in length, or there are none: check its `&` signs")
    cells = [row.children for row in tex.children]
    if _is_the_identity(cells) and (
        whole := next((each for each in blocks_beside(tex.span, at) if _fits(each, cells)), None)
    ):
        return at.call("eye", tex.span, size_along(whole, ROWS))
    if all(_is_zero(cell) and not cell.sub for row in cells for cell in row) and any(blocks_beside(tex.span, at)):
        return literal(0, tex.span)
    return array(cells, tex.span, at)


def _fits(blocks: Expr, cells: Cells) -> bool:
    return blocks.is_("block") and len(blocks.args[0].args) == len(cells)


def _is_the_identity(cells: Cells) -> bool:
    """Then it is the same wherever it is cut."""
    return len(cells) == len(cells[0]) and all(
        cell.is_("letter", "I") if i == j else cell.is_("number", "0")
        for i, row in enumerate(cells)
        for j, cell in enumerate(row)
    )


def column(members: Sequence[Tex], span: Span, at: Reader) -> Expr:
    return array([[member] for member in members], span, at)


def transposed_tuple(members: Sequence[Tex], span: Span, at: Reader) -> Expr:
    """`(a, b)^T` and `(x^T, 1)^T`."""
    row = array([members], span, at)
    if not isinstance(row.type, Row):
        raise ambiguous(span, "its parts one above the other", "each part transposed", "write `[x; y]`, or a `bmatrix`")
    return row.args[0].at(span)


def side_by_side(listed: Tex, span: Span, at: Reader) -> Expr | None:
    """`[A \\; B]` and `[x^T, 1]`. Vectors and numbers may be meant as a column, and `[A, B]` as a commutator."""
    signs = {sign.text for sign in listed.signs[1:]}
    if not signs <= {"", ","} or any(member.has_dots for member in listed.children):
        return None
    shapes = [at(member).type for member in listed.children if not _is_zero(member)]
    may_be_a_commutator = "," in signs and len(listed.children) == 2 and all(map(is_square, shapes))
    is_lying = any(isinstance(shape, Matrix | Row) for shape in shapes)
    return array([listed.children], span, at) if is_lying and not may_be_a_commutator else None


def array(cells: Cells, span: Span, at: Reader) -> Expr:
    flat = [cell for row in cells for cell in row]
    if any(cell.is_("symbol", "…") for cell in flat):
        if len(cells) > 1 and len(cells[0]) > 1:
            raise not_read(span, "a matrix with dots or empty places", "write each block or entry, and `0` too")
        return _with_dots(flat, len(cells) == 1, span, at)
    parts = [
        [literal(0, cell.span) if _is_zero(cell) else as_matrix(at(cell), at.context) for cell in row] for row in cells
    ]
    is_of_numbers = all(isinstance(part.type, Number) for row in parts for part in row)
    if not is_of_numbers or any(_is_zero(cell) and cell.sub for cell in flat):
        parts = _with_zeros_sized(parts, cells, at)
    return _assembled(parts, span, at)


def _assembled(parts: Sequence[Sequence[Expr]], span: Span, at: Reader) -> Expr:
    flat = [part for row in parts for part in row]
    if len(parts[0]) == 1 and all(isinstance(part.type, Number | Indexed) for part in flat):
        return _stacked(flat, span, at)
    if len(parts) == 1 and all(isinstance(part.type, Number | Row) for part in flat):
        return operators.transposed(_stacked([_upright(part, at) for part in flat], span, at), span, at.context)
    rows = tuple(_listed(row, span) for row in parts)
    table = Expr(Op.LIST, rows, Matrix(literal(len(rows), span), literal(len(parts[0]), span)), span)
    return table if all(isinstance(part.type, Number) for part in flat) else at.call("block", span, table)


def _listed(entries: Sequence[Expr], span: Span) -> Expr:
    return Expr(Op.LIST, tuple(entries), from_one(literal(len(entries), span), REAL), span)


def _stacked(parts: Sequence[Expr], span: Span, at: Reader) -> Expr:
    is_of_numbers = all(isinstance(part.type, Number) for part in parts)
    return _listed(parts, span) if is_of_numbers else at.call("concat", span, *parts)


def _upright(part: Expr, at: Reader) -> Expr:
    if not isinstance(part.type, Row):
        return part
    return part.args[0] if part.op is Op.TRANSPOSE else operators.transposed(part, part.span, at.context)


def _is_zero(cell: Tex) -> bool:
    is_plain = cell.kind != "script" or (
        cell.children[0].is_("number") and (not cell.sup or is_transposition(cell.sup))
    )
    return cell.base.is_("number", "0") and is_plain


def _with_zeros_sized(parts: Sequence[Sequence[Expr]], cells: Cells, at: Reader) -> list[list[Expr]]:
    """A zero takes its size from its row and its column. Where one of them has only zeros, each size is tried."""
    sized = [list(row) for row in parts]
    places = [(i, j) for i, row in enumerate(cells) for j in range(len(row))]

    def known(i: int, j: int, axis: int) -> Expr | None:
        line = sized[i] if axis == ROWS else [row[j] for row in sized]
        return next((size_along(part, axis) for part in line if part.number != 0), None)

    for i, j in sorted(places, key=lambda place: not cells[place[0]][place[1]].sub):
        cell, sizes = cells[i][j], [known(i, j, axis) for axis in (ROWS, COLUMNS)]
        if sized[i][j].number != 0 or (all(sizes) and not cell.sub):
            continue
        written = [at.integer(each, "a size") for each in crossed(cell.sub)] if cell.sub else []
        if len(written) > 2:
            raise not_read(cell.span, "an array with three axes or more", "write `0_{m \\times n}`")
        if len(written) == 1:  # of a vector, or of a square
            across = sizes[ROWS if cell.sup else COLUMNS]
            written.append(written[0] if across and across.number != 1 else literal(1, cell.span))
        fix = "write its size, as in `0_n`, `0_1` or `0_{m \\times n}`"
        height, width = written[:: -1 if cell.sup else 1] or [
            size or any_size((cell.span, axis), "zero block", fix, cell.span, at) for axis, size in enumerate(sizes)
        ]
        sized[i][j] = _zeros(height, width, cell.span, at)
    return sized


def _zeros(height: Expr, width: Expr, span: Span, at: Reader) -> Expr:
    """As the plain language writes one whose size does not follow."""
    zeros = literal(0, span)
    if height.number != 1:
        zeros = at.times(zeros, at.call("ones", span, height))
    if width.number != 1:
        zeros = at.times(zeros, operators.transposed(at.call("ones", span, width), span, at.context))
    return zeros if zeros.number is None else at.times(zeros, literal(1, span))


def _with_dots(members: Sequence[Tex], is_a_row: bool, span: Span, at: Reader) -> Expr:
    """Numbers, rows one above the other, or vectors side by side."""
    total = at(listed_as_a_sum(members))
    [member] = total.args
    if total.binder is None or total.binder.domain is None or total.binder.domain.args[0].number != 1:
        raise not_read(span, "a list that does not count from 1", "say what its entries are")
    if not (
        isinstance(member.type, Number) or (holds_numbers(member.type) if is_a_row else isinstance(member.type, Row))
    ):
        raise not_read(span, "a list of such blocks with dots", f"{said(member)}, so say what its entries are")
    if not isinstance(member.type, Number):
        vector = _upright(member, at)
        member = at.over(
            Op.BUILD, literal(1, span), size_along(vector, ROWS), lambda j: at.entry(vector, [j], span), span
        )
    family = Expr(Op.BUILD, (member,), from_one(total.binder.domain.args[1], member.type), span, binder=total.binder)
    return operators.transposed(family, span, at.context) if is_a_row else as_matrix(family, at.context)


def block_diagonal(blocks: Sequence[Expr], span: Span, at: Reader) -> Expr:
    zero = literal(0, span)
    return _assembled([[own if i == j else zero for j in range(len(blocks))] for i, own in enumerate(blocks)], span, at)
