"""Numbers made of numbers. Each of FORMS takes a term and makes a larger one that holds it."""

import re
from dataclasses import replace

from tests.language.reading.layouts import row_start
from tests.language.reading.relations import sign
from tests.language.reading.terms import (
    ADDEND,
    BARS,
    FACTOR,
    PRODUCT,
    SUM,
    Term,
    argument_list,
    bracketed,
    closed,
    decorated,
    minus,
    numeral,
    over,
    plus,
    power,
    times,
)
from tests.language.reading.variables import POSITIVE_NUMBERS, array_named, number_named

NUMERALS = (
    ("0.5", "0.5", FACTOR),
    ("0.25", ".25", FACTOR),
    ("12.75", "12.75", FACTOR),
    ("1000", "1{,}000", FACTOR),
    ("1250", r"1\,250", FACTOR),
    ("0.001", "1e-3", ADDEND),
    ("0.025", "2.5e-2", ADDEND),
    ("0.001", r"1\mathrm{e}{-3}", ADDEND),
    ("200", "2E2", ADDEND),
    ("0.001", "10^{-3}", FACTOR),
    ("0.03", r"3 \times 10^{-2}", PRODUCT),
    ("(1/2)", r"\frac12", FACTOR),
    ("(3/4)", r"\tfrac34", FACTOR),
    ("(2/3)", r"\nicefrac{2}{3}", FACTOR),
)


def literal(author):
    if author.one_in(5):
        return Term(*author.pick(*NUMERALS), head="numeral")
    return numeral(author.pick(2, 3, 1, 4, 10, 12))


def positive(author, depth, core=None):
    """A term that is above 0 at every point, and holds `core` if one is given."""
    if core is None:
        kind = author.below(6 if depth > 0 else 3)
        if kind == 0:
            return number_named(author, author.pick(*POSITIVE_NUMBERS))
        if kind == 1:
            return literal(author)
        if kind == 2:
            index = author.index("n")
            return Term(f"r[{index}]", f"{array_named(author, 'r').latex}_{{{index}}}")
        if kind == 3:
            join = author.pick(times, over, lambda *parts: plus(*parts, "+"))
            return join(author, positive(author, depth - 1), positive(author, depth - 1))
        core = author.number(depth - 1)
    kind = author.below(3)
    if kind == 2:
        return exponential(author, core)
    not_negative = power(author, core, numeral(2)) if kind == 0 else absolute(author, core)
    return plus(author, *either_order(author, not_negative, positive(author, 0)), "+")


def either_order(author, first, second):
    return author.pick((first, second), (second, first))


def added(author, term, depth):
    return plus(author, *either_order(author, term, author.number(depth)))


def multiplied(author, term, depth):
    return times(author, *either_order(author, term, author.number(depth)))


def negated(author, term, depth):
    return minus(author, term)


def divided(author, term, depth):
    if author.one_in(3):
        return over(author, author.number(depth), positive(author, depth, term))
    return over(author, term, positive(author, depth))


def divided_then_multiplied(author, term, depth):
    top, negative, bottom = closed(author, FACTOR, term), author.mostly("", "-"), author.pick(2, 3)
    factor = closed(author, FACTOR, author.number(0))
    latex = rf"{top.latex} / {negative}{bottom} \cdot {factor.latex}"
    return Term(f"({top.plain}/({negative}{bottom})*{factor.plain})", latex, ADDEND, top.head)


def raised(author, term, depth):
    match author.below(6):
        case 0 | 1 | 2:
            return power(author, term, numeral(author.pick(2, 3)))
        case 3:
            return power(author, term, author.whole_number())
        case 4:
            return power(author, author.pick(numeral(2), number_named(author, "gamma")), term)
    exponent = author.pick(("-1", "-1"), ("-2", "-2"), ("1/2", "1/2"), ("-1/2", r"-\frac{1}{2}"), ("3/2", r"\frac32"))
    return power(author, positive(author, depth, term), Term(*exponent))


def alternating(author, term, depth):
    return times(author, power(author, minus(author, numeral(1)), author.whole_number()), term)


def rooted(author, term, depth):
    radicand = positive(author, depth, term)
    if author.one_in(4):
        return Term(f"({radicand.plain}^(1/3))", rf"\sqrt[3]{{{radicand.latex}}}", FACTOR)
    if len(radicand.latex) == 1:
        return Term(f"sqrt({radicand.plain})", rf"\sqrt {radicand.latex}", FACTOR)
    return Term(f"sqrt({radicand.plain})", rf"\sqrt{{{radicand.latex}}}", FACTOR)


def bare_root(author):
    return rooted(author, None, 0)


def exponential(author, term, depth=0):
    plain = f"exp({term.plain})"
    match author.below(5):
        case 0 | 1:
            return Term(plain, author.mostly("e", r"\mathrm{e}", r"{\rm e}") + f"^{{{term.latex}}}", FACTOR)
        case 2:
            return Term(plain, r"\exp" + argument_list(author, term), FACTOR)
        case 3:
            return Term(plain, author.pick(r"\exp\{%s\}", r"\exp\left[ %s \right]") % term.latex, FACTOR)
    return applied_bare(author, plain, r"\exp", term)


def applied_bare(author, plain, name, operand):
    r"""`\log x^2` needs no brackets, but `\log (1 + x)^2` has two readings."""
    if operand.level < FACTOR or operand.head == "bracket":
        return Term(plain, name + argument_list(author, operand), FACTOR, open=True)
    return Term(plain, f"{name} {operand.latex}", FACTOR, open=True)


def logarithm(author, term, depth):
    return logarithm_of(author, positive(author, depth, term))


def logarithm_of(author, operand):
    plain = f"log({operand.plain})"
    name, meaning = author.mostly(
        (author.pick(r"\log", r"\ln"), "%s"),
        (r"\log_2", "(%s/log(2))"),
        (r"\log_{10}", "(%s/log(10))"),
        (r"\log^2", "(%s^2)"),
        (r"\operatorname{log}", "%s"),
    )
    if author.one_in(3):
        return Term(meaning % plain, name + argument_list(author, operand), FACTOR, open=True)
    return applied_bare(author, meaning % plain, name, operand)


def bare_logarithms(author):
    first, second = positive(author, 0), number_named(author, author.pick(*POSITIVE_NUMBERS))
    match author.below(5):
        case 0:
            return logarithm_of(author, positive(author, 1))
        case 1:
            latex = author.pick(r"\log{2 %s}", r"\log 2 %s", r"\ln{(2 %s)}") % second.latex
            return Term(f"log(2*{second.plain})", latex, FACTOR, open=True)
        case 2:
            left, right = logarithm_of(author, first), logarithm_of(author, second)
            return Term(f"({left.plain}*{right.plain})", f"{left.latex} {right.latex}", PRODUCT, open=True)
        case 3:
            left = Term(f"log({first.plain})", rf"\log({first.latex})", FACTOR)
            return author.pick(over(author, left, second), times(author, left, numeral(3)))
    return logarithm_of(author, first)


def absolute(author, term, depth=0):
    forms = [r"\left| %s \right|", r"\lvert %s \rvert", r"\left\vert %s \right\vert", r"\bigl| %s \bigr|"]
    if not BARS.search(term.latex):
        forms = ["|%s|"] * 4 + [*forms, r"\vert %s \vert", r"\big| %s \big|"]
    form = author.pick(*forms)
    if author.dialect == "physics":
        form = author.pick(r"\abs{%s}", r"\abs*{%s}", form)
    elif author.dialect == "macros" and author.one_in(2):
        form = author.macros.delimiters("abs", r"\lvert", r"\rvert")
    return Term(f"abs({term.plain})", form % term.latex)


def nested_bars(author):
    a, b, c = (number_named(author, name).latex for name in "abc")
    plain, latex = author.pick(
        ("abs(abs(a) - abs(b))", f"||{a}| - |{b}||"),
        ("abs(a - abs(b))", f"|{a} - |{b}||"),
        ("abs(abs(a) - b)", f"| |{a}| - {b} |"),
        ("abs(a + abs(b) - c)", f"|{a} + |{b}| - {c}|"),
        ("abs(a - 2*abs(b - c))", f"|{a} - 2|{b} - {c}||"),
        ("(abs(a)*abs(b - c))", f"|{a}||{b} - {c}|"),
        ("abs(norm(u) - abs(b))", rf"|\|{array_named(author, 'u').latex}\| - |{b}||"),
    )
    return Term(plain, latex, PRODUCT)


def extreme(author, term, depth):
    name = author.pick("max", "min")
    members = [*either_order(author, term, author.number(depth))]
    if author.one_in(4):
        members.append(author.number(0))
    form = author.pick("(%s)", r"\{%s\}", r"\left( %s \right)", r"\left\{ %s \right\}")
    latex = f"\\{name}" + form % ", ".join(member.latex for member in members)
    return Term(f"{name}({', '.join(member.plain for member in members)})", latex, FACTOR)


def applied(author, term, depth):
    author.used.add("f")
    return Term(f"f({term.plain})", "f" + argument_list(author, term), head="call")


def by_cases(author, term, depth, may_end_open=False):
    subject, other = author.variable(), author.number(depth)
    word = author.pick(r"\text{if } ", "", r"\text{for } ", r"\mbox{if } ", r"\text{when}\ ")
    holds, fails = author.pick((">", "<="), (">=", "<"), ("<", ">="), ("=", "!="))
    rest = author.pick(r"\text{otherwise}", r"\text{else}", f"{word}{subject.latex} {sign(author, fails)} 0")
    rows = [(term.latex, f"{word}{subject.latex} {sign(author, holds)} 0"), (other.latex, rest)]
    plain = f"(if {subject.plain} {holds} 0 then {term.plain} else {other.plain})"
    if holds == ">" and author.one_in(2):
        middle = author.number(0)
        rows[1:] = [(middle.latex, rf"{word}-1 < {subject.latex} \le 0"), (other.latex, r"\text{otherwise}")]
        lower = f"(if {subject.plain} > -1 then {middle.plain} else {other.plain})"
        plain = f"(if {subject.plain} > 0 then {term.plain} else {lower})"
    comma = author.pick("", ",")
    body = r" \\ ".join(f"{row_start(value)}{comma} & {condition}" for value, condition in rows)
    form = author.mostly(
        r"\begin{cases} %s \end{cases}",
        r"\begin{dcases} %s \end{dcases}",
        r"\left\{ \begin{array}{ll} %s \end{array} \right.",
    )
    # Nothing closes the brace, so whatever followed would seem to belong to a row.
    whole = Term(plain, form % body, SUM)
    return whole if may_end_open else bracketed(author, whole)


def dressed(author, term, depth):
    if author.dialect == "macros" and not BARS.search(term.latex) and not re.search(r"[&#]", term.latex):
        return replace(term, latex=author.macros.standing_for(term.latex))
    return decorated(author, term)


def regrouped(author, term, depth):
    """Brackets that are not needed, where they cannot be taken for an argument."""
    return Term(term.plain, f"({term.latex})", ADDEND, "bracket")


FORMS = (
    *[added, multiplied] * 5,
    *[negated, divided, raised] * 3,
    *[exponential, logarithm, absolute] * 2,
    *(rooted, extreme, applied, by_cases, alternating, divided_then_multiplied, dressed, regrouped),
)
SOURCES = (bare_logarithms, bare_logarithms, nested_bars, bare_root)
