"""Finds the formulas, the `verify:` comments and the macro definitions of Markdown, LaTeX and notebooks."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from verify.documents.source import SourceError, Span
from verify.syntax.markdown import blocks_of
from verify.syntax.tokens import Line

_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|split|IEEEeqnarray|dmath"
_DEFINERS = r"\\(?:(?:re)?newcommand|providecommand|g?def|let|DeclareMathOperator|DeclarePairedDelimiter)(?![A-Za-z])"
_STATEMENT = r"(?:use|define|given|assume|let|check|reset)\b"
_VERIFY = re.compile(rf"\s*verify(?:\s*[:：]|(?=\s+{_STATEMENT}))", re.I)
_COMMON = rf"(?P<environment>\\begin\s*\{{(?P<name>(?:{_DISPLAYS})\*?)\}})|(?P<definer>{_DEFINERS})"
_MARKDOWN_START = re.compile(
    rf"(?P<html><!--)|(?P<percent>^[ \t]*%(?=\s*verify))|(?P<code>(?:\{{math\}}|\$)?`+)|{_COMMON}"
    r"|(?P<math>\\\\?[\[(]|\$\$?)|(?P<skipped><(?P<tag>script|style|pre|code)\b)|\\.",
    re.M,
)
_TEX_START = re.compile(
    rf"(?P<percent>%+)|(?P<verbatim>\\begin\s*\{{(?P<kept>[vV]erbatim\*?|lstlisting|minted|comment)\}})|{_COMMON}"
    r"|(?P<verb>\\verb\*?(?P<mark>[^A-Za-z]))|(?P<hidden>\\iffalse\b)|(?P<math>\\[\[(]|\$\$?)"
    r"|(?P<input>\\input\s*\{(?P<path>[\w/-]+)(?:\.tex)?\})|(?P<body>\\begin\s*\{document\})|\\.",
)
_CLOSING = {"\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_DEFINITION_HEAD = re.compile(r"\*?\s*(?:\{\s*\\(?:[A-Za-z]+|.)\s*\}|\\(?:[A-Za-z]+|.))")
_WORD = re.compile(r"[^\W\d_]")
_LONGEST_DEFINITION = 5_000


@dataclass(frozen=True)
class Piece:
    """`span` is that of `text`, which has the shape of its source: what is not part of it is blanked out."""

    kind: Literal["display", "inline", "comment", "macro", "input", "unclosed"]
    text: str
    span: Span
    start: int  # in the text of its page, delimiters included
    end: int

    def lines(self) -> Iterator[Line]:
        for offset, line in enumerate(self.text.split("\n")):
            yield Line(line, self.span.line + offset, 0 if offset else self.span.column - 1, self.span.cell)


@dataclass(frozen=True)
class Page:
    """A file, or one Markdown cell of a notebook."""

    text: str
    cell: int | None
    pieces: tuple[Piece, ...]
    proof_lines: tuple[Line, ...]


def pages_of(text: str, file: str) -> list[Page]:
    if file.lower().endswith(".ipynb"):
        return [_markdown_page(source, file, cell) for cell, source in markdown_cells(text, file).items()]
    if file.lower().endswith(".tex"):
        return [Page(text, None, tuple(_Finder(text, file, None, tex=True).pieces()), ())]
    return [_markdown_page(text, file, None)]


def markdown_cells(text: str, file: str) -> dict[int, str]:
    """By their number, which counts every cell from 1."""
    if not text.strip():
        return {}
    try:
        cells = enumerate(json.loads(text)["cells"], start=1)
        sources = {number: "".join(cell["source"]) for number, cell in cells if cell["cell_type"] == "markdown"}
    except json.JSONDecodeError as error:
        span = Span(file, error.lineno, error.colno, error.lineno, error.colno)
        raise SourceError(span, f"the notebook is not JSON ({error.msg}): save it again from Jupyter") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise SourceError(
            Span(file, 1, 1, 1, 1), "this is no notebook of format 4: save it again from Jupyter"
        ) from None
    return {number: re.sub(r"\r\n?", "\n", source) for number, source in sources.items()}


def _markdown_page(text: str, file: str, cell: int | None) -> Page:
    blocks = blocks_of(text)
    finder = _Finder(blocks.prose, file, cell, tex=False, indented=blocks.indented_code)
    pieces = list(finder.pieces())
    for fence in blocks.formulas:
        first, last = finder.line_starts[fence.first], finder.line_starts[fence.last]
        start, end = finder.line_starts[fence.opening], finder.line_starts[min(fence.last + 1, blocks.line_count)] - 1
        pieces += finder.formula("display", fence.text.ljust(last - first), first, start, end)
    proof_lines = tuple(line._replace(cell=cell) for line in blocks.proof_lines)
    return Page(text, cell, tuple(sorted(_with_kramdown(pieces, text), key=lambda piece: piece.start)), proof_lines)


def _with_kramdown(pieces: list[Piece], text: str) -> list[Piece]:
    """Jekyll writes `$$` within a sentence too. A page that names its symbols so has no display formula there."""

    def within_a_sentence(piece: Piece) -> bool:
        before = text[max(text.rfind("\n", 0, piece.start) + 1, piece.start - 200) : piece.start]
        after = text[piece.end : piece.end + 200].partition("\n")[0]
        after = re.sub(r"^ *(\{#.*|\([\w:.-]+\) *$)", "", after)  # the labels of Quarto and MyST
        return text.startswith("$$", piece.start) and bool(
            _WORD.search(re.sub(r"</?(center|p|div|br)\b.*?>", "", before + after))
        )

    crowded = {piece for piece in pieces if piece.kind == "display" and within_a_sentence(piece)}
    symbols = sum("=" not in piece.text and len(piece.text) < 30 for piece in crowded)
    if symbols <= sum(piece.kind == "inline" for piece in pieces):
        return pieces
    return [replace(piece, kind="inline") if piece in crowded else piece for piece in pieces]


class _Finder:
    def __init__(
        self, text: str, file: str, cell: int | None, tex: bool, indented: frozenset[int] = frozenset()
    ) -> None:
        self.text, self.file, self.cell, self.tex, self.indented = text, file, cell, tex, indented
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
        self._missing: set[str] = set()  # closers that the rest of the text lacks, which keeps the search linear
        self._in_preamble = True

    def _row(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def _span(self, start: int, end: int) -> Span:
        first, last = self._row(start), self._row(min(end, len(self.text)))
        columns = start - self.line_starts[first] + 1, end - self.line_starts[last] + 1
        return Span(self.file, first + 1, columns[0], last + 1, columns[1], self.cell)

    def _find(self, pattern: str, start: int) -> re.Match[str] | None:
        found = None if pattern in self._missing else re.compile(pattern).search(self.text, start)
        if found is None:
            self._missing.add(pattern)
        return found

    def pieces(self) -> Iterator[Piece]:
        position = 0
        while match := (_TEX_START if self.tex else _MARKDOWN_START).search(self.text, position):
            # Jekyll and MathJax show an indented display formula, whatever CommonMark makes of it.
            is_code = self._row(match.start()) in self.indented and match[0] != "$$" and not match["environment"]
            found, position = ([], match.end()) if is_code else self._at(match)
            yield from found

    def _at(self, match: re.Match[str]) -> tuple[list[Piece], int]:
        """The pieces that start here, and where to go on."""
        start, after = match.span()
        match match.lastgroup:
            case "html" | "percent":
                return self._comment(match)
            case "math":
                return self._delimited(match)
            case "environment":
                return self._environment(match)
            case "code":
                return self._code(match)
            case "definer":
                end = _end_of_definition(self.text, match)
                return [Piece("macro", self.text[start:end], self._span(start, end), start, end)], end
            case "input" if self._in_preamble:
                return [Piece("input", match["path"].replace("/", "."), self._span(start, after), start, after)], after
            case "body":
                self._in_preamble = False
            case "skipped":
                return [], self._past(f"</{match['tag']}>", after)
            case "verbatim":
                return [], self._past(rf"\\end\s*\{{{re.escape(match['kept'])}\}}", after)
            case "verb":
                return [], self._past(f"{re.escape(match['mark'])}|\n", after)
            case "hidden":
                return [], self._past(r"\\(fi|else)\b", after)
        return [], after

    def _past(self, pattern: str, start: int) -> int:
        found = self._find(pattern, start)
        return found.end() if found else start

    def _comment(self, match: re.Match[str]) -> tuple[list[Piece], int]:
        closing = self._find("-->" if match.lastgroup == "html" else r"(?=\n)|\Z", match.end())
        ours = _VERIFY.match(self.text, match.end(), closing.start() if closing else len(self.text))
        if closing is None:
            return [Piece("unclosed", "-->", self._span(*match.span()), *match.span())] if ours else [], match.end()
        if not ours:
            return [], closing.end()
        text = self._unquoted(self.text[ours.end() : closing.start()], match.start())
        start = match.end() - 1 if match.lastgroup == "percent" and not self.tex else match.start()
        return [Piece("comment", text, self._span(ours.end(), closing.start()), start, closing.end())], closing.end()

    def _code(self, match: re.Match[str]) -> tuple[list[Piece], int]:
        ticks = match[0].count("`")
        closing = self._find(rf"(?<!`)`{{{ticks}}}(?!`)|\n[ \t>]*\n", match.end())
        if closing is None or closing[0].startswith("\n"):
            return [], match.end()
        if match[0].startswith("`"):
            return [], closing.end()
        end = closing.end() + (match[0].startswith("$") and self.text.startswith("$", closing.end()))
        return self.formula("inline", self.text[match.end() : closing.start()], match.end(), match.start(), end), end

    def _environment(self, match: re.Match[str]) -> tuple[list[Piece], int]:
        start, ending = match.start(), rf"\\end\s*\{{{re.escape(match['name'])}\}}"
        closing = self._closing(ending, match.end(), within_paragraph=False)
        if closing is None:
            return [
                Piece("unclosed", f"\\end{{{match['name']}}}", self._span(*match.span()), *match.span())
            ], match.end()
        return self.formula("display", self.text[start : closing.end()], start, start, closing.end()), closing.end()

    def _delimited(self, match: re.Match[str]) -> tuple[list[Piece], int]:
        opening, start, after = match[0], *match.span()
        inline = opening == "$" or opening.endswith("(")
        closer = _CLOSING.get(opening, opening)
        closing = self._closing(re.escape(closer), after, within_paragraph=inline)
        if closing is None:
            return [] if inline else [Piece("unclosed", closer, self._span(start, after), start, after)], after
        body = self.text[after : closing.start()]
        if not self.tex and _is_prose(opening, body, self.text[closing.end() : closing.end() + 1]):
            return [], after
        return self.formula("inline" if inline else "display", body, after, start, closing.end()), closing.end()

    def _closing(self, closer: str, position: int, within_paragraph: bool) -> re.Match[str] | None:
        """A formula never reaches past a `verify:` comment, so that one stray `$$` hides no check."""
        stops = [r"(?:<!--|%+)\s*(?i:verify)\s*[:：]", *([r"\n[ \t>]*\n"] if within_paragraph else [])]
        skipped = r"\\text\w*\{[^{}\n]*\}|\\." + ("|%.*" if self.tex else "")
        if closer in self._missing:
            return None
        pattern = re.compile(f"(?P<closer>{closer})|(?P<stop>{'|'.join(stops)})|{skipped}")
        for found in pattern.finditer(self.text, position):
            if found.lastgroup:
                return found if found.lastgroup == "closer" else None
        self._missing.add(closer)
        return None

    def _unquoted(self, text: str, start: int) -> str:
        """Blanks out the `>` that start the lines of a block quote."""
        line = self.line_starts[self._row(start)]
        before = self.text[line : min(start, line + 80)]
        depth = 0 if self.tex else len(before[: len(before) - len(before.lstrip(" \t>*-"))].split(">")) - 1
        marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}") if depth else None
        return marks.sub(lambda found: " " * len(found[0]), text) if marks else text

    def formula(self, kind: Literal["display", "inline"], text: str, offset: int, start: int, end: int) -> list[Piece]:
        """The formula whose text starts at `offset`, after the macro definitions that it holds."""
        text, pieces, position = self._unquoted(text, start), [], 0
        while match := re.compile(_DEFINERS).search(text, position):
            first, position = match.start(), _end_of_definition(text, match)
            pieces.append(
                Piece("macro", text[first:position], self._span(offset + first, offset + position), start, end)
            )
            text = text[:first] + re.sub(r"[^\n]", " ", text[first:position]) + text[position:]
        if text.strip():
            pieces.append(Piece(kind, text, self._span(offset, offset + len(text.rstrip())), start, end))
        return pieces


def _is_prose(opening: str, body: str, following: str) -> bool:
    """Prices, and brackets that Markdown escapes."""
    if opening == "$":
        return body[:1].isdigit() and following.isdigit()
    return opening.startswith("\\") and opening.endswith("[") and not re.search(r"[\\=<>^_+]", body)


def _end_of_definition(text: str, definer: re.Match[str]) -> int:
    head = _DEFINITION_HEAD.match(text, definer.end())
    if head is None:
        return definer.end()
    position = head.end()
    if definer[0] == "\\let":
        other = re.compile(r"\s*=?\s*(\\[A-Za-z]+|\\?.)").match(text, position)
        return other.end() if other else position
    groups, depth, in_option = 2 if definer[0].endswith("Delimiter") else 1, 0, False
    for found in re.compile(r"\\[A-Za-z]+|\\.|%.*|[{}\[\]]").finditer(text, position, position + _LONGEST_DEFINITION):
        sign = found[0]
        depth += (sign == "{") - (sign == "}")
        if depth == 0 and not sign.startswith("%"):
            in_option = (in_option or sign == "[") and sign != "]"
            groups -= sign != "]" and not in_option
            if groups == 0:
                return found.end()
    return position
