"""A certificate gives its theorem again, and no change to it gives a false one."""

import json
import random
from contextlib import suppress

import pytest

from tests.kernel import model
from tests.kernel.samples import BUDGETS, Draw, holds, trials, x
from tests.kernel.test_rules import INSTANCES
from verify.kernel import certificate
from verify.kernel.arithmetic import ONE, add
from verify.kernel.certificate import RULES, Replay, Writer
from verify.kernel.formulas import at_least, greater
from verify.kernel.terms import Rejected, TooLarge
from verify.kernel.theorem import assume, decide

X, K = ["variable", "real", "x"], ["variable", "int", "k"]
X_POSITIVE = [X, ["gt", "bool", [0]], ["assume", 1]]
VECTOR = ["variable", [["int"], "real"], "u"]
FORGED = {
    "no such rule": [X, ["axiom", 0]],
    "a private function as a rule": [X, ["_derive", 0]],
    "a function that makes no theorem": [X, ["gt", "bool", [0]], ["propagates", 1, []]],
    "a term as a theorem": [X, ["gt", "bool", [0]]],
    "a term as a premise": [X, ["gt", "bool", [0]], ["tautology", 1, [1]]],
    "a theorem as a term": [*X_POSITIVE, ["assume", 2]],
    "a premise that is the line itself": [X, ["gt", "bool", [0]], ["tautology", 1, [2]]],
    "a line counted from the end": [X, ["gt", "bool", [0]], ["tautology", 1, [-1]]],
    "a goal that does not follow": [X, ["gt", "bool", [0]], ["tautology", 1, []]],
    "a goal that z3 does not confirm": [X, ["gt", "bool", [0]], ["decide", 1, [], ["real", 1000, "smt", 0]]],
    "a tactic that only approximates": [X, ["gt", "bool", [0]], ["decide", 1, [], ["real", 1000, "nla2bv", 0]]],
    "no such encoding": [*X_POSITIVE, ["decide", 1, [2], ["modular", 1000, "smt", 0]]],
    "a negative weight": [*X_POSITIVE, ["weighted_sum", [[2, -1]]]],
    "a weight that is not a number": [*X_POSITIVE, ["weighted_sum", [[2, float("nan")]]]],
    "a weight over 0": [*X_POSITIVE, ["weighted_sum", [[2, [1, 0]]]]],
    "a degree that is no integer": [X, ["exp_series", 0, 1.5]],
    "a real term that calls itself an integer": [X, ["add", "int", [0], [3]], K, ["power_sum", 0, 1, 2]],
    "a number that calls itself a statement": [X, ["add", "bool", [0], [3]], ["assume", 1]],
    "no such operation": [X, ["asin", "real", [0]], ["square", 1]],
    "no such law": [["law", "anything"]],
    "no such binder": [X, ["sup", "real", [0], [], [0]], ["square", 1]],
    "no such sort": [["variable", "complex", "z"], ["square", 0]],
    "a function of nothing": [["variable", [[], "real"], "f"], ["apply", "real", [0]], ["square", 1]],
    "a slope of a number": [X, ["slope", "real", [0, 0]], ["square", 1]],
    "an inverse of a vector": [VECTOR, K, ["inverse", "real", [0, 1, 1]], ["square", 2]],
    "a binder over a term": [X, ["gt", "bool", [0]], ["forall", "bool", [1], [], [1]], ["assume", 2]],
    "an argument too many": [X, ["square", 0, 0]],
    "an empty line": [[]],
    "no list": [None],
}


def replayed(lines, number=None):
    return Replay(lines, decide, int).theorem(len(lines) - 1 if number is None else number)


def lines_of(theorem):
    writer = Writer()
    number = writer.number_of(theorem)
    return json.loads(json.dumps(writer.lines)), number


@pytest.mark.parametrize("looks_terms_up", [True, False])
@pytest.mark.parametrize("rule", INSTANCES)
def test_a_theorem_comes_back_the_same(monkeypatch, rule, looks_terms_up):
    if not looks_terms_up:
        monkeypatch.setattr(certificate, "existing", lambda *_: None)

    def check(draw):
        theorem = INSTANCES[rule](draw)
        again = replayed(*lines_of(theorem))
        assert (again.conclusion, again.hypotheses) == (theorem.conclusion, theorem.hypotheses)

    trials(check, 12)


@pytest.mark.parametrize("budget", BUDGETS, ids=lambda budget: budget.encoding)
def test_a_query_is_put_to_z3_again(budget):
    lines, number = lines_of(decide(greater(add(x, ONE)), [assume(at_least(x))], budget))
    assert replayed(lines, number).conclusion is greater(add(x, ONE))
    with pytest.raises(Rejected):
        Replay(lines, lambda *_: None, int).theorem(number)


def test_every_rule_has_a_reader():
    assert all(certificate._readers(name) for name in RULES)


@pytest.mark.parametrize("name", FORGED)
def test_a_forged_line_is_rejected(name):
    with pytest.raises(Rejected):
        replayed(FORGED[name])


@pytest.mark.parametrize("rule", INSTANCES)
def test_whatever_a_damaged_certificate_gives_is_true(rule):
    def damaged(value, pick):
        if isinstance(value, list) and value and pick.random() < 0.9:
            place = pick.randrange(len(value))
            return [*value[:place], damaged(value[place], pick), *value[place + 1 :]]
        words = ["int", "real", "bool", "sum", "prod", "ge", "gt", "eq", "#0.0", "~0", "i", "add", "times", "exp"]
        return pick.choice(words if isinstance(value, str) else [-1, 0, 1, 2, 3, 5, [1, 2], [], True])

    for seed in range(40):
        with suppress(model.Unclear, Rejected, TooLarge):
            draw, pick = Draw(seed), random.Random(seed)
            lines, number = lines_of(INSTANCES[rule](draw))
            theorem = replayed(damaged(lines, pick), number)
            values = draw.values()
            if all(each.free <= values.keys() for each in (theorem.conclusion, *theorem.hypotheses)):
                assert holds(theorem, values)
