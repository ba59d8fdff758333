"""The author's own macros, in the ways that TeX offers to define them."""

import re

COMMAND = re.compile(r"(?<!\\)\\(frac|top|sum|cdot|leq?|geq?|alpha|partial|nabla|sqrt|log|hat|mathbf|in)(?![a-zA-Z])")


class Macros:
    """Each method defines a macro if need be, and gives its call, with `%s` for each argument."""

    def __init__(self, choices, in_tex):
        self._choices = choices
        self._in_tex = in_tex
        self.definitions = {}

    def command(self, name, body):
        count = len(set(re.findall(r"#\d", body)))
        if name not in self.definitions:
            counted = f"[{count}]" if count else ""
            forms = [
                rf"\newcommand{{\{name}}}{counted}{{{body}}}",
                rf"\newcommand\{name}{counted}{{{body}}}",
                rf"\def\{name}{'#1#2'[: 2 * count]}{{{body}}}",
                rf"\newcommand{{\{name}}}{counted}{{0}} \renewcommand{{\{name}}}{counted}{{{body}}}",
            ]
            if self._in_tex:
                forms += [
                    rf"\newcommand*{{\{name}}}{counted}{{\ensuremath{{{body}}}}}" if count else forms[0],
                    rf"\NewDocumentCommand{{\{name}}}{{{'m' * count}}}{{{body}}}",
                    rf"{forms[0]} \providecommand{{\{name}}}{counted}{{0}}",
                    rf"{forms[0]} {{\renewcommand{{\{name}}}{counted}{{0}}}}",
                    rf"\iffalse \def\{name}{{0}} \else {forms[2]} \fi",
                ]
            self.definitions[name] = self._choices.mostly(*forms, odds=1)
        return f"\\{name}" + "{%s}" * count

    def standing_for(self, latex):
        serial = "".join(chr(ord("A") + int(digit)) for digit in str(len(self.definitions)))
        return self.command(f"term{serial}", latex) + " "

    def delimiters(self, name, left, right):
        if name not in self.definitions and self._in_tex and self._choices.one_in(2):
            self.definitions[name] = rf"\DeclarePairedDelimiter{{\{name}}}{{{left}}}{{{right}}}"
        if "Paired" in self.definitions.get(name, ""):
            return f"\\{name}" + self._choices.pick("", "*", r"[\big]") + "{%s}"
        return self.command(name, rf"\left{left} #1 \right{right}")

    def operator(self, name, text):
        self.definitions[name] = rf"\DeclareMathOperator{{\{name}}}{{{text}}}"
        return f"\\{name}"

    def abbreviated(self, latex):
        """The formula with one of LaTeX's commands under a name of the author's."""
        found = COMMAND.findall(latex)
        if not found:
            return latex
        name = self._choices.pick(*found)
        self.definitions.setdefault(
            f"my{name}",
            self._choices.pick(r"\newcommand{\my%s}{\%s}", r"\let\my%s\%s", r"\def\my%s{\%s}") % (name, name),
        )
        return COMMAND.sub(lambda match: rf"\my{name}" if match[1] == name else match[0], latex)
