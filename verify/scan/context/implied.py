"""The equations that notes state without an equals sign: in words, or as the label of a brace."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.syntax.tokens import Token
from verify.scan.links import DIRECTIONS, Link, defined_name, letters_of
from verify.scan.reading.templates import written
from verify.scan.reading.variables import mentioned
from verify.scan.stand_ins import parsed
from verify.scan.survey import Formula

# A formula after one of these nouns is the thing itself. After "the gradient of" or "the largest term" it is not.
_THING = (
    r"(?:(?:the|our) (?:(?!\w+est\b|(?:of|for|at|in|on|to|m(?:ax|in)\w*)\b)[\w-]+ ){0,2}"
    r"(?:residual|difference|sum|product|ratio|quotient|fraction|vector|matrix|error|function|quantity|term|factor|"
    r"expression|constant|scalar|number|gradient|Hessian|margin|loss|objective|score|average|norm|distance|gap|"
    r"prediction|estimat(?:e|or)|point|direction|step|projection|rate|numerator|denominator|exponent),? )?"
)
_EIGEN = r"(?:an?|the|its|a unit|the corresponding|corresponding|associated)"
_WITH = rf"(?:, )?(?:with|for|corresponding to|associated with) (?:{_EIGEN} )?"
# Each has the words before its first formula, those between its formulas, and what it says of them in their order.
_PHRASES = [
    (re.compile(rf"(?:{lead})\s*$", re.I), [re.compile(each, re.I) for each in between], template)
    for lead, between, template in (
        (r"\blet(?:ting)?|\band", [rf"(?:be|denote|stand for|equal) {_THING}"], "a = b"),
        (
            r"\bwhere|\bhere,?|\band",
            [rf"(?:is (?=the|our)|(?:denotes|stands for|is short(?:hand)? for) ){_THING}"],
            "a = b",
        ),
        (r"\bdefin(?:e|ing)", [rf"(?:as|to be) {_THING}"], "a = b"),
        (r"\bwrit(?:e|ing)", [rf"for {_THING}"], "a = b"),
        (r"\bdenot(?:e|ing) by", [_THING], "a = b"),
        (rf"\b(?:denot(?:e|ing)|abbreviat(?:e|ing)) {_THING.replace(',? )?', ')?')}", ["(?:by|as) "], "b = a"),
        ("记|把", ["(?:为|记为|记作) "], "b = a"),
        (
            r"\blet|\bif|\bsuppose(?: that)?|\bsince|\bwhere|\bas|\bbecause",
            [rf"(?:be|is) {_EIGEN} eigenvector of (?:the (?:\w+ )?matrix )?", rf"{_WITH}eigenvalue "],
            "b a = c a",
        ),
        (
            r"\blet|\bif|\bsuppose(?: that)?|\bsince|\bwhere|\bas|\bbecause",
            [rf"(?:be|is) {_EIGEN} eigenvalue of (?:the (?:\w+ )?matrix )?", rf"{_WITH}eigenvector "],
            "b c = a c",
        ),
    )
]
_CLOSES = re.compile(r"\s*(?:[,.;:，。；)]|$|\n\s*\n|\$\$|\\\[|\\begin|(?:and|where|so|then|which|we)\b)")
_ORTHONORMAL_BEFORE = re.compile(
    r"(?<!not )\b(?:an|the|with|has|of) orthonormal (?:basis|set|(?:eigen)?vectors|columns|basis of eigenvectors)\s*$"
)
_ORTHONORMAL_AFTER = re.compile(r"\s*(?:are|be|is|forms?)\s+(?:an\s+)?orthonormal\b(?!\s+(?:with|under|w\.r))")
_LONGEST_PHRASE = 80
_BRACE = re.compile(r"\\(?:under|over)brace\s*(?=\{)")
_LABEL = re.compile(r"\s*[_^]\s*(?:(?=\{)|(\\[A-Za-z]+|[A-Za-z]))")
_SINCE = r"(?:[Ss]ince|[Bb]ecause|[Aa]s|[Uu]sing|[Bb]y)"
_REASON = re.compile(
    rf"(?:\\(?:text\w*|mbox|tag\*?)\{{\s*\(?\s*{_SINCE}|\\tag\*?\{{)\s*\$([^$]+)\$[\s).,]*\}}|"
    rf"\\text\{{\s*\(\s*{_SINCE}\s*\}}([^$&]+?)(?:\)|\\text\{{\s*\)\}})\s*(?=\\\\|\\end|$)"
)
_ABOVE_A_SIGN = re.compile(r"\\(?:overset|stackrel)\s*(?=\{)")
_NAMES = re.compile(r"\s*(?:=:|:=|=|\\(?:eqqcolon|coloneqq|triangleq|equiv)\b)?")


def implied_by(formulas: Sequence[Formula], links: Sequence[Link]) -> list[Link]:
    inline = [each for number in range(len(formulas)) for each in _in_words(formulas[number : number + 3])]
    inline += [each for formula in formulas for each in _of_a_basis(formula)]
    first_defined: dict[str | None, int] = {}
    for link in links:
        first_defined.setdefault(link.defines, link.formula.number)
    # Under a name that has its meaning already, a brace makes a claim, and that may be the slip.
    labels = (each for formula in formulas if formula.is_display for each in _of_braces(formula))
    inline += [each for formula in formulas if formula.is_display for each in _of_remarks(formula)]
    numbers = ((each, each.formula.number) for each in labels)
    return [*inline, *(each for each, at in numbers if not each.defines or first_defined.get(each.defines, at) >= at)]


def _equation(formula: Formula, left: Tex, right: Tex) -> Link:
    is_naming = defined_name(left) is not None and bool(letters_of(right))
    role, sign = "definition" if is_naming else "condition", Token("", "=", left.span)
    return Link(formula, left, sign, right, role, True, formula.is_display, is_implied=True)  # type: ignore[arg-type]


def _in_words(formulas: Sequence[Formula]) -> Iterator[Link]:
    """Of a phrase that starts at the first."""
    first = formulas[0]
    if first.is_display or len(formulas) < 2 or formulas[1].piece.start - first.piece.end > _LONGEST_PHRASE:
        return
    pairs = zip(formulas, formulas[1:], strict=False)
    gaps = [" ".join([*one.piece.page.text[one.piece.end : other.piece.start].split(), ""]) for one, other in pairs]
    for lead, between, template in _PHRASES:
        own = formulas[: len(between) + 1]
        if len(own) <= len(between) or not all(map(re.Pattern.fullmatch, between, gaps)):
            continue
        last, terms = own[-1].piece, [term for each in own if (term := _term(each))]
        is_whole = len(terms) == len(own) and last.page is first.piece.page and _CLOSES.match(last.page.text, last.end)
        if not (is_whole and lead.search(" ".join(first.before[-_LONGEST_PHRASE:].split()) + " ")):
            continue
        left, right = map(_unbracketed, written(template, last.span, **dict(zip("abc", terms, strict=False))).children)
        is_naming = defined_name(left) and defined_name(left) not in mentioned(right) and _is_a_value(right)
        if is_naming or len(terms) > 2:
            yield _equation(own[-1], left, right)


def _of_a_basis(formula: Formula) -> Iterator[Link]:
    """ "The $u_i$ are orthonormal", or "an orthonormal basis $u_1, \\dots, u_n$"."""
    piece, tree = formula.piece, formula.tree
    if formula.is_display or tree is None or (tree.kind == "list") != any(each.has_dots for each in tree.members):
        return
    is_said = _ORTHONORMAL_BEFORE.search(formula.before) or _ORTHONORMAL_AFTER.match(piece.page.text, piece.end)
    member = tree.members[0]
    if is_said and member.sub and not member.sup and lettered(member) and member.sub.text in ("1", *"ijk"):
        yield _equation(formula, *written(r"u_i^\top u_j = \delta_{ij}", piece.span, u=member.children[0]).children)


def _term(formula: Formula) -> Tex | None:
    """The `x` of `x \\in \\mathbb{R}^n` too."""
    tree = formula.tree
    tree = tree.children[0] if tree and [each.text for each in tree.signs] == ["in"] else tree
    return None if formula.is_display or tree is None or tree.kind in ("chain", "list") else tree


def _is_a_value(tex: Tex) -> bool:
    """Not a shape, a distribution, an order of growth or a choice of signs, which "be" leads to as well."""
    first = tex.factors[0].base
    is_a_class = tex.factors[-1].kind == "brackets" and (first.kind == "word" or first.text[:1].isupper())
    has_a_choice = any(sign.text in "±∓" for node in tex.walk() if node.kind == "sum" for sign in node.signs)
    is_odd = any(node.is_("times", "×") or node.kind in ("unread", "symbol") for node in tex.walk())
    return bool(letters_of(tex)) and not (lettered(tex) or is_a_class or has_a_choice or is_odd)


def _unbracketed(tex: Tex) -> Tex:
    is_a_term = tex.is_("brackets", "()") and tex.children and tex.children[0].kind != "list"
    return tex.children[0] if is_a_term else tex


def _of_braces(formula: Formula) -> Iterator[Link]:
    """`\\underbrace{a}_{r}` names a term, and `\\underbrace{a}_{= 0}` says what it is."""
    text = formula.piece.text
    for brace in _BRACE.finditer(text):
        end = _closing(text, brace.end())
        if not (label := _LABEL.match(text, end + 1)):
            continue
        start, stop = label.span(1) if label[1] else (label.end() + 1, _closing(text, label.end()))
        sign = _NAMES.match(text, start)
        start = sign.end() if sign else start
        tree = _part_of(formula, range(brace.end() + 1, end), range(start, stop))
        if tree and [each.text for each in tree.signs] == ["="]:
            term, said = tree.children
            is_a_count = said.is_("letter", *"dklmnpqrDKLMNT") and not (sign and sign[0].strip())
            is_new = said.base.kind != "word" and said.factors[0].base.text not in term.letters
            if defined_name(said) and is_new and not is_a_count:
                yield _equation(formula, said, term)
            elif sign and sign[0].strip() and said.is_("number") and term.letters:
                yield _equation(formula, term, said)


def _of_remarks(formula: Formula) -> Iterator[Link]:
    """The relation that a row gives as its reason: in `\\text{since $…$}`, in a tag, or above its sign."""
    text = formula.piece.text
    places = [range(*found.span(found.lastindex or 0)) for found in _REASON.finditer(text)]
    places += [range(found.end() + 1, _closing(text, found.end())) for found in _ABOVE_A_SIGN.finditer(text)]
    for tree in (_part_of(formula, each) for each in places):
        if (
            tree
            and len(tree.signs) == 1
            and tree.signs[0].text in DIRECTIONS
            and all(each.letters or each.is_("number") for each in tree.children)
        ):
            link = replace(_equation(formula, *tree.children), sign=tree.signs[0])
            yield link if link.sign.text == "=" else replace(link, role="condition")


def _part_of(formula: Formula, *kept: range) -> Tex | None:
    """The relation in one part of its text, or the equation between two. Each keeps its place in the file."""
    text = formula.piece.text
    letters = [each if each == "\n" or any(at in part for part in kept) else " " for at, each in enumerate(text)]
    if kept[1:]:
        letters[kept[0].stop] = "="
    with suppress(SourceError):
        tree = parsed(replace(formula.piece, text="".join(letters), macros=replace(formula.piece.macros, known=None)))
        return tree if tree.kind == "chain" else None
    return None


def _closing(text: str, opening: int) -> int:
    depth = 0
    for found in re.compile(r"\\.|[{}]", re.S).finditer(text, opening):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.start()
    return len(text)
