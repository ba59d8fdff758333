"""Expectations, probabilities, distributions and densities."""

import re

from tests.language.reading.calculus import with_a_variable
from tests.language.reading.terms import ATOM, FACTOR, PRODUCT, Term, at_least, times
from tests.language.reading.variables import number_named

MEANS = (r"\mathbb{E}", r"\mathbb E", r"\mathrm{E}", r"\operatorname{\mathbb{E}}", r"\mathop{\mathbb{E}}")
FENCES = ("[%s]", r"\left[ %s \right]", "(%s)", r"\big[ %s \big]", r"\{ %s \}")
BARS = (r"\mid", "|", r"\,\vert\,", r"\,\big|\,")
# The plain language, and the spellings. A and B are parameters.
LAWS = (
    ("Normal(A, (B)^2)", r"\mathcal{N}", "A, (B)^2"),
    ("Normal(A, (B)^2)", "N", r"A, \text{sd} = B"),
    ("Normal(A, 1/(B))", r"\mathrm{Normal}", r"A, \text{precision} = B"),
    ("Bernoulli(A)", r"\mathrm{Bern}", "A"),
    ("Binomial(m, A)", r"\operatorname{Bin}", "m, A"),
    ("Categorical(q)", r"\text{Cat}", "q"),
    ("Poisson(A)", r"\text{Poisson}", "A"),
    ("Uniform(A, B)", r"\mathcal{U}", "A, B"),
    ("Exponential(lambda)", r"\mathrm{Exp}", r"\lambda"),
    ("Exponential(1/(A))", r"\mathrm{Exp}", r"\text{scale} = A"),
    ("Gamma(A, B)", r"\mathrm{Gamma}", r"A, \text{rate} = B"),
    ("Beta(A, B)", r"\mathrm{Beta}", "A, B"),
)
DENSITIES = (
    (r"\rho_\omega(\xi, \zeta)", "rho(xi, zeta; omega)"),
    (r"\rho(\zeta, \xi; \omega)", "rho(xi, zeta; omega)"),
    (r"\rho_{\omega}(\xi BAR \zeta)", "rho(xi | zeta; omega)"),
    (r"\rho(\zeta BAR \xi, \omega)", "rho(zeta | xi; omega)"),
    (r"\rho(\xi BAR \omega)", "rho(xi; omega)"),
    (r"\rho_{2\omega}(\zeta = 1 BAR \xi)", "rho(zeta = 1 | xi; 2*omega)"),
    (r"\psi(\zeta)", "psi(zeta)"),
)
OF_ZETA = (
    (r"\psi", "psi(zeta)"),
    (r"\psi(\zeta)", "psi(zeta)"),
    (r"\rho_\omega(\zeta)", "rho(zeta; omega)"),
    (r"\rho_\omega(\zeta BAR \xi)", "rho(zeta | xi; omega)"),
    (r"\rho_\omega(\cdot BAR \xi)", "rho(zeta | xi; omega)"),
)


def random_term(author):
    def variable():
        name = author.pick("X", "X", "Y", "Z")
        return number_named(author, name)

    term = author.around(variable(), 1)
    return times(author, term, author.around(variable(), 0)) if author.one_in(3) else term


def event(author):
    left, right, sign = random_term(author), author.number(0), author.pick(("<=", r"\le"), (">", ">"), (">=", r"\geq"))
    return Term(f"{left.plain} {sign[0]} {right.plain}", f"{left.latex} {sign[1]} {right.latex}")


def given(author):
    """What may follow the argument."""
    if not author.one_in(3):
        return Term("", "")
    author.used |= {"Y", "Z"}
    known = author.pick(Term("Y", "Y"), Term("Z", "Z"), Term("Y, Z", "Y, Z"), Term("Y", r"\sigma(Y)"), event(author))
    return Term(f" | {known.plain}", f" {author.pick(*BARS)} {known.latex}")


def applied(author, sign, body, plain):
    if author.one_in(3):
        body = at_least(author, PRODUCT, body)
        return Term(plain, f"{sign} {body.latex}", FACTOR, open=True)
    return Term(plain, sign + author.pick(*FENCES) % body.latex, FACTOR)


def mean(author):
    body, known, sign = random_term(author), given(author), author.pick(*MEANS)
    plain = f"E({body.plain}{known.plain})"
    if known.plain or body.head == "bracket" or author.one_in(4):
        return Term(plain, sign + author.pick(*FENCES) % (body.latex + known.latex), ATOM if known.plain else FACTOR)
    return applied(author, sign, body, plain)


def spread(author):
    bodies, known = [random_term(author) for _ in range(author.pick(1, 2))], given(author)
    signs = (
        (r"\operatorname{Cov}", r"\text{cov}")
        if bodies[1:]
        else (r"\operatorname{Var}", r"\mathbb{V}", r"\mathrm{var}")
    )
    plain = f"{'Cov' if bodies[1:] else 'Var'}({', '.join(each.plain for each in bodies)}{known.plain})"
    return Term(plain, author.pick(*signs) + author.pick(*FENCES) % (", ".join(x.latex for x in bodies) + known.latex))


def probability(author):
    events, known = [event(author) for _ in range(author.mostly(1, 2))], given(author)
    plain = f"Pr({' and '.join(each.plain for each in events)}{known.plain})"
    inside = ", ".join(each.latex for each in events) + known.latex
    return Term(plain, author.pick(r"\Pr", r"\mathbb{P}", r"\mathrm{P}") + author.pick(*FENCES) % inside)


def law(author, point=""):
    plain, head, written = author.pick(*LAWS)
    author.used.add("lambda")
    terms = {letter: author.number(0) for letter in "AB"}
    plain = re.sub(r"\b[AB]\b", lambda found: terms[found[0]].plain, plain)
    written = re.sub(r"\b[AB]\b", lambda found: terms[found[0]].latex, written)
    return Term(plain, f"{head}({point}{written})")


def named_density(author):
    point = author.whole_number()
    named = law(author, f"{point.latex} {author.pick(';', *BARS)} ")
    return Term(f"density({named.plain}, {point.plain})", named.latex, head="call")


def mean_under(author):
    named, (_, body) = law(author), with_a_variable(author, "tau")
    sign, plain = rf"{author.pick(*MEANS)}_{{\tau \sim {named.latex}}}", f"E({body.plain} for tau ~ {named.plain})"
    return (
        applied(author, sign, body, plain) if body.head != "bracket" else Term(plain, f"{sign}[{body.latex}]", FACTOR)
    )


def _of_densities(author, forms):
    author.used |= {"rho", "psi"}
    latex, plain = author.pick(*forms)
    return Term(plain, latex.replace("BAR", author.pick(*BARS)), head="call")


def density(author):
    return _of_densities(author, DENSITIES)


def mean_under_a_density(author):
    weight, body = _of_densities(author, OF_ZETA), author.around(density(author), 1)
    sub = weight.latex if "(\\zeta" in weight.latex and author.one_in(2) else rf"\zeta \sim {weight.latex}"
    plain = f"E({body.plain} for zeta ~ {weight.plain})"
    return Term(plain, rf"{author.pick(*MEANS)}_{{{sub}}}\left[ {body.latex} \right]", FACTOR)


def information(author):
    if author.one_in(2):
        first, second = _of_densities(author, OF_ZETA), _of_densities(author, OF_ZETA)
    else:
        a, b = author.number(0), author.number(0)
        first, second = (Term(f"Normal({x.plain}, 1)", rf"\mathcal{{N}}({x.latex}, 1)") for x in (a, b))
    if author.one_in(3):
        return Term(f"entropy({first.plain})", author.pick("H(%s)", r"\mathbb{H}[%s]") % first.latex, head="call")
    head = author.pick(r"D_{KL}", r"D_\mathrm{KL}", r"\mathrm{KL}", r"\operatorname{KL}", "D")
    bars = author.pick(r"\|", r"\,\|\,", "||", r"\parallel", r"\Vert")
    return Term(f"KL({first.plain}, {second.plain})", f"{head}({first.latex} {bars} {second.latex})", head="call")


def drawn(author):
    """A statement, as its meaning and its LaTeX."""
    named = law(author)
    author.used |= {"G", "X", "Y"}
    iid = author.pick(r"\overset{iid}{\sim}", r"\stackrel{\text{i.i.d.}}{\sim}", r"\overset{\mathrm{iid}}{\sim}")
    meaning, latex = author.pick(
        ("X ~ LAW", r"X \sim LAW"),
        ("X + 2*Y ~ LAW", r"X + 2Y \sim LAW"),
        ("X ~ LAW and Y ~ LAW and independent(X, Y)", f"X, Y {iid} LAW"),
        ("(forall j in 1..m: G[j] ~ LAW) and iid(G)", rf"G_1, \dots, G_m {iid} LAW"),
        ("(forall j in 2..m: G[j] ~ LAW)", r"G_2, \ldots, G_m \sim LAW"),
        ("(forall j in 1..m: G[j] ~ LAW) and iid(G)", rf"G_j {iid} LAW, \quad j = 1, \dots, m"),
    )
    return meaning.replace("LAW", named.plain), latex.replace("LAW", named.latex)


def apart(author):
    author.used |= {"X", "Y", "Z"}
    meaning, latex = author.pick(
        ("independent(X, Y)", "X PERP Y"),
        ("independent(X^2, Y + Z)", "X^2 PERP Y + Z"),
        ("independent(X, Y | Z)", r"X PERP Y \mid Z"),
        ("independent(X, concat(Y, Z))", "X PERP Y, Z"),
        ("independent(concat(X, Y), Z)", "(X, Y) PERP Z"),
        ("independent(X, Y | Z, X)", "X PERP Y | Z, X"),
    )
    return meaning, latex.replace("PERP", author.pick(r"\perp", r"\perp\!\!\!\perp"))


NUMBERS = (
    *[mean] * 4,
    spread,
    probability,
    named_density,
    mean_under,
    mean_under,
    density,
    mean_under_a_density,
    information,
)
