"""The count that no mark escapes.

The readers note what they took as a mark and what is shown as code. Whatever else in the raw text looks like a mark or
a `proof` fence is an error. So a construct that a reader does not know costs an error, and never a check.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice

from verify.documents.files import MARKDOWN_SUFFIXES
from verify.documents.marks import (
    END_OF_COMMENT,
    INVISIBLE,
    KEYWORDS,
    is_a_reminder,
    is_a_statement,
    is_near,
    is_the_language,
)
from verify.documents.model import Cell, Document, Fault, Mark, Missing, Piece, ProofBlock
from verify.documents.source import Page, SourceError

_NEAR_WORD = re.compile(r"\b(?:v\w{1,3} \w{1,3}y(?=:)|[vｖ][^\W\d_]{3,11}|[^\W\d_]{1,3}rify)(?:[-_]proofs?)?", re.I)
_REAL_WORDS = re.compile(r"verif(?:ication|iable|ie[dsr]|ying)s?|v[ae]ry|veri[lt]y|(?:cla|pu)rify")
_SEPARATOR = re.compile(rf"(?:[{INVISIBLE}:：;,.=>!/|*_`'\"(\[–—]|\]:[ \t]*(?:#|<>)|-(?!-+[>&]))*")
_OPENER = r"(?<!\\)%|(?:<|&lt;)\\?!? ?[-–—]+|<!"
_AFTER_AN_OPENER = re.compile(rf"(?:(?P<ours>{_OPENER}|\\(?:todo|comment)\{{)|#|//|/\*|\.\. )[\W_]*\Z")
_WITHIN_A_COMMENT = re.compile(rf"(?:(?:{_OPENER})[^\n]*|(?:\A|\n)[^\w\n]*|\\)\Z")
_AFTER_A_BRACKET = re.compile(r"[{}<>\[][ \t]*\Z")  # as in any syntax for comments that is not known
_WITHOUT_THE_WORD = re.compile(rf"(?:<!--+|^[ \t>]*%+)[ \t]*(?P<keyword>{'|'.join(KEYWORDS)})\b", re.M)
_FENCE = re.compile(
    r"(?<![`~:])(?:```++|~~~++|:::++|'''|´´´)(?P<info>[ \t{.=]*+\w[^\n`]{0,200}+)\n(?:[ \t>%]*(?:#.*)?\n)*+[ \t>%]*"
)
_MAGIC = re.compile(r"^[ \t]*%+[ \t]*(?P<word>\w+)", re.M)
_MARK_IN_A_PROGRAM = re.compile(r"^[ \t]*#+[ \t]*(?P<word>verify):[ \t]*", re.M)
_MOST_FAULTS = 100  # on one page
_IN_TEX = "TeX prints nothing (a false conditional, a comment, an unused macro or argument, or after the end)"
_IN_MARKDOWN = "nothing is read (another comment, front matter, indented code, or a block that is not understood)"
# How many characters are looked at around each word, which keeps the count linear.
_A_WORD, _A_LINE, _A_MARK = 20, 200, 500


def account_for_marks(root: Document, pages: list[tuple[Page, Document]]) -> None:
    """Adds a Fault for each mark of these pages that was not read. `root` is the whole that they are part of."""
    is_annotated = any(
        isinstance(piece, ProofBlock | Cell) or (isinstance(piece, Mark) and not is_a_reminder(piece.text))
        for piece in root.flattened()
    )
    for document in root.with_its_parts():
        if is_annotated:
            unread = [piece for piece in document.pieces if isinstance(piece, Missing) and piece.may_hold_marks]
            document.pieces += [Fault(piece.page, piece.start, piece.end, piece.error) for piece in unread]
        else:
            document.pieces[:] = [piece for piece in document.pieces if not _needs_marks(piece)]
    for page, document in pages:
        for fault in islice(_unread(page, is_annotated), _MOST_FAULTS):
            later = (place for place, piece in enumerate(document.pieces) if _is_after(piece, fault))
            document.pieces.insert(next(later, len(document.pieces)), fault)


def _needs_marks(piece: Piece) -> bool:
    return isinstance(piece, Mark) or (isinstance(piece, Fault) and piece.needs_marks)


def lost_in_a_cell(page: Page, start: int, end: int) -> Fault | None:
    """For code that is run and not just shown, and was meant to be a `%%verify` cell or to hold a mark."""
    for line in _MAGIC.finditer(page.text, start, end):
        if is_near(line["word"], "verify") and is_the_language(page.text[line.end() : end].partition("\n")[2]):
            return _fault(page, line.span("word"), "this cell is not checked: make `%%verify` its first line")
    for line in _MARK_IN_A_PROGRAM.finditer(page.text, start, end):
        if is_a_statement(page.text, line.end(), end):
            message = "a mark in a program is not read: move it and its formula into Markdown, as `<!-- verify: … -->`"
            return replace(_fault(page, line.span("word"), message), needs_marks=True)
    return None


def _fault(page: Page, place: tuple[int, int], message: str, spoils: bool = False) -> Fault:
    return Fault(page, *place, SourceError(page.span(*place), message), spoils)


def _is_after(piece: Piece, fault: Fault) -> bool:
    return piece.start > fault.start if piece.page is fault.page else (piece.page.cell or 0) > (fault.page.cell or 0)


def _unread(page: Page, is_annotated: bool) -> Iterator[Fault]:
    ranges = sorted(page.accounted)
    starts, reach = [start for start, _ in ranges], list(accumulate((end for _, end in ranges), max))

    def unaccounted(pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for match in pattern.finditer(page.text):
            place = bisect_right(starts, match.start()) - 1
            if place < 0 or match.start() >= reach[place]:
                yield match

    marks = (_lookalike(page, word, is_annotated) for word in unaccounted(_NEAR_WORD))
    statements = (_without_the_word(page, comment) for comment in unaccounted(_WITHOUT_THE_WORD) if is_annotated)
    return filter(None, chain(marks, statements, (_fence(page, fence) for fence in unaccounted(_FENCE))))


def _fence(page: Page, fence: re.Match[str]) -> Fault | None:
    before = page.text[page.line_starts[page.row(fence.start())] : fence.start()]
    is_exact = re.match(r"(?:```|~~~)proof(?![\w-])", fence[0]) and not any(map(str.isalpha, before))
    is_ours = any(is_near(name, "proof", "verify") for name in re.findall(r"[a-z]+", fence["info"].lower())[:2])
    if not (is_exact or (is_ours and is_the_language(page.text, fence.end()))):
        return None
    fix = "open it with ```proof on a line of its own, in the printed text of a Markdown file"
    return _fault(page, (fence.start(), fence.end("info")), f"this block is not checked: {fix}")


def _without_the_word(page: Page, comment: re.Match[str]) -> Fault | None:
    keyword, start = comment["keyword"], comment.start("keyword")
    above = page.text[page.line_starts[max(page.row(start) - 1, 0)] : start][-_A_MARK:]
    is_telling = re.match(r"given\b.* in Real|check *-->", page.text[start : start + _A_MARK])
    if re.match(rf"\w+\W{{1,3}}verify{END_OF_COMMENT}", page.text[start : start + 2 * _A_WORD], re.M):
        message = f"this looks like a mark with its words swapped: write `verify: {keyword}`"
        return _fault(page, comment.span("keyword"), message, spoils=keyword != "check")
    if not ((is_telling or re.search(r"(?i)verify\s*:", above)) and is_a_statement(page.text, start)):
        return None
    message = "this looks like a mark without its `verify:`: add that, or reword the comment"
    return _fault(page, comment.span("keyword"), message, spoils=keyword != "check")


def _lookalike(page: Page, word: re.Match[str], is_annotated: bool) -> Fault | None:
    """Beside other marks, less is enough to look like one."""
    text, spelt = page.text, re.split("[-_]", unicodedata.normalize("NFKC", word[0]).lower())[0]
    if not (spelt.startswith("verif") or is_near(spelt, "verify")):
        return None
    before = text[max(word.start() - _A_LINE, 0) : word.start()]
    opener = _AFTER_AN_OPENER.search(before)
    is_bracketed = word[0] == "verify" and _AFTER_A_BRACKET.search(before)
    if not (opener or is_bracketed or _WITHIN_A_COMMENT.search(before)):
        return None
    is_glued = spelt.startswith("verify") and spelt[len("verify") :].startswith(KEYWORDS)
    after = word.start() + len("verify") if is_glued else word.end()
    rest = separator.end() if (separator := _SEPARATOR.match(text, after)) else after
    has_colon, is_a_word = bool(re.search("[:：]", text[after:rest])), bool(_REAL_WORDS.fullmatch(spelt))
    is_in_html, starts_a_comment = before.rfind("<!") > before.rfind("-->"), bool(opener and opener["ours"])
    said = text[rest : rest + _A_WORD].lower() if is_in_html or "\n" not in text[after:rest] else ""
    if said and is_a_statement(text, rest) and (has_colon or not is_a_word):
        starts_a_line = bool(opener) or (is_in_html and not before.rpartition("\n")[2].strip())
        is_meant = starts_a_comment or (has_colon and starts_a_line)
        is_meant |= is_annotated and (has_colon or before.endswith("\\"))
    else:
        is_bare = re.match(END_OF_COMMENT, text[after : after + _A_WORD].partition("\n")[0])
        has_keyword = re.split(r"\W", said)[0] in KEYWORDS
        is_meant = is_annotated and starts_a_comment and not is_a_word and bool(has_colon or is_bare or has_keyword)
    if not is_meant:
        return None
    is_tex = not page.file.lower().endswith((*MARKDOWN_SUFFIXES, ".ipynb"))
    if word[0].lower() == "verify" and has_colon and before.rstrip().endswith("%" if is_tex else "<!--"):
        fix = "remove it, or move it and its formula into the printed text"
        where = _IN_TEX if is_tex else _IN_MARKDOWN
        return _fault(page, word.span(), f"this mark is not read, since it stands where {where}: {fix}")
    form = "% verify: …" if is_tex else "<!-- verify: … -->"
    message = f"this looks like a mark, but is not read as one: write `{form}`, as a comment of its own"
    return _fault(page, word.span(), message, spoils=not said.startswith("check"))
