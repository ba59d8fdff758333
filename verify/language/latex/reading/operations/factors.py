"""The product of factors that have been read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents.source import between
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.parsing.vocabulary import BULLET
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.terms.shapes import holds_numbers
from verify.language.tree.expressions import Expr, Matrix, Number, Row
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.walk import sizes_in


@dataclass(frozen=True)
class Factor:
    value: Expr
    first: Tex  # how it starts
    sign: Tex | None = None  # the \cdot or / before it, if any
    is_a_product: bool = False  # of arrays side by side


def folded(factors: Sequence[Factor], at: Reader) -> Expr:
    """Juxtaposition binds more tightly than a sign: `2a \\cdot Bx` is `(2a) \\cdot (Bx)`."""
    groups: list[Factor] = []
    for factor in factors:
        if factor.sign or not groups:
            groups.append(factor)
            continue
        last = groups[-1]
        if last.sign and last.sign.text == "/" and factor.first.base.is_("operator", "sum"):
            groups.append(replace(factor, sign=replace(last.sign, text="*")))  # the mean, `1/n \sum_i x_i`
            continue
        if last.sign and last.sign.text == "/":
            raise ambiguous(factor.value.span, "a factor of the divisor", "one of the quotient", "write `\\frac`")
        is_of_arrays = not any(isinstance(each.value.type, Number) for each in (last, factor))
        groups[-1] = replace(
            last, value=at.times(last.value, factor.value), is_a_product=last.is_a_product or is_of_arrays
        )
    result = groups[0].value
    for group in groups[1:]:
        result = _joined(result, group, groups, at)
    return result


def _joined(left: Expr, right: Factor, all_groups: Sequence[Factor], at: Reader) -> Expr:
    sign, value = right.sign or right.first, right.value
    vectors = holds_numbers(left.type) and holds_numbers(value.type)
    if sign.text in ("⊙", "∘") and (vectors or isinstance(left.type, Matrix | Row)):
        if not vectors and any(each.is_a_product or (each.sign and each.sign.text != sign.text) for each in all_groups):
            raise ambiguous(sign.span, "an entrywise product of the neighbours", "one of the whole products")
        if sign.text == "∘" and _can_be_composed(left, value, at):
            raise ambiguous(sign.span, "an entrywise product", "a composition", "write `\\odot`, or `AB`")
        return at.times(left, value, "⊙")
    if sign.text == "⊗" and vectors:
        raise ambiguous(sign.span, "an outer product", "a Kronecker product", "write `x y^T` for the first")
    if sign.text == "*" and _can_be_composed(left, value, at) and _are_of_one_shape(left, value, at):
        fix = "write `AB`, or `\\odot` for the second"
        raise ambiguous(sign.span, "a matrix product", "an entrywise product or a convolution", fix)
    if sign.font == BULLET and not vectors and not any(isinstance(each.type, Number) for each in (left, value)):
        return _with_a_bullet(left, right, sign, all_groups, at)
    if sign.text not in ("·", "×", "*", "/", "@") or (vectors and sign.text == "×"):
        raise not_read(sign.span, f"`{sign.text}` between these terms")
    if sign.text == "·" and sum(holds_numbers(group.value.type) for group in all_groups) > 2 and vectors:
        raise ambiguous(sign.span, "`(a \\cdot b) c`", "`a (b \\cdot c)`")
    return at.times(left, value, sign.text if sign.text in ("·", "/") else "*")


def _with_a_bullet(left: Expr, right: Factor, sign: Tex, all_groups: Sequence[Factor], at: Reader) -> Expr:
    """Between two matrices it is their inner product, as in a semidefinite program."""
    arrays = [group for group in all_groups if not isinstance(group.value.type, Number)]
    are_matrices = isinstance(left.type, Matrix) and isinstance(right.value.type, Matrix)
    if len(arrays) > 2 or (not are_matrices and any(each.is_a_product for each in arrays)):
        fix = "put brackets round the two sides of `\\bullet`, or write `AB` for the second"
        raise ambiguous(sign.span, "an inner product of matrices", "a matrix product", fix)
    if are_matrices:
        return at.call("dot", between(left.span, right.value.span), left, right.value)
    return at.times(left, right.value)


def _are_of_one_shape(left: Expr, right: Expr, at: Reader) -> bool:
    sizes = zip(sizes_in(left.type), sizes_in(right.type), strict=True)
    return all(equal_sizes(*pair, at.context.known()) for pair in sizes)


def _can_be_composed(left: Expr, right: Expr, at: Reader) -> bool:
    first, second = left.type, right.type
    are_matrices = isinstance(first, Matrix) and isinstance(second, Matrix)
    return are_matrices and equal_sizes([*sizes_in(first)][1], [*sizes_in(second)][0], at.context.known())


def arguments_in(brackets: Tex) -> Sequence[Tex]:
    inside = brackets.children[0] if brackets.children else None
    inside = inside.children[0] if inside and inside.kind == "group" and inside.children else inside
    if inside is None or (inside.kind == "list" and any(sign.text not in ("", ",", ";") for sign in inside.signs)):
        raise not_read(brackets.span, "this list of arguments", "part the arguments with commas")
    return inside.members
