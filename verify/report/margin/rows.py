"""A display as the rows in which it is printed, and the row to which each finding belongs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from verify.documents.model import Formula
from verify.documents.source import SourceError, Span, between
from verify.documents.tex.formulas import expand
from verify.documents.tex.known import DISPLAYS, commands, words
from verify.documents.tex.tokens import Stream, TexToken, written
from verify.language.latex.parsing.packages import provided
from verify.report.margin.findings import Finding
from verify.run.results import overlap

Tokens = list[TexToken]

INNER = words("aligned alignedat split gathered")  # these have rows, but no numbers of their own
_WITH_A_PREAMBLE = words("array subarray alignat alignedat xalignat IEEEeqnarray")
_RELATIONS = {*"=<>≤≥≠≈∝"} | commands(
    """le leq ge geq leqslant geqslant ne neq lt gt approx simeq sim propto equiv prec succ preceq succeq coloneqq
    eqqcolon triangleq doteq lesssim gtrsim"""
)
_STACKED = commands("overset stackrel underset")
_OPENING, _CLOSING = {"(", "[", "\\{", "\\langle"}, {")", "]", "\\}", "\\rangle"}
_LENGTH = re.compile(r"\s*-?[\d.]*\s*(?:pt|em|ex|mm|cm|in|\\[a-z]+)\s*")


@dataclass
class Row:
    cells: list[Tokens] = field(default_factory=lambda: [[]])
    labels: list[str] = field(default_factory=list)
    tag: Tokens | None = None  # with its brackets
    has_no_number: bool = False
    words_before: Tokens = field(default_factory=list)  # of `\intertext`

    @property
    def tokens(self) -> Tokens:
        return [token for cell in self.cells for token in cell if token.text != " "]


@dataclass
class Layout:
    outer: str  # the display's own environment, if it has one
    inner: str  # one that is all of the display, and whose rows are shown in its place
    columns: str  # the preamble of an array
    rows: list[Row]


def tokens_of(formula: Formula) -> Tokens:
    """With the author's macros written out, and those of common packages. Raises a SourceError if they cannot be."""
    macros = replace(formula.macros.trusted(), unseen="")
    tokens = _without_html_comments(expand(formula.text, formula.span, macros))
    with suppress(SourceError):
        return provided(tokens, macros)
    return tokens


def _without_html_comments(tokens: Tokens) -> Tokens:
    signs = "".join(token.text[0] for token in tokens)
    for comment in reversed([*re.finditer(r"<!--.*?-->", signs)]):
        del tokens[comment.start() : comment.end()]
    return tokens


def layout_of(formula: Formula) -> Layout:
    """Raises a SourceError if its tokens are not known."""
    tokens, outer, inner, columns = tokens_of(formula), "", "", ""
    if (whole := _sole_environment(tokens, DISPLAYS - INNER)) is not None:
        outer, columns, tokens = whole
    rows = rows_of(tokens)
    if len(rows) == 1 and (whole := _sole_environment(sum(rows[0].cells, []), INNER | DISPLAYS | {"array"})):
        (inner, columns, tokens), around = whole, rows[0]
        rows = rows_of(tokens)
        if len(rows) > 1 and _is_empty(rows[-1]):
            rows.pop()
        rows[-1].labels += around.labels
        rows[-1].tag = rows[-1].tag or around.tag
        rows[-1].has_no_number |= around.has_no_number
    return Layout(outer, inner, columns, rows)


def _is_empty(row: Row) -> bool:
    return not (row.tokens or row.labels or row.tag)


def _sole_environment(tokens: Tokens, names: frozenset[str]) -> tuple[str, str, Tokens] | None:
    """Its name, its preamble and its body, to which a stop or a `\\label` beside it is added."""
    stream, label = Stream(tokens), list[TexToken]()
    if start := stream.take("\\label"):
        label = [start, start._replace(text="{"), *stream.argument(start), start._replace(text="}")]
    opening = stream.take("\\begin")
    if opening is None or (name := written(stream.argument(opening))) not in names:
        return None
    columns, body = environment(name, opening, stream)
    rest = [stream.pop() for _ in range(len(stream))]
    if any(token.text not in (" ", ".", ",", ";", "\\,", "\\;", "\\qedhere") for token in rest):
        return None
    return name, columns, [*label, *body, *(token for token in rest if token.text in ".,;")]


def environment(name: str, opening: TexToken, stream: Stream) -> tuple[str, Tokens]:
    """Takes the preamble and the body of one whose name has just been read, and its end."""
    if name in INNER or name == "array" or name.endswith("matrix*"):
        _option(stream, re.compile("[tbclr]"))
    columns = written(stream.argument(opening)) if name.rstrip("*") in _WITH_A_PREAMBLE else ""
    body, depth = list[TexToken](), 0
    while stream:
        token = stream.pop()
        if token.text == "\\end" and not depth:
            stream.argument(token)
            break
        depth += (token.text == "\\begin") - (token.text == "\\end")
        body.append(token)
    return columns, body


def _option(stream: Stream, wanted: re.Pattern[str]) -> None:
    """Passes over an option of this form. Any other bracket is mathematics."""
    taken: Tokens = []
    if stream.peek() == "[":
        while stream and len(taken) < 20 and written(taken[-1:]) != "]":
            taken.append(stream.pop())
    if not wanted.fullmatch(written(taken[1:-1])):
        stream.push(taken)


def rows_of(tokens: Tokens) -> list[Row]:
    stream, rows, depth = Stream(tokens), [Row()], 0
    while stream:
        token, row = stream.pop(), rows[-1]
        text = token.text
        depth += (text in ("{", "\\begin")) - (text in ("}", "\\end"))
        if text == "\\label":
            row.labels.append(written(stream.argument(token)).strip())
        elif text == "\\tag":
            brackets = ("", "") if stream.take("*") else "()"
            row.tag = [token._replace(text=brackets[0]), *stream.argument(token), token._replace(text=brackets[1])]
        elif text in ("\\eqno", "\\leqno"):
            row.tag = [token._replace(text="$"), *(stream.pop() for _ in range(len(stream))), token._replace(text="$")]
        elif text in ("\\nonumber", "\\notag"):
            row.has_no_number = True
        elif depth > 0 or text not in ("&", "\\\\", "\\cr", "\\intertext", "\\shortintertext"):
            row.cells[-1].append(token)
        elif text == "&":
            row.cells.append([])
        elif text.endswith("intertext"):
            rows += [Row()] * bool(row.tokens)
            rows[-1].words_before += stream.argument(token)
        else:
            stream.take("*")
            _option(stream, _LENGTH)
            rows.append(Row())
    return rows


def placed(findings: Sequence[Finding], rows: Sequence[Row]) -> list[list[Finding]]:
    """For each row, its findings in order. A link stands where its relation does."""
    relations = [[*_relations(row)] for row in rows]
    beside: list[list[Finding]] = [[] for _ in rows]
    for finding in findings:
        with_a_sign = (at for at, signs in enumerate(relations) if any(_holds(finding.span, sign) for sign in signs))
        touched = (at for at, row in enumerate(rows) if any(overlap(finding.span, each.span) for each in row.tokens))
        at = max(with_a_sign, default=None)
        beside[next(touched, 0) if at is None else at].append(finding)
    for signs, own in zip(relations, beside, strict=True):
        # A row that says more than was checked must not pass for checked.
        if left := [sign for sign in signs if not any(overlap(each.span, sign) for each in findings)]:
            is_told = any(each.status in ("error", "not checked", "assumed") for each in own)
            own += [] if is_told else [Finding(between(left[0], left[-1]), "not checked")]
        own.sort(key=lambda each: each.span.end)
    return beside


def _holds(outer: Span, inner: Span) -> bool:
    return outer.file == inner.file and overlap(outer, inner)


def _relations(row: Row) -> Iterator[Span]:
    """Those outside all brackets."""
    braces = brackets = 0
    for token in row.tokens:
        braces += (token.text in ("{", "\\begin")) - (token.text in ("}", "\\end"))
        brackets = max(brackets + (token.text in _OPENING) - (token.text in _CLOSING), 0)
        if not braces and not brackets and (token.text in _RELATIONS or token.text in _STACKED):
            yield token.span
