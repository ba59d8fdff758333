import pytest

from tests.language.terms.reading import HEADER, assert_error, load


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("2§x = 1", "write `2*x`"),
        ("x §y = 1", "write `x*y`"),
        ("A in Real^(m §x n)", "`Real^(m, n)`"),
        ("§relu(x) <= 1", "not built in"),
        ("forall t in §[0, x]: t >= 0", "`{t in Real | 0 <= t <= x}`"),
        ("x§² = 1", "write `^2`"),
        ("u§ᵀ*v = 1", "write `^T`"),
        ("u§₁ = 1", "write `[1]`"),
        ("x = §(1", "add `)`"),
        ("x = §[1)", "add `]`"),
        ("x = 1§)", "closes nothing"),
        ("x §=", "expected a term"),
        ("x + §* 2 = 1", "expected a term"),
        ("§|x| = 1", "abs(x)"),
        ("§||u|| = 1", "norm(v)"),
        ("§forall a: a = a", "needs a set"),
        ("§forall a in Real a = a", "forall x in S: P"),
        ("if x > 0 §then y = 1", "else"),
        ("x §!= y != z", "does not chain"),
        ("x < y §!= z", "does not chain"),
        ("true iff true §iff true", "does not chain"),
        ("x = 1 §=> y = 1", "`implies`"),
        ("x = 1 §-> y = 1", "`implies`"),
        ("x = 1§, y = 1", "`and`"),
        ("x = §1e-3", "1*10^(-3)"),
        ("x = 1§，", "write `,`"),
        ("x = §\x07", "U+0007"),
        ("x = §$y", "never closed"),
        ("x in {§}", "empty set"),
        ("u in {§u + v | true}", "{z in Real^n | P}"),
        ("u = [x for j in 1..n if §j > 1]", "no filter"),
        ("x = §norm(x for j in 1..n)", "take `for`"),
        ("true §show true", "one `show`"),
        ("true §proof have true", "add `qed`"),
        ("true §have true", "outside a proof"),
        ("true proof §hvae true qed", "`have`"),
        ("true proof §show true qed", "`have`"),
        ("true proof §(x) = x qed", "`have`"),
        ("true proof have x = x\n §so y = y qed", "write `have`"),
        ("true proof have x = x\n §end", "write `qed`"),
        ("B §is symmetric", "as a formula"),
        ("§for all t in Real: t = t", "`forall x in S: P`"),
        ("sum(u[j] for j in §range(n)) = 0", "`1..n`"),
        ("true proof have x = x by §algebra qed", "need no `by`"),
        ("true proof §obtain a in Real a = 1 qed", "such that"),
        ("true proof let g§(a) = 1 qed", "fun"),
        ("true proof induct c §start proof qed step proof qed qed", "`base`"),
        ("true §counterexample x = 1", "refute t"),
    ],
)
def test_error_in_a_statement(statement, words):
    assert_error(f"{HEADER}  show {statement}", words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("§theorm a show true", "`theorem`"),
        ("theorem a§: show true", "no `:`"),
        ("theorem a given §x show true", "x in Real"),
        ("theorem a given x §: Real show true", "x in Real"),
        ("theorem a given §case in Real show true", "reserved"),
        ("theorem a given x in Real §y in Real show true", "`,`"),
        ("theorem a given x in ℝ§ⁿ show true", "`^n`"),
        ("theorem a\n  given x in Real\n  §asume x > 0\n  show true", "`assume`"),
        ("§theorem a given x in Real", "no `show`"),
        ("§axiom a show true proof qed", "theorem a"),
        ("§refute a show false proof qed", "counterexample"),
        ("define f(x in Real) §x", "`=`"),
        ("§use", "name of a file"),
    ],
)
def test_error_in_a_declaration(text, words):
    assert_error(text, words)


def test_an_error_spoils_only_its_own_claim():
    module = load("theorem a show true\ntheorem b show (((1 ?\ntheorem c show zz\ntheorem d show true")
    assert [claim.name for claim in module.claims] == ["a", "d"]
    assert [error.span.line for error in module.errors] == [2, 3]


def test_words_that_are_keywords_in_one_place_are_names_elsewhere():
    module = load("theorem a given base, step, that, only, lambda in Real show base + step = that + only + lambda")
    assert not module.errors


@pytest.mark.parametrize(
    ("start", "ours"), [("lemma b show true", "theorem"), ("Theorem b show true", "theorem"), ("def f = 1", "define")]
)
def test_a_statement_that_starts_with_another_word_spares_the_claim_above(start, ours):
    text = f"theorem a given claim in Real show 0 <=\n  claim * claim\n§{start}"
    assert_error(text, f"write `{ours}`")
    assert [claim.name for claim in load(text.replace("§", "")).claims] == ["a"]
