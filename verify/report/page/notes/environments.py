"""LaTeX's environments as HTML: theorems, proofs, lists, tables, floats and the bibliography."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

from markupsafe import Markup

from verify.documents.model import Edge, Formula, Piece
from verify.documents.outline import Block
from verify.documents.tex.meanings import Builtin
from verify.report.markup import Content, joined, tag
from verify.report.page.notes import wording
from verify.report.page.notes.flow import Apart, Flow, Pieces, command_of, in_a_line, paragraphs, run_in, spelt
from verify.report.page.notes.numbering import STYLES, Target, styled
from verify.report.page.notes.sheet import Sheet

_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum", "list", "questions", "parts")
_ITEMS = ("#.", "arabic"), ("(#)", "alph"), ("#.", "roman"), ("#.", "Alph")  # by depth
_SHORT_STYLES = dict(zip("1aAiI", STYLES, strict=True))
_FLOATS = {"figure": "Figure", "wrapfigure": "Figure", "table": "Table", "wraptable": "Table", "algorithm": "Algorithm"}
_PLAIN = {"center": "centred", "quote": "quoted", "quotation": "quoted", "abstract": "abstract"}


class Read(Protocol):
    def __call__(self, source: Sequence[Piece] | Pieces) -> Flow: ...


def theorem_view(block: Block, name: Content, title: Content, body: Flow, sheet: Sheet, anchor: str | None) -> Markup:
    """Also for a proof, a definition or a remark, in Markdown too."""
    if block.kind == "proof":
        lead = tag("span", title or name, ".", class_="lead")
        while body and not (body[-1].html if isinstance(body[-1], Apart) else body[-1].strip()):
            body = body[:-1]
        flow = run_in(lead, [*body, tag("span", "∎", class_="qed")])
        return tag("div", paragraphs(flow), id=anchor, class_="argument")
    lead = tag("span", tag("strong", name), title and [" (", title, ")"], ".", class_="lead")
    return tag(
        "div", sheet.standing_of(block), paragraphs(run_in(lead, body)), id=anchor, class_=f"stated {block.kind}"
    )


class Environments:
    def __init__(self, sheet: Sheet, read: Read) -> None:
        self.sheet, self._read = sheet, read
        self._blocks = {sheet.outline.pieces[block.first]: block for block in sheet.outline.blocks[1:]}
        self._open: list[str] = []
        self._indent = 0  # within an algorithm

    @cached_property
    def _formulas(self) -> dict[tuple[str, int], Formula]:
        """For the place of each piece, the next formula."""
        found: dict[tuple[str, int], Formula] = {}
        following = None
        for piece in reversed(self.sheet.outline.pieces):
            following = piece if isinstance(piece, Formula) else following
            found |= {(piece.page.file, piece.start): following} if following else {}
        return found

    def look_ahead(self, piece: Piece | None) -> None:
        """Only formulas know the macros of their place, so the next one says how a number is written here."""
        formula = self._formulas.get((piece.page.file, piece.start)) if piece else None
        self.sheet.counters.meanings = (formula or self.sheet.whole).macros.meanings

    def flow(self, edge: Edge, pieces: Pieces) -> Flow:
        inside, closing = pieces.environment(edge)
        sheet, name, body, outer = self.sheet, edge.name.rstrip("*"), Pieces(inside), self.sheet.current
        self._open.append(name)
        flow = self._contents(edge, name, body) if edge.text else self._read(body)  # the author's own prints itself
        self._open.pop()
        sheet.current = outer if edge.text and name not in ("appendices", "appendix") else sheet.current
        return [*flow, *map(Apart, sheet.cards_until(closing.page.file, closing.place.end) if closing else ())]

    def _contents(self, edge: Edge, name: str, body: Pieces) -> Flow:
        sheet, block = self.sheet, self._blocks.get(edge)
        if name == "restatable":
            return [Apart(self._restatable(edge, body))]
        if block and block.kind != "other" and (edge.printed_as or name not in _FLOATS):
            return [Apart(self._theorem(edge, block, edge.name, body.option(), body))]
        options = body.option()
        for _ in range(wording.UNPRINTED_AT_THE_START.get(name, 0) + (edge.name == "tabular*")):
            body.group()
        views: dict[str, Callable[[], Markup]] = {
            **dict.fromkeys(_LISTS, lambda: self._list(name, spelt(options or []), body)),
            **dict.fromkeys(("tabular", "tabularx", "tabulary", "longtable", "tabu"), lambda: self._table(body)),
            **dict.fromkeys(wording.PICTURES, lambda: tag("p", "[picture]", class_="gap")),
            **dict.fromkeys(_FLOATS, lambda: tag("div", paragraphs(self._read(body)), class_=f"float {name}")),
            **dict.fromkeys(_PLAIN, lambda: tag("div", paragraphs(self._read(body)), class_=_PLAIN[name])),
            "thebibliography": lambda: self._bibliography(body),
        }
        if name in views:
            return [Apart(views[name]())]
        if name in ("appendices", "appendix"):
            sheet.counters.start_the_appendix()
        if name != "subequations":
            return [Apart(), *self._read(body), Apart()]
        self.look_ahead(edge)
        number, anchor = sheet.counters.step("equation"), sheet.anchor()
        sheet.subequation, sheet.current = (number, 0), Target(number, "", anchor)
        html, sheet.subequation = paragraphs(self._read(body)), None
        return [Apart(tag("div", html, id=anchor))]

    def _declared(self, what: str, name: str) -> str | None:
        meaning = self.sheet.whole.macros.meanings.get(f"{what} {name}")
        return meaning.name if isinstance(meaning, Builtin) else None

    def _restatable(self, edge: Edge, body: Pieces) -> Markup:
        title, name, _ = body.option(), spelt(body.group() or []), body.group()
        return self._theorem(edge, Block("theorem", name, None, 0), name, title, body)

    def _theorem(self, edge: Edge, block: Block, name: str, title: list[Piece] | None, body: Pieces) -> Markup:
        sheet, anchor = self.sheet, self.sheet.anchor()
        printed = self._declared("title of", name) or self._declared("theorem", name) or name.rstrip("*")
        printed = re.sub(r"\\(\w+)name\b|\\[A-Za-z]+|[{}]", lambda found: found[1] or "", printed).strip()
        printed = printed[:1].upper() + printed[1:]
        counter = self._declared("counter of", name)
        if counter is None:  # a class declares it
            counter = "" if block.kind == "proof" or name.endswith("*") or name == "solution" else name
        number = None
        if counter:
            counter = self._declared("counter of", counter) or counter
            if parent := self._declared("parent of", counter):
                sheet.counters.parents.setdefault(counter, parent)
            self.look_ahead(edge)
            number = sheet.counters.step(counter)
            sheet.current = Target(number, printed, anchor)
        first = body.group() or []
        if (label := body.group()) is not None:  # tcolorbox's theorems take a title and a label
            title, first = first, []
            sheet.references.labels[spelt(label)] = sheet.current
        heading, flow = in_a_line(self._read(title or [])), [*self._read(first), *self._read(body)]
        return theorem_view(block, [printed, number and f" {number}"], heading, flow, sheet, anchor)

    def _list(self, name: str, options: str, body: Pieces) -> Markup:
        before, *items = body.split("\\item", "\\question", "\\part")
        is_counted = "enum" in name or name in ("questions", "parts")
        form, style = _form_of_items(
            options, sum("enum" in each or each in ("questions", "parts") for each in self._open)
        )
        first, entries, count = paragraphs(self._read(before)), list[Markup](), 0
        for item in items:
            own, anchor = item.option(), self.sheet.anchor() if is_counted else None
            label: Content = "•" if own is None else in_a_line(self._read(own))
            if is_counted and own is None:
                count += 1
                label = form.replace("#", styled(count, style))
                self.sheet.current = Target(label.rstrip(".") if options else styled(count, style), "Item", anchor)
            flow = self._read(item)
            if name == "description":
                entries.append(tag("li", tag("div", paragraphs(run_in(tag("strong", label), flow)))))
            else:
                entries.append(tag("li", tag("span", label, class_="bullet"), tag("div", paragraphs(flow)), id=anchor))
        return first + tag("ul", entries, class_="items")

    def _table(self, body: Pieces) -> Markup:
        rows = []
        for row in body.split("\\\\", "\\tabularnewline"):
            row.take(r"\[[^\]]*\]")
            cells = [self._cell(cell) for cell in row.split("&")]
            rows += [tag("tr", cells)] * (cells != [tag("td")])
        return tag("div", tag("table", rows), class_="scrolls")

    def _cell(self, cell: Pieces) -> Markup:
        before, *spanning = cell.split("\\multicolumn")
        flow, width = self._read(before), None
        for rest in spanning:
            width, _ = spelt(rest.group() or []), rest.group()
            flow += self._read(rest)
        return tag("td", in_a_line(flow), colspan=width if width and width.isdecimal() else None)

    def _bibliography(self, body: Pieces) -> Markup:
        _, *items = body.split("\\bibitem")
        entries = []
        for number, item in enumerate(items, start=1):
            own, key, anchor = item.option(), spelt(item.group() or []), self.sheet.anchor()
            # natbib's is `Short(year)Long`
            label = re.sub(r"\s*\((.*?)\).*", r", \1", in_a_line(self._read(own or [])).striptags()) or str(number)
            self.sheet.references.works[key] = Target(label, "", anchor)
            bullet = tag("span", f"[{label}]" if len(label) < 8 else "", class_="bullet")
            entries.append(tag("li", bullet, tag("div", in_a_line(self._read(item))), id=anchor))
        return self.sheet.heading(1, "References", self.sheet.anchor()) + tag("ul", entries, class_="items")

    def caption(self, name: str, pieces: Pieces) -> Flow:
        is_starred, _ = pieces.take(r"\*"), pieces.option()
        around = next((each for each in reversed(self._open) if each in _FLOATS or each.startswith("sub")), "")
        anchor, lead = self.sheet.anchor(), None
        if around in _FLOATS and not is_starred:
            self.look_ahead(pieces.peek())
            number = self.sheet.counters.step(_FLOATS[around].lower())
            self.sheet.current = Target(number, _FLOATS[around], anchor)
            lead = tag("strong", f"{_FLOATS[around]} {number}: ")
        return [Apart(tag("p", lead, in_a_line(self._read(pieces.group() or [])), id=anchor, class_="caption"))]

    def statement(self, name: str, pieces: Pieces) -> Flow | None:
        """A line of an algorithm, if that is what the command starts."""
        word = name[1:].lower()
        if word not in wording.STATEMENTS or not any(each.startswith("algorithm") for each in self._open):
            return None
        before, after = wording.STATEMENTS[word]
        self._indent = max(self._indent - word.startswith(("end", "els", "until")), 0)
        start: Flow = [] if word == "return" else [Apart(), joined("\u2003" * self._indent)]
        condition = self._read(pieces.group() or []) if after else []
        is_closed_by_a_word = command_of(pieces.peek()) != "{"  # in algorithm2e, a second argument holds the body
        self._indent += (bool(after) and is_closed_by_a_word) or word in ("else", "repeat", "function", "procedure")
        return [*start, tag("strong", before), Markup(" "), *condition, Markup(" "), tag("strong", after), Markup(" ")]


def _form_of_items(options: str, depth: int) -> tuple[str, str]:
    """A label with `#` for the number, and the style of that, from the options of enumitem or enumerate."""
    if found := re.search(rf"label\s*=([^,]*?)\\({'|'.join(STYLES)})\s*\*([^,]*)", options):
        return re.sub(r"\\[A-Za-z]+|[{} ]", "", f"{found[1]}#{found[3]}"), found[2]
    if found := re.fullmatch(r"(\W*)([1aAiI])(\W*)", options):
        return f"{found[1]}#{found[3]}", _SHORT_STYLES[found[2]]
    return _ITEMS[(depth - 1) % len(_ITEMS)]
