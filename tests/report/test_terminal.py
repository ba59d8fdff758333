import io
import re

import pytest

from tests.support import ROOT, check_text
from verify.documents.source import Span
from verify.report import progress
from verify.report.excerpt import excerpt
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import abridge, written
from verify.run.results import ClaimResult, FileResult, Results, StepResult


def report(source, verbose=False, **options):
    return Terminal(check_text(source, explain=verbose, **options), verbose=verbose).render()


class Tty(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("before", "marked", "carets"),
    [
        ("  show ", "x > 0", "       ^^^^^"),
        ("\tshow\t", "x > 0", "            ^^^^^"),
        ("let 权重 = ", "权重", "           ^^^^"),
        ("e\u0301 ", "x", "  ^"),
        ("\x1b ", "x", "     ^"),
        ("end", "", "   ^"),
    ],
)
def test_carets_stand_under_the_span(before, marked, carets):
    span = Span("f", 1, len(before) + 1, 1, len(before + marked) + 1)
    assert excerpt([before + marked], span)[0][2] == carets


def test_a_long_line_is_cut_around_the_span():
    ((_, text, carets),) = excerpt(["a" * 5000 + "HERE" + "b" * 5000], Span("f", 1, 5001, 1, 5005))
    assert len(text) < 200 and text[carets.index("^") : len(carets)] == "HERE"


def test_a_refutation_shows_the_line_the_values_and_both_sides():
    text = report("theorem t\n  given x in Real\n  assume x = 3\n  show x^2 = x + 1\n")
    assert re.search(r"test.proof:4:\d+: refuted: ", text)
    for part in ("    4 |   show x^2 = x + 1", "x = 3", "x^2 is 9", "x + 1 is 4", "1 claim (1 refuted): 1 failed"):
        assert part in text


def test_the_runs_of_a_long_value_are_counted_and_a_short_value_can_be_pasted():
    rows = [["1", "10", *["0"] * 200, "0/1"], *[["0"] * 203] * 4]
    assert abridge(written(rows)) == "[[1, 10, 0 (200 times), 0/1], [0 (203 times)] (4 times)]"
    assert abridge(written(["0"] * 8)) == "[0, 0, 0, 0, 0, 0, 0, 0]"
    assert "v = [0 (784 times)]" in report("theorem t given v in Real^784 show norm(v) > 0")


@pytest.mark.parametrize("space", ["Real^1000000000", "Real^(2000, 2000)"])
def test_a_size_past_the_evaluators_limit_is_named_as_the_cause(space):
    assert "`v` has too many entries" in report(f"theorem t given v in {space} show v != 0", timeout=1)


def test_an_unknown_says_what_was_tried_and_is_not_worded_as_false():
    span = Span("f", 1, 1, 1, 2)
    step = StepResult("link", span, "a = b", "unknown", tried=("z3",), timed_out=True)
    claim = ClaimResult("t", "theorem", span, "unknown", steps=(step,))
    text = Terminal(Results((FileResult("f", "a = b", (claim,)),))).render()
    assert re.search("tried: +z3", text) and "help:" in text and "--timeout" in text
    assert not re.search("false|wrong|does not|error", text)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("theorem t given x in Real assume big: x > 2 show x > 1 proof sorry qed", {}, r"goal: +x > 1.*big: x > 2"),
        ("theorem t given x in Real assume x > 2 assume x < 1 show x = 0", {}, r"clash: x > 2 .* x < 1"),
        ("theorem t given x in Real show 1/x = 1/x", {}, r"undefined: .*x = 0"),
        ("refute t given x in Real show x = x", {}, "should be false, but it was proved"),
        ("refute t given x in Real show x > 0 counterexample x = 1", {}, "not a counterexample"),
        ("axiom t given x in Real show x = x", {"allow_axioms": False}, "--no-axioms"),
        ("theorem t given x in Real show x > 0 proof sorry qed", {}, "refuted: this statement is false"),
        (
            "theorem t given x in Real assume x > 1 assume h: x > 0 show x > 0 proof have x > 1 by only h qed",
            {},
            "by only",
        ),
        ("theorem t given x in Real show 2x = x", {}, r"error: .*2\*x.*1 error"),
        ("", {}, "Nothing to check"),
    ],
)
def test_each_failure_says_why(source, options, words):
    assert re.search(words, report(source, **options), re.S)


def test_verbose_shows_the_facts_that_a_step_used():
    text = report("theorem t given x, y in Real assume big: x > 2 assume idle: y > 0 show x > 1", verbose=True)
    assert "[proved by " in text and "using big: x > 2" in text and "using idle" not in text


def test_control_characters_in_a_file_do_not_reach_the_terminal():
    text = report("theorem t given x in Real show x > 0 # \x1b[2J\x07\u202e", name="a\x1b.proof")
    assert not {"\x1b", "\x07", "\u202e"} & set(text) and r"\x1b[2J" in text


def test_colour_follows_the_terminal_and_no_color(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)
    assert (wants_colour(Tty()), wants_colour(io.StringIO())) == (True, False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_colour(Tty())


def test_progress_is_shown_on_a_terminal_and_then_wiped(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    stream = Tty()
    with progress.Progress(stream) as tell:
        tell(1, 3, "lemma")
        for _ in range(6000):
            if "lemma" not in stream.getvalue():
                progress.time.sleep(0.01)
    assert "1/3 claims, checking lemma" in stream.getvalue() and stream.getvalue().endswith("\r\x1b[K")


def test_an_unfinished_refute_asks_for_values_and_is_not_searched():
    printed = report("refute t given x in Real assume x < 1 show x > 0 proof sorry qed")
    assert re.search(r"no counterexample is given yet.*make false: x > 0.*x < 1.*1 failed", printed, re.S)


def test_the_manual_shows_what_is_really_printed():
    source, printed, *_ = re.findall(r"```text\n(.*?)```", (ROOT / "docs" / "verdicts.md").read_text("utf-8"), re.S)
    assert report(source, name="expand.proof", advice=True) == printed
