"""Whatever a document holds, reading it gives pieces or errors: no crash, and no mark lost."""

import random
from dataclasses import replace

import pytest

from verify.documents.model import Fault, Mark
from verify.language.files.modules import Loader
from verify.report.page.document import fragment
from verify.run.results import FileResult, Results

MARKS = ["\n% verify: check\n", "\n<!-- verify: check -->\n"]
COMMON = [
    "$",
    "$$",
    "\\[",
    "\\]",
    "{",
    "}",
    "[",
    "]",
    "1",
    "=",
    "x",
    " ",
    "\n",
    "\n\n",
    "#1",
    "#",
    "%",
    "\\",
    "*",
    "\\a",
    "\\b",
]
TEX = (
    r"\def \edef \let \newcommand \newenvironment \NewDocumentCommand \DeclarePairedDelimiterX \newif \ifa \iftrue "
    r"\iffalse \ifx \ifnum \ifcase \or \else \fi \unless \ifthenelse \boolean \csname \endcsname \expandafter \global "
    r"\begin \end {equation} {a} {comment} {document} \input \usepackage \documentclass \catcode` \makeatletter \@for "
    r"\@ifnextchar \foreach \endinput \text \section \begingroup \endgroup \AtBeginDocument \iftoggle \noexpand "
    r"\string \import \ProcessOptions \DeclareOption \NewEnviron \ensuremath \mathchoice \setbox \ExplSyntaxOn "
    r"{m} {e{^}O{#2}} \AddToHook \aftergroup \csappto &"
)
MARKDOWN = r"> - 1. ::: {math} {.hidden} <!-- --> <div> </div> <script> </script> macros: %% [^1]: !!! --- \def {% %}"


@pytest.mark.parametrize(("name", "signs"), [("a.tex", TEX), ("a.md", MARKDOWN)], ids=["tex", "markdown"])
def test_random_signs(name, signs, count=400):
    for seed in range(count):
        chance = random.Random(seed)
        text = "".join(chance.choices([*COMMON, *COMMON, *MARKS, *signs.split()], k=chance.randint(1, 60)))
        module = Loader().load_text(text, name)
        fragment([replace(module, claims=())], Results((FileResult(name, text),)), None)
        seen = {piece.page.row(piece.start) for piece in module.document.pieces if isinstance(piece, Mark | Fault)}
        lines = text.split("\n")
        marked = {row for row, line in enumerate(lines) if f"\n{line}\n" in MARKS}
        assert marked <= seen, text
        assert len(module.claims) + len(module.errors) >= bool(marked), text
