"""Undoes the layout: rows and columns become one line, in which brackets hold what stands between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.limits import MAX_FORMULA_NESTING
from verify.documents.source import SourceError, between
from verify.syntax.latex.atoms import Atom, too_deep
from verify.syntax.latex.remarks import ENDS_A_TERM, SPACING, without_remarks
from verify.syntax.latex.vocabulary import CASES, ROWS

_CLOSERS = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_STARTS_A_TERM = ("number", "letter", "word", "open", "accent", "fraction", "root", "group", "operator", "environment")
_JOINS = ("sign", "times", "relation")
_ACT_ON_WHAT_FOLLOWS = ("min", "max", "sup", "inf", "lim", "argmin", "argmax", "minimize", "maximize", "log", "ln")


def split(atoms: Sequence[Atom], kind: str) -> list[list[Atom]]:
    pieces: list[list[Atom]] = [[]]
    for atom in atoms:
        pieces.append([]) if atom.kind == kind else pieces[-1].append(atom)
    return pieces


def solid(atoms: Sequence[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.kind not in (*SPACING, "row")]


def one_line(atoms: Sequence[Atom], remarks: list[Atom]) -> list[Atom]:
    """A "separator" stands wherever a new statement starts. Remarks are moved to `remarks`."""
    line: list[Atom] = []
    depth, related = 0, False  # of brackets; whether the present statement has its relation
    for written_row in split(list(_flattened(atoms)), "row"):
        row = _without_end_punctuation(without_remarks(written_row, depth, remarks), depth)
        content = solid(row)
        if not content:
            continue
        if line and depth == 0:
            _join(line, row, content, related)
            related &= not line[-1].is_("separator")
        apart: Atom | None = None
        first = True
        for position, atom in enumerate(row):
            if atom.kind in ("gap", "column"):
                apart = atom if atom.kind == "gap" or not apart else apart
                continue
            if apart and not first and depth == 0 and atom.kind != "space" and _ends_a_term(line):
                if atom.kind in _STARTS_A_TERM and (related or apart.kind == "gap"):
                    line.append(replace(apart, kind="separator", text=","))
                    related = False
                elif atom.is_("sign", "-") and related and _starts_anew(apart, row[position:]):
                    raise _continues_or_not(atom)
            line.append(atom)
            if atom.kind != "space":
                apart, first = None, False
                depth += (atom.kind == "open") - (atom.kind == "close")
                related = (related or atom.kind == "relation") and atom.kind != "separator" if depth == 0 else related
    return line


def _flattened(atoms: Sequence[Atom]) -> Iterator[Atom]:
    """Opens the environments that only break lines, and the braces that hold more than a term."""
    atoms = _with_cases(atoms)
    content = solid(atoms)
    for atom in atoms:
        is_system = atom.is_("environment", *CASES) and atom is content[0] and _is_system(atom)
        breaks_lines = atom.is_("environment", *ROWS) and not (atom.text == "array" and _is_in_brackets(atom, content))
        is_loose = atom.is_("group") and (len(content) == 1 or _holds_layout(atom.parts[0]))
        yield from _flattened(atom.parts[0]) if is_system or breaks_lines or is_loose else [atom]


def _is_system(cases: Atom) -> bool:
    """Whether the brace joins statements, and not values with their conditions."""
    first, *later = split(split(cases.parts[0], "row")[0], "column")
    following = solid([atom for cell in later for atom in cell])[:1]
    return _has_relation([*first, *(atom for atom in following if atom.kind == "relation")]) or not solid(first)


def _holds_layout(atoms: Sequence[Atom]) -> bool:
    kinds = [atom.kind for atom in atoms]
    unbalanced = kinds.count("open") != kinds.count("close")
    return unbalanced or (bool(atoms) and all(kind in (*SPACING, "text", "relation", "sign") for kind in kinds))


def _is_in_brackets(array: Atom, content: Sequence[Atom]) -> bool:
    at = next(position for position, atom in enumerate(content) if atom is array)
    return 0 < at < len(content) - 1 and content[at - 1].kind in ("open", "bar")


def _with_cases(atoms: Sequence[Atom]) -> list[Atom]:
    """`\\left\\{ \\begin{array} … \\right.` is `cases`."""
    result: list[Atom] = []
    for atom in atoms:
        if atom.is_("blank") and len(before := solid(result[-8:])) > 1:
            brace, rows = before[-2:]
            if brace.is_("open", "{") and rows.is_("environment"):
                while result.pop() is not brace:
                    pass
                atom = replace(rows, text="cases", span=between(brace.span, atom.span))
        result.append(atom)
    return result


def _without_end_punctuation(row: Sequence[Atom], depth: int) -> list[Atom]:
    kept = list(row)
    while kept and (kept[-1].kind in (*SPACING, "stop") or (depth == 0 and kept[-1].is_("separator", ",", ";"))):
        kept.pop()
    # `{}+` and `={}` only mend the spacing.
    return [
        atom
        for atom, following in zip(kept, [*kept[1:], None], strict=False)
        if not (atom.is_("group") and not atom.parts[0] and not (following and following.is_("script")))
    ]


def _ends_a_term(line: Sequence[Atom]) -> bool:
    for position in reversed(range(len(line))):
        atom = line[position]
        if atom.kind not in ("space", "script", "blank"):
            return atom.kind in ENDS_A_TERM and not atom.is_("word", *_ACT_ON_WHAT_FOLLOWS)
    return False


def _has_relation(atoms: Sequence[Atom]) -> bool:
    depth = 0
    for atom in atoms:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth == 0 and atom.kind in ("relation", "separator"):
            return atom.kind == "relation"
    return False


def _starts_anew(apart: Atom, rest: Sequence[Atom]) -> bool:
    return _has_relation(rest) and (apart.kind == "gap" or any(atom.is_("column") for atom in rest))


def _continues_or_not(atom: Atom) -> SourceError:
    return SourceError(
        atom.span,
        "this may continue the side before it, or start a new statement: "
        "put `&` before it to continue, or end the statement before it with `\\text{and}`",
    )


def _join(line: list[Atom], row: Sequence[Atom], content: Sequence[Atom], related: bool) -> None:
    """Prepares `line` for a row that either continues it or starts a statement."""
    while line[-1].is_("space"):
        line.pop()
    last, first = line[-1], content[0]
    if last.kind in _JOINS and last.kind == first.kind:
        if last.text == first.text != "-":  # some authors repeat the sign
            line.pop()
        elif last.text == first.text:
            raise SourceError(first.span, "a `-` on both sides of a line break may be one sign or two: keep one")
        return
    if not _ends_a_term(line) or first.kind in ("relation", "times", "separator"):
        return
    if first.kind == "sign":
        columns = split(row, "column")
        if not related or not _has_relation(content) or (len(columns) > 1 and not solid(columns[0])):
            return
        if len(columns) == 1 and first.text == "-":
            raise _continues_or_not(first)
        if first.text != "-":
            return
    line.append(Atom("separator", ",", first.span, side="row"))


def nested(line: Sequence[Atom]) -> list[Atom]:
    """Each pair of brackets becomes one atom, of the kind "brackets"."""
    levels: list[list[Atom]] = [[]]
    openings: list[Atom] = []
    for atom in line:
        if atom.kind == "open":
            openings.append(atom)
            levels.append([])
            if len(openings) > MAX_FORMULA_NESTING:
                raise too_deep(atom.span)
        elif atom.kind == "close":
            if not openings:
                raise SourceError(atom.span, f"`{atom.text}` closes nothing: remove it, or open a bracket before it")
            opening, inside = openings.pop(), _with_angles(levels.pop())
            is_interval = any(each.is_("separator", ",") for each in inside)
            if atom.text not in _CLOSERS[opening.text][: 1 + is_interval]:
                raise _never_closed(opening)
            span = between(opening.span, atom.span)
            levels[-1].append(Atom("brackets", opening.text + atom.text, span, parts=(tuple(inside),)))
        else:
            levels[-1].append(atom)
    if openings:
        raise _never_closed(openings[-1])
    return _with_angles(levels[0])


def _never_closed(opening: Atom) -> SourceError:
    return SourceError(opening.span, f"`{opening.text}` is never closed: add `{_CLOSERS[opening.text][0]}`")


def _with_angles(atoms: Sequence[Atom]) -> list[Atom]:
    """`<u, v>` is an inner product where it cannot be two inequalities."""
    result: list[Atom] = []
    start: int | None = None
    for position, atom in enumerate(atoms):
        if atom.is_("relation", ">") and start is not None:
            inside = result[start + 1 :]
            before, after = solid(result[:start])[-1:], solid(atoms[position + 1 :])[:1]
            follows_a_term = any(each.kind in (*ENDS_A_TERM, "brackets") for each in before)
            a_term_follows = any(
                each.kind in (*_STARTS_A_TERM, "brackets", "bar") or each.text == "-" for each in after
            )
            if sum(each.is_("separator") for each in inside) == 1 and not (follows_a_term and a_term_follows):
                result[start:] = [
                    Atom("brackets", "⟨⟩", between(result[start].span, atom.span), parts=(tuple(inside),))
                ]
                start = None
                continue
        if atom.is_("relation"):
            start = len(result) if atom.text == "<" else None
        result.append(atom)
    return result
