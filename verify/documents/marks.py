"""How a mark is spelt, and the count that no mark escapes.

The readers note what they took as a mark and what is shown as code. Whatever else in the raw text looks like a mark or
a `proof` fence is an error. So a construct that a reader does not know costs an error, and never a check.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import accumulate, islice

from verify.documents.model import Cell, Document, Fault, Mark, Missing, Page, ProofBlock
from verify.documents.source import SourceError

_KEYWORDS = ("check", "given", "assume", "let", "define", "use", "reset")
_OTHER_KEYWORDS = ("theorem", "refute", "axiom", "lemma", "prove", "show", "assert", "claim", "skip")
_GAP = r"[\s\u200b-\u200d\u2060\ufeff]*"
_OVER = r"[ \t.]*(?:$|-+ ?(?:>|&gt;)|[–—]|%|\)|\"|\*/|#\}|\{%)"
# A whole statement, which a sentence that merely starts with a keyword is not.
_STATEMENT = re.compile(
    rf"check(?:[ \t]+[\w-]+)?(?:[ \t]+by[ \t]+(?:only[ \t]+)?\w+(?:[(,].*)?)?{_OVER}"
    rf"|(?:reset|use[ \t]+[\w.-]+|let|assume(?:[ \t]+\w+[ \t]*:)?){_OVER}"
    r"|given\b.*(?:\bin[ \t]+(?:(?-i:Real|Nat|Int)\b|\w+\.\.|[ℝℕℤ$])|∈|\bsubset\b|\w ?-> ?Real)"
    r"|(?:assume|let|define)\b(?:(?!-->).)*?(?:[=<>≤≥≠∈]|\w\()",
    re.I | re.M,
)
_OPENING = re.compile(rf"{_GAP}verify{_GAP}(?P<colon>[:：])?", re.I)
_NEAR_WORD = re.compile(r"\b(?:v[^\W\d_]{3,7}|[^\W\d_]{1,3}rify)(?:[-_]proofs?)?", re.I)
_SEPARATOR = re.compile(r"(?:[\s\u200b-\u200d\u2060\ufeff:：;,.=>!/|*_`'\"(\[–—]|-(?!-+[>&]))*")
_COMMENT_OPENER = r"(?<!\\)%|(?:<|&lt;)\\?!? ?[-–—]+|<!"
_AFTER_AN_OPENER = re.compile(rf"(?:{_COMMENT_OPENER}|#|//|/\*|\.\. |\\(?:todo|comment)\{{)[\W_]*\Z")
_WITHIN_A_COMMENT = re.compile(rf"(?:(?:{_COMMENT_OPENER})[^\n]*|(?:\A|\n)[^\w\n]*|\\)\Z")
_REAL_WORDS = ("verified", "verifies", "verifier", "verifying", "very", "vary", "verily", "verity", "clarify", "purify")
_FENCE = re.compile(
    r"(?<![`~:])(?:```++|~~~++|:::++|'''|´´´)[ \t{.=]*+(?P<word>[\w-]++)[^\n`]{0,200}+\n(?:[ \t>%]*(?:#.*)?\n)*+[ \t>%]*"
)
_STARTS_THE_LANGUAGE = re.compile(
    r"(?:\s|#.*)*+(?:(?:theorem|refute|axiom)\s+\w+\s+(?:#|(?:given|let|assume|show)\b)|define\s+\w+\s*[(=]"
    r"|use[ \t]+[\w.-]+[ \t]*(?:\n|\Z|(?:use|define|theorem|refute|axiom)\b))"
)
_MAGIC = re.compile(r"^[ \t]*%+[ \t]*(?P<word>\w+)", re.M)
_MOST_FAULTS = 100  # on one page
_LOOKAHEAD = 1_000
_SKIPPED = (
    "this mark is not read, since it stands where {}: remove it, or move it and its formula into the printed text"
)
_IN_TEX = "TeX prints nothing (a false conditional, a comment, an unused macro or argument, or after the end)"
_IN_MARKDOWN = "nothing is read (another comment, front matter, or a block that is not understood)"


def statement_start(text: str, start: int, end: int) -> int | None:
    """Where the statements start, if the comment whose text is `text[start:end]` is a mark."""
    opening = _OPENING.match(text, start, end)
    if opening is None:
        return None
    spaced = text[opening.end() - 1].isspace()
    return opening.end() if opening["colon"] or (spaced and _STATEMENT.match(text, opening.end(), end)) else None


def used_names(statements: str) -> list[str]:
    return re.findall(r"(?i)(?<![\w\\])use\s+([\w-]+(?:\.[\w-]+)*)", re.sub(r"#.*", "", statements))


def is_the_language(text: str, start: int = 0) -> bool:
    return bool(_STARTS_THE_LANGUAGE.match(text, start))


def is_near(word: str, *wanted: str) -> bool:
    return bool(get_close_matches(word.lower(), wanted, 1, 0.7))


def misspelt_magic(cell: str) -> re.Match[str] | None:
    """In a code cell that is no `%%verify` cell, a line that was meant to make it one."""
    near = (line for line in _MAGIC.finditer(cell) if is_near(line["word"], "verify"))
    return next((line for line in near if is_the_language(cell[line.end() :].partition("\n")[2])), None)


def account_for_marks(root: Document, pages: list[tuple[Page, Document]]) -> None:
    """Adds a Fault for each mark of these pages that was not read. `root` is the whole that they are part of."""
    is_annotated = any(
        isinstance(piece, ProofBlock | Cell) or (isinstance(piece, Mark) and not is_a_reminder(piece.text))
        for piece in root.flattened()
    )
    for document in root.with_its_parts():
        if not is_annotated:
            document.pieces[:] = [piece for piece in document.pieces if not isinstance(piece, Mark)]
    for page, document in pages:
        for fault in islice(_unread(page, is_annotated), _MOST_FAULTS):
            later = (place for place, piece in enumerate(document.pieces) if _is_after(piece.page, piece.start, fault))
            document.pieces.insert(next(later, len(document.pieces)), fault)
    for document in root.with_its_parts() if is_annotated else ():
        document.pieces += [
            Fault(piece.page, piece.start, piece.end, piece.error)
            for piece in document.pieces
            if isinstance(piece, Missing) and piece.may_hold_marks
        ]


def _is_after(page: Page, start: int, fault: Fault) -> bool:
    return start > fault.start if page is fault.page else (page.cell or 0) > (fault.page.cell or 0)


def is_a_reminder(text: str) -> bool:
    """As in `% verify: is this constant right?`."""
    words = text.split()
    is_wordy = len(words) > 2 and words[0].isalpha() and not re.search(r"[=<>∈]|\bReal\b", text)
    return is_wordy and not is_near(words[0], *_KEYWORDS, *_OTHER_KEYWORDS)


def _unread(page: Page, is_annotated: bool) -> Iterator[Fault]:
    ranges = sorted(page.accounted)
    starts, reach = [start for start, _ in ranges], list(accumulate((end for _, end in ranges), max))

    def is_accounted(offset: int) -> bool:
        place = bisect_right(starts, offset) - 1
        return place >= 0 and offset < reach[place]

    for word in _NEAR_WORD.finditer(page.text):
        if not is_accounted(word.start()) and (fault := _lookalike(page, word, is_annotated)):
            yield fault
    for fence in _FENCE.finditer(page.text):
        name = fence["word"].lower()
        is_ours = is_near(name, "proof", "verify") or name.startswith(("proof", "verify"))
        is_exact = name == "proof" and fence[0].startswith(("```proof", "~~~proof"))
        starts_its_line = not re.search(
            r"[^\W\d]", page.text[page.line_starts[page.row(fence.start())] : fence.start()]
        )
        is_meant = is_the_language(page.text, fence.end()) or (is_exact and starts_its_line)
        if is_ours and is_meant and not is_accounted(fence.start()):
            message = (
                "this block is not checked: open it with ```proof on a line of its own, in the printed text of a "
                "Markdown file"
            )
            end = fence.end("word")
            yield Fault(page, fence.start(), end, SourceError(page.span(fence.start(), end), message))


def _lookalike(page: Page, word: re.Match[str], is_annotated: bool) -> Fault | None:
    text, spelt = page.text, re.split("[-_]", word[0].lower())[0]
    before = text[max(word.start() - 200, 0) : word.start()]
    opens = _AFTER_AN_OPENER.search(before)
    if not (opens or _WITHIN_A_COMMENT.search(before)):
        return None
    glued = spelt.startswith("verify") and text[word.start() + 6 : word.start() + 20].lower().startswith(_KEYWORDS)
    if not (glued or is_near(spelt, "verify")):
        return None
    after = word.start() + 6 if glued else word.end()
    separator = _SEPARATOR.match(text, after)
    rest = separator.end() if separator else after
    has_colon = bool(re.search("[:：]", text[after:rest]))
    # What a line comment is followed by on the next line is no part of it.
    same_comment = "\n" not in text[after:rest] or "<!" in before[-20:]
    is_statement = same_comment and bool(_STATEMENT.match(text, rest, rest + _LOOKAHEAD))
    is_comment = bool(opens and not opens[0].startswith(("#", ".", "/")))  # of Markdown or TeX, not of code
    if is_statement and (has_colon or spelt not in _REAL_WORDS):
        is_meant = is_comment or bool(opens and has_colon) or (is_annotated and (has_colon or before.endswith("\\")))
    else:
        keyword = re.match(r"\w*", text[rest : rest + 20].lower()) if same_comment else None
        is_bare = re.match(_OVER, text[after : after + 20].partition("\n")[0])
        hints = has_colon or is_bare or (keyword and keyword[0] in _KEYWORDS)
        is_meant = bool(is_annotated and is_comment and hints and spelt not in _REAL_WORDS)
    if not is_meant:
        return None
    is_tex = not page.file.lower().endswith((".md", ".qmd", ".rmd", ".markdown", ".ipynb"))
    is_well_formed = word[0].lower() == "verify" and has_colon and re.search(r"(%|<!--)\s*\Z", before)
    if is_well_formed and (before.rstrip().endswith("%") == is_tex):
        message, spoils = _SKIPPED.format(_IN_TEX if is_tex else _IN_MARKDOWN), False
    else:
        form = "% verify: …" if is_tex else "<!-- verify: … -->"
        message = f"this looks like a mark, but is not read as one: write `{form}`, as a comment of its own"
        spoils = text[rest : rest + 5].lower() != "check"
    return Fault(page, *word.span(), SourceError(page.span(*word.span()), message), spoils)
