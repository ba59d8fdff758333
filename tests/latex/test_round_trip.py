"""Generated terms, printed as LaTeX in varied styles, are read back as the same terms."""

import random

import pytest

from tests.latex.notes import load
from verify.elaborate.nodes import same

GIVEN = "given a, b, eta in Real, u, theta, w_star in Real^n, A in Real^(n, n), y in Real^m, x[1..m] in Real^n"
GIVEN += ", f : Real^n -> Real"
SUM, OPEN, PRODUCT, ATOM = range(4)  # how tightly a form holds together; an OPEN one reaches to the right


class Writer:
    """Each method gives a term in the plain language, in LaTeX, and the level of the LaTeX."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.indices = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def at(self, level, term):
        """The LaTeX, in brackets if it holds less tightly than `level`."""
        _, latex, own = term
        if own >= level:
            return latex
        return (
            self.pick("(%s)", r"\left(%s\right)", r"\bigl[ %s \bigr]", r"\Big( %s \Big)", r"\left\{%s\right\}") % latex
        )

    def bold(self, letter):
        return self.pick("%s", r"\mathbf{%s}", r"\boldsymbol %s", r"\bm{%s}", r"\vec{%s}", r"{\bf %s}") % letter

    def transposed(self, term):
        return self.scripted(term) + self.pick("^T", r"^\top", r"^{\mathrm{T}}", r"^{\intercal}", r"^{\sf T}")

    def scripted(self, term):
        return self.at(ATOM if "^" not in term[1] else ATOM + 1, term)

    def times(self, left, right, signs=(" ", r"\,", r" \cdot ", r" \times ")):
        sign = self.pick(*signs)
        first, second = self.at(PRODUCT, left), self.at(ATOM, right)
        if second[0].isdigit() or first[-1].isdigit():
            sign = r" \cdot "
        # A sign binds less tightly than juxtaposition.
        return (
            f"({left[0]})*({right[0]})",
            f"{first}{sign}{second}",
            OPEN if "\\c" in sign or "\\t" in sign else PRODUCT,
        )

    def plus(self, left, right):
        sign = self.pick("+", "-")
        return f"({left[0]}) {sign} ({right[0]})", f"{self.at(OPEN, left)} {sign} {self.at(OPEN, right)}", SUM

    def over(self, make, depth):
        index = "ijklpq"[len(self.indices)]
        self.indices.append(index)
        member = f"y[{index}]", self.pick("y_%s", "y_{%s}", "y^{(%s)}") % index, ATOM
        body = self.times(member, make(depth - 1))
        self.indices.pop()
        limits = self.pick(
            "_{%s=1}^m", r"\limits_{%s = 1}^{m}", "^m_{%s=1}", "_%s", r"_{1 \le %s \le m}", r"_{%s \in [m]}"
        )
        return f"sum({body[0]} for {index} in 1..m)", rf"\sum{limits % index} {body[1]}", OPEN

    def number(self, depth):
        if depth == 0:
            value = str(self.random.randint(2, 12))
            return self.pick(
                ("a", "a", ATOM), ("b", "b", ATOM), ("eta", self.pick(r"\eta ", "η"), ATOM), (value, value, ATOM)
            )
        a, b, u, v = (
            make(self.random.randrange(depth)) for make in (self.number, self.number, self.vector, self.vector)
        )
        match self.random.randrange(12):
            case 0:
                return self.plus(a, b)
            case 1:
                return self.times(a, b)
            case 2:
                form = self.pick(r"\frac{%s}{%s}", r"\dfrac{%s}{%s}", r"\cfrac {%s} {%s}", r"{%s \over %s}")
                return f"({a[0]})/({b[0]})", form % (a[1], b[1]), ATOM
            case 3:
                base = self.at(ATOM + 1, a) if len(a[1]) > 1 else a[1]
                return f"({a[0]})^2", base + self.pick("^2 ", "^{2}"), ATOM
            case 4:
                return (
                    f"exp({a[0]})",
                    self.pick("e^{%s}", r"\exp(%s)", r"\mathrm{e}^{%s}", r"\exp\left[%s\right]") % a[1],
                    ATOM,
                )
            case 5:
                return f"log({a[0]})", self.pick(r"\log(%s)", r"\ln\left(%s\right)") % a[1], OPEN
            case 6:
                form = self.pick(
                    r"\|%s\|", r"\lVert %s \rVert_2", r"\left\| %s \right\|", r"\bigl\Vert %s \bigr\Vert_{2}"
                )
                return f"norm({u[0]})", form % self.at(ATOM + 1 if r"\|" in u[1] or "Vert" in u[1] else SUM, u), ATOM
            case 7:
                form = self.pick(
                    r"\langle %s, %s \rangle", r"\left\langle %s,\, %s \right\rangle", r"\left< %s, %s \right>"
                )
                return f"dot({u[0]}, {v[0]})", form % (u[1], v[1]), ATOM
            case 8:
                return f"({u[0]})^T*({v[0]})", f"{self.transposed(u)} {self.at(ATOM, v)}", PRODUCT
            case 9:
                return f"f({u[0]})", self.pick("f(%s)", r"f\left( %s \right)", r"f\!\big(%s\big)") % u[1], ATOM
            case 10:
                return f"sqrt({a[0]})", rf"\sqrt{{{a[1]}}}", ATOM
        return self.over(self.number, depth)

    def vector(self, depth):
        if depth == 0:
            leaves = [
                ("u", self.bold("u")),
                ("theta", self.bold(r"\theta ")),
                ("w_star", self.bold("w") + self.pick("^*", r"^{\star}")),
            ]
            leaves += [(f"x[{index}]", self.bold("x") + self.pick("_%s ", "^{(%s)}") % index) for index in self.indices]
            return *self.pick(*leaves), ATOM
        u, v = self.vector(self.random.randrange(depth)), self.vector(self.random.randrange(depth))
        match self.random.randrange(5):
            case 0:
                return self.plus(u, v)
            case 1:
                return self.times(self.number(depth - 1), u)
            case 2:
                return self.times(("A", self.bold("A"), ATOM), u, (" ", r" \cdot "))
            case 3:
                form = self.pick(
                    r"\nabla_u \left(%s\right)", r"\frac{\partial (%s)}{\partial u}", r"\frac{\partial}{\partial u}[%s]"
                )
                return f"grad(dot(u, {v[0]}), u)", form % rf"\langle u, {v[1]} \rangle", OPEN
        return self.over(self.vector, depth)


@pytest.mark.parametrize("batch", range(4))
def test_terms_are_read_back(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        writer = Writer(seed)
        plain, latex, _ = writer.pick(writer.number, writer.vector)(writer.random.randint(1, 4))
        module = load(f"theorem t {GIVEN} show ${latex}$ = {plain}", "t.proof")
        assert [error.message for error in module.errors] == [], latex
        assert same(*module.claims[0].conclusion.args), (latex, plain)


PIECES = r"""
a b x_i u A ^ _ { } ( ) \left \right | \| . , = < > + - \frac \sum \nabla \partial \log \\ & ' 1 \cdot \dots \hat
\text{if} \text{(by)} \quad \begin{cases} \end{cases} \begin{aligned} \end{aligned} \begin{bmatrix} \end{bmatrix}
\forall \in \mathbb{R} \{ \} \top e f \sqrt [ ] \not \over \underbrace \min : \implies / \mathbf \times \succeq d
"""


def test_any_formula_is_read_or_refused():
    """Bad input never escapes as an exception."""
    outcomes = set()
    for seed in range(600):
        writer = Writer(seed)
        words = f"{writer.number(2)[1]} = {writer.number(1)[1]}".replace("{", " { ").replace("}", " } ").split()
        for _ in range(writer.random.randint(0, 3)):
            at = writer.random.randrange(len(words))
            words[at : at + writer.random.randrange(2)] = [writer.pick(*PIECES.split())]
        module = load(f"<!-- verify: {GIVEN} {writer.pick('check', 'assume', 'let')} -->\n$${' '.join(words)}$$")
        outcomes.add(bool(module.errors))
    assert outcomes == {True, False}
