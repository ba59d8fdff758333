import copy
import dataclasses
import pickle
from types import SimpleNamespace

import pytest

from tests.kernel import model
from tests.kernel.samples import ALL_I, ALL_J, BUDGETS, holds, i, j, lurker, n, p, q, trials, u_i, v_i, x, y
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, scale
from verify.kernel.binders import for_each, forall, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, either, equal, greater, implies, indicator, negate
from verify.kernel.terms import Range, Rejected
from verify.kernel.theorem import (
    Theorem,
    assume,
    chain,
    congruence,
    decide,
    discharge,
    generalise,
    induction,
    instantiate,
    propagates,
    rewrite,
    specialise,
    tautology,
)

TRUTH = tautology(TRUE)
FORGED = SimpleNamespace(conclusion=FALSE, hypotheses=frozenset())
SAME_I, X_IS_Y = assume(equal(u_i, v_i)), assume(equal(x, y))

NEAR_MISSES = {
    "a theorem made by hand": lambda: Theorem(frozenset(), FALSE, "mine", (), "", object()),
    "a theorem copied": lambda: copy.copy(TRUTH),
    "a theorem pickled": lambda: pickle.dumps(TRUTH),
    "a lookalike as a premise": lambda: tautology(FALSE, FORGED),
    "a lookalike for z3": lambda: decide(FALSE, [FORGED], BUDGETS[0]),
    "assume a number": lambda: assume(x),
    "discharge a number": lambda: discharge(x, TRUTH),
    "instantiate what is no forall": lambda: instantiate(assume(at_least(x)), y),
    "instantiate an exists": lambda: instantiate(assume(negate(forall(x, at_least(x)))), y),
    "instantiate an integer with a real": lambda: instantiate(assume(forall(i, at_least(multiply(i, i), i))), x),
    "generalise an assumed variable": lambda: generalise(x, X_IS_Y),
    "generalise the end of an assumed range": lambda: generalise(n, assume(for_each([ALL_I], at_least(u_i)))),
    "generalise a term": lambda: generalise(u_i, assume(at_least(u_i))),
    "specialise an assumed variable": lambda: specialise(X_IS_Y, {x: ZERO}),
    "specialise a term": lambda: specialise(discharge(SAME_I.conclusion, SAME_I), {u_i: x}),
    "specialise an integer to a real": lambda: specialise(tautology(either(greater(i), at_least(ZERO, i))), {i: x}),
    "induction on a real": lambda: induction(x, ZERO, at_least(x)),
    "induction from a real": lambda: induction(i, x, at_least(i)),
    "induction on a term": lambda: induction(scale(i, 2), ZERO, at_least(i)),
    "induction from the counter": lambda: induction(i, i, at_least(u_i)),
    "affirm the consequent": lambda: tautology(p, assume(implies(p, q)), assume(q)),
    "deny the antecedent": lambda: tautology(negate(q), assume(implies(p, q)), assume(negate(p))),
    "take one case for all": lambda: tautology(p, assume(either(p, q))),
    "deny one part of a conjunction": lambda: tautology(negate(p), assume(negate(both(p, q)))),
    "miss the case of equality": lambda: tautology(either(greater(x), greater(ZERO, x))),
    "chain equations that do not meet": lambda: chain(x, y, ONE, X_IS_Y, assume(equal(x, ONE))),
    "chain an inequality": lambda: chain(x, y, ONE, X_IS_Y, assume(at_least(y, ONE))),
    "rewrite with another equation": lambda: rewrite(x, {x: (ONE, X_IS_Y)}),
    "rewrite an integer to a real": lambda: rewrite(u_i, {i: (x, assume(equal(i, x)))}),
    "congruence from one index": lambda: congruence("sum", [ALL_I], [u_i], [v_i], SAME_I),
    "congruence of other parts": lambda: congruence("sum", [ALL_I], [u_i], [v_i], X_IS_Y),
    "congruence without the filter": lambda: congruence("max", [ALL_I], [x, p], [y, q], X_IS_Y),
    "congruence with a part missing": lambda: congruence("max", [ALL_I], [x, p], [y], X_IS_Y),
    "congruence with dependent ranges": lambda: congruence("sum", [ALL_J, Range(i, ONE, j)], [x], [y], X_IS_Y),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_rejected(name):
    with pytest.raises(Rejected):
        NEAR_MISSES[name]()


def test_a_theorem_cannot_be_edited():
    with pytest.raises(dataclasses.FrozenInstanceError):
        TRUTH.conclusion = FALSE
    with pytest.raises((ValueError, TypeError)):  # which one depends on the version of Python
        dataclasses.replace(TRUTH, conclusion=FALSE)


def test_only_the_discharged_hypothesis_goes():
    theorem = tautology(both(p, q), assume(p), assume(q))
    assert discharge(p, theorem).hypotheses == {q}


def test_premises_that_can_be_read_only_once_keep_their_hypotheses():
    assert decide(FALSE, iter([assume(FALSE)]), BUDGETS[0]).hypotheses == {FALSE}


def test_congruence_keeps_what_is_assumed_beside_the_range():
    assert congruence("sum", [ALL_I], [x], [y], X_IS_Y).hypotheses == X_IS_Y.hypotheses


def test_an_equation_about_one_index_does_not_rewrite_a_bound_one():
    whole = total([ALL_I], multiply(i, u_i))
    assert rewrite(whole, {lurker: (ZERO, assume(equal(lurker)))}).conclusion is TRUE
    assert rewrite(whole, {u_i: (v_i, SAME_I)}).conclusion is TRUE


def test_instantiation_does_not_capture():
    theorem = instantiate(assume(forall(j, forall(i, at_least(u_i, j)))), lurker)
    assert lurker in theorem.conclusion.free


def test_what_propagates_follows():
    def check(draw):
        atoms = [p, q, greater(x), at_least(x), at_least(i), TRUE]

        def formula(depth):
            if depth == 0:
                return draw.pick([lambda same: same, negate])(draw.pick(atoms))
            return draw.pick([both, either, implies, lambda a, b: negate(both(a, b))])(formula(depth - 1), formula(0))

        goal, premises = formula(1), [formula(draw.pick([0, 1, 2])) for _ in range(3)]
        if not propagates(goal, premises):
            return False
        assert all(holds(tautology(goal, *map(assume, premises)), draw.values()) for _ in range(12))
        return True

    trials(check, 200)


def test_each_instance_of_induction_holds():
    def check(draw):
        # The model knows few integers, so the statement is made to hold from 6 on.
        statement = either(at_least(i, constant(6)), draw.statement(1))
        assert holds(induction(i, draw.pick([ZERO, n, add(j, ONE)]), statement), draw.values())

    trials(check, 60)


def test_each_instance_of_rewrite_holds():
    def check(draw):
        term, values, old = draw.number(3), draw.values(), draw.pick([x, u_i, i, indicator(p)])
        new = add(old, multiply(add(j, constant(-values[j])), draw.integer()))  # equal to `old`, but only here
        theorem = rewrite(term, {old: (new, assume(equal(old, new)))})
        assert model.meaning(theorem.conclusion, values)

    trials(check, 150)
