"""The variables of every case: how each is declared, and how it is written."""

from tests.language.reading.terms import ATOM, FACTOR, Term

NUMBERS = {
    "a": ("a",),
    "b": ("b",),
    "c": ("c",),
    "x": ("x",),
    "y": ("y",),
    "alpha": (r"\alpha",),
    "epsilon": (r"\epsilon",),
    "lambda": (r"\lambda",),
    "y_hat": (r"\hat{y}", r"\hat y", r"\widehat{y}"),
    "x_bar": (r"\bar{x}", r"\bar x", r"\overline{x}"),
    "a_tilde": (r"\tilde{a}", r"\widetilde a"),
    "b_star": ("b^*", r"b^\star", r"b^{\ast}"),
    "c_prime": ("c'", r"c^\prime", r"c^{\prime}"),
    "x_0": ("x_0", "x_{0}"),
    "c_max": (r"c_{\max}", r"c_{\text{max}}", r"c_\mathrm{max}"),
    "L": ("L",),
    "L_cal": (r"\mathcal{L}", r"\mathcal L", r"{\cal L}"),
}
POSITIVE_NUMBERS = {"p": ("p",), "gamma": (r"\gamma",), "eta": (r"\eta",)}
# A `%s` takes the letter in the author's font for arrays.
VECTORS = {
    "u": ("u", "%s"),
    "v": ("v", "%s"),
    "w": ("w", "%s"),
    "theta": (r"\theta", "%s"),
    "w_hat": ("w", r"\hat{%s}"),
    "w_star": ("w", "%s^*"),
}
SHAPES = {
    **dict.fromkeys([*NUMBERS, *POSITIVE_NUMBERS, "V", "O", "t"], "%s in Real"),
    **dict.fromkeys([*VECTORS, "r"], "%s in Real^n"),
    "q": "%s in Real^m",
    "z": "%s[1..m] in Real^n",
    "s": "%s[0..n] in Real",
    "A": "%s in Real^(m, n)",
    "B": "%s in Real^(n, n)",
    "C": "%s in Real^(n, n)",
    "k": "%s in 1..n",
    "S": "%s subset 1..n",
    **dict.fromkeys("XYZ", "%s in Random(Real)"),
    "G": "%s[1..m] in Random(Real)",
    "rho": "%s in Density(xi in Real, zeta in 1..m; omega in Real)",
    "psi": "%s in Density(zeta in 1..m)",
    "f": "%s : Real -> Real",
    "h": "%s : Real^n -> Real",
}
POSITIVE = {*POSITIVE_NUMBERS, "r"}  # by the choice of points, not by an assumption
FONTS = (r"\mathbf{%s}", r"\boldsymbol{%s}", r"\bm{%s}", r"\vec{%s}", r"{\bf %s}", r"\mathbf %s")


def declarations(names):
    """`u` and `q` are always there, to declare the sizes."""
    return ", ".join(shape % name for name, shape in SHAPES.items() if name in {*names, "u", "q"})


def number_named(author, name):
    author.used.add(name)
    latex = author.pick(*(NUMBERS | POSITIVE_NUMBERS).get(name, (name,)))
    level = FACTOR if "^" in latex or "'" in latex else ATOM
    return Term(name, latex, level, takes_arguments=name in author.dependent or name == "c_prime")


def array_named(author, name):
    author.used.add(name)
    letter, form = VECTORS.get(name, (name, "%s"))
    font = "%s" if name.isupper() and "vec" in author.font else author.font
    return Term(name, form % (font % letter), FACTOR if "^" in form else ATOM)
