"""A patch as a change of the very characters that the author typed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.documents.changes import Change, Patch, Quote
from verify.documents.source import Page, Span
from verify.language.latex.parsing.quoting import on_one_line, with_its_braces

_NEAR = 2_000  # characters around a term in which its brackets, and the author's habits, are sought
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_BRACKET = re.compile(rf"{_SIZE}[()\[\]]")
_OPENING, _CLOSING = re.compile(rf"{_SIZE}[(\[]\s*$"), re.compile(rf"\s*{_SIZE}[)\]]")
_SIZED_BEFORE = re.compile(r"\\(?:left|[bB]igg?l?)\s*$")
_SIGN_BEFORE = re.compile(r"[-+−]\s*$")
_ENDS_A_TERM = re.compile(r"(?:[\w)\]}|‖'!⟩]|\\\\[\s&]*(?:\\q?quad\s*)*)\s*$")
_IS_NO_TERM = re.compile(r"(?:\\(?:[lg]eq?(?:slant)?|neq?|approx|langle|lVert)|\b(?:have|show|calc|then|else))\s*$")
_RELATION = re.compile(r"\\[lg]eq?(?:slant|q)?(?![A-Za-z])|\\[lg]t(?![A-Za-z])|[<>=]=?|[≤≥⩽⩾]")
_TRANSPOSE = re.compile(r"\^(?:\\(?:top|intercal)\b|\{\\(?:top|intercal|math(?:rm|sf) ?\{?T\}?)\})")
_LAYOUT = re.compile(r"(?<!\\)[&%#]|\\\\|\\(?:label|tag)\b|<!--|\n")


def change_for(patch: Patch, page: Page) -> Change | None:
    """None where it would lose a line, a row, a label or a comment."""
    text = page.text
    place = _whole(patch.span, page)
    new = "".join(_parts(patch, page, place))
    if patch.reach == "relation":
        if not (sign := _RELATION.search(text, place.stop, place.stop + _NEAR)):
            return None
        place = slice(*sign.span())
        new += sign[0][3:] if len(new) == 3 and sign[0][2:3] == "e" else ""  # as in `\geqslant`
    elif patch.reach == "signed":
        place, new = _with_its_sign(place, new, text)
    before, after = text[max(place.start - _NEAR, 0) : place.start], text[place.stop : place.stop + 1]
    if patch.is_latex and before.rstrip().endswith(("^", "_")) and len(new) > 1:
        new = f"{{{new}}}"
    if re.search(r"\\[A-Za-z]+$", before) and new[:1].isalpha():
        new = f" {new}"
    if re.search(r"\\[A-Za-z]+$", new) and after.isalpha():
        new += " "
    if _LAYOUT.findall(text[place]) != _LAYOUT.findall(new):
        return None
    return Change(page.span(place.start, place.stop), new)


def as_written(span: Span, page: Page) -> str:
    return on_one_line(page.text[_whole(span, page)])


def _parts(patch: Patch, page: Page, place: slice) -> Iterator[str]:
    transposes = _TRANSPOSE.finditer(page.text, max(place.start - _NEAR, 0), place.stop + _NEAR)
    usual = min(transposes, key=lambda found: abs(found.start() - place.start), default=None)
    for part in patch.parts:
        if isinstance(part, Quote):
            yield _quoted(part, page)
        else:
            yield usual[0] if usual and part == "^\\top" else part


def _quoted(quote: Quote, page: Page) -> str:
    text, place = page.text, _whole(quote.span, page)
    if not quote.in_brackets or _is_in_brackets(text[place]):
        return text[place]
    opening, closing = _brackets_around(place, text)
    return text[opening.start() : closing.end()] if opening and closing else f"({text[place]})"


def _brackets_around(place: slice, text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    return _OPENING.search(text, max(place.start - 20, 0), place.start), _CLOSING.match(text, place.stop)


def _depths(text: str) -> list[int]:
    """At its start, and after each bracket."""
    depths = [0]
    for bracket in _BRACKET.findall(text):
        depths.append(depths[-1] + (1 if bracket[-1] in "([" else -1))
    return depths


def _is_in_brackets(text: str) -> bool:
    return bool(_BRACKET.match(text)) and text.endswith((")", "]")) and 0 not in _depths(text)[1:-1]


def _whole(span: Span, page: Page) -> slice:
    """With the braces and brackets that it opens or closes, which a term's span may leave out."""
    text, own = page.text, page.stretch(span)
    origin = max(own.start - _NEAR, 0)
    near = with_its_braces(slice(own.start - origin, own.stop - origin), text[origin : own.stop + _NEAR])
    place = slice(origin + near.start, origin + near.stop)
    if sized := _SIZED_BEFORE.search(text, max(place.start - 20, 0), place.start):
        place = slice(sized.start(), place.stop)
    depths = _depths(text[place])
    for _ in range(-min(depths)):
        place = slice(found.start(), place.stop) if (found := _brackets_around(place, text)[0]) else place
    for _ in range(depths[-1] - min(depths)):
        place = slice(place.start, found.end()) if (found := _brackets_around(place, text)[1]) else place
    return place


def _with_its_sign(place: slice, new: str, text: str) -> tuple[slice, str]:
    """Between two terms a sign has a space after it, and before the first a plus is left out."""
    origin = max(place.start - 40, 0)
    if not text[place].startswith(("-", "−")) and (sign := _SIGN_BEFORE.search(text, origin, place.start)):
        place = slice(sign.start(), place.stop)
    before = text[origin : place.start]
    is_first = not _ENDS_A_TERM.search(before) or _IS_NO_TERM.search(before)
    if new:
        return place, new.removeprefix("+") if is_first else f"{new[0]} {new[1:].lstrip()}"
    if is_first and (following := re.compile(r"\s*(?:\+\s*)?").match(text, place.stop)):
        return slice(place.start, following.end()), ""
    return slice(place.start - len(before) + len(before.rstrip(" ")), place.stop), ""
