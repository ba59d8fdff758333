"""What subscripts and superscripts do to a term: index it, transpose it, or raise it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.shapes import said
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Matrix, Number, Op
from verify.language.tree.nodes import depth_of, is_square, literal
from verify.language.tree.printing import brief
from verify.language.tree.walk import subterms


def is_transposition(tex: Tex) -> bool:
    return tex.is_("mark", "⊤") or tex.is_("letter", "T") or (tex.is_("letter", "t") and tex.font == "upright")


def is_inverse_transposition(tex: Tex) -> bool:
    return tex.kind == "sum" and [sign.text for sign in tex.signs] == ["-"] and is_transposition(tex.children[0])


def raised(base: Expr, power: Tex, span: Span, at: Reader) -> Expr:
    if is_transposition(power) or power.is_("mark", "'"):
        return _transposed(base, power, span, at)
    if isinstance(base.type, Matrix):
        return _power_of_matrix(base, power, span, at)
    if isinstance(base.type, Indexed) and isinstance(base.type.element, Indexed) and base.symbol:
        return indexed(base, power, span, at)  # a family of vectors has no powers, so `x^k` is a member
    return operators.raised(base, at(power), span, at.context)


def _power_of_matrix(base: Expr, power: Tex, span: Span, at: Reader) -> Expr:
    """A minus inverts it, and a half takes its semidefinite root."""
    if is_inverse_transposition(power):
        return operators.transposed(at.call("inv", span, base), span, at.context)
    if any(map(is_transposition, power.factors)) or any(node.is_("mark", "⊤") for node in power.walk()):
        raise not_read(power.span, "a transpose within an exponent", "write `(A^k)^\\top`")
    is_inverted = power.kind == "sum" and {sign.text for sign in power.signs} == {"-"}
    if is_inverted and any(map(is_transposition, power.children[0].factors)):
        raise not_read(power.span, "a transpose within an exponent", "write `(A^{-k})^\\top`")
    exponent = at(
        replace(power, signs=tuple(sign._replace(text="+") for sign in power.signs)) if is_inverted else power
    )
    if halves := _halves(exponent):
        base, exponent = at.call("sqrtm", span, base), halves
    if exponent.type != INTEGER:
        raise SourceError(
            power.span, f"a matrix takes whole and half powers, but {said(exponent)}: declare it in `Nat`"
        )
    base = at.call("inv", span, base) if is_inverted else base
    is_done = exponent.number == 1 and (is_inverted or halves is not None)
    return base if is_done else operators.raised(base, exponent, span, at.context)


def _halves(exponent: Expr) -> Expr | None:
    """How many there are in `1/2`, `1.5` or `k/2`."""
    if exponent.op is Op.DIVIDE and exponent.args[1].number == 2 and exponent.args[0].type == INTEGER:
        return exponent.args[0]
    is_a_half = exponent.number is not None and exponent.number.denominator == 2
    return literal(int(2 * (exponent.number or 0)), exponent.span) if is_a_half else None


def _check_is_no_power(matrix: Expr, power: Tex, at: Reader) -> None:
    """As the `A^T` of `x_T = A^T x_0` is, or that of `(I - A) \\sum_{t=0}^{T-1} A^t = I - A^T`."""
    horizon = at.variable("T", power.span) if power.is_("letter", "T") and not power.font else None
    if not (horizon and horizon.type == INTEGER and at.formula and is_square(matrix.type)):
        return
    scripts = [node for node in at.formula.walk() if node.kind == "script"]
    own = next((spelling(node.children[0]) for node in scripts if node.sup is power), None)
    others = [node.sup for node in scripts if node.sup and spelling(node.children[0]) == own]
    exponents = (each for each in others if not (is_transposition(each) or is_inverse_transposition(each)))
    is_counted_to = any(node.sub and node.sub.is_("letter", "T") for node in scripts)
    if is_counted_to or any(each.letters and not each.is_("brackets") for each in exponents):
        raise ambiguous(power.span, "a transpose", "a power", "write `^\\top`, or `(…)^{(T)}`")


def _transposed(base: Expr, power: Tex, span: Span, at: Reader) -> Expr:
    _check_is_no_power(base, power, at)
    if not isinstance(base.type, Number):
        return operators.transposed(base, span, at.context)
    if power.is_("mark", "'"):
        raise not_read(power.span, "a prime on a number", "write a derivative as `\\frac{d}{dx}`")
    is_exponent = power.kind == "letter" and at.declared("T") is not None
    if base.is_(Op.PRODUCT, "trace", "det") and is_exponent and not power.font:
        raise ambiguous(power.span, "a transpose", "a power", "write `^\\top` for the transpose")
    if power.kind == "mark" or power.font == "upright" or (_has_matrix_product(base) and not is_exponent):
        return base
    if not is_exponent:
        raise Refusal(power.span, f"{said(base)}, so this is a power, but `T` is not declared: check the shapes")
    return operators.raised(base, at(power), span, at.context)


def check_can_be_transposed(bracketed: Expr, power: Tex, at: Reader) -> None:
    """Who transposes `[a \\, b]` or `|u|` means a vector by it."""
    is_a_power = power.kind == "letter" and not power.font and at.declared("T")
    is_a_number = isinstance(bracketed.type, Number) and bracketed.op not in (Op.SYMBOL, Op.INDEX)
    if (
        is_transposition(power)
        and is_a_number
        and not is_a_power
        and (bracketed.is_("norm") or not _has_matrix_product(bracketed))
    ):
        raise Refusal(
            power.span, f"{said(bracketed)}, which nobody transposes: write a vector with commas, or by its entries"
        )


def _has_matrix_product(expr: Expr) -> bool:
    return any(part.is_(Op.PRODUCT, "trace", "dot") for part in subterms(expr, lets=False, definitions=False))


def index_parts(script: Tex, most: int) -> Sequence[Tex]:
    """`ij`, `i,j` and `12` are two indices, where the array takes two."""
    if script.kind == "list" and all(sign.text in ("", ",") for sign in script.signs):
        return script.children
    if script.is_("brackets", "()") and script.children:
        return index_parts(script.children[0], most)
    if script.is_("number") and len(script.text) == 2 and most > 1:
        return [replace(script, text=digit) for digit in script.text]
    is_multiple = script.kind == "run" and script.children[0].is_("number") and most == 1
    if script.kind == "run" and not is_multiple and not any(factor.is_("times") for factor in script.children):
        return script.children
    return [script]


def indexed(array: Expr, script: Tex, span: Span, at: Reader) -> Expr:
    parts = list(index_parts(script, depth_of(array.type)))
    if script.is_("number") and len(parts) == 2 and not isinstance(array.type, Matrix):
        raise ambiguous(script.span, f"member {script.text}", "an entry of a member", "write a comma, or brackets")
    while parts:
        if not depth_of(array.type):
            raise Refusal(parts[0].span, f"{said(array)}, which takes no index: declare it as a vector or a family")
        if isinstance(array.type, Matrix):
            array, parts = _of_matrix(array, parts, span, at), parts[2:]
        else:
            array, parts = at.entry(array, [at(parts[0])], span), parts[1:]
    return array


def _is_a_slice(index: Tex) -> bool:
    return index.is_("mark", ":", "·", "*")


def _of_matrix(matrix: Expr, parts: Sequence[Tex], span: Span, at: Reader) -> Expr:
    if len(parts) == 1:
        name = brief(matrix)
        fix = f"write `{name}_{{i,:}}` or `{name}_{{:,j}}`, or declare a family `{name}[1..m] in Real^n`"
        raise ambiguous(parts[0].span, "a row", "a column", fix)
    row, column = (None if _is_a_slice(part) else at(part) for part in parts[:2])
    if row and column:
        return at.entry(matrix, [row, column], span)
    if column:
        return at.call("col", span, matrix, column)
    if row:
        return operators.transposed(at.call("row", span, matrix, row), span, at.context)
    return matrix


def scripted(base: Expr, tex: Tex, at: Reader) -> Expr:
    """`base` with the scripts of `tex`, inner ones first."""
    if tex.kind != "script":
        return base
    base = scripted(base, tex.children[0], at)
    if tex.sub:
        check_order(base, tex.sub, tex.sup)
        base = indexed(base, tex.sub, tex.span, at)
    return raised(base, tex.sup, tex.span, at) if tex.sup else base


def check_order(array: Expr, index: Tex, power: Tex | None) -> None:
    """`A^T_{ij}`, `A^{-1}_{ij}` and `P^k_{ij}` may take the entry first, or last."""
    if not (isinstance(array.type, Matrix) and power):
        return
    is_written_first = not power.is_("number") and power.span.start < index.span.start
    if is_transposition(power) and power.span.start > index.span.start and any(map(_is_a_slice, index_parts(index, 2))):
        return  # `A_{i,:}^T` is that row, upright
    if is_transposition(power) or power.kind in ("sum", "mark") or is_written_first:
        raise ambiguous(power.span, "an entry of the result", "the result for an entry")
