"""Tells the words in a formula apart: names, words that join statements, and remarks that can be left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.syntax.latex.atoms import Atom

_JOINING = {
    "and": r"and|且|并且|和|以及",
    "or": r"or|或|或者",
    "so": r"(and )?(so|thus|hence|therefore|then)|i\.e\.?|即|所以|因此|故|则",
    "forall": r"for( all| every| each| any)?|对于?(任意的?|所有的?|每个)",
    "if": r"if|when|whenever|provided( that)?|当|若|如果",
    "iff": r"iff|if and only if|当且仅当",
    "where": r"where|with|其中",
    "otherwise": r"otherwise|else|o\.w\.?|其他|其它|否则",
    "subject to": r"s\. ?t\.?|subject to|such that",
}
_CONDITION = re.compile(
    r"\W*((if|when|whenever|unless|provided|for|where|with|assuming|except|only|up to|mod|modulo|or|"
    r"s\.t|subject to|such that)\b"
    r"|当|若|如果|其中|对于|对任意|或)",
    re.I,
)
_REASON = re.compile(r"\W*((by|since|because|as|using|from|due to|recall|note|see)\b|因为|由|根据|利用|代入)", re.I)
_ARITHMETIC = re.compile(r"[+*/=<>≤≥×·]|[-−](?!-)|(plus|minus|times)\b")
_NAME = re.compile(r"[^\W\d]\w*")
ENDS_A_TERM = (
    "number",
    "letter",
    "word",
    "symbol",
    "close",
    "bar",
    "script",
    "mark",
    "accent",
    "fraction",
    "root",
    "group",
    "environment",
    "binomial",
    "blank",
)
SPACING = ("space", "gap", "column")


def without_remarks(row: Sequence[Atom], depth: int, remarks: list[Atom]) -> list[Atom]:
    """One row, with each text as a word or a separator. What is cut from its end goes into `remarks`.

    `depth` brackets are open at its start.
    """
    kept: list[Atom] = []
    last: Atom | None = None
    apart = False
    for position, atom in enumerate(row):
        if atom.kind in SPACING:
            apart |= atom.kind != "space" or any(each.is_("space") for each in kept[-1:])
            kept.append(atom)
            continue
        may_end = last is None or last.kind in (*ENDS_A_TERM, "separator", "stop")
        apart |= last is not None and last.kind in ("separator", "stop")
        if may_end and depth == 0 and (atom.kind == "text" or apart):
            rest = [each for each in row[position:] if each.kind not in SPACING]
            if last is not None and apart and _is_equation_number(rest):
                break
            if _is_remark(rest, apart, last is None):
                remarks += rest
                break
        last, apart = as_mathematics(atom), False
        if atom.kind == "text" and not may_end:
            last = replace(atom, kind="word", text=atom.text.strip())
        depth += (atom.kind == "open") - (atom.kind == "close")
        kept.append(last)
    return kept


def as_mathematics(atom: Atom) -> Atom:
    if atom.kind != "text":
        return atom
    if joining := _joining(atom):
        return replace(atom, kind="separator", text=joining)
    text = atom.text.strip()
    return replace(atom, kind="word" if _NAME.fullmatch(text) else "separator", text=text)


def _joining(atom: Atom) -> str | None:
    text = " ".join(atom.text.lower().split()).strip(" ,:;，：")
    return next((meaning for meaning, pattern in _JOINING.items() if re.fullmatch(pattern, text)), None)


def _is_equation_number(rest: Sequence[Atom]) -> bool:
    text = "".join(atom.text or "?" for atom in rest)
    return bool(re.fullmatch(r"[-… ]*[(（]\s*(\d[\d.-]*[a-z]?|\*+|⋆+)\s*[)）][.,]?\s*", text))


def _is_remark(rest: Sequence[Atom], apart: bool, starts_row: bool) -> bool:
    """Whether these atoms, which end their row, explain it. A condition is never a remark."""
    while len(rest) > 1 and rest[-1].text in (".", ",", ";"):
        rest = rest[:-1]
    opened = rest[0].is_("open", "(", "[") and len(rest) > 1
    first = rest[1] if opened else rest[0]
    if first.is_("separator", "∵"):
        return not starts_row
    if first.kind != "text":
        return False
    text = first.text.strip()
    bracketed = (opened or text.startswith(tuple("([（【"))) and rest[-1].text.rstrip(" .,").endswith(tuple(")]）】"))
    prose = "".join(atom.text for atom in rest if atom.kind == "text")
    only_words = all(atom.kind in ("text", "open", "close") for atom in rest)
    if _CONDITION.match(text):
        return bracketed and only_words and not re.search(r"[=<>≤≥≠∈\\]", prose)
    if _joining(first) or _goes_on(rest, bracketed) or (not bracketed and _ARITHMETIC.match(text)):
        return False
    if bracketed or (_REASON.match(text) and not starts_row):
        return True
    return only_words and (apart and not starts_row or not (_NAME.fullmatch(text) and text.isascii()))


def _goes_on(rest: Sequence[Atom], bracketed: bool) -> bool:
    """Whether more of the formula comes after the remark, which would be lost with it."""
    depth = 0
    for atom, following in pairwise(rest):
        signs = atom.text if atom.kind in ("text", "open", "close") else ""
        depth += sum(map(signs.count, "([（【")) - sum(map(signs.count, ")]）】"))
        if depth == 0 and (bracketed or (atom.kind == "text" and following.kind == "relation")):
            return True
        concludes = following.is_("separator", "implies", "iff", "so") or _joining(following) == "so"
        if depth == 0 and (concludes or following.is_("relation", "→")):
            return True
    return False
