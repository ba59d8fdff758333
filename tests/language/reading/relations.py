"""Relations between terms, and the short conditions that statements stand under."""

from typing import NamedTuple

from tests.language.reading.variables import number_named

SIGNS = {
    "=": ("=", r"\overset{(a)}{=}", r"\stackrel{\text{(i)}}{=}", "{}={}"),
    "<=": (r"\le", r"\leq", r"\leqslant", r"\overset{(b)}{\leq}", r"\ngtr", r"\not>"),
    "<": ("<", r"\lt", r"\ngeq", r"\not\ge", r"\lneq"),
    ">=": (r"\ge", r"\geq", r"\geqslant", r"\geqq", r"\nless", r"\not<"),
    ">": (">", r"\gt", r"\nleq", r"\not\leq"),
    "!=": (r"\ne", r"\neq", r"\not=", r"\not =", r"\cancel{=}"),
}


class Statement(NamedTuple):
    plain: str
    latex: str


def sign(author, relation):
    spellings = SIGNS[relation]
    return author.mostly(author.pick(*spellings[: 1 if relation in "<>" or relation == "=" else 2]), *spellings, odds=5)


def related(author, left, relation, right):
    return Statement(f"({left.plain} {relation} {right.plain})", f"{left.latex} {sign(author, relation)} {right.latex}")


def simple_condition(author):
    """It holds at about half of the points, and its sides are often equal."""
    name = author.pick("x", "y", "a", "b")
    subject = number_named(author, name).latex
    kind = author.below(8)
    if kind == 6:
        plain, latex = author.pick(
            ("-1 <= %s <= 1", r"%s \in [-1, 1]"),
            ("0 < %s <= 2", r"%s \in (0, 2]"),
            ("-1 < %s < 2", r"%s \in (-1, 2)"),
            ("%s >= 0", r"%s \in [0, \infty)"),
            ("not (0 <= %s <= 1)", r"%s \notin [0, 1]"),
            ("%s in {-1, 0, 1}", r"%s \in \{-1, 0, 1\}"),
            ("-1 <= %s < 1", r"-1 \le %s < 1"),
            ("abs(%s) <= 1", r"|%s| \le 1"),
        )
        return Statement(f"({plain % name})", latex % subject)
    bound = author.pick("0", "1", "-1")
    if kind == 7:
        bound = number_named(author, "c").latex
    relation = author.pick(">", ">=", "<", "<=", ">", "!=", "=")
    return Statement(f"({name} {relation} {bound})", f"{subject} {sign(author, relation)} {bound}")


def condition(author):
    first = simple_condition(author)
    if not author.one_in(4):
        return first
    if author.one_in(5):
        author.used |= {"a", "b"}
        return Statement("(a > 0 and b > 0)", "a, b > 0")
    second = simple_condition(author)
    word, latex = author.pick(
        ("and", r" \text{ and } "), ("and", r",\ "), ("or", r" \text{ or } "), ("and", r" \land "), ("or", r" \vee ")
    )
    return Statement(f"({first.plain} {word} {second.plain})", first.latex + latex + second.latex)
