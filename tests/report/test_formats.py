import json
from xml.etree import ElementTree

import pytest

from tests.support import check_text
from verify.report import as_github, as_json, as_junit

NAME = "a,b:<c>&%\x01\n::error.proof"
SOURCE = """\
theorem good given x in Real show x = x
theorem bad given v in Real^n
  show norm(v) > 0  # ]]> \x02 ∀
theorem broken show 2x = 1
"""


@pytest.fixture(scope="module")
def results():
    return check_text(SOURCE, NAME)


def test_json_has_the_keys_of_the_contract(results):
    report = json.loads(as_json.render(results))
    good, bad = report["claims"]
    assert {"file", "line", "name", "kind", "verdict", "seconds", "axioms", "steps", "counterexample"} <= set(good)
    assert (good["file"], good["verdict"], good["counterexample"]) == (NAME, "proved", None)
    assert (bad["line"], bad["counterexample"]) == (2, {"n": "1", "v": ["0"]})
    assert [(step["line"], step["verdict"]) for step in bad["steps"]] == [(3, "refuted")]
    assert [(error["line"], set(error)) for error in report["errors"]] == [(4, {"file", "line", "column", "message"})]


def test_junit_is_well_formed_whatever_the_file_holds(results):
    root = ElementTree.fromstring(as_junit.render(results))
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("3", "1", "1")
    assert "norm(v) > 0  # ]]> \\x02 ∀" in root.find(".//testcase[@name='bad']/failure").text


def test_github_gets_one_command_for_each_failure(results):
    failure, error, summary = as_github.render(results).splitlines()
    assert failure.startswith("::error file=a%2Cb%3A<c>&%25\\x01\\n%3A%3Aerror.proof,line=3,")
    assert "%0Acounterexample: v = [0]" in failure
    assert ".proof:3:3: refuted: this statement is false" in failure.split("::", 2)[2]
    assert "line=4" in error and not summary.startswith("::")


def test_an_empty_run_fails_in_every_format():
    empty = check_text("")
    assert ElementTree.fromstring(as_junit.render(empty)).get("failures") == "1"
    assert as_github.render(empty).startswith("::error::")
