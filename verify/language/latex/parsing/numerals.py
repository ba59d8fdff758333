"""Numbers as people write them: `1.5`, `.5`, `1e-3`, `0{,}5`, `1\\,000`. One that has two readings is not read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from verify.documents.limits import MAX_DIGITS
from verify.documents.source import SourceError, between
from verify.language.latex.parsing.atom import ENDS_A_TERM, Atom, touches

# In an outline, each atom is one character. `;` is a comma in braces, `~` a thin space, `E` an upright or capital e,
# and `g` braces that hold a whole number with its sign.
_NUMERAL = re.compile(
    r"(?P<grouped>[1-9]\d{0,2}(?:(?:[;~]\d{3}){2,}|~\d{3}|(?:,\d{3})*,000(?:,\d{3})*|;000)(?:\.\d+)?(?![\d]))"
    r"|(?P<plain>(?:\d+(?:[.;]\d+)?|(?<!\.)\.\d+)(?:~\d{3}(?!\d))*)(?P<exponent>[eE](?:[-+]?\d+(?!\.\d)|g))?"
)


def with_numerals(atoms: Sequence[Atom]) -> list[Atom]:
    outline = "".join(map(_outline, atoms))
    has_an_e = bool(re.search(r"(?<!\d)e|e(?![-+]?\d)", outline))  # that is surely no exponent
    result: list[Atom] = []
    done = 0
    while found := _NUMERAL.search(outline, done):
        start, end = found.span()
        if found[0][0] == "." and not _is_a_point(atoms, start):
            result, done = [*result, *atoms[done : start + 1]], start + 1
            continue
        if found["grouped"] and "," in found[0] and not _stand_together(atoms[start:end]):
            end = outline.index(",", start)
        elif found["exponent"] and not _is_exponent(atoms, found):
            end = found.end("plain")
        result += [*atoms[done:start], _numeral(atoms[start:end], outline[start:end], outline[end : end + 2], has_an_e)]
        done = end
    return [*result, *atoms[done:]]


def _outline(atom: Atom) -> str:
    if atom.is_("digit"):
        return atom.text
    if atom.is_("separator", ","):
        return ";" if atom.side == "braced" else ","
    if atom.is_("space", "\\,"):
        return "~"
    if atom.is_("letter", "e", "E"):
        return "E" if atom.font == "upright" else atom.text
    if atom.is_("group") and re.fullmatch(r"[-+]?\d+", _inside(atom)):
        return "g"
    if atom.is_("stop", ".") or atom.is_("sign", "+", "-") or atom.is_("script", "^"):
        return atom.text
    return "?"


def _inside(group: Atom) -> str:
    return "".join(atom.text or "?" for atom in group.parts[0])


def _stand_together(atoms: Sequence[Atom]) -> bool:
    return all(map(touches, atoms, atoms[1:]))


def _is_a_point(atoms: Sequence[Atom], at: int) -> bool:
    """The point of `.5`, and not the end of a sentence or an old-fashioned sign for a product."""
    ends_a_term = at > 0 and atoms[at - 1].kind in ENDS_A_TERM and atoms[at - 1].kind != "bar"
    return touches(atoms[at], atoms[at + 1]) and not (ends_a_term and touches(atoms[at - 1], atoms[at]))


def _is_exponent(atoms: Sequence[Atom], found: re.Match[str]) -> bool:
    """`2e - 3`, with its spaces, is about Euler's number. Nobody writes `1e` for that."""
    marker = found["exponent"]
    return found["plain"] == "1" or marker[1] not in "+-" or _stand_together(atoms[found.end("plain") : found.end()])


def _numeral(atoms: Sequence[Atom], outline: str, following: str, has_another_e: bool) -> Atom:
    span = between(atoms[0].span, atoms[-1].span)
    if len(outline) > MAX_DIGITS:
        raise SourceError(span, f"this number has more than {MAX_DIGITS:,} digits, which is the limit")

    def doubt(first: str, second: str, fix: str) -> Atom:
        return Atom("unread", f"this has two readings, {first} and {second}: {fix}", span)

    digits, _, exponent = outline.replace("g", _inside(atoms[-1]) if "g" in outline else "").lower().partition("e")
    if digits == "1" and following.lower() == "e^":
        return doubt("a power of 10", "one of Euler's number", "write `10^{…}` or `e^{…}`")
    if re.fullmatch(r"[1-9]\d{0,2};(?!000)\d{3}", digits):
        return doubt(digits.replace(";", "."), digits.replace(";", ""), "write one of these")
    if re.fullmatch(r"\d+;(?!000$)\d+|0;000", digits):
        digits = digits.replace(";", ".")
    digits = re.sub("[,;~]", "", digits)
    if exponent:
        # `1e-3`, `2.5e-3` and `5e-4` are powers of ten to everyone, but `2e-1` is also what an integral comes to.
        may_be_eulers = r"[-+][1-9]\d*" if has_another_e else r"\+[1-9]\d*|-[12]"
        if digits != "1" and "." not in digits and re.fullmatch(may_be_eulers, exponent) and "g" not in outline:
            fix = f"write `{digits} \\cdot 10^{{{exponent}}}`, or leave spaces around the sign"
            return doubt("a power of ten", f"`{digits}*e {exponent[0]} {exponent[1:]}`", fix)
        if abs(int(exponent)) > MAX_DIGITS:
            raise SourceError(span, f"this number has more than {MAX_DIGITS:,} digits, which is the limit")
        digits = format(Decimal(f"{digits}e{exponent}"), "f")
    return replace(atoms[0], kind="number", text=digits, span=span)
