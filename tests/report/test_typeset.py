"""Typeset terms, read back as one line in which a fraction is `frac(a, b)` and a power `sup(a, b)`."""

from xml.etree.ElementTree import fromstring

import pytest

from tests.support import CORPUS
from verify.language.files.modules import Loader
from verify.language.tree.obligations import statement_of
from verify.report.page.typeset import formula

GIVEN = "given a, b, c, alpha, w_hat in Real, u, v in Real^n, A in Real^(n, n), x[1..k] in Real^n, S subset Real"


def flat(element):
    parts = [flat(child) for child in element]
    if element.tag in ("mfrac", "msup", "msub", "msubsup", "munderover", "munder", "msqrt", "mover"):
        return f"{element.tag[1:]}({', '.join(parts)})"
    return (element.text or "") + "".join(parts)


def read(term):
    return flat(fromstring(f"<p>{str(formula(term)).replace('<wbr>', '')}</p>"))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("a - (b - c)", "a−(b−c)"),
        ("a - (-b)", "a−(−b)"),
        ("a*(-b)", "a(−b)"),
        ("-a^2", "−sup(a, 2)"),
        ("(-a)^2", "sup((−a), 2)"),
        ("(a^b)^c", "sup((sup(a, b)), c)"),
        ("(a/b)^2", "sup((frac(a, b)), 2)"),
        ("2*3", "2·3"),
        ("2*(1/2)", "2·frac(1, 2)"),
        ("(a + b)/c", "frac(a+b, c)"),
        ("alpha*w_hat", "αover(w, ^)"),
        ("sum(u[i] + 1 for i in 1..n)", "underover(∑, i=1, n)(sub(u, i)+1)"),
        ("sum(u[i] for i in 1..n)*a", "(underover(∑, i=1, n)sub(u, i))a"),
        ("a*sum(u[i] for i in 1..n)*b", "(aunderover(∑, i=1, n)sub(u, i))b"),
        ("sum(u[i] for i in 1..n)^2", "sup((underover(∑, i=1, n)sub(u, i)), 2)"),
        ("x[1][2]^2", "subsup((sub(x, 1)), 2, 2)"),
        ("u^T*inv(A)*v", "sup(u, ⊤)sup(A, −1)v"),
        ("norm(u)*dot(u, v)", "‖u‖⟨u,v⟩"),
        ("grad(a*b, a)*c", "(sub(∇, a)(ab))c"),
        ("psd(A) and not pd(A - eye(n))", "A⪰0and¬(A≻𝐈)"),
        ("eigmax(A) + opnorm(A)*norm(A)", "sub(λ, max)(A)+sub(‖A‖, 2)sub(‖A‖, F)"),
        ("row(A, 1)^T*col(A, 2)", "sub(A, 1,:)sub(A, :,2)"),
        ("row(A, 1) ⊙ u", "subsup(A, 1,:, ⊤)⊙u"),
        ("opnorm(A)^2*inv(sqrtm(A))", "subsup(‖A‖, 2, 2)sup(A, −1/2)"),
        ("det(block([[A, u], [0, a]]))", "det(Au0a)"),
        ("A in {M in Real^(n, n) | pd(M)}", "A∈subsup(𝕊, ++, n)"),
        ("A in {M in Real^(n, n) | pd(A)}", "A∈{M∈sup(ℝ, n×n):A≻0}"),
        ("0 <= a < 1", "0≤a<1"),
        ("not (a in S)", "a∉S"),
        ("(a > 0 or b > 0) and c > 0", "(a>0orb>0)andc>0"),
        ("(forall s, t in S: s < t) implies false", "(∀s,t∈S:s<t)⟹false"),
    ],
)
def test_brackets_stand_where_the_meaning_needs_them(term, expected):
    module = Loader().load_text(f"theorem t {GIVEN} let shown = {term} show true")
    assert read(module.claims[0].scope[-1].value) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("E(X)^2 - E(X^2 | Y)", "sup((𝔼[X]), 2)−𝔼[sup(X, 2)∣Y]"),
        ("Pr(X > a | Y > 0)*Var(X)", "ℙ(X>a∣Y>0)Var(X)"),
        ("independent(X, Y | X*Y) and surely(X > 0)", "X⫫Y∣XYandX>0a.s."),
        ("density(Normal(0, a), 1)", "𝒩(1;0,a)"),
        ("E(t + 1 for t ~ Normal(0, 1))*a", "sub(𝔼, t∼𝒩(0,1))[t+1]a"),
        ("KL(Normal(0, a), Normal(0, 1))", "KL(𝒩(0,a)‖𝒩(0,1))"),
        ("p(z = 1 | x; theta)", "sub(p, θ)(z=1∣x)"),
        ("E(log(p(x, z; theta)) for z ~ q(z))", "sub(𝔼, z∼q(z))[log(sub(p, θ)(x,z))]"),
        ("KL(q(z), p(z | x; theta)) + entropy(q)", "KL(q(z)‖sub(p, θ)(z∣x))+H(q(z))"),
        ("integral(t + 1 for t from 0 to infinity)*a", "(subsup(∫, 0, ∞)(t+1)dt)a"),
        ("integral(t for t in Real)", "sub(∫, ℝ)tdt"),
        ("sum(a^j for j in 1..infinity)", "underover(∑, j=1, ∞)sup(a, j)"),
        ("lim(a^j for j in Nat -> infinity)^2", "sup((under(lim, j→∞)sup(a, j)), 2)"),
    ],
)
def test_chance_and_calculus_are_set_as_in_books(term, expected):
    given = (
        "a in Real, X, Y in Random(Real), p in Density(x in Real, z in 1..k; theta in Real), q in Density(z in 1..k)"
    )
    module = Loader().load_text(f"theorem t given {given} let shown = {term} show true")
    assert read(module.claims[0].scope[-1].value) == expected


def test_every_statement_of_the_corpus_is_well_formed_mathml():
    claims = [claim for name in ("derivations", "traps") for claim in Loader().load(CORPUS / f"{name}.proof").claims]
    assert len(claims) > 100 and all(read(statement_of(claim)) for claim in claims)


def test_a_very_long_formula_is_shown_as_text():
    module = Loader().load_text(f"theorem t given a in Real show {' + '.join(['a'] * 6000)} = 0")
    assert formula(module.claims[0].conclusion).startswith("<code>a + a")
