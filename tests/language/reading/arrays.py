"""Vectors of size n, square matrices, and the numbers that are made of them."""

from tests.language.reading.terms import (
    ADDEND,
    ATOM,
    BARS,
    FACTOR,
    Term,
    argument_list,
    closed,
    minus,
    numeral,
    over,
    plus,
    power,
    script,
    times,
)
from tests.language.reading.variables import array_named, number_named

ENTRYWISE = (r"\odot", r"\circ")
TRANSPOSES = (r"^\top", r"^{\top}", "^{T}", r"^\intercal", r"^{\mathrm{T}}", r"^\mathsf{T}", r"^{\rm T}")


def transposed(author, term):
    base = closed(author, ATOM, term)
    return Term(f"({base.plain}^T)", base.latex + author.mostly("^T", *TRANSPOSES, odds=1), FACTOR, base.head)


def product(author, left, right):
    return times(author, left, closed(author, FACTOR, right), (r"\,", r" \cdot "))


def subscripted(author, name, *indices):
    """An entry or member. An index is written alike in both languages."""
    letter = array_named(author, name).latex
    joined = author.pick("", ",", ", ").join(indices) if all(len(each) == 1 for each in indices) else ", ".join(indices)
    return Term(f"{name}[{', '.join(indices)}]", f"{letter}_{author.mostly(script(joined), f'{{{joined}}}')}")


def entry_of(author, array, place):
    """Not in braces, which would make it a sequence."""
    whole = author.mostly("(%s)", "[%s]", r"\left( %s \right)") % array.latex
    return Term(f"{array.plain}[{place}]", f"{whole}_{{{place}}}", head="bracket")


def member(author, index, size):
    """A number that is indexed by `index`, and so says what its range is."""
    kind = author.below(8)
    if kind == 7 and size in author.families:
        return author.families[size](index)
    if size == "m":
        if kind == 4:
            return subscripted(author, "A", index, author.index("n"))
        if kind == 5:
            return inner_product(author, author.vector(0), family_member(author, index))
        if kind == 6:
            letter, entry = array_named(author, "z").latex, author.index("n")
            form = author.pick("%s^{(%s)}_{%s}", "(%s_{%s})_{%s}")
            return Term(f"z[{index}][{entry}]", form % (letter, index, entry), FACTOR, "bracket" * (form[0] == "("))
        return subscripted(author, "q", index)
    if kind == 3:
        letter = array_named(author, "v").latex
        plain, form = author.pick(("(%s^2)", "%s^2_{%s}"), ("%s", "%s^{(%s)}"), ("(%s^2)", "{%s_{%s}}^2"))
        return Term(plain % f"v[{index}]", form % (letter, index), FACTOR)
    if kind == 4:
        return subscripted(author, author.pick("B", "C"), index, author.index("n"))
    if kind == 5:
        name, rows = author.pick(("B", "n"), ("A", "m"))
        return subscripted(author, name, author.index(rows), index)
    if kind == 6:
        return entry_of(author, product(author, author.matrix(0), author.vector(0)), index)
    return subscripted(author, author.pick("u", "v", "w", "w_hat"), index)


def family_member(author, index):
    if author.one_in(2):
        return Term(f"z[{index}]", f"{array_named(author, 'z').latex}^{{({index})}}", FACTOR)
    return subscripted(author, "z", index)


def inner_product(author, left, right):
    plain = f"dot({left.plain}, {right.plain})"
    match author.below(6):
        case 0 | 1 | 2:
            return times(author, transposed(author, left), closed(author, FACTOR, right), (r"\,",))
        case 3:
            left, right = closed(author, FACTOR, left), closed(author, FACTOR, right)
            dot = r"\vdot" if author.dialect == "physics" else r"\cdot"
            return Term(plain, f"{left.latex} {dot} {right.latex}", ADDEND, left.head)
    form = author.mostly(r"\langle %s, %s \rangle", r"\left\langle %s,\, %s \right\rangle", r"\left< %s, %s \right>")
    if author.dialect == "macros":
        form = author.macros.command("inner", r"\langle #1, #2 \rangle")
    return Term(plain, form % (left.latex, right.latex))


def double_bars(author, term):
    forms = [r"\left\| %s \right\|", r"\lVert %s \rVert", r"\bigl\| %s \bigr\|", r"\left\Vert %s \right\Vert"]
    if not BARS.search(term.latex):
        forms = [r"\|%s\|"] * 4 + [*forms, "||%s||", r"\Vert %s \Vert"]
    form = author.pick(*forms)
    if author.dialect == "physics":
        form = r"\norm{%s}"
    elif author.dialect == "macros" and author.one_in(2):
        form = author.macros.delimiters("nrm", r"\lVert", r"\rVert")
    return form % term.latex


def norm(author, depth):
    vector = author.vector(depth)
    of_entries = f"(abs({vector.plain}[entry]) for entry in 1..n)"
    if author.dialect == "macros" and author.one_in(4):  # the author's `\norm` is not the usual one
        return Term("sum" + of_entries, author.macros.command("norm", r"\left\| #1 \right\|_1") % vector.latex)
    euclidean = f"norm({vector.plain})"
    plain, scripts = author.pick(
        (euclidean, ""),
        (euclidean, "_2"),
        (f"({euclidean}^2)", "^2"),
        (f"({euclidean}^2)", author.pick("_2^2", "^2_2", "_{2}^{2}")),
        ("sum" + of_entries, "_1"),
        ("max" + of_entries, r"_\infty"),
        (f"(sum(abs({vector.plain}[entry])^3 for entry in 1..n)^(1/3))", "_3"),
    )
    return Term(plain, double_bars(author, vector) + scripts, FACTOR if "^" in scripts else ATOM)


def dotted(author, depth):
    return inner_product(author, author.vector(depth), author.vector(depth))


def quadratic_form(author, depth):
    return product(
        author, product(author, transposed(author, author.vector(0)), author.matrix(depth)), author.vector(0)
    )


def of_a_matrix(author, depth):
    matrix = author.matrix(depth)
    match author.below(3):
        case 0:
            name = author.pick(r"\operatorname{tr}", r"\mathrm{tr}", r"\text{Tr}", r"\operatorname{trace}")
            if author.dialect == "physics":
                name = r"\Tr"
            elif author.dialect == "macros":
                name = author.macros.operator("Spur", "tr")
            return Term(f"trace({matrix.plain})", name + argument_list(author, matrix), FACTOR)
        case 1:
            return Term(f"norm({matrix.plain})", double_bars(author, matrix) + author.pick("_F", r"_{\mathrm{F}}"))
    return entry_of(author, matrix, f"{author.index('n')},{author.index('n')}")


def function_of_a_vector(author, depth):
    author.used.add("h")
    vector = author.vector(depth)
    return Term(f"h({vector.plain})", "h" + argument_list(author, vector), head="call")


def residual(author, depth):
    """The one place for vectors of size m."""
    image = product(author, array_named(author, "A"), author.vector(depth))
    return plus(author, image, array_named(author, "q"))


def residual_norm(author, depth):
    vector = residual(author, depth)
    return power(author, Term(f"norm({vector.plain})", double_bars(author, vector)), numeral(2))


def written_out(author, depth):
    """A row, a matrix and a column, each given by its entries."""
    a, b, c, d = (author.number(0) for _ in range(4))
    name = author.pick("bmatrix", "pmatrix")
    matrix = rf"\begin{{{name}}} {a.latex} & {b.latex} \\ {c.latex} & {d.latex} \end{{{name}}}"
    row = author.pick(rf"\begin{{{name}}} 1 & -2 \end{{{name}}}", rf"\begin{{{name}}} 1 \\ -2 \end{{{name}}}^T")
    column = author.pick(rf"\begin{{{name}}} 3 \\ -5 \end{{{name}}}", r"(3, -5)^\top")
    plain = f"dot([1, -2], [[{a.plain}, {b.plain}], [{c.plain}, {d.plain}]]*[3, -5])"
    return Term(plain, f"{row} {matrix} {column}", ADDEND)


def vector_sum(author, depth):
    return plus(author, author.vector(depth), author.vector(depth))


def scaled_vector(author, depth):
    match author.below(5):
        case 0:
            return minus(author, author.vector(depth))
        case 1:
            return over(author, author.vector(depth), number_named(author, "p"))
    return times(author, author.number(depth), author.vector(depth))


def mapped_vector(author, depth):
    if author.one_in(4):
        return product(author, transposed(author, array_named(author, "A")), residual(author, depth))
    return product(author, author.matrix(depth), author.vector(depth))


def entrywise(author, depth):
    left, right = (closed(author, FACTOR, author.vector(depth)) for _ in range(2))
    plain = f"[{left.plain}[entry]*{right.plain}[entry] for entry in 1..n]"
    return Term(plain, f"{left.latex} {author.mostly(*ENTRYWISE)} {right.latex}", ADDEND, left.head)


def sum_of_entries(author, depth):
    vector = author.vector(depth)
    ones = Term("ones(n)", author.pick(r"\mathbf{1}", r"\boldsymbol 1", r"\mathbf{1}_n"), head="numeral")
    return product(author, transposed(author, ones), vector)


def merged_scripts(author, depth):
    """A transpose in the same superscript as a star or an index."""
    index, mark = author.index("m"), author.pick("T", r"\top")
    w, z = array_named(author, "w").latex, array_named(author, "z").latex
    plain, latex = author.pick(
        (f"z[{index}]", f"{z}^{{({index}){mark}}}"),
        (f"z[{index}]", f"{{{z}^{{({index})}}}}^{mark}"),
        (f"z[{index}]", f"{z}^{mark}_{index}"),
        ("w_star", f"{w}^{{*{mark}}}"),
        ("w_star", f"{{{w}^*}}^{mark}"),
    )
    author.used.add("w_star")
    return product(author, Term(f"({plain}^T)", latex, FACTOR), author.vector(depth))


def column(author, depth):
    index, letter = author.index("n"), array_named(author, "B").latex
    if author.one_in(2):
        return Term(f"[B[{index}, entry] for entry in 1..n]", rf"{letter}_{{{index},:}}^\top", FACTOR)
    return Term(f"[B[entry, {index}] for entry in 1..n]", f"{letter}_{{:,{index}}}")


def matrix_form(author, depth):
    match author.below(8):
        case 0:
            return transposed(author, author.matrix(depth))
        case 1:
            return plus(author, author.matrix(depth), author.matrix(depth))
        case 2:
            return product(author, author.matrix(depth), author.matrix(depth))
        case 3:
            return times(author, author.number(0), author.matrix(depth))
        case 4:
            return times(author, author.vector(0), transposed(author, author.vector(0)), (r"\,",))
        case 5:
            tall = array_named(author, "A")
            return product(author, transposed(author, tall), tall)
        case 6:
            return plus(author, author.matrix(depth), Term("eye(n)", "I_n"))
    base = closed(author, ATOM, author.matrix(0))
    plain, scripts = author.pick(("(%s^2)", "^2"), ("inv(%s)", "^{-1}"), ("(inv(%s)^T)", r"^{-\top}"))
    return Term(plain % base.plain, base.latex + scripts, FACTOR, base.head)


NUMBERS = (
    *[norm, dotted] * 3,
    *(quadratic_form, of_a_matrix, function_of_a_vector, residual_norm, written_out, sum_of_entries, merged_scripts),
)
VECTORS = (vector_sum, vector_sum, scaled_vector, scaled_vector, mapped_vector, mapped_vector, entrywise, column)
