import pytest

from tests.language.terms.reading import claim_of, load
from verify.language.syntax import parser
from verify.language.tree.expressions import Op
from verify.language.tree.printing import show

START = "theorem t given x in Real, u in Real^n show "


def depth(expr):
    return 1 + max(map(depth, expr.args), default=0)


def evaluate(expr):
    if expr.op is Op.NUMBER:
        return expr.number
    left, right = map(evaluate, expr.args)
    return left * right if expr.op is Op.MULTIPLY else left / right


def chain(pattern, length):
    return " ".join(pattern.format(last=number, next=number + 1) for number in range(length))


@pytest.mark.parametrize(
    "statement",
    [
        " + ".join(["x"] * 5000) + " = 0",
        "*".join(["x"] * 5000) + "*u = 0",
        " or ".join(["x > 0"] * 2000),
        " <= ".join(["x"] * 2000),
        "x = max(" + ", ".join(["x"] * 2000) + ")",
    ],
    ids=["sum", "product", "or", "chain", "max"],
)
def test_long_terms_stay_shallow(statement):
    assert depth(claim_of(START + statement).conclusion) < 200


@pytest.mark.parametrize("length", [64, 65, 66, 128, 129, 500])
def test_grouping_a_long_product_keeps_its_value(length):
    text, expected = "1", claim_of(START + "1 = 1").conclusion.args[0].number
    for factor in range(2, length + 1):
        divides = factor % 3 != 1
        text += f"{'/' if divides else '*'}{factor}"
        expected = expected / factor if divides else expected * factor
    assert evaluate(claim_of(f"{START}{text} = 0").conclusion.args[0]) == expected


@pytest.mark.parametrize(
    "statement",
    [
        "(" * 50_000 + "x" + ")" * 50_000 + " = 0",
        "-" * 5000 + "x = 0",
        "x" + "^x" * 5000 + " = 0",
        " implies ".join(["x > 0"] * 5000),
        "forall " + chain("a{next},", 5000) + " b in Real: true",
        "x = " + "9" * 5000,
        "true " + "proof have true " * 500 + "qed " * 500,
        "true proof " + "have true " * 6000 + "qed",
    ],
    ids=["brackets", "signs", "powers", "implies", "binders", "digits", "proofs", "facts"],
)
def test_past_a_limit_the_claim_alone_is_refused(statement):
    module = load(f"{START}{statement}\ntheorem other show true")
    (error,) = module.errors
    assert "limit" in error.message
    assert [claim.name for claim in module.claims] == ["other"]


@pytest.mark.parametrize("limit", ["MAX_FILE_TOKENS", "MAX_STATEMENT_TOKENS"])
def test_too_many_tokens(monkeypatch, limit):
    monkeypatch.setattr(parser, limit, 10)
    (error,) = load(START + "x = x").errors
    assert "more than 10 words" in error.message


def test_nesting_within_the_limit_is_read():
    statement = "abs(" * 195 + "x" + ")" * 195 + " = 0"
    assert show(claim_of(START + statement).conclusion) == statement


def test_huge_numbers_are_never_worked_out():
    claim = claim_of("theorem t given u in Real^1000000000 show u[1] = 9^9^9^9")
    assert show(claim.conclusion) == "u[1] = 9^(9^(9^9))"


@pytest.mark.parametrize(
    "text",
    [
        "theorem t given k0 in Nat " + chain("let k{next} = k{last}*k{last} + k{last}", 100)
        + " show ones(k100) = ones(k99)",
        "define f0(k in Nat) = k " + chain("define f{next}(k in Nat) = f{last}(f{last}(k))", 60)
        + " theorem t show ones(f60(1)) = ones(f59(2))",
        "define f0(k in Nat) = ones(k) " + chain("define f{next}(k in Nat) = f{last}(k + k)", 60)
        + " theorem t show f60(1) = f59(1)",
        "theorem t given a, b, c, d, e, f in Nat show ones((a + b + c + d + e + f)^400) = ones(a)",
    ],
    ids=["lets", "nested-calls", "doubling-sizes", "power"],
)  # fmt: skip
def test_sizes_that_unfold_exponentially_get_a_short_answer(text):
    (error,) = load(text).errors
    assert "one shape" in error.message
    assert len(error.message) < 2000
