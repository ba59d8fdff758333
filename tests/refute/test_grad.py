from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.refute.asking import claim, symbols, truth
from verify.refute import Undefined, evaluate

HEADER = "given t in Real, w, v in Real^2, A in Real^(2, 2), x[0..1] in Real^2"
STEP = Fraction(1, 10**6)
LEAVES = [
    *("t", "w[1]", "A[1, 2]", "dot(w, v)", "dot(x[0], w)", "norm(w - t*v)^2", "w^T*A*v", "trace(A*A^T*A)"),
    *("dist(w, x[1] + [9, 9])", "trace(inv(A + 9*eye(2)))", "sum(dot(x[i], w)^2 for i in 0..1)", "norm(A*w + [99, 0])"),
    *("prod(w[j] + t for j in 1..2)", "abs(t - 1/7)", "max(w[j] + j/7 for j in 1..2)", "(if t > 1/7 then t^2 else -t)"),
]
SMOOTH = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        st.builds(
            str.format, st.sampled_from(["({} + {})", "({} - {})", "({}*{})", "({}/(1 + ({})^2))"]), inner, inner
        ),
        st.builds(
            str.format,
            st.sampled_from(["({})^3", "sigmoid({})", "log(1 + ({})^2)", "sqrt(2 + ({})^2)", "(1 + ({})^2)^(t/3)"]),
            inner,
        ),
    ),
    max_leaves=3,
)
NUMBER = st.integers(-4, 4).map(lambda whole: Fraction(whole, 2))
PAIR = st.lists(NUMBER, min_size=2, max_size=2)
PAIRS = st.lists(PAIR, min_size=2, max_size=2)
POINTS = st.fixed_dictionaries({"t": NUMBER, "w": PAIR, "v": PAIR, "A": PAIRS, "x": PAIRS})
# The variable, the entry of the gradient that is compared, and where that entry is in the point.
PLACES = [
    ("t", "", ("t",)),
    ("w", "[2]", ("w", 1)),
    ("w[1]", "", ("w", 0)),
    ("A", "[1, 2]", ("A", 0, 1)),
    ("x[0]", "[2]", ("x", 0, 1)),
]


def moved(value, path, step):
    if not path:
        return value + step
    copy = value.copy()
    copy[path[0]] = moved(value[path[0]], path[1:], step)
    return copy


@settings(max_examples=80, derandomize=True, database=None, deadline=None)
@given(SMOOTH, POINTS, st.sampled_from(PLACES), st.booleans())
def test_grad_agrees_with_finite_differences(body, point, place, nested):
    variable, entry, path = place
    body = f"grad({body}, t)" if nested else body
    stated = claim(f"{HEADER} show grad({body}, {variable}){entry} = {body}")
    derivative, term = stated.conclusion.args

    def at(expression, step):
        return evaluate(expression, {symbols(stated)[name]: value for name, value in moved(point, path, step).items()})

    quotient = float((at(term, STEP) - at(term, -STEP)) * (1 / (2 * STEP)))
    assert float(at(derivative, 0)) == pytest.approx(quotient, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "let u = 3*t show grad(u*t, t) = 6*t",
        "let u = 3*t show grad(u*t, u) = t",
        "let f = fun z in Real: z*t show grad(f(t), t) = 2*t",
        "show slope(fun z in Real: z*t, t) = t",
        "show grad(t*grad(t^2, t), t) = 4*t",
        "show grad(norm(w)^2, w) = 0 and grad(abs(w[1])^2 + norm(w)*w[2], w) = 0",
        "show grad(max(t, t), t) = 1",
    ],
)
def test_what_grad_moves_and_what_it_keeps_fixed(text):
    assert truth(f"given t in Real, w in Real^2 {text}", t=2, w=[0, 0])


@pytest.mark.parametrize("body", ["norm(w)", "max(w[1], w[2])", "abs(w[1] - w[2])", "sqrt(w[1]^2 + w[2]^2)"])
def test_grad_is_undefined_at_a_kink(body):
    with pytest.raises(Undefined):
        truth(f"given w in Real^2 show grad({body}, w) = 0", w=[0, 0])
