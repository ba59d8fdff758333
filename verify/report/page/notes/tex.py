"""The running text of a TeX document as HTML. Its macros are written out already, so what is left is LaTeX's own."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from markupsafe import Markup

from verify.documents.model import Document, Edge, Formula, Missing, Piece, Prose
from verify.documents.tex.known import commands
from verify.report.markup import Content, joined, tag
from verify.report.page.notes import wording
from verify.report.page.notes.environments import Environments
from verify.report.page.notes.flow import Apart, Flow, Pieces, command_of, in_a_line, in_style, paragraphs, spelt
from verify.report.page.notes.formulas import formula_view
from verify.report.page.notes.numbering import CITING, REFERRING, STYLES, Counters, Target, styled
from verify.report.page.notes.sheet import Sheet

_DEEPEST = 100  # groups and environments within each other
_LEVELS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3, "frametitle": 2}
_OF_THE_TITLE = commands("title author date icmltitle")
_COUNTING = commands("setcounter addtocounter stepcounter refstepcounter numberwithin counterwithin counterwithout")
_BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
_VERBATIM = "\n~~~~\n"  # as the reader encloses it


def tex_view(sheet: Sheet, bibliography: Document | None) -> Markup:
    """`bibliography` is what BibTeX made for the document, if that is there."""
    whole, own = [*sheet.whole.flattened()], [*sheet.document.flattened()]
    sheet.counters = Counters(has_chapters=any(command_of(piece) == "\\chapter" for piece in whole))
    text = Text(sheet, [piece for piece in bibliography.pieces if piece.shown] if bibliography else [])
    text.settle(sheet.whole.settings)
    first = whole.index(own[0]) if own else 0
    flows = []
    for pieces, is_silent in ((whole[:first], True), (own, False), (whole[first + len(own) :], True)):
        sheet.is_silent = is_silent
        flows.append(text.flow([piece for piece in pieces if piece.shown]))
    sheet.is_silent = False
    return paragraphs(flows[1]) + joined(tag("ol", text.footnotes, class_="footnotes") if text.footnotes else None)


class Text:
    def __init__(self, sheet: Sheet, bibliography: Sequence[Piece]) -> None:
        self.sheet, self._bibliography = sheet, bibliography
        self.footnotes: list[Markup] = []
        self._environments = Environments(sheet, self.flow)
        self._title: dict[str, list[Piece]] = {}
        self._depth = 0
        self._in_the_appendix = False
        self._handlers: dict[str, Callable[[str, Pieces], Flow]] = {
            **dict.fromkeys((f"\\{name}" for name in _LEVELS), self._heading),
            **dict.fromkeys(commands("paragraph subparagraph"), self._paragraph),
            **dict.fromkeys(_OF_THE_TITLE | _COUNTING | {"\\newcounter"}, self._setting),
            **dict.fromkeys(REFERRING, self._reference),
            **dict.fromkeys(wording.ACCENTS, self._accent),
            **dict.fromkeys(commands("footnote footnotetext marginpar sidenote marginnote"), self._footnote),
            **dict.fromkeys((f"\\{style}" for style in STYLES), self._counter),
            **dict.fromkeys(commands("\\ newline"), self._line_break),
            **dict.fromkeys(commands("appendix appendices"), self._appendix),
            "\\label": self._label,
            "\\caption": self._environments.caption,
            "\\maketitle": self._make_the_title,
            "\\includegraphics": self._picture,
            "\\bibliography": self._works,
            "\\enquote": lambda name, pieces: [Markup("“"), *self._argument(pieces), Markup("”")],
            "\\item": lambda name, pieces: [Apart()],
        }

    def settle(self, settings: Sequence[Piece]) -> None:
        """Takes from the preamble its title and what it says of counters. Nothing else of it is printed."""
        pieces = Pieces(settings)
        while pieces:
            if self._handlers.get(name := command_of(pieces.pop())) == self._setting:
                self._setting(name, pieces)

    def flow(self, source: Sequence[Piece] | Pieces) -> Flow:
        pieces = source if isinstance(source, Pieces) else Pieces(source)
        done: Flow = []
        self._depth += 1
        while pieces:
            piece = pieces.pop()
            is_a_break = isinstance(piece, Edge) or command_of(piece)[1:] in _LEVELS or self._depth == 1
            if is_a_break and (not done or isinstance(done[-1], Apart) or isinstance(piece, Edge)):
                done += map(Apart, self.sheet.cards_before(piece))
            done += self._piece(piece, pieces)
        self._depth -= 1
        return done

    def _piece(self, piece: Piece, pieces: Pieces) -> Flow:
        sheet, name = self.sheet, command_of(piece)
        if isinstance(piece, Formula):
            html = formula_view(piece, sheet)
            if piece.kind == "inline":
                return [html]
            cards = sheet.cards_until(piece.page.file, piece.place.end)
            return [Apart(html), *map(Apart, cards)]
        if isinstance(piece, Missing):
            return [Apart(tag("p", "Not read: ", sheet.public(piece.error.message).replace("`", ""), class_="gap"))]
        if isinstance(piece, Edge):
            return self._environments.flow(piece, pieces) if piece.opens and self._depth < _DEEPEST else []
        if name == "{":
            return self.flow(pieces.rest_of_group()) if self._depth < _DEEPEST else []
        if name:
            return self._command(name, pieces) if name != "}" else []
        return self._words(piece) if isinstance(piece, Prose) else []

    def _words(self, piece: Prose) -> Flow:
        if piece.is_markup and piece.text.startswith(_VERBATIM):
            return [Apart(tag("pre", tag("code", piece.text[len(_VERBATIM) : -len(_VERBATIM)])))]
        if piece.is_markup:
            return [tag("code", piece.text.removeprefix("`").removesuffix("`"))]
        parts = (joined(wording.with_ligatures(each)) for each in _BLANK_LINE.split(piece.text))
        return [each for part in parts for each in (Apart(), part)][1:]

    def _argument(self, pieces: Pieces) -> Flow:
        return self.flow(pieces.group() or []) if self._depth < _DEEPEST else []

    def _command(self, name: str, pieces: Pieces) -> Flow:
        if name in self._handlers:
            return self._handlers[name](name, pieces)
        if name in wording.STYLES:
            return in_style(self._argument(pieces), wording.STYLES[name])
        if name in wording.SWITCHES:
            return in_style(self.flow(pieces), wording.SWITCHES[name]) if self._depth < _DEEPEST else []
        if (statement := self._environments.statement(name, pieces)) is not None:
            return statement
        if name in wording.WITH_A_LENGTH:
            pieces.take(wording.LENGTH)
            return []
        if name in wording.BOXES:
            pieces.take(r"\s*to\s*[\d.]+[a-z]{2}\s*")
            while pieces.option() is not None:
                pass
            return []
        if name in wording.UNPRINTED:
            pieces.take(r"\*|\([lr]+\)" if wording.UNPRINTED[name] else r"\[(?:\d|[\d.]+[a-z]{2})\]")
            for _ in range(wording.UNPRINTED[name]):
                pieces.option()
                pieces.group()
            return []
        if name.startswith("\\the") and name[4:] in self.sheet.counters.values:
            return [joined(self.sheet.counters.shown(name[4:]))]
        if (printed := wording.character(name)) is not None:
            return [joined(printed)]
        pieces.take(r"\*\Z")
        pieces.take(r"\*?(?:\[[^\]]*\])+\Z")
        return [] if command_of(pieces.peek()) == "{" else [tag("span", name, class_="raw"), Markup(" ")]

    def _heading(self, name: str, pieces: Pieces) -> Flow:
        sheet, counter = self.sheet, name[1:]
        is_starred, _ = pieces.take(r"\s*\*"), pieces.option()
        anchor, level, number = sheet.anchor(), _LEVELS[counter], None
        if not is_starred and counter != "frametitle" and level <= sheet.counters.values["secnumdepth"]:
            self._environments.look_ahead(pieces.peek())
            number = sheet.counters.step(counter)
            kind = "Appendix" if self._in_the_appendix else "Section" if level > 0 else counter.title()
            sheet.current = Target(number, kind, anchor)
        title = [number and tag("span", number, class_="numeral"), " ", in_a_line(self._argument(pieces))]
        return [Apart(sheet.heading(max(level + (sheet.counters.top == "chapter"), 1), title, anchor))]

    def _paragraph(self, name: str, pieces: Pieces) -> Flow:
        pieces.take(r"\s*\*")
        return [Apart(), *in_style(self._argument(pieces), "bold"), Markup(" ")]

    def _setting(self, name: str, pieces: Pieces) -> Flow:
        counters = self.sheet.counters
        pieces.take(r"\*")
        pieces.option()
        first = pieces.group() or []
        counter = spelt(first)
        if name in _OF_THE_TITLE:
            earlier = self._title.get(name, []) if name == "\\author" else []
            self._title[name] = [*earlier, *(_said("\u2003\u2003", each) for each in earlier[:1]), *first]
            return self._make_the_title(name, pieces) if name == "\\icmltitle" else []
        if name == "\\newcounter":
            counters.values[counter] = 0
            counters.parents |= {counter: parent} if (parent := spelt(pieces.option() or [])) else {}
        elif name.endswith("stepcounter"):
            number = counters.step(counter)
            self.sheet.current = Target(number, counter.title(), None) if "ref" in name else self.sheet.current
        elif name == "\\counterwithout":
            pieces.group()
            counters.parents.pop(counter, None)
        elif name.endswith("within"):
            counters.parents[counter] = spelt(pieces.group() or [])
        elif re.fullmatch(r"-?[0-9]{1,6}", value := spelt(pieces.group() or [])):
            counters.values[counter] = int(value) + counters.values[counter] * (name == "\\addtocounter")
        return []

    def _counter(self, name: str, pieces: Pieces) -> Flow:
        return [joined(styled(self.sheet.counters.values[spelt(pieces.group() or [])], name[1:]))]

    def _appendix(self, name: str, pieces: Pieces) -> Flow:
        self.sheet.counters.start_the_appendix()
        self._in_the_appendix = True
        return []

    def _make_the_title(self, name: str, pieces: Pieces) -> Flow:
        def said(*names: str) -> Markup | None:
            return in_a_line(self.flow([piece for name in names for piece in self._title.pop(name, [])])) or None

        if not self.sheet.is_silent and not self.sheet.title:
            self.sheet.title = said("\\title", "\\icmltitle")
            self.sheet.byline = Markup("<br>").join(filter(None, [said("\\author"), said("\\date")]))
        return []

    def _label(self, name: str, pieces: Pieces) -> Flow:
        pieces.option()
        label = spelt(pieces.group() or [])
        if self.sheet.current.number:
            self.sheet.references.labels[label] = self.sheet.current
        return []

    def _reference(self, name: str, pieces: Pieces) -> Flow:
        pieces.take(r"\*")
        notes = [pieces.option(), pieces.option()] if name in CITING else []
        note: Content = [in_a_line(self.flow(each)) for each in notes if each and spelt(each)][-1:]
        return [self.sheet.references.placeholder(name, spelt(pieces.group() or []), note)]

    def _accent(self, name: str, pieces: Pieces) -> Flow:
        letters = pieces.take(r" ?\w") or in_a_line(self._argument(pieces)).striptags()
        return [joined(wording.accented(name, letters.strip()) if letters else name[1:])]

    def _footnote(self, name: str, pieces: Pieces) -> Flow:
        pieces.option()
        number, anchor, outer = self.sheet.counters.step("footnote"), self.sheet.anchor(), self.sheet.current
        self.sheet.current = Target(number, "Footnote", anchor)
        note, self.sheet.current = paragraphs(self._argument(pieces)), outer
        if anchor:
            self.footnotes.append(tag("li", note, id=anchor, value=number))
        return [tag("sup", tag("a", number, href=f"#{anchor}"))]

    def _line_break(self, name: str, pieces: Pieces) -> Flow:
        pieces.take(r"\*?\[[^\]]*\]|\*")
        return [Markup("<br>")]

    def _picture(self, name: str, pieces: Pieces) -> Flow:
        pieces.take(r"\*")
        pieces.option()
        return [tag("span", f"[image: {spelt(pieces.group() or []).rpartition('/')[2]}]", class_="gap")]

    def _works(self, name: str, pieces: Pieces) -> Flow:
        pieces.group()
        works, self._bibliography = self._bibliography, []
        return self.flow(works)


def _said(text: str, near: Piece) -> Prose:
    return Prose(near.page, near.start, near.end, text)
