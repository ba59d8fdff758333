"""Unknown densities: what must not be proved, what is not read, the axiom, and the densities of counterexamples."""

import re
from pathlib import Path
from random import Random

import pytest

from tests.support import check_text, verdicts
from verify import prove, refute
from verify.fuel import ENDLESS, Fuel
from verify.language.files.modules import Loader
from verify.language.tree.expressions import Binder, Density
from verify.refute.describe_densities import density_text
from verify.refute.evaluation import densities
from verify.refute.evaluation.evaluator import Evaluator, imported
from verify.refute.evaluation.values import Environment

TRAPS = Loader().load(Path(__file__).with_name("traps.proof")).claims


def read(text):
    module = Loader().load_text(text)
    assert module.errors == ()
    return module.claims[-1]


@pytest.mark.parametrize("claim", TRAPS, ids=lambda claim: claim.name)
def test_the_prover_alone_does_not_prove_a_trap(claim):
    prover, last = prove.Prover(claim), claim.proof.steps[0].reason if claim.proof else claim.unaided
    assert not all(prover.attempt(check, Fuel(0.12), "full").proved for check in (*claim.needs, last))


@pytest.mark.parametrize(
    ("term", "complaint"),
    [
        ("p(y)", "`y` is no variable of"),
        ("p(x + x)", "says which variable it is"),
        ("p(x | x)", "both sides of the bar"),
        ("p(x, x)", "is repeated"),
        ("p(x; y)", "does not take these arguments"),
        ("q(x)", "does not take these arguments"),
        ("q(x; phi, theta)", "is not the parameter in this place"),
        ("E(y for z ~ p(x | z))", "is no distribution of `z`"),
        ("E(y for z ~ p(x, z))", "is no distribution of `z`"),
        ("E(y for z ~ p(z = 1))", "not of one value"),
        ("E(y for x, z ~ p(x | z)*p(z | x))", "go in a circle"),
        ("E(y for x ~ p(x)*p(x))", "is no distribution of"),
        ("E(y for x ~ 2*p(x))", "each factor of a distribution is a density"),
        ("E(y for x ~ q(x; x, phi))", "go in a circle"),
        ("KL(p(x, z), p(x))", "name the same variables"),
        ("KL(p(x), p(z))", "is no distribution of"),
        ("KL(p(z), Normal(0, 1))", "one kind of value"),
        ("entropy(q)", "needs its parameters"),
    ],
)
def test_a_misuse_is_an_error_that_names_it(term, complaint):
    given = "p in Density(x in Real, z in 1..k), q in Density(x in Real; theta, phi in Real), y in Real"
    [error] = Loader().load_text(f"theorem t given {given} show {term} > 0").errors
    assert complaint in error.message


SCORE = "E(grad(log(p(x; t)), t) for x ~ p(x; t))"
FAMILY = "given p in Density(x in Real; t in Real)"


def test_the_axiom_is_named_and_passes_to_whatever_cites_it():
    results = check_text(f"""
        theorem score {FAMILY} show {SCORE} = 0 proof have {SCORE} = 0 by interchange qed
        theorem later {FAMILY} show {SCORE} = 0 proof have 1 = 1 by interchange qed
        theorem doubled {FAMILY} show 2*{SCORE} = 0 proof have {SCORE} = 0 by score(p, x, t) qed
        theorem open given a in Real show a = a proof sorry qed
        theorem on_both {FAMILY} show {SCORE} = 0 proof have {SCORE} = 0 by interchange, open qed
    """)
    assert not results.errors
    for name in ("score", "later", "doubled"):
        assert (results[name].verdict, results[name].axioms) == ("conditional", ("interchange",))
    assert (results["on_both"].verdict, results["on_both"].axioms) == ("unknown", ())


def test_the_axiom_does_not_pass_a_true_claim_as_refuted():
    source = "refute t given a in Real show a = a counterexample a = 1 proof have 1 = 1 by interchange qed"
    assert verdicts(source) == {"t": "unknown"}


def test_without_the_axiom_a_note_names_it():
    claim = check_text(f"theorem t {FAMILY} show grad(integral(p(x; t) for x in Real), t) = 0", timeout=0.1)["t"]
    assert claim.verdict == "unknown" and any("`by interchange`" in note for note in claim.notes)


def test_a_label_of_that_name_is_no_axiom():
    source = "theorem t given a in Real assume interchange: a > 1 show a > 0 proof have a > 0 by interchange qed"
    assert verdicts(source) == {"t": "proved"}


def test_what_is_taken_to_exist_is_listed():
    claim = check_text("theorem t given p, q in Density(x in Real) show KL(p(x), q(x)) >= 0")["t"]
    assert (claim.verdict, claim.taken_to_exist) == ("proved", ("KL(p(x), q(x))",))


def drawn(claim, seed, **values):
    at, env = Evaluator(Fuel(ENDLESS)), Environment({})
    for symbol in (entry.symbol for entry in claim.scope if isinstance(entry, Binder)):
        is_a_density = isinstance(symbol.type, Density)
        env.values[symbol] = (
            densities.drawn(at, symbol.type, env, Random(seed))
            if is_a_density
            else imported(at, values[symbol.name], symbol.type, env)
        )
    return at, env


MIXED = "p in Density(x in Real^2, z in 0..2; t in Real, c in 1..2)"
POINT = {"x": [1, -2], "z": 1, "t": 2, "c": 2}


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_density_obeys_the_sum_and_product_rules(seed):
    claim = read(f"""theorem t given {MIXED}
        show integral(p(x, z; t, c) for x in Real^2) = p(z; t, c) and sum(p(z; t, c) for z in 0..2) = 1
          and sum(p(x, z; t, c) for z in 0..2) = p(x; t, c) and p(z | x; t, c)*p(x; t, c) = p(x, z; t, c) > 0""")
    at, env = drawn(claim, seed, **POINT)
    assert at.value(claim.conclusion, env) is True


@pytest.mark.parametrize("seed", range(12))
def test_the_formula_that_is_shown_is_the_density(seed):
    claim = read(f"theorem t given {MIXED} show p(x, z; t, c) > 0")
    at, env = drawn(claim, seed, **POINT)
    symbol, held = next(iter(env.values.items()))
    body = re.sub(r"^fun .*?: ", "", density_text(held, symbol.type)[0])
    shown = read(f"theorem t let x = [1, -2] let z = 1 let t = 2 let c = 2 show {body} > 0")
    assert at.same(refute.evaluate(shown.conclusion.args[0]), at.value(claim.conclusion.args[0], env))


def test_a_table_is_the_smallest():
    claim = check_text("theorem t given p in Density(x in 1..m, z in 1..k) show p(x | z) = p(x)")["t"]
    assert (claim.counterexample.values["m"], claim.counterexample.values["k"]) == ("2", "2")
    assert sorted(mass for row in claim.counterexample.values["p"] for mass in row) == ["1/5", "1/5", "1/5", "2/5"]


ASYMMETRY = "refute t given p, q in Density(x in 1..k, y in {0, 1}) show KL(p, q) = KL(q, p) counterexample"


@pytest.mark.parametrize(
    ("tables", "verdict"),
    [
        ("p = [[1/2, 1/2]], q = [[1/4, 3/4]]", "refuted"),
        ("p = [[1/2, 1/2]], q = p", "flawed"),
        ("p = [[1/2, 1/2]], q = [[1/4, 1/4]]", "flawed"),
        ("p = [[1/2, 1/2]], q = [[0, 1]]", "flawed"),
    ],
)
def test_the_authors_table_is_judged(tables, verdict):
    assert verdicts(f"{ASYMMETRY} {tables}", timeout=0.3) == {"t": verdict}


@pytest.mark.parametrize(
    ("table", "complaint"),
    [("[1/2, 1/2]", "each value of `y`"), ("[[[1], [1]]]", "a mass is a number"), ("[[1/3, 1/3, 1/3]]", "must be")],
)
def test_a_table_of_another_shape_is_an_error(table, complaint):
    [error] = Loader().load_text(f"{ASYMMETRY} p = {table}").errors
    assert complaint in error.message


@pytest.mark.parametrize(
    ("smooth", "is_enough"), [("p(x = u | y)", True), ("log(p(x = u | y))", True), ("p(y | x = u)", False)]
)
def test_a_gradient_in_a_variable_needs_that_marginal_differentiable(smooth, is_enough):
    claim = read(f"""theorem t given p in Density(x in Real^n, y in 1..k)
        assume differentiable(fun u in Real^n: {smooth}) show grad(log(p(x, y)), x) = grad(log(p(x | y)), x)""")
    prover = prove.Prover(claim)
    assert all(prover.attempt(check, Fuel(0.2), "full").proved for check in (*claim.needs, claim.unaided)) is is_enough
