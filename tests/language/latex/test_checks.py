"""From annotated notes to verdicts and reports."""

import json

import pytest

from benchmarks.reach import labels_in
from tests.language.latex.notes import load
from tests.support import CORPUS, check_text
from verify.report import as_json
from verify.report.terminal import Terminal

NOTES = r"""<!-- verify: given a, b in Real -->
<!-- verify: let -->
$$s = a + b$$
<!-- verify: check square -->
$$\begin{aligned}
s^2 &= (a + b)(a + b) \\
    &= a^2 + b^2 \\
    &\ge 0
\end{aligned}$$
Left alone: $$a = \heartsuit$$
"""


def verdict(comments, formula, **options):
    results = check_text(f"<!-- verify: {comments} -->\n$${formula}$$", "notes.md", **options)
    assert not results.errors
    return results.claims[-1].verdict


def test_the_steps_of_a_check_are_its_links():
    claim = check_text(NOTES, "notes.md")["square"]
    assert (claim.verdict, claim.line) == ("refuted", 4)
    assert [(step.line, step.verdict) for step in claim.steps] == [(6, "proved"), (7, "refuted"), (8, "proved")]
    assert set(claim.counterexample.values) == {"a", "b"}


def test_two_slips_that_cancel_still_refute_the_check():
    assert verdict("given a in Real check", "a = a + 1 = a") == "refuted"


def test_reports_give_coverage_and_readings():
    results = check_text(NOTES, "notes.md")
    text = Terminal(results, verbose=True, untouched=True).render()
    assert "3 display formulas: 1 checked, 1 assumed, 1 untouched" in text
    assert "notes.md:10:15: untouched: a = \\heartsuit" in text
    assert "line 3 reads: let s = a + b" in text
    assert "show s^2 = (a + b)*(a + b) = a^2 + b^2 >= 0" in text
    (coverage,) = json.loads(as_json.render(results))["coverage"]
    assert (coverage["checked"], coverage["untouched_at"]) == (1, [{"line": 10, "column": 15}])


def test_a_report_quotes_the_line_of_a_notebooks_cell():
    cells = [{"cell_type": "markdown", "source": NOTES}]
    text = Terminal(check_text(json.dumps({"cells": cells}), "n.ipynb")).render()
    assert "n.ipynb:cell 1:7:6: refuted" in text and "7 |     &= a^2 + b^2" in text


@pytest.mark.parametrize(
    ("comments", "formula", "expected"),
    [
        ("given x in Real check", r"\frac{x}{x} = 1", "undefined"),
        ("given x in Real assume x > 0 and x < 0 check", "x = 1", "vacuous"),
        ("given x in Real assume p: x > 1 assume q: x > 0 check by only q", "x > 1", "refuted"),
        ("given x in Real let r = 1/x check", "x = x", "proved"),
        ("given x in Real check", r"\begin{cases} x & x > 0 \\ -x & x < 0 \end{cases} = |x|", "undefined"),
        ("given x in Real check", r"\begin{cases} x & x \ge 0 \\ -x & x \le 0 \end{cases} = |x|", "proved"),
        ("given x in Real check", r"\begin{cases} 1 & x \ge 0 \\ 0 & x \le 0 \end{cases} \ge 0", "undefined"),
        ("given f : Real -> Real, x, y in Real assume $f(x) > 0, \\forall x$ check", "f(y) > 0", "proved"),
        ("given x in Real let y = x^2 assume x = 1 check", r"y = 1 \quad \forall x", "refuted"),
        ("given w, v in Real^n define f(z in Real^n) = dot(v, z)^2 check", r"\nabla f(v) = 2\|v\|^2 v", "proved"),
        ("given w in Real^n define f(z in Real^n) = norm(z)^2 check", r"\nabla f(2w) = 4w", "proved"),
        ("given w in Real^n define f(z in Real^n) = norm(z)^2 check", r"\nabla_w f(2w) = 4w", "refuted"),
        ("given w in Real^n, A in Real^(n, n) check", r"\nabla_w^2 (w^T A w) = A + A^T", "proved"),
        ("given x in Real^n check", r"\|x\|_\infty \le \|x\|_1 - 1", "refuted"),
    ],
)
def test_verdict(comments, formula, expected):
    assert verdict(comments, formula) == expected


def test_a_function_is_defined_where_it_is_used():
    let = "given x in Real assume x > 0 let r = 1/x let --> $$f(x) = r + 1$$ <!-- verify: check"
    assert verdict(let, "f(2) = 1.5") == "proved"
    assert verdict(let, "f(0) = f(0)") == "undefined"


def test_a_function_keeps_the_derivative_in_a_let():
    let = r"given x in Real let z = 2*x let L = z^2 let --> $$f(x) = \frac{dL}{dz}$$ <!-- verify: check"
    assert verdict(let, "f(3) = 12") == "proved"


def test_a_check_may_cite_a_theorem_of_a_proof_block():
    text = "```proof\ntheorem lemma given x in Real^n show sum(x[i]^2 for i in 1..n) >= 0\n```\n"
    text += "<!-- verify: given y in Real^m check t by lemma(y) -->\n$$\\sum_i y_i^2 \\ge 0$$"
    assert check_text(text, "notes.md")["t"].verdict == "proved"


EARLIER = r"""```proof
axiom growth given k in Nat show 2^k >= k*k*k - 500
```
<!-- verify: given k in Nat -->
<!-- verify: check first HINT -->
$$2^k \ge k^3 - 500$$
<!-- verify: check second -->
$$2^k + 1000 \ge k^3$$
"""


def test_a_later_check_uses_an_earlier_one_only_if_that_was_proved():
    assert check_text(EARLIER.replace("HINT", "by growth(k)"), "notes.md", timeout=2)["second"].axioms == ("growth",)
    unaided = check_text(EARLIER.replace("HINT", ""), "notes.md", timeout=2)["second"]
    assert unaided.verdict == "unknown" and unaided.steps[-1].cites == ()


def test_the_labelled_notes_have_errors_just_where_they_should():
    text = (CORPUS / "notes.md").read_text(encoding="utf-8")
    labels = labels_in(text)
    whole = {claim.name for claim in load(text).claims if not claim.is_partial}
    assert whole == {name for name in labels if labels[name] != "error"}
