"""One page of Markdown to its pieces. Its blocks are known beforehand, and the text between is read as it comes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from verify.documents.accounting import lost_in_a_cell
from verify.documents.disk import Disk
from verify.documents.line import Line
from verify.documents.markdown.blocks import Block, blocks_of
from verify.documents.markdown.delimiters import Closers, closer_of, is_prose, settle_double_dollars
from verify.documents.markdown.fences import (
    hides_chunks,
    is_a_chunk,
    is_a_program,
    is_echoed,
    is_run,
    typesets,
    without_options,
)
from verify.documents.markdown.hidden import without_the_hidden
from verify.documents.markdown.settings import DEFINER, after_definition, announced, chunk_settings, configured
from verify.documents.markdown.signs import AROUND_TEXT, COMMENT_CLOSERS, FRONT_MATTER, HIDES, START
from verify.documents.marks import statement_start, used_names
from verify.documents.model import Barrier, Document, Edge, Fault, Formula, Mark, Piece, ProofBlock, Prose, UsedMacros
from verify.documents.source import Page, SourceError
from verify.documents.tex.formulas import expanded_alone

_HELD = re.compile(r"<!--+(?P<html>.*?)-*-->|(?<!\\)%+(?P<line>.*)")
_MARK_ON_ITS_OWN_LINE = re.compile(r"\n[ \t>]*(?:%+|<!--)\s*verify", re.I)
_QUOTED_THEN_A_MARK = re.compile(r"[^`]*?''[^`]*?<!--\s*verify")  # TeX's quotes, which open no code
_MOST_UNFINISHED = 100
# How many characters are looked at around each sign, which keeps the reading linear.
_A_WORD, _A_MARGIN, _A_LINE = 20, 80, 200
_SOFT = ("start", "heading", "indented")  # a formula goes on through these, as MathJax and Jekyll show it
_CHILD = re.compile(r"""\bchild\s*[=:]\s*["']?([\w./-]+)""")
_OBSIDIAN_MARK = re.compile(r"%%\s*verify", re.I)
_PRICE = re.compile(r"\d[\d.,]*[kKM]?\b")


class OtherFiles(NamedTuple):
    disk: Disk
    used_macros: UsedMacros
    included: Callable[[str, Piece, Document], Piece]  # reads the file of this name, for this piece of this document


class PageReader:
    def __init__(self, page: Page, document: Document, others: OtherFiles, is_shown: bool) -> None:
        self.page, self.text, self.document, self.others = page, page.text, document, others
        self._closers = Closers(page.text)
        self._open: list[tuple[str, bool]] = [("", is_shown)]  # containers, and whether what they hold is shown
        self._done = 0  # where the words start that are not yet a piece
        self._starts: list[int] = []  # of all blocks
        self._fences: list[int] = []
        self._hides_chunks = False
        self._unfinished = 0  # definitions, each of which was searched for its end in vain

    def _offset(self, row: int) -> int:
        return self.page.line_starts[row] if row < len(self.page.line_starts) else len(self.text)

    def read(self, position: int) -> None:
        first_piece, front = len(self.document.pieces), FRONT_MATTER.match(self.text)
        if front:
            self._configure(front[0])
        self.document.macros = announced(self.text, self.document.macros)
        if "```{" in self.text:
            around = chunk_settings(self.document.path, self.others.disk)
            self._hides_chunks = hides_chunks(f"{front[0] if front else ''}\n{around}", self.text + around)
        self._done = position = front.end() if front else position
        blocks = blocks_of(re.sub(r"[^\n]", " ", self.text[:position]) + self.text[position:])
        self._starts = [*(self._offset(block.first) for block in blocks), len(self.text)]
        self._fences = [*(self._offset(block.first) for block in blocks if block.kind not in _SOFT), len(self.text)]
        for block, start in zip([*blocks, None], self._starts, strict=True):
            while position < start and (match := START.search(self.text, position, start)):
                position = getattr(self, f"_{match.lastgroup}")(match) if match.lastgroup else match.end()
            if block and position <= start:
                position = self._block(block, start)
        self._words(len(self.text))
        self.document.pieces[first_piece:] = without_the_hidden(self.document.pieces[first_piece:], self.page, blocks)
        settle_double_dollars(self.document.pieces[first_piece:], bool(front and "\nlayout:" in front[0]))

    def _configure(self, settings: str) -> None:
        folder = self.document.path.parent if self.document.path else None
        self.document.macros = configured(settings, folder, self.others.disk, self.document.macros)

    def _words(self, end: int) -> None:
        if end > self._done:
            words = Prose(self.page, self._done, end, self.text[self._done : end], shown=self._open[-1][1])
            self.document.pieces.append(words)
            self._done = end

    def _add(self, piece: Piece) -> int:
        self._words(piece.start)
        piece.shown &= self._open[-1][1]
        self.document.pieces.append(piece)
        return self._skip(piece.start, piece.end)

    def _skip(self, start: int, end: int) -> int:
        self._words(start)
        self._done = max(self._done, end)
        return end

    def _markup(self, start: int, end: int, shown: bool = True) -> int:
        return self._add(Prose(self.page, start, end, self.text[start:end], is_markup=True, shown=shown))

    def _bar(self, start: int, what: str, error: SourceError | None = None) -> None:
        self._add(Barrier(self.page, start, start, what, error))

    def _enter(self, name: str, hides: bool) -> None:
        self._open.append((name, self._open[-1][1] and not hides))

    def _leave(self, name: str) -> None:
        if place := next((place for place in range(len(self._open) - 1, 0, -1) if self._open[place][0] == name), 0):
            del self._open[place:]

    def _block(self, block: Block, start: int) -> int:
        end = max(start, self._offset(block.last) - (block.last < len(self.page.line_starts)))
        code = "\n".join(without_options(block.content))
        if block.kind in ("start", "heading"):
            if block.kind == "heading":
                self._bar(start, "a heading")
            return start
        self._words(start)
        # Any script that a document runs can turn off the echo of its code.
        may_be_hidden = (self._hides_chunks and is_a_chunk(block.info)) or (
            is_run(block.info) and "%%verify" not in code
        )
        if may_be_hidden and not is_echoed(block.info, "\n".join(block.content)):
            block = block._replace(is_hidden=True)
        if block.kind == "edge":
            self._add(Edge(self.page, start, start, "", True, block.info, bool(block.info)))
            self._enter("fence", block.is_hidden) if block.info else self._leave("fence")
        elif block.kind == "math" and block.content:
            self._fenced_formula(block, start, end)
        elif block.kind == "proof" or (block.info.startswith("{") and code.lstrip().startswith("%%verify")):
            lines = [
                line if block.kind == "proof" or "%%verify" not in line else ""
                for line in without_options(block.content)
            ]
            self._proof(lines, block.first + 1, start, end, not block.is_hidden)
        elif child := re.search(r"\}\s*(\S+)", block.info) if block.kind == "include" else _CHILD.search(block.info):
            self._included(child[1], start, end)
        else:
            if is_run(block.info) and (fault := lost_in_a_cell(self.page, start, end)):
                self.document.pieces.append(fault)
            if block.kind != "unknown" and block.is_meant:
                self.page.accounted.append((self._offset(block.first + (block.kind == "code")), end))
            if block.kind != "code" or not is_a_program(block.info) or typesets(code):
                self._bar(start, "a block that is not read")
            self._markup(start, end, shown=block.kind != "unknown" and not block.is_hidden)
        return self._skip(start, end)

    def proof_cell(self, row: int) -> None:
        self._done = len(self.text)
        self._proof(self.text.split("\n")[row:], row, 0, len(self.text), True)

    def _proof(self, content: list[str], row: int, start: int, end: int, shown: bool) -> None:
        self._use("\n".join(content))
        macros, page = self.document.macros, self.page
        # A list's indentation and a quote's `>` are cut from the left, so each line ends like its source.
        lines = [
            Line(line, number + 1, self._length(number) - len(line), page.cell, macros)
            for number, line in enumerate(content, start=row)
            if line
        ]
        page.accounted.append((start, end))
        self._add(ProofBlock(page, start, end, lines, shown=shown))

    def _length(self, row: int) -> int:
        return self._offset(row + 1) - self._offset(row) - (row + 1 < len(self.page.line_starts))

    def _use(self, statements: str) -> None:
        for name in used_names(statements):
            used = self.others.used_macros(name, self.document.path)
            self.document.macros = self.document.macros.including(used)

    def _fenced_formula(self, block: Block, start: int, end: int) -> None:
        kept = [
            line.rjust(self._length(row))
            for row, line in enumerate(without_options(block.content), start=block.first + 1)
        ]
        self._formula("display", "\n".join(kept), self._offset(block.first + 1), start, end)

    def _formula(self, kind: Literal["display", "inline"], text: str, offset: int, start: int, end: int) -> int:
        """Its text starts at `offset`."""
        self._words(start)
        text = self._unquoted(text, start)
        for held in _HELD.finditer(text) if "erif" in text.lower() else ():
            said, said_end = held.span(held.lastgroup or 0)
            if self._mark(offset + held.start(), offset + said, offset + said_end, offset + held.end(), is_held=True):
                text = text[: held.start()] + " " * len(held[0]) + text[held.end() :]
        macros, span = self.document.macros, self.page.span(offset, offset + len(text.rstrip()))
        if DEFINER.search(text):
            expansion, self.document.macros = expanded_alone(text, span, macros)
            macros = replace(macros, known=(text, span, expansion))
            text = text if expansion.trouble or any(token.text != " " for token in expansion.tokens) else ""
        if text.strip():
            self._add(Formula(self.page, start, end, kind, text, span, macros))
        return self._skip(start, end)

    def _unquoted(self, text: str, start: int) -> str:
        """Blanks out the `>` that start the lines of a block quote."""
        line = self.page.line_starts[self.page.row(start)]
        before = self.text[line : min(start, line + _A_MARGIN)]
        depth = before[: len(before) - len(before.lstrip(" \t>*-"))].count(">")
        return re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}", lambda found: " " * len(found[0]), text) if depth else text

    def _mark(self, start: int, said: int, said_end: int, end: int, is_held: bool = False) -> bool:
        """Adds the comment whose own text is from `said` to `said_end`, if it is a mark."""
        opening = re.compile(r"(?:\s*\n[ \t]*>[ \t>]*)?").match(self.text, said, said_end)
        first = statement_start(self.text, opening.end() if opening else said, said_end)
        if first is None:
            return False
        text = self._unquoted(self.text[first:said_end], start)
        self._use(text)
        self.page.accounted.append((start, first))
        span, ends_with_line = self.page.span(first, said_end), said_end == end
        self._add(Mark(self.page, start, end, text, span, self.document.macros, ends_with_line, is_held))
        return True

    def _end_of_line(self, position: int) -> int:
        return len(self.text) if (end := self.text.find("\n", position)) < 0 else end

    def _comment(self, match: re.Match[str]) -> int:
        start, said = match.span()
        is_mark = statement_start(self.text, said, said + _A_LINE) is not None
        closer = COMMENT_CLOSERS.get(match[0][0]) or COMMENT_CLOSERS[match[0][:2]]
        closing = self._closers.find(closer, start + 2 if match[0][0] == "<" else said)
        line_end = self._end_of_line(said)
        if (
            match[0][0] == "%"
            and is_mark
            and (closing is None or _OBSIDIAN_MARK.match(self.text, closing.start(), closing.start() + _A_WORD))
        ):
            self._mark(start, said, line_end, line_end)
            return line_end
        if closing is None:
            if is_mark:
                self.page.accounted.append((start, said + _A_LINE))
                error = SourceError(self.page.span(start, said), "this is never closed: add `-->`")
                self._add(Fault(self.page, start, said, error, spoils=True))
            return said
        said_end = max(closing.start(), said)
        if (
            not self._mark(start, said, said_end, closing.end())
            and match[0][0] != "<"
            and "$" in self.text[said:said_end]
        ):
            self._bar(start, "a formula that some viewers hide")
        return self._skip(start, closing.end())

    def _line_comment(self, match: re.Match[str]) -> int:
        start, end = match.start("line_comment"), self._end_of_line(match.end())
        said_end = end if match["line_comment"] == "%" else start + len(self.text[start:end].rstrip()) - 1
        if not self._mark(start, match.end(), max(said_end, match.end()), end) and "$" in self.text[start:end]:
            self._bar(start, "a formula that some viewers hide")
        return self._skip(start, end)

    def _division(self, match: re.Match[str]) -> int:
        self._words(match.start("division"))
        line, start = match["division"], match.start("division")
        self._add(Edge(self.page, start, start, "", True, line.strip(": \t"), bool(line.strip(": \t"))))
        self._enter(":::", bool(HIDES.search(line))) if line.strip(": \t") else self._leave(":::")
        return self._skip(*match.span("division"))

    def _option(self, match: re.Match[str]) -> int:
        line = match["option"]
        if "$" in line or "<!--" in line:
            return match.start("option") + 1
        if line.startswith(":") and HIDES.search(line) and len(self._open) > 1:
            self._words(match.start())
            self._open[-1] = self._open[-1][0], False
        return self._markup(*match.span("option"))

    def _end_of_text(self, position: int) -> int:
        return self._starts[bisect_right(self._starts, position)]

    def _code(self, match: re.Match[str]) -> int:
        ticks = match[0].count("`")
        closing = self._closers.find(rf"(?<!`)`{{{ticks}}}(?!`)", match.end(), self._end_of_text(match.start()))
        if closing is None or _MARK_ON_ITS_OWN_LINE.search(self.text, match.end(), closing.start()):
            return match.end()
        if match[0] == "``" and _QUOTED_THEN_A_MARK.match(self.text, match.end(), closing.start()):
            return match.end()
        if match[0].startswith("`"):
            if ticks < 3 or "\n" not in self.text[match.end() : closing.start()]:  # else a fence that is out of place
                self.page.accounted.append((match.start(), closing.end()))
            return closing.end()
        end = closing.end() + (match[0].startswith("$") and self.text.startswith("$", closing.end()))
        return self._formula("inline", self.text[match.end() : closing.start()], match.end(), match.start(), end)

    def _closing(self, match: re.Match[str], closer: str, is_inline: bool) -> re.Match[str] | None:
        limit = self._fences[bisect_right(self._fences, match.start())]
        return self._closers.of_formula(closer, match.end(), limit, is_inline)

    def _unclosed(self, match: re.Match[str], closer: str) -> int:
        error = SourceError(self.page.span(*match.span()), f"this is never closed: add `{closer}`")
        self._bar(match.start(), "a formula that is never closed", error)
        return match.end()

    def _environment(self, match: re.Match[str]) -> int:
        closing = self._closing(match, rf"\\end\s*\{{{re.escape(match['name'])}\}}", is_inline=False)
        if closing is None:
            return self._unclosed(match, f"\\end{{{match['name']}}}")
        start, end = match.start(), closing.end()
        return self._formula("display", self.text[start:end], start, start, end)

    def _math(self, match: re.Match[str]) -> int:
        opening, start, after = match[0], *match.span()
        is_inline = opening == "$" or opening.endswith("(")
        closing = self._closing(match, re.escape(closer_of(opening)), is_inline)
        if closing is None:
            is_a_price = opening == "$" and _PRICE.match(self.text, after, after + _A_WORD)
            return after if is_a_price else self._unclosed(match, closer_of(opening))
        body = self.text[after : closing.start()]
        if is_prose(opening, body, self.text[closing.end() : closing.end() + 1]):
            if opening != "$" and not self.text[self.page.line_starts[self.page.row(start)] : start].strip(" \t>"):
                self._bar(start, "what may be a formula")
            return after
        return self._formula("inline" if is_inline else "display", body, after, start, closing.end())

    def _tagged_math(self, match: re.Match[str]) -> int:
        tag = match["liquid"]
        closer = rf"\{{%-?\s*(?:end{tag}|em)\s*-?%\}}" if tag else "</script>|</d-math>"
        closing = self._closers.find(closer, match.end())
        if closing is None:
            return self._unclosed(match, f"{{% end{tag} %}}" if tag else "its closing tag")
        is_display = tag in ("math", "latex") or "display" in match[0] or "block" in match[0]
        body = self.text[match.end() : closing.start()]
        return self._formula("display" if is_display else "inline", body, match.end(), match.start(), closing.end())

    def _definition(self, match: re.Match[str]) -> int:
        macros, end = self.document.macros, match.start() + 1
        if self._unfinished < _MOST_UNFINISHED:
            self.document.macros, end = after_definition(self.page, match.start(), macros)
        else:
            self.document.macros = macros.blind("too many definitions on this page are unfinished")
        if end < match.end():
            self._unfinished += 1
            return match.end()
        return self._skip(match.start(), match.start() + len(self.text[match.start() : end].rstrip()))

    def _raw(self, match: re.Match[str]) -> int:
        element = (match["element"] or "").lower()
        closing = self._closers.find(f"(?i)</{element}>" if element else r"endhighlight\s*-?%\}", match.end())
        if closing is None:
            return match.end()
        start, end = match.start(), closing.end()
        if element in ("script", "style", "template"):
            self._configure(self.text[start:end])
            return self._markup(start, end, shown=False)
        self.page.accounted.append((start, end))
        if element == "code":
            self._markup(*match.span())
            self._words(closing.start())
            return self._markup(*closing.span())
        self._bar(start, "a block of code")
        return self._markup(start, end)

    def _include(self, match: re.Match[str]) -> int:
        name = match["file"] + ".tex" * (match[0].startswith("\\") and "." not in match["file"].rpartition("/")[2])
        return self._included(name, *match.span())

    def _embed(self, match: re.Match[str]) -> int:
        """Of mdBook or Obsidian. What is not a whole page beside this one is left unread."""
        name, path = match["part"] or match["note"].removesuffix(".md") + ".md", self.document.path
        if match["part"] or (path and self.others.disk.find(path.parent / name)):
            return self._included(name, *match.span())
        self._bar(match.start(), "a picture or an embedded note")
        return match.end()

    def _included(self, name: str, start: int, end: int) -> int:
        self._words(start)
        return self._add(
            self.others.included(name, Piece(self.page, start, end, shown=self._open[-1][1]), self.document)
        )

    def _tag(self, match: re.Match[str]) -> int:
        name = match["tag_name"].lower()
        self._words(match.start())
        if name not in AROUND_TEXT:
            self._bar(match.start(), "a heading" if re.fullmatch(r"h[1-6]", name) else f"`<{name}>`")
        if match[0].startswith("</"):
            self._markup(*match.span())
            self._leave(name)
            return match.end()
        if name not in ("br", "hr", "img", "input") and not match[0].endswith("/>"):
            self._enter(name, bool(HIDES.search(match[0])))
        return self._markup(*match.span())

    def _attributes(self, match: re.Match[str]) -> int:
        return self._markup(*match.span()) if match[0].startswith("]") else self._skip(*match.span())

    def _foreign(self, match: re.Match[str]) -> int:
        self._bar(match.start(), "a picture" if match[0] == "![" else f"`{match[0]}`, which is not understood,")
        return match.end()

    def _command(self, match: re.Match[str]) -> int:
        if match[0] in self.document.macros.meanings:
            self._bar(match.start(), f"`{match[0]}`, which is in no formula,")
        return match.end()
