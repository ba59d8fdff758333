"""Integrals, series and limits."""

from tests.language.reading.terms import ADDEND, FACTOR, PRODUCT, SUM, Term, at_least, bracketed, script, times

DIFFERENTIALS = (r"\, d%s", r"\, \mathrm{d}%s", r"\; {\rm d}%s", r"\, \text{d}%s", " d%s", r"\, \mathrm d %s")
INFINITY = Term("infinity", r"\infty")
ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow")


def with_a_variable(author, *names):
    """A letter, and a term that has it."""
    name = author.pick(*names)
    variable = Term(name, name if len(name) == 1 else f"\\{name} ")
    body = author.around(variable, 1)
    return variable, times(author, body, variable) if author.one_in(4) else body


def integral(author):
    variable, body = with_a_variable(author, "tau", "nu")
    low = author.mostly(author.number(0), Term("-infinity", r"-\infty"), odds=4)
    high = author.mostly(author.number(0), INFINITY, Term("infinity", r"+\infty"))
    plain = f"integral({body.plain} for {variable.plain} from {low.plain} to {high.plain})"
    limits = author.mostly("_%s^%s", r"\limits_%s^%s") % (script(low.latex), f"{{{high.latex}}}")
    differential = author.pick(*DIFFERENTIALS) % variable.latex
    if author.one_in(8):
        plain, limits = f"integral({body.plain} for {variable.plain} in Real)", r"_{\mathbb{R}}"
    if author.one_in(6):
        return Term(
            plain, rf"\int{limits} {differential} \, {at_least(author, PRODUCT, body).latex}", FACTOR, open=True
        )
    return Term(plain, rf"\int{limits} {body.latex} {differential}", FACTOR)


def between_ends(author):
    variable, body = with_a_variable(author, "tau")
    low, high = author.number(0), author.number(0)
    ends = [body.plain.replace("tau", f"({each.plain})") for each in (high, low)]
    form = author.pick(r"\left. %s \right|", r"\left( %s \right) \Big|")
    latex = rf"{form % body.latex}_{{\tau = {low.latex}}}^{{{high.latex}}}"
    return Term(f"({ends[0]} - {ends[1]})", latex, ADDEND, "bracket")


def series(author):
    _, body = with_a_variable(author, "N")
    start = author.pick("0", "1", "2")
    limits = author.pick(r"_{N=%s}^\infty", r"_{N=%s}^{+\infty}", r"_{N \ge %s}") % start
    plain = f"sum({body.plain} for N in {start}..infinity)"
    return Term(plain, rf"\sum{limits} {at_least(author, PRODUCT, body).latex}", FACTOR, open=True)


def approach(author):
    """The variable's term, what follows `for` in the plain language, and the `x \\to a`."""
    if author.one_in(3):
        return with_a_variable(author, "N")[1], "N in Nat -> infinity", rf"N {author.pick(*ARROWS)} \infty"
    target = author.pick("0", "1", "b")
    author.used |= {target} & {"b"}
    form, side = author.pick(
        *[(author.pick(*ARROWS) + " %s", "")] * 3,
        *(
            (r"\to %s^+", ">"),
            (r"\to %s^-", "<"),
            (r"\downarrow %s", ">"),
            (r"\uparrow %s", "<"),
            (r"\searrow %s", ">"),
        ),
    )
    plain = f"tau in Real -> {target}" + (f" if tau {side} {target}" if side else "")
    return with_a_variable(author, "tau")[1], plain, rf"\tau {form % target}"


def limit(author):
    body, plain, latex = approach(author)
    body = bracketed(author, body) if body.level == SUM and author.below(3) else body
    level = FACTOR if body.level > ADDEND else SUM
    return Term(f"lim({body.plain} for {plain})", rf"\lim_{{{latex}}} {body.latex}", level, open=True)


def tends(author):
    """A statement, as its meaning and its LaTeX."""
    (body, plain, latex), value = approach(author), author.number(1)
    form = author.pick(
        r"%(term)s \to %(value)s \text{ as } %(approach)s",
        r"%(term)s \to %(value)s \quad (%(approach)s)",
        r"%(term)s \xrightarrow{%(approach)s} %(value)s",
        r"%(term)s \underset{%(approach)s}{\longrightarrow} %(value)s",
    )
    written = form % {"term": body.latex, "value": value.latex, "approach": latex}
    return f"lim({body.plain} for {plain}) = {value.plain}", written


NUMBERS = (integral, integral, between_ends, series, limit, limit)
