"""`verify lsp` as an editor meets it. All these tests share one server."""

import os
import signal
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types

import verify
from tests.editor.editing import Tab, config, until, with_the_checkout_on_the_path

pytestmark = pytest.mark.asyncio(loop_scope="module")

NOTES = r"""
<!-- verify: given u, v in Real^n -->
展开平方 😀：

<!-- verify: check -->

$$\begin{aligned}
\|u - v\|^2 &= (u - v)^\top (u - v) \\
  &= \|u\|^2 + 2 \mathbf{u}^\top \mathbf{v} + \|v\|^2
\end{aligned}$$
"""
LEMMA = """
define twice(x in Real) = 2*x

theorem lemma
  given x in Real
  assume positive: x > 0
  show twice(x) > x
"""
USER = """
use lemmas

theorem user
  given y in Real
  assume large: y > 1
  show twice(y) > 1
proof
  have first: twice(y) > y by lemma(y)
qed
"""
MAIN = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\input{macros}
\begin{document}
\input{chapter}
See \eqref{eq:square}.
\end{document}
"""
CHAPTER = r"""% verify: theorem
\begin{lemma}\label{lem:square}
Let $x \in \mathbb{R}$. Then $\sq{x + 1} \ge 4x$.
\end{lemma}
\begin{proof}
\begin{align}
\sq{x + 1} &= \sq{x - 1} + 4x \label{eq:square} \\
  &\ge 4x.
\end{align}
\end{proof}
"""


@pytest.fixture(scope="module", autouse=True)
def checkout():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in with_the_checkout_on_the_path().items():
            patch.setenv(name, value)
        yield


@pytest_lsp.fixture(scope="module", config=config())
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(
        types.InitializeParams(capabilities, initialization_options={"marks": "notification"})
    )
    yield
    await lsp_client.shutdown_session()
    assert lsp_client._server.returncode == 0
    assert not lsp_client.messages


@pytest.fixture
def edit(client, tmp_path):
    tabs = []

    def opened(name, text=None, **options):
        tabs.append(Tab(client, tmp_path / name, text, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.close()


@pytest.fixture
def paper(tmp_path):
    for name, text in {"main": MAIN, "chapter": CHAPTER, "macros": r"\newcommand{\sq}[1]{(#1)^2}"}.items():
        (tmp_path / f"{name}.tex").write_text(text)


def ticks(tab):
    """All that it has been shown since it last changed, or was told to listen."""
    return [tab.at(mark.range) for news in tab.heard for mark in news.marks if mark.passes]


# Marks and diagnostics.


async def test_each_link_gets_a_mark_and_a_false_one_its_counterexample_and_fix(edit):
    tab = edit("unsaved.md", NOTES)
    assert await tab.done() == ["refuted"]
    assert [verdict for _, verdict in tab.steps] == ["proved", "refuted"]
    (problem,) = tab.diagnostics
    assert tab.at(problem.range) == r"= \|u\|^2 + 2 \mathbf{u}^\top \mathbf{v} + \|v\|^2"
    assert (problem.severity, problem.code) == (types.DiagnosticSeverity.Error, "refuted")
    assert "counterexample: n = 1" in problem.message
    assert r"(u - v)^\top (u - v) = \|u\|^2 - 2 \mathbf{u}^\top \mathbf{v} + \|v\|^2" in problem.message

    await tab.fix(r"\mathbf{u}", r"Change the sign of `2 \mathbf{u}^\top \mathbf{v}`")
    assert tab.text == NOTES[1:].replace("+ 2", "- 2")
    assert await tab.done() == ["proved"]
    assert not tab.diagnostics


async def test_the_verdicts_are_those_of_check(edit, tmp_path):
    text = """
        axiom trusted given x in Real show x^2 >= 0
        theorem on_trust given x in Real show x^2 + 1 > 0 proof have x^2 >= 0 by trusted qed
        theorem wrong given x in Real show x > 0
        theorem on_sand given x in Real show x > -1 proof have x > 0 by wrong qed
        theorem empty given x in Real assume x > 1 and x < 0 show x = 7 proof have x = 8 qed
        theorem divides given x in Real show 1/x - 1/x = 0
        theorem slip given x in Real show x = x proof have x > 5 have x > 0 by wrong qed
        refute expected given x in Real show x^2 > 0
        theorem gap given x in Real show x = x proof sorry qed
    """
    tab = edit("all.proof", text)
    shown = await tab.done()
    (tmp_path / "all.proof").write_text(tab.text)
    assert shown == [claim.verdict for claim in verify.check(tmp_path / "all.proof", timeout=1, jobs=0).claims]
    assert set(shown) == {"conditional", "refuted", "unknown", "vacuous", "undefined", "flawed"}
    assert [text for text, verdict in tab.steps if verdict == "proved"] == ["have x^2 >= 0", "qed"]
    assert "have x > 0" not in ticks(tab)


async def test_a_tick_goes_with_the_edit_and_a_failure_stays_in_its_place(edit):
    tab = edit("ticks.proof", "theorem a given x in Real assume x > 1 show x > 0\ntheorem b show 1 = 2\n")
    assert await tab.done() == ["proved", "refuted"]
    tab.replace("assume x > 1", "\n\nassume x > -1")
    assert await tab.done() == ["refuted", "refuted"]
    assert tab.heard[0].marks == []
    assert not ticks(tab)
    assert [each.range.start.line for each in tab.diagnostics] == [2, 3]


@pytest.mark.parametrize("where", ["in the editor", "on the disk"])
async def test_a_tick_goes_when_a_used_file_changes(edit, tmp_path, where):
    (tmp_path / "lemmas.proof").write_text(LEMMA)
    tab = edit("user.proof", USER)
    assert await tab.done() == ["proved"]
    tab.listen()
    if where == "on the disk":
        (tmp_path / "lemmas.proof").write_text(LEMMA.replace("2*x", "x/2"))
    else:
        lemmas = edit("lemmas.proof", LEMMA.replace("2*x", "x/2"))
    assert await tab.done() == ["refuted"]
    assert not ticks(tab)
    if where == "in the editor":
        tab.listen()
        lemmas.close()  # without saving
        assert await tab.done() == ["proved"]


async def test_a_file_that_appears_takes_the_place_of_the_librarys(edit, tmp_path):
    tab = edit("user.proof", "use nothing_yet\ntheorem t show one = 1")
    assert await tab.done() == []
    tab.listen()
    (tmp_path / "nothing_yet.proof").write_text("define one() = 1")
    assert await tab.done() == ["proved"]


async def test_a_chapter_has_the_unsaved_macros_of_its_paper(edit, paper, client, tmp_path):
    chapter, main = edit("chapter.tex"), edit("main.tex")
    assert (await chapter.done(), await main.done()) == (["proved"], [])
    chapter.listen()
    edit("macros.tex", r"\newcommand{\sq}[1]{(#1)^2 - 1}")
    assert await chapter.done() == ["refuted"]
    assert ticks(chapter).count(r"\ge 4x") == 0
    assert chapter.diagnostics


async def test_the_failures_of_a_chapter_that_is_not_open_come_and_go_with_its_paper(edit, paper, client, tmp_path):
    (tmp_path / "chapter.tex").write_text(CHAPTER.replace("+ 4x", "+ 5x"))
    main, uri = edit("main.tex"), (tmp_path / "chapter.tex").as_uri()
    await main.done()
    assert [each.range.start.line for each in await until(lambda: client.diagnostics.get(uri))] == [6]
    main.close()
    await until(lambda: not client.diagnostics[uri])


async def test_in_a_long_file_the_edited_claim_comes_first(edit):
    checks = (
        f"<!-- verify: check -->\n\n$$(x + {k})^2 = x^2 + {2 * k} x + {k * k}$$\n" + "\n" * 30 for k in (1, 2) * 20
    )
    tab = edit("long.md", "<!-- verify: given x in Real -->\n" + "".join(checks))
    assert await tab.done() == ["proved"] * 40
    tab.replace("+ 4$$", "+ 5$$")
    assert await tab.done() == ["proved", "refuted", *["proved"] * 38]
    assert all(
        mark.range.start.line > 40 or mark.range.start.line < 10
        for each in tab.heard
        for mark in each.marks
        if mark.passes
    )


async def test_places_are_right_after_chinese_emoji_a_bom_and_crlf(edit):
    text = "\ufeff中文😀\f\u2028 <!-- verify: given x in Real --> <!-- verify: check --> $x + x = 3x$\r\n😀 end\r\n"
    tab = edit("wide.md", "")
    tab.write(text)
    await tab.done()
    assert [tab.at(each.range) for each in tab.diagnostics] == ["x + x = 3x"]
    assert "x : Real" in await tab.hover("= 3‸x")
    place = types.Range(tab.position("= ‸3x"), tab.position("= 3‸x"))
    tab.text = text.replace("3x", "2x")
    tab.send(types.TextDocumentContentChangePartial(place, "2"))
    assert await tab.done() == ["proved"]


async def test_text_that_was_never_saved_goes_by_its_language(edit):
    tab = edit("none", "theorem t show 1 = 2", uri="untitled:Untitled-1", language="proof")
    assert await tab.done() == ["refuted"]


async def test_every_stage_of_typing_is_survived(edit):
    tab = edit("typed.md", "")
    for end in range(0, len(NOTES), 3):
        tab.write(NOTES[:end])
        if end % 12 == 0:
            await tab.done()
            await tab.hover(tab.text + "‸")
            await tab.actions(tab.text + "‸")
    tab.write(NOTES.replace(r"\|v\|^2", r"\frac{v}{"))
    await tab.done()
    assert [each.code for each in tab.diagnostics] == ["error"]
    tab.write(NOTES)
    assert await tab.done() == ["refuted"]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
async def test_an_edit_ends_a_search_and_a_dead_worker_is_replaced(edit, client):
    def workers():
        lists = Path(f"/proc/{client._server.pid}/task").glob("*/children")
        children = (pid for each in lists for pid in each.read_text().split())
        return [pid for pid in children if b"verdicts" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    endless = "".join(f" have a^{k} + b^{k} != c^{k}" for k in range(3, 400))
    tab = edit("slow.proof", f"theorem t given a, b, c in Nat assume a*b > 0 show true proof have 1 = 1 {endless} qed")
    await until(lambda: ticks(tab))  # long before the claim is done
    tab.write("theorem t given s in Real show s + s = 2*s")
    assert await tab.done() == ["proved"]
    os.kill(int(workers()[0]), signal.SIGKILL)
    tab.write("theorem t given s in Real show s + s + s = 3*s")
    assert await tab.done() == ["proved"]


# Hover, definitions and names.


async def test_hover_gives_the_reading_the_shapes_the_assumptions_and_the_reasons(edit):
    marks = "<!-- verify: given A in Real^(m, n), w in Real^n, eta, idle in Real assume small: eta < 1 -->\n"
    tab = edit("hover.md", marks + "<!-- verify: check -->\n\n$$\\eta \\|A w\\|^2 \\le \\|A w\\|^2$$\n\nProse.")
    said = await tab.hover(r"\|‸A w")
    for part in (
        "A : Real^(m, n)",
        "✓ proved",
        "eta*norm(A*w)^2 <= norm(A*w)^2",
        "w in Real^n",
        "using small: eta < 1",
    ):
        assert part in said
    assert "idle" not in said
    assert await tab.hover("Prose") is None


async def test_hover_in_a_proof_gives_what_is_known_and_what_is_left(edit):
    text = """
        theorem t
          given c in Real
          show forall x in Real: x > c implies x + 1 > c
        proof
          fix x
          assume above: x > c

          have inner: x >= c proof
            have hidden: x - c > 0
          qed
          sorry
        qed
    """
    tab = edit("state.proof", text)
    known, _, left = (await tab.hover("sorry")).partition("Left to show")
    assert "above: x > c" in known and "inner: x >= c" in known and "hidden" not in known
    assert "\nx + 1 > c\n" in left
    known, _, left = (await tab.hover("fix")).partition("Left to show")
    assert "x in Real" in known and "above" not in known and "x > c implies x + 1 > c" in left
    assert "\nx >= c\n" in (await tab.hover("have hidden")).partition("Left to show")[2]


async def test_go_to_a_file_a_definition_a_theorem_a_label_and_a_variable(edit, tmp_path):
    (tmp_path / "lemmas.proof").write_text(LEMMA.lstrip())
    tab = edit("user.proof", USER.replace("qed", "  have y > 0 by large\nqed"))
    assert await tab.definition("use ‸lemmas") == ("lemmas.proof", 1)
    assert await tab.definition("show ‸twice") == ("lemmas.proof", 1)
    assert await tab.definition("by ‸lemma") == ("lemmas.proof", 3)
    assert await tab.definition("by ‸large") == ("user.proof", 5)
    assert await tab.definition("lemma(‸y)") == ("user.proof", 4)
    assert "assume positive: x > 0" in await tab.hover("by ‸lemma")


async def test_go_to_a_label_a_chapter_and_a_macro(edit, paper):
    main, chapter = edit("main.tex"), edit("chapter.tex")
    assert await main.definition("eq:square") == ("chapter.tex", 7)
    assert await main.definition("{chapter}") == ("chapter.tex", 1)
    assert await chapter.definition(r"&= \‸sq") == ("macros.tex", 1)


async def test_after_by_come_the_labels_in_scope_and_the_theorems(edit, tmp_path):
    (tmp_path / "lemmas.proof").write_text(LEMMA)
    closed = "  have closed: y > 0 proof\n    have hidden: y > 0\n  qed\n"
    steps = f"{closed}  have own: y != 0 by first, \nqed\ntheorem later show true"
    tab = edit("user.proof", USER.replace("qed", steps))
    offered = await tab.completions("first, ‸")
    assert list(offered)[:4] == ["closed", "first", "large", "lemma"]
    assert not {"hidden", "own", "user", "later"} & set(offered)
    (use,) = offered["cauchy_schwarz"].additional_text_edits
    assert use.new_text == "use inequalities\n"
    assert "svm.margin" in await tab.completions("use ‸")


async def test_by_in_prose_completes_nothing(edit):
    tab = edit("by.md", "<!-- verify: given x in Real assume h: x > 0 -->\nIt follows by \n<!-- verify: check by  -->")
    assert not await tab.completions("follows by ‸")
    assert next(iter(await tab.completions("check by ‸"))) == "h"


# Quick fixes.

HARD = {
    "claim.proof": "theorem t\n  given x in Real\n  show cosh(x)^2 <= exp(x^2)\n",
    "step.proof": "theorem t given x in Real assume h: x > -9 show true proof have cosh(x)^2 <= exp(x^2) by h\nqed\n",
    "check.md": "<!-- verify: given x in Real -->\n<!-- verify: check -->\n\n$$\\cosh(x)^2 \\le \\exp(x^2)$$\n",
}


@pytest.mark.parametrize("name", HARD)
async def test_the_theorem_that_closes_a_step_is_cited(edit, name):
    tab = edit(name, HARD[name])
    assert await tab.done() == ["unknown"]  # on a busy machine a request for fixes does not wait that long
    await tab.fix("cosh", "Cite `cosh_below_exp`")
    assert await tab.done() == ["proved"]


async def test_a_lemma_that_was_proved_is_inserted(edit):
    sums = "sum(cosh(2*a[i]) for i in 1..n) <= sum(exp(2*a[i]^2) for i in 1..n)"
    tab = edit("lemma.proof", f"theorem t given a in Real^n show true\nproof\n  calc 0\n  <= {sums}\nqed")
    await tab.fix("<= sum(exp", "Insert the proved lemma")
    assert await tab.done() == ["proved"]


async def test_a_symbol_is_declared_with_a_shape_that_fits(edit):
    tab = edit("shape.tex", "% verify: given w in Real^d\n% verify: check\n\\[ \\|w + z\\|^2 \\ge 2 w^\\top z \\]\n")
    await tab.fix("w + z", "Declare")
    assert "% verify: given z in Real^d\n% verify: check" in tab.text
    assert await tab.done() == ["proved"]

    tab = edit("shape.proof", "theorem t\r\n  given x in Real\r\n  show x + y = y + x\r\n")
    await tab.fix("y = y", "Declare")
    assert tab.text == "theorem t\r\n  given x in Real\r\n  given y in Real\r\n  show x + y = y + x\r\n"


async def test_a_suspect_is_a_hint_with_its_fix_and_a_formula_can_be_marked(edit):
    tab = edit("bare.md", "Expanding,\n\n$$(a + b)^2 = a^2\n  + ab + b^2.$$\n")
    assert await tab.done() == []
    (hint,) = tab.diagnostics
    assert (hint.severity, hint.code) == (types.DiagnosticSeverity.Hint, "suspect")
    assert "not a verdict" in await tab.hover("a^2")
    await tab.fix("(a + b)", "Write")
    assert tab.text.replace(" ", "") == "Expanding,\n\n$$(a+b)^2=a^2\n+2ab+b^2.$$\n"
    await tab.fix("(a + b)", "Check this formula, with the declarations")
    assert await tab.done() == ["proved"]
    assert not tab.diagnostics


async def test_a_guess_is_not_offered_where_its_reset_would_spoil_a_later_check(edit):
    tab = edit("half.md", "<!-- verify: given a in Real -->\n\n$$a + a = 2a$$\n\n<!-- verify: check -->\n\n$$a = a$$\n")
    assert not any("guessed" in title for title in await tab.actions("a + a"))
    await tab.fix("a + a", "Check")
    assert await tab.done() == ["proved", "proved"]
