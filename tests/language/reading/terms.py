"""A term with its meaning, and the rules by which terms are put together with no more brackets than a reader needs."""

import re
from dataclasses import dataclass, replace

# How tightly the LaTeX holds together.
SUM = 0  # or starts with a minus: it may be the first addend only
ADDEND = 1  # such as `u \cdot v` or `1e-3`, which would be in doubt as a factor
PRODUCT = 2
FACTOR = 3
ATOM = 4  # takes a superscript

BRACKETS = (r"\left( %s \right)", r"\bigl( %s \bigr)", r"\Big( %s \Big)", r"\left[ %s \right]", "[%s]", r"\{ %s \}")
BARS = re.compile(r"\||[vV]ert|\\abs|\\norm|\\eval")


@dataclass(frozen=True)
class Term:
    plain: str  # the meaning, in the plain language; it needs no further brackets
    latex: str
    level: int = ATOM
    head: str = ""  # "numeral", "bracket" or "call", if it starts with one
    open: bool = False  # it would reach over a factor that followed
    takes_arguments: bool = False  # a bracket that followed would look like an argument


def bracketed(author, term):
    form = author.mostly("(%s)", *BRACKETS, odds=1)
    if author.dialect == "physics":  # where a square bracket may be an optional argument
        form = author.pick("(%s)", r"\qty(%s)", r"\pqty{%s}", r"\qty[%s]", r"\left( %s \right)")
    return Term(term.plain, form % term.latex, head="bracket")


def at_least(author, level, term):
    return term if term.level >= level else bracketed(author, term)


def closed(author, level, term):
    """The term, fit to be followed by a factor or a script."""
    return bracketed(author, term) if term.open else at_least(author, level, term)


def script(text):
    return text if len(text) == 1 else f"{{{text}}}"


def argument_list(author, *arguments):
    form = author.mostly("(%s)", r"\left( %s \right)", r"\!\left(%s\right)", r"\big( %s \big)")
    return form % ", ".join(argument.latex for argument in arguments)


def plus(author, left, right, sign=None):
    sign = sign or author.pick("+", "-")
    right = at_least(author, ADDEND, right)
    return Term(f"({left.plain} {sign} {right.plain})", f"{left.latex} {sign} {right.latex}", SUM, left.head)


def minus(author, term):
    return Term(f"(-{term.plain})", f"-{at_least(author, ADDEND, term).latex}", SUM)


def times(author, left, right, signs=(r"\,", r" \cdot ", r" \times ", r" \cdot ", " * "), right_level=PRODUCT):
    left, right = closed(author, PRODUCT, left), at_least(author, right_level, right)
    sign = author.mostly(" ", *signs)
    if right.head == "numeral" or (left.takes_arguments and right.head == "bracket"):
        sign = r" \cdot "
    latex = f"{left.latex}{sign}{right.latex}"
    return Term(f"({left.plain}*{right.plain})", latex, PRODUCT, left.head, right.open, right.takes_arguments)


def over(author, top, bottom):
    plain = f"({top.plain}/{bottom.plain})"
    form = author.mostly(r"\frac{%s}{%s}", r"\dfrac{%s}{%s}", r"\tfrac {%s} {%s}", r"{%s \over %s}", "/", "/", odds=1)
    if form == "/":
        top, bottom = closed(author, PRODUCT, top), closed(author, FACTOR, bottom)
        return Term(plain, f"{top.latex} / {bottom.latex}", PRODUCT, top.head, open=True)
    if len(top.latex) == 1 and author.one_in(2):
        form = r"\frac %s%s" if len(bottom.latex) == 1 else r"\frac %s{%s}"
    # After a numeral, a fraction of numerals would make a mixed number.
    return Term(plain, form % (top.latex, bottom.latex), FACTOR, "numeral" if top.head == "numeral" else "")


def power(author, base, exponent):
    base = closed(author, ATOM, base)
    raised = author.mostly(script(exponent.latex), f"{{{exponent.latex}}}")
    return Term(f"({base.plain}^({exponent.plain}))", f"{base.latex}^{raised}", FACTOR, base.head)


def numeral(value):
    return Term(str(value), str(value), head="numeral")


def put(plain, values):
    """The meaning of a term with these (binder, meaning) pairs put in, all at once."""
    for place, (binder, _) in enumerate(values):
        plain = f"(fun {binder}: {plain})(argument{place})"
    for place, (binder, value) in enumerate(values):
        plain = f"(fun argument{place} in {binder.split(' in ')[1]}: {plain})({value})"
    return f"({plain})"


def decorated(author, term):
    """The same term, with something around it that changes nothing."""
    form = author.pick(
        r"\underbrace{%s}_{\text{first part}}",
        r"\overbrace{%s}^{(*)}",
        r"{\color{red} %s}",
        r"\textcolor{blue}{%s}",
        r"\boxed{%s}",
        r"{\displaystyle %s}",
        "{%s}",
    )
    return replace(term, latex=form % term.latex, level=min(term.level, FACTOR))
