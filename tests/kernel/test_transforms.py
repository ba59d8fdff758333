"""The rules about moment generating functions and iterated means, on tables of equally likely outcomes."""

import random
from collections import Counter

import pytest

from tests.kernel import model
from tests.kernel.samples import ALL_I, ALL_J, i, j, n, x, y
from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel.arithmetic import ONE, absolute, add, subtract
from verify.kernel.binders import apply, function, over
from verify.kernel.expectations import independent_iterated
from verify.kernel.formulas import TRUE, greater
from verify.kernel.terms import Range, Rejected, variable
from verify.kernel.transforms import independent_transforms, same_transform

OUTCOMES = range(4)
outcome, count = variable("w", "real"), variable("N", (("real",), "int"))
X, Y = (variable(name, (("real", "int"), "real")) for name in "XY")
NUMBERS = [apply(each, [outcome, ONE]) for each in (X, Y)]
VECTORS = [over("array", [ALL_I], apply(each, [outcome, i])) for each in (X, Y)]
RANDOM_SIZES = [over("array", [Range(i, ONE, apply(count, [outcome]))], apply(each, [outcome, i])) for each in (X, Y)]
TILTS = {
    "real": [-2, -1, -model.mp.mpf(1) / 3, 0],
    X.sort[0][1:]: [lambda at, k=k: (k + 2) ** -at for k in range(3)],
}


def mean(term, values):
    if term.op == "expect":
        return sum(mean(term.args[0], values | {term.bound[0]: each}) for each in OUTCOMES) / len(OUTCOMES)
    if term.op not in ("add", "times"):
        return model.mp.mpf(model.meaning(term, values))
    parts = [(mean(part, values), model.number(n)) for part, n in zip(term.args, term.numbers, strict=True)]
    return model.total(a * b for a, b in parts) if term.op == "add" else model.mp.fprod(a**b for a, b in parts)


def holds(said, values):
    """A few tilts stand for all."""

    def at_each(term, atom):
        found = [model.meaning(term, values | {atom.bound[0]: each}) for each in OUTCOMES]
        return [tuple(map(each, each.ranges[0])) if isinstance(each, model.Array) else each for each in found]

    if said.op == "forall":
        sort = said.bound[0].sort
        return all(holds(said.args[0], values | {said.bound[0]: t}) for t in TILTS[sort if sort == "real" else sort[0]])
    if said.op == "implies":
        return not holds(said.args[0], values) or holds(said.args[1], values)
    if said.op in ("and", "or"):
        return (all if said.op == "and" else any)(holds(each, values) for each in said.args)
    if said.op == "independent":
        left, right = [at_each(each.args[0], said) for each in said.args[:2]]
        joint = Counter(zip(left, right, strict=True))
        return all(joint[a, b] * len(OUTCOMES) == left.count(a) * right.count(b) for a in left for b in right)
    if said.op == "alike":
        left, right = [Counter(at_each(each.args[0], said)) for each in said.args]
        return left == right
    if said.op == "eq":
        return mean(said.args[0], values) == 0
    return said.op == "expect_converges" or model.meaning(said, values)


def tables(seed):
    draw = random.Random(seed)
    rows = [[[draw.randint(0, 1) for _ in range(3)] for _ in OUTCOMES] for _ in range(2)]
    if seed % 3 == 0:
        rows[1] = draw.sample(rows[0], len(OUTCOMES))
    return {n: 2} | {name: lambda w, at, own=own: own[int(w)][int(at)] for name, own in zip((X, Y), rows, strict=True)}


@pytest.mark.parametrize("sides", [NUMBERS, VECTORS], ids=["numbers", "vectors"])
def test_transforms_agree_exactly_where_distributions_do(sides):
    theorem = same_transform(outcome, *sides)
    seen = Counter(tuple(holds(each, tables(seed)) for each in theorem.conclusion.args) for seed in range(40))
    assert set(seen) == {(True, True), (False, False)}
    assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


@pytest.mark.parametrize("sides", [NUMBERS, (NUMBERS[0], VECTORS[1])], ids=["numbers", "number, vector"])
def test_a_transform_splits_exactly_for_independent_variables(sides):
    theorem = independent_transforms(outcome, *[[each] for each in sides])
    seen = Counter(tuple(holds(each, tables(seed)) for each in theorem.conclusion.args) for seed in range(40))
    assert set(seen) == {(True, True), (False, False)}
    assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


@pytest.mark.parametrize("member", [RANDOM_SIZES[0], greater(NUMBERS[0]), X], ids=["size", "statement", "function"])
def test_only_numbers_and_fixed_arrays_are_shown_independent(member):
    with pytest.raises(Rejected):
        independent_transforms(outcome, [NUMBERS[1]], [NUMBERS[0], member])


def test_both_transforms_must_converge():
    agree = same_transform(outcome, *NUMBERS).conclusion.args[0].args[0].args[1]
    assert sorted(each.op for each in agree.args) == ["eq", "expect_converges", "expect_converges"]


def test_the_tilt_is_no_variable_of_either_side():
    tilt = same_transform(outcome, *NUMBERS).conclusion.args[0].bound[0]
    assert tilt in same_transform(outcome, add(NUMBERS[0], tilt), NUMBERS[1]).conclusion.args[0].free


@pytest.mark.parametrize(
    "sides",
    [
        (NUMBERS[0], VECTORS[1]),
        (VECTORS[0], NUMBERS[1]),
        (VECTORS[0], over("array", [Range(i, ONE, add(n, ONE))], apply(Y, [outcome, i]))),
        (VECTORS[0], over("array", [ALL_I, ALL_J], apply(Y, [outcome, j]))),
        RANDOM_SIZES,
        [greater(each) for each in NUMBERS],
        (X, Y),
    ],
    ids=["number, vector", "vector, number", "two sizes", "vector, matrix", "random size", "statements", "functions"],
)
def test_sides_that_do_not_fit_are_rejected(sides):
    with pytest.raises(Rejected):
        same_transform(outcome, *sides)


DISTANCE = function([x, y], absolute(subtract(x, y)))


def test_a_mean_is_iterated_only_for_independent_variables():
    theorem = independent_iterated(outcome, [[each] for each in NUMBERS], *NUMBERS, DISTANCE)
    seen = Counter(tuple(holds(each, tables(seed)) for each in theorem.conclusion.args) for seed in range(40))
    assert set(seen) == {(True, True), (False, False)}
    assert any(each.op == "expect_converges" for each in theorem.conclusion.args[0].args)
    assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


@pytest.mark.parametrize("terms", [NUMBERS[:1] * 2, NUMBERS[1:] * 2, [add(*NUMBERS), NUMBERS[1]]])
def test_each_term_of_an_iterated_mean_comes_from_its_own_group(terms):
    assert independent_iterated(outcome, [[each] for each in NUMBERS], *terms, DISTANCE).conclusion is TRUE


def test_the_formula_of_an_iterated_mean_is_not_random():
    with pytest.raises(Rejected):
        independent_iterated(outcome, [[each] for each in NUMBERS], *NUMBERS, function([x, y], add(x, NUMBERS[1])))
