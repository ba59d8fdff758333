from fractions import Fraction

import pytest

from benchmarks.reach import labels_in
from tests.language.terms.reading import HEADER, assert_error, claim_of, load, value_of
from tests.support import CORPUS
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Op
from verify.language.tree.nodes import same
from verify.language.tree.printing import show, show_entry, show_type


@pytest.mark.parametrize(
    ("written", "meant", "not_meant"),
    [
        ("-x^2", "-(x^2)", "(-x)^2"),
        ("x^y^z", "x^(y^z)", "(x^y)^z"),
        ("x^-y*z", "(x^(-y))*z", "x^(-y*z)"),
        ("x/y*z", "(x/y)*z", "x/(y*z)"),
        ("x/y/z", "(x/y)/z", "x/(y/z)"),
        ("x - y + z", "x + (-y) + z", "x - (y + z)"),
        ("x + y*z", "x + (y*z)", "(x + y)*z"),
        ("2*u[1]^2", "2*((u[1])^2)", "(2*u[1])^2"),
        ("u^T*B*v", "((u^T)*B)*v", "u^T*(B*v)"),
        ("0..n - 1", "0..(n - 1)", "0..n"),
        ("0 <= x < 1", "0 <= x and x < 1", "0 <= x and 0 < 1"),
        ("not x = 1 and y = 1", "(not (x = 1)) and y = 1", "not (x = 1 and y = 1)"),
        ("true or x = 1 and y = 1", "true or (x = 1 and y = 1)", "(true or x = 1) and y = 1"),
        ("true or x = 1 implies y = 1", "(true or x = 1) implies y = 1", "true or (x = 1 implies y = 1)"),
        (
            "true implies false implies x = 1",
            "true implies (false implies x = 1)",
            "(true implies false) implies x = 1",
        ),
        ("true implies false iff x = 1", "(true implies false) iff x = 1", "true implies (false iff x = 1)"),
        (
            "forall a in Real: true iff false",
            "forall a in Real: (true iff false)",
            "(forall a in Real: true) iff false",
        ),
        (
            "not exists a in S: true or false",
            "not (exists a in S: (true or false))",
            "(not exists a in S: true) or false",
        ),
        ("x*if true then y else z + 1", "x*(if true then y else (z + 1))", "x*(if true then y else z) + 1"),
        ("fun x in Real: x + y", "fun a in Real: a + y", "fun y in Real: y + y"),
        ("sum(k for k in 1..k)", "sum(j for j in 1..k)", "sum(k for j in 1..k)"),
        ("sum(k + j for k, j in 1..k)", "sum(a + b for a, b in 1..k)", "sum(a + b for a in 1..k, b in 1..a)"),
        ("forall exp in Real: exp = 1", "forall a in Real: a = 1", "forall a in Int: a = 1"),
        ("‖u − v‖*‖u‖ ≤ ⟨u, v⟩", "norm(u - v)*norm(u) <= dot(u, v)", "norm(u - v)*norm(u) < dot(u, v)"),
        ("2·u·v", "dot(2*u, v)", "2*dot(u, v)"),
        ("x**2 == y ∧ ¬ x ≠ 0 ⇒ u ∉ S", "x^2 = y and not x != 0 implies not u in S", "true"),
        ("∀ a ∈ ℝ: ∃ b ∈ ℕ: a ≥ b ∨ S ⊆ S", "forall a in Real: exists b in Nat: a >= b or S subset S", "true"),
        ("B^-1", "inv(B)", "B^T"),
        ("rising(exp)", "rising(fun a in Real: exp(a))", "rising(abs)"),
        ("rising(sigmoid)", "rising(fun a in Real: sigmoid(a))", "rising(f)"),
    ],
)
def test_what_a_term_means(written, meant, not_meant):
    *_, first, second, third = claim_of(
        f"{HEADER} let r1 = {written} let r2 = {meant} let r3 = {not_meant} show true"
    ).scope
    assert same(first.value, second.value)
    assert not same(first.value, third.value)


@pytest.mark.parametrize(
    ("term", "shape"),
    [
        ("i*c - 2", "Int"),
        ("abs(i) + max(i, c) + i^2 + (if x > 0 then 1 else c)", "Int"),
        ("sum(s[j] for j in 1..k)", "Int"),
        ("4/2", "Real"),
        ("2^(-1)", "Real"),
        ("i + 0.5", "Real"),
        ("min(i, x)", "Real"),
        ("half", "Real"),
        ("A*u", "Real^m"),
        ("A^T*A", "Real^(n, n)"),
        ("w^T*A", "(Real^n)^T"),
        ("w^T*A*u", "Real"),
        ("w*u^T", "Real^(m, n)"),
        ("(u^T)^T + 0", "Real^n"),
        ("B^2 + eye(n) + inv(B)", "Real^(n, n)"),
        ("p[i]", "Real^n"),
        ("p[i][1]", "Real"),
        ("[x, 1]", "Real^2"),
        ("[[1, 2, 3], [4, 5, 6]]", "Real^(2, 3)"),
        ("[[1, 2, 3], [4, 5, 6]][1]", "Real^3"),
        ("[u, v, 0]", "family [1..3] of Real^n"),
        ("[x*u for j in 0..c]", "family [0..c] of Real^n"),
        ("grad(trace(A^T*A), A)", "Real^(m, n)"),
        ("grad(norm(p[i]), p[i])", "Real^n"),
        ("hull(p)", "subset of Real^n"),
        ("hull([[1, 2, 3], [4, 5, 6]])", "subset of Real^3"),
        ("fun a in Real^n: A*a", "Real^n -> Real^m"),
        ("(fun a, b in Real: a*b)(1, 2)", "Real"),
        ("if x > 0 then 0 else u", "Real^n"),
        ("ones(n + 1 - 1) + u", "Real^(n + 1 - 1)"),
    ],
)
def test_shapes(term, shape):
    assert show_type(value_of(term).type) == shape


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("sigmoid(u^T §+ x) = 1", "`u^T` is a row (Real^n)^T and `x` is a real number"),
        ("u §+ w = 0", "`u` is a vector in Real^n and `w` is a vector in Real^m"),
        ("u §= 1", "one shape"),
        ("u §= u^T", "`^T`"),
        ("u§*v = 0", "dot(u, v)"),
        ("A§*w = 0", "Real^(m, n) and `w` is a vector in Real^m"),
        ("p§*u = 0", "not a matrix"),
        ("[u, v]§*u = 0", "not a matrix"),
        ("x§/u = 0", "only a number can divide"),
        ("u §<= v", "compares numbers"),
        ("(x = 1) §= true", "`iff`"),
        ("§u^2 = 0", "norm(u)^2"),
        ("B^§x = B", "whole power"),
        ("x^§T = 1", "power"),
        ("trace(§A) = 0", "square"),
        ("§norm(x) = 0", "abs"),
        ("§dot(x, y) = 0", "a*b"),
        ("§norm(p) = 0", "x[i]"),
        ("exp(§A) = 0", "two meanings"),
        ("u[§x] = 0", "integer"),
        ("u[§n/2] = 0", "integer"),
        ("§A[1] = u", "A[i, j]"),
        ("sum(1 for j in 1..§x) = 0", "integer"),
        ("sum(1 for a in §S) = 0", "range"),
        ("sum(§ones(j) for j in 1..k) = 0", "changes with `j`"),
        ("sum(j for j in 1..k) = §j", "not declared"),
        ("w §in S", "Real^m"),
        ("S §in S", "`subset`"),
        ("grad(x, §2*x) = 0", "variable"),
        ("grad(x, §c) = 0", "real variable"),
        ("grad(§u, x) = 0", "real number"),
        ("§2(x + 1) = 0", "2*(…)"),
        ("f(x, §y) = 0", "too many"),
        ("§sigmoid(x, y) = 0", "sigmoid(z)"),
        ("u in hull(§A)", "not a matrix"),
        ("squared(§0) = 0", "size `d`"),
        ("last(§u) = 0", "family [0..n]"),
        ("§nrom(u) = 0", "`norm`"),
        ("§sigmod(x) = 0", "`sigmoid`"),
        ("§xy = 0", "`x*y`"),
        ("f = fun §a in Nat: a", "everywhere"),
        ("forall a, §a in Real: true", "repeated"),
        ("§x + 1", "a statement is needed"),
        ("(m = n or u §= w)", "first assume"),
        ("(u §= w and m = n)", "first assume"),
        ("(m = n iff u §= w)", "first assume"),
        ("(m <= n implies u §= w)", "first assume"),
        ("((exists m in Nat: m = n) implies u §= w)", "first assume"),
    ],
)
def test_errors(statement, words):
    assert_error(f"{HEADER}  show {statement}", words)


@pytest.mark.parametrize(
    "lines",
    [
        "assume m = n show u = w",
        "assume m <= n and n < m + 1 show u = w",
        "assume m = k assume k = n show u = w",
        "show m = n implies u = w",
        "show m != n or u = w",
        "show (if m = n then dot(u, w) else 0) = 0",
        "let l = 2*n given a in Real^l show a = ones(n + n)",
        "show ones((n + 1)^2) = ones(n*n + 2*n + 1)",
    ],
)
def test_sizes_that_are_equal_by_what_stands_before(lines):
    assert not load(HEADER + lines).errors


def test_numbers_are_exact():
    assert value_of("0.1").number == Fraction(1, 10)


def test_zero_takes_the_shape_of_its_place():
    assert [arg.op for arg in value_of("0 = A").args] == [Op.ZERO, Op.SYMBOL]
    assert value_of("(fun a in Real^n: a)(0)").args[1].op is Op.ZERO
    assert value_of("0 in S").args[0].op is Op.ZERO


def test_a_number_to_the_t_is_a_power_and_a_vector_is_transposed():
    claim = claim_of("theorem t given x in Real, u in Real^T show x^T = u^T*u")
    power, product = claim.conclusion.args
    assert (power.op, product.args[0].op) == (Op.POWER, Op.TRANSPOSE)


@pytest.mark.parametrize(
    ("call", "sizes"),
    [("hull(p)", ["c = k", "d = n"]), ("last([x for j in 0..c + 2])", ["t = c + 2"]), ("last([5, 6, 7])", ["t = 2"])],
)
def test_inferred_sizes(call, sizes):
    expr = value_of(call)
    pairs = zip(expr.definition.binders, expr.args, strict=True)
    assert [f"{binder.symbol.name} = {show(arg)}" for binder, arg in pairs if binder.implicit] == sizes


def test_a_size_is_solved_for():
    claim = claim_of("define tail(a in Real^(d + 1)) = ones(d) theorem t given u in Real^n show tail(u) = ones(n - 1)")
    assert show(claim.conclusion.args[0].args[0]) == "n - 1"


def test_a_size_comes_from_the_place_of_a_call():
    assert show(value_of("u in ball(1)").args[1].args[0]) == "n"
    assert_error(f"{HEADER} show flat(§squared)", "needs its argument")


def test_undeclared_sizes_come_first_and_start_at_one():
    claim = claim_of("theorem t given k in Nat, A in Real^(m, k) show n > 0 and sum(j for j in 1..n) > 0")
    assert [(entry.symbol.name, entry.implicit) for entry in claim.scope] == [
        ("m", True), ("n", True), ("k", False), ("A", False)
    ]  # fmt: skip
    assert [entry.domain.args[0].number for entry in claim.scope[:3]] == [1, 1, 0]


@pytest.mark.parametrize(
    ("binder", "premise"),
    [
        ("a in Real^n", None),
        ("a in Int", None),
        ("a in Nat", "a in Nat"),
        ("a[0..k] in {-1, 1}", "forall i in 0..k: a[i] in {-1, 1}"),
        ("a in {0, 1}^k", "forall i in 1..k: a[i] in {0, 1}"),
        ("a[1..k] in S", "forall i in 1..k: a[i] in S"),
        ("a subset S", "a subset S"),
    ],
)
def test_premises(binder, premise):
    entry = claim_of(f"{HEADER} given {binder} show true").scope[-1]
    assert (entry.premise and show(entry.premise)) == premise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("theorem t given x in Real given §x in Real show true", "repeated"),
        ("theorem t given x in Real let §x = 1 show true", "repeated"),
        ("theorem t assume h: true §assume h: true show true", "repeated"),
        ("theorem t given x in Real^n, §n in Nat show true", "already a size"),
        ("theorem t given n in Real, x in Real^§n show true", "integer"),
        ("theorem t assume §x > 0 given x in Real show true", "not declared"),
        ("theorem t show (forall n in Nat: sum(1 for i in 1..n) = n) and §n > 0", "not declared"),
        ("theorem t given f : §Nat -> Real show true", "family"),
        ("define f(k in Int) = k theorem t show f(§1/2) = 1", "integer"),
        ("define I(k in Nat) = 1..k theorem t given m in Int show sum(1 for j in §I(m)) >= 0", "range"),
    ],
)
def test_errors_in_headers(text, words):
    assert_error(text, words)


def test_each_need_sees_only_what_stands_before_it():
    claim = claim_of("theorem t given x in Real let r = 1/x assume x > 0 show log(x) = r")
    needs = [(show(need.term), [show_entry(e) for e in need.scope if isinstance(e, Fact)]) for need in claim.needs]
    assert needs == [("1/x", []), ("x > 0", []), ("log(x) = r", ["x > 0"])]


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.proof")), ids=lambda path: path.name)
def test_the_corpus_has_errors_exactly_where_it_says(path):
    text = path.read_text(encoding="utf-8")
    expected = [name for name, label in labels_in(text).items() if label != "error"]
    module = load(text)
    assert [claim.name for claim in module.claims] == expected
    assert len(module.errors) == len(labels_in(text)) - len(expected)
