"""What the commands of LaTeX's running text print, or leave out."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from verify.documents.tex.known import commands, words
from verify.language.latex.parsing.vocabulary import text_symbols

# To a class of the style sheet: for an argument, and for the rest of a group.
STYLES = {
    **dict.fromkeys(commands("emph"), "stress"),
    **dict.fromkeys(commands("textit textsl"), "italic"),
    **dict.fromkeys(commands("textbf alert"), "bold"),
    **dict.fromkeys(commands("textrm textup textnormal"), "upright"),
    **dict.fromkeys(commands("underline uline ul"), "underline"),
    **dict.fromkeys(commands("sout st"), "struck"),
    "\\texttt": "typed",
    "\\textsc": "capitals",
    "\\textsuperscript": "raised",
    "\\textsubscript": "lowered",
}
SWITCHES = {
    "\\em": "stress",
    "\\it": "italic",
    "\\itshape": "italic",
    "\\sl": "italic",
    "\\bf": "bold",
    "\\bfseries": "bold",
    "\\tt": "typed",
    "\\ttfamily": "typed",
    "\\sc": "capitals",
    "\\scshape": "capitals",
}
ACCENTS = {
    f"\\{name}": chr(0x300 + offset)
    for name, offset in zip("`'^~=u.\"rHvdck", (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 35, 39, 40), strict=True)
}
# How many arguments in braces each takes that are not printed. What follows them is.
UNPRINTED = {
    **dict.fromkeys(
        commands(
            """noindent indent centering raggedright raggedleft newpage clearpage cleardoublepage pagebreak nopagebreak
            smallskip medskip bigskip vfill hfill hfil null tiny scriptsize footnotesize small normalsize large Large
            LARGE huge Huge rm sf rmfamily sffamily upshape mdseries normalfont selectfont boldmath unboldmath sloppy
            allowdisplaybreaks displaybreak pause qedhere unskip nobreak allowbreak linebreak tableofcontents
            listoffigures listoftables frontmatter mainmatter backmatter onecolumn twocolumn hline toprule midrule
            bottomrule addlinespace printbibliography printindex phantomsection newblock footnotemark onslide titlepage
            FloatBarrier hrule hrulefill dotfill balance printanswers endhead endfirsthead endfoot strut linewidth
            textwidth columnwidth baselineskip parindent parskip singlespacing onehalfspacing doublespacing minitoc
            SetAlgoLined DontPrintSemicolon"""
        ),
        0,
    ),
    **dict.fromkeys(
        commands(
            """vspace hspace color textcolor colorbox pagestyle thispagestyle pagenumbering bibliographystyle nocite
            cline cmidrule theoremstyle graphicspath parbox scalebox raisebox rotatebox rowcolor cellcolor hypertarget
            hyperlink enlargethispage linespread markright captionsetup tikzset lstset setlist usetikzlibrary thanks
            addbibresource noalign multirow lhead rhead chead lfoot rfoot cfoot fancyhead fancyfoot geometry"""
        ),
        1,
    ),
    **dict.fromkeys(
        commands("setlength addtolength resizebox rule markboth fontsize fcolorbox addtocontents pdfbookmark"), 2
    ),
    **dict.fromkeys(commands("addcontentsline definecolor crefname Crefname"), 3),
}
BOXES = commands("makebox framebox hbox vbox subfloat subfigure hyperref")  # their options are not printed
WITH_A_LENGTH = commands("vskip hskip kern itemsep parindent parskip baselineskip")
LENGTH = re.compile(r"\s*=?\s*-?[\d.]+\s*(?:pt|em|ex|mm|cm|in)?")
# The same for environments.
UNPRINTED_AT_THE_START = {
    **dict.fromkeys(words("minipage subfigure subtable multicols spacing thebibliography column adjustbox CJK"), 1),
    **dict.fromkeys(words("wrapfigure wraptable adjustwidth list"), 2),
    **dict.fromkeys(words("tabular longtable tabu"), 1),
    **dict.fromkeys(words("tabularx tabulary"), 2),
}
PICTURES = words("tikzpicture picture pspicture axis tikzcd forest circuitikz")
# Of the packages for algorithms: each starts a line with its first words, and ends its argument with the second.
STATEMENTS = {
    ";": ("", ""),
    "state": ("", ""),
    "statex": ("", ""),
    "require": ("Require:", ""),
    "ensure": ("Ensure:", ""),
    "for": ("for", "do"),
    "forall": ("for all", "do"),
    "while": ("while", "do"),
    "if": ("if", "then"),
    "elsif": ("else if", "then"),
    "else": ("else", ""),
    "repeat": ("repeat", ""),
    "until": ("until", ""),
    **{f"end{word}": (f"end {word}", "") for word in ("for", "while", "if", "function", "procedure")},
    "function": ("function", ""),
    "procedure": ("procedure", ""),
    "input": ("Input:", ""),
    "return": ("return", ""),
    "output": ("Output:", ""),
    "kwin": ("Input:", ""),
    "kwout": ("Output:", ""),
}

_CHARACTERS = {
    **{f"\\{sign}": sign for sign in "%&#$_{}"},
    **dict.fromkeys(commands("and And AND"), "\u2003\u2003"),
    "\\LaTeX": "LaTeX",
    "\\TeX": "TeX",
    "\\S": "§",
    "\\P": "¶",
    "\\quad": "\u2003",
    "\\qquad": "\u2003\u2003",
    "\\;": " ",
    "\\:": " ",
    "\\!": "",
    "\\enskip": "\u2002",
    "\\qed": " ∎",
    "\\slash": "/",
    "\\today": "",
    "\\Comment": " ▹ ",
    "\\COMMENT": " ▹ ",
    "\\TO": "to",
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "~": "\u00a0"}
_LIGATURE = re.compile("|".join(_LIGATURES))


@cache
def character(command: str) -> str | None:
    """What a command without arguments prints, if that is known."""
    if command in _CHARACTERS or not command.startswith("\\"):
        return _CHARACTERS.get(command)
    printed = getattr(text_symbols().get_macro_spec(command[1:]), "simplify_repl", None)
    return printed if isinstance(printed, str) and printed and "%" not in printed else None


def with_ligatures(text: str) -> str:
    return _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)


def accented(command: str, letters: str) -> str:
    return unicodedata.normalize("NFC", letters[:1].replace("ı", "i") + ACCENTS[command]) + letters[1:]
