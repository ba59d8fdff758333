"""A seeded slice of `benchmarks/reading.py`, and tests that it can fail."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from tests.language.reading.campaign import case_of
from tests.language.reading.cases import Case, write_case
from tests.language.reading.choices import Choices
from tests.language.reading.comparison import examine
from tests.language.reading.documents import UNMARKED
from tests.language.reading.planted import BUGS
from tests.language.reading.shrinking import shrink
from verify.language.files.modules import Loader

CASES = 1200
GIVEN = "a, b, x in Real, u in Real^n, q in Real^m"
STRAY = r"""
a b x_i u A ^ _ { } ( ) \left \right | \| . , = < > + - \frac \sum \nabla \partial \log \\ & ' 1 \cdot \dots \hat
\text{if} \text{(by)} \quad \begin{cases} \end{cases} \begin{aligned} \end{aligned} \begin{bmatrix} \end{bmatrix}
\forall \in \mathbb{R} \{ \} \top e f \sqrt [ ] \not \over \underbrace \min : \implies / \mathbf \times \succeq d
"""


def test_most_cases_are_read_none_is_misread_and_a_changed_sign_is_noticed():
    """One test, or each process of a parallel run would examine the cases anew.

    To shrink a failure, run `benchmarks/reading.py --seed 0` with as many cases.
    """
    examined = [(case, examine(case)) for case in (case_of(0, number) for number in range(CASES))]
    failures = [f"{case.text}\n{detail}" for case, (status, detail) in examined if status in ("misread", "crashed")]
    assert not failures, f"{len(failures)} fail, and the shortest is:\n{min(failures, key=len)}"

    counts = Counter(status for _, (status, _) in examined)
    assert counts["read alike"] > CASES * 0.78
    assert counts["not compared"] < CASES * 0.03

    alike = [case for case, (status, _) in examined if status == "read alike" and case.text.count(" + ") == 1]
    alike = [case for case in alike if UNMARKED not in case.text and "% + 1" not in case.text]
    statuses = Counter(examine(replace(case, text=case.text.replace(" + ", " - "))).status for case in alike)
    assert statuses["misread"] > 0.85 * len(alike) > 30  # the sign may be in a branch not taken, or beside a 0


def by_hand(formula, meaning, mark="check"):
    text = f"<!-- verify: given {GIVEN} {mark} -->\n$${formula}$$\n"
    if mark == "assume":
        text += "\n<!-- verify: check -->\n$$0 = 0$$\n"
    meant = f"show {meaning}" if mark == "check" else f"assume {meaning} show 0 = 0"
    return examine(Case("notes.md", text, GIVEN, (meant,))).status


@pytest.mark.parametrize("mark", ["check", "assume"])
@pytest.mark.parametrize(
    "formula, meant, falsified",
    [
        ("a = b + x", "a = x + b", "a = b - x"),  # both are false nearly everywhere
        ("a = b = x", "a = b and b = x", "a = b"),
        ("a < b", "b > a", "a <= b"),
        ("a = b", "a = b", "x > 0 implies a = b"),
        (r"a = b \quad \text{if } x > 0", "x > 0 implies a = b", "x >= 0 implies a = b"),
        (r"a = b \quad \text{if } x > 0", "x > 0 implies a = b", "x > 0 and a = b"),
        (r"a < b \iff x > 0", "a < b iff x > 0", "a < b or x > 0"),
        (r"u_i = a, \quad i = 1, \dots, n", "forall i in 1..n: u[i] = a", "forall i in 2..n: u[i] = a"),
        (r"a = \frac{d}{dx} (b x^2)", "a = 2*b*x", "a = b*x"),
        ("a = x", "a = x", "a = (if x >= 0 then x else 1/0)"),
    ],
)
def test_a_falsified_meaning_is_noticed(formula, meant, falsified, mark):
    assert by_hand(formula, meant, mark) == "read alike"
    assert by_hand(formula, falsified, mark) == "misread"


def test_an_interval_is_told_from_its_integers():
    formula = r"i (1 - i) \le 0, \quad i = 0, \dots, 1"
    assert by_hand(formula, "forall t in 0..1: t*(1 - t) <= 0") == "read alike"
    assert by_hand(formula, "forall t in Real: 0 <= t <= 1 implies t*(1 - t) <= 0") == "misread"


def test_a_refusal_and_a_crash_are_told_apart(monkeypatch):
    assert by_hand("a = (b", "a = b") == "refused"
    load_text = Loader.load_text
    monkeypatch.setattr(Loader, "load_text", lambda self, text, name=None: 1 / 0 if name else load_text(self, text))
    assert by_hand("a = b", "a = b") == "crashed"


def test_shrinking_keeps_the_fault_and_little_else():
    def has_the_fault(case):
        return r"\sqrt" in case.text

    for seed in range(1000):
        choices = Choices(seed)
        case = write_case(choices)
        if has_the_fault(case) and len(case.text) > 500:
            break
    smaller = shrink(choices, has_the_fault)
    assert has_the_fault(smaller) and len(smaller.text) < len(case.text) / 2


def test_a_garbled_document_is_read_or_refused():
    """Bad input never escapes as an exception."""
    source, outcomes = random.Random(0), set()
    for number in range(600):
        case = case_of(1, number)
        before, mark, formula = case.text.partition("verify: check")
        words = formula.replace("{", "{ ").replace("}", " }").split(" ")
        for _ in range(source.randint(1, 3)):
            at = source.randrange(len(words))
            words[at : at + source.randrange(2)] = [source.choice(STRAY.split())]
        outcomes.add(bool(Loader().load_text(before + mark + " ".join(words), case.name).errors))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_can_still_be_planted(name):
    assert BUGS[name].code().co_name == BUGS[name].function.__name__
