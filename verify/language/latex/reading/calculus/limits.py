"""`\\lim`, and `\\infty` as an end."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import Span, between
from verify.language.latex.parsing.binding import index_letters
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.calculus.gathering import FROM_ONE_SIDE
from verify.language.latex.reading.calculus.tending import BY_AN_ARROW
from verify.language.latex.reading.operations.dependence import check_hides_nothing
from verify.language.latex.reading.ranges import check_has_no_last_term, index_name, way_to_infinity
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms.builtins import built_in_set
from verify.language.terms.limits import limit_of, nearing
from verify.language.terms.shapes import fitted
from verify.language.tree.chance import is_random
from verify.language.tree.endless import infinity, way_of
from verify.language.tree.expressions import INTEGER, REAL, Expr, Number, Symbol
from verify.language.tree.substitute import mention, substitute

_COUNTERS = ("i", "j", "k", "l", "m", "n", "K", "N")


def variable_name(written: Tex, at: Reader) -> str:
    name = index_name(written)
    if name is None:
        raise Refusal(written.span, "this is no variable: write one letter")
    return at.declared(name) or name


def end_at(tex: Tex, at: Reader) -> Expr:
    way = way_to_infinity(tex)
    return infinity(tex.span, way) if way else fitted(at(tex), REAL, at.context, "an end")


def limit(sign: Tex, body: Tex, at: Reader) -> Expr:
    """Of the sign as it was gathered."""
    approach = sign.sub or sign
    written, (goal, side) = approach.children[0], _with_its_side(approach.children[1], at)
    name, span = variable_name(written, at), between(sign.span, body.span)
    declared, target = at.variable(name, written.span), end_at(goal, at)
    if (declared and not isinstance(declared.type, Number)) or written.base.font == "bold":
        raise not_read(written.span, "a limit in a vector", "move along a line, as in `x + t v`")
    counts = way_of(target) > 0 and _counts(name, declared, body, at)
    if not counts and declared and declared.type == INTEGER and not at.binder_is_a_size(declared.symbol):
        raise ambiguous(written.span, "the declared integer", "a real variable", "take another letter")
    binder = nearing(name, written.span, built_in_set("Nat" if counts else "Real", span), target)
    sides = {side, FROM_ONE_SIDE.get(approach.signs[0].text, "")} - {""} if not way_of(target) else set()
    if len(sides) > 1:
        raise ambiguous(approach.span, "a limit from above", "one from below", "write one side")
    if not sides and not way_of(target) and declared and at.is_bounded(declared):
        fix = "write its side, as in `0^+`, or take another letter"
        raise ambiguous(approach.span, "a limit from both sides", f"one within what is assumed of `{name}`", fix)
    inner = at.under(binder)
    filters = [inner.compare(mention(binder.symbol, span), each, target, span) for each in sides]
    value = (inner.assuming(filters[0]) if filters else inner)(body)
    check_hides_nothing(name, written.span, [value], at)
    if sign.text == BY_AN_ARROW and is_random(value):
        fix = "write `\\lim` for the limit at each outcome, or a limit of probabilities"
        raise ambiguous(span, "convergence almost surely", "in probability or in distribution", fix)
    check_has_no_last_term(binder.symbol, value)
    return limit_of(binder, value, filters, span, at.context)


def _with_its_side(target: Tex, at: Reader) -> tuple[Tex, str]:
    """`0^+`, `a_-`, `0+`, and the older `+0` and `a - 0`."""
    if target.kind == "sum" and target.children[-1].is_("number", "0"):
        rest = replace(target, children=target.children[:-1], signs=target.signs[:-1])
        side = {"+": ">", "-": "<"}.get(target.signs[-1].text, "")
        if side:
            is_one_term = len(rest.children) == 1 and rest.signs[0].text == "+"
            return target.children[0] if is_one_term or not rest.children else rest, side
    if target.kind == "sum" and len(target.children) == 1:
        inside, side = _with_its_side(target.children[0], at)
        return replace(target, children=(inside,)), side
    *before, last = target.factors
    if before and last.is_("mark", "+", "-"):
        return run_of(before), ">" if last.text == "+" else "<"
    marks = [each for each in (target.sup, target.sub) if each and each.is_("mark", "+", "-")]
    if target.kind != "script" or len(marks) != 1:
        return target, ""
    if at.declared(index_name(target) or ""):
        raise ambiguous(target.span, "the declared name", "a side of the limit", "write `\\downarrow` or `\\uparrow`")
    rest = replace(target, sup=None) if marks[0] is target.sup else replace(target, sub=None)
    return rest if rest.sub or rest.sup else target.children[0], ">" if marks[0].text == "+" else "<"


def _counts(name: str, declared: Expr | None, body: Tex, at: Reader) -> bool:
    """Whether it tends to infinity through the integers. In `\\gamma^t`, a real `t` would add nothing but a need."""
    if declared or name in _COUNTERS or name in index_letters(body):
        return declared.type == INTEGER if declared else True
    powers = [node for node in body.walk() if node.sup and name in node.sup.letters]
    whole = [node for node in powers if node.sup and node.sup.is_("letter") and not node.base.is_("letter", "e")]
    uses = sum(node.is_("letter", name) for node in body.walk())
    is_in_a_factorial = any(node.is_("mark", "!") or node.kind == "binomial" for node in body.walk())
    return name in ("t", "T") and (is_in_a_factorial or 0 < len(whole) == uses)


def limit_at(variable: Symbol, value: Expr, target: Expr, span: Span, at: Reader) -> Expr:
    binder = nearing(variable.name, variable.span, built_in_set("Real", span), target)
    return limit_of(binder, substitute(value, {variable: mention(binder.symbol, span)}), [], span, at.context)
