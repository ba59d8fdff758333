"""One part of a formula to the typed tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from verify.documents.source import between
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import is_marked_term, lettered, spelling
from verify.language.latex.parsing.tree import Kind, Tex, run_of
from verify.language.latex.reading.cases import cases
from verify.language.latex.reading.chance.means import check_reach_of_means
from verify.language.latex.reading.matrices import blocks
from verify.language.latex.reading.matrices.bars import matrix_in_bars, named_inner_product, weight_of, weighted_product
from verify.language.latex.reading.names.fixed_signs import condition_after
from verify.language.latex.reading.names.scripts import check_can_be_transposed, is_transposition, raised, scripted
from verify.language.latex.reading.names.symbols import declared_whole
from verify.language.latex.reading.names.units import ones
from verify.language.latex.reading.operations.ellipsis import without_dots
from verify.language.latex.reading.operations.entries import positive_part, with_ones
from verify.language.latex.reading.operations.evaluation import check_reach_of_bars
from verify.language.latex.reading.operations.extremes import with_objectives_whole
from verify.language.latex.reading.operations.over import check_reach_in_a_sum
from verify.language.latex.reading.operations.products import product
from verify.language.latex.reading.ranges import count_of, written_range
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.arrows import statement
from verify.language.latex.reading.sets import array_of, is_space
from verify.language.terms import operators
from verify.language.terms.builtins import built_in_call, built_in_set
from verify.language.terms.shapes import as_matrix, unified
from verify.language.tree.built_ins import by_latex
from verify.language.tree.expressions import REAL, Expr, Matrix, Number, Op, SetOf
from verify.language.tree.nodes import integer_range, literal

_NUMBER_SETS = {"R": "Real", "Z": "Int", "N": "Nat"}
_UNREAD = {
    "…": "a row of dots",
    "": "a formula that starts with a relation",
    "∮": "a contour integral",
}


def term(tex: Tex, at: Reader) -> Expr:
    if is_space(tex):
        return _space(tex, at)
    if is_marked_term(tex):
        if whole := declared_whole(spelling(tex), [tex], tex.span, at):
            return whole
        raise not_read(tex.span, "this mark on more than one symbol", "declare it whole, as `given $…$ in Real`")
    if (
        tex.kind == "run"
        or lettered(tex)
        or derivative_of(tex)
        or tex.base.is_("operator", "sum", "prod")
        or condition_after(tex, ())
    ):
        return product(tex, at)
    return _RULES.get(tex.kind, _unread)(tex, at)


def _unread(tex: Tex, at: Reader) -> Expr:
    if tex.kind == "unread":
        raise Refusal(tex.span, tex.text)
    if tex.is_("operator", "∂"):
        fix = "write `\\frac{\\partial f}{\\partial x}`, or for a subgradient its inequality"
        raise not_read(tex.span, "a `\\partial` without its variable", fix)
    if tex.kind == "binomial" and (operator := by_latex().get("\\binom")):
        if spaced := next((each for each in tex.children[1].factors[1:] if each.base.spaced), None):
            raise ambiguous(spaced.span, "a factor", "a further part of a multinomial", "write `\\cdot`, or factorials")
        return at.call(operator.word, tex.span, *map(at, tex.children))
    if tex.is_("symbol", "∞"):
        raise not_read(
            tex.span, "infinity here", "it stands as an end, as the target of a variable, and in `< \\infty`"
        )
    raise not_read(tex.span, _UNREAD.get(tex.text, f"`{tex.text}` here"))


def _space(tex: Tex, at: Reader) -> Expr:
    numbers = built_in_set(_NUMBER_SETS[tex.base.text], tex.span)
    if tex.sub or (tex.sup and (tex.base.text != "R" or tex.sup.kind == "mark")):
        raise not_read(tex.span, "this set", "write `\\mathbb{R}^n`, and the signs as inequalities")
    if tex.sup is None:
        return numbers
    return Expr(Op.EVERYTHING, (), SetOf(array_of(tex.sup, at)), tex.span)


def _is_ones(tex: Tex) -> bool:
    return tex.is_("number", "1") and tex.font in ("bold", "blackboard")


def _number(tex: Tex, at: Reader) -> Expr:
    return ones(tex.span, at) if _is_ones(tex) else literal(Fraction(tex.text), tex.span)


def _sum(tex: Tex, at: Reader) -> Expr:
    tex = with_objectives_whole(without_dots(tex), at)
    check_reach_in_a_sum(tex.children)
    terms = []
    for sign, child in zip(tex.signs, tex.children, strict=True):
        if sign.text not in "+-":
            raise ambiguous(sign.span, "one with `+`", "one with `-`", "check each by itself")
        if child.kind == "group" and child.children and child.children[0].kind == "sum" and sign.text == "-":
            raise ambiguous(child.span, "what the braces group", "what a reader sees, without them")
        terms.append(at(child))
    check_reach_of_means(tex.children, terms, at)
    check_reach_of_bars(tex.children, terms, at)
    terms = [*with_ones(terms, at)]
    if tex.signs[0].text == "-":
        terms[0] = operators.negated(terms[0], between(tex.signs[0].span, terms[0].span))
    return terms[0] if len(terms) == 1 else operators.added(terms, tex.signs[1:], tex.span, at.context)


def _fraction(tex: Tex, at: Reader) -> Expr:
    top, bottom = tex.children
    if all(len(part.factors) > 1 and part.factors[0].is_("letter", "delta") for part in (top, bottom)) and at.declared(
        "delta"
    ):
        raise ambiguous(
            tex.span, "a quotient of increments", "one of products", "write `\\cdot`, or declare each whole"
        )
    return replace(at.times(at(top), at(bottom), "/"), span=tex.span)


def _root(tex: Tex, at: Reader) -> Expr:
    radicand, *degree = map(at, tex.children)
    if not degree or degree[0].number == 2:
        return at.call("sqrtm" if isinstance(radicand.type, Matrix) else "sqrt", tex.span, radicand)
    exponent, span = at.times(literal(1, tex.span), degree[0], "/"), tex.span
    root = operators.raised(radicand, exponent, span, at.context)
    if degree[0].number is None or degree[0].number % 2 != 1:
        return root
    # Unlike the power, an odd root is defined below 0 too.
    mirrored = operators.negated(operators.raised(operators.negated(radicand, span), exponent, span, at.context), span)
    return Expr(Op.IF, (at.compare(radicand, ">=", literal(0, span), span), root, mirrored), REAL, span)


def _group(tex: Tex, at: Reader) -> Expr:
    if not tex.children:
        raise Refusal(tex.span, "these braces are empty: write a term in them, or remove them")
    return at(tex.children[0])


def _script(tex: Tex, at: Reader) -> Expr:
    inner = tex.children[0]
    if inner.is_("brackets", "‖‖", "||") and tex.sub:
        value = _norm(inner, tex.sub, at)
    elif inner.is_("brackets", "()", "[]") and tex.sub and tex.sub.is_("mark", "+", "-"):
        if tex.sub.text == "-":
            raise ambiguous(tex.sub.span, "`\\min(x, 0)`", "`\\max(-x, 0)`", "write the one that is meant")
        value = positive_part(at(inner), tex.span, at)
    elif inner.is_("brackets", "⟨⟩") and tex.sub:
        value = named_inner_product(at(inner), tex.sub, at)
    elif inner.is_("number", "1", "0") and inner.font and tex.sub and tex.sub.kind in ("letter", "number"):
        value = at.call("ones", tex.span, at(tex.sub)) if inner.text == "1" else at(inner)
    elif _is_tuple(inner) and tex.sup and is_transposition(tex.sup) and not tex.sub:
        return blocks.transposed_tuple(inner.children[0].members, tex.span, at)
    elif inner.kind == "group" and inner.children:
        return _scripted_group(inner.children[0], tex, at)
    else:
        value = at(inner)
        if inner.kind == "brackets" and tex.sup and not tex.sub:
            check_can_be_transposed(value, tex.sup, at)
        return scripted(value, replace(tex, children=(Tex("group", inner.span),)), at)
    return raised(value, tex.sup, tex.span, at) if tex.sup else value


def _is_tuple(tex: Tex) -> bool:
    inside = tex.children[0] if tex.is_("brackets", "()", "[]") and tex.children else None
    return inside is not None and inside.kind == "list" and all(sign.text in ("", ",") for sign in inside.signs[1:])


def _scripted_group(inside: Tex, tex: Tex, at: Reader) -> Expr:
    """`{f(x)}^2` is the same either way, and `{ab}^2` is not."""
    *before, last = inside.factors
    if last.font and all(
        factor.font == last.font for factor in before
    ):  # `\\mathbf{AA}^T`, where they only set the font
        return at(run_of([*before, replace(tex, children=(last,))]))
    value = at(inside)
    is_one_factor = inside.kind == "run" and not value.is_(
        Op.MULTIPLY,
        Op.PRODUCT,
        Op.DIVIDE,
        "dot",
        "sum",
        "prod",
    )
    if not (is_one_factor and last.kind == "brackets" and len(before) == 1 and not derivative_of(before[0])):
        raise ambiguous(tex.span, "a script on what the braces group", "one on the last symbol, as a reader sees it")
    return scripted(value, replace(tex, children=(Tex("group", inside.span),)), at)


def _brackets(tex: Tex, at: Reader) -> Expr:
    if not tex.children:
        raise Refusal(tex.span, "these brackets are empty: write a term in them")
    inside = tex.children[0]
    if tex.text in ("‖‖", "||"):
        return _norm(tex, None, at)
    if tex.text == "⟨⟩":
        if len(inside.members) != 2 or inside.signs[1].text not in (",", "|", ";"):
            raise Refusal(tex.span, "an inner product has two sides: write `\\langle u, v \\rangle`")
        return operators.dot(at(inside.members[0]), at(inside.members[1]), tex.span, at.context)
    if operator := by_latex().get(tex.text):
        return at.call(operator.word, tex.span, at(inside))
    if tex.text == "vmatrix":
        return at.call("det", tex.span, at(inside))
    if tex.text not in ("()", "[]", "{}"):
        raise not_read(tex.span, f"`{tex.text}`" if tex.text.isalpha() else f"`{tex.text[0]}…{tex.text[-1]}`")
    if tex.text == "{}" and any(sign.text in ("|", ":") for sign in inside.signs):
        raise not_read(tex.span, "a set that is built with a condition", "write it in a comment, as `{z in S | P}`")
    if inside.kind == "binomial" and tex.text == "()":
        raise ambiguous(tex.span, "a binomial coefficient", "a count of multisets", "leave the brackets out")
    if inside.kind != "list" or any(member.kind == "chain" for member in inside.children):
        return replace(at(inside), span=tex.span)
    if any(sign.text not in ("", ",", ";", "|", "‖") for sign in inside.signs):
        raise not_read(tex.span, "this text within brackets")
    if tex.text == "{}":
        return _set(tex, at)
    if any(sign.text in ("|", "‖") for sign in inside.signs):
        raise not_read(tex.span, "a bar between two terms, as in a conditional or a divergence,")
    if {sign.text for sign in inside.signs[1:]} == {";"}:
        return blocks.column(inside.children, tex.span, at)
    if tex.text == "[]" and (row := blocks.side_by_side(inside, tex.span, at)):
        return row
    raise ambiguous(tex.span, "a row", "a column", "if it is a vector, add `^\\top` or write a `bmatrix`")


def _set(tex: Tex, at: Reader) -> Expr:
    if ends := written_range(tex, at):
        return integer_range(*ends, tex.span)
    members = [operators.value(at(member), "a set") for member in tex.children[0].members]
    listed, element = unified(members, [member.span for member in members[1:]], "the members of a set need", at.context)
    return Expr(Op.LISTED, listed, SetOf(element), tex.span)


def _norm(bars: Tex, kind: Tex | None, at: Reader) -> Expr:
    value, span = as_matrix(at(bars.children[0]), at.context), bars.span
    which = kind.text if kind else ""
    if bars.text == "||" and not kind and bars.children[0].is_("letter") and written_range(bars.children[0], at):
        return value.at(span)  # `|\mathcal{S}|`, which is the size that stands for the set
    if isinstance(value.type, SetOf) and bars.text == "||" and not kind:
        return count_of(bars.children[0], at)
    if bars.text == "‖‖" and value.is_("det") and bars.children[0].is_("brackets", "||"):
        raise ambiguous(span, "the size of a determinant", "a norm of a matrix", "write `|\\det A|`, or `\\|A\\|_2`")
    if isinstance(value.type, Number) and which in ("", "1", "2", "∞") and (which or not kind):
        return at.call("abs", span, value)
    if isinstance(value.type, Matrix):
        return matrix_in_bars(value, bars, kind, at)
    if kind is None or which == "2" or (which == "F" and not weight_of(kind, value, at)):
        return at.call("norm", span, value)
    if weight := weight_of(kind, value, at):
        return at.call("sqrt", span, weighted_product(value, weight, value, span, at))
    if which == "∞":
        return built_in_call("norm", [value], span, at.context, to_infinity=True)
    if not _is_an_order(kind, at):
        fix = "those that are read are `_2`, `_1`, `_\\infty`, `_p` for a number, `_F`, and `_A` for a matrix"
        raise not_read(kind.span, "this norm", fix)
    return at.call("norm", span, value, at(kind))


def _is_an_order(kind: Tex, at: Reader) -> bool:
    """`\\|x\\|_0` counts entries, and `\\|x\\|_t` is mostly the t-th of several norms."""
    if kind.is_("number"):
        return Fraction(kind.text) >= 1
    declared = at.variable(kind.text, kind.span) if kind.is_("letter", "p", "q") else None
    return declared is not None and isinstance(declared.type, Number)


_RULES: dict[Kind, Callable[[Tex, Reader], Expr]] = {
    "number": _number,
    "sum": _sum,
    "fraction": _fraction,
    "root": _root,
    "group": _group,
    "script": _script,
    "brackets": _brackets,
    "matrix": blocks.matrix,
    "cases": cases,
    "chain": statement,
    "list": statement,
}
