"""Names, families and functions that a `let` defines.

Each of KINDS gives the formulas that define something, and teaches the author its uses. A use means the body written
out, so the meaning of a case has no `let` in it.
"""

from tests.language.reading import arithmetic, derivatives
from tests.language.reading.arrays import inner_product, member
from tests.language.reading.derivatives import PARTIAL, primed, quotient, taken_at
from tests.language.reading.relations import sign, simple_condition
from tests.language.reading.terms import FACTOR, PRODUCT, SUM, Term, argument_list, plus, put, times
from tests.language.reading.variables import array_named, number_named

UNDEFINED = "(1/0)"


def defining(author, left, body, after=""):
    equals = author.mostly("=", ":=", r"\coloneqq", r"\triangleq", r"\equiv", r"\overset{\text{def}}{=}")
    return f"{left} {equals} {body.latex}{after}"


def _slope(author, name, plain, variable):
    d = author.pick(PARTIAL, "d") if variable == "x" else PARTIAL
    return quotient(f"grad({plain}, {variable})", d, name, variable)


def name(author):
    body = author.around(times(author, number_named(author, "a"), number_named(author, "x")), 1)
    outer = author.around(Term("R", "R", takes_arguments=True), 1)
    formulas = [defining(author, "R", body)]
    author.defined.append(lambda: Term(body.plain, "R", takes_arguments=True))
    author.defined_slopes.append(lambda: _slope(author, "R", body.plain, author.pick("x", "a")))
    author.defined_slopes.append(lambda: taken_at(author, _slope(author, "R", body.plain, "x"), is_one_piece=True))
    if author.one_in(2):
        formulas.append(defining(author, "Q", outer))
        through = put(outer.plain, [("R in Real", body.plain)])
        in_the_name = put(f"grad({outer.plain}, R)", [("R in Real", body.plain)])
        author.defined.append(lambda: Term(through, "Q", takes_arguments=True))
        author.defined_slopes.append(lambda: _slope(author, "Q", through, "x"))
        author.defined_slopes.append(lambda: quotient(in_the_name, PARTIAL, "Q", "R"))
    return formulas


def name_under_a_condition(author):
    body, premise = author.number(1), simple_condition(author)
    plain = f"(if {premise.plain} then {body.plain} else {UNDEFINED})"
    author.defined.append(lambda: Term(plain, "R", takes_arguments=True))
    words = author.pick("if", "for", "when", "provided that")
    return [defining(author, "R", body, rf" \quad \text{{{words} }} {premise.latex}")]


def name_of_a_vector(author):
    body = author.vector(2)
    letter = author.font % r"\delta"
    vector = Term(body.plain, letter)

    def entry():
        index = author.index("n")
        return Term(f"{body.plain}[{index}]", f"{letter}_{{{index}}}")

    author.defined += [entry, lambda: inner_product(author, vector, author.vector(0))]
    return [defining(author, letter, body)]


def name_in_one_variable(author):
    """With one variable in the body, an argument can only be its value."""
    author.used.add("x")
    body = Term(*author.pick(("exp(x)", "e^x"), ("(x^3 - x)", "x^3 - x"), ("(1/(1 + x^2))", r"\frac{1}{1 + x^2}")), SUM)

    def at_an_argument(plain, latex):
        argument = author.number(0)
        return Term(
            put(plain, [("x in Real", argument.plain)]), latex + argument_list(author, argument), FACTOR, "call"
        )

    author.defined.append(lambda: Term(body.plain, "Y", takes_arguments=True))
    author.defined.append(lambda: at_an_argument(body.plain, "Y"))
    author.defined_slopes.append(lambda: at_an_argument(f"grad({body.plain}, x)", r"\frac{dY}{dx}"))
    author.defined_slopes.append(lambda: _slope(author, "Y", body.plain, "x"))
    return [defining(author, "Y", body)]


def family(author):
    size = author.pick("n", "m")
    with author.binding(size, "i"):
        body = author.around(member(author, "i", size), 1)
    low, after = author.pick(
        (1, ""),
        (1, rf", \quad i = 1, \dots, {size}"),
        (1, rf" \quad \text{{for all }} i \in [{size}]"),
        (1, rf", \quad i = {size}, \dots, 1"),
        (2, rf", \quad i = 2, \dots, {size}"),
    )
    form = author.mostly(r"\xi_{%s}", r"\xi^{(%s)}")

    def at(index):
        return Term(f"[{body.plain} for i in {low}..{size}][{index}]", form % index, FACTOR, takes_arguments=True)

    if low == 1:  # else a sum with no limits over it would have another range
        author.families[size] = at
    author.defined.append(lambda: at(author.index(size)))
    return [defining(author, form % "i", body, after)]


def _calls(author, letter, body, parameters):
    """Teaches the calls of a function of numbers, and returns a way to call anything that has its parameters."""

    def call(plain, latex):
        arguments = [author.pick(author.number(0), number_named(author, author.pick("x", "y"))) for _ in parameters]
        values = [(f"{name} in Real", value.plain) for name, value in zip(parameters, arguments, strict=True)]
        return Term(put(plain, values), latex + argument_list(author, *arguments), FACTOR, "call")

    author.defined += [lambda: call(body, letter)] * 2
    return call


def function_of_one_number(author):
    parameter = author.pick("x", "t")
    core = number_named(author, "x") if parameter == "x" else Term("t", "t")
    body = author.around(core, 1)
    if parameter == "x" and author.one_in(4):
        body = arithmetic.by_cases(author, body, 0, may_end_open=True)
    plain, after = body.plain, ""
    if body.latex.count("begin") == 0 and author.one_in(3):
        relation = author.pick(">=", ">", "<", "!=")
        words = author.pick(r" \quad \text{for } %s", r" \text{ if } %s", r", \quad %s", r" \qquad (%s)")
        after = words % f"{parameter} {sign(author, relation)} 0"
        plain = f"(if {parameter} {relation} 0 then {plain} else {UNDEFINED})"
    else:
        author.defined_slopes.append(lambda: primed(author, "g", plain, parameter, author.number(0)))
    _calls(author, "g", plain, [parameter])
    return [defining(author, f"g({parameter})", body, after)]


def function_of_two_numbers(author):
    x, y = number_named(author, "x"), number_named(author, "y")
    body = plus(author, author.around(x, 1), Term("(x*y^2)", f"{x.latex} {y.latex}^2", PRODUCT))
    parameters = author.pick(["x", "y"], ["y", "x"])
    heading = f"F({author.mostly(', ', '; ').join(parameters)})"
    call = _calls(author, "F", body.plain, parameters)

    def partial_at():
        variable = author.pick("x", "y")
        return call(f"grad({body.plain}, {variable})", rf"\frac{{\partial F}}{{\partial {variable}}}")

    def partial():
        variable = author.pick("x", "y")
        return quotient(f"grad({body.plain}, {variable})", PARTIAL, author.pick("F", heading), variable)

    author.defined.append(lambda: Term(body.plain, "F", takes_arguments=True))
    author.defined_slopes += [partial_at, partial]
    return [defining(author, heading, body)]


def function_of_a_vector(author):
    w = array_named(author, "w")
    body = author.around(inner_product(author, w, author.vector(1)), 1)
    letter = author.pick("J", r"\mathcal{J}")

    def call(plain, latex):
        argument = author.vector(1)
        return Term(put(plain, [("w in Real^n", argument.plain)]), latex + argument_list(author, argument), head="call")

    def slope():
        at_w = Term(f"grad({body.plain}, w)", rf"\nabla_{{{w.latex}}} {letter}({w.latex})", FACTOR, open=True)
        at_v = rf"\left. \nabla_{{{w.latex}}} {letter} \right|_{{{w.latex} = {array_named(author, 'v').latex}}}"
        gradient = author.pick(
            call(f"grad({body.plain}, w)", rf"\nabla {letter}"),
            at_w,
            Term(put(at_w.plain, [("w in Real^n", "v")]), at_v, SUM),
        )
        return inner_product(author, author.vector(0), gradient)

    author.defined.append(lambda: call(body.plain, letter))
    author.defined_slopes.append(slope)
    return [defining(author, f"{letter}({w.latex})", body)]


def total_derivative(author):
    """An equation that gives y in terms of x, as LaTeX and as meant, and a derivative in x that must follow it."""
    x = number_named(author, "x")
    with author.without("y"):
        curve = arithmetic.multiplied(author, author.pick(x, Term("(x^2)", "x^2", FACTOR)), 0)
        curve = arithmetic.added(author, curve, 0)
    author.dependent.add("y")
    body = author.around(number_named(author, "y"), 1)
    followed = Term(put(body.plain, [("y in Real", curve.plain)]), body.latex, body.level, body.head, body.open)
    return curve, derivatives.derivative(author, followed, x, author.mostly(*derivatives.TOTAL))


KINDS = (
    *[name, family, function_of_one_number, function_of_two_numbers, function_of_a_vector] * 2,
    *(name_in_one_variable, name_under_a_condition, name_of_a_vector),
)
