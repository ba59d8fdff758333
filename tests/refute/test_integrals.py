"""The evaluator's integrals, against mpmath's quadrature of the same text."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest

from tests.soundness.fuzzer.integral_laws import ENDS, any_body
from verify import refute
from verify.language.files.modules import Loader
from verify.refute.numbers.enclosure import bounds

IN_MPMATH = {
    name: getattr(mpmath, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "floor", "sign")
}
IN_MPMATH |= {"arctan": mpmath.atan, "sigmoid": lambda x: 1 / (1 + mpmath.exp(-x)), "indicator": int}
IN_MPMATH |= {"infinity": mpmath.inf, "pi": mpmath.pi}


def evaluated(text, y=0, k=0):
    [claim] = Loader().load_text(f"theorem t given y in Real, k in Nat show {text} = 0").claims
    point = dict(zip([each.symbol for each in claim.scope[:2]], (y, k), strict=True))
    return refute.evaluate(claim.conclusion.args[0], point, 1)


def estimated(body, ends, y, k):
    """None where mpmath is not sure of it."""
    body = body.replace("^", "**").replace("if x**2 < 2 then 1 else x", "1 if x**2 < 2 else x")
    names = IN_MPMATH | {"y": mpmath.mpf(y.numerator) / y.denominator, "k": k}
    function, (low, high) = eval(f"lambda x: {body}", names), [eval(each, names) for each in ends]
    cuts = {*range(-3, 4), names["y"], mpmath.sqrt(2), -mpmath.sqrt(2), 10, -10}
    places = [low, *sorted((each for each in cuts if min(low, high) < each < max(low, high)), reverse=low > high), high]
    with suppress(ZeroDivisionError, OverflowError):
        value, error = mpmath.quad(function, places, error=True, maxdegree=5)
        return value if error < 1e-7 else None
    return None


def compared(seed):
    pick = random.Random(seed).choice
    body, ends, y, k = any_body(pick), pick(ENDS), Fraction(pick([-2, -1, 0, 1, 2, 3]), pick([1, 2])), pick([0, 1, 2])
    try:
        value = evaluated("integral({} for x from {} to {})".format(body, *ends), y, k)
    except refute.Undefined as broken:
        value = None
        if "converge" not in broken.need:
            return "undefined"
    except refute.Undecided:
        return "undecided"
    if value is None:
        size = estimated(f"abs({body})", ends, y, k)
        assert size is None or abs(size) > 30, (body, ends, y, k)
        return "diverges"
    if (estimate := estimated(body, ends, y, k)) is None:
        return "no estimate"
    low, high = bounds(value)
    assert float(low) - 1e-5 <= estimate <= float(high) + 1e-5, (body, ends, y, k)
    return "agrees"


def test_random_integrals_agree_with_quadrature():
    counts = Counter(map(compared, range(40)))
    assert counts["agrees"] >= 10 and counts["diverges"] >= 2


@pytest.mark.parametrize(
    "text",
    [
        "sin(x)/x for x from 1 to infinity",
        "x/(1 + x^2) for x in Real",
        "1/(x*log(x)) for x from 2 to infinity",
        "1/x - 1/(2*x + 1) for x from 1 to infinity",
        "tan(x) for x from 0 to pi",
        "exp(-x[1]^2) for x in Real^2",
        "1/x for x from 1 to 0",
    ],
)
def test_it_has_no_value(text):
    with pytest.raises(refute.Undefined):
        evaluated(f"integral({text})")


@pytest.mark.parametrize(
    "body", ["cos(y*x)*exp(-x^2)", "3*sin(y*x + 1)*exp(-(x - 1)^2/2)", "cos(1 - x)*exp(y*x - 2*x^2)"]
)
def test_a_wave_under_a_gaussian_has_its_exact_value(body):
    low, high = bounds(evaluated(f"integral({body} for x in Real)", Fraction(3, 2)))
    assert (
        float(low) == float(high) == pytest.approx(float(estimated(body, ("-infinity", "infinity"), Fraction(3, 2), 0)))
    )


def test_parts_that_diverge_may_cancel():
    low, high = bounds(evaluated("integral(1/x - 1/(x + 1) for x from 1 to infinity)"))
    assert 0.68 < float(low) <= mpmath.log(2) <= float(high) < 0.71


def test_two_enclosures_that_overlap_are_not_taken_for_equal():
    first, second = [f"integral(exp(sin(x)) + {gap} for x from 0 to 1)" for gap in ("0", "sin(x^2)/10^40")]
    with pytest.raises(refute.Undecided):
        evaluated(f"sign({first} - {second})")
