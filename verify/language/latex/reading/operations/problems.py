"""The ways to write an optimisation problem, each turned into one word with all its limits below it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import between
from verify.language.latex.parsing.binding import EXTREMES, GATHERED
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.syntax.tokens import Token

SUCH_THAT = (":", "|", "subject to")
SET_BUILDER = "from a set-builder"  # the `text` of limits that stood in one
_SPELLINGS = {"arg min": "argmin", "arg max": "argmax"}
_SPELLINGS |= {f"{word}imi{letter}e": word for word in ("min", "max") for letter in "sz"}
_WORDS = (*EXTREMES, *_SPELLINGS)


def with_limits_gathered(tex: Tex) -> Tex:
    if not any(node.is_("word", *_WORDS) for node in tex.walk()):
        return tex
    sub, sup = (script and with_limits_gathered(script) for script in (tex.sub, tex.sup))
    tex = replace(tex, children=tuple(map(with_limits_gathered, tex.children)), sub=sub, sup=sup)
    if tex.is_("word", *_WORDS):
        return replace(tex, text=_SPELLINGS.get(tex.text, tex.text), font=GATHERED)
    if tex.kind == "group" and tex.children[0].is_("word", "argmin", "argmax"):
        return tex.children[0]
    if tex.kind == "run":
        factors = _with_set_builders(_with_one_word(tex.children))
        return replace(tex, children=tuple(factors)) if factors[1:] else factors[0]
    return _with_constraints(tex) if tex.kind == "list" else tex


def bracketed(tex: Tex) -> Tex:
    return Tex("brackets", tex.span, "()", (tex,))


def _under(word: Tex, limits: Tex | None) -> Tex:
    return Tex("script", word.span, children=(word,), sub=limits) if limits else word


def _with_one_word(factors: Sequence[Tex]) -> list[Tex]:
    """`\\arg\\min_x` and `\\arg_x \\min`."""
    found: list[Tex] = []
    for factor in factors:
        before = found[-1] if found and found[-1].base.is_("word", "arg") else None
        if before and factor.base.is_("word", "min", "max") and not before.sup and not (before.sub and factor.parts):
            word = replace(factor.base, text=f"arg{factor.base.text}", span=between(before.span, factor.base.span))
            whole = replace(factor, children=(word,)) if factor.kind == "script" else _under(word, before.sub)
            found[-1] = replace(whole, span=between(before.span, factor.span))
        else:
            found.append(factor)
    return found


def _with_set_builders(factors: Sequence[Tex]) -> list[Tex]:
    """`\\sup\\{f(x) : x \\in S\\}`."""
    found: list[Tex] = []
    for factor in factors:
        inside = factor.children[0] if factor.is_("brackets", "{}") and factor.children else None
        is_a_builder = inside and inside.kind == "list" and len(inside.signs) > 1 and inside.signs[1].text in (":", "|")
        before = found[-1] if found and found[-1].base.is_("word", *EXTREMES) and not found[-1].sup else None
        if inside and is_a_builder and before and inside.children[0].kind != "chain":
            member, *conditions = inside.children
            limits = _listed(before.sub, conditions, inside.signs[1:])
            operator = _under(before.base, limits if before.sub else replace(limits, text=SET_BUILDER))
            whole = replace(run_of([operator, bracketed(member)]), span=between(before.span, factor.span))
            found[-1] = bracketed(whole)
        else:
            found.append(factor)
    return found


def _listed(limits: Tex | None, conditions: Sequence[Tex], signs: Sequence[Token]) -> Tex:
    start = signs[0]._replace(text="")
    before, own = (limits.members, limits.signs if limits.kind == "list" else (start,)) if limits else ((), ())
    span = between((limits or conditions[0]).span, conditions[-1].span)
    return Tex("list", span, children=(*before, *conditions), signs=(*own, signs[0] if limits else start, *signs[1:]))


def _with_constraints(tex: Tex) -> Tex:
    """All that follows `s.t.` constrains the one problem that ends the formula before it."""
    cut = next((place for place, sign in enumerate(tex.signs) if place and sign.text == "subject to"), None)
    stated = tex.children[cut - 1] if cut else tex
    operators = [node for node in stated.walk() if node.base.is_("word", *EXTREMES) and node.sub] if cut else []
    if not cut or not operators or tex.signs[cut - 1].text == "forall":
        return tex
    last = stated.children[-1] if stated.kind == "chain" else stated
    first = last.children[0] if last.kind == "sum" else last
    operator, *body = first.factors
    outside = [node for node in operators if node not in set(last.walk())]
    if operator not in operators or outside or (body and body[0] in operators):
        fix = "write the constraints below the word that they belong to"
        raise ambiguous(tex.signs[cut].span, "a constraint of an extreme", "a condition of the formula", fix)
    if any(sign.text not in ("", ",", ";", "and", "for", "forall") for sign in tex.signs[cut + 1 :]):
        raise not_read(tex.signs[cut].span, "what follows these constraints", "give it a formula of its own")
    made = replace(
        first, children=(replace(operator, sub=_listed(operator.sub, tex.children[cut:], tex.signs[cut:])), *body)
    )
    made = replace(last, children=(made, *last.children[1:])) if last.kind == "sum" else made
    made = replace(stated, children=(*stated.children[:-1], made)) if stated.kind == "chain" else made
    if cut == 1 and not tex.signs[0].text:
        return replace(made, remarks=tex.remarks, braced=tex.braced)
    return replace(tex, children=(*tex.children[: cut - 1], made), signs=tex.signs[:cut])
