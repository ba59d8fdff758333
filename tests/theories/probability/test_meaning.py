"""The operators and laws of probability: what the kernel is told against what the evaluator finds, on random tables."""

import random
from fractions import Fraction

import pytest

from tests.kernel import model
from tests.kernel.chance import Space
from tests.refute.asking import claim, symbols
from tests.support import default_fuel
from verify import catalogue, refute
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.lowering.needs import Needs
from verify.language.lowering.terms import Lowering
from verify.language.theory.laws import laws
from verify.language.tree.chance import OUTCOME
from verify.language.tree.signs import least_sign
from verify.language.tree.substitute import mention
from verify.language.tree.walk import subterms
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.outcomes import SPACE, Die, Lookup, Outcome
from verify.refute.evaluation.structure import at_every_outcome
from verify.refute.evaluation.values import Array, Environment, Planned
from verify.theories.probability.meaning import OPERATORS

GIVEN = "given X, Y, Z in Random(Real), H[1..2] in Random(Real)"
TERMS = [
    *("E(X*Y)", "E(1/X)", "E(X | Y)", "E(X | Y, H)", "E(1/X | X*Y > 0)", "E(E(X | Y)*Z | H[1])", "E(H | X)[2]"),
    *(
        "Var(X)",
        "Var(X | Y)",
        "Var(X | Y > 0)",
        "Cov(X, Y)",
        "Cov(X, Y | Z)",
        "Cov(H)[1, 2]",
        "Cov(H, [X, Y] | Z > 0)[1, 2]",
    ),
    *("Pr(X > Y)", "Pr(X > 0 | Y)", "Pr(X > 0 | Y > 0)", "Pr(log(X + 1) > 0)"),
]
STATEMENTS = [
    *("surely(X >= Y)", "independent(X, Y)", "independent(X, Y, Z)", "independent(X, Y | Z)", "independent(H)"),
    *("independent(H, X)", "independent(H | X)", "iid(H)", "iid(H, [X, Y])", "X ~ Bernoulli(1/2)"),
    "X + 1 ~ Categorical([1/2, 1/2])",
]
OUTCOMES = range(8)


def table(seed):
    """Three coins, of which each number reads some."""
    pick = random.Random(seed).choice
    heads = pick([Fraction(1, 2), Fraction(1, 2), Fraction(1, 3)])

    def column(likely):
        read, shown = (
            pick([likely, likely, likely, 0, 1, 3, 6]),
            pick([[0, 1], [0, 1], [0, 1], [1, 0], [2, 1], [1, -1]]),
        )
        return [shown[(at & read).bit_count() % 2] for at in OUTCOMES]

    chances = [heads ** at.bit_count() * (1 - heads) ** (3 - at.bit_count()) for at in OUTCOMES]
    return chances, {"X": column(1), "Y": column(2), "Z": column(4), "H": list(zip(column(1), column(2), strict=True))}


def by_the_evaluator(term, names, chances, columns):
    """At the first outcome. None where it is undefined at any."""
    point = {SPACE: Planned(Array((Array(tuple(chances[:-1])),)), (Die(0),))}
    for name, column in columns.items():
        cells = tuple(Array(each) if name == "H" else each for each in column)
        point[names[name]] = Planned(Array((Array(cells),)), Lookup(0, (((0,), len(OUTCOMES)),)))
    evaluator, env = Evaluator(default_fuel()), Environment(point)
    try:
        evaluator.value(at_every_outcome(term), env)
    except refute.Undefined:
        return None
    return evaluator.value(term, env.bind(OUTCOME, Outcome({0: 0}, chances[0], {})))


@pytest.mark.parametrize("text", TERMS + STATEMENTS)
def test_the_kernel_gives_it_the_need_and_the_value_of_its_model(text):
    stated = claim(f"{GIVEN} let it = {text} show true")
    names, lowering, seen = symbols(stated), Lowering(), set()
    term = next(entry.value for entry in stated.scope if getattr(entry, "name", "") == "it")
    outcome, env = lowering.at_any_outcome({})
    variables = {name: lowering.bind(entry, {})[0] for entry in stated.scope[:4] for name in [entry.symbol.name]}
    env |= {names[name]: variable for name, variable in variables.items()}
    lowered, need = lowering.at(term, env), Needs(lowering).of(at_every_outcome(term), env)
    for chances, columns in map(table, range(12 if text in TERMS else 40)):
        values = {model.SPACE: Space(list(map(model.number, chances))), outcome: 0}
        for name, column in columns.items():
            values[variables[name]] = lambda at, *index, c=column: c[at][int(index[0]) - 1] if index else c[at]
        wanted = by_the_evaluator(term, names, chances, columns)
        assert model.meaning(need, values) == (wanted is not None)
        if wanted is not None:
            assert model.close(model.meaning(lowered, values), model.number(Fraction(wanted)))
            assert least_sign(term) < 0 or wanted >= 0
        seen.add(wanted)
    assert len(seen) > 1


def test_every_operator_is_tried():
    terms = [claim(f"{GIVEN} let it = {text} show true").scope[-1] for text in TERMS + STATEMENTS]
    assert {part.op for each in terms for part in subterms(mention(each, each.span))} >= set(OPERATORS)


LAWS = [name for name, law in laws().items() if (catalogue.HOME / law.file).parent.name == "probability"]


@pytest.mark.parametrize("name", LAWS)
def test_the_search_finds_nothing_against_a_law_but_would_notice_a_slip(name):
    def broken(text):
        [stated] = Loader().load_text(text).claims
        return refute.refute(stated.scope, stated.conclusion, Fuel(0.5), "full")

    head, _, shown = laws()[name].text.partition("show ")
    slipped = shown.replace("<=", ">=") if "<=" in shown else shown.replace(">=", "<=").replace(" = ", " = 1 + ")
    assert broken(f"{head}show {shown}") is None and broken(f"{head}show {slipped}") is not None
