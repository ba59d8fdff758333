from itertools import product

import pytest

from tests.kernel import model
from tests.kernel.model import close, meaning
from tests.kernel.samples import ALL_I, ALL_J, f, i, j, lurker, n, p, trials, u, u_i, v, x, y
from verify.kernel.arithmetic import ONE, add, multiply
from verify.kernel.binders import apply, for_each, forall, function, instance, over, substitute, total
from verify.kernel.formulas import TRUE, at_least, equal, greater, indicator
from verify.kernel.terms import Range, Rejected


def points(ranges, values):
    spans = [model.span(meaning(each.low, values), meaning(each.high, values)) for each in ranges]
    return [values | {r.variable: at for r, at in zip(ranges, point, strict=True)} for point in product(*spans)]


@pytest.mark.parametrize("op", ["sum", "prod", "norm", "max"])
def test_a_term_over_a_range_keeps_its_value(op):
    def check(draw):
        each, body, values = draw.range(), draw.number(2), draw.values()
        filters = [draw.statement(0)] if op == "max" else []
        members = [meaning(body, at) for at in points([each], values) if all(meaning(s, at) for s in filters)]
        assert close(meaning(over(op, [each], body, *filters), values), model.fold(op, members))

    trials(check, 150)


def test_a_double_sum_keeps_its_value():
    def check(draw):
        ranges, values = [draw.range()._replace(variable=index) for index in (i, j)], draw.values()
        body = multiply(draw.number(1), draw.number(1), draw.pick([ONE, indicator(equal(i, draw.integer()))]))
        assert close(meaning(total(ranges, body), values), sum(meaning(body, at) for at in points(ranges, values)))

    trials(check, 200)


def test_for_each_keeps_its_truth():
    def check(draw):
        each, body, values = draw.range(), draw.statement(2), draw.values()
        assert meaning(for_each([each], body), values) == all(meaning(body, at) for at in points([each], values))

    trials(check, 150)


def test_an_array_is_0_outside_its_range():
    def check(draw):
        each, body, index, values = draw.range(), draw.number(1), draw.integer(), draw.values()
        inside = [meaning(body, at) for at in points([each], values) if at[each.variable] == meaning(index, values)]
        assert close(meaning(apply(over("array", [each], body), [index]), values), sum(inside))

    trials(check, 150)


def test_substitution_keeps_the_value():
    def check(draw):
        term, values = draw.number(3), draw.values()
        changes = {x: draw.number(1), i: draw.integer(), n: draw.integer(), u: function([j], draw.number(1))}
        expected = meaning(term, values | {old: meaning(new, values) for old, new in changes.items()})
        assert close(meaning(substitute(term, changes), values), expected)

    trials(check, 300)


@pytest.mark.parametrize(
    ("term", "lookalike"),
    [
        (total([ALL_I], x), multiply(n, x)),
        (total([ALL_I], multiply(indicator(equal(i, j)), u_i)), apply(u, [j])),
        (total([ALL_I], multiply(indicator(equal(add(i, i), j)), u_i)), apply(u, [j])),
        (over("norm", [ALL_I], multiply(x, u_i)), multiply(x, over("norm", [ALL_I], u_i))),
        (over("max", [ALL_I], multiply(x, u_i), TRUE), multiply(x, over("max", [ALL_I], u_i, TRUE))),
        (for_each([ALL_I], greater(x)), greater(x)),
        (apply(over("array", [ALL_I], u_i), [j]), apply(u, [j])),
        (substitute(total([ALL_I], multiply(x, u_i)), {x: lurker}), total([ALL_I], multiply(i, u_i))),
        (total([ALL_J], total([Range(i, ONE, j)], u_i)), total([ALL_J, Range(i, ONE, j)], u_i)),
    ],
    ids=repr,
)
def test_no_rewrite_that_needs_a_condition_is_made(term, lookalike):
    assert term is not lookalike


def test_the_names_of_indices_do_not_count():
    assert total([ALL_I], u_i) is total([ALL_J], apply(u, [j]))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: total([ALL_I, ALL_I], u_i),
        lambda: total([Range(x, ONE, n)], x),
        lambda: total([Range(i, ONE, x)], u_i),
        lambda: total([Range(add(i, ONE), ONE, n)], u_i),
        lambda: total([ALL_I], p),
        lambda: over("prod", [ALL_I, ALL_J], u_i),
        lambda: over("prod", [], u_i),
        lambda: over("max", [ALL_I], u_i),
        lambda: over("sum", [ALL_I], u_i, p),
        lambda: over("mean", [ALL_I], u_i),
        lambda: forall(add(x, y), at_least(x)),
        lambda: forall(x, x),
        lambda: function([x, x], x),
        lambda: function([x], v),
        lambda: apply(u, [x]),
        lambda: apply(u, [i, j]),
        lambda: apply(x, [i]),
        lambda: substitute(u_i, {i: x}),
        lambda: substitute(u_i, {u: f}),
        lambda: instance(forall(i, at_least(u_i)), x),
        lambda: instance(at_least(x), x),
    ],
)
def test_an_ill_formed_binder_is_rejected(misuse):
    with pytest.raises(Rejected):
        misuse()
