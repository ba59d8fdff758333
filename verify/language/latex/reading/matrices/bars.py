"""Bars around a matrix, and a matrix under bars or angle brackets: `|A|`, `\\|A\\|_2`, `\\|x\\|_A`."""

from __future__ import annotations

from contextlib import suppress

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.symbols import find
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.shapes import holds_numbers, said
from verify.language.tree.expressions import Expr, Matrix
from verify.language.tree.nodes import depth_of

FROBENIUS = ("F", "Fro", "fro", "Frob")
_SPECTRAL = ("2", "op", "spec", "2_u2192_2")  # the last is how `2 \to 2` is spelt
_NORMS = "`\\|A\\|_2` for the spectral norm or `\\|A\\|_F` for Frobenius's"


def matrix_in_bars(matrix: Expr, bars: Tex, kind: Tex | None, at: Reader) -> Expr:
    if kind and spelling(kind) in (*FROBENIUS, *_SPECTRAL):
        return at.call("norm" if spelling(kind) in FROBENIUS else "opnorm", bars.span, matrix)
    if kind:
        raise not_read(kind.span, "this norm of a matrix", f"write {_NORMS}")
    if bars.text != "||":
        raise Refusal(bars.span, f"this may be one of several norms, since {said(matrix)}: write {_NORMS}")
    if _has_a_length_in_single_bars(at):
        raise ambiguous(bars.span, "a determinant", "a norm, as of the vector here", f"write `\\det A`, or {_NORMS}")
    return at.call("det", bars.span, matrix)


def _has_a_length_in_single_bars(at: Reader) -> bool:
    """As in `|Ax| \\le |A| |x|`."""
    for bars in (node for node in (at.formula.walk() if at.formula else ()) if node.is_("brackets", "||")):
        if bars.children and not any(node.is_("brackets", "||") for node in bars.children[0].walk()):
            with suppress(SourceError):
                if holds_numbers(at(bars.children[0]).type):
                    return True
    return False


def weight_of(kind: Tex, vector: Expr, at: Reader) -> Expr | None:
    """The matrix of `\\|x\\|_A` or `\\langle x, y \\rangle_A`."""
    found = (find(symbol, kind.span, at) for node in kind.walk() if (symbol := lettered(node)))
    declared = (at.variable(each.name, kind.span) for each in found if each)
    is_a_hessian = any(node.is_("operator", "∇") for node in kind.walk())
    if not holds_numbers(vector.type) or not (
        is_a_hessian or any(each and depth_of(each.type) > 1 for each in declared)
    ):
        return None
    weight = at(kind)
    return weight if isinstance(weight.type, Matrix) else None


def weighted_product(left: Expr, weight: Expr, right: Expr, span: Span, at: Reader) -> Expr:
    return at.times(at.times(operators.transposed(left, span, at.context), weight), right).at(span)


def named_inner_product(product: Expr, kind: Tex, at: Reader) -> Expr:
    left, right = product.args
    if isinstance(left.type, Matrix) and spelling(kind) in FROBENIUS and not at.declared(kind.text):
        return product
    if weight := weight_of(kind, left, at):
        return weighted_product(left, weight, right, product.span, at)
    fix = "those that are read are `_F` of matrices, and `_A` of vectors, for a matrix `A`"
    raise not_read(kind.span, "this inner product", fix)
