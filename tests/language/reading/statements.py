"""Statements as rows of a display. Each of KINDS gives the rows, and every meaning that a reader could fairly take."""

from dataclasses import replace

from tests.language.reading import arithmetic, matrices
from tests.language.reading.arrays import member
from tests.language.reading.layouts import Row
from tests.language.reading.ranges import filled
from tests.language.reading.relations import condition, related, sign, simple_condition
from tests.language.reading.terms import Term, numeral, times
from tests.language.reading.variables import array_named, number_named

REMARKS = (
    r"\text{(by definition)}",
    r"\text{by linearity}",
    r"(\text{Jensen})",
    r"\text{(expand the square)}",
    r"\text{by Lemma 2}",
    r"\textrm{[Cauchy-Schwarz]}",
    r"\text{using (3)}",
)
CONDITIONS = (
    r"\text{if } %s",
    r"\text{when } %s",
    r"\text{whenever } %s",
    r"\text{provided that } %s",
    r"\text{as long as } %s",
    r"\text{assuming } %s",
    r"\text{(if } %s\text{)}",
    r"(\text{if } %s)",
    r"\mbox{if}\ %s",
    r"\text{in case } %s",
    r"\text{given that } %s",
)
# I is the index, N the size, K a declared index and U a vector.
INTEGER_RANGES = (
    (r"I = 1, \dots, N", "I in 1..N"),
    (r"\forall I", "I in 1..N"),
    (r"\text{for all } I", "I in 1..N"),
    (r"\text{for } I = 1, 2, \ldots, N", "I in 1..N"),
    (r"\forall I \in [N]", "I in 1..N"),
    (r"\forall\, I \in \{1, \dots, N\}", "I in 1..N"),
    (r"(I = 1, \cdots, N)", "I in 1..N"),
    (r"1 \le I \le N", "I in 1..N"),
    (r"\text{for every } 1 \leq I < N", "I in 1..N - 1"),
    (r"I = 2, \dots, N", "I in 2..N"),
    (r"\forall I > 1", "I in 2..N"),
    (r"I = 1, 2", "I in 1..2"),
    (r"I = N, \dots, 1", "I in 1..N"),
    (r"I = N, N-1, \ldots, 1", "I in 1..N"),
    (r"\text{for } I = N-1, \dots, 1", "I in 1..N - 1"),
    (r"I = N, \dots, 2", "I in 2..N"),
)
FILTERED_RANGES = (
    (r"\forall I \in S", "I in 1..n: I in S"),
    (r"\text{for } I \notin S", "I in 1..n: not I in S"),
    (r"\forall I \ne k", "I in 1..n: I != k"),
    (r"\text{for all } I \text{ with } U_I > 0", "I in 1..n: u[I] > 0"),
    (r"\forall I \text{ such that } U_I \le 0", "I in 1..n: u[I] <= 0"),
    (r"I = 1, \dots, n, \ I \neq k", "I in 1..n: I != k"),
)
PAIR_RANGES = (
    (r"\forall i, j", "true"),
    (r"i, j = 1, \dots, n", "true"),
    (r"\forall i \ne j", "i != j"),
    (r"1 \le i < j \le n", "i < j"),
    (r"i = 1, \dots, n, \; j = 1, \dots, i", "j <= i"),
)
REAL_RANGES = (
    (r"\forall t \in [0, 1]", "0 <= t <= 1"),
    (r"\forall 0 \le t \le 1", "0 <= t <= 1"),
    (r"\text{for all } t \in (0, 1)", "0 < t < 1"),
    (r"\text{for all } -1 < t \leq 2", "-1 < t <= 2"),
    (r"\forall t \in [-1, 1)", "-1 <= t < 1"),
    (r"\forall t > 0", "t > 0"),
    (r"\forall t \in \mathbb{R}", "true"),
    (r"\forall t \in \{0, 1\}", "t in {0, 1}"),
)
IMPLIES = (r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\quad \Rightarrow \quad")
IFF = (r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")


def all_of(parts):
    return "(" + " and ".join(parts) + ")"


def links(author, sides, relations=None):
    """The meaning of each link of a chain, and a row for each."""
    relations = relations or author.pick(("=",), ("=", "<=", "<"), ("=", ">=", ">"))
    if len(sides) == 2 and len(relations) > 1:
        relations += ("!=",)
    meanings, rows = [], []
    for left, right in zip(sides, sides[1:], strict=False):
        relation = author.pick(*relations)
        meanings.append(f"({left.plain} {relation} {right.plain})")
        rows.append(Row("" if rows else left.latex, sign(author, relation), right.latex))
    return meanings, rows


def one_row(rows):
    rest = "".join(f" {row.sign} {row.right}" for row in rows[1:])
    return replace(rows[0], right=rows[0].right + rest, may_break=not rest)


def inline(row):
    return f"{row.left} {row.sign} {row.right}"


def sides_from(author, first, depth):
    """One side in six is the one before it, so that equations are sometimes true."""
    sides = [first]
    for _ in range(author.mostly(1, 2, 2, 3, odds=1)):
        sides.append(sides[-1] if author.one_in(6) else author.number(depth))
    return sides


def equation(author, depth=1, relations=None):
    (meaning,), (row,) = links(author, [author.number(depth), author.number(depth)], relations)
    return meaning, row


def chain(author, first=None):
    meanings, rows = links(author, sides_from(author, first or author.number(author.pick(1, 2, 3)), author.pick(1, 2)))
    if author.one_in(2):
        rows = [one_row(rows)]
    elif author.one_in(4):  # the first side has a line of its own
        rows = [Row("", "", rows[0].left), replace(rows[0], left=""), *rows[1:]]
    rows = [replace(row, note=author.pick(*REMARKS)) if author.one_in(6) else row for row in rows]
    return rows, [all_of(meanings)]


def piecewise(author):
    right = arithmetic.by_cases(author, author.number(1), 1, may_end_open=True)
    meanings, rows = links(author, [author.number(0), right])
    return rows, meanings


def of_arrays(author):
    if author.one_in(6):
        return matrices.ordered(author)
    make = author.mostly(author.vector, author.matrix)
    if make == author.vector and author.one_in(6):
        left, right = make(1), make(1)
        relation, latex = author.pick((">=", r"\succeq"), ("<=", r"\preceq"), (">", r"\succ"))
        meaning = f"(forall entry in 1..n: {left.plain}[entry] {relation} {right.plain}[entry])"
        return [Row(left.latex, latex, right.latex)], [meaning]
    sides = [make(author.pick(1, 2, 3)), *(make(1) for _ in range(author.pick(1, 2)))]
    meanings, rows = links(author, sides, ("=",))
    return rows, [all_of(meanings)]


def conditional(author):
    meanings, rows = links(author, sides_from(author, author.number(1), 0))
    premise, row = condition(author), one_row(rows)
    meaning = f"({premise.plain} implies {all_of(meanings)})"
    match author.below(8):
        case 6:
            return [replace(row, left=rf"\text{{if }} {premise.latex} \text{{ then }} {row.left}")], [meaning]
        case 7:
            return [replace(row, note=rf"\text{{unless }} {premise.latex}")], [meaning.replace("(", "(not ", 1)]
    words = author.pick(*CONDITIONS) % premise.latex
    if "text" not in premise.latex and author.one_in(8):
        words = rf"\text{{if ${premise.latex}$}}"
    return [replace(row, note=words)], [meaning]


def for_values_of_a_variable(author):
    """After "for", a declared variable may be bound anew, or keep its value."""
    meanings, rows = links(author, [author.around(number_named(author, "x"), 0), author.number(0)])
    premise = related(author, number_named(author, "x"), author.pick(">", ">=", "<", "!="), numeral(0))
    meaning = f"({premise.plain} implies {meanings[0]})"
    return [replace(rows[0], note=rf"\text{{for }} {premise.latex}")], [meaning, f"(forall x in Real: {meaning})"]


def conditions_on_separate_rows(author):
    meanings, rows = [], []
    for _ in range(author.pick(2, 3)):
        meaning, row = equation(author, author.pick(0, 1))
        if author.one_in(2):
            premise = condition(author)
            meaning = f"({premise.plain} implies {meaning})"
            row = replace(row, note=author.pick(*CONDITIONS) % premise.latex)
        meanings.append(meaning)
        rows.append(row)
    return rows, [all_of(meanings)]


def condition_within_a_chain(author):
    """It belongs to its own row. At the very end it may also be meant for the whole chain."""
    meanings, rows = links(author, [author.number(author.pick(0, 1)) for _ in range(author.pick(3, 4))])
    at, premise = author.below(len(rows)), condition(author)
    rows[at] = replace(rows[at], note=author.pick(*CONDITIONS) % premise.latex)
    own = [f"({premise.plain} implies {link})" if place == at else link for place, link in enumerate(meanings)]
    whole = [f"({premise.plain} implies {all_of(meanings)})"] * (at == len(rows) - 1)
    return rows, [all_of(own), *whole]


def quantified(author, sides, words, opening):
    meanings, rows = links(author, sides)
    row = one_row(rows)
    if len(rows) > 1 and author.one_in(3):  # the first side has the variable, so the quantifier is for all the rows
        return [*rows[:-1], replace(rows[-1], note=words)], [f"(forall {opening} {all_of(meanings)})"]
    if words.startswith(r"\forall") and "text" not in words and author.one_in(3):
        row = replace(row, left=words + author.pick(": ", r": \quad ", r", \quad ", r" \colon ") + row.left)
    else:
        row = replace(row, note=words)
    meaning = f"(forall {opening} {all_of(meanings)})"
    if author.one_in(4):  # a row that the quantifier must leave alone
        other, other_row = equation(author, 0)
        return author.pick([row, other_row], [other_row, row]), [all_of([meaning, other])]
    return [row], [meaning]


def for_all_indices(author):
    size = author.pick("n", "m")
    words, binder = author.pick(*INTEGER_RANGES, *FILTERED_RANGES * (size == "n"))
    author.used |= {"k", "S"} & set(binder)
    letters = {"I": "i", "N": size, "U": array_named(author, "u").latex}
    with author.binding(size, "i"):
        sides = sides_from(author, author.around(member(author, "i", size), 1), 0)
    return quantified(author, sides, filled(words, **letters), filled(binder, **letters) + _then(binder))


def _then(binder):
    return " implies" if ":" in binder else ":"


def for_all_pairs(author):
    words, premise = author.pick(*PAIR_RANGES)
    with author.binding("n", "i"), author.binding("n", "j"):
        sides = [author.around(member(author, index, "n"), 0) for index in "ij"]
    return quantified(author, sides, words, f"i, j in 1..n: {premise} implies")


def for_all_reals(author):
    words, premise = author.pick(*REAL_RANGES)
    core = times(author, Term("t", "t"), author.variable())
    sides = [author.around(core, 1), author.number(0)]
    return quantified(author, sides, words, f"t in Real: {premise} implies")


def for_every_other_integer(author):
    words, binder, value = author.pick(
        (r"i = 2, 4, \dots, 2n", "half in 1..n", "2*half"),
        (r"i = 1, 3, \dots, 2n - 1", "half in 1..n", "2*half - 1"),
        (r"i = 0, -1, \dots, -n", "half in 0..n", "-half"),
    )
    with author.binding(None, "i"):
        left = times(author, author.variable(), Term(f"({value})", "i"))
        return quantified(author, [left, author.number(0)], words, f"{binder}:")


def for_some_index(author):
    with author.binding("n", "i"):
        claim = related(author, member(author, "i", "n"), author.pick(">", "<="), author.number(0))
    row = author.pick(
        Row("", "", rf"\exists i \in [n]: {claim.latex}", may_break=False),
        Row("", "", claim.latex, r"\text{for some } i", may_break=False),
    )
    return [row], [f"(exists i in 1..n: {claim.plain})"]


def _step(author):
    """A statement that is true about as often as not, so that what follows from it is seen."""
    return equation(author, author.pick(0, 1), ("<=", ">", "<", ">=", "="))


def arrows(author):
    steps = [_step(author) for _ in range(author.mostly(2, 3))]
    plains = [plain for plain, _ in steps]
    word, arrow = author.pick(("implies", IMPLIES), ("implies", IMPLIES), ("iff", IFF))
    arrow = author.pick(*arrow)
    pairs = list(zip(plains, plains[1:], strict=False))
    meanings = [all_of(f"({before} {word} {after})" for before, after in pairs)]
    if word == "implies":  # a later step may lean on all the earlier ones
        meanings.append(all_of(f"({all_of(plains[:at])} implies {plains[at]})" for at in range(1, len(plains))))
    if len(steps) == 2 and word == "implies" and author.one_in(6):
        arrow, meanings = author.pick(r"\impliedby", r"\Leftarrow"), [f"({plains[1]} implies {plains[0]})"]
    first, *rest = (row for _, row in steps)
    match author.below(3):
        case 0:
            return [Row(inline(first), arrow, f" {arrow} ".join(map(inline, rest)), may_break=False)], meanings
        case 1:
            return [first, *(replace(row, left=f"{arrow} {row.left}") for row in rest)], meanings
    later = (Row("", arrow, inline(row), may_break=False) for row in rest)
    return [Row("", "", inline(first), may_break=False), *later], meanings


def arrows_within_rows(author):
    meanings, rows = [], []
    for _ in range(2):
        meaning, row = _step(author)
        if not author.one_in(3):
            premise = simple_condition(author)
            word, arrow = author.mostly(("implies", IMPLIES), ("iff", IFF))
            meaning = f"({premise.plain} {word} {meaning})"
            row = Row(premise.latex, author.pick(*arrow), inline(row), may_break=False)
        meanings.append(meaning)
        rows.append(row)
    return rows, [all_of(meanings)]


def side_by_side(author):
    """After a bare comma an inequality might be a condition, so only words join one."""
    word, gap = author.pick(
        *(("and", gap) for gap in (r", \quad ", r" \qquad ", r"; \quad ", ", ", r" \quad\quad ", r", \qquad ")),
        ("and", r" \quad \text{and} \quad "),
        ("or", r" \quad \text{or} \quad "),
        ("and", r" \wedge "),
    )
    relations = ("=", "<", ">=") if "text" in gap or "wedge" in gap else ("=",)
    (first, row), (second, other) = equation(author, 1, relations), equation(author, 1, relations)
    return [replace(row, right=row.right + gap + inline(other), may_break=False)], [f"({first} {word} {second})"]


def in_columns(author):
    """Two statements on each row of an alignment."""
    meanings, rows = [], []
    for _ in range(author.pick(1, 2)):
        (first, row), (second, other) = equation(author, 1), equation(author, 0)
        meanings += [first, second]
        rows.append(replace(row, may_break=False, beside=other))
    return rows, [all_of(meanings)]


def two_chains(author):
    first, second = (links(author, sides_from(author, author.number(1), 0)) for _ in range(2))
    return first[1] + second[1], [all_of(first[0] + second[0])]


def bounds_for_two(author):
    first, second, relation = author.variable(), author.variable(), author.pick(">=", "<", ">")
    meaning = all_of(f"{each.plain} {relation} 0" for each in (first, second))
    return [Row(f"{first.latex}, {second.latex}", sign(author, relation), "0")], [meaning]


def chain_before_an_arrow(author):
    meanings, rows = links(author, [numeral(-1), author.variable(), author.variable()], ("<=", "<"))
    conclusion, last = _step(author)
    arrow = author.pick(*IMPLIES)
    row = Row(inline(one_row(rows)), arrow, inline(last), may_break=False)
    return [row], [f"({all_of(meanings)} implies {conclusion})"]


def with_a_consequence(author):
    (first, row), (second, other) = _step(author), _step(author)
    words = author.pick("hence", "and so", "from which", "therefore", "so that", "which gives")
    meanings = [all_of([first, second]), all_of([first, f"({first} implies {second})"])]
    return [replace(row, note=rf"\text{{{words} }} {inline(other)}")], meanings


CHAINS = (*[chain] * 6, of_arrays, of_arrays)
KINDS = (
    *(conditional, conditional, conditions_on_separate_rows, condition_within_a_chain, piecewise),
    *(for_all_indices, for_all_indices, for_all_indices, for_all_pairs, for_all_reals, for_all_reals),
    *(for_values_of_a_variable, for_every_other_integer, for_some_index),
    *(arrows, arrows, arrows_within_rows, chain_before_an_arrow, with_a_consequence),
    *(side_by_side, side_by_side, in_columns, two_chains, bounds_for_two),
)
