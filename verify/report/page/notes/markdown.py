"""Markdown as HTML. Raw HTML stays text, nothing is fetched, and a link leads only to the web."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from verify.documents.markdown.signs import FRONT_MATTER
from verify.documents.model import Cell, Edge, Formula, Missing, Piece, Prose
from verify.documents.outline import Block
from verify.documents.references import IN_PROSE, is_a_label, names_of
from verify.documents.source import Page
from verify.report.markup import Content, joined, tag
from verify.report.page.notes.environments import theorem_view
from verify.report.page.notes.flow import Apart, Flow, in_a_line, paragraphs
from verify.report.page.notes.formulas import formula_view
from verify.report.page.notes.numbering import Target
from verify.report.page.notes.sheet import Sheet

_HTML_COMMENT = re.compile(r"<!--.*?-->", re.S)
_WEB_LINK = re.compile(r"https?://|mailto:", re.I)
# Stands for a formula while Markdown is read, which would take its underscores for emphasis.
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")
_LAYOUT = re.compile(r"</?(?:a|br|center|details|div|figcaption|figure|font|p|section|span|summary)\b[^<>]*>", re.I)
_OPTION = re.compile(r":[\w-]+:.*|\([\w:.-]+\)=\s*")
_TITLE = re.compile(r"^title[ \t]*[:=][ \t]*(?P<quote>[\"']?)(?P<title>\w.*?)(?P=quote)[ \t]*$", re.M)
_KIND = re.compile(r"\{(?:prf:)?(\w+)\}|[{ ]\.(\w+)|#(\w+)-|^\{?(\w+)")
_OWN_TITLE = re.compile(r"""^\{[\w:]+\}\s+(.+)|\b(?:name|title)\s*=\s*["']([^"']+)""")
_WORDS = {
    "thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "cnj": "conjecture",
    "def": "definition", "exm": "example", "exr": "exercise", "sol": "solution", "rem": "remark",
}  # fmt: skip
_HEADING = re.compile(r'<h\d id="(?P<anchor>[\w-]+)">(?P<words>.*)</h\d>', re.S)
_STATED = ("theorem", "assumption", "definition", "remark", "proof")
_DEEPEST = 20


def markdown_view(sheet: Sheet) -> Markup:
    document = sheet.document
    front = FRONT_MATTER.match(document.text)
    if title := front and _TITLE.search(front[0]):
        sheet.title = joined(title["title"])
    pieces = (
        each
        for piece in document.flattened()
        for each in (piece.document.pieces if isinstance(piece, Cell) else [piece])
    )
    blocks = {sheet.outline.pieces[each.first]: each for each in sheet.outline.blocks if each.kind in _STATED}
    return paragraphs(_flow([piece for piece in pieces if piece.shown], blocks, sheet, 0))


def _flow(pieces: Sequence[Piece], blocks: dict[Piece, Block], sheet: Sheet, depth: int) -> Flow:
    done: Flow = []
    start = at = 0
    while at < len(pieces):
        piece, at = pieces[at], at + 1
        if isinstance(piece, Edge) and piece in blocks and depth < _DEEPEST:
            done += _passages(pieces[start : at - 1], sheet) + [*map(Apart, sheet.cards_before(piece))]
            own = set(sheet.outline.within(blocks[piece]))
            end = next((place for place in range(at, len(pieces)) if pieces[place] not in own), len(pieces))
            name, anchor = _name_of(piece, blocks[piece], sheet)
            title = next(filter(None, found.groups()), None) if (found := _OWN_TITLE.search(piece.name)) else None
            body = _flow(pieces[at:end], blocks, sheet, depth + 1)
            if body and isinstance(body[0], Apart) and (heading := _HEADING.fullmatch(body[0].html)):  # as in Quarto
                title, body = Markup(heading["words"]), body[1:]
                sheet.headings = [each for each in sheet.headings if each.anchor != heading["anchor"]]
            done.append(Apart(theorem_view(blocks[piece], name, title, body, sheet, anchor)))
            start = at = end
    return done + _passages(pieces[start:], sheet)


def _name_of(edge: Edge, block: Block, sheet: Sheet) -> tuple[str, str | None]:
    """As it is printed, and the id of its block."""
    found, anchor = _KIND.search(edge.name), sheet.anchor()
    word = found[found.lastindex or 0].lower() if found else block.kind
    word = _WORDS.get(word, word).title()
    if block.kind == "proof" or not block.labels:
        return word, anchor
    number = sheet.counters.step(word)
    sheet.references.labels |= dict.fromkeys(block.labels, Target(number, word, anchor))
    return f"{word} {number}", anchor


def _passages(pieces: Sequence[Piece], sheet: Sheet) -> Flow:
    done: Flow = []
    for page, run in groupby(pieces, lambda piece: piece.page):
        own = list(run)
        done += _Reader(page, sheet).passages(own)
        done += map(Apart, sheet.cards_until(page.file, own[-1].place.end))
    return done


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


class _Reader:
    def __init__(self, page: Page, sheet: Sheet) -> None:
        self.page, self.sheet = page, sheet
        self._held: list[Formula | Missing] = []
        self._rows: list[int] = []  # for each line of the text that is put together, that of the page
        self._is_at_a_line_start = True

    def passages(self, pieces: Iterable[Piece]) -> Iterator[Markup | Apart]:
        """Its outermost blocks, and the cards between them."""
        text = "".join(self._with_stand_ins(each) for each in pieces if isinstance(each, Prose | Formula | Missing))
        block: list[Token] = []
        for token in _parser().parse(text):
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                row = self._rows[min(block[0].map[0] if block[0].map else 0, len(self._rows) - 1)]
                yield from map(Apart, self.sheet.cards_until(self.page.file, (self.page.cell or 0, row + 1, 1)))
                yield from self._block(block)
                block = []

    def _block(self, tokens: Sequence[Token]) -> Flow:
        sheet = self.sheet
        if tokens[0].type == "paragraph_open":
            return [self._html(tokens[1:-1]), Apart()]
        if tokens[0].type != "heading_open":
            html = self._html(tokens)
            return [Apart(tag("div", html, class_="scrolls") if tokens[0].type == "table_open" else html)]
        level, words = int(tokens[0].tag[1]), in_a_line([self._html(tokens[1:-1])])
        if level == 1 and not sheet.title and not sheet.headings and not sheet.displays:
            sheet.title = words
            return []
        return [Apart(sheet.heading(max(level - bool(sheet.title), 1), words, sheet.anchor()))]

    def _with_stand_ins(self, piece: Prose | Formula | Missing) -> str:
        row = self.page.row(piece.start)
        if self._is_at_a_line_start:
            self._rows[-1:] = [row]
        if isinstance(piece, Prose):
            text = piece.text.replace("\ue000", "\ufffd")
            if piece.is_markup and (_LAYOUT.fullmatch(text) or _OPTION.fullmatch(text)):
                text = "\n" * text.count("\n")
            self._rows += range(row + 1, row + 1 + text.count("\n"))
        else:
            self._held.append(piece)
            text = f"\ue000{len(self._held) - 1}\ue001"
        self._is_at_a_line_start = text.endswith("\n") if text else self._is_at_a_line_start
        return text

    def _html(self, tokens: Sequence[Token]) -> Markup:
        return joined(self._token(token) for token in tokens if not token.hidden)

    def _token(self, token: Token) -> Content:
        """No attribute of the author's is kept, but a link's address."""
        match token.type:
            case "inline":
                return self._html(_with_roles(token.children or ()))
            case "softbreak":
                return "\n"
            case "hardbreak" | "hr":
                return Markup(f"<{token.tag}>")
            case "code_inline":
                return tag("code", self._text(token.content))
            case "fence" | "code_block":
                return tag("pre", tag("code", self._text(token.content)))
            case "html_inline" | "html_block":
                words = _HTML_COMMENT.sub("", token.content).strip()
                return tag("p" if token.block else "span", self._text(words)) if words else None
            case "image":
                return tag("span", self._text(f"[image: {token.content or token.attrGet('src')}]"), class_="gap")
            case "link_open" if _WEB_LINK.match(target := str(token.attrGet("href"))):
                return Markup('<a href="{}" rel="noreferrer">').format(target)
            case "ordered_list_open":
                return Markup('<ol start="{}">').format(token.attrGet("start") or 1)
        if not token.nesting:
            return self._with_references(token.content)
        name = f"h{min(int(token.tag[1]) + 1, 6)}" if token.type.startswith("heading") else token.tag
        return Markup(f"<{name}>" if token.nesting > 0 else f"</{name}>")

    def _with_references(self, text: str) -> Iterator[Content]:
        done = 0
        for found in IN_PROSE.finditer(text):
            names = names_of(found)
            if not is_a_label(found) and names and all(name in self.sheet.outline.targets for name in names):
                command = re.match(r"\\[A-Za-z]+", found[0])
                placeholder = self.sheet.references.placeholder(command[0] if command else "", ",".join(names))
                yield self._text(text[done : found.start()]), placeholder
                done = found.end()
        yield self._text(text[done:])

    def _text(self, text: str) -> Markup:
        parts = _STAND_IN.split(text)
        return joined(self._standing_for(int(part)) if place % 2 else part for place, part in enumerate(parts))

    def _standing_for(self, number: int) -> Content:
        piece = self._held[number] if number < len(self._held) else None
        if isinstance(piece, Missing):
            return tag("span", "Not read: ", self.sheet.public(piece.error.message).replace("`", ""), class_="gap")
        return formula_view(piece, self.sheet) if piece else None


def _with_roles(tokens: Sequence[Token]) -> list[Token]:
    """MyST's {eq}`name` is text, not a word and some code."""
    done: list[Token] = []
    for token in tokens:
        if token.type == "code_inline" and done and re.search(r"\{(?:prf:ref|ref|eq|numref)\}\Z", done[-1].content):
            done[-1] = done[-1].copy(content=f"{done[-1].content}`{token.content}`")
        else:
            done.append(token)
    return done
