"""Rows of a formula, laid out in an environment, with line breaks, tags and punctuation."""

import re
from dataclasses import dataclass, replace

NESTING = re.compile(r"\\(?:left|right|begin|end)(?![a-zA-Z])|\\.|[{}]| (?:[-+]|\\times) ")
# A sum in `\left(` and `\right)` with no group before its sign, so that each line can have half of the pair.
SIZED_SUM = re.compile(r"([^{}\\]*(?:\\cdot )?\\left\( [^{}\\]*) ([-+] .*)")
TAGS = (r" \tag{1}", r" \label{eq:%d}", r" \nonumber", r" \notag", r" \tag*{(A.%d)}", r" \qquad (2.%d)")
# The environment, the argument after its name, and whether it may stand outside a display.
ALIGNED = (
    ("aligned", "", False),
    ("align", "", True),
    ("align*", "", True),
    ("split", "", False),
    ("eqnarray", "", True),
    ("alignat", "{2}", True),
    ("array", "{rcl}", False),
    ("gathered", "", False),
    ("gather*", "", True),
    ("multline*", "", True),
)


@dataclass(frozen=True)
class Row:
    left: str
    sign: str  # the rows are aligned on it
    right: str
    note: str = ""  # a condition or remark, set apart from the rest
    may_break: bool = True  # not if `right` holds a relation: its second line would look like a statement
    beside: "Row | None" = None  # a statement in the next column


@dataclass(frozen=True)
class Formula:
    latex: str
    is_environment: bool = False  # it needs no delimiters
    may_be_inline: bool = False


def row_start(latex):
    """A square bracket there would be an optional argument."""
    return "{}" + latex if latex.startswith("[") else latex


def lay_out(author, rows):
    rows = [part for row in rows for part in (_broken(author, row) if author.one_in(5) else [row])]
    end = author.mostly("", ".", ",", r" \,.", ";", odds=1)
    if len(rows) == 1 and not author.one_in(8):
        line, tag = _line(author, rows[0], "") + end, _tag(author, 0)
        return Formula(line + tag, may_be_inline=not tag)
    name, argument, stands_alone = author.mostly(*ALIGNED, odds=1)
    if name == "multline*" and any(row.left for row in rows[1:]):  # it holds one statement
        name = "gather*"
    lines = [_line(author, row, name) for row in rows]
    lines[-1] += end
    if stands_alone and name != "eqnarray":  # which takes no `\tag`
        lines = [line + _tag(author, number) for number, line in enumerate(lines)]
    body = author.mostly(" \\\\\n", r" \\ ", " \\\\[2pt]\n").join(map(row_start, lines)) + author.mostly("", r" \\")
    return Formula(f"\\begin{{{name}}}{argument}\n{body}\n\\end{{{name}}}", stands_alone)


def _tag(author, number):
    if not author.one_in(6):
        return ""
    return author.pick(*TAGS, *[r" (\#eq:row%d)"] * (not author.in_tex)).replace("%d", str(number + 1))


def _line(author, row, environment):
    gap = author.pick(r" \quad ", r" \qquad ", r", \quad ", r" \;\; " if row.note.startswith(r"\text") else r",\ ")
    if environment.startswith("align"):
        gap = author.pick(gap, " && ", r" & \quad ")
    note = gap + row.note if row.note else ""
    if other := row.beside:
        column = " & %s &%s %s" if environment.startswith("align") else r" \qquad %s %s %s"
        note = column % (other.left, other.sign, other.right)
    if environment in ("eqnarray", "array"):
        return f"{row.left} & {row.sign} & {row.right}{note}".strip()
    if environment.startswith(("gather", "multline")) or not environment:
        return f"{row.left} {row.sign} {row.right}{note}".strip()
    indent = row.sign or author.pick(r"\quad", r"\qquad", r"\phantom{=}", "")
    return f"{row.left} &{indent} {row.right}{note}".strip()


def _broken(author, row):
    """The row in two lines, where its last side has a sign outside all groups."""
    if not row.may_break or author.dialect == "physics":  # `\qty(` must close on its line
        return [row]
    if outer := SIZED_SUM.fullmatch(row.right):
        first = replace(row, right=rf"{outer[1]} \right.", note="")
        return [first, Row("", "", rf"\left. {outer[2]}", row.note)]
    places, depth = [], 0
    for match in NESTING.finditer(row.right):
        word = match[0]
        depth += (word in ("{", r"\left", r"\begin")) - (word in ("}", r"\right", r"\end"))
        if word[0] == " " and depth == 0:
            places.append(match)
    if not places:
        return [row]
    place = author.pick(*places)
    at = author.mostly(place.start(), place.end())
    return [replace(row, right=row.right[:at], note=""), Row("", "", row.right[at:].strip(), row.note)]
