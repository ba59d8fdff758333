"""What the evaluator makes of extremes over infinitely many values, and what the reader refuses."""

from fractions import Fraction

import pytest

from tests.support import check_text
from verify.language.files.modules import Loader
from verify.refute import Undecided, Undefined, evaluate


def value_of(text):
    module = Loader().load_text(f"define it = {text}")
    assert not module.errors
    return evaluate(module.definitions[0].body)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("min(x^2 - x for x in Real)", Fraction(-1, 4)),
        ("min(k^2 - k for k in Nat)", 0),
        ("sup(x for x in Real if x < 2)", 2),
        ("inf(1/x for x in Real if x > 0)", 0),
        ("max(dot([3, 4], v) for v in Real^2 if norm(v) <= 1)", 5),
        ("min((x - i)^2 + i for x in Real, i in 2..3)", 2),
        ("max(min(x^2 + y*(1 - x) for x in Real) for y in Real)", 1),
        ("argmin((x^2 - 1)^2 for x in Real) = {-1, 1}", True),
        ("argmin(x for x in Real if x > 0) = {x in Real | false}", True),
        ("3/2 in argmin((2*i - 3)^2 for i in 1..2)", False),
        ("defined(min(x for x in Real if x > 0))", False),
        ("defined(fun x in Real: 1/(x - 7/3))", False),
        ("forall x in Real: defined(1/x) iff x != 0", True),
        ("norm([1, -2], 1) + norm([1, -2], infinity) + norm([3, 4, -5], 3)", 11),
        ("closed({z in Real^1 | z[1] >= 0}) and not closed({z in Real^1 | z[1] > 0})", True),
        ("project([-1, 2], {z in Real^2 | z[1] >= 0})", [0, 2]),
    ],
)
def test_a_term_has_its_value(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "max(x for x in Real if x < 2)",
        "sup(x for x in Real)",
        "inf(x for x in Real if x^2 < 0)",
        "inf(1/x^2 for x in Real)",
        "0 in argmin(sqrt(x) for x in Real)",
        "norm([1, 2], 1/2)",
        "project([1/2], {z in Real^1 | z[1]^2 >= 1})",
        "project([0], {z in Real^1 | z[1] > 0})",
    ],
)
def test_a_term_has_no_value(text):
    with pytest.raises(Undefined):
        value_of(text)


def test_no_value_is_guessed():
    with pytest.raises(Undecided):
        value_of("min(exp(x) + exp(-2*x) for x in Real)")


def test_a_proof_shows_a_term_undefined_where_evaluation_cannot():
    claim = check_text("theorem t show min(exp(x) for x in Real) >= 0")["t"]
    assert claim.verdict == "undefined" and "not attained" in claim.counterexample.need


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("defined(grad(abs(x)^2, x))", "does not take a derivative"),
        ("[0, 0] in argmin(a + b for a, b in Real)", "binds one number, vector or matrix"),
        ("norm(A, 1) >= 0", "takes a vector"),
        ("x < infinity", "it is no number"),
        ("sum(t for t in Real) = 0", "`for` takes a range"),
        ("closed({t in Real | t > 0})", "a set of vectors"),
    ],
)
def test_an_error_names_its_cause(statement, words):
    module = Loader().load_text(f"theorem t given x in Real, A in Real^(2, 2) show {statement}")
    assert words in module.errors[0].message


def test_none_of_the_words_is_reserved():
    text = """theorem t given sup, defined in Real let infinity = 1
        show norm([sup, defined], infinity) = abs(sup) + abs(defined)"""
    assert check_text(text)["t"].verdict == "proved"
