"""Marks and formulas, set in a Markdown or TeX document."""

import re

from tests.language.reading.typing_habits import as_typed
from tests.language.reading.variables import declarations

TEX_DISPLAYS = (r"\[ %s \]", "\\begin{equation}\n%s\n\\end{equation}", r"\begin{equation*}%s\end{equation*}", "$$%s$$")
MARKDOWN_DISPLAYS = (
    "$$%s$$",
    "$$\n%s\n$$",
    "\\[\n%s\n\\]",
    "```math\n%s\n```",
    "$$\\begin{equation}%s\\end{equation}$$",
    "```{math}\n%s\n```",
    "$$\n%s\n$$ {#eq-one}",
)
PROSE = ("We have", "It follows for the number $a$ that", "Then:")
UNMARKED = "1 + 1 = 3"


def document(author, marked):
    """The file's name and text. `marked` holds a mark for each formula; a formula may be None."""
    blocks = [_block(author, mark, formula) for mark, formula in marked]
    if author.one_in(6):
        blocks.insert(author.pick(0, len(blocks)), (r"\[ %s \]" if author.in_tex else "$$%s$$") % UNMARKED)
    body = "\n\n".join([_comment(author, f"given {declarations(author.used)}"), *blocks])
    preamble = list(author.macros.definitions.values())
    if not author.in_tex:
        return "notes.md", "".join(f"$${line}$$\n\n" for line in preamble) + body + "\n"
    if author.dialect == "physics":
        preamble.append(r"\usepackage{physics}")
    if author.one_in(2):
        preamble.insert(0, "\\documentclass{article}\n\\usepackage{amsmath,amssymb,mathtools,bm}")
        body = f"\\begin{{document}}\n{body}\n\\end{{document}}"
    return "notes.tex", "\n".join([*preamble, body, ""])


def _comment(author, text):
    return f"% verify: {text}" if author.in_tex else f"<!-- verify: {text} -->"


def _block(author, mark, formula):
    if formula is None:
        return _comment(author, mark)
    latex = as_typed(author, formula.latex).strip()
    if formula.may_be_inline and mark == "assume" and not re.search(r"[$\n]", latex) and author.one_in(8):
        return _comment(author, f"assume ${latex}$")
    if formula.is_environment:
        form = "%s" if author.in_tex else author.pick("%s", "$$\n%s\n$$")
    elif formula.may_be_inline and "$" not in latex and author.one_in(8):
        form = author.pick("$%s$", r"\(%s\)" if author.in_tex else "$%s$")
    else:
        form = author.mostly(*(TEX_DISPLAYS if author.in_tex else MARKDOWN_DISPLAYS), odds=1)
    if author.in_tex and form == "$$%s$$" and re.search(r"\\tag|\{split\}", latex):  # amsmath needs its own display
        form = TEX_DISPLAYS[0]
    if author.in_tex and author.dialect == "macros" and "equation}" in form and author.one_in(2):
        author.macros.definitions["be"] = r"\newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}}"
        form = "\\be %s \\ee"
    if author.in_tex and "\\\\\n" in latex and author.one_in(6):
        latex = latex.replace("\\\\\n", "\\\\ % + 1\n% &= 0 \\\\\n", 1)
    gap = author.mostly("\n", "\n\n", f"\n\n{author.pick(*PROSE)}\n\n")
    return _comment(author, mark) + gap + form % latex
