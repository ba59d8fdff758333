"""Linear arithmetic without z3 agrees with z3."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import default_fuel
from verify.kernel.arithmetic import ONE, combine
from verify.kernel.formulas import FALSE, TRUE, compare, either, negate
from verify.kernel.query import SolverCall
from verify.kernel.terms import variable
from verify.kernel.theorem import assume, decide
from verify.prove.certificates.farkas import by_weights
from verify.prove.certificates.recording import written
from verify.prove.facts.search import Search

UNKNOWNS = [ONE, *[variable(name, "real") for name in "abcd"]]
NUMBERS = st.lists(st.sampled_from([0, 0, 0, 1, -1, 2]), min_size=5, max_size=5).map(
    lambda weights: combine(zip(UNKNOWNS, weights, strict=True))
)
COMPARISONS = st.builds(compare, st.sampled_from(["ge", "gt", "eq"]), NUMBERS)
STATEMENTS = st.one_of(COMPARISONS, COMPARISONS, COMPARISONS.map(negate), st.builds(either, COMPARISONS, COMPARISONS))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(STATEMENTS, min_size=2, max_size=8))
def test_a_clash_is_found_exactly_where_z3_finds_one(statements):
    premises, search = list(map(assume, statements)), Search()
    search.begin(default_fuel())
    found = search.linear(FALSE, premises)
    assert (found is None) == (decide(FALSE, premises, SolverCall("linear", 10**7)) is None)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(STATEMENTS, min_size=2, max_size=6))
def test_a_proof_by_weights_needs_no_z3_and_z3_confirms_it(statements):
    premises = list(map(assume, statements))
    if proof := by_weights(FALSE, premises):
        assert proof.conclusion is FALSE and proof.hypotheses <= {TRUE, *statements}
        assert "decide" not in repr(written([("", proof)], None))
        assert decide(FALSE, premises, SolverCall("linear", 10**7))


def test_many_choices_on_one_condition_split_it_once():
    """As the entries of a matrix of blocks do. Taken one by one, these choices make too many cases."""
    switch = compare("gt", variable("s", "real"))
    terms = [variable(f"a{place}", "real") for place in range(40)]
    choices = [either(side, compare("eq", term)) for term in terms for side in (switch, negate(switch))]
    total = compare("gt", combine((term, 1) for term in terms))
    proof = by_weights(FALSE, [*map(assume, choices), assume(total)])
    assert proof is not None and proof.conclusion is FALSE
