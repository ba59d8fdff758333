"""Each claim is true, and unknown at a limit so small that its verdict costs little. The leads get more fuel."""

import sys
from dataclasses import replace
from functools import cache

import pytest

from tests.support import BLOCK, ROOT, check_text
from verify import prove
from verify.advice.unsettled import bench, lemmas, tries
from verify.advice.unsettled.goals import Goal
from verify.advice.unsettled.latex import in_latex
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.tree.printing import show
from verify.report.terminal import Terminal
from verify.run import suggest
from verify.run.checker import Checker
from verify.run.options import Options
from verify.run.results import ClaimResult, StepResult
from verify.run.trials.stages import STOPPED_QUERY, UNFINISHED

sys.path.insert(0, str(ROOT / "benchmarks"))
from unknown import first_open, progress  # noqa: E402

LIMIT = 0.2
LOADER = Loader()  # reads the library once
DEFINITE = "given A, B in Real^(n, n), c in Real\nassume pd(A) and pd(B)\n"
LOSSES = "given Z[1..m] in Random(Real), e in Real\nassume independent(Z)\nassume forall j in 1..m: 0 <= Z[j] <= 1\n"
TAIL = "Pr(sum(Z[j] for j in 1..m) >= sum(E(Z[j]) for j in 1..m) + e) <= exp(-2*e^2/m)"
COSHES = r"""<!-- verify: given theta in Real^d, eta in Real -->
<!-- verify: check coshes -->
$$\eta + \sum_{i=1}^d \cosh(\eta \theta_i) \le \sum_{i=1}^d e^{\eta^2 \theta_i^2 / 2} + \eta$$"""


@pytest.fixture(autouse=True)
def _small_means(monkeypatch):
    monkeypatch.setattr(suggest, "LEAST_SHARE", 4)
    monkeypatch.setattr(tries, "MOST_TRIES", 12)
    monkeypatch.setattr(bench, "QUESTIONS", 10)


def checker(**options):
    return Checker(Options(**{"timeout": LIMIT, "jobs": 0, "cache": False, **options}), LOADER)


@cache
def results_of(text, name="a.proof"):
    found = (run := checker()).check(run.load_text(text, name))
    assert not found.errors and found.claims[-1].verdict == "unknown"
    return found


def step_of(text, name="a.proof"):
    return first_open(results_of(text, name).claims[-1])


def following(text, name="a.proof", limit=3):
    return progress(text, name, step_of(text, name), checker(advice=False, timeout=limit))


def claim_of(text, name="a.proof"):
    module = LOADER.load_text(text, name)
    assert not module.errors
    return module.claims[-1]


def test_the_part_that_is_left_is_shown_and_closes_the_step():
    text = f"theorem t\n{DEFINITE}show c^2 >= 0 and c + 2*det(A) + det(B) <= det(A + B) + det(A) + c"
    step = step_of(text)
    assert [part.statement for part in step.left] == ["det(A) + det(B) <= det(A + B)"]
    assert (step.lemma.lines, step.lemma.is_proved) == (("have det(A) + det(B) <= det(A + B)",), False)
    assert step.nearest is None and 0 < step.tries.held <= step.tries.met <= step.tries.drawn


def test_the_goal_with_its_terms_moved_is_left_but_is_no_lemma():
    step = step_of(f"theorem t\n{DEFINITE}show c + det(A) + det(B) <= det(A + B) + c")
    assert [part.kind for part in step.left] == ["remainder"] and step.lemma is None


def test_a_case_is_left():
    step = step_of(f"theorem t\n{DEFINITE}show (if c > 1 then det(A) + det(B) else det(A + B) - 1) <= det(A + B)")
    assert step.left[0].kind == "case" and step.left[0].statement.startswith("c > 1 implies")


def test_a_term_that_is_not_shown_to_be_defined_names_its_condition():
    step = step_of(f"theorem t\n{DEFINITE}show 1 + sqrt(det(A + B) - det(A) - det(B)) >= 1")
    assert [part.statement for part in step.left] == ["det(A + B) - det(A) - det(B) >= 0"]


def test_a_library_theorem_is_cited_with_the_claims_own_terms():
    text = f"theorem hoeffding\n{LOSSES}assume e > 0\nshow {TAIL}"
    nearest = step_of(text).nearest
    assert (nearest.citation, nearest.use, nearest.missing) == ("hoeffding(Z, e)", "concentration", ())
    assert "first rename your own `hoeffding`" in Terminal(results_of(text)).render()


def test_the_assumption_that_a_theorem_lacks_is_named_and_it_is_not_said_to_prove_the_step():
    step = step_of(f"theorem t\n{LOSSES}assume e >= 0\nshow {TAIL}")
    assert (step.nearest.name, step.nearest.missing, step.suggestion) == ("hoeffding", ("e > 0",), None)


def test_the_example_of_the_manual(monkeypatch):
    monkeypatch.setattr(suggest, "LEAST_SHARE", 22)
    section = (ROOT / "docs" / "verdicts.md").read_text("utf-8").partition("## What an `unknown` says")[2]
    (_, _, text), (_, _, shown), *_ = BLOCK.findall(section)
    assert shown.partition("    tries:")[0] in Terminal(results_of(text)).render()
    assert following(text) == "finished"


def test_a_recurrence_in_two_terms_gets_its_induction():
    text = """theorem t
given e[0..infinity] in Real, k in Nat
assume e[0] <= 1 and e[1] <= 1 and forall t in Nat: e[t + 2] <= e[t + 1]/2 + e[t]/3
show e[k] <= 1"""
    assert [(part.kind, part.statement) for part in step_of(text).left] == [("induction", "e[k + 1] <= 1")]
    assert following(text) == "finished"


def test_a_theorem_is_applied_term_by_term():
    text = "theorem t\ngiven a in Real^n\nshow sum(cosh(2*a[i]) for i in 1..n) <= sum(exp(2*a[i]^2) for i in 1..n)"
    assert step_of(text).lemma.is_proved and following(text) == "finished"


def test_a_step_in_latex_is_answered_in_latex():
    (left,) = step_of(COSHES, "a.md").left
    assert left.statement == r"$\sum_{i=1}^d \cosh(\eta \theta_i) \le \sum_{i=1}^d e^{\eta^2 \theta_i^2 / 2}$"
    assert following(COSHES, "a.md", limit=0.3) == "further"


@pytest.mark.parametrize(
    "statement",
    [
        "-2*a^2/(b + 1) <= (a - b)*(a + b) - (a - b)",
        "sum(x[i] for i in 1..n)*a >= -sum(x[i] - a for i in 1..n) - b",
        "forall i in 1..n: a > 0 implies abs(x[i])^2 < exp(-a)*sqrt(b)",
        "forall t in Real: 2*(1/3)*(-t) != (a^2)^3 + log(a)^2",
        "x^T*inv(M)*x + trace(M^T*M) <= norm(M*x - x)^2 + dot(x, 2*x)*det(M)",
        "Pr(X >= a) <= E(X^2)*Var(X - b)",
    ],
)
def test_what_is_written_in_latex_reads_back_the_same(statement):
    given = "given a, b in Real, x in Real^n, M in Real^(n, n), X in Random(Real)"
    said = claim_of(f"theorem t {given} show {statement}").conclusion
    read = claim_of(f"<!-- verify: {given} -->\n<!-- verify: check -->\n$${in_latex(said, {})}$$", "a.md").conclusion
    both = claim_of(f"theorem t {given} show ({statement}) iff ({show(read)})")
    assert prove.Prover(both).attempt(both.unaided, Fuel(0.1), "quick").method == "normal form"


def sample_of(text):
    claim = claim_of(f"theorem t {text}")
    sample = tries.Sample(claim.scope, Goal(claim.conclusion), Fuel(0.2))
    sample.draw()
    return sample


def test_tries_count_only_different_values_that_meet_every_condition():
    assert len(sample_of("given b in {0, 1} show b^2 = b").points) == 2
    never = sample_of("given x in Real show forall y in Real: x^2 + y^2 < 0 implies x = 1")
    assert never.drawn and not never.points and not never.held


def test_a_try_that_breaks_the_step_is_not_passed_over():
    assert sample_of("given x in Real show x^2 <= x").against.values["x"] not in ("0", "1")


@pytest.mark.parametrize(
    ("goal", "lemma", "is_offered"),
    [
        ("x^2 + y <= y^2 + y + 1", "x^2 <= y^2", True),
        ("x^2 + y <= y^2 + y + 1", "x^2 <= y^2 + 1", False),  # the goal again
        ("x^2 + y <= y^2 + y + 1", "x^2 <= 1", False),  # false
        ("x^2 + y <= y^2 + y + 1", "x^2/x^2*x^2 <= y^2", False),  # not defined
        ("x^2 + y <= y^2 + y - 1", "x^2 <= y^2", False),  # the goal does not follow
    ],
)
def test_a_lemma_must_pass_each_test(goal, lemma, is_offered):
    claim = claim_of(f"theorem t given x, y in Real assume 0 <= x <= y show ({goal}) and ({lemma})")
    step, line = replace(claim.unaided, statement=claim.conclusion.args[0]), lemmas.Line(claim.conclusion.args[1])
    no_tries = tries.Sample(claim.scope, Goal(step.statement), Fuel(0))
    guess = lemmas.Lemma((line,), is_necessary=True)
    assert (lemmas.confirmed(guess, bench.Bench(claim, step, Fuel(2)), no_tries, False) is not None) is is_offered


@pytest.mark.parametrize(("failure", "gets_leads"), [(STOPPED_QUERY, True), ("the worker crashed", False)])
def test_a_stopped_query_does_not_cost_a_step_its_leads_but_a_crash_does(failure, gets_leads):
    claim = claim_of("theorem t given x in Real show x^2 >= 0")
    notes = (f"the full search for a proof {UNFINISHED}: {failure}",)
    step = StepResult("claim", claim.unaided.span, "x^2 >= 0", "unknown", tried=("z3",), notes=notes)
    result = ClaimResult("t", "theorem", claim.span, "unknown", steps=(step,), disturbed=True)
    assert bool(suggest._open_steps(claim, result)) is gets_leads


def test_claims_that_pass_and_gaps_get_no_leads(monkeypatch):
    monkeypatch.setattr(suggest, "likely_theorems", None)
    results = check_text("theorem a given x in Real show x^2 >= 0 theorem b show 1 < 2 proof sorry qed", advice=True)
    assert [(claim.verdict, claim.steps[0].tries) for claim in results.claims] == [("proved", None), ("unknown", None)]


def test_leads_come_from_the_cache_as_they_were_and_follow_their_step(monkeypatch, tmp_path):
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(tmp_path))
    text = "theorem t given x in Real show cosh(x)^2 <= exp(x^2)"
    first = (run := checker(cache=True)).check(run.load_text(text))["t"].steps[0]
    monkeypatch.setattr(suggest, "packed", None)
    again = (run := checker(cache=True)).check(run.load_text("\n" + text))["t"].steps[0]
    assert first.tries and again.line == 2 and replace(again, span=first.span) == first
