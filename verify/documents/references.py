"""Labels and the references to them, as LaTeX, MyST and Quarto write them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.documents.labels import Reference
from verify.documents.model import Edge, Formula, Piece, Prose

_COMMANDS = r"\\(?:(?P<label>label)|eqref|[cC]ref|autoref|ref)\*?"
IN_LATEX = re.compile(rf"{_COMMANDS}\s*\{{(?P<names>[^{{}}]*)\}}")
IN_PROSE = re.compile(
    rf"{IN_LATEX.pattern}|\{{(?:prf:ref|ref|eq|numref)\}}`(?P<role>[^`<>]+)`|(?<!\w)@(?P<at>[a-z]+-[\w-]*\w)"
    r"|^[ \t>]*:(?:label|name):[ \t]*(?P<option>\S+)",
    re.M,
)
_IDENTIFIER = re.compile(r"(?<![\w\\])#([\w:.-]+)")
_AFTER_A_FORMULA = re.compile(r"[ \t]*(?:\{[ \t]*#([\w:.-]+)[^{}\n]*\}|\(([\w:.-]+)\)[ \t]*$)", re.M)
_IN_A_DIRECTIVE = re.compile(r"^[ \t>]*:(?:label|name):[ \t]*(\S+)", re.M)


def references_in(pieces: Sequence[Piece]) -> Iterator[Reference]:
    """Labels too, in order."""
    run: list[Prose] = []
    for piece in pieces:
        if isinstance(piece, Prose) and not isinstance(piece, Edge):
            run.append(piece)
            continue
        yield from _in_prose(run)
        run = []
        if isinstance(piece, Formula):
            yield from in_formula(piece)
        elif isinstance(piece, Edge) and (found := _IDENTIFIER.search(piece.name)):
            yield Reference(found[1], piece, piece.place, True)
    yield from _in_prose(run)


def names_of(found: re.Match[str]) -> list[str]:
    """Of a match of `IN_PROSE` or `IN_LATEX`."""
    listed = found[found.lastgroup or 0]
    return [listed.strip()] if is_a_label(found) else [name.strip() for name in listed.split(",") if name.strip()]


def is_a_label(found: re.Match[str]) -> bool:
    return bool(found["label"]) or found.lastgroup == "option"


def in_formula(formula: Formula) -> Iterator[Reference]:
    known = formula.macros.known
    if known and known[0] == formula.text:  # so that the author's own `\eq{…}` counts, and a comment does not
        tokens = known[2].tokens
        starts = [place for place, token in enumerate(tokens) if token.text.endswith(("ref", "label"))]
        for start in starts:
            if found := IN_LATEX.match("".join(token.text for token in tokens[start : start + 200])):
                yield from (Reference(name, formula, tokens[start].span, is_a_label(found)) for name in names_of(found))
    else:
        offset = formula.page.line_starts[formula.span.line - formula.page.line] + formula.span.column - 1
        for found in IN_LATEX.finditer(re.sub(r"(?<!\\)%.*", lambda comment: " " * len(comment[0]), formula.text)):
            span = formula.page.span(offset + found.start(), offset + found.end())
            yield from (Reference(name, formula, span, is_a_label(found)) for name in names_of(found))
    if formula.kind == "display" and not formula.page.file.lower().endswith(".tex"):
        text = formula.page.text
        if found := _AFTER_A_FORMULA.match(text, formula.end) or _IN_A_DIRECTIVE.search(
            text, formula.start, formula.end
        ):
            yield Reference(found[found.lastindex or 0], formula, formula.span, True)


def _in_prose(run: Sequence[Prose]) -> Iterator[Reference]:
    """A command and its argument are pieces of their own."""
    pieces, start, end = iter(run), 0, 0
    for found in IN_PROSE.finditer("".join(piece.text for piece in run)):
        while end <= found.start():
            piece = next(pieces)
            start, end = end, end + len(piece.text)
        offset = min(piece.start + found.start() - start, piece.end)
        yield from (
            Reference(name, piece, piece.page.span(offset, offset), is_a_label(found)) for name in names_of(found)
        )
