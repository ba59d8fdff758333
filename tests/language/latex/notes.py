"""Short ways for tests to read LaTeX."""

import pytest

from verify.language.files.modules import Loader
from verify.language.tree.printing import show

DECLARATIONS = """<!-- verify: define sigma(z in Real) = 1/(1 + exp(-z))
  given a, b, c, s, t, eta, lambda in Real, u, v, w, w_star, w_hat, x_0 in Real^n, y, alpha in Real^m
  given A in Real^(m, n), B, C in Real^(n, n), x[1..m] in Real^n, z[0..N] in Real^n, j in 1..m, k in 1..n
  given f : Real^n -> Real, g : Real -> Real, S subset 1..m -->
"""


def load(text, name="notes.md"):
    return Loader().load_text(text, name)


def claim_of(text, name="notes.md"):
    module = load(text, name)
    assert [error.message for error in module.errors] == []
    return module.claims[-1]


def as_term(latex):
    return f"{DECLARATIONS}<!-- verify: let result = ${latex}$ assume result = result check -->\n$$0 = 0$$"


def as_check(latex, before=""):
    return f"{DECLARATIONS}{before}\n<!-- verify: check -->\n$${latex}$$"


def term_of(latex):
    return claim_of(as_term(latex)).scope[-2].value


def links_of(latex, before=""):
    return [show(step.fact.statement) for step in claim_of(as_check(latex, before)).proof.steps]


def assert_error(marked, words, name="notes.md"):
    """The text's first error has these words, and starts at its `§`."""
    *above, start = marked[: marked.index("§")].split("\n")
    module = load(marked.replace("§", ""), name)
    assert module.errors, [show(claim.conclusion) for claim in module.claims]
    error = module.errors[0]
    assert words in error.message
    assert (error.span.line, error.span.column) == (len(above) + 1, len(start) + 1)


def reading_of(header, latex):
    """The links of a check, or its error after a `!`."""
    module = load(f"<!-- verify: {header} check -->\n\n$${latex}$$")
    if module.errors:
        return f"!{module.errors[0].message}"
    return "; ".join(show(step.fact.statement) for step in module.claims[-1].proof.steps)


def rows_of(*tables):
    """Each starts with its declarations. A row may add to them before a `;;`."""
    found = []
    for header, *rows in (table.strip().splitlines() for table in tables):
        for written, outcome in (row.strip().split("  ->  ") for row in rows):
            more, _, latex = written.rpartition(" ;; ")
            found.append(pytest.param(f"{header} {more}", latex, outcome, id=written))
    return found


def assert_reads(header, latex, outcome):
    read = reading_of(header, latex)
    assert read.startswith("!") and outcome[1:] in read if outcome.startswith("!") else read == outcome
