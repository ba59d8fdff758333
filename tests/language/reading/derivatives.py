"""Derivatives, and the bars that say where a term is taken."""

from tests.language.reading.arrays import inner_product, product, subscripted, transposed
from tests.language.reading.terms import (
    ADDEND,
    FACTOR,
    PRODUCT,
    SUM,
    Term,
    argument_list,
    at_least,
    bracketed,
    numeral,
    power,
    put,
)
from tests.language.reading.variables import array_named, number_named

TOTAL = ("d", r"\mathrm{d}", r"{\rm d}", r"\text{d}", r"\operatorname{d}\!")
PARTIAL = r"\partial"


def quotient(plain, d, top, bottom):
    return Term(plain, rf"\frac{{{d} {top}}}{{{d} {bottom}}}", FACTOR, takes_arguments=True)


def derivative(author, body, variable, d):
    plain = f"grad({body.plain}, {variable.plain})"
    if body.head == "call" and d == PARTIAL:  # else it might be the partial derivative, taken at the arguments
        body = bracketed(author, body)
    operand = at_least(author, FACTOR, body)
    kind = author.below(5)
    if author.dialect == "physics" and kind < 3:
        command = r"\pdv" if d == PARTIAL else r"\dv"
        if kind == 0:
            return Term(plain, f"{command}{{{variable.latex}}}({body.latex})", FACTOR, open=True)
        return Term(plain, f"{command}{{{operand.latex}}}{{{variable.latex}}}", FACTOR, open=True)
    if author.dialect == "macros" and kind == 1 and d == PARTIAL:
        form = author.macros.command("pd", r"\frac{\partial #1}{\partial #2}")
        return Term(plain, form % (operand.latex, variable.latex), FACTOR, takes_arguments=True)
    if kind in (1, 2):
        return quotient(plain, d, operand.latex, variable.latex)
    if kind == 3 and d == PARTIAL:
        sign = author.pick(r"\partial", r"\nabla") if variable.plain in ("x", "y") else r"\nabla"
        return Term(plain, f"{sign}_{{{variable.latex}}} {operand.latex}", FACTOR, open=True)
    return Term(plain, rf"\frac{{{d}}}{{{d} {variable.latex}}} {operand.latex}", FACTOR, open=True)


def in_a_number(author, depth):
    variable = number_named(author, author.pick("x", "y", "alpha", "y_hat"))
    return derivative(author, author.around(variable, depth + 1), variable, author.mostly(PARTIAL, *TOTAL, odds=1))


def in_an_entry(author, depth):
    variable = subscripted(author, "u", author.index("n"))
    core = inner_product(author, array_named(author, "u"), author.vector(depth))
    return derivative(author, author.around(core, depth), variable, PARTIAL)


def second(author, depth):
    x, y = number_named(author, "x"), number_named(author, "y")
    core = Term("(x^3*y^2)", f"{x.latex}^3 {y.latex}^2", PRODUCT)
    body = bracketed(author, author.around(core, depth))
    forms = [
        ("x", r"\frac{d^2}{dx^2} %s"),
        ("x", r"\frac{\partial^2 %s}{\partial x^2}"),
        ("y", r"\frac{\partial^2 %s}{\partial x \partial y}"),
        ("y", r"\frac{\partial^2}{\partial y \, \partial x} %s"),
        ("y", r"\frac{\partial}{\partial y} \frac{\partial}{\partial x} %s"),
        ("x", r"\partial_x^2 %s"),
    ]
    if author.dialect == "physics":
        forms = [("x", r"\dv[2]{%s}{x}"), ("x", r"\pdv[2]{%s}{x}"), ("y", r"\pdv{%s}{x}{y}")]
    outer, form = author.pick(*forms)
    return Term(f"grad(grad({body.plain}, x), {outer})", form % body.latex, FACTOR, open=True)


def primed(author, name, body, parameter, argument):
    """The derivative of a function of one number, at an argument."""
    order, primes = author.mostly((1, "'"), (1, r"^\prime"), (2, "''"), (2, r"^{\prime\prime}"), odds=1)
    for _ in range(order):
        body = f"grad({body}, {parameter})"
    plain = put(body, [(f"{parameter} in Real", argument.plain)])
    return Term(plain, name + primes + argument_list(author, argument), head="call")


def of_an_unknown_function(author, depth):
    author.used.add("f")
    return primed(author, "f", "f(point)", "point", author.number(depth))


def taken_at(author, term, is_one_piece=False):
    """The term with a value for x. A bar has no visible left end, so only the first addend may go unbracketed."""
    x, value = number_named(author, "x"), author.number(0)
    level = ADDEND
    if not is_one_piece:
        term, level = (term, SUM) if author.one_in(3) else (bracketed(author, term), ADDEND)
    forms = [r"\left. %s \right|", r"\left. %s \right\vert"]
    if level > SUM:
        forms += [r"%s \Big|", r"%s \bigg\rvert", r"%s \big\vert"]
    form = r"\eval{%s}" if author.dialect == "physics" else author.pick(*forms)
    plain, latex = put(term.plain, [("x in Real", value.plain)]), f"{form % term.latex}_{{{x.latex} = {value.latex}}}"
    if author.one_in(8):
        plain, latex = f"({put(term.plain, [('x in Real', '2')])} - {plain})", f"{latex}^{{{x.latex} = 2}}"
    return Term(plain, latex, level, term.head)


def evaluated(author, depth):
    x = number_named(author, "x")
    body = author.around(x, depth + 1)
    if author.one_in(2):
        return taken_at(author, body)
    slope = quotient(f"grad({body.plain}, x)", author.pick("d", PARTIAL), bracketed(author, body).latex, x.latex)
    return taken_at(author, slope, is_one_piece=True)


def gradient(author, depth):
    variable = array_named(author, author.pick("u", "w", "theta"))
    core = inner_product(author, variable, author.vector(depth))
    return derivative(author, author.around(core, depth), variable, PARTIAL)


def gradient_of_an_unknown_function(author, depth):
    author.used.add("h")
    argument = author.vector(depth)
    plain = put("grad(h(point), point)", [("point in Real^n", argument.plain)])
    sign = r"\grad" if author.dialect == "physics" else r"\nabla"
    return Term(plain, f"{sign} h({argument.latex})", head="call")


def in_a_matrix(author, depth):
    """The gradient has the shape of the matrix."""
    matrix = array_named(author, "B")
    body = product(author, product(author, transposed(author, author.vector(0)), matrix), author.vector(depth))
    slope = rf"\nabla_{{{matrix.latex}}} {bracketed(author, body).latex}"
    return Term(f"grad({body.plain}, B)[1, 2]", rf"\left( {slope} \right)_{{12}}", head="bracket")


def entry_of_a_hessian(author, depth):
    u = array_named(author, "u")
    core = power(author, inner_product(author, u, author.vector(depth)), numeral(3))
    form = author.pick(
        r"\nabla_{U}^2 BODY",
        r"\nabla^2_{U} BODY",
        r"\nabla_{U} \nabla_{U} BODY",
        r"\frac{\partial^2 BODY}{\partial U \partial U^\top}",
        r"\frac{\partial^2}{\partial U^T \partial U} BODY",
    )
    latex = form.replace("U", u.latex).replace("BODY", bracketed(author, core).latex)
    return Term(f"grad(grad({core.plain}, u[1]), u[n])", rf"\left( {latex} \right)_{{1, n}}", head="bracket")


def entry_of_a_jacobian(author, depth):
    """With no transpose on either side the layout is open, and the reader must refuse it."""
    u, body = array_named(author, "u"), bracketed(author, through_a_function(author, depth, "u"))
    top, bottom, place = author.pick(("", r"^\top", "1, n"), ("^T", "", "n, 1"), ("", "", author.pick("1, n", "n, 1")))
    latex = rf"\left( \frac{{\partial {body.latex}{top}}}{{\partial {u.latex}{bottom}}} \right)_{{{place}}}"
    return Term(f"grad({body.plain}[1], u[n])", latex, head="bracket")


def through_a_function(author, depth, name=None):
    """A function of each entry of a vector, or its softmax. The meaning is written out entry by entry."""
    vector = product(author, author.matrix(0), array_named(author, name) if name else author.vector(depth))
    word, entry = author.pick(
        (r"\tanh", "tanh(AT)"),
        (r"\exp", "exp(AT)"),
        ("f", "f(AT)"),
        ("f'", put("grad(f(point), point)", [("point in Real", "AT")])),
        (r"\operatorname{softmax}", "exp(AT)/sum(exp(ALL[other]) for other in 1..n)"),
    )
    author.used |= {"f"} if word[0] == "f" else set()
    entry = entry.replace("AT", "ALL[entry]").replace("ALL", "scores")
    plain = put(f"[{entry} for entry in 1..n]", [("scores in Real^n", vector.plain)])
    return Term(plain, word + argument_list(author, vector), FACTOR, head="call")


def in_a_square(author, depth):
    p = number_named(author, "p")
    body = bracketed(author, author.around(p, depth + 1))
    return quotient(f"(grad({body.plain}, p)/(2*p))", PARTIAL, body.latex, author.pick("p^2", "(p^2)", "p^{2}"))


NUMBERS = (
    entry_of_a_hessian,
    entry_of_a_jacobian,
    in_a_square,
    *[in_a_number] * 4,
    *[evaluated] * 2,
    in_an_entry,
    in_a_matrix,
    second,
    of_an_unknown_function,
)
VECTORS = (through_a_function, gradient, gradient, gradient_of_an_unknown_function)
