"""Tells the words in a formula apart: names, words that join statements, and remarks that can be left out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from verify.documents.source import between
from verify.language.latex.parsing import wording
from verify.language.latex.parsing.atom import ENDS_A_TERM, JOINS, SPACING, Atom, has_relation, solid, touches
from verify.language.latex.parsing.tree import AS, IID, Remark

_NAME = re.compile(r"[^\W\d]\w*")
_OPENING, _CLOSING = "([（【", ")]）】"


def without_remarks(row: Sequence[Atom], depth: int, remarks: list[Remark]) -> list[Atom]:
    """One row, with each text as a word or a separator. What is cut from it goes into `remarks`.

    `depth` brackets are open at its start.
    """
    remarks += [_noted(atom) for atom in row if atom.kind == "note"]
    row = [part for atom in with_words_as_text(row) if atom.kind != "note" for part in _with_its_brackets_apart(atom)]
    row = [_joining_what_follows(atom, row[n + 1 :]) if atom.kind == "text" else atom for n, atom in enumerate(row)]
    row = [
        replace(atom, kind="separator", text=AS) if _starts_an_approach(row, n) else atom for n, atom in enumerate(row)
    ]
    row = _with_iid_on_its_sign(row)
    kept: list[Atom] = []
    last: Atom | None = None
    apart = False
    for position, atom in enumerate(row):
        if atom.kind in SPACING:
            apart |= atom.kind != "space"
            kept.append(atom)
            continue
        may_end = last is None or last.kind in (*ENDS_A_TERM, "separator", "stop")
        apart |= last is not None and last.kind in ("separator", "stop")
        if atom.kind == "open" and last is not None and _ends_with_a_gap(kept) and _is_equation_number(row[position:]):
            break  # even where the row ends within brackets, or after a sign
        opens_an_aside = atom.is_("open", "(") and _starts_with_words(row[position + 1 : position + 2])
        if may_end and depth == 0 and (atom.kind == "text" or apart or opens_an_aside):
            rest = list(row[position:])
            if last is not None and apart and _is_equation_number(rest):
                break
            if remark := _remark(rest, apart, last is None):
                is_sure = wording.says_surely("".join(each.text for each in rest if each.kind == "text"))
                remarks.append(remark._replace(weight="caveat") if is_sure and _is_for_all_reals(row) else remark)
                break
            kept += [replace(atom, kind="gap")] if opens_an_aside and last else []
        last, apart = as_mathematics(atom), False
        has_limits = last.text == atom.text.strip() and any(
            each.is_("script") for each in row[position + 1 : position + 2]
        )
        if atom.kind == "text" and (has_limits or not (may_end or (depth and wording.joining(atom.text)))):
            last = replace(atom, kind="word", text=atom.text.strip())
        elif atom.kind == "text" and last.kind == "word" and _stands_as_prose(atom, row[position + 1 :], kept):
            last = replace(last, kind="separator")
        depth += (atom.kind == "open") - (atom.kind == "close")
        kept.append(last)
    return kept


def _with_iid_on_its_sign(row: list[Atom]) -> list[Atom]:
    """`X_i \\sim D \\text{ i.i.d.}`."""
    words = [each for each in row if each.kind == "text" and re.sub(r"[^a-z]", "", each.text.lower()) == "iid"]
    signs = [each for each in row if each.is_("relation", "∼")]
    if len(words) != 1 or len(signs) != 1:
        return row
    return [replace(each, text=IID) if each is signs[0] else each for each in row if each is not words[0]]


def _is_for_all_reals(row: Sequence[Atom]) -> bool:
    """Then "almost surely" may ask for one set of outcomes that serves all of them."""
    atoms = map(as_mathematics, solid(row))
    return any(sign.is_("separator", "forall") and name.text not in "ijklmn" for sign, name in pairwise(atoms))


def _starts_an_approach(row: Sequence[Atom], place: int) -> bool:
    """The "as" of `a_k \\to 0 \\text{ as } k \\to \\infty`."""
    if row[place].kind != "text" or row[place].text.strip(" ,") != AS:
        return False
    arrows = [each for each in row[:place] if each.is_("relation", "→")]
    return bool(arrows) and any(each.is_("relation", *"→↓↑↘↗") for each in solid(row[place + 1 :])[1:2])


def as_mathematics(atom: Atom) -> Atom:
    if atom.kind != "text":
        return atom
    if joining := wording.joining(atom.text):
        return replace(atom, kind="separator", text=joining)
    text = atom.text.strip()
    return replace(atom, kind="word" if _NAME.fullmatch(text) else "separator", text=text)


def _joining_what_follows(atom: Atom, after: Sequence[Atom]) -> Atom:
    following = solid(after)[:1]
    is_before_a_statement = following and following[0].kind not in ("relation", "times", "script", "text")
    if is_before_a_statement and has_relation(after, ("text", "gap")) and not wording.joining(atom.text):
        meaning = wording.joining_a_relation(atom.text)
        return replace(atom, text=meaning) if meaning in ("if", "unless", "for", "so") else atom
    return atom


def _stands_as_prose(word: Atom, after: Sequence[Atom], before: Sequence[Atom]) -> bool:
    """The words of `x \\text{ squared}` and `\\text{unless } x` are no factors, whatever is declared."""
    following = next((atom for atom in after if atom.kind != "space"), None)
    precedes_a_term = following is not None and following.kind not in (
        *JOINS,
        *SPACING,
        "script",
        "close",
        "separator",
        "stop",
    )
    is_spaced = word.text[-1].isspace() or any(atom.kind == "space" for atom in after[:1])
    follows_a_term = word.text[0].isspace() and any(atom.kind in ENDS_A_TERM for atom in before[-1:])
    return wording.is_prose(word.text) and ((precedes_a_term and is_spaced) or follows_a_term)


def with_words_as_text(row: Sequence[Atom]) -> Iterator[Atom]:
    """`\\quad if \\; x > 0`, `\\mathrm{or}` and `s.t.`, where the author left out `\\text`."""
    position = 0
    while position < len(row):
        first, end = row[position], position + 1
        while end < len(row) and row[end].kind == first.kind == "letter" and touches(row[end - 1], row[end]):
            end += 1
        if _spelt(row[position : position + 4]) == "s.t.":
            end = position + 4
        word = _spelt(first.parts[0] if first.kind == "group" else row[position:end])
        is_apart = any(atom.kind in SPACING for atom in (*row[position - 1 : position], *row[end : end + 1]))
        if (
            (is_apart or word == "s.t.")
            and len(word) > 1
            and wording.joining(word)
            and not any(atom.kind == "script" for atom in row[end : end + 1])
        ):
            yield Atom("text", word, between(first.span, row[end - 1].span))
        else:
            yield from row[position:end]
        position = end


def _spelt(atoms: Sequence[Atom]) -> str:
    shown = (atom.text if atom.kind in ("letter", "stop") else " " if atom.kind in SPACING else "?" for atom in atoms)
    return "".join(shown)


def _starts_with_words(atoms: Sequence[Atom]) -> bool:
    texts = [atom.text for atom in atoms if atom.kind == "text"]
    return any(wording.joining(text) or wording.gives_a_reason(text) for text in texts)


def _with_its_brackets_apart(atom: Atom) -> Iterator[Atom]:
    """`\\text{(if } x > 0 \\text{)}` is `(\\text{if } x > 0)`."""
    text = atom.text.strip()
    if atom.kind == "text" and text.count("(") > text.count(")") and text.startswith("("):
        yield from (Atom("open", "(", atom.span), replace(atom, text=text[1:] + " "))
    elif atom.kind == "text" and text.count("(") < text.count(")") and (text := text.rstrip(".,")).endswith(")"):
        yield from [replace(atom, text=" " + text[:-1])] if text[:-1] else []
        yield Atom("close", ")", atom.span)
    else:
        yield atom


def _noted(note: Atom) -> Remark:
    """A tag, the label of a relation, or a line between the rows. It stands aside, as if it were in brackets."""
    if note.parts:
        return Remark(note.span, "reason", note.parts[0])
    if note.text.strip() == "?":
        return Remark(note.span, "label")
    relates = bool(re.search(r"[=<>≤≥≠∈→]|\\([lg]eq?|neq?|in|to|\w+arrow)(?![a-z]{2})", note.text))
    words = re.sub(r"\\[A-Za-z]+|[=<>≤≥≠∈]", " ", note.text)
    if note.side == "on a relation" and note.text.strip() in ("d", "D", "c", "C", "+", "+c", "+C", "\\cdot", "p"):
        return Remark(note.span, "caveat")  # in distribution, or up to a constant
    if wording.joining(words.strip(" .$")) in ("and", "so") and not relates:
        return Remark(note.span, "reason")
    weight = wording.weigh(words, relates, bracketed=True)
    is_harmless = not wording.changes_a_value(words) or (note.side == "between rows" and not wording.restricts(words))
    return Remark(note.span, weight if weight != "caveat" or not is_harmless else "proviso" if relates else "label")


def _ends_with_a_gap(atoms: Sequence[Atom]) -> bool:
    return any(atom.kind == "gap" for atom in takewhile(lambda each: each.kind in SPACING, reversed(atoms)))


def _is_equation_number(rest: Sequence[Atom]) -> bool:
    text = "".join(atom.text or "?" for atom in rest if atom.kind not in SPACING)
    return bool(re.fullmatch(r"[-… ]*[(（]\s*(\d[\d.-]*[a-z]?|\*+|⋆+)\s*[)）][.,]?\s*", text))


def _remark(rest: list[Atom], apart: bool, starts_row: bool) -> Remark | None:
    """These atoms, which end their row, if they are about the formula and no part of it."""
    while len(rest) > 1 and (rest[-1].kind in SPACING or rest[-1].text in (".", ",", ";")):
        rest.pop()
    span = between(rest[0].span, rest[-1].span)
    rest = [atom for atom in rest if atom.kind != "space"]
    opened = rest[0].is_("open", "(", "[") and len(rest) > 1
    first = rest[1] if opened else rest[0]
    if first.is_("separator", "∵"):
        first = replace(first, kind="text", text="because ")
        rest[opened] = first
    if opened and apart and _describes_a_term(rest):
        words = "".join(atom.text if atom.kind == "text" else "x" for atom in rest[1:-1])
        return Remark(span, wording.weigh(words, False, True))
    if first.kind != "text" or (wording.joining(first.text) and len(rest) > 1 + 2 * opened):
        return None
    text = first.text.strip()
    bracketed = (opened or text.startswith(tuple(_OPENING))) and rest[-1].text.rstrip(" .,").endswith(tuple(_CLOSING))
    only_words = all(atom.kind in ("text", "open", "close", *SPACING) for atom in rest)
    is_a_name = only_words and _NAME.fullmatch(text) and text.isascii() and (starts_row or not apart)
    is_a_reason = (wording.gives_a_reason(text) or wording.applies_a_rule(text)) and (only_words or not starts_row)
    if _goes_on(rest, bracketed) or (is_a_name and not bracketed) or not (bracketed or only_words or is_a_reason):
        return None
    if wording.joining(text) in ("and", "so", "or", "implies", "iff", "otherwise") and not bracketed:
        return None
    words = " ".join(atom.text for atom in rest if atom.kind == "text")
    weight = wording.weigh(words, any(atom.kind == "relation" for atom in rest), bracketed)
    return Remark(span, weight)


def _describes_a_term(aside: Sequence[Atom]) -> bool:
    """`(f \\text{ is convex})` and `(L\\text{-smoothness})`."""
    texts = [atom.text for atom in aside if atom.kind == "text"]
    is_plain = aside[1].kind == "letter" and not any(atom.kind in ("relation", "separator") for atom in aside)
    is_whole = aside[-1].kind == "close" and not _goes_on(aside, True)
    return is_plain and is_whole and bool(texts) and bool(re.match(r"\s*(-[a-z]|(is|are) )", texts[0]))


def _goes_on(rest: Sequence[Atom], bracketed: bool) -> bool:
    """Whether more of the formula comes after the remark, which would be lost with it."""
    depth = 0
    for position, (atom, following) in enumerate(pairwise(rest), start=1):
        signs = atom.text if atom.kind in ("text", "open", "close") else ""
        depth += sum(map(signs.count, _OPENING)) - sum(map(signs.count, _CLOSING))
        if depth == 0 and (bracketed or (atom.kind == "text" and following.kind == "relation")):
            return True
        is_arrow = following.is_("separator", "implies", "iff", "so") or following.is_("relation", "→")
        starts_anew = atom.kind in ("gap", "column") or (atom.kind == "text" and wording.concludes(atom.text))
        if depth == 0 and (
            is_arrow or following.is_("separator", "forall") or starts_anew and has_relation(rest[position:], ())
        ):
            return True
    return False
