"""Puts claims to sympy with whatever verdict a test wants them to have had."""

from textwrap import dedent

from tests.support import check_text, is_sampled
from verify.language.files.modules import Loader
from verify.opinion.judgement import opinions
from verify.opinion.steps import Checked, equalities
from verify.run.checker import Checker
from verify.run.options import Options


def finding(source, verdict="proved", counterexample=None):
    """On the last equality of the last claim, `qed` apart."""
    module = Loader().load_text(dedent(source), "test.proof")
    assert not module.errors, module.errors
    claim = module.claims[-1]
    step = [each for each in equalities(claim) if each.role != "qed"][-1]
    return opinions(claim, [Checked(step, verdict, counterexample or {})])[0]


def answer(claim, verdict="proved", counterexample=None):
    return finding(f"theorem t {claim}", verdict, counterexample)[0]


def results_of(source, name="test.proof"):
    """The checker's own verdicts, with sympy's opinion."""
    results = check_text(source, name, second_opinion=True)
    assert not results.errors, results.errors
    return results


def steps_of(path):
    """Those that have an opinion, in a sample of the file's claims that have an equality."""
    with Checker(Options(jobs=0, cache=False, advice=False, second_opinion=True)) as checker:
        [module] = checker.load([path], begin=False)
        asked = [claim for claim in module.claims if is_sampled(claim.name, 2) and any(equalities(claim))]
        results = checker.check([module], only=asked)
    return [step for claim in results.claims for step in claim.steps if step.sympy]
