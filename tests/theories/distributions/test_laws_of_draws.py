"""Each law about a named distribution, against the exact means. Those are tested against numerical integration."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from tests.theories.distributions.test_exact_means import value_of
from verify import refute
from verify.language.files.modules import Loader
from verify.language.theory.laws import laws
from verify.language.tree.claims import Fact, symbol_of
from verify.language.tree.expressions import INTEGER, Binder, Function, Indexed, Matrix
from verify.language.tree.nodes import conjuncts
from verify.refute.numbers.enclosure import AGREE

BY_SERIES = ("poisson_powers", "poisson_logarithms")  # the exact means have no form for these
LAWS = {name: law for name, law in laws().items() if law.file.startswith("distributions") and name not in BY_SERIES}
POINTS, MOST_TRIES = 5, 400
REALS = [Fraction(each) for each in ("-2", "-1/2", "0", "1/3", "1/2", "1", "1", "3/2", "2")]
FUNCTIONS = ["1", "x^2 - 3*x", "x*exp(-x)", "abs(x - 1/3)"]
MATRICES = {1: [[[2]], [[0]]], 2: [[[2, 1], [1, 3]], [[1, -1], [-1, 2]], [[1, 1], [1, 1]], [[2, 1], [0, 2]]]}


def any_value(draw, symbol, size, text):
    if isinstance(symbol.type, Function):
        is_of_vectors = "Real^n ->" in text
        body = draw.choice(["1", f"x[1]*x[{size}] - 3*x[1]", "exp(-x[1])"] if is_of_vectors else FUNCTIONS)
        function = f"Real^{size}: {body}" if is_of_vectors else f"Real: {body}"
        [claim] = Loader().load_text(f"theorem t let f = fun x in {function} show true").claims
        return symbol_of(claim.scope[-1]).value
    if isinstance(symbol.type, Matrix):
        return draw.choice(MATRICES[size])
    if isinstance(symbol.type, Indexed):
        return [draw.choice(REALS) for _ in range(size)]
    return draw.choice([-1, 0, 0, 1, 1, 2, 2, 3]) if symbol.type == INTEGER else draw.choice(REALS)


def truths(text):
    """Of each part of the conclusion, at points that meet the conditions."""
    [claim] = Loader().load_text(text).claims
    draw, binders = random.Random(claim.name), [entry for entry in claim.scope if isinstance(entry, Binder)]
    conditions = [each.premise for each in binders if each.premise]
    conditions += [each.statement for each in claim.scope if isinstance(each, Fact) and not each.is_granted]
    for _ in range(MOST_TRIES):
        size = draw.choice([1, 2, 2])
        point = {each.symbol: size if each.implicit else any_value(draw, each.symbol, size, text) for each in binders}
        if all(truth(condition, point) for condition in conditions):
            yield [truth(part, point) for part in conjuncts(claim.conclusion)]


def truth(statement, point):
    """Irrational sides can only be seen to agree."""
    try:
        return refute.evaluate(statement, point, seconds=0.5)
    except refute.Undefined:
        return False
    except refute.Undecided as doubt:
        return True if str(doubt) == AGREE else None


@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds(name):
    confirmed = Counter()
    for parts in truths(LAWS[name].text):
        assert False not in parts
        confirmed[all(parts)] += 1
        if confirmed[True] == POINTS:
            break
    assert confirmed[True] == POINTS


@pytest.mark.parametrize("name", [name for name, law in LAWS.items() if re.search(r"show.* [=<] ", law.text, re.S)])
def test_a_slip_in_a_law_would_be_noticed(name):
    head, _, shown = LAWS[name].text.partition("show ")
    assert any(False in parts for parts in truths(head + "show " + re.sub(r" ([=<]) ", r" \1 -1 + ", shown, count=1)))


@pytest.mark.parametrize(
    ("name", "condition", "weaker"),
    [
        ("normal_transform", "s < 1/2", "s <= 1/2"),
        ("normal_moments", "s < 1/2", "s <= 1/2"),
        ("gamma_moments", "a + k + c > 0", "a + k + c >= 0"),
        ("gamma_logarithms", "a + k + c > 0", "a + k + c > -2"),
        ("gamma_logarithms", "t < r", "t <= r"),
        ("beta_logarithms", "a + k + c > 0", "a + k + c > -2"),
        ("uniform_logarithms", "k + c > -1", "k + c >= -1"),
        ("normal_vector_moments", "pd(S)", "psd(S)"),
    ],
)
def test_a_condition_of_a_law_is_needed(name, condition, weaker):
    assert any(False in parts for parts in truths(LAWS[name].text.replace(condition, weaker)))


@pytest.mark.parametrize("rate", ["1/3", "2"])
def test_the_laws_without_an_exact_mean_agree_with_their_series(rate):
    def value(text, base):
        return float(value_of(re.sub(r"\br\b", f"({rate})", re.sub(r"\bs\b", f"({base})", text))))

    def series(name, last):
        body = re.search(r"E\((.*?) for x ~", laws()[name].text)[1]
        return f"sum(density(Poisson(r), x)*{body} for x in 0..{last})"

    closed = laws()["poisson_powers"].text.rpartition(" = ")[2]
    for base in ("-2", "0", "1/2", "3"):
        assert value(series("poisson_powers", 40), base) == pytest.approx(value(closed, base))
    assert value(series("poisson_logarithms", 25), 0) == pytest.approx(value(series("poisson_logarithms", 40), 0))
