"""A claim that is read without the others is the claim that a whole reading makes."""

import pytest

from tests.support import ROOT
from verify.documents.disk import Disk
from verify.language.files.modules import Loader
from verify.language.terms.locate import library_root
from verify.run.checker import Checker
from verify.run.options import Options
from verify.run.rereading import Selection, loader_after, read_some
from verify.run.workers.packing import fingerprint

CITING = r"""\newtheorem{lemma}{Lemma}
% verify: given x in Real
% verify: check
\[ x^2 \ge 0 \label{eq:first} \]
% verify: check unused
\[ x = x \]
% verify: theorem
\begin{lemma}\label{lem:one} Let $y \in \mathbb{R}$. Then $y^2 + 1 > 0$. \end{lemma}
\begin{proof}
% verify: check inner
\[ y^2 \overset{\eqref{eq:first}}{\ge} 0 \]
\[ y^2 + 1 \overset{\eqref{eq:first}}{\ge} 1 \label{eq:step} \]
\end{proof}
% verify: check by inner
\[ x^2 + 3 > 0 \]
% verify: check
\[ x^2 + 2 \overset{\eqref{eq:step}}{>} 0 \]
% verify: check last by lem_one
\[ x^2 + 4 > 0 \]
"""
CHAIN = "theorem t0 show true\n" + "".join(
    f"theorem t{k + 1} show true proof have true by t{k} qed\n" for k in range(7)
)


def alone(path, line):
    selection = Selection((), str(path), range(line, line + 1))
    return [claim for module in read_some(Loader(), path, selection) for claim in module.claims]


@pytest.mark.parametrize(("name", "text"), [("citing.tex", CITING), ("chain.proof", CHAIN)], ids=["tex", "proof"])
def test_each_claim_is_the_same_with_all_that_it_cites(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    module = Loader().load(path)
    assert not module.errors and len(module.claims) > 5
    for claim in module.claims:
        some = alone(path, claim.span.line)
        assert (claim.name, fingerprint(claim)) in [(each.name, fingerprint(each)) for each in some]
        assert "unused" not in {each.name for each in some} - {claim.name}


def test_a_theorem_of_a_paper_is_read_for_an_edit_of_its_proof():
    path = ROOT / "tests" / "language" / "papers" / "paper" / "perceptron.tex"
    line = path.read_text().split("\n").index(r"\end{proof}")
    assert [claim.span.file for claim in alone(path, line)] == [str(path)]


def test_the_library_is_read_again_only_if_it_has_changed():
    path, first = library_root() / "perceptron.md", Loader()
    module = first.load(path)
    assert loader_after(first, Disk()).load(path) is module
    assert not loader_after(first, Disk({path: "Nothing."})).load(path).claims


def test_checks_that_only_move_come_from_the_cache_under_their_new_names(tmp_path):
    text = "% verify: given x in Real check\n\\[ x^2 \\ge 0 \\label{eq:a} \\]\n% verify: check\n\\[ x^2 + 7 > 0 \\]\n"
    for blank in ("", "\n"):
        cites = f"% verify: check by line_{3 + len(blank)}\n\\[ x^2 + 8 > 0 \\]"
        (tmp_path / "a.tex").write_text(blank + text + cites)
        with Checker(Options(jobs=0)) as checker:
            results = checker.check(checker.load([tmp_path / "a.tex"]))
    assert [(claim.name, claim.verdict, claim.cached) for claim in results.claims] == [
        (name, "proved", True) for name in ("eq_a", "line_4", "line_6")
    ]
    assert results["line_6"].statement.startswith("theorem line_6")
    assert [each.label for each in results["line_6"].steps[0].cites][:1] == ["line_4"]
