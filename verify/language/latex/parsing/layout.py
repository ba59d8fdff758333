"""Undoes the layout: rows and columns become one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from verify.documents.source import SourceError, between
from verify.language.latex.parsing.atom import ENDS_A_TERM, JOINS, SPACING, Atom, has_relation, solid, split, touches
from verify.language.latex.parsing.brackets import with_angles
from verify.language.latex.parsing.remarks import without_remarks
from verify.language.latex.parsing.tree import COLUMN, ROW, SYSTEM, TIGHT, WIDE, Remark
from verify.language.latex.parsing.vocabulary import CASES, ROWS

_ACT_ON_WHAT_FOLLOWS = ("min", "max", "sup", "inf", "lim", "argmin", "argmax", "minimize", "maximize", "log", "ln")
_GO_ON = (*JOINS, "separator", "stop", "close", "script", "mark")  # no term starts with these, signs apart


def one_line(atoms: Sequence[Atom], remarks: list[Remark]) -> list[Atom]:
    """A "separator" stands wherever a new statement starts, and says how it is set apart."""
    line, row = _Line(), list[Atom]()
    start: Atom | None = None
    for atom in (*_with_dots_as_sides(list(flattened(atoms))), None):
        if atom and atom.kind != "row":
            row.append(atom)
            continue
        line.add(without_remarks(with_angles(row), line.depth, remarks), start)
        row, start = [], atom
    return line.atoms


def _with_dots_as_sides(atoms: Sequence[Atom]) -> Iterator[Atom]:
    """A row of dots above one that starts with a relation stands for left-out steps, as in `a = \\dots = b`."""
    content = [atom for atom in atoms if atom.kind not in (*SPACING, "note")]
    content = [atom for atom, following in pairwise([*content, None]) if atom and not _are_rows(atom, following)]
    relations = {
        id(dots): sign
        for before, above, dots, below, sign in zip(*(content[n:] for n in range(5)), strict=False)
        if _are_rows(above, below) and dots.is_("symbol", "…") and sign.is_("relation") and before.kind not in JOINS
    }
    for atom in atoms:
        yield from [replace(relations[id(atom)], span=atom.span), atom] if id(atom) in relations else [atom]


def _are_rows(*atoms: Atom | None) -> bool:
    return all(atom and atom.kind == "row" for atom in atoms)


class _Line:
    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self.brackets: list[str] = []  # those that are open
        self.depth = 0
        self.relation: Atom | None = None  # the last of the present statement
        self.above: list[Atom] = []  # the last row that was not empty
        self.has_tail = False  # in that row, something follows a statement
        self.has_pairs = False  # some row has statements in columns side by side

    def add(self, written: Sequence[Atom], start: Atom | None) -> None:
        """`start` is the break before the row."""
        row = _without_end_punctuation(written, self.depth)
        content = solid(row)
        if not content:
            return
        if start and self.atoms and self.depth == 0:
            self._join(row, content, start)
        starts_row, self.has_tail = bool(self.atoms), False
        between_terms: list[Atom] = []
        for position, atom in enumerate(row):
            if atom.kind in SPACING:
                between_terms.append(atom)
                continue
            is_on_a_new_line = position > 0 and row[position - 1].span.end_line < atom.span.line
            if atom is not content[0] and (between_terms or is_on_a_new_line):
                self._part(between_terms, row[position:])
            self.atoms += [each for each in between_terms if each.kind == "space"]
            if atom.kind == "relation" and starts_row and self.depth == 0:
                atom, starts_row = replace(atom, side=ROW), False
            self._append(_between_digits(atom, row[max(position - 1, 0) : position + 2]))
            between_terms = []
        self.above = list(written)

    def _append(self, atom: Atom) -> None:
        self.atoms.append(atom)
        self.depth += (atom.kind == "open") - (atom.kind == "close")
        self.brackets = [*self.brackets, atom.text][: max(self.depth, 0)]
        if self.depth == 0 and atom.kind in ("relation", "separator", "stop") and atom.text != "|":
            self.has_tail |= atom.kind != "relation" and self.relation is not None
            self.relation = atom if atom.kind == "relation" else None

    def _part(self, spaces: Sequence[Atom], rest: Sequence[Atom]) -> None:
        """Puts a separator where white space parts two terms that would else be multiplied."""
        atom, last = rest[0], self.atoms[-1]
        gaps = [space for space in spaces if space.kind == "gap"]
        is_complete = self.depth == 0 and (self.relation is not None or last.is_("separator", ",", ";"))
        columns = [space for space in spaces if space.kind == "column" and is_complete]
        apart = Atom("separator", "", atom.span, side=COLUMN if any(each.side for each in columns) else WIDE)
        if (gaps or columns) and "separator" in (atom.kind, last.kind):
            self._append(apart)
        elif not _ends_a_term(self.atoms):
            return
        elif (gaps or columns) and (_starts_a_term(rest) or self._starts_with_a_sign(gaps, rest)):
            self.has_pairs |= bool(columns) and has_relation(rest)
            self._append(apart)
        elif self._parts_entries(spaces, rest):
            self._append(apart)
        elif self.relation and self.depth == 0 and _may_start_anew(self, spaces, rest):
            raise _continues_or_not(atom)

    def _starts_with_a_sign(self, gaps: Sequence[Atom], rest: Sequence[Atom]) -> bool:
        """The `-y = 3` of `x = 2 \\qquad -y = 3`, or of a second pair of columns."""
        is_related = self.relation is not None and self.relation.span.line == rest[0].span.line and self.depth == 0
        is_apart = bool(gaps) or any(each.is_("column") for each in rest)
        return is_related and is_apart and rest[0].is_("sign", "-") and has_relation(rest, ("separator", "gap"))

    def _parts_entries(self, spaces: Sequence[Atom], rest: Sequence[Atom]) -> bool:
        """`[a \\; b]` and `(1 \\quad -1)` are lists."""
        is_wide = any(space.kind == "gap" for space in spaces)
        is_spaced = self.brackets[-1:] == ["["] and any(each.kind == "space" and each.text != "\\," for each in spaces)
        if not self.brackets or not (is_wide or is_spaced) or _expects_a_space(self.atoms, rest[0]):
            return False
        return _starts_a_term(rest) or (rest[0].kind == "sign" and not any(each.kind in SPACING for each in rest[1:2]))

    def _join(self, row: Sequence[Atom], content: Sequence[Atom], start: Atom) -> None:
        """Prepares for a row that either continues the line or starts a statement."""
        last, first = self.atoms[-1], content[0]
        if last.kind in JOINS and last.kind == first.kind:
            if last.text == first.text == "-":
                raise SourceError(first.span, "a `-` on both sides of a line break may be one sign or two: keep one")
            if last.text == first.text:  # some authors repeat the sign
                self.atoms.pop()
            return
        if "separator" not in (last.kind, first.kind):
            if last.kind == "relation":
                self.atoms[-1] = replace(last, side=ROW)
            if not _ends_a_term(self.atoms) or (first.kind == "relation" and not self.has_tail):
                return
            if first.kind == "times" or (
                first.kind == "sign" and not self._sign_starts_a_statement(row, content, start)
            ):
                if self.has_tail and not any(atom.is_("separator", "implies", "iff", "so") for atom in self.above):
                    raise _continues_or_not(first)
                return
        self._append(Atom("separator", "", first.span, side=start.side or ROW))

    def _sign_starts_a_statement(self, row: Sequence[Atom], content: Sequence[Atom], start: Atom) -> bool:
        """A row such as `- y = 1` goes on only under a right side, and only if its own relation is not aligned."""
        if not (self.relation or self.has_tail) or not has_relation(content):
            return False
        before, *later = split(row, "column")
        if not later and content[0].text == "-" and start.text.startswith(("gather", "multline")):
            return start.text.startswith("gather")  # the one is for separate equations, the other for one
        if solid(self.above)[-1].text in (",", ";", ".") or (later and solid(before) and content[0].text == "-"):
            return True
        if not later:
            if content[0].text == "-":
                raise _continues_or_not(content[0])
            return False
        if not has_relation(solid(next(cell for cell in (before, *later) if solid(cell)))):
            return True  # its relation stands under the one above
        left, *right = split(self.above, "column")
        around = [*solid(left)[-1:], *solid([atom for each in right for atom in each])[:1]]
        if any(atom.kind == "relation" for atom in around) or solid(self.above)[0].kind in JOINS:
            return False
        above = self.above[len(left) :] if all(atom.is_("separator") for atom in solid(left)) and right else self.above
        if _indentation(row) != _indentation(above):
            raise _continues_or_not(content[0])
        return True


def _indentation(row: Sequence[Atom]) -> list[str]:
    return [atom.text for atom in takewhile(lambda atom: atom.kind in SPACING, row)]


def _starts_a_term(rest: Sequence[Atom]) -> bool:
    first = rest[0]
    if first.kind in ("bar", "blank"):
        closes = first.side == "right" or any(atom.is_("script") for atom in rest[1:2])
        return not closes and bool(solid(rest[1:])) and not (first.kind == "bar" and _is_the_only_bar(rest))
    return first.kind not in _GO_ON


def _is_the_only_bar(rest: Sequence[Atom]) -> bool:
    """Up to the end of its brackets, as in `E[y \\; | \\; x]` and `D(p \\quad || \\quad q)`."""
    depth = 0
    for atom in dropwhile(lambda each: each.kind == "bar", rest):
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth < 0 or (depth == 0 and atom.kind == "bar"):
            return depth < 0
    return False


def _may_start_anew(line: _Line, spaces: Sequence[Atom], rest: Sequence[Atom]) -> bool:
    """Whether the term after these spaces may be the left side of a statement of its own."""
    atom, last, kinds = rest[0], line.atoms[-1], [space.kind for space in spaces]
    if atom.kind == "relation":
        return line.has_pairs and kinds.count("column") > 1
    if not has_relation(rest, ("separator", "gap")):
        return False
    if atom.is_("sign", "-"):
        return "gap" in kinds or ("column" in kinds and any(each.is_("column") for each in rest))
    following = next(each for each in rest if each.kind == "relation")
    is_expected = (atom.kind == "bar" and not spaces) or _expects_a_space(line.atoms, atom)
    if is_expected or _is_in_an_integral(line.atoms, rest) or not (line.relation and _starts_a_term(rest)):
        return False
    is_spaced = any(space.text != "\\," for space in spaces) and line.relation.span.line == following.span.line
    return is_spaced or line.relation.span.line == last.span.end_line < atom.span.line == following.span.line


def _is_in_an_integral(line: Sequence[Atom], rest: Sequence[Atom]) -> bool:
    """Between an `\\int` and its `dx`."""
    since = takewhile(lambda atom: not atom.is_("letter", "d") and atom.kind != "relation", reversed(line))
    ahead = takewhile(lambda atom: atom.kind != "relation", rest)
    return any(atom.is_("operator", *"∫∬∭∮") for atom in since) and any(atom.is_("letter", "d") for atom in ahead)


def _expects_a_space(line: Sequence[Atom], following: Atom) -> bool:
    """After the name of a function, and before the `dx` of an integral."""
    last = next((atom for atom in reversed(line) if atom.kind not in ("space", "script")), line[-1])
    return last.kind == "word" or following.is_("letter", "d")


def _between_digits(atom: Atom, around: Sequence[Atom]) -> Atom:
    """The comma of `2,5`, which may be a decimal one."""
    kinds = [each.kind for each in around]
    is_tight = atom.text == "," and kinds == ["number", "separator", "number"] and touches(atom, around[2])
    return replace(atom, side=TIGHT) if is_tight else atom


def _continues_or_not(atom: Atom) -> SourceError:
    return SourceError(
        atom.span,
        "this may continue the side before it, or start a new statement: "
        "end the statement before it with a comma, or put what continues on the same line",
    )


def flattened(atoms: Sequence[Atom]) -> Iterator[Atom]:
    """Opens the environments that only break lines, and the braces that hold more than a term."""
    atoms = _with_cases(atoms)
    content = solid(atoms)
    for atom in atoms:
        breaks_lines = atom.is_("environment", *ROWS) and not (atom.text == "array" and _is_in_brackets(atom, content))
        is_loose = atom.is_("group") and (len(content) == 1 or _holds_layout(atom.parts[0]))
        if atom.is_("environment", *CASES) and atom is content[0] and _is_system(atom):
            inside = flattened(atom.parts[0])
            yield from (replace(each, side=SYSTEM) if each.kind in ("row", "column") else each for each in inside)
        elif breaks_lines:
            inside = (replace(each, text=atom.text) if each.kind == "row" else each for each in atom.parts[0])
            yield from flattened(list(inside))
        else:
            yield from flattened(atom.parts[0]) if is_loose else [atom]


def _is_system(cases: Atom) -> bool:
    """Whether the brace joins statements, and not values with their conditions."""
    first, *later = split(split(cases.parts[0], "row")[0], "column")
    following = solid([atom for cell in later for atom in cell])[:1]
    return has_relation([*first, *(atom for atom in following if atom.kind == "relation")]) or not solid(first)


def _holds_layout(atoms: Sequence[Atom]) -> bool:
    kinds = [atom.kind for atom in atoms]
    unbalanced = kinds.count("open") != kinds.count("close")
    signs = (*SPACING, "text", "relation", "sign", "note")
    return unbalanced or (bool(atoms) and all(kind in signs for kind in kinds))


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
