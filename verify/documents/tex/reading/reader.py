"""A TeX document to its pieces, with every file that it reads in its place."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from verify.documents.accounting import account_for_marks
from verify.documents.disk import Disk
from verify.documents.marks import is_a_reminder, statement_start, used_names
from verify.documents.model import Barrier, Document, Edge, Fault, Formula, Mark, Missing, Piece, Prose, UsedMacros
from verify.documents.source import Page, SourceError
from verify.documents.tex import known
from verify.documents.tex.commands.expandables import BEGIN, CLOSE, FINISH, OPEN
from verify.documents.tex.commands.hooks import IN_DOCUMENT, OWN_CODE, PACKAGE_CODE
from verify.documents.tex.engine import Engine
from verify.documents.tex.formulas import collect, framed_display, spelt_out, structure_of
from verify.documents.tex.input import END, MARK, PARAGRAPH, Tok, spelt
from verify.documents.tex.machine import Handler, Machine, TooMuchWork
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, Unsure
from verify.documents.tex.reading.inclusion import Inclusion
from verify.documents.tex.reading.strangers import arguments_ahead, doubt_what_it_names
from verify.documents.tex.reading.unread import Unread

_HIDDEN = "hidden"  # has a meaning within a group that is not printed
_SHORT_VERB = "short verb"  # means the sign that stands for `\verb`
_SLIDES = re.compile(r"<[\w\s+,.:|@()-]+>")
_CLOSERS = {"$": "$", "\\(": "\\)", "\\[": "\\]", BEGIN + "math": FINISH + "math"}
_BETWEEN_ARGUMENTS = re.compile(r"[ \t*]*\n?[ \t]*(?:<[^>]*>)?(?:\[[^\]]*\]?)?[ \t]*|[^\[\n]*\]")
_VERBATIM_ARGUMENT = re.compile(
    r"\*?(?:\[[^\]\n]*\])?(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|(?P<sign>[^\sA-Za-z{]).*?(?P=sign))"
)
_TABLE, _END_OF_CELL = re.compile(r"tabu|longtable|array"), re.compile(r"(?<!\\)&|\\\\")
_TITLE = re.compile(r"\[(?:(?!\\if)[^\]$%\n])*\]")  # or the options of an environment
_LANGUAGE = re.compile(r"(?:\[[^\]\n]*\])?\{\w*\}")
_ESCAPED = {"\\ ": " ", "\\,": " ", "\\@": "", "\\/": "", "\\-": "", "\\relax": "", PARAGRAPH: "\n\n", "\\par": "\n\n"}


def read_tex(root: Document, disk: Disk, used_macros: UsedMacros, home: Path | None) -> tuple[Document, Macros]:
    """Fills in the document, which comes with the macros that hold at its start. Also gives those of its preamble."""
    reader = Reader(root, disk, used_macros)
    if home:
        reader.inclusion.project.folders = [home]
    page, text = reader.machine.input.page, root.text
    try:
        reader.read()
    except TooMuchWork as error:
        root.pieces.append(Missing(page, len(text), len(text), SourceError(error.span, error.message), True))
    root.pieces += reader.unread.faults()
    root.macros = reader.machine.state.macros()
    project = reader.inclusion.project
    root.sources = {path: each.text for path, each in project.pages.items() if path not in project.written}
    account_for_marks(root, [(page, root), *reader.inclusion.first_readings.items()])
    return root, reader.preamble or root.macros


class Reader:
    def __init__(self, document: Document, disk: Disk, used_macros: UsedMacros) -> None:
        self.document, self._root, self._used_macros = document, document, used_macros
        self.machine = Engine(Page(document.text, document.file), document.macros)
        self.machine.read_text = self.read
        self.inclusion = Inclusion(self, self.machine, disk)
        self.unread = Unread(self.inclusion.project)
        if document.path and "\\jobname" not in document.macros.meanings:
            self.machine.state.assign("\\jobname", Macro(tuple(document.path.stem), is_provided=True))
        self._collect = disk.recall.collect if disk.recall else collect
        self.preamble: Macros | None = None
        self.is_over = False  # at `\end{document}`
        self._so_far: list[Piece] = []  # until it is known whether they are a preamble
        self._owner = ""  # the command whose arguments may follow
        self._handlers: dict[str, Handler] = {
            **self.inclusion.handlers,
            **dict.fromkeys(("\\verb", "\\lstinline", "\\mintinline", "\\url", "\\href", "\\path"), self._verb),
            **dict.fromkeys(("\\verbatim", "\\comment"), self._own_verbatim),
            **dict.fromkeys(("\\MakeShortVerb", "\\DefineShortVerb", "\\lstMakeShortInline"), self._short_verb),
            **dict.fromkeys(("\\DeleteShortVerb", "\\UndefineShortVerb", "\\lstDeleteShortInline"), self._short_verb),
        }

    def add(self, piece: Piece) -> None:
        is_printed = isinstance(piece, Prose | Formula)
        piece.shown = _HIDDEN not in self.machine.state.meanings and not self.machine.undecided
        if not (is_printed and self.machine.in_package):
            self.document.pieces.append(piece)
        if is_printed and self.preamble is None:
            self._so_far.append(piece)

    def read(self, is_done: Callable[[], bool] | None = None) -> None:
        machine, source = self.machine, self.machine.input
        if is_done:
            self._bar(source.last, "a conditional that cannot be decided")
        while not self.is_over and not (is_done and is_done()):
            if source.pending is None:
                machine.renew_allowance()
                if run := source.plain():
                    self._prose(Tok(run[0], source.page, *run.span()), run[0])
                    if self._ends_in_short_verb(run[0]):
                        continue
            token = source.next()
            if token.text == END:
                return
            if token.text in known.HEADINGS:  # whatever the author has made of it
                self._bar(token, "a heading")
            if not (machine.expand(token) or machine.perform(token)):
                self._act(token, machine.name(token))
            if machine.troubles:
                self._bar(token, "a macro that cannot be followed", machine.troubles[0])
                machine.troubles.clear()
            machine.doubts.clear()

    def run(self, code: list[Tok]) -> None:
        source = self.machine.input
        with source.within(Page("", source.page.file)), self.machine.afresh():
            source.push(code)
            self.read()

    def _act(self, token: Tok, name: str) -> None:
        state = self.machine.state
        name = structure_of(name)
        if name in ("{", "\\bgroup", "\\begingroup"):
            self._open_group(token, name)
        elif name in ("}", "\\egroup", "\\endgroup"):
            # A stray brace must not end an environment, with all that was defined in it.
            group = state.close_group() if state.groups and not state.groups[-1].environment else None
            self._prose(token, "}" * (name == "}"), is_markup=True)
            self._owner = group.owner if group else ""
        elif name == MARK:
            self.mark(token)
        elif name in _CLOSERS or (name.startswith(BEGIN) and name.removeprefix(BEGIN) in known.DISPLAYS):
            self._formula(token, name)
        elif name.startswith((BEGIN, OPEN)):
            self._begin(token, name.partition(" ")[2], is_own=name.startswith(OPEN))
        elif name.startswith((FINISH, CLOSE)):
            self._end(token, name.partition(" ")[2], is_own=name.startswith(CLOSE))
        elif name in (PACKAGE_CODE, OWN_CODE):
            self.machine.in_package = name == PACKAGE_CODE
        elif name in self._handlers:
            self.machine.attempt(self._handlers[name], token)
        elif name.startswith("\\") and len(name) > 2 and name not in _ESCAPED:
            self._command(token, name)
        else:
            self._prose(token, _ESCAPED.get(name, name))

    def _prose(self, token: Tok, text: str, is_markup: bool = False) -> None:
        if self._owner and not is_markup and self._owner != "\\setbox" and not _BETWEEN_ARGUMENTS.fullmatch(text):
            self._owner = ""
        groups = self.machine.state.groups
        if groups and groups[-1].saved and _TABLE.match(groups[-1].environment) and _END_OF_CELL.search(text):
            self.machine.state.end_cell()
        if text and token.page is self.machine.input.page:
            self.add(Prose(token.page, token.start, token.end, text, is_markup))

    def _bar(self, token: Tok, what: str, error: SourceError | None = None) -> None:
        self.add(Barrier(token.page, token.start, token.end, what, error))

    def _command(self, token: Tok, name: str) -> None:
        if name in known.HEADINGS:
            self._bar(token, "a heading")
        elif name not in known.WITHIN_PROSE:
            if name not in known.OVERLAYS:
                self._bar(token, f"`{name}`, which is not understood,")
            self.machine.attempt(self._stranger, token)
        if name == "\\printanswers":
            self.inclusion.project.class_options.append("answers")
        if name not in known.HIDING and self._owner != "\\setbox":
            self._prose(token, name + " " * (token.page.text[token.end : token.end + 1].isspace()), is_markup=True)
        source = self.machine.input
        has_slides = not source.pending and (name in known.OVERLAYS or name in ("\\item", "\\onslide"))
        if has_slides and (slides := _SLIDES.match(source.page.text, source.position, source.end)):
            source.position = slides.end()
        is_known = name in known.WITHIN_PROSE or name in known.HEADINGS
        self._owner = self._owner if self._owner == "\\setbox" else name if name in known.HIDING or not is_known else ""

    def _stranger(self, machine: Machine, token: Tok) -> None:
        arguments = arguments_ahead(machine)
        doubt_what_it_names(machine, token, arguments)
        self.unread.note(machine, token, arguments)

    def _open_group(self, token: Tok, name: str) -> None:
        owner, self._owner = self._owner, ""
        self.machine.state.open_group(owner=owner if name == "{" and owner != "\\setbox" else "")
        if owner in known.HIDING:
            self.machine.state.assign(_HIDDEN, Builtin(_HIDDEN))
        self._prose(token, "{" * (name == "{"), is_markup=True)

    def _begin(self, token: Tok, name: str, is_own: bool) -> None:
        state, self._owner = self.machine.state, ""
        if name == "document":
            self._begin_document(token)
            return
        state.open_group(name)
        if is_own:
            self._own_edge(token, name, opens=True)
            return
        if name in known.VERBATIM or name in known.NOT_PRINTED:
            self._verbatim(token, name, is_code=name in known.VERBATIM)
            return
        if name.startswith("solution") and "exam" in state.packages:
            is_printed = "answers" in self.inclusion.project.class_options
            state.assign(_HIDDEN, state.meanings.get(_HIDDEN) if is_printed else Builtin(_HIDDEN))
        self._edge(token, "begin", name)
        source = self.machine.input
        title = None if source.pending else _TITLE.match(source.page.text, source.position, source.end)
        if title and not any(command in state.meanings for command in re.findall(r"\\[A-Za-z]+", title[0])):
            source.position = title.end()
            self._prose(Tok(title[0], source.page, *title.span()), title[0], is_markup=True)
        elif source.sees("["):  # its options may hold code, as in `before upper={…}`
            self._owner = f"\\begin{{{name}}}"

    def _end(self, token: Tok, name: str, is_own: bool) -> None:
        if name == "document":
            self.is_over = not self.machine.undecided
            return
        if not is_own and name not in known.NOT_PRINTED and name not in known.VERBATIM:
            self._edge(token, "end", name)
        elif is_own:
            self._own_edge(token, name, opens=False)
        self.machine.state.close_environment(name)

    def _edge(self, token: Tok, command: str, name: str) -> None:
        theorem = self.machine.state.meanings.get(f"theorem {name}")
        if name not in known.AROUND_TEXT and theorem is None:
            self._bar(token, f"`\\{command}{{{name}}}`, which is not understood,")
        if token.page is self.machine.input.page:
            printed_as = theorem.name if isinstance(theorem, Builtin) else ""
            self.add(Edge(*token[1:], f"\\{command}{{{name}}}", True, name, command == "begin", printed_as))

    def _own_edge(self, token: Tok, name: str, opens: bool) -> None:
        """An author's own `proof` is one still, however it is printed."""
        if name in known.AROUND_TEXT and token.page is self.machine.input.page:
            self.add(Edge(*token[1:], "", True, name, opens))

    def _begin_document(self, token: Tok) -> None:
        machine = self.machine
        if IN_DOCUMENT in machine.state.meanings:
            self.inclusion.whole_documents.add(token.page)
            return
        machine.state.assign(IN_DOCUMENT, Builtin(IN_DOCUMENT), is_global=True)
        self.run(machine.hooks)
        self._root.settings = [piece for piece in self._so_far if piece.shown]
        for piece in self._so_far:
            piece.shown = False
        self.preamble = machine.state.macros()

    def _own_verbatim(self, machine: Machine, token: Tok) -> None:
        """An author's environment that starts with `\\comment` or `\\verbatim`."""
        name = machine.state.groups[-1].environment if machine.state.groups else ""
        is_code = machine.name(token) == "\\verbatim"
        if not name or not (is_code or machine.state.is_the_authors(f"\\{name}")):
            self._command(token, machine.name(token))
        elif self._verbatim(token, name, is_code):
            machine.state.assign(f"\\end{name}", Builtin("\\relax"))

    def _verbatim(self, token: Tok, name: str, is_code: bool) -> bool:
        source = self.machine.input
        ending = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(source.page.text, source.position, source.end)
        if ending is None:
            source.work += source.end - source.position
            self._bar(token, f"`\\begin{{{name}}}`, which is never closed,")
            return False
        if is_code:
            source.page.accounted.append((source.position, ending.start()))
            code = source.page.text[source.position : ending.start()]
            self.add(
                Prose(source.page, source.position, ending.start(), f"\n~~~~\n{code.strip(chr(10))}\n~~~~\n", True)
            )
        elif name.startswith("filecontents"):
            self.inclusion.project.write(source.page, source.position, ending.start())
        source.pending, source.position = None, ending.start()
        return True

    def _short_verb(self, machine: Machine, token: Tok) -> None:
        machine.input.take("*")
        machine.input.option()
        sign, is_made = spelt(machine.input.argument())[-1:], not re.search("Delete|Undefine", machine.name(token))
        machine.state.assign(_SHORT_VERB, Builtin(sign) if is_made else None, is_global=True)
        machine.state.assign(sign, Unsure(f"`{token.text}` makes it start code") if is_made else None, is_global=True)

    def _ends_in_short_verb(self, words: str) -> bool:
        """If so, takes the rest of that code."""
        source, sign = self.machine.input, self.machine.state.meanings.get(_SHORT_VERB)
        if not isinstance(sign, Builtin) or words.rpartition("\n")[2].count(sign.name) % 2 == 0:
            return False
        rest = re.compile(f".*?{re.escape(sign.name)}").match(source.page.text, source.position, source.end)
        if rest:
            source.position = rest.end()
            source.page.accounted.append(rest.span())
            self._prose(Tok(rest[0], source.page, *rest.span()), rest[0], is_markup=True)
        return rest is not None

    def _verb(self, machine: Machine, token: Tok) -> None:
        source, name = machine.input, machine.name(token)
        language = _LANGUAGE.match(source.page.text, source.position) if name == "\\mintinline" else None
        start = language.end() if language else source.position
        found = None if source.pending else _VERBATIM_ARGUMENT.match(source.page.text, start, source.end)
        if found is None or (name == "\\path" and not found[0].startswith("{")):
            self._command(token, name)
            return
        source.position = found.end()
        source.page.accounted.append(found.span())
        if name != "\\href":
            self._prose(token._replace(end=found.end()), f"`{found[0].lstrip('*')[1:-1]}`", is_markup=True)

    def mark(self, token: Tok, is_held: bool = False) -> None:
        page, state = token.page, self.machine.state
        said = token.end - len(page.text[token.start : token.end].lstrip("%"))
        start = statement_start(page.text, said, token.end) or token.end
        text, span = page.text[start : token.end], page.span(start, token.end)
        page.accounted.append((token.start, token.end))
        if self.machine.undecided and not is_a_reminder(text):
            message = f"it is not known whether TeX prints this, since {self.machine.undecided[-1]}"
            error = SourceError(token.span, f"{message}: move the mark and its formula out of the conditional")
            self.add(Fault(*token[1:], error, spoils=text.lower().split()[:1] != ["check"]))
            return
        for name in used_names(text):
            state.include(self._used_macros(name, self.document.path))
        self.add(Mark(page, token.start, token.end, text, span, state.macros(), True, is_held))

    def _formula(self, opener: Tok, name: str) -> None:
        machine, source = self.machine, self.machine.input
        closer = _CLOSERS.get(name) or FINISH + name.removeprefix(BEGIN)
        if name == "$" and (double := source.with_second_dollar(opener)):
            closer, opener = "$$", double
        self._owner, macros = "", machine.state.macros()
        framed = framed_display(machine) if name == BEGIN + "empheq" else None
        found, expansion = self._collect(machine, opener, closer, self.inclusion.within_formula)
        for mark in found.marks:
            self.mark(mark, is_held=True)
        if found.closer is None:
            wanted = f"\\end{{{closer.removeprefix(FINISH)}}}" if closer.startswith(FINISH) else closer
            error = SourceError(opener.span, f"this is never closed: add `{wanted}`")
            self._bar(opener, "a formula that is never closed", error)
            return
        page, start = opener.page, opener.start
        end = max(found.closer.end, opener.end) if found.closer.page is page else opener.end
        first, last = start, end
        if name not in _CLOSERS:
            begin, finish = (BEGIN + framed, FINISH + framed) if framed else (name, closer)
            tokens = [*spelt_out(opener, begin), *expansion.tokens, *spelt_out(found.closer, finish)]
            expansion = replace(expansion, tokens=tokens)
        elif page.text.startswith(name, start) and page.text.endswith(closer, opener.end, end):
            first, last = opener.end, end - len(closer)
        if expansion.trouble or any(token.text != " " for token in expansion.tokens):
            text = page.text[first:last]
            span = page.span(first, first + len(text.rstrip()))
            kind: Literal["display", "inline"] = "inline" if closer in ("$", "\\)", FINISH + "math") else "display"
            self.add(Formula(page, start, end, kind, text, span, replace(macros, known=(text, span, expansion))))
        elif found.marks:
            self._bar(opener, "an empty formula")
