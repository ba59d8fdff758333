"""Compares the formulas that the TeX reader finds in seeded random projects with those that pdflatex typesets.

Each project has a class option, a package, chapters, and some 150 definitions, groups and conditionals between its
formulas. A formula is made of letters and ends in a comma, so pdflatex's `\\showoutput` gives what it came to.

    python benchmarks/against_tex.py [--projects N] [--seed S]
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from verify.documents.model import Formula
from verify.documents.shelf import Shelf
from verify.documents.source import SourceError
from verify.documents.tex.formulas import expand
from verify.language.terms.locate import resolve_use

# Every definition of a name takes the same arguments, and uses only earlier names, so each project compiles.
KINDS = ["plain"] * 6 + ["one", "two", "optional", "delimited", "starred", "xparse"] * 2
NAMES = [f"\\m{letter}" for letter in "ABCDEFGHIJKLMNOPQR"]
COUNTS = {"plain": 0, "one": 1, "two": 2, "optional": 2, "delimited": 2, "starred": 1, "xparse": 3}
LETTERS = "abcdefghkmnpqrstuvwxyz"
SWITCHES = ("one", "two")
PREAMBLE = r"""\documentclass[%s]{article}
\usepackage{amsmath,etoolbox,ifthen,xparse,environ,comment,import,subfiles,pgffor}
\showoutput \showboxdepth=99 \showboxbreadth=9999 \pagestyle{empty}
\newif\ifone \newif\iftwo \newtoggle{one}\newtoggle{two}\newboolean{bone}\newboolean{btwo}
\def\level{0}\def\mode{a}\def\modea{a}
\newcommand{\be}{\begin{equation*}}\newcommand{\ee}{\end{equation*}}
\newcommand{\al}[1]{\begin{align*}\relax#1\end{align*}}\newcommand{\drop}[1]{}\newcommand{\keep}[1]{#1}
\newenvironment{shown}{\[}{\]}\NewEnviron{gathering}{\begin{gather*}\relax\BODY\end{gather*}}\excludecomment{secret}
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.files: dict[str, str] = {}

    def project(self) -> dict[str, str]:
        pick = self.chance.choice
        first = "".join(self.definition(rank, "\\def") for rank in range(len(NAMES)))
        options = "".join(rf"\DeclareOption{{{name}}}{{\{name}true}}" for name in SWITCHES)
        at_end = rf"\AtEndOfPackage{{{self.simple()}}}"
        self.files["own.sty"] = rf"\ProvidesPackage{{own}}{options}\ProcessOptions\relax{at_end}{self.silent(4)}"
        later = rf"\AtBeginDocument{{{self.simple()}}}"
        preamble = rf"{first}\usepackage[{pick(['', *SWITCHES])}]{{own}}{later}{self.silent(6)}"
        body = self.statements(60, 3, "", True)
        start = PREAMBLE % pick(["", *SWITCHES])
        return {**self.files, "main.tex": f"{start}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n$a,$"}

    def term(self, below: int, depth: int, parameters: int = 0) -> str:
        parts = [self.factor(below, depth, parameters) for _ in range(self.chance.randint(1, 2))]
        return self.chance.choice(["", " "]).join(parts)

    def factor(self, below: int, depth: int, parameters: int) -> str:
        pick, roll = self.chance.choice, self.chance.random()
        if parameters and roll < 0.4:
            return f"#{self.chance.randint(1, parameters)}"
        if not below or not depth or roll > 0.8:
            return pick(LETTERS)
        rank = self.chance.randrange(below)
        a, b, c = (self.term(below, depth - 1, parameters) for _ in range(3))
        if roll > 0.72 and below > 6:
            return self.choice(a, b, is_decidable=True)
        name, letter = NAMES[rank], pick(LETTERS)
        return pick(
            {
                "plain": [f"{name} ", f"{name}{{}}", rf"\csname {name[1:]}\endcsname "],
                "one": [f"{name}{{{a}}}", f"{name} {letter}", f"{name} %\n {{{a}}}"],
                "two": [f"{name}{{{a}}}{{{b}}}", f"{name} {letter} {{{b}}}"],
                "optional": [f"{name}{{{a}}}", f"{name}[{{{a}}}]{{{b}}}", f"{name} [{letter}] {letter}"],
                "delimited": [f"{name}({{{a}}};{{{b}}})", f"{name}({letter} {letter};)"],
                "starred": [f"{name}{{{a}}}", f"{name}*{{{a}}}"],
                "xparse": [f"{name}{{{a}}}", f"{name}*[{{{a}}}]{{{b}}}", f"{name}[{letter}]{{{c}}}"],
            }[KINDS[rank]]
        )

    def definition(self, rank: int, command: str = "") -> str:
        pick, name, kind = self.chance.choice, NAMES[rank], KINDS[rank]
        body, default = self.term(rank, 1, COUNTS[kind]), pick(LETTERS)
        pattern = "(#1;#2)" if kind == "delimited" else "".join(f"#{n + 1}" for n in range(COUNTS[kind]))
        primitive = command or pick([r"\def", r"\gdef", r"\global\def", r"\long\def", r"\global\long\def"])
        latex = pick([r"\renewcommand", r"\renewcommand*", r"\providecommand"])
        if kind == "starred":
            yes, no = (each.replace("#1", "#2") for each in (body, self.term(rank, 1, 1)))
            return rf"\DeclareDocumentCommand{name}{{s m}}{{\IfBooleanTF{{#1}}{{{yes}}}{{{no}}}}}"
        if kind == "xparse":
            value = pick([r"\IfNoValueTF{#2}{u}{#2}", r"\IfValueT{#2}{#2}"])
            return rf"\DeclareDocumentCommand{{{name}}}{{s o m}}{{\IfBooleanT{{#1}}{{{default}}}{value}#3}}"
        if kind == "optional":
            return (r"\newcommand" if command else latex) + f"{{{name}}}[2][{default}]{{{body}}}"
        forms = [f"{primitive}{name}{pattern}{{{body}}}"]
        if not command:
            forms += [rf"\expandafter\def\csname {name[1:]}\endcsname{pattern}{{{body}}}"]
            same = [NAMES[each] for each in range(rank) if KINDS[each] == kind]
            forms += (
                [pick([r"\let", r"\global\let"]) + name + pick(["", "=", " = "]) + pick(same) + " "] if same else []
            )
            forms += [f"{latex}{{{name}}}[{COUNTS[kind]}]{{{body}}}"] * 2 if kind != "delimited" else []
        if not command and kind == "plain":
            own = self.chance.choice([name, ""])
            forms += [pick([r"\edef", r"\xdef"]) + f"{name}{{{own} {body}}}", rf"\appto{name}{{{default}}}"]
            forms += [rf"\edef{name}{{\noexpand{NAMES[rank - 1]} {default}}}"] if rank else []
            forms += [rf"\csdef{{{name[1:]}}}{{{body}}}", rf"\preto{name}{{{default}}}"]
        return pick(forms)

    def choice(self, yes: str, no: str, is_decidable: bool) -> str:
        pick, switch = self.chance.choice, self.chance.choice(SWITCHES)
        if not is_decidable:
            test = pick([r"\ifdim\hsize>1pt ", r"\ifnum\value{page}>1 ", r"\ifvmode "])
            return pick([rf"{test}{yes}\else {no}\fi ", rf"\ifthenelse{{\lengthtest{{1pt>2pt}}}}{{{yes}}}{{{no}}}"])
        tests = [
            rf"\if{switch} ",
            rf"\unless\if{switch} ",
            r"\iftrue ",
            r"\iffalse ",
            r"\ifmmode ",
            r"\ifx\mode\modea ",
        ]
        tests += [r"\ifdefined\mA ", r"\ifdefined\nothing ", r"\ifx\nothing\undefined ", r"\ifcsname mB\endcsname "]
        tests += [r"\ifnum\level>0 ", r"\ifnum 1=\level\relax ", r"\ifodd\level\relax ", r"\if a\mode "]
        commands = [rf"\iftoggle{{{switch}}}", rf"\ifbool{{{switch}}}", r"\ifdef{\mA}", r"\ifcsundef{nothing}"]
        commands += [rf"\ifthenelse{{\boolean{{b{switch}}} \OR \NOT \equal{{\mode}}{{a}}}}", r"\ifdefstring{\mode}{b}"]
        commands += [rf"\ifthenelse{{\level<2 \and \(\boolean{{{switch}}}\)}}", r"\ifstrempty{}", r"\ifblank{ a}"]
        return pick(
            [
                rf"{pick(tests)}{yes}\else {no}\fi ",
                rf"{pick(tests)}{yes}\fi ",
                rf"\ifcase\level\relax {yes}\or {no}\else\fi ",
                f"{pick(commands)}{{{yes}}}{{{no}}}",
            ]
        )

    def simple(self) -> str:
        """With no `#`, so that it can stand in another definition."""
        pick, switch, value = self.chance.choice, self.chance.choice(SWITCHES), self.chance.choice(["true", "false"])
        settings = [rf"\{switch}{value} ", rf"\global\{switch}{value} ", rf"\toggle{value}{{{switch}}}"]
        settings += [rf"\setboolean{{b{switch}}}{{{value}}}", rf"\def\level{{{pick('012')}}}"]
        settings += [pick([r"\def", r"\renewcommand", r"\renewcommand*"]) + rf"\mode{{{pick('ab')}}}"]
        return pick(settings) if self.chance.random() < 0.5 else self.definition(self.chance.randrange(6))

    def silent(self, count: int) -> str:
        """What prints nothing."""
        return "\n".join(
            self.chance.choice(
                [self.simple(), self.definition(self.chance.randrange(len(NAMES)))] * 3
                + [self.choice(self.simple(), self.simple(), is_decidable=self.chance.random() < 0.9)]
            )
            for _ in range(count)
        )

    def formula(self) -> str:
        body = self.term(len(NAMES), 2) + ","
        forms = [f"${body}$", rf"\({body}\)", rf"\[{body}\]", f"$${body}$$", rf"\be {body}\ee ", rf"\al{{{body}}}"]
        forms += [rf"\begin{{{name}}}{body}\end{{{name}}}" for name in ("shown", "gathering", "equation*", "math")]
        return self.chance.choice([*forms, rf"\ensuremath{{{body}}}"])

    def statements(self, count: int, depth: int, folder: str, is_outermost: bool = False) -> str:
        return "\n".join(self.statement(depth, folder, is_outermost) for _ in range(count))

    def statement(self, depth: int, folder: str, is_outermost: bool) -> str:
        pick, roll = self.chance.choice, self.chance.random()
        if roll < 0.35 or (roll > 0.7 and not depth):
            return f"Text {self.formula()}"
        if roll <= 0.7:
            return self.silent(1)
        inner, other = (self.statements(self.chance.randint(1, 3), depth - 1, folder) for _ in range(2))
        if roll < 0.8:
            return self.choice(inner + "\n", other + "\n", is_decidable=True)
        if roll < 0.93:
            forms = [
                f"{{{inner}\n}}",
                f"\\begingroup {inner}\n\\endgroup ",
                f"\\begin{{quote}}Text {inner}\n\\end{{quote}}",
            ]
            forms += [f"\\drop{{{inner}\n}}", f"\\keep{{{inner}\n}}", "% " + inner.replace("\n", " ")]
            forms += [rf"\foreach \x in {{1,2}} {{{self.simple()} Text {self.formula()}}}"]
            hidden = [f"\\begin{{{name}}}\n{self.simple()} $a,$\n\\end{{{name}}}\n" for name in ("secret", "verbatim")]
            return "\n" + pick(forms + hidden * is_outermost)
        name = f"part{len(self.files)}"
        self.files[name] = ""  # keeps the number taken
        how = pick(["input", "bare", "subimport", "subfile" if is_outermost else "input"])
        inside = f"{folder}{name}/" if how == "subimport" else folder
        text = self.statements(3, depth - 1, inside) + pick(["\n", "\n\\endinput\n\\gdef\\mA{z}$a,$\n"])
        if how == "subfile":
            kept = text.partition("\\endinput")[0]
            text = f"\\documentclass[main]{{subfiles}}\n\\gdef\\mA{{z}}\n\\begin{{document}}\n{kept}\\end{{document}}\n"
        self.files[f"{inside}{name}.tex"] = text
        return {
            "input": rf"\input{{{name}}}",
            "bare": f"\\input {folder}{name}.tex ",
            "subimport": rf"\subimport{{{name}/}}{{{name}}}",
            "subfile": rf"\subfile{{{name}}}",
        }[how]


def typeset(folder: Path) -> list[str] | None:
    """The letters of each formula, or None if the project does not compile."""
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "-draftmode", "main.tex"]
    unwrapped = {**os.environ, "max_print_line": "10000"}
    if subprocess.run(command, cwd=folder, env=unwrapped, capture_output=True, timeout=120).returncode:
        return None
    log = (folder / "main.log").read_text(encoding="latin-1")
    pages = "".join(re.findall(r"(?s)Completed box being shipped out.*?\n\n", log))
    return "".join(re.findall(r"(?m)^\.+\\OML/cmm/m/it/\S+ (.)", pages)).split(";")[:-1]


def read(folder: Path) -> list[tuple[str | None, bool]]:
    """Each formula's letters, or None if it is refused, and whether the reader is sure that TeX comes to it."""
    (placed,) = Shelf(resolve_use).readings(folder / "main.tex")
    found: list[tuple[str | None, bool]] = []
    for formula in (piece for piece in placed.document.flattened() if isinstance(piece, Formula)):
        try:
            written = " ".join(token.text for token in expand(formula.text, formula.span, formula.macros))
            found.append((re.sub(r"\\(?:begin|end) \{[^}]*\}|[ {},]", "", written), formula.shown))
        except SourceError:
            found.append((None, formula.shown))
    return found


def compare(seed: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in Generator(seed).project().items():
            if text:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_text(text, encoding="utf-8")
        theirs = typeset(folder)
        if theirs is None:
            return Counter(["projects that do not compile"])
        ours = read(folder)
    return tally(ours, theirs)


def tally(ours: list[tuple[str | None, bool]], theirs: list[str]) -> Counter[str]:
    """Both lists must agree in order, but for formulas in a branch that cannot be decided, where a mark is an error."""
    reached = {0}  # how many of theirs may be used up
    for letters, is_sure in ours:
        fits = {
            count + 1 for count in reached if count < len(theirs) and (not is_sure or letters in (None, theirs[count]))
        }
        reached = fits if is_sure else fits | reached
    if len(theirs) not in reached:
        return Counter(["projects that DIFFER"])
    same = sum(is_sure and letters is not None for letters, is_sure in ours)
    return Counter({"projects": 1, "formulas the same": same, "refused": len(theirs) - same})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for seed in range(args.seed, args.seed + args.projects):
        total += (counts := compare(seed))
        if counts.keys() - {"projects", "formulas the same", "refused"}:
            print(f"seed {seed}: {dict(counts)}", flush=True)
    print(", ".join(f"{number} {what}" for what, number in total.items()))
    return int(total["projects that DIFFER"] > 0)


if __name__ == "__main__":
    sys.exit(main())
