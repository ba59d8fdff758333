"""What LaTeX's commands print in a formula, and of which of TeX's classes each sign is."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from functools import cache
from typing import Literal

from latex2mathml.symbols_parser import convert_symbol

from verify.documents.tex.known import commands, words

Kind = Literal["ord", "op", "bin", "rel", "open", "close", "punct", "inner", "space"]

_SIGNS = {
    "\\sim": "∼",
    "\\ast": "∗",
    "\\cdot": "⋅",
    "\\exist": "∃",
    "\\*": "∗",
    "\\E": "𝔼",
    "-": "−",
    "*": "∗",
    "\\{": "{",
    "\\}": "}",
    "\\|": "‖",
    "\\backslash": "\\",
    "\\setminus": "∖",
    "\\colon": ":",
    "\\infin": "∞",
    "\\coloneqq": "≔",
    "\\eqqcolon": "≕",
    "\\implies": "⟹",
    "\\impliedby": "⟸",
    "\\iff": "⟺",
    "\\varnothing": "∅",
    "\\triangle": "△",
    "\\square": "□",
    "\\Box": "□",
    "\\blacksquare": "■",
    "\\perp": "⊥",
    "\\bullet": "∙",
    "\\vcentcolon": ":",
    "\\part": "∂",
    "\\empty": "∅",
    "\\dag": "†",
    "\\hdots": "…",
    "\\preceq": "⪯",
    "\\succeq": "⪰",
    "\\star": "⋆",
    "\\intercal": "⊺",
    "\\hbar": "ℏ",
    "\\rarr": "→",
    "\\larr": "←",
    **{f"\\{sign}": sign for sign in "%&#$_"},
}
_CLASSES: dict[Kind, str] = {
    "op": "∑∏∐∫∬∭∮⋀⋁⋂⋃⨀⨁⨂⨄⨆",
    "bin": "+−±∓×÷⋅·∗⋆∘∙∧∨∩∪∖⊕⊖⊗⊘⊙⊎⊓⊔⋄≀",
    "open": "([{⟨⌊⌈⟦",
    "close": ")]}⟩⌋⌉⟧!?",
    "punct": ",;",
    "inner": "…⋯⋱",
    "ord": "∀∁∂∃∄∅∆∇∞∠∡⊤⊺⋮√",
    "rel": "=<>:",
}
_KINDS = {sign: kind for kind, signs in _CLASSES.items() for sign in signs}
_BY_NAME: dict[str, Kind] = {
    **dict.fromkeys(commands("lvert lVert"), "open"),
    **dict.fromkeys(commands("rvert rVert"), "close"),
    "\\bot": "ord",
    "\\colon": "punct",
}
_RELATIONS = ((0x2190, 0x22FF), (0x27F0, 0x27FF), (0x2A66, 0x2AFF))

WITH_LIMITS = words("lim limsup liminf min max sup inf det gcd Pr argmin argmax arginf argsup minimize maximize")
FUNCTIONS = commands(
    """lim limsup liminf min max sup inf det gcd Pr log ln lg exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh
    tanh coth arg dim ker deg hom"""
)
# In eighteenths of an em.
SPACES = {
    "\\,": 3,
    "\\thinspace": 3,
    "\\:": 4,
    "\\>": 4,
    "\\medspace": 4,
    "\\;": 5,
    "\\thickspace": 5,
    "\\!": 0,
    "\\ ": 6,
    "~": 6,
    "\\space": 6,
    "\\enspace": 9,
    "\\quad": 18,
    "\\qquad": 36,
    "\\hfill": 18,
    "&": 0,
}
ACCENTS = {
    "\\hat": "ˆ",
    "\\tilde": "˜",
    "\\bar": "¯",
    "\\dot": "˙",
    "\\ddot": "¨",
    "\\check": "ˇ",
    "\\breve": "˘",
    "\\acute": "´",
    "\\grave": "`",
    "\\mathring": "˚",
    "\\vec": "→",
}
WIDE_ACCENTS = {"\\widehat": "\u0302", "\\widetilde": "˜", "\\overrightarrow": "→", "\\overleftarrow": "←"}
ARROWS = {"\\xrightarrow": "→", "\\xleftarrow": "←", "\\xRightarrow": "⇒", "\\xlongequal": "=", "\\xmapsto": "↦"}
SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}
FENCES = {
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
    "cases": "{.",
    "dcases": "{.",
    "rcases": ".}",
}
# By the words that Unicode has for each alphabet. "UPRIGHT" is the plain one.
FONTS = {
    **dict.fromkeys(commands("mathbf bf"), "BOLD"),
    **dict.fromkeys(commands("boldsymbol bm pmb bold mathbfit symbf"), "BOLD ITALIC"),
    **dict.fromkeys(commands("mathbb mathbbm mathds Bbb"), "DOUBLE-STRUCK"),
    **dict.fromkeys(commands("mathcal mathscr cal"), "SCRIPT"),
    **dict.fromkeys(commands("mathrm rm mathup"), "UPRIGHT"),
    **dict.fromkeys(commands("mathit it mathnormal"), ""),
    **dict.fromkeys(commands("mathsf sf"), "SANS-SERIF"),
    **dict.fromkeys(commands("mathtt tt"), "MONOSPACE"),
    "\\mathfrak": "FRAKTUR",
}
SWITCHES = commands("bf rm it sf tt cal")
_VARIANTS = {"ϵ": "EPSILON SYMBOL", "ϕ": "PHI SYMBOL", "ϑ": "THETA SYMBOL", "∇": "NABLA"}


@cache
def sign_of(text: str) -> tuple[str, Kind] | None:
    """None for a command that prints no single sign."""
    if text.startswith("\\var") and text[4:5].isupper():
        text = f"\\{text[4:]}"
    sign = _SIGNS.get(text) or (text if len(text) == 1 else "")
    if not sign:
        code = convert_symbol(text)
        if code is None:
            return None
        sign = chr(int(code, 16))
    is_a_relation = any(first <= ord(sign) <= last for first, last in _RELATIONS)
    return sign, _BY_NAME.get(text) or _KINDS.get(sign) or ("rel" if is_a_relation else "ord")


@cache
def in_font(letter: str, font: str) -> str:
    """Browsers know no `mathvariant` but the plain one, so each alphabet has characters of its own."""
    name = _VARIANTS.get(letter) or unicodedata.name(letter, "")
    for word in ("LATIN ", "GREEK ", "LETTER "):
        name = name.replace(word, "")
    older = font.replace("FRAKTUR", "BLACK-LETTER")  # ℝ, ℒ and some more were in Unicode before the others
    for each in (f"MATHEMATICAL {font} {name}", f"{older} {name}", f"MATHEMATICAL {font.split()[0]} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(each)
    return letter
