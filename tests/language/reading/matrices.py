"""Determinants, eigenvalues, norms, roots, diagonals and blocks. A meaning avoids the operator where it can."""

from tests.language.reading.arrays import double_bars, product, transposed
from tests.language.reading.layouts import Row
from tests.language.reading.terms import ADDEND, ATOM, BARS, FACTOR, PRODUCT, Term, argument_list, closed, plus
from tests.language.reading.variables import array_named

BY_ROWS = "[[%s for other in 1..n] for entry in 1..n]"


def word(author, name):
    return author.pick(r"\operatorname{%s}", r"\mathrm{%s}", r"\text{%s}") % name


def written_out(author, *rows):
    cells = r" \\ ".join(" & ".join(row) for row in rows)
    columns = "|".join("c" * len(rows[0]))
    form = author.pick("bmatrix", "pmatrix", "array")
    if form == "array":
        return rf"\left[\begin{{array}}{{{columns}}} {cells} \end{{array}}\right]"
    return rf"\begin{{{form}}} {cells} \end{{{form}}}"


def definite(author):
    base = author.matrix(0)
    return plus(author, product(author, transposed(author, base), base), Term("eye(n)", "I_n"), "+")


def symmetric(author, depth):
    base = author.matrix(depth)
    return plus(author, base, transposed(author, base), "+")


def determinant_of(author, matrix):
    plain = f"det({matrix.plain})"
    match author.below(4):
        case 0:
            return (
                Term(plain, rf"\det {closed(author, PRODUCT, matrix).latex}", FACTOR, open=True)
                if _is_bare(matrix)
                else _called(author, plain, matrix)
            )
        case 1:
            form = author.pick(r"\left| %s \right|", r"\lvert %s \rvert", *["|%s|"] * (not BARS.search(matrix.latex)))
            return Term(plain, form % matrix.latex)
    return _called(author, plain, matrix)


def _is_bare(matrix):
    """After a bracket, a reader takes the argument to have ended."""
    return matrix.head != "bracket" and matrix.level >= PRODUCT and not matrix.open


def _called(author, plain, matrix):
    return Term(plain, author.mostly(r"\det", word(author, "det")) + argument_list(author, matrix), FACTOR)


def determinant(author, depth):
    if author.one_in(6):
        a, b, c, d = (author.number(0) for _ in range(4))
        latex = rf"\begin{{vmatrix}} {a.latex} & {b.latex} \\ {c.latex} & {d.latex} \end{{vmatrix}}"
        return Term(f"({a.plain}*{d.plain} - {b.plain}*{c.plain})", latex)
    return determinant_of(author, author.matrix(depth))


def log_determinant(author, depth):
    matrix = definite(author)
    plain, inner = f"log(det({matrix.plain}))", determinant_of(author, matrix)
    if author.one_in(4):
        return Term(plain, word(author, "logdet") + argument_list(author, matrix), FACTOR)
    return Term(plain, author.pick(r"\log ", r"\ln ") + inner.latex, FACTOR, open=True)


def extreme_value(author, depth):
    side, matrix = author.pick("max", "min"), symmetric(author, depth)
    label = author.pick(r"_{\%s}", r"_\%s", "_{%s}", r"_{\text{%s}}", r"_\mathrm{%s}") % side
    if author.one_in(3):
        matrix = author.matrix(depth)
        plain = f"sqrt(eig{side}({matrix.plain}*{matrix.plain}^T))"
        return Term(plain, r"\sigma" + label + argument_list(author, matrix), FACTOR)
    return Term(f"eig{side}({matrix.plain})", r"\lambda" + label + argument_list(author, matrix), FACTOR)


def spectral_norm(author, depth):
    matrix = array_named(author, "A") if author.one_in(4) else author.matrix(depth)
    label = author.pick("_2", "_{op}", r"_{\mathrm{op}}", r"_\text{op}", r"_{2 \to 2}")
    return Term(f"opnorm({matrix.plain})", double_bars(author, matrix) + label)


def weighted(author, depth):
    left, right, weight = author.vector(depth), author.vector(0), definite(author)
    if author.one_in(3):
        weight = Term(f"inv({weight.plain})", f"({weight.latex})^{{-1}}")
    if author.one_in(2):
        plain = f"dot({left.plain}, {weight.plain}*{right.plain})"
        return Term(plain, rf"\langle {left.latex}, {right.latex} \rangle_{{{weight.latex}}}")
    plain, power = author.pick(("sqrt(%s)", ""), ("%s", "^2"))
    form = f"dot({left.plain}, {weight.plain}*{left.plain})"
    return Term(plain % form, f"{double_bars(author, left)}_{{{weight.latex}}}{power}", FACTOR)


def frobenius_product(author, depth):
    left, right = author.matrix(depth), author.matrix(0)
    latex = rf"\langle {left.latex}, {right.latex} \rangle" + author.pick("", "_F")
    return Term(f"trace({left.plain}^T*{right.plain})", latex)


def form_of_blocks(author, depth):
    """The zeros and `I` take their sizes from their neighbours."""
    top, vector, number = author.matrix(depth), author.vector(0), author.number(0)
    tall, image, zero = array_named(author, "A"), array_named(author, "q"), author.pick("0", r"\mathbf{0}")
    u, v = vector.plain, top.plain
    if author.one_in(2):
        stacked = author.pick(written_out(author, [vector.latex], [image.latex]), f"[{vector.latex}; {image.latex}]")
        blocks = written_out(author, [top.latex, zero], [tall.latex, author.pick("I", "I_m")])
        plain = f"(dot({u}, {v}*{u}) + dot(q, A*{u}) + dot(q, q))"
        return Term(plain, rf"{stacked}^\top {blocks} {stacked}", ADDEND, "bracket")
    side, lying = author.vector(0), transposed(author, vector).latex
    row = author.pick(written_out(author, [lying, "2"]), written_out(author, [vector.latex], ["2"]) + "^T")
    blocks = written_out(author, [top.latex, side.latex], [zero + author.pick("", r"^\top"), number.latex])
    column = author.pick(written_out(author, [vector.latex], ["3"]), rf"({lying}, 3)^\top")
    plain = f"(dot({u}, {v}*{u}) + 3*dot({u}, {side.plain}) + 6*{number.plain})"
    return Term(plain, f"{row} {blocks} {column}", ADDEND, "bracket")


def diagonal(author, depth):
    if author.one_in(3):
        letter = array_named(author, "v").latex
        vector = Term(
            "v", author.pick(rf"{letter}_1, \dots, {letter}_n", rf"{letter}_1, {letter}_2, \ldots, {letter}_n")
        )
    else:
        vector = author.vector(depth)
    plain = BY_ROWS % f"if entry = other then {vector.plain}[entry] else 0"
    return Term(f"(eye(n)*{plain})", word(author, author.pick("diag", "Diag")) + argument_list(author, vector), FACTOR)


def entrywise(author, depth):
    left, right = (closed(author, FACTOR, author.matrix(depth)) for _ in range(2))
    return Term(f"hadamard({left.plain}, {right.plain})", rf"{left.latex} \odot {right.latex}", ADDEND, left.head)


def root(author, depth):
    base = definite(author)
    if author.one_in(4):
        return Term(f"sqrtm({base.plain})", rf"\sqrt{{{base.latex}}}", FACTOR)
    plain, exponent = author.pick(
        ("sqrtm(%s)", author.pick("1/2", r"\frac12", "0.5")),
        ("sqrtm(inv(%s))", author.pick("-1/2", r"-\frac{1}{2}")),
        ("sqrtm(%s^3)", "3/2"),
    )
    return Term(plain % base.plain, f"{closed(author, ATOM, base).latex}^{{{exponent}}}", FACTOR, "bracket")


def power(author, depth):
    base, index = closed(author, ATOM, author.matrix(0)), author.index("n")
    plain, exponent = author.pick(
        ("(%s^N)", "N"), ("(%s^(N + 1))", "N+1"), ("inv(%s^N)", "-N"), ("(%s^(N - 1))", "N-1")
    )
    plain, exponent = plain.replace("N", index), exponent.replace("N", index)
    return Term(plain % base.plain, f"{base.latex}^{{{exponent}}}", FACTOR, base.head)


def ordered(author):
    """The gaps are seldom semidefinite unless they are made so."""
    low = author.matrix(0) if author.one_in(2) else Term("(0*eye(n))", author.pick("0", r"\mathbf{0}"))
    gap = author.pick(definite, lambda _: symmetric(author, 0), lambda _: author.matrix(1))(author)
    high = plus(author, low, gap, "+") if low.plain[0] != "(" else gap
    if author.one_in(4):
        predicate, label = author.pick(("symmetric", ""), ("psd", "_+"), ("pd", "_{++}"))
        return [Row(gap.latex, r"\in", rf"\mathbb{{S}}{label}^n")], [f"{predicate}({gap.plain})"]
    predicate, above, below = author.pick(
        ("psd", r"\succeq", r"\preceq"), ("psd", r"\succcurlyeq", r"\preccurlyeq"), ("pd", r"\succ", r"\prec")
    )
    row = author.pick(Row(high.latex, above, low.latex), Row(low.latex, below, high.latex))
    return [row], [f"{predicate}({high.plain} - {low.plain})"]


NUMBERS = (
    determinant,
    determinant,
    log_determinant,
    extreme_value,
    spectral_norm,
    weighted,
    frobenius_product,
    form_of_blocks,
)
MATRICES = (diagonal, entrywise, root, power)
