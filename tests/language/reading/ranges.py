"""Sums, products and extremes over indices, with signs or with dots."""

from dataclasses import replace

from tests.language.reading.arrays import family_member, member, subscripted
from tests.language.reading.terms import (
    ADDEND,
    FACTOR,
    PRODUCT,
    SUM,
    Term,
    at_least,
    bracketed,
    closed,
    numeral,
    plus,
    power,
    put,
    times,
)
from tests.language.reading.variables import array_named

DOTS = (r"\dots", r"\ldots", r"\cdots")
# The limits, and what they mean. I is the index, J a second one, N the size and K an index that is bound elsewhere.
WHOLE = (
    "_{I=1}^N",
    "_{I=1}^{N}",
    "^{N}_{I = 1}",
    r"\limits_{I=1}^N",
    r"\nolimits_{I=1}^{N}",
    "_I",
    "_{I}",
    r"_{1 \le I \le N}",
    r"_{I \in [N]}",
    r"_{I \in \{1, \dots, N\}}",
    r"_{I = 1, \ldots, N}",
    r"_{I \leq N}",
)
PARTS = (
    ("_{I=2}^N", "I in 2..N"),
    ("_{I=1}^{N-1}", "I in 1..N - 1"),
    ("_{I=1}^2", "I in 1..2"),
    (r"_{1 \le I < N}", "I in 1..N - 1"),
    (r"_{1 < I \leq N}", "I in 2..N"),
    (r"_{0 < I < N}", "I in 1..N - 1"),
    (r"_{N \ge I \ge 2}", "I in 2..N"),
    ("_{I > 1}", "I in 2..N"),
    (r"_{I \in \{1, 2\}}", "I in 1..2"),
    (r"_{I \ne K}", "I in 1..N if I != K"),
    (r"_{I \neq K}^N", "I in 1..N if I != K"),
    (r"_{I=1, I \neq K}^N", "I in 1..N if I != K"),
    (r"_{\substack{I=1 \\ I \ne K}}^{N}", "I in 1..N if I != K"),
    (r"_{I \in [N] \setminus \{K\}}", "I in 1..N if I != K"),
    (r"_{I : I \not= K}", "I in 1..N if I != K"),
    ("_{I=1}^{K}", "I in 1..K"),
    ("_{I=K}^N", "I in K..N"),
    ("_{I=K+1}^N", "I in K + 1..N"),
    ("_{I < K}", "I in 1..N if I < K"),
    (r"_{I \geq K}", "I in 1..N if I >= K"),
)
FILTERED = (
    (r"_{I \in S}", "I in 1..n if I in S"),
    (r"_{I \notin S}", "I in 1..n if not I in S"),
    (r"_{I \in S, I > 1}", "I in 2..n if I in S"),
    ("_{I : U_I > 0}", "I in 1..n if u[I] > 0"),
    (r"_{I \mid U_I \le 0}", "I in 1..n if u[I] <= 0"),
    (r"_{\substack{1 \le I \le n \\ U_I \ge 0}}", "I in 1..n if u[I] >= 0"),
)
PAIRS = (
    ("_{I,J=1}^N", ""),
    ("_{I,J}", ""),
    (r"_{1 \le I, J \le N}", ""),
    (r"_{I, J \in [N]}", ""),
    (r"_{1 \le I < J \le N}", " if I < J"),
    (r"_{1 \leq I \leq J \leq N}", " if I <= J"),
    ("_{I < J}", " if I < J"),
    ("_{I > J}", " if I > J"),
    (r"_{I \ne J}", " if I != J"),
    (r"_{\substack{I,J=1 \\ I \neq J}}^N", " if I != J"),
)


def filled(template, **letters):
    return template.translate({ord(letter): f" {text}" if len(text) > 1 else text for letter, text in letters.items()})


def operand(author, name, core, depth):
    """A product or extreme reaches over factors only as far as they plainly depend on its index."""
    if author.one_in(3):
        return times(author, author.number(depth), core)
    body = author.around(core, depth)
    return at_least(author, ADDEND if name == "sum" and body.level != ADDEND else FACTOR, body)


def big(name, limits, domain, body):
    return Term(f"{name}({body.plain} for {domain})", f"\\{name}{limits} {body.latex}", FACTOR, open=True)


def operator_name(author):
    return author.mostly("sum", "prod", "max", "min", odds=1)


def limits_of(author, index, size):
    """The limits and their meaning. Call this before the index is bound."""
    limits, domain = author.mostly(WHOLE[0], *WHOLE, odds=1), "I in 1..N"
    other = ""
    if author.one_in(3):
        limits, domain = author.pick(*PARTS, *FILTERED * (size == "n"))
        other = author.index(size) if "K" in limits else ""
        if "S" in domain:
            author.used.add("S")
    letters = {"I": index, "N": size, "K": other, "U": array_named(author, "u").latex}
    return filled(limits, **letters), filled(domain, **letters)


def over_an_index(author, depth):
    name, size, index = operator_name(author), author.pick("n", "m"), author.fresh_index()
    limits, domain = limits_of(author, index, size)
    with author.binding(size, index):
        return big(name, limits, domain, operand(author, name, member(author, index, size), depth))


def over_a_pair(author, depth):
    name, size, first = operator_name(author), author.pick("n", "m"), author.fresh_index()
    limits, condition = author.pick(*PAIRS)
    with author.binding(size, first):
        second = author.fresh_index()
        if size == "n" and "N" in limits and "," in limits and author.may_use("k") and author.one_in(3):
            second = "k"  # a declared letter is bound anew
            author.used.add("k")
        with author.binding(size, second):
            core = times(author, closed(author, FACTOR, member(author, first, size)), member(author, second, size))
            body = operand(author, name, core, depth - 1)
    letters = {"I": first, "J": second, "N": size}
    return big(name, filled(limits, **letters), filled("I, J in 1..N" + condition, **letters), body)


def shifted(author, depth):
    name, index = author.pick("sum", "prod"), author.fresh_index()
    low, high, array, place = author.pick(
        ("0", "n-1", "u", "I+1"),
        ("2", "n", "v", "I-1"),
        ("0", "n", "s", "I"),
        ("1", "n", "s", "I-1"),
        ("1", "n", "s", "n-I"),
        ("1", "n", "u", "n-I+1"),
        ("-1", "1", "s", "I+1"),
    )
    entry = subscripted(author, array, filled(place, I=index))
    weight = power(author, numeral(2), Term(index, index))
    body = author.pick(entry, times(author, weight, entry))
    return big(name, f"_{{{index}={low}}}^{{{high}}}", f"{index} in {low}..{high}", body)


def side_by_side(author, depth):
    """The second sign ends the reach of the first, or else it makes no difference."""
    name, index, size = author.pick("sum", "prod"), author.fresh_index(), author.pick("n", "m")
    with author.binding(size, index):
        limits, domain = f"_{{{index}=1}}^{size}", f"{index} in 1..{size}"
        left, right = (big(name, limits, domain, at_least(author, PRODUCT, member(author, index, size))) for _ in "lr")
    latex = left.latex + author.pick(" ", r" \cdot ") + right.latex
    return Term(f"({left.plain}*{right.plain})", latex, ADDEND)


def over_a_list(author, depth):
    values = author.pick(("0", "1"), ("-1", "1"), ("1", "3"), ("0", "2", "5"))
    letter = author.fresh_index()
    with author.binding(None, letter):
        body = operand(author, "sum", Term(letter, letter), depth)
    plain = " + ".join(put(body.plain, [(f"{letter} in Real", value)]) for value in values)
    return Term(f"({plain})", rf"\sum_{{{letter} \in \{{{', '.join(values)}\}}}} {body.latex}", FACTOR, open=True)


# The limits of a real variable Z, and what they mean.
CONSTRAINTS = (
    (r"Z \in \mathbb{R}", "true"),
    ("Z", "true"),
    (r"Z \ge 0", "Z >= 0"),
    (r"Z \in [0, 1]", "0 <= Z <= 1"),
    (r"Z \in (0, 2]", "0 < Z <= 2"),
    (r"-1 \le Z < 1", "-1 <= Z < 1"),
    (r"|Z| \le 1", "abs(Z) <= 1"),
    (r"Z : Z^2 > 1", "Z^2 > 1"),
    (r"Z \in \mathbb{R}, Z \ne 0", "Z != 0"),
    (r"\substack{Z > 0 \\ Z < 2}", "0 < Z < 2"),
)


def over_values(author, depth):
    """The word reaches over each later term that has its variable."""
    word, (limits, condition) = author.pick("min", "max", "inf", "sup"), author.pick(*CONSTRAINTS)
    variable, limits = Term("zeta", r"\zeta"), limits.replace("Z", r"\zeta ")
    body = times(author, author.number(depth), power(author, variable, numeral(2)))
    if author.one_in(2):
        body = plus(author, body, times(author, author.number(depth), variable))
    plain = f"({body.plain} for zeta in Real if {condition.replace('Z', 'zeta')})"
    if author.one_in(5):
        word = author.pick("min", "max")
        sign = author.pick(r"\arg\%s_{%s}", r"\operatorname*{arg\,%s}_{%s}", r"\mathop{\mathrm{arg%s}}\limits_{%s}")
        return Term(
            f"indicator(0 in arg{word}{plain})", rf"\mathbb{{1}}[0 \in {sign % (word, limits)} {body.latex}]", FACTOR
        )
    forms = [rf"\{word}_{{{limits}}} {body.latex}", rf"\underset{{{limits}}}{{\{word}}} \; {body.latex}"]
    forms += [rf"\{word}\{{ {body.latex} : {limits} \}}"] * (condition != "true" and "stack" not in limits)
    return bracketed(author, Term(word + plain, author.pick(*forms)))


def with_dots(author, depth):
    u, v, s = (array_named(author, name).latex for name in "uvs")
    plain, form = author.pick(
        ("u[place]", f"{u}_{{I}}"),
        ("u[place]^2", f"{u}_{{I}}^2"),
        ("u[place]*v[place]", f"{u}_{{I}} {v}_{{I}}"),
        ("abs(v[place])", f"|{v}_{{I}}|"),
        ("1/place", r"\frac{1}{I}"),
        ("place^2", "I^2"),
        ("s[place]", f"{s}_{{I}}"),
    )
    start, last, domain = author.pick(
        (["1", "2"], "n", "1..n"), (["1"], "n", "1..n"), (["n"], "1", "1..n"), (["2", "3"], "n", "2..n")
    )
    if "[" not in plain:
        start, last, domain = ["1", "2"], "n", "1..n"
    elif "s[" in plain:
        start, last, domain = author.pick((["0", "1"], "n", "0..n"), (["0"], "n-1", "0..n - 1"))
    shown = [*(form.replace("I", index) for index in start), author.pick(*DOTS), form.replace("I", last)]
    name = author.mostly("sum", "prod", "max") if "[" in plain else "sum"
    term = Term(f"{name}({plain} for place in {domain})", " + ".join(shown), SUM)
    if name == "max":
        return replace(term, latex=rf"\max\{{{', '.join(shown)}\}}", level=FACTOR)
    if name == "prod":
        return replace(term, latex=author.pick(" ", r" \cdot ", r" \times ").join(shown), level=ADDEND)
    return term


def sum_of_vectors(author, depth):
    index = author.fresh_index()
    limits, domain = limits_of(author, index, "m")
    with author.binding("m", index):
        return big("sum", limits, domain, times(author, author.number(depth), family_member(author, index)))


NUMBERS = (*[over_an_index] * 5, over_a_pair, over_a_pair, shifted, side_by_side, over_a_list, with_dots, over_values)
VECTORS = (sum_of_vectors,)
