"""Functions of a matrix that take their argument in a way of their own: `\\det`, `diag` and `\\lambda_{\\max}`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import Span, between
from verify.language.latex.parsing.names import Lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.matrices.blocks import block_diagonal, column
from verify.language.latex.reading.names.scripts import raised, scripted
from verify.language.latex.reading.operations.factors import Factor, arguments_in, folded
from verify.language.latex.reading.operations.reach import Run
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.shapes import as_matrix
from verify.language.tree.expressions import Expr, Matrix, Number, Row
from verify.language.tree.sizes import equal_sizes

DIAGONALS = ("diag", "Diag")
_EXTREME_VALUES = {"lambda_max": "eigmax", "lambda_min": "eigmin", "sigma_max": "opnorm", "sigma_min": ""}


def function_of_a_matrix(symbol: Lettered, item: Tex, run: Run) -> Expr | None:
    """None where the symbol is none of them, or is declared."""
    at, brackets = run.at, run.brackets("()", "[]", "{}")
    name = "_".join([symbol.head, *([spelling(symbol.sub)] if symbol.sub else [])])
    if at.declared(name) or symbol.upper:
        return None
    if item.is_("word", "logdet") and run.items:
        if brackets and brackets.sup:
            raise ambiguous(brackets.span, "a power of the logarithm", "one of the determinant")
        determinant = determinant_after(item, run, is_in_a_logarithm=True)
        if not brackets and run.items and not run.items[0].is_("at"):
            raise ambiguous(run.items[0].span, "a factor inside `logdet`", "one after it")
        return at.call("log", determinant.span, determinant)
    if item.is_("word", "det"):
        return determinant_after(item, run)
    if not brackets or not (name in _EXTREME_VALUES or item.is_("word", *DIAGONALS)):
        return None
    span, arguments = between(item.span, brackets.span), arguments_in(brackets.base)
    if name in DIAGONALS:
        return scripted(_diagonal(arguments, span, at), run.items.pop(0), at)
    if len(arguments) > 1:
        raise not_read(span, f"`{name}` of several matrices", "give it one")
    matrix = at(arguments[0])
    value = at.call(_EXTREME_VALUES[name], span, matrix) if _EXTREME_VALUES[name] else _least_stretch(matrix, span, at)
    for power in symbol.powers:
        if power.letters or power.kind == "mark":
            raise not_read(power.span, f"this script on `{name}`", "put a power after the brackets")
        value = raised(value, power, span, at)
    return scripted(value, run.items.pop(0), at)


def determinant_after(word: Tex, run: Run, is_in_a_logarithm: bool = False) -> Expr:
    """Without brackets, it may end after any factor that completes a square matrix."""
    at = run.at
    if not run.items or run.items[0].kind in ("times", "at"):
        raise Refusal(word.span, f"`{word.text}` lacks its argument: write it in brackets")
    if brackets := run.brackets("()", "[]", "{}"):
        value = at.call("det", between(word.span, brackets.span), *map(at, arguments_in(brackets.base)))
        return scripted(value, run.items.pop(0), at)
    factors, is_closed = list[Factor](), run.items[0].kind == "matrix"
    while not factors or (_may_go_on(run.items) and not (is_closed and run.items[0].is_("times"))):
        if factors and _is_square(folded(factors, at), at):
            place = run.items[0].span
            question = Question((word.span, place), place, ("a factor after `det`", "one inside it"), "add brackets")
            if not (_is_before_an_array(run) if is_in_a_logarithm else at.choose(question)):
                break
        factors.append(run.signed_factor())
    matrix = folded(factors, at)
    return at.call("det", between(word.span, matrix.span), matrix)


def _may_go_on(items: Sequence[Tex]) -> bool:
    """`\\det A \\det B` is a product, and `\\det A / \\det B` a quotient."""
    following = next((item.base for item in items if not item.is_("times")), None)
    return (
        following is not None and not following.is_("at") and (following.kind != "word" or following.text in DIAGONALS)
    )


def _is_before_an_array(run: Run) -> bool:
    """Nobody takes `\\log \\det AB` for a multiple of `B`."""
    items = list(run.items)
    following = run.signed_factor()
    run.items = items
    return not (following.sign or isinstance(following.value.type, Number))


def _is_square(value: Expr, at: Reader) -> bool:
    type_ = as_matrix(value, at.context).type
    return isinstance(type_, Matrix) and equal_sizes(type_.rows, type_.columns, at.context.known())


def _least_stretch(matrix: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(matrix.type, Matrix) and not _is_square(matrix, at):
        fix = "write `\\sqrt{\\lambda_{\\min}(A^T A)}`, or that of `A A^T`"
        raise ambiguous(span, "the least of as many values as it has rows", "as it has columns", fix)
    gram = at.times(operators.transposed(matrix, span, at.context), matrix)
    return at.call("sqrt", span, at.call("eigmin", span, gram))


def _diagonal(arguments: Sequence[Tex], span: Span, at: Reader) -> Expr:
    if any(each.has_dots for each in arguments):
        entries = column(arguments, span, at)
        if isinstance(entries.type, Matrix):
            raise not_read(span, "a `diag` of rows", "give it numbers")
        return at.call("diag", span, entries)
    first, *others = values = [as_matrix(at(each), at.context) for each in arguments]
    if others and all(isinstance(each.type, Number) for each in values):
        return at.call("diag", span, column(arguments, span, at))
    if others and not all(isinstance(each.type, Number | Matrix) and each.number != 0 for each in values):
        raise not_read(span, "this `diag`", "give it one vector, or numbers, or write its blocks in a `bmatrix`")
    if others:
        return block_diagonal(values, span, at)
    value = at.call(
        "diag", span, operators.transposed(first, span, at.context) if isinstance(first.type, Row) else first
    )
    fix = "write `A \\odot I` for the matrix, or `(A \\odot I) \\mathbf{1}` for the vector"
    question = Question(span, span, ("the vector of a diagonal", "a diagonal matrix"), fix)
    if isinstance(first.type, Matrix) and at.choose(question):
        return replace(first, span=span) if first.is_("diag") else at.call("diag", span, value)
    return value
