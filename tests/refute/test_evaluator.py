from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.refute.asking import claim, truth
from verify.refute import Undecided, Undefined, evaluate

TRUE = """
0.1 + 0.2 = 0.3
1/2 + 1/2 = 1 and 7/2 != 3
-2^2 = -4 and 2^3^2 = 512 and 2^(-2) = 1/4 and 0^0 = 1 and (-2)^3 = -8
8^(1/3) = 2 and 4^1.5 = 8
abs(-3) = 3 and min(1, -1) = -1 and max(1, -1) = 1
(if 1 < 2 then 3 else 1/0) = 3
sqrt(8) = 2*sqrt(2) and sqrt(2)*sqrt(3) = sqrt(6) and sqrt(0) = 0
sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)
1/(sqrt(2) + sqrt(3)) = sqrt(3) - sqrt(2)
(7 + 5*sqrt(2))^(1/3) = 1 + sqrt(2)
exp(log(3)) = 3 and log(exp(2)) = 2 and exp(1)*exp(2) = exp(3) and log(6) = log(2) + log(3)
2^(log(3)/log(2)) = 3
sigmoid(1) + sigmoid(-1) = 1
dot([1, 2], [3, 4]) = 11 and norm([3, 4]) = 5 and dist([1, 1], [4, 5]) = 5
[j^2 for j in 1..3] = [1, 4, 9] and [1, 2][2] = 2 and ones(2) = [1, 1]
[1, 2] - [1, 2] = 0 and [0, 1] != 0 and [2, 4]/2 = [1, 2]
[[1, 2], [3, 4]]*[1, 0] = [1, 3] and [[1, 2], [3, 4]][1, 2] = 2
[[1, 2], [3, 4]]*[[0, 1], [1, 0]] = [[2, 1], [4, 3]]
[[1, 2, 3], [4, 5, 6]]^T = [[1, 4], [2, 5], [3, 6]]
[1, 2]^T*[[1, 2], [3, 4]]*[0, 1] = 10 and [1, 2]*[3, 4]^T = [[3, 4], [6, 8]]
trace([[1, 2], [3, 4]]) = 5 and eye(2) = [[1, 0], [0, 1]] and [[1, 1], [0, 1]]^3 = [[1, 3], [0, 1]]
inv([[1, 2], [3, 4]]) = [[-2, 1], [1.5, -0.5]] and not invertible([[1, 2], [2, 4]])
inv([[0, 1, 0], [0, 0, 2], [4, 0, 0]])*[1, 2, 4] = [1, 1, 1]
sum(i for i in 1..4) = 10 and sum(i for i in 5..1) = 0 and prod(i for i in 1..0) = 1
sum(i*j for i, j in 1..3 if i != j) = 22 and prod(i for i in 1..4 if i != 2) = 12
sum(i*[1, 2] for i in 1..2) = [3, 6] and sum(i*[1, 2] for i in 2..1) = 0
min(i - j for i, j in 1..3 if i > j) = 1 and max(-i for i in 2..4) = -2
sum(sum(i for i in 1..i) for i in 1..3) = 10
2 in 1..3 and not 5/2 in 1..3 and not -1 in Nat and -1 in Int and not sqrt(2) in Int and sqrt(4) in Nat
1 in {-1, 1} and [0, 2] in {z in Real^2 | z[1] < z[2]}
{z in Real | z^2 <= 1} = {z in Real | abs(z) <= 1} and {1, 2} = {2, 1}
[1/2] in hull([[0], [1]]) and not [2] in hull([[0], [1]])
convex({z in Real^1 | z[1] > 0}) and not convex({z in Real^1 | z[1] != 0})
(false implies 1/0 = 1) and (true or 1/0 = 1) and not (false and 1/0 = 1) and (false iff 1 > 2)
(forall i in 3..2: false) and not (exists i in 3..2: true)
forall y[1..3] in {-1, 1}: sum(y[i] for i in 1..3) != 0
forall x in Real: exists y in Real: y > x
not (exists y in Real: forall x in Real: y > x)
(exists x in Real: x^2 = 2) and not (exists m in Int: m^2 = 2)
forall x in Real: x != 0 implies x/x = 1
not above_all(0)
(fun x in Real: x^2)(3) = 9 and (fun x in Real: 2*x) = (fun y in Real: y + y)
continuous(fun x in Real: abs(x)) and not differentiable(fun x in Real: abs(x))
differentiable(fun x in Real^2: norm(x)^2) and not differentiable(fun x in Real^2: norm(x))
not continuous(fun x in Real: if x > 3 then 1 else 0)
slope(fun x in Real: x^3, 2) = 12 and slope(fun x in Real: x*abs(x), 0) = 0
slope(fun x in Real: if x > 0 then x^2 + x else x, 0) = 1
""".strip().splitlines()

UNDEFINED = """
0*(1/0) = 0
sqrt(-1) >= 0
log(0) < 0
0^(-2) = 0
0^(-1/2) = 0
(-8)^(1/3) = -2
1/(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) > 0
[1, 2][1 + 2] = 0
[[1, 2], [3, 4]][1 - 1, 1] = 0
inv([[1, 2], [2, 4]]) = 0
min(i for i in 1..0) = 0
max(i for i, j in 1..2 if i + j > 4) = 0
1/0 = 1 or true
root(-1) = 0
exists i in 0..1: 1/(1 - i) = 1
forall x in Real: 1/(x^2 - 2)^2 > 0
(fun x in Real: 1/x)(1) = 1
1 in {z in Real | log(z) = 0}
slope(fun x in Real: abs(x), 0) = 0
slope(fun x in Real: max(x, 1), 1) = 0
slope(fun x in Real: sqrt(abs(x)), 0) = 0
slope(fun x in Real: if x = 0 then 1 else 0, 0) = 0
""".strip().splitlines()


@pytest.mark.parametrize("text", TRUE)
def test_true_statements_are_true_and_their_negations_false(text):
    assert truth(text) is True
    assert truth(f"not ({text})") is False


@pytest.mark.parametrize("text", UNDEFINED)
def test_nothing_undefined_has_a_value(text):
    with pytest.raises(Undefined):
        truth(text)


def test_values_go_in_exactly_and_a_family_keeps_its_first_index():
    assert truth("given x[0..k] in Real show x[0] + x[k] = 5/2", k=2, x=[2, 7, 0.5])
    assert not truth("given x in Real show x = 0.1", x=0.1)
    assert evaluate(claim("show [1, 2]/3 = 0").conclusion.args[0]) == [Fraction(1, 3), Fraction(2, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "exp(1) > 2.71828182845904523536028747135266249775724709369995",
        "exp(1) < 2.71828182845904523536028747135266249775724709369996",
        "exp(10^(-60)) > 1 + 10^(-60)",
        "exp(-1000) > 0 and exp(1000) + 1 > exp(1000)",
        "sqrt(10^80 + 1) > 10^40 and sqrt(10^80 + 1) < 10^40 + 1/(2*10^40)",
        "log(10^50 + 1) > log(10^50)",
    ],
)
def test_differences_far_below_a_floats_precision_are_seen(text):
    assert truth(text) is True


@pytest.mark.parametrize(
    "text",
    [
        "exp(10^(-400)) - 1 - 10^(-400) > 0",
        "forall x in Real: exp(x) >= 2.718*x",
        "continuous(fun x in Real: if x > 0 then x else 0)",
    ],
)
def test_what_cannot_be_told_is_not_guessed(text):
    with pytest.raises(Undecided):
        truth(text)


POSITIVE = st.recursive(
    st.integers(1, 12).map(lambda whole: (str(whole), mpmath.mpf(whole))),
    lambda inner: st.one_of(
        st.builds(lambda a, b: (f"({a[0]} + {b[0]})", a[1] + b[1]), inner, inner),
        st.builds(lambda a, b: (f"({a[0]}*{b[0]})", a[1] * b[1]), inner, inner),
        st.builds(lambda a, b: (f"({a[0]}/{b[0]})", a[1] / b[1]), inner, inner),
        st.builds(lambda a, b: (f"(abs({a[0]} - {b[0]}) + 1)", abs(a[1] - b[1]) + 1), inner, inner),
        inner.map(lambda a: (f"sqrt({a[0]})", mpmath.sqrt(a[1]))),
        inner.map(lambda a: (f"sqrt({a[0]} + sqrt(2))", mpmath.sqrt(a[1] + mpmath.sqrt(2)))),
        inner.map(lambda a: (f"({a[0]}^(1/3))", mpmath.cbrt(a[1]))),
        inner.map(lambda a: (f"exp(1/(1 + {a[0]}))", mpmath.exp(1 / (1 + a[1])))),
        inner.map(lambda a: (f"log(1 + {a[0]})", mpmath.log(1 + a[1]))),
    ),
    max_leaves=5,
)


@settings(max_examples=80, derandomize=True, database=None, deadline=None)
@given(st.data(), st.sampled_from([10, 26, 40]))
def test_exact_numbers_lie_where_high_precision_floats_put_them(data, digits):
    with mpmath.workdps(100):
        text, value = data.draw(POSITIVE)
        scaled = int(mpmath.floor(value * 10**digits))
    assert truth(f"{scaled - 1}/10^{digits} < {text} < {scaled + 2}/10^{digits}")
