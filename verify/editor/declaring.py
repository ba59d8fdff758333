"""Declarations for a name that has none. Those under which its formula can be read come first."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.documents.changes import Change, applied
from verify.documents.source import Span
from verify.editor import insertions
from verify.editor.buffers import Buffer
from verify.editor.language import is_in_a_proof_block, text_before
from verify.editor.session import View
from verify.report.diagnostics import Diagnostic
from verify.run.rereading import Selection, read_with

MOST_OFFERED = 3
_UNDECLARED = re.compile(r"`(\w+)` is not declared")
_ADVISED = re.compile(r"`((?:given|let) [^`…]+)`")
_SIZES = re.compile(r"Real\^\(?(\w+)(?:, *(\w+)\))?|\b[01]\.\.(\w+)")
_CLAIM = re.compile(r"(?m)^[ \t>]*(?:theorem|refute|axiom|(define))\s+\w+")
_HEADER_LINE = re.compile(r"#.*|\b(given|let|assume|show)\b")
_THEOREM_MARK = re.compile(r"(?i)verify\s*:\s*(?:theorem|axiom)\b")


def declarations(view: View, error: Diagnostic) -> list[tuple[str, Change]]:
    found = _UNDECLARED.match(error.message)
    if not found or not view.reading:
        return []
    buffer, ranked = view.buffer, []
    for statement in dict.fromkeys(_candidates(found[1], error, buffer)):
        if (change := _placed(view, error.span, statement)) is None:
            return []
        ranked.append((_faults_after(view, change, error.span, found[1]), statement, change))
        if sum(faults == 0 for faults, _, _ in ranked) == MOST_OFFERED:
            break
    least = min(faults for faults, _, _ in ranked)
    return [(statement, change) for faults, statement, change in ranked if faults == least][:MOST_OFFERED]


def _candidates(name: str, error: Diagnostic, buffer: Buffer) -> Iterator[str]:
    """The likeliest first, going by how it is written, and with the sizes that were last declared."""
    before, after = text_before(buffer, error.span), buffer.page.text[buffer.page.stretch(error.span).stop :][:20]
    used = [size for found in _SIZES.findall(before[-5_000:])[::-1] for size in found[::-1] if size and size.isalpha()]
    sizes = [size for size in dict.fromkeys([*used, "n"]) if size != name][:2] or ["m"]
    other = next(size for size in "mkd" if size not in (name, sizes[0]))
    numbers = ["in Real", "in Nat"] if name not in "ijkmn" else ["in Nat", "in Real"]
    vectors = [f"in Real^{size}" for size in sizes]
    matrices = [f"in Real^({rows}, {columns})" for columns in sizes for rows in dict.fromkeys([*sizes, other])]
    is_bold = re.search(r"\\(?:mathbf|boldsymbol|bm|vec)\s*\{?\s*\Z", before[-20:])
    shapes = [*matrices, *vectors] if name[0].isupper() else [*vectors, *matrices]
    shapes = [*shapes, *numbers] if is_bold or re.match(r"\}?[_\[]", after) else [numbers[0], *shapes, numbers[1]]
    if re.match(r"\}?(?:\\left)?\(", after):
        functions = [": Real -> Real", *(f": Real^{size} -> Real" for size in sizes)]
        shapes = [*functions, *shapes] if name[0] in "fghFGH" else [*shapes, *functions]
    yield from (each for each in _ADVISED.findall(error.message) if each != f"given {name} in Real")
    yield from (f"given {name} {shape}" for shape in shapes)
    if re.match(r"\}?[_\[]", after):
        yield from (f"given {name}[1..{count}] in Real^{sizes[0]}" for count in dict.fromkeys([*sizes[1:], other]))


def _placed(view: View, place: Span, statement: str) -> Change | None:
    """None within a `define`, which has only its parameters."""
    buffer = view.buffer
    if not is_in_a_proof_block(buffer, place):
        return insertions.marks_above(buffer, _owning_mark(view, place), [statement])
    claim = next(reversed([*_CLAIM.finditer(text_before(buffer, place))]), None)
    if claim is None or claim[1]:
        return None
    start, keyword = buffer.page.stretch(place).start, None
    for found in (found for found in _HEADER_LINE.finditer(buffer.page.text, claim.end(), start) if found[1]):
        keyword = found
        if found[1] == "show":
            break
    return insertions.statements_before(
        buffer, buffer.page.span(*[keyword.start() if keyword else start] * 2), [statement]
    )


def _owning_mark(view: View, place: Span) -> int:
    """Its line. What is declared within a printed theorem ends with it, and its proof is read under its statement."""
    buffer = view.buffer
    before = text_before(buffer, place)
    start = next((each.place for each in view.displays if each.span.start <= place.start <= each.span.end), place)
    line = insertions.last_mark(buffer, start) or start.line
    theorem = next(reversed([*_THEOREM_MARK.finditer(before)]), None)
    if theorem and not re.search(r"\\end\{proof\}|(?i:verify\s*:\s*reset)", before[theorem.end() :]):
        return before.count("\n", 0, theorem.start()) + 1
    while line > 1 and re.match(
        r"(?i)\s*%\s*verify\s*:\s*(?!given|let|assume|check|define|use|reset)\S", buffer.line(line)
    ):
        line -= 1  # a long statement goes on in the next line
    return line


def _faults_after(view: View, change: Change, place: Span, name: str) -> int:
    """0 where all is then read, 1 where only another name is undeclared, and 2 for any other error."""
    if not view.reading:
        return 2
    buffer, shift = view.buffer, change.text.count("\n")
    lines = range(change.span.line, place.end_line + shift + 1)
    selection = Selection((), place.file, range(lines.stop - 1, lines.stop))
    modules = read_with(view.reading.loader, buffer.path, {buffer.path: applied([change], buffer.page)}, selection)
    others = {(each.diagnostic.span.line + shift, each.diagnostic.message) for each in view.problems}
    errors = [
        error
        for module in modules
        for error in module.errors
        if error.span.line in lines
        or (error.span.line >= lines.stop and (error.span.line, error.message) not in others)
    ]
    names = [_UNDECLARED.match(error.message) for error in errors]
    return max((1 if found and found[1] != name else 2 for found in names), default=0)
