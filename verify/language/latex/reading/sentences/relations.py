"""The links of a chain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.source import SourceError, Span, between
from verify.language.latex.parsing.names import declared_name, lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import draws
from verify.language.latex.reading.names.symbols import find
from verify.language.latex.reading.ranges import way_to_infinity
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.proportion import proportional
from verify.language.latex.reading.sets import membership
from verify.language.syntax.tokens import Token
from verify.language.terms import operators
from verify.language.terms.shapes import holds_numbers, said
from verify.language.tree.built_ins import Aggregate
from verify.language.tree.expressions import Expr, Matrix, Number, Op, SetOf
from verify.language.tree.nodes import literal, negation, proposition
from verify.language.tree.printing import show
from verify.language.tree.signs import least_sign
from verify.language.tree.walk import subterms

EQUALITIES = ("=", ":=", "=:", "≡", "≐")
_PLAIN = ("!=", "<", "<=", ">", ">=", "subset")
_ORDERS = {"≻": ">", "≽": ">=", "⪰": ">=", "≺": "<", "≼": "<=", "⪯": "<="}
_DENIED = {"≮": ">=", "≰": ">", "≯": "<=", "≱": "<"}  # of numbers, which alone these compare
_UNREAD = {"≈": "an approximation", "≃": "an approximation", "←": "an update", "→": "an arrow without its variable"}
_FIXES = {"→": ["write `a_k \\to 0 \\text{ as } k \\to \\infty`, with one arrow and nothing before it"]}
_NEVER_NEW = ("e", "pi", "Gamma", "I", "delta", "Delta")  # undeclared, these have a meaning
_OF_VALUES = (*EQUALITIES[:3], *_PLAIN, *_ORDERS, *_DENIED, "in", "not in", *"≐≈≃≅∝∼≲≳≪≫")


def links(chain: Tex, at: Reader) -> list[Expr]:
    """Of a claim, those that can be read. The errors of the others are kept with it."""
    found = _readable_links(chain, at)
    if not (at.claiming and way_to_infinity(chain.children[-1]) > 0):
        return found
    doubt = ambiguous(
        chain.span, "absolute convergence", "that of an improper integral", "write `\\lim` for the second"
    )
    return [
        proposition(Op.TRUE, link.span) if _is_about_a_wave(link) and at.takes_the_milder(doubt) else link
        for link in found
    ]


def _is_about_a_wave(link: Expr) -> bool:
    """The integral of sin(x)/x is finite to any reader, though it does not converge absolutely."""
    bodies = [each.args[0] for each in subterms(link) if link.is_("defined") and each.is_("integral")]
    signed = [body for body in bodies if least_sign(body) < 0]
    return any(part.is_("sin", "cos", "tan", "floor", "ceil") for part in subterms(*signed))


def _readable_links(chain: Tex, at: Reader) -> list[Expr]:
    if draws.is_of_chance(chain) and not (at.claiming and chain.signs[1:]):
        return at.assumed.in_one_way(partial(draws.statements_of, chain), _shown)
    chain, at = _without_namings(chain, at), replace(at, is_claimed=True) if at.claiming else at
    try:
        return at.assumed.in_one_way(lambda inner: _links(chain, 0, len(chain.signs), inner), _shown)
    except SourceError as error:
        if at.claiming is None or not all(sign.text in _OF_VALUES for sign in chain.signs):
            raise  # an arrow that is not read may join statements, and then its neighbours are no links
        claiming, whole = at.claiming, error
    found, errors = list[Expr](), list[SourceError]()
    for position in range(len(chain.signs)):
        try:
            found += at.assumed.in_one_way(partial(_links, chain, position, position + 1), _shown)
        except SourceError as error:
            errors.append(error)
    if not (found and errors):  # what is not read at all may be a condition of the rest
        raise whole
    claiming.unread += errors
    return found


def _without_namings(chain: Tex, at: Reader) -> Tex:
    """The `=: b` of `a^2 + 2a + 1 =: b` claims nothing, where `b` is new. It declares nothing either."""
    sides, signs = list(chain.children), list(chain.signs)
    for position in reversed(range(len(signs))):
        named = position + (signs[position].text == "=:")
        if signs[position].text in (":=", "=:") and is_a_new_name(sides[named], at):
            del sides[named], signs[position]
    return replace(chain, children=tuple(sides), signs=tuple(signs)) if 0 < len(signs) < len(chain.signs) else chain


def namings(chain: Tex) -> Iterator[tuple[Tex, Tex, Token]]:
    """The side that each `:=` or `=:` names, the side that is its value, and the sign."""
    for position, sign in enumerate(chain.signs if chain.kind == "chain" else ()):
        left, right = chain.children[position : position + 2]
        if sign.text in (":=", "=:"):
            yield (left, right, sign) if sign.text == ":=" else (right, left, sign)


def is_a_new_name(side: Tex, at: Reader) -> bool:
    head, *rest = side.factors
    symbol, name = lettered(head), declared_name(side)
    if not (symbol and name) or symbol.powers or not all(each.is_("brackets", "()") for each in rest):
        return False
    has_a_meaning = not head.base.is_("letter") or symbol.font == "blackboard" or symbol.stem in _NEVER_NEW
    return not (has_a_meaning or at.declared(name) or at.declared(symbol.head) or find(symbol, head.span, at))


def _shown(found: Sequence[Expr]) -> str:
    return "; ".join(map(show, found))


def _links(chain: Tex, start: int, end: int, at: Reader) -> list[Expr]:
    """Each has the place of its own row, or of both sides where they share one."""
    found: list[Expr] = []
    is_claimed, at = at.is_claimed, replace(at, is_claimed=False if at.is_claimed is False else None)
    left = at(chain.children[start])
    for position in range(start, end):
        sign, side = chain.signs[position], chain.children[position + 1]
        span = between(left.span if not position and left.span.line == sign.span.line else sign.span, side.span)
        if sign.text in ("in", "not in") and side is chain.children[-1]:
            link = membership(left, side, sign.span, at)
            found.append(replace(negation(link) if sign.text == "not in" else link, span=span))
            break
        is_finite = sign.text == "<" and side is chain.children[-1] and way_to_infinity(side) > 0
        if is_finite and (totals := [each for each in map(at, chain.children[start:-1]) if _may_diverge(each)]):
            found += [at.call("defined", span, each) for each in totals]
            break
        if sign.text == "∝" and all(each.text in (*EQUALITIES, "∝") for each in chain.signs[:position]):
            right = at(side)
            found.append(proportional(chain.children[0], left, right, sign.span, at).at(span))
            left = right
            continue
        if sign.text not in (*EQUALITIES, *_PLAIN, *_ORDERS, *_DENIED):
            raise not_read(sign.span, _UNREAD.get(sign.text, f"the relation `{sign.text}`"), *_FIXES.get(sign.text, ()))
        if sign.text == "≡" and 0 < position < len(chain.signs) - 1:
            raise ambiguous(sign.span, "an equation", "an equivalence of statements", "write `=` or `\\iff`")
        others = [each.text for each in chain.signs if each is not sign]
        if sign.text in ("!=", *_DENIED) and any(each not in EQUALITIES for each in others):
            raise Refusal(sign.span, "a relation that is denied chains only with `=`: write the relations apart")
        right = at(side)
        if sign.text in EQUALITIES and _is_a_point_and_optimisers(left, right):
            link = _is_the_optimiser(left, right, chain, is_claimed, at)
        elif sign.text in _ORDERS:
            link = _ordered(left, sign, right, at)
        elif _compares_entries(left, sign, right, at):
            link = _by_entries(left, sign.text, right, sign.span, at)
        elif sign.text in ("<", "<=", ">", ">=") and isinstance(left.type, Matrix):
            fix = "write `\\succeq` or `\\preceq` for the order of quadratic forms, or compare entries"
            raise SourceError(sign.span, f"`{sign.text}` compares numbers, but {said(left)}: {fix}")
        else:
            plain = "=" if sign.text in EQUALITIES else _DENIED.get(sign.text, sign.text)
            link = at.compare(left, plain, right, sign.span)
            right = link.args[1]
        found.append(replace(link, span=span))
        left = right
    return found


def _may_diverge(term: Expr) -> bool:
    return any(isinstance(each.op, Aggregate) and each.op.converges is not None for each in subterms(term))


def _is_a_point_and_optimisers(*sides: Expr) -> bool:
    sets = [side for side in sides if isinstance(side.type, SetOf)]
    return len(sets) == 1 and sets[0].is_("argmin", "argmax")


def _is_the_optimiser(left: Expr, right: Expr, chain: Tex, is_claimed: bool | None, at: Reader) -> Expr:
    """`w = \\arg\\min` claims that there is no other. Where it is assumed, `w` is any one of them."""
    point, optimisers = (right, left) if isinstance(left.type, SetOf) else (left, right)
    member = at.compare(point, "in", optimisers, chain.span)
    if is_claimed is None or (not is_claimed and len(chain.signs) > 1):
        raise ambiguous(chain.span, "the only optimiser", "one of them", "write `\\in`, or give this its own formula")
    alone = Expr(Op.LISTED, member.args[:1], SetOf(member.args[0].type), point.span)
    return at.compare(optimisers, "=", alone, chain.span) if is_claimed else member


def _compares_entries(left: Expr, sign: Token, right: Expr, at: Reader) -> bool:
    """`x < y` may ask that of some entries only, and within an indicator `x \\ge 0` may be a vector of answers."""
    is_outermost = at.formula is not None and any(sign in member.signs for member in at.formula.members)
    are_entries = all(holds_numbers(each.type) or isinstance(each.type, Number) for each in (left, right))
    has_a_vector = holds_numbers(left.type) or holds_numbers(right.type)
    return sign.text in ("<=", ">=") and is_outermost and are_entries and has_a_vector


def _by_entries(left: Expr, order: str, right: Expr, span: Span, at: Reader) -> Expr:
    """A number stands for each entry."""
    sides = [left, right]
    if not any(isinstance(each.type, Number) for each in sides):
        sides = list(at.compare(left, "=", right, span).args)
    type_ = next(each.type for each in sides if holds_numbers(each.type))

    def entry(side: Expr, index: Expr) -> Expr:
        if side.op is Op.ZERO:
            return literal(0, span)
        return at.entry(side, [index], span) if holds_numbers(side.type) else side

    def compared(index: Expr) -> Expr:
        return at.compare(entry(sides[0], index), order, entry(sides[1], index), span)

    return at.over(Op.FORALL, type_.low, type_.high, compared, span)


def _ordered(left: Expr, sign: Token, right: Expr, at: Reader) -> Expr:
    """`\\succeq` compares vectors entry by entry, and matrices by whether their difference is semidefinite."""
    order, span = _ORDERS[sign.text], sign.span
    if left.number and isinstance(right.type, Matrix) or right.number and isinstance(left.type, Matrix):
        raise Refusal(span, "a matrix is compared with a matrix or with 0: write the number times `I`")
    equation = at.compare(left, "=", right, span)
    first, second = equation.args
    if holds_numbers(type_ := first.type):
        return _by_entries(left, order, right, span, at)
    if not isinstance(type_, Matrix):
        return at.compare(first, order, second, span)
    larger, smaller = (first, second) if order[0] == ">" else (second, first)
    if larger.op is Op.ZERO:
        gap = operators.negated(smaller, smaller.span)
    else:
        gap = (
            larger
            if smaller.op is Op.ZERO
            else operators.added([larger, smaller], [sign._replace(text="-")], span, at.context)
        )
    operators.square(gap, "`\\succeq`", at.context)
    return at.call("pd" if len(order) == 1 else "psd", span, gap)
