"""`\\vee` and `\\wedge`: "or" and "and" between statements, the larger and the smaller between numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from verify.documents.source import between
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import LATTICE, Tex
from verify.language.latex.reading.reader import spellings
from verify.language.latex.reading.readings import ambiguous
from verify.language.syntax.tokens import Token
from verify.language.terms.context import Context
from verify.language.tree.expressions import Definition, Truth


def with_extremes(tex: Tex, context: Context) -> Tex:
    """The parser takes each such sign to part statements. Beside a term, it becomes a `\\max` or a `\\min`."""
    if not any(sign.type == LATTICE for node in tex.walk() for sign in node.signs):
        return tex
    sub, sup = (script and with_extremes(script, context) for script in (tex.sub, tex.sup))
    tex = replace(tex, children=tuple(with_extremes(each, context) for each in tex.children), sub=sub, sup=sup)
    if tex.kind != "list" or not tex.signs:
        return tex
    members, signs = [tex.children[0]], [tex.signs[0]]
    made: dict[Tex, str] = {}
    for sign, member, following in zip_longest(tex.signs[1:], tex.children[1:], tex.signs[2:]):
        before = members[-1]
        is_an_operation = _is_a_term(before, context) or _is_a_term(member, context) or before in made
        # The `b` of `a > 0 \wedge b, c > 0` and the `n` of `i = 1, \dots, n \wedge a > 0` belong to statements.
        starts_a_list = before.kind == "chain" and is_name(member) and following and following.text == ","
        ends_a_list = member.kind == "chain" and before.kind != "chain" and signs[-1].text in (",", "for", "forall")
        if sign.type == LATTICE and is_an_operation and not (starts_a_list or ends_a_list):
            members[-1] = _joined(before, sign, member, made)
        else:
            members.append(member)
            signs.append(sign)
    if len(members) == 1 and not signs[0].text:
        return replace(members[0], remarks=tex.remarks, braced=tex.braced)
    return replace(tex, children=tuple(members), signs=tuple(signs))


def _is_a_term(tex: Tex, context: Context) -> bool:
    """Plainly: it holds no relation, and names no statement."""
    if any(node.kind == "chain" or node.is_("operator", "¬") or node.font == "text" for node in tex.walk()):
        return False
    found = filter(None, map(lettered, tex.walk()))
    names = {name for symbol in found for each in (symbol.head, symbol.name) for name in spellings(each)}
    return not any(_is_a_statement(name, context) for name in names)


def _is_a_statement(name: str, context: Context) -> bool:
    types = [each.body.type for each in context.names.definitions.entries(name) if isinstance(each, Definition)]
    types += [context.values[name].type] if name in context.values else []
    types += [context.functions[name].result] if name in context.functions else []
    return any(isinstance(each, Truth) for each in types)


def _sides(tex: Tex) -> tuple[Sequence[Tex], Sequence[Token]]:
    return (tex.children, tex.signs) if tex.kind == "chain" else ((tex,), ())


def _joined(before: Tex, sign: Token, after: Tex, made: dict[Tex, str]) -> Tex:
    """`made` has the sign of each extreme so far."""
    ((*earlier, left), earlier_signs), ((right, *later), later_signs) = _sides(before), _sides(after)
    word = "max" if sign.text == "or" else "min"
    if made.get(left, word) != word or not all(map(_is_one_factor, (left, right))):
        raise ambiguous(sign.span, f"a `\\{word}` of its neighbours alone", "one of more")
    is_a_solution = earlier and is_name(earlier[-1]) and earlier_signs[-1].text in ("=", "!=", "in")
    if is_a_solution and not (left.letters or right.letters):
        raise ambiguous(
            sign.span, f"a `\\{word}`", f'"{sign.text}" between two values', f"write `\\{word}`, or each equation"
        )
    span = between(left.span, right.span)
    pair = Tex("list", span, children=(left, right), signs=(Token("", "", left.span), Token("", ",", sign.span)))
    head, arguments = Tex("word", span, word, font="operator"), Tex("brackets", span, "()", (pair,))
    made[extreme := Tex("run", span, children=(head, arguments))] = word
    if not earlier and not later:
        return extreme
    sides, signs = (*earlier, extreme, *later), (*earlier_signs, *later_signs)
    return Tex("chain", between(before.span, after.span), children=sides, signs=signs)


def _is_one_factor(tex: Tex) -> bool:
    """`a` or `f(a)`. In `2a \\vee b` and `a \\vee b + c`, authors differ on which binds more tightly."""
    head, *rest = tex.factors
    is_applied = len(rest) == 1 and lettered(head) is not None and rest[0].base.is_("brackets", "()")
    is_bare = is_applied and (head.base.kind == "word" or all(each.kind != "sum" for each in rest[0].base.children))
    return tex.kind != "sum" and (not rest or is_bare)
