"""The formulas of the author's prose as MathML. They are only shown: what is checked is typeset from the typed tree."""

from __future__ import annotations

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from verify.documents.model import Formula
from verify.documents.source import SourceError
from verify.documents.tex.formulas import expand
from verify.documents.tex.known import words
from verify.report.markup import tag

LONGEST_FORMULA = 5_000
_ELEMENTS = words(
    "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle msub msup msubsup munder mover munderover mtable mtr mtd"
)
_ATTRIBUTES = words("display displaystyle mathvariant stretchy fence form accent linethickness columnalign")
# What the converter does not know, in terms that it does.
_RESPELLINGS = (
    (re.compile(r"\\(begin|end)\{(aligned|split|eqnarray\*?|align|gather\*?)\}"), r"\\\1{align*}"),
    (re.compile(r"\\label\{[^{}]*\}|\\nonumber|\\notag|\\(begin|end)\{equation\*?\}"), ""),
    (re.compile(r"&\s*([=<>]|\\[lg]eq?\b)\s*&"), r"&\1"),
    (re.compile(r"(?<!\\)\|\|"), r"\\|"),
)
_COMMENT = re.compile(r"(?<!\\)%.*|<!--.*?-->")
_PHANTOM = re.compile(r"\\[hv]?phantom(?![A-Za-z])\s*")


def typeset_latex(formula: Formula) -> Markup:
    """A formula that cannot be typeset is shown as it was written."""
    display = formula.kind == "display"
    try:
        signs = (token.text for token in expand(formula.text, formula.span, formula.macros.trusted()))
        plain = "".join(f"{sign} " if sign[1:].isalpha() else sign for sign in signs)
        plain = _printed(re.sub(r"(\\[A-Za-z]+) (?![A-Za-z])", r"\1", plain))
        typeset = tag("code", plain)
    except SourceError:
        plain, typeset = "", tag("code", _printed(formula.text))
    for pattern, replacement in _RESPELLINGS:
        plain = pattern.sub(replacement, plain)
    if 0 < len(plain) <= LONGEST_FORMULA:
        with suppress(Exception):  # the converter's errors have no common class
            typeset = _rebuilt(convert_to_element(plain, display="block" if display else "inline"))
    return tag("span", typeset, class_="display") if display else typeset


def _printed(tex: str) -> str:
    """Without comments, and with an empty group for each phantom, whose text would stay in the page's source."""
    tex = _COMMENT.sub("", tex)
    while phantom := _PHANTOM.search(tex):
        depth, end = 0, len(tex)
        for sign in re.compile(r"\\[A-Za-z]+|\\?.", re.S).finditer(tex, phantom.end()):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if depth <= 0:
                end = sign.end()
                break
        tex = f"{tex[: phantom.start()]}{{}}{tex[end:]}"
    return tex


def _rebuilt(element: Element) -> Markup:
    """With only the elements and attributes that draw mathematics: `\\href` and `\\style` would pass others."""
    text = html.unescape(element.text or "")
    if element.get("mathvariant") == "double-struck" and text in tuple("CNQRZ"):
        text = unicodedata.lookup(f"DOUBLE-STRUCK CAPITAL {text}")
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if element.tag == "mspace":
        attributes["width"] = "0.3em"
    name = "mo" if text in ("⪰", "⪯") else element.tag  # the converter takes these for letters, and does not space them
    return tag(name if name in _ELEMENTS else "mrow", text, map(_rebuilt, element), **attributes)
