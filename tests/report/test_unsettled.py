import json
from dataclasses import replace

import pytest

from verify.documents.source import Span
from verify.report import as_github, as_json, as_junit
from verify.report.terminal import Terminal
from verify.report.unsettled import notes_of
from verify.run.results import ClaimResult, FileResult, Lemma, Nearest, Part, Results, StepResult, Tries

SPAN = Span("a.proof", 1, 1, 1, 2)
BARE = StepResult("have", SPAN, "p and q", "unknown", tried=("z3",))
STEP = replace(
    BARE,
    left=(Part("part", "1 of its 2 parts", "q < 1"),),
    lemma=Lemma(("have r < 2",), is_proved=False),
    nearest=Nearest("markov", "markov(X, t)", "s < 3", closes=True, missing=("X != 0",), use="concentration"),
    tries=Tries(300, 212, 212),
)
RESULTS = Results((FileResult("a.proof", "x", (ClaimResult("t", "theorem", SPAN, "unknown", steps=(STEP,)),)),))


@pytest.mark.parametrize("render", [lambda results: Terminal(results).render(), as_github.render, as_junit.render])
def test_each_format_has_all_four_notes(render):
    text = render(RESULTS).replace("&lt;", "<")
    for said in (
        "q < 1",
        "have r < 2",
        "by markov(X, t)",
        "use concentration",
        "X != 0",
        "212 different ones met",
        "no proof",
    ):
        assert said in text


def test_the_json_has_them_as_data():
    (step,) = json.loads(as_json.render(RESULTS))["claims"][0]["steps"]
    assert step["left"][0]["statement"] == "q < 1" and step["lemma"]["lines"] == ["have r < 2"]
    assert step["nearest"]["missing"] == ["X != 0"] and step["tries"]["met"] == 212


@pytest.mark.parametrize("tries", [Tries(300, 0, 0), Tries(300, 5, 0)])
def test_tries_that_tested_nothing_are_not_said_to_have_held(tries):
    ((label, text),) = notes_of(replace(BARE, tries=tries))
    assert label == "tries" and "say nothing" in text and "held" not in text
