import pytest

from tests.language.terms.reading import assert_error, claim_of, obligations, sequents
from verify.language.tree.claims import Need
from verify.language.tree.obligations import checks, cited, statement_of
from verify.language.tree.printing import show, show_entry
from verify.language.tree.substitute import free_symbols, unfold

DEFINITIONS = """
define positive = {z in Real | z > 0}
define bounded(S subset Real^n, r in Real) = forall z in S: norm(z) <= r
define doubles(S subset Real) = {z in S | exists h in Real: z = 2*h}
theorem lemma given u, v in Real^n assume u = v show forall c in Real: c*u = c*v
refute wrong show false
"""


def proving(goal, steps, given="x in Real"):
    return f"{DEFINITIONS}theorem t given {given} show {goal} proof {steps} qed"


@pytest.mark.parametrize(
    ("goal", "steps", "expected"),
    [
        ("x = 1", "have h: x > 0", ["have:  |- x > 0", "qed: h: x > 0 |- x = 1"]),
        (
            "x = 1",
            "have x > 0 proof let y = x have y > 1 qed",
            ["have: let y = x |- y > 1", "qed: let y = x; y > 1 |- x > 0", "qed: x > 0 |- x = 1"],
        ),
        (
            "true",
            "calc h: x = 1 < 2 <= 3",
            [
                "link:  |- x = 1",
                "link: x = 1 |- 1 < 2",
                "link: x = 1; 1 < 2 |- 2 <= 3",
                "qed: x = 1; 1 < 2; 2 <= 3; h: x < 3 |- true",
            ],
        ),
        (
            "true",
            "obtain k in Nat such that h: k > x",
            ["obtain:  |- exists k in Nat: k > x", "qed: k in Nat; h: k > x |- true"],
        ),
        ("forall a in Nat: a > x", "fix b in Int", ["qed: b in Nat |- b > x"]),
        ("forall a, b in 1..3: a = b", "fix b, a", ["qed: b in 1..3; a in 1..3 |- b = a"]),
        ("bounded({[x]}, 2)", "fix p in {[x]}", ["qed: p in {[x]} |- norm(p) <= 2"]),
        ("{x} subset positive", "fix a in {x}", ["qed: a in {x} |- a in positive"]),
        ("x > 1 implies x > 0", "assume h: x > 1", ["qed: h: x > 1 |- x > 0"]),
        ("x > 1 implies x > 0", "assume x > 5", ["have: x > 1 |- x > 5", "qed: x > 1; x > 5 |- x > 0"]),
        ("0 < x < 1 implies false", "assume 0 < x assume x < 1", ["qed: 0 < x; x < 1 |- false"]),
        ("0 < x implies x < 1 implies false", "assume 0 < x < 1", ["qed: 0 < x and x < 1 |- false"]),
        ("not x > 1", "assume x > 1", ["qed: x > 1 |- false"]),
        ("x != 1", "assume x = 1", ["qed: x = 1 |- false"]),
        (
            "exists a in Nat, b in Real: a < b",
            "take a = 1, b = x",
            ["take: let a = 1 |- a in Nat", "qed: let a = 1; let b = x |- a < b"],
        ),
        ("x in doubles(positive)", "take h = x/2", ["qed: let h = x/2 |- x in positive and x = 2*h"]),
        (
            "x > 0",
            "suppose x <= 0 contradiction",
            ["suppose: not (x > 0) |- x <= 0", "contradiction: not (x > 0); x <= 0 |- false"],
        ),
        (
            "x != 0",
            "case a: x > 0 proof qed case x < 0 proof sorry qed",
            ["cases:  |- x > 0 or x < 0", "qed: a: x > 0 |- x != 0", "sorry: x < 0 |- x != 0"],
        ),
        ("x = 1", "sorry have true", ["sorry:  |- x = 1", "have:  |- true", "qed: true |- x = 1"]),
        (
            "true",
            "have a: x > 0 have x > 1 have x > 2 by only a",
            [
                "have:  |- x > 0",
                "have: a: x > 0 |- x > 1",
                "have: a: x > 0 |- x > 2",
                "qed: a: x > 0; x > 1; x > 2 |- true",
            ],
        ),
        (
            "forall k in Nat: k > x",
            "induct k base proof qed step ih: proof qed",
            ["qed:  |- 0 > x", "qed: k in Nat; ih: k > x |- k + 1 > x"],
        ),
    ],
)
def test_what_each_step_asks(goal, steps, expected):
    found = [
        line.replace("x in Real; ", "").replace(": x in Real |-", ":  |-") for line in sequents(proving(goal, steps))
    ]
    assert found == expected


@pytest.mark.parametrize(
    ("goal", "steps", "words"),
    [
        ("true", "have true proof let y = 1 qed have §y = 1", "not declared"),
        ("true", "have true proof obtain y in Real such that y = 1 qed have §y = 1", "not declared"),
        ("true", "have forall y in Real: true proof fix y in Real qed have §y = 1", "not declared"),
        ("true", "have true proof obtain k in Nat such that true qed have sum(1 for i in 1..§k) = 1", "not declared"),
        ("true", "have true proof have h: true qed have true by §h", "no label"),
        ("true", "have h: false by §h", "no label"),
        ("true", "have h: false proof have false by §h qed", "no label"),
        ("true", "obtain y in Real such that y = 1 by lemma([§y])", "not declared"),
        ("true", "case h: x > 0 proof qed case x <= 0 proof have true by §h qed", "no label"),
        ("true", "case x > 0 proof qed §have true", "only `qed`"),
        ("true", "contradiction §have true", "only `qed`"),
        ("true", "have true by §t", "itself"),
        ("true", "have true by §wrong", "`refute`"),
        ("true", "have true by §lema", "`lemma`"),
        ("true", "have true by §positive", "definition"),
        ("true", "have true by lemma([x], §[1, 2])", "Real^1"),
        ("true", "have true by lemma([x], [x], 1, §2)", "`u, v, c`"),
        ("true", "calc x < 1 = 1 §> 0", "two ends"),
        ("true", "calc x != 1 §!= 2", "two ends"),
        ("true", "calc x <= 1 §!= 2", "two ends"),
        ("true", "calc x != 1 §< 2", "two ends"),
        ("x = 1", "fix §y in Real", "`forall`"),
        ("x = 1", "§assume x = 1", "`implies`"),
        ("forall y in Real: true", "take §y = 1", "`fix`"),
        ("x > 0 implies forall y in Real: true", "fix §y in Real", "`assume`"),
        ("x > 0 and forall y in Real: true", "fix §y in Real", "`have"),
        ("forall y in Real: y > 0", "fix §y in positive", "fix y in Real"),
        ("forall y in Real: y > 0", "fix §y in Int", "fix y in Real"),
        ("forall y in 1..5: y > 0", "fix §y in 1..4", "fix y in 1..5"),
        ("forall y in Real^2: true", "fix §y in Real^3", "fix y in Real^2"),
        ("exists m in Int: 2*m = 1", "take m = §1/2", "integer"),
        ("exists a, b in Real: a < b", "take §b = 1, a = 0", "order"),
        ("x in {m in Int | exists h in Real: m = h}", "take §h = x", "`exists`"),
        ("x > 0", "induct §x base proof qed step proof qed", "Nat"),
        ("forall k in Int: k > 0", "induct §k base proof qed step proof qed", "Nat"),
        ("forall k in Nat: k > 0", "induct k base proof have true by §ih qed step ih: proof qed", "no label"),
    ],
)
def test_errors(goal, steps, words):
    assert_error(proving(goal, steps), words)


@pytest.mark.parametrize(
    ("links", "ends"), [("= 1 = 2", "="), ("= 1 >= 2", ">="), ("> 1 >= 2", ">"), ("= 1 != 3 = 2", "!=")]
)
def test_the_two_ends_of_a_calc(links, ends):
    assert show_entry(obligations(proving("true", f"calc x {links}"))[-1].scope[-1]) == f"x {ends} 2"


def test_a_fixed_name_is_not_the_outer_one():
    (qed,) = obligations(proving("forall y in Real: y = x", "fix x in Real"))
    inner, outer = (side.symbol for side in qed.statement.args)
    assert [entry.symbol for entry in qed.scope] == [outer, inner]
    assert inner is not outer


def test_induction_generalises_what_depends_on_its_variable():
    text = """
    theorem t
      given x in Real, a in Real^k, j in 1..k
      let s = a[j] + x
      assume free: x > 0
      assume tied: s > 0
      show s > -1
    proof induct k base proof have true by tied qed step ih: proof have true by tied, ih(ones(k), k) qed qed
    """
    _, base, _, step = sequents(text)
    assert base == "qed: x in Real; free: x > 0; a in Real^1; j in 1..1; let s = a[j] + x; tied: s > 0; true |- s > -1"
    assert "; ih: forall a in Real^k: forall j in 1..k: s > 0 implies s > -1; a in Real^(k + 1); j in 1..k + 1;" in step
    for obligation in obligations(text):
        declared = {getattr(entry, "symbol", entry) for entry in obligation.scope}
        facts = [entry.statement for entry in obligation.scope if hasattr(entry, "statement")]
        used = free_symbols(obligation.statement, *facts)
        assert {symbol for symbol in used if symbol.value is None} <= declared
        assert all(hint.source in obligation.scope for hint in obligation.hints)


def test_hints_give_values_to_leading_variables_and_sizes():
    text = proving(
        "bounded(S, 1) implies true",
        "assume b: bounded(S, 1) have true by lemma(p, 0, 3), b(0)",
        "S subset Real^d, p in S",
    )
    first, second = obligations(text)[0].hints
    assert [f"{symbol.name} = {show(value)}" for symbol, value in first.values] == ["n = d", "u = p", "v = 0", "c = 3"]
    ((symbol, value),) = second.values
    assert symbol is second.source.statement.definition.body.binder.symbol
    assert show(value.type.high) == "d"
    assert [claim.name for claim in cited(claim_of(text))] == ["lemma"]


def test_checks_come_in_the_order_of_the_source():
    steps = "let r = 1/x have r > 0 proof have log(x) > 0 qed calc x + 1 = x + 2 = x + 3 by lemma([sqrt(x)])"
    found = [
        f"need {show(check.term)}" if isinstance(check, Need) else check.role
        for check in checks(claim_of(proving("x = 1", steps)))
    ]
    assert found == [
        *("need x = 1", "need 1/x", "need r > 0", "need log(x) > 0", "have", "qed"),
        *("need x + 1", "need x + 2", "link", "need x + 3", "need [sqrt(x)]", "link", "qed"),
    ]


def test_the_statement_of_a_claim():
    claim = claim_of("theorem t given k in Nat assume k > 1 given x in Real show x < k")
    assert show(statement_of(claim)) == "forall k in Nat: k > 1 implies forall x in Real: x < k"


def test_an_argument_that_repeats_a_variable_is_not_differentiated():
    call = claim_of("define d(v, w in Real) = grad(v*w, w) theorem t given x in Real show d(x, x) = x").conclusion.args[
        0
    ]
    product, variable = unfold(call).args
    assert product.args[1].symbol is variable.symbol
    assert product.args[0].symbol is variable.symbol.value.symbol


def test_a_witness_does_not_move_with_the_goal_s_variable():
    (qed,) = obligations(proving("exists w in Real: grad(w*x, x) = w", "take w = x"))
    product, variable = qed.statement.args[0].args
    assert variable.symbol in free_symbols(product.args[1])
    assert variable.symbol not in free_symbols(product.args[0])


@pytest.mark.parametrize(
    ("lines", "values", "goal"),
    [
        ("given k in Nat assume k > 1 show k > 2 counterexample k = 2", "k = 2", "k in Nat and k > 1 and not (k > 2)"),
        ("given x, y in Real show x = y counterexample y = 1", "y = 1", "exists x in Real: not (x = y)"),
        ("given u, v in Real^2 show u = v counterexample v = [1, 2], u = 2*v", "u = 2*v, v = [1, 2]", "not (u = v)"),
        ("given u, v in Real^n show u = v counterexample u = 0, v = [1, 2]", "n = 2, u = 0, v = [1, 2]", "not (u = v)"),
        ("given u in Real^n show u != 0 counterexample u = 0", "n = 1, u = 0", "not (u != 0)"),
        ("given f : Real -> Real show f(0) = 0 counterexample f = exp", "f = fun x in Real: exp(x)", "not (f(0) = 0)"),
    ],
)
def test_counterexamples(lines, values, goal):
    witness = claim_of(f"refute r {lines}").witness
    assert ", ".join(f"{symbol.name} = {show(value)}" for symbol, value in witness.values) == values
    assert show(witness.proof.goal).endswith(goal)
    assert all(symbol.value for symbol in free_symbols(witness.proof.goal))


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("§uu = [1]", "`u`"),
        ("u = [1], §u = [2]", "repeated"),
        ("u = §1", "vector"),
        ("u = [1], v = §[1, 2]", "Real^1"),
        ("u = ones(§n)", "add `n = …`"),
        ("u = §v", "not declared"),
    ],
)
def test_errors_in_counterexamples(values, words):
    assert_error(f"refute r given u, v in Real^n show u = v counterexample {values}", words)
