"""Signs and words that the reader need not know, but must not take for something else."""

from tests.language.reading.layouts import Row
from tests.language.reading.terms import FACTOR, closed

# X is a term. The meaning is None where the language has none, so that any reading is wrong.
RIGHT_SIDES = (
    (r"\cosh X", "(exp(X) + exp(-X))/2"),
    (r"\sinh(X)", "(exp(X) - exp(-X))/2"),
    (r"\tanh X", "(exp(2*X) - 1)/(exp(2*X) + 1)"),
    (r"X \text{ squared}", "X^2"),
    (r"X \quad \text{times } 2", "X*2"),
    (r"X \text{ divided by } 2", "X/2"),
    (r"X \quad \text{minus one}", "X - 1"),
    (r"X \cdot 50\%", "X/2"),
    (r"X + 0{,}5", "X + 0.5"),
    (r"X + 0,5", "X + 0.5"),
    (r"X + 1,000", "X + 1000"),
    (r"X + 3!", "X + 6"),
    (r"X \div 4", "X/4"),
    (r"X + \binom{4}{2}", "X + 6"),
    (r"X + \lfloor 2.5 \rfloor", "X + 2"),
    (r"X + \max_{0 \le t \le 1} t(1 - t)", "X + 1/4"),
    (r"X + \min_{t \in [-1, 2]} (2t - 1)^2", "X"),
    (r"X + \cancelto{0}{0 \cdot 3}", "X"),
    (r"X + \phantom{2} 3", "X + 3"),
    (r"\mathbb{V}[2 X]", None),
    (r"\mathbb{V}(X + 1)", None),
    (r"X + \mathcal{O}(X + 1)", None),
    (r"X \quad \text{(up to a constant)}", None),
    (r"X \quad \text{with probability one half}", None),
    (r"X \quad \text{is false}", None),
    (r"X + \text{const}", None),
    (r"X \pmod{2}", None),
    (r"X + \cdots", None),
)


def oddity(author):
    latex, plain = author.pick(*RIGHT_SIDES)
    if author.dialect == "physics":  # where `\div` is the divergence
        latex = latex.replace(r"\div", "/")
    left, term = author.variable(), closed(author, FACTOR, author.variable())
    author.used |= {"V", "O"} & set(latex)
    row = Row(left.latex, "=", latex.replace("X", term.latex), may_break=False)
    return [row], [f"{left.plain} = {plain.replace('X', term.plain)}"] if plain else []
