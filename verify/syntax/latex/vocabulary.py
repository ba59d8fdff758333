"""What each macro and character of a formula is. docs/latex.md lists those that have a meaning."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import Any

from verify.syntax.greek import GREEK


def _each(macros: str, meaning: str) -> dict[str, str]:
    return {f"\\{name}": meaning for name in macros.split()}


FONTS = {
    **_each("mathbf boldsymbol bm pmb bold symbf mathbfit symbfit symbfup vb vec overrightarrow underline", "bold"),
    **_each("mathrm mathsf mathtt mathup symup symsf", "upright"),
    **_each("mathit mathnormal symit", ""),
    **_each("mathcal mathscr mathfrak symcal", "script"),
    **_each("mathbb Bbb mathds mathbbm symbb", "blackboard"),
}
FONT_SWITCHES = {**_each("bf boldmath", "bold"), **_each("rm sf tt", "upright"), "\\it": "", "\\cal": "script"}
TEXTS = {**_each("text textrm textnormal textup textsf texttt mbox hbox", "upright"), "\\textbf": "bold"}
TEXTS |= _each("textit emph", "")
ACCENTS = {
    **_each("hat widehat", "hat"),
    **_each("bar overline widebar", "bar"),
    **_each("tilde widetilde", "tilde"),
    **_each("overleftarrow", "back"),
    **{f"\\{name}": name for name in ("dot", "ddot", "check", "breve")},
}
FRACTIONS = frozenset(_each("frac dfrac tfrac cfrac nicefrac sfrac", ""))
BINOMIALS = frozenset(_each("binom dbinom tbinom", ""))
# These show their argument unchanged.
WRAPPERS = frozenset(_each("boxed mathop mathrel mathbin mathord ensuremath smash mathclap lefteqn shoveleft", ""))
WRAPPERS |= frozenset(_each("shoveright mathopen mathclose cancel bcancel xcancel", ""))
BRACES = frozenset(_each("underbrace overbrace underbracket overbracket", ""))
# These and their argument say nothing about the mathematics.
INVISIBLE = frozenset(_each("label tag phantom hphantom vphantom color vspace require textcircled eqref ref", ""))
IGNORED = frozenset(
    _each(
        "limits nolimits displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag ! negthinspace hline "
        "allowbreak nobreak displaybreak strut mathstrut relax qed qedhere tiny scriptsize footnotesize small "
        "normalsize large Large LARGE huge Huge middle bigm Bigm biggm Biggm protect",
        "",
    )
)
SIZES = {
    **_each("left mleft bigl Bigl biggl Biggl", "left"),
    **_each("right mright bigr Bigr biggr Biggr", "right"),
    **_each("big Big bigg Bigg", ""),
}
DIRECTED_BARS = {**_each("lvert lVert", "left"), **_each("rvert rVert", "right")}
THIN_SPACES = frozenset((*_each(", : ; > space thinspace medspace thickspace enspace", ""), "\\ ", "~"))
WIDE_SPACES = frozenset(_each("quad qquad hfill", ""))
ROW_ENDS = frozenset(_each("\\ cr newline", ""))
# Macros that print their own name upright.
WORDS = frozenset(
    _each(
        "log ln lg exp min max sup inf lim limsup liminf arg argmin argmax det dim ker deg gcd Pr sin cos tan cot sec "
        "csc sinh cosh tanh coth arcsin arccos arctan tr Tr trace rank diag sgn",
        "",
    )
)
# Macros that KaTeX or a common package provides, as what they stand for. The author's own come first.
PROVIDED = {
    "\\norm": r"\left\|#1\right\|",
    "\\abs": r"\left|#1\right|",
    "\\R": r"\mathbb{R}",
    "\\Reals": r"\mathbb{R}",
    "\\N": r"\mathbb{N}",
    "\\Z": r"\mathbb{Z}",
    "\\dd": r"\mathrm{d}",
}

MATRICES = frozenset(("matrix", "pmatrix", "bmatrix", "smallmatrix", "psmallmatrix", "bsmallmatrix"))
CASES = frozenset(("cases", "dcases"))
ROWS = frozenset(
    ("aligned", "align", "alignat", "alignedat", "flalign", "split", "eqnarray", "gather", "gathered", "multline")
    + ("multlined", "equation", "displaymath", "math", "subequations", "IEEEeqnarray", "dmath", "array", "subarray")
)
TAKE_COLUMNS = frozenset(("alignat", "alignedat", "array", "subarray", "IEEEeqnarray"))

_CHARACTERS = {
    **_each("ne", "≠"), **_each("lt", "<"), **_each("gt", ">"), **_each("cdotp centerdot", "·"), **_each("neg", "¬"),
    **_each("land", "∧"), **_each("lor", "∨"), **_each("implies", "⇒"), **_each("iff", "⇔"), **_each("gets", "←"),
    **_each("coloneqq coloneq defeq", "≔"), **_each("eqqcolon", "≕"), **_each("colon", ":"), **_each("bot", "⊥"),
    **_each("| Vert lVert rVert parallel", "‖"), **_each("lbrack", "["), **_each("rbrack", "]"), **_each("*", "*"),
    **_each("backslash", "∖"), **_each("dotsm dotsi dotso", "…"), **_each("triangle", "Δ"), **_each("Re", "ℝ"),
    **_each("_", "_"), **_each("%", "%"), **_each("#", "♯"), **_each("&", "∧"), **_each("mid", "∣"),
}  # fmt: skip
_VARIANTS = {"\\varepsilon": "varepsilon", "\\varphi": "varphi"}
_SAME = {
    "−": "-", "–": "-", "⋅": "·", "∙": "·", "•": "·", "∗": "*", "÷": "/", "⩽": "≤", "≦": "≤", "⩾": "≥", "≧": "≥",
    "∥": "‖", "⊺": "⊤", "′": "'", "’": "'", "⋯": "…", "⋮": "…", "⋱": "…", "⟹": "⇒", "⟺": "⇔", "⟶": "→", "⊂": "⊆",
    "。": ".", "、": ",", "▽": "∇", "▿": "∇", "〈": "⟨", "〉": "⟩", "≜": "≔", "★": "⋆", "▪": "∎", "□": "∎",
}  # fmt: skip
_KINDS = {
    "sign": "+-±∓",
    "times": "·×*/⊙∘⊗∪∩∖⊕⋆@",
    "relation": "=≠<≤>≥∈∉⊆≔≕≡≈∼≃≅∝≐≻≽⪰≺≼⪯≪≫→←↦⊃⊇∋⊥⟂↔⟵⇐⟸≲≳↑↓",
    "open": "([{⟨⌊⌈",
    "close": ")]}⟩⌋⌉",
    "bar": "|‖",
    "separator": ",;:∣⇒⇔∧∨∀∃∴∵",
    "operator": "∑∏∫∬∭∮⋃⋂∇∂¬",
    "mark": "⊤†'!",
    "stop": ".∎",
}
_KIND_OF = {character: kind for kind, characters in _KINDS.items() for character in characters}
_MEANINGS = {"≠": "!=", "≤": "<=", "≥": ">=", "∈": "in", "∉": "not in", "⊆": "subset", "≔": ":=", "≕": "=:"}
_MEANINGS |= {"⇒": "implies", "⇔": "iff", "∧": "and", "∨": "or", "∀": "forall", "∃": "exists", "∴": "so", "∣": "|"}
_MEANINGS |= {"∑": "sum", "∏": "prod"}
_BLACKBOARD = {"ℝ": "R", "ℕ": "N", "ℤ": "Z"}


def classify(spelling: str) -> tuple[str, str, str] | None:
    """The kind, the text and the font of a token that takes no argument. None for an unknown macro."""
    if spelling in _VARIANTS:
        return "letter", _VARIANTS[spelling], ""
    character = _character(spelling) if spelling.startswith("\\") else spelling
    if character is None:
        return None
    if character in _BLACKBOARD:
        return "letter", _BLACKBOARD[character], "blackboard"
    if character not in GREEK and unicodedata.decomposition(character).startswith(("<wide>", "<font>")):
        character = unicodedata.normalize("NFKC", character)
    character = _SAME.get(character, character)
    if character in GREEK or (character.isascii() and character.isalpha()):
        return "letter", GREEK.get(character, character), ""
    if character in "0123456789":
        return "digit", character, ""
    kind = _KIND_OF.get(character, "text" if unicodedata.category(character) == "Lo" else "symbol")
    return kind, _MEANINGS.get(character, character), ""


def _character(macro: str) -> str | None:
    if macro in _CHARACTERS:
        return _CHARACTERS[macro]
    name = macro[1:]
    for prefix in ("up", "var"):  # other cuts of the same Greek letter: \upalpha, \varSigma
        if (rest := name.removeprefix(prefix)) in GREEK.values() and (prefix == "up" or rest[0].isupper()):
            name = rest
    shown = getattr(_symbols().get_macro_spec(name), "simplify_repl", None)
    return shown if isinstance(shown, str) and len(shown) == 1 else None


@cache
def _symbols() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
