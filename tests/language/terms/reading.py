"""Short ways for the front end's tests to read text."""

from textwrap import dedent

from verify.language.files.modules import Loader
from verify.language.tree.claims import Obligation
from verify.language.tree.obligations import checks
from verify.language.tree.printing import show, show_entry

HEADER = """
define sigmoid(z in Real) = 1/(1 + exp(-z))
define squared(z in Real^d) = norm(z)^2
define ball(r in Real) = {z in Real^d | norm(z) <= r}
define last(a[0..t] in Real) = a[t]
define hull(p[1..c] in Real^d) = {z in Real^d | exists a in Real^c: z = sum(a[i]*p[i] for i in 1..c)}
define rising(g : Real -> Real) = forall s, t in Real: s <= t implies g(s) <= g(t)
define flat(g : Real^d -> Real) = forall s in Real^d: g(s) = 0
define half = 1/2
theorem t
  given x, y, z in Real, u, v in Real^n, w in Real^m, A in Real^(m, n), B in Real^(n, n)
  given p[1..k] in Real^n, s[1..k] in {-1, 1}, i in 1..k, c in Nat, S subset Real^n, f : Real -> Real
"""


def load(text, name="test.proof"):
    return Loader().load_text(dedent(text), name)


def claim_of(text):
    """The last claim of a text that has no errors."""
    module = load(text)
    assert [error.message for error in module.errors] == []
    return module.claims[-1]


def value_of(term):
    return claim_of(f"{HEADER} let result = {term} show true").scope[-1].value


def assert_error(marked, words, name="test.proof"):
    """The text has one error, which starts at its `§` and has these words."""
    marked = dedent(marked)
    *above, start = marked[: marked.index("§")].split("\n")
    (error,) = load(marked.replace("§", ""), name).errors
    assert words in error.message
    assert (error.span.line, error.span.column) == (len(above) + 1, len(start) + 1)


def obligations(text):
    return [check for check in checks(claim_of(text)) if isinstance(check, Obligation)]


def sequents(text):
    """Each obligation as `role: scope |- statement`."""
    return [
        f"{check.role}: {'; '.join(map(show_entry, check.allowed))} |- {show(check.statement)}"
        for check in obligations(text)
    ]
