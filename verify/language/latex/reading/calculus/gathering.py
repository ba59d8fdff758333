"""Gives each integral, limit and evaluation between two ends one form: a group of its sign and its bracketed term.

The sign has its variable in its limits, as that of a sum does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.documents.source import Span, between
from verify.language.latex.parsing.binding import GATHERED, free_letters, index_letters
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.operations.problems import bracketed
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.syntax.tokens import Token

BETWEEN_ENDS = "|"  # the sign of `F(x) |_a^b`
FROM_ONE_SIDE = {"↓": ">", "↘": ">", "↑": "<", "↗": "<"}
_COUNTS = {"∫": 1, "∬": 2, "∭": 3}
_CONSTANTS = {"e", "pi"}

# A sum is handled as one row of its factors, in which each `+` or `-` is one of these.
_Row = list[Tex]
_SIGN = "the sign of a term"


class _Differential(NamedTuple):
    variable: Tex
    length: int
    rest: tuple[Tex, ...] = ()  # of the fraction that holds it


def with_calculus_gathered(tex: Tex, is_declared: Callable[[str], object]) -> Tex:
    if any(node.is_("operator", *_COUNTS) for node in tex.walk()):
        tex = _in_each_sum(tex, _with_integrals)
    if any(node.sub and node.sup and (node.is_("at") or node.base.is_("brackets", "[]")) for node in tex.walk()):
        integrated = {name for node in tex.walk() if node.base.is_("operator", "∫") for name in _variable_of(node)}
        fenced = _only_between_ends(tex, is_declared)
        tex = _in_each_sum(tex, lambda row: _with_evaluations(row, integrated, fenced, is_declared))
    if any(node.is_("word", "lim") for node in tex.walk()):
        tex = _in_each_sum(tex, lambda row: _with_limits(row, is_declared))
    return tex


def _in_each_sum(tex: Tex, change: Callable[[_Row], _Row]) -> Tex:
    def within(node: Tex) -> Tex:
        sub, sup = (script and _in_each_sum(script, change) for script in (node.sub, node.sup))
        children = (within(each) if node.kind == "script" else _in_each_sum(each, change) for each in node.children)
        return replace(node, children=tuple(children), sub=sub, sup=sup) if node.parts else node

    if tex.kind in ("chain", "list", "matrix", "cases"):
        return within(tex)
    row = [*map(within, _row_of(tex))]
    try:
        whole = _term_of(change(row))
    except Refusal as refusal:
        whole = Tex("unread", refusal.span, refusal.message)
    return replace(whole, remarks=tex.remarks, braced=tex.braced) if tex.remarks or tex.braced else whole


def _row_of(tex: Tex) -> Iterator[Tex]:
    if tex.kind == "sum":
        for position, (sign, term) in enumerate(zip(tex.signs, tex.children, strict=True)):
            is_printed = position or sign.text != "+" or sign.span != term.span
            yield from [Tex("mark", sign.span, sign.text, font=_SIGN)] if is_printed else []
            yield from _row_of(term)
        return
    for before, factor in zip((None, *tex.factors), tex.factors, strict=False):
        # The parser brackets what follows the `-` of `\int -x \, dx`.
        is_signed = factor.is_("brackets", "()") and any(each.span == factor.span for each in factor.children)
        is_opened = is_signed and before and before.base.is_("operator", *_COUNTS) and before.base.font != GATHERED
        yield from _row_of(factor.children[0]) if is_opened else [factor]


def _term_of(row: Sequence[Tex]) -> Tex:
    starts = [place for place, each in enumerate(row) if each.font == _SIGN or not place]
    terms, signs = list[Tex](), list[Token]()
    for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
        is_signed = row[start].font == _SIGN
        factors = row[start + is_signed : end]
        if not factors or factors[0].kind in ("times", "at") or factors[-1].is_("times"):
            raise Refusal(row[end - 1].span, "a term is missing here: add it")
        terms.append(run_of(factors))
        signs.append(Token("", row[start].text, row[start].span) if is_signed else Token("", "+", terms[-1].span))
    if len(terms) == 1 and row[0].font != _SIGN:
        return terms[0]
    return Tex("sum", between(row[0].span, row[-1].span), children=tuple(terms), signs=tuple(signs))


def _end_of_term(row: Sequence[Tex], start: int) -> int:
    return next((place for place in range(start, len(row)) if row[place].font == _SIGN), len(row))


def _first_with(variable: Tex, row: Sequence[Tex]) -> Tex | None:
    letters = (each for factor in row for each in free_letters([factor]))
    return next((each for each in letters if each.text == variable.base.text), None)


def _gathered(sign: Tex, sub: Tex, sup: Tex | None, body: Sequence[Tex], span: Span) -> Tex:
    operator = Tex("script", sign.span, children=(replace(sign.base, font=GATHERED),), sub=sub, sup=sup)
    return Tex("group", span, children=(Tex("run", span, children=(operator, bracketed(_term_of(body)))),))


def _related(left: Tex, sign: str, right: Tex) -> Tex:
    return Tex("chain", right.span, children=(left, right), signs=(Token("", sign, right.span),))


def _variable_of(sign: Tex) -> Iterator[str]:
    if sign.sub and sign.base.font == GATHERED:
        yield (sign.sub.children[0] if sign.sub.kind == "chain" else sign.sub).base.text


# Integrals.


def _with_integrals(written: _Row) -> _Row:
    """Each sign takes the first differential after it that no later sign has taken."""
    row = [each for factor in written for each in _single_signs(factor)]
    while places := [place for place, each in enumerate(row) if each.base.is_("operator", "∫")]:
        start, sign = places[-1], row[places[-1]]
        found = ((place, each) for place in range(start + 1, len(row)) if (each := _differential(row[place:])))
        if (first := next(found, None)) is None:
            raise not_read(sign.span, "an integral without its differential", "end it with `\\, dx`")
        place, (variable, length, rest) = first
        body, end = [*row[start + 1 : place], *rest], place + length
        further = _differential(row[end:])
        if not body and not further:
            end = _end_of_term(row, end)
            body = row[place + length : end]
            if later := _first_with(variable, row[end:]):
                raise ambiguous(later.span, "a term inside the integral", "one after it")
        elif not further and (later := _first_with(variable, row[end : _end_of_term(row, end)])):
            raise ambiguous(later.span, "a factor inside the integral", "one after it")
        if not body or body[0].is_("times"):
            body.insert(0, Tex("number", sign.span, "1"))
        if further and row[end + further.length : _end_of_term(row, end)] and place == start + 1:
            raise not_read(sign.span, "a term after several differentials", "put it before them")
        if body[-1].is_("times", "·"):
            body.pop()
        whole = _gathered(sign, *_limits(sign, variable), body, between(sign.span, row[end - 1].span))
        is_last = further is not None and len(places) == 1
        if is_last and (sign.sub or sign.sup or (further and further.variable.text == variable.text)):
            raise not_read(row[end].span, "a differential without an integral sign of its own", "add one")
        row[start:end] = [sign, whole] if is_last else [whole]
    return row


def _single_signs(factor: Tex) -> list[Tex]:
    count = _COUNTS.get(factor.base.text, 1) if factor.base.kind == "operator" else 1
    if count > 1 and factor.kind == "script":
        raise not_read(factor.span, "an integral over a region", "write one `\\int` for each variable, with its limits")
    return [replace(factor, text="∫")] * count if count > 1 else [factor]


def _differential(row: Sequence[Tex]) -> _Differential | None:
    """`dx`, `\\mathrm{dx}`, or the fraction `\\frac{x \\, dx}{1 + x}`."""
    first, following = (*row[:2], None, None)[:2]
    if first is None:
        return None
    if first.kind == "fraction" and not derivative_of(first):
        top = first.children[0].factors
        for start in range(max(len(top) - 2, 0), len(top)):
            if (found := _differential(top[start:])) and start + found.length == len(top) and not found.rest:
                above = run_of(top[:start] or [Tex("number", first.span, "1")])
                return _Differential(found.variable, 1, (replace(first, children=(above, first.children[1])),))
    if first.is_("word") and first.font in ("upright", "text") and len(first.text) == 2 and first.text[0] == "d":
        return _Differential(Tex("letter", first.span, first.text[1]), 1)
    is_a_d = first.text == "d" and first.kind in ("letter", "word") and first.font != "bold"
    if not is_a_d or following is None or following.base.kind not in ("letter", "accent"):
        return None
    if following.base.spaced and first.font == "" and row[2:] and not first.spaced:
        return None  # the size in `d \, x \, dx`
    is_applied = any(each.is_("brackets", "()") and any(map(is_name, each.children)) for each in row[2:3])
    if not is_name(following) or is_applied:
        raise not_read(between(first.span, following.span), "this differential", "integrate in a variable, as in `dx`")
    return _Differential(following, 2)


def _limits(sign: Tex, variable: Tex) -> tuple[Tex, Tex | None]:
    ends = [_end(each, variable) for each in (sign.sub, sign.sup) if each]
    if sign.sup and sign.sub:
        return _related(variable, "=", ends[0]), ends[1]
    if sign.sup or (sign.sub and sign.sub.kind == "chain" and sign.sub.signs[0].text == "="):
        raise not_read(sign.span, "an integral with one end", "write both")
    is_only_named = not ends or ends[0].is_("letter", variable.text) and ends[0].font == variable.font
    return variable if is_only_named else _related(variable, "in", ends[0]), None


def _end(limit: Tex, variable: Tex) -> Tex:
    """The `0` of `x = 0`."""
    if limit.kind != "chain":
        return limit
    if [each.text for each in limit.signs] not in (["="], ["in"]) or not limit.children[0].is_("letter", variable.text):
        raise not_read(limit.span, "this limit", "write `\\int_a^b`, with the innermost differential first")
    return limit.children[1]


# Evaluations.


def _only_between_ends(tex: Tex, is_declared: Callable[[str], object]) -> set[str]:
    """The `x` of `[x^2]_1^2`. It is no vector and no index, so this is no square of an entry."""
    fences = [each for each in tex.walk() if each.kind == "script" and each.base.is_("brackets", "[]") and each.sup]
    terms = [term for each in fences if each.sub for term in each.base.children if not is_name(term)]
    ends = [end for each in fences for end in (each.sub, each.sup) if end and end.kind == "chain"]
    inside = {id(node) for term in terms for node in term.walk()} | {id(end.children[0]) for end in ends}
    letters = [node for node in tex.walk() if node.kind == "letter"]
    others = {each.text for each in letters if id(each) not in inside or each.font}.union(*map(index_letters, terms))
    others |= {node.base.text for term in terms for node in term.walk() if node.sub}
    return {each.text for each in letters if not is_declared(each.text)} - others - _CONSTANTS


def _with_evaluations(row: _Row, integrated: set[str], fenced: set[str], is_declared: Callable[[str], object]) -> _Row:
    done: _Row = []
    for factor in row:
        low, high = factor.sub, factor.sup
        is_fenced = factor.kind == "script" and factor.children[0].is_("brackets", "[]")
        if not (low and high and (is_fenced or factor.is_("at"))):
            done.append(factor)
            continue
        is_closed = factor.is_("at", "closed")
        signs = [place for place, each in enumerate(done) if each.font == _SIGN]
        start = len(done) - is_closed if is_fenced or is_closed else max(signs, default=-1) + 1
        body = [factor.children[0]] if is_fenced else done[start:]
        letters = {each.text for each in free_letters(body)}
        named = low.children[0] if low.kind == "chain" else None
        if is_fenced:
            is_an_entry = low.kind == "mark" or (low.kind == "letter" and (high.text in ("2", "T", "⊤")))
            variables = integrated or (fenced if len(letters & fenced) == 1 else set())
            names = set() if is_an_entry else letters & variables & (named.letters if named else letters)
        elif named:
            is_plain = is_declared(named.text) and named.text not in integrated
            names = set() if is_plain or named.kind != "letter" else {named.text}
        else:
            variables = letters - {each for each in _CONSTANTS if not is_declared(each)}
            names = letters & integrated or {each for each in variables if not is_declared(each)} or variables
        if not names:
            done.append(factor)
            continue
        if len(names) > 1:
            raise Refusal(factor.span, "it is not clear which variable gets these values: write `|_{x=a}^{x=b}`")
        variable = Tex("letter", factor.span, names.pop())
        is_open = not (is_fenced or is_closed)
        if is_open and start > 1 and not any(each.kind == "group" for each in done[:start]):
            raise ambiguous(factor.span, "limits for the last term", "limits for the whole sum")
        if is_open and (earlier := _first_with(variable, done[:start])):
            raise ambiguous(earlier.span, "a term that gets the values too", "one that does not")
        sign, span = Tex("operator", factor.span, BETWEEN_ENDS), between(body[0].span, factor.span)
        ends = _related(variable, "=", _end(low, variable)), _end(high, variable)
        done[start:] = [_gathered(sign, *ends, body, span)]
    return done


# Limits.


def _with_limits(row: _Row, is_declared: Callable[[str], object]) -> _Row:
    """A limit takes the rest of its term, up to the next limit, and every later term that has its variable."""
    row = list(row)
    for start in reversed([place for place, each in enumerate(row) if each.base.is_("word", "lim")]):
        sign, approach = row[start], row[start].sub
        arrows = [each.text for each in approach.signs] if approach and approach.kind == "chain" else []
        if not approach or sign.sup or len(arrows) != 1 or arrows[0] not in ("→", *FROM_ONE_SIDE):
            raise not_read(sign.span, "this kind of limit", "write one variable and its target, as in `_{x \\to 0}`")
        variable = approach.children[0]
        end = first = _end_of_term(row, start + 2)
        later = [place for place in range(end, len(row)) if _first_with(variable, row[place : place + 1])]
        if later:
            end = _end_of_term(row, later[-1])
            is_scaled = start > 0 and row[start - 1].text != "+"
            if is_declared(variable.text) or (is_scaled and end < len(row)):
                raise ambiguous(row[first + 1].span, "a term inside the limit", "one after it")
        for place in range(start + 2, end) if not later else ():
            is_a_limit = any(each.base.is_("word", "lim") for part in row[place].children[:1] for each in part.factors)
            if is_a_limit and _first_with(variable, row[start + 1 : place]) and not _first_with(variable, row[place:]):
                end = place - row[place - 1].is_("times")
                break
        body = row[start + 1 : end]
        if not body:
            raise Refusal(sign.span, "this limit has nothing to act on: add a term after it")
        if start and row[start - 1].base.is_("word") and (cut := next((x for x in body if x.is_("times")), None)):
            raise ambiguous(cut.span, f"a factor inside `{row[start - 1].base.text}`", "one after it")
        row[start:end] = [_gathered(sign, approach, None, body, between(sign.span, body[-1].span))]
    return row
