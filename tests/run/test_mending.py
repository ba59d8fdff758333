"""A proved edit is made in the author's own text."""

import json

from verify.documents.changes import Patch, applied
from verify.documents.source import Page
from verify.report import as_json
from verify.report.terminal import Terminal
from verify.run.checker import Checker
from verify.run.mending import with_fixes
from verify.run.options import Options

GIVEN = "given u, v in Real^n, A in Real^(n, n), s, t in Real, x[0..k] in Real"
PREAMBLE = r"\newcommand{\ip}[2]{\langle #1, #2 \rangle}"
# A slip, and what stands in the place of its part in « » once it is mended.
LATEX = {
    r"\|u + v\|^2 = \|u\|^2 + «4»\ip{u}{v} + \|v\|^2": "2",
    r"\|u + v\|^2 = \|u\|^2 + «\mathbf{u}^\top \mathbf{v}» + \|v\|^2": r"2 \mathbf{u}^\top \mathbf{v}",
    r"u^{\mathrm{T}} A v = v^{\mathrm{T}} «A» u": r"A^{\mathrm{T}}",
    r"-s t + s - t = s «+» t - s t": "-",
    r"1 - (s + t) = 1 «+» \left( s + t \right)": "-",
    r"|s + t| «\geqslant» |s| + |t|": r"\leqslant",
    r"\sum_{i=1}^k (x_i - x_{i-1}) = x_k - x_«1»": "0",
    r"(s + t)(s - t) = «s t + »s^2 - t^2": "",
}
PLAIN = {
    "‖u + v‖^2 = ‖u‖^2 + «⟨u, v⟩» + ‖v‖^2": "2*⟨u, v⟩",
    "$(s + t)^2 = s^2 + «st» + t^2$": "2 st",
}


def slip(case):
    return case.replace("«", "").replace("»", "")


def mended(case, part):
    return case[: case.index("«")] + part + case[case.index("»") + 1 :]


def tex(formulas):
    return f"{PREAMBLE}\n% verify: {GIVEN}\n" + "".join(f"\n% verify: check\n\\[ {each} \\]\n" for each in formulas)


def proof(statements):
    return "".join(f"theorem t{number} {GIVEN} show {each}\n" for number, each in enumerate(statements))


def checked(path, text):
    path.write_text(text, encoding="utf-8")
    checker = Checker(Options(jobs=0, cache=False))
    modules = checker.load([path])
    return checker, modules, checker.check(modules)


def fixed_text(results, text):
    return applied([step.fix for result in results for step in result.steps if step.fix], Page(text, ""))


def test_each_kind_of_edit_keeps_the_authors_latex(tmp_path):
    _, _, results = checked(tmp_path / "a.tex", text := tex(map(slip, LATEX)))
    assert fixed_text(results.claims, text) == tex(mended(*each) for each in LATEX.items())
    assert r"\|u + v\|^2 = \|u\|^2 + 2\ip{u}{v} + \|v\|^2" in Terminal(results).render()
    fix = json.loads(as_json.render(results))["claims"][0]["steps"][0]["fix"]
    assert (fix["line"], fix["end_column"] - fix["column"], fix["text"]) == (5, 1, "2")


def test_an_edit_of_the_plain_language_keeps_its_signs(tmp_path):
    checker, modules, _ = checked(tmp_path / "a.proof", text := proof(map(slip, PLAIN)))
    results = checker.settled | with_fixes(checker.settled, modules, checker.loader, checker.pool, 10, plain=True)
    assert fixed_text(results.values(), text) == proof(mended(*each) for each in PLAIN.items())


def test_a_change_that_does_not_mend_the_step_is_not_offered(tmp_path, monkeypatch):
    def wrong(old, new):
        return tuple(Patch(old.args[1].span, (text,), is_latex=True) for text in ("3 s", r"\frac{s}{", "s = s"))

    monkeypatch.setattr("verify.advice.confirmed.patches", wrong)
    (step,) = checked(tmp_path / "a.tex", tex(["s + s = 4 s"]))[2].claims[0].steps
    assert (step.edit, step.fix) == ("s + s = 2*s", None)
